#include "tuner/spaces/tilings.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tuner/spaces/inside.h"

/* Also gives the axis and its words their usual spelling, which stores and constraints use. */
static tp_status adopt_axis(tp_axis *axis, const tp_config *config, tp_error *err)
{
    const char *names[TP_PARAM_COUNT] = {0};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (config->op->schedule->params >> p & 1)
            names[p] = tp_param_name(p);
    int param = tp_name_index(axis->name, names, TP_PARAM_COUNT);
    if (param < 0) {
        tp_error_unknown(err, "parameter", axis->name, names, TP_PARAM_COUNT);
        tp_error_prefix(err, "%s", config->op->name);
        return TP_ERR_INPUT;
    }
    if (config->tiling.value[param] != TP_AUTO)
        return tp_fail(err, TP_ERR_INPUT, "%s is both fixed and given values to search: choose one",
                       names[param]);
    tp_axis usual = {0};
    tp_status status = tp_axis_name(axis->items ? &usual : axis, names[param], err);
    /* A range is in bounds if its ends are. */
    int64_t stride = axis->items ? 1 : tp_max(1, axis->length - 1), value;
    for (int64_t i = 0; i < axis->length && status == TP_OK; i += stride) {
        tp_label end;
        if (!axis->items)
            TP_TEXT_SET(end.text, "%lld", (long long)tp_axis_value(axis, (uint32_t)i).whole);
        status = tp_param_parse(param, axis->items ? axis->items[i].text : end.text, &value, err);
        if (status == TP_OK && axis->items)
            status = tp_axis_append(&usual, tp_param_label(param, value).text, false, err);
    }
    if (status == TP_OK && axis->items) {
        tp_axis_free(axis);
        *axis = usual;
        return tp_axis_finish(axis, err);
    }
    tp_axis_free(&usual);
    return status;
}

/* Keeps `values` ascending, and returns their new count. */
static int include_value(int64_t *values, int count, int64_t value)
{
    int place = 0;
    while (place < count && values[place] < value)
        place++;
    if (value == TP_AUTO || (place < count && values[place] == value))
        return count;
    memmove(values + place + 1, values + place, (size_t)(count - place) * sizeof *values);
    values[place] = value;
    return count + 1;
}

static tp_status add_candidates(tp_space *space, const tp_plan *heuristic, tp_param param,
                                const tp_tiling *also, int also_count, tp_error *err)
{
    enum { MOST_VALUES = 2 * TP_MAX_CANDIDATES };
    const tp_config *config = &heuristic->of.config;
    bool pinned = config->tiling.value[param] != TP_AUTO;
    int64_t values[MOST_VALUES];
    int count = pinned ? 0 : config->op->schedule->candidates(heuristic, param, values);
    count = include_value(values, count, heuristic->tiling.value[param]);
    for (int i = 0; !pinned && i < also_count && count < MOST_VALUES; i++)
        count = include_value(values, count, also[i].value[param]);
    tp_label labels[MOST_VALUES];
    const char *texts[MOST_VALUES];
    for (int i = 0; i < count; i++) {
        labels[i] = tp_param_label(param, values[i]);
        texts[i] = labels[i].text;
    }
    return tp_space_set_axis(space, tp_param_name(param), texts, count, err);
}

tp_status tp_space_add_tilings(tp_space *space, const tp_plan *heuristic, const tp_tiling *also,
                               int also_count, tp_error *err)
{
    const tp_config *config = &heuristic->of.config;
    for (int i = 0; i < space->axis_count; i++)
        TP_TRY(adopt_axis(&space->axes[i], config, err));
    int placed = 0;
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        if (!(config->op->schedule->params >> p & 1))
            continue;
        if (tp_space_axis_find(space, tp_param_name(p)) < 0)
            TP_TRY(add_candidates(space, heuristic, p, also, also_count, err));
        /* The parameters' usual order, whichever of them the user gave. */
        tp_axis *found = &space->axes[tp_space_axis_find(space, tp_param_name(p))], moved = *found;
        *found = space->axes[placed];
        space->axes[placed++] = moved;
    }
    TP_TRY(tp_space_define(space, "numel", tp_tensor_elements(&heuristic->of.outputs[0]), err));
    return tp_space_define(space, "threads", heuristic->threads, err);
}

tp_tiling tp_space_tiling(const tp_space *space, const tp_point *point)
{
    tp_tiling tiling = tp_tiling_auto();
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        int axis = tp_space_axis_find(space, tp_param_name(p));
        if (axis < 0)
            continue;
        tp_value value = tp_space_value(space, axis, point->place[axis]);
        if (value.kind == TP_VALUE_TEXT)
            tp_param_parse(p, value.text, &tiling.value[p], NULL);
        else
            tiling.value[p] = value.whole;
    }
    return tiling;
}

/* By ratio, since sizes are what is compared. A word has no neighbours, so any other will do. */
static uint32_t nearest_place(const tp_axis *axis, tp_value wanted)
{
    int64_t rank = tp_axis_rank(axis, wanted);
    uint32_t above = tp_axis_ranked(axis, tp_min(rank, axis->length - 1));
    uint32_t below = tp_axis_ranked(axis, tp_max(rank - 1, 0));
    if (wanted.kind == TP_VALUE_TEXT)
        return above;
    double middle = sqrt((double)tp_axis_value(axis, below).whole) *
                    sqrt((double)tp_axis_value(axis, above).whole);
    return (double)wanted.whole < middle ? below : above;
}

tp_point tp_space_point_near(const tp_space *space, const tp_tiling *tiling)
{
    tp_point point = {0};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        int axis = tp_space_axis_find(space, tp_param_name(p));
        tp_label wanted = tp_param_label(p, tiling->value[p]);
        if (axis >= 0)
            point.place[axis] = nearest_place(&space->axes[axis], tp_value_of_text(wanted.text));
    }
    return point;
}

bool tp_tiling_equal(const tp_tiling *a, const tp_tiling *b)
{
    return memcmp(a->value, b->value, sizeof a->value) == 0;
}
