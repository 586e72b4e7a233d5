/* A search decides which points of a space to try. It knows nothing of kernels or clocks. */
#ifndef TUNER_STRATEGIES_SEARCH_H
#define TUNER_STRATEGIES_SEARCH_H

#include "tuner/spaces/space.h"

/* Lower is better. Anything but a positive finite cost is a failure, and ranks last. */
typedef struct {
    tp_point point;
    double cost;
} tp_observation;

bool tp_cost_is_sound(double cost);

typedef struct tp_strategy tp_strategy;

/* The first is the default. NULL past the last. */
const tp_strategy *tp_strategy_at(int index);
tp_status tp_strategy_find(const char *name, const tp_strategy **strategy, tp_error *err);
const char *tp_strategy_name(const tp_strategy *strategy);

typedef struct {
    const tp_space *space;       /* Surveyed. */
    const tp_strategy *strategy; /* NULL: the default. */
    uint64_t seed;
    int64_t budget; /* The most points to try, earlier ones included. 0: the strategy decides. */
    /* Results from before, as in a journal: learnt from, and not tried again. */
    const tp_observation *earlier;
    int64_t earlier_count;
    /* Tried first, in order. Illegal and repeated ones are skipped, here and in `earlier`. */
    const tp_point *starts;
    int start_count;
    /* A failure ends the search. `remaining` guesses how many more points will follow this one. */
    tp_status (*cost)(void *context, const tp_point *point, int64_t remaining, double *cost,
                      tp_error *err);
    /* Asked before each point: a time limit, or Ctrl-C. May be NULL. */
    bool (*should_stop)(void *context);
    void *context;
} tp_search;

typedef enum {
    TP_SEARCH_EXHAUSTED, /* Every legal point was tried. */
    TP_SEARCH_BUDGET,
    TP_SEARCH_SETTLED, /* With no budget, the strategy's own rule ended it. */
    TP_SEARCH_STOPPED, /* By should_stop. */
} tp_search_end;

/* No point is tried twice, and none that is illegal. The caller learns the results through `cost`.
 * The same seed and costs give the same points. `end` may be NULL. */
tp_status tp_search_run(const tp_search *search, tp_search_end *end, tp_error *err);

#endif
