#include "profiler/timeline.h"

#include <stdlib.h>

#include "tileprof/plan.h"

const char *const tp_pipe_names[TP_PIPE_COUNT] = {
    [TP_PIPE_MTE2] = "mte2",       [TP_PIPE_VECTOR] = "vector", [TP_PIPE_CUBE] = "cube",
    [TP_PIPE_MTE3] = "mte3",       [TP_PIPE_SCALAR] = "scalar", [TP_PIPE_MTE1] = "mte1",
    [TP_PIPE_FIXPIPE] = "fixpipe",
};

static void free_trace(tp_trace *trace)
{
    for (int i = 0; i < trace->file_count; i++)
        free(trace->files[i].path);
    for (int i = 0; i < trace->series_count; i++)
        free(trace->series[i].points);
    free(trace->files);
    free(trace->flows);
    free(trace->categories);
    free(trace->series);
    free(trace);
}

void tp_timeline_free(tp_timeline *timeline)
{
    for (int i = 0; i < timeline->lane_count; i++)
        free(timeline->lanes[i].spans);
    free(timeline->lanes);
    free(timeline->threads);
    free(timeline->names);
    if (timeline->trace)
        free_trace(timeline->trace);
    *timeline = (tp_timeline){0};
}

/* Times from files can be anything, and their sums must not overflow. */
static int64_t sum_of(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

void tp_tally_add(tp_tally *tally, const tp_tally *more)
{
    tally->unfinished = sum_of(tally->unfinished, more->unfinished);
    if (more->count == 0)
        return;
    tally->min_ns = tally->count ? tp_min(tally->min_ns, more->min_ns) : more->min_ns;
    tally->max_ns = tp_max(tally->max_ns, more->max_ns);
    tally->total_ns = sum_of(tally->total_ns, more->total_ns);
    tally->count = sum_of(tally->count, more->count);
}

tp_tally tp_tally_of(const tp_span *span)
{
    int64_t ns = span->end_ns - span->start_ns;
    return span->unfinished ? (tp_tally){.unfinished = 1}
                            : (tp_tally){.count = 1, .total_ns = ns, .min_ns = ns, .max_ns = ns};
}

double tp_tally_share(const tp_tally *part, const tp_tally *whole)
{
    return whole->total_ns > 0 ? (double)part->total_ns / (double)whole->total_ns : 0;
}

int64_t tp_tally_mean_ns(const tp_tally *tally)
{
    return tally->count > 0 ? tally->total_ns / tally->count : 0;
}

int tp_timeline_case_count(const tp_timeline *timeline)
{
    int count = 0;
    while (count < timeline->name_count && timeline->names[count].run >= 0)
        count++;
    return count;
}

int64_t tp_timeline_call_count(const tp_timeline *timeline)
{
    int64_t count = 0;
    for (int i = 0; i < timeline->lane_count; i++)
        count += timeline->lanes[i].kind == TP_LANE_CALLS ? timeline->lanes[i].span_count : 0;
    return count;
}

int64_t tp_lane_first_after(const tp_lane *lane, double time_ns)
{
    int64_t low = 0, high = lane->span_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if ((double)lane->spans[middle].end_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const tp_span *tp_timeline_range_round(const tp_timeline *timeline, const tp_lane *lane,
                                       const tp_span *span)
{
    for (int64_t i = lane - timeline->lanes - 1; i >= 0; i--) {
        const tp_lane *outer = &timeline->lanes[i];
        if (outer->core != lane->core || outer->kind != TP_LANE_RANGES)
            break;
        int64_t found = tp_lane_first_after(outer, (double)span->end_ns - 0.5);
        if (found < outer->span_count && outer->spans[found].start_ns <= span->start_ns)
            return &outer->spans[found];
    }
    return NULL;
}
