/* The legal points in a random order: a Fisher-Yates shuffle, taken one step at a time. */
#include "tuner/strategies/strategy.h"

#include <stdlib.h>

#include "core/random.h"

typedef struct {
    uint64_t random;
    int64_t left;
    uint32_t undrawn[];
} deck;

static void *start(const tp_history *history)
{
    deck *d = malloc(sizeof *d + (size_t)history->legal_count * sizeof d->undrawn[0]);
    if (!d)
        return NULL;
    *d = (deck){.random = history->seed, .left = history->legal_count};
    for (int64_t i = 0; i < d->left; i++)
        d->undrawn[i] = (uint32_t)i;
    return d;
}

static bool propose(void *state, const tp_history *history, tp_point *point)
{
    for (deck *d = state; d->left > 0;) {
        uint32_t *drawn = &d->undrawn[tp_random_below(&d->random, d->left)];
        *point = history->legal[*drawn];
        *drawn = d->undrawn[--d->left];
        if (!tp_history_has(history, point))
            return true;
    }
    return false;
}

const tp_strategy tp_strategy_random = {.name = "random", .start = start, .propose = propose};
