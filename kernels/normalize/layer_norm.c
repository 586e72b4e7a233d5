#include <math.h>

#include "tileprof/vector.h"

enum { X, GAMMA, BETA };
enum { Y, MEAN, VARIANCE };
enum { BEGIN_NORM_AXIS, BEGIN_PARAMS_AXIS, EPSILON };

TP_INLINE tp_v row_mean(const tp_tile *tile, int64_t row, tp_dtype dtype)
{
    tp_v_source x = tp_v_input(tile, X, row, dtype);
    tp_v_fold sum = tp_v_sum_start();
    TP_V_FOR(at, tile->width, tp_v_sum_add(&sum, at, tp_v_load(x, at)););
    return tp_v_div(tp_v_sum_finish(&sum), tp_v_const((float)tile->width));
}

/* The variance has a pass of its own, since E[x^2] - E[x]^2 cancels when the mean is large. That
 * pass also finds the first one's rounding error, which a small variance would magnify. */
TP_INLINE void compute(const tp_tile *tile, tp_dtype dtype)
{
    const int64_t width = tile->width;
    const tp_v epsilon = tp_v_const((float)tile->of->config.attrs[EPSILON].real);
    const tp_v count = tp_v_const((float)width);
    tp_v next_mean = row_mean(tile, 0, dtype);
    for (int64_t row = 0; row < tile->rows; row++) {
        const tp_v rough_mean = next_mean;
        tp_v_source x = tp_v_input(tile, X, row, dtype);
        tp_v_fold offsets = tp_v_sum_start(), squares = tp_v_sum_start();
        TP_V_FOR(at, width, {
            tp_v centred = tp_v_sub(tp_v_take(x, at), rough_mean);
            tp_v_sum_add(&offsets, at, centred);
            tp_v_sum_add_square(&squares, at, centred);
        });
        tp_v error = tp_v_div(tp_v_sum_finish(&offsets), count);
        tp_v variance = tp_v_max(tp_v_const(0), tp_v_sub(tp_v_div(tp_v_sum_finish(&squares), count),
                                                         tp_v_mul(error, error)));
        tp_v scale = tp_v_div(tp_v_const(1), tp_v_sqrt(tp_v_add(variance, epsilon)));
        /* What float32 cannot hold of the corrected mean goes into the shift. */
        tp_v mean = tp_v_add(rough_mean, error);
        tp_v shift = tp_v_mul(tp_v_sub(tp_v_sub(mean, rough_mean), error), scale);

        /* Here, it hides the latency of this row's scale, and the last pass hides its own. */
        if (row + 1 < tile->rows)
            next_mean = row_mean(tile, row + 1, dtype);

        tp_v_source gamma = tp_v_input(tile, GAMMA, row, dtype);
        tp_v_source beta = tp_v_input(tile, BETA, row, dtype);
        tp_v_sink y = tp_v_output(tile, Y, row, dtype);
        TP_V_FOR_OUTPUT(at, y, width, {
            tp_v normal = tp_v_fma(tp_v_sub(tp_v_load(x, at), mean), scale, shift);
            tp_v weight = tp_v_load(gamma, at), bias = tp_v_load(beta, at);
            tp_v_store(y, at, tp_v_fma(normal, weight, bias));
        });
        if (tp_v_has_output(tile, MEAN))
            tp_v_store_one(tp_v_output(tile, MEAN, row, dtype), mean);
        if (tp_v_has_output(tile, VARIANCE))
            tp_v_store_one(tp_v_output(tile, VARIANCE, row, dtype), variance);
    }
}

static tp_status axis_of(const tp_case *c, int attr, int *axis, tp_error *err)
{
    return tp_axis_resolve(c->config.op->attrs[attr].name, c->config.attrs[attr].ints[0],
                           &c->inputs[X], axis, err);
}

static tp_tensor dimensions_from(const tp_tensor *x, int axis)
{
    tp_tensor tail = {.dtype = x->dtype, .rank = x->rank - axis};
    for (int d = axis; d < x->rank; d++)
        tail.shape[d - axis] = x->shape[d];
    return tail;
}

/* The registered default normalises the whole tensor as one row, which nobody means here. */
static void complete(tp_case *c)
{
    tp_attr *norm = &c->config.attrs[BEGIN_NORM_AXIS],
            *params = &c->config.attrs[BEGIN_PARAMS_AXIS];
    if (!params->given && c->input_count > GAMMA)
        params->ints[0] = -tp_max(1, c->inputs[GAMMA].rank);
    else if (!params->given)
        params->ints[0] = norm->given ? norm->ints[0] : -1;
    if (!norm->given)
        norm->ints[0] = params->ints[0];
    norm->given = params->given = true;
    int axis = 0;
    (void)axis_of(c, BEGIN_PARAMS_AXIS, &axis, NULL); /* infer refuses a bad one. */
    while (c->input_count <= BETA)
        c->inputs[c->input_count++] = dimensions_from(&c->inputs[X], axis);
}

static tp_status infer(const tp_case *c, tp_tensor *outputs, tp_error *err)
{
    const tp_tensor *x = &c->inputs[X];
    int norm_axis, params_axis;
    TP_TRY(axis_of(c, BEGIN_NORM_AXIS, &norm_axis, err));
    TP_TRY(axis_of(c, BEGIN_PARAMS_AXIS, &params_axis, err));
    const tp_tensor params = dimensions_from(x, params_axis);
    for (int i = GAMMA; i <= BETA; i++)
        if (!tp_tensor_same_shape(&c->inputs[i], &params))
            return tp_fail(err, TP_ERR_INPUT,
                           "%s has shape %s, but begin_params_axis=%d of x %s asks for %s: change "
                           "either (for the last axis alone, set both axes to -1)",
                           c->config.op->inputs[i].name, tp_shape_label(&c->inputs[i]).text,
                           params_axis, tp_shape_label(x).text, tp_shape_label(&params).text);
    if (c->config.attrs[EPSILON].real < 0)
        return tp_fail(err, TP_ERR_INPUT, "epsilon=%g is negative: use 0 or more",
                       c->config.attrs[EPSILON].real);
    outputs[Y] = outputs[MEAN] = *x;
    for (int d = norm_axis; d < x->rank; d++)
        outputs[MEAN].shape[d] = 1;
    outputs[VARIANCE] = outputs[MEAN];
    return TP_OK;
}

static void lower(tp_plan *plan)
{
    const tp_case *c = &plan->of;
    const tp_tensor *x = &c->inputs[X];
    tp_geometry *geometry = &plan->geometry;
    int axis = 0;
    (void)axis_of(c, BEGIN_NORM_AXIS, &axis, NULL);
    const tp_tensor row = dimensions_from(x, axis);
    geometry->rows = tp_tensor_extent(x, 0, axis);
    geometry->width = tp_tensor_elements(&row);
    geometry->cost = 10;
    geometry->inputs[X].row_length = geometry->outputs[Y].row_length = geometry->width;
    bool resident = c->inputs[GAMMA].rank <= row.rank;
    geometry->inputs[GAMMA] = geometry->inputs[BETA] =
        (tp_operand){.row_length = geometry->width,
                     .resident = resident,
                     .walk = tp_walk_broadcast(&c->inputs[GAMMA], resident ? &row : x)};
    for (int i = MEAN; i < c->output_count; i++)
        geometry->outputs[i].row_length = c->outputs[i].dtype != TP_UNDEFINED;
}

static tp_pieces pieces(const tp_case *c)
{
    const tp_tensor *x = &c->inputs[X];
    int axis = (int)(c->config.attrs[BEGIN_NORM_AXIS].ints[0] + x->rank) % x->rank;
    return (tp_pieces){.count = tp_tensor_extent(x, 0, axis),
                       .cost = tp_tensor_extent(x, axis, x->rank),
                       .per_row = 1};
}

static int64_t piece_of(const tp_case *c, int output, int64_t index)
{
    return output == Y ? index / pieces(c).cost : index;
}

static void reference(const tp_case *c, int64_t row, tp_expectation *expect)
{
    const tp_tensor *x = &c->inputs[X];
    const int64_t width = pieces(c).cost, first = row * width, end = first + width;
    const int64_t period = tp_tensor_elements(&c->inputs[GAMMA]);
    double mean = 0, variance = 0;
    for (int64_t i = first; i < end; i++)
        mean += tp_tensor_get(x, i);
    mean = isinf(mean) ? NAN : mean / (double)width;
    for (int64_t i = first; i < end; i++)
        variance += (tp_tensor_get(x, i) - mean) * (tp_tensor_get(x, i) - mean);
    variance /= (double)width;

    /* The terms summed are distances from a float32 near the mean. A slack that grew with the mean
     * itself would, over a small deviation, let any result pass. */
    double square = variance + pow(0x1p-22 * mean, 2), distance = sqrt(square);
    double mean_slack = tp_sum_slack(width, distance, distance);
    double variance_slack = tp_sum_slack(width, square, 2 * square);
    expect->element(expect, MEAN, row, mean, mean_slack);
    expect->element(expect, VARIANCE, row, variance, variance_slack);

    double spread = variance + c->config.attrs[EPSILON].real;
    for (int64_t i = first; i < end; i++) {
        double gain = tp_tensor_get(&c->inputs[GAMMA], i % period) / sqrt(spread);
        double scaled = (tp_tensor_get(x, i) - mean) * gain;
        expect->element(expect, Y, i, scaled + tp_tensor_get(&c->inputs[BETA], i % period),
                        fabs(gain) * mean_slack + fabs(scaled) * (8 + variance_slack / spread / 2));
    }
}

TP_OPERATOR(layer_norm, compute) = {
    .name = "LayerNorm",
    .summary = "(x - mean) / sqrt(variance + epsilon) * gamma + beta",
    .edges =
        "The variance is the population's. A row that holds NaN or an infinity gives NaN, and "
        "so do the mean and variance of an empty row. Sums are float32, and overflow as it does.",
    .inputs = {[X] = {.name = "x"}, [GAMMA] = {.name = "gamma"}, [BETA] = {.name = "beta"}},
    .outputs = {[Y] = {.name = "y"},
                [MEAN] = {.name = "mean", .optional = true},
                [VARIANCE] = {.name = "variance", .optional = true}},
    .attrs = {[BEGIN_NORM_AXIS] = {.name = "begin_norm_axis",
                                   .type = TP_ATTR_INT,
                                   .names_axes = true,
                                   .initial = {.count = 1},
                                   .summary = "a row is this axis and those after it"},
              [BEGIN_PARAMS_AXIS] = {.name = "begin_params_axis",
                                     .type = TP_ATTR_INT,
                                     .names_axes = true,
                                     .initial = {.count = 1},
                                     .summary = "gamma and beta have x's shape from this axis on"},
              [EPSILON] = {.name = "epsilon",
                           .type = TP_ATTR_FLOAT,
                           .initial = {.real = 1e-7},
                           .summary = "added to the variance"}},
    .in_place = true,
    .complete = complete,
    .infer = infer,
    .lower = lower,
    TP_DRIVEN(layer_norm),
    .pieces = pieces,
    .reference = reference,
    .piece_of = piece_of,
};
