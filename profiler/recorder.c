#include "profiler/recorder.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/launch.h"
#include "core/text.h"
#include "tileprof/block.h"

/* A core's tracks, in the order in which they are shown. */
enum {
    FIRST_SLOT,
    COPY_IN = FIRST_SLOT + TP_MAX_BUFFER_NUM,
    COMPUTE,
    COMPUTE_DIRECT,
    COPY_OUT,
    DRAIN,
    TRACK_COUNT
};

enum { SPANS_FOR_ALL_CORES = 8 * TP_MOST_SPANS_PER_LANE, MOST_LAUNCHES = 9 };

/* Its spans are in ticks until they are made into a lane. */
typedef struct {
    tp_span *spans;
    int64_t count;
    int64_t opened_ticks, block, tile; /* Of the span under way. */
} track;

typedef struct {
    alignas(128) track tracks[TRACK_COUNT];
    track *stage; /* NULL while idle. */
    int64_t last_ticks;
} core_log;

typedef struct {
    tp_observer observer;
    core_log *cores;
    int core_count;
    int slot_count;
    /* A track's first spans are single; later ones stand for `merged` each; the last takes all. */
    int64_t capacity, singles, merged;
} recorder;

static void open_span(track *t, int64_t ticks, const tp_block *block, int64_t tile)
{
    t->opened_ticks = ticks;
    t->block = block->index;
    t->tile = tile;
}

static void close_span(const recorder *r, track *t, int64_t ticks)
{
    int64_t busy = ticks - t->opened_ticks;
    if (t->count > r->singles &&
        (t->spans[t->count - 1].count < r->merged || t->count == r->capacity)) {
        tp_span *last = &t->spans[t->count - 1];
        last->end_ns = ticks;
        last->busy_ns += busy;
        last->count++;
    } else {
        t->spans[t->count++] = (tp_span){.start_ns = t->opened_ticks,
                                         .end_ns = ticks,
                                         .busy_ns = busy,
                                         .count = 1,
                                         .block = t->block,
                                         .tile = t->tile};
    }
}

static void mark(tp_observer *self, const tp_block *block, tp_mark what, int64_t tile)
{
    const recorder *r = (const recorder *)self;
    core_log *log = &r->cores[block->core];
    if (what >= TP_MARK_ISSUE) {
        track *transfer =
            &log->tracks[what >= TP_MARK_DRAIN ? DRAIN : FIRST_SLOT + tile % r->slot_count];
        if (what == TP_MARK_ISSUE || what == TP_MARK_DRAIN)
            open_span(transfer, log->last_ticks, block, tile);
        else
            close_span(r, transfer, log->last_ticks);
        return;
    }
    /* The calling thread may move to a CPU whose counter lags a little. */
    int64_t ticks = log->last_ticks = tp_max(tp_clock_ticks(), log->last_ticks);
    if (log->stage)
        close_span(r, log->stage, ticks);
    log->stage = what == TP_MARK_IDLE ? NULL : &log->tracks[COPY_IN + what - TP_MARK_COPY_IN];
    if (log->stage)
        open_span(log->stage, ticks, block, tile);
}

static void name_lane(tp_lane *lane, int index, const tp_plan *plan)
{
    static const char *const names[] = {"CopyIn", "Compute", "Compute + stalls", "CopyOut",
                                        "In flight, out"};
    const tp_pipe arithmetic =
        plan->of.config.op->schedule->on_cube ? TP_PIPE_CUBE : TP_PIPE_VECTOR;
    lane->in_flight = index < COPY_IN || index == DRAIN;
    lane->pipe = index <= COPY_IN ? TP_PIPE_MTE2 : index >= COPY_OUT ? TP_PIPE_MTE3 : arithmetic;
    if (index < COPY_IN)
        TP_TEXT_SET(lane->name, "In flight, slot %d", index - FIRST_SLOT);
    else
        TP_TEXT_SET(lane->name, "%s", names[index - COPY_IN]);
}

static tp_status fail_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "no memory for the timeline: free some and try again");
}

static tp_status copy_lanes(const recorder *r, const tp_plan *plan, tp_timeline *timeline,
                            tp_error *err)
{
    timeline->lanes = calloc((size_t)r->core_count * TRACK_COUNT, sizeof(tp_lane));
    if (!timeline->lanes)
        return fail_memory(err);
    for (int core = 0; core < r->core_count; core++)
        for (int index = 0; index < TRACK_COUNT; index++) {
            const track *t = &r->cores[core].tracks[index];
            if (t->count == 0)
                continue;
            tp_lane *lane = &timeline->lanes[timeline->lane_count++];
            size_t bytes = (size_t)t->count * sizeof(tp_span);
            *lane = (tp_lane){.core = core, .spans = malloc(bytes), .span_count = t->count};
            if (!lane->spans)
                return fail_memory(err);
            memcpy(lane->spans, t->spans, bytes);
            name_lane(lane, index, plan);
        }
    return TP_OK;
}

/* The timeline is in ticks from `*start_ticks`. An unkept launch first warms the tracks too. */
static tp_status record_once(recorder *r, const tp_workload *workload, const tp_plan *plan,
                             bool warms_up, tp_timeline *timeline, int64_t *start_ticks,
                             tp_error *err)
{
    for (int launch = !warms_up; launch < 2; launch++) {
        for (int core = 0; core < r->core_count; core++)
            for (int index = 0; index < TRACK_COUNT; index++)
                r->cores[core].tracks[index].count = 0;
        TP_TRY(tp_workload_settle(workload, plan, err));
        *start_ticks = tp_clock_ticks();
        TP_TRY(tp_workload_launch(workload, plan, TP_PASS_FULL, &r->observer, err));
        timeline->duration_ns = tp_clock_ticks() - *start_ticks;
    }
    return copy_lanes(r, plan, timeline, err);
}

static int64_t to_ns(int64_t ticks, double ns_per_tick)
{
    return llround((double)tp_max(0, ticks) * ns_per_tick);
}

static void convert_to_ns(tp_timeline *timeline, int64_t start_ticks, double ns_per_tick)
{
    timeline->duration_ns = to_ns(timeline->duration_ns, ns_per_tick);
    for (int i = 0; i < timeline->lane_count; i++)
        for (int64_t s = 0; s < timeline->lanes[i].span_count; s++) {
            tp_span *span = &timeline->lanes[i].spans[s];
            span->start_ns = to_ns(span->start_ns - start_ticks, ns_per_tick);
            span->end_ns = to_ns(span->end_ns - start_ticks, ns_per_tick);
            int64_t length_ns = span->end_ns - span->start_ns;
            span->busy_ns =
                span->count == 1 ? length_ns : tp_min(length_ns, to_ns(span->busy_ns, ns_per_tick));
            timeline->duration_ns = tp_max(timeline->duration_ns, span->end_ns);
        }
}

static int median_index(const tp_timeline *timelines, int count)
{
    for (int i = 0; i + 1 < count; i++) {
        int shorter = 0, longer = 0;
        for (int other = 0; other < count; other++) {
            shorter += timelines[other].duration_ns < timelines[i].duration_ns;
            longer += timelines[other].duration_ns > timelines[i].duration_ns;
        }
        if (shorter <= count / 2 && longer <= count / 2)
            return i;
    }
    return count - 1;
}

static tp_status record_median(recorder *r, const tp_workload *workload, const tp_plan *plan,
                               int launches, tp_timeline *timeline, tp_error *err)
{
    enum { CALIBRATION_NS = 200 * 1000 };
    const int64_t first_ns = tp_clock_ns(), first_ticks = tp_clock_ticks();
    tp_timeline all[MOST_LAUNCHES] = {0};
    int64_t start_ticks[MOST_LAUNCHES] = {0}, last_ns;
    tp_status status = TP_OK;
    for (int i = 0; i < launches && status == TP_OK; i++)
        status = record_once(r, workload, plan, launches > 1, &all[i], &start_ticks[i], err);
    do
        last_ns = tp_clock_ns();
    while (last_ns - first_ns < CALIBRATION_NS);
    double ns_per_tick = (double)(last_ns - first_ns) / (double)(tp_clock_ticks() - first_ticks);
    if (status == TP_OK) {
        int kept = median_index(all, launches);
        *timeline = all[kept];
        all[kept] = (tp_timeline){0};
        convert_to_ns(timeline, start_ticks[kept], ns_per_tick);
    }
    for (int i = 0; i < launches; i++)
        tp_timeline_free(&all[i]);
    return status;
}

tp_status tp_timeline_record(const tp_workload *workload, const tp_plan *plan, int launches,
                             tp_timeline *timeline, tp_error *err)
{
    recorder r = {.observer.mark = mark,
                  .core_count = tp_launch_cores(plan),
                  .slot_count = (int)tp_max(1, plan->tiling.value[TP_BUFFER_NUM])};
    r.capacity = tp_max(256, tp_min(TP_MOST_SPANS_PER_LANE, SPANS_FOR_ALL_CORES / r.core_count));
    r.singles = plan->tile_count < r.capacity ? r.capacity - 1 : r.capacity / 2;
    r.merged = tp_ceil_div(plan->tile_count, r.capacity / 2);
    size_t log_bytes = (size_t)r.core_count * sizeof(core_log);
    r.cores = aligned_alloc(alignof(core_log), log_bytes);
    tp_span *spans = calloc((size_t)(r.core_count * TRACK_COUNT * r.capacity), sizeof(tp_span));
    tp_status status = r.cores && spans ? TP_OK : fail_memory(err);
    if (status == TP_OK) {
        memset(r.cores, 0, log_bytes);
        for (int i = 0; i < r.core_count * TRACK_COUNT; i++)
            r.cores[i / TRACK_COUNT].tracks[i % TRACK_COUNT].spans = spans + i * r.capacity;
        status = record_median(&r, workload, plan, (int)tp_max(1, tp_min(launches, MOST_LAUNCHES)),
                               timeline, err);
    }
    free(spans);
    free(r.cores);
    return status;
}
