#include "profiler/run.h"

#include <stdlib.h>

#include "core/case.h"
#include "core/launch.h"
#include "core/machine.h"
#include "core/text.h"
#include "profiler/imported.h"
#include "profiler/traffic.h"

const char *const tp_source_names[TP_SOURCE_COUNT] = {
    [TP_MEASURED] = "measured", [TP_MODELLED] = "modelled", [TP_IMPORTED] = "imported"};

const char *const tp_work_names[TP_WORK_COUNT] = {[TP_WORK_COMPUTE] = "compute",
                                                  [TP_WORK_COMMUNICATION] = "communication",
                                                  [TP_WORK_WAIT] = "wait"};

const char *const tp_bound_names[TP_BOUND_COUNT] = {
    [TP_BOUND_MEMORY] = "memory",
    [TP_BOUND_COMPUTE] = "compute",
    [TP_BOUND_OVERHEAD] = "overhead",
    [TP_BOUND_IMBALANCE] = "imbalance",
};

const char *const tp_pipe_method_names[TP_PIPES_METHOD_COUNT] = {
    [TP_PIPES_REPLAY] = "replay", [TP_PIPES_BUSY] = "busy"};

static const char *const origin_names[] = {[TP_ORIGIN_HEURISTIC] = "heuristic",
                                           [TP_ORIGIN_STORED] = "stored",
                                           [TP_ORIGIN_SET] = "set",
                                           [TP_ORIGIN_BORROWED] = "borrowed"};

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
        .roof_fraction = unprofiled,
        .imbalance = unprofiled,
        .roofline = {.held = unprofiled,
                     .gbs = unprofiled,
                     .gflops = unprofiled,
                     .intensity = unprofiled,
                     .all_threads_gbs = unprofiled,
                     .half_cores_gbs = unprofiled},
        .peak_bytes =
            tp_figure_of((double)(tp_plan_traffic(plan).bytes + tp_launch_scratch_bytes(plan))),
    };
    TP_TEXT_SET(run->op, "%s", op->name);
    TP_TEXT_SET(run->config_origin, "%s", origin_names[plan->origin]);
    TP_TEXT_SET(run->isa, "%s", tp_isa_name(plan->isa));
    copy_without_data(run->inputs, c->inputs, c->input_count);
    copy_without_data(run->outputs, c->outputs, c->output_count);
    for (int i = 0; i < tp_attr_count(op); i++)
        tp_settings_add(&run->attrs, op->attrs[i].name,
                        tp_attr_label(op->attrs[i].type, &c->config.attrs[i]).text,
                        !c->config.attrs[i].given);
    for (int pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = unprofiled;
}

void tp_task_free(tp_task *task)
{
    for (tp_task_text text = 0; text < TP_TASK_TEXT_COUNT; text++)
        free(task->texts[text]);
    *task = (tp_task){0};
}

const char *tp_task_core_name(const tp_task *task)
{
    static const char *const names[TP_WORK_COUNT] = {
        [TP_WORK_COMMUNICATION] = "COMMUNICATION", [TP_WORK_WAIT] = "WAIT"};
    return task->texts[TP_TASK_CORE] ? task->texts[TP_TASK_CORE] : names[task->work];
}

void tp_run_free(tp_run *run)
{
    tp_timeline_free(&run->timeline);
    tp_tuning_free(&run->tuning);
    tp_metrics_free(&run->metrics);
    tp_counters_free(&run->counters);
    tp_task_free(&run->task);
    free(run->advice);
    run->advice = NULL;
    run->advice_count = 0;
}

tp_label tp_run_label(const tp_run *run)
{
    if (run->task.texts[TP_TASK_INPUT_SHAPES] ||
        (run->task.texts[TP_TASK_NAME] && !run->input_count))
        return tp_imported_label(run);
    return tp_signature_label(run->op, run->inputs, run->input_count);
}

bool tp_run_has_pipe(const tp_run *run, tp_pipe pipe)
{
    return pipe <= TP_PIPE_SCALAR || run->pipes[pipe].known;
}

const tp_figure *tp_run_arithmetic(const tp_run *run)
{
    const tp_figure *cube = &run->pipes[TP_PIPE_CUBE], *vector = &run->pipes[TP_PIPE_VECTOR];
    return cube->known && !(vector->known && vector->value > cube->value) ? cube : vector;
}
