/* What the commands that run cases share: list them, check them all, run each, print and save. */
#ifndef TUI_COMMANDS_BATCH_H
#define TUI_COMMANDS_BATCH_H

#include "profiler/host.h"
#include "profiler/run.h"
#include "profiler/workload.h"
#include "tui/commands/command.h"

#define TP_BATCH_OPTIONS                                                                           \
    (TP_OPTION_BIT(TP_OPTION_SHAPE) | TP_OPTION_BIT(TP_OPTION_DIM) |                               \
     TP_OPTION_BIT(TP_OPTION_DTYPE) | TP_OPTION_BIT(TP_OPTION_LAYOUT) |                            \
     TP_OPTION_BIT(TP_OPTION_ATTR) | TP_OPTION_BIT(TP_OPTION_INPUT) |                              \
     TP_OPTION_BIT(TP_OPTION_SET) | TP_OPTION_BIT(TP_OPTION_THREADS) |                             \
     TP_OPTION_BIT(TP_OPTION_SEED) | TP_OPTION_BIT(TP_OPTION_STORE) |                              \
     TP_OPTION_BIT(TP_OPTION_JSON))

#define TP_BATCH_DETAILS                                                                           \
    "WHAT is an operator's name (see `tileprof ops`), an ATC single-op .json file, or\n"           \
    "a folder of such files.\n"

/* One case, ready to run. */
typedef struct {
    const tp_arguments *arguments;
    void *context; /* The job's. */
    tp_host *host; /* The profile's, already described; a case may add to it. */
    const tp_workload *workload;
    int64_t index, count; /* Its place among the command's cases. */
    tp_label position;    /* "case 2 of 5: ", or "" when it is the only one. */
    bool *saving_failed;  /* Set after saying why; the results are still worth having. */
} tp_batch_case;

typedef struct {
    bool plans_from_store; /* Otherwise the command sees to the store itself. */
    bool saves_profile;
    void *context;
    /* Runs once, when the cases have been listed and checked and before any runs. May be NULL. */
    tp_status (*prepare)(const tp_arguments *arguments, void *context, tp_error *err);
    /* Asked about each case when its turn comes. NULL takes all. */
    bool (*takes_case)(void *context, int64_t index, const tp_case *c);
    /* `run` starts zeroed, and the batch frees it. */
    tp_status (*run_case)(const tp_batch_case *current, tp_run *run, tp_error *err);
} tp_batch_job;

/* Refuses a command line with no operand. */
tp_exit tp_batch_run(const tp_batch_job *job, const tp_arguments *arguments);

/* For what is no case, such as a program: run_case is called once, with no workload. */
tp_exit tp_batch_run_one(const tp_batch_job *job, const tp_arguments *arguments);

/* Plans the case, starts its run, checks it, and writes its outputs if --save asks for them. */
tp_status tp_batch_check(const tp_batch_case *current, int64_t effort, tp_plan *plan, tp_run *run,
                         tp_error *err);

#endif
