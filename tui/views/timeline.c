/* A lane for each core and stage, or for each thread's ranges and calls, with a window that zooms
 * and pans, and one selected span. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/label.h"
#include "reports/unicode.h"
#include "tui/views/track.h"
#include "tui/views/view.h"

enum {
    RULER_ROWS = 2,
    DETAIL_ROWS = 4,
    CORE_COLUMNS = 5,
    BUSY_COLUMNS = 5,
    SHORTEST_WINDOW_NS = 10
};

typedef struct {
    const tp_run *run; /* NULL for an application. */
    const tp_timeline *timeline;
    tp_lane_index *indexes;
    double whole_ns;
    int name_columns;
    bool lacks_spans;

    tp_track track;
    int top, rows; /* The lanes on the screen. */
    int lane;
    int64_t span;
    double cursor_ns; /* Kept from lane to lane, so that moving down and up again comes back. */
} view;

static const tp_lane *selected_lane(const view *v)
{
    return &v->timeline->lanes[v->lane];
}

static const tp_span *selected_span(const view *v)
{
    return &selected_lane(v)->spans[v->span];
}

static double clamp(double value, double lowest, double highest)
{
    return fmax(lowest, fmin(value, highest));
}

static double window_end_ns(const view *v)
{
    return v->track.start_ns + v->track.length_ns;
}

/* Shows `length_ns`, with `anchor_ns` at the share `across` of the track. */
static void set_window(view *v, double length_ns, double anchor_ns, double across)
{
    v->track.length_ns = clamp(length_ns, SHORTEST_WINDOW_NS, v->whole_ns);
    v->track.start_ns =
        clamp(anchor_ns - across * v->track.length_ns, 0, v->whole_ns - v->track.length_ns);
}

/* The point of the selected span nearest to the cursor, or the cursor if the span is off screen. */
static double focus_ns(const view *v)
{
    double from_ns = fmax((double)selected_span(v)->start_ns, v->track.start_ns);
    double to_ns = fmin((double)selected_span(v)->end_ns, window_end_ns(v));
    return from_ns <= to_ns ? clamp(v->cursor_ns, from_ns, to_ns)
                            : clamp(v->cursor_ns, v->track.start_ns, window_end_ns(v));
}

/* Pans no further than it takes to show the span, or its middle if it is too long. */
static void select_span(view *v, int64_t index)
{
    v->span = tp_max(0, tp_min(index, selected_lane(v)->span_count - 1));
    const tp_span *span = selected_span(v);
    double length_ns = v->track.length_ns;
    v->cursor_ns = (double)(span->start_ns + span->end_ns) / 2;
    double half_ns = fmin((double)(span->end_ns - span->start_ns) + length_ns / 5, length_ns) / 2;
    set_window(v, length_ns,
               clamp(v->track.start_ns, v->cursor_ns + half_ns - length_ns, v->cursor_ns - half_ns),
               0);
}

static void select_lane(view *v, int lane)
{
    v->lane = (int)tp_max(0, tp_min(lane, v->timeline->lane_count - 1));
    v->span = tp_lane_nearest(selected_lane(v), v->cursor_ns);
}

static void zoom(view *v, int direction)
{
    double anchor_ns = focus_ns(v);
    double across = (anchor_ns - v->track.start_ns) / v->track.length_ns;
    set_window(v, ldexp(v->track.length_ns, direction), anchor_ns, clamp(across, 0.1, 0.9));
    v->cursor_ns = anchor_ns;
}

static void pan(view *v, int direction)
{
    double before_ns = v->track.start_ns;
    set_window(v, v->track.length_ns, before_ns, -0.25 * direction);
    if (v->track.start_ns == before_ns)
        return;
    v->cursor_ns = clamp(v->cursor_ns + v->track.start_ns - before_ns, 0, v->whole_ns);
    select_lane(v, v->lane);
}

static void move_along(view *v, int direction)
{
    double target_ns = v->cursor_ns + direction * v->track.length_ns / v->track.width;
    int64_t moved = tp_lane_nearest(selected_lane(v), target_ns) - v->span;
    select_span(v, v->span + direction * tp_max(1, direction * moved));
}

static void timeline_act(void *state, tp_action action, int direction)
{
    view *v = state;
    const tp_span *span = selected_span(v);
    switch (action) {
    case TP_ACTION_ZOOM:
        zoom(v, direction);
        break;
    case TP_ACTION_PAN:
        pan(v, direction);
        break;
    case TP_ACTION_MOVE_ALONG:
        move_along(v, direction);
        break;
    case TP_ACTION_ADJACENT:
        select_span(v, v->span + direction);
        break;
    case TP_ACTION_MOVE_TO_END:
        select_span(v, direction * selected_lane(v)->span_count);
        break;
    case TP_ACTION_MOVE_ROW:
        select_lane(v, v->lane + direction);
        break;
    case TP_ACTION_MOVE_PAGE:
        select_lane(v, v->lane + direction * v->rows);
        break;
    case TP_ACTION_FIT:
        v->cursor_ns = (double)(span->start_ns + span->end_ns) / 2;
        set_window(v, 1.5 * (double)(span->end_ns - span->start_ns), v->cursor_ns, 0.5);
        break;
    default:
        set_window(v, v->whole_ns, 0, 0);
    }
}

static void draw_lane(const view *v, const tp_grid *grid, int y, int index)
{
    const tp_lane *lane = &v->timeline->lanes[index];
    bool selected = index == v->lane;
    if (index == v->top || lane->core != lane[-1].core)
        tp_grid_print(grid, 0, y, TP_INK(STRONG), "%3d", lane->core);
    if (selected)
        tp_grid_put(grid, CORE_COLUMNS - 1, y, TP_INK(STRONG), grid->unicode ? L'▸' : '>');
    tp_ink ink = {.tone = lane->in_flight ? TP_TONE_FAINT : TP_TONE_PLAIN};
    tp_grid_print_within(grid, CORE_COLUMNS, y, v->track.x - CORE_COLUMNS - 1,
                         selected ? (tp_ink){.reverse = true} : ink, lane->name);
    tp_track_draw_lane(&v->track, grid, y, &v->indexes[index], selected ? selected_span(v) : NULL);
    double share = tp_lane_occupancy(&v->indexes[index], v->track.start_ns, window_end_ns(v));
    tp_grid_print_before(grid, grid->width, y, ink,
                         lane->in_flight ? "-" : tp_percent_label(share).text);
}

static int selected_run(const void *state)
{
    const view *v = state;
    const tp_span *span = selected_span(v);
    return v->track.names && span->count == 1 ? v->track.names[span->name].run : -1;
}

static void draw_selected_name(const view *v, const tp_grid *grid, int y)
{
    const tp_span *span = selected_span(v);
    const tp_thread *thread = &v->timeline->threads[selected_lane(v)->core];
    const tp_span *range = tp_timeline_range_round(v->timeline, selected_lane(v), span);
    int x = span->count > 1
                ? tp_grid_print(grid, 0, y, TP_INK(PLAIN), "%s merged",
                                tp_count_label(span->count).text)
                : tp_grid_print(grid, 0, y, TP_INK(STRONG), "%s", v->track.names[span->name].text);
    if (selected_run(v) >= 0)
        x = tp_grid_print(grid, x, y, TP_INK(PLAIN), " (case %d)", selected_run(v) + 1);
    if (range && range->count == 1)
        x = tp_grid_print(grid, x, y, TP_INK(PLAIN), " in %s", v->track.names[range->name].text);
    tp_grid_print(grid, x, y, TP_INK(FAINT), " on %s, thread %" PRId64 " of process %" PRId64,
                  thread->name, thread->tid, thread->pid);
}

static void draw_selected_stage(const view *v, const tp_grid *grid, int y)
{
    const tp_lane *lane = selected_lane(v);
    const tp_span *span = selected_span(v);
    int x = tp_grid_print(grid, 0, y, TP_INK(STRONG), "%s", lane->name);
    x = tp_grid_print(grid, x, y, TP_INK(PLAIN), " on core %d (%s): ", lane->core,
                      tp_pipe_looks[lane->pipe].title);
    if (span->count > 1)
        x = tp_grid_print(grid, x, y, TP_INK(PLAIN), "%s merged, from ",
                          tp_count_label(span->count).text);
    tp_grid_print(grid, x, y, TP_INK(PLAIN), "block %" PRId64 ", tile %" PRId64, span->block,
                  span->tile);
}

static void draw_selection_details(const view *v, const tp_grid *grid, int y)
{
    const tp_lane *lane = selected_lane(v);
    const tp_span *span = selected_span(v);
    bool unicode = grid->unicode;
    if (lane->kind == TP_LANE_STAGES)
        draw_selected_stage(v, grid, y);
    else
        draw_selected_name(v, grid, y);
    int x = tp_grid_print(grid, 0, y + 1, TP_INK(STRONG), "%s",
                          tp_exact_time_label(span->end_ns - span->start_ns, unicode).text);
    x = tp_grid_print(grid, x, y + 1, TP_INK(PLAIN), " from %s to %s",
                      tp_exact_time_label(span->start_ns, unicode).text,
                      tp_exact_time_label(span->end_ns, unicode).text);
    if (span->count > 1)
        tp_grid_print(grid, x, y + 1, TP_INK(PLAIN), ", %s for %s",
                      lane->in_flight ? "in flight" : "busy",
                      tp_exact_time_label(span->busy_ns, unicode).text);
    else if (span->unfinished)
        tp_grid_print(grid, x, y + 1, TP_INK(WARNING), " and beyond: it never ended");
}

static void draw_window_details(const view *v, const tp_grid *grid, int y)
{
    int x = tp_grid_print(grid, 0, y, TP_INK(FAINT), "Showing %s of %s",
                          v->track.length_ns < v->whole_ns
                              ? tp_time_label(round(v->track.length_ns), grid->unicode).text
                              : "all",
                          tp_time_label(v->whole_ns, grid->unicode).text);
    if (v->lacks_spans)
        tp_grid_print(grid, x, y, TP_INK(WARNING),
                      "; lane totals only: the profile folder has the spans");
    else if (v->run && tp_run_stamping_cost(v->run) > 0)
        tp_grid_print(grid, x, y, TP_INK(WARNING),
                      "; this stamped run was %s slower than the median",
                      tp_percent_label(tp_run_stamping_cost(v->run)).text);
}

static void timeline_draw(void *state, const tp_grid *grid)
{
    view *v = state;
    int lane_count = v->timeline->lane_count;
    int room = grid->height - RULER_ROWS - DETAIL_ROWS - 1;
    v->track.x = CORE_COLUMNS + (int)tp_min(v->name_columns, grid->width / 4) + 1;
    v->track.width = grid->width - v->track.x - BUSY_COLUMNS;
    v->rows = (int)tp_min(room, lane_count);
    v->top =
        (int)clamp(v->top, fmax(0, v->lane - v->rows + 1), fmin(v->lane, lane_count - v->rows));

    tp_grid_print(grid, 0, 1, TP_INK(FAINT), v->run ? "Core Stage" : "Thread");
    tp_grid_print_before(grid, grid->width, 1, TP_INK(FAINT), "Busy");
    tp_track_draw_ruler(&v->track, grid, 0);
    for (int row = 0; row < v->rows; row++)
        draw_lane(v, grid, RULER_ROWS + row, v->top + row);

    int y = RULER_ROWS + v->rows;
    if (v->rows < lane_count)
        tp_grid_print(grid, CORE_COLUMNS, y, TP_INK(FAINT), "Lanes %d to %d of %d", v->top + 1,
                      v->top + v->rows, lane_count);
    draw_selection_details(v, grid, y + 1);
    draw_window_details(v, grid, grid->height - 2);
    tp_track_draw_legend(&v->track, grid, grid->height - 1);
}

static const char *timeline_why_empty(tp_subject subject)
{
    if (subject.timeline->lane_count > 0)
        return NULL;
    return subject.profile->application
               ? "There is no timeline here. The summary says why."
               : "This run has no timeline. `tileprof profile` records one.";
}

static void *timeline_open(tp_subject subject)
{
    const tp_timeline *timeline = subject.timeline;
    view *v = malloc(sizeof *v);
    tp_lane_index *indexes = v ? tp_lane_index_create(timeline) : NULL;
    if (!indexes) {
        free(v);
        return NULL;
    }
    *v = (view){.run = subject.run,
                .track.names = timeline->names,
                .timeline = timeline,
                .indexes = indexes,
                .whole_ns = fmax((double)timeline->duration_ns, SHORTEST_WINDOW_NS),
                .name_columns = sizeof "Stage",
                .lacks_spans = tp_timeline_lacks_spans(timeline)};
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        v->whole_ns = fmax(v->whole_ns, (double)lane->spans[lane->span_count - 1].end_ns);
        v->name_columns = (int)tp_max(v->name_columns, tp_unicode_text_width(lane->name));
    }
    while (v->lane + 1 < timeline->lane_count && selected_lane(v)->in_flight)
        v->lane++;
    set_window(v, v->whole_ns, 0, 0);
    select_span(v, 0);
    return v;
}

static void timeline_close(void *state)
{
    view *v = state;
    free(v->indexes);
    free(v);
}

const tp_view tp_timeline_view = {
    .title = "Timeline",
    .actions = TP_ACTION_BIT(ZOOM) | TP_ACTION_BIT(PAN) | TP_ACTION_BIT(MOVE_ALONG) |
               TP_ACTION_BIT(MOVE_ROW) | TP_ACTION_BIT(MOVE_PAGE) | TP_ACTION_BIT(MOVE_TO_END) |
               TP_ACTION_BIT(ADJACENT) | TP_ACTION_BIT(FIT) | TP_ACTION_BIT(RESET),
    .why_empty = timeline_why_empty,
    .open = timeline_open,
    .close = timeline_close,
    .draw = timeline_draw,
    .act = timeline_act,
    .selected_run = selected_run,
};
