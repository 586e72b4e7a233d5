/* The ratio of one case's times on two sides, and how sure it is. docs/compare.md has the method.
 */
#ifndef REPORTS_COMPARISON_RATIO_H
#define REPORTS_COMPARISON_RATIO_H

#include "reports/comparison.h"

/* One timed run of a case. */
typedef struct {
    double made_s; /* When, on any one clock. */
    double median_us, low_us, high_us;
    bool has_interval;
    tp_pipe_method pipe_method;
    double pipes_us[TP_PIPE_COUNT]; /* NaN where unknown. */
} tp_repeat;

typedef struct {
    tp_repeat *items; /* Oldest first, TP_MAX_REPEATS at most. */
    int count;
} tp_repeats;

/* What the cases of one comparison share. Zero it, and set the count. */
typedef struct {
    int64_t case_count;
    struct {
        bool known;
        int alone, joint;
    } ranks[TP_MAX_REPEATS + 1]; /* By the number of pairs. */
    double means[TP_MAX_REPEATS * (TP_MAX_REPEATS + 1) / 2];
} tp_ratio_work;

/* Sets the ratio, its interval and basis, the change, the pipe, and the sides' medians and counts.
 * Where the runs were interleaved, those with no neighbour are dropped from `repeats`. Returns how
 * many that was. */
int tp_ratio_estimate(tp_repeats repeats[TP_SIDE_COUNT], tp_ratio_work *work,
                      tp_compared_case *compared);

/* The fewest pairs whose intervals can hold for so many cases at once: 6 for one, 12 for 100. */
int tp_ratio_fewest_runs(int64_t case_count);

#endif
