/* A search: a heat map of two parameters, each cell holding the best of its trials, and below it
 * how the best so far fell. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/unicode.h"
#include "tui/views/plot.h"
#include "tui/views/trial_space.h"
#include "tui/views/view.h"

enum { ACROSS, DOWN, SIDES };
enum {
    MAP_TOP = 2,
    DETAIL_ROWS = 3,
    LEAST_PLOT_ROWS = 6,
    MOST_SHOWN = 64,
    LEAST_CELL_COLUMNS = 8,
    MOST_VALUE_COLUMNS = 16
};

/* The most that a cost may be over the best, for each shade. */
static const struct {
    double ratio;
    const char *words;
    wchar_t unicode, ascii;
    tp_tone tone;
} shades[] = {
    {1.05, "within 5%", L'█', '#', TP_TONE_GOOD},
    {1.25, "25%", L'▓', '+', TP_TONE_ACCENT},
    {2, "2x", L'▒', ':', TP_TONE_WARNING},
    {INFINITY, "worse", L'░', '.', TP_TONE_BAD},
};

typedef struct {
    int axis; /* -1 when too few parameters vary. */
    int selected, first, shown;
} side;

typedef struct {
    const tp_run *run;
    tp_trial_space space;
    side sides[SIDES];
    int margin, cell_columns;
} view;

typedef struct {
    int64_t best, count; /* Trials. */
} cell;

static const tp_trial_axis *axis_of(const view *v, int s)
{
    static const char *none[] = {""};
    static const tp_trial_axis absent = {.name = "", .values = none, .value_count = 1};
    return v->sides[s].axis < 0 ? &absent : &v->space.axes[v->sides[s].axis];
}

static int place_of(const view *v, int s, int64_t trial)
{
    return v->sides[s].axis < 0 ? 0 : axis_of(v, s)->places[trial];
}

static tp_label cost_label(const view *v, double cost, bool unicode)
{
    return v->run->tuning.unitless ? tp_amount_label(cost, 4) : tp_time_label(cost * 1e3, unicode);
}

static void fill_cells(const view *v, cell cells[MOST_SHOWN][MOST_SHOWN])
{
    for (int64_t trial = 0; trial < v->space.count; trial++) {
        const int column = place_of(v, ACROSS, trial) - v->sides[ACROSS].first,
                  row = place_of(v, DOWN, trial) - v->sides[DOWN].first;
        if (column < 0 || column >= v->sides[ACROSS].shown || row < 0 ||
            row >= v->sides[DOWN].shown)
            continue;
        cell *in = &cells[row][column];
        if (in->count++ == 0 || v->space.costs[trial] < v->space.costs[in->best])
            in->best = trial;
    }
}

static void draw_cell(const view *v, const tp_grid *grid, int column, int row, const cell *c)
{
    const side *across = &v->sides[ACROSS], *down = &v->sides[DOWN];
    const int x = v->margin + column * v->cell_columns, y = MAP_TOP + row,
              end = x + v->cell_columns - 1;
    const bool selected =
        across->first + column == across->selected && down->first + row == down->selected;
    const int64_t winner = v->space.winner;
    tp_label text = {"failed"};
    tp_ink ink = {.tone = TP_TONE_BAD, .reverse = selected};
    if (c->count == 0) {
        TP_TEXT_SET(text.text, "%s", grid->unicode ? "·" : "-");
        ink.tone = TP_TONE_FAINT;
    } else if (isfinite(v->space.costs[c->best])) {
        const double ratio = v->space.costs[c->best] / v->space.costs[v->space.best];
        int shade = 0;
        while (ratio > shades[shade].ratio)
            shade++;
        ink.tone = shades[shade].tone;
        for (int i = x + 1; i < end; i++)
            tp_grid_put(grid, i, y, (tp_ink){.tone = ink.tone},
                        grid->unicode ? shades[shade].unicode : shades[shade].ascii);
        const bool won = winner >= 0 && place_of(v, ACROSS, winner) == across->first + column &&
                         place_of(v, DOWN, winner) == down->first + row;
        TP_TEXT_SET(text.text, "%s%s", won ? "*" : "",
                    ratio < 9999 ? tp_amount_label(ratio, 3).text : "9999");
    }
    tp_grid_print_before(grid, end, y, ink, text.text);
    if (selected) {
        tp_grid_put(grid, x, y, TP_INK(STRONG), '[');
        tp_grid_put(grid, end, y, TP_INK(STRONG), ']');
    }
}

static void draw_map_labels(const view *v, const tp_grid *grid)
{
    const tp_trial_axis *across = axis_of(v, ACROSS), *down = axis_of(v, DOWN);
    const int x = tp_grid_print(grid, v->margin + 1, 0, TP_INK(STRONG), "%s", across->name);
    if (v->sides[ACROSS].shown < across->value_count || v->sides[DOWN].shown < down->value_count)
        tp_grid_print(grid, x + 2, 0, TP_INK(FAINT), "%dx%d of %dx%d values; move to see more",
                      v->sides[ACROSS].shown, v->sides[DOWN].shown, across->value_count,
                      down->value_count);
    tp_grid_print_within(grid, 0, 1, v->margin, TP_INK(STRONG), down->name);
    for (int column = 0; column < v->sides[ACROSS].shown; column++) {
        const char *text = across->values[v->sides[ACROSS].first + column];
        const int room = v->cell_columns - 2,
                  spare = (int)tp_max(0, room - tp_unicode_text_width(text));
        tp_grid_print_within(grid, v->margin + column * v->cell_columns + 1 + spare, 1,
                             room - spare, TP_INK(PLAIN), text);
    }
    for (int row = 0; row < v->sides[DOWN].shown; row++)
        tp_grid_print_within(grid, 1, MAP_TOP + row, v->margin - 1, TP_INK(PLAIN),
                             down->values[v->sides[DOWN].first + row]);
}

static void draw_legend(const tp_grid *grid, int y)
{
    int x = tp_grid_print(grid, 0, y, TP_INK(FAINT), "Best cost over the lowest:");
    for (int i = 0; i < TP_COUNT(shades); i++) {
        x = tp_grid_put(grid, x + 1, y, (tp_ink){.tone = shades[i].tone},
                        grid->unicode ? shades[i].unicode : shades[i].ascii);
        x = tp_grid_print(grid, x + 1, y, TP_INK(FAINT), "%s", shades[i].words);
    }
    tp_grid_print(grid, x + 2, y, TP_INK(FAINT), "%s untried  * winner", grid->unicode ? "·" : "-");
}

static void draw_details(const view *v, const tp_grid *grid, int y, const cell *c)
{
    if (c->count == 0) {
        tp_grid_print(grid, 0, y, TP_INK(FAINT), "No trial had these values.");
        return;
    }
    const tp_trial *trial = &v->run->tuning.trials[c->best];
    int x = isfinite(v->space.costs[c->best])
                ? tp_grid_print(grid, 0, y, TP_INK(STRONG), "%s",
                                cost_label(v, v->space.costs[c->best], grid->unicode).text)
                : tp_grid_print(grid, 0, y, TP_INK(BAD), "%s", trial->status);
    x = tp_grid_print(grid, x, y, TP_INK(PLAIN), " in trial %s, the best of %s here",
                      tp_count_label(c->best + 1).text, tp_count_label(c->count).text);
    if (c->best == v->space.winner)
        tp_grid_print(grid, x, y, TP_INK(GOOD), ", and the winner");
    else if (!trial->duration_us.known && isinf(v->space.costs[c->best]))
        tp_grid_print(grid, x, y, TP_INK(PLAIN), ": %s", trial->duration_us.why_unknown);
    tp_grid_print_within(grid, 0, y + 1, grid->width, TP_INK(PLAIN),
                         tp_settings_label(&trial->config).text);
}

static void draw_convergence(const view *v, const tp_grid *grid, const cell *selected)
{
    const tp_trial_space *space = &v->space;
    const double best = space->costs[space->best], count = (double)space->count;
    const tp_plot plot = {tp_grid_rows(grid, 1, grid->height),
                          {1, fmax(count, 2)},
                          {log10(best), log10(space->worst_cost)}};
    tp_grid_rule(grid,
                 tp_grid_print(grid, 0, 0, TP_INK(FAINT),
                               "Each trial, and the best so far; the lowest came in trial %s ",
                               tp_count_label(space->best + 1).text),
                 0);
    tp_plot_draw_axes(&plot);
    tp_plot_label_up(&plot, plot.up.low, cost_label(v, best, grid->unicode).text);
    tp_plot_label_up(&plot, plot.up.high, cost_label(v, space->worst_cost, grid->unicode).text);
    for (int quarter = 4; quarter >= 0; quarter--) {
        const int64_t trial = tp_max(1, space->count * quarter / 4);
        tp_plot_label_across(&plot, (double)trial, tp_count_label(trial).text);
    }
    for (int64_t i = 0; i < space->count; i++)
        tp_plot_point(&plot, (double)i + 1, log10(space->costs[i]), TP_INK(FAINT),
                      grid->unicode ? L'∘' : 'o');
    for (int64_t from = 0, to; from < space->count; from = to) {
        for (to = from + 1; to < space->count && space->costs[to] >= space->costs[from];)
            to++;
        const double level = log10(space->costs[from]);
        tp_plot_line(&plot, (double)from + 1, level, fmin((double)to + 1, count), level,
                     TP_INK(GOOD));
    }
    for (int64_t i = 0; i < space->count; i++)
        if (isinf(space->costs[i]))
            tp_plot_point(&plot, (double)i + 1, plot.up.high, TP_INK(BAD), 'x');
    if (selected->count > 0)
        tp_plot_point(&plot, (double)selected->best + 1,
                      fmin(log10(space->costs[selected->best]), plot.up.high),
                      (tp_ink){.tone = TP_TONE_STRONG, .reverse = true}, '@');
}

static void fit_side(view *v, int s, int room)
{
    side *along = &v->sides[s];
    const int count = axis_of(v, s)->value_count;
    along->shown = (int)tp_within(tp_min(room, count), 1, MOST_SHOWN);
    along->first = (int)tp_scroll_to(along->first, along->selected, along->shown, count);
}

static void tuning_draw(void *state, const tp_grid *grid)
{
    view *v = state;
    const tp_trial_axis *across = axis_of(v, ACROSS), *down = axis_of(v, DOWN);
    const int spare_rows = grid->height - MAP_TOP - DETAIL_ROWS;
    const bool converges = v->space.best >= 0 && spare_rows >= LEAST_PLOT_ROWS + 3;
    v->margin = 1 + (int)tp_min(tp_max(down->widest, tp_unicode_text_width(down->name)),
                                MOST_VALUE_COLUMNS);
    v->cell_columns = (int)tp_within(
        tp_max(across->widest + 2, tp_min(12, (grid->width - v->margin) / across->value_count)),
        LEAST_CELL_COLUMNS, MOST_VALUE_COLUMNS);
    fit_side(v, ACROSS, (grid->width - v->margin) / v->cell_columns);
    fit_side(v, DOWN, spare_rows - (converges ? LEAST_PLOT_ROWS : 0));

    cell cells[MOST_SHOWN][MOST_SHOWN] = {0};
    fill_cells(v, cells);
    draw_map_labels(v, grid);
    for (int row = 0; row < v->sides[DOWN].shown; row++)
        for (int column = 0; column < v->sides[ACROSS].shown; column++)
            draw_cell(v, grid, column, row, &cells[row][column]);
    const int y = MAP_TOP + v->sides[DOWN].shown;
    const cell *selected = &cells[v->sides[DOWN].selected - v->sides[DOWN].first]
                                 [v->sides[ACROSS].selected - v->sides[ACROSS].first];
    const tp_grid rest = tp_grid_rows(grid, y + DETAIL_ROWS, grid->height);
    draw_legend(grid, y);
    draw_details(v, grid, y + 1, selected);
    if (converges)
        draw_convergence(v, &rest, selected);
}

static void select_winner(view *v)
{
    const int64_t trial = v->space.winner >= 0 ? v->space.winner : tp_max(v->space.best, 0);
    for (int s = 0; s < SIDES; s++)
        v->sides[s].selected = place_of(v, s, trial);
}

static void move(view *v, int s, int64_t step)
{
    v->sides[s].selected =
        (int)tp_within(v->sides[s].selected + step, 0, axis_of(v, s)->value_count - 1);
}

/* The other side's parameter is skipped; if there is no third, the two change places. */
static void change_axis(view *v, int s, int direction)
{
    const int count = v->space.axis_count, before = v->sides[s].axis;
    int *axis = &v->sides[s].axis, *other = &v->sides[SIDES - 1 - s].axis;
    do
        *axis = (*axis + direction + count) % count;
    while (*axis == *other && count > SIDES);
    if (*axis == *other)
        *other = before;
    select_winner(v);
}

static void tuning_act(void *state, tp_action action, int direction)
{
    view *v = state;
    if (action == TP_ACTION_AXIS_ACROSS || action == TP_ACTION_AXIS_UP)
        change_axis(v, action == TP_ACTION_AXIS_ACROSS ? ACROSS : DOWN, direction);
    else if (action == TP_ACTION_MOVE_ALONG)
        move(v, ACROSS, direction);
    else
        move(v, DOWN, tp_scrolling_step(action, direction, v->sides[DOWN].shown, v->space.count));
}

static uint64_t tuning_actions(const void *state)
{
    const view *v = state;
    return (v->space.axis_count > 0 ? TP_ACTION_BIT(MOVE_ALONG) : 0) |
           (v->space.axis_count > 1
                ? TP_SCROLLING_ACTIONS | TP_ACTION_BIT(AXIS_ACROSS) | TP_ACTION_BIT(AXIS_UP)
                : 0);
}

static tp_action tuning_point(void *state, tp_mouse mouse)
{
    view *v = state;
    const int places[SIDES] = {(mouse.x - v->margin) / v->cell_columns, mouse.y - MAP_TOP};
    if (mouse.gesture == TP_MOUSE_WHEEL)
        return TP_ACTION_MOVE_ROW;
    if (mouse.x >= v->margin && places[ACROSS] < v->sides[ACROSS].shown && places[DOWN] >= 0 &&
        places[DOWN] < v->sides[DOWN].shown)
        for (int s = 0; s < SIDES; s++)
            v->sides[s].selected = v->sides[s].first + places[s];
    return TP_ACTION_COUNT;
}

static void tuning_close(void *state)
{
    view *v = state;
    tp_trial_space_free(&v->space);
    free(v);
}

static void *tuning_open(const tp_subject *subject)
{
    view *v = calloc(1, sizeof *v);
    if (!v)
        return NULL;
    v->run = subject->run;
    if (!tp_trial_space_create(&v->space, v->run)) {
        tuning_close(v);
        return NULL;
    }
    /* The one with the most values goes across, and the most important of the others down. */
    int widest = 0;
    for (int axis = 1; axis < v->space.axis_count; axis++)
        widest =
            v->space.axes[axis].value_count > v->space.axes[widest].value_count ? axis : widest;
    v->sides[ACROSS].axis = v->space.axis_count > 0 ? widest : -1;
    v->sides[DOWN].axis = v->space.axis_count > 1 ? widest == 0 : -1;
    select_winner(v);
    return v;
}

static bool tuning_has_run(const tp_run *run)
{
    return run->tuning.trial_count > 0;
}

const tp_view tp_tuning_view = {
    .title = "Tuning",
    .mouse_help = "Click a cell to select it. The wheel moves down and up.",
    .has_run = tuning_has_run,
    .run_lacks = "This run was not tuned. `tileprof tune` searches its tilings.",
    .open = tuning_open,
    .close = tuning_close,
    .draw = tuning_draw,
    .actions = tuning_actions,
    .act = tuning_act,
    .point = tuning_point,
};
