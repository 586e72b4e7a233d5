/* What the compiler's vector extensions cannot say, for AVX-512. See registers.h. */
#ifndef TILEPROF_VECTOR_AVX512_H
#define TILEPROF_VECTOR_AVX512_H

#include <immintrin.h>

TP_INLINE tp_v tp_v_const(float value)
{
    return _mm512_set1_ps(value);
}

TP_INLINE tp_v tp_v_fma(tp_v a, tp_v b, tp_v c)
{
    return _mm512_fmadd_ps(a, b, c);
}

TP_INLINE tp_v tp_v_max(tp_v a, tp_v b)
{
    return _mm512_max_ps(a, b);
}

TP_INLINE tp_v tp_v_min(tp_v a, tp_v b)
{
    return _mm512_min_ps(a, b);
}

TP_INLINE tp_v tp_v_sqrt(tp_v a)
{
    return _mm512_sqrt_ps(a);
}

TP_INLINE tp_v tp_isa_select_less(tp_v a, tp_v b, tp_v then, tp_v otherwise)
{
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), otherwise, then);
}

#define TP_ISA_HAS_SCALE
TP_INLINE tp_v tp_isa_scale(tp_v a, tp_v exponent, float lowest, float highest)
{
    (void)lowest, (void)highest;
    return _mm512_scalef_ps(a, exponent);
}

TP_INLINE tp_v tp_isa_split(tp_v a, tp_v *exponent, float lowest, float highest)
{
    (void)lowest, (void)highest;
    *exponent = a; /* Scaling takes the floor itself, and infinities too. */
    return _mm512_reduce_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

TP_INLINE tp_v tp_isa_swap(tp_v a, int distance)
{
    switch (distance) {
    case 8:
        return _mm512_shuffle_f32x4(a, a, 0x4e);
    case 4:
        return _mm512_shuffle_f32x4(a, a, 0xb1);
    case 2:
        return _mm512_permute_ps(a, 0x4e);
    default:
        return _mm512_permute_ps(a, 0xb1);
    }
}

TP_INLINE tp_v tp_isa_from_float16(tp_v_u16 bits)
{
    return _mm512_cvtph_ps((__m256i)bits);
}

TP_INLINE tp_v_u16 tp_isa_to_float16(tp_v a)
{
    return (tp_v_u16)_mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

TP_INLINE tp_v_u32 tp_isa_widen(tp_v_u16 bits)
{
    return (tp_v_u32)_mm512_cvtepu16_epi32((__m256i)bits);
}

TP_INLINE tp_v_u16 tp_isa_narrow(tp_v_u32 bits)
{
    return (tp_v_u16)_mm512_cvtepi32_epi16((__m512i)bits);
}

#define TP_ISA_HAS_MASKS
TP_INLINE __mmask16 tp_isa_mask(int64_t lanes)
{
    return (__mmask16)((1U << lanes) - 1);
}

TP_INLINE tp_v tp_isa_load_part_32(const void *from, int64_t lanes)
{
    return _mm512_maskz_loadu_ps(tp_isa_mask(lanes), from);
}

TP_INLINE tp_v_u16 tp_isa_load_part_16(const void *from, int64_t lanes)
{
    return (tp_v_u16)_mm256_maskz_loadu_epi16(tp_isa_mask(lanes), from);
}

TP_INLINE void tp_isa_store_part_32(void *to, tp_v a, int64_t lanes)
{
    _mm512_mask_storeu_ps(to, tp_isa_mask(lanes), a);
}

TP_INLINE void tp_isa_store_part_16(void *to, tp_v_u16 bits, int64_t lanes)
{
    _mm256_mask_storeu_epi16(to, tp_isa_mask(lanes), (__m256i)bits);
}

TP_INLINE void tp_isa_stream_32(void *to, tp_v a)
{
    _mm512_stream_ps(to, a);
}

TP_INLINE void tp_isa_stream_16(void *to, tp_v_u16 bits)
{
    _mm256_stream_si256(to, (__m256i)bits);
}

#endif
