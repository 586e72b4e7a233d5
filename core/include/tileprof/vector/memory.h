/* Loops, and moving values between memory and registers. */
#ifndef TILEPROF_VECTOR_MEMORY_H
#define TILEPROF_VECTOR_MEMORY_H

#include <string.h>

#include "tileprof/vector/registers.h"

enum { TP_V_WAYS = 4, TP_V_GROUP = TP_V_WAYS * TP_V_LANES };

#ifndef TP_ISA_HAS_MASKS
TP_INLINE tp_v tp_isa_load_part_32(const void *from, int64_t lanes)
{
    tp_v a = {0};
    memcpy(&a, from, (size_t)lanes * 4);
    return a;
}

TP_INLINE tp_v_u16 tp_isa_load_part_16(const void *from, int64_t lanes)
{
    tp_v_u16 bits = {0};
    memcpy(&bits, from, (size_t)lanes * 2);
    return bits;
}

TP_INLINE void tp_isa_store_part_32(void *to, tp_v a, int64_t lanes)
{
    memcpy(to, &a, (size_t)lanes * 4);
}

TP_INLINE void tp_isa_store_part_16(void *to, tp_v_u16 bits, int64_t lanes)
{
    memcpy(to, &bits, (size_t)lanes * 2);
}
#endif

typedef tp_v tp_v_unaligned __attribute__((aligned(1), may_alias));
typedef tp_v_u16 tp_v_u16_unaligned __attribute__((aligned(1), may_alias));

TP_INLINE tp_v tp_v_read(const void *from)
{
    return *(const tp_v_unaligned *)from;
}

TP_INLINE tp_v_u16 tp_v_read_16(const void *from)
{
    return *(const tp_v_u16_unaligned *)from;
}

/* Rounds in integers: the hardware's conversion, where there is one, flushes subnormals. A NaN
 * cannot carry into the sign, because NaNs that come from bfloat16 data or from arithmetic have
 * nothing in their low half. */
TP_INLINE tp_v_u16 tp_v_to_bfloat16(tp_v a)
{
    tp_v_u32 bits = (tp_v_u32)a;
    return tp_isa_narrow((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* Lanes past the tail read as 0. */
TP_INLINE tp_v tp_v_load(tp_v_source source, tp_at at)
{
    const void *from = (const char *)source.data + at.index * tp_dtype_size(source.dtype);
    bool whole = at.lanes == TP_V_LANES;
    if (source.dtype == TP_FLOAT32)
        return whole ? tp_v_read(from) : tp_isa_load_part_32(from, at.lanes);
    tp_v_u16 bits = whole ? tp_v_read_16(from) : tp_isa_load_part_16(from, at.lanes);
    return source.dtype == TP_FLOAT16 ? tp_isa_from_float16(bits)
                                      : (tp_v)(tp_isa_widen(bits) << 16);
}

TP_INLINE void tp_v_write(tp_v_sink sink, tp_at at, tp_v a, bool streams)
{
    void *to = (char *)sink.data + at.index * tp_dtype_size(sink.dtype);
    if (sink.dtype == TP_FLOAT32) {
        if (streams)
            tp_isa_stream_32(to, a);
        else if (at.lanes == TP_V_LANES)
            *(tp_v_unaligned *)to = a;
        else
            tp_isa_store_part_32(to, a, at.lanes);
        return;
    }
    tp_v_u16 bits = sink.dtype == TP_FLOAT16 ? tp_isa_to_float16(a) : tp_v_to_bfloat16(a);
    if (streams)
        tp_isa_stream_16(to, bits);
    else if (at.lanes == TP_V_LANES)
        *(tp_v_u16_unaligned *)to = bits;
    else
        tp_isa_store_part_16(to, bits, at.lanes);
}

/* A loop's output is written only once a whole group has been computed. With no store in between,
 * the compiler is free to interleave the ways. */
TP_INLINE void tp_v_store(tp_v_sink sink, tp_at at, tp_v a)
{
    if (at.held && at.output == sink.data)
        *(tp_v *)at.held = a;
    else
        tp_v_write(sink, at, a, false);
}

TP_INLINE void tp_v_write_group(tp_v_sink sink, int64_t index, const tp_v held[TP_V_WAYS],
                                bool streams)
{
#pragma GCC unroll 4
    for (int way = 0; way < TP_V_WAYS; way++)
        tp_v_write(sink, (tp_at){.index = index + way * TP_V_LANES, .lanes = TP_V_LANES}, held[way],
                   streams);
}

TP_INLINE void tp_v_store_one(tp_v_sink sink, tp_v a)
{
    tp_v_store(sink, (tp_at){.lanes = 1}, a);
}

/* The first way of a group moves the whole group's lines, so that there is one branch. */
TP_INLINE void tp_v_advance(tp_v_source source, tp_at at)
{
    if (at.way != 0 || __builtin_expect(!source.ahead, 1))
        return;
    const int64_t size = tp_dtype_size(source.dtype);
    const int64_t bytes = tp_round_up(TP_V_GROUP * size, TP_LINE_BYTES);
#pragma GCC unroll 4
    for (int64_t line = 0; line < bytes; line += TP_LINE_BYTES)
        __builtin_prefetch(tp_address(source.ahead, at.index * size + line), 0, 3);
    if (!source.drain || source.drain->bytes < bytes)
        return;
    const tp_drain now = *source.drain;
    *source.drain = (tp_drain){now.to + bytes, now.from + bytes, now.bytes - bytes};
#pragma GCC unroll 4
    for (int64_t part = 0; part < bytes; part += sizeof(tp_v))
        tp_isa_stream_32(now.to + part, tp_v_read(now.from + part));
}

/* The part of a loop that covers whole cache lines of its sink. */
typedef struct {
    int64_t first, end;
    bool streams;
} tp_v_lines;

TP_INLINE tp_v_lines tp_v_lines_of(tp_v_sink sink, int64_t count)
{
    int64_t size = tp_dtype_size(sink.dtype), per_line = TP_LINE_BYTES / size;
    int64_t first = (int64_t)(-(uintptr_t)sink.data % TP_LINE_BYTES) / size;
    if (first != 0 && count < 4 * TP_V_GROUP) /* Too short to repay a masked start. */
        return (tp_v_lines){.end = count};
    return (tp_v_lines){.first = first,
                        .end = count - (int64_t)((uint64_t)(count - first) % (uint64_t)per_line),
                        .streams = sink.streaming};
}

#define TP_V_EACH_WAY_(at, output, held, ...)                                                      \
    _Pragma("GCC unroll 4") for (int way_ = 0; way_ < TP_V_WAYS; way_++)                           \
    {                                                                                              \
        const tp_at at = {index_ + way_ * TP_V_LANES, TP_V_LANES, way_, output, held};             \
        __VA_ARGS__                                                                                \
    }

#define TP_V_FOR(at, count, ...)                                                                   \
    do {                                                                                           \
        const int64_t count_ = (count);                                                            \
        int64_t index_ = 0;                                                                        \
        for (; index_ + TP_V_GROUP <= count_; index_ += TP_V_GROUP) {                              \
            TP_V_EACH_WAY_(at, NULL, NULL, __VA_ARGS__)                                            \
        }                                                                                          \
        for (; index_ < count_; index_ += TP_V_LANES) {                                            \
            const tp_at at = {.index = index_, .lanes = tp_min(TP_V_LANES, count_ - index_)};      \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    } while (0)

/* One copy of the statements serves the vectors both before and after the whole groups. */
#define TP_V_FOR_OUTPUT(at, sink, count, ...)                                                      \
    do {                                                                                           \
        const int64_t count_ = (count);                                                            \
        const tp_v_lines lines_ = tp_v_lines_of(sink, count_);                                     \
        for (int64_t index_ = 0;;) {                                                               \
            const bool inside_ = index_ >= lines_.first;                                           \
            for (; inside_ && index_ + TP_V_GROUP <= lines_.end; index_ += TP_V_GROUP) {           \
                tp_v group_[TP_V_WAYS];                                                            \
                TP_V_EACH_WAY_(at, (sink).data, &group_[way_], __VA_ARGS__)                        \
                if (lines_.streams)                                                                \
                    tp_v_write_group(sink, index_, group_, true);                                  \
                else                                                                               \
                    tp_v_write_group(sink, index_, group_, false);                                 \
            }                                                                                      \
            if (index_ >= count_)                                                                  \
                break;                                                                             \
            tp_v one_;                                                                             \
            const tp_at at = {index_,                                                              \
                              tp_min(TP_V_LANES, (inside_ ? count_ : lines_.first) - index_), 0,   \
                              (sink).data, &one_};                                                 \
            __VA_ARGS__                                                                            \
            tp_v_write(sink, at, one_, lines_.streams &&inside_ &&index_ < lines_.end);            \
            index_ += (at).lanes;                                                                  \
        }                                                                                          \
    } while (0)

#endif
