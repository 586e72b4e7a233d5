/* A trial plans one tiling, checks its results and times it briefly. */
#ifndef TUNER_TRIAL_H
#define TUNER_TRIAL_H

#include "profiler/timing.h"

/* tp_time, or something that stands in for it. */
typedef tp_status (*tp_timer)(const tp_workload *workload, tp_contender *contenders, int count,
                              const tp_timing_budget *budget, tp_error *err);

typedef enum { TP_TRIAL_OK, TP_TRIAL_WRONG, TP_TRIAL_REJECTED } tp_trial_status;

typedef struct {
    tp_tiling tiling;
    tp_trial_status status;
    /* Both hold only while the status is OK. Trials are ranked by `cost`, the duration over that of
     * the yardstick in the same moments, because the machine's speed drifts between trials. */
    double duration_us, cost;
} tp_trial_record;

typedef struct {
    const tp_workload *workload;
    tp_timer timer;
    const tp_plan *yardstick; /* The heuristic's plan. */
    tp_trial_record *records; /* In the order tried. */
    int64_t count, capacity;
} tp_trial_log;

/* Plans the workload's case with these parameters fixed, and the heuristic's for the rest. */
tp_status tp_trial_plan(const tp_workload *workload, const tp_tiling *tiling, tp_plan *plan,
                        tp_error *err);

/* Tries a tiling, unless it is in the log already. `*record` lasts until the next call. A tiling
 * that cannot be planned or run is recorded as rejected; only the yardstick's failure is an error.
 */
tp_status tp_trial_run(tp_trial_log *log, const tp_tiling *tiling, tp_trial_record **record,
                       tp_error *err);

/* The log's record of a tiling, or NULL. */
tp_trial_record *tp_trial_find(const tp_trial_log *log, const tp_tiling *tiling);

/* Puts up to `most` of the cheapest right trials in `leaders`, best first; returns how many. */
int tp_trial_leaders(const tp_trial_log *log, const tp_trial_record **leaders, int most);

/* Fills in tuning->trials. */
tp_status tp_trial_export(const tp_trial_log *log, tp_tuning *tuning, tp_error *err);

void tp_trial_log_free(tp_trial_log *log);

/* Whether a timing is one that could be true, and so may win. */
bool tp_duration_is_sound(const tp_duration *duration);

#endif
