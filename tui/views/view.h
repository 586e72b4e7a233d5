/* What a view is. A new one is a file that defines a tp_view, and a row in viewer.c. */
#ifndef TUI_VIEWS_VIEW_H
#define TUI_VIEWS_VIEW_H

#include "tui/views/grid.h"
#include "tui/views/keys.h"

/* What is being shown: one of the profile's runs, or its application as a whole. */
typedef struct {
    const tp_profile *profile;
    const tp_run *run; /* NULL for the application. */
    const tp_timeline *timeline;
} tp_subject;

typedef struct {
    const char *title;
    uint64_t actions; /* TP_ACTION_BIT of each that `act` takes. */
    /* Why it has nothing to show, or NULL. May itself be NULL. */
    const char *(*why_empty)(tp_subject subject);
    /* Makes its state for a subject, which outlives it; NULL when out of memory. Work that grows
     * with the subject belongs here, not in `draw`. */
    void *(*open)(tp_subject subject);
    void (*close)(void *state);
    /* Into a cleared grid. It is called before the first `act` and after each, so `act` may rely
     * on the size that it saw. */
    void (*draw)(void *state, const tp_grid *grid);
    void (*act)(void *state, tp_action action, int direction);
    /* The run of the call that is selected, or -1. May itself be NULL. */
    int (*selected_run)(const void *state);
} tp_view;

extern const tp_view tp_timeline_view, tp_summary_view;

#endif
