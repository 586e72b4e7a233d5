/* A trial checks one point and times it briefly. */
#ifndef TUNER_TRIAL_H
#define TUNER_TRIAL_H

#include "tuner/subject.h"

typedef struct {
    tp_entrant entrant;
    /* What ranks it while its status is OK. The machine's speed drifts between trials, so where it
     * was timed beside the yardstick, this is its duration at the speed of the yardstick's trial.
     */
    double cost;
} tp_trial_record;

/* Starts zeroed. */
typedef struct {
    tp_trial_record *records; /* In the order tried. */
    int64_t count, capacity;
    /* Places from 1, or 0 while no trial has passed: the first that did, and the cheapest. */
    int64_t yardstick, leader;
} tp_trial_log;

/* Runs one without adding it to the log. A yardstick that fails beside it is marked there. */
tp_status tp_trial_run(tp_subject *subject, tp_trial_log *log, const tp_point *point,
                       tp_trial_record *record, tp_error *err);

tp_status tp_trial_log_add(tp_trial_log *log, const tp_trial_record *record, tp_error *err);

/* Puts a later failure in the record of the entrant's candidate, if it has one. */
void tp_trial_log_disqualify(tp_trial_log *log, const tp_entrant *entrant);

/* Each may return NULL. */
tp_trial_record *tp_trial_log_find(const tp_trial_log *log, const tp_candidate *candidate);
const tp_trial_record *tp_trial_log_leader(const tp_trial_log *log);

/* Puts up to `most` of the cheapest that passed in `leaders`, best first; returns how many. */
int tp_trial_log_leaders(const tp_trial_log *log, const tp_trial_record **leaders, int most);

void tp_trial_log_free(tp_trial_log *log);

/* The subject's race, after which a time that could not be true is a failure. */
tp_status tp_trial_race(tp_subject *subject, tp_entrant *entrants, int count,
                        const tp_timing_budget *budget, tp_error *err);

#endif
