/* Each run's arithmetic rate against its intensity, under the roofs that apply to the selected one.
 * A second plot, of bandwidth against size, needs no count of operations. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/label.h"
#include "tui/views/costs.h"
#include "tui/views/plot.h"
#include "tui/views/view.h"

typedef enum { ROOFLINE, BANDWIDTH, PLOT_COUNT } plot_kind;

typedef struct {
    double x, y; /* Logarithms. */
    int64_t run, cost_ns;
    tp_tone tone;
} point;

typedef struct {
    point *points; /* The costliest first. */
    int64_t count, selected;
    int64_t total_ns;
    tp_axis across, up;
} scatter;

typedef struct {
    const tp_profile *profile;
    scatter scatters[PLOT_COUNT];
    plot_kind kind;
    tp_plot plot; /* As last drawn, but for its cells. */
} view;

static double positive(const tp_figure *figure)
{
    return figure->known && figure->value > 0 ? figure->value : NAN;
}

static double gbs_of(const tp_run *run)
{
    return run->read_gbs.known && run->write_gbs.known ? run->read_gbs.value + run->write_gbs.value
                                                       : NAN;
}

/* False if the run has no place on the plot. */
static bool place(const tp_run *run, plot_kind kind, point *at)
{
    const double gbs = gbs_of(run), gflops = positive(&run->gflops);
    at->x = log10(kind == ROOFLINE ? gflops / gbs : gbs * run->duration.median_us * 1e3);
    at->y = log10(kind == ROOFLINE ? gflops : gbs);
    at->tone = tp_bound_tones[run->bound];
    return isfinite(at->x) && isfinite(at->y);
}

static void include(tp_axis *axis, double value)
{
    if (isfinite(value))
        *axis = (tp_axis){fmin(axis->low, value), fmax(axis->high, value)};
}

static int by_cost(const void *first, const void *second)
{
    const point *a = first, *b = second;
    return a->cost_ns != b->cost_ns ? (a->cost_ns < b->cost_ns) - (a->cost_ns > b->cost_ns)
                                    : (a->run > b->run) - (a->run < b->run);
}

/* The axes hold every point and every run's ridge, so that they stay put as the selection moves. */
static void gather(scatter *s, plot_kind kind, const tp_profile *profile, const tp_tally *costs)
{
    const double margin = 0.3;
    s->across = s->up = (tp_axis){INFINITY, -INFINITY};
    for (int64_t i = 0; i < profile->run_count; i++) {
        const tp_roofline *roofs = &profile->runs[i].roofline;
        point *at = &s->points[s->count];
        *at = (point){.run = i, .cost_ns = costs[i].total_ns};
        if (!place(&profile->runs[i], kind, at))
            continue;
        s->count++;
        include(&s->across, at->x);
        include(&s->up, at->y);
        include(&s->up, log10(positive(kind == ROOFLINE ? &roofs->gflops : &roofs->gbs)));
        if (kind == ROOFLINE)
            include(&s->across, log10(positive(&roofs->gflops) / positive(&roofs->gbs)));
    }
    s->across = (tp_axis){floor(s->across.low - margin), ceil(s->across.high + margin)};
    s->up = (tp_axis){floor(s->up.low - margin / 3), s->up.high + margin};
    qsort(s->points, (size_t)s->count, sizeof *s->points, by_cost);
}

/* "0.01", "100", "1e7"; or of bytes, "10 kB". */
static tp_label decade_label(int power, bool bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    tp_label label;
    if (bytes && power >= 0 && power < 3 * TP_COUNT(units))
        TP_TEXT_SET(label.text, "%.0f %s", pow(10, power % 3), units[power / 3]);
    else if (power >= -3 && power <= 5)
        TP_TEXT_SET(label.text, "%g", pow(10, power));
    else
        TP_TEXT_SET(label.text, "1e%d", power);
    return label;
}

static void draw_axes(const view *v)
{
    const tp_plot *plot = &v->plot;
    tp_plot_draw_axes(plot);
    for (int power = (int)plot->across.low; power <= plot->across.high; power++)
        tp_plot_label_across(plot, power, decade_label(power, v->kind == BANDWIDTH).text);
    for (int power = (int)plot->up.low; power <= plot->up.high; power++)
        tp_plot_label_up(plot, power, decade_label(power, false).text);
}

/* Each level's name lies on its line, further along for the slower ones so that they stay apart. */
static void draw_memory_roof(const view *v, tp_level level, double gbs, double gflops, tp_ink ink)
{
    const tp_plot *plot = &v->plot;
    const double slope = v->kind == ROOFLINE, height = log10(gbs);
    const double from = slope ? fmax(plot->across.low, plot->up.low - height) : plot->across.low;
    const double to = slope ? log10(gflops / gbs) : plot->across.high;
    if (!(from < to))
        return;
    tp_plot_line(plot, from, height + slope * from, to, height + slope * to, ink);
    const double named =
        from + (fmin(to, plot->across.high) - from) * (level + 2) / (TP_LEVEL_COUNT + 3);
    tp_plot_name(plot, named, height + slope * named,
                 (tp_ink){.tone = ink.tone, .reverse = ink.tone != TP_TONE_FAINT},
                 level < TP_LEVEL_COUNT ? tp_level_names[level] : "");
}

/* The host's on as many cores as the run used, or NULL. */
static const tp_roofs *host_roofs_of(const tp_host *host, const tp_run *run)
{
    for (int i = 0; i < host->roofs_count; i++)
        if (host->roofs[i].threads == run->roofline.cores &&
            strcmp(host->roofs[i].isa, run->isa) == 0)
            return &host->roofs[i];
    return NULL;
}

/* The run's own is for its mix of reads and writes; the other levels' are for reads. */
static void draw_roofs(const view *v, const tp_run *run, const tp_grid *legend)
{
    const tp_roofline *own = &run->roofline;
    const tp_roofs *host = host_roofs_of(&v->profile->host, run);
    const double gbs = positive(&own->gbs), gflops = positive(&own->gflops);
    if (isnan(gbs) || isnan(gflops)) {
        tp_grid_print(legend, 0, 0, TP_INK(WARNING), "No roofs: %s",
                      run->roof_fraction.why_unknown[0] ? run->roof_fraction.why_unknown
                                                        : "they are unknown for this run");
        return;
    }
    int x =
        tp_grid_print(legend, 0, 0, TP_INK(ACCENT), "Its roofs: %s %s GB/s, %s GFLOP/s", own->level,
                      tp_amount_label(gbs, 3).text, tp_amount_label(gflops, 3).text);
    const char *separator = "; reading";
    for (tp_level level = 0; host && level < TP_LEVEL_COUNT; level++) {
        const double other_gbs = host->gbs[level][0][TP_MIX_READ];
        if (!(other_gbs > 0) || strcmp(tp_level_names[level], own->level) == 0)
            continue;
        draw_memory_roof(v, level, other_gbs, gflops, TP_INK(FAINT));
        x = tp_grid_print(legend, x, 0, TP_INK(FAINT), "%s %s %s", separator, tp_level_names[level],
                          tp_amount_label(other_gbs, 3).text);
        separator = ",";
    }
    const int own_level = tp_name_index(own->level, tp_level_names, TP_LEVEL_COUNT);
    draw_memory_roof(v, own_level < 0 ? TP_LEVEL_COUNT : (tp_level)own_level, gbs, gflops,
                     TP_INK(ACCENT));
    if (v->kind == ROOFLINE)
        tp_plot_line(&v->plot, log10(gflops / gbs), log10(gflops), v->plot.across.high,
                     log10(gflops), TP_INK(ACCENT));
}

/* The costliest are drawn last, and larger if they take a hundredth of the time. */
static void draw_points(const view *v)
{
    const scatter *s = &v->scatters[v->kind];
    const bool unicode = v->plot.grid.unicode;
    for (const point *p = s->points + s->count; p-- > s->points;)
        tp_plot_point(&v->plot, p->x, p->y, (tp_ink){.tone = p->tone},
                      p->cost_ns >= s->total_ns / 100 ? (unicode ? L'●' : 'O')
                                                      : (unicode ? L'∘' : 'o'));
    tp_plot_point(&v->plot, s->points[s->selected].x, s->points[s->selected].y,
                  (tp_ink){.tone = TP_TONE_STRONG, .reverse = true}, '@');
}

static void draw_selection(const view *v, const tp_grid *grid, const tp_run *run)
{
    const scatter *s = &v->scatters[v->kind];
    const point *p = &s->points[s->selected];
    tp_grid_put(grid, 0, 0, (tp_ink){.tone = TP_TONE_STRONG, .reverse = true}, '@');
    tp_grid_print_within(grid, 2, 0, grid->width - 2, TP_INK(STRONG), tp_run_label(run).text);
    int x = v->kind == ROOFLINE
                ? tp_grid_print(grid, 2, 1, TP_INK(PLAIN), "%s GFLOP/s at %s FLOP/byte",
                                tp_amount_label(pow(10, p->y), 3).text,
                                tp_amount_label(pow(10, p->x), 2).text)
                : tp_grid_print(grid, 2, 1, TP_INK(PLAIN), "%s GB/s over %s",
                                tp_amount_label(pow(10, p->y), 3).text,
                                tp_bytes_label((int64_t)fmin(round(pow(10, p->x)), 0x1p62)).text);
    x = tp_grid_print(grid, x, 1, TP_INK(PLAIN), " in %s",
                      tp_time_label(run->duration.median_us * 1e3, grid->unicode).text);
    if (tp_imported_shapes_overstate(run))
        x = tp_grid_print(grid, x, 1, TP_INK(WARNING), ", if it read all that its shapes hold");
    if (run->roof_fraction.known)
        x = tp_grid_print(grid, x, 1, TP_INK(STRONG), ", %s of its roof",
                          tp_percent_label(run->roof_fraction.value).text);
    if (run->bound != TP_BOUND_UNKNOWN)
        tp_grid_print(grid, x, 1, (tp_ink){.tone = p->tone}, "; bound: %s",
                      tp_bound_names[run->bound]);
}

static void roofline_draw(void *state, const tp_grid *grid)
{
    enum { DETAIL_ROWS = 3 };
    view *v = state;
    const scatter *s = &v->scatters[v->kind];
    const tp_run *run = &v->profile->runs[s->points[s->selected].run];
    const tp_grid details = tp_grid_rows(grid, grid->height - DETAIL_ROWS, DETAIL_ROWS - 1);
    const tp_grid legend = tp_grid_rows(grid, grid->height - 1, 1);
    int x = tp_grid_print(grid, 0, 0, TP_INK(FAINT),
                          v->kind == ROOFLINE ? "GFLOP/s by FLOP/byte" : "GB/s by bytes moved");
    if (s->count < v->profile->run_count)
        x = tp_grid_print(grid, x, 0, TP_INK(WARNING), ": known for %s of %s",
                          tp_count_label(s->count).text,
                          tp_plural_label(v->profile->run_count, "case").text);
    if (s->count > 1)
        tp_grid_print(grid, x, 0, TP_INK(FAINT), "; %s takes 1%% of the time or more",
                      grid->unicode ? "●" : "O");
    v->plot = (tp_plot){tp_grid_rows(grid, 1, grid->height - 1 - DETAIL_ROWS), s->across, s->up};
    draw_axes(v);
    draw_roofs(v, run, &legend);
    draw_points(v);
    draw_selection(v, &details, run);
}

static tp_heading roofline_heading(const void *state)
{
    const view *v = state;
    const scatter *s = &v->scatters[v->kind];
    return tp_heading_of_run(v->profile, &v->profile->runs[s->points[s->selected].run]);
}

static tp_target roofline_target(const void *state)
{
    const view *v = state;
    const scatter *s = &v->scatters[v->kind];
    return (tp_target){.run = s->points[s->selected].run, .name = -1};
}

static void roofline_select(void *state, int64_t run)
{
    view *v = state;
    for (scatter *s = v->scatters; s < v->scatters + PLOT_COUNT; s++)
        for (int64_t i = 0; i < s->count; i++)
            s->selected = s->points[i].run == run ? i : s->selected;
}

/* The nearest to a cell, the costliest among equals. With a direction, only those on that side. */
static void select_near(view *v, int column, int row, int direction)
{
    scatter *s = &v->scatters[v->kind];
    int least = INT32_MAX;
    for (int64_t i = 0; i < s->count; i++) {
        const int across = tp_plot_column(&v->plot, s->points[i].x) - column;
        const int down = tp_plot_row(&v->plot, s->points[i].y) - row;
        const int distance =
            across * across + 4 * down * down; /* Cells are twice as tall as wide. */
        if ((direction == 0 || across * direction > 0) && distance < least) {
            least = distance;
            s->selected = i;
        }
    }
}

static void roofline_act(void *state, tp_action action, int direction)
{
    enum { PAGE_POINTS = 10 };
    view *v = state;
    scatter *s = &v->scatters[v->kind];
    const point *p = &s->points[s->selected];
    if (action == TP_ACTION_PLOT) {
        v->kind = v->kind == ROOFLINE ? BANDWIDTH : ROOFLINE;
        roofline_select(v, p->run);
    } else if (action == TP_ACTION_MOVE_ALONG) {
        select_near(v, tp_plot_column(&v->plot, p->x), tp_plot_row(&v->plot, p->y), direction);
    } else {
        s->selected =
            tp_within(s->selected + tp_scrolling_step(action, direction, PAGE_POINTS, s->count), 0,
                      s->count - 1);
    }
}

static uint64_t roofline_actions(const void *state)
{
    const view *v = state;
    return (v->scatters[v->kind].count > 1 ? TP_SCROLLING_ACTIONS | TP_ACTION_BIT(MOVE_ALONG) : 0) |
           TP_ACTION_BIT(OPEN) |
           (v->scatters[ROOFLINE].count > 0 && v->scatters[BANDWIDTH].count > 0
                ? TP_ACTION_BIT(PLOT)
                : 0);
}

static tp_action roofline_point(void *state, tp_mouse mouse)
{
    if (mouse.gesture == TP_MOUSE_WHEEL)
        return TP_ACTION_MOVE_ROW;
    select_near(state, mouse.x, mouse.y - 1, 0);
    return TP_ACTION_COUNT;
}

static void roofline_close(void *state)
{
    view *v = state;
    free(v->scatters[ROOFLINE].points);
    free(v);
}

static void *roofline_open(const tp_subject *subject)
{
    const tp_profile *profile = subject->profile;
    view *v = calloc(1, sizeof *v);
    point *points = calloc(PLOT_COUNT * (size_t)profile->run_count, sizeof *points);
    tp_tally *costs = v && points ? tp_costs_of_runs(profile) : NULL, compute = {0};
    if (!costs) {
        free(points);
        free(v);
        return NULL;
    }
    for (int64_t i = 0; i < profile->run_count; i++)
        if (profile->runs[i].task.work == TP_WORK_COMPUTE)
            tp_tally_add(&compute, &costs[i]);
    for (plot_kind kind = 0; kind < PLOT_COUNT; kind++) {
        v->scatters[kind] =
            (scatter){.points = points + kind * profile->run_count, .total_ns = compute.total_ns};
        gather(&v->scatters[kind], kind, profile, costs);
    }
    free(costs);
    v->profile = profile;
    v->kind =
        2 * v->scatters[ROOFLINE].count >= v->scatters[BANDWIDTH].count ? ROOFLINE : BANDWIDTH;
    return v;
}

static bool roofline_has_whole(const tp_subject *subject)
{
    point unused;
    for (int64_t i = 0; i < subject->profile->run_count; i++)
        if (place(&subject->profile->runs[i], BANDWIDTH, &unused))
            return true;
    return false;
}

const tp_view tp_roofline_view = {
    .title = "Roofline",
    .mouse_help = "Click or drag to select the nearest point. The wheel, like j and k, goes "
                  "through them by cost.",
    .has_whole = roofline_has_whole,
    .open = roofline_open,
    .close = roofline_close,
    .draw = roofline_draw,
    .actions = roofline_actions,
    .act = roofline_act,
    .point = roofline_point,
    .target = roofline_target,
    .select = roofline_select,
    .heading = roofline_heading,
};
