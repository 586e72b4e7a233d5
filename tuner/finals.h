/* The best of many brief timings is mostly the luckiest. So the leaders are timed afresh, side by
 * side, and only those figures decide and are reported. */
#ifndef TUNER_FINALS_H
#define TUNER_FINALS_H

#include "tuner/trial.h"

enum { TP_MAX_FINALISTS = 8 };

typedef struct {
    tp_plan plan;
    bool eligible; /* Otherwise it is there only to be compared with. */
    tp_duration duration;
} tp_finalist;

typedef struct {
    int count;
    tp_finalist items[TP_MAX_FINALISTS];
} tp_finals;

/* NULL when the tiling is not there. */
tp_finalist *tp_finals_find(tp_finals *finals, const tp_tiling *tiling);

/* Does nothing if the plan's tiling is there already. */
void tp_finals_add(tp_finals *finals, const tp_plan *plan, bool eligible);

/* Times the log's leaders in a heat, and adds the fastest three. */
tp_status tp_finals_qualify(tp_finals *finals, const tp_trial_log *log, tp_error *err);

tp_status tp_finals_time(tp_finals *finals, const tp_trial_log *log, tp_error *err);

/* The fastest eligible finalist, or NULL. Among ties it is the heuristic, or else the one that uses
 * the least, so that noise does not pick another winner each time. */
tp_finalist *tp_finals_winner(tp_finals *finals, const tp_tiling *heuristic);

#endif
