/* The best of many brief timings is mostly the luckiest. So the leaders are timed afresh, side by
 * side with the rivals, and only those figures decide and are reported. */
#ifndef TUNER_FINALS_H
#define TUNER_FINALS_H

#include "tuner/trial.h"

typedef struct {
    int count;
    tp_entrant entrants[TP_MAX_ENTRANTS];
} tp_finals;

/* Takes about `seconds` at most, which may be infinite, but never fewer than two samples of the
 * leader and of each rival. Whoever fails is marked in the log. */
tp_status tp_finals_hold(tp_finals *finals, tp_subject *subject, tp_trial_log *log, double seconds,
                         tp_error *err);

/* NULL unless the candidate is there and has not failed. */
tp_entrant *tp_finals_find(tp_finals *finals, const tp_candidate *candidate);

/* The fastest point of the space, or NULL. Among ties it is the one that uses least, so that noise
 * does not pick another each time; but never one that is slower than a default. */
tp_entrant *tp_finals_winner(tp_finals *finals, const tp_subject *subject);

/* Whether the rival was faster than the entrant, which therefore must not be stored. */
bool tp_finals_is_beaten_by(tp_finals *finals, const tp_entrant *entrant, const tp_rival *rival);

#endif
