#include "tui/views/track.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/unicode.h"

enum { SHADES = 4 };

/* Shapes, not colours, tell these apart, so that a screen without colour loses nothing. */
typedef struct {
    wchar_t shades[SHADES]; /* By the quarter of the cell that is filled. */
    wchar_t start;          /* The first cell of a span that is wide enough to stand alone. */
} lane_marks;

typedef struct {
    lane_marks work, in_flight;
    wchar_t selected, rule, tick;
} marks;

static const marks *marks_for(const tp_grid *grid)
{
    static const marks unicode = {
        .work = {.shades = {L'░', L'▒', L'▓', L'█'}, .start = L'▐'},
        .in_flight = {.shades = {L'┄', L'┄', L'┄', L'─'}, .start = L'├'},
        .selected = L'▞',
        .rule = L'─',
        .tick = L'┴',
    };
    static const marks ascii = {
        .work = {.shades = {'.', ':', '+', '#'}, .start = '['},
        .in_flight = {.shades = {'~', '~', '~', '-'}, .start = '>'},
        .selected = '@',
        .rule = '-',
        .tick = '+',
    };
    return grid->unicode ? &unicode : &ascii;
}

static double cell_ns(const tp_track *track)
{
    return track->length_ns / track->width;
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
                    tp_unicode_text_width(moment_label(end_ns, step_ns, unit).text) + 2;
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
        tp_grid_put(grid, track->x + cell, y + 1, TP_INK(FAINT), m->rule);
    for (int tick = 0; tick < track->width; tick++) {
        double time_ns = first_ns + tick * step_ns;
        int cell = (int)position_of(track, time_ns);
        if (cell >= track->width)
            break;
        tp_label label = moment_label(time_ns, step_ns, unit);
        tp_grid_put(grid, track->x + cell, y + 1, TP_INK(FAINT), m->tick);
        if (track->x + cell + tp_unicode_text_width(label.text) <= grid->width)
            tp_grid_print(grid, track->x + cell, y, TP_INK(PLAIN), "%s", label.text);
    }
}

static void draw_shading(const tp_track *track, const tp_grid *grid, int y,
                         const tp_lane_index *index, const lane_marks *m, tp_ink ink)
{
    for (int cell = 0; cell < track->width; cell++) {
        double from_ns = track->start_ns + cell * cell_ns(track);
        double share = tp_lane_occupancy(index, from_ns, from_ns + cell_ns(track));
        /* Rounding leaves crumbs where a span ends on a cell's edge. */
        if (share > 1e-9)
            tp_grid_put(grid, track->x + cell, y, ink,
                        m->shades[(int)fmin(share * SHADES, SHADES - 1)]);
    }
}

/* The cells whose middles a span covers, within the track. */
typedef struct {
    int first, end;
    bool starts_here;
} extent;

static extent extent_of(const tp_track *track, const tp_span *span)
{
    int first = (int)floor(position_of(track, (double)span->start_ns) + 0.5);
    int end = (int)floor(position_of(track, (double)span->end_ns) + 0.5);
    return (extent){.first = (int)tp_max(first, 0),
                    .end = (int)tp_min(end, track->width),
                    .starts_here = first >= 0};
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
    if (track->names && span->count == 1) {
        draw_span_name(track, grid, y, cells, track->names[span->name].text, ink);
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

/* Marks where each wide span starts, since neighbours would run together, and names it. */
static void draw_wide_spans(const tp_track *track, const tp_grid *grid, int y, const tp_lane *lane,
                            const lane_marks *m, tp_ink ink)
{
    for (int cell = 0; cell < track->width; cell++) {
        int64_t next = tp_lane_first_after(lane, track->start_ns + (cell + 0.5) * cell_ns(track));
        if (next == lane->span_count)
            return;
        const tp_span *span = &lane->spans[next];
        extent cells = extent_of(track, span);
        if (cells.first > cell || (double)(span->end_ns - span->start_ns) < 2 * cell_ns(track))
            continue;
        if (cells.starts_here && span->count == 1)
            tp_grid_put(grid, track->x + cells.first, y, ink, m->start);
        draw_span_label(track, grid, y, span,
                        (tp_ink){.tone = ink.tone, .reverse = !lane->in_flight && grid->unicode});
        cell = (int)tp_max(cell, cells.end - 1);
    }
}

static void draw_selection(const tp_track *track, const tp_grid *grid, int y, const tp_span *span)
{
    extent cells = extent_of(track, span);
    double from_ns = fmax((double)span->start_ns, track->start_ns);
    double to_ns = fmin((double)span->end_ns, track->start_ns + track->length_ns);
    if (from_ns > to_ns)
        return;
    if (cells.first >= cells.end) {
        cells.first = (int)fmin(position_of(track, (from_ns + to_ns) / 2), track->width - 1);
        cells.end = cells.first + 1;
    }
    for (int cell = cells.first; cell < cells.end; cell++)
        tp_grid_put(grid, track->x + cell, y, TP_INK(STRONG), marks_for(grid)->selected);
    draw_span_label(track, grid, y, span, (tp_ink){.tone = TP_TONE_STRONG, .reverse = true});
}

void tp_track_draw_lane(const tp_track *track, const tp_grid *grid, int y,
                        const tp_lane_index *index, const tp_span *selected)
{
    const tp_lane *lane = index->lane;
    const lane_marks *m = lane->in_flight ? &marks_for(grid)->in_flight : &marks_for(grid)->work;
    tp_ink ink = {.tone = lane->kind == TP_LANE_STAGES  ? tp_pipe_looks[lane->pipe].tone
                          : lane->kind == TP_LANE_CALLS ? TP_TONE_COMPUTE
                                                        : TP_TONE_ACCENT};
    draw_shading(track, grid, y, index, m, ink);
    draw_wide_spans(track, grid, y, lane, m, ink);
    if (selected)
        draw_selection(track, grid, y, selected);
}

void tp_track_draw_legend(const tp_track *track, const tp_grid *grid, int y)
{
    const marks *m = marks_for(grid);
    int x = 0;
    for (int shade = 0; shade < SHADES; shade++)
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->work.shades[shade]);
    x = tp_grid_print(grid, x, y, TP_INK(FAINT), " busy, by quarters   ");
    if (!track->names) {
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->in_flight.start);
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->in_flight.shades[SHADES - 1]);
        x = tp_grid_put(grid, x, y, TP_INK(PLAIN), m->in_flight.shades[0]);
        x = tp_grid_print(grid, x, y, TP_INK(FAINT), " in flight, not busy   ");
    }
    x = tp_grid_put(grid, x, y, TP_INK(STRONG), m->selected);
    tp_grid_print(grid, x, y, TP_INK(FAINT), " selected");
}
