#include "profiler/roofs_loops.h"

#include "tileprof/vector.h"

enum { STEP_BYTES = 8 * sizeof(tp_v), CHAINS = TP_V_REGISTERS == 32 ? 24 : 12 };

TP_INLINE tp_v load(const char *from)
{
    return *(const volatile tp_v *)from;
}

TP_INLINE int64_t move_as(char *memory, int64_t bytes, tp_mix mix, bool streaming, int64_t rounds)
{
    const int64_t arrays = mix == TP_MIX_ADD ? 3 : mix == TP_MIX_COPY ? 2 : 1;
    const int64_t length = bytes / arrays / 4096 * 4096;
    const char *a = memory, *b = memory + length;
    char *to = memory + (arrays - 1) * length;
    for (int64_t round = 0; round < rounds; round++)
        for (int64_t step = 0; step < length; step += STEP_BYTES)
#pragma GCC unroll 8
            for (int64_t part = 0; part < STEP_BYTES; part += sizeof(tp_v)) {
                const int64_t at = step + part;
                tp_v value = mix == TP_MIX_WRITE ? tp_v_const(0.1F) : load(a + at);
                if (mix == TP_MIX_ADD)
                    value += load(b + at);
                if (mix != TP_MIX_READ && streaming)
                    tp_isa_stream_32(to + at, value);
                else if (mix != TP_MIX_READ)
                    *(volatile tp_v *)(to + at) = value;
            }
    return arrays * length;
}

static int64_t move(char *memory, int64_t bytes, tp_mix mix, bool streaming, int64_t rounds)
{
#define MOVE(mix)                                                                                  \
    (streaming ? move_as(memory, bytes, mix, true, rounds)                                         \
               : move_as(memory, bytes, mix, false, rounds))
    switch (mix) {
    case TP_MIX_READ:
        return move_as(memory, bytes, TP_MIX_READ, false, rounds);
    case TP_MIX_ADD:
        return MOVE(TP_MIX_ADD);
    case TP_MIX_COPY:
        return MOVE(TP_MIX_COPY);
    default:
        return MOVE(TP_MIX_WRITE);
    }
}

#ifdef __aarch64__
#define REGISTER "w"
#else
#define REGISTER "v"
#endif

/* In assembly, since a compiler would fold arithmetic whose result nobody wants. The factor's bits
 * are a small normal number in every floating-point type. */
/* NOLINTBEGIN(bugprone-macro-parentheses): an assembler template must be a bare string. */
#define PEAK_LOOP(name, instruction)                                                               \
    static void name(int64_t rounds)                                                               \
    {                                                                                              \
        tp_v sums[CHAINS], factor = (tp_v)((tp_v_u32){0} + 0x3c113c11), spare = factor;            \
        _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; i++) sums[i] = factor;                \
        for (int64_t round = 0; round < rounds; round++) {                                         \
            _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; i++) __asm__ volatile(            \
                instruction : "+" REGISTER(sums[i]), "+&" REGISTER(spare) : REGISTER(factor));     \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#if defined(__aarch64__)
PEAK_LOOP(float32_loop, "fmla %0.4s, %2.4s, %2.4s")
PEAK_LOOP(float64_loop, "fmla %0.2d, %2.2d, %2.2d")
#elif defined(TP_BUILD_AVX512) || defined(TP_BUILD_AVX2)
PEAK_LOOP(float32_loop, "vfmadd231ps %2, %2, %0")
PEAK_LOOP(float64_loop, "vfmadd231pd %2, %2, %0")
#else
PEAK_LOOP(float32_loop, "movaps %2, %1; mulps %2, %1; addps %1, %0")
PEAK_LOOP(float64_loop, "movapd %2, %1; mulpd %2, %1; addpd %1, %0")
#endif

#ifdef TP_BUILD_AVX512
PEAK_LOOP(bfloat16_loop, "vdpbf16ps %2, %2, %0")
PEAK_LOOP(int8_loop, "vpdpbusd %2, %2, %0")

static bool has_bfloat16(void)
{
    return __builtin_cpu_supports("avx512bf16");
}

static bool has_int8(void)
{
    return __builtin_cpu_supports("avx512vnni");
}
#endif

enum { FLOAT32_OPERATIONS = 2 * CHAINS * TP_V_LANES };

const tp_roof_loops TP_THIS_BUILD(tp_roof_loops) = {
    .move = move,
    .peaks =
        {
            [TP_PEAK_FLOAT32] = {float32_loop, NULL, FLOAT32_OPERATIONS},
            [TP_PEAK_FLOAT64] = {float64_loop, NULL, FLOAT32_OPERATIONS / 2},
#ifdef TP_BUILD_AVX512
            [TP_PEAK_BFLOAT16] = {bfloat16_loop, has_bfloat16, FLOAT32_OPERATIONS * 2},
            [TP_PEAK_INT8] = {int8_loop, has_int8, FLOAT32_OPERATIONS * 4},
#endif
        },
};
