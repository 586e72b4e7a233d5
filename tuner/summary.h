/* Turns what a search did into the part of a run that views and exports show. */
#ifndef TUNER_SUMMARY_H
#define TUNER_SUMMARY_H

#include "tuner/strategies/search.h"
#include "tuner/trial.h"

/* The log as strategies take it. The caller frees `*results`. */
tp_status tp_summary_results(const tp_trial_log *log, tp_observation **results, tp_error *err);

/* The trials, the rejected candidates and the parameters' weights. */
tp_status tp_summary_fill(tp_tuning *tuning, const tp_subject *subject, const tp_trial_log *log,
                          tp_error *err);

#endif
