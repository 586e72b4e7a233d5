/* A run is all that is known of one case under one tiling, whether measured, modelled or imported.
 * It refers to no operator or plan, so that every view and export works on a saved one. */
#ifndef PROFILER_RUN_H
#define PROFILER_RUN_H

#include "profiler/counters.h"
#include "profiler/metrics.h"
#include "profiler/timeline.h"
#include "profiler/tuning.h"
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

/* The roofs that apply to a run. */
typedef struct {
    char level[8];  /* The one that holds its working set; empty when it was not placed. */
    int cores;      /* Those that had work. */
    tp_figure held; /* The share of its tensors that the level has room for. */
    tp_figure gbs, gflops;
    tp_figure intensity; /* Operations a byte. */
    /* The bandwidth roof on all its threads, and on half its cores where that could be enough. */
    tp_figure all_threads_gbs, half_cores_gbs;
} tp_roofline;

typedef struct {
    char rule[32];
    char evidence[240];
    tp_figure max_speedup; /* Modelled from the run's figures: a bound, not a forecast. */
    char command[512];
} tp_advice;

/* Communication and waits are totalled apart from compute. */
typedef enum { TP_WORK_COMPUTE, TP_WORK_COMMUNICATION, TP_WORK_WAIT, TP_WORK_COUNT } tp_work;

typedef enum {
    TP_TASK_NAME, /* Of its first launch. */
    TP_TASK_CORE, /* "AI_VECTOR_CORE" */
    TP_TASK_INPUT_SHAPES,
    TP_TASK_INPUT_TYPES,
    TP_TASK_INPUT_FORMATS,
    TP_TASK_OUTPUT_SHAPES,
    TP_TASK_OUTPUT_TYPES,
    TP_TASK_OUTPUT_FORMATS,
    TP_TASK_TEXT_COUNT
} tp_task_text;

/* Older chips have one kind of core, with every pipe. */
typedef enum { TP_CORE_CUBE, TP_CORE_VECTOR, TP_CORE_UNSPLIT, TP_CORE_KIND_COUNT } tp_core_kind;

/* The mean over a run's launches. */
typedef struct {
    double time_us;               /* 0 when it is not known. */
    double ratios[TP_PIPE_COUNT]; /* Of that time. */
    unsigned counted_pipes;       /* A bit for each ratio that is known. */
} tp_core_use;

/* What a table said of a run, in the table's words: a device has tensors that tp_tensor cannot
 * hold. The run owns the texts; one that the table lacks is NULL. */
typedef struct {
    tp_work work;
    char *texts[TP_TASK_TEXT_COUNT];
    tp_core_use cores[TP_CORE_KIND_COUNT];
    double operations; /* As the device counted them in the first launch; 0 if it did not. */
    int64_t unlisted_launches; /* From op_statistic, where only `duration.total_us` is known. */
} tp_task;

void tp_task_free(tp_task *task);

/* Its task type. With none, one that tells its work apart from compute, or else NULL. */
const char *tp_task_core_name(const tp_task *task);

typedef struct {
    char op[64];
    char target[32]; /* "cpu", or "Ascend" for a chip that its capture does not name. */
    tp_source source;
    int input_count, output_count;
    tp_tensor inputs[TP_MAX_INPUTS], outputs[TP_MAX_OUTPUTS]; /* Without data. */
    tp_settings attrs;
    tp_task task;

    tp_settings config;
    char config_origin[16]; /* heuristic, stored, borrowed, set, baseline or tuned. */
    char isa[16];
    char cache[8]; /* "warm" or "cold". */
    int threads;
    bool streaming_stores;
    tp_figure tile_count, local_bytes;
    tp_figure peak_bytes; /* The tensors, the workspace and every core's local buffer. */

    tp_check check;
    tp_duration duration;
    tp_pipe_method pipe_method;
    tp_figure pipes[TP_PIPE_COUNT]; /* Over the duration. They overlap, so may sum past 1. */
    tp_figure core_busy;            /* The mean share of the duration that a core had work. */
    tp_figure imbalance;            /* The busiest core's work over the mean, less 1. */
    tp_figure read_gbs, write_gbs;  /* 10^9 bytes a second, each tensor counted once. */
    tp_figure gflops;
    tp_roofline roofline;
    tp_figure roof_fraction; /* Of the lower of the two roofs. */
    char verdict[200];       /* One sentence: the evidence for `bound`. */
    char next_command[1024]; /* What to try next, ready for a shell; may be empty. */

    tp_advice *advice; /* The largest possible gain first. */
    int advice_count;
    tp_bound bound;
    tp_metrics metrics;
    tp_counters counters;
    tp_timeline timeline;
    tp_tuning tuning;
} tp_run;

/* A measured run of the plan with nothing known yet, and a reason on every figure. */
void tp_run_init(tp_run *run, const tp_plan *plan);
void tp_run_free(tp_run *run);

/* Only an NPU has MTE1 and Fixpipe; a run on a CPU neither shows nor exports them. */
bool tp_run_has_pipe(const tp_run *run, tp_pipe pipe);

/* The ratio of the busier of the vector and cube pipes. */
const tp_figure *tp_run_arithmetic(const tp_run *run);

/* "Add float16 1024x1024, 1024x1024" */
tp_label tp_run_label(const tp_run *run);

/* Names as files spell them, indexed by the enums. Unknown and none are NULL. */
extern const char *const tp_source_names[TP_SOURCE_COUNT];
extern const char *const tp_work_names[TP_WORK_COUNT];
extern const char *const tp_bound_names[TP_BOUND_COUNT];
extern const char *const tp_pipe_method_names[TP_PIPES_METHOD_COUNT];

#endif
