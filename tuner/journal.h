/* The trials of an unfinished tuning, a line of JSON each, in a file beside the store. */
#ifndef TUNER_JOURNAL_H
#define TUNER_JOURNAL_H

#include <limits.h>
#include <stdio.h>

#include "tuner/trial.h"

typedef struct {
    FILE *file; /* NULL when no journal is kept; the calls below then do nothing. */
    char path[PATH_MAX + 32];
    bool has_trials;
    bool discarded; /* It held trials that were made under other conditions. */
} tp_journal;

/* Adds to `log` the trials that still hold and are in the subject's space. No journal is kept while
 * another tuner has this one. Close it after a failure too. */
tp_status tp_journal_open(tp_journal *journal, const char *store_path, tp_subject *subject,
                          tp_trial_log *log, tp_error *err);

/* After a failure the journal is no longer kept. */
tp_status tp_journal_append(tp_journal *journal, const tp_subject *subject,
                            const tp_trial_record *record, tp_error *err);

/* Likewise, for one that failed after its trial had passed. */
tp_status tp_journal_disqualify(tp_journal *journal, const tp_subject *subject,
                                const tp_entrant *entrant, tp_error *err);

/* The file stays if it has any trial. */
void tp_journal_close(tp_journal *journal);

/* For when the work is done. `name` is the subject's. */
void tp_journal_remove(const char *store_path, uint64_t name);

#endif
