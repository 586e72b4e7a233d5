/* Checks a plan's results against the operator's float64 reference. */
#ifndef PROFILER_VERIFY_H
#define PROFILER_VERIFY_H

#include "profiler/run.h"
#include "profiler/workload.h"

/* How many input elements the reference may read. A case that needs more is sampled. */
enum { TP_EFFORT_TRIAL = 1 << 14, TP_EFFORT_PROFILE = 1 << 22, TP_EFFORT_VERIFY = 1 << 26 };

/* Poisons the outputs, runs the plan once and judges what it wrote, which stays in the workload.
 * A wrong result is TP_OK with check->outcome TP_FAILED. */
tp_status tp_verify(const tp_workload *workload, const tp_plan *plan, int64_t effort,
                    tp_check *check, tp_error *err);

#endif
