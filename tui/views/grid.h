/* The screen as a grid of cells. Views draw into one, and know nothing of the terminal. */
#ifndef TUI_VIEWS_GRID_H
#define TUI_VIEWS_GRID_H

#include <wchar.h>

#include "reports/page.h"

typedef struct {
    tp_tone tone;
    bool reverse;
} tp_ink;

#define TP_INK(name) ((tp_ink){.tone = TP_TONE_##name})

enum { TP_MAX_COMBINING = 3 };

typedef struct {
    wchar_t character;                   /* 0 in the right half of a wide one. */
    wchar_t combining[TP_MAX_COMBINING]; /* Accents and the like; 0 in the places left over. */
    tp_ink ink;
} tp_cell;

/* Drawing outside it is clipped. */
typedef struct {
    tp_cell *cells; /* Row by row. */
    int width, height;
    bool unicode; /* False limits it to ASCII. */
} tp_grid;

void tp_grid_clear(const tp_grid *grid);

/* Some of its rows, as a grid that shares their cells. */
tp_grid tp_grid_rows(const tp_grid *grid, int first, int count);

/* Returns the column after the character. One with no width joins the cell before `x`. */
int tp_grid_put(const tp_grid *grid, int x, int y, tp_ink ink, wchar_t character);

/* Both make any text safe. The first starts at `x` and returns the column after the text; the
 * second ends just before `x` and returns the column where it starts. */
int tp_grid_print(const tp_grid *grid, int x, int y, tp_ink ink, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
int tp_grid_print_before(const tp_grid *grid, int x, int y, tp_ink ink, const char *text);

/* Prints within `width` columns, marking a cut. Returns the column after the text. */
int tp_grid_print_within(const tp_grid *grid, int x, int y, int width, tp_ink ink,
                         const char *text);

/* Fills the rest of the row, from `x`, with a faint line. */
void tp_grid_rule(const tp_grid *grid, int x, int y);

/* From the top left corner, wrapping between words. */
void tp_grid_paragraph(const tp_grid *grid, tp_tone tone, const char *text);

/* Of a list of `count` items, the first of `room` to show so that `selected` is among them. It
 * stays as near to `first` as it can. */
int64_t tp_scroll_to(int64_t first, int64_t selected, int64_t room, int64_t count);

static inline int64_t tp_within(int64_t value, int64_t lowest, int64_t highest)
{
    return tp_max(lowest, tp_min(value, highest));
}

/* A page on a grid, whose first `skipped` lines are above its top. */
typedef struct {
    const tp_grid *grid;
    int skipped;
    int x, lines; /* How far the page has got. */
} tp_grid_sheet;

tp_page tp_grid_page(tp_grid_sheet *sheet);

#endif
