/* Times launches side by side, so that drift in the machine touches all of them alike. */
#ifndef PROFILER_TIMING_H
#define PROFILER_TIMING_H

#include "profiler/run.h"
#include "profiler/workload.h"

typedef struct {
    const tp_plan *plan;
    tp_pass pass;
    tp_duration duration; /* The result. */
} tp_contender;

/* Sampling stops when every interval is within `precision` of its median and `min_seconds` have
 * passed, or at `max_seconds`; but never before `min_samples`. */
typedef struct {
    double min_seconds, max_seconds;
    double precision;
    int min_samples;
    /* Warming up goes on until the time is stable, for this long at most; 0 warms up briefly. */
    double warm_up_seconds;
    int64_t warm_up_runs; /* If above 0, so many runs take the place of that. */
} tp_timing_budget;

tp_status tp_time(const tp_workload *workload, tp_contender *contenders, int count,
                  const tp_timing_budget *budget, tp_error *err);

/* What must come before a measured launch of a pass, for it to meet the caches as a full run does.
 */
tp_status tp_time_settle(const tp_workload *workload, const tp_plan *plan, tp_pass pass,
                         tp_error *err);

/* The median and its distribution-free 95% interval. Sorts the samples. With fewer than six, no
 * such interval exists and the range stands in. */
tp_duration tp_duration_of(double *samples_us, int64_t count);

#endif
