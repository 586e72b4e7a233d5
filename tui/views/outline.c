#include "tui/views/outline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"

/* A deeper stack, such as Python's, would push the devices off the screen. */
enum { MOST_LANES_UNFOLDED = 4 };

static bool starts_thread(const tp_timeline *timeline, int lane)
{
    return lane == 0 || timeline->lanes[lane].core != timeline->lanes[lane - 1].core;
}

static int lanes_of_thread(const tp_timeline *timeline, int first_lane)
{
    int end = first_lane + 1;
    while (end < timeline->lane_count && !starts_thread(timeline, end))
        end++;
    return end - first_lane;
}

static const tp_thread *thread_of(const tp_outline *outline, int lane)
{
    return &outline->timeline->threads[outline->timeline->lanes[lane].core];
}

static bool starts_group(const tp_outline *outline, int lane)
{
    if (!outline->thread_folded || lane == 0)
        return starts_thread(outline->timeline, lane);
    return thread_of(outline, lane)->pid != thread_of(outline, lane - 1)->pid;
}

static void list_rows(tp_outline *outline)
{
    const tp_timeline *timeline = outline->timeline;
    outline->row_count = 0;
    for (int g = 0; g < outline->group_count; g++) {
        const tp_lane_group *group = &outline->groups[g];
        const int end = group->folded ? 0 : group->first_lane + group->lane_count;
        outline->rows[outline->row_count++] = (tp_row){g, TP_GROUP_ROW};
        for (int lane = group->first_lane; lane < end; lane++)
            if (!outline->thread_folded || !outline->thread_folded[timeline->lanes[lane].core] ||
                starts_thread(timeline, lane))
                outline->rows[outline->row_count++] = (tp_row){g, lane};
    }
}

/* The last row that does not come after `wanted`, which is the one that hides it if any does. */
static int relist(tp_outline *outline, tp_row wanted)
{
    list_rows(outline);
    int row = outline->row_count - 1;
    while (outline->rows[row].group > wanted.group || outline->rows[row].lane > wanted.lane) {
        if (outline->rows[row].group < wanted.group)
            break;
        row--;
    }
    return row;
}

static void sum_overview(tp_outline *outline, double whole_ns)
{
    const double bin_ns = whole_ns / TP_OVERVIEW_BINS;
    int on_device = 0;
    for (int g = 0; g < outline->group_count; g++)
        on_device += outline->groups[g].on_device;
    for (int g = 0; g < outline->group_count; g++)
        for (int bin = 0; bin < TP_OVERVIEW_BINS && (!on_device || outline->groups[g].on_device);
             bin++)
            outline->overview[bin] += tp_coverage_occupancy(&outline->groups[g].coverage,
                                                            bin * bin_ns, (bin + 1) * bin_ns) /
                                      (on_device ? on_device : outline->group_count);
}

static void find_groups(tp_outline *outline)
{
    const tp_timeline *timeline = outline->timeline;
    for (int lane = 0; lane < timeline->lane_count; lane++) {
        if (starts_group(outline, lane))
            outline->groups[outline->group_count++].first_lane = lane;
        tp_lane_group *group = &outline->groups[outline->group_count - 1];
        group->lane_count++;
        if (!outline->thread_folded || !starts_thread(timeline, lane))
            continue;
        const tp_thread_role role = thread_of(outline, lane)->role;
        group->on_device |= role == TP_THREAD_STREAM || role == TP_THREAD_PIPE;
        outline->thread_folded[timeline->lanes[lane].core] =
            role == TP_THREAD_HOST && lanes_of_thread(timeline, lane) > MOST_LANES_UNFOLDED;
    }
}

bool tp_outline_create(tp_outline *outline, const tp_timeline *timeline, double whole_ns)
{
    const size_t lane_count = (size_t)timeline->lane_count;
    const bool by_process =
        timeline->thread_count > 0 && (timeline->trace || timeline->threads[0].process[0]);
    *outline = (tp_outline){
        .timeline = timeline,
        .groups = calloc(lane_count, sizeof(tp_lane_group)),
        .rows = calloc(2 * lane_count, sizeof(tp_row)),
        .thread_folded = by_process ? calloc((size_t)timeline->thread_count, sizeof(bool)) : NULL};
    if (!outline->groups || !outline->rows || (by_process && !outline->thread_folded))
        return false;
    find_groups(outline);
    for (int g = 0; g < outline->group_count; g++) {
        tp_lane_group *group = &outline->groups[g];
        if (!tp_coverage_create(&group->coverage, timeline->lanes + group->first_lane,
                                group->lane_count))
            return false;
    }
    sum_overview(outline, whole_ns);
    list_rows(outline);
    return true;
}

void tp_outline_free(tp_outline *outline)
{
    for (int g = 0; g < outline->group_count; g++)
        free(outline->groups[g].coverage.patches);
    free(outline->groups);
    free(outline->rows);
    free(outline->thread_folded);
}

int tp_outline_lanes_under(const tp_outline *outline, int row)
{
    const tp_row at = outline->rows[row];
    if (at.lane == TP_GROUP_ROW)
        return outline->groups[at.group].lane_count;
    return outline->thread_folded && starts_thread(outline->timeline, at.lane)
               ? lanes_of_thread(outline->timeline, at.lane) - 1
               : 0;
}

bool tp_outline_is_folded(const tp_outline *outline, int row)
{
    const tp_row at = outline->rows[row];
    if (at.lane == TP_GROUP_ROW)
        return outline->groups[at.group].folded;
    return tp_outline_lanes_under(outline, row) > 0 &&
           outline->thread_folded[outline->timeline->lanes[at.lane].core];
}

/* Folding takes the thread first, if that would hide anything, and then the group. */
int tp_outline_fold(tp_outline *outline, int row, bool folded)
{
    const tp_row at = outline->rows[row];
    bool *flag = &outline->groups[at.group].folded;
    if (at.lane != TP_GROUP_ROW && outline->thread_folded) {
        bool *thread_flag = &outline->thread_folded[outline->timeline->lanes[at.lane].core];
        const bool has_more =
            !starts_thread(outline->timeline, at.lane) || tp_outline_lanes_under(outline, row) > 0;
        if (has_more && *thread_flag != folded)
            flag = thread_flag;
    }
    *flag = folded;
    return relist(outline, at);
}

int tp_outline_fold_all(tp_outline *outline, int row, bool folded)
{
    for (int g = 0; g < outline->group_count; g++)
        outline->groups[g].folded = folded;
    for (int t = 0; !folded && outline->thread_folded && t < outline->timeline->thread_count; t++)
        outline->thread_folded[t] = false;
    return relist(outline, outline->rows[row]);
}

int tp_outline_reveal(tp_outline *outline, int lane)
{
    int group = outline->group_count - 1;
    while (outline->groups[group].first_lane > lane)
        group--;
    outline->groups[group].folded = false;
    if (outline->thread_folded && !starts_thread(outline->timeline, lane))
        outline->thread_folded[outline->timeline->lanes[lane].core] = false;
    return relist(outline, (tp_row){group, lane});
}

tp_label tp_outline_label(const tp_outline *outline, int row)
{
    const tp_timeline *timeline = outline->timeline;
    const tp_row at = outline->rows[row];
    const int lane = at.lane == TP_GROUP_ROW ? outline->groups[at.group].first_lane : at.lane;
    tp_label label;
    TP_TEXT_SET(label.text, "%s", timeline->lanes[lane].name);
    if (timeline->lanes[lane].kind == TP_LANE_STAGES) {
        if (at.lane == TP_GROUP_ROW)
            TP_TEXT_SET(label.text, "Core %d", timeline->lanes[lane].core);
        return label;
    }
    const tp_thread *thread = thread_of(outline, lane);
    if (at.lane == TP_GROUP_ROW && outline->thread_folded && !thread->process[0])
        TP_TEXT_SET(label.text, "Process %" PRId64, thread->pid);
    else if (at.lane == TP_GROUP_ROW)
        TP_TEXT_SET(label.text, "%s", outline->thread_folded ? thread->process : thread->name);
    else if (outline->thread_folded && starts_thread(timeline, lane))
        TP_TEXT_SET(label.text, "%s", thread->name);
    else if (outline->thread_folded)
        TP_TEXT_SET(label.text, "%s", timeline->lanes[lane].waits ? "  waits" : "");
    return label;
}
