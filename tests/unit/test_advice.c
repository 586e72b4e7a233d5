/* The verdict and the advice, on sets of figures like those that two Zen 5 cores give. */
#include "core/text.h"
#include "profiler/advice.h"
#include "profiler/verdict.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

typedef struct {
    double us, busy, mte2, arithmetic, mte3, scalar;
    const char *level;
    double roof_gbs, fraction, half_cores_gbs;
} figures;

static tp_run run;
static tp_plan plan;
static tp_host host;

static void start(tp_case c, int threads, figures f)
{
    c.config.threads = 1;
    assert_ok(tp_plan_init(&plan, &c, &err));
    tp_run_free(&run);
    tp_run_init(&run, &plan);
    host =
        (tp_host){.default_threads = tp_figure_of(2), .cache_bytes[TP_L2] = tp_figure_of(1 << 20)};
    run.threads = plan.threads = threads;
    run.duration = (tp_duration){.samples = 99, .median_us = f.us};
    run.core_busy = tp_figure_of(f.busy);
    run.imbalance = tp_figure_of(1 / f.busy - 1);
    run.pipes[TP_PIPE_MTE2] = tp_figure_of(f.mte2);
    run.pipes[c.config.op->schedule->on_cube ? TP_PIPE_CUBE : TP_PIPE_VECTOR] =
        tp_figure_of(f.arithmetic);
    run.pipes[TP_PIPE_MTE3] = tp_figure_of(f.mte3);
    run.pipes[TP_PIPE_SCALAR] = tp_figure_of(f.scalar);
    run.roof_fraction = tp_figure_of(f.fraction);
    run.read_gbs = run.write_gbs = tp_figure_of(f.roof_gbs * f.fraction / 2);
    TP_TEXT_SET(run.roofline.level, "%s", f.level);
    run.roofline.cores = (int)tp_min(threads, plan.tiling.value[TP_BLOCK_DIM]);
    run.roofline.gbs = tp_figure_of(f.roof_gbs);
    run.roofline.all_threads_gbs = tp_figure_of(f.roof_gbs * threads / run.roofline.cores);
    if (f.half_cores_gbs > 0)
        run.roofline.half_cores_gbs = tp_figure_of(f.half_cores_gbs);
}

static void expect(tp_bound bound, const char *rule, double speedup, const char *command)
{
    tp_run_judge(&run);
    assert_int_equal(run.bound, bound);
    assert_ok(tp_run_advise(&run, &plan, &host, &err));
    require(run.advice_count == 1, "%d pieces of advice", run.advice_count);
    assert_string_equal(run.advice->rule, rule);
    assert_float_equal(run.advice->max_speedup.value, speedup, 0.01);
    assert_contains(run.advice->command, command);
    tp_run_free(&run);
}

#define SQUARE(dtype) SHAPE(dtype, 1024, 1024)
#define LARGE SHAPE(TP_FLOAT32, 8192, 4096)

TEST(memory_bound)
{
    const figures at_roof = {4100, 0.99, 0.72, 0.15, 0.4, 0.002, "DRAM", 98, 0.96, 57};
    start(CASE("Add", "block_dim=2", LARGE), 2, at_roof);
    expect(TP_BOUND_MEMORY, "memory-bound", 2,
           "tileprof profile Add --shape 8192x4096 --dtype float16");
    start(CASE("Add", "block_dim=2 staging=copy tile_length=2048", SQUARE(TP_FLOAT32)), 2,
          (figures){96, 0.99, 0.5, 0.2, 0.3, 0.06, "L3", 209, 0.625, 0});
    expect(TP_BOUND_MEMORY, "memory-bound", 1.6,
           "--set tile_length=2048,block_dim=2,buffer_num=1,staging=direct");
    start(CASE("Add", "block_dim=2", SQUARE(TP_FLOAT16)), 2,
          (figures){31, 0.98, 0.65, 0.68, 0.26, 0.01, "L2", 395, 0.51, 0});
    expect(TP_BOUND_MEMORY, "memory-bound", 1.47,
           "tileprof tune Add --shape 1024x1024 --dtype float16");
}

TEST(a_tuned_case_is_not_sent_back_to_the_tuner)
{
    start(CASE("Tanh", "block_dim=2", SQUARE(TP_FLOAT16)), 2,
          (figures){41, 0.98, 0.3, 0.95, 0.2, 0.01, "L2", 393, 0.26, 0});
    plan.origin = TP_ORIGIN_STORED;
    expect(TP_BOUND_COMPUTE, "compute-bound", 1.05,
           "profile Tanh --shape 1024x1024 --dtype float16 --aic-m");
}

TEST(compute_bound)
{
    const figures busy = {8300, 1, 0.03, 0.96, 0.01, 0, "L3", 129, 0.94, 0};
    start(CASE("MatMul", "transpose_x2=true", SHAPE(TP_FLOAT32, 512, 64), SHAPE(TP_FLOAT32, 8, 64)),
          1, busy);
    host.default_threads = tp_figure_of(4);
    expect(TP_BOUND_COMPUTE, "compute-bound", 4.17,
           "tileprof profile MatMul --shape 512x64 --shape 8x64 --attr transpose_x2=true");
}

TEST(tiles_too_small)
{
    start(CASE("Add", "tile_length=16 block_dim=2", SQUARE(TP_FLOAT32)), 2,
          (figures){330, 0.99, 0.3, 0.2, 0.3, 0.42, "L3", 209, 0.2, 0});
    expect(TP_BOUND_OVERHEAD, "tiles too small", 5, "--set tile_length=4096,block_dim=2");
    start(CASE("Add", "block_dim=4096", SQUARE(TP_FLOAT32)), 2,
          (figures){130, 0.9, 0.3, 0.2, 0.2, 0.5, "L3", 209, 0.4, 0});
    expect(TP_BOUND_OVERHEAD, "tiles too small", 2.5, ",block_dim=2,");
}

TEST(tiles_that_spill)
{
    start(CASE("Sigmoid", "tile_length=262144 staging=copy buffer_num=2 block_dim=1",
               SQUARE(TP_FLOAT32)),
          1, (figures){240, 1, 0.3, 0.45, 0.3, 0.001, "L3", 107, 0.33, 0});
    expect(TP_BOUND_MEMORY, "tiles spill the cache", 2.22, "--set tile_length=4096,");
}

TEST(no_overlap)
{
    const figures in_turn = {7177, 0.99, 0.39, 0.24, 0.43, 0.01, "DRAM", 63.8, 0.585, 59};
    start(CASE("Softmax", "staging=copy buffer_num=1 block_dim=2", LARGE), 2, in_turn);
    expect(TP_BOUND_MEMORY, "no overlap", 1.71, ",buffer_num=2,");
    start(CASE("Softmax", "staging=copy buffer_num=2 block_dim=2", LARGE), 2, in_turn);
    expect(TP_BOUND_MEMORY, "memory-bound", 1.71, ",staging=direct");
}

TEST(idle_and_unbalanced_cores)
{
    start(CASE("MatMul", "block_dim=1", SQUARE(TP_FLOAT32)), 2,
          (figures){8300, 0.5, 0.03, 0.96, 0.01, 0, "L3", 129, 0.94, 0});
    expect(TP_BOUND_IMBALANCE, "idle cores", 2, "--shape 1024x1024 --set block_dim=2");
    start(CASE("LayerNorm", "block_dim=2", SHAPE(TP_FLOAT32, 9, 1 << 18)), 2,
          (figures){400, 0.75, 0.5, 0.5, 0.3, 0, "L3", 204, 0.4, 0});
    expect(TP_BOUND_MEMORY, "idle cores", 1.33, "--attr begin_params_axis=-1 --set block_dim=8");
}

TEST(an_idle_core_is_no_fault_once_the_bandwidth_is_used_up)
{
    start(CASE("Add", "block_dim=1", LARGE), 2,
          (figures){7000, 0.5, 0.8, 0.1, 0.4, 0, "DRAM", 59, 0.98, 0});
    run.roofline.all_threads_gbs = tp_figure_of(61);
    expect(TP_BOUND_MEMORY, "memory-bound", 2, "--dtype float16");
}

TEST(too_many_cores)
{
    start(CASE("Add", "block_dim=2", LARGE), 2,
          (figures){6400, 0.99, 0.9, 0.1, 0.47, 0.001, "DRAM", 64.9, 0.97, 59.1});
    expect(TP_BOUND_MEMORY, "too many cores", 1, "--shape 8192x4096 --threads 1");
}

TEST(too_small_to_launch)
{
    start(CASE("Add", "block_dim=1", SHAPE(TP_FLOAT32, 8, 16)), 2,
          (figures){0.04, 0.3, 0.1, 0.1, 0.1, 0.8, "L1", 731, 0.05, 0});
    expect(TP_BOUND_OVERHEAD, "too small to launch", 5, "Add --shape 512x16");
    start(CASE("Add", "block_dim=2", SHAPE(TP_FLOAT32, 8, 32)), 2,
          (figures){0.3, 0.1, 0.02, 0.02, 0.02, 0.9, "L1", 1318, 0.004, 0});
    expect(TP_BOUND_OVERHEAD, "too small to launch", 10, ",block_dim=1,");
}

TEST(a_batch_is_more_of_the_same_problem)
{
    const figures tiny = {0.05, 0.3, 0.1, 0.1, 0.1, 0.8, "L1", 731, 0.05, 0};
    const struct {
        tp_case c;
        const char *command;
    } rows[] = {
        {CASE("MatMul", "transpose_x1=true", SHAPE(TP_FLOAT32, 3, 2), SHAPE(TP_FLOAT32, 3, 5)),
         "MatMul --shape 3x128 --shape 3x5 "},
        {CASE("Softmax", "", SHAPE(TP_FLOAT32, 16)), "SoftmaxV2 --shape 64x16"},
        {CASE("LayerNorm", "", SHAPE(TP_FLOAT32, 8)), "--shape 64x8 --shape 8 --shape 8 "},
        {CASE("Add", "", SHAPE(TP_FLOAT32, 4, 4), SHAPE(TP_FLOAT32, 4, 1)),
         "--shape 256x4 --shape 256x1"},
    };
    for (int i = 0; i < TP_COUNT(rows); i++) {
        start(rows[i].c, 2, tiny);
        expect(TP_BOUND_OVERHEAD, "too small to launch", 5, rows[i].command);
    }
}

TEST(advice_never_repeats_what_was_run)
{
    start(CASE("Softmax", "", SHAPE(TP_FLOAT32, 1, 1000000)), 2,
          (figures){260, 0.5, 0.3, 0.4, 0.3, 0, "L3", 120, 0.26, 0});
    expect(TP_BOUND_IMBALANCE, "idle cores", 2, "--shape 64x1000000");
}

TEST(many_tiny_blocks_are_overhead)
{
    start(CASE("Add", "block_dim=65535", SQUARE(TP_FLOAT32)), 2,
          (figures){900, 0.14, 0.05, 0.05, 0.05, 0.85, "L3", 209, 0.07, 0});
    run.imbalance = tp_figure_of(0.01);
    expect(TP_BOUND_OVERHEAD, "tiles too small", 14.29, ",block_dim=2,");
}

TEST(unknown_figures_give_no_advice)
{
    start(CASE("Add", "", LARGE), 1, (figures){.busy = 1, .level = ""});
    tp_run empty = {.threads = 2};
    tp_run_judge(&empty);
    assert_ok(tp_run_advise(&empty, &plan, &(tp_host){0}, &err));
    assert_int_equal(empty.bound, TP_BOUND_UNKNOWN);
    assert_int_equal(empty.advice_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_bound),
        cmocka_unit_test(a_tuned_case_is_not_sent_back_to_the_tuner),
        cmocka_unit_test(compute_bound),
        cmocka_unit_test(tiles_too_small),
        cmocka_unit_test(tiles_that_spill),
        cmocka_unit_test(no_overlap),
        cmocka_unit_test(idle_and_unbalanced_cores),
        cmocka_unit_test(an_idle_core_is_no_fault_once_the_bandwidth_is_used_up),
        cmocka_unit_test(too_many_cores),
        cmocka_unit_test(too_small_to_launch),
        cmocka_unit_test(a_batch_is_more_of_the_same_problem),
        cmocka_unit_test(advice_never_repeats_what_was_run),
        cmocka_unit_test(many_tiny_blocks_are_overhead),
        cmocka_unit_test(unknown_figures_give_no_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
