/* The register types and arithmetic. Each instruction set's header adds, beside some tp_v_*:
 *
 *   tp_isa_select_less(a, b, then, otherwise)    a < b ? then : otherwise
 *   tp_isa_swap(a, distance)                     exchanges lanes that are this far apart
 *   tp_isa_from_float16, tp_isa_to_float16, tp_isa_widen, tp_isa_narrow
 *   tp_isa_stream_32, tp_isa_stream_16           aligned stores that bypass the caches
 *
 * and, where it has something faster than the general forms, scaling and masked memory access. */
#ifndef TILEPROF_VECTOR_REGISTERS_H
#define TILEPROF_VECTOR_REGISTERS_H

#if defined(TP_BUILD_AVX512)
#define TP_BUILD avx512
#define TP_V_LANES 16
#define TP_V_REGISTERS 32
#define TP_ISA_HEADER "tileprof/vector/avx512.h"
#elif defined(TP_BUILD_AVX2)
#define TP_BUILD avx2
#define TP_V_LANES 8
#define TP_V_REGISTERS 16
#define TP_ISA_HEADER "tileprof/vector/avx2.h"
#elif defined(__x86_64__)
#define TP_BUILD baseline
#define TP_V_LANES 4
#define TP_V_REGISTERS 16
#define TP_ISA_HEADER "tileprof/vector/sse2.h"
#elif defined(__aarch64__)
#define TP_BUILD baseline
#define TP_V_LANES 4
#define TP_V_REGISTERS 32
#define TP_ISA_HEADER "tileprof/vector/neon.h"
#else
#error "tileprof builds for x86-64 and aarch64"
#endif

typedef float tp_v __attribute__((vector_size(TP_V_LANES * 4)));
typedef int32_t tp_v_i32 __attribute__((vector_size(TP_V_LANES * 4)));
typedef uint32_t tp_v_u32 __attribute__((vector_size(TP_V_LANES * 4)));
typedef uint16_t tp_v_u16 __attribute__((vector_size(TP_V_LANES * 2)));

TP_INLINE tp_v_u32 tp_bits_select(tp_v_u32 mask, tp_v_u32 then, tp_v_u32 otherwise)
{
    return (mask & then) | (~mask & otherwise);
}

#include TP_ISA_HEADER

TP_INLINE tp_v tp_v_add(tp_v a, tp_v b)
{
    return a + b;
}

TP_INLINE tp_v tp_v_sub(tp_v a, tp_v b)
{
    return a - b;
}

TP_INLINE tp_v tp_v_mul(tp_v a, tp_v b)
{
    return a * b;
}

TP_INLINE tp_v tp_v_div(tp_v a, tp_v b)
{
    return a / b;
}

TP_INLINE tp_v tp_v_abs(tp_v a)
{
    return (tp_v)((tp_v_u32)a & 0x7fffffff);
}

#endif
