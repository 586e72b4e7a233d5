#include <limits.h>

#include "core/text.h"
#include "reports/json_keys.h"

/* Reading allocates `*items`. */
static tp_json_list open_list(const tp_json_scope *scope, const char *key, void **items,
                              int64_t *count, size_t item_bytes)
{
    tp_json_list list = tp_json_list_open(scope, key, *count, INT_MAX);
    if (scope->pass->reading && list.count > 0) {
        *items = tp_json_allocate(scope, list.count, item_bytes);
        *count = *items ? list.count : 0;
    }
    return list;
}

/* Unlike a run's own config, these hold only the parameters that there are. */
static void map_settings(const tp_json_scope *parent, const char *key, tp_settings *settings)
{
    if (parent->pass->reading) {
        tp_json_map_config(parent, key, settings);
        return;
    }
    tp_json_scope scope = tp_json_object(parent, key);
    for (int i = 0; i < settings->count; i++)
        tp_json_setting(&scope, settings->items[i].name, &settings->items[i]);
}

static void map_trials(const tp_json_scope *run, tp_tuning *tuning)
{
    const bool reading = run->pass->reading;
    void *items = tuning->trials;
    tp_json_list list = open_list(run, "trials", &items, &tuning->trial_count, sizeof(tp_trial));
    tuning->trials = items;
    tp_json_scope item;
    for (int64_t i = 0; i < tuning->trial_count && tp_json_list_next(&list, &item); i++) {
        tp_trial *trial = &tuning->trials[i];
        map_settings(&item, "config", &trial->config);
        tp_json_require(&item, "status", TP_JSON_TEXT(&item, "status", trial->status));
        tp_json_figure(&item, "duration_us", &trial->duration_us);
        if (reading || trial->cost > 0)
            tp_json_real(&item, "cost", &trial->cost);
        if (reading || trial->samples > 0)
            tp_json_int64(&item, "samples", &trial->samples);
        tp_json_record_end(&item);
    }
}

static void map_space(const tp_json_scope *parent, tp_tuning *tuning)
{
    tp_json_scope space = tp_json_object(parent, "space"), item;
    tp_json_scope counts = tp_json_unless(&space, tuning->examined_count > 0, "");
    tp_json_real(&counts, "combinations", &tuning->combinations);
    tp_json_bool(&counts, "sampled", &tuning->sampled);
    tp_json_int64(&counts, "examined", &tuning->examined_count);
    tp_json_int64(&counts, "legal", &tuning->legal_count);
    void *items = tuning->rejections;
    tp_json_list list =
        open_list(&space, "rejected", &items, &tuning->rejection_count, sizeof(tp_rejected));
    tuning->rejections = items;
    for (int64_t i = 0; i < tuning->rejection_count && tp_json_list_next(&list, &item); i++) {
        TP_JSON_TEXT(&item, "reason", tuning->rejections[i].reason.text);
        tp_json_int64(&item, "count", &tuning->rejections[i].count);
    }
}

static void map_weights(const tp_json_scope *scope, tp_tuning *tuning)
{
    void *items = tuning->weights;
    tp_json_list list =
        open_list(scope, "importance", &items, &tuning->weight_count, sizeof(tp_parameter_weight));
    tuning->weights = items;
    tp_json_scope item;
    for (int64_t i = 0; i < tuning->weight_count && tp_json_list_next(&list, &item); i++) {
        TP_JSON_TEXT(&item, "parameter", tuning->weights[i].name);
        tp_json_figure(&item, "share", &tuning->weights[i].share);
        tp_json_record_end(&item);
    }
}

static void map_costs(const tp_json_scope *scope, tp_run *run)
{
    tp_tuning *tuning = &run->tuning;
    const bool reading = scope->pass->reading;
    tp_speedup speedup = tp_tuning_speedup(tuning, &run->duration);
    tp_json_figure(scope, "speedup", &speedup.ratio);
    tp_json_figure(scope, "speedup_low", &speedup.low);
    tp_json_figure(scope, "speedup_high", &speedup.high);
    map_settings(scope, "heuristic_config", &tuning->heuristic);
    tp_json_map_duration(scope, "heuristic_duration_us", &tuning->heuristic_duration);
    if (reading || tuning->metric[0])
        TP_JSON_TEXT(scope, "metric", tuning->metric);
    if (reading || tuning->unitless) {
        tp_json_map_duration(scope, "cost", &tuning->cost);
        tp_json_map_duration(scope, "heuristic_cost", &tuning->heuristic_cost);
        tuning->unitless = tuning->cost.samples > 0;
    }
    if (reading || tuning->recorded_best_us.known)
        tp_json_figure(scope, "recorded_best_us", &tuning->recorded_best_us);
}

static void map_outcome(const tp_json_scope *parent, tp_run *run)
{
    tp_tuning *tuning = &run->tuning;
    if (!parent->pass->reading && tuning->trial_count == 0 && !tuning->strategy[0]) {
        tp_json_null(TP_JSON_UNLESS(parent, false, "the run does not come from `tileprof tune`"),
                     "tuning");
        return;
    }
    tp_json_scope scope = tp_json_object(parent, "tuning");
    map_costs(&scope, run);
    TP_JSON_NONEMPTY_TEXT(&scope, "strategy", tuning->strategy, "");
    tp_json_int64(&scope, "seed", &tuning->seed);
    TP_JSON_NONEMPTY_TEXT(&scope, "ended_by", tuning->ended_by, "");
    tp_json_int64(&scope, "resumed_trials", &tuning->resumed_count);
    map_space(&scope, tuning);
    map_weights(&scope, tuning);
}

void tp_json_map_tuning(const tp_json_scope *scope, tp_run *run)
{
    map_outcome(scope, run);
    map_trials(scope, &run->tuning);
}
