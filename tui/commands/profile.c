#include "profiler/measure.h"
#include "profiler/verify.h"
#include "tui/commands/batch.h"
#include "tui/commands/next.h"

static tp_status profile_case(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    tp_plan plan;
    TP_TRY(tp_batch_check(current, TP_EFFORT_PROFILE, &plan, run, err));
    if (run->check.outcome == TP_FAILED) {
        tp_next_on_same_cases(run, &tp_verify_command, current->arguments, 0);
        return TP_OK;
    }
    TP_TRY(tp_measure(current->workload, &plan, run, err));
    if (plan.origin == TP_ORIGIN_STORED)
        tp_next_view(run, current->arguments);
    else
        tp_next_on_same_cases(run, &tp_tune_command, current->arguments,
                              TP_OPTION_BIT(TP_OPTION_SET));
    return TP_OK;
}

static tp_exit run_profile(const tp_arguments *arguments)
{
    static const tp_batch_job job = {
        .plans_from_store = true, .saves_profile = true, .run_case = profile_case};
    return tp_batch_run(&job, arguments);
}

const tp_command tp_profile_command = {
    .name = "profile",
    .summary = "Check an operator, time it, and show what limits it",
    .operand = "WHAT",
    .details = TP_BATCH_DETAILS
    "The tiling is what --set fixes, else the stored best, else a heuristic's. A case\n"
    "that fails its check is not timed. The profile is saved for `view` and `report`.\n",
    .options = TP_BATCH_OPTIONS | TP_OPTION_BIT(TP_OPTION_SAVE) | TP_OPTION_BIT(TP_OPTION_OUTPUT),
    .examples =
        {
            {.purpose = "One operator on random data",
             .arguments = "Add --shape 1024x1024 --dtype float16"},
            {.purpose = "Three batch sizes",
             .arguments = "LayerNorm --shape Bx4096 --dim B=1,8,64"},
            {.purpose = "A tiling of your own",
             .arguments = "Sigmoid --shape 1024x1024 --set staging=copy,buffer_num=2"},
            {.purpose = "Your own data, keeping the result",
             .arguments = "MatMul --input a.npy --input b.npy --save results"},
            {.purpose = "Every operator in an ATC single-op file, as JSON",
             .arguments = "op_list.json --json"},
        },
    .run = run_profile,
};
