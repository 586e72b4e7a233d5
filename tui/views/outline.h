/* A timeline's lanes as rows that fold. A group is a core, a program's thread or a trace's process,
 * and has a row of its own. Within a process, a thread folds to its outermost lane. */
#ifndef TUI_VIEWS_OUTLINE_H
#define TUI_VIEWS_OUTLINE_H

#include "tileprof/tensor.h"
#include "tui/views/coverage.h"

enum { TP_OVERVIEW_BINS = 1024, TP_GROUP_ROW = -1 };

typedef struct {
    int first_lane, lane_count;
    bool folded;
    bool on_device; /* It has streams or pipes. */
    tp_coverage coverage;
} tp_lane_group;

typedef struct {
    int group;
    int lane; /* Or TP_GROUP_ROW. */
} tp_row;

typedef struct {
    const tp_timeline *timeline;
    tp_lane_group *groups;
    int group_count;
    bool *thread_folded; /* NULL unless the groups are processes. */
    tp_row *rows;
    int row_count;
    /* The mean occupancy of the groups over the whole run; of those on devices, if there are any.
     */
    double overview[TP_OVERVIEW_BINS];
} tp_outline;

/* False when out of memory. It is to be freed either way. */
bool tp_outline_create(tp_outline *outline, const tp_timeline *timeline, double whole_ns);
void tp_outline_free(tp_outline *outline);

/* Each returns where the row is afterwards, or the row that it went into. */
int tp_outline_fold(tp_outline *outline, int row, bool folded);
int tp_outline_fold_all(tp_outline *outline, int row, bool folded);

/* Unfolds whatever hides the lane, and returns its row. */
int tp_outline_reveal(tp_outline *outline, int lane);

/* The lanes that folding this row hides or would hide. */
int tp_outline_lanes_under(const tp_outline *outline, int row);
bool tp_outline_is_folded(const tp_outline *outline, int row);

tp_label tp_outline_label(const tp_outline *outline, int row);

#endif
