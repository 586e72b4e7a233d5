/* What explains a run's duration: how it was timed, its roofline, its metrics and the advice. */
#include <inttypes.h>

#include "core/text.h"
#include "reports/json_keys.h"

enum { MOST_ITEMS = 256 };

static void map_timing(const tp_json_scope *run, tp_duration *duration)
{
    tp_json_scope scope = tp_json_object(
        TP_JSON_UNLESS(run, duration->samples > 0, "the case was not timed"), "timing");
    bool noisy = tp_duration_is_noisy(duration);
    tp_json_int64(&scope, "warm_up_runs", &duration->warm_up_runs);
    tp_json_bool(&scope, "warmed_up", &duration->warmed_up);
    tp_json_real(TP_JSON_UNLESS(&scope, duration->samples >= TP_FEWEST_FOR_DRIFT,
                                "there are too few samples"),
                 "drift", &duration->drift);
    tp_json_bool(&scope, "noisy", &noisy);
}

static void map_roofline(const tp_json_scope *run, tp_roofline *line)
{
    tp_json_scope scope = tp_json_object(run, "roofline");
    tp_json_scope placed = tp_json_unless(&scope, line->level[0], line->gbs.why_unknown);
    TP_JSON_TEXT(&placed, "level", line->level);
    tp_json_int(&placed, "cores", &line->cores);
    tp_json_figure(&scope, "held", &line->held);
    tp_json_figure(&scope, "gbs", &line->gbs);
    tp_json_figure(&scope, "gflops", &line->gflops);
    tp_json_figure(&scope, "intensity", &line->intensity);
    tp_json_figure(&scope, "all_threads_gbs", &line->all_threads_gbs);
    tp_json_figure(&scope, "half_cores_gbs", &line->half_cores_gbs);
}

static void map_metric(const tp_json_scope *scope, tp_metric *metric, int64_t *block_count)
{
    int group = (int)metric->group;
    int64_t count = *block_count;
    tp_json_name(scope, "group", &group, tp_metric_group_names, TP_METRIC_GROUP_COUNT);
    metric->group = (tp_metric_group)group;
    TP_JSON_TEXT(scope, "name", metric->name);
    tp_json_figure(scope, "total", &metric->total);
    tp_json_reals(TP_JSON_UNLESS(scope, metric->blocks, metric->why_no_blocks), "blocks",
                  &metric->blocks, &count);
    if (scope->pass->reading && !metric->blocks) {
        tp_figure none = {0};
        tp_json_figure(scope, "blocks", &none);
        TP_TEXT_SET(metric->why_no_blocks, "%s", none.why_unknown);
    } else if (*block_count != 0 && count != *block_count) {
        tp_json_refuse(scope, "blocks", "has %" PRId64 " items, unlike the metrics before it",
                       count);
    } else {
        *block_count = count;
    }
    tp_json_record_end(scope);
}

static void map_metrics(const tp_json_scope *run, tp_metrics *metrics)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(run, "metrics", metrics->count, MOST_ITEMS);
    if (run->pass->reading && list.count > 0) {
        metrics->items = tp_json_allocate(run, list.count, sizeof *metrics->items);
        metrics->count = metrics->items ? (int)list.count : 0;
    }
    for (int i = 0; i < metrics->count && tp_json_list_next(&list, &item); i++)
        map_metric(&item, &metrics->items[i], &metrics->block_count);
}

static void map_advice(const tp_json_scope *scope, tp_run *run)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(scope, "advice", run->advice_count, MOST_ITEMS);
    if (scope->pass->reading && list.count > 0) {
        run->advice = tp_json_allocate(scope, list.count, sizeof *run->advice);
        run->advice_count = run->advice ? (int)list.count : 0;
    }
    for (int i = 0; i < run->advice_count && tp_json_list_next(&list, &item); i++) {
        tp_advice *advice = &run->advice[i];
        TP_JSON_TEXT(&item, "rule", advice->rule);
        TP_JSON_TEXT(&item, "evidence", advice->evidence);
        tp_json_figure(&item, "max_speedup_modelled", &advice->max_speedup);
        TP_JSON_TEXT(&item, "command", advice->command);
        tp_json_record_end(&item);
    }
}

void tp_json_map_analysis(const tp_json_scope *scope, tp_run *run)
{
    map_timing(scope, &run->duration);
    map_roofline(scope, &run->roofline);
    map_metrics(scope, &run->metrics);
    map_advice(scope, run);
}
