/* What the compiler's vector extensions cannot say, for the x86-64 baseline. See registers.h. */
#ifndef TILEPROF_VECTOR_SSE2_H
#define TILEPROF_VECTOR_SSE2_H

#include <emmintrin.h>

TP_INLINE tp_v tp_v_const(float value)
{
    return _mm_set1_ps(value);
}

TP_INLINE tp_v tp_v_fma(tp_v a, tp_v b, tp_v c)
{
    return a * b + c;
}

TP_INLINE tp_v tp_v_max(tp_v a, tp_v b)
{
    return _mm_max_ps(a, b);
}

TP_INLINE tp_v tp_v_min(tp_v a, tp_v b)
{
    return _mm_min_ps(a, b);
}

TP_INLINE tp_v tp_v_sqrt(tp_v a)
{
    return _mm_sqrt_ps(a);
}

TP_INLINE tp_v tp_isa_select_less(tp_v a, tp_v b, tp_v then, tp_v otherwise)
{
    return (tp_v)tp_bits_select((tp_v_u32)(a < b), (tp_v_u32)then, (tp_v_u32)otherwise);
}

TP_INLINE tp_v tp_isa_swap(tp_v a, int distance)
{
    return distance == 2 ? _mm_shuffle_ps(a, a, 0x4e) : _mm_shuffle_ps(a, a, 0xb1);
}

TP_INLINE tp_v_u32 tp_isa_widen(tp_v_u16 bits)
{
    return (tp_v_u32)_mm_unpacklo_epi16(_mm_cvtsi64_si128((long long)bits), _mm_setzero_si128());
}

/* The only pack saturates signed values, so they are sign-extended first. */
TP_INLINE tp_v_u16 tp_isa_narrow(tp_v_u32 bits)
{
    __m128i extended = _mm_srai_epi32((__m128i)(bits << 16), 16);
    return (tp_v_u16)_mm_cvtsi128_si64(_mm_packs_epi32(extended, extended));
}

/* Moving the fields into place leaves a value 2^112 too small. A subnormal is instead read as
 * 2^-14 * (1 + fraction) less 2^-14, since arithmetic on float32 subnormals can be very slow. */
TP_INLINE tp_v tp_isa_from_float16(tp_v_u16 bits)
{
    tp_v_u32 wide = tp_isa_widen(bits), fields = (wide & 0x7fff) << 13;
    tp_v_u32 special = (tp_v_u32)((tp_v_i32)fields >= 0x7c00 << 13);
    tp_v_u32 normal = (fields + (112 << 23)) | (special & 0x7f800000);
    tp_v subnormal = (tp_v)(fields + (113 << 23)) - 0x1p-14F;
    tp_v_u32 is_subnormal = (tp_v_u32)((tp_v_i32)fields < 1 << 23);
    return (tp_v)(tp_bits_select(is_subnormal, (tp_v_u32)subnormal, normal) | (wide >> 15) << 31);
}

/* Adding 2^13 times the value's own power of two makes the adder round to float16's last place, and
 * leaves the rounded significand in the low bits of the sum. */
TP_INLINE tp_v_u16 tp_isa_to_float16(tp_v a)
{
    tp_v size = tp_v_min((tp_v)((tp_v_u32)a & 0x7fffffff), tp_v_const(0x1p16F));
    tp_v_u32 power = (tp_v_u32)tp_v_max(size, tp_v_const(0x1p-14F)) & 0x7f800000;
    tp_v_u32 significand = (tp_v_u32)(size + (tp_v)(power + (13 << 23))) & 0xfff;
    tp_v_u32 quiet = (tp_v_u32)_mm_cmpunord_ps(a, a) & 0x200;
    return tp_isa_narrow((((power - (113 << 23)) >> 13) + significand) | quiet |
                         ((tp_v_u32)a >> 31) << 15);
}

TP_INLINE void tp_isa_stream_32(void *to, tp_v a)
{
    _mm_stream_ps(to, a);
}

TP_INLINE void tp_isa_stream_16(void *to, tp_v_u16 bits)
{
    _mm_stream_si64(to, (long long)bits);
}

#endif
