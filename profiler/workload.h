/* A case with memory behind it: inputs filled, and outputs between guard zones. */
#ifndef PROFILER_WORKLOAD_H
#define PROFILER_WORKLOAD_H

#include "tileprof/plan.h"

typedef struct {
    tp_case of; /* Its tensors have data. */
    const void *inputs[TP_MAX_INPUTS];
    void *outputs[TP_MAX_OUTPUTS];
    bool cold; /* Every timed run starts with the tensors in no cache. */
    void *mapping;
    size_t mapping_bytes;
} tp_workload;

/* Refuses a resolved case whose tensors need more than `available_bytes`. */
tp_status tp_workload_check(const tp_case *c, int64_t available_bytes, tp_error *err);

/* `c` must be resolved. Inputs get seeded random values, which the caller may overwrite. Tensors
 * that do not fit in the available memory are refused at once. */
tp_status tp_workload_create(tp_workload *workload, const tp_case *c, uint64_t seed, tp_error *err);
void tp_workload_free(tp_workload *workload);

/* Runs a plan of the workload's case on its memory. */
tp_status tp_workload_launch(const tp_workload *workload, const tp_plan *plan, tp_pass pass,
                             tp_observer *observer, tp_error *err);

/* Call before each measured launch. For a cold workload it writes the tensors and the local buffers
 * back to memory and drops them from every cache, and leaves the pool awake; otherwise nothing. */
tp_status tp_workload_settle(const tp_workload *workload, const tp_plan *plan, tp_error *err);

/* Bytes that belong to each output on either side, so that an overrun lands somewhere checkable. */
enum { TP_GUARD_BYTES = 4096 };

#endif
