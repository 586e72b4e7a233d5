/* Figures that follow from a run, worked out in one place for every format and view. */
#ifndef REPORTS_DERIVED_H
#define REPORTS_DERIVED_H

#include "profiler/run.h"

/* The heuristic's duration over the tuned one. */
tp_figure tp_run_speedup(const tp_run *run);

/* How much slower the stamped launch was than the run's duration, as a share of the latter; 0 when
 * that is 10% or less, which is not worth a word. */
double tp_run_stamping_cost(const tp_run *run);

/* All of a lane's spans merged into one. */
tp_span tp_lane_total(const tp_lane *lane);

/* True when each lane has only its total, as after loading JSON with no spans beside it. */
bool tp_timeline_lacks_spans(const tp_timeline *timeline);

#endif
