/* Each calling thread's memory for the local buffers and workspace of its launches. Since no plan
 * owns any, one plan can run on several threads at once. */
#ifndef CORE_SCRATCH_H
#define CORE_SCRATCH_H

#include "tileprof/tileprof.h"

enum { TP_PAGE_BYTES = 4096, TP_HUGE_PAGE_BYTES = 2 << 20 };

/* Page-aligned, and valid until this thread asks for more. */
tp_status tp_scratch_get(int64_t bytes, char **memory, tp_error *err);

#endif
