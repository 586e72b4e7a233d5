/* The runs of a trace that has no tables beside it. */
#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/timing.h"
#include "profiler/verdict.h"
#include "reports/msprof/trace_draft.h"

static bool is_all(const char *text, const char *characters)
{
    return text[0] && !text[strspn(text, characters)];
}

/* A trace has no column for it, but the usual makers of kernels build their names round it. */
static tp_label operator_of(const char *name)
{
    static const char digits[] = "0123456789";
    const char *slash = strrchr(name, '/');
    tp_label label;
    TP_TEXT_SET(label.text, "%s", slash && slash[1] ? slash + 1 : name);
    char *text = label.text, *start = text, *end = text + strlen(text);
    char *first = strchr(text, '_'), *last = strrchr(text, '_');
    char *number = strstr(text, "-op"), *pair = strstr(text, "__");
    bool ends_in_word = last && last[1] && !is_all(last + 1, digits);
    if (number && number > text && isdigit((unsigned char)number[3])) {
        end = number; /* Cast-op239 */
    } else if (pair && strncmp(text, "hcom_", 5) == 0) {
        end = pair + 1; /* hcom_allReduce__445_2 */
    } else if (ends_in_word && (strncmp(text, "aclnn", 5) == 0 || strcmp(last, "_MemSet") == 0)) {
        start = last + 1; /* aclnnMm_MatMulCommon_MatMulV2 */
    } else if (!ends_in_word && strncmp(text, "trans_", 6) == 0 && last > text + 6) {
        start += 6; /* trans_Cast_7 */
        end = last;
    } else if (first && first > text && strspn(first + 1, "0123456789abcdef") == 32) {
        end = first; /* AddCustom_<hash>_1 */
    }
    *end = '\0';
    memmove(text, start, strlen(start) + 1);
    return label;
}

static void know_nothing(tp_run *run)
{
    const tp_figure unknown = tp_figure_unknown("a trace has only times");
    tp_figure *figures[] = {&run->tile_count, &run->local_bytes, &run->peak_bytes,
                            &run->core_busy,  &run->imbalance,   &run->read_gbs,
                            &run->write_gbs,  &run->gflops,      &run->roof_fraction};
    for (int i = 0; i < TP_COUNT(figures); i++)
        *figures[i] = unknown;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = unknown;
    TP_TEXT_SET(run->check.detail, "a trace has no results to check");
    TP_TEXT_SET(run->verdict,
                "A trace has neither shapes nor pipes, so what limits it is unknown.");
}

typedef struct {
    int64_t start_ns, end_ns;
} interval;

typedef TP_LIST(interval) intervals;

static int by_interval(const void *left, const void *right)
{
    const interval *a = left, *b = right;
    return TP_ORDER(a->start_ns, b->start_ns);
}

/* The time in which any lane from `first` to before `end` was busy on the pipe; on any pipe for
 * TP_PIPE_COUNT. It is -1 if none had an instruction. */
static tp_status busy_time(const tp_timeline *timeline, int first, int end, tp_pipe pipe,
                           intervals *scratch, int64_t *busy_ns, tp_error *err)
{
    scratch->count = 0;
    for (const tp_lane *lane = timeline->lanes + first; lane < timeline->lanes + end; lane++) {
        if (timeline->threads[lane->core].role != TP_THREAD_PIPE || lane->waits ||
            (pipe != TP_PIPE_COUNT && lane->pipe != pipe))
            continue;
        for (int64_t i = 0; i < lane->span_count; i++)
            TP_APPEND(*scratch, ((interval){lane->spans[i].start_ns, lane->spans[i].end_ns}), err);
    }
    TP_SORT(*scratch, by_interval);
    *busy_ns = scratch->count > 0 ? 0 : -1;
    for (int64_t i = 0, until_ns = 0; i < scratch->count; i++) {
        *busy_ns +=
            tp_max(0, scratch->items[i].end_ns - tp_max(until_ns, scratch->items[i].start_ns));
        until_ns = tp_max(until_ns, scratch->items[i].end_ns);
    }
    return TP_OK;
}

/* Each ratio is the mean over the cores that use the pipe, since cube and vector cores differ. */
static tp_status add_pipes(const tp_timeline *timeline, tp_run *run, intervals *scratch,
                           tp_error *err)
{
    tp_tally busy[TP_PIPE_COUNT + 1] = {{0}};
    const tp_lane *lanes = timeline->lanes;
    for (int first = 0, end = 0; first < timeline->lane_count; first = end) {
        while (end < timeline->lane_count &&
               timeline->threads[lanes[end].core].pid == timeline->threads[lanes[first].core].pid)
            end++;
        for (tp_pipe pipe = 0; pipe <= TP_PIPE_COUNT; pipe++) {
            int64_t ns;
            TP_TRY(busy_time(timeline, first, end, pipe, scratch, &ns, err));
            tp_tally_add(&busy[pipe], &(tp_tally){.count = ns >= 0, .total_ns = ns, .max_ns = ns});
        }
    }
    const double duration_ns = (double)timeline->duration_ns;
    const tp_tally *cores = &busy[TP_PIPE_COUNT];
    if (cores->total_ns <= 0)
        return TP_OK;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        bool every_core_has_it =
            pipe == TP_PIPE_MTE2 || pipe == TP_PIPE_MTE3 || pipe == TP_PIPE_SCALAR;
        double mean_ns = (double)busy[pipe].total_ns / (double)tp_max(1, busy[pipe].count);
        run->pipes[pipe] = busy[pipe].count > 0 || every_core_has_it
                               ? tp_figure_of(mean_ns / duration_ns)
                               : tp_figure_unknown("no instruction ran on it");
    }
    double mean_ns = (double)cores->total_ns / (double)cores->count;
    run->pipe_method = TP_PIPES_BUSY;
    run->threads = (int)cores->count;
    run->core_busy = tp_figure_of(mean_ns / duration_ns);
    run->imbalance = tp_figure_of((double)cores->max_ns / mean_ns - 1);
    tp_run_judge(run);
    return TP_OK;
}

typedef struct {
    tp_timeline *timeline;
    tp_profile *profile;
    int64_t first_run;
    tp_keys groups; /* One for each new run. */
    TP_LIST(TP_LIST(double)) samples_us;
    intervals scratch;
} grouper;

static tp_status add_run(grouper *g, const tp_span_name *name, const char *group, tp_error *err)
{
    static const tp_work works[] = {[TP_ACTIVITY_WORK] = TP_WORK_COMPUTE,
                                    [TP_ACTIVITY_COMMUNICATION] = TP_WORK_COMMUNICATION,
                                    [TP_ACTIVITY_WAIT] = TP_WORK_WAIT};
    const tp_trace *trace = g->timeline->trace;
    tp_run run = {.source = (tp_source)trace->source, .task.work = works[name->activity]};
    know_nothing(&run);
    TP_TEXT_SET(run.op, "%.*s", (int)strcspn(group, " "), group);
    TP_TEXT_SET(run.target, "%s",
                trace->simulated               ? "Ascend simulator"
                : trace->source == TP_MEASURED ? "cpu"
                                               : "Ascend");
    TP_APPEND(g->samples_us, (__typeof__(*g->samples_us.items)){0}, err);
    if (!(run.task.texts[TP_TASK_NAME] = strdup(name->text)))
        return TP_TRACE_NO_MEMORY(err);
    return tp_profile_add(g->profile, &run, err);
}

static tp_status group_span(grouper *g, const tp_span *span, tp_error *err)
{
    tp_span_name *name = &g->timeline->names[span->name];
    if (name->activity > TP_ACTIVITY_WAIT)
        return TP_OK;
    if (name->run < 0) {
        /* In a trace of ours a call is named by its case: "Add float32 1024, 1024". */
        const tp_label op = operator_of(name->text);
        const char *group = strchr(name->text, ' ') ? name->text : op.text;
        int32_t index;
        TP_TRY(tp_keys_index(&g->groups, name->activity, group, &index, err));
        if (index == g->samples_us.count)
            TP_TRY(add_run(g, name, group, err));
        name->run = (int)g->first_run + index;
    }
    assert(g->samples_us.items); /* Every name began without a run. */
    if (!span->unfinished)
        TP_APPEND(g->samples_us.items[name->run - g->first_run],
                  (double)(span->end_ns - span->start_ns) / 1e3, err);
    return TP_OK;
}

static tp_status group_spans(grouper *g, tp_error *err)
{
    for (int i = 0; i < g->timeline->name_count; i++)
        g->timeline->names[i].run = -1;
    for (tp_lane *lane = g->timeline->lanes; lane < g->timeline->lanes + g->timeline->lane_count;
         lane++)
        for (tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++)
            if (lane->kind == TP_LANE_CALLS)
                TP_TRY(group_span(g, span, err));
    for (int64_t i = 0; i < g->samples_us.count; i++) {
        tp_run *run = &g->profile->runs[g->first_run + i];
        if (g->samples_us.items[i].count > 0)
            run->duration =
                tp_duration_of(g->samples_us.items[i].items, g->samples_us.items[i].count);
        if (g->timeline->trace->simulated)
            TP_TRY(add_pipes(g->timeline, run, &g->scratch, err));
    }
    return tp_trace_tally_names(g->timeline, err);
}

tp_status tp_trace_add_runs(tp_timeline *timeline, tp_profile *profile, tp_error *err)
{
    grouper g = {.timeline = timeline, .profile = profile, .first_run = profile->run_count};
    tp_status status = group_spans(&g, err);
    for (int64_t i = 0; i < g.samples_us.count; i++)
        free(g.samples_us.items[i].items);
    free(g.samples_us.items);
    free(g.scratch.items);
    tp_keys_free(&g.groups);
    return status;
}
