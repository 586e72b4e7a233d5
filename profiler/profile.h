/* What one command produced. */
#ifndef PROFILER_PROFILE_H
#define PROFILER_PROFILE_H

#include "profiler/host.h"
#include "profiler/run.h"

/* It owns its runs. */
typedef struct {
    tp_host host;
    tp_run *runs;
    int64_t run_count, run_capacity;
} tp_profile;

/* Moves `run` in; on failure it is freed. */
tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err);
void tp_profile_free(tp_profile *profile);

#endif
