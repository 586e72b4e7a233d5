#include "core/primitives.h"

#include "tileprof/vector.h"

TP_INLINE tp_v apply(tp_opcode opcode, tp_dtype dtype, tp_v a, tp_v b)
{
    switch (opcode) {
    case TP_I_ADD:
        return tp_v_add(a, b);
    case TP_I_SUB:
        return tp_v_sub(a, b);
    case TP_I_MUL:
        return tp_v_mul(a, b);
    case TP_I_DIV:
        return tp_v_div(a, b);
    case TP_I_MAX:
        return tp_v_max(a, b);
    case TP_I_MIN:
        return tp_v_min(a, b);
    case TP_I_ABS:
        return tp_v_abs(a);
    case TP_I_SQRT:
        return tp_v_sqrt(a);
    case TP_I_EXP:
        return tp_v_exp(a, dtype);
    case TP_I_TANH:
        return tp_v_tanh(a, dtype);
    default:
        return tp_v_sigmoid(a, dtype);
    }
}

/* The opcode and the type stay variables: branches that always go one way cost little beside the
 * loads and stores, and a loop for each pair would be most of the library's code. */
static void execute(const tp_instruction *what)
{
    const tp_opcode opcode = what->opcode;
    const tp_dtype dtype = what->dtype;
    const tp_v_source a = tp_v_source_at(NULL, what->from[0], dtype);
    const tp_v_source b = tp_v_source_at(NULL, what->with_scalar ? NULL : what->from[1], dtype);
    const tp_v_sink to = tp_v_sink_at(NULL, what->to, dtype);
    const tp_v scalar = tp_v_const(isnan(what->scalar) ? NAN : what->scalar);
    if (opcode == TP_I_REDUCE_SUM) {
        tp_v_fold sum = tp_v_sum_start();
        TP_V_FOR(at, what->count, tp_v_sum_add(&sum, at, tp_v_load(a, at)););
        tp_v_store_one(to, tp_v_sum_finish(&sum));
    } else if (opcode == TP_I_REDUCE_MAX) {
        tp_v_fold max = tp_v_max_start();
        TP_V_FOR(at, what->count, tp_v_max_add(&max, at, tp_v_load(a, at)););
        tp_v_store_one(to, tp_v_max_finish(&max));
    } else {
        TP_V_FOR(at, what->count, {
            tp_v second = b.data ? tp_v_load(b, at) : scalar;
            tp_v_store(to, at, apply(opcode, dtype, tp_v_load(a, at), second));
        });
    }
}

/* For tiles it beats memcpy, whose string instructions start slowly and never stream. */
static void copy(void *to, const void *from, int64_t bytes, bool streaming)
{
    int64_t head = tp_bytes_to_line(to, bytes), count = (bytes - head) / 4, done = head + count * 4;
    tp_v_source source = tp_v_source_at(NULL, (const char *)from + head, TP_FLOAT32);
    tp_v_sink sink = {.data = (char *)to + head, .dtype = TP_FLOAT32, .streaming = streaming};
    if (head > 0)
        memcpy(to, from, (size_t)head);
    TP_V_FOR_OUTPUT(at, sink, count, tp_v_store(sink, at, tp_v_load(source, at)););
    if (done < bytes)
        memcpy((char *)to + done, (const char *)from + done, (size_t)(bytes - done));
}

TP_INLINE void read_vector(const void *from, int64_t offset)
{
    (void)*(const volatile tp_v_unaligned *)((const char *)from + offset);
}

TP_INLINE void read_side_by_side(const char *a, const char *b, int64_t bytes)
{
    int64_t done = 0;
#pragma GCC unroll 4
    for (; done + (int64_t)sizeof(tp_v) <= bytes; done += sizeof(tp_v)) {
        read_vector(a, done);
        if (b)
            read_vector(b, done);
    }
    if (done < bytes) {
        (void)((const volatile char *)a)[bytes - 1];
        if (b)
            (void)((const volatile char *)b)[bytes - 1];
    }
}

/* In pairs, with the addresses in registers: any other load in the loop slows the prefetcher. */
static void read_ranges(const void *const *from, int count, int64_t bytes)
{
    for (int i = 0; i < count; i += 2)
        if (i + 1 < count && from[i + 1])
            read_side_by_side(from[i], from[i + 1], bytes);
        else
            read_side_by_side(from[i], NULL, bytes);
}

static void write_range(void *to, int64_t bytes, bool streaming)
{
    /* Not zeros, which some memory systems store faster than data. */
    enum { FILLER = 0x3c };
    int64_t head = tp_bytes_to_line(to, bytes), count = (bytes - head) / 4;
    tp_v_sink sink = {.data = (char *)to + head, .dtype = TP_FLOAT32, .streaming = streaming};
    const tp_v filler = tp_v_const(0.1F);
    memset(to, FILLER, (size_t)head);
    TP_V_FOR_OUTPUT(at, sink, count, tp_v_store(sink, at, filler););
    memset((char *)sink.data + count * 4, FILLER, (size_t)(bytes - head - count * 4));
}

const tp_primitives TP_THIS_BUILD(tp_primitives) = {
    .execute = execute, .copy = copy, .read = read_ranges, .write = write_range};
