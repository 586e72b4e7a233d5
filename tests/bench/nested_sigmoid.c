/* A kernel that is compute-bound however large its data. It is only ever timed. */
#include "tileprof/vector.h"

TP_INLINE void compute(const tp_tile *tile, tp_dtype dtype)
{
    tp_v_source x = tp_v_input(tile, 0, 0, dtype);
    tp_v_sink y = tp_v_output(tile, 0, 0, dtype);
    TP_V_FOR_OUTPUT(at, y, tile->rows, {
        tp_v value = tp_v_take(x, at);
        for (int depth = 0; depth < 8; depth++)
            value = tp_v_sigmoid(value, dtype);
        tp_v_store(y, at, value);
    });
}

static void lower(tp_plan *plan)
{
    tp_lower_elementwise(plan, 128);
}

TP_OPERATOR(nested_sigmoid, compute) = {
    .name = "NestedSigmoid",
    .inputs = {{.name = "x"}},
    .outputs = {{.name = "y"}},
    .infer = tp_infer_broadcast,
    .lower = lower,
    TP_DRIVEN(nested_sigmoid),
};
