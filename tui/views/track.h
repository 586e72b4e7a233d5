/* Draws time: an overview, a ruler, and lanes beneath it. */
#ifndef TUI_VIEWS_TRACK_H
#define TUI_VIEWS_TRACK_H

#include "tui/views/outline.h"
#include "tui/views/search.h"

/* A window of time, and the columns that show it. */
typedef struct {
    double start_ns, length_ns;
    int x, width;
    const tp_timeline *timeline;
} tp_track;

typedef struct {
    double from_ns, to_ns;
} tp_period;

/* The time at the middle of a column of the screen. */
double tp_track_time_at(const tp_track *track, int x);

/* The whole run, with the window in brackets. */
void tp_track_draw_overview(const tp_track *track, const tp_grid *grid, int y,
                            const tp_outline *outline, double whole_ns);
void tp_track_draw_ruler(const tp_track *track, const tp_grid *grid, int y);

void tp_track_draw_lane(const tp_track *track, const tp_grid *grid, int y,
                        const tp_lane_index *index, const tp_search *search);
void tp_track_draw_coverage(const tp_track *track, const tp_grid *grid, int y,
                            const tp_coverage *coverage, tp_ink ink);

/* Over what is drawn. A selection without a span is only a place. */
void tp_track_draw_selection(const tp_track *track, const tp_grid *grid, int y, tp_period period,
                             const tp_span *span);
void tp_track_draw_range(const tp_track *track, const tp_grid *grid, int y, tp_period range);

/* `hollow` names what a line stands for; NULL leaves it out. */
void tp_track_draw_legend(const tp_grid *grid, int y, const char *hollow, bool searching);

/* A moment or a length, to the nanosecond: "12.345 us". */
tp_label tp_exact_time_label(int64_t time_ns, bool unicode);

#endif
