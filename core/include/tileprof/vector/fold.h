/* Sums and maxima over a loop. The result fills every lane. */
#ifndef TILEPROF_VECTOR_FOLD_H
#define TILEPROF_VECTOR_FOLD_H

#include <math.h>

#include "tileprof/vector/memory.h"

typedef struct {
    tp_v ways[TP_V_WAYS];
    tp_v earlier;
} tp_v_fold;

/* A sum moves aside what it has after this many groups, so that long rows keep their accuracy. */
enum { TP_V_GROUPS_PER_PARTIAL_SUM = 256 };

TP_INLINE tp_v tp_v_fill_tail(tp_at at, tp_v a, float filler)
{
    static const float lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (at.lanes == TP_V_LANES)
        return a;
    return tp_isa_select_less(tp_v_read(lane_numbers), tp_v_const((float)at.lanes), a,
                              tp_v_const(filler));
}

TP_INLINE tp_v_fold tp_v_fold_from(float value, tp_v earlier)
{
    tp_v start = tp_v_const(value);
    return (tp_v_fold){{start, start, start, start}, earlier};
}

TP_INLINE tp_v tp_v_sum_so_far(const tp_v_fold *fold)
{
    return (fold->ways[0] + fold->ways[1]) + (fold->ways[2] + fold->ways[3]) + fold->earlier;
}

TP_INLINE tp_v_fold tp_v_sum_start(void)
{
    return tp_v_fold_from(0, tp_v_const(0));
}

TP_INLINE void tp_v_sum_move_aside(tp_v_fold *fold, tp_at at)
{
    uint64_t done = (uint64_t)at.index + TP_V_LANES;
    if (at.way == TP_V_WAYS - 1 &&
        __builtin_expect(done % (TP_V_GROUPS_PER_PARTIAL_SUM * TP_V_GROUP) == 0, 0))
        *fold = tp_v_fold_from(0, tp_v_sum_so_far(fold));
}

TP_INLINE void tp_v_sum_add(tp_v_fold *fold, tp_at at, tp_v a)
{
    fold->ways[at.way] += tp_v_fill_tail(at, a, 0);
    tp_v_sum_move_aside(fold, at);
}

TP_INLINE void tp_v_sum_add_square(tp_v_fold *fold, tp_at at, tp_v a)
{
    a = tp_v_fill_tail(at, a, 0);
    fold->ways[at.way] = tp_v_fma(a, a, fold->ways[at.way]);
    tp_v_sum_move_aside(fold, at);
}

TP_INLINE tp_v tp_v_sum_finish(const tp_v_fold *fold)
{
    tp_v sum = tp_v_sum_so_far(fold);
#pragma GCC unroll 4
    for (int distance = TP_V_LANES / 2; distance > 0; distance >>= 1)
        sum += tp_isa_swap(sum, distance);
    return sum;
}

TP_INLINE tp_v_fold tp_v_max_start(void)
{
    return tp_v_fold_from(-INFINITY, tp_v_const(0));
}

TP_INLINE void tp_v_max_add(tp_v_fold *fold, tp_at at, tp_v a)
{
    fold->ways[at.way] = tp_v_max(tp_v_fill_tail(at, a, -INFINITY), fold->ways[at.way]);
}

TP_INLINE tp_v tp_v_max_finish(const tp_v_fold *fold)
{
    tp_v max =
        tp_v_max(tp_v_max(fold->ways[0], fold->ways[1]), tp_v_max(fold->ways[2], fold->ways[3]));
#pragma GCC unroll 4
    for (int distance = TP_V_LANES / 2; distance > 0; distance >>= 1)
        max = tp_v_max(max, tp_isa_swap(max, distance));
    return max;
}

#endif
