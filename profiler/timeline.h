/* What each core did when, during one launch. */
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
} tp_span;

/* Spans are in order of time and do not overlap. */
typedef struct {
    int core;
    tp_pipe pipe;
    char name[32];  /* "CopyIn", "Compute", "Compute + stalls", "CopyOut", "In flight, slot 0". */
    bool in_flight; /* Look-ahead transfers from issue to use; they never count as busy. */
    tp_span *spans;
    int64_t span_count;
} tp_lane;

/* Lanes are in order of core, and none is empty. */
typedef struct {
    tp_lane *lanes;
    int lane_count;      /* 0 when no timeline was recorded. */
    int64_t duration_ns; /* Of the stamped launch, which may be slower than the run's duration. */
} tp_timeline;

void tp_timeline_free(tp_timeline *timeline);

#endif
