/* Chooses which pieces of a large case to compare with the reference. */
#ifndef PROFILER_SAMPLE_H
#define PROFILER_SAMPLE_H

#include "profiler/workload.h"

typedef struct {
    int64_t *pieces; /* Ascending and distinct. The caller frees them. */
    int64_t count;
} tp_sample;

/* About `wanted` pieces: the ends of the output and of its rows, the edges of blocks and tiles, and
 * random ones. Up to as many again are those where the output is not finite. */
tp_status tp_sample_choose(const tp_workload *workload, const tp_plan *plan, int64_t wanted,
                           tp_sample *sample, tp_error *err);

#endif
