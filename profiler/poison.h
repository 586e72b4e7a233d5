/* Poison in and around an output shows what a kernel left unwritten, or wrote out of bounds. */
#ifndef PROFILER_POISON_H
#define PROFILER_POISON_H

#include "tileprof/tensor.h"

/* For a workload's output, which has guard zones. */
void tp_poison_fill(const tp_tensor *output);
bool tp_poison_at(const tp_tensor *output, int64_t index);

/* The byte offset from the output's start of the nearest write into a guard zone, if any. */
bool tp_poison_find_overrun(const tp_tensor *output, int64_t *offset);

/* The first element from `from` on that is poison, NaN or infinite; the element count if none. */
int64_t tp_poison_next_suspect(const tp_tensor *output, int64_t from);

#endif
