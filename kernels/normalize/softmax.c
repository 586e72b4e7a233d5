#include <math.h>

#include "tileprof/vector.h"

enum { AXES, HALF_TO_FLOAT };

TP_INLINE tp_v row_max(const tp_tile *tile, int64_t row, tp_dtype dtype)
{
    tp_v_source x = tp_v_input(tile, 0, row, dtype);
    tp_v_fold largest = tp_v_max_start();
    TP_V_FOR(at, tile->width, tp_v_max_add(&largest, at, tp_v_load(x, at)););
    return tp_v_max_finish(&largest);
}

TP_INLINE void softmax_rows(const tp_tile *tile, tp_dtype dtype, tp_dtype result)
{
    const int64_t width = tile->width;
    tp_v_sink keep = tp_v_sink_at(tile->block, tile->scratch, TP_FLOAT32);
    tp_v_source kept = tp_v_source_at(tile->block, tile->scratch, TP_FLOAT32);
    tp_v max = row_max(tile, 0, dtype);
    for (int64_t row = 0; row < tile->rows; row++) {
        tp_v_source x = tp_v_input(tile, 0, row, dtype);
        tp_v_fold sum = tp_v_sum_start();
        TP_V_FOR(at, width, {
            tp_v e = tp_v_exp_of_rounded(tp_v_sub(tp_v_take(x, at), max), result);
            tp_v_store(keep, at, e);
            tp_v_sum_add(&sum, at, e);
        });
        tp_v scale = tp_v_div(tp_v_const(1), tp_v_sum_finish(&sum));

        /* Here, it hides the latency of this row's sum, and the last pass hides its own. */
        if (row + 1 < tile->rows)
            max = row_max(tile, row + 1, dtype);

        tp_v_sink y = tp_v_output(tile, 0, row, result);
        TP_V_FOR_OUTPUT(at, y, width, tp_v_store(y, at, tp_v_mul(tp_v_load(kept, at), scale)););
    }
}

TP_INLINE void compute(const tp_tile *tile, tp_dtype dtype)
{
    if (dtype == TP_FLOAT16 && tile->of->outputs[0].dtype == TP_FLOAT32)
        softmax_rows(tile, dtype, TP_FLOAT32);
    else
        softmax_rows(tile, dtype, dtype);
}

/* A bit for each axis that the attribute names. */
static tp_status axes_of(const tp_case *c, unsigned *axes, tp_error *err)
{
    const tp_attr *attr = &c->config.attrs[AXES];
    *axes = 0;
    for (int i = 0, axis; i < attr->count; i++) {
        TP_TRY(tp_axis_resolve("axes", attr->ints[i], &c->inputs[0], &axis, err));
        if (*axes >> axis & 1)
            return tp_fail(err, TP_ERR_INPUT, "axes names axis %d twice: name it once", axis);
        *axes |= 1U << axis;
    }
    return *axes ? TP_OK : tp_fail(err, TP_ERR_INPUT, "axes is empty: name one, such as -1");
}

static tp_status infer(const tp_case *c, tp_tensor *outputs, tp_error *err)
{
    unsigned axes;
    TP_TRY(axes_of(c, &axes, err));
    outputs[0] = c->inputs[0];
    if (!c->config.attrs[HALF_TO_FLOAT].ints[0])
        return TP_OK;
    if (outputs[0].dtype != TP_FLOAT16)
        return tp_fail(err, TP_ERR_INPUT, "half_to_float is for float16, but x is %s: leave it out",
                       tp_dtype_name(outputs[0].dtype));
    outputs[0].dtype = TP_FLOAT32;
    return TP_OK;
}

static void lower(tp_plan *plan)
{
    const tp_tensor *x = &plan->of.inputs[0];
    tp_geometry *geometry = &plan->geometry;
    unsigned axes;
    (void)axes_of(&plan->of, &axes, NULL);
    geometry->width = 1;
    for (int d = 0; d < x->rank; d++)
        geometry->width *= axes >> d & 1 ? x->shape[d] : 1;
    geometry->rows = tp_tensor_elements(x) / tp_max(1, geometry->width);
    geometry->scratch_bytes = geometry->width * (int64_t)sizeof(float);
    geometry->cost = 20;
    geometry->inputs[0] = geometry->outputs[0] =
        (tp_operand){.row_length = geometry->width, .walk = tp_walk_axes_last(x, axes)};
}

static bool is_summed(const tp_case *c, int axis)
{
    const tp_attr *axes = &c->config.attrs[AXES];
    for (int i = 0; i < axes->count; i++)
        if (axes->ints[i] == axis || axes->ints[i] == axis - c->inputs[0].rank)
            return true;
    return false;
}

static tp_pieces pieces(const tp_case *c)
{
    tp_pieces rows = {.count = 1, .cost = 1, .per_row = 1};
    for (int d = 0; d < c->inputs[0].rank; d++)
        *(is_summed(c, d) ? &rows.cost : &rows.count) *= c->inputs[0].shape[d];
    return rows;
}

/* Where the i-th element of a row lies in the tensor. */
static int64_t index_of(const tp_case *c, int64_t row, int64_t i)
{
    const tp_tensor *x = &c->inputs[0];
    int64_t index = 0, stride = 1;
    for (int d = x->rank - 1; d >= 0; stride *= x->shape[d--]) {
        int64_t *digits = is_summed(c, d) ? &i : &row;
        index += *digits % x->shape[d] * stride;
        *digits /= x->shape[d];
    }
    return index;
}

static int64_t piece_of(const tp_case *c, int output, int64_t index)
{
    (void)output;
    const tp_tensor *x = &c->inputs[0];
    int64_t row = 0, stride = 1;
    for (int d = x->rank - 1; d >= 0; index /= x->shape[d--])
        if (!is_summed(c, d)) {
            row += index % x->shape[d] * stride;
            stride *= x->shape[d];
        }
    return row;
}

static void reference(const tp_case *c, int64_t row, tp_expectation *expect)
{
    const tp_tensor *x = &c->inputs[0];
    const int64_t width = pieces(c).cost;
    double max = -INFINITY, sum = 0;
    for (int64_t i = 0; i < width; i++)
        max = fmax(max, tp_tensor_get(x, index_of(c, row, i)));
    for (int64_t i = 0; i < width; i++)
        sum += exp(tp_tensor_get(x, index_of(c, row, i)) - max);
    const double relative_slack = 16 + tp_sum_slack(width, 1, 1);
    for (int64_t i = 0; i < width; i++) {
        int64_t index = index_of(c, row, i);
        double exponent = tp_tensor_get(x, index) - max, y = exp(exponent) / sum;
        /* Each rounding of the exponent becomes a relative error of the power. */
        expect->element(expect, 0, index, y, y > 0 ? y * (relative_slack - 3 * exponent) : 0);
    }
}

TP_OPERATOR(softmax_v2, compute) = {
    .name = "SoftmaxV2",
    .alias = "Softmax",
    .summary = "e^x over its sum along the axes",
    .edges = "Large values do not overflow, and -inf gives 0. A row that holds NaN or +inf, or "
             "only -inf, gives NaN throughout.",
    .inputs = {{.name = "x"}},
    .outputs = {{.name = "y"}},
    .attrs = {[AXES] = {.name = "axes",
                        .alias = "axis",
                        .type = TP_ATTR_INTS,
                        .names_axes = true,
                        .initial = {.count = 1, .ints = {-1}},
                        .summary = "the axes that are summed over together"},
              [HALF_TO_FLOAT] = {.name = "half_to_float",
                                 .type = TP_ATTR_BOOL,
                                 .summary = "give float32 for float16"}},
    .in_place = true,
    .infer = infer,
    .lower = lower,
    TP_DRIVEN(softmax_v2),
    .pieces = pieces,
    .reference = reference,
    .piece_of = piece_of,
};
