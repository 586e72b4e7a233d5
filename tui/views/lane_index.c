#include "tui/views/lane_index.h"

#include <math.h>
#include <stdlib.h>

#include "tileprof/plan.h"

static int64_t single_length_ns(const tp_span *span)
{
    return span->count == 1 ? span->end_ns - span->start_ns : -1;
}

static void fill_chunks(const tp_lane *lane, tp_chunk *chunks)
{
    double busy_ns = 0;
    for (int64_t i = 0; i < lane->span_count; i++) {
        const tp_span *span = &lane->spans[i];
        tp_chunk *chunk = &chunks[i / TP_CHUNK_SPANS];
        if (i % TP_CHUNK_SPANS == 0)
            *chunk = (tp_chunk){.busy_before_ns = busy_ns, .longest_ns = -1};
        chunk->end_ns = (double)span->end_ns;
        chunk->count += (double)span->count;
        chunk->longest_ns = tp_max(chunk->longest_ns, single_length_ns(span));
        if (i > 0)
            chunk->longest_gap_ns = tp_max(chunk->longest_gap_ns, span->start_ns - span[-1].end_ns);
        busy_ns += (double)span->busy_ns;
    }
}

tp_lane_index *tp_lane_index_create(const tp_timeline *timeline)
{
    size_t bytes = (size_t)timeline->lane_count * sizeof(tp_lane_index);
    for (int i = 0; i < timeline->lane_count; i++)
        bytes += (size_t)tp_lane_chunk_count(&timeline->lanes[i]) * sizeof(tp_chunk);
    tp_lane_index *indexes = malloc(bytes);
    if (!indexes)
        return NULL;
    tp_chunk *chunks = (tp_chunk *)(indexes + timeline->lane_count);
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        indexes[i] = (tp_lane_index){.lane = lane, .chunks = chunks};
        fill_chunks(lane, chunks);
        chunks += tp_lane_chunk_count(lane);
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

tp_lane_place tp_lane_place_at(const tp_lane_index *index, double time_ns)
{
    const tp_lane *lane = index->lane;
    int64_t low = 0, high = tp_lane_chunk_count(lane) - 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (index->chunks[middle].end_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    tp_lane_place place = {low * TP_CHUNK_SPANS, index->chunks[low].busy_before_ns};
    for (; place.next < lane->span_count; place.next++) {
        const tp_span *span = &lane->spans[place.next];
        if ((double)span->end_ns > time_ns) {
            if ((double)span->start_ns < time_ns)
                place.busy_ns += (double)span->busy_ns * (time_ns - (double)span->start_ns) /
                                 (double)(span->end_ns - span->start_ns);
            break;
        }
        place.busy_ns += (double)span->busy_ns;
    }
    return place;
}

double tp_lane_occupancy(const tp_lane_index *index, double from_ns, double to_ns)
{
    const double busy_ns =
        tp_lane_place_at(index, to_ns).busy_ns - tp_lane_place_at(index, from_ns).busy_ns;
    return to_ns > from_ns ? busy_ns / (to_ns - from_ns) : 0;
}

tp_stretch tp_lane_stretch(const tp_lane_index *index, double from_ns, double to_ns)
{
    const tp_span *spans = index->lane->spans;
    tp_stretch s = {.first = tp_lane_first_after(index->lane, from_ns),
                    .end = tp_lane_first_after(index->lane, to_ns),
                    .longest = -1,
                    .longest_gap_ns = to_ns - from_ns};
    s.end += s.end < index->lane->span_count && (double)spans[s.end].start_ns < to_ns;
    if (s.first >= s.end)
        return s;
    int64_t longest_ns = -1, gap_ns = 0;
    for (int64_t i = s.first; i < s.end;) {
        const tp_chunk *chunk = &index->chunks[i / TP_CHUNK_SPANS];
        const bool whole = i > s.first && i % TP_CHUNK_SPANS == 0 && i + TP_CHUNK_SPANS <= s.end;
        const int64_t length_ns = whole ? chunk->longest_ns : single_length_ns(&spans[i]);
        if (length_ns > longest_ns) {
            longest_ns = length_ns;
            s.longest = i;
        }
        if (i > s.first)
            gap_ns = tp_max(gap_ns, whole ? chunk->longest_gap_ns
                                          : spans[i].start_ns - spans[i - 1].end_ns);
        s.count += whole ? chunk->count : (double)spans[i].count;
        i += whole ? TP_CHUNK_SPANS : 1;
    }
    while (s.longest >= 0 && single_length_ns(&spans[s.longest]) < longest_ns)
        s.longest++;
    s.longest_gap_ns = fmax((double)gap_ns, fmax((double)spans[s.first].start_ns - from_ns,
                                                 to_ns - (double)spans[s.end - 1].end_ns));
    return s;
}
