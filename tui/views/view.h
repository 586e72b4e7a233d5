/* What a view is. A new one is a file that defines a tp_view, and a row in viewer.c. */
#ifndef TUI_VIEWS_VIEW_H
#define TUI_VIEWS_VIEW_H

#include "reports/comparison.h"
#include "tui/views/grid.h"
#include "tui/views/heading.h"
#include "tui/views/keys.h"

/* What is being shown. All that it points to outlives the viewer. */
typedef struct {
    const tp_profile *profile;
    const tp_run *run;               /* NULL for the profile as a whole. */
    const tp_comparison *comparison; /* May be NULL. The profile is of its side B. */
    const char *path;
    const char *warnings; /* From opening it, each ending in a newline. May be NULL. */
} tp_subject;

/* What a selection stands for in the other views. Each is -1 where there is none. */
typedef struct {
    int64_t run;
    int name; /* Among those of tp_profile_timeline. */
} tp_target;

#define TP_NO_TARGET ((tp_target){.run = -1, .name = -1})

/* Only `title`, one of the two `has`, and `open` to `act` are required. */
typedef struct {
    const char *title;
    const char *mouse_help;

    /* It shows the current run if that has data for it, and else the whole profile. A view that has
     * data for neither the whole nor any run is left out. */
    bool (*has_run)(const tp_run *run);
    bool (*has_whole)(const tp_subject *subject);
    const char *run_lacks; /* Said when it can show neither. */
    bool reads_trace;      /* It is opened again when a trace has loaded. */

    /* Makes its state; NULL when out of memory. Work that grows with the subject belongs here, and
     * may run on another thread. The subject is to be copied. */
    void *(*open)(const tp_subject *subject);
    void (*close)(void *state);
    /* Into a cleared grid. It is called before the first input and after each, so `act` and `point`
     * may rely on the layout that it made. */
    void (*draw)(void *state, const tp_grid *grid);
    uint64_t (*actions)(const void *state); /* TP_ACTION_BIT of each that it takes now. */
    void (*act)(void *state, tp_action action, int direction);

    /* Returns an action that the gesture stands for, or TP_ACTION_COUNT. Without it, the wheel
     * scrolls. */
    tp_action (*point)(void *state, tp_mouse mouse);
    /* With each change to the text of a search or a filter; `entered` when it is complete. */
    void (*query)(void *state, const char *text, bool entered);
    tp_target (*target)(const void *state);
    /* Selects what another view had selected. */
    void (*select)(void *state, int64_t run);
    /* Goes to the target's longest launch. False if it has none. */
    bool (*reveal)(void *state, tp_target target);
    /* Takes up where the state that it replaces was. */
    void (*inherit)(void *state, const void *replaced);
    /* In place of the subject's. */
    tp_heading (*heading)(const void *state);
} tp_view;

extern const tp_view tp_timeline_view, tp_summary_view, tp_operators_view, tp_span_names_view,
    tp_roofline_view, tp_tuning_view, tp_comparison_view;

#endif
