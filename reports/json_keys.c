#include "reports/json_keys.h"

#include <limits.h>
#include <math.h>

#include "core/text.h"
#include "reports/counters.h"
#include "reports/derived.h"
#include "reports/spans.h"

void tp_json_require(const tp_json_scope *scope, const char *key, bool present)
{
    if (scope->pass->reading && !present)
        tp_json_refuse(scope, key, "is missing");
}

/* NaN stands for null. */
static void map_roof(const tp_json_scope *scope, const char *key, double *value, const char *why)
{
    if (scope->pass->reading)
        *value = NAN;
    tp_json_real(TP_JSON_UNLESS(scope, !isnan(*value), why), key, value);
}

static void map_roofs(const tp_json_scope *scope, tp_roofs *roofs)
{
    tp_json_int(scope, "threads", &roofs->threads);
    TP_JSON_TEXT(scope, "isa", roofs->isa);
    tp_json_scope bandwidths = tp_json_object(scope, "bandwidth_gbs");
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++) {
        tp_json_scope mixes = tp_json_object(&bandwidths, tp_level_names[level]);
        for (int streaming = 0; streaming < 2; streaming++)
            for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++) {
                tp_label key;
                TP_TEXT_SET(key.text, "%s%s", tp_mix_names[mix], streaming ? "_streaming" : "");
                if (tp_roof_exists(level, streaming, mix))
                    map_roof(&mixes, key.text, &roofs->gbs[level][streaming][mix],
                             tp_why_no_bandwidth);
            }
    }
    map_roof(&bandwidths, "cold_read", &roofs->cold_read_gbs, tp_why_no_bandwidth);
    tp_json_scope peaks = tp_json_object(scope, "peak_gops");
    for (tp_peak peak = 0; peak < TP_PEAK_COUNT; peak++)
        map_roof(&peaks, tp_peak_names[peak], &roofs->gops[peak], tp_why_no_peak);
    tp_json_record_end(scope);
}

void tp_json_map_host(const tp_json_scope *root, tp_host *host)
{
    static const char *const cache_keys[] = {"l1d_bytes", "l2_bytes", "l3_bytes"};
    tp_json_scope machine = tp_json_record(root, "machine");
    TP_JSON_NONEMPTY_TEXT(&machine, "model", host->model, "the machine does not report it");
    TP_JSON_NONEMPTY_TEXT(&machine, "isa", host->isa, "");
    tp_json_figure(&machine, "cpu_count", &host->cpu_count);
    tp_json_figure(&machine, "default_threads", &host->default_threads);
    for (int level = 0; level < TP_COUNT(cache_keys); level++)
        tp_json_figure(&machine, cache_keys[level], &host->cache_bytes[level]);
    tp_json_scope roofs = tp_json_object(&machine, "roofs");
    tp_json_figure(&roofs, "dram_read_gbs", &host->dram_read_gbs);
    tp_json_figure(&roofs, "fp32_gflops", &host->fp32_gflops);
    if (root->pass->reading || host->roofs_count > 0) {
        tp_json_list list =
            tp_json_list_open(&roofs, "by_threads", host->roofs_count, TP_MAX_HOST_ROOFS);
        host->roofs_count = (int)list.count;
        tp_json_scope item;
        for (int i = 0; tp_json_list_next(&list, &item); i++)
            map_roofs(&item, &host->roofs[i]);
    }
    tp_json_record_end(&machine);
}

static void map_tensors(const tp_json_scope *run, const char *key, tp_tensor *tensors, int *count,
                        int most)
{
    const char *dtypes[TP_DTYPE_COUNT], *layouts[TP_LAYOUT_COUNT];
    for (tp_dtype i = 0; i < TP_DTYPE_COUNT; i++)
        dtypes[i] = tp_dtype_name(i);
    for (tp_layout i = 0; i < TP_LAYOUT_COUNT; i++)
        layouts[i] = tp_layout_name(i);
    tp_json_list list = tp_json_list_open(run, key, *count, most);
    *count = (int)list.count;
    tp_json_scope item;
    for (tp_tensor *tensor = tensors; tp_json_list_next(&list, &item); tensor++) {
        int dtype = (int)tensor->dtype, layout = (int)tensor->layout;
        tp_json_name(&item, "dtype", &dtype, dtypes, TP_DTYPE_COUNT);
        tp_json_name(&item, "layout", &layout, layouts, TP_LAYOUT_COUNT);
        tensor->dtype = (tp_dtype)dtype;
        tensor->layout = (tp_layout)layout;
        tp_json_shape(&item, "shape", tensor);
    }
}

/* Settings are keyed by their own names, so reading learns those first. */
static tp_json_scope open_settings(const tp_json_scope *parent, const char *key,
                                   tp_settings *settings)
{
    tp_json_scope scope = tp_json_object(parent, key);
    const cJSON *item = scope.pass->reading && scope.object ? scope.object->child : NULL;
    for (; item; item = item->next) {
        if (cJSON_IsNull(item))
            continue;
        if (settings->count == TP_MAX_SETTINGS) {
            tp_json_refuse(parent, key, "has more than the limit of %d keys", TP_MAX_SETTINGS);
            break;
        }
        tp_setting *setting = &settings->items[settings->count++];
        TP_TEXT_SET(setting->name, "%s", item->string);
        if (!tp_settings_find(settings, item->string))
            tp_json_refuse(&scope, item->string, "is too long a name");
    }
    return scope;
}

static void map_attrs(const tp_json_scope *run, tp_settings *attrs)
{
    tp_json_scope scope = open_settings(run, "attrs", attrs);
    for (int i = 0; i < attrs->count; i++) {
        tp_json_scope attr = tp_json_object(&scope, attrs->items[i].name);
        TP_JSON_TEXT(&attr, "value", attrs->items[i].text);
        tp_json_bool(&attr, "defaulted", &attrs->items[i].defaulted);
    }
}

void tp_json_map_config(const tp_json_scope *parent, const char *key, tp_settings *config)
{
    static const tp_param fixed[] = {TP_TILE_LENGTH, TP_BLOCK_DIM, TP_BUFFER_NUM, TP_STAGING};
    tp_json_scope scope = open_settings(parent, key, config);
    for (int i = 0; i < config->count; i++)
        tp_json_setting(&scope, config->items[i].name, &config->items[i]);
    scope.why_null = "the operator has no such parameter";
    for (int i = 0; i < TP_COUNT(fixed); i++)
        if (!tp_settings_find(config, tp_param_name(fixed[i])))
            tp_json_null(&scope, tp_param_name(fixed[i]));
}

static void map_verified(const tp_json_scope *run, tp_check *check)
{
    bool passed = check->outcome == TP_PASSED;
    if (tp_json_bool(TP_JSON_UNLESS(run, check->outcome != TP_UNCHECKED, "nothing was checked"),
                     "verified", &passed))
        check->outcome = passed ? TP_PASSED : TP_FAILED;
}

static void map_check(const tp_json_scope *run, tp_check *check)
{
    tp_json_scope scope = tp_json_object(run, "check");
    tp_json_scope counts =
        tp_json_unless(&scope, check->outcome != TP_UNCHECKED, "nothing was checked");
    bool sampled = check->checked < check->elements;
    tp_json_int64(&counts, "elements", &check->elements);
    tp_json_int64(&counts, "checked", &check->checked);
    tp_json_bool(&counts, "sampled", &sampled);
    tp_json_int64(&counts, "mismatches", &check->mismatches);
    tp_json_figure(&scope, "max_abs_error", &check->max_abs_error);
    tp_json_figure(&scope, "max_ulp_error", &check->max_ulp_error);
    tp_json_figure(&scope, "max_tolerance_used", &check->max_tolerance_used);
    TP_JSON_TEXT(&scope, "detail", check->detail);
}

void tp_json_map_duration(const tp_json_scope *parent, const char *key, tp_duration *duration)
{
    tp_json_scope scope = tp_json_object(
        TP_JSON_UNLESS(parent, duration->samples > 0, "the case was not timed"), key);
    static const char *const keys[] = {"median", "low", "high", "total"};
    double *times_us[] = {&duration->median_us, &duration->low_us, &duration->high_us,
                          &duration->total_us};
    const char *lacking = NULL;
    for (int i = 0; i < TP_COUNT(keys); i++)
        if (!tp_json_real(&scope, keys[i], times_us[i]))
            lacking = keys[i];
    bool counted = tp_json_int64(&scope, "samples", &duration->samples);
    tp_json_int64(&scope, "batch", &duration->batch);
    tp_json_bool(&scope, "converged", &duration->converged);
    /* The times and the count go together: a time that the file lacks must not show as 0. */
    if (lacking)
        tp_json_require(&scope, lacking, duration->samples == 0);
    else
        tp_json_require(&scope, "samples", counted);
}

static void map_figures(const tp_json_scope *scope, tp_run *run)
{
    static const char unprofiled[] = "the pipes were not measured";
    tp_json_scope pipes = tp_json_object(scope, "pipes");
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if (tp_run_has_pipe(run, pipe) || cJSON_HasObjectItem(pipes.object, tp_pipe_names[pipe]))
            tp_json_figure(&pipes, tp_pipe_names[pipe], &run->pipes[pipe]);
    int method = (int)run->pipe_method, bound = (int)run->bound;
    tp_json_name(TP_JSON_UNLESS(scope, method != TP_PIPES_NONE, unprofiled), "pipe_method", &method,
                 tp_pipe_method_names, TP_PIPES_METHOD_COUNT);
    tp_json_figure(scope, "core_busy", &run->core_busy);
    tp_json_figure(scope, "imbalance", &run->imbalance);
    tp_json_scope bandwidth = tp_json_object(scope, "bandwidth_gbs");
    tp_json_figure(&bandwidth, "read", &run->read_gbs);
    tp_json_figure(&bandwidth, "write", &run->write_gbs);
    tp_json_figure(scope, "gflops", &run->gflops);
    tp_json_figure(scope, "roof_fraction", &run->roof_fraction);
    tp_json_name(TP_JSON_UNLESS(scope, bound != TP_BOUND_UNKNOWN,
                                run->verdict[0] ? run->verdict : unprofiled),
                 "bound", &bound, tp_bound_names, TP_BOUND_COUNT);
    run->pipe_method = (tp_pipe_method)method;
    run->bound = (tp_bound)bound;
}

static void map_lane(const tp_json_scope *scope, tp_lane *lane)
{
    bool reading = scope->pass->reading;
    tp_span total = reading ? (tp_span){0} : tp_lane_total(lane);
    int pipe = (int)lane->pipe;
    tp_json_int(scope, "core", &lane->core);
    TP_JSON_TEXT(scope, "name", lane->name);
    tp_json_name(scope, "pipe", &pipe, tp_pipe_names, TP_PIPE_COUNT);
    tp_json_bool(scope, "in_flight", &lane->in_flight);
    tp_json_int64(scope, "start_ns", &total.start_ns);
    tp_json_int64(scope, "end_ns", &total.end_ns);
    tp_json_int64(scope, lane->in_flight ? "in_flight_ns" : "busy_ns", &total.busy_ns);
    tp_json_int64(scope, "spans", &total.count);
    tp_json_int64(scope, "first_block", &total.block);
    tp_json_int64(scope, "first_tile", &total.tile);
    if (!reading)
        return;
    if (!tp_span_is_sound(&total))
        tp_json_refuse(scope, "spans", "and the times beside it do not fit together");
    lane->pipe = (tp_pipe)pipe;
    lane->spans = tp_json_allocate(scope, 1, sizeof total);
    if (lane->spans)
        lane->spans[lane->span_count++] = total;
}

static void map_timeline(const tp_json_scope *run, tp_timeline *timeline)
{
    if (!run->pass->reading && timeline->lane_count == 0) {
        tp_json_null(TP_JSON_UNLESS(run, false, "no timeline was recorded"), "timeline");
        return;
    }
    tp_json_scope scope = tp_json_object(run, "timeline"), item;
    tp_json_int64(&scope, "duration_ns", &timeline->duration_ns);
    tp_json_list list = tp_json_list_open(&scope, "lanes", timeline->lane_count, INT_MAX);
    if (run->pass->reading && list.count > 0) {
        timeline->lanes = tp_json_allocate(run, list.count, sizeof *timeline->lanes);
        timeline->lane_count = timeline->lanes ? (int)list.count : 0;
    }
    for (int i = 0; i < timeline->lane_count && tp_json_list_next(&list, &item); i++)
        map_lane(&item, &timeline->lanes[i]);
}

void tp_json_map_run(const tp_json_scope *scope, tp_run *run)
{
    int source = (int)run->source;
    tp_json_require(scope, "op", TP_JSON_TEXT(scope, "op", run->op));
    TP_JSON_TEXT(scope, "target", run->target);
    tp_json_require(scope, "source",
                    tp_json_name(scope, "source", &source, tp_source_names, TP_SOURCE_COUNT));
    run->source = (tp_source)source;
    map_verified(scope, &run->check);
    map_tensors(scope, "inputs", run->inputs, &run->input_count, TP_MAX_INPUTS);
    map_tensors(scope, "outputs", run->outputs, &run->output_count, TP_MAX_OUTPUTS);
    map_attrs(scope, &run->attrs);
    tp_json_map_task(scope, run);

    tp_json_map_config(scope, "config", &run->config);
    TP_JSON_NONEMPTY_TEXT(scope, "config_origin", run->config_origin, "");
    TP_JSON_NONEMPTY_TEXT(scope, "isa", run->isa, "");
    TP_JSON_NONEMPTY_TEXT(scope, "cache", run->cache, "");
    tp_json_int(TP_JSON_UNLESS(scope, run->threads > 0, ""), "threads", &run->threads);
    tp_json_bool(scope, "streaming_stores", &run->streaming_stores);
    tp_json_figure(scope, "tile_count", &run->tile_count);
    tp_json_figure(scope, "local_bytes", &run->local_bytes);
    tp_json_figure(scope, "peak_bytes", &run->peak_bytes);

    map_check(scope, &run->check);
    if (!tp_json_map_unlisted(scope, run))
        tp_json_map_duration(scope, "duration_us", &run->duration);
    map_figures(scope, run);
    tp_json_map_analysis(scope, run);
    tp_json_map_counters(scope, &run->counters);
    TP_JSON_TEXT(scope, "verdict", run->verdict);
    TP_JSON_TEXT(scope, "next_command", run->next_command);
    map_timeline(scope, &run->timeline);
    tp_json_map_tuning(scope, run);
    tp_json_record_end(scope);
}
