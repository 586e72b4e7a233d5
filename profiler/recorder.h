/* Records a launch's timeline, by stamping each change of stage on each core. */
#ifndef PROFILER_RECORDER_H
#define PROFILER_RECORDER_H

#include "profiler/timeline.h"
#include "profiler/workload.h"

/* However many tiles there are, a lane has no more spans than this. */
enum { TP_MOST_SPANS_PER_LANE = 4096 };

/* Stamps `launches` launches, and keeps the one of median length. */
tp_status tp_timeline_record(const tp_workload *workload, const tp_plan *plan, int launches,
                             tp_timeline *timeline, tp_error *err);

#endif
