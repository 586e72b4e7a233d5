/* The output of `msprof op`: a folder of tables for each launch. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/csv_figures.h"
#include "reports/msprof/tables.h"

/* Each launch's `task_id` is the index of its file. */
static void read_basic_info(tp_sheet *sheet, int file, tp_cases *cases)
{
    const tp_selection *selection = &cases->options->selection;
    const int name = tp_sheet_column(sheet, "Op Name"), core = tp_sheet_column(sheet, "Op Type");
    const int duration = tp_sheet_column(sheet, "Task Duration(us)");
    const int blocks = tp_sheet_column(sheet, "Block Dim|Block Num");
    const tp_device_column devices = tp_sheet_device_column(sheet);
    tp_sheet_refuse_times(sheet);
    while (tp_sheet_next(sheet)) {
        const char *key[] = {tp_sheet_text(sheet, name), tp_sheet_text(sheet, blocks)};
        tp_launch_row launch = {.duration_ns = tp_sheet_time_ns(sheet, duration, 1000),
                                .device = tp_sheet_device(sheet, devices),
                                .task_id = file};
        const int64_t known = cases->profile->run_count;
        if (sheet->status != TP_OK || !key[0] ||
            (selection->by_device && launch.device != selection->device))
            continue;
        sheet->status = tp_cases_find(cases, key, TP_COUNT(key), key[0], &launch.run, sheet->err);
        if (sheet->status == TP_OK)
            sheet->status = tp_cases_add_launch(cases, &launch, sheet->err);
        if (sheet->status != TP_OK || launch.run < known)
            continue;
        tp_run *run = &cases->profile->runs[launch.run];
        run->task.texts[TP_TASK_NAME] = tp_sheet_keep(sheet, key[0]);
        run->task.texts[TP_TASK_CORE] = tp_sheet_keep(sheet, tp_sheet_text(sheet, core));
        tp_imported_set_blocks(run, tp_sheet_integer(sheet, blocks));
    }
}

static double total_of(const tp_run *run, const char *name)
{
    const tp_metric *metric = tp_metrics_named(&run->metrics, name);
    return metric ? metric->total.value : NAN;
}

/* A mixed kernel's ratios are all of the task's duration already, so the busier core counts. */
static void derive_pipes(tp_run *run)
{
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        double ratio = NAN;
        for (tp_core_kind kind = TP_CORE_CUBE; kind <= TP_CORE_VECTOR; kind++)
            ratio = fmax(ratio, total_of(run, tp_block_column(kind, pipe, "ratio").text));
        run->pipes[pipe] = tp_figure_or(round(ratio * 1e6) / 1e6, "the tables do not count it");
    }
    /* Memory and ArithmeticUtilization have some of the ratios, but not enough to judge by. */
    if (run->pipes[TP_PIPE_SCALAR].known)
        run->pipe_method = TP_PIPES_BUSY;
}

static void derive_figures(tp_run *run, double duration_us)
{
    derive_pipes(run);
    const bool on_cube = total_of(run, "aic_time(us)") > fmax(0, total_of(run, "aiv_time(us)"));
    const tp_metric *times =
        tp_metrics_named(&run->metrics, on_cube ? "aic_time(us)" : "aiv_time(us)");
    double longest_us = 0;
    for (int64_t block = 0; times && block < run->metrics.block_count; block++)
        longest_us = fmax(longest_us, times->blocks[block]);
    if (times && times->total.value > 0) {
        run->imbalance = tp_figure_of(fmax(0, longest_us / times->total.value - 1));
        /* With more blocks than cores, a core runs several in turn, and the table hides which. */
        enum { MOST_CORES = 48 };
        if (run->metrics.block_count <= (on_cube ? MOST_CORES / 2 : MOST_CORES) && duration_us > 0)
            run->core_busy = tp_figure_of(times->total.value / duration_us);
    }
    const double duration_ns = duration_us * 1e3;
    const double read = total_of(run, "read_main_memory_datas(KB)") * 1024;
    const double written = total_of(run, "write_main_memory_datas(KB)") * 1024;
    const double cube = total_of(run, "aic_cube_fops"), vector = total_of(run, "aiv_vec_fops");
    const double operations = isnan(cube) ? vector : cube + fmax(0, vector);
    static const char no_memory[] = "it needs Memory.csv and OpBasicInfo.csv";
    run->read_gbs = tp_figure_or(read / duration_ns, no_memory);
    run->write_gbs = tp_figure_or(written / duration_ns, no_memory);
    run->gflops = tp_figure_or(operations / duration_ns,
                               "it needs ArithmeticUtilization.csv and OpBasicInfo.csv");
    run->roofline.intensity = tp_figure_or(operations / (read + written),
                                           "it needs ArithmeticUtilization.csv and Memory.csv");
}

static tp_status read_without_basic_info(const tp_file_list *files, tp_cases *cases, tp_error *err)
{
    int run;
    if (!tp_selection_is_all(&cases->options->selection))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' has no devices, steps or times to select by: leave that out",
                       files->paths[0]);
    TP_TRY(tp_cases_find(cases, NULL, 0, "kernel", &run, err));
    tp_open_warn(cases->options,
                 "there is no OpBasicInfo.csv beside '%.300s', so the kernel's name and duration "
                 "are unknown",
                 files->paths[0]);
    TP_TRY(tp_tables_read_blocks(files, files->paths[0], run, cases, err));
    derive_figures(&cases->profile->runs[run], NAN);
    cases->sums[run].stated = true;
    return TP_OK;
}

/* The one nearest to the median, whose tables stand for the run. */
static const tp_launch_row *typical_launch(const tp_cases *cases, int run)
{
    const double median_ns = cases->profile->runs[run].duration.median_us * 1e3;
    const tp_launch_row *best = NULL;
    for (const tp_launch_row *l = cases->launches; l < cases->launches + cases->launch_count; l++)
        if (l->run == run && (!best || fabs((double)l->duration_ns - median_ns) <
                                           fabs((double)best->duration_ns - median_ns)))
            best = l;
    return best;
}

tp_status tp_tables_read_kernels(const tp_capture *capture, tp_cases *cases, tp_error *err)
{
    const tp_file_list *infos = &capture->tables[TP_SHEET_KERNEL];
    const tp_file_list *blocks = &capture->tables[TP_SHEET_BLOCKS];
    if (infos->count == 0)
        return read_without_basic_info(blocks, cases, err);
    for (int i = 0; i < infos->count; i++) {
        tp_sheet *sheet;
        TP_TRY(tp_sheet_open_known(infos->paths[i], cases->options, &sheet, err));
        read_basic_info(sheet, i, cases);
        TP_TRY(tp_sheet_close(sheet));
    }
    TP_TRY(tp_cases_time(cases, err));
    for (int run = 0; run < cases->profile->run_count; run++) {
        const tp_launch_row *launch = typical_launch(cases, run);
        if (launch) {
            TP_TRY(tp_tables_read_blocks(blocks, infos->paths[launch->task_id], run, cases, err));
            derive_figures(&cases->profile->runs[run],
                           launch->duration_ns < 0 ? NAN : (double)launch->duration_ns / 1e3);
        }
        cases->sums[run].stated = true;
    }
    /* These are replays of single kernels, so they make no application. */
    cases->launch_count = cases->device_count = 0;
    return TP_OK;
}
