#include "profiler/run.h"

#include <math.h>
#include <stdlib.h>

#include "core/case.h"
#include "core/machine.h"
#include "core/text.h"

const char *const tp_source_names[TP_SOURCE_COUNT] = {
    [TP_MEASURED] = "measured", [TP_MODELLED] = "modelled", [TP_IMPORTED] = "imported"};

const char *const tp_bound_names[TP_BOUND_COUNT] = {
    [TP_BOUND_MEMORY] = "memory",
    [TP_BOUND_COMPUTE] = "compute",
    [TP_BOUND_OVERHEAD] = "overhead",
    [TP_BOUND_IMBALANCE] = "imbalance",
};

const char *const tp_pipe_method_names[TP_PIPES_METHOD_COUNT] = {
    [TP_PIPES_REPLAY] = "replay", [TP_PIPES_BUSY] = "busy"};

static const char *const origin_names[] = {
    [TP_ORIGIN_HEURISTIC] = "heuristic", [TP_ORIGIN_STORED] = "stored", [TP_ORIGIN_SET] = "set"};

static const char no_roofs[] = "the machine's roofs are not measured";

tp_figure tp_figure_of(double value)
{
    return isfinite(value) ? (tp_figure){.known = true, .value = value}
                           : tp_figure_unknown("not a finite number");
}

tp_figure tp_figure_unknown(const char *why)
{
    tp_figure figure = {0};
    TP_TEXT_SET(figure.why_unknown, "%s", why);
    return figure;
}

static void add_setting(tp_settings *settings, const char *name, const char *text, bool defaulted)
{
    tp_setting *item = &settings->items[settings->count++];
    TP_TEXT_SET(item->name, "%s", name);
    TP_TEXT_SET(item->text, "%s", text);
    item->defaulted = defaulted;
}

tp_settings tp_settings_of_tiling(const tp_tiling *tiling)
{
    tp_settings settings = {0};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (tiling->value[p] != TP_AUTO)
            add_setting(&settings, tp_param_name(p), tp_param_label(p, tiling->value[p]).text,
                        false);
    return settings;
}

tp_label tp_settings_label(const tp_settings *settings)
{
    tp_label label = {""};
    for (int i = 0; i < settings->count; i++)
        tp_text_append(label.text, sizeof label.text, "%s%s=%s", i ? "," : "",
                       settings->items[i].name, settings->items[i].text);
    return label;
}

static void copy_without_data(tp_tensor *to, const tp_tensor *from, int count)
{
    for (int i = 0; i < count; i++) {
        to[i] = from[i];
        to[i].data = NULL;
    }
}

void tp_run_init(tp_run *run, const tp_plan *plan)
{
    const tp_case *c = &plan->of;
    const tp_op *op = c->config.op;
    const tp_figure untimed = tp_figure_unknown("the case was not timed");
    const tp_figure unprofiled = tp_figure_unknown("only `tileprof profile` measures it");
    const tp_figure unchecked = tp_figure_unknown("nothing was checked");
    *run = (tp_run){
        .target = "cpu",
        .source = TP_MEASURED,
        .input_count = c->input_count,
        .output_count = c->output_count,
        .config = tp_settings_of_tiling(&plan->tiling),
        .cache = "warm",
        .threads = plan->threads,
        .streaming_stores = plan->streaming,
        .tile_count = tp_figure_of((double)plan->tile_count),
        .local_bytes = tp_figure_of((double)plan->local_bytes),
        .check = {.max_abs_error = unchecked,
                  .max_ulp_error = unchecked,
                  .max_tolerance_used = unchecked},
        .core_busy = unprofiled,
        .read_gbs = untimed,
        .write_gbs = untimed,
        .gflops = untimed,
        .roof_fraction = tp_figure_unknown(no_roofs),
    };
    TP_TEXT_SET(run->op, "%s", op->name);
    TP_TEXT_SET(run->config_origin, "%s", origin_names[plan->origin]);
    TP_TEXT_SET(run->isa, "%s", tp_isa_name(plan->isa));
    copy_without_data(run->inputs, c->inputs, c->input_count);
    copy_without_data(run->outputs, c->outputs, c->output_count);
    for (int i = 0; i < tp_attr_count(op); i++)
        add_setting(&run->attrs, op->attrs[i].name,
                    tp_attr_label(op->attrs[i].type, &c->config.attrs[i]).text,
                    !c->config.attrs[i].given);
    for (int pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = unprofiled;
}

void tp_run_free(tp_run *run)
{
    tp_timeline_free(&run->timeline);
    free(run->tuning.trials);
    run->tuning.trials = NULL;
    run->tuning.trial_count = 0;
}

tp_label tp_run_label(const tp_run *run)
{
    return tp_signature_label(run->op, run->inputs, run->input_count);
}

void tp_host_describe(tp_host *host)
{
    const tp_machine *machine = tp_machine_get();
    *host = (tp_host){
        .cpu_count = tp_figure_of(machine->cpu_count),
        .default_threads = tp_figure_of(machine->default_threads),
        .dram_read_gbs = tp_figure_unknown(no_roofs),
        .fp32_gflops = tp_figure_unknown(no_roofs),
    };
    TP_TEXT_SET(host->model, "%s", machine->model);
    TP_TEXT_SET(host->isa, "%s", tp_isa_name(machine->best_isa));
    for (int level = 0; level < TP_CACHE_LEVELS; level++)
        host->cache_bytes[level] = machine->cache_bytes[level] > 0
                                       ? tp_figure_of((double)machine->cache_bytes[level])
                                       : tp_figure_unknown("the machine does not report it");
}

tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err)
{
    if (profile->run_count == profile->run_capacity) {
        int64_t capacity = tp_max(1, 2 * profile->run_capacity);
        tp_run *grown = reallocarray(profile->runs, (size_t)capacity, sizeof *grown);
        if (!grown) {
            tp_run_free(run);
            return tp_fail(err, TP_ERR_MEMORY,
                           "out of memory for results: run fewer cases at once");
        }
        profile->runs = grown;
        profile->run_capacity = capacity;
    }
    profile->runs[profile->run_count++] = *run;
    return TP_OK;
}

void tp_profile_free(tp_profile *profile)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        tp_run_free(&profile->runs[i]);
    free(profile->runs);
    *profile = (tp_profile){0};
}
