/* Two sides, A and B, case by case. A side is one profile or repeats of one. A comparison copies
 * what it needs, so it refers to no profile. */
#ifndef REPORTS_COMPARISON_H
#define REPORTS_COMPARISON_H

#include "reports/open.h"

typedef enum { TP_SIDE_A, TP_SIDE_B, TP_SIDE_COUNT } tp_side;

/* Of B against A. Only the first three have an interval. */
typedef enum {
    TP_CHANGE_SLOWER,
    TP_CHANGE_FASTER,
    TP_CHANGE_WITHIN_NOISE,
    TP_CHANGE_UNKNOWN, /* Not timed, or too seldom for an interval. */
    TP_CHANGE_FAILED,  /* A check failed, on either side. */
    TP_CHANGE_ONLY_IN_A,
    TP_CHANGE_ONLY_IN_B,
    TP_CHANGE_COUNT
} tp_case_change;

/* Where an interval comes from. */
typedef enum {
    TP_BASIS_NONE,
    TP_BASIS_WITHIN_RUN, /* The samples of too few runs to show the drift between runs. */
    TP_BASIS_BETWEEN_RUNS,
    TP_BASIS_PAIRED_RUNS, /* Interleaved runs, each against its neighbour. */
    TP_BASIS_COUNT
} tp_basis;

/* What a case ran under, besides the code. */
typedef enum {
    TP_CONDITION_SOURCE, /* With its target. */
    TP_CONDITION_ISA,
    TP_CONDITION_THREADS,
    TP_CONDITION_CACHE,
    TP_CONDITION_ORIGIN,
    TP_CONDITION_TILING,
    TP_CONDITION_COUNT
} tp_condition;

/* The config_origin of a tiling that --configs-from gave. */
#define TP_BASELINE_ORIGIN "baseline"

/* One case on one side. */
typedef struct {
    int run_count;       /* The runs that the figures rest on. */
    tp_figure median_us; /* Over those. */
    tp_label config;     /* As --set takes it. */
    bool failed;         /* A run failed its check. */
} tp_case_side;

/* The pipe whose time, its ratio times the duration, moved furthest the way the duration did. */
typedef struct {
    bool known;
    tp_pipe pipe;
    double time_us[TP_SIDE_COUNT];
    const char *why_unknown;
} tp_pipe_change;

typedef struct {
    tp_label label; /* "Add float16 1024x1024, 1024x1024", as it came: not yet safe to print. */
    tp_case_change change;
    tp_figure ratio;  /* B's time over A's. */
    double low, high; /* Its 95% interval, unless the basis is none. */
    tp_basis basis;
    /* A stricter low end, for a gate. That of paired runs holds for all the comparison's cases at
     * once, and is 0 with too few pairs; that of others allows for as much drift again as was seen.
     */
    double sure_low;
    tp_pipe_change pipe;
    tp_case_side sides[TP_SIDE_COUNT];
    unsigned differing;   /* A bit for each tp_condition that is not alike in A and B. */
    unsigned varying;     /* Likewise, among the repeats of one side. */
    tp_label differences; /* Both in words: "threads 1 against 2". May be empty. */
} tp_compared_case;

enum { TP_MAX_COMPARISON_NOTES = 8, TP_MAX_REPEATS = 200 /* Of a case, on one side. */ };

typedef struct {
    struct {
        tp_label name;    /* Its path. */
        tp_label source;  /* "measured on cpu" */
        tp_label machine; /* Empty when the profile does not say. */
        int profile_count;
    } sides[TP_SIDE_COUNT];
    bool machines_differ;    /* Between any two profiles. */
    tp_compared_case *cases; /* In A's order, then those that only B has. */
    int64_t case_count;
    int64_t counts[TP_CHANGE_COUNT];
    /* Sentences that a reader must see: that the machines differ, or what the intervals hide. */
    tp_label notes[TP_MAX_COMPARISON_NOTES];
    int note_count;
} tp_comparison;

/* Each path is what tp_open takes, except that a folder of profiles means all of them, as repeats.
 * On failure there is nothing to free. */
tp_status tp_comparison_open(const char *path_a, const char *path_b, const tp_open_options *options,
                             tp_comparison *comparison, tp_error *err);
void tp_comparison_free(tp_comparison *comparison);

/* "slower", "within noise", "only in A" */
extern const char *const tp_change_words[TP_CHANGE_COUNT];

/* "threads", "origin" */
extern const char *const tp_condition_names[TP_CONDITION_COUNT];

/* "1.15x", "1.12 to 1.18" and "MTE2 41.20 us to 52.00 us". Each is empty when it is unknown. */
tp_label tp_compared_ratio_label(const tp_compared_case *compared);
tp_label tp_compared_interval_label(const tp_compared_case *compared);
tp_label tp_compared_pipe_label(const tp_compared_case *compared, bool unicode);

/* "2 slower, 1 faster, 7 within noise" */
tp_label tp_comparison_counts_label(const tp_comparison *comparison);

#endif
