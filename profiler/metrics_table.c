/* One row for each metric. msprof's KB is 1024 bytes, and its GB/s is 2^30 bytes a second. */
#include "profiler/metrics_table.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"

typedef enum { AS_IS, PIPE_TIME, PIPE_RATIO, KB, BANDWIDTH, OF_PEAK, L2_HIT_RATE } form;

#define ALONE(pass) ((tp_block_fact)(TP_BLOCK_US + (pass)))

static const struct {
    tp_metric_group group;
    const char *vector_name, *cube_name;
    form form;
    tp_block_fact fact;
} rows[] = {
    {TP_METRICS_PIPE, "aiv_time(us)", "aic_time(us)", AS_IS, TP_BLOCK_US},
    {TP_METRICS_PIPE, "aiv_vec_time(us)", "aic_cube_time(us)", PIPE_TIME, ALONE(TP_PASS_COMPUTE)},
    {TP_METRICS_PIPE, "aiv_vec_ratio", "aic_cube_ratio", PIPE_RATIO, ALONE(TP_PASS_COMPUTE)},
    {TP_METRICS_PIPE, "aiv_scalar_time(us)", "aic_scalar_time(us)", PIPE_TIME,
     ALONE(TP_PASS_EMPTY)},
    {TP_METRICS_PIPE, "aiv_scalar_ratio", "aic_scalar_ratio", PIPE_RATIO, ALONE(TP_PASS_EMPTY)},
    {TP_METRICS_PIPE, "aiv_mte2_time(us)", "aic_mte2_time(us)", PIPE_TIME, ALONE(TP_PASS_LOADS)},
    {TP_METRICS_PIPE, "aiv_mte2_ratio", "aic_mte2_ratio", PIPE_RATIO, ALONE(TP_PASS_LOADS)},
    {TP_METRICS_PIPE, "aiv_mte3_time(us)", "aic_mte3_time(us)", PIPE_TIME, ALONE(TP_PASS_STORES)},
    {TP_METRICS_PIPE, "aiv_mte3_ratio", "aic_mte3_ratio", PIPE_RATIO, ALONE(TP_PASS_STORES)},
    {TP_METRICS_ARITHMETIC, "aiv_vec_fops", "aic_cube_fops", AS_IS, TP_BLOCK_OPERATIONS},
    {TP_METRICS_ARITHMETIC, "aiv_vec_fp32_ratio", "aic_cube_fp32_ratio", PIPE_RATIO,
     ALONE(TP_PASS_COMPUTE)},
    {TP_METRICS_ARITHMETIC, "fops_of_peak_ratio", "fops_of_peak_ratio", OF_PEAK,
     TP_BLOCK_OPERATIONS},
    {TP_METRICS_MEMORY, "read_main_memory_datas(KB)", "read_main_memory_datas(KB)", KB,
     TP_BLOCK_GLOBAL_READ},
    {TP_METRICS_MEMORY, "write_main_memory_datas(KB)", "write_main_memory_datas(KB)", KB,
     TP_BLOCK_GLOBAL_WRITTEN},
    {TP_METRICS_MEMORY, "aiv_main_mem_read_bw(GB/s)", "aic_main_mem_read_bw(GB/s)", BANDWIDTH,
     TP_BLOCK_GLOBAL_READ},
    {TP_METRICS_MEMORY, "aiv_main_mem_write_bw(GB/s)", "aic_main_mem_write_bw(GB/s)", BANDWIDTH,
     TP_BLOCK_GLOBAL_WRITTEN},
    {TP_METRICS_MEMORY, "GM_to_UB_datas(KB)", "GM_to_L1_datas(KB)", KB, TP_BLOCK_COPIED_IN},
    {TP_METRICS_MEMORY, "UB_to_GM_datas(KB)", "L0C_to_GM_datas(KB)", KB, TP_BLOCK_COPIED_OUT},
    {TP_METRICS_MEMORY, "aiv_gm_to_ub_bw(GB/s)", "aic_l1_write_bw(GB/s)", BANDWIDTH,
     TP_BLOCK_COPIED_IN},
    {TP_METRICS_MEMORY, "aiv_ub_to_gm_bw(GB/s)", NULL, BANDWIDTH, TP_BLOCK_COPIED_OUT},
    {TP_METRICS_UB, "aiv_ub_read_bw_vector(GB/s)", "aic_l1_read_bw(GB/s)", BANDWIDTH,
     TP_BLOCK_LOCAL_READ},
    {TP_METRICS_UB, "aiv_ub_write_bw_vector(GB/s)", "aic_l0c_write_bw_cube(GB/s)", BANDWIDTH,
     TP_BLOCK_LOCAL_WRITTEN},
    {TP_METRICS_UB, "local_buffer_used(KB)", "local_buffer_used(KB)", KB, TP_BLOCK_LOCAL_USED},
    {TP_METRICS_L2, "aiv_total_hit_rate(%)", "aic_total_hit_rate(%)", L2_HIT_RATE, TP_BLOCK_US},
};

static const char no_replays[] = "a kernel with its own loop cannot be replayed";

static double value_of(const tp_run *run, int row, const tp_block_facts *facts, int cores)
{
    const double amount = facts->of[rows[row].fact], us = facts->of[TP_BLOCK_US];
    const bool is_loop = rows[row].fact == ALONE(TP_PASS_EMPTY);
    const double above_loop = amount - (is_loop ? 0 : facts->of[ALONE(TP_PASS_EMPTY)]);
    const double pipe_us = above_loop < 0 ? 0 : above_loop;
    const tp_roofline *roofs = &run->roofline;
    switch (rows[row].form) {
    case PIPE_TIME:
        return pipe_us;
    case PIPE_RATIO:
        return pipe_us / us;
    case KB:
        return amount / 1024;
    case BANDWIDTH:
        return amount / 0x1p30 / (us * 1e-6);
    case OF_PEAK:
        return roofs->gflops.known
                   ? amount / (us * 1e3) / (roofs->gflops.value * cores / roofs->cores)
                   : NAN;
    default:
        return amount;
    }
}

/* The whole run as one block, whose times give the run's own duration and ratios. */
static tp_block_facts whole_run(const tp_run *run, const tp_block_facts *blocks, int64_t count)
{
    tp_block_facts whole = {0};
    for (const tp_block_facts *block = blocks; block < blocks + count; block++) {
        for (int fact = TP_BLOCK_OPERATIONS; fact < TP_BLOCK_LOCAL_USED; fact++)
            whole.of[fact] += block->of[fact];
        whole.of[TP_BLOCK_LOCAL_USED] =
            fmax(whole.of[TP_BLOCK_LOCAL_USED], block->of[TP_BLOCK_LOCAL_USED]);
    }
    const double us = whole.of[TP_BLOCK_US] = run->duration.median_us;
    const double loop_us = whole.of[ALONE(TP_PASS_EMPTY)] = run->pipes[TP_PIPE_SCALAR].value * us;
    whole.of[ALONE(TP_PASS_LOADS)] = loop_us + run->pipes[TP_PIPE_MTE2].value * us;
    whole.of[ALONE(TP_PASS_COMPUTE)] = loop_us + tp_run_arithmetic(run)->value * us;
    whole.of[ALONE(TP_PASS_STORES)] = loop_us + run->pipes[TP_PIPE_MTE3].value * us;
    return whole;
}

static tp_figure hit_rate(const tp_run *run, const char *access_event, const char *miss_event)
{
    const tp_figure accesses = tp_counters_total(&run->counters, access_event);
    const tp_figure misses = tp_counters_total(&run->counters, miss_event);
    if (!accesses.known || !misses.known)
        return accesses.known ? misses : accesses;
    return tp_figure_or(100 * (1 - misses.value / accesses.value), "L2 was never accessed");
}

static bool fill(tp_metric *metric, const tp_run *run, int row, const tp_block_facts *blocks,
                 int64_t count)
{
    if (rows[row].form == L2_HIT_RATE) {
        metric->total = hit_rate(run, "PAPI_L2_TCA", "PAPI_L2_TCM");
        if (!metric->total.known)
            metric->total = hit_rate(run, "PAPI_L2_DCA", "PAPI_L2_DCM");
        TP_TEXT_SET(metric->why_no_blocks, "counters are read by core");
        return true;
    }
    const tp_block_facts whole = whole_run(run, blocks, count);
    metric->total = rows[row].fact == ALONE(TP_PASS_EMPTY) && !run->pipes[TP_PIPE_SCALAR].known
                        ? run->pipes[TP_PIPE_SCALAR]
                        : tp_figure_or(value_of(run, row, &whole, run->roofline.cores),
                                       run->roofline.gflops.why_unknown);
    if (isnan(blocks[0].of[rows[row].fact])) {
        TP_TEXT_SET(metric->why_no_blocks, "%s", no_replays);
        return true;
    }
    metric->blocks = calloc((size_t)count, sizeof(double));
    for (int64_t block = 0; metric->blocks && block < count; block++)
        metric->blocks[block] = value_of(run, row, &blocks[block], 1);
    return metric->blocks;
}

tp_status tp_metrics_tabulate(tp_run *run, unsigned groups, const tp_block_facts *blocks,
                              int64_t block_count, tp_error *err)
{
    tp_metrics *metrics = &run->metrics;
    *metrics = (tp_metrics){calloc(TP_COUNT(rows), sizeof(tp_metric)), 0, block_count};
    bool allocated = metrics->items;
    for (int row = 0; allocated && row < TP_COUNT(rows); row++) {
        const char *name =
            run->pipes[TP_PIPE_CUBE].known ? rows[row].cube_name : rows[row].vector_name;
        if (!name || !(groups >> rows[row].group & 1))
            continue;
        tp_metric *metric = &metrics->items[metrics->count++];
        metric->group = rows[row].group;
        TP_TEXT_SET(metric->name, "%s", name);
        allocated = fill(metric, run, row, blocks, block_count);
    }
    return allocated ? TP_OK
                     : tp_fail(err, TP_ERR_MEMORY, "no memory for the metrics: use fewer blocks");
}
