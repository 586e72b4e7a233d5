#include "tui/views/coverage.h"

#include <math.h>
#include <stdlib.h>

/* Until the last step, a patch's third number is the share of it that is busy. That is below 1 only
 * for merged spans, whose shares add up where they overlap. */
static double share_of(const tp_patch *patch)
{
    return patch->busy_before_ns;
}

static void extend(tp_coverage *to, double start_ns, double end_ns, double share)
{
    tp_patch *next = to->patches + to->count;
    if (share <= 0 || end_ns <= start_ns)
        return;
    if (to->count > 0 && next[-1].end_ns == start_ns && share_of(&next[-1]) == share)
        next[-1].end_ns = end_ns;
    else
        to->patches[to->count++] = (tp_patch){start_ns, end_ns, share};
}

static bool resize(tp_coverage *coverage, int64_t count)
{
    tp_patch *patches = realloc(coverage->patches, (size_t)(count + 1) * sizeof *patches);
    if (patches)
        coverage->patches = patches;
    return patches;
}

static bool cover_lane(tp_coverage *coverage, const tp_lane *lane)
{
    const int64_t count = lane->in_flight ? 0 : lane->span_count;
    if (!resize(coverage, count))
        return false;
    for (const tp_span *span = lane->spans; span < lane->spans + count; span++)
        if (span->end_ns > span->start_ns)
            extend(coverage, (double)span->start_ns, (double)span->end_ns,
                   (double)span->busy_ns / (double)(span->end_ns - span->start_ns));
    return true;
}

static bool unite(tp_coverage *to, const tp_coverage halves[2])
{
    int64_t next[2] = {0}, room = 0;
    for (double now_ns = 0; next[0] < halves[0].count || next[1] < halves[1].count;) {
        if (to->count == room && !resize(to, room += halves[0].count + halves[1].count))
            return false;
        double until_ns = INFINITY, share = 0;
        for (int h = 0; h < 2; h++) {
            if (next[h] == halves[h].count)
                continue;
            const tp_patch *patch = &halves[h].patches[next[h]];
            const double edge_ns = patch->start_ns > now_ns ? patch->start_ns : patch->end_ns;
            share += patch->start_ns > now_ns ? 0 : share_of(patch);
            until_ns = edge_ns < until_ns ? edge_ns : until_ns;
        }
        extend(to, now_ns, until_ns, share < 1 ? share : 1);
        now_ns = until_ns;
        for (int h = 0; h < 2; h++)
            next[h] += next[h] < halves[h].count && halves[h].patches[next[h]].end_ns <= now_ns;
    }
    return true;
}

/* By halves, so that no span is copied more than log2(lane_count) times. */
static bool cover(tp_coverage *coverage, const tp_lane *lanes, int lane_count)
{
    *coverage = (tp_coverage){0};
    if (lane_count == 1)
        return cover_lane(coverage, lanes) && resize(coverage, coverage->count);
    const int half = lane_count / 2;
    tp_coverage halves[2] = {0};
    const bool made = cover(&halves[0], lanes, half) &&
                      cover(&halves[1], lanes + half, lane_count - half) && unite(coverage, halves);
    free(halves[0].patches);
    free(halves[1].patches);
    return made && resize(coverage, coverage->count);
}

bool tp_coverage_create(tp_coverage *coverage, const tp_lane *lanes, int lane_count)
{
    if (!cover(coverage, lanes, lane_count))
        return false;
    double busy_ns = 0;
    for (int64_t i = 0; i < coverage->count; i++) {
        tp_patch *patch = &coverage->patches[i];
        const double own_ns = share_of(patch) * (patch->end_ns - patch->start_ns);
        patch->busy_before_ns = busy_ns;
        busy_ns += own_ns;
    }
    coverage->patches[coverage->count] = (tp_patch){INFINITY, INFINITY, busy_ns};
    return true;
}

static double busy_until_ns(const tp_coverage *coverage, double time_ns)
{
    int64_t low = 0, high = coverage->count;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (coverage->patches[middle].end_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    const tp_patch *patch = &coverage->patches[low];
    if (patch->start_ns >= time_ns)
        return patch->busy_before_ns;
    return patch->busy_before_ns + (patch[1].busy_before_ns - patch->busy_before_ns) *
                                       (time_ns - patch->start_ns) /
                                       (patch->end_ns - patch->start_ns);
}

double tp_coverage_occupancy(const tp_coverage *coverage, double from_ns, double to_ns)
{
    const double busy_ns = busy_until_ns(coverage, to_ns) - busy_until_ns(coverage, from_ns);
    return to_ns > from_ns ? busy_ns / (to_ns - from_ns) : 0;
}
