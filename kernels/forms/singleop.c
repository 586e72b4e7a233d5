/* ATC's --singleop JSON: a list of operators, each with its tensors and attributes. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "kernels/forms/assignments.h"
#include "kernels/forms/description.h"

static const char *const entry_keys[] = {"op",          "name", "input_desc",
                                         "output_desc", "attr", "compile_flag"};
static const char *const tensor_keys[] = {"shape",         "type",        "format", "origin_shape",
                                          "origin_format", "shape_range", "name",   "dynamic_input",
                                          "is_const",      "const_value"};
static const char *const attr_keys[] = {"name", "type", "value"};

/* Takes 8.0 too, which scripts write for 8. */
static bool read_whole_number(const tp_node *node, int64_t *value)
{
    double real;
    if (tp_text_to_int(node->text, value))
        return true;
    if (!tp_text_to_real(node->text, &real) || real != floor(real) || fabs(real) > 0x1p53)
        return false;
    *value = (int64_t)real;
    return true;
}

static tp_status read_shape(const tp_description *d, const tp_node *shape, tp_tensor *tensor,
                            tp_error *err)
{
    TP_TRY(tp_description_expect(d, shape, TP_NODE_LIST, "[8, 16]", err));
    tensor->rank = shape->child_count;
    int dimension = 0;
    for (TP_EACH_CHILD(item, shape)) {
        int64_t size;
        TP_TRY(tp_description_expect(d, item, TP_NODE_SCALAR, "16", err));
        if (!read_whole_number(item, &size))
            return tp_fail_at(d, item, err, "'%.80s' is not a size: give a whole number",
                              item->text);
        if (size == -1 || size == -2)
            return tp_fail_at(d, item, err,
                              "%" PRId64 " makes a dynamic shape, which is not supported: write "
                              "the sizes to run, or name the operator and sweep them with --dim",
                              size);
        if (dimension < TP_MAX_RANK)
            tensor->shape[dimension++] = size;
    }
    TP_TRY_AT(d, shape, err, tp_tensor_check(tensor, err));
    return TP_OK;
}

static bool is_unset(const tp_node *word)
{
    return strcasecmp(word->text, "UNDEFINED") == 0 || strcasecmp(word->text, "RESERVED") == 0;
}

/* Attributes count axes in the origin shape, so in a plain layout it has to be the stored one. */
static tp_status check_origin(const tp_description *d, const tp_node *node, const tp_tensor *tensor,
                              tp_error *err)
{
    const tp_node *shape = tp_node_get(node, "origin_shape");
    if (!shape || tensor->layout >= TP_NC1HWC0)
        return TP_OK;
    tp_tensor origin = *tensor;
    TP_TRY(read_shape(d, shape, &origin, err));
    if (tp_tensor_same_shape(&origin, tensor))
        return TP_OK;
    return tp_fail_at(d, shape, err,
                      "%s is not the stored shape %s, and tensors are not rearranged: make the "
                      "two agree",
                      tp_shape_label(&origin).text, tp_shape_label(tensor).text);
}

/* An absent optional tensor stays zeroed. */
static tp_status read_tensor(const tp_description *d, const tp_node *node, tp_tensor *tensor,
                             tp_error *err)
{
    const tp_node *type, *shape, *format = tp_node_get(node, "format");
    TP_TRY(tp_description_check_keys(d, node, tensor_keys, TP_COUNT(tensor_keys), err));
    TP_TRY(tp_description_require(d, node, "type", TP_NODE_SCALAR, "\"float16\"", &type, err));
    if (format) {
        TP_TRY(tp_description_expect(d, format, TP_NODE_SCALAR, "\"ND\"", err));
        if (is_unset(type) != is_unset(format))
            return tp_fail_at(d, type, err,
                              "'%.40s' does not go with format '%.40s': an absent input has type "
                              "UNDEFINED and format RESERVED",
                              type->text, format->text);
    }
    if (is_unset(type))
        return TP_OK;
    TP_TRY_AT(d, type, err, tp_dtype_parse(type->text, &tensor->dtype, err));
    if (format)
        TP_TRY_AT(d, format, err, tp_layout_parse(format->text, &tensor->layout, err));
    TP_TRY(tp_description_require(d, node, "shape", TP_NODE_LIST, "[8, 16]", &shape, err));
    TP_TRY(read_shape(d, shape, tensor, err));
    return check_origin(d, node, tensor, err);
}

static tp_status read_constants(const tp_description *d, const tp_node *node,
                                const tp_tensor *tensor, double **constants, tp_error *err)
{
    const tp_node *is_const = tp_node_get(node, "is_const");
    const tp_node *values = tp_node_get(node, "const_value");
    if (!values || (is_const && strcasecmp(is_const->text, "false") == 0))
        return TP_OK;
    TP_TRY(tp_description_expect(d, values, TP_NODE_LIST, "[0.5, 2]", err));
    if (values->child_count != tp_tensor_elements(tensor))
        return tp_fail_at(
            d, values, err, "shape %s has %" PRId64 " elements, not %d: give one value for each",
            tp_shape_label(tensor).text, tp_tensor_elements(tensor), values->child_count);
    double *next = *constants = calloc((size_t)values->child_count + 1, sizeof *next);
    if (!next)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for constants: give them with --input");
    for (TP_EACH_CHILD(item, values)) {
        TP_TRY(tp_description_expect(d, item, TP_NODE_SCALAR, "0.5", err));
        if (!tp_text_to_real(item->text, next++))
            return tp_fail_at(d, item, err, "'%.80s' is not valid: give a finite number",
                              item->text);
    }
    return TP_OK;
}

/* `data` is NULL for outputs. */
static tp_status read_tensors(const tp_description *d, const tp_node *list, int capacity,
                              tp_tensor *tensors, tp_input_data *data, int *count, tp_error *err)
{
    TP_TRY(tp_description_expect(d, list, TP_NODE_LIST,
                                 "[{\"type\": \"float16\", \"shape\": [8, 16]}]", err));
    for (TP_EACH_CHILD(node, list)) {
        if (*count == capacity)
            return tp_fail_at(d, node, err, "no operator has more than %d of these: remove it",
                              capacity);
        TP_TRY(read_tensor(d, node, &tensors[*count], err));
        if (data)
            TP_TRY(read_constants(d, node, &tensors[*count], &data[*count].constants, err));
        ++*count;
    }
    return TP_OK;
}

/* The file's attribute types, with a bit for each tp_attr_type that they can set. */
static const struct {
    const char *name;
    unsigned sets;
} attr_types[] = {
    {.name = "bool", .sets = 1U << TP_ATTR_BOOL},
    {.name = "int",
     .sets = 1U << TP_ATTR_BOOL | 1U << TP_ATTR_INT | 1U << TP_ATTR_FLOAT | 1U << TP_ATTR_INTS},
    {.name = "float", .sets = 1U << TP_ATTR_FLOAT},
    {.name = "list_int", .sets = 1U << TP_ATTR_INTS},
    {.name = "string"},
    {.name = "data_type"},
    {.name = "list_bool"},
    {.name = "list_float"},
    {.name = "list_string"},
    {.name = "list_list_int"},
};

static tp_status check_attr_type(const tp_attr_spec *spec, const char *type, tp_error *err)
{
    const char *names[TP_COUNT(attr_types)];
    for (int i = 0; i < TP_COUNT(names); i++)
        names[i] = attr_types[i].name;
    int index = tp_name_index(type, names, TP_COUNT(names));
    if (index < 0) {
        tp_error_unknown(err, "attribute type", type, names, TP_COUNT(names));
        return TP_ERR_INPUT;
    }
    if (attr_types[index].sets >> spec->type & 1)
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT, "%s cannot be a %s: use \"%s\"", spec->name, names[index],
                   tp_attr_type_name(spec->type));
}

/* A list becomes text such as "0,-1", so that one function checks every attribute's value. */
static tp_status set_attr(const tp_description *d, const char *name, const tp_node *value,
                          tp_config *config, tp_error *err)
{
    char joined[512] = "";
    if (value->kind == TP_NODE_LIST) {
        if (value->child_count > TP_MAX_ATTR_INTS)
            return tp_fail_at(d, value, err, "it has %d values: give up to %d", value->child_count,
                              TP_MAX_ATTR_INTS);
        for (TP_EACH_CHILD(item, value)) {
            int64_t number;
            if (!read_whole_number(item, &number))
                return tp_fail_at(d, item, err, "'%.80s' is not valid: give a whole number",
                                  item->text);
            tp_text_append(joined, sizeof joined, "%s%" PRId64, joined[0] ? "," : "", number);
        }
    }
    int64_t whole;
    if (read_whole_number(value, &whole))
        TP_TEXT_SET(joined, "%" PRId64, whole);
    const char *text = value->kind == TP_NODE_LIST || joined[0] ? joined : value->text;
    TP_TRY_AT(d, value, err, tp_config_assign_attr(config, name, text, err));
    return TP_OK;
}

static tp_status read_attr(const tp_description *d, const tp_node *node, tp_config *config,
                           tp_error *err)
{
    const tp_node *name, *type, *value = tp_node_get(node, "value");
    TP_TRY(tp_description_check_keys(d, node, attr_keys, TP_COUNT(attr_keys), err));
    TP_TRY(tp_description_require(d, node, "name", TP_NODE_SCALAR, "\"axes\"", &name, err));
    if (name->text[0] == '_') {
        d->request->note("%s:%d: ignoring \"%.80s\", a private attribute of the vendor's compiler",
                         d->request->what, name->line, name->text);
        return TP_OK;
    }
    int index;
    TP_TRY_AT(d, name, err, tp_attr_find(config->op, name->text, &index, err));
    const tp_attr_spec *spec = &config->op->attrs[index];
    tp_label example;
    TP_TEXT_SET(example.text, "\"%s\"", tp_attr_type_name(spec->type));
    TP_TRY(tp_description_require(d, node, "type", TP_NODE_SCALAR, example.text, &type, err));
    TP_TRY_AT(d, type, err, check_attr_type(spec, type->text, err));

    bool is_list = spec->type == TP_ATTR_INTS && (!value || value->kind != TP_NODE_SCALAR);
    TP_TEXT_SET(example.text, is_list ? "[%s]" : "%s",
                tp_attr_label(spec->type, &spec->initial).text);
    TP_TRY(tp_description_require(d, node, "value", is_list ? TP_NODE_LIST : TP_NODE_SCALAR,
                                  example.text, &value, err));
    return set_attr(d, name->text, value, config, err);
}

static tp_status add_operator(const tp_description *d, const tp_node *entry, tp_listed_case *listed,
                              tp_error *err)
{
    tp_case *c = &listed->of;
    const tp_node *op, *inputs;
    const tp_node *outputs = tp_node_get(entry, "output_desc"), *attrs = tp_node_get(entry, "attr");
    TP_TRY(tp_description_check_keys(d, entry, entry_keys, TP_COUNT(entry_keys), err));
    TP_TRY(tp_description_require(d, entry, "op", TP_NODE_SCALAR, "\"Add\"", &op, err));
    TP_TRY_AT(d, op, err, tp_config_init(&c->config, op->text, err));
    TP_TRY(tp_description_require(d, entry, "input_desc", TP_NODE_LIST, "[{...}]", &inputs, err));
    TP_TRY(read_tensors(d, inputs, TP_MAX_INPUTS, c->inputs, listed->data, &c->input_count, err));
    if (outputs)
        TP_TRY(read_tensors(d, outputs, TP_MAX_OUTPUTS, c->outputs, NULL, &c->output_count, err));
    if (attrs) {
        TP_TRY(tp_description_expect(d, attrs, TP_NODE_LIST,
                                     "[{\"name\": ..., \"type\": ..., \"value\": ...}]", err));
        for (TP_EACH_CHILD(attr, attrs))
            TP_TRY(read_attr(d, attr, &c->config, err));
    }
    /* Absent inputs at the end say no more than leaving them off, even past the prototype's. */
    while (c->input_count > 0 && c->inputs[c->input_count - 1].dtype == TP_UNDEFINED)
        c->input_count--;
    TP_TRY_AT(d, entry, err, tp_case_list_add(d->list, d->request, listed, err));
    return TP_OK;
}

/* A switch for the vendor's compiler rather than an operator. */
static bool is_compile_flag(const tp_node *entry)
{
    return tp_node_get(entry, "compile_flag") && !tp_node_get(entry, "op") &&
           !tp_node_get(entry, "input_desc");
}

static tp_status read_entry(const tp_description *d, const tp_node *entry, tp_error *err)
{
    if (is_compile_flag(entry))
        return TP_OK;
    tp_listed_case listed = {0};
    tp_status status = add_operator(d, entry, &listed, err);
    if (status != TP_OK)
        tp_listed_case_free(&listed);
    return status;
}

tp_status tp_singleop_read(const tp_description *description, tp_error *err)
{
    const tp_node *root = description->root;
    if (root->kind != TP_NODE_LIST)
        return read_entry(description, root, err);
    int64_t operators = 0;
    for (TP_EACH_CHILD(entry, root))
        operators += !is_compile_flag(entry);
    TP_TRY_AT(description, root, err, tp_case_list_admit(description->list, operators, err));
    for (TP_EACH_CHILD(entry, root))
        TP_TRY(read_entry(description, entry, err));
    return TP_OK;
}
