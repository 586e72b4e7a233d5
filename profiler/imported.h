/* The figures of a run that a device's profiler recorded, from what its tables say. */
#ifndef PROFILER_IMPORTED_H
#define PROFILER_IMPORTED_H

#include "profiler/run.h"

/* Owns nothing yet. Every figure is unknown, with a reason. */
void tp_imported_init(tp_run *run, const char *op, const char *target);

/* By the operator and the task type, either of which may be NULL. */
tp_work tp_imported_work(const char *op, const char *core);

/* From `task`: the inputs and the outputs, each if tp_tensor can hold them all. */
void tp_imported_set_tensors(tp_run *run);

/* Each tensor counted once. */
tp_figure tp_imported_bytes(const tp_run *run, bool of_outputs);

/* The operations of a matrix product, by its shapes; 0 for any other run. */
double tp_imported_product_operations(const tp_run *run);

/* Like tp_run_label, from the table's texts. */
tp_label tp_imported_label(const tp_run *run);

/* Whether the operator is of a kind that touches only part of a tensor, as a gather does. */
bool tp_imported_shapes_overstate(const tp_run *run);

/* From `task` and `duration`: the pipes, the cores' busy share, the bandwidth and the GFLOP/s. */
void tp_imported_derive(tp_run *run);

/* Sets `bound`, `verdict` and the advice. `usual_blocks` is the block count of the capture's main
 * kernels on the same kind of core, or 0. */
tp_status tp_imported_judge(tp_run *run, int64_t usual_blocks, tp_error *err);

/* 0 when the table gives none. */
int64_t tp_imported_blocks(const tp_run *run);
void tp_imported_set_blocks(tp_run *run, int64_t blocks);

#endif
