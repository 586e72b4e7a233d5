#include "profiler/profile.h"

#include <stdlib.h>

tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err)
{
    if (profile->run_count == profile->run_capacity) {
        int64_t capacity = tp_max(1, 2 * profile->run_capacity);
        tp_run *grown = reallocarray(profile->runs, (size_t)capacity, sizeof *grown);
        if (!grown) {
            tp_run_free(run);
            return tp_fail(err, TP_ERR_MEMORY,
                           "out of memory for results: run fewer cases at once");
        }
        profile->runs = grown;
        profile->run_capacity = capacity;
    }
    profile->runs[profile->run_count++] = *run;
    return TP_OK;
}

const tp_timeline *tp_profile_timeline(const tp_profile *profile)
{
    if (profile->trace.lane_count > 0)
        return &profile->trace;
    return profile->application ? &profile->application->timeline : NULL;
}

void tp_profile_free(tp_profile *profile)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        tp_run_free(&profile->runs[i]);
    free(profile->runs);
    tp_application_free(profile->application);
    tp_timeline_free(&profile->trace);
    *profile = (tp_profile){0};
}
