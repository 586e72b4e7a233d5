/* What limits a kernel on an NPU. Its pipes all run at once, so the busiest one is the limit. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"

#define CORES_IDLE_BELOW 0.6
#define PIPES_IDLE_BELOW 0.3
#define OVERLAPPED_FROM 0.8
#define TOO_SMALL_TO_BOUND 0.1
#define UNEVEN_ABOVE 0.1 /* Where msprof's own Occupancy warns. */
/* Starting and ending a task take about 1 to 3 us, so a loss this long has another cause. */
#define PAST_LAUNCH_US 10.0

enum { MOST_ADVICE = 5 };

static const struct {
    const char *work;
    tp_bound bound;
    const char *rule, *remedy;
} pipes[TP_PIPE_COUNT] = {
    [TP_PIPE_MTE2] = {"Loads (MTE2)", TP_BOUND_MEMORY, "load less",
                      "Fuse it with the operator that makes its input, reuse tiles on the core, "
                      "and load 16 KiB or more at a time from addresses aligned to 512 bytes."},
    [TP_PIPE_MTE3] = {"Stores (MTE3)", TP_BOUND_MEMORY, "store less",
                      "Fuse it with the operator that reads its output, and store 16 KiB or more "
                      "at a time to addresses aligned to 512 bytes."},
    [TP_PIPE_MTE1] = {"Moves from L1 to L0 (MTE1)", TP_BOUND_MEMORY, "reuse L0",
                      "Larger tiles in L0 give the cube more work for each byte moved."},
    [TP_PIPE_FIXPIPE] = {"Stores from L0C (Fixpipe)", TP_BOUND_MEMORY, "store less",
                         "Accumulate more of K in L0C before each store, and align the output's "
                         "rows to 512 bytes."},
    [TP_PIPE_VECTOR] = {"Vector instructions", TP_BOUND_COMPUTE, "less vector work",
                        "Drop casts, use fused instructions, and stagger buffers so that operands "
                        "lie in different banks."},
    [TP_PIPE_CUBE] = {"Cube instructions", TP_BOUND_COMPUTE, "less cube work",
                      "Only a narrower type, or dimensions that are multiples of 16, shorten it."},
    [TP_PIPE_SCALAR] = {"Scalar instructions", TP_BOUND_OVERHEAD, "less scalar work",
                        "Use larger tiles, work out offsets on the host, and replace loops over "
                        "elements by vector calls."},
};

typedef struct {
    tp_advice items[MOST_ADVICE];
    int count;
} advice_list;

/* A `speedup` of NaN is unknown. The list stays in order of gain, the unknown ones last. */
__attribute__((format(printf, 4, 5))) static void advise(advice_list *list, const char *rule,
                                                         double speedup, const char *format, ...)
{
    tp_advice advice = {.max_speedup = tp_figure_or(speedup, "the capture cannot bound the gain")};
    TP_TEXT_SET(advice.rule, "%s", rule);
    va_list args;
    va_start(args, format);
    vsnprintf(advice.evidence, sizeof advice.evidence, format, args);
    va_end(args);
    int place = list->count++;
    for (; place > 0 && list->items[place - 1].max_speedup.value < advice.max_speedup.value;
         place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = advice;
}

/* Other than `except`; TP_PIPE_COUNT when none is known. */
static tp_pipe busiest_pipe(const tp_run *run, tp_pipe except)
{
    tp_pipe busiest = TP_PIPE_COUNT;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if (pipe != except && run->pipes[pipe].known &&
            (busiest == TP_PIPE_COUNT || run->pipes[pipe].value > run->pipes[busiest].value))
            busiest = pipe;
    return busiest;
}

/* True when the cores' idling is the verdict. */
static bool judge_cores(tp_run *run, advice_list *advice)
{
    const double busy = run->core_busy.value, lost_us = run->duration.median_us * (1 - busy);
    const bool uneven = run->imbalance.known && run->imbalance.value > UNEVEN_ABOVE &&
                        run->duration.median_us >= PAST_LAUNCH_US;
    if (uneven)
        advise(advice, "even blocks", 1 + run->imbalance.value,
               "The busiest core works %.0f%% over the mean: share the tail among all blocks.",
               100 * run->imbalance.value);
    if (!run->core_busy.known || busy >= CORES_IDLE_BELOW)
        return false;
    const bool shares_evenly = run->imbalance.known ? !uneven : tp_imported_blocks(run) == 1;
    if (lost_us < PAST_LAUNCH_US || shares_evenly) {
        run->bound = TP_BOUND_OVERHEAD;
        TP_TEXT_SET(run->verdict,
                    "The cores work for only %.0f%% of the task; the rest goes on starting and "
                    "ending it.",
                    100 * busy);
        advise(advice, "fewer launches", 1 / busy,
               "Fuse it with its neighbours, or give each launch more work.");
        return true;
    }
    run->bound = TP_BOUND_IMBALANCE;
    TP_TEXT_SET(run->verdict, "The cores have work for only %.0f%% of the task, on average.",
                100 * busy);
    if (!uneven)
        advise(advice, "even blocks", 1 / busy,
               "Some blocks end long before others: `msprof op` shows each one's time.");
    return true;
}

static void judge_pipes(tp_run *run, advice_list *advice)
{
    const tp_pipe first = busiest_pipe(run, TP_PIPE_COUNT), second = busiest_pipe(run, first);
    if (second == TP_PIPE_COUNT) {
        TP_TEXT_SET(run->verdict,
                    "These tables have no pipe ratios for it, so what limits it is "
                    "unknown: msprof records them with --aic-metrics=PipeUtilization.");
        return;
    }
    const double ratio = run->pipes[first].value, next = run->pipes[second].value;
    const bool is_long = run->duration.median_us >= PAST_LAUNCH_US;
    if (ratio < PIPES_IDLE_BELOW) {
        run->bound = TP_BOUND_OVERHEAD;
        TP_TEXT_SET(run->verdict,
                    "No pipe is busy for over %.0f%% of the cores' time: they mostly wait.",
                    100 * ratio);
    } else {
        run->bound = pipes[first].bound;
        TP_TEXT_SET(run->verdict, "%s take %.0f%% of the cores' time; %c%s, %.0f%%.",
                    pipes[first].work, 100 * ratio, pipes[second].work[0] - 'A' + 'a',
                    pipes[second].work + 1, 100 * next);
    }
    if (ratio < OVERLAPPED_FROM && is_long)
        advise(advice, "overlap the pipes", 1 / ratio,
               "Even the busiest is idle for %.0f%% of the time: use two buffers a queue and "
               "larger tiles, and remove needless barriers.",
               100 * (1 - ratio));
    if (ratio < OVERLAPPED_FROM && !is_long)
        advise(advice, "fewer launches", NAN,
               "It is too short to fill its pipes: fuse it with its neighbours.");
    else if (ratio >= PIPES_IDLE_BELOW)
        advise(advice, pipes[first].rule, next >= TOO_SMALL_TO_BOUND ? ratio / next : NAN, "%s",
               pipes[first].remedy);
}

static void judge_compute(tp_run *run, int64_t usual_blocks, advice_list *advice)
{
    const char *core = run->task.texts[TP_TASK_CORE];
    if (core && (strcasestr(core, "AI_CPU") || strcasestr(core, "AICPU"))) {
        TP_TEXT_SET(run->verdict, "It runs on the AI CPU, which has no pipes to count.");
        advise(advice, "move to the AI Core", NAN,
               "An operator falls back to the AI CPU for a type that the AI Core lacks, often a "
               "64-bit one: try int32 or float32.");
        return;
    }
    if (!judge_cores(run, advice))
        judge_pipes(run, advice);
    const int64_t blocks = tp_imported_blocks(run);
    if (blocks > 0 && blocks <= usual_blocks / 2 && run->duration.median_us >= PAST_LAUNCH_US)
        advise(advice, "more blocks", (double)usual_blocks / (double)blocks,
               "It has %" PRId64 ", where the capture's costliest kernel on such cores has %" PRId64
               ".",
               blocks, usual_blocks);
}

tp_status tp_imported_judge(tp_run *run, int64_t usual_blocks, tp_error *err)
{
    advice_list advice = {0};
    run->bound = TP_BOUND_UNKNOWN;
    if (run->task.work == TP_WORK_COMMUNICATION)
        TP_TEXT_SET(run->verdict, "It is a transfer, whose time includes waiting for the other "
                                  "end. It is totalled apart from compute.");
    else if (run->task.work == TP_WORK_WAIT)
        TP_TEXT_SET(run->verdict,
                    "It waits, or controls its stream. It is totalled apart from compute.");
    else
        judge_compute(run, usual_blocks, &advice);
    if (advice.count == 0)
        return TP_OK;
    run->advice = calloc((size_t)advice.count, sizeof *run->advice);
    if (!run->advice)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the advice");
    memcpy(run->advice, advice.items, (size_t)advice.count * sizeof *run->advice);
    run->advice_count = advice.count;
    return TP_OK;
}
