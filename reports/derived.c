#include "reports/derived.h"

#include <string.h>

tp_figure tp_run_speedup(const tp_run *run)
{
    const tp_duration *heuristic = &run->tuning.heuristic_duration;
    if (heuristic->samples == 0 || run->duration.samples == 0)
        return tp_figure_unknown("the heuristic and the winner were not both timed");
    return tp_figure_of(heuristic->median_us / run->duration.median_us);
}

double tp_run_stamping_cost(const tp_run *run)
{
    if (run->timeline.lane_count == 0 || run->duration.median_us <= 0)
        return 0;
    double cost = (double)run->timeline.duration_ns / (run->duration.median_us * 1e3) - 1;
    return cost > 0.1 ? cost : 0;
}

tp_span tp_lane_total(const tp_lane *lane)
{
    tp_span total = lane->spans[0];
    for (int64_t i = 1; i < lane->span_count; i++) {
        total.end_ns = lane->spans[i].end_ns;
        total.busy_ns += lane->spans[i].busy_ns;
        total.count += lane->spans[i].count;
    }
    return total;
}

bool tp_timeline_lacks_spans(const tp_timeline *timeline)
{
    bool any_merged = false;
    for (int i = 0; i < timeline->lane_count; i++) {
        if (timeline->lanes[i].span_count > 1)
            return false;
        any_merged |= timeline->lanes[i].spans[0].count > 1;
    }
    return any_merged;
}
