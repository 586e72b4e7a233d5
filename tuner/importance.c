/* Total effects (Jansen's estimator): the mean squared change in predicted log cost when one
 * parameter of a legal point takes its value from another. A search's own points crowd round the
 * best, so averaging over them instead would credit whatever happened to change together. */
#include "tuner/importance.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "tileprof/plan.h"
#include "tuner/strategies/surrogate.h"

enum { FITTING_STEPS = 20, PROBES = 1000 };

typedef struct {
    int count;
    const tp_point *points[TP_SURROGATE_POINTS];
    double targets[TP_SURROGATE_POINTS];
} evidence;

/* A reservoir sample, since a regular one could fall in step with a grid. */
static void gather(evidence *e, const tp_observation *results, int64_t count)
{
    uint64_t random = 0;
    int64_t seen = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!tp_cost_is_sound(results[i].cost))
            continue;
        int64_t slot = seen < TP_SURROGATE_POINTS ? seen : tp_random_below(&random, seen + 1);
        seen++;
        if (slot < TP_SURROGATE_POINTS) {
            e->points[slot] = &results[i].point;
            e->targets[slot] = log(results[i].cost);
        }
    }
    e->count = (int)tp_min(seen, TP_SURROGATE_POINTS);
}

/* False when they are all the same. */
static bool standardise(evidence *e)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < e->count; i++)
        mean += e->targets[i] / e->count;
    for (int i = 0; i < e->count; i++)
        variance += pow(e->targets[i] - mean, 2) / e->count;
    if (variance < 1e-20)
        return false;
    for (int i = 0; i < e->count; i++)
        e->targets[i] = (e->targets[i] - mean) / sqrt(variance);
    return true;
}

static const char *why_unvaried(const tp_space *space, const evidence *e, int axis)
{
    for (int i = 1; i < e->count; i++)
        if (e->points[i]->place[axis] != e->points[0]->place[axis])
            return NULL;
    return tp_space_axis_length(space, axis) == 1 ? "it has one value"
                                                  : "no two of its values were timed";
}

static void share_out(const tp_space *space, tp_surrogate *surrogate, tp_importance *importance)
{
    int64_t legal_count;
    const tp_point *legal = tp_space_points(space, &legal_count);
    uint64_t random = 0;
    double total = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        const tp_point *base = &legal[tp_random_below(&random, legal_count)];
        const tp_point *donor = &legal[tp_random_below(&random, legal_count)];
        double before = tp_surrogate_glance(surrogate, base).mean;
        for (int axis = 0; axis < tp_space_axis_count(space); axis++) {
            if (importance[axis].why_unknown)
                continue;
            tp_point changed = *base;
            changed.place[axis] = donor->place[axis];
            double effect = pow(tp_surrogate_glance(surrogate, &changed).mean - before, 2);
            importance[axis].share += effect;
            total += effect;
        }
    }
    for (int axis = 0; axis < tp_space_axis_count(space); axis++)
        if (total > 0)
            importance[axis].share /= total;
        else if (!importance[axis].why_unknown)
            importance[axis].why_unknown = "the legal points do not differ in cost";
}

tp_status tp_importance_estimate(const tp_space *space, const tp_observation *results,
                                 int64_t count, tp_importance importance[TP_MAX_AXES],
                                 tp_error *err)
{
    evidence e;
    gather(&e, results, count);
    int axis_count = tp_space_axis_count(space), varied = 0;
    for (int axis = 0; axis < axis_count; axis++) {
        importance[axis] = (tp_importance){.why_unknown = why_unvaried(space, &e, axis)};
        varied += !importance[axis].why_unknown;
    }
    const char *why_unknown = e.count < 2 * varied ? "too few trials passed"
                              : !standardise(&e)   ? "every trial cost the same"
                                                   : NULL;
    for (int axis = 0; axis < axis_count; axis++)
        if (!importance[axis].why_unknown)
            importance[axis].why_unknown = why_unknown;
    if (why_unknown || varied == 0)
        return TP_OK;
    tp_surrogate *surrogate = malloc(tp_surrogate_bytes(space));
    if (!surrogate)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for weighing the parameters");
    tp_surrogate_init(surrogate, space, 0);
    tp_surrogate_fit(surrogate, e.points, e.targets, e.count, FITTING_STEPS);
    share_out(space, surrogate, importance);
    free(surrogate);
    return TP_OK;
}
