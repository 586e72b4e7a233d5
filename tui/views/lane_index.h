/* Answers questions about a stretch of a lane in logarithmic time, so that drawing costs the same
 * however many spans there are. Times are doubles because a cell need not be whole nanoseconds. */
#ifndef TUI_VIEWS_LANE_INDEX_H
#define TUI_VIEWS_LANE_INDEX_H

#include "profiler/timeline.h"

typedef struct {
    const tp_lane *lane;
    int64_t *busy_before_ns; /* For each span, and for the lane's end. */
} tp_lane_index;

/* One for each lane, in a single block for free(); NULL when out of memory. */
tp_lane_index *tp_lane_index_create(const tp_timeline *timeline);

int64_t tp_lane_nearest(const tp_lane *lane, double time_ns);

/* The share of the stretch that spans fill. A merged span's work counts as evenly spread. */
double tp_lane_occupancy(const tp_lane_index *index, double from_ns, double to_ns);

#endif
