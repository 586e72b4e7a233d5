/* What a strategy is. Each has a file of its own, and a row in search.c. */
#ifndef TUNER_STRATEGIES_STRATEGY_H
#define TUNER_STRATEGIES_STRATEGY_H

#include "tuner/spaces/point_set.h"
#include "tuner/strategies/search.h"

/* A search so far. */
typedef struct {
    const tp_space *space;
    uint64_t seed;
    const tp_point *legal; /* As tp_space_points gives them. */
    int64_t legal_count;
    tp_point_set tried;
    double *costs; /* Of the tried points; INFINITY for every kind of failure. */
} tp_history;

struct tp_strategy {
    const char *name;
    bool exhaustive; /* With no budget it tries every point. The others stop once gains do. */
    /* Makes its state, which is released with free(). NULL when out of memory. */
    void *(*start)(const tp_history *history);
    /* A legal point that has not been tried; false when it has no more. The history may also have
     * grown by points that it did not propose. */
    bool (*propose)(void *state, const tp_history *history, tp_point *point);
};

extern const tp_strategy tp_strategy_model, tp_strategy_random, tp_strategy_grid;

static inline bool tp_history_has(const tp_history *history, const tp_point *point)
{
    return tp_point_set_find(&history->tried, point) >= 0;
}

#endif
