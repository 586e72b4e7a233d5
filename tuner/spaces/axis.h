/* One parameter's values: a list, or a range of whole numbers that is never written out. */
#ifndef TUNER_SPACES_AXIS_H
#define TUNER_SPACES_AXIS_H

#include "tuner/spaces/space.h"

typedef struct {
    char *text;
    tp_value value;
} tp_axis_item;

/* Zeroed memory is an empty list. */
typedef struct {
    char name[TP_MAX_AXIS_NAME_BYTES + 1];
    int64_t length;
    tp_axis_item *items; /* NULL for a range. */
    uint32_t *ascending; /* The items' places, by value. */
    int64_t first, step; /* Of a range. */
} tp_axis;

/* To build a list: name it, append to it, and finish it. Free it after a failure too. */
tp_status tp_axis_name(tp_axis *axis, const char *name, tp_error *err);
tp_status tp_axis_append(tp_axis *axis, const char *text, bool quoted, tp_error *err);
tp_status tp_axis_finish(tp_axis *axis, tp_error *err);
void tp_axis_free(tp_axis *axis);

/* All three steps, from "NAME=VALUES". */
tp_status tp_axis_parse(tp_axis *axis, const char *text, tp_error *err);

tp_value tp_axis_value(const tp_axis *axis, uint32_t place);

/* The place of the value that comes `rank`th from the least. */
uint32_t tp_axis_ranked(const tp_axis *axis, int64_t rank);

/* How many values are less than `value`. */
int64_t tp_axis_rank(const tp_axis *axis, tp_value value);

bool tp_axis_place(const tp_axis *axis, tp_value value, uint32_t *place);

#endif
