/* Element types: their names, and single values to and from double. The conversions are plain
 * arithmetic on purpose: they check the vector ones, so they share nothing with them. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "tileprof/tensor.h"

static const struct {
    const char *name;
    const char *spellings[3];
    int fraction_bits, exponent_bits; /* 0 for integers. */
    double lowest, highest;           /* Integers only. */
} types[TP_DTYPE_COUNT] = {
    [TP_UNDEFINED] = {.name = "undefined"},
    [TP_FLOAT32] = {"float32", {"float", "fp32", "f32"}, .fraction_bits = 23, .exponent_bits = 8},
    [TP_FLOAT16] = {"float16", {"half", "fp16", "f16"}, .fraction_bits = 10, .exponent_bits = 5},
    [TP_BFLOAT16] = {"bfloat16", {"bf16"}, .fraction_bits = 7, .exponent_bits = 8},
    [TP_FLOAT64] = {"float64", {"double", "fp64", "f64"}, .fraction_bits = 52, .exponent_bits = 11},
    [TP_INT8] = {"int8", {"i8"}, .lowest = INT8_MIN, .highest = INT8_MAX},
    [TP_UINT8] = {"uint8", {"u8"}, .highest = UINT8_MAX},
    [TP_INT32] = {"int32", {"i32"}, .lowest = INT32_MIN, .highest = INT32_MAX},
    [TP_INT64] = {"int64", {"i64"}, .lowest = -0x1p63, .highest = 0x1.fffffffffffffp62},
    [TP_BOOL] = {"bool", .highest = 1},
};

const char *tp_dtype_name(tp_dtype dtype)
{
    return (unsigned)dtype < TP_DTYPE_COUNT ? types[dtype].name : "invalid";
}

tp_status tp_dtype_parse(const char *text, tp_dtype *dtype, tp_error *err)
{
    const char *bare = strncasecmp(text, "DT_", 3) == 0 ? text + 3 : text;
    const char *names[TP_DTYPE_COUNT] = {0};
    for (int i = 0; i < TP_DTYPE_COUNT; i++) {
        if (strcasecmp(bare, types[i].name) == 0 ||
            tp_name_index(bare, types[i].spellings, TP_COUNT(types[i].spellings)) >= 0) {
            *dtype = (tp_dtype)i;
            return TP_OK;
        }
        names[i] = i == TP_UNDEFINED ? NULL : types[i].name;
    }
    tp_error_unknown(err, "type", text, names, TP_DTYPE_COUNT);
    return TP_ERR_INPUT;
}

static int exponent_bias(tp_dtype dtype)
{
    return (1 << (types[dtype].exponent_bits - 1)) - 1;
}

/* The exponent that the type gives this magnitude; subnormals share the lowest. */
static int exponent_of(tp_dtype dtype, double value)
{
    int bias = exponent_bias(dtype), exponent = value == 0 ? -bias : ilogb(value);
    return exponent < 1 - bias ? 1 - bias : exponent > bias ? bias : exponent;
}

double tp_dtype_ulp(tp_dtype dtype, double value)
{
    if (!types[dtype].fraction_bits)
        return 0;
    return ldexp(1, exponent_of(dtype, value) - types[dtype].fraction_bits);
}

double tp_dtype_round(tp_dtype dtype, double value)
{
    if (!types[dtype].fraction_bits)
        return isnan(value) ? 0
                            : fmin(fmax(rint(value), types[dtype].lowest), types[dtype].highest);
    double ulp = tp_dtype_ulp(dtype, value), rounded = rint(value / ulp) * ulp;
    return fabs(rounded) >= ldexp(1, exponent_bias(dtype) + 1) ? copysign(INFINITY, value)
                                                               : rounded;
}

static double decode_16_bits(tp_dtype dtype, uint16_t bits)
{
    int fraction_bits = types[dtype].fraction_bits, bias = exponent_bias(dtype);
    int fraction = bits & ((1 << fraction_bits) - 1), field = (bits & 0x7fff) >> fraction_bits;
    double magnitude;
    if (field == 2 * bias + 1)
        magnitude = fraction ? NAN : INFINITY;
    else if (field == 0)
        magnitude = ldexp(fraction, 1 - bias - fraction_bits);
    else
        magnitude = ldexp(fraction + (1 << fraction_bits), field - bias - fraction_bits);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t encode_16_bits(tp_dtype dtype, double value)
{
    int fraction_bits = types[dtype].fraction_bits, bias = exponent_bias(dtype);
    int sign = signbit(value) ? 0x8000 : 0, infinity = (2 * bias + 1) << fraction_bits;
    if (isnan(value))
        return (uint16_t)(infinity | 1 << (fraction_bits - 1));
    int exponent = exponent_of(dtype, value);
    /* The leading 1, and any carry from rounding, add themselves to the exponent field. */
    double code = ((exponent + bias - 1) << fraction_bits) +
                  rint(ldexp(fabs(value), fraction_bits - exponent));
    return (uint16_t)(sign | (int)fmin(code, infinity));
}

double tp_tensor_get(const tp_tensor *tensor, int64_t index)
{
    const void *data = tensor->data;
    switch (tensor->dtype) {
    case TP_FLOAT32:
        return ((const float *)data)[index];
    case TP_FLOAT16:
    case TP_BFLOAT16:
        return decode_16_bits(tensor->dtype, ((const uint16_t *)data)[index]);
    case TP_FLOAT64:
        return ((const double *)data)[index];
    case TP_INT8:
        return ((const int8_t *)data)[index];
    case TP_UINT8:
    case TP_BOOL:
        return ((const uint8_t *)data)[index];
    case TP_INT32:
        return ((const int32_t *)data)[index];
    case TP_INT64:
        return (double)((const int64_t *)data)[index];
    default:
        return NAN;
    }
}

void tp_tensor_set(const tp_tensor *tensor, int64_t index, double value)
{
    void *data = tensor->data;
    tp_dtype dtype = tensor->dtype;
    switch (dtype) {
    case TP_FLOAT32:
        ((float *)data)[index] = (float)value;
        break;
    case TP_FLOAT16:
    case TP_BFLOAT16:
        ((uint16_t *)data)[index] = encode_16_bits(dtype, value);
        break;
    case TP_FLOAT64:
        ((double *)data)[index] = value;
        break;
    case TP_INT8:
        ((int8_t *)data)[index] = (int8_t)tp_dtype_round(dtype, value);
        break;
    case TP_UINT8:
    case TP_BOOL:
        ((uint8_t *)data)[index] = (uint8_t)tp_dtype_round(dtype, value);
        break;
    case TP_INT32:
        ((int32_t *)data)[index] = (int32_t)tp_dtype_round(dtype, value);
        break;
    case TP_INT64:
        ((int64_t *)data)[index] = (int64_t)tp_dtype_round(dtype, value);
        break;
    default:
        break;
    }
}
