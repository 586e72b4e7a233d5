/* Elementary functions. The coefficients are minimax fits of the relative error over the range that
 * each comment gives. Clamps take the variable as their second operand, which lets NaN through. */
#ifndef TILEPROF_VECTOR_FUNCTIONS_H
#define TILEPROF_VECTOR_FUNCTIONS_H

#include "tileprof/vector/registers.h"

/* Adding this rounds to a whole number n, and leaves n + 127 in the low bits of the sum. */
#define TP_V_ROUNDER (0x1.8p23F + 127)
#define TP_V_LOG2_E 1.44269504F
#define TP_V_SIGN 0x80000000U

/* 2^n from TP_V_ROUNDER + n, for n in -126..127. */
TP_INLINE tp_v tp_v_power_of_two(tp_v rounded)
{
    return (tp_v)((tp_v_u32)rounded << 23);
}

#ifndef TP_ISA_HAS_SCALE
/* a * 2^exponent, for a whole exponent within the constant bounds. One float32 spans 2^-127, which
 * stands for 0, to 2^128, which is infinite; the narrower the bounds, the less more it takes. */
TP_INLINE tp_v tp_isa_scale(tp_v a, tp_v exponent, float lowest, float highest)
{
    if (lowest >= -127 && highest <= 128)
        return a * tp_v_power_of_two(exponent + TP_V_ROUNDER);
    if (lowest >= -127 - 32 && highest <= 128 - 32)
        return a * 0x1p-32F * tp_v_power_of_two(exponent + (TP_V_ROUNDER + 32));
    if (lowest >= -127 + 24 && highest <= 128 + 24)
        return a * 0x1p24F * tp_v_power_of_two(exponent + (TP_V_ROUNDER - 24));
    tp_v half = tp_v_fma(exponent, tp_v_const(0.5F), tp_v_const(TP_V_ROUNDER));
    tp_v rest = exponent + (2 * TP_V_ROUNDER - half);
    return a * tp_v_power_of_two(half) * tp_v_power_of_two(rest);
}

/* Returns the part of `a` in 0..1 that is left once it is scaled by `*exponent`. Beyond the bounds
 * the result no longer matters, and a `highest` of 0 promises that `a` is not above it. */
TP_INLINE tp_v tp_isa_split(tp_v a, tp_v *exponent, float lowest, float highest)
{
    a = tp_v_max(tp_v_const(lowest + 1), highest > 0 ? tp_v_min(tp_v_const(highest), a) : a);
    *exponent = (a - 0.5F + 0x1.8p23F) - 0x1.8p23F;
    return a - *exponent;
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

/* 2^t. The fits on 0..1 are within 8.3e-8 and 2.9e-6. */
TP_INLINE tp_v tp_v_exp2(tp_v t, tp_dtype dtype, float lowest, float highest)
{
    tp_v exponent, f = tp_isa_split(t, &exponent, lowest, highest);
    return tp_isa_scale(
        dtype == TP_FLOAT32
            ? TP_V_POLYNOMIAL(f, 0.00186713075F, 0.00901702885F, 0.0557999127F, 0.240164444F,
                              0.693151295F, 1)
            : TP_V_POLYNOMIAL(f, 0.0134266904F, 0.0522424653F, 0.241280213F, 0.693044841F, 1),
        exponent, lowest, highest);
}

TP_INLINE tp_v tp_v_exp_of_rounded(tp_v x, tp_dtype dtype)
{
    return tp_v_exp2(x * TP_V_LOG2_E, dtype, -153, 0);
}

/* `factor` * e^(`sign` * x), where `factor` is a power of two. It is 2^n e^r with |r| <= ln(2) / 2,
 * and the fit of e^r is within 9.2e-8. Beyond the bounds on n the result no longer matters. */
TP_INLINE tp_v tp_v_scaled_exp(tp_v x, float sign, float factor, float lowest, float highest)
{
    const float from = (sign > 0 ? lowest : -highest) / TP_V_LOG2_E;
    const float to = (sign > 0 ? highest : -lowest) / TP_V_LOG2_E;
    x = tp_v_min(tp_v_const(to), tp_v_max(tp_v_const(from), x));
    tp_v n = tp_v_fma(x, tp_v_const(sign * TP_V_LOG2_E), tp_v_const(TP_V_ROUNDER)) - TP_V_ROUNDER;
    /* ln(2) in two parts; the first is short enough for its product to be exact without FMA. */
    tp_v r = tp_v_fma(n, tp_v_const(sign * -0x1.62e4p-1F), x);
    r = tp_v_fma(n, tp_v_const(sign * -1.42860682e-6F), r);
    const float odd = sign * factor, even = factor;
    return tp_isa_scale(TP_V_POLYNOMIAL(r, odd * 0.00829022937F, even * 0.0418983921F,
                                        odd * 0.166676402F, even * 0.499991447F, odd * 0.999999702F,
                                        even),
                        n, lowest, highest);
}

TP_INLINE tp_v tp_v_exp(tp_v x, tp_dtype dtype)
{
    return dtype == TP_FLOAT32 ? tp_v_scaled_exp(x, 1, 1, -153, 129)
                               : tp_v_exp2(x * TP_V_LOG2_E, dtype, -153, 129);
}

/* Both terms are scaled by 2^-24, so that e^-x overflows only once the result is below every
 * subnormal. */
TP_INLINE tp_v tp_v_sigmoid(tp_v x, tp_dtype dtype)
{
    tp_v e = dtype == TP_FLOAT32 ? tp_v_scaled_exp(x, -1, 0x1p-24F, -100, 152)
                                 : tp_v_exp2(tp_v_fma(x, tp_v_const(-TP_V_LOG2_E), tp_v_const(-24)),
                                             dtype, -126, 128);
    return 0x1p-24F / (e + 0x1p-24F);
}

TP_INLINE tp_v tp_v_tanh(tp_v x, tp_dtype dtype)
{
    if (dtype != TP_FLOAT32) {
        /* Within 3.5e-5 up to 4.6, where 16-bit types already round to 1. */
        x = tp_v_max(tp_v_const(-4.6F), tp_v_min(tp_v_const(4.6F), x));
        tp_v square = x * x;
        return x * TP_V_POLYNOMIAL(square, 0.000716341136F, 0.103887349F, 1) /
               TP_V_POLYNOMIAL(square, 0.0132700289F, 0.437073946F, 1);
    }
    /* tanh(a) = h / (h + 2) with h = e^2a - 1, which is formed without cancellation from
     * a = n ln(2) / 2 + r. The fit of e^2r - 1 is within 1.4e-8 for |r| <= ln(2) / 4. */
    tp_v a = tp_v_min(tp_v_const(10), tp_v_abs(x));
    tp_v rounded = tp_v_fma(a, tp_v_const(2 * TP_V_LOG2_E), tp_v_const(TP_V_ROUNDER));
    tp_v r = tp_v_fma(rounded - TP_V_ROUNDER, tp_v_const(-0.346573590F), a);
    tp_v slope =
        TP_V_POLYNOMIAL(r, 0.0888480618F, 0.267730564F, 0.66667521F, 1.33332348F, 1.99999988F, 2);
    tp_v scale = tp_v_power_of_two(rounded);
    tp_v h = tp_v_fma(scale * r, slope, scale - 1);
    return (tp_v)((tp_v_u32)(h / (h + 2)) | ((tp_v_u32)x & TP_V_SIGN));
}

#endif
