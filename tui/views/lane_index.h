/* Answers questions about a stretch of a lane without visiting its spans, so that drawing costs the
 * same however many there are. Times are doubles because a cell need not be whole nanoseconds. */
#ifndef TUI_VIEWS_LANE_INDEX_H
#define TUI_VIEWS_LANE_INDEX_H

#include "profiler/timeline.h"

enum { TP_CHUNK_SPANS = 32 };

/* So many neighbouring spans. */
typedef struct {
    double end_ns;
    double busy_before_ns;
    double count;
    int64_t longest_gap_ns; /* Before any of them. */
    int64_t longest_ns;     /* Of those that are not merged; -1 if all are. */
} tp_chunk;

typedef struct {
    const tp_lane *lane;
    tp_chunk *chunks;
} tp_lane_index;

static inline int64_t tp_lane_chunk_count(const tp_lane *lane)
{
    return (lane->span_count + TP_CHUNK_SPANS - 1) / TP_CHUNK_SPANS;
}

/* One for each lane, in a single block for free(); NULL when out of memory. */
tp_lane_index *tp_lane_index_create(const tp_timeline *timeline);

int64_t tp_lane_nearest(const tp_lane *lane, double time_ns);

/* A merged span's work counts as evenly spread. */
typedef struct {
    int64_t next;   /* The first span that ends after the time. */
    double busy_ns; /* Up to the time. */
} tp_lane_place;

tp_lane_place tp_lane_place_at(const tp_lane_index *index, double time_ns);

/* The share of the stretch in which the lane was busy. */
double tp_lane_occupancy(const tp_lane_index *index, double from_ns, double to_ns);

/* The spans that have a part in a stretch of time. */
typedef struct {
    int64_t first, end;
    double count;          /* A merged one counts for all that it stands for. */
    int64_t longest;       /* The index of the longest that is not merged, or -1. */
    double longest_gap_ns; /* Within the stretch. */
} tp_stretch;

tp_stretch tp_lane_stretch(const tp_lane_index *index, double from_ns, double to_ns);

#endif
