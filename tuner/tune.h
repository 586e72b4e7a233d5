/* Finds the fastest tiling of one workload, and stores it. */
#ifndef TUNER_TUNE_H
#define TUNER_TUNE_H

#include "tuner/search.h"
#include "tuner/trial.h"

typedef struct {
    const char *phase; /* "sweeping", "finals" or "verifying". */
    /* Trials so far, and in all. A search that stops when nothing improves revises `expected` as
     * it goes. It is never below `done`, and equals it once the sweep is over. */
    int64_t done, expected;
    tp_tiling best;
    tp_figure best_us; /* Unknown until a trial has passed; then `best` holds too. */
} tp_tune_progress;

typedef struct {
    /* Its entry for the case joins the finals, and the winner is written to it. It need not exist
     * yet; a damaged one is refused before any trial. NULL reads and writes no store. */
    const char *store_path;
    /* Called after every trial, so often every few milliseconds. May be NULL. */
    void (*on_progress)(void *context, const tp_tune_progress *progress);
    void *context;
    tp_strategy strategy; /* NULL: the grid if that is quick, else a descent. */
    tp_timer timer;       /* NULL: tp_time. */
} tp_tune_options;

typedef struct {
    tp_plan plan; /* The winner. If no finalist was right, a wrong one: run.check says how. */
    tp_run run;   /* The caller frees it, or moves it into a profile. */
    bool stored;
    char why_not_stored[256]; /* A clause to print after "not stored: ". */
} tp_tune_result;

/* Parameters set in the workload's config.tiling are pinned, and its config.store is ignored.
 * The outputs hold the winner's results afterwards. On failure there is nothing to free. */
tp_status tp_tune(const tp_workload *workload, const tp_tune_options *options,
                  tp_tune_result *result, tp_error *err);

#endif
