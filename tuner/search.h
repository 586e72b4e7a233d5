/* Replaced by tuner/strategies/search.h. */
/* Strategies decide which points of a space to try. They know nothing of kernels or clocks. */
#ifndef TUNER_SEARCH_H
#define TUNER_SEARCH_H

#include "tuner/space.h"

typedef struct {
    const tp_space *space;
    int64_t budget; /* The most points to try; the start is tried whatever this is. */
    /* Lower is better. Anything but a positive finite cost marks a point that cannot win, and a
     * failure ends the search. `remaining` guesses how many more points will follow this one. */
    tp_status (*cost)(void *context, const tp_tiling *point, int64_t remaining, double *cost,
                      tp_error *err);
    void *context;
} tp_search;

/* Tries the space's start first, and no point twice. The caller learns all through `cost`. */
typedef tp_status (*tp_strategy)(const tp_search *search, tp_error *err);

/* Every point. */
tp_status tp_search_grid(const tp_search *search, tp_error *err);

/* From the start, every value of one parameter at a time, until none of them improves. */
tp_status tp_search_descent(const tp_search *search, tp_error *err);

/* The points that a descent needs to see every value of every parameter once. */
int64_t tp_search_descent_round(const tp_space *space);

#endif
