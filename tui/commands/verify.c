#include "profiler/verify.h"
#include "tui/commands/batch.h"

static tp_status verify_case(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    tp_plan plan;
    return tp_batch_check(current, TP_EFFORT_VERIFY, &plan, run, err);
}

static tp_exit run_verify(const tp_arguments *arguments)
{
    static const tp_batch_job job = {.plans_from_store = true, .run_case = verify_case};
    return tp_batch_run(&job, arguments);
}

const tp_command tp_verify_command = {
    .name = "verify",
    .summary = "Check an operator's results against its float64 reference",
    .operand = "WHAT",
    .details = TP_BATCH_DETAILS
    "Every element checked must pass. A very large case is checked on a sample, and\n"
    "the result says so. The exit status is 1 if any case fails.\n",
    .options = TP_BATCH_OPTIONS | TP_OPTION_BIT(TP_OPTION_SAVE),
    .examples =
        {
            {.purpose = "Awkward row lengths",
             .arguments = "SoftmaxV2 --shape 8xN --dim N=1,17,4099 --dtype bfloat16"},
            {.purpose = "A transposed operand",
             .arguments = "MatMul --shape 17x200 --shape 19x200 --attr transpose_x2=true"},
            {.purpose = "A raw dump, keeping the result",
             .arguments = "Tanh --input x.bin --shape 8x2048 --dtype fp16 --save results"},
            {.purpose = "A folder of ATC single-op files", .arguments = "cases/"},
        },
    .run = run_verify,
};
