#include "core/walk.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Adds an inner dimension, merged into the one before it where that changes nothing. */
static void append(tp_walk *walk, int64_t length, int64_t stride)
{
    if (length == 1)
        return;
    if (walk->rank > 0 && walk->stride[walk->rank - 1] == length * stride)
        length *= walk->shape[--walk->rank];
    walk->shape[walk->rank] = length;
    walk->stride[walk->rank++] = stride;
}

tp_walk tp_walk_broadcast(const tp_tensor *tensor, const tp_tensor *shape)
{
    tp_walk walk = {0};
    for (int d = 0; d < shape->rank; d++) {
        int own = d - (shape->rank - tensor->rank);
        bool repeats = own < 0 || tensor->shape[own] == 1;
        append(&walk, shape->shape[d],
               repeats ? 0 : tp_tensor_extent(tensor, own + 1, tensor->rank));
    }
    return walk;
}

tp_walk tp_walk_axes_last(const tp_tensor *tensor, unsigned axes)
{
    tp_walk walk = {0};
    for (unsigned inner = 0; inner <= 1; inner++)
        for (int d = 0; d < tensor->rank; d++)
            if ((axes >> d & 1) == inner)
                append(&walk, tensor->shape[d], tp_tensor_extent(tensor, d + 1, tensor->rank));
    return walk;
}

INLINE void move(char *dense, char *strided, int64_t bytes, bool gather)
{
    memcpy(gather ? dense : strided, gather ? strided : dense, (size_t)bytes);
}

/* Repeats the first element by doubling, so that memcpy's vector code does the work. */
INLINE void repeat(char *dense, int64_t size, int64_t count)
{
    int64_t done = 1;
    for (; done < tp_min(count, 16); done++)
        memcpy(dense + done * size, dense, (size_t)size);
    for (; done < count; done *= 2)
        memcpy(dense + done * size, dense, (size_t)(tp_min(done, count - done) * size));
}

INLINE void move_rows(char *dense, char *strided, int64_t size, int64_t stride, int64_t rows,
                      int64_t length, bool gather)
{
    if (stride == 1) {
        move(dense, strided, length * size, gather);
    } else if (stride == 0 && gather) {
        move(dense, strided, size, gather);
        repeat(dense, size, length);
    } else {
        /* A square at a time, so that the lines on both sides are used up while they are in L1. */
        enum { SIDE = 8 };
        for (int64_t left = 0; left < length; left += SIDE)
            for (int64_t row = 0; row < rows; row++)
                for (int64_t i = left; i < tp_min(left + SIDE, length); i++)
                    move(dense + (row * length + i) * size, strided + (row + i * stride) * size,
                         size, gather);
    }
}

INLINE void move_all(char *dense, char *strided, int64_t size, const tp_walk *walk, int64_t first,
                     int64_t count, bool gather)
{
    int last = walk->rank - 1;
    if (last < 0) {
        move(dense, strided, count * size, gather);
        return;
    }
    int64_t index[TP_MAX_RANK] = {0}, offset = 0;
    for (int d = last; d >= 0; first /= walk->shape[d--]) {
        index[d] = first % walk->shape[d];
        offset += index[d] * walk->stride[d];
    }
    const int64_t width = walk->shape[last], stride = walk->stride[last];
    const bool transposed = tp_walk_is_transposed(walk);
    while (count > 0) {
        int64_t length = tp_min(count, width - index[last]), rows = 1;
        if (transposed && length == width)
            rows = tp_min(count / width, walk->shape[last - 1] - index[last - 1]);
        move_rows(dense, strided + offset * size, size, stride, rows, length, gather);
        dense += rows * length * size;
        count -= rows * length;
        offset -= index[last] * stride;
        index[last] = 0;
        for (int d = last - 1; d >= 0; d--, rows = 1) {
            index[d] += rows;
            offset += rows * walk->stride[d];
            if (index[d] < walk->shape[d])
                break;
            offset -= index[d] * walk->stride[d];
            index[d] = 0;
        }
    }
}

INLINE void move_by_size(char *dense, char *strided, int64_t size, const tp_walk *walk,
                         int64_t first, int64_t count, bool gather)
{
    if (size == 4)
        move_all(dense, strided, 4, walk, first, count, gather);
    else if (size == 2)
        move_all(dense, strided, 2, walk, first, count, gather);
    else
        move_all(dense, strided, size, walk, first, count, gather);
}

void tp_walk_gather(void *dense, const void *strided, int64_t size, const tp_walk *walk,
                    int64_t first, int64_t count)
{
    move_by_size(dense, (char *)strided, size, walk, first, count, true);
}

void tp_walk_scatter(void *strided, const void *dense, int64_t size, const tp_walk *walk,
                     int64_t first, int64_t count)
{
    move_by_size((char *)dense, strided, size, walk, first, count, false);
}
