/* Joins the events that come in twos: beginnings and ends into spans, and ends of flows. */
#include <stdlib.h>

#include "reports/msprof/trace_draft.h"

/* How far below the innermost open span an end looks for its own name. */
enum { DEEPEST_SEARCH = 64 };

static int by_id_then_time(const void *left, const void *right)
{
    const tp_draft_mark *a = left, *b = right;
    if (a->id != b->id)
        return TP_ORDER(a->id, b->id);
    if (a->span.start_ns != b->span.start_ns)
        return TP_ORDER(a->span.start_ns, b->span.start_ns);
    return TP_ORDER(a->span.offset, b->span.offset);
}

/* A simulator's pairs need not nest, so a name counts for more than the order. */
static int64_t opener_of(const tp_draft_mark *open, int64_t depth, int32_t name)
{
    for (int64_t i = depth - 1; i >= 0 && i >= depth - DEEPEST_SEARCH; i--)
        if (open[i].span.name == name)
            return i;
    return depth - 1;
}

static tp_status pair_marks(tp_draft *draft, tp_draft_track *track, tp_error *err)
{
    TP_SORT(track->marks, by_id_then_time);
    tp_draft_mark *marks = track->marks.items; /* Those already read make room for the open ones. */
    int64_t depth = 0;
    for (int64_t i = 0; i < track->marks.count; i++) {
        const tp_draft_mark mark = marks[i];
        if (!mark.is_end) {
            marks[depth++] = mark;
        } else if (depth == 0) {
            draft->unmatched_end_count++;
        } else {
            int64_t opener = opener_of(marks, depth, mark.span.name);
            marks[opener].span.end_ns = mark.span.start_ns;
            TP_APPEND(track->spans, marks[opener].span, err);
            for (depth--; opener < depth; opener++)
                marks[opener] = marks[opener + 1];
        }
        while (depth > 0 && (i + 1 == track->marks.count || marks[i + 1].id != mark.id)) {
            marks[--depth].span.unfinished = true;
            TP_APPEND(track->spans, marks[depth].span, err);
        }
    }
    free(marks);
    track->marks.items = NULL;
    track->marks.count = track->marks.capacity = 0;
    return TP_OK;
}

/* What never ended was still open at the last that is known of its track. */
static void extend_unfinished(tp_draft_track *track)
{
    int64_t last_ns = INT64_MIN;
    for (int64_t i = 0; i < track->spans.count; i++)
        last_ns = tp_max(last_ns, track->spans.items[i].end_ns);
    for (int64_t i = 0; i < track->spans.count; i++) {
        tp_draft_span *span = &track->spans.items[i];
        if (span->unfinished && span->end_ns == span->start_ns)
            span->end_ns = last_ns;
    }
}

static int by_flow_then_time(const void *left, const void *right)
{
    const tp_draft_flow_end *a = left, *b = right;
    if (a->id != b->id)
        return TP_ORDER(a->id, b->id);
    return a->ns != b->ns ? TP_ORDER(a->ns, b->ns) : a->step - b->step;
}

static tp_status pair_flow_ends(tp_draft *draft, tp_error *err)
{
    TP_SORT(draft->flow_ends, by_flow_then_time);
    const tp_draft_flow_end *ends = draft->flow_ends.items;
    for (int64_t i = 1, count = draft->flow_ends.count; i < count; i++) {
        const tp_draft_flow_end *from = &ends[i - 1], *to = &ends[i];
        if (from->id != to->id)
            continue;
        /* The clocks of host and device differ, so a kernel may seem to precede its launch. */
        bool only_two =
            (i < 2 || ends[i - 2].id != to->id) && (i + 1 == count || to[1].id != to->id);
        if (only_two && from->step > to->step) {
            from = &ends[i];
            to = &ends[i - 1];
        }
        const tp_flow flow = {.from_ns = from->ns,
                              .to_ns = to->ns,
                              .from_thread = from->track,
                              .to_thread = to->track,
                              .category = from->category};
        if (from->step != 2 && to->step != 0)
            TP_APPEND(draft->flows, flow, err);
    }
    free(draft->flow_ends.items);
    draft->flow_ends.items = NULL;
    draft->flow_ends.count = draft->flow_ends.capacity = 0;
    return TP_OK;
}

tp_status tp_draft_pair(tp_draft *draft, tp_error *err)
{
    for (int64_t i = 0; i < draft->tracks.count; i++) {
        TP_TRY(pair_marks(draft, &draft->tracks.items[i], err));
        extend_unfinished(&draft->tracks.items[i]);
    }
    return pair_flow_ends(draft, err);
}
