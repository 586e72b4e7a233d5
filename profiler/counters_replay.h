/* Launches a plan while every thread that runs its blocks counts one group of events. */
#ifndef PROFILER_COUNTERS_REPLAY_H
#define PROFILER_COUNTERS_REPLAY_H

#include "profiler/counters_papi.h"

/* One core's sums over all launches, in the order of the group. */
typedef struct {
    int64_t blocks;
    double counted[TP_MAX_COUNTERS];
    double read_cost[TP_MAX_COUNTERS]; /* The part of `counted` that reading it caused. */
} tp_core_tally;

typedef struct {
    int64_t launches; /* 0 when some thread could not count; then `why_none` says so. */
    tp_error why_none;
    int core_count;
    tp_core_tally *cores;
} tp_replay_tally;

/* Launches at least once, and then for as long as `budget_ns` lasts. Fails only if a launch does or
 * memory runs out; otherwise the caller frees tally->cores. */
tp_status tp_counters_replay(const tp_workload *workload, const tp_plan *plan,
                             const tp_event_group *group, int64_t budget_ns, tp_replay_tally *tally,
                             tp_error *err);

#endif
