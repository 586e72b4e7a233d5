/* Functions of one element: a row each. */
#include <math.h>

#include "tileprof/vector.h"

/* `function(x, dtype)` is the kernel and `exact(x)` its float64 reference. A float32 result must be
 * within 4 ULP, and a 16-bit one within 1: verification itself allows for the last. */
#define ACTIVATION(id, function, exact, cost, ...)                                                 \
    TP_INLINE void compute_##id(const tp_tile *tile, tp_dtype dtype)                               \
    {                                                                                              \
        tp_v_source x = tp_v_input(tile, 0, 0, dtype);                                             \
        tp_v_sink y = tp_v_output(tile, 0, 0, dtype);                                              \
        TP_V_FOR_OUTPUT(at, y, tile->rows, tp_v_store(y, at, function(tp_v_take(x, at), dtype));); \
    }                                                                                              \
    static void lower_##id(tp_plan *plan)                                                          \
    {                                                                                              \
        tp_lower_elementwise(plan, cost);                                                          \
    }                                                                                              \
    static void reference_##id(const tp_case *c, int64_t index, tp_expectation *expect)            \
    {                                                                                              \
        double y = exact(tp_tensor_get(&c->inputs[0], index));                                     \
        expect->element(expect, 0, index, y, 3 * 0x1p24 * tp_dtype_ulp(TP_FLOAT32, y));            \
    }                                                                                              \
    TP_OPERATOR(id, compute_##id) = {.inputs = {{.name = "x"}},                                    \
                                     .outputs = {{.name = "y"}},                                   \
                                     .in_place = true,                                             \
                                     .infer = tp_infer_broadcast,                                  \
                                     .lower = lower_##id,                                          \
                                     TP_DRIVEN(id),                                                \
                                     .pieces = tp_pieces_elementwise,                              \
                                     .reference = reference_##id,                                  \
                                     __VA_ARGS__}

static double exact_sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

ACTIVATION(tanh, tp_v_tanh, tanh, 16, .name = "Tanh", .summary = "the hyperbolic tangent",
           .edges = "Infinities give -1 and 1, NaN gives NaN, and a zero keeps its sign.");

ACTIVATION(
    sigmoid, tp_v_sigmoid, exact_sigmoid, 16, .name = "Sigmoid", .summary = "1 / (1 + e^-x)",
    .edges = "Infinities give 0 and 1, NaN gives NaN, and tiny results are subnormal, not 0.");
