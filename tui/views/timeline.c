/* The timeline view: a window that zooms and pans over rows of spans, one of them selected. */
#include "tui/views/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "reports/derived.h"
#include "reports/unicode.h"

enum { SHORTEST_WINDOW_NS = 10, WHEEL_ROWS = 3 };

typedef tp_timeline_state view;

static double clamp(double value, double lowest, double highest)
{
    return fmax(lowest, fmin(value, highest));
}

static double middle_of(tp_period period)
{
    return (period.from_ns + period.to_ns) / 2;
}

static double window_end_ns(const view *v)
{
    return v->track.start_ns + v->track.length_ns;
}

/* NULL on a group's row. */
static const tp_lane *selected_lane(const view *v)
{
    const int lane = tp_timeline_spot(v).lane;
    return lane < 0 ? NULL : &v->timeline->lanes[lane];
}

const tp_span *tp_timeline_selection(const view *v)
{
    const tp_lane *lane = selected_lane(v);
    return lane ? &lane->spans[v->span] : NULL;
}

tp_period tp_timeline_selected_period(const view *v)
{
    const tp_span *span = tp_timeline_selection(v);
    return span ? (tp_period){(double)span->start_ns, (double)span->end_ns}
                : (tp_period){v->cursor_ns, v->cursor_ns};
}

/* Shows `length_ns`, with `anchor_ns` at the share `across` of the track. */
static void set_window(view *v, double length_ns, double anchor_ns, double across)
{
    v->track.length_ns = clamp(length_ns, SHORTEST_WINDOW_NS, v->whole_ns);
    v->track.start_ns =
        clamp(anchor_ns - across * v->track.length_ns, 0, v->whole_ns - v->track.length_ns);
}

/* The point of the selection nearest to the cursor, or the cursor if that is off screen. */
static double focus_ns(const view *v)
{
    const tp_period selected = tp_timeline_selected_period(v);
    double from_ns = fmax(selected.from_ns, v->track.start_ns);
    double to_ns = fmin(selected.to_ns, window_end_ns(v));
    return from_ns <= to_ns ? clamp(v->cursor_ns, from_ns, to_ns)
                            : clamp(v->cursor_ns, v->track.start_ns, window_end_ns(v));
}

/* Pans no further than it takes to show the selection, or its middle if it is too long. */
static void show_selection(view *v)
{
    const tp_period selected = tp_timeline_selected_period(v);
    const double length_ns = v->track.length_ns;
    const double half_ns = fmin(selected.to_ns - selected.from_ns + length_ns / 5, length_ns) / 2;
    v->cursor_ns = middle_of(selected);
    set_window(v, length_ns,
               clamp(v->track.start_ns, v->cursor_ns + half_ns - length_ns, v->cursor_ns - half_ns),
               0);
}

static void select_row(view *v, int64_t row)
{
    v->row = (int)tp_within(row, 0, v->outline.row_count - 1);
    if (selected_lane(v))
        v->span = tp_lane_nearest(selected_lane(v), v->cursor_ns);
}

static void select_spot(view *v, tp_spot spot)
{
    if (spot.lane < 0)
        return;
    v->row = tp_outline_reveal(&v->outline, spot.lane);
    v->span = spot.span;
    show_selection(v);
}

static void zoom_about(view *v, double anchor_ns, int direction, double margin)
{
    const double across = (anchor_ns - v->track.start_ns) / v->track.length_ns;
    set_window(v, ldexp(v->track.length_ns, direction), anchor_ns,
               clamp(across, margin, 1 - margin));
}

/* The selection goes along, so that the next zoom is about something on the screen. */
static void pan_to(view *v, double start_ns)
{
    const double before_ns = v->track.start_ns;
    set_window(v, v->track.length_ns, start_ns, 0);
    if (v->track.start_ns == before_ns)
        return;
    v->cursor_ns =
        clamp(v->cursor_ns + v->track.start_ns - before_ns, v->track.start_ns, window_end_ns(v));
    select_row(v, v->row);
}

/* By `cells` on the screen, but by one span at least. */
static void move_along(view *v, int direction, double cells)
{
    const tp_lane *lane = selected_lane(v);
    const double cell_ns = v->track.length_ns / v->track.width;
    if (lane) {
        const int64_t moved =
            tp_lane_nearest(lane, v->cursor_ns + direction * cells * cell_ns) - v->span;
        const int64_t step = isinf(cells) ? lane->span_count
                             : cells > 0  ? tp_max(1, direction * moved)
                                          : 1;
        v->span = tp_within(v->span + direction * step, 0, lane->span_count - 1);
    } else {
        v->cursor_ns = clamp(v->cursor_ns + direction * fmax(cells, 1) * cell_ns, 0, v->whole_ns);
    }
    show_selection(v);
}

static void fit(view *v, tp_period period, double room)
{
    v->cursor_ns = middle_of(period);
    set_window(v, room * (period.to_ns - period.from_ns), v->cursor_ns, 0.5);
}

/* Within the thread: up to the span round the selected one, or down to the longest inside it. */
static void move_in_nest(view *v, int direction)
{
    const tp_period selected = tp_timeline_selected_period(v);
    const tp_lane *lanes = v->timeline->lanes, *from = selected_lane(v);
    for (int lane = tp_timeline_spot(v).lane + direction;
         from && lane >= 0 && lane < v->timeline->lane_count && lanes[lane].core == from->core;
         lane += direction) {
        const int64_t found =
            tp_lane_stretch(&v->indexes[lane], selected.from_ns, selected.to_ns).longest;
        if (found >= 0) {
            select_spot(v, (tp_spot){lane, found});
            return;
        }
    }
}

static void go_to_match(view *v, int direction)
{
    select_spot(v, tp_search_next(&v->search, tp_timeline_spot(v),
                                  (int64_t)fmin(v->cursor_ns, 0x1p62), direction));
}

static void stretch_range(view *v, tp_period to)
{
    v->range = (tp_period){fmin(v->range_anchor.from_ns, to.from_ns),
                           fmax(v->range_anchor.to_ns, to.to_ns)};
}

static void reset(view *v)
{
    if (v->range_state)
        v->range_state = TP_RANGE_NONE;
    else if (v->search.active)
        tp_search_for_text(&v->search, "");
    else
        set_window(v, v->whole_ns, 0, 0);
}

static void timeline_act(void *state, tp_action action, int direction)
{
    view *v = state;
    switch (action) {
    case TP_ACTION_ZOOM:
        v->cursor_ns = focus_ns(v);
        zoom_about(v, v->cursor_ns, direction, 0.1);
        break;
    case TP_ACTION_PAN:
        pan_to(v, v->track.start_ns + direction * v->track.length_ns / 4);
        break;
    case TP_ACTION_MOVE_ALONG:
        move_along(v, direction, 1);
        break;
    case TP_ACTION_ADJACENT:
        move_along(v, direction, 0);
        break;
    case TP_ACTION_MOVE_TO_END:
        move_along(v, direction, INFINITY);
        break;
    case TP_ACTION_MOVE_ROW:
    case TP_ACTION_MOVE_PAGE:
        select_row(v, v->row + tp_scrolling_step(action, direction, v->rows, 0));
        break;
    case TP_ACTION_FIT:
        if (v->range_state)
            fit(v, v->range, 1.1);
        else if (selected_lane(v))
            fit(v, tp_timeline_selected_period(v), 1.5);
        break;
    case TP_ACTION_FOLD:
        select_row(v, tp_outline_fold(&v->outline, v->row, direction < 0));
        break;
    case TP_ACTION_FOLD_ALL:
        select_row(v, tp_outline_fold_all(&v->outline, v->row, direction < 0));
        break;
    case TP_ACTION_MATCH:
        go_to_match(v, direction);
        break;
    case TP_ACTION_NEST:
        move_in_nest(v, direction);
        break;
    case TP_ACTION_MARK:
        v->range_state = v->range_state == TP_RANGE_GROWING ? TP_RANGE_SET : TP_RANGE_GROWING;
        v->range_anchor = tp_timeline_selected_period(v);
        break;
    case TP_ACTION_DETAILS:
        v->detailed = !v->detailed;
        break;
    default:
        reset(v);
    }
    if (v->range_state == TP_RANGE_GROWING)
        stretch_range(v, tp_timeline_selected_period(v));
}

static uint64_t timeline_actions(const void *state)
{
    const view *v = state;
    return TP_SCROLLING_ACTIONS | TP_ACTION_BIT(ZOOM) | TP_ACTION_BIT(PAN) | TP_ACTION_BIT(FIT) |
           TP_ACTION_BIT(SEARCH) | TP_ACTION_BIT(MARK) | TP_ACTION_BIT(FOLD) |
           TP_ACTION_BIT(FOLD_ALL) | TP_ACTION_BIT(MOVE_ALONG) | TP_ACTION_BIT(ADJACENT) |
           TP_ACTION_BIT(RESET) | (v->search.active ? TP_ACTION_BIT(MATCH) : 0) |
           (v->timeline->names ? TP_ACTION_BIT(NEST) : 0) |
           (v->timeline->trace ? TP_ACTION_BIT(DETAILS) : 0);
}

static void turn_wheel(view *v, tp_mouse mouse)
{
    if (mouse.x >= v->track.x && mouse.x < v->track.x + v->track.width) {
        zoom_about(v, tp_track_time_at(&v->track, mouse.x), mouse.direction, 0);
        return;
    }
    v->top =
        (int)tp_within(v->top + WHEEL_ROWS * mouse.direction, 0, v->outline.row_count - v->rows);
    if (v->row < v->top || v->row >= v->top + v->rows)
        select_row(v, tp_within(v->row, v->top, v->top + v->rows - 1));
}

static void point_at_rows(view *v, tp_mouse mouse)
{
    const int row = v->top + v->pressed.y - TP_FIRST_LANE_ROW;
    const double time_ns =
        clamp(tp_track_time_at(&v->track, mouse.x), v->track.start_ns, window_end_ns(v));
    if (v->pressed.x < v->track.x) {
        if (mouse.gesture != TP_MOUSE_PRESS)
            return;
        select_row(v, row);
        if (tp_outline_lanes_under(&v->outline, row) > 0)
            select_row(v,
                       tp_outline_fold(&v->outline, row, !tp_outline_is_folded(&v->outline, row)));
    } else if (mouse.gesture == TP_MOUSE_PRESS) {
        v->range_state = TP_RANGE_NONE;
        v->range_anchor = (tp_period){time_ns, time_ns};
        v->cursor_ns = time_ns;
        select_row(v, row);
    } else if (mouse.x != v->pressed.x || v->range_state) {
        v->range_state = TP_RANGE_SET;
        stretch_range(v, (tp_period){time_ns, time_ns});
    }
}

static tp_action timeline_point(void *state, tp_mouse mouse)
{
    view *v = state;
    const double across = (mouse.x - v->track.x + 0.5) / v->track.width;
    if (mouse.gesture == TP_MOUSE_PRESS) {
        v->pressed = mouse;
        v->pressed_ns = tp_track_time_at(&v->track, mouse.x);
    }
    if (mouse.gesture == TP_MOUSE_WHEEL)
        turn_wheel(v, mouse);
    else if (v->pressed.y == TP_OVERVIEW_ROW)
        pan_to(v, across * v->whole_ns - v->track.length_ns / 2);
    else if (v->pressed.y == TP_RULER_ROW && mouse.gesture != TP_MOUSE_PRESS)
        pan_to(v, v->pressed_ns - across * v->track.length_ns);
    else if (v->pressed.y >= TP_FIRST_LANE_ROW && v->pressed.y < TP_FIRST_LANE_ROW + v->rows)
        point_at_rows(v, mouse);
    return TP_ACTION_COUNT;
}

static void timeline_query(void *state, const char *text, bool entered)
{
    view *v = state;
    if (!entered)
        tp_search_for_text(&v->search, text);
    else if (!tp_search_rank(&v->search, tp_timeline_spot(v)))
        go_to_match(v, 1);
}

static tp_target timeline_target(const void *state)
{
    const view *v = state;
    const tp_span *span = tp_timeline_selection(v);
    if (!span || !v->timeline->names || span->count > 1 || v->subject.run)
        return TP_NO_TARGET;
    return (tp_target){.run = v->timeline->names[span->name].run, .name = span->name};
}

/* With its neighbours round it, and the other launches as matches. */
static bool timeline_reveal(void *state, tp_target target)
{
    view *v = state;
    const tp_spot longest = tp_search_for_target(&v->search, target);
    if (longest.lane < 0)
        return false;
    v->range_state = TP_RANGE_NONE;
    select_spot(v, longest);
    fit(v, tp_timeline_selected_period(v), 3);
    return true;
}

/* The tables' launches give way to the trace, which counts from another moment. */
static void timeline_inherit(void *state, const void *replaced)
{
    view *v = state;
    const view *old = replaced;
    const double shift_ns = (double)(old->origin_ns - v->origin_ns);
    const tp_spot same =
        tp_search_for_target(&v->search, (tp_target){timeline_target(old).run, -1});
    if (old->track.length_ns < old->whole_ns) {
        select_spot(v, same);
        set_window(v, old->track.length_ns, old->track.start_ns + shift_ns, 0);
        v->cursor_ns = clamp(old->cursor_ns + shift_ns, 0, v->whole_ns);
        select_row(v, v->row);
    }
    tp_search_for_text(&v->search, "");
}

static bool timeline_has_run(const tp_run *run)
{
    return run->timeline.lane_count > 0;
}

static bool timeline_has_whole(const tp_subject *subject)
{
    const tp_timeline *timeline = tp_profile_timeline(subject->profile);
    return timeline && timeline->lane_count > 0;
}

static void timeline_close(void *state)
{
    view *v = state;
    tp_search_free(&v->search);
    tp_outline_free(&v->outline);
    free(v->name_times_ns);
    free(v->indexes);
    free(v);
}

/* Work on a device if there is any, and in any case work rather than a transfer. */
static int first_lane_of_interest(const tp_timeline *timeline)
{
    int first = -1;
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        if (lane->in_flight || lane->waits)
            continue;
        const tp_thread_role role =
            lane->kind == TP_LANE_STAGES ? TP_THREAD_PIPE : timeline->threads[lane->core].role;
        if (role == TP_THREAD_STREAM || role == TP_THREAD_PIPE)
            return i;
        first = first < 0 ? i : first;
    }
    return (int)tp_max(first, 0);
}

static void survey(view *v)
{
    const tp_timeline *timeline = v->timeline;
    v->whole_ns = fmax((double)timeline->duration_ns, SHORTEST_WINDOW_NS);
    for (const tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count;
         lane++) {
        v->whole_ns = fmax(v->whole_ns, (double)lane->spans[lane->span_count - 1].end_ns);
        v->hollow = lane->in_flight ? "in flight" : lane->waits ? "waiting" : v->hollow;
    }
    for (int name = 0; name < timeline->name_count && !v->hollow; name++)
        v->hollow = timeline->names[name].activity == TP_ACTIVITY_WAIT ? "waiting" : NULL;
    if (timeline->trace)
        v->origin_ns = timeline->trace->origin_ns;
    else if (!v->subject.run)
        v->origin_ns = v->subject.profile->application->origin_ns;
}

static void *timeline_open(const tp_subject *subject)
{
    const tp_timeline *timeline =
        subject->run ? &subject->run->timeline : tp_profile_timeline(subject->profile);
    view *v = malloc(sizeof *v);
    if (!v)
        return NULL;
    *v = (view){.subject = *subject,
                .timeline = timeline,
                .track.timeline = timeline,
                .indexes = tp_lane_index_create(timeline),
                .name_times_ns = calloc((size_t)timeline->name_count + 1, sizeof(double)),
                .lacks_spans = !timeline->trace && tp_timeline_lacks_spans(timeline)};
    survey(v);
    if (!v->indexes || !v->name_times_ns ||
        !tp_outline_create(&v->outline, timeline, v->whole_ns) ||
        !tp_search_create(&v->search, timeline)) {
        timeline_close(v);
        return NULL;
    }
    for (int row = 0; row < v->outline.row_count; row++)
        v->label_columns = (int)tp_max(
            v->label_columns, tp_unicode_text_width(tp_outline_label(&v->outline, row).text));
    set_window(v, v->whole_ns, 0, 0);
    select_spot(v, (tp_spot){.lane = first_lane_of_interest(timeline)});
    for (v->top = v->row; v->outline.rows[v->top].lane != TP_GROUP_ROW;)
        v->top--;
    return v;
}

const tp_view tp_timeline_view = {
    .title = "Timeline",
    .mouse_help =
        "Click a span to select it, or a name to fold it. Drag over spans for a range, and "
        "on the ruler or the overview to pan. The wheel zooms, or over the names scrolls.",
    .has_run = timeline_has_run,
    .has_whole = timeline_has_whole,
    .run_lacks = "This run has no timeline. `tileprof profile` records one.",
    .reads_trace = true,
    .open = timeline_open,
    .close = timeline_close,
    .draw = tp_timeline_draw,
    .actions = timeline_actions,
    .act = timeline_act,
    .point = timeline_point,
    .query = timeline_query,
    .target = timeline_target,
    .reveal = timeline_reveal,
    .inherit = timeline_inherit,
};
