/* The layout of the timeline view, and its rows. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "tui/views/timeline.h"

enum { MARK_COLUMNS = 3, BUSY_COLUMNS = 6, DETAIL_ROWS = 3, LEAST_LABEL_COLUMNS = 8 };

double tp_timeline_row_occupancy(const tp_timeline_state *v, int row)
{
    const tp_row at = v->outline.rows[row];
    const tp_period period = tp_timeline_measured_period(v);
    return at.lane == TP_GROUP_ROW
               ? tp_coverage_occupancy(&v->outline.groups[at.group].coverage, period.from_ns,
                                       period.to_ns)
               : tp_lane_occupancy(&v->indexes[at.lane], period.from_ns, period.to_ns);
}

static void draw_label(const tp_timeline_state *v, const tp_grid *grid, int y, int row, tp_ink ink)
{
    const bool is_group = v->outline.rows[row].lane == TP_GROUP_ROW;
    const bool folded = tp_outline_is_folded(&v->outline, row);
    const int x = MARK_COLUMNS - is_group;
    if (row == v->row)
        tp_grid_put(grid, 0, y, TP_INK(STRONG), grid->unicode ? L'▸' : '>');
    if (folded || tp_outline_lanes_under(&v->outline, row) > 0)
        tp_grid_put(grid, x - 1, y, TP_INK(FAINT), folded ? '+' : '-');
    ink.reverse = row == v->row;
    tp_grid_print_within(grid, x, y, v->track.x - x - 1, ink,
                         tp_outline_label(&v->outline, row).text);
}

static void draw_row(const tp_timeline_state *v, const tp_grid *grid, int y, int row)
{
    const tp_row at = v->outline.rows[row];
    const tp_lane *lane = at.lane == TP_GROUP_ROW ? NULL : &v->timeline->lanes[at.lane];
    const bool never_busy = lane && (lane->in_flight || lane->waits);
    const tp_ink ink = {.tone = !lane        ? TP_TONE_STRONG
                                : never_busy ? TP_TONE_FAINT
                                             : TP_TONE_PLAIN};
    const tp_lane_group *group = &v->outline.groups[at.group];
    draw_label(v, grid, y, row, ink);
    if (lane)
        tp_track_draw_lane(&v->track, grid, y, &v->indexes[at.lane], &v->search);
    else if (group->folded)
        tp_track_draw_coverage(&v->track, grid, y, &group->coverage, TP_INK(PLAIN));
    if (row == v->row)
        tp_track_draw_selection(&v->track, grid, y, tp_timeline_selected_period(v),
                                tp_timeline_selection(v));
    tp_grid_print_before(grid, grid->width, y, ink,
                         never_busy ? "-"
                                    : tp_percent_label(tp_timeline_row_occupancy(v, row)).text);
}

static tp_label matches_label(const tp_timeline_state *v)
{
    tp_label label = {"no match"};
    const int64_t rank = tp_search_rank(&v->search, tp_timeline_spot(v)),
                  count = v->search.match_count;
    if (rank > 0)
        TP_TEXT_SET(label.text, "match %s of %s", tp_count_label(rank).text,
                    tp_count_label(count).text);
    else if (count > 0)
        TP_TEXT_SET(label.text, "%s match%s", tp_count_label(count).text, count == 1 ? "" : "es");
    return label;
}

/* What the screen shows of the whole: in time, in matches and in rows. */
static void draw_divider(const tp_timeline_state *v, const tp_grid *grid, int y)
{
    tp_grid_rule(grid, 0, y);
    int x = tp_grid_print(grid, 0, y, TP_INK(FAINT), "Showing %s of %s ",
                          v->track.length_ns < v->whole_ns
                              ? tp_time_label(round(v->track.length_ns), grid->unicode).text
                              : "all",
                          tp_time_label(v->whole_ns, grid->unicode).text);
    if (v->search.active)
        x = tp_grid_print(grid, x + 2, y, TP_INK(WARNING), " %s ", matches_label(v).text);
    tp_label rows;
    TP_TEXT_SET(rows.text, " rows %d to %d of %d", v->top + 1, v->top + v->rows,
                v->outline.row_count);
    if (v->rows < v->outline.row_count && x + (int)strlen(rows.text) < grid->width)
        tp_grid_print_before(grid, grid->width, y, TP_INK(FAINT), rows.text);
}

void tp_timeline_draw(void *state, const tp_grid *grid)
{
    tp_timeline_state *v = state;
    const int shared_rows = grid->height - TP_FIRST_LANE_ROW - 2; /* By lanes and details. */
    const int detail_rows = v->detailed ? 2 * shared_rows / 3 : DETAIL_ROWS;
    v->track.x =
        MARK_COLUMNS +
        (int)tp_within(v->label_columns, LEAST_LABEL_COLUMNS, grid->width / 4 - MARK_COLUMNS) + 1;
    v->track.width = grid->width - v->track.x - BUSY_COLUMNS;
    v->rows = (int)tp_min(shared_rows - detail_rows, v->outline.row_count);
    v->top = (int)tp_scroll_to(v->top, v->row, v->rows, v->outline.row_count);

    tp_grid_print(grid, 1, TP_OVERVIEW_ROW, TP_INK(FAINT), "Overview");
    tp_track_draw_overview(&v->track, grid, TP_OVERVIEW_ROW, &v->outline, v->whole_ns);
    tp_track_draw_ruler(&v->track, grid, TP_RULER_ROW);
    if (v->range_state)
        tp_track_draw_range(&v->track, grid, TP_RULER_ROW, v->range);
    tp_grid_print_before(grid, grid->width, TP_RULER_ROW,
                         v->range_state ? TP_INK(ACCENT) : TP_INK(FAINT),
                         v->range_state ? "Range" : "Busy");
    /* The group whose own row has scrolled away. */
    int heading = v->top;
    while (v->outline.rows[heading].lane != TP_GROUP_ROW)
        heading--;
    if (heading < v->top)
        tp_grid_print_within(grid, MARK_COLUMNS - 1, TP_RULER_ROW, v->track.x - MARK_COLUMNS,
                             TP_INK(STRONG), tp_outline_label(&v->outline, heading).text);
    for (int row = 0; row < v->rows; row++)
        draw_row(v, grid, TP_FIRST_LANE_ROW + row, v->top + row);

    const int y = TP_FIRST_LANE_ROW + v->rows;
    const tp_grid details = tp_grid_rows(grid, y + 1, shared_rows - v->rows);
    draw_divider(v, grid, y);
    tp_timeline_draw_details(v, &details);
    tp_track_draw_legend(grid, grid->height - 1, v->hollow, v->search.active);
}
