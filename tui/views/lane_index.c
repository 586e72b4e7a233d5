#include "tui/views/lane_index.h"

#include <stdlib.h>

tp_lane_index *tp_lane_index_create(const tp_timeline *timeline)
{
    size_t bytes = (size_t)timeline->lane_count * sizeof(tp_lane_index);
    for (int i = 0; i < timeline->lane_count; i++)
        bytes += (size_t)(timeline->lanes[i].span_count + 1) * sizeof(int64_t);
    tp_lane_index *indexes = malloc(bytes);
    if (!indexes)
        return NULL;
    int64_t *sums = (int64_t *)(indexes + timeline->lane_count);
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        indexes[i] = (tp_lane_index){.lane = lane, .busy_before_ns = sums};
        sums[0] = 0;
        for (int64_t s = 0; s < lane->span_count; s++)
            sums[s + 1] = sums[s] + lane->spans[s].busy_ns;
        sums += lane->span_count + 1;
    }
    return indexes;
}

int64_t tp_lane_nearest(const tp_lane *lane, double time_ns)
{
    int64_t next = tp_lane_first_after(lane, time_ns);
    if (next == 0 || next == lane->span_count)
        return next ? next - 1 : 0;
    double behind_ns = time_ns - (double)lane->spans[next - 1].end_ns;
    double ahead_ns = (double)lane->spans[next].start_ns - time_ns;
    return ahead_ns <= behind_ns ? next : next - 1;
}

static double busy_until_ns(const tp_lane_index *index, double time_ns)
{
    int64_t next = tp_lane_first_after(index->lane, time_ns);
    double busy_ns = (double)index->busy_before_ns[next];
    const tp_span *span = index->lane->spans + next;
    if (next < index->lane->span_count && (double)span->start_ns < time_ns)
        busy_ns += (double)span->busy_ns * (time_ns - (double)span->start_ns) /
                   (double)(span->end_ns - span->start_ns);
    return busy_ns;
}

double tp_lane_occupancy(const tp_lane_index *index, double from_ns, double to_ns)
{
    return (busy_until_ns(index, to_ns) - busy_until_ns(index, from_ns)) / (to_ns - from_ns);
}
