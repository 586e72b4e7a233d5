/* A search's trials as points: each parameter's values in order, and each trial's place and cost.
 */
#ifndef TUI_VIEWS_TRIAL_SPACE_H
#define TUI_VIEWS_TRIAL_SPACE_H

#include "profiler/run.h"

typedef struct {
    const char *name;
    const char **values; /* Numbers by size, then words. "-" where a trial lacks the parameter. */
    int value_count;
    int widest;
    int32_t *places; /* For each trial, the index of its value. */
} tp_trial_axis;

typedef struct {
    tp_trial_axis axes[TP_MAX_SETTINGS]; /* Those that vary, the most important first. */
    int axis_count;
    int64_t count;
    double *costs; /* In microseconds unless the tuning is unitless. Infinite for a failure. */
    int64_t best, winner; /* Fresh timings choose the winner, so they may differ. -1 for none. */
    double worst_cost;    /* Of those that are finite. */
} tp_trial_space;

/* False when out of memory. It is to be freed either way, and refers to the run's texts. */
bool tp_trial_space_create(tp_trial_space *space, const tp_run *run);
void tp_trial_space_free(tp_trial_space *space);

#endif
