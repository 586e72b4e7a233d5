/* What the compiler's vector extensions cannot say, for AVX2, FMA and F16C. See registers.h. */
#ifndef TILEPROF_VECTOR_AVX2_H
#define TILEPROF_VECTOR_AVX2_H

#include <immintrin.h>

TP_INLINE tp_v tp_v_const(float value)
{
    return _mm256_set1_ps(value);
}

TP_INLINE tp_v tp_v_fma(tp_v a, tp_v b, tp_v c)
{
    return _mm256_fmadd_ps(a, b, c);
}

TP_INLINE tp_v tp_v_max(tp_v a, tp_v b)
{
    return _mm256_max_ps(a, b);
}

TP_INLINE tp_v tp_v_min(tp_v a, tp_v b)
{
    return _mm256_min_ps(a, b);
}

TP_INLINE tp_v tp_v_sqrt(tp_v a)
{
    return _mm256_sqrt_ps(a);
}

TP_INLINE tp_v tp_isa_select_less(tp_v a, tp_v b, tp_v then, tp_v otherwise)
{
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

TP_INLINE tp_v tp_isa_swap(tp_v a, int distance)
{
    switch (distance) {
    case 4:
        return _mm256_permute2f128_ps(a, a, 1);
    case 2:
        return _mm256_permute_ps(a, 0x4e);
    default:
        return _mm256_permute_ps(a, 0xb1);
    }
}

TP_INLINE tp_v tp_isa_from_float16(tp_v_u16 bits)
{
    return _mm256_cvtph_ps((__m128i)bits);
}

TP_INLINE tp_v_u16 tp_isa_to_float16(tp_v a)
{
    return (tp_v_u16)_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

TP_INLINE tp_v_u32 tp_isa_widen(tp_v_u16 bits)
{
    return (tp_v_u32)_mm256_cvtepu16_epi32((__m128i)bits);
}

TP_INLINE tp_v_u16 tp_isa_narrow(tp_v_u32 bits)
{
    return (tp_v_u16)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)bits),
                                      _mm256_extracti128_si256((__m256i)bits, 1));
}

TP_INLINE void tp_isa_stream_32(void *to, tp_v a)
{
    _mm256_stream_ps(to, a);
}

TP_INLINE void tp_isa_stream_16(void *to, tp_v_u16 bits)
{
    _mm_stream_si128(to, (__m128i)bits);
}

#endif
