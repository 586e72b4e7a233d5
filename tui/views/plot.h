/* Points and lines between two axes. A logarithmic axis takes logarithms, to base 10. */
#ifndef TUI_VIEWS_PLOT_H
#define TUI_VIEWS_PLOT_H

#include "tui/views/grid.h"

typedef struct {
    double low, high;
} tp_axis;

/* It fills its grid, but for a margin of labels on the left and a row of them below. */
typedef struct {
    tp_grid grid;
    tp_axis across, up;
} tp_plot;

enum { TP_PLOT_MARGIN = 10 };

/* Where a value falls, as a column or a row of the grid. It may be outside the plot. */
int tp_plot_column(const tp_plot *plot, double x);
int tp_plot_row(const tp_plot *plot, double y);

void tp_plot_draw_axes(const tp_plot *plot);

/* A label is left out if it would run into one that is there. */
void tp_plot_label_across(const tp_plot *plot, double x, const char *text);
void tp_plot_label_up(const tp_plot *plot, double y, const char *text);

/* Each is clipped. A line runs from left to right, in Braille dots where there is Unicode. */
void tp_plot_point(const tp_plot *plot, double x, double y, tp_ink ink, wchar_t mark);
void tp_plot_name(const tp_plot *plot, double x, double y, tp_ink ink, const char *name);
void tp_plot_line(const tp_plot *plot, double from_x, double from_y, double to_x, double to_y,
                  tp_ink ink);

#endif
