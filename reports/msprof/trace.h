/* Chrome traces as timelines: msprof's, its simulator's, tileprof's own and anyone else's. */
#ifndef REPORTS_MSPROF_TRACE_H
#define REPORTS_MSPROF_TRACE_H

#include "profiler/profile.h"

enum { TP_MAX_TRACE_EVENTS = 50000000 };

/* Whether a file that starts with these bytes is a trace. A few kilobytes are enough. */
bool tp_trace_recognise(const char *head, size_t length);

/* Zeroed, it selects everything. Spans are kept whole: a launch if it starts in the range, any
 * other if it overlaps it. */
typedef struct {
    bool has_device; /* Leave out the other devices. The host's threads stay. */
    int device;
    bool has_step; /* As the trace's own "ProfilerStep#N" or "Iteration N" spans give it. */
    int64_t step;
    bool has_range;
    bool range_is_relative; /* To the first kernel of the device and step, or the first span. */
    int64_t from_ns, to_ns;

    /* Called on the loading thread, about once a megabyte. Returning false stops the load, which
     * then fails. May be NULL. */
    bool (*progress)(void *context, int64_t done_bytes, int64_t total_bytes);
    void *context;
} tp_trace_options;

/* Reads files that share a clock, such as slices or a trace for each core, into one timeline. It
 * touches nothing but its arguments, so it may run on a thread of its own. A file that is cut short
 * loads as far as it goes, with `timeline->trace->warning`. On failure there is nothing to free. */
tp_status tp_trace_load(const char *const *paths, int path_count, const tp_trace_options *options,
                        tp_timeline *timeline, tp_error *err);

/* For a trace without tables: adds a run for each operator on each device, or one for a simulated
 * kernel, and links the timeline's names to them. A trace with no kernels adds none. */
tp_status tp_trace_add_runs(tp_timeline *timeline, tp_profile *profile, tp_error *err);

/* A launch as a table has it. */
typedef struct {
    int64_t start_ns; /* On the trace's own clock. */
    int64_t duration_ns;
    int run;
} tp_trace_launch;

/* For a trace beside tables: links each kernel to the run of the launch with its start and length.
 * It sorts `launches`, and changes only them and the timeline. */
tp_status tp_trace_link(tp_timeline *timeline, tp_trace_launch *launches, int64_t launch_count,
                        tp_error *err);

/* Calls `visit` with each of an imported span's args, as users' text. They are read from the file
 * now, so this fails if the file has changed or gone. */
typedef void (*tp_trace_visitor)(void *context, const char *key, const char *text);
tp_status tp_trace_details(const tp_timeline *timeline, const tp_span *span, tp_trace_visitor visit,
                           void *context, tp_error *err);

#endif
