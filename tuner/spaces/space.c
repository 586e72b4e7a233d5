#include "tuner/spaces/inside.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "core/text.h"

tp_status tp_space_create(tp_space **space, tp_error *err)
{
    *space = calloc(1, sizeof **space);
    return *space ? TP_OK : tp_fail(err, TP_ERR_MEMORY, "out of memory for a space");
}

void tp_space_free(tp_space *space)
{
    if (!space)
        return;
    for (int i = 0; i < space->axis_count; i++)
        tp_axis_free(&space->axes[i]);
    for (int i = 0; i < space->constraint_count; i++)
        tp_expression_free(space->constraints[i].expression);
    tp_point_set_free(&space->legal);
    free(space);
}

tp_status tp_space_take_axis(tp_space *space, tp_axis *axis, tp_error *err)
{
    int index = tp_space_axis_find(space, axis->name);
    if (index < 0 && space->roster.point) {
        const char *names[TP_MAX_AXES];
        for (int i = 0; i < space->axis_count; i++)
            names[i] = space->axes[i].name;
        tp_error_unknown(err, "parameter", axis->name, names, space->axis_count);
        tp_axis_free(axis);
        return TP_ERR_INPUT;
    }
    if (index < 0 && space->axis_count == TP_MAX_AXES) {
        tp_error_set(err, "%s passes the limit of %d parameters: use fewer", axis->name,
                     TP_MAX_AXES);
        tp_axis_free(axis);
        return TP_ERR_LIMIT;
    }
    tp_axis *slot = &space->axes[index < 0 ? space->axis_count++ : index];
    tp_axis_free(slot);
    *slot = *axis;
    *axis = (tp_axis){0};
    return TP_OK;
}

static tp_status list_axis(tp_axis *axis, const char *name, const char *const *texts, int64_t count,
                           tp_error *err)
{
    TP_TRY(tp_axis_name(axis, name, err));
    for (int64_t i = 0; i < count; i++)
        TP_TRY(tp_axis_append(axis, texts[i], false, err));
    return tp_axis_finish(axis, err);
}

static tp_status take_if_built(tp_space *space, tp_axis *axis, tp_status built, tp_error *err)
{
    if (built == TP_OK)
        return tp_space_take_axis(space, axis, err);
    tp_axis_free(axis);
    return built;
}

tp_status tp_space_set_axis(tp_space *space, const char *name, const char *const *texts,
                            int64_t count, tp_error *err)
{
    tp_axis axis = {0};
    return take_if_built(space, &axis, list_axis(&axis, name, texts, count, err), err);
}

tp_status tp_space_parse_axis(tp_space *space, const char *text, tp_error *err)
{
    tp_axis axis = {0};
    return take_if_built(space, &axis, tp_axis_parse(&axis, text, err), err);
}

tp_status tp_space_define(tp_space *space, const char *name, int64_t value, tp_error *err)
{
    int index = 0;
    while (index < space->constant_count && strcasecmp(space->constant_names[index], name) != 0)
        index++;
    if (index == TP_MAX_CONSTANTS)
        return tp_fail(err, TP_ERR_LIMIT, "%.80s passes the limit of %d constants: use fewer", name,
                       TP_MAX_CONSTANTS);
    space->constant_count += index == space->constant_count;
    TP_TEXT_SET(space->constant_names[index], "%s", name);
    space->constants[index] = (tp_value){.kind = TP_VALUE_INT, .whole = value};
    return TP_OK;
}

void tp_space_set_check(tp_space *space, tp_space_check check, void *context)
{
    space->check = check;
    space->check_context = context;
    space->roster = (tp_roster){0};
}

tp_census tp_space_census(const tp_space *space)
{
    return space->census;
}

const tp_point *tp_space_points(const tp_space *space, int64_t *count)
{
    *count = space->legal.count;
    return space->legal.points;
}

int tp_space_axis_count(const tp_space *space)
{
    return space->axis_count;
}

const char *tp_space_axis_name(const tp_space *space, int axis)
{
    return space->axes[axis].name;
}

int64_t tp_space_axis_length(const tp_space *space, int axis)
{
    return space->axes[axis].length;
}

int tp_space_axis_find(const tp_space *space, const char *name)
{
    for (int i = 0; i < space->axis_count; i++)
        if (strcasecmp(space->axes[i].name, name) == 0)
            return i;
    return -1;
}

tp_value tp_space_value(const tp_space *space, int axis, uint32_t place)
{
    return tp_axis_value(&space->axes[axis], place);
}

tp_label tp_space_text(const tp_space *space, int axis, uint32_t place)
{
    tp_label label;
    if (space->axes[axis].items)
        TP_TEXT_SET(label.text, "%s", space->axes[axis].items[place].text);
    else
        TP_TEXT_SET(label.text, "%" PRId64, tp_space_value(space, axis, place).whole);
    return label;
}

bool tp_space_place(const tp_space *space, int axis, const char *text, uint32_t *place)
{
    const tp_axis *of = &space->axes[axis];
    /* A number that was given in quotes is text. */
    return tp_axis_place(of, (tp_value){.kind = TP_VALUE_TEXT, .text = text}, place) ||
           tp_axis_place(of, tp_value_of_text(text), place);
}

tp_label tp_space_label(const tp_space *space, const tp_point *point)
{
    tp_label label = {""};
    for (int i = 0; i < space->axis_count; i++)
        tp_text_append(label.text, sizeof label.text, "%s%s=%s", i ? "," : "", space->axes[i].name,
                       tp_space_text(space, i, point->place[i]).text);
    return label;
}
