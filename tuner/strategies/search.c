/* What all strategies share: earlier results, starting points, the budget and when to stop. */
#include "tuner/strategies/strategy.h"

#include <math.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/text.h"
#include "tileprof/plan.h"

static const tp_strategy *const strategies[] = {&tp_strategy_model, &tp_strategy_random,
                                                &tp_strategy_grid};

/* A smaller gain is as likely to be noise, and does not earn the search more time. */
static const double least_gain = 0.01;

const tp_strategy *tp_strategy_at(int index)
{
    return index >= 0 && index < TP_COUNT(strategies) ? strategies[index] : NULL;
}

tp_status tp_strategy_find(const char *name, const tp_strategy **strategy, tp_error *err)
{
    const char *names[TP_COUNT(strategies)];
    for (int i = 0; i < TP_COUNT(strategies); i++)
        names[i] = strategies[i]->name;
    *strategy = tp_strategy_at(tp_name_index(name, names, TP_COUNT(names)));
    if (*strategy)
        return TP_OK;
    tp_error_unknown(err, "strategy", name, names, TP_COUNT(names));
    return TP_ERR_INPUT;
}

const char *tp_strategy_name(const tp_strategy *strategy)
{
    return strategy->name;
}

bool tp_cost_is_sound(double cost)
{
    return isfinite(cost) && cost > 0;
}

typedef struct {
    const tp_search *search;
    const tp_strategy *strategy;
    tp_history history;
    int64_t patience;  /* Trials without a gain that end a search which has no budget. */
    int64_t gained_at; /* The count of trials at the last gain. */
    double cost_to_beat;
} searcher;

/* A search learns about as much from each trial, and has the space's size in bits to find out. */
static int64_t patience_for(tp_census census)
{
    double legal = census.combinations;
    if (census.examined > 0)
        legal *= (double)tp_max(1, census.legal) / (double)census.examined;
    return (int64_t)(4 * log2(fmax(legal, 16)));
}

/* The count of trials at which it will end, unless it gains again. */
static int64_t horizon(const searcher *s, tp_search_end *end)
{
    int64_t last = s->search->budget > 0     ? s->search->budget
                   : s->strategy->exhaustive ? INT64_MAX
                                             : s->gained_at + s->patience;
    *end = s->search->budget > 0 ? TP_SEARCH_BUDGET : TP_SEARCH_SETTLED;
    if (tp_space_census(s->history.space).sampled || last < s->history.legal_count)
        return last;
    *end = TP_SEARCH_EXHAUSTED;
    return s->history.legal_count;
}

static tp_status record(searcher *s, const tp_point *point, double cost, tp_error *err)
{
    tp_history *history = &s->history;
    double *grown = tp_array_extend(history->costs, (size_t)history->tried.count, sizeof *grown);
    if (!grown)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the list of trials");
    history->costs = grown;
    cost = tp_cost_is_sound(cost) ? cost : INFINITY;
    history->costs[history->tried.count] = cost;
    TP_TRY(tp_point_set_add(&history->tried, point, err));
    if (cost < s->cost_to_beat) {
        s->cost_to_beat = cost * (1 - least_gain);
        s->gained_at = history->tried.count;
    }
    return TP_OK;
}

static bool is_open(const tp_history *history, const tp_point *point)
{
    return tp_space_allows(history->space, point, NULL) && !tp_history_has(history, point);
}

static tp_status run(searcher *s, void *state, tp_search_end *end, tp_error *err)
{
    const tp_search *search = s->search;
    tp_history *history = &s->history;
    for (int64_t i = 0; i < search->earlier_count; i++)
        if (is_open(history, &search->earlier[i].point))
            TP_TRY(record(s, &search->earlier[i].point, search->earlier[i].cost, err));
    for (int start = 0;;) {
        int64_t remaining = horizon(s, end) - history->tried.count;
        if (remaining <= 0)
            return TP_OK;
        *end = TP_SEARCH_STOPPED;
        if (search->should_stop && search->should_stop(search->context))
            return TP_OK;
        while (start < search->start_count && !is_open(history, &search->starts[start]))
            start++;
        tp_point point;
        *end = TP_SEARCH_SETTLED; /* A sample has run out. */
        if (start < search->start_count)
            point = search->starts[start];
        else if (!s->strategy->propose(state, history, &point))
            return TP_OK;
        double cost = NAN;
        TP_TRY(search->cost(search->context, &point, remaining - 1, &cost, err));
        TP_TRY(record(s, &point, cost, err));
    }
}

tp_status tp_search_run(const tp_search *search, tp_search_end *end, tp_error *err)
{
    tp_census census = tp_space_census(search->space);
    searcher s = {.search = search,
                  .strategy = search->strategy ? search->strategy : strategies[0],
                  .history = {.space = search->space, .seed = search->seed},
                  .patience = patience_for(census),
                  .cost_to_beat = INFINITY};
    s.history.legal = tp_space_points(search->space, &s.history.legal_count);
    if (s.strategy->exhaustive && census.sampled && search->budget <= 0)
        return tp_fail(err, TP_ERR_LIMIT,
                       "%.3g combinations are too many for the %s strategy to list: give a budget, "
                       "fewer values or another strategy",
                       census.combinations, s.strategy->name);
    tp_search_end ignored;
    void *state = s.strategy->start(&s.history);
    tp_status status = state ? run(&s, state, end ? end : &ignored, err)
                             : tp_fail(err, TP_ERR_MEMORY, "out of memory for the search");
    free(state);
    free(s.history.costs);
    tp_point_set_free(&s.history.tried);
    return status;
}
