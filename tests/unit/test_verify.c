/* Verification must be able to fail. Each test spoils a right result in one way. */
#include <math.h>

#include "tests/support/cases.h"
#include "tests/support/test.h"
#include "tileprof/driver.h"

static tp_op spoiled_op;
static tp_schedule spoiled_schedule;
static const tp_schedule *real_schedule;
static void (*spoil)(const tp_tensor *y);
static int64_t victim;
static char before[4];

static void run_then_spoil(tp_block *block)
{
    tp_tensor y = block->plan->of.outputs[0];
    y.data = block->outputs[0];
    int64_t size = tp_dtype_size(y.dtype);
    memcpy(before, (char *)y.data + victim * size, (size_t)size);
    real_schedule->run_block(block);
    spoil(&y);
}

static rig *open_spoiled(tp_case c, void (*how)(const tp_tensor *), int64_t index)
{
    spoiled_op = *c.config.op;
    real_schedule = spoiled_op.schedule;
    spoiled_schedule = *real_schedule;
    spoiled_schedule.run_block = run_then_spoil;
    spoiled_op.schedule = &spoiled_schedule;
    c.config.op = &spoiled_op;
    c.config.tiling.value[TP_BLOCK_DIM] = 1;
    spoil = how;
    victim = index;
    return rig_open(c);
}

static void assert_caught(rig *r, const char *detail)
{
    tp_check check = rig_check(r, TP_EFFORT_TRIAL);
    assert_int_equal(check.outcome, TP_FAILED);
    assert_contains(check.detail, detail);
    rig_close(r);
}

static void zero_all(const tp_tensor *y)
{
    memset(y->data, 0, (size_t)tp_tensor_bytes(y));
}

static void leave_unwritten(const tp_tensor *y)
{
    memcpy((char *)y->data + victim * tp_dtype_size(y->dtype), before,
           (size_t)tp_dtype_size(y->dtype));
}

static void write_nan(const tp_tensor *y)
{
    tp_tensor_set(y, victim, NAN);
}

static void write_infinity(const tp_tensor *y)
{
    tp_tensor_set(y, victim, INFINITY);
}

static void write_zero(const tp_tensor *y)
{
    tp_tensor_set(y, victim, 0);
}

static void shift_by_2_ulp(const tp_tensor *y)
{
    double value = tp_tensor_get(y, victim);
    tp_tensor_set(y, victim, value + 2 * tp_dtype_ulp(y->dtype, value));
}

static void add_a_quarter(const tp_tensor *y)
{
    tp_tensor_set(y, victim, tp_tensor_get(y, victim) + 0.25);
}

static void add_a_hundredth(const tp_tensor *y)
{
    tp_tensor_set(y, victim, tp_tensor_get(y, victim) + 0.01);
}

static void do_nothing(const tp_tensor *y)
{
    (void)y;
}

TEST(a_wide_float16_softmax_of_zeros_fails)
{
    assert_caught(open_spoiled(CASE("SoftmaxV2", "", SHAPE(TP_FLOAT16, 2, 4096)), zero_all, 0),
                  "is 0, but should be");
}

TEST(a_large_mean_does_not_widen_the_tolerance_of_layer_norm)
{
    tp_case c = CASE("LayerNorm", "", SHAPE(TP_FLOAT32, 2, 4096));
    rig *r = open_spoiled(c, do_nothing, 5);
    FILL(r, 0, 1e5 + 0.7, 1e5 - 1.3, 1e5 + 0.2, 1e5 + 1.1, 1e5 - 0.4, 1e5, 1e5 - 0.9);
    rig_assert_right(r);
    spoil = add_a_hundredth;
    assert_caught(r, "y[0,5] is ");
}

TEST(one_element_two_ulp_off_fails)
{
    for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++)
        assert_caught(open_spoiled(CASE("Add", "", SHAPE(dtype, 9, 100)), shift_by_2_ulp, 345),
                      "y[3,45] is ");
}

TEST(less_than_one_term_of_a_long_sum_is_noticed)
{
    tp_case c = CASE("MatMul", "", SHAPE(TP_FLOAT32, 2, 4096), SHAPE(TP_FLOAT32, 4096, 2));
    assert_caught(open_spoiled(c, add_a_quarter, 3), "y[1,1] is ");
}

TEST(poison_and_nan_are_found_outside_the_sample)
{
    for (tp_dtype dtype = TP_FLOAT32; dtype <= TP_BFLOAT16; dtype++) {
        tp_case add = CASE("Add", "", SHAPE(dtype, 600, 1000));
        assert_caught(open_spoiled(add, leave_unwritten, 123457), "y[123,457] was never written");
        assert_caught(open_spoiled(add, write_nan, 123457), "y[123,457] is nan");
        assert_caught(open_spoiled(add, write_infinity, 123457), "y[123,457] is inf");
        assert_caught(
            open_spoiled(CASE("SoftmaxV2", "axes=0", SHAPE(dtype, 600, 1000)), write_nan, 123457),
            "y[123,457] is nan");
    }
}

TEST(writes_on_either_side_of_an_output_are_found)
{
    tp_case c = CASE("Add", "", SHAPE(TP_FLOAT16, 2, 9));
    assert_caught(open_spoiled(c, write_zero, 18),
                  "byte 36 of y was written, outside its 36 bytes");
    assert_caught(open_spoiled(c, write_zero, -3), "byte -5 of y");
}

TEST(a_sample_takes_in_the_edges)
{
    tp_case add = CASE("Add", "tile_length=70001", SHAPE(TP_FLOAT32, 600, 1000));
    static const int64_t edges[] = {0, 70000, 70001, 560007, 560008, 599999};
    for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++)
        assert_caught(open_spoiled(add, add_a_quarter, edges[i]), "should be");
    tp_case product = CASE("MatMul", "tile_m=50 tile_n=70", SHAPE(TP_FLOAT32, 120, 16),
                           SHAPE(TP_FLOAT32, 16, 200));
    assert_caught(open_spoiled(product, add_a_quarter, 99 * 200 + 139), "y[99,139]");
}

TEST(a_sample_says_that_it_is_one)
{
    rig *r = open_spoiled(CASE("Tanh", "", SHAPE(TP_FLOAT32, 600, 1000)), do_nothing, 0);
    tp_check check = rig_check(r, TP_EFFORT_TRIAL);
    assert_int_equal(check.outcome, TP_PASSED);
    assert_int_equal(check.elements, 600000);
    assert_in_range(check.checked, 5000, TP_EFFORT_TRIAL);
    rig_close(r);
}

TEST(a_nan_that_is_due_passes_and_a_missing_one_fails)
{
    tp_case c = CASE("Sigmoid", "", SHAPE(TP_FLOAT16, 100));
    rig *r = open_spoiled(c, do_nothing, 0);
    FILL(r, 0, 1, NAN);
    rig_assert_right(r);
    spoil = write_zero;
    victim = 1;
    assert_caught(r, "y[1] is 0, but should be nan");
}

TEST(overflow_on_the_way_to_a_small_result_fails)
{
    rig *r = rig_open(CASE("MatMul", "", SHAPE(TP_FLOAT32, 1, 2), SHAPE(TP_FLOAT32, 2, 1)));
    FILL(r, 0, 3e38, -3e38);
    FILL(r, 1, 3e38);
    assert_caught(r, "but should be 0");
}

TEST(tensors_larger_than_memory_are_refused)
{
    tp_case c = CASE("Add", "", SHAPE(TP_FLOAT32, 1 << 24, 1 << 24));
    tp_workload workload;
    assert_ok(tp_case_resolve(&c, &err));
    assert_refused(tp_workload_create(&workload, &c, 1, &err), "needs 3 PiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_float16_softmax_of_zeros_fails),
        cmocka_unit_test(a_large_mean_does_not_widen_the_tolerance_of_layer_norm),
        cmocka_unit_test(one_element_two_ulp_off_fails),
        cmocka_unit_test(less_than_one_term_of_a_long_sum_is_noticed),
        cmocka_unit_test(poison_and_nan_are_found_outside_the_sample),
        cmocka_unit_test(writes_on_either_side_of_an_output_are_found),
        cmocka_unit_test(a_sample_takes_in_the_edges),
        cmocka_unit_test(a_sample_says_that_it_is_one),
        cmocka_unit_test(a_nan_that_is_due_passes_and_a_missing_one_fails),
        cmocka_unit_test(overflow_on_the_way_to_a_small_result_fails),
        cmocka_unit_test(tensors_larger_than_memory_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
