/* Fills in a run by running its plan on this machine. */
#ifndef PROFILER_MEASURE_H
#define PROFILER_MEASURE_H

#include "profiler/host.h"
#include "profiler/run.h"
#include "profiler/workload.h"

/* Zeroed, it asks for the defaults. */
typedef struct {
    unsigned metric_groups;    /* A bit for each tp_metric_group. */
    const char *const *events; /* Lists of PAPI events, beyond the usual ones. */
    int event_count;
    int64_t warm_up_runs; /* 0: until the time is stable. */
    tp_notice notice;
} tp_measure_options;

/* Everything but the check, into a run from tp_run_init. `host` gains the roofs that were used.
 * Replays leave garbage in the outputs, so verify and save them first. */
tp_status tp_measure(const tp_workload *workload, const tp_plan *plan,
                     const tp_measure_options *options, tp_host *host, tp_run *run, tp_error *err);

/* Sets the duration and the rates that follow from it. */
void tp_run_set_duration(tp_run *run, const tp_plan *plan, const tp_duration *duration);

#endif
