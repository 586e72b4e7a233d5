#include "tuner/search.h"

#include <math.h>
#include <stdlib.h>

tp_status tp_search_grid(const tp_search *search, tp_error *err)
{
    const tp_space *space = search->space;
    int64_t remaining = tp_max(tp_min(search->budget, tp_space_size(space)), 1) - 1;
    double cost;
    TP_TRY(search->cost(search->context, &space->start, remaining, &cost, err));
    for (int64_t index = 0; remaining > 0; index++) {
        tp_tiling point = tp_space_point(space, index);
        if (!tp_tiling_equal(&point, &space->start))
            TP_TRY(search->cost(search->context, &point, --remaining, &cost, err));
    }
    return TP_OK;
}

/* A smaller gain is as likely to be noise, and each move costs another round of trials. */
static const double least_gain = 0.02;

typedef struct {
    const tp_search *search;
    tp_tiling *tried;
    int64_t tried_count, limit;
    tp_tiling best;
    double best_cost;
} descent;

static bool was_tried(const descent *d, const tp_tiling *point)
{
    for (int64_t i = 0; i < d->tried_count; i++)
        if (tp_tiling_equal(&d->tried[i], point))
            return true;
    return false;
}

/* The untried points that differ from the best in one parameter: what is left if it never moves. */
static int64_t untried_neighbours(const descent *d)
{
    int64_t count = tp_search_descent_round(d->search->space);
    for (int64_t i = 0; i < d->tried_count; i++) {
        int differences = 0;
        for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
            differences += d->tried[i].value[p] != d->best.value[p];
        count -= differences <= 1;
    }
    return tp_min(count, d->limit - d->tried_count);
}

static tp_status visit(descent *d, const tp_tiling *point, tp_error *err)
{
    if (d->tried_count == d->limit || was_tried(d, point))
        return TP_OK;
    d->tried[d->tried_count++] = *point;
    double cost = NAN;
    TP_TRY(d->search->cost(d->search->context, point, untried_neighbours(d), &cost, err));
    if (cost > 0 && cost < d->best_cost * (1 - least_gain)) {
        d->best = *point;
        d->best_cost = cost;
    }
    return TP_OK;
}

static tp_status descend(descent *d, tp_error *err)
{
    const tp_space *space = d->search->space;
    TP_TRY(visit(d, &space->start, err));
    for (int p = 0; untried_neighbours(d) > 0; p = (p + 1) % TP_PARAM_COUNT)
        for (int i = 0; i < space->axes[p].count; i++) {
            tp_tiling point = d->best;
            point.value[p] = space->axes[p].values[i];
            TP_TRY(visit(d, &point, err));
        }
    return TP_OK;
}

tp_status tp_search_descent(const tp_search *search, tp_error *err)
{
    descent d = {.search = search,
                 .limit = tp_max(tp_min(search->budget, tp_space_size(search->space)), 1),
                 .best = search->space->start,
                 .best_cost = INFINITY};
    d.tried = calloc((size_t)d.limit, sizeof *d.tried);
    if (!d.tried)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the list of trials");
    tp_status status = descend(&d, err);
    free(d.tried);
    return status;
}

int64_t tp_search_descent_round(const tp_space *space)
{
    int64_t count = 1;
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        count += space->axes[p].count - 1;
    return count;
}
