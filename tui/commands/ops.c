/* The operators, as their table describes them. */
#include <cJSON.h>
#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "kernels/forms/assignments.h"
#include "reports/json.h"
#include "tileprof/plan.h"
#include "tui/commands/command.h"

enum { LINE_COLUMNS = 80, FIELD_INDENT = 14 };

typedef struct {
    const char *items[TP_DTYPE_COUNT + TP_PARAM_COUNT];
    int count;
} name_list;

static name_list dtype_names(const tp_op *op)
{
    name_list names = {0};
    for (tp_dtype dtype = 0; dtype < TP_DTYPE_COUNT; dtype++)
        if (op->dtypes >> dtype & 1)
            names.items[names.count++] = tp_dtype_name(dtype);
    return names;
}

static name_list param_names(const tp_op *op)
{
    name_list names = {0};
    for (tp_param param = 0; param < TP_PARAM_COUNT; param++)
        if (op->schedule->params >> param & 1)
            names.items[names.count++] = tp_param_name(param);
    return names;
}

static tp_label names_label(name_list names)
{
    tp_label label = {""};
    for (int i = 0; i < names.count; i++)
        tp_text_append(label.text, sizeof label.text, "%s%s", i ? ", " : "", names.items[i]);
    return label;
}

static tp_label ports_label(const tp_port *ports)
{
    tp_label label = {""};
    for (int i = 0; ports[i].name; i++)
        tp_text_append(label.text, sizeof label.text, "%s%s%s", i ? ", " : "", ports[i].name,
                       ports[i].optional ? " (optional)" : "");
    return label;
}

/* Wraps the text at spaces, in a column of its own. */
static void print_field(const char *heading, int indent, const char *text)
{
    for (int width = LINE_COLUMNS - indent; *text; heading = "") {
        int length = (int)strnlen(text, (size_t)width + 1);
        if (length > width) {
            const char *space = memrchr(text, ' ', (size_t)length);
            length = space ? (int)(space - text) : width;
        }
        printf("  %-*s%.*s\n", indent - 2, heading, length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_attr(const char *heading, const tp_attr_spec *spec)
{
    tp_label line;
    TP_TEXT_SET(line.text, "%s=%s (%s%s%s)", spec->name,
                tp_attr_label(spec->type, &spec->initial).text, tp_attr_type_name(spec->type),
                spec->alias ? "; also called " : "", spec->alias ? spec->alias : "");
    print_field(heading, FIELD_INDENT, line.text);
    print_field("", FIELD_INDENT + 2, spec->summary);
}

static void print_operator(const tp_op *op)
{
    printf("%s\n", op->name);
    print_field("computes", FIELD_INDENT, op->summary);
    if (op->alias)
        print_field("also called", FIELD_INDENT, op->alias);
    print_field("inputs", FIELD_INDENT, ports_label(op->inputs).text);
    print_field("outputs", FIELD_INDENT, ports_label(op->outputs).text);
    print_field("types", FIELD_INDENT, names_label(dtype_names(op)).text);
    if (!op->attrs[0].name)
        print_field("attributes", FIELD_INDENT, "none");
    for (int i = 0; op->attrs[i].name; i++)
        print_attr(i ? "" : "attributes", &op->attrs[i]);
    print_field("parameters", FIELD_INDENT, names_label(param_names(op)).text);
    print_field("in place", FIELD_INDENT, op->in_place ? "yes" : "no");
    print_field("edges", FIELD_INDENT, op->edges);
}

static void print_list(void)
{
    int64_t longest = 0;
    for (int i = 0; tp_op_at(i); i++)
        longest = tp_max(longest, (int64_t)strlen(tp_op_at(i)->name));
    for (int i = 0; tp_op_at(i); i++)
        print_field(tp_op_at(i)->name, (int)longest + 4, tp_op_at(i)->summary);
}

static cJSON *text_or_null(const char *text)
{
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

static cJSON *append_named(cJSON *array, const char *name)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    cJSON_AddStringToObject(object, "name", name);
    return object;
}

static void add_ports(cJSON *object, const char *key, const tp_port *ports)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (const tp_port *port = ports; port->name; port++)
        cJSON_AddBoolToObject(append_named(array, port->name), "optional", port->optional);
}

static void add_names(cJSON *object, const char *key, name_list names)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateStringArray(names.items, names.count));
}

static void append_attr(cJSON *array, const tp_attr_spec *spec)
{
    cJSON *object = append_named(array, spec->name);
    cJSON_AddItemToObject(object, "alias", text_or_null(spec->alias));
    cJSON_AddStringToObject(object, "type", tp_attr_type_name(spec->type));
    tp_label value;
    TP_TEXT_SET(value.text, spec->type == TP_ATTR_INTS ? "[%s]" : "%s",
                tp_attr_label(spec->type, &spec->initial).text);
    cJSON_AddRawToObject(object, "default", value.text);
    cJSON_AddStringToObject(object, "summary", spec->summary);
}

static void append_operator(cJSON *array, const tp_op *op)
{
    cJSON *object = append_named(array, op->name);
    cJSON_AddItemToObject(object, "alias", text_or_null(op->alias));
    cJSON_AddStringToObject(object, "summary", op->summary);
    add_ports(object, "inputs", op->inputs);
    add_ports(object, "outputs", op->outputs);
    add_names(object, "dtypes", dtype_names(op));
    cJSON *attrs = cJSON_AddArrayToObject(object, "attrs");
    for (const tp_attr_spec *spec = op->attrs; spec->name; spec++)
        append_attr(attrs, spec);
    add_names(object, "params", param_names(op));
    cJSON_AddBoolToObject(object, "in_place", op->in_place);
    cJSON_AddStringToObject(object, "edges", op->edges);
}

/* `only` NULL means every operator. */
static tp_status print_json(const tp_op *only, tp_error *err)
{
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "schema", TP_PROFILE_SCHEMA);
    cJSON *array = cJSON_AddArrayToObject(document, "ops");
    for (int i = 0; tp_op_at(i); i++)
        if (!only || only == tp_op_at(i))
            append_operator(array, tp_op_at(i));
    char *text = cJSON_Print(document);
    cJSON_Delete(document);
    if (!text)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory describing the operators");
    puts(text);
    cJSON_free(text);
    return TP_OK;
}

static tp_exit run_ops(const tp_arguments *arguments)
{
    tp_error err;
    const tp_op *op = NULL;
    if (arguments->operand && tp_op_find(arguments->operand, &op, &err) != TP_OK)
        return tp_console_error(&err);
    if (tp_option_given(arguments, TP_OPTION_JSON))
        return print_json(op, &err) == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
    if (op)
        print_operator(op);
    else
        print_list();
    return TP_EXIT_DONE;
}

const tp_command tp_ops_command = {
    .name = "ops",
    .summary = "List the operators, or describe one",
    .operand = "[NAME]",
    .details = "With a NAME: its inputs, outputs, types, attributes with their defaults, tiling\n"
               "parameters, and what it does with NaN, infinities and empty tensors.\n",
    .options = TP_OPTION_BIT(TP_OPTION_JSON),
    .examples =
        {
            {.purpose = "Every operator", .arguments = ""},
            {.purpose = "One in full", .arguments = "LayerNorm"},
            {.purpose = "All of them in full, for a script", .arguments = "--json"},
        },
    .run = run_ops,
};
