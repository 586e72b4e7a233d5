/* Bayesian optimisation: fit a surrogate to the results, and try the point with the greatest
 * expected improvement. The surrogate sees ranks, so neither outliers nor failures distort it. */
#include "tuner/strategies/strategy.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "tileprof/plan.h"
#include "tuner/spaces/inside.h"
#include "tuner/strategies/surrogate.h"

/* Hardware is built of powers of two, so other sizes start at a disadvantage, in normal scores. */
static const double usual_penalty = 0.2;

/* In normal scores too. Without it, the sure but tiny gains from changing a parameter that does not
 * matter would outbid every real chance. */
static const double least_gain = 0.3;

enum {
    OPENING_POINTS = 6,
    OPENING_DRAWS = 8,
    /* These bound a proposal's work, whatever the size of the space or the length of the search. */
    SCAN_EFFORT = 150000, /* Scanned points times fitted points. */
    LEADERS = 4,          /* The best results, whose neighbours are always considered. */
    CLIMBS = 4,
    LONG_AXIS = 48,
    USUAL_AXES = 7,
};

typedef struct {
    tp_surrogate *surrogate; /* It follows this in memory. */
    const tp_history *history;
    uint64_t random;
    int64_t fitted_count; /* Of the history, when the weights last moved. */
    double best_target;
    tp_point choice;
    double choice_gain; /* Negative while there is none. */
} __attribute__((aligned(16))) modeller;

static void *start(const tp_history *history)
{
    modeller *m = malloc(sizeof *m + tp_surrogate_bytes(history->space));
    if (!m)
        return NULL;
    *m = (modeller){.surrogate = (tp_surrogate *)(m + 1), .history = history};
    tp_surrogate_init(m->surrogate, history->space, usual_penalty);
    return m;
}

static double normal_below(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

static double normal_density(double z)
{
    return exp(-z * z / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
}

/* Newton's method from 0 never overshoots here. */
static double normal_quantile(double probability)
{
    double z = 0;
    for (int step = 0; step < 10; step++)
        z -= (normal_below(z) - probability) / normal_density(z);
    return z;
}

typedef struct {
    int count;
    int64_t trials[TP_SURROGATE_POINTS]; /* Cheapest first. */
} selection;

static void insert(selection *chosen, int limit, const double *costs, int64_t trial)
{
    if (chosen->count == limit && costs[trial] >= costs[chosen->trials[limit - 1]])
        return;
    int place = chosen->count < limit ? chosen->count++ : limit - 1;
    for (; place > 0 && costs[chosen->trials[place - 1]] > costs[trial]; place--)
        chosen->trials[place] = chosen->trials[place - 1];
    chosen->trials[place] = trial;
}

/* All of a short history. Of a long one: the latest, which keep the search from circling; an even
 * spread of the rest, which remembers the bad regions; and the best. */
static selection select_trials(const tp_history *history, int64_t count)
{
    enum { LATEST = TP_SURROGATE_POINTS / 4, SPREAD = TP_SURROGATE_POINTS / 4 };
    int64_t older = tp_max(0, count - LATEST), stride = tp_max(1, tp_ceil_div(older, SPREAD));
    int room = TP_SURROGATE_POINTS - (int)(count - older + tp_ceil_div(older, stride));
    selection chosen = {0};
    for (int64_t trial = 0; trial < older; trial++)
        if (trial % stride != 0)
            insert(&chosen, room, history->costs, trial);
    for (int64_t trial = 0; trial < count; trial++)
        if (trial >= older || trial % stride == 0)
            insert(&chosen, TP_SURROGATE_POINTS, history->costs, trial);
    return chosen;
}

/* The targets are the normal scores of the ranks; equal costs share one. */
static selection fit(modeller *m, int64_t count)
{
    const tp_history *history = m->history;
    selection chosen = select_trials(history, count);
    const tp_point *points[TP_SURROGATE_POINTS];
    double targets[TP_SURROGATE_POINTS];
    for (int first = 0, end = 0; first < chosen.count; first = end) {
        while (end < chosen.count &&
               history->costs[chosen.trials[end]] == history->costs[chosen.trials[first]])
            end++;
        double score = normal_quantile((first + end) / 2.0 / chosen.count);
        for (int i = first; i < end; i++) {
            points[i] = &history->tried.points[chosen.trials[i]];
            targets[i] = score;
        }
        m->best_target = first == 0 ? score : m->best_target;
    }
    tp_surrogate_fit(m->surrogate, points, targets, chosen.count,
                     chosen.count > TP_SURROGATE_POINTS / 2 ? 1 : 3);
    return chosen;
}

static double expected_gain(const modeller *m, tp_belief belief)
{
    double margin = m->best_target - least_gain - belief.mean, z = margin / belief.deviation;
    return fmax(0, margin * normal_below(z) + belief.deviation * normal_density(z));
}

/* The cheap tests come first: most points fail on the bound alone. */
static void consider(modeller *m, const tp_point *point)
{
    tp_belief belief = tp_surrogate_glance(m->surrogate, point);
    if (expected_gain(m, belief) <= m->choice_gain)
        return;
    belief.deviation = tp_surrogate_deviation(m->surrogate);
    double gain = expected_gain(m, belief);
    if (gain > m->choice_gain && !tp_history_has(m->history, point) &&
        tp_space_allows(m->history->space, point, NULL)) {
        m->choice = *point;
        m->choice_gain = gain;
    }
}

static void consider_rank(modeller *m, tp_point point, int axis, int64_t rank)
{
    const tp_axis *values = &m->history->space->axes[axis];
    if (rank < 0 || rank >= values->length)
        return;
    point.place[axis] = tp_axis_ranked(values, rank);
    consider(m, &point);
}

/* Every other value of a short axis. Of a long one, some at every distance, and the powers of two.
 */
static void consider_neighbours(modeller *m, tp_point centre)
{
    const tp_space *space = m->history->space;
    for (int axis = 0; axis < space->axis_count; axis++) {
        const tp_axis *values = &space->axes[axis];
        bool is_long = values->length > LONG_AXIS;
        int64_t own = tp_axis_rank(values, tp_axis_value(values, centre.place[axis]));
        for (int64_t reach = 1; reach < values->length; reach += is_long ? reach : 1) {
            consider_rank(m, centre, axis, own - reach);
            consider_rank(m, centre, axis, own + reach);
        }
        for (int64_t power = 0, last = -1; is_long && power < 63; power++) {
            int64_t rank = tp_axis_rank(
                values, (tp_value){.kind = TP_VALUE_INT, .whole = INT64_C(1) << power});
            if (rank != last)
                consider_rank(m, centre, axis, rank);
            last = rank;
        }
    }
}

static void scan(modeller *m, int fitted_count)
{
    const tp_history *history = m->history;
    /* Many axes leave less time after the fit, and long ones miss the surrogate's cache. */
    double burden = pow(fmax(1, (double)history->space->axis_count / USUAL_AXES), 2);
    for (int axis = 0; axis < history->space->axis_count; axis++)
        burden += history->space->axes[axis].length > LONG_AXIS ? 4 : 0;
    int64_t count = (int64_t)(SCAN_EFFORT / burden / fitted_count);
    bool all = history->legal_count <= count;
    for (int64_t i = 0; i < tp_min(count, history->legal_count); i++)
        consider(m, &history->legal[all ? i : tp_random_below(&m->random, history->legal_count)]);
}

static bool draw_untried(modeller *m, tp_point *point)
{
    const tp_history *history = m->history;
    int64_t first = tp_random_below(&m->random, history->legal_count);
    for (int64_t i = 0; i < history->legal_count; i++) {
        *point = history->legal[(first + i) % history->legal_count];
        if (!tp_history_has(history, point))
            return true;
    }
    return false;
}

/* The shortest history that is worth fitting: longer than any if all costs so far are equal. */
static int64_t first_fit(const tp_history *history)
{
    int64_t same = 1;
    while (same < history->tried.count && history->costs[same] == history->costs[0])
        same++;
    return tp_max(OPENING_POINTS, same + 1);
}

/* Of a few random points, the one with the most powers of two. */
static bool draw_opening(modeller *m, tp_point *point)
{
    const tp_space *space = m->history->space;
    if (!draw_untried(m, point))
        return false;
    tp_point other;
    for (int i = 1; i < OPENING_DRAWS && draw_untried(m, &other); i++)
        if (tp_point_irregularity(space, &other) < tp_point_irregularity(space, point))
            *point = other;
    return true;
}

static bool propose(void *state, const tp_history *history, tp_point *point)
{
    modeller *m = state;
    /* Each proposal has its own random numbers, so a resumed search draws the same ones. */
    m->random = history->seed;
    m->random = tp_random_next(&m->random) + (uint64_t)history->tried.count;
    m->random = tp_random_next(&m->random);
    int64_t count = history->tried.count, first = first_fit(history);
    if (count < first)
        return draw_opening(m, point);
    /* A resumed search goes through the fits that it missed, and so has the same weights. */
    first = tp_max(first, tp_max(m->fitted_count + 1, count - TP_SURROGATE_POINTS));
    for (int64_t missed = first; missed < count; missed++)
        fit(m, missed);
    selection chosen = fit(m, count);
    m->fitted_count = count;
    m->choice_gain = -1;
    for (int i = 0; i < tp_min(LEADERS, chosen.count); i++)
        consider_neighbours(m, history->tried.points[chosen.trials[i]]);
    scan(m, chosen.count);
    double reached = -1;
    for (int i = 0; i < CLIMBS && m->choice_gain > reached; i++) {
        reached = m->choice_gain;
        consider_neighbours(m, m->choice);
    }
    *point = m->choice;
    return m->choice_gain >= 0 || draw_untried(m, point);
}

const tp_strategy tp_strategy_model = {.name = "model", .start = start, .propose = propose};
