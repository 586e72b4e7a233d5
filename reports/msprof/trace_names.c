/* Orders a trace's names, and ties them to the runs of the tables beside it. */
#include <stdlib.h>

#include "reports/msprof/trace_draft.h"

/* Old captures print times as doubles, whose steps at today's dates are a quarter microsecond; and
 * tables round lengths to a hundredth of one. */
enum { START_SLACK_NS = 250, LENGTH_SLACK_NS = 10 };

static int by_cost(const void *left, const void *right)
{
    const tp_span_name *a = *(tp_span_name *const *)left, *b = *(tp_span_name *const *)right;
    if ((a->run < 0) != (b->run < 0))
        return a->run < 0 ? 1 : -1;
    return a->tally.total_ns != b->tally.total_ns ? TP_ORDER(b->tally.total_ns, a->tally.total_ns)
                                                  : TP_ORDER(a, b);
}

static void put_names_in_order(tp_timeline *timeline, tp_span_name **order, int32_t *places)
{
    tp_span_name *names = timeline->names;
    int used = 0, unused = timeline->name_count;
    for (int i = 0; i < timeline->name_count; i++)
        order[names[i].tally.count + names[i].tally.unfinished > 0 ? used++ : --unused] = &names[i];
    tp_list_sort(order, used, sizeof(tp_span_name *), by_cost);
    for (int i = 0; i < timeline->name_count; i++)
        places[order[i] - names] = i;
    for (tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count; lane++)
        for (tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++)
            span->name = places[span->name];
    /* In place, since names can be most of a trace's memory. */
    for (int i = 0; i < timeline->name_count; i++)
        for (int32_t place; (place = places[i]) != i;) {
            const tp_span_name displaced = names[place];
            names[place] = names[i];
            names[i] = displaced;
            places[i] = places[place];
            places[place] = place;
        }
    timeline->name_count = used;
}

tp_status tp_trace_tally_names(tp_timeline *timeline, tp_error *err)
{
    for (int i = 0; i < timeline->name_count; i++)
        timeline->names[i].tally = (tp_tally){0};
    for (tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count; lane++)
        for (tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++) {
            const tp_tally one = tp_tally_of(span);
            tp_tally_add(&timeline->names[span->name].tally, &one);
        }
    tp_span_name **order = calloc((size_t)timeline->name_count + 1, sizeof(tp_span_name *));
    int32_t *places = calloc((size_t)timeline->name_count + 1, sizeof *places);
    bool has_room = order && places;
    if (has_room)
        put_names_in_order(timeline, order, places);
    free(order);
    free(places);
    return has_room ? TP_OK : TP_TRACE_NO_MEMORY(err);
}

static int by_start(const void *left, const void *right)
{
    const tp_trace_launch *a = left, *b = right;
    return TP_ORDER(a->start_ns, b->start_ns);
}

typedef struct {
    const tp_trace_launch *launches;
    int64_t launch_count;
    TP_LIST(tp_span_name) names;
    tp_keys pairs; /* Of an old name and a run. */
    TP_LIST(int32_t) name_of_pair;
} linker;

static int run_of(const linker *l, int64_t start_ns, int64_t length_ns)
{
    int64_t low = 0, high = l->launch_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (l->launches[middle].start_ns < start_ns - START_SLACK_NS)
            low = middle + 1;
        else
            high = middle;
    }
    int run = -1;
    int64_t least_error_ns = INT64_MAX;
    for (; low < l->launch_count && l->launches[low].start_ns <= start_ns + START_SLACK_NS &&
           least_error_ns > 0;
         low++) {
        const tp_trace_launch *launch = &l->launches[low];
        int64_t length_error_ns = llabs(launch->duration_ns - length_ns);
        if (length_error_ns > LENGTH_SLACK_NS)
            continue;
        int64_t error_ns = llabs(launch->start_ns - start_ns) + length_error_ns;
        run = error_ns < least_error_ns ? launch->run : run;
        least_error_ns = tp_min(least_error_ns, error_ns);
    }
    return run;
}

/* One kernel's launches belong to a run for each shape, so its name becomes several. */
static tp_status link_span(linker *l, int64_t origin_ns, tp_span *span, tp_error *err)
{
    if (l->names.items[span->name].activity > TP_ACTIVITY_WAIT)
        return TP_OK;
    tp_span_name name = l->names.items[span->name];
    name.run = run_of(l, origin_ns + span->start_ns, span->end_ns - span->start_ns);
    if (name.run < 0)
        return TP_OK;
    int32_t pair;
    TP_TRY(tp_keys_index(&l->pairs, (int64_t)span->name << 32 | name.run, "", &pair, err));
    if (pair == l->name_of_pair.count) {
        TP_APPEND(l->name_of_pair, (int32_t)l->names.count, err);
        TP_APPEND(l->names, name, err);
    }
    span->name = l->name_of_pair.items[pair];
    return TP_OK;
}

static tp_status link_spans(linker *l, const tp_timeline *timeline, tp_error *err)
{
    for (tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count; lane++)
        for (tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++)
            if (lane->kind == TP_LANE_CALLS)
                TP_TRY(link_span(l, timeline->trace->origin_ns, span, err));
    return TP_OK;
}

tp_status tp_trace_link(tp_timeline *timeline, tp_trace_launch *launches, int64_t launch_count,
                        tp_error *err)
{
    tp_list_sort(launches, launch_count, sizeof *launches, by_start);
    linker l = {.launches = launches,
                .launch_count = launch_count,
                .names = {timeline->names, timeline->name_count, timeline->name_count}};
    tp_status status = link_spans(&l, timeline, err);
    timeline->names = l.names.items;
    timeline->name_count = (int)l.names.count;
    tp_keys_free(&l.pairs);
    free(l.name_of_pair.items);
    return status == TP_OK ? tp_trace_tally_names(timeline, err) : status;
}
