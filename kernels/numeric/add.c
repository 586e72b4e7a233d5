#include "tileprof/vector.h"

TP_INLINE void compute(const tp_tile *tile, tp_dtype dtype)
{
    tp_v_source x1 = tp_v_input(tile, 0, 0, dtype), x2 = tp_v_input(tile, 1, 0, dtype);
    tp_v_sink y = tp_v_output(tile, 0, 0, dtype);
    TP_V_FOR_OUTPUT(at, y, tile->rows, {
        tp_v a = tp_v_take(x1, at), b = tp_v_take(x2, at);
        tp_v_store(y, at, tp_v_add(a, b));
    });
}

static void lower(tp_plan *plan)
{
    tp_lower_elementwise(plan, 4);
}

static void reference(const tp_case *c, int64_t index, tp_expectation *expect)
{
    double sum = tp_broadcast_get(&c->inputs[0], &c->outputs[0], index) +
                 tp_broadcast_get(&c->inputs[1], &c->outputs[0], index);
    expect->element(expect, 0, index, sum, 0);
}

TP_OPERATOR(add, compute) = {
    .name = "Add",
    .summary = "x1 + x2, with NumPy broadcasting",
    .edges = "IEEE rules: overflow gives an infinity, and inf - inf gives NaN.",
    .inputs = {{.name = "x1"}, {.name = "x2"}},
    .outputs = {{.name = "y"}},
    .in_place = true,
    .infer = tp_infer_broadcast,
    .lower = lower,
    TP_DRIVEN(add),
    .pieces = tp_pieces_elementwise,
    .reference = reference,
};
