/* A whole program's calls and marked ranges. Each distinct case is one of the profile's runs. */
#ifndef PROFILER_APPLICATION_H
#define PROFILER_APPLICATION_H

#include "profiler/run.h"

/* What a case is replayed on, since a program's own data is never recorded. */
#define TP_REPLAY_DATA "random data"

/* What was seen but is not in the timeline, by cause. */
typedef enum {
    TP_LEFT_FILTERED_CALLS,
    TP_LEFT_LOST_CALLS,
    TP_LEFT_LOST_RANGES,
    TP_LEFT_UNMATCHED_ENDS,
    TP_LEFT_DAMAGED_RECORDS,
    TP_LEFT_OTHER_VERSIONS,
    TP_LEFT_FAILED_MAPPINGS,
    TP_LEFT_COUNT
} tp_left_out;

typedef struct {
    int64_t id; /* -1 when the capture does not say. */
    tp_tally work[TP_WORK_COUNT];
    /* From its first launch to its last; 0 when that is not known, and then nor are the others. */
    int64_t elapsed_ns;
    int64_t idle_ns;    /* With neither compute nor communication under way. */
    int64_t exposed_ns; /* With communication but no compute. */
} tp_device;

/* The tid of the launches that have no stream, as communication does not. */
#define TP_NO_STREAM INT64_C(4294967295)

/* An imported one has a thread for each stream, whose pid is the device; its calls are launches.
 * From a table, a launch's `block` is its task's number and its `tile` is its step, or -1.
 * One from op_statistic alone has names and tallies, but no lanes. */
typedef struct {
    char command[1024]; /* For an imported one, the path that was read. */
    tp_source source;   /* Of the calls' times. */
    int exit_status;    /* As a shell gives it: 128 plus the signal, if one ended the program. */
    int signal;         /* 0 when it exited. */
    int64_t left_out[TP_LEFT_COUNT];
    bool replays_in_full; /* Tables or events were asked for, so the text shows every replay. */
    tp_timeline timeline; /* Its duration is the program's. */
    /* The rest is for one that was read from tables or a trace. */
    int64_t origin_ns; /* The timeline's 0, on the capture's clock. */
    tp_device *devices;
    int device_count;
} tp_application;

void tp_application_free(tp_application *application);

/* From tables or a trace, whatever their source; then nothing is known of how the program ended. */
bool tp_application_was_read(const tp_application *application);

/* Each cause as JSON spells it, and as a person is told of it: what was counted, and why. */
typedef struct {
    const char *key, *counted, *why;
} tp_left_out_words;

extern const tp_left_out_words tp_left_out_causes[TP_LEFT_COUNT];

/* The calls of one operator, whatever their cases. */
typedef struct {
    const char *op;
    tp_work work;
    int64_t case_count;
    tp_tally tally;
} tp_op_total;

typedef struct {
    tp_op_total *ops; /* Compute first, and in each work the costliest first; for free(). */
    int op_count;
    tp_tally all;
    tp_tally work[TP_WORK_COUNT]; /* An operator's share is of its own work's total. */
} tp_op_totals;

tp_status tp_application_totals(const tp_application *application, const tp_run *runs,
                                tp_op_totals *totals, tp_error *err);

#endif
