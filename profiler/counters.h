/* PAPI's event counts for one launch of a plan, on each core and in total. */
#ifndef PROFILER_COUNTERS_H
#define PROFILER_COUNTERS_H

#include "profiler/figure.h"
#include "profiler/workload.h"

enum { TP_MAX_COUNTERS = 64, TP_EVENT_NAME_BYTES = 128 };

/* An event to count if the machine can. It is never refused, and the text does not mention it. */
#define TP_QUIET_EVENT(name) "?" name

/* In rising order of how much is said of it. */
typedef enum { TP_ASKED_QUIETLY, TP_ASKED_BY_DEFAULT, TP_ASKED_BY_NAME, TP_ASKED_COUNT } tp_asked;

typedef struct {
    char name[TP_EVENT_NAME_BYTES];  /* As asked for: "cycles", "perf::PAGE-FAULTS". */
    char event[TP_EVENT_NAME_BYTES]; /* What PAPI counted for it; empty if nothing. */
    tp_asked asked;
    int replay;      /* From 0. Events of one replay were counted in the same launches. */
    tp_figure total; /* The mean of a launch, over all cores. The rest holds only if it is known. */
    double read_cost; /* What reading the counters added to a launch; already taken off. */
    int64_t launches;
    int core_count;
    double *per_core; /* By tp_block.core. They sum to the total. */
} tp_counter;

/* Zeroed means that none were collected. */
typedef struct {
    char papi_version[16]; /* Empty in a build without PAPI. */
    int count;
    tp_counter *items;
} tp_counters;

void tp_counters_free(tp_counters *counters);

/* Each of `names` is a list of events with commas. Refuses a malformed list, and a name that PAPI
 * can tell is wrong. An event that is merely unavailable here passes. */
tp_status tp_counters_check_events(const char *const *names, int count, tp_error *err);

/* Counts "cycles", "instructions", "cache-misses", "branch-misses" and the lists in `extra_events`,
 * in launches of their own; launch the workload once beforehand, or first touches may count. What
 * cannot be counted gets a reason, and is no failure. After a failure there is nothing to free. One
 * thread at a time may call it. */
tp_status tp_counters_collect(const tp_workload *workload, const tp_plan *plan,
                              const char *const *extra_events, int extra_count,
                              tp_counters *counters, tp_error *err);

/* For one launch. `event` is a counter's name or its event, in any letter case. */
tp_figure tp_counters_total(const tp_counters *counters, const char *event);

tp_figure tp_counters_instructions_per_cycle(const tp_counters *counters);

#endif
