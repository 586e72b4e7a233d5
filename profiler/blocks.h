/* What each block of a launch does, and how long it takes. */
#ifndef PROFILER_BLOCKS_H
#define PROFILER_BLOCKS_H

#include "profiler/workload.h"

typedef enum {
    TP_BLOCK_US, /* Then one for each further tp_pass, in its order; NaN without replays. */
    TP_BLOCK_OPERATIONS = TP_BLOCK_US + TP_PASS_COUNT,
    /* The rest are bytes. */
    TP_BLOCK_GLOBAL_READ,
    TP_BLOCK_GLOBAL_WRITTEN,
    TP_BLOCK_COPIED_IN,
    TP_BLOCK_COPIED_OUT,
    TP_BLOCK_LOCAL_READ, /* By Compute. */
    TP_BLOCK_LOCAL_WRITTEN,
    TP_BLOCK_LOCAL_USED,
    TP_BLOCK_FACT_COUNT
} tp_block_fact;

typedef struct {
    double of[TP_BLOCK_FACT_COUNT];
} tp_block_facts;

enum { TP_MOST_BLOCK_ROUNDS = 9 };

/* Fills `facts`, zeroed and one for each block. Times are medians over `rounds` launches; the rest
 * is counted from the instruction stream. */
tp_status tp_blocks_survey(const tp_workload *workload, const tp_plan *plan, int rounds,
                           tp_block_facts *facts, tp_error *err);

#endif
