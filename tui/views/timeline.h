/* The state of the timeline view, which timeline.c changes, timeline_draw.c shows and
 * timeline_details.c tells of. */
#ifndef TUI_VIEWS_TIMELINE_H
#define TUI_VIEWS_TIMELINE_H

#include "tui/views/track.h"

enum { TP_OVERVIEW_ROW, TP_RULER_ROW, TP_FIRST_LANE_ROW };

typedef enum { TP_RANGE_NONE, TP_RANGE_GROWING, TP_RANGE_SET } tp_range_state;

typedef struct {
    tp_subject subject;
    const tp_timeline *timeline;
    tp_lane_index *indexes;
    tp_outline outline;
    tp_search search;
    double *name_times_ns; /* Room to sum a range by name. */
    double whole_ns;
    int64_t origin_ns; /* On the capture's clock. */
    int label_columns;
    bool lacks_spans;
    const char *hollow; /* What the legend calls spans that are not busy; NULL if there are none. */

    tp_track track;
    int top, rows; /* The outline's rows on the screen. */
    int row;
    int64_t span;     /* Unless the row is a group's. */
    double cursor_ns; /* Kept from row to row, so that moving down and up again comes back. */
    tp_range_state range_state;
    tp_period range, range_anchor;
    bool detailed;
    tp_mouse pressed;
    double pressed_ns;
} tp_timeline_state;

/* Its lane is -1 on a group's row. */
static inline tp_spot tp_timeline_spot(const tp_timeline_state *v)
{
    return (tp_spot){v->outline.rows[v->row].lane, v->span};
}

/* NULL on a group's row. */
const tp_span *tp_timeline_selection(const tp_timeline_state *v);

/* The selected span's, or on a group's row the cursor's moment. */
tp_period tp_timeline_selected_period(const tp_timeline_state *v);

/* The range if there is one, else the window. */
static inline tp_period tp_timeline_measured_period(const tp_timeline_state *v)
{
    return v->range_state ? v->range
                          : (tp_period){v->track.start_ns, v->track.start_ns + v->track.length_ns};
}

/* Over that period. */
double tp_timeline_row_occupancy(const tp_timeline_state *v, int row);

void tp_timeline_draw(void *state, const tp_grid *grid);
void tp_timeline_draw_details(const tp_timeline_state *v, const tp_grid *grid);

#endif
