/* Starts work on several cores at the same moment, which the pool by itself does not promise. */
#ifndef PROFILER_TOGETHER_H
#define PROFILER_TOGETHER_H

#include <stdint.h>

#include "core/pool.h"

/* Returns the time from the start until the last core was done; or -1 if some core did not turn up
 * within a few milliseconds, and so may not have run. */
int64_t tp_together(int cores, tp_pool_work work, void *context);

#endif
