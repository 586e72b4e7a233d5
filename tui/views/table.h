/* Rows that scroll, sort and filter. Every order is worked out beforehand, so that a key costs one
 * pass over the rows at most. */
#ifndef TUI_VIEWS_TABLE_H
#define TUI_VIEWS_TABLE_H

#include "tui/views/corpus.h"
#include "tui/views/view.h"

enum { TP_MAX_COLUMNS = 16, TP_MAX_SECTIONS = 4 };

typedef struct {
    const char *title;
    int width;      /* With the space before it. The first column takes what the others leave. */
    int expendable; /* On a narrow screen the highest goes first. */
    bool is_text;   /* It is set to the left, and sorts upwards. */
} tp_column;

typedef struct {
    tp_label label;
    tp_tone tone;
} tp_entry;

typedef struct {
    const tp_column *columns;
    int column_count, first_sort;
    const void *context;
    int64_t row_count;
    /* The row's name, by which the first column sorts, and any more words that it is found by. */
    tp_describer describe;
    /* For the other columns. NaN is unknown and sorts last; a column of nothing else is left out.
     */
    double (*key)(const void *context, int64_t row, int column);
    /* Not asked where the key is NaN. */
    tp_entry (*entry)(const void *context, int64_t row, int column, bool unicode);
    /* Sections stay apart, in order, whatever the sort. May be NULL. */
    int (*section)(const void *context, int64_t row);
} tp_table_source;

typedef struct {
    tp_table_source source;
    tp_corpus corpus;
    int32_t *orders[TP_MAX_COLUMNS]; /* Ascending. NULL for a column that is left out. */
    int64_t known_counts[TP_MAX_COLUMNS];
    uint8_t *sections; /* For each row; TP_MAX_SECTIONS while the filter hides it. */

    int sort;
    bool descending;
    tp_label filter;
    int32_t *shown;
    int64_t shown_count, selected, top; /* Places in `shown`. */
    int page_rows;
    int column_ends[TP_MAX_COLUMNS]; /* As last drawn; 0 for one that was not. */
} tp_table;

#define TP_TABLE_ACTIONS                                                                           \
    (TP_SCROLLING_ACTIONS | TP_ACTION_BIT(SORT) | TP_ACTION_BIT(INVERT) | TP_ACTION_BIT(FILTER) |  \
     TP_ACTION_BIT(RESET))

#define TP_TABLE_MOUSE_HELP                                                                        \
    "Click a heading to sort, a row to select it, and the selected row to go to it. The wheel "    \
    "scrolls."

/* False when out of memory. It is to be freed either way. */
bool tp_table_create(tp_table *table, const tp_table_source *source);
void tp_table_free(tp_table *table);

/* A heading, the rows, and a line that counts them. Returns how many lines that took. */
int tp_table_draw(tp_table *table, const tp_grid *grid);
void tp_table_filter(tp_table *table, const char *text);

/* A view's own, if its state is a tp_table or starts with one. */
void tp_table_act(void *state, tp_action action, int direction);
tp_action tp_table_point(void *state, tp_mouse mouse);
void tp_table_query(void *state, const char *text, bool entered);

/* The source's row, or -1 when none is shown. */
int64_t tp_table_selection(const tp_table *table);

/* Nothing happens if the filter hides it. */
void tp_table_select(tp_table *table, int64_t row);

#endif
