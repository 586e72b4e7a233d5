#include "tui/views/plot.h"

#include <math.h>

#include "reports/unicode.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE = 0x2800 };

static int columns_of(const tp_plot *plot)
{
    return plot->grid.width - TP_PLOT_MARGIN;
}

/* Above the axis and its labels. */
static int rows_of(const tp_plot *plot)
{
    return plot->grid.height - 2;
}

/* In steps from the low end. The high end is in the last step, and nothing is far outside. */
static int step_of(tp_axis axis, double value, int steps)
{
    const double share = axis.high > axis.low ? (value - axis.low) / (axis.high - axis.low) : 0;
    return share < -1e-9          ? -1
           : !(share <= 1 + 1e-9) ? steps
                                  : (int)tp_min((int)(share * steps), steps - 1);
}

int tp_plot_column(const tp_plot *plot, double x)
{
    return TP_PLOT_MARGIN + step_of(plot->across, x, columns_of(plot));
}

int tp_plot_row(const tp_plot *plot, double y)
{
    return rows_of(plot) - 1 - step_of(plot->up, y, rows_of(plot));
}

static tp_cell *cell_at(const tp_plot *plot, int column, int row)
{
    return &plot->grid.cells[row * plot->grid.width + column];
}

void tp_plot_draw_axes(const tp_plot *plot)
{
    const tp_grid *grid = &plot->grid;
    for (int row = 0; row < rows_of(plot); row++)
        tp_grid_put(grid, TP_PLOT_MARGIN - 1, row, TP_INK(FAINT), grid->unicode ? L'│' : '|');
    tp_grid_put(grid, TP_PLOT_MARGIN - 1, rows_of(plot), TP_INK(FAINT), grid->unicode ? L'└' : '+');
    tp_grid_rule(grid, TP_PLOT_MARGIN, rows_of(plot));
}

void tp_plot_label_across(const tp_plot *plot, double x, const char *text)
{
    const tp_grid *grid = &plot->grid;
    const int column = tp_plot_column(plot, x), width = tp_unicode_text_width(text);
    const int first = (int)tp_within(column - width / 2, 1, grid->width - width);
    if (column < TP_PLOT_MARGIN || column >= grid->width || rows_of(plot) < 1)
        return;
    for (int c = first - 1; c <= first + width && c < grid->width; c++)
        if (cell_at(plot, c, grid->height - 1)->character != ' ')
            return;
    tp_grid_put(grid, column, rows_of(plot), TP_INK(FAINT), grid->unicode ? L'┬' : '+');
    tp_grid_print(grid, first, grid->height - 1, TP_INK(PLAIN), "%s", text);
}

void tp_plot_label_up(const tp_plot *plot, double y, const char *text)
{
    const int row = tp_plot_row(plot, y);
    if (row < 0 || row >= rows_of(plot) || cell_at(plot, TP_PLOT_MARGIN - 2, row)->character != ' ')
        return;
    tp_grid_put(&plot->grid, TP_PLOT_MARGIN - 1, row, TP_INK(FAINT),
                plot->grid.unicode ? L'┤' : '+');
    tp_grid_print_before(&plot->grid, TP_PLOT_MARGIN - 1, row, TP_INK(PLAIN), text);
}

static bool holds(const tp_plot *plot, int column, int row)
{
    return column >= TP_PLOT_MARGIN && column < plot->grid.width && row >= 0 && row < rows_of(plot);
}

void tp_plot_name(const tp_plot *plot, double x, double y, tp_ink ink, const char *name)
{
    const int column = tp_plot_column(plot, x), row = tp_plot_row(plot, y);
    if (holds(plot, column, row))
        tp_grid_print(&plot->grid, column, row, ink, "%s", name);
}

void tp_plot_point(const tp_plot *plot, double x, double y, tp_ink ink, wchar_t mark)
{
    const int column = tp_plot_column(plot, x), row = tp_plot_row(plot, y);
    if (holds(plot, column, row))
        *cell_at(plot, column, row) = (tp_cell){.character = mark, .ink = ink};
}

static void put_dot(const tp_plot *plot, int across, int up, tp_ink ink)
{
    static const int bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    static const char strokes[DOTS_DOWN] = {'_', '.', '-', '\''};
    if (up < 0 || up >= DOTS_DOWN * rows_of(plot))
        return;
    tp_cell *cell =
        cell_at(plot, TP_PLOT_MARGIN + across / DOTS_ACROSS, rows_of(plot) - 1 - up / DOTS_DOWN);
    if (cell->character >= '0' && cell->character <= 'Z') /* Part of a name. */
        return;
    const bool adds = (cell->character & ~0xFF) == BRAILLE && cell->ink.tone == ink.tone;
    const wchar_t dots =
        (adds ? cell->character : BRAILLE) | bits[up % DOTS_DOWN][across % DOTS_ACROSS];
    *cell = (tp_cell){.character = plot->grid.unicode ? dots : strokes[up % DOTS_DOWN], .ink = ink};
}

void tp_plot_line(const tp_plot *plot, double from_x, double from_y, double to_x, double to_y,
                  tp_ink ink)
{
    const int dots = DOTS_ACROSS * columns_of(plot);
    const int last = (int)tp_min(step_of(plot->across, to_x, dots), dots - 1);
    for (int dot = (int)tp_max(0, step_of(plot->across, from_x, dots)); dot <= last; dot++) {
        const double x =
            plot->across.low + (dot + 0.5) / dots * (plot->across.high - plot->across.low);
        const double along = to_x > from_x ? fmin(fmax((x - from_x) / (to_x - from_x), 0), 1) : 0;
        put_dot(plot, dot,
                step_of(plot->up, from_y + along * (to_y - from_y), DOTS_DOWN * rows_of(plot)),
                ink);
    }
}
