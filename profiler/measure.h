/* Fills in a run by running its plan on this machine. */
#ifndef PROFILER_MEASURE_H
#define PROFILER_MEASURE_H

#include "profiler/run.h"
#include "profiler/workload.h"

/* Duration, pipes, bandwidth, timeline and verdict, into a run from tp_run_init. Replays leave
 * garbage in the outputs, so verify and save them first. */
tp_status tp_measure(const tp_workload *workload, const tp_plan *plan, tp_run *run, tp_error *err);

/* Sets the duration and the rates that follow from it. */
void tp_run_set_duration(tp_run *run, const tp_plan *plan, const tp_duration *duration);

#endif
