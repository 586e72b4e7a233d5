#include "profiler/advice_command.h"

#include <string.h>

#include "core/store.h"
#include "core/text.h"

enum { BATCH = 64 };

#define APPEND(advice, ...) tp_text_append((advice)->command, sizeof(advice)->command, __VA_ARGS__)

/* With its outputs to be inferred again, and only the parameters that the change pins. */
static tp_case changed_case(const tp_change *change, const tp_plan *plan)
{
    tp_case c = plan->of;
    c.output_count = 0;
    c.config.store = tp_store_empty();
    /* The heuristic refits its own choices to the change; anyone else's are kept. */
    bool keeps = change->sets && !change->frees_tiles && plan->origin != TP_ORIGIN_HEURISTIC;
    c.config.tiling = keeps ? plan->tiling : tp_tiling_auto();
    if (change->sets)
        c.config.tiling.value[change->param] = change->value;
    return c;
}

bool tp_change_has_effect(const tp_change *change, const tp_plan *plan)
{
    if (!change->sets)
        return true;
    const tp_case c = changed_case(change, plan);
    tp_plan other;
    return tp_plan_init(&other, &c, NULL) == TP_OK &&
           (other.tile_count != plan->tile_count || other.local_bytes != plan->local_bytes ||
            change->param == TP_BUFFER_NUM ||
            tp_min(other.tiling.value[TP_BLOCK_DIM], other.tile_count) !=
                tp_min(plan->tiling.value[TP_BLOCK_DIM], plan->tile_count));
}

/* Grows an axis, or with -1 a new leading one, of the first input and perhaps of those like it. */
static bool grow(tp_case *c, int axis, bool others_too)
{
    const tp_tensor first = c->inputs[0];
    if (axis >= first.rank || (axis < 0 && first.rank == TP_MAX_RANK))
        return false;
    for (int i = 0; i < (others_too ? c->input_count : 1); i++) {
        tp_tensor *input = &c->inputs[i];
        if (input->rank != first.rank || (axis >= 0 && input->shape[axis] != first.shape[axis]))
            continue;
        if (axis >= 0) {
            input->shape[axis] *= BATCH;
            continue;
        }
        memmove(input->shape + 1, input->shape, (size_t)input->rank++ * sizeof input->shape[0]);
        input->shape[0] = BATCH;
    }
    return true;
}

/* A real batch has more of the reference's pieces, each costing what it did. */
static bool batch(tp_case *c, const tp_case *before)
{
    const tp_op *op = c->config.op;
    const tp_pieces was = op->pieces(before);
    for (int others_too = !op->complete; others_too >= 0; others_too--)
        for (int axis = 0; axis < 3; axis++) {
            tp_case grown = *c;
            if (grow(&grown, axis < 2 ? axis : -1, others_too) &&
                tp_case_resolve(&grown, NULL) == TP_OK && op->pieces(&grown).cost == was.cost &&
                op->pieces(&grown).count == BATCH * was.count) {
                *c = grown;
                return true;
            }
        }
    return false;
}

static void append_case(tp_advice *advice, const tp_case *c, tp_dtype dtype)
{
    /* A second input that repeats the first is derived from it. */
    bool repeats = c->input_count == 2 && tp_tensor_same_shape(&c->inputs[0], &c->inputs[1]) &&
                   !c->config.op->complete;
    for (int i = 0; i < (repeats ? 1 : c->input_count); i++)
        if (c->inputs[i].dtype != TP_UNDEFINED)
            APPEND(advice, " --shape %s", tp_shape_label(&c->inputs[i]).text);
    if (dtype != TP_FLOAT32)
        APPEND(advice, " --dtype %s", tp_dtype_name(dtype));
    /* The command line may fit an axis that is left out to the shapes, rather than default it. */
    const tp_attr_spec *specs = c->config.op->attrs;
    for (int i = 0; specs[i].name; i++)
        if (c->config.attrs[i].given || (specs[i].names_axes && c->config.op->complete))
            APPEND(advice, " --attr %s=%s", specs[i].name,
                   tp_attr_label(specs[i].type, &c->config.attrs[i]).text);
}

void tp_advice_set_command(tp_advice *advice, const tp_change *change, const tp_plan *plan,
                           bool cold, int default_threads)
{
    tp_case c = changed_case(change, plan);
    /* Tuning again would find the same. */
    const bool tunes = change->tunes && plan->origin != TP_ORIGIN_STORED;
    const bool batched = change->batches && c.config.op->pieces && batch(&c, &plan->of);
    const int threads = change->threads ? change->threads : plan->threads;
    TP_TEXT_SET(advice->command, "tileprof %s %s", tunes ? "tune" : "profile", c.config.op->name);
    append_case(advice, &c, change->dtype ? change->dtype : c.inputs[0].dtype);
    if (change->sets)
        APPEND(advice, " --set %s", tp_tiling_label(&c.config.tiling).text);
    if (threads != default_threads)
        APPEND(advice, " --threads %d", threads);
    if (cold)
        APPEND(advice, " --cache cold");
    if (!tunes && !batched && !change->sets && !change->threads && !change->dtype)
        APPEND(advice, " --aic-metrics Default");
    if (strlen(advice->command) == sizeof advice->command - 1)
        advice->command[0] = '\0';
}
