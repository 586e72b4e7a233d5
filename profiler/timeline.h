/* What happened when: on each core during one launch, or on each thread of a whole program. */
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
    TP_PIPE_COUNT
} tp_pipe;

extern const char *const tp_pipe_names[TP_PIPE_COUNT]; /* "mte2", "vector", ... */

/* Long runs stay bounded by merging neighbours: a span with `count` above 1 stands for that many,
 * starting with the block and tile given, and was busy for only `busy_ns` of its length. */
typedef struct {
    int64_t start_ns, end_ns; /* From the start of the launch. */
    int64_t busy_ns;
    int64_t count;
    int64_t block, tile; /* The tile counts from 0 within its block. */
    int32_t name;        /* In a lane of calls or ranges: its index among the timeline's names. */
    bool unfinished;     /* It never ended, so `end_ns` is only the last that is known of it. */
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

/* What the spans of one name have in common. */
typedef struct {
    char text[192]; /* Users' text, which may hold any bytes. */
    int run;        /* The profile's run that describes these calls; -1 for a range. */
    tp_tally tally;
} tp_span_name;

typedef struct {
    int64_t pid, tid;
    char name[64];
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
    tp_span *spans;
    int64_t span_count;
} tp_lane;

/* Lanes are in order of core or thread, and none is empty. A thread has a lane of ranges for each
 * depth of nesting, outermost first, and then its calls. */
typedef struct {
    tp_lane *lanes;
    int lane_count;      /* 0 when no timeline was recorded. */
    int64_t duration_ns; /* Of the stamped launch, which may be slower than the run's duration. */
    tp_thread *threads;
    tp_span_name *names; /* Those of calls, then those of ranges; in each, the costliest first. */
    int thread_count, name_count;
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
