/* Every legal point, with the last parameter changing fastest. */
#include "tuner/strategies/strategy.h"

#include <stdlib.h>

static void *start(const tp_history *history)
{
    (void)history;
    return calloc(1, sizeof(int64_t));
}

static bool propose(void *state, const tp_history *history, tp_point *point)
{
    for (int64_t *next = state; *next < history->legal_count;) {
        *point = history->legal[(*next)++];
        if (!tp_history_has(history, point))
            return true;
    }
    return false;
}

const tp_strategy tp_strategy_grid = {
    .name = "grid", .exhaustive = true, .start = start, .propose = propose};
