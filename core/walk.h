/* Moving elements between a strided order in global memory and a dense buffer. */
#ifndef CORE_WALK_H
#define CORE_WALK_H

#include "tileprof/driver.h"

static inline bool tp_walk_is_contiguous(const tp_walk *walk)
{
    return walk->rank == 0 || (walk->rank == 1 && walk->stride[0] == 1);
}

/* True when neighbours in memory belong to neighbouring rows, as for a softmax down columns. */
static inline bool tp_walk_is_transposed(const tp_walk *walk)
{
    return walk->rank >= 2 && walk->stride[walk->rank - 1] > 1 && walk->stride[walk->rank - 2] == 1;
}

/* Elements `first` to `first + count` of the walk, each of `size` bytes: 1, 2, 4 or 8. */
void tp_walk_gather(void *dense, const void *strided, int64_t size, const tp_walk *walk,
                    int64_t first, int64_t count);
void tp_walk_scatter(void *strided, const void *dense, int64_t size, const tp_walk *walk,
                     int64_t first, int64_t count);

#endif
