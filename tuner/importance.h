/* How much each parameter matters, judged from a search's results. */
#ifndef TUNER_IMPORTANCE_H
#define TUNER_IMPORTANCE_H

#include "tuner/strategies/search.h"

typedef struct {
    const char *why_unknown; /* NULL when the rest holds. A static text. */
    /* 0 to 1: its part in the variation of log cost, as a model fitted to the results has it. The
     * known shares sum to 1. */
    double share;
} tp_importance;

/* Fills in one for each axis. Failed points are left out. */
tp_status tp_importance_estimate(const tp_space *space, const tp_observation *results,
                                 int64_t count, tp_importance importance[TP_MAX_AXES],
                                 tp_error *err);

#endif
