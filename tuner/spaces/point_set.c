#include "tuner/spaces/point_set.h"

#include <stdlib.h>
#include <string.h>

#include "core/random.h"

bool tp_point_equal(const tp_point *a, const tp_point *b)
{
    return memcmp(a->place, b->place, sizeof a->place) == 0;
}

/* The slot that holds the point, or the empty one where it belongs. */
static uint32_t *slot_of(const tp_point_set *set, const tp_point *point)
{
    uint64_t hash = 0, mask = 2 * (uint64_t)set->capacity - 1;
    for (int axis = 0; axis < TP_MAX_AXES; axis++)
        hash = hash * 1000003 + point->place[axis];
    uint64_t slot = tp_random_next(&hash) & mask;
    while (set->slots[slot] && !tp_point_equal(&set->points[set->slots[slot] - 1], point))
        slot = (slot + 1) & mask;
    return &set->slots[slot];
}

int64_t tp_point_set_find(const tp_point_set *set, const tp_point *point)
{
    return set->count ? (int64_t)*slot_of(set, point) - 1 : -1;
}

static tp_status grow(tp_point_set *set, tp_error *err)
{
    size_t capacity = set->capacity ? 2 * (size_t)set->capacity : 64;
    uint32_t *slots = calloc(2 * capacity, sizeof *slots);
    tp_point *points = slots ? reallocarray(set->points, capacity, sizeof *points) : NULL;
    if (!points) {
        free(slots);
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for %zu points", capacity);
    }
    free(set->slots);
    set->points = points;
    set->slots = slots;
    set->capacity = (int64_t)capacity;
    for (int64_t i = 0; i < set->count; i++)
        *slot_of(set, &points[i]) = (uint32_t)i + 1;
    return TP_OK;
}

tp_status tp_point_set_add(tp_point_set *set, const tp_point *point, tp_error *err)
{
    if (set->count == set->capacity)
        TP_TRY(grow(set, err));
    uint32_t *slot = slot_of(set, point);
    if (!*slot) {
        set->points[set->count++] = *point;
        *slot = (uint32_t)set->count;
    }
    return TP_OK;
}

void tp_point_set_free(tp_point_set *set)
{
    free(set->points);
    free(set->slots);
    *set = (tp_point_set){0};
}
