#ifndef CORE_LAUNCH_H
#define CORE_LAUNCH_H

#include "tileprof/plan.h"

/* Gets this thread's scratch memory and the pool's threads, so that launches allocate nothing. */
tp_status tp_launch_prepare(const tp_plan *plan, tp_error *err);

/* The scratch memory that a launch takes: the local buffers, then the workspace. */
int64_t tp_launch_scratch_bytes(const tp_plan *plan);

/* The threads that a launch of the plan uses when the pool is free. */
int tp_launch_cores(const tp_plan *plan);

#endif
