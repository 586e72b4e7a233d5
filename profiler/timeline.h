/* What happened when: on each core during one launch, on each thread of a whole program, or on each
 * track of an imported trace. */
#ifndef PROFILER_TIMELINE_H
#define PROFILER_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TP_PIPE_MTE2,
    TP_PIPE_VECTOR,
    TP_PIPE_CUBE,
    TP_PIPE_MTE3,
    TP_PIPE_SCALAR,
    TP_PIPE_MTE1, /* This and the next exist only on an NPU. */
    TP_PIPE_FIXPIPE,
    TP_PIPE_COUNT
} tp_pipe;

extern const char *const tp_pipe_names[TP_PIPE_COUNT]; /* "mte2", "vector", ... */

/* Long runs stay bounded by merging neighbours: a span with `count` above 1 stands for that many,
 * starting with the block and tile given, and was busy for only `busy_ns` of its length. */
typedef struct {
    int64_t start_ns, end_ns; /* From the start of the launch. */
    int64_t busy_ns;          /* 0 for a wait or a barrier. */
    int64_t count;
    union {
        int64_t block;
        int64_t event_offset; /* Imported: where its event is, counting through all the files. */
    };
    union {
        int64_t tile; /* From 0 within its block. */
        int64_t event_bytes;
    };
    int32_t name;    /* In a lane of calls or ranges: its index among the timeline's names. */
    bool unfinished; /* It never ended, so `end_ns` is only the last that is known of it. */
} tp_span;

/* The lengths of spans. The unfinished ones count in nothing else. */
typedef struct {
    int64_t count, unfinished;
    int64_t total_ns, min_ns, max_ns;
} tp_tally;

void tp_tally_add(tp_tally *tally, const tp_tally *more);
tp_tally tp_tally_of(const tp_span *span);

/* Each is 0 where there is nothing to divide by. The share is of the total time. */
int64_t tp_tally_mean_ns(const tp_tally *tally);
double tp_tally_share(const tp_tally *part, const tp_tally *whole);

/* What imported spans spend their time on. Only the first is compute. */
typedef enum {
    TP_ACTIVITY_WORK,
    TP_ACTIVITY_COMMUNICATION,
    TP_ACTIVITY_WAIT,    /* Waits and barriers, which are never busy. */
    TP_ACTIVITY_RUNTIME, /* A device's other tasks: copies, events and switches. */
    TP_ACTIVITY_DERIVED, /* It restates other spans, so it belongs in no total. */
} tp_activity;

/* What the spans of one name have in common. */
typedef struct {
    char text[192]; /* Users' text, which may hold any bytes. */
    int run; /* The profile's run that describes these calls; -1 for a range, or if none does. */
    tp_activity activity;
    tp_tally tally;
} tp_span_name;

typedef enum {
    TP_THREAD_HOST,
    TP_THREAD_STREAM,  /* A device's queue of tasks. Its lanes are of calls. */
    TP_THREAD_PIPE,    /* One pipe of a core, which is its process. Its lanes have that `pipe`. */
    TP_THREAD_UNIT,    /* A part of a simulated core that is no tp_pipe, such as CACHEMISS. */
    TP_THREAD_DERIVED, /* Overlap Analysis, Step Trace, HCCL: other spans' time told again. */
} tp_thread_role;

typedef struct {
    int64_t pid, tid; /* Made up where a trace has text, or more than 32 bits. */
    char name[64];
    /* The rest is set only in an imported trace. */
    char process[192]; /* "Ascend Hardware", "core0.veccore0" */
    tp_thread_role role;
    int device;      /* -1 for the host, or where the trace does not say. */
    int64_t busy_ns; /* The time in which any of its lanes was busy. */
} tp_thread;

/* A lane of stages has a core and a pipe. The others have a thread and named spans. */
typedef enum { TP_LANE_STAGES, TP_LANE_RANGES, TP_LANE_CALLS, TP_LANE_KIND_COUNT } tp_lane_kind;

/* Spans are in order of time and do not overlap. */
typedef struct {
    tp_lane_kind kind;
    int core; /* Or the index of its thread. */
    tp_pipe pipe;
    char name[32];  /* "CopyIn", "Compute", "Compute + stalls", "CopyOut", "In flight, slot 0". */
    bool in_flight; /* Look-ahead transfers from issue to use; they never count as busy. */
    bool waits;     /* It holds a simulated pipe's waits and barriers, and nothing else. */
    tp_span *spans;
    int64_t span_count;
} tp_lane;

/* An arrow between two moments: a launch and its kernel, or a flag's setting and its wait. */
typedef struct {
    int64_t from_ns, to_ns;
    int32_t from_thread, to_thread;
    int32_t category; /* Its index among the trace's `categories`. */
} tp_flow;

typedef struct {
    int64_t ns;
    double value;
} tp_series_point;

/* A counter, such as a clock frequency. Each value holds until the next. */
typedef struct {
    char name[96], process[192];
    int64_t pid;
    tp_series_point *points; /* In order of time. */
    int64_t point_count;
} tp_series;

typedef struct {
    char *path;
    int64_t bytes, modified_ns; /* As it was when read. */
} tp_trace_file;

/* What an imported timeline has besides lanes. */
typedef struct {
    tp_trace_file *files;
    int file_count;
    int source;        /* A tp_source: imported, unless tileprof wrote the trace. */
    bool simulated;    /* It comes from `msprof op simulator`. */
    int64_t origin_ns; /* The timeline's 0 on the trace's own clock. */
    int64_t event_count;
    char warning[512]; /* What was cut short or left out; empty when nothing was. */
    tp_flow *flows;    /* In order of `from_ns`. */
    int64_t flow_count;
    char (*categories)[32];
    tp_series *series;
    int category_count, series_count;
} tp_trace;

/* Lanes are in order of core or thread, and none is empty. A thread has a lane of ranges for each
 * depth of nesting, outermost first, and then its calls. In an imported trace the threads of a
 * process are neighbours, and whatever overlaps, nested or not, goes to a further lane. */
typedef struct {
    tp_lane *lanes;
    int lane_count;      /* 0 when no timeline was recorded. */
    int64_t duration_ns; /* Of the stamped launch, which may be slower than the run's duration. */
    tp_thread *threads;
    tp_span_name *names; /* Those of calls, then those of ranges; in each, the costliest first. */
    int thread_count, name_count;
    tp_trace *trace; /* NULL unless it was read from a trace. */
} tp_timeline;

void tp_timeline_free(tp_timeline *timeline);

/* The names that belong to calls, and the spans in lanes of calls. */
int tp_timeline_case_count(const tp_timeline *timeline);
int64_t tp_timeline_call_count(const tp_timeline *timeline);

/* The first span that ends after the time; span_count if none does. */
int64_t tp_lane_first_after(const tp_lane *lane, double time_ns);

/* The innermost range round a span of one of the timeline's lanes, or NULL. */
const tp_span *tp_timeline_range_round(const tp_timeline *timeline, const tp_lane *lane,
                                       const tp_span *span);

#endif
