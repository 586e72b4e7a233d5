#include "profiler/advice_command.h"

#include <string.h>

#include "core/text.h"

#define APPEND(advice, ...) tp_text_append((advice)->command, sizeof(advice)->command, __VA_ARGS__)

static void append_case(tp_advice *advice, const tp_run *run, const tp_change *change)
{
    /* Inputs that repeat the first are derived from it, and a longer first one needs them to be. */
    int count = run->input_count;
    bool repeats = true;
    for (int i = 1; i < count; i++)
        repeats &= tp_tensor_same_shape(&run->inputs[i], &run->inputs[0]);
    for (int i = 0; i < (repeats || change->batch ? 1 : count); i++) {
        tp_tensor input = run->inputs[i];
        if (change->batch)
            input.shape[0] *= change->batch;
        if (input.dtype != TP_UNDEFINED)
            APPEND(advice, " --shape %s", tp_shape_label(&input).text);
    }
    const tp_dtype dtype = change->dtype ? change->dtype : run->inputs[0].dtype;
    if (dtype != TP_FLOAT32)
        APPEND(advice, " --dtype %s", tp_dtype_name(dtype));
    /* With several inputs, attributes that are left out may be derived rather than defaulted. */
    for (int i = 0; i < run->attrs.count; i++) {
        const tp_setting *attr = &run->attrs.items[i];
        if (!attr->defaulted || (count > 1 && strstr(attr->name, "axis")))
            APPEND(advice, " --attr %s=%s", attr->name, attr->text);
    }
}

static void append_tiling(tp_advice *advice, const tp_run *run, const tp_change *change)
{
    if (!change->param)
        return;
    APPEND(advice, " --set %s=%s", change->param, change->value.text);
    /* The heuristic refits its own choices to the change; anyone else's are kept. */
    if (change->frees_tiles || strcmp(run->config_origin, "heuristic") == 0)
        return;
    for (int i = 0; i < run->config.count; i++)
        if (strcmp(run->config.items[i].name, change->param) != 0)
            APPEND(advice, ",%s=%s", run->config.items[i].name, run->config.items[i].text);
}

void tp_advice_set_command(tp_advice *advice, const tp_run *run, const tp_host *host,
                           const tp_change *change)
{
    /* Tuning again would find the same, so what is left is to look closer. */
    const bool tuned = change->tunes && strcmp(run->config_origin, "stored") == 0;
    TP_TEXT_SET(advice->command, "tileprof %s %s", change->tunes && !tuned ? "tune" : "profile",
                run->op);
    append_case(advice, run, change);
    append_tiling(advice, run, change);
    const int threads = change->threads ? change->threads : run->threads;
    if (!host->default_threads.known || threads != (int)host->default_threads.value)
        APPEND(advice, " --threads %d", threads);
    if (strcmp(run->cache, "cold") == 0)
        APPEND(advice, " --cache cold");
    if (tuned)
        APPEND(advice, " --aic-metrics Default");
    if (strlen(advice->command) == sizeof advice->command - 1)
        advice->command[0] = '\0';
}
