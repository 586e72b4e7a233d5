/* Register operations, in which a Compute is written once. A file that includes this is built for
 * each instruction set and once more for recording, so it must never branch on a tp_v.
 *
 * A tp_v holds float32 lanes; 16-bit types widen on load and round on store. With a, b, c of tp_v:
 *
 *   tp_v_const(float)
 *   tp_v_add, tp_v_sub, tp_v_mul, tp_v_div (a, b)    tp_v_fma(a, b, c): a * b + c
 *   tp_v_max, tp_v_min (a, b)                        b when either is NaN
 *   tp_v_abs, tp_v_sqrt (a)
 *   tp_v_exp, tp_v_tanh, tp_v_sigmoid (a, dtype)     as exact as a result of that type needs
 *   tp_v_exp_of_rounded(a, dtype)                    for a <= 0: faster, as if `a` were rounded
 * again tp_v_load, tp_v_take (source, at), tp_v_store(sink, at, a), tp_v_store_one(sink, a)
 *   tp_v_sum_start(), tp_v_sum_add(&fold, at, a), tp_v_sum_finish(&fold)    fold is a tp_v_fold;
 *   tp_v_sum_add_square(&fold, at, a)
 *   tp_v_max_start(), tp_v_max_add(&fold, at, a), tp_v_max_finish(&fold)    max skips NaN
 */
#ifndef TILEPROF_VECTOR_H
#define TILEPROF_VECTOR_H

#include "tileprof/driver.h"

/* Forced, because types and lane counts must reach these functions as constants. */
#define TP_INLINE static inline __attribute__((always_inline))

/* A place in a loop. */
typedef struct {
    int64_t index;
    int64_t lanes;
    int way;            /* Which of the independent chains that hide latency this is. */
    const void *output; /* In TP_V_FOR_OUTPUT: its sink, and the tp_v that waits to go there. */
    void *held;
} tp_at;

typedef struct {
    const void *data, *ahead;
    tp_dtype dtype;
    tp_drain *drain;
    const tp_block *block;
} tp_v_source;

typedef struct {
    void *data;
    tp_dtype dtype;
    bool streaming;
    const tp_block *block;
} tp_v_sink;

/* A row of the tile. Rows lie end to end, so an elementwise Compute takes row 0 and goes on. */
TP_INLINE tp_v_source tp_v_input(const tp_tile *tile, int index, int64_t row, tp_dtype dtype)
{
    const tp_tile_input *in = &tile->inputs[index];
    int64_t offset = row * in->step * tp_dtype_size(dtype);
    return (tp_v_source){.data = tp_address(in->data, offset),
                         .ahead = in->ahead ? tp_address(in->ahead, offset) : NULL,
                         .dtype = dtype,
                         .drain = index == 0 ? tile->drain : NULL,
                         .block = tile->block};
}

TP_INLINE tp_v_sink tp_v_output(const tp_tile *tile, int index, int64_t row, tp_dtype dtype)
{
    const tp_tile_output *out = &tile->outputs[index];
    return (tp_v_sink){.data = tp_address(out->data, row * out->step * tp_dtype_size(dtype)),
                       .dtype = dtype,
                       .streaming = out->streaming,
                       .block = tile->block};
}

TP_INLINE bool tp_v_has_output(const tp_tile *tile, int index)
{
    return tile->outputs[index].step != 0;
}

/* Any dense memory, such as the tile's scratch. */
TP_INLINE tp_v_source tp_v_source_at(const tp_block *block, const void *data, tp_dtype dtype)
{
    return (tp_v_source){.data = data, .dtype = dtype, .block = block};
}

TP_INLINE tp_v_sink tp_v_sink_at(const tp_block *block, void *data, tp_dtype dtype)
{
    return (tp_v_sink){.data = data, .dtype = dtype, .block = block};
}

/* Both define the operations above and two loops, each of which runs its statements for `count`
 * elements and masks the tail:
 *
 *   TP_V_FOR(at, count, statements)
 *   TP_V_FOR_OUTPUT(at, sink, count, statements)
 *
 * The second must store to the sink once; it aligns itself to it, and can stream. Folds belong in
 * the first, where the order of a sum does not depend on an address. */
#ifdef TP_BUILD_RECORD
#include "tileprof/vector/record.h"
#else
#include "tileprof/vector/fold.h"
#include "tileprof/vector/functions.h"
#endif

/* Loads, and advances the transfers in flight by as much. A Compute that passes over a row several
 * times does so in one pass only: the one with the most arithmetic and no output. */
TP_INLINE tp_v tp_v_take(tp_v_source source, tp_at at)
{
    tp_v_advance(source, at);
    return tp_v_load(source, at);
}

/* `name` with this build's suffix. */
#define TP_PASTE_(name, suffix) name##_##suffix
#define TP_PASTE(name, suffix) TP_PASTE_(name, suffix)
#define TP_THIS_BUILD(name) TP_PASTE(name, TP_BUILD)

/* Defines tp_op_<id> from `compute(tile, dtype)`, a TP_INLINE function:
 *
 *   TP_OPERATOR(add, compute) = {.name = "Add", TP_DRIVEN(add), ...};
 *
 * Each build exports its own kernel. Only the baseline build exports the operator; in the others
 * it is unused, and the compiler drops it along with all that only it refers to. */
#define TP_OPERATOR(id, body)                                                                      \
    TP_SPECIALISE_(id, body, TP_FLOAT32)                                                           \
    TP_SPECIALISE_(id, body, TP_FLOAT16)                                                           \
    TP_SPECIALISE_(id, body, TP_BFLOAT16)                                                          \
    TP_DECLARE_BUILDS(tp_kernel, tp_kernel_##id);                                                  \
    extern const tp_kernel tp_kernel_##id##_record;                                                \
    const tp_kernel TP_THIS_BUILD(tp_kernel_##id) = {{[TP_FLOAT32] = id##_TP_FLOAT32,              \
                                                      [TP_FLOAT16] = id##_TP_FLOAT16,              \
                                                      [TP_BFLOAT16] = id##_TP_BFLOAT16}};          \
    TP_OPERATOR_LINKAGE_ const tp_op tp_op_##id

#define TP_DRIVEN(id)                                                                              \
    .schedule = &tp_driver, .dtypes = TP_FLOAT_TYPES,                                              \
    .kernels = {TP_BUILDS(tp_kernel_##id), [TP_ISA_RECORD] = &tp_kernel_##id##_record}

#define TP_SPECIALISE_(id, body, dtype)                                                            \
    static void id##_##dtype(const tp_tile *tile)                                                  \
    {                                                                                              \
        body(tile, dtype);                                                                         \
    }

#if defined(TP_BUILD_RECORD) || defined(TP_BUILD_AVX2) || defined(TP_BUILD_AVX512)
#define TP_OPERATOR_LINKAGE_ __attribute__((unused)) static
#else
#define TP_OPERATOR_LINKAGE_
#endif

#endif
