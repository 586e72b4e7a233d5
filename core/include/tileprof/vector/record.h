/* The instruction set that computes nothing. A loop runs its statements once, with all its elements
 * as the lanes, so each operation reports itself as one tile-wide instruction. */
#ifndef TILEPROF_VECTOR_RECORD_H
#define TILEPROF_VECTOR_RECORD_H

#define TP_BUILD record

/* A value knows how many elements it has: 0 for a constant, 1 after a fold. */
typedef struct {
    const tp_block *block;
    int64_t count;
} tp_v;

typedef tp_v tp_v_fold;

#define TP_V_FOR(at, count, ...)                                                                   \
    do {                                                                                           \
        const tp_at at = {.lanes = (count)};                                                       \
        __VA_ARGS__                                                                                \
    } while (0)
#define TP_V_FOR_OUTPUT(at, sink, count, ...) TP_V_FOR(at, count, __VA_ARGS__)

/* Registers hold float32. Operations on constants alone belong to no block, and cost it nothing. */
static inline tp_v tp_v_record(tp_opcode opcode, tp_v a, tp_v b)
{
    tp_v result = a.count >= b.count ? a : b;
    if (result.block)
        tp_block_report(result.block, &(tp_instruction){.opcode = opcode,
                                                        .dtype = TP_FLOAT32,
                                                        .count = result.count,
                                                        .with_scalar = a.count != b.count});
    return result;
}

static inline tp_v tp_v_const(float value)
{
    (void)value;
    return (tp_v){0};
}

#define tp_v_add(a, b) tp_v_record(TP_I_ADD, a, b)
#define tp_v_sub(a, b) tp_v_record(TP_I_SUB, a, b)
#define tp_v_mul(a, b) tp_v_record(TP_I_MUL, a, b)
#define tp_v_div(a, b) tp_v_record(TP_I_DIV, a, b)
#define tp_v_max(a, b) tp_v_record(TP_I_MAX, a, b)
#define tp_v_min(a, b) tp_v_record(TP_I_MIN, a, b)

static inline tp_v tp_v_fma(tp_v a, tp_v b, tp_v c)
{
    tp_v widest = a.count >= b.count ? a : b, other = a.count >= b.count ? b : a;
    return tp_v_record(TP_I_FMA, widest,
                       c.count > widest.count || c.count < other.count ? c : other);
}

static inline tp_v tp_v_record_unary(tp_opcode opcode, tp_v a)
{
    return tp_v_record(opcode, a, a);
}

#define tp_v_abs(a) tp_v_record_unary(TP_I_ABS, a)
#define tp_v_sqrt(a) tp_v_record_unary(TP_I_SQRT, a)
#define tp_v_exp(a, dtype) ((void)(dtype), tp_v_record_unary(TP_I_EXP, a))
#define tp_v_exp_of_rounded tp_v_exp
#define tp_v_tanh(a, dtype) ((void)(dtype), tp_v_record_unary(TP_I_TANH, a))
#define tp_v_sigmoid(a, dtype) ((void)(dtype), tp_v_record_unary(TP_I_SIGMOID, a))

static inline tp_v tp_v_load(tp_v_source source, tp_at at)
{
    tp_block_report(source.block, &(tp_instruction){.opcode = TP_I_LOAD,
                                                    .dtype = source.dtype,
                                                    .count = at.lanes,
                                                    .from = {source.data}});
    return (tp_v){.block = source.block, .count = at.lanes};
}

static inline void tp_v_store(tp_v_sink sink, tp_at at, tp_v a)
{
    tp_block_report(sink.block, &(tp_instruction){.opcode = TP_I_STORE,
                                                  .dtype = sink.dtype,
                                                  .count = at.lanes,
                                                  .to = sink.data,
                                                  .with_scalar = a.count < at.lanes});
}

#define tp_v_store_one(sink, a) tp_v_store(sink, (tp_at){.lanes = 1}, a)
#define tp_v_advance(source, at) ((void)(source), (void)(at))

static inline void tp_v_record_fold(tp_opcode opcode, tp_v_fold *fold, tp_at at, tp_v a)
{
    *fold = (tp_v){.block = a.block, .count = 1};
    tp_v_record_unary(opcode, (tp_v){.block = a.block, .count = at.lanes});
}

#define tp_v_sum_start() tp_v_const(0)
#define tp_v_sum_add(fold, at, a) tp_v_record_fold(TP_I_REDUCE_SUM, fold, at, a)
#define tp_v_sum_add_square(fold, at, a) tp_v_sum_add(fold, at, tp_v_record_unary(TP_I_MUL, a))
#define tp_v_sum_finish(fold) (*(fold))
#define tp_v_max_start() tp_v_const(0)
#define tp_v_max_add(fold, at, a) tp_v_record_fold(TP_I_REDUCE_MAX, fold, at, a)
#define tp_v_max_finish(fold) (*(fold))

#endif
