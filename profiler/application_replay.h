/* Replays a program's cases on random data, for what timestamps cannot show. */
#ifndef PROFILER_APPLICATION_REPLAY_H
#define PROFILER_APPLICATION_REPLAY_H

#include "core/tape.h"
#include "profiler/measure.h"
#include "profiler/profile.h"

typedef struct {
    tp_measure_options measure;
    uint64_t seed;
    int64_t budget_ns;
    /* Asked before each replay; false leaves out that one and the rest. */
    bool (*may_start)(const tp_profile *profile, int64_t run);
} tp_replay_options;

/* Checks and measures the runs in turn, each by its key. One that is left out, for whatever reason,
 * stays unchecked and says why in check.detail. */
void tp_application_replay(tp_profile *profile, const tp_key *keys,
                           const tp_replay_options *options);

/* Marks every case as not replayed yet, so that the recording can be saved first. */
void tp_application_await_replay(tp_profile *profile);

#endif
