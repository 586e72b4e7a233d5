#include "tuner/spaces/axis.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/text.h"

enum { MAX_LISTED_VALUES = 1000000 };

tp_status tp_axis_name(tp_axis *axis, const char *name, tp_error *err)
{
    if (!name[0] || strlen(name) > TP_MAX_AXIS_NAME_BYTES)
        return tp_fail(err, TP_ERR_INPUT, "'%.80s' cannot name a parameter: use 1 to %d characters",
                       name, TP_MAX_AXIS_NAME_BYTES);
    TP_TEXT_SET(axis->name, "%s", name);
    return TP_OK;
}

static tp_status fail_memory(const tp_axis *axis, tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory for the values of %s", axis->name);
}

tp_status tp_axis_append(tp_axis *axis, const char *text, bool quoted, tp_error *err)
{
    if (strlen(text) > TP_MAX_VALUE_BYTES)
        return tp_fail(err, TP_ERR_LIMIT, "a value of %s, '%.40s...', passes the limit of %d bytes",
                       axis->name, text, TP_MAX_VALUE_BYTES);
    if (axis->length == MAX_LISTED_VALUES)
        return tp_fail(err, TP_ERR_LIMIT,
                       "%s passes the limit of %d listed values: give fewer, or a single range of "
                       "whole numbers",
                       axis->name, MAX_LISTED_VALUES);
    tp_axis_item *grown = tp_array_extend(axis->items, (size_t)axis->length, sizeof *grown);
    if (!grown)
        return fail_memory(axis, err);
    axis->items = grown;
    char *copy = strdup(text);
    if (!copy)
        return fail_memory(axis, err);
    axis->items[axis->length++] = (tp_axis_item){
        .text = copy,
        .value = quoted ? (tp_value){.kind = TP_VALUE_TEXT, .text = copy} : tp_value_of_text(copy)};
    return TP_OK;
}

static int by_value_then_place(const void *left, const void *right, void *context)
{
    const tp_axis_item *items = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = tp_value_compare(items[a].value, items[b].value);
    return order ? order : (a > b) - (a < b);
}

static void sort(tp_axis *axis)
{
    for (int64_t i = 0; i < axis->length; i++)
        axis->ascending[i] = (uint32_t)i;
    qsort_r(axis->ascending, (size_t)axis->length, sizeof *axis->ascending, by_value_then_place,
            axis->items);
}

tp_status tp_axis_finish(tp_axis *axis, tp_error *err)
{
    if (axis->length == 0)
        return tp_fail(err, TP_ERR_INPUT, "%s has no values: give at least one", axis->name);
    axis->ascending = calloc((size_t)axis->length, sizeof *axis->ascending);
    if (!axis->ascending)
        return fail_memory(axis, err);
    sort(axis);
    for (int64_t rank = axis->length - 1; rank > 0; rank--) {
        tp_axis_item *item = &axis->items[axis->ascending[rank]];
        if (tp_value_compare(item->value, axis->items[axis->ascending[rank - 1]].value) == 0) {
            free(item->text);
            item->text = NULL;
        }
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < axis->length; i++)
        if (axis->items[i].text)
            axis->items[kept++] = axis->items[i];
    axis->length = kept;
    sort(axis);
    return TP_OK;
}

void tp_axis_free(tp_axis *axis)
{
    for (int64_t i = 0; axis->items && i < axis->length; i++)
        free(axis->items[i].text);
    free(axis->items);
    free(axis->ascending);
    *axis = (tp_axis){0};
}

tp_value tp_axis_value(const tp_axis *axis, uint32_t place)
{
    if (axis->items)
        return axis->items[place].value;
    /* Unsigned, because the product may overflow where the sum does not. */
    return (tp_value){.kind = TP_VALUE_INT,
                      .whole = (int64_t)((uint64_t)axis->first + place * (uint64_t)axis->step)};
}

uint32_t tp_axis_ranked(const tp_axis *axis, int64_t rank)
{
    return axis->items ? axis->ascending[rank] : (uint32_t)rank;
}

int64_t tp_axis_rank(const tp_axis *axis, tp_value value)
{
    int64_t low = 0, high = axis->length;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (tp_value_compare(tp_axis_value(axis, tp_axis_ranked(axis, middle)), value) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool tp_axis_place(const tp_axis *axis, tp_value value, uint32_t *place)
{
    int64_t rank = tp_axis_rank(axis, value);
    if (rank == axis->length)
        return false;
    *place = tp_axis_ranked(axis, rank);
    return tp_value_compare(tp_axis_value(axis, *place), value) == 0;
}
