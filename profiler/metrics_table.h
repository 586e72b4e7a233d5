#ifndef PROFILER_METRICS_TABLE_H
#define PROFILER_METRICS_TABLE_H

#include "profiler/blocks.h"
#include "profiler/run.h"

/* The events that L2Cache needs among the run's counters. */
#define TP_L2_ACCESSES "PAPI_L2_TCA"
#define TP_L2_MISSES "PAPI_L2_TCM"

/* Sets run->metrics from its blocks' facts and its own figures. */
tp_status tp_metrics_tabulate(tp_run *run, unsigned groups, const tp_block_facts *blocks,
                              int64_t block_count, tp_error *err);

#endif
