#include <math.h>

#include "core/machine.h"
#include "core/random.h"
#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/sweep.h"
#include "tests/support/test.h"

static const char *const activations[] = {"Tanh", "Sigmoid"};
static const tp_dtype halves[] = {TP_FLOAT16, TP_BFLOAT16};

static void assert_within(double limit, const char *op, tp_dtype dtype, tp_isa isa, int64_t stride)
{
    double worst = sweep_max_ulp(op, dtype, isa, stride);
    require(worst <= limit, "%s %s on %s is off by %g ULP", op, tp_dtype_name(dtype),
            tp_isa_name(isa), worst);
}

TEST(activations_are_within_1_ulp_on_every_16_bit_input)
{
    FOR_EACH_ISA (isa)
        for (int op = 0; op < TP_COUNT(activations); op++)
            for (int type = 0; type < TP_COUNT(halves); type++)
                assert_within(1, activations[op], halves[type], isa, 1);
}

TEST(activations_are_within_4_ulp_across_float32)
{
    FOR_EACH_ISA (isa)
        for (int op = 0; op < TP_COUNT(activations); op++)
            assert_within(4, activations[op], TP_FLOAT32, isa, 8209);
}

TEST(tanh_keeps_the_sign_of_zero)
{
    FOR_EACH_ISA (isa)
        for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++) {
            rig *r = rig_open(on_isa(isa, CASE("Tanh", "", SHAPE(dtype, 2))));
            FILL(r, 0, 0.0, -0.0);
            rig_assert_right(r);
            assert_true(!signbit(rig_output(r, 0, 0)) && signbit(rig_output(r, 0, 1)));
            rig_close(r);
        }
}

/* Sums of neighbours in magnitude hit ties, subnormals and overflow in the vector conversions. */
TEST(sums_of_16_bit_values_are_rounded_correctly)
{
    uint64_t seed = 7;
    FOR_EACH_ISA (isa)
        for (int type = 0; type < TP_COUNT(halves); type++) {
            rig *r = rig_open(on_isa(isa, CASE("Add", "", SHAPE(halves[type], 1 << 16))));
            const tp_tensor *x = r->workload.of.inputs;
            for (int i = 0; i < 1 << 16; i++) {
                ((uint16_t *)x[0].data)[i] = (uint16_t)i;
                ((uint16_t *)x[1].data)[i] = (uint16_t)(i ^ (tp_random_next(&seed) & 0x8fff));
            }
            rig_assert_right(r);
            for (int i = 0; i < 1 << 16; i++) {
                double sum =
                    tp_dtype_round(halves[type], tp_tensor_get(&x[0], i) + tp_tensor_get(&x[1], i));
                assert_true(isnan(sum) ? isnan(rig_output(r, 0, i)) : rig_output(r, 0, i) == sum);
            }
            rig_close(r);
        }
}

TEST(single_values_have_their_ieee_encodings)
{
    static const struct {
        double value;
        tp_dtype dtype;
        uint16_t bits;
    } known[] = {
        {1, TP_FLOAT16, 0x3c00},           {-2, TP_FLOAT16, 0xc000},
        {65504, TP_FLOAT16, 0x7bff},       {65519.9, TP_FLOAT16, 0x7bff},
        {65520, TP_FLOAT16, 0x7c00},       {0x1p-24, TP_FLOAT16, 0x0001},
        {0x1p-25, TP_FLOAT16, 0x0000},     {0x1.8p-24, TP_FLOAT16, 0x0002},
        {1 + 0x1p-11, TP_FLOAT16, 0x3c00}, {1 + 0x3p-11, TP_FLOAT16, 0x3c02},
        {1.0 / 3, TP_FLOAT16, 0x3555},     {-INFINITY, TP_FLOAT16, 0xfc00},
        {1, TP_BFLOAT16, 0x3f80},          {M_PI, TP_BFLOAT16, 0x4049},
        {0x1p-133, TP_BFLOAT16, 0x0001},   {1e39, TP_BFLOAT16, 0x7f80},
    };
    for (int i = 0; i < TP_COUNT(known); i++) {
        uint16_t bits;
        const tp_tensor one = TP_TENSOR(&bits, known[i].dtype, 1);
        tp_tensor_set(&one, 0, known[i].value);
        assert_int_equal(bits, known[i].bits);
        assert_true(tp_tensor_get(&one, 0) == tp_dtype_round(known[i].dtype, known[i].value));
    }
    assert_true(tp_dtype_ulp(TP_FLOAT32, 1.5) == 0x1p-23);
    assert_true(tp_dtype_ulp(TP_FLOAT32, 0) == 0x1p-149);
    assert_true(tp_dtype_ulp(TP_FLOAT64, 0) == 0x1p-1074);
    assert_true(tp_dtype_ulp(TP_FLOAT16, -2048) == 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(activations_are_within_1_ulp_on_every_16_bit_input),
        cmocka_unit_test(activations_are_within_4_ulp_across_float32),
        cmocka_unit_test(tanh_keeps_the_sign_of_zero),
        cmocka_unit_test(sums_of_16_bit_values_are_rounded_correctly),
        cmocka_unit_test(single_values_have_their_ieee_encodings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
