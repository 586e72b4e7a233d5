/* What a view is. A new one is a file that defines a tp_view, and a row in viewer.c. */
#ifndef TUI_VIEWS_VIEW_H
#define TUI_VIEWS_VIEW_H

#include "tui/views/grid.h"
#include "tui/views/keys.h"

typedef struct {
    const char *title;
    uint64_t actions; /* TP_ACTION_BIT of each that `act` takes. */
    /* Why it has nothing to show for the run, or NULL. May itself be NULL. */
    const char *(*why_empty)(const tp_run *run);
    /* Makes its state for a run, which outlives it; NULL when out of memory. Work that grows with
     * the run belongs here, not in `draw`. */
    void *(*open)(const tp_run *run);
    void (*close)(void *state);
    /* Into a cleared grid. It is called before the first `act` and after each, so `act` may rely
     * on the size that it saw. */
    void (*draw)(void *state, const tp_grid *grid);
    void (*act)(void *state, tp_action action, int direction);
} tp_view;

extern const tp_view tp_timeline_view, tp_summary_view;

#endif
