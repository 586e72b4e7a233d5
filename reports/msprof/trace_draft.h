/* A trace between its files and its timeline. Events come in any order and their metadata may come
 * last, so they are first collected as they are, and only then understood. */
#ifndef REPORTS_MSPROF_TRACE_DRAFT_H
#define REPORTS_MSPROF_TRACE_DRAFT_H

#include "reports/msprof/trace_json.h"
#include "reports/msprof/trace_list.h"

/* What an event said of itself, which is the scope of its name. */
typedef enum {
    TP_TAG_NONE,
    TP_TAG_CALL, /* A kernel on a device's core, or a call in a trace of ours. */
    TP_TAG_COMMUNICATION,
    TP_TAG_WAIT,
    TP_TAG_RUNTIME,
    TP_TAG_DERIVED,
} tp_draft_tag;

typedef struct {
    int64_t start_ns, end_ns; /* On the trace's own clock. */
    int64_t idle_ns;          /* Within a merged span of ours. */
    int64_t offset;
    int32_t name;
    uint32_t bytes : 31, unfinished : 1;
} tp_draft_span;

/* One end of a span: B or E, or with an id, b or e. */
typedef struct {
    tp_draft_span span;
    uint64_t id;
    bool is_end;
} tp_draft_mark;

typedef struct {
    char name[192];
    int64_t sort_index;
    int device;
    int folder; /* The first file of its folder. Files of one folder share their pids. */
} tp_draft_process;

/* The events of one pid and tid. */
typedef struct {
    int32_t process;
    char name[64];
    int64_t sort_index;
    bool has_tasks, has_collectives;
    tp_thread_role role;
    tp_pipe pipe;
    int32_t part_of; /* The track whose thread it continues; itself for most. */
    int thread;      /* In the timeline; -1 while it has none. */
    TP_LIST(tp_draft_span) spans;
    TP_LIST(tp_draft_mark) marks;
} tp_draft_track;

typedef struct {
    uint64_t id;
    int64_t ns;
    int32_t track, category;
    int step; /* 0 starts it, 1 goes on, 2 finishes it. */
} tp_draft_flow_end;

typedef TP_LIST(tp_series_point) tp_draft_series;

typedef struct {
    tp_trace *trace;
    int folder;         /* Of the file being read. */
    int64_t file_start; /* Its offset among all the files. */
    bool ours;

    /* Each list has an item for each of the keys before it. */
    tp_keys pids, tids, series_names, names, categories;
    TP_LIST(tp_draft_process) processes;
    TP_LIST(tp_draft_track) tracks;
    TP_LIST(tp_draft_series) series;
    TP_LIST(tp_draft_flow_end) flow_ends;
    TP_LIST(tp_flow) flows; /* Between tracks, not yet threads. */

    int64_t from_ns, to_ns; /* What was selected, for flows and counters. */
    int64_t untimed_count, unsupported_count, unmatched_end_count;
    char unsupported_phases[16];
} tp_draft;

/* The steps of a load, in order. */
tp_status tp_draft_take_member(tp_draft *draft, const char *key, const cJSON *value, tp_error *err);
tp_status tp_draft_take_event(tp_draft *draft, const cJSON *json, int64_t offset, int64_t bytes,
                              tp_error *err);
tp_status tp_draft_pair(tp_draft *draft, tp_error *err);     /* Marks and the ends of flows. */
tp_status tp_draft_identify(tp_draft *draft, tp_error *err); /* Roles, pipes and devices. */
tp_status tp_draft_select(tp_draft *draft, const tp_trace_options *options, tp_error *err);
tp_status tp_draft_build(tp_draft *draft, tp_timeline *timeline, tp_error *err);
void tp_draft_free(tp_draft *draft);

/* Makes the span of a simulated kernel reach from its first instruction to its last. */
void tp_draft_fit_kernel(tp_draft *draft);

/* Each adds what is new. */
tp_status tp_draft_process_of(tp_draft *draft, const char *pid, int32_t *process, tp_error *err);
tp_status tp_draft_track_of(tp_draft *draft, int32_t process, const char *tid, int32_t *track,
                            tp_error *err);

tp_activity tp_draft_activity(const tp_draft *draft, const tp_draft_track *track, int32_t name,
                              bool device_lists_collectives);

/* Adds a sentence to the trace's warning. */
void tp_draft_warn(tp_draft *draft, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Counts the spans of each name afresh, drops the names without any, and puts the rest in order. */
tp_status tp_trace_tally_names(tp_timeline *timeline, tp_error *err);

#endif
