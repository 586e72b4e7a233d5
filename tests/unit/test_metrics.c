/* The metrics that are counted rather than timed have exact values. */
#include "profiler/metrics_table.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

static tp_run run;

static void measure(tp_case c, const char *groups)
{
    unsigned bits;
    assert_ok(tp_metric_groups_parse(groups, &bits, &err));
    rig *r = rig_open(c);
    rig_measure(r, bits, &run);
    rig_close(r);
}

static const tp_metric *metric(const char *name)
{
    int i = 0;
    while (i < run.metrics.count && strcmp(run.metrics.items[i].name, name) != 0)
        i++;
    require(i < run.metrics.count, "there is no %s", name);
    return &run.metrics.items[i];
}

TEST(blocks_share_out_the_bytes_and_operations)
{
    measure(CASE("SoftmaxV2", "staging=copy block_dim=2 buffer_num=2 tile_length=512",
                 SHAPE(TP_FLOAT16, 5, 512)),
            "default");
    const tp_metric *read = metric("read_main_memory_datas(KB)");
    assert_true(read->total.value == 5 && read->blocks[0] == 3 && read->blocks[1] == 2);
    assert_true(metric("UB_to_GM_datas(KB)")->blocks[1] == 2);
    assert_true(metric("aiv_vec_fops")->blocks[0] == 3 * (5 * 512 + 1));
    assert_true(metric("local_buffer_used(KB)")->total.value == 2 + 2 + 2);
    /* Compute reads the row twice and its float32 exponentials once. */
    assert_float_equal(metric("aiv_ub_read_bw_vector(GB/s)")->total.value /
                           metric("aiv_gm_to_ub_bw(GB/s)")->total.value,
                       4, 1e-5);
    assert_float_equal(metric("aiv_main_mem_read_bw(GB/s)")->total.value * 1.073741824 /
                           run.read_gbs.value,
                       1, 1e-5);
    assert_float_equal(metric("aiv_mte2_ratio")->total.value, run.pipes[TP_PIPE_MTE2].value, 1e-5);
    assert_true(metric("aiv_time(us)")->total.value == run.duration.median_us);
    const tp_metric *hits = metric("aiv_total_hit_rate(%)");
    assert_true(!hits->blocks && (hits->total.known || hits->total.why_unknown[0]));
    tp_run_free(&run);
}

TEST(direct_staging_copies_nothing)
{
    measure(CASE("Add", "block_dim=1", SHAPE(TP_FLOAT32, 1024)), "Memory, Roofline");
    assert_true(metric("read_main_memory_datas(KB)")->total.value == 8);
    assert_true(metric("write_main_memory_datas(KB)")->total.value == 4);
    assert_true(metric("GM_to_UB_datas(KB)")->total.value == 0);
    for (int i = 0; i < run.metrics.count; i++)
        assert_int_equal(run.metrics.items[i].group, TP_METRICS_MEMORY);
    assert_true(run.peak_bytes.value == 12 * 1024);
    tp_run_free(&run);
}

TEST(mat_mul_counts_what_its_tiles_read_again)
{
    measure(CASE("MatMul", "tile_m=32 tile_n=32 tile_k=64 block_dim=4", SHAPE(TP_FLOAT16, 64, 64)),
            "Memory,ArithmeticUtilization");
    assert_true(metric("aic_cube_fops")->total.value == 2 * 64 * 64 * 64);
    assert_true(metric("GM_to_L1_datas(KB)")->total.value == 2 * (8 + 8));
    assert_true(metric("L0C_to_GM_datas(KB)")->blocks[3] == 2);
    tp_run_free(&run);
}

TEST(the_hit_rate_comes_from_whichever_pair_of_events_counts)
{
    tp_counter items[] = {{.name = "PAPI_L2_TCA", .total = tp_figure_of(50)},
                          {.name = "PAPI_L2_DCA", .total = tp_figure_of(40)},
                          {.name = "PAPI_L2_DCM", .total = tp_figure_of(10)}};
    run = (tp_run){.counters = {.count = 3, .items = items}};
    assert_ok(tp_metrics_tabulate(&run, 1U << TP_METRICS_L2, &(tp_block_facts){0}, 1, &err));
    assert_true(metric("aiv_total_hit_rate(%)")->total.value == 75);
    tp_metrics_free(&run.metrics);
    run = (tp_run){0};
}

TEST(groups_that_do_not_apply_are_named)
{
    unsigned bits;
    assert_refused(tp_metric_groups_parse("Memory,memoryl0", &bits, &err),
                   "memoryl0 does not apply");
    assert_refused(tp_metric_groups_parse("PipeUtilisation", &bits, &err),
                   "mean 'PipeUtilization'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_share_out_the_bytes_and_operations),
        cmocka_unit_test(direct_staging_copies_nothing),
        cmocka_unit_test(mat_mul_counts_what_its_tiles_read_again),
        cmocka_unit_test(the_hit_rate_comes_from_whichever_pair_of_events_counts),
        cmocka_unit_test(groups_that_do_not_apply_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
