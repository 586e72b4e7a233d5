#include "kernels/forms/assignments.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "tileprof/plan.h"

static char *trimmed(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && strchr(" ,", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " ");
}

/* Ends the first assignment in `text`, and returns the next or NULL. */
static char *split_off_next(char *text)
{
    for (char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        if (comma[1 + strcspn(comma + 1, ",=")] == '=') {
            *comma = '\0';
            return comma + 1;
        }
    return NULL;
}

static tp_status add_assignment(const char *option, char *text, tp_assignments *parsed,
                                tp_error *err)
{
    text = trimmed(text);
    char *equals = strchr(text, '=');
    if (!equals || equals == text || equals[1] == '\0')
        return tp_fail(err, TP_ERR_INPUT, "%s '%.80s' is not valid: write NAME=VALUE", option,
                       text);
    *equals = '\0';
    const char *name = trimmed(text);
    if (tp_name_index(name, parsed->names, parsed->count) >= 0)
        return tp_fail(err, TP_ERR_INPUT, "%s gives '%.80s' twice: keep one", option, name);
    if (parsed->count == TP_MAX_ASSIGNMENTS)
        return tp_fail(err, TP_ERR_LIMIT, "%s is past the limit of %d names at '%.80s'", option,
                       TP_MAX_ASSIGNMENTS, name);
    parsed->names[parsed->count] = name;
    parsed->values[parsed->count++] = trimmed(equals + 1);
    return TP_OK;
}

tp_status tp_assignments_parse(const char *option, tp_texts texts, tp_assignments *parsed,
                               tp_error *err)
{
    size_t size = 1;
    for (int i = 0; i < texts.count; i++)
        size += strlen(texts.items[i]) + 1;
    *parsed = (tp_assignments){.storage = malloc(size)};
    if (!parsed->storage)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading %s", option);
    char *unused = parsed->storage;
    for (int i = 0; i < texts.count; i++) {
        char *text = unused;
        unused = mempcpy(text, texts.items[i], strlen(texts.items[i]) + 1);
        while (text) {
            char *next = split_off_next(text);
            TP_TRY(add_assignment(option, text, parsed, err));
            text = next;
        }
    }
    return TP_OK;
}

void tp_assignments_free(tp_assignments *parsed)
{
    free(parsed->storage);
    *parsed = (tp_assignments){0};
}

static tp_status refuse_unknown(const tp_op *op, const char *kind, const char *name,
                                const char *const *names, int count, tp_error *err)
{
    tp_error_unknown(err, kind, name, names, count);
    tp_error_prefix(err, "%s", op->name);
    return TP_ERR_INPUT;
}

tp_status tp_attr_find(const tp_op *op, const char *name, int *index, tp_error *err)
{
    const char *names[2 * TP_MAX_ATTRS] = {0};
    for (int i = 0; op->attrs[i].name; i++) {
        names[i] = op->attrs[i].name;
        names[TP_MAX_ATTRS + i] = op->attrs[i].alias;
    }
    int found = tp_name_index(name, names, TP_COUNT(names));
    if (found < 0)
        return refuse_unknown(op, "attribute", name, names, TP_COUNT(names), err);
    *index = found % TP_MAX_ATTRS;
    return TP_OK;
}

const char *tp_attr_type_name(tp_attr_type type)
{
    static const char *const names[] = {[TP_ATTR_BOOL] = "bool",
                                        [TP_ATTR_INT] = "int",
                                        [TP_ATTR_FLOAT] = "float",
                                        [TP_ATTR_INTS] = "list_int"};
    return names[type];
}

tp_status tp_config_assign_attr(tp_config *config, const char *name, const char *text,
                                tp_error *err)
{
    tp_param param;
    if (tp_param_find(name, &param, NULL) == TP_OK)
        return tp_fail(err, TP_ERR_INPUT, "%s is a tiling parameter: give it with --set", name);
    int index;
    TP_TRY(tp_attr_find(config->op, name, &index, err));
    if (config->attrs[index].given)
        return tp_fail(err, TP_ERR_INPUT, "attribute %s is given twice: keep one",
                       config->op->attrs[index].name);
    return tp_config_set_text(config, name, text, err);
}

tp_status tp_config_assign_param(tp_config *config, const char *name, const char *text,
                                 tp_error *err)
{
    const tp_op *op = config->op;
    int attr;
    if (tp_attr_find(op, name, &attr, NULL) == TP_OK)
        return tp_fail(err, TP_ERR_INPUT, "%s is an attribute: give it with --attr", name);
    const char *names[TP_PARAM_COUNT] = {0};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (op->schedule->params >> p & 1)
            names[p] = tp_param_name(p);
    if (tp_name_index(name, names, TP_PARAM_COUNT) < 0)
        return refuse_unknown(op, "parameter", name, names, TP_PARAM_COUNT, err);
    return tp_config_set_text(config, name, text, err);
}
