/* Elementary functions. The coefficients are minimax fits of the relative error over the range that
 * each comment gives. Clamps take the variable as their second operand, which lets NaN through. */
#ifndef TILEPROF_VECTOR_FUNCTIONS_H
#define TILEPROF_VECTOR_FUNCTIONS_H

#include "tileprof/vector/registers.h"

/* Adding this rounds to a whole number n, and leaves n + 127 in the low bits of the sum. */
#define TP_V_ROUNDER (0x1.8p23F + 127)
#define TP_V_SIGN 0x80000000U

/* 2^n from TP_V_ROUNDER + n, for n in -126..127. */
TP_INLINE tp_v tp_v_power_of_two(tp_v rounded)
{
    return (tp_v)((tp_v_u32)rounded << 23);
}

#ifndef TP_ISA_HAS_SCALE
/* In two factors, so that the result can overflow or be subnormal. */
TP_INLINE tp_v tp_isa_scale(tp_v a, tp_v exponent)
{
    tp_v half = tp_v_fma(exponent, tp_v_const(0.5F), tp_v_const(TP_V_ROUNDER));
    tp_v rest = exponent + (2 * TP_V_ROUNDER - half);
    return a * tp_v_power_of_two(half) * tp_v_power_of_two(rest);
}
#endif

TP_INLINE tp_v tp_v_horner(tp_v x, const float *highest_first, int count)
{
    tp_v sum = tp_v_const(highest_first[0]);
#pragma GCC unroll 8
    for (int i = 1; i < count; i++)
        sum = tp_v_fma(sum, x, tp_v_const(highest_first[i]));
    return sum;
}

#define TP_V_POLYNOMIAL(x, ...)                                                                    \
    tp_v_horner(x, (const float[]){__VA_ARGS__},                                                   \
                (int)(sizeof((const float[]){__VA_ARGS__}) / sizeof(float)))

/* e^x = 2^n e^r with |r| <= ln(2) / 2, for x <= 89. The fits are within 9.2e-8 and 2.9e-6. */
TP_INLINE tp_v tp_v_exp_below_overflow(tp_v x, tp_dtype dtype)
{
    x = tp_v_max(tp_v_const(-104), x);
    tp_v n = tp_v_fma(x, tp_v_const(1.44269504F), tp_v_const(TP_V_ROUNDER)) - TP_V_ROUNDER;
    if (dtype != TP_FLOAT32) {
        tp_v r = tp_v_fma(n, tp_v_const(-0.693147181F), x);
        return tp_isa_scale(
            TP_V_POLYNOMIAL(r, 0.0415135175F, 0.167877108F, 0.500030279F, 0.999966681F, 1), n);
    }
    /* ln(2) in two parts; the first is short enough for its product to be exact without FMA. */
    tp_v r = tp_v_fma(n, tp_v_const(-0x1.62e4p-1F), x);
    r = tp_v_fma(n, tp_v_const(-1.42860682e-6F), r);
    return tp_isa_scale(TP_V_POLYNOMIAL(r, 0.00829022937F, 0.0418983921F, 0.166676402F,
                                        0.499991447F, 0.999999702F, 1),
                        n);
}

TP_INLINE tp_v tp_v_exp(tp_v x, tp_dtype dtype)
{
    return tp_v_exp_below_overflow(tp_v_min(tp_v_const(89), x), dtype);
}

/* Through e^-|x|, which cannot overflow, so that very negative x gives its subnormal result. */
TP_INLINE tp_v tp_v_sigmoid(tp_v x, tp_dtype dtype)
{
    tp_v e = tp_v_exp_below_overflow((tp_v)((tp_v_u32)x | TP_V_SIGN), dtype);
    tp_v numerator = tp_isa_select_less(x, tp_v_const(0), e, tp_v_const(1));
    return dtype == TP_FLOAT32 ? numerator / (e + 1) : tp_isa_rough_div(numerator, e + 1);
}

TP_INLINE tp_v tp_v_tanh(tp_v x, tp_dtype dtype)
{
    if (dtype != TP_FLOAT32) {
        /* Within 3.5e-5 up to 4.6, where 16-bit types already round to 1. */
        x = tp_v_max(tp_v_const(-4.6F), tp_v_min(tp_v_const(4.6F), x));
        tp_v square = x * x;
        return tp_isa_rough_div(x * TP_V_POLYNOMIAL(square, 0.000716341136F, 0.103887349F, 1),
                                TP_V_POLYNOMIAL(square, 0.0132700289F, 0.437073946F, 1));
    }
    /* tanh(a) = h / (h + 1) with h = (e^2a - 1) / 2, which is formed without cancellation from
     * a = n ln(2) / 2 + r. The fit of (e^2r - 1) / 2 is within 1.4e-8 for |r| <= ln(2) / 4. */
    tp_v a = tp_v_min(tp_v_const(10), tp_v_abs(x));
    tp_v rounded = tp_v_fma(a, tp_v_const(2.88539008F), tp_v_const(TP_V_ROUNDER));
    tp_v r = tp_v_fma(rounded - TP_V_ROUNDER, tp_v_const(-0.346573590F), a);
    tp_v curve =
        TP_V_POLYNOMIAL(r, 0.0444240309F, 0.133865282F, 0.333337605F, 0.666661739F, 0.99999994F);
    tp_v scale = tp_v_power_of_two(rounded);
    tp_v h = tp_v_fma(scale, tp_v_fma(r * r, curve, r),
                      tp_v_fma(scale, tp_v_const(0.5F), tp_v_const(-0.5F)));
    return (tp_v)((tp_v_u32)(h / (h + 1)) | ((tp_v_u32)x & TP_V_SIGN));
}

#endif
