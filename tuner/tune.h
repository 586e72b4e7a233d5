/* Finds the best configuration of one subject, and stores it. */
#ifndef TUNER_TUNE_H
#define TUNER_TUNE_H

#include <signal.h>

#include "tuner/strategies/search.h"
#include "tuner/subject.h"

typedef struct {
    const char *phase; /* "searching", "finals" or "verifying". */
    /* Trials so far, and in all. A search that stops when nothing improves revises `expected` as
     * it goes. It is never below `done`, and equals it once the search is over. */
    int64_t done, expected;
    tp_figure best; /* Unknown until a trial has passed. In microseconds, unless `unitless`. */
    bool unitless;
} tp_tune_progress;

/* Zeroed, it searches in the default way, and keeps and reports nothing. */
typedef struct {
    const char *store_path; /* The winner goes there, and the journal beside it. */
    const tp_strategy *strategy;
    int64_t budget;
    uint64_t seed;
    double time_limit_seconds;
    /* Once this is set, the trial under way is dropped, and the best so far gets short finals. */
    const volatile sig_atomic_t *interrupted;
    /* Called after every trial, so often every few milliseconds. */
    void (*on_progress)(void *context, const tp_tune_progress *progress);
    void (*on_note)(void *context, const char *text);
    void *context;
} tp_tune_options;

typedef struct {
    tp_run run; /* The caller frees it, or moves it into a profile. */
    bool found; /* Otherwise the run has no duration, and its check says why. */
    bool stored;
    char why_not_stored[512]; /* A clause to print after "not stored: ". */
    /* The journal is left for the caller to remove, so that a command that is killed at a later
     * case need not search this one again. */
    bool has_journal;
} tp_tune_result;

/* On failure there is nothing to free, and the journal stays. */
tp_status tp_tune(tp_subject *subject, const tp_tune_options *options, tp_tune_result *result,
                  tp_error *err);

#endif
