/* What a run that comes from `tune` has besides. */
#ifndef PROFILER_TUNING_H
#define PROFILER_TUNING_H

#include "profiler/figure.h"

typedef struct {
    tp_settings config;
    char status[16]; /* "ok", "wrong" (failed its check) or "rejected" (could not be planned). */
    tp_figure duration_us;
} tp_trial;

typedef struct {
    tp_trial *trials; /* In the order tried; NULL unless the run comes from `tune`. */
    int64_t trial_count;
    tp_settings heuristic;
    tp_duration heuristic_duration; /* Timed side by side with the run's own duration. */
} tp_tuning;

void tp_tuning_free(tp_tuning *tuning);

#endif
