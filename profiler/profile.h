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
    tp_timeline trace;           /* Imported beside the tables. It has no lanes if there is none. */
} tp_profile;

/* The fullest picture of the whole: the trace, else the application's timeline, else NULL. */
const tp_timeline *tp_profile_timeline(const tp_profile *profile);

/* Moves `run` in; on failure it is freed. */
tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err);
void tp_profile_free(tp_profile *profile);

#endif
