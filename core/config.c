/* Setting an operator's attributes and tiling by name. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tileprof/plan.h"

static const char *const expected[] = {
    [TP_ATTR_BOOL] = "true or false",
    [TP_ATTR_INT] = "a whole number",
    [TP_ATTR_FLOAT] = "a finite float32 number",
    [TP_ATTR_INTS] = "up to 16 whole numbers, such as 0,-1",
};

int tp_attr_count(const tp_op *op)
{
    int count = 0;
    while (op->attrs[count].name)
        count++;
    return count;
}

tp_config tp_config_defaults(const tp_op *op)
{
    tp_config config = {
        .op = op, .tiling = tp_tiling_auto(), .threads = TP_AUTO, .isa = TP_ISA_BEST};
    for (int i = 0; op->attrs[i].name; i++)
        config.attrs[i] = op->attrs[i].initial;
    return config;
}

/* What a name stands for: an attribute, or else a parameter. */
typedef struct {
    const tp_attr_spec *spec;
    tp_attr *attr;
    tp_param param;
} field;

static tp_status find_field(tp_config *config, const char *name, field *found, tp_error *err)
{
    const tp_op *op = config->op;
    if (!op)
        return tp_fail(err, TP_ERR_INPUT, "the config names no operator: call tp_config_init");
    enum { ALIASES = TP_MAX_ATTRS, PARAMS = 2 * TP_MAX_ATTRS };
    const char *names[PARAMS + TP_PARAM_COUNT] = {0};
    for (int i = 0; op->attrs[i].name; i++) {
        names[i] = op->attrs[i].name;
        names[ALIASES + i] = op->attrs[i].alias;
    }
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (op->schedule->params >> p & 1)
            names[PARAMS + p] = tp_param_name(p);
    int index = tp_name_index(name, names, TP_COUNT(names));
    if (index < 0) {
        tp_error_unknown(err, "attribute or parameter", name, names, TP_COUNT(names));
        tp_error_prefix(err, "%s", op->name);
        return TP_ERR_INPUT;
    }
    if (index >= PARAMS)
        *found = (field){.param = (tp_param)(index - PARAMS)};
    else
        *found =
            (field){.spec = &op->attrs[index % ALIASES], .attr = &config->attrs[index % ALIASES]};
    return TP_OK;
}

static tp_status refuse(const tp_attr_spec *spec, const char *text, tp_error *err)
{
    return tp_fail(err, TP_ERR_INPUT, "%s='%.80s' is not valid: give %s", spec->name, text,
                   expected[spec->type]);
}

tp_status tp_config_set_float(tp_config *config, const char *name, double value, tp_error *err)
{
    return tp_config_set_text(config, name, tp_real_label(value).text, err);
}

tp_status tp_config_set_int(tp_config *config, const char *name, int64_t value, tp_error *err)
{
    return tp_config_set_ints(config, name, &value, 1, err);
}

tp_status tp_config_set_ints(tp_config *config, const char *name, const int64_t *values, int count,
                             tp_error *err)
{
    field f;
    TP_TRY(find_field(config, name, &f, err));
    bool is_list = f.spec && f.spec->type == TP_ATTR_INTS;
    if (is_list ? count < 0 || count > TP_MAX_ATTR_INTS : count != 1)
        return tp_fail(err, TP_ERR_INPUT, "%s was given %d values: give %s", name, count,
                       is_list ? expected[TP_ATTR_INTS] : "one");
    if (!f.spec) {
        if (values[0] != TP_AUTO)
            TP_TRY(tp_param_check(f.param, values[0], err));
        config->tiling.value[f.param] = values[0];
        return TP_OK;
    }
    tp_attr attr = {.given = true, .count = count};
    for (int i = 0; i < count; i++)
        attr.ints[i] = values[i];
    if (f.spec->type == TP_ATTR_BOOL && attr.ints[0] != 0 && attr.ints[0] != 1)
        return refuse(f.spec, tp_attr_label(TP_ATTR_INT, &attr).text, err);
    if (f.spec->type == TP_ATTR_FLOAT)
        attr = (tp_attr){.given = true, .real = (double)attr.ints[0]};
    *f.attr = attr;
    return TP_OK;
}

static bool parse_ints(const char *text, tp_attr *attr)
{
    char copy[TP_MAX_ATTR_INTS * 24], *rest;
    if (strlen(text) >= sizeof copy)
        return false;
    TP_TEXT_SET(copy, "%s", text);
    static const char separators[] = ", []()";
    for (char *word = strtok_r(copy, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        if (attr->count == TP_MAX_ATTR_INTS || !tp_text_to_int(word, &attr->ints[attr->count++]))
            return false;
    return true;
}

static bool parse_attr(tp_attr_type type, const char *text, tp_attr *attr)
{
    static const char *const truths[] = {"false", "true", "0", "1", "no", "yes"};
    switch (type) {
    case TP_ATTR_BOOL: {
        int index = tp_name_index(text, truths, TP_COUNT(truths));
        attr->count = 1;
        attr->ints[0] = index % 2;
        return index >= 0;
    }
    case TP_ATTR_FLOAT:
        return tp_text_to_real(text, &attr->real) && fabs(attr->real) <= FLT_MAX;
    default:
        return parse_ints(text, attr) && (type == TP_ATTR_INTS || attr->count == 1);
    }
}

tp_status tp_config_set_text(tp_config *config, const char *name, const char *text, tp_error *err)
{
    field f;
    TP_TRY(find_field(config, name, &f, err));
    if (!f.spec)
        return tp_param_parse(f.param, text, &config->tiling.value[f.param], err);
    tp_attr attr = {.given = true};
    if (!parse_attr(f.spec->type, text, &attr))
        return refuse(f.spec, text, err);
    *f.attr = attr;
    return TP_OK;
}

tp_label tp_attr_label(tp_attr_type type, const tp_attr *attr)
{
    if (type == TP_ATTR_FLOAT)
        return tp_real_label(attr->real);
    tp_label label = {""};
    if (type == TP_ATTR_BOOL)
        TP_TEXT_SET(label.text, "%s", attr->ints[0] ? "true" : "false");
    else
        for (int i = 0; i < attr->count; i++)
            tp_text_append(label.text, sizeof label.text, "%s%" PRId64, i ? "," : "",
                           attr->ints[i]);
    return label;
}
