/* The one way to open anything for viewing, exporting or comparing: our folders and JSON, msprof's
 * folders or any one of their files, and Chrome traces. */
#ifndef REPORTS_OPEN_H
#define REPORTS_OPEN_H

#include "reports/folder.h"

/* The part of a capture to read. Zeroed, it is all of it. */
typedef struct {
    bool by_device, by_step, by_time;
    int64_t device, step;
    /* Launches that start from `from_ns` and before `to_ns`. Both count from the first launch of
     * the device and step, unless they are so large that they can only be dates. */
    int64_t from_ns, to_ns;
} tp_selection;

/* The texts of --device, --step and --time-range ("2ms..3.5ms"); NULL for one not given. */
tp_status tp_selection_parse(const char *device, const char *step, const char *time_range,
                             tp_selection *selection, tp_error *err);

bool tp_selection_is_all(const tp_selection *selection);
bool tp_selection_has_dates(const tp_selection *selection);

/* Zeroed, everything is read and warnings are dropped. */
typedef struct {
    tp_selection selection;
    void (*warn)(void *context, const char *text); /* The text may hold any bytes. */
    /* While a trace loads, about once a megabyte. Returning false stops the load, which fails. */
    bool (*progress)(void *context, int64_t done_bytes, int64_t total_bytes);
    void *context;
} tp_open_options;

void tp_open_warn(const tp_open_options *options, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef struct {
    tp_profile profile;
    tp_path path;     /* What the path came to, such as the newest profile of a folder. */
    tp_path trace;    /* A trace that is still to be loaded; empty when there is none. */
    bool needs_trace; /* There are no launches without it. */
} tp_opened;

/* All but the trace, which may take far longer. A NULL path means the newest profile in
 * TP_DEFAULT_OUTPUT. A trace on its own gives an application with nothing in it yet. On failure
 * there is nothing to free; else free the profile. */
tp_status tp_open_tables(const char *path, const tp_open_options *options, tp_opened *opened,
                         tp_error *err);

/* Loads `opened->trace`. It changes nothing in `opened`, so it may run on another thread while the
 * tables are shown. */
tp_status tp_open_trace(const tp_opened *opened, const tp_open_options *options,
                        tp_timeline *timeline, tp_error *err);

/* Moves the loaded trace into the profile, even on failure. Beside tables it becomes the
 * profile's `trace`; on its own it becomes the application's timeline, and its kernels the runs. */
tp_status tp_open_adopt_trace(tp_opened *opened, tp_timeline *timeline, tp_error *err);

/* Like tp_open_tables, but a trace on its own is loaded. One beside tables is loaded only
 * `with_trace`, and then its failure is only a warning. */
tp_status tp_open(const char *path, const tp_open_options *options, bool with_trace,
                  tp_opened *opened, tp_error *err);

/* Whether `file`, under any name, is one that was read, and so must not be written over. */
bool tp_opened_is_kept_in(const tp_opened *opened, const char *file);

#endif
