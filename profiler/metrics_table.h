#ifndef PROFILER_METRICS_TABLE_H
#define PROFILER_METRICS_TABLE_H

#include "profiler/blocks.h"
#include "profiler/run.h"

/* The events that L2Cache needs among the run's counters: accesses and misses of all kinds or,
 * where a CPU has only those, of data. */
#define TP_L2_EVENTS                                                                               \
    TP_QUIET_EVENT("PAPI_L2_TCA,")                                                                 \
    TP_QUIET_EVENT("PAPI_L2_TCM,") TP_QUIET_EVENT("PAPI_L2_DCA,") TP_QUIET_EVENT("PAPI_L2_DCM")

/* Sets run->metrics from its blocks' facts and its own figures. */
tp_status tp_metrics_tabulate(tp_run *run, unsigned groups, const tp_block_facts *blocks,
                              int64_t block_count, tp_error *err);

#endif
