/* What one command produced. */
#ifndef PROFILER_PROFILE_H
#define PROFILER_PROFILE_H

#include "profiler/application.h"
#include "profiler/host.h"

/* It owns its runs and its application. */
typedef struct {
    tp_host host;
    tp_run *runs;
    int64_t run_count, run_capacity;
    tp_application *application; /* NULL unless the runs are the cases that a program called. */
} tp_profile;

/* Moves `run` in; on failure it is freed. */
tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err);
void tp_profile_free(tp_profile *profile);

#endif
