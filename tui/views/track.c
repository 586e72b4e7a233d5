#include "tui/views/track.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/unicode.h"

enum { SHADES = 4, HEIGHTS = 8 };

/* Rounding leaves crumbs where a span ends on a cell's edge. */
static const double least_share = 1e-6;

/* Shapes, not colours, tell these apart, so that a screen without colour loses nothing. */
typedef struct {
    wchar_t shades[SHADES]; /* By the quarter of the cell that is filled. */
    wchar_t start;          /* The first cell of a span that is wide enough to stand alone. */
} lane_marks;

typedef struct {
    lane_marks work, hollow; /* The latter is for transfers in flight, and waits. */
    wchar_t heights[HEIGHTS];
    wchar_t selected, match, range, rule, tick;
} marks;

static const marks *marks_for(const tp_grid *grid)
{
    static const marks unicode = {
        .work = {.shades = {L'░', L'▒', L'▓', L'█'}, .start = L'▐'},
        .hollow = {.shades = {L'┄', L'┄', L'┄', L'─'}, .start = L'├'},
        .heights = {L'▁', L'▂', L'▃', L'▄', L'▅', L'▆', L'▇', L'█'},
        .selected = L'▞',
        .match = L'◆',
        .range = L'═',
        .rule = L'─',
        .tick = L'┌',
    };
    static const marks ascii = {
        .work = {.shades = {'.', ':', '+', '#'}, .start = '['},
        .hollow = {.shades = {'~', '~', '~', '-'}, .start = '>'},
        .heights = {'_', '_', '.', '.', ':', '+', '#', '#'},
        .selected = '@',
        .match = '*',
        .range = '=',
        .rule = '-',
        .tick = '+',
    };
    return grid->unicode ? &unicode : &ascii;
}

static double cell_ns(const tp_track *track)
{
    return track->length_ns / track->width;
}

double tp_track_time_at(const tp_track *track, int x)
{
    return track->start_ns + (x - track->x + 0.5) * cell_ns(track);
}

/* In cells from the track's left edge, and never far outside it. */
static double position_of(const tp_track *track, double time_ns)
{
    return fmin(fmax((time_ns - track->start_ns) / cell_ns(track), -1), track->width + 1);
}

/* With the decimals that tell multiples of `step_ns` apart. */
static tp_label moment_label(double time_ns, double step_ns, tp_time_unit unit)
{
    tp_label label;
    int decimals = (int)fmax(0, ceil(log10(unit.ns / step_ns) - 1e-9));
    TP_TEXT_SET(label.text, "%.*f %s", decimals, time_ns / unit.ns, unit.name);
    return label;
}

tp_label tp_exact_time_label(int64_t time_ns, bool unicode)
{
    return moment_label((double)time_ns, 1, tp_time_unit_for((double)time_ns, unicode));
}

/* The finest of 1, 2, 5, 10, 20... ns whose labels have room. */
static double ruler_step_ns(const tp_track *track, tp_time_unit unit)
{
    static const double factors[] = {2, 2.5, 2};
    double step_ns = 1, end_ns = track->start_ns + track->length_ns;
    for (int i = 0; step_ns / cell_ns(track) <
                    tp_unicode_text_width(moment_label(end_ns, step_ns, unit).text) + 3;
         i++)
        step_ns *= factors[i % TP_COUNT(factors)];
    return step_ns;
}

void tp_track_draw_ruler(const tp_track *track, const tp_grid *grid, int y)
{
    const marks *m = marks_for(grid);
    tp_time_unit unit = tp_time_unit_for(track->start_ns + track->length_ns, grid->unicode);
    double step_ns = ruler_step_ns(track, unit),
           first_ns = ceil(track->start_ns / step_ns) * step_ns;
    for (int cell = 0; cell < track->width; cell++)
        tp_grid_put(grid, track->x + cell, y, TP_INK(FAINT), m->rule);
    for (int tick = 0; tick < track->width; tick++) {
        double time_ns = first_ns + tick * step_ns;
        int cell = (int)position_of(track, time_ns);
        if (cell >= track->width)
            break;
        tp_label label = moment_label(time_ns, step_ns, unit);
        tp_grid_put(grid, track->x + cell, y, TP_INK(FAINT), m->tick);
        if (cell + tp_unicode_text_width(label.text) < track->width)
            tp_grid_print(grid, track->x + cell + 1, y, TP_INK(PLAIN), "%s", label.text);
    }
}

void tp_track_draw_overview(const tp_track *track, const tp_grid *grid, int y,
                            const tp_outline *outline, double whole_ns)
{
    const double cells_per_ns = track->width / whole_ns;
    const int first = (int)fmin(track->start_ns * cells_per_ns, track->width - 1);
    const int end = (int)fmax(
        first + 1, fmin(ceil((track->start_ns + track->length_ns) * cells_per_ns), track->width));
    for (int cell = 0; cell < track->width; cell++) {
        const int from = cell * TP_OVERVIEW_BINS / track->width;
        const int to = (int)tp_max(from + 1, (cell + 1) * TP_OVERVIEW_BINS / track->width);
        double share = 0;
        for (int bin = from; bin < to; bin++)
            share += outline->overview[bin] / (to - from);
        if (share > 0)
            tp_grid_put(grid, track->x + cell, y,
                        cell >= first && cell < end ? TP_INK(ACCENT) : TP_INK(FAINT),
                        marks_for(grid)->heights[(int)fmin(share * HEIGHTS, HEIGHTS - 1)]);
    }
    tp_grid_put(grid, track->x + first - 1, y, TP_INK(STRONG), '[');
    tp_grid_put(grid, track->x + end, y, TP_INK(STRONG), ']');
}

static wchar_t shade_of(const lane_marks *m, double share)
{
    return m->shades[(int)fmin(fmax(share, 0) * SHADES, SHADES - 1)];
}

void tp_track_draw_coverage(const tp_track *track, const tp_grid *grid, int y,
                            const tp_coverage *coverage, tp_ink ink)
{
    for (int cell = 0; cell < track->width; cell++) {
        const double from_ns = track->start_ns + cell * cell_ns(track);
        const double share = tp_coverage_occupancy(coverage, from_ns, from_ns + cell_ns(track));
        if (share > least_share)
            tp_grid_put(grid, track->x + cell, y, ink, shade_of(&marks_for(grid)->work, share));
    }
}

static bool is_hollow(const tp_lane *lane, const tp_span *span)
{
    return lane->in_flight || (span->busy_ns == 0 && span->end_ns > span->start_ns);
}

static tp_tone tone_of(const tp_timeline *timeline, const tp_lane *lane, const tp_span *span)
{
    static const tp_tone by_activity[] = {
        [TP_ACTIVITY_WORK] = TP_TONE_COMPUTE,  [TP_ACTIVITY_COMMUNICATION] = TP_TONE_STORE,
        [TP_ACTIVITY_WAIT] = TP_TONE_FAINT,    [TP_ACTIVITY_RUNTIME] = TP_TONE_SCALAR,
        [TP_ACTIVITY_DERIVED] = TP_TONE_PLAIN,
    };
    if (lane->kind == TP_LANE_STAGES || timeline->threads[lane->core].role == TP_THREAD_PIPE)
        return tp_pipe_looks[lane->pipe].tone;
    const tp_activity activity =
        span->count == 1 ? timeline->names[span->name].activity : TP_ACTIVITY_WORK;
    return activity == TP_ACTIVITY_WORK && lane->kind == TP_LANE_RANGES ? TP_TONE_ACCENT
                                                                        : by_activity[activity];
}

/* The cells whose middles a span covers, within the track. */
typedef struct {
    int first, end;
    bool starts_here;
} extent;

static extent extent_between(const tp_track *track, double from_ns, double to_ns)
{
    int first = (int)floor(position_of(track, from_ns) + 0.5);
    int end = (int)floor(position_of(track, to_ns) + 0.5);
    return (extent){.first = (int)tp_max(first, 0),
                    .end = (int)tp_min(end, track->width),
                    .starts_here = first >= 0};
}

static extent extent_of(const tp_track *track, const tp_span *span)
{
    return extent_between(track, (double)span->start_ns, (double)span->end_ns);
}

/* As much of it as fits, since its start says the most. */
static void draw_span_name(const tp_track *track, const tp_grid *grid, int y, extent cells,
                           const char *name, tp_ink ink)
{
    enum { FEWEST_COLUMNS = 3 };
    const int room = cells.end - cells.first - 2, width = tp_unicode_text_width(name);
    if (room >= tp_min(width, FEWEST_COLUMNS))
        tp_grid_print_within(grid, track->x + cells.first + 1 + (int)tp_max(0, room - width) / 2, y,
                             room, ink, name);
}

static void draw_span_label(const tp_track *track, const tp_grid *grid, int y, const tp_span *span,
                            tp_ink ink)
{
    extent cells = extent_of(track, span);
    if (track->timeline->names && span->count == 1) {
        draw_span_name(track, grid, y, cells, track->timeline->names[span->name].text, ink);
        return;
    }
    tp_label labels[2];
    if (span->count > 1) {
        TP_TEXT_SET(labels[0].text, " %" PRId64 " merged ", span->count);
        TP_TEXT_SET(labels[1].text, "x%" PRId64, span->count);
    } else {
        TP_TEXT_SET(labels[0].text, " tile %" PRId64 " ", span->tile);
        TP_TEXT_SET(labels[1].text, "%" PRId64, span->tile);
    }
    for (int i = 0; i < TP_COUNT(labels); i++) {
        int spare = cells.end - cells.first - (int)strlen(labels[i].text);
        if (spare >= 3) {
            tp_grid_print(grid, track->x + cells.first + (spare + 1) / 2, y, ink, "%s",
                          labels[i].text);
            return;
        }
    }
}

/* Marks where it starts, since neighbours would run together, and names it. */
static void draw_wide_span(const tp_track *track, const tp_grid *grid, int y, const tp_lane *lane,
                           const tp_span *span, bool matches)
{
    const extent cells = extent_of(track, span);
    const bool hollow = is_hollow(lane, span);
    const lane_marks *m = hollow ? &marks_for(grid)->hollow : &marks_for(grid)->work;
    const tp_tone tone = matches ? TP_TONE_WARNING : tone_of(track->timeline, lane, span);
    if (cells.starts_here && span->count == 1 && cells.first < cells.end)
        tp_grid_put(grid, track->x + cells.first, y, (tp_ink){.tone = tone}, m->start);
    draw_span_label(track, grid, y, span,
                    (tp_ink){.tone = tone, .reverse = !hollow && grid->unicode});
}

/* The share of the cell that a span lies over, busy or not. */
static double share_over(const tp_track *track, int cell, const tp_span *span)
{
    return fmin(position_of(track, (double)span->end_ns), cell + 1) -
           fmax(position_of(track, (double)span->start_ns), cell);
}

/* `span` is the first in the cell, which was busy for `share` of its time. */
static void draw_cell(const tp_track *track, const tp_grid *grid, int y, int cell,
                      const tp_lane *lane, const tp_span *span, double share)
{
    const marks *m = marks_for(grid);
    const tp_ink ink = {.tone = tone_of(track->timeline, lane, span)};
    if (share > least_share || span->start_ns == span->end_ns)
        tp_grid_put(grid, track->x + cell, y, ink,
                    shade_of(lane->in_flight ? &m->hollow : &m->work, share));
    else if (share_over(track, cell, span) > least_share)
        tp_grid_put(grid, track->x + cell, y, ink,
                    shade_of(is_hollow(lane, span) ? &m->hollow : &m->work,
                             is_hollow(lane, span) ? share_over(track, cell, span) : 0));
}

void tp_track_draw_lane(const tp_track *track, const tp_grid *grid, int y,
                        const tp_lane_index *index, const tp_search *search)
{
    const tp_lane *lane = index->lane;
    const int lane_number = (int)(lane - track->timeline->lanes);
    /* From just before, so that a span of no length on the edge is in the first cell. */
    tp_lane_place from = tp_lane_place_at(index, nextafter(track->start_ns, -INFINITY));
    int64_t match = tp_search_in_lane(search, lane_number, from.next, 1);
    for (int cell = 0; cell < track->width && from.next < lane->span_count; cell++) {
        const double to_ns = track->start_ns + (cell + 1) * cell_ns(track);
        const tp_span *first = &lane->spans[from.next];
        if ((double)first->start_ns > to_ns)
            continue;
        const tp_lane_place to = tp_lane_place_at(index, to_ns);
        draw_cell(track, grid, y, cell, lane, first, (to.busy_ns - from.busy_ns) / cell_ns(track));
        if (match >= 0 &&
            (match < to.next || share_over(track, cell, &lane->spans[match]) > least_share))
            tp_grid_put(grid, track->x + cell, y, TP_INK(WARNING), marks_for(grid)->match);
        /* A wide span is the first of the cell where it ends, or of the track's last. */
        if ((to.next > from.next || cell == track->width - 1) &&
            (double)(first->end_ns - first->start_ns) >= 2 * cell_ns(track))
            draw_wide_span(track, grid, y, lane, first, match == from.next);
        if (match >= 0 && match < to.next)
            match = tp_search_in_lane(search, lane_number, to.next, 1);
        from = to;
    }
}

/* One cell at least, or none if the period is outside the window. */
static extent cells_of(const tp_track *track, tp_period period)
{
    extent cells = extent_between(track, period.from_ns, period.to_ns);
    const double from_ns = fmax(period.from_ns, track->start_ns);
    const double to_ns = fmin(period.to_ns, track->start_ns + track->length_ns);
    if (from_ns > to_ns)
        return (extent){0};
    if (cells.first >= cells.end) {
        cells.first = (int)fmin(position_of(track, (from_ns + to_ns) / 2), track->width - 1);
        cells.end = cells.first + 1;
    }
    return cells;
}

void tp_track_draw_selection(const tp_track *track, const tp_grid *grid, int y, tp_period period,
                             const tp_span *span)
{
    const extent cells = cells_of(track, period);
    for (int cell = cells.first; cell < cells.end; cell++)
        tp_grid_put(grid, track->x + cell, y, TP_INK(STRONG), marks_for(grid)->selected);
    if (span)
        draw_span_label(track, grid, y, span, (tp_ink){.tone = TP_TONE_STRONG, .reverse = true});
}

void tp_track_draw_range(const tp_track *track, const tp_grid *grid, int y, tp_period range)
{
    const extent cells = cells_of(track, range);
    for (int cell = cells.first; cell < cells.end; cell++) {
        tp_cell *on = &grid->cells[y * grid->width + track->x + cell];
        if (on->character == marks_for(grid)->rule || on->character == marks_for(grid)->tick)
            on->character = marks_for(grid)->range;
        on->ink = (tp_ink){.tone = TP_TONE_ACCENT, .reverse = true};
    }
}

void tp_track_draw_legend(const tp_grid *grid, int y, const char *hollow, bool searching)
{
    const marks *m = marks_for(grid);
    int x = 0;
    for (int shade = 0; shade < SHADES; shade++)
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->work.shades[shade]);
    x = tp_grid_print(grid, x, y, TP_INK(FAINT), " busy, by quarters   ");
    if (hollow) {
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->hollow.start);
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->hollow.shades[SHADES - 1]);
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->hollow.shades[0]);
        x = tp_grid_print(grid, x, y, TP_INK(FAINT), " %s, not busy   ", hollow);
    }
    x = tp_grid_put(grid, x, y, TP_INK(STRONG), m->selected);
    x = tp_grid_print(grid, x, y, TP_INK(FAINT), " selected   ");
    if (searching)
        tp_grid_print(grid, tp_grid_put(grid, x, y, TP_INK(WARNING), m->match), y, TP_INK(FAINT),
                      " match");
}
