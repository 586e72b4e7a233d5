/* What a run that comes from `tune` has besides. */
#ifndef PROFILER_TUNING_H
#define PROFILER_TUNING_H

#include "profiler/figure.h"

typedef enum {
    TP_TRIAL_OK,
    TP_TRIAL_WRONG, /* It failed its check. */
    TP_TRIAL_CRASHED,
    TP_TRIAL_TIMEOUT,
    TP_TRIAL_BUILD_FAILED,
    TP_TRIAL_FAILED, /* It reported a failure, or gave no usable cost. */
    TP_TRIAL_STATUS_COUNT
} tp_trial_status;

extern const char *const tp_trial_status_names[TP_TRIAL_STATUS_COUNT];

typedef struct {
    tp_settings config;
    char status[16];       /* One of the names above, or a later release's. */
    tp_figure duration_us; /* Where the trial failed, the reason says how. */
    double cost;           /* In place of the duration when the tuning is unitless; else 0. */
    int64_t samples;       /* Behind either. */
} tp_trial;

typedef struct {
    char name[sizeof(tp_setting){0}.name];
    tp_figure share; /* Of the variation in cost among the trials. */
} tp_parameter_weight;

typedef struct {
    tp_label reason;
    int64_t count;
} tp_rejected;

typedef struct {
    tp_trial *trials; /* In the order tried; NULL unless the run comes from `tune`. */
    int64_t trial_count;
    int64_t resumed_count; /* The first trials, which a journal gave. */
    char strategy[16];
    char ended_by[16]; /* "exhausted", "budget", "settled", "time_limit" or "interrupted". */
    int64_t seed;

    /* The default that the winner is compared with; a recorded space has none. */
    tp_settings heuristic;
    tp_duration heuristic_duration; /* Timed side by side with the run's own duration. */
    tp_figure recorded_best_us;

    char metric[256]; /* A command's, whose default is its first configuration; else empty. */
    /* The command printed its costs with no unit of time, so these stand for the two durations. */
    bool unitless;
    tp_duration cost, heuristic_cost;

    double combinations; /* Of the parameters' values, legal or not. */
    bool sampled;        /* So many that the counts below are of a sample. */
    int64_t examined_count, legal_count;
    tp_rejected *rejections; /* The commonest reason first. */
    int64_t rejection_count;
    tp_parameter_weight *weights; /* In the order of the parameters. */
    int64_t weight_count;
} tp_tuning;

void tp_tuning_free(tp_tuning *tuning);

/* The default's cost over the winner's, with its 95% interval. */
typedef struct {
    tp_figure ratio, low, high;
} tp_speedup;

/* `duration` is that of the run which has the tuning. */
tp_speedup tp_tuning_speedup(const tp_tuning *tuning, const tp_duration *duration);

#endif
