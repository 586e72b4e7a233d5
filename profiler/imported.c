#include "profiler/imported.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"

void tp_imported_init(tp_run *run, const char *op, const char *target)
{
    const tp_figure absent = tp_figure_unknown("the capture does not give it");
    const tp_figure unchecked = tp_figure_unknown("a capture has no results to check");
    const tp_figure roofless = tp_figure_unknown("a capture does not give its chip's roofs");
    *run = (tp_run){
        .source = TP_IMPORTED,
        .tile_count = absent,
        .local_bytes = absent,
        .peak_bytes = absent,
        .check = {.max_abs_error = unchecked,
                  .max_ulp_error = unchecked,
                  .max_tolerance_used = unchecked},
        .core_busy = absent,
        .imbalance = absent,
        .read_gbs = absent,
        .write_gbs = absent,
        .gflops = absent,
        .roofline = {.gbs = roofless,
                     .gflops = roofless,
                     .intensity = absent,
                     .all_threads_gbs = roofless,
                     .half_cores_gbs = roofless},
        .roof_fraction = roofless,
    };
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = absent;
    /* A long name is cut between characters. */
    size_t length = strnlen(op, sizeof run->op - 1);
    while (length > 0 && (op[length] & 0xC0) == 0x80)
        length--;
    memcpy(run->op, op, length);
    TP_TEXT_SET(run->target, "%s", target);
}

static bool holds_any(const char *text, const char *const *parts, int count)
{
    for (int i = 0; text && i < count; i++)
        if (strcasestr(text, parts[i]))
            return true;
    return false;
}

tp_work tp_imported_work(const char *op, const char *core)
{
    static const char *const transfers[] = {"HCCL", "COMMUNICATION", "MEMCPY", "SDMA", "RDMA"};
    static const char *const controls[] = {"WAIT",   "EVENT_",  "NOTIFY", "PROFIL", "PLACE_HOLDER",
                                           "STREAM", "BARRIER", "MODEL_", "LABEL",  "MAINTENANCE"};
    if (holds_any(core, transfers, TP_COUNT(transfers)) || (op && strncasecmp(op, "hcom", 4) == 0))
        return TP_WORK_COMMUNICATION;
    return holds_any(core, controls, TP_COUNT(controls)) ? TP_WORK_WAIT : TP_WORK_COMPUTE;
}

bool tp_imported_shapes_overstate(const tp_run *run)
{
    /* Views, look-ups, fills, a paged cache, and experts that get no token. */
    static const char *const kinds[] = {"Slice",
                                        "AsStrided",
                                        "ViewCopy",
                                        "Gather",
                                        "Scatter",
                                        "Index",
                                        "Embedding",
                                        "ZerosLike",
                                        "OnesLike",
                                        "Cache",
                                        "PagedAttention",
                                        "IncreFlashAttention",
                                        "FusedInferAttention",
                                        "GroupedMatmul"};
    return run->task.texts[TP_TASK_INPUT_SHAPES] && holds_any(run->op, kinds, TP_COUNT(kinds));
}

int64_t tp_imported_blocks(const tp_run *run)
{
    const char *text = tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM));
    int64_t blocks;
    return text && tp_text_to_int(text, &blocks) ? blocks : 0;
}

void tp_imported_set_blocks(tp_run *run, int64_t blocks)
{
    char text[24];
    TP_TEXT_SET(text, "%" PRId64, blocks);
    if (blocks > 0)
        tp_settings_add(&run->config, tp_param_name(TP_BLOCK_DIM), text, false);
}

/* A core's ratios are of its own time, so those of the kind that ran shorter are scaled down. Where
 * both kinds have a pipe, the busier counts. */
static void derive_pipes(tp_run *run, double longest_us)
{
    for (const tp_core_use *use = run->task.cores; use < run->task.cores + TP_CORE_KIND_COUNT;
         use++) {
        const double scale = use->time_us > 0 ? use->time_us / longest_us : 1;
        for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
            const double ratio = round(use->ratios[pipe] * scale * 1e6) / 1e6;
            if (!(use->counted_pipes >> pipe & 1))
                continue;
            if (!run->pipes[pipe].known || ratio > run->pipes[pipe].value)
                run->pipes[pipe] = tp_figure_of(ratio);
            run->pipe_method = TP_PIPES_BUSY;
        }
    }
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if (!run->pipes[pipe].known && run->pipe_method == TP_PIPES_BUSY)
            run->pipes[pipe] = tp_figure_unknown("it is not counted on the cores that ran this");
}

static tp_figure rate(tp_figure amount, double time_us)
{
    return amount.known ? tp_figure_or(amount.value / (time_us * 1e3), "the duration is 0")
                        : amount;
}

void tp_imported_derive(tp_run *run)
{
    const tp_duration *duration = &run->duration;
    double longest_us = 0;
    for (tp_core_kind kind = 0; kind < TP_CORE_KIND_COUNT; kind++)
        longest_us = fmax(longest_us, run->task.cores[kind].time_us);
    derive_pipes(run, longest_us);
    if (duration->samples == 0)
        return;
    const double busy = longest_us * (double)duration->samples / duration->total_us;
    if (busy > 1.05)
        run->core_busy = tp_figure_unknown("the table has the cores working longer than the task");
    else if (busy > 0)
        run->core_busy = tp_figure_of(busy);

    const tp_figure read = tp_imported_bytes(run, false), written = tp_imported_bytes(run, true);
    run->read_gbs = rate(read, duration->median_us);
    run->write_gbs = rate(written, duration->median_us);
    const double by_shapes = tp_imported_product_operations(run);
    const double operations = by_shapes > 0 ? by_shapes : run->task.operations;
    if (operations <= 0)
        return;
    run->gflops = rate(tp_figure_of(operations), duration->median_us);
    if (read.known && written.known)
        run->roofline.intensity =
            tp_figure_or(operations / (read.value + written.value), "its tensors are empty");
}
