#include <string.h>

#include "core/text.h"
#include "profiler/verify.h"
#include "reports/comparison.h"
#include "tui/commands/application.h"
#include "tui/commands/batch.h"
#include "tui/commands/compare_baseline.h"
#include "tui/commands/measuring.h"
#include "tui/commands/next.h"

typedef struct {
    tp_measure_options measuring;
    const char *baseline_path; /* NULL without --configs-from. */
    tp_baseline baseline;
} profiling;

static tp_status check_and_measure(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    const profiling *p = current->context;
    tp_plan plan;
    TP_TRY(tp_batch_check(current, TP_EFFORT_PROFILE, &plan, run, err));
    if (run->check.outcome == TP_FAILED) {
        tp_next_on_same_cases(run, &tp_verify_command, current->arguments, 0);
        return TP_OK;
    }
    TP_TRY(tp_measure(current->workload, &plan, &p->measuring, current->host, run, err));
    if (plan.origin == TP_ORIGIN_STORED)
        tp_next_view(run, current->arguments);
    else
        tp_next_on_same_cases(run, &tp_tune_command, current->arguments,
                              TP_OPTION_BIT(TP_OPTION_SET));
    /* One command to tune is enough, and this one keeps the user's store and inputs. */
    for (int i = 0; i < run->advice_count; i++)
        if (strstr(run->advice[i].command, "tileprof tune ") &&
            strlen(run->next_command) < sizeof run->advice[i].command)
            TP_TEXT_SET(run->advice[i].command, "%s", run->next_command);
    return TP_OK;
}

static tp_status profile_case(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    profiling *p = current->context;
    if (!p->baseline_path)
        return check_and_measure(current, run, err);
    /* The same memory, under the baseline's tiling. */
    tp_workload workload = *current->workload;
    tp_batch_case retiled = *current;
    retiled.workload = &workload;
    bool found;
    TP_TRY(tp_baseline_apply(&p->baseline, &workload.of, &found, err));
    if (!found)
        tp_console_note("warning: %s does not have %s, which gets its usual tiling",
                        p->baseline_path, tp_case_label(&workload.of).text);
    TP_TRY(check_and_measure(&retiled, run, err));
    if (found)
        TP_TEXT_SET(run->config_origin, TP_BASELINE_ORIGIN);
    return TP_OK;
}

static tp_status read_options(const tp_arguments *arguments, void *context, tp_error *err)
{
    profiling *p = context;
    static const tp_option for_programs[] = {TP_OPTION_KERNEL_NAME, TP_OPTION_LAUNCH_COUNT,
                                             TP_OPTION_LAUNCH_SKIP};
    for (int i = 0; i < TP_COUNT(for_programs); i++)
        if (tp_option_given(arguments, for_programs[i]))
            return tp_fail(
                err, TP_ERR_INPUT,
                "%s chooses among a program's calls: give --application, or leave it out",
                tp_options[for_programs[i]].name);
    TP_TRY(tp_measuring_read(arguments, &p->measuring, err));
    if (!p->baseline_path)
        return TP_OK;
    if (tp_option_given(arguments, TP_OPTION_SET))
        return tp_fail(err, TP_ERR_INPUT, "--configs-from and --set both fix the tiling: keep one");
    return tp_baseline_read(p->baseline_path, &p->baseline, err);
}

static tp_exit run_profile(const tp_arguments *arguments)
{
    if (tp_option_given(arguments, TP_OPTION_APPLICATION))
        return tp_application_run(arguments);
    profiling p = {.baseline_path = tp_option_text(arguments, TP_OPTION_CONFIGS_FROM)};
    const tp_batch_job job = {.plans_from_store = true,
                              .saves_profile = true,
                              .context = &p,
                              .prepare = read_options,
                              .run_case = profile_case};
    const tp_exit status = tp_batch_run(&job, arguments);
    tp_baseline_free(&p.baseline);
    return status;
}

const tp_command tp_profile_command = {
    .name = "profile",
    .summary = "Check an operator, time it, and show what limits it",
    .operand = "[WHAT]",
    .details = TP_BATCH_DETAILS
    "The tiling is what --set or --configs-from fixes, else the stored best, else a\n"
    "heuristic's. A case that fails its check is not timed. The profile is saved for\n"
    "`view`, `report` and `compare`.\n",
    .options = TP_BATCH_OPTIONS | TP_OPTION_BIT(TP_OPTION_SAVE) | TP_OPTION_BIT(TP_OPTION_OUTPUT) |
               TP_OPTION_BIT(TP_OPTION_CACHE) | TP_OPTION_BIT(TP_OPTION_WARM_UP) |
               TP_OPTION_BIT(TP_OPTION_METRICS) | TP_OPTION_BIT(TP_OPTION_EVENTS) |
               TP_OPTION_BIT(TP_OPTION_TARGET) | TP_OPTION_BIT(TP_OPTION_APPLICATION) |
               TP_OPTION_BIT(TP_OPTION_KERNEL_NAME) | TP_OPTION_BIT(TP_OPTION_LAUNCH_COUNT) |
               TP_OPTION_BIT(TP_OPTION_LAUNCH_SKIP) | TP_OPTION_BIT(TP_OPTION_CONFIGS_FROM),
    .examples =
        {
            {.purpose = "One operator on random data",
             .arguments = "Add --shape 1024x1024 --dtype float16"},
            {.purpose = "Three batch sizes, with tables by block, from cold caches",
             .arguments =
                 "LayerNorm --shape Bx4096 --dim B=1,8,64 --aic-metrics Memory --cache cold"},
            {.purpose = "A tiling of your own",
             .arguments = "Sigmoid --shape 1024x1024 --set staging=copy,buffer_num=2"},
            {.purpose = "Your own data, keeping the result",
             .arguments = "MatMul --input a.npy --input b.npy --save results"},
            {.purpose = "Every operator in an ATC single-op file, as JSON",
             .arguments = "op_list.json --json"},
            {.purpose = "Every operator call of a program linked with the library",
             .arguments = "--application=\"./app args\""},
        },
    .run = run_profile,
};
