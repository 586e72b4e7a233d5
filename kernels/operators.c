/* The table of built-in operators. Listing, lookup, tests and benchmarks all walk it. */
#include "core/text.h"
#include "tileprof/operator.h"

#define OPERATORS(X)                                                                               \
    X(add)                                                                                         \
    X(tanh)                                                                                        \
    X(sigmoid)                                                                                     \
    X(softmax_v2)                                                                                  \
    X(layer_norm)                                                                                  \
    X(mat_mul)

#define DECLARE(id) extern const tp_op tp_op_##id;
#define POINT_TO(id) &tp_op_##id,

OPERATORS(DECLARE)
static const tp_op *const operators[] = {OPERATORS(POINT_TO)};

enum { OPERATOR_COUNT = TP_COUNT(operators) };

const tp_op *tp_op_at(int index)
{
    return index >= 0 && index < OPERATOR_COUNT ? operators[index] : NULL;
}

tp_status tp_op_find(const char *name, const tp_op **op, tp_error *err)
{
    const char *names[2 * OPERATOR_COUNT];
    for (int i = 0; i < OPERATOR_COUNT; i++) {
        names[i] = operators[i]->name;
        names[OPERATOR_COUNT + i] = operators[i]->alias;
    }
    int index = tp_name_index(name, names, TP_COUNT(names));
    if (index < 0) {
        /* Aliases help to find the nearest, but would clutter a list of choices. */
        bool close = tp_name_nearest(name, names, TP_COUNT(names));
        tp_error_unknown(err, "operator", name, names, close ? TP_COUNT(names) : OPERATOR_COUNT);
        return TP_ERR_INPUT;
    }
    *op = operators[index % OPERATOR_COUNT];
    return TP_OK;
}

tp_status tp_config_init(tp_config *config, const char *op_name, tp_error *err)
{
    const tp_op *op;
    *config = (tp_config){0};
    TP_TRY(tp_op_find(op_name, &op, err));
    *config = tp_config_defaults(op);
    return TP_OK;
}
