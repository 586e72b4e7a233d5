/* Turns a draft into a timeline, one thread at a time, so that few spans are ever held twice. */
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/trace_draft.h"
#include "reports/msprof/trace_lanes.h"

enum { ACTIVITY_COUNT = TP_ACTIVITY_DERIVED + 1, UNNAMED = 0 };

/* Past any kernel's ids, and short of the 32 bits that a saved profile has for one. */
#define FIRST_MADE_UP_ID INT64_C(4000000000)

typedef struct {
    tp_draft_track *track;
    const tp_draft_process *process;
} entry;

typedef struct {
    tp_draft *draft;
    int64_t origin_ns, end_ns;
    TP_LIST(entry) entries;
    TP_LIST(tp_thread) threads;
    TP_LIST(tp_lane) lanes;
    TP_LIST(tp_span_name) names;
    /* For each name of the draft, each activity and both kinds of lane: its index plus 1. */
    int32_t (*name_numbers)[ACTIVITY_COUNT][2];
    TP_LIST(int) devices_with_collectives;
    TP_LIST(int32_t) placed; /* The lane of each span of the thread in hand. */
    tp_dealer dealer;
} builder;

static int by_place(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = TP_ORDER(a->process->sort_index, b->process->sort_index);
    order = order ? order : TP_ORDER(a->process->device, b->process->device);
    order = order ? order : strverscmp(a->process->name, b->process->name);
    order = order ? order : TP_ORDER(a->process, b->process);
    order = order ? order : TP_ORDER(a->track->sort_index, b->track->sort_index);
    order = order ? order : strverscmp(a->track->name, b->track->name);
    return order ? order : TP_ORDER(a->track, b->track);
}

static int by_start_longest_first(const void *left, const void *right)
{
    const tp_draft_span *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return TP_ORDER(a->start_ns, b->start_ns);
    return a->end_ns != b->end_ns ? TP_ORDER(b->end_ns, a->end_ns) : TP_ORDER(a->offset, b->offset);
}

static void drop_spans(tp_draft_track *track)
{
    free(track->spans.items);
    track->spans.items = NULL;
    track->spans.count = track->spans.capacity = 0;
}

/* Joins the tracks of each thread, and finds the threads' order and the bounds of time. */
static tp_status list_threads(builder *b, tp_error *err)
{
    tp_draft_track *tracks = b->draft->tracks.items;
    for (int64_t t = 0; t < b->draft->tracks.count; t++) {
        if (tracks[t].part_of == t)
            continue;
        for (int64_t i = 0; i < tracks[t].spans.count; i++)
            TP_APPEND(tracks[tracks[t].part_of].spans, tracks[t].spans.items[i], err);
        drop_spans(&tracks[t]);
    }
    for (int64_t t = 0; t < b->draft->tracks.count; t++) {
        const entry found = {&tracks[t], &b->draft->processes.items[tracks[t].process]};
        if (tracks[t].spans.count > 0)
            TP_APPEND(b->entries, found, err);
        if (tracks[t].has_collectives)
            TP_APPEND(b->devices_with_collectives, found.process->device, err);
        for (int64_t i = 0; i < tracks[t].spans.count; i++) {
            b->origin_ns = tp_min(b->origin_ns, tracks[t].spans.items[i].start_ns);
            b->end_ns = tp_max(b->end_ns, tracks[t].spans.items[i].end_ns);
        }
    }
    TP_SORT(b->entries, by_place);
    return TP_OK;
}

/* Long names differ at their ends, so the middle goes. */
static void shorten(char *text, size_t size, const char *whole)
{
    size_t length = strlen(whole), head = size / 3, tail = length - (size - head - 4);
    text[0] = '\0';
    if (length < size) {
        tp_text_append(text, size, "%s", length ? whole : "(no name)");
        return;
    }
    while (head > 0 && (whole[head] & 0xC0) == 0x80)
        head--;
    while ((whole[tail] & 0xC0) == 0x80)
        tail++;
    tp_text_append(text, size, "%.*s...%s", (int)head, whole, whole + tail);
}

static tp_status name_of(builder *b, int32_t draft_name, tp_activity activity, tp_lane_kind kind,
                         int32_t *name, tp_error *err)
{
    int32_t *number = &b->name_numbers[draft_name][activity][kind == TP_LANE_CALLS];
    if (*number == UNNAMED) {
        tp_span_name fresh = {.run = -1, .activity = activity};
        shorten(fresh.text, sizeof fresh.text, tp_keys_text(&b->draft->names, draft_name));
        TP_APPEND(b->names, fresh, err);
        *number = (int32_t)b->names.count;
    }
    *name = *number - 1;
    return TP_OK;
}

static bool lists_collectives(const builder *b, int device)
{
    for (int64_t i = 0; i < b->devices_with_collectives.count; i++)
        if (b->devices_with_collectives.items[i] == device)
            return true;
    return false;
}

/* A thread's lanes come in two groups. The second has a pipe's waits, or a host thread's calls. */
static bool is_in_second_group(const tp_draft *draft, const tp_draft_track *track, int32_t name)
{
    if (track->role == TP_THREAD_HOST)
        return draft->names.keys.items[name].scope != TP_TAG_NONE;
    return track->role != TP_THREAD_STREAM &&
           tp_draft_activity(draft, track, name, false) == TP_ACTIVITY_WAIT;
}

static tp_lane lane_of(const tp_draft_track *track, bool second)
{
    bool is_host = track->role == TP_THREAD_HOST;
    tp_lane lane = {
        .kind =
            track->role == TP_THREAD_STREAM || (is_host && second) ? TP_LANE_CALLS : TP_LANE_RANGES,
        .core = track->thread,
        .pipe = track->pipe,
        .waits = second && !is_host,
    };
    TP_TEXT_SET(lane.name, "%.*s%s", lane.waits ? 24 : 31, track->name, lane.waits ? " waits" : "");
    return lane;
}

/* Adds the group's lanes, with room for exactly their spans. */
static tp_status deal(builder *b, const tp_draft_track *track, bool second, tp_error *err)
{
    const int64_t first = b->lanes.count;
    tp_dealer_free(&b->dealer);
    for (int64_t i = 0; i < track->spans.count; i++) {
        const tp_draft_span *span = &track->spans.items[i];
        if (is_in_second_group(b->draft, track, span->name) != second)
            continue;
        int32_t lane;
        TP_TRY(tp_dealer_place(&b->dealer, span->start_ns - b->origin_ns,
                               span->end_ns - b->origin_ns, &lane, err));
        if (first + lane == b->lanes.count)
            TP_APPEND(b->lanes, lane_of(track, second), err);
        b->placed.items[i] = (int32_t)(first + lane);
        b->lanes.items[first + lane].span_count++;
    }
    for (int64_t i = first; i < b->lanes.count; i++) {
        tp_lane *lane = &b->lanes.items[i];
        lane->spans = malloc((size_t)lane->span_count * sizeof *lane->spans);
        lane->span_count = 0;
        if (!lane->spans)
            return TP_TRACE_NO_MEMORY(err);
    }
    return TP_OK;
}

static tp_status fill_lanes(builder *b, const tp_draft_track *track, tp_thread *thread,
                            tp_error *err)
{
    const bool collectives = lists_collectives(b, thread->device);
    int64_t busy_until_ns = 0;
    for (int64_t i = 0; i < track->spans.count; i++) {
        const tp_draft_span *from = &track->spans.items[i];
        tp_lane *lane = &b->lanes.items[b->placed.items[i]];
        tp_activity activity = tp_draft_activity(b->draft, track, from->name, collectives);
        tp_span span = {.start_ns = from->start_ns - b->origin_ns,
                        .end_ns = from->end_ns - b->origin_ns,
                        .count = 1,
                        .event_offset = from->offset,
                        .event_bytes = from->bytes,
                        .unfinished = from->unfinished};
        TP_TRY(name_of(b, from->name, activity, lane->kind, &span.name, err));
        if (activity != TP_ACTIVITY_WAIT) {
            span.busy_ns = span.end_ns - span.start_ns - from->idle_ns;
            thread->busy_ns += tp_max(0, tp_min(span.busy_ns, span.end_ns - busy_until_ns));
            busy_until_ns = tp_max(busy_until_ns, span.end_ns);
        }
        lane->spans[lane->span_count++] = span;
    }
    return TP_OK;
}

static int64_t id_of(const tp_keys *keys, int64_t index, bool may_repeat)
{
    int64_t id;
    bool usable = !may_repeat && tp_text_to_int(tp_keys_text(keys, (int32_t)index), &id);
    return usable && id >= 0 && id < FIRST_MADE_UP_ID ? id : FIRST_MADE_UP_ID + index;
}

static int64_t pid_of(const tp_draft *draft, int64_t process)
{
    return id_of(&draft->pids, process, draft->processes.items[process].folder > 0);
}

static tp_status add_thread(builder *b, const entry *e, tp_error *err)
{
    tp_draft_track *track = e->track;
    tp_thread thread = {.pid = pid_of(b->draft, track->process),
                        .tid = id_of(&b->draft->tids, track - b->draft->tracks.items, false),
                        .role = track->role,
                        .device = e->process->device};
    TP_TEXT_SET(thread.name, "%s", track->name);
    TP_TEXT_SET(thread.process, "%s", e->process->name);
    track->thread = (int)b->threads.count;
    TP_SORT(track->spans, by_start_longest_first);
    TP_TRY(tp_list_reserve(&b->placed.items, &b->placed.capacity, track->spans.count,
                           sizeof *b->placed.items, err));
    TP_TRY(deal(b, track, false, err));
    TP_TRY(deal(b, track, true, err));
    TP_TRY(fill_lanes(b, track, &thread, err));
    drop_spans(track);
    TP_APPEND(b->threads, thread, err);
    return TP_OK;
}

static int by_departure(const void *left, const void *right)
{
    const tp_flow *a = left, *b = right;
    return a->from_ns != b->from_ns ? TP_ORDER(a->from_ns, b->from_ns)
                                    : TP_ORDER(a->to_ns, b->to_ns);
}

static bool is_selected(const tp_draft *draft, int64_t ns)
{
    return ns >= draft->from_ns && ns < draft->to_ns;
}

static tp_status add_flows(builder *b, tp_error *err)
{
    tp_draft *draft = b->draft;
    tp_trace *trace = draft->trace;
    const tp_draft_track *tracks = draft->tracks.items;
    trace->flows = draft->flows.items;
    draft->flows.items = NULL;
    for (int64_t i = 0; i < draft->flows.count; i++) {
        tp_flow flow = trace->flows[i];
        bool selected = is_selected(draft, flow.from_ns) && is_selected(draft, flow.to_ns) &&
                        tp_min(flow.from_ns, flow.to_ns) >= b->origin_ns &&
                        tp_max(flow.from_ns, flow.to_ns) <= b->end_ns;
        flow.from_thread = tracks[tracks[flow.from_thread].part_of].thread;
        flow.to_thread = tracks[tracks[flow.to_thread].part_of].thread;
        flow.from_ns -= b->origin_ns;
        flow.to_ns -= b->origin_ns;
        if (selected && flow.from_thread >= 0 && flow.to_thread >= 0)
            trace->flows[trace->flow_count++] = flow;
    }
    tp_list_sort(trace->flows, trace->flow_count, sizeof *trace->flows, by_departure);
    trace->categories = calloc((size_t)draft->categories.keys.count + 1, sizeof *trace->categories);
    if (!trace->categories)
        return TP_TRACE_NO_MEMORY(err);
    for (int i = 0; i < draft->categories.keys.count; i++, trace->category_count++)
        TP_TEXT_SET(trace->categories[i], "%s", tp_keys_text(&draft->categories, i));
    return TP_OK;
}

static int by_time(const void *left, const void *right)
{
    const tp_series_point *a = left, *b = right;
    return TP_ORDER(a->ns, b->ns);
}

/* Keeps the points within the spans' time, and before them the one that holds at its start. */
static int64_t keep_points(const builder *b, tp_draft_series *series)
{
    TP_SORT(*series, by_time);
    int64_t kept = 0;
    for (int64_t i = 0; i < series->count && series->items[i].ns <= b->end_ns; i++) {
        tp_series_point point = series->items[i];
        point.ns = tp_max(0, point.ns - b->origin_ns);
        kept = point.ns == 0 ? 0 : kept;
        series->items[kept++] = point;
    }
    return kept;
}

static tp_status add_series(builder *b, tp_error *err)
{
    tp_draft *draft = b->draft;
    tp_trace *trace = draft->trace;
    trace->series = calloc((size_t)draft->series.count + 1, sizeof *trace->series);
    if (!trace->series)
        return TP_TRACE_NO_MEMORY(err);
    for (int32_t i = 0; i < draft->series.count; i++) {
        int64_t process = draft->series_names.keys.items[i].scope;
        tp_series series = {.pid = pid_of(draft, process),
                            .point_count = keep_points(b, &draft->series.items[i]),
                            .points = draft->series.items[i].items};
        if (series.point_count == 0)
            continue;
        draft->series.items[i].items = NULL;
        TP_TEXT_SET(series.name, "%s", tp_keys_text(&draft->series_names, i));
        TP_TEXT_SET(series.process, "%s", draft->processes.items[process].name);
        trace->series[trace->series_count++] = series;
    }
    return TP_OK;
}

static tp_status build(builder *b, tp_error *err)
{
    TP_TRY(list_threads(b, err));
    if (b->entries.count == 0)
        return TP_OK;
    b->name_numbers = calloc((size_t)b->draft->names.keys.count, sizeof *b->name_numbers);
    if (!b->name_numbers)
        return TP_TRACE_NO_MEMORY(err);
    for (int64_t i = 0; i < b->entries.count; i++)
        TP_TRY(add_thread(b, &b->entries.items[i], err));
    b->draft->trace->origin_ns = b->origin_ns;
    TP_TRY(add_flows(b, err));
    return add_series(b, err);
}

tp_status tp_draft_build(tp_draft *draft, tp_timeline *timeline, tp_error *err)
{
    builder b = {.draft = draft, .origin_ns = INT64_MAX, .end_ns = INT64_MIN};
    tp_status status = build(&b, err);
    timeline->duration_ns = b.entries.count ? b.end_ns - b.origin_ns : 0;
    timeline->lanes = b.lanes.items;
    timeline->lane_count = (int)b.lanes.count;
    timeline->threads = b.threads.items;
    timeline->thread_count = (int)b.threads.count;
    timeline->names = b.names.items;
    timeline->name_count = (int)b.names.count;
    free(b.entries.items);
    free(b.name_numbers);
    free(b.devices_with_collectives.items);
    free(b.placed.items);
    tp_dealer_free(&b.dealer);
    return status == TP_OK ? tp_trace_tally_names(timeline, err) : status;
}
