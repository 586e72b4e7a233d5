/* Points in the order added, with no repeats. Zeroed memory is an empty set. */
#ifndef TUNER_SPACES_POINT_SET_H
#define TUNER_SPACES_POINT_SET_H

#include "tuner/spaces/space.h"

typedef struct {
    tp_point *points;
    int64_t count, capacity;
    uint32_t *slots; /* A hash table of twice the capacity: a point's place plus 1, or 0. */
} tp_point_set;

/* Its place among the points, or -1. */
int64_t tp_point_set_find(const tp_point_set *set, const tp_point *point);

/* Does nothing if the point is there. */
tp_status tp_point_set_add(tp_point_set *set, const tp_point *point, tp_error *err);

/* Leaves it empty. */
void tp_point_set_free(tp_point_set *set);

#endif
