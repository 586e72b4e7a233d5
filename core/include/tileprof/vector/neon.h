/* What the compiler's vector extensions cannot say, for the aarch64 baseline. See registers.h. */
#ifndef TILEPROF_VECTOR_NEON_H
#define TILEPROF_VECTOR_NEON_H

#include <arm_neon.h>

TP_INLINE tp_v tp_v_const(float value)
{
    return vdupq_n_f32(value);
}

TP_INLINE tp_v tp_v_fma(tp_v a, tp_v b, tp_v c)
{
    return vfmaq_f32(c, a, b);
}

TP_INLINE tp_v tp_isa_select_less(tp_v a, tp_v b, tp_v then, tp_v otherwise)
{
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

/* NEON's own max and min treat NaN differently from x86's. */
TP_INLINE tp_v tp_v_max(tp_v a, tp_v b)
{
    return tp_isa_select_less(b, a, a, b);
}

TP_INLINE tp_v tp_v_min(tp_v a, tp_v b)
{
    return tp_isa_select_less(a, b, a, b);
}

TP_INLINE tp_v tp_v_sqrt(tp_v a)
{
    return vsqrtq_f32(a);
}

TP_INLINE tp_v tp_isa_swap(tp_v a, int distance)
{
    return distance == 2 ? vextq_f32(a, a, 2) : vrev64q_f32(a);
}

TP_INLINE tp_v tp_isa_from_float16(tp_v_u16 bits)
{
    return vcvt_f32_f16(vreinterpret_f16_u16(bits));
}

TP_INLINE tp_v_u16 tp_isa_to_float16(tp_v a)
{
    return vreinterpret_u16_f16(vcvt_f16_f32(a));
}

TP_INLINE tp_v_u32 tp_isa_widen(tp_v_u16 bits)
{
    return vmovl_u16(bits);
}

TP_INLINE tp_v_u16 tp_isa_narrow(tp_v_u32 bits)
{
    return vmovn_u32(bits);
}

/* Arm cores notice whole lines being overwritten and stop allocating them, unasked. */
TP_INLINE void tp_isa_stream_32(void *to, tp_v a)
{
    vst1q_f32(to, a);
}

TP_INLINE void tp_isa_stream_16(void *to, tp_v_u16 bits)
{
    vst1_u16(to, bits);
}

#endif
