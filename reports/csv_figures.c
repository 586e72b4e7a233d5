#include "reports/csv_figures.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "reports/derived.h"

#define BIT(pipe) (1U << TP_PIPE_##pipe)

const char *const tp_task_columns[TP_TASK_TEXT_COUNT] = {
    [TP_TASK_NAME] = "Op Name|Name|kernel_name",
    [TP_TASK_CORE] = "Task Type|Accelerator Core|kernel_type",
    [TP_TASK_INPUT_SHAPES] = "Input Shapes",
    [TP_TASK_INPUT_TYPES] = "Input Data Types",
    [TP_TASK_INPUT_FORMATS] = "Input Formats",
    [TP_TASK_OUTPUT_SHAPES] = "Output Shapes",
    [TP_TASK_OUTPUT_TYPES] = "Output Data Types",
    [TP_TASK_OUTPUT_FORMATS] = "Output Formats",
};

const tp_core_column tp_core_columns[TP_CORE_KIND_COUNT] = {
    [TP_CORE_CUBE] = {"aic_", "aicore_time(us)", ~BIT(VECTOR)},
    [TP_CORE_VECTOR] = {"aiv_", "aiv_time(us)", BIT(VECTOR) | BIT(SCALAR) | BIT(MTE2) | BIT(MTE3)},
    [TP_CORE_UNSPLIT] = {"", "aicore_time(us)", ~0U},
};

const char *const tp_pipe_columns[TP_PIPE_COUNT] = {
    [TP_PIPE_MTE2] = "mte2",       [TP_PIPE_VECTOR] = "vec",    [TP_PIPE_CUBE] = "mac",
    [TP_PIPE_MTE3] = "mte3",       [TP_PIPE_SCALAR] = "scalar", [TP_PIPE_MTE1] = "mte1",
    [TP_PIPE_FIXPIPE] = "fixpipe",
};

tp_label tp_block_column(tp_core_kind kind, tp_pipe pipe, const char *ending)
{
    tp_label name;
    TP_TEXT_SET(name.text, "%s%s_%s", tp_core_columns[kind].prefix,
                pipe == TP_PIPE_CUBE ? "cube" : tp_pipe_columns[pipe], ending);
    return name;
}

const tp_metric *tp_metrics_named(const tp_metrics *metrics, const char *name)
{
    for (int i = 0; i < metrics->count; i++)
        if (strcasecmp(metrics->items[i].name, name) == 0)
            return &metrics->items[i];
    return NULL;
}

typedef enum { TEXT, FIGURE, REAL, COUNT, FLAG } form;
typedef enum { ALWAYS, IF_TIMED, IF_CHECKED } condition;

#define FIELD(member) offsetof(tp_run, member), sizeof(((tp_run *)0)->member)

/* The bandwidths are not msprof's *_bw(GB/s), whose GB is 2^30 bytes. */
static const struct {
    const char *column;
    form form;
    condition condition;
    size_t offset, size;
} fields[] = {
    {"target", TEXT, ALWAYS, FIELD(target)},
    {"duration_low(us)", REAL, IF_TIMED, FIELD(duration.low_us)},
    {"duration_high(us)", REAL, IF_TIMED, FIELD(duration.high_us)},
    {"duration_total(us)", REAL, IF_TIMED, FIELD(duration.total_us)},
    {"samples", COUNT, IF_TIMED, FIELD(duration.samples)},
    {"batch", COUNT, IF_TIMED, FIELD(duration.batch)},
    {"drift", REAL, IF_TIMED, FIELD(duration.drift)},
    {"converged", FLAG, IF_TIMED, FIELD(duration.converged)},
    {"cache", TEXT, ALWAYS, FIELD(cache)},
    {"core_busy", FIGURE, ALWAYS, FIELD(core_busy)},
    {"imbalance", FIGURE, ALWAYS, FIELD(imbalance)},
    {"read_gbs", FIGURE, ALWAYS, FIELD(read_gbs)},
    {"write_gbs", FIGURE, ALWAYS, FIELD(write_gbs)},
    {"gflops", FIGURE, ALWAYS, FIELD(gflops)},
    {"intensity", FIGURE, ALWAYS, FIELD(roofline.intensity)},
    {"roof_fraction", FIGURE, ALWAYS, FIELD(roof_fraction)},
    {"roof_level", TEXT, ALWAYS, FIELD(roofline.level)},
    {"roof_gbs", FIGURE, ALWAYS, FIELD(roofline.gbs)},
    {"roof_gflops", FIGURE, ALWAYS, FIELD(roofline.gflops)},
    {"elements", COUNT, IF_CHECKED, FIELD(check.elements)},
    {"checked", COUNT, IF_CHECKED, FIELD(check.checked)},
    {"mismatches", COUNT, IF_CHECKED, FIELD(check.mismatches)},
    {"max_abs_error", FIGURE, ALWAYS, FIELD(check.max_abs_error)},
    {"max_ulp_error", FIGURE, ALWAYS, FIELD(check.max_ulp_error)},
    {"max_tolerance_used", FIGURE, ALWAYS, FIELD(check.max_tolerance_used)},
    {"tile_count", FIGURE, ALWAYS, FIELD(tile_count)},
    {"local_bytes", FIGURE, ALWAYS, FIELD(local_bytes)},
    {"peak_bytes", FIGURE, ALWAYS, FIELD(peak_bytes)},
    {"config_origin", TEXT, ALWAYS, FIELD(config_origin)},
    {"isa", TEXT, ALWAYS, FIELD(isa)},
    {"verdict", TEXT, ALWAYS, FIELD(verdict)},
};

static const char *const flag_names[] = {"false", "true"};

static void put_flag(tp_csv_row *row, const char *column, bool known, bool value)
{
    tp_csv_put_text(row, column, known ? flag_names[value] : NULL);
}

static void put_field(tp_csv_row *row, const tp_run *run, int field)
{
    const void *member = (const char *)run + fields[field].offset;
    const char *column = fields[field].column;
    const bool known = fields[field].condition == IF_TIMED ? run->duration.samples > 0
                                                           : run->check.outcome != TP_UNCHECKED;
    switch (fields[field].form) {
    case TEXT:
        tp_csv_put_text(row, column, member);
        break;
    case FIGURE:
        tp_csv_put_figure(row, column, member);
        break;
    case REAL:
        tp_csv_put_exact(row, column, known ? *(const double *)member : NAN);
        break;
    case COUNT:
        tp_csv_put_number(row, column, known, (double)*(const int64_t *)member);
        break;
    case FLAG:
        put_flag(row, column, known, *(const bool *)member);
    }
}

static tp_label ratio_column(tp_pipe pipe)
{
    tp_label name;
    TP_TEXT_SET(name.text, "%s_ratio", tp_pipe_columns[pipe]);
    return name;
}

void tp_csv_put_figures(tp_csv_row *row, const tp_run *run, unsigned pipes)
{
    const tp_check *check = &run->check;
    const bool checked = check->outcome != TP_UNCHECKED;
    tp_csv_put_text(row, "source", tp_source_names[run->source]);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if (pipes >> pipe & 1)
            tp_csv_put_figure(row, ratio_column(pipe).text, &run->pipes[pipe]);
    tp_csv_put_text(row, "pipe_method", tp_pipe_method_names[run->pipe_method]);
    tp_csv_put_text(row, "bound", tp_bound_names[run->bound]);
    if (row->is_brief) {
        tp_csv_put_text(row, "target", run->target);
        tp_csv_put_figure(row, "read_gbs", &run->read_gbs);
        tp_csv_put_figure(row, "write_gbs", &run->write_gbs);
        tp_csv_put_exact(row, "operations", run->task.operations > 0 ? run->task.operations : NAN);
        return;
    }
    put_flag(row, "verified", checked, check->outcome == TP_PASSED);
    put_flag(row, "check_sampled", checked, check->checked < check->elements);
    for (int field = 0; field < TP_COUNT(fields); field++)
        put_field(row, run, field);
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (p != TP_BLOCK_DIM)
            tp_csv_put_text(row, tp_param_name(p),
                            tp_settings_find(&run->config, tp_param_name(p)));
    tp_csv_put_number(row, "threads", run->threads > 0, run->threads);
    tp_csv_put_number(row, "roof_cores", run->roofline.cores > 0, run->roofline.cores);
    char attrs[sizeof run->attrs] = "";
    for (int i = 0; i < run->attrs.count; i++)
        tp_text_append(attrs, sizeof attrs, "%s%s=%s", i ? ";" : "", run->attrs.items[i].name,
                       run->attrs.items[i].text);
    tp_csv_put_text(row, "attributes", attrs);
    tp_csv_put_number(row, "trials", run->tuning.trial_count > 0, (double)run->tuning.trial_count);
    tp_csv_put_figure(row, "speedup", (const tp_figure[]){tp_run_speedup(run)});
}

static const char *text_at(tp_sheet *sheet, const char *column)
{
    return tp_sheet_text(sheet, tp_sheet_column(sheet, column));
}

static tp_figure figure_at(tp_sheet *sheet, const char *column)
{
    return tp_figure_or(tp_sheet_real(sheet, tp_sheet_column(sheet, column)),
                        "the table does not give it");
}

/* The index of the cell's text among `names`, or `missing`. */
static int name_at(tp_sheet *sheet, const char *column, const char *const *names, int count,
                   int missing)
{
    const char *text = text_at(sheet, column);
    const int index = text ? tp_name_index(text, names, count) : missing;
    if (text && index < 0)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "%s is '%.40s', which tileprof " TP_VERSION " does not know: correct it, "
                        "or use a newer tileprof",
                        column, text);
    return index < 0 ? missing : index;
}

static int64_t count_at(tp_sheet *sheet, const char *column, int64_t most)
{
    return tp_min(most, tp_max(0, tp_sheet_integer(sheet, tp_sheet_column(sheet, column))));
}

static void take_field(tp_sheet *sheet, tp_run *run, int field)
{
    void *member = (char *)run + fields[field].offset;
    const char *column = fields[field].column;
    switch (fields[field].form) {
    case TEXT:
        snprintf(member, fields[field].size, "%s", text_at(sheet, column) ?: "");
        break;
    case FIGURE:
        *(tp_figure *)member = figure_at(sheet, column);
        break;
    case REAL:
        *(double *)member = figure_at(sheet, column).value;
        break;
    case COUNT:
        *(int64_t *)member = count_at(sheet, column, INT64_MAX);
        break;
    case FLAG:
        *(bool *)member = name_at(sheet, column, flag_names, TP_COUNT(flag_names), false);
    }
}

static void take_settings(tp_sheet *sheet, tp_run *run)
{
    const tp_setting blocks = run->config.items[0];
    run->config.count = 0;
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        const char *text = p == TP_BLOCK_DIM ? blocks.text : text_at(sheet, tp_param_name(p));
        if (text && *text)
            tp_settings_add(&run->config, tp_param_name(p), text, false);
    }
    char *attrs = strdup(text_at(sheet, "attributes") ?: ""), *rest = attrs;
    for (char *value; rest && run->attrs.count < TP_MAX_SETTINGS && (value = strsep(&rest, ";"));) {
        const char *name = strsep(&value, "=");
        if (value)
            tp_settings_add(&run->attrs, name, value, false);
    }
    if (!attrs)
        tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
    free(attrs);
}

void tp_csv_take_figures(tp_sheet *sheet, tp_run *run)
{
    static const tp_outcome outcomes[] = {TP_FAILED, TP_PASSED, TP_UNCHECKED};
    run->source = name_at(sheet, "source", tp_source_names, TP_SOURCE_COUNT, TP_IMPORTED);
    run->bound = name_at(sheet, "bound", tp_bound_names, TP_BOUND_COUNT, TP_BOUND_UNKNOWN);
    run->pipe_method =
        name_at(sheet, "pipe_method", tp_pipe_method_names, TP_PIPES_METHOD_COUNT, TP_PIPES_NONE);
    run->check.outcome = outcomes[name_at(sheet, "verified", flag_names, TP_COUNT(flag_names), 2)];
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = figure_at(sheet, ratio_column(pipe).text);
    for (int field = 0; field < TP_COUNT(fields); field++)
        take_field(sheet, run, field);
    take_settings(sheet, run);
    run->threads = (int)count_at(sheet, "threads", INT32_MAX);
    run->roofline.cores = (int)count_at(sheet, "roof_cores", INT32_MAX);
    const tp_figure median = figure_at(sheet, "replay_duration(us)|Task Duration(us)");
    run->duration.median_us = median.value;
    if (!median.known)
        run->duration = (tp_duration){0};
    if (run->source != TP_IMPORTED)
        tp_task_free(&run->task);
}
