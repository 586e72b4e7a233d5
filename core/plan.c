/* From a case to a plan: which instruction set, how many threads, and whose tiling. */
#include "tileprof/plan.h"

#include <stdlib.h>

#include "core/case.h"
#include "core/launch.h"
#include "core/machine.h"
#include "core/store.h"

const char *tp_version(void)
{
    return TP_VERSION;
}

tp_share tp_share_of(int64_t total, int64_t granule, int64_t block_dim, int64_t block)
{
    if (block_dim == 1)
        return (tp_share){.count = total};
    int64_t granules = tp_ceil_div(total, granule);
    int64_t each = granules / block_dim, longer = granules % block_dim;
    int64_t first = tp_min(total, (block * each + tp_min(block, longer)) * granule);
    return (tp_share){first, tp_min(total - first, (each + (block < longer)) * granule)};
}

static tp_status choose_machine(tp_plan *plan, tp_error *err)
{
    const tp_config *config = &plan->of.config;
    const tp_machine *machine = tp_machine_get();
    TP_TRY(tp_isa_choose(config->isa, &plan->isa, err));
    plan->threads = config->threads == TP_AUTO ? machine->default_threads : config->threads;
    if (plan->threads < 1 || plan->threads > machine->cpu_count)
        return tp_fail(
            err, TP_ERR_INPUT,
            "threads=%d is out of range: use 1 to %d, the CPUs that this process may use",
            plan->threads, machine->cpu_count);
    if (plan->isa != TP_ISA_RECORD)
        return TP_OK;
    if (!config->op->schedule->records)
        return tp_fail(err, TP_ERR_INPUT, "%s cannot be recorded: use an instruction set that runs",
                       config->op->name);
    plan->threads = 1; /* So that the stream comes block after block. */
    return TP_OK;
}

static void size_tensors(tp_plan *plan)
{
    const tp_case *c = &plan->of;
    int64_t total = 0;
    for (int i = 0; i < c->input_count; i++)
        total += plan->input_bytes[i] = tp_tensor_bytes(&c->inputs[i]);
    for (int i = 0; i < c->output_count; i++)
        total += plan->output_bytes[i] = tp_tensor_bytes(&c->outputs[i]);
    plan->streaming =
        total > tp_machine_cache_or_typical(3) * tp_machine_get()->l3_instances[plan->threads - 1];
}

static tp_status choose_tiling(tp_plan *plan, tp_error *err)
{
    const tp_config *config = &plan->of.config;
    const tp_schedule *schedule = config->op->schedule;
    static const tp_origin origins[] = {[TP_STORE_NOTHING] = TP_ORIGIN_HEURISTIC,
                                        [TP_STORE_EXACT] = TP_ORIGIN_STORED,
                                        [TP_STORE_BORROWED] = TP_ORIGIN_BORROWED};
    tp_store_match stored = {.fit = TP_STORE_NOTHING, .tiling = tp_tiling_auto()};
    if (plan->isa != TP_ISA_RECORD)
        TP_TRY(tp_store_choose(config->store, plan, &stored, err));
    plan->origin = origins[stored.fit];
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        bool has = schedule->params >> p & 1;
        int64_t value = config->tiling.value[p];
        if (value == TP_AUTO) {
            plan->tiling.value[p] = has ? stored.tiling.value[p] : TP_AUTO;
            continue;
        }
        if (!has)
            return tp_fail(err, TP_ERR_INPUT, "%s has no parameter %s: leave it out",
                           config->op->name, tp_param_name(p));
        TP_TRY(tp_param_check(p, value, err));
        plan->tiling.value[p] = value;
        plan->origin = TP_ORIGIN_SET;
    }
    schedule->choose(plan);
    return TP_OK;
}

tp_status tp_plan_init(tp_plan *plan, const tp_case *c, tp_error *err)
{
    *plan = (tp_plan){.of = *c};
    TP_TRY(tp_case_resolve(&plan->of, err));
    TP_TRY(choose_machine(plan, err));
    size_tensors(plan);
    const tp_op *op = c->config.op;
    if (op->lower)
        op->lower(plan);
    TP_TRY(choose_tiling(plan, err));
    plan->of.config.store = NULL;
    op->schedule->prepare(plan);
    return TP_OK;
}

tp_status tp_plan_create(const tp_tensor *inputs, int input_count, const tp_tensor *outputs,
                         int output_count, const tp_config *config, tp_plan **plan, tp_error *err)
{
    *plan = NULL;
    tp_case c;
    tp_plan made;
    TP_TRY(tp_case_init(&c, inputs, input_count, outputs, output_count, config, err));
    TP_TRY(tp_plan_init(&made, &c, err));
    TP_TRY(tp_launch_prepare(&made, err));
    *plan = malloc(sizeof made);
    if (!*plan)
        return tp_fail(err, TP_ERR_MEMORY, "no memory for a plan: free some and try again");
    **plan = made;
    return TP_OK;
}

tp_tiling tp_plan_tiling(const tp_plan *plan)
{
    return plan->tiling;
}

void tp_plan_destroy(tp_plan *plan)
{
    free(plan);
}

tp_status tp_call(const tp_tensor *inputs, int input_count, const tp_tensor *outputs,
                  int output_count, const tp_config *config, tp_error *err)
{
    tp_case c;
    tp_plan plan;
    TP_TRY(tp_case_init(&c, inputs, input_count, outputs, output_count, config, err));
    TP_TRY(tp_plan_init(&plan, &c, err));
    const void *from[TP_MAX_INPUTS];
    void *to[TP_MAX_OUTPUTS];
    for (int i = 0; i < TP_MAX_INPUTS; i++)
        from[i] = c.inputs[i].data;
    for (int i = 0; i < TP_MAX_OUTPUTS; i++)
        to[i] = c.outputs[i].data;
    return tp_plan_run(&plan, from, to, err);
}
