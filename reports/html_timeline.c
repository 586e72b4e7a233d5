#include "reports/html_timeline.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/derived.h"

/* The span after the last that fits, with those from `first` on, in `grain_ns`. */
static int64_t end_of_group(const tp_lane *lane, int64_t first, int64_t grain_ns)
{
    int64_t end = first + 1;
    while (end < lane->span_count &&
           lane->spans[end].end_ns - lane->spans[first].start_ns < grain_ns)
        end++;
    return end;
}

static int64_t count_groups(const tp_timeline *timeline, int64_t grain_ns)
{
    int64_t count = 0;
    for (int i = 0; i < timeline->lane_count; i++)
        for (int64_t at = 0; at < timeline->lanes[i].span_count; count++)
            at = end_of_group(&timeline->lanes[i], at, grain_ns);
    return count;
}

/* One grain for all lanes, so that what is merged is too fine to see until the same zoom. It is the
 * least power of two that serves, and 0 when nothing need be merged. */
static int64_t choose_grain_ns(const tp_timeline *timeline, int64_t most_spans)
{
    most_spans = tp_max(most_spans, timeline->lane_count);
    if (count_groups(timeline, 0) <= most_spans)
        return 0;
    int low = 0, high = 62;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (count_groups(timeline, INT64_C(1) << middle) <= most_spans)
            high = middle;
        else
            low = middle + 1;
    }
    return INT64_C(1) << low;
}

static int64_t length_ns(const tp_span *span)
{
    return span->end_ns - span->start_ns;
}

/* Its `busy_ns` is the time that its spans cover, waits too; its name is that of the longest. */
static tp_span merge(const tp_span *first, const tp_span *end)
{
    tp_span group = {.start_ns = first->start_ns, .block = first->block, .tile = first->tile};
    const tp_span *longest = first;
    for (const tp_span *span = first; span < end; span++) {
        group.end_ns = span->end_ns;
        group.busy_ns += span->count > 1 ? span->busy_ns : length_ns(span);
        group.count += span->count;
        group.unfinished |= span->unfinished;
        longest = length_ns(span) > length_ns(longest) ? span : longest;
    }
    group.name = longest->name;
    return group;
}

/* Five bits a character, lowest first, after the sign. A character from the second half of the
 * alphabet has more after it. */
static void put_number(FILE *out, int64_t number)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t bits = number < 0 ? 1 - 2 * (uint64_t)number : 2 * (uint64_t)number;
    for (; bits >= 32; bits /= 32)
        fputc(alphabet[32 + bits % 32], out);
    fputc(alphabet[bits], out);
}

/* Only the names of the spans that are kept go into the page. */
typedef struct {
    const tp_timeline *timeline;
    int64_t grain_ns;
    int *places; /* For each of the timeline's names: its place among the kept, from 1, or 0. */
    int *kept;
    int kept_count;
} thinning;

static int keep_name(thinning *t, int name)
{
    if (t->places[name] == 0) {
        t->kept[t->kept_count++] = name;
        t->places[name] = t->kept_count;
    }
    return t->places[name] - 1;
}

static void write_spans(FILE *out, thinning *t, const tp_lane *lane)
{
    int64_t previous_end_ns = 0;
    for (int64_t first = 0, end; first < lane->span_count; first = end) {
        end = end_of_group(lane, first, t->grain_ns);
        const tp_span span = merge(&lane->spans[first], &lane->spans[end]);
        put_number(out, span.start_ns - previous_end_ns);
        put_number(out, length_ns(&span));
        put_number(out, span.count);
        if (span.count > 1)
            put_number(out, span.busy_ns);
        put_number(out, lane->kind == TP_LANE_STAGES ? span.block : keep_name(t, span.name));
        put_number(out, lane->kind == TP_LANE_STAGES ? span.tile : span.unfinished);
        previous_end_ns = span.end_ns;
    }
}

static void put_spans(const tp_json_scope *scope, thinning *t, const tp_lane *lane)
{
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    if (out)
        write_spans(out, t, lane);
    if (out && fclose(out) == 0 && text)
        tp_json_text(scope, "spans", text, 0);
    else
        scope->pass->status =
            tp_fail(scope->pass->err, TP_ERR_MEMORY, "out of memory for the page's timeline");
    free(text);
}

static void put_titles(const tp_json_scope *scope, const tp_timeline *timeline, const tp_lane *lane)
{
    tp_label group, title;
    if (lane->kind == TP_LANE_STAGES) {
        TP_TEXT_SET(group.text, "Core %d", lane->core);
        TP_TEXT_SET(title.text, "%s", lane->name);
    } else {
        const tp_thread *thread = &timeline->threads[lane->core];
        const bool follows = lane > timeline->lanes && lane[-1].core == lane->core;
        if (thread->process[0])
            TP_TEXT_SET(group.text, "%s", thread->process);
        else
            TP_TEXT_SET(group.text, "Process %" PRId64, thread->pid);
        TP_TEXT_SET(title.text, "%s", follows ? "" : thread->name);
    }
    TP_JSON_TEXT(scope, "group", group.text);
    TP_JSON_TEXT(scope, "title", title.text);
}

static void put_lane(const tp_json_scope *scope, thinning *t, const tp_lane *lane)
{
    static const char *const kinds[TP_LANE_KIND_COUNT] = {
        [TP_LANE_STAGES] = "stages", [TP_LANE_RANGES] = "ranges", [TP_LANE_CALLS] = "calls"};
    put_titles(scope, t->timeline, lane);
    tp_json_name(scope, "kind", &(int){lane->kind}, kinds, TP_LANE_KIND_COUNT);
    if (lane->kind == TP_LANE_STAGES || t->timeline->threads[lane->core].role == TP_THREAD_PIPE)
        tp_json_name(scope, "pipe", &(int){lane->pipe}, tp_pipe_names, TP_PIPE_COUNT);
    tp_json_bool(scope, "in_flight", &(bool){lane->in_flight});
    tp_json_bool(scope, "waits", &(bool){lane->waits});
    tp_json_int64(scope, "busy_ns", &(int64_t){tp_lane_total(lane).busy_ns});
    put_spans(scope, t, lane);
}

static void put_names(const tp_json_scope *scope, const thinning *t)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(scope, "names", t->kept_count, INT_MAX);
    for (int i = 0; i < t->kept_count && tp_json_list_next(&list, &item); i++) {
        tp_span_name name = t->timeline->names[t->kept[i]];
        TP_JSON_TEXT(&item, "text", name.text);
        tp_json_int(&item, "run", &name.run);
        tp_json_bool(&item, "waits", &(bool){name.activity == TP_ACTIVITY_WAIT});
    }
}

void tp_html_put_timeline(const tp_json_scope *parent, const char *key, const tp_timeline *timeline,
                          int64_t most_spans)
{
    if (timeline->lane_count == 0)
        return;
    thinning t = {.timeline = timeline, .grain_ns = choose_grain_ns(timeline, most_spans)};
    t.places = tp_json_allocate(parent, 2 * (int64_t)timeline->name_count + 1, sizeof *t.places);
    if (!t.places)
        return;
    t.kept = t.places + timeline->name_count;
    tp_json_scope scope = tp_json_object(parent, key), item;
    tp_json_int64(&scope, "duration_ns", &(int64_t){timeline->duration_ns});
    tp_json_int64(&scope, "grain_ns", &t.grain_ns);
    tp_json_bool(&scope, "totals_only", &(bool){tp_timeline_lacks_spans(timeline)});
    if (timeline->trace) {
        TP_JSON_TEXT(&scope, "warning", timeline->trace->warning);
        tp_json_int64(&scope, "flows", &timeline->trace->flow_count);
        tp_json_int(&scope, "counters", &timeline->trace->series_count);
    }
    tp_json_list list = tp_json_list_open(&scope, "lanes", timeline->lane_count, INT_MAX);
    for (int i = 0; tp_json_list_next(&list, &item); i++)
        put_lane(&item, &t, &timeline->lanes[i]);
    put_names(&scope, &t);
    free(t.places);
}
