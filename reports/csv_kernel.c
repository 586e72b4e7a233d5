/* The tables of `msprof op`. It writes a folder for each kernel; here the runs share a table, and
 * each row ends with the figures of its run. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/csv_figures.h"

static const char pipe_columns[] =
    "aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,aic_scalar_time(us),"
    "aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,"
    "aic_mte3_time(us),aic_mte3_ratio,aic_mte3_active_bw(GB/s),aic_fixpipe_time(us),"
    "aic_fixpipe_ratio,aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aiv_time(us),"
    "aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,"
    "aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,"
    "aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate,aic_mte1_active_bw(GB/s),"
    "aic_mte2_active_bw(GB/s)";

static const char memory_columns[] =
    "aic_time(us),aic_total_cycles,aic_l1_read_bw(GB/s),aic_l1_write_bw(GB/s),"
    "aic_main_mem_read_bw(GB/s),aic_main_mem_write_bw(GB/s),aic_mte1_instructions,aic_mte1_ratio,"
    "aic_mte2_instructions,aic_mte2_ratio,aic_mte3_instructions,aic_mte3_ratio,aiv_time(us),"
    "aiv_total_cycles,aiv_ub_to_gm_bw(GB/s),aiv_gm_to_ub_bw(GB/s),aiv_main_mem_read_bw(GB/s),"
    "aiv_main_mem_write_bw(GB/s),aiv_mte2_instructions,aiv_mte2_ratio,aiv_mte3_instructions,"
    "aiv_mte3_ratio,read_main_memory_datas(KB),write_main_memory_datas(KB),GM_to_L1_datas(KB),"
    "GM_to_L1_bw_usage_rate(%),L1_to_GM_datas(KB)(estimate),L1_to_GM_bw_usage_rate(%)(estimate),"
    "L0C_to_L1_datas(KB),L0C_to_L1_bw_usage_rate(%),L0C_to_GM_datas(KB),"
    "L0C_to_GM_bw_usage_rate(%),GM_to_UB_datas(KB),GM_to_UB_bw_usage_rate(%),UB_to_GM_datas(KB),"
    "UB_to_GM_bw_usage_rate(%)";

static bool is_on_cube(const tp_run *run)
{
    return tp_run_arithmetic(run) == &run->pipes[TP_PIPE_CUBE];
}

static void put_duration(tp_csv_row *row, const tp_run *run)
{
    tp_csv_put_exact(row, "Task Duration(us)",
                     run->duration.samples > 0 ? run->duration.median_us : NAN);
    tp_csv_put_text(row, "Block Dim", tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM)));
}

static void put_run(tp_csv_row *row, const tp_run *run, int64_t index, unsigned pipes)
{
    tp_csv_put_number(row, "case", true, (double)(index + 1));
    tp_csv_put_text(row, "operator", run->op);
    tp_csv_put_text(row, "Task Type", run->task.texts[TP_TASK_CORE]);
    tp_csv_put_tensors(row, run);
    tp_csv_put_figures(row, run, pipes);
    tp_csv_end_row(row);
}

static void put_basic_info(tp_csv_row row, const tp_run *run, int64_t index, unsigned pipes)
{
    static const char *const absent[] = {"Mix Block Dim", "Device Id", "Pid", "Current Freq",
                                         "Rated Freq"};
    const bool cube = run->pipes[TP_PIPE_CUBE].value > 0;
    const bool vector = run->pipes[TP_PIPE_VECTOR].value > 0;
    tp_csv_put_text(&row, "Op Name", tp_csv_op_name(run).text);
    tp_csv_put_text(&row, "Op Type", cube ? (vector ? "mix" : "cube") : vector ? "vector" : NULL);
    put_duration(&row, run);
    for (int i = 0; i < TP_COUNT(absent); i++)
        tp_csv_put_text(&row, absent[i], NULL);
    put_run(&row, run, index, pipes);
}

static tp_status write_basic_info(FILE *out, const tp_report *report, tp_error *err)
{
    (void)err;
    const tp_profile *profile = report->profile;
    const unsigned pipes = tp_csv_pipes_of(profile);
    put_basic_info((tp_csv_row){.out = out, .is_header = true, .of_msprof_op = true}, &(tp_run){0},
                   0, pipes);
    for (int64_t i = 0; i < profile->run_count; i++)
        put_basic_info((tp_csv_row){.out = out, .of_msprof_op = true}, &profile->runs[i], i, pipes);
    return TP_OK;
}

const tp_format tp_op_basic_info_format = {
    .name = "OpBasicInfo", .ending = "OpBasicInfo.csv", .write = write_basic_info};

/* msprof's KB is 1024 bytes, and its GB/s is 2^30 bytes a second. */
static double traffic(const tp_run *run, const char *column)
{
    const tp_figure *gbs = strstr(column, "read") ? &run->read_gbs : &run->write_gbs;
    if (!gbs->known)
        return NAN;
    if (strstr(column, "main_memory_datas"))
        return gbs->value * run->duration.median_us * 1e3 / 1024;
    return (column[2] == 'c') == is_on_cube(run) ? gbs->value * 1e9 / 0x1p30 : NAN;
}

/* For a run that is not known block by block. */
static double whole_value(const tp_run *run, const char *column)
{
    if (strstr(column, "main_mem"))
        return traffic(run, column);
    const char *part = column + strlen("aic_");
    if (strncmp(column, "ai", 2) != 0)
        return NAN;
    const tp_core_use use = tp_csv_core_use(run, column[2] == 'c' ? TP_CORE_CUBE : TP_CORE_VECTOR);
    const double time_us = use.time_us > 0 ? use.time_us : NAN;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        const char *stem = pipe == TP_PIPE_CUBE ? "cube" : tp_pipe_columns[pipe];
        if (!(use.counted_pipes >> pipe & 1) || strncmp(part, stem, strlen(stem)) != 0)
            continue;
        if (strcmp(part + strlen(stem), "_ratio") == 0)
            return use.ratios[pipe];
        if (strcmp(part + strlen(stem), "_time(us)") == 0)
            return use.ratios[pipe] * time_us;
    }
    return strcmp(part, "time(us)") == 0 ? time_us : NAN;
}

typedef struct {
    const char *columns;
    tp_metric_group group;
    unsigned pipes;
} table;

/* Block -1 is the whole run. */
static void put_block(tp_csv_row row, const table *t, const tp_run *run, int64_t index,
                      int64_t block)
{
    tp_csv_put_number(&row, "block_id", block >= 0, (double)block);
    tp_csv_put_text(&row, "sub_block_id", block < 0 ? NULL : is_on_cube(run) ? "cube0" : "vector0");
    for (const char *next = t->columns; *next;) {
        char column[sizeof(tp_metric){0}.name] = "";
        const size_t length = strcspn(next, ",");
        memcpy(column, next, length);
        next += length + (next[length] == ',');
        if ((strstr(column, "mte1") && !(t->pipes >> TP_PIPE_MTE1 & 1)) ||
            (strstr(column, "fixpipe") && !(t->pipes >> TP_PIPE_FIXPIPE & 1)))
            continue;
        const tp_metric *metric = tp_metrics_named(&run->metrics, column);
        tp_csv_put_exact(&row, column,
                         block < 0                  ? whole_value(run, column)
                         : metric && metric->blocks ? metric->blocks[block]
                                                    : NAN);
    }
    tp_csv_put_text(&row, "Op Name", tp_csv_op_name(run).text);
    put_duration(&row, run);
    put_run(&row, run, index, t->pipes);
}

static int64_t blocks_known(const tp_metrics *metrics, tp_metric_group group)
{
    for (int i = 0; i < metrics->count; i++)
        if (metrics->items[i].group == group && metrics->items[i].blocks)
            return metrics->block_count;
    return 0;
}

static tp_status write_blocks(FILE *out, const tp_profile *profile, table t)
{
    const tp_csv_row row = {.out = out, .of_msprof_op = true};
    t.pipes = tp_csv_pipes_of(profile);
    put_block((tp_csv_row){.out = out, .is_header = true, .of_msprof_op = true}, &t, &(tp_run){0},
              0, -1);
    for (int64_t i = 0; i < profile->run_count; i++) {
        const int64_t count = blocks_known(&profile->runs[i].metrics, t.group);
        for (int64_t block = count ? 0 : -1; block < count; block++)
            put_block(row, &t, &profile->runs[i], i, block);
    }
    return TP_OK;
}

static tp_status write_pipes(FILE *out, const tp_report *report, tp_error *err)
{
    (void)err;
    return write_blocks(out, report->profile,
                        (table){.columns = pipe_columns, .group = TP_METRICS_PIPE});
}

static tp_status write_memory(FILE *out, const tp_report *report, tp_error *err)
{
    (void)err;
    return write_blocks(out, report->profile,
                        (table){.columns = memory_columns, .group = TP_METRICS_MEMORY});
}

const tp_format tp_pipe_utilization_format = {
    .name = "PipeUtilization", .ending = "PipeUtilization.csv", .write = write_pipes};
const tp_format tp_memory_format = {
    .name = "Memory", .ending = "Memory.csv", .write = write_memory};
