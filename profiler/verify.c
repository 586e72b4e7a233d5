#include "profiler/verify.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/launch.h"
#include "core/scratch.h"
#include "core/text.h"
#include "profiler/poison.h"
#include "profiler/sample.h"

/* A sample has room for every kind of edge, and stays quick to sort. */
enum { FEWEST_PIECES = 24, MOST_PIECES = 1 << 18 };

typedef struct {
    tp_expectation expect;
    const tp_case *of;
    tp_check *check;
    double max_abs_error, max_ulp_error, max_tolerance_used;
} judge;

/* "y[3,17]" */
static tp_label element_label(const tp_case *c, int output, int64_t index)
{
    const tp_tensor *tensor = &c->outputs[output];
    tp_label label;
    TP_TEXT_SET(label.text, "%s[", c->config.op->outputs[output].name);
    for (int d = 0; d < tensor->rank; d++)
        tp_text_append(label.text, sizeof label.text, "%s%" PRId64, d ? "," : "",
                       index / tp_tensor_extent(tensor, d + 1, tensor->rank) % tensor->shape[d]);
    tp_text_append(label.text, sizeof label.text, "]");
    return label;
}

/* True for the first fault, which is the one described. */
static bool fail(tp_check *check)
{
    bool first = check->outcome != TP_FAILED;
    check->outcome = TP_FAILED;
    return first;
}

/* The sign of a NaN means nothing, yet printf would show it. */
static double printable(double value)
{
    return isnan(value) ? NAN : value;
}

static bool same_special(tp_dtype dtype, double actual, double expected, double slack)
{
    if (isnan(expected) || isnan(actual))
        return isnan(expected) && isnan(actual);
    /* A value at the very top of the range may round to an infinity; overflow on the way may not.
     */
    double nudge = fmin(slack, fabs(expected) * 0x1p-10);
    return tp_dtype_round(dtype, expected + copysign(nudge, expected)) == actual;
}

static void judge_element(tp_expectation *self, int output, int64_t index, double expected,
                          double slack_units)
{
    judge *j = (judge *)self;
    const tp_tensor *tensor = &j->of->outputs[output];
    if (output >= j->of->output_count || tensor->dtype == TP_UNDEFINED)
        return;
    double actual = tp_tensor_get(tensor, index), ulp = tp_dtype_ulp(tensor->dtype, expected);
    double slack = isfinite(slack_units) ? slack_units * 0x1p-24 : 0;
    bool right;
    if (isfinite(actual) && isfinite(expected)) {
        double error = fabs(actual - expected);
        right = error <= ulp + slack;
        j->max_abs_error = fmax(j->max_abs_error, error);
        j->max_ulp_error = fmax(j->max_ulp_error, error / ulp);
        j->max_tolerance_used = fmax(j->max_tolerance_used, error / (ulp + slack));
    } else {
        right = same_special(tensor->dtype, actual, expected, slack);
        if (!right)
            j->max_abs_error = j->max_ulp_error = j->max_tolerance_used = INFINITY;
    }
    j->check->checked++;
    j->check->mismatches += !right;
    if (!right && fail(j->check))
        TP_TEXT_SET(j->check->detail, "%s is %.9g, but should be %.9g (tolerance %.2g)",
                    element_label(j->of, output, index).text, printable(actual),
                    printable(expected), ulp + slack);
}

static void check_writes(const tp_case *c, int o, tp_check *check)
{
    const tp_tensor *output = &c->outputs[o];
    const int64_t end = tp_tensor_elements(output);
    int64_t offset, unwritten = 0, first = 0;
    check->elements += end;
    if (tp_poison_find_overrun(output, &offset) && fail(check))
        TP_TEXT_SET(check->detail,
                    "byte %" PRId64 " of %s was written, outside its %" PRId64 " bytes", offset,
                    c->config.op->outputs[o].name, tp_tensor_bytes(output));
    for (int64_t i = 0; (i = tp_poison_next_suspect(output, i)) < end; i++)
        if (tp_poison_at(output, i) && unwritten++ == 0)
            first = i;
    if (unwritten > 0 && fail(check))
        TP_TEXT_SET(check->detail, "%s was never written (%" PRId64 " elements in all)",
                    element_label(c, o, first).text, unwritten);
}

static tp_status run_on_poison(const tp_workload *workload, const tp_plan *plan, tp_error *err)
{
    /* All ones is NaN in every type, so a kernel that reads local memory unwritten shows it. */
    char *scratch;
    int64_t bytes = tp_launch_scratch_bytes(plan);
    TP_TRY(tp_scratch_get(bytes, &scratch, err));
    if (bytes > 0)
        memset(scratch, 0xff, (size_t)bytes);
    for (int o = 0; o < workload->of.output_count; o++)
        tp_poison_fill(&workload->of.outputs[o]);
    return tp_workload_launch(workload, plan, TP_PASS_FULL, NULL, err);
}

static tp_figure error_figure(const tp_check *check, double value)
{
    if (check->checked == 0)
        return tp_figure_unknown("the output has no elements");
    return isfinite(value)
               ? tp_figure_of(value)
               : tp_figure_unknown("a NaN or an infinity is where none should be, or missing");
}

tp_status tp_verify(const tp_workload *workload, const tp_plan *plan, int64_t effort,
                    tp_check *check, tp_error *err)
{
    const tp_case *c = &workload->of;
    const tp_op *op = c->config.op;
    TP_TRY(run_on_poison(workload, plan, err));
    *check = (tp_check){.outcome = TP_PASSED};
    for (int o = 0; o < c->output_count; o++)
        check_writes(c, o, check);

    judge j = {.expect.element = judge_element, .of = c, .check = check};
    const tp_pieces all = op->pieces(c);
    const int64_t affordable = tp_max(FEWEST_PIECES, effort / tp_max(1, all.cost));
    tp_sample sample = {.count = check->elements ? all.count : 0};
    if (sample.count > affordable)
        TP_TRY(tp_sample_choose(workload, plan, tp_min(affordable, MOST_PIECES), &sample, err));
    for (int64_t i = 0; i < sample.count; i++)
        op->reference(c, sample.pieces ? sample.pieces[i] : i, &j.expect);
    free(sample.pieces);
    check->max_abs_error = error_figure(check, j.max_abs_error);
    check->max_ulp_error = error_figure(check, j.max_ulp_error);
    check->max_tolerance_used = error_figure(check, j.max_tolerance_used);
    return TP_OK;
}
