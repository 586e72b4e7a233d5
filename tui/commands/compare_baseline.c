#include "tui/commands/compare_baseline.h"

#include <stdlib.h>

#include "kernels/forms/assignments.h"
#include "reports/comparison_repeats.h"

static tp_status keep_configs(void *context, const tp_opened *opened, double made_s, tp_error *err)
{
    tp_baseline *baseline = context;
    const tp_profile *profile = &opened->profile;
    (void)made_s;
    tp_settings *grown = reallocarray(
        baseline->configs, (size_t)(baseline->config_count + profile->run_count), sizeof *grown);
    if (!grown)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory: name a smaller profile");
    baseline->configs = grown;
    baseline->profile_count++;
    for (const tp_run *run = profile->runs; run < profile->runs + profile->run_count; run++) {
        if (run->source == TP_IMPORTED || run->config.count == 0)
            continue;
        int64_t number;
        TP_TRY(tp_case_index_add(&baseline->index, run, baseline->profile_count, &number, err));
        baseline->configs[number] = run->config;
        baseline->config_count = baseline->index.count;
    }
    return TP_OK;
}

tp_status tp_baseline_read(const char *path, tp_baseline *baseline, tp_error *err)
{
    tp_status status = tp_repeats_visit(path, &(tp_open_options){0},
                                        &(tp_repeats_visitor){keep_configs, baseline}, err);
    if (status == TP_OK && baseline->config_count == 0)
        status = tp_fail(err, TP_ERR_INPUT,
                         "'%.300s' has no tilings: name what `tileprof profile` saved", path);
    if (status != TP_OK)
        tp_error_prefix(err, "--configs-from");
    return status;
}

void tp_baseline_free(tp_baseline *baseline)
{
    tp_case_index_free(&baseline->index);
    free(baseline->configs);
    *baseline = (tp_baseline){0};
}

static tp_status assign(const tp_settings *config, tp_case *c, tp_error *err)
{
    for (int i = 0; i < config->count; i++)
        TP_TRY(
            tp_config_assign_param(&c->config, config->items[i].name, config->items[i].text, err));
    tp_plan plan;
    return tp_plan_init(&plan, c, err);
}

tp_status tp_baseline_apply(tp_baseline *baseline, tp_case *c, bool *found, tp_error *err)
{
    tp_plan plan;
    tp_run run;
    int64_t number;
    TP_TRY(tp_plan_init(&plan, c, err));
    tp_run_init(&run, &plan);
    TP_TRY(tp_case_index_add(&baseline->index, &run, baseline->profile_count + 1, &number, err));
    *found = number < baseline->config_count;
    const tp_status status = *found ? assign(&baseline->configs[number], c, err) : TP_OK;
    if (status != TP_OK)
        tp_error_prefix(err, "the tiling from --configs-from does not suit this build");
    return status;
}
