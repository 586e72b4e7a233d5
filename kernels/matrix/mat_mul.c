#include <inttypes.h>
#include <math.h>

#include "kernels/matrix/gemm.h"

enum { X1, X2, BIAS };
enum { TRANSPOSE_X1, TRANSPOSE_X2 };

static int transposed(const tp_case *c, int input)
{
    return c->config.attrs[input == X1 ? TRANSPOSE_X1 : TRANSPOSE_X2].ints[0] != 0;
}

static bool has_bias(const tp_case *c)
{
    return c->input_count > BIAS && c->inputs[BIAS].dtype != TP_UNDEFINED;
}

/* With x1 alone, x2 is square. */
static void complete(tp_case *c)
{
    if (c->input_count > X2)
        return;
    tp_tensor *x2 = &c->inputs[c->input_count++];
    *x2 = c->inputs[X1];
    x2->shape[0] = x2->shape[1] = c->inputs[X1].shape[!transposed(c, X1)];
}

static tp_status infer(const tp_case *c, tp_tensor *outputs, tp_error *err)
{
    const tp_tensor *x1 = &c->inputs[X1], *x2 = &c->inputs[X2], *bias = &c->inputs[BIAS];
    for (int i = X1; i <= X2; i++)
        if (c->inputs[i].rank != 2)
            return tp_fail(err, TP_ERR_INPUT, "%s has shape %s: give a matrix, of two dimensions",
                           c->config.op->inputs[i].name, tp_shape_label(&c->inputs[i]).text);
    int64_t k1 = x1->shape[!transposed(c, X1)], k2 = x2->shape[transposed(c, X2)];
    if (k1 != k2)
        return tp_fail(err, TP_ERR_INPUT,
                       "x1 %s has K = %" PRId64 " but x2 %s has K = %" PRId64
                       ": make them equal, or check transpose_x1 and transpose_x2",
                       tp_shape_label(x1).text, k1, tp_shape_label(x2).text, k2);
    int64_t n = x2->shape[!transposed(c, X2)];
    if (has_bias(c) && (bias->rank == 0 || bias->rank > 2 || bias->shape[bias->rank - 1] != n ||
                        tp_tensor_elements(bias) != n))
        return tp_fail(err, TP_ERR_INPUT,
                       "bias has shape %s: give %" PRId64 ", one for each column",
                       tp_shape_label(bias).text, n);
    outputs[0] = TP_TENSOR(NULL, x1->dtype, x1->shape[transposed(c, X1)], n);
    return TP_OK;
}

static void lower(tp_plan *plan)
{
    const tp_case *c = &plan->of;
    int64_t m = c->outputs[0].shape[0], n = c->outputs[0].shape[1];
    int64_t k = c->inputs[X2].shape[transposed(c, X2)];
    plan->gemm = (tp_gemm){
        .m = m,
        .n = n,
        .k = k,
        .a_stride_m = transposed(c, X1) ? 1 : k,
        .a_stride_k = transposed(c, X1) ? m : 1,
        .b_stride_k = transposed(c, X2) ? 1 : n,
        .b_stride_n = transposed(c, X2) ? k : 1,
        .bias = has_bias(c),
    };
}

static double entry(const tp_case *c, int input, int64_t row, int64_t column)
{
    int64_t width = c->inputs[input].shape[1];
    return tp_tensor_get(&c->inputs[input],
                         transposed(c, input) ? column * width + row : row * width + column);
}

static int64_t depth(const tp_case *c)
{
    return c->inputs[X1].shape[!transposed(c, X1)];
}

static tp_pieces pieces(const tp_case *c)
{
    tp_pieces elements = tp_pieces_elementwise(c);
    elements.cost = 2 * depth(c);
    return elements;
}

static void reference(const tp_case *c, int64_t index, tp_expectation *expect)
{
    int64_t row = index / c->outputs[0].shape[1], column = index % c->outputs[0].shape[1];
    double sum = has_bias(c) ? tp_tensor_get(&c->inputs[BIAS], column) : 0, magnitude = fabs(sum),
           peak = fabs(sum);
    for (int64_t k = 0; k < depth(c); k++) {
        double term = entry(c, X1, row, k) * entry(c, X2, k, column);
        sum += term;
        magnitude += fabs(term);
        peak = fmax(peak, fabs(sum));
    }
    double underflow = (double)depth(c) * 0x1p-125; /* A subnormal's worth for each term. */
    expect->element(expect, 0, index, sum, tp_sum_slack(depth(c), peak, magnitude) + underflow);
}

const tp_op tp_op_mat_mul = {
    .name = "MatMul",
    .summary = "the matrix product of x1 and x2, plus bias",
    .edges = "Sums are float32 in every type. With K = 0 the result is the bias, or 0. NaN and "
             "infinities spread as IEEE arithmetic has it.",
    .inputs =
        {[X1] = {.name = "x1"}, [X2] = {.name = "x2"}, [BIAS] = {.name = "bias", .optional = true}},
    .outputs = {{.name = "y"}},
    .attrs = {[TRANSPOSE_X1] = {.name = "transpose_x1",
                                .alias = "transpose_a",
                                .type = TP_ATTR_BOOL,
                                .summary = "x1 is K x M rather than M x K"},
              [TRANSPOSE_X2] = {.name = "transpose_x2",
                                .alias = "transpose_b",
                                .type = TP_ATTR_BOOL,
                                .summary = "x2 is N x K rather than K x N"}},
    .dtypes = TP_FLOAT_TYPES,
    .complete = complete,
    .infer = infer,
    .schedule = &tp_gemm_schedule,
    .lower = lower,
    .pieces = pieces,
    .reference = reference,
};
