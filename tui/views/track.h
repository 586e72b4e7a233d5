/* Draws time: a ruler, and lanes beneath it. */
#ifndef TUI_VIEWS_TRACK_H
#define TUI_VIEWS_TRACK_H

#include "tui/views/grid.h"
#include "tui/views/lane_index.h"

/* A window of time, and the columns that show it. */
typedef struct {
    double start_ns, length_ns;
    int x, width;
    const tp_span_name *names; /* Those of the timeline; NULL when its lanes are of stages. */
} tp_track;

/* Takes rows `y` and `y + 1`. */
void tp_track_draw_ruler(const tp_track *track, const tp_grid *grid, int y);

/* `selected` may be NULL. */
void tp_track_draw_lane(const tp_track *track, const tp_grid *grid, int y,
                        const tp_lane_index *index, const tp_span *selected);

void tp_track_draw_legend(const tp_track *track, const tp_grid *grid, int y);

/* A moment or a length, to the nanosecond: "12.345 us". */
tp_label tp_exact_time_label(int64_t time_ns, bool unicode);

#endif
