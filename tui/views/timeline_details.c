/* What the timeline view says, below its rows, of the selection or the range. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/label.h"
#include "reports/msprof/trace.h"
#include "reports/unicode.h"
#include "tui/views/timeline.h"

/* Summing by name visits every span, and more would not fit in a frame. */
enum { MOST_SPANS_SUMMED = 250000, NAMES_SHOWN = 3 };

typedef tp_timeline_state view;

static tp_label exact(double time_ns, const tp_grid *grid)
{
    return tp_exact_time_label((int64_t)fmin(round(time_ns), 0x1p62), grid->unicode);
}

/* Returns the column after it. */
static int draw_period(const tp_grid *grid, int x, int y, tp_period period)
{
    x = tp_grid_print(grid, x, y, TP_INK(STRONG), "%s",
                      exact(period.to_ns - period.from_ns, grid).text);
    return tp_grid_print(grid, x, y, TP_INK(PLAIN), " from %s to %s",
                         exact(period.from_ns, grid).text, exact(period.to_ns, grid).text);
}

static void draw_name(const view *v, const tp_grid *grid, const tp_lane *lane, const tp_span *span)
{
    const tp_timeline *timeline = v->timeline;
    const tp_thread *thread = &timeline->threads[lane->core];
    const tp_span *range = tp_timeline_range_round(timeline, lane, span);
    int x = span->count > 1 ? tp_grid_print(grid, 0, 0, TP_INK(PLAIN), "%s merged",
                                            tp_count_label(span->count).text)
                            : tp_grid_print_within(grid, 0, 0, grid->width, TP_INK(STRONG),
                                                   timeline->names[span->name].text);
    if (span->count == 1 && timeline->names[span->name].run >= 0)
        x = tp_grid_print(grid, x, 0, TP_INK(PLAIN), " (case %d)",
                          timeline->names[span->name].run + 1);
    if (range && range->count == 1)
        x = tp_grid_print(grid, x, 0, TP_INK(PLAIN), " in %s", timeline->names[range->name].text);
    if (thread->process[0])
        tp_grid_print(grid, x, 0, TP_INK(FAINT), " on %s of %s", thread->name, thread->process);
    else if (timeline->trace || (v->subject.profile->application &&
                                 tp_application_was_read(v->subject.profile->application)))
        tp_grid_print(grid, x, 0, TP_INK(FAINT), " on %s", thread->name);
    else
        tp_grid_print(grid, x, 0, TP_INK(FAINT), " on %s, thread %" PRId64 " of process %" PRId64,
                      thread->name, thread->tid, thread->pid);
}

static void draw_stage(const tp_grid *grid, const tp_lane *lane, const tp_span *span)
{
    int x = tp_grid_print(grid, 0, 0, TP_INK(STRONG), "%s", lane->name);
    x = tp_grid_print(grid, x, 0, TP_INK(PLAIN), " on core %d (%s): ", lane->core,
                      tp_pipe_looks[lane->pipe].title);
    if (span->count > 1)
        x = tp_grid_print(grid, x, 0, TP_INK(PLAIN), "%s merged, from ",
                          tp_count_label(span->count).text);
    tp_grid_print(grid, x, 0, TP_INK(PLAIN), "block %" PRId64 ", tile %" PRId64, span->block,
                  span->tile);
}

static void put_argument(void *context, const char *key, const char *text)
{
    tp_page *page = context;
    if (page->column > 0 &&
        page->column + tp_unicode_text_width(key) + tp_unicode_text_width(text) + 3 > page->width)
        tp_page_end_line(page);
    tp_page_words(page, TP_TONE_FAINT, "%s%s ", page->column > 0 ? "  " : "", key);
    tp_page_words(page, TP_TONE_PLAIN, "%s", text);
}

/* Doubts about the whole timeline, or else more of the span. */
static void draw_remarks(const view *v, const tp_grid *grid, const tp_span *span)
{
    tp_grid_sheet sheet = {.grid = grid};
    tp_page page = tp_grid_page(&sheet);
    const tp_run *run = v->subject.run;
    tp_error err;
    if (v->lacks_spans)
        tp_page_words(&page, TP_TONE_WARNING,
                      "These are lane totals only: the profile folder has the spans.");
    else if (run && tp_run_stamping_cost(run) > 0)
        tp_page_words(&page, TP_TONE_WARNING, "This stamped run was %s slower than the median.",
                      tp_percent_label(tp_run_stamping_cost(run)).text);
    else if (span && v->timeline->trace &&
             tp_trace_details(v->timeline, span, put_argument, &page, &err) != TP_OK)
        tp_page_words(&page, TP_TONE_WARNING, "%s", err.message);
}

static void draw_span(const view *v, const tp_grid *grid, const tp_span *span)
{
    const tp_lane *lane = &v->timeline->lanes[tp_timeline_spot(v).lane];
    if (lane->kind == TP_LANE_STAGES)
        draw_stage(grid, lane, span);
    else
        draw_name(v, grid, lane, span);
    const int x = draw_period(grid, 0, 1, tp_timeline_selected_period(v));
    if (span->count > 1)
        tp_grid_print(grid, x, 1, TP_INK(PLAIN), ", %s for %s",
                      lane->in_flight ? "in flight" : "busy",
                      exact((double)span->busy_ns, grid).text);
    else if (span->unfinished)
        tp_grid_print(grid, x, 1, TP_INK(WARNING), " and beyond: it never ended");
    else if (span > lane->spans)
        tp_grid_print(
            grid, x, 1, TP_INK(FAINT), ", after a gap of %s",
            tp_time_label((double)(span->start_ns - span[-1].end_ns), grid->unicode).text);
}

/* The selected lane, or all those of the selected group. */
typedef struct {
    int first, end;
} lane_set;

static lane_set selected_lanes(const view *v)
{
    const tp_row at = v->outline.rows[v->row];
    const tp_lane_group *group = &v->outline.groups[at.group];
    return at.lane == TP_GROUP_ROW
               ? (lane_set){group->first_lane, group->first_lane + group->lane_count}
               : (lane_set){at.lane, at.lane + 1};
}

static void sum_by_name(const view *v, lane_set lanes, tp_period period)
{
    memset(v->name_times_ns, 0, (size_t)v->timeline->name_count * sizeof(double));
    for (int lane = lanes.first; lane < lanes.end; lane++) {
        const tp_lane *in = &v->timeline->lanes[lane];
        for (const tp_span *span = in->spans + tp_lane_first_after(in, period.from_ns);
             span < in->spans + in->span_count && (double)span->start_ns < period.to_ns; span++)
            if (span->count == 1)
                v->name_times_ns[span->name] += fmin((double)span->end_ns, period.to_ns) -
                                                fmax((double)span->start_ns, period.from_ns);
    }
}

static void draw_costliest_names(const view *v, const tp_grid *grid, int y, lane_set lanes,
                                 tp_period period)
{
    enum { TIME_COLUMNS = 10 };
    double *times_ns = v->name_times_ns;
    sum_by_name(v, lanes, period);
    for (int shown = 0, x = 0; shown < NAMES_SHOWN; shown++) {
        int most = 0;
        for (int name = 1; name < v->timeline->name_count; name++)
            most = times_ns[name] > times_ns[most] ? name : most;
        if (times_ns[most] <= 0)
            return;
        x = tp_grid_print(grid, x, y, TP_INK(STRONG), "%s ",
                          tp_time_label(times_ns[most], grid->unicode).text);
        x = tp_grid_print_within(grid, x, y, grid->width / NAMES_SHOWN - TIME_COLUMNS,
                                 TP_INK(PLAIN), v->timeline->names[most].text) +
            1;
        times_ns[most] = 0;
    }
}

/* Of the selected row over the range, or over the window if there is none. */
static void draw_statistics(const view *v, const tp_grid *grid)
{
    const lane_set lanes = selected_lanes(v);
    const tp_period period = tp_timeline_measured_period(v);
    const bool one_lane = tp_timeline_spot(v).lane >= 0;
    double count = 0, longest_ns = -1, gap_ns = 0;
    int64_t visits = 0;
    for (int lane = lanes.first; lane < lanes.end; lane++) {
        const tp_stretch stretch = tp_lane_stretch(&v->indexes[lane], period.from_ns, period.to_ns);
        const tp_span *spans = v->timeline->lanes[lane].spans;
        count += stretch.count;
        visits += stretch.end - stretch.first;
        gap_ns = stretch.longest_gap_ns;
        if (stretch.longest >= 0)
            longest_ns = fmax(longest_ns, (double)(spans[stretch.longest].end_ns -
                                                   spans[stretch.longest].start_ns));
    }
    int x = tp_grid_print(grid, 0, 0, TP_INK(ACCENT), v->range_state ? "Range " : "Window ");
    x = draw_period(grid, x, 0, period);
    if (v->range_state == TP_RANGE_GROWING)
        tp_grid_print(grid, x, 0, TP_INK(FAINT), "; move, then m");

    const double share = tp_timeline_row_occupancy(v, v->row);
    x = tp_grid_print(grid, 0, 1, TP_INK(STRONG), "%s",
                      tp_plural_label((int64_t)fmin(count, 0x1p62), "span").text);
    x = tp_grid_print(
        grid, x, 1, TP_INK(PLAIN), ", %s %s (%s)",
        one_lane && v->timeline->lanes[lanes.first].in_flight ? "in flight" : "busy",
        tp_time_label(round(share * (period.to_ns - period.from_ns)), grid->unicode).text,
        tp_percent_label(share).text);
    /* A merged span hides its members' lengths and gaps. */
    if (longest_ns >= 0 && count == (double)visits)
        x = tp_grid_print(grid, x, 1, TP_INK(PLAIN), ", longest %s",
                          tp_time_label(longest_ns, grid->unicode).text);
    if (one_lane && count == (double)visits)
        tp_grid_print(grid, x, 1, TP_INK(PLAIN), ", longest gap %s",
                      tp_time_label(round(gap_ns), grid->unicode).text);

    if (v->timeline->name_count > 0 && visits <= MOST_SPANS_SUMMED)
        draw_costliest_names(v, grid, 2, lanes, period);
    else if (v->timeline->name_count > 0)
        tp_grid_print(grid, 0, 2, TP_INK(FAINT), "The costliest names show for up to %s.",
                      tp_plural_label(MOST_SPANS_SUMMED, "span").text);
}

void tp_timeline_draw_details(const view *v, const tp_grid *grid)
{
    const tp_span *span = v->range_state ? NULL : tp_timeline_selection(v);
    const tp_grid rest = tp_grid_rows(grid, 2, grid->height);
    if (span)
        draw_span(v, grid, span);
    else
        draw_statistics(v, grid);
    if (span || v->timeline->name_count == 0)
        draw_remarks(v, &rest, span);
}
