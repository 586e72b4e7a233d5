/* A flat face on the library for peers.py, which then needs to know no struct's layout. */
#include <stdlib.h>

#include "core/store.h"

typedef struct {
    tp_plan *plan;
    const void *inputs[TP_MAX_INPUTS];
    void *outputs[TP_MAX_OUTPUTS];
} bound_plan;

static tp_error err;

static tp_status bind(bound_plan *bound, const char *op, const char *dtype, int count,
                      const int64_t *shapes, int threads, const tp_store *store)
{
    tp_case c = {.input_count = count};
    TP_TRY(tp_config_init(&c.config, op, &err));
    for (int i = 0; i < count; i++) {
        TP_TRY(tp_dtype_parse(dtype, &c.inputs[i].dtype, &err));
        c.inputs[i].rank = (int)*shapes++;
        for (int d = 0; d < c.inputs[i].rank; d++)
            c.inputs[i].shape[d] = *shapes++;
    }
    c.config.threads = threads;
    c.config.store = store;
    tp_case_complete(&c);
    TP_TRY(tp_case_resolve(&c, &err));
    return tp_plan_create(c.inputs, count, c.outputs, c.output_count, &c.config, &bound->plan,
                          &err);
}

TP_BEGIN_API

const char *bench_error(void)
{
    return err.message;
}

/* `shapes` holds each input's rank and then its dimensions; `data`, the inputs and then the
 * outputs. With `store_path` NULL the heuristic decides. */
bound_plan *bench_bind(const char *op, const char *dtype, int input_count, int output_count,
                       const int64_t *shapes, void *const *data, int threads,
                       const char *store_path)
{
    tp_store *store = NULL;
    if (store_path && tp_store_open(store_path, &store, &err) != TP_OK)
        return NULL;
    bound_plan *bound = calloc(1, sizeof *bound);
    if (bound && bind(bound, op, dtype, input_count, shapes, threads,
                      store ? store : tp_store_empty()) != TP_OK) {
        free(bound);
        bound = NULL;
    }
    for (int i = 0; bound && i < input_count; i++)
        bound->inputs[i] = data[i];
    for (int i = 0; bound && i < output_count; i++)
        bound->outputs[i] = data[input_count + i];
    tp_store_close(store);
    return bound;
}

int bench_run(const bound_plan *bound)
{
    return tp_plan_run(bound->plan, bound->inputs, bound->outputs, &err);
}

const char *bench_tiling(const bound_plan *bound)
{
    static tp_label label;
    label = tp_tiling_label(&bound->plan->tiling);
    return label.text;
}

TP_END_API
