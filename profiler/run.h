/* A run is all that is known of one case under one tiling, whether measured, modelled or imported.
 * It refers to no operator or plan, so that every view and export works on a saved one. */
#ifndef PROFILER_RUN_H
#define PROFILER_RUN_H

#include "profiler/timeline.h"
#include "tileprof/plan.h"

typedef enum { TP_MEASURED, TP_MODELLED, TP_IMPORTED, TP_SOURCE_COUNT } tp_source;

typedef enum {
    TP_BOUND_UNKNOWN,
    TP_BOUND_MEMORY,
    TP_BOUND_COMPUTE,
    TP_BOUND_OVERHEAD,
    TP_BOUND_IMBALANCE,
    TP_BOUND_COUNT
} tp_bound;

/* How pipe ratios were found. Ratios of different methods are not comparable. */
typedef enum {
    TP_PIPES_NONE,
    TP_PIPES_REPLAY,
    TP_PIPES_BUSY,
    TP_PIPES_METHOD_COUNT
} tp_pipe_method;

/* Zeroed memory is an unknown figure, never a 0. */
typedef struct {
    bool known;
    double value;
    char why_unknown[96];
} tp_figure;

tp_figure tp_figure_of(double value);
tp_figure tp_figure_unknown(const char *why);

/* Named values as text: attributes, or tiling parameters. */
enum { TP_MAX_SETTINGS = 12 };

typedef struct {
    char name[32];
    char text[96];
    bool defaulted; /* Attributes only: the user did not give it. */
} tp_setting;

typedef struct {
    int count;
    tp_setting items[TP_MAX_SETTINGS];
} tp_settings;

tp_settings tp_settings_of_tiling(const tp_tiling *tiling);

/* "tile_length=4096,block_dim=2", as --set takes it. */
tp_label tp_settings_label(const tp_settings *settings);

typedef enum { TP_UNCHECKED, TP_PASSED, TP_FAILED } tp_outcome;

typedef struct {
    tp_outcome outcome;
    int64_t elements;   /* In all outputs. Each was searched for poison. */
    int64_t checked;    /* Compared with the reference: fewer than `elements` means a sample. */
    int64_t mismatches; /* Among those checked. */
    tp_figure max_abs_error, max_ulp_error;
    tp_figure max_tolerance_used; /* The largest error over its element's tolerance; 1 passes. */
    char detail[256];             /* The first fault, or why nothing was checked. */
} tp_check;

typedef struct {
    int64_t samples;                   /* 0 when it was not timed; then nothing else holds. */
    int64_t batch;                     /* Runs timed together in each sample. */
    double median_us, low_us, high_us; /* Of one run; low and high are the median's 95% interval. */
    double total_us;                   /* The sum of the samples, each being the time of one run. */
    bool converged;                    /* The interval got tight before the time was up. */
} tp_duration;

typedef struct {
    tp_settings config;
    char status[16]; /* "ok", "wrong" (failed its check) or "rejected" (could not be planned). */
    tp_figure duration_us;
} tp_trial;

typedef struct {
    tp_trial *trials; /* In the order tried; NULL unless the run comes from `tune`. */
    int64_t trial_count;
    tp_settings heuristic;
    tp_duration heuristic_duration; /* Timed side by side with the run's own duration. */
} tp_tuning;

typedef struct {
    char op[64];
    char target[32]; /* "cpu" */
    tp_source source;
    int input_count, output_count;
    tp_tensor inputs[TP_MAX_INPUTS], outputs[TP_MAX_OUTPUTS]; /* Without data. */
    tp_settings attrs;

    tp_settings config;
    char config_origin[16]; /* "heuristic", "stored", "set" or "tuned". */
    char isa[16];
    char cache[8]; /* "warm" */
    int threads;
    bool streaming_stores;
    tp_figure tile_count, local_bytes;

    tp_check check;
    tp_duration duration;
    tp_pipe_method pipe_method;
    tp_figure pipes[TP_PIPE_COUNT]; /* Over the duration. They overlap, so may sum past 1. */
    tp_figure core_busy;            /* The mean share of the duration that a core had work. */
    tp_figure read_gbs, write_gbs;  /* 10^9 bytes a second, each tensor counted once. */
    tp_figure gflops;
    tp_figure roof_fraction;
    tp_bound bound;
    char verdict[200];       /* One sentence: the evidence for `bound`. */
    char next_command[1024]; /* What to try next, ready for a shell; may be empty. */

    tp_timeline timeline;
    tp_tuning tuning;
} tp_run;

/* A measured run of the plan with nothing known yet, and a reason on every figure. */
void tp_run_init(tp_run *run, const tp_plan *plan);
void tp_run_free(tp_run *run);

/* "Add float16 1024x1024, 1024x1024" */
tp_label tp_run_label(const tp_run *run);

typedef struct {
    char model[64]; /* Empty when unknown. */
    char isa[16];
    tp_figure cpu_count, default_threads;
    tp_figure cache_bytes[3];
    tp_figure dram_read_gbs, fp32_gflops;
} tp_host;

void tp_host_describe(tp_host *host);

/* What one command produced. It owns its runs. */
typedef struct {
    tp_host host;
    tp_run *runs;
    int64_t run_count, run_capacity;
} tp_profile;

/* Moves `run` in; on failure it is freed. */
tp_status tp_profile_add(tp_profile *profile, tp_run *run, tp_error *err);
void tp_profile_free(tp_profile *profile);

/* Names as files spell them, indexed by the enums. Unknown and none are NULL. */
extern const char *const tp_source_names[TP_SOURCE_COUNT];
extern const char *const tp_bound_names[TP_BOUND_COUNT];
extern const char *const tp_pipe_method_names[TP_PIPES_METHOD_COUNT];

#endif
