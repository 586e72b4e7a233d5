/* Results worked out by other means, so that a kernel and its reference cannot agree on a mistake.
 */
#include <math.h>

#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

#define EXPECT(r, output, ...)                                                                     \
    expect_values(r, output, (const double[]){__VA_ARGS__},                                        \
                  (int)(sizeof((const double[]){__VA_ARGS__}) / sizeof(double)))

/* `values` repeat over the output, and are good to seven digits. */
static void expect_values(rig *r, int output, const double *values, int count)
{
    rig_assert_right(r);
    const tp_tensor *y = &r->plan.of.outputs[output];
    for (int64_t i = 0; i < tp_tensor_elements(y); i++) {
        double want = values[i % count], got = rig_output(r, output, i);
        require(isnan(want) ? isnan(got) : got == want || fabs(got - want) <= 1e-6 * fabs(want),
                "element %d is %.9g, not %.9g", (int)i, got, want);
    }
}

TEST(rows_that_are_no_multiple_of_32_bytes)
{
    static const char *const tilings[] = {"block_dim=1", "block_dim=2", "block_dim=2 staging=copy"};
    FOR_EACH_ISA (isa)
        for (int t = 0; t < TP_COUNT(tilings); t++) {
            rig *r = rig_open(on_isa(isa, CASE("Add", tilings[t], SHAPE(TP_FLOAT16, 2, 9))));
            FILL(r, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17);
            FILL(r, 1, 100);
            rig_assert_right(r);
            for (int i = 0; i < 18; i++)
                assert_true(rig_output(r, 0, i) == 100 + i);
            rig_close(r);
        }
}

TEST(add_broadcasts_both_ways)
{
    rig *r = rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 2, 1), SHAPE(TP_FLOAT32, 3)));
    FILL(r, 0, 10, 20);
    FILL(r, 1, 1, 2, 3);
    EXPECT(r, 0, 11, 12, 13, 21, 22, 23);
    rig_close(r);
}

TEST(more_blocks_than_work)
{
    rig *r = rig_open(CASE("Add", "block_dim=8", SHAPE(TP_FLOAT32, 5)));
    FILL(r, 0, 1, 2, 3, 4, 5);
    FILL(r, 1, 0.5);
    EXPECT(r, 0, 1.5, 2.5, 3.5, 4.5, 5.5);
    rig_close(r);
}

TEST(a_tail_along_k_takes_nothing_from_stale_local_memory)
{
    FOR_EACH_ISA (isa) {
        rig *r = rig_open(on_isa(isa, CASE("MatMul", "tile_k=128", SHAPE(TP_FLOAT16, 17, 200),
                                           SHAPE(TP_FLOAT16, 200, 19))));
        FILL(r, 0, 1);
        FILL(r, 1, 1);
        EXPECT(r, 0, 200);
        rig_close(r);
    }
}

TEST(mat_mul_transposes_and_adds_its_bias)
{
    rig *r = rig_open(CASE("MatMul", "transpose_a=true transpose_x2=true", SHAPE(TP_FLOAT32, 3, 2),
                           SHAPE(TP_FLOAT32, 2, 3), SHAPE(TP_FLOAT32, 2)));
    FILL(r, 0, 1, 4, 2, 5, 3, 6);
    FILL(r, 1, 7, 9, 11, 8, 10, 12);
    FILL(r, 2, 0.5, -1);
    EXPECT(r, 0, 58.5, 63, 139.5, 153);
    rig_close(r);
}

TEST(half_types_accumulate_in_float32)
{
    FOR_EACH_ISA (isa) {
        rig *r = rig_open(on_isa(isa, CASE("MatMul", "tile_k=1", SHAPE(TP_FLOAT16, 1, 4096),
                                           SHAPE(TP_FLOAT16, 4096, 1))));
        FILL(r, 0, 1);
        FILL(r, 1, 1);
        EXPECT(r, 0, 4096);
        rig_close(r);

        r = rig_open(on_isa(isa, CASE("LayerNorm", "", SHAPE(TP_FLOAT16, 1, 16))));
        FILL(r, 0, 300, -300);
        FILL(r, 1, 1);
        FILL(r, 2, 0);
        EXPECT(r, 0, 1, -1);
        EXPECT(r, 2, INFINITY); /* 90,000 is past float16. */
        rig_close(r);
    }
}

TEST(exponentials_do_not_overflow)
{
    FOR_EACH_ISA (isa) {
        rig *r = rig_open(on_isa(isa, CASE("Tanh", "", SHAPE(TP_FLOAT32, 7))));
        FILL(r, 0, -60, 0.5, 6, 45, INFINITY, -INFINITY, NAN);
        EXPECT(r, 0, -1, 0.4621172, 0.9999877, 1, 1, -1, NAN);
        rig_close(r);

        r = rig_open(on_isa(isa, CASE("Sigmoid", "", SHAPE(TP_FLOAT32, 7))));
        FILL(r, 0, 0, 1, -80, 200, INFINITY, -INFINITY, NAN);
        EXPECT(r, 0, 0.5, 0.7310586, 1.8048514e-35, 1, 1, 0, NAN);
        rig_close(r);

        r = rig_open(on_isa(isa, CASE("SoftmaxV2", "", SHAPE(TP_FLOAT32, 5, 3))));
        FILL(r, 0, 1000, 1001, 1002, 0, -INFINITY, 0, 1, NAN, 2, 1, INFINITY, 2, -INFINITY,
             -INFINITY, -INFINITY);
        EXPECT(r, 0, 0.09003057, 0.2447285, 0.6652410, 0.5, 0, 0.5, NAN, NAN, NAN, NAN, NAN, NAN,
               NAN, NAN, NAN);
        rig_close(r);
    }
}

TEST(softmax_down_columns)
{
    rig *r = rig_open(CASE("Softmax", "axes=0", SHAPE(TP_FLOAT32, 2, 2)));
    FILL(r, 0, 0, 5, log(3), 5);
    EXPECT(r, 0, 0.25, 0.5, 0.75, 0.5);
    rig_close(r);
}

TEST(layer_norm_survives_a_large_mean)
{
    FOR_EACH_ISA (isa) {
        rig *r = rig_open(on_isa(isa, CASE("LayerNorm", "epsilon=3", SHAPE(TP_FLOAT32, 3, 128))));
        FILL(r, 0, 30001, 29999);
        FILL(r, 1, 4, 6);
        FILL(r, 2, 10);
        EXPECT(r, 0, 12, 7);
        EXPECT(r, 1, 30000);
        EXPECT(r, 2, 1);
        rig_close(r);
    }
}

TEST(layer_norm_of_a_constant_row_is_beta)
{
    FOR_EACH_ISA (isa)
        for (int power = 0; power <= 6; power++) {
            rig *r = rig_open(on_isa(isa, CASE("LayerNorm", "", SHAPE(TP_FLOAT32, 2, 768))));
            FILL(r, 0, pow(10, power) + 0.1);
            FILL(r, 2, 0);
            EXPECT(r, 0, 0);
            rig_close(r);
        }
}

TEST(products_may_underflow)
{
    rig *r = rig_open(CASE("MatMul", "", SHAPE(TP_FLOAT32, 2, 512), SHAPE(TP_FLOAT32, 512, 2)));
    FILL(r, 0, 1e-22);
    FILL(r, 1, 1e-22);
    rig_assert_right(r);
    rig_close(r);
}

/* Like terms round the same way each time, which is the worst case for a long sum. */
TEST(long_sums_of_like_terms_keep_their_accuracy)
{
    FOR_EACH_ISA (isa) {
        rig *r = rig_open(on_isa(isa, CASE("LayerNorm", "", SHAPE(TP_FLOAT32, 1, 400000))));
        FILL(r, 0, 0.1, 0.7);
        rig_assert_right(r);
        rig_close(r);

        r = rig_open(on_isa(isa, CASE("MatMul", "tile_k=2048", SHAPE(TP_FLOAT32, 1, 100000),
                                      SHAPE(TP_FLOAT32, 100000, 1))));
        FILL(r, 0, 0.1);
        FILL(r, 1, 0.7);
        rig_assert_right(r);
        rig_close(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_that_are_no_multiple_of_32_bytes),
        cmocka_unit_test(add_broadcasts_both_ways),
        cmocka_unit_test(more_blocks_than_work),
        cmocka_unit_test(a_tail_along_k_takes_nothing_from_stale_local_memory),
        cmocka_unit_test(mat_mul_transposes_and_adds_its_bias),
        cmocka_unit_test(half_types_accumulate_in_float32),
        cmocka_unit_test(exponentials_do_not_overflow),
        cmocka_unit_test(softmax_down_columns),
        cmocka_unit_test(layer_norm_survives_a_large_mean),
        cmocka_unit_test(layer_norm_of_a_constant_row_is_beta),
        cmocka_unit_test(products_may_underflow),
        cmocka_unit_test(long_sums_of_like_terms_keep_their_accuracy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
