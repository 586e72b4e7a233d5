#include "profiler/tuning.h"

#include <math.h>
#include <stdlib.h>

const char *const tp_trial_status_names[TP_TRIAL_STATUS_COUNT] = {
    [TP_TRIAL_OK] = "ok",
    [TP_TRIAL_WRONG] = "wrong",
    [TP_TRIAL_CRASHED] = "crashed",
    [TP_TRIAL_TIMEOUT] = "timeout",
    [TP_TRIAL_BUILD_FAILED] = "build_failed",
    [TP_TRIAL_FAILED] = "failed",
};

void tp_tuning_free(tp_tuning *tuning)
{
    free(tuning->trials);
    free(tuning->rejections);
    free(tuning->weights);
    *tuning = (tp_tuning){0};
}

tp_speedup tp_tuning_speedup(const tp_tuning *tuning, const tp_duration *duration)
{
    /* With fewer, a duration has its range where an interval would be. */
    enum { FEWEST_FOR_INTERVAL = 6 };
    const tp_duration *after = tuning->unitless ? &tuning->cost : duration;
    const tp_duration *before =
        tuning->unitless ? &tuning->heuristic_cost : &tuning->heuristic_duration;
    if (before->samples == 0 || after->samples == 0) {
        tp_figure untimed = tp_figure_unknown("the default and the winner were not both timed");
        return (tp_speedup){.ratio = untimed, .low = untimed, .high = untimed};
    }
    const double ratio = before->median_us / after->median_us;
    tp_speedup speedup = {.ratio = tp_figure_of(ratio)};
    if (before->samples < FEWEST_FOR_INTERVAL || after->samples < FEWEST_FOR_INTERVAL) {
        speedup.low = speedup.high = tp_figure_unknown("too few samples for an interval");
        return speedup;
    }
    /* The two errors are taken as independent, so their logarithms add in quadrature. */
    speedup.low = tp_figure_of(ratio / exp(hypot(log(before->median_us / before->low_us),
                                                 log(after->high_us / after->median_us))));
    speedup.high = tp_figure_of(ratio * exp(hypot(log(before->high_us / before->median_us),
                                                  log(after->median_us / after->low_us))));
    return speedup;
}
