#include "tui/views/costs.h"

#include <math.h>
#include <stdlib.h>

const tp_tone tp_bound_tones[TP_BOUND_COUNT] = {
    [TP_BOUND_MEMORY] = TP_TONE_LOAD,
    [TP_BOUND_COMPUTE] = TP_TONE_COMPUTE,
    [TP_BOUND_OVERHEAD] = TP_TONE_SCALAR,
    [TP_BOUND_IMBALANCE] = TP_TONE_STORE,
};

tp_tally *tp_costs_of_runs(const tp_profile *profile)
{
    tp_tally *tallies = calloc((size_t)profile->run_count + 1, sizeof *tallies);
    const tp_timeline *timeline = profile->application ? &profile->application->timeline : NULL;
    if (!tallies)
        return NULL;
    /* A simulator's names are the instructions of one launch. */
    if (timeline && !(timeline->trace && timeline->trace->simulated)) {
        for (const tp_span_name *name = timeline->names;
             name && name < timeline->names + timeline->name_count; name++)
            if (name->run >= 0)
                tp_tally_add(&tallies[name->run], &name->tally);
        return tallies;
    }
    for (int64_t i = 0; i < profile->run_count; i++) {
        const tp_duration *duration = &profile->runs[i].duration;
        const int64_t ns = (int64_t)fmax(0, fmin(round(duration->median_us * 1e3), 0x1p62));
        if (duration->samples > 0)
            tallies[i] = (tp_tally){.count = 1, .total_ns = ns, .min_ns = ns, .max_ns = ns};
    }
    return tallies;
}
