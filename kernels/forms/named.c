/* An operator's name, with its tensors described by options or by the .npy files of its inputs. */
#include <string.h>
#include <unistd.h>

#include "kernels/forms/data.h"
#include "kernels/forms/forms.h"
#include "kernels/forms/shapes.h"
#include "tileprof/plan.h"

/* An operator wins over a file of its name; a word that names neither is a misspelt operator. */
static bool is_operator_name(const char *what)
{
    const tp_op *op;
    return tp_op_find(what, &op, NULL) == TP_OK ||
           (!strpbrk(what, "./") && access(what, F_OK) != 0);
}

/* What all cases of the request share. */
typedef struct {
    const tp_request *request;
    tp_config config;
    tp_tensor pattern; /* Every input's type and layout. */
    tp_data_file files[TP_MAX_INPUTS];
    tp_sweep sweep;
} common_parts;

static tp_status read_attrs(common_parts *common, tp_error *err)
{
    tp_assignments attrs;
    tp_status status =
        tp_assignments_parse("--attr", common->request->details[TP_DETAIL_ATTR], &attrs, err);
    for (int i = 0; status == TP_OK && i < attrs.count; i++)
        status = tp_config_assign_attr(&common->config, attrs.names[i], attrs.values[i], err);
    tp_assignments_free(&attrs);
    return status;
}

static tp_status check_at_most_one_each(const tp_op *op, const char *option, tp_texts given,
                                        tp_error *err)
{
    int ports = tp_port_count(op->inputs);
    if (given.count <= ports)
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT,
                   "%s '%.200s' is one too many: %s takes %d input%s (see `tileprof ops %s`)",
                   option, given.items[ports], op->name, ports, ports == 1 ? "" : "s", op->name);
}

/* Nothing is converted unless --dtype asks for it. */
static tp_status take_dtype_from_files(common_parts *common, tp_error *err)
{
    const tp_op *op = common->config.op;
    const tp_data_file *first = NULL;
    for (int i = 0; i < common->request->input_files.count; i++) {
        const tp_data_file *file = &common->files[i];
        if (file->is_raw)
            continue;
        tp_dtype dtype = file->holds.dtype;
        if (dtype == TP_FLOAT64 && !(op->dtypes >> dtype & 1))
            return tp_fail(err, TP_ERR_INPUT,
                           "'%.200s' holds float64, NumPy's default, which %s does not take: add "
                           "--dtype float32 to convert it",
                           file->path, op->name);
        if (first && dtype != first->holds.dtype)
            return tp_fail(err, TP_ERR_INPUT,
                           "'%.150s' holds %s but '%.150s' holds %s: choose one with --dtype",
                           first->path, tp_dtype_name(first->holds.dtype), file->path,
                           tp_dtype_name(dtype));
        first = first ? first : file;
    }
    common->pattern.dtype = first ? first->holds.dtype : TP_FLOAT32;
    return TP_OK;
}

static tp_status read_common_parts(common_parts *common, tp_error *err)
{
    const tp_request *request = common->request;
    const tp_texts *details = request->details;
    TP_TRY(tp_config_init(&common->config, request->what, err));
    TP_TRY(read_attrs(common, err));
    TP_TRY(check_at_most_one_each(common->config.op, "--shape", details[TP_DETAIL_SHAPE], err));
    TP_TRY(check_at_most_one_each(common->config.op, "--input", request->input_files, err));
    for (int i = 0; i < request->input_files.count; i++)
        TP_TRY(tp_data_inspect(request->input_files.items[i], &common->files[i], err));
    if (details[TP_DETAIL_DTYPE].count > 0)
        TP_TRY(tp_dtype_parse(details[TP_DETAIL_DTYPE].items[0], &common->pattern.dtype, err));
    else
        TP_TRY(take_dtype_from_files(common, err));
    if (details[TP_DETAIL_LAYOUT].count > 0)
        TP_TRY(tp_layout_parse(details[TP_DETAIL_LAYOUT].items[0], &common->pattern.layout, err));
    return tp_sweep_init(&common->sweep, details[TP_DETAIL_DIM], err);
}

/* An input's shape is its --shape, else its .npy file's, else the one that the operator derives. */
static tp_status describe_inputs(common_parts *common, tp_case *c, tp_error *err)
{
    tp_texts shapes = common->request->details[TP_DETAIL_SHAPE];
    int named = (int)tp_max(shapes.count, common->request->input_files.count);
    if (named == 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "%s needs a shape: add --shape 1024x1024, or --input with a .npy file",
                       c->config.op->name);
    for (int i = 0; i < named; i++) {
        const tp_data_file *file = &common->files[i];
        tp_tensor input = common->pattern;
        if (i < shapes.count) {
            TP_TRY(tp_shape_parse(shapes.items[i], &common->sweep, &input, err));
        } else if (!file->is_raw) {
            input.rank = file->holds.rank;
            memcpy(input.shape, file->holds.shape, sizeof input.shape);
        } else {
            tp_case derived = *c;
            tp_case_complete(&derived);
            if (i >= derived.input_count)
                return tp_fail(err, TP_ERR_INPUT,
                               "'%.200s' is raw data, which has no shape: give %s a --shape",
                               file->path, i ? "each input" : "it");
            input = derived.inputs[i];
        }
        TP_TRY(tp_tensor_check(&input, err));
        c->inputs[c->input_count++] = input;
    }
    tp_case_complete(c);
    return TP_OK;
}

static tp_status check_dims_are_used(const tp_sweep *sweep, tp_error *err)
{
    for (int dim = 0; dim < sweep->dims.count; dim++)
        if (!sweep->used[dim])
            return tp_fail(err, TP_ERR_INPUT,
                           "--dim %.80s is in no --shape: use it, as in --shape %.80sx1024",
                           sweep->dims.names[dim], sweep->dims.names[dim]);
    return TP_OK;
}

static tp_status add_cases(common_parts *common, tp_case_list *list, tp_error *err)
{
    TP_TRY(read_common_parts(common, err));
    TP_TRY(tp_case_list_admit(list, common->sweep.combinations, err));
    for (int64_t i = 0; i < common->sweep.combinations; i++) {
        tp_listed_case listed = {.of.config = common->config};
        TP_TRY(describe_inputs(common, &listed.of, err));
        TP_TRY(check_dims_are_used(&common->sweep, err));
        TP_TRY(tp_case_list_add(list, common->request, &listed, err));
        tp_sweep_advance(&common->sweep);
    }
    return TP_OK;
}

static tp_status read_named(const tp_request *request, tp_case_list *list, tp_error *err)
{
    common_parts common = {.request = request};
    tp_status status = add_cases(&common, list, err);
    tp_sweep_free(&common.sweep);
    return status;
}

const tp_form tp_named_form = {
    .name = "an operator",
    .details = (1U << TP_DETAIL_COUNT) - 1,
    .claims = is_operator_name,
    .read = read_named,
};
