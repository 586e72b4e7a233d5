/* Checks a case against its operator's prototype, so that no kernel has to. */
#include "core/case.h"

#include <inttypes.h>
#include <string.h>

#include "core/text.h"

int tp_port_count(const tp_port *ports)
{
    int count = 0;
    while (ports[count].name)
        count++;
    return count;
}

static int required_count(const tp_port *ports)
{
    int count = tp_port_count(ports);
    while (count > 0 && ports[count - 1].optional)
        count--;
    return count;
}

static tp_status check_count(const tp_op *op, const char *kind, const tp_port *ports, int count,
                             tp_error *err)
{
    if (count >= required_count(ports) && count <= tp_port_count(ports))
        return TP_OK;
    tp_label names = {""};
    for (int i = 0; ports[i].name; i++)
        tp_text_append(names.text, sizeof names.text, "%s%s%s", i ? ", " : "", ports[i].name,
                       ports[i].optional ? " (optional)" : "");
    return tp_fail(err, TP_ERR_INPUT, "%s was given %d %s%s: give %s", op->name, count, kind,
                   count == 1 ? "" : "s", names.text);
}

tp_status tp_case_init(tp_case *c, const tp_tensor *inputs, int input_count,
                       const tp_tensor *outputs, int output_count, const tp_config *config,
                       tp_error *err)
{
    if (!config || !config->op)
        return tp_fail(err, TP_ERR_INPUT, "the config names no operator: call tp_config_init");
    const tp_op *op = config->op;
    TP_TRY(check_count(op, "input", op->inputs, inputs ? input_count : 0, err));
    TP_TRY(check_count(op, "output", op->outputs, outputs ? output_count : 0, err));
    *c = (tp_case){.config = *config, .input_count = input_count, .output_count = output_count};
    for (int i = 0; inputs && i < input_count; i++)
        c->inputs[i] = inputs[i];
    for (int i = 0; outputs && i < output_count; i++)
        c->outputs[i] = outputs[i];
    return TP_OK;
}

void tp_case_complete(tp_case *c)
{
    const tp_op *op = c->config.op;
    if (c->input_count < 1 || tp_tensor_check(&c->inputs[0], NULL) != TP_OK)
        return; /* tp_case_resolve says what is wrong. */
    if (op->complete) {
        op->complete(c);
        return;
    }
    while (c->input_count < required_count(op->inputs))
        c->inputs[c->input_count++] = c->inputs[0];
}

static tp_status check_tensor(const tp_port *port, const tp_tensor *tensor, tp_error *err)
{
    TP_TRY(tp_tensor_check(tensor, err));
    if (tensor->dtype == TP_UNDEFINED)
        return port->optional ? TP_OK
                              : tp_fail(err, TP_ERR_INPUT, "it is required: give it a type");
    if (tensor->layout >= TP_NC1HWC0)
        return tp_fail(err, TP_ERR_INPUT, "layout %s is not supported: use ND, NCHW, NHWC or HWCN",
                       tp_layout_name(tensor->layout));
    return TP_OK;
}

static tp_status check_input(const tp_case *c, int index, tp_error *err)
{
    const tp_op *op = c->config.op;
    const tp_tensor *input = &c->inputs[index], *first = &c->inputs[0];
    TP_TRY(check_tensor(&op->inputs[index], input, err));
    if (input->dtype == TP_UNDEFINED)
        return TP_OK;
    if (!(op->dtypes >> input->dtype & 1)) {
        tp_label names = {""};
        for (tp_dtype dtype = 0; dtype < TP_DTYPE_COUNT; dtype++)
            if (op->dtypes >> dtype & 1)
                tp_text_append(names.text, sizeof names.text, "%s%s", names.text[0] ? ", " : "",
                               tp_dtype_name(dtype));
        return tp_fail(err, TP_ERR_INPUT, "type %s is not supported: use one of %s",
                       tp_dtype_name(input->dtype), names.text);
    }
    if (input->dtype != first->dtype)
        return tp_fail(err, TP_ERR_INPUT, "it is %s, but %s is %s: give them the same type",
                       tp_dtype_name(input->dtype), op->inputs[0].name,
                       tp_dtype_name(first->dtype));
    return TP_OK;
}

static tp_status check_output(const tp_port *port, const tp_tensor *declared,
                              const tp_tensor *inferred, tp_error *err)
{
    TP_TRY(tp_tensor_check(inferred, err));
    TP_TRY(check_tensor(port, declared, err));
    if (declared->dtype == TP_UNDEFINED ||
        (declared->dtype == inferred->dtype && tp_tensor_same_shape(declared, inferred)))
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT,
                   "it is declared %s %s, but the inputs give %s %s: declare that",
                   tp_dtype_name(declared->dtype), tp_shape_label(declared).text,
                   tp_dtype_name(inferred->dtype), tp_shape_label(inferred).text);
}

tp_status tp_case_resolve(tp_case *c, tp_error *err)
{
    const tp_op *op = c->config.op;
    for (int i = 0; i < c->input_count && op->inputs[i].name; i++) {
        tp_status status = check_input(c, i, err);
        if (status != TP_OK) {
            tp_error_prefix(err, "%s input %s", op->name, op->inputs[i].name);
            return status;
        }
    }
    TP_TRY(check_count(op, "input", op->inputs, c->input_count, err));
    tp_tensor inferred[TP_MAX_OUTPUTS] = {0};
    tp_status status = op->infer(c, inferred, err);
    if (status != TP_OK) {
        tp_error_prefix(err, "%s", op->name);
        return status;
    }
    if (c->output_count == 0) {
        c->output_count = tp_port_count(op->outputs);
        memcpy(c->outputs, inferred, sizeof inferred);
        for (int i = 0; i < c->output_count; i++)
            c->outputs[i].data = NULL;
    }
    TP_TRY(check_count(op, "output", op->outputs, c->output_count, err));
    for (int i = 0; i < c->output_count; i++) {
        status = check_output(&op->outputs[i], &c->outputs[i], &inferred[i], err);
        if (status != TP_OK) {
            tp_error_prefix(err, "%s output %s", op->name, op->outputs[i].name);
            return status;
        }
    }
    return TP_OK;
}

tp_status tp_infer(const tp_tensor *inputs, int input_count, tp_tensor *outputs, int output_count,
                   const tp_config *config, tp_error *err)
{
    tp_case c;
    TP_TRY(tp_case_init(&c, inputs, input_count, outputs, output_count, config, err));
    c.output_count = 0;
    TP_TRY(tp_case_resolve(&c, err));
    for (int i = 0; outputs && i < output_count; i++) {
        c.outputs[i].data = outputs[i].data;
        outputs[i] = c.outputs[i];
    }
    return TP_OK;
}

tp_label tp_signature_label(const char *op_name, const tp_tensor *inputs, int input_count)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%s", op_name);
    for (int i = 0; i < input_count; i++) {
        if (inputs[i].dtype == TP_UNDEFINED)
            continue;
        bool new_type = i == 0 || inputs[i].dtype != inputs[0].dtype;
        tp_text_append(label.text, sizeof label.text, "%s %s%s%s", i ? "," : "",
                       new_type ? tp_dtype_name(inputs[i].dtype) : "", new_type ? " " : "",
                       tp_shape_label(&inputs[i]).text);
    }
    return label;
}

tp_label tp_case_label(const tp_case *c)
{
    return tp_signature_label(c->config.op->name, c->inputs, c->input_count);
}

tp_status tp_axis_resolve(const char *attr_name, int64_t axis, const tp_tensor *tensor,
                          int *resolved, tp_error *err)
{
    int rank = tensor->rank;
    if (rank == 0)
        return tp_fail(err, TP_ERR_INPUT, "a scalar has no axis for %s: use shape 1", attr_name);
    if (axis < -rank || axis >= rank)
        return tp_fail(err, TP_ERR_INPUT, "%s=%" PRId64 " is no axis of shape %s: use %d to %d",
                       attr_name, axis, tp_shape_label(tensor).text, -rank, rank - 1);
    *resolved = (int)(axis < 0 ? axis + rank : axis);
    return TP_OK;
}

tp_status tp_infer_broadcast(const tp_case *c, tp_tensor *outputs, tp_error *err)
{
    tp_tensor *y = &outputs[0];
    *y = c->inputs[0];
    for (int i = 1; i < c->input_count; i++) {
        const tp_tensor so_far = *y, *next = &c->inputs[i];
        if (so_far.layout != next->layout && so_far.layout != TP_ND && next->layout != TP_ND)
            return tp_fail(err, TP_ERR_INPUT, "layouts %s and %s differ: give the inputs the same",
                           tp_layout_name(so_far.layout), tp_layout_name(next->layout));
        const tp_tensor *shorter = next->rank > so_far.rank ? &so_far : next;
        *y = shorter == next ? so_far : *next;
        int64_t *aligned = y->shape + y->rank - shorter->rank;
        for (int d = 0; d < shorter->rank; d++) {
            if (aligned[d] == 1)
                aligned[d] = shorter->shape[d];
            else if (shorter->shape[d] != 1 && shorter->shape[d] != aligned[d])
                return tp_fail(err, TP_ERR_INPUT,
                               "shapes %s and %s do not broadcast: counted from the end, each pair "
                               "of dimensions must be equal or hold a 1",
                               tp_shape_label(&so_far).text, tp_shape_label(next).text);
        }
    }
    return TP_OK;
}
