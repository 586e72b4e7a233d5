/* Replaced by tuner/spaces/space.h and tuner/spaces/tilings.h. */
/* The tilings worth trying for one case: every combination of a few values for each parameter. */
#ifndef TUNER_SPACE_H
#define TUNER_SPACE_H

#include "tileprof/plan.h"

/* Ascending. A pinned parameter has one value, and one that the schedule lacks has only TP_AUTO. */
typedef struct {
    int count;
    int64_t values[TP_MAX_CANDIDATES + 1];
} tp_axis;

typedef struct {
    tp_axis axes[TP_PARAM_COUNT];
    tp_tiling start; /* The heuristic's choice, which is always a point of the space. */
} tp_space;

/* `heuristic` was planned without a store; what its case's config sets stays pinned. */
void tp_space_init(tp_space *space, const tp_plan *heuristic);

int64_t tp_space_size(const tp_space *space);

/* For each index below the size, another point. */
tp_tiling tp_space_point(const tp_space *space, int64_t index);

bool tp_tiling_equal(const tp_tiling *a, const tp_tiling *b);

#endif
