/* When any of several lanes was busy, so that a folded group draws as quickly as one lane. */
#ifndef TUI_VIEWS_COVERAGE_H
#define TUI_VIEWS_COVERAGE_H

#include "profiler/timeline.h"

typedef struct {
    double start_ns, end_ns;
    double busy_before_ns;
} tp_patch;

/* In order of time, and then one more that holds only the total. */
typedef struct {
    tp_patch *patches; /* For free(). */
    int64_t count;
} tp_coverage;

/* Transfers in flight are left out. False when out of memory. */
bool tp_coverage_create(tp_coverage *coverage, const tp_lane *lanes, int lane_count);

double tp_coverage_occupancy(const tp_coverage *coverage, double from_ns, double to_ns);

#endif
