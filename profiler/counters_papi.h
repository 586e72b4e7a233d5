/* All that is asked of PAPI. In a build without it, no event opens. */
#ifndef PROFILER_COUNTERS_PAPI_H
#define PROFILER_COUNTERS_PAPI_H

#include "profiler/counters.h"

typedef struct {
    char text[TP_EVENT_NAME_BYTES];
} tp_event_name;

/* Events to count at the same time. */
typedef struct {
    int count;
    const char *events[TP_MAX_COUNTERS];
} tp_event_group;

/* "7.2.0"; empty in a build without PAPI. */
tp_label tp_papi_version(void);

/* True only when PAPI can tell that no event has this name. */
bool tp_papi_rejects(const char *name);

/* The names of the presets and of this CPU's native events; returns how many. Free `*names`. */
int tp_papi_list(tp_event_name **names);

/* Starts counting on the calling thread, which may have one set open at a time. PAPI announces
 * events that the kernel will not count, so success here is the only proof of one. The message of
 * a failure fits a tp_figure. */
tp_status tp_papi_open(const tp_event_group *group, int *set, tp_error *err);

/* These are for the thread that opened the set. `counts` run from when it did. */
bool tp_papi_read(int set, long long *counts);
void tp_papi_close(int set);

/* Frees what PAPI keeps, if anything, for a calling thread other than the main one. */
void tp_papi_leave_thread(void);

#endif
