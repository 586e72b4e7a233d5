/* What surrounds a view: the title, the tabs, a line of status and the footer; and the help. */
#ifndef TUI_VIEWS_FRAME_H
#define TUI_VIEWS_FRAME_H

#include "tui/views/view.h"

enum { TP_TABS_ROW = 1, TP_HEADER_ROWS = 3, TP_MAX_TABS = 9 };

typedef struct {
    tp_heading heading;
    const tp_view *tabs[TP_MAX_TABS];
    int tab_count, tab;
    const char *path;
    tp_label place; /* "run 2 of 5" */

    bool loading;
    int64_t done_bytes, total_bytes;
    const char *notice; /* May be NULL. */

    uint64_t actions;
    const char *prompt, *typed; /* NULL unless they take the footer's place. */
} tp_frame;

void tp_frame_draw(const tp_frame *frame, const tp_grid *grid);

/* What is at a column of the tabs, or -1; and of the footer, or TP_ACTION_COUNT. */
int tp_frame_tab_at(const tp_frame *frame, int width, int x);
tp_action tp_frame_hint_at(const tp_frame *frame, int width, int x);

/* From its line `*top`, which it keeps within the text. */
void tp_frame_draw_help(const tp_view *view, uint64_t actions, int64_t *top, const tp_grid *grid);

#endif
