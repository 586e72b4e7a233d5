/* The space of an operator's tilings. */
#ifndef TUNER_SPACES_TILINGS_H
#define TUNER_SPACES_TILINGS_H

#include "tileprof/plan.h"
#include "tuner/spaces/space.h"

/* Call it after the user's axes are in the space. It checks those against the operator, and gives
 * every other parameter the schedule's candidates, with the values of `heuristic` and of the `also`
 * tilings (a stored one, say). What the case's config sets stays pinned, and may not have an axis.
 * Defines numel (of the first output) and threads. `heuristic` was planned without a store. */
tp_status tp_space_add_tilings(tp_space *space, const tp_plan *heuristic, const tp_tiling *also,
                               int also_count, tp_error *err);

tp_tiling tp_space_tiling(const tp_space *space, const tp_point *point);

/* The point with the closest value on each axis, which a constraint may still rule out. */
tp_point tp_space_point_near(const tp_space *space, const tp_tiling *tiling);

bool tp_tiling_equal(const tp_tiling *a, const tp_tiling *b);

#endif
