/* Two points correlate by exp(-d), where d sums weighted differences between the traits of their
 * values. A weight is the product of a factor for its axis, one for its trait and one of its own,
 * so that a few results can say "this axis matters" or "powers of two matter here". The factors are
 * those most probable given the results, under log-normal priors. */
#include "tuner/strategies/surrogate.h"

#include <math.h>
#include <string.h>

#include "tuner/spaces/inside.h"

enum { POINTS = TP_SURROGATE_POINTS, CACHED_PLACES = 64, LANES = 4 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));

typedef union {
    float each[POINTS];
    lanes group[POINTS / LANES];
} row;

enum { IDENTITY, MAGNITUDE, POWER_OF_TWO, TRAITS };

/* Before any result. They are small, so that parameters start out acting almost independently. */
static const double usual_weights[TRAITS] = {0.03, 0.2, 0.05}, usual_noise = 0.003;

/* Two values picked from a scale lie about this share of it apart; so do an axis's only two. */
static const double pair_distance = 0.4;

/* The priors' standard deviations: of the factors' logarithms, and of the level and the penalty. */
static const double axis_spread = 0.7, trait_spread = 0.7, own_spread = 0.7, noise_spread = 1;
static const double level_spread = 1, penalty_spread = 0.2;

typedef struct {
    double of[TRAITS];
} traits;

/* A factor's logarithm, in standard deviations of its prior, and its last move. */
typedef struct {
    double value, slope, stride;
} factor;

typedef struct {
    int index; /* In the space. */
    bool numeric;
    double least, span; /* On its scale. */
    double shift;       /* The scale is log(value + shift), or the value itself if this is NaN. */
    factor relevance, own[TRAITS];
    double weights[TRAITS];
    traits fitted[POINTS];
    /* A value's correlations with the fitted points. Slot place % CACHED_PLACES holds place + 1. */
    uint32_t cached_places[CACHED_PLACES];
    row cached[CACHED_PLACES];
} modelled_axis;

struct tp_surrogate {
    const tp_space *space;
    int count, axis_count;
    factor shared[TRAITS], noisiness;
    double noise, variance;
    /* The mean, before the results nearby are heard: the level, plus a penalty for each value that
     * is no power of two. */
    double level, penalty, usual_penalty;
    double irregularity[POINTS];
    double correlation[POINTS][POINTS]; /* Below the diagonal. */
    double cholesky[POINTS][POINTS];
    double whitener[POINTS][POINTS]; /* Row i is column i of the Cholesky factor's inverse. */
    double coefficients[POINTS];
    row quick_whitener[POINTS], quick_coefficients, glanced;
    modelled_axis axes[]; /* Those with more than one value. */
};

static double number_of(tp_value value)
{
    return value.kind == TP_VALUE_INT ? (double)value.whole : value.real;
}

static double on_scale(const modelled_axis *axis, tp_value value)
{
    return isnan(axis->shift) ? number_of(value) / 2 : log(number_of(value) + axis->shift);
}

static bool is_irregular(tp_value value)
{
    return value.kind == TP_VALUE_INT && value.whole > 0 && (value.whole & (value.whole - 1));
}

int tp_point_irregularity(const tp_space *space, const tp_point *point)
{
    int count = 0;
    for (int axis = 0; axis < space->axis_count; axis++)
        count += space->axes[axis].length > 1 &&
                 is_irregular(tp_axis_value(&space->axes[axis], point->place[axis]));
    return count;
}

static traits traits_of(const tp_surrogate *s, const modelled_axis *axis, uint32_t place)
{
    traits t = {.of[IDENTITY] = place};
    const tp_axis *values = &s->space->axes[axis->index];
    tp_value value = tp_axis_value(values, place);
    if (values->length == 2) {
        t.of[MAGNITUDE] = pair_distance * place;
    } else if (axis->numeric) {
        t.of[MAGNITUDE] = (on_scale(axis, value) - axis->least) / axis->span;
        t.of[POWER_OF_TWO] = is_irregular(value);
    }
    return t;
}

static traits differences(const traits *a, const traits *b)
{
    traits d;
    for (int t = 0; t < TRAITS; t++)
        d.of[t] = fabs(a->of[t] - b->of[t]);
    d.of[IDENTITY] = d.of[IDENTITY] != 0;
    return d;
}

static double distance(const modelled_axis *axis, const traits *a, const traits *b)
{
    traits d = differences(a, b);
    double sum = 0;
    for (int t = 0; t < TRAITS; t++)
        sum += axis->weights[t] * d.of[t];
    return sum;
}

size_t tp_surrogate_bytes(const tp_space *space)
{
    return sizeof(tp_surrogate) + (size_t)space->axis_count * sizeof(modelled_axis);
}

void tp_surrogate_init(tp_surrogate *surrogate, const tp_space *space, double usual_penalty)
{
    memset(surrogate, 0, tp_surrogate_bytes(space));
    surrogate->space = space;
    surrogate->usual_penalty = usual_penalty;
    for (int i = 0; i < space->axis_count; i++) {
        const tp_axis *values = &space->axes[i];
        if (values->length == 1)
            continue;
        modelled_axis *axis = &surrogate->axes[surrogate->axis_count++];
        tp_value least = tp_axis_value(values, tp_axis_ranked(values, 0));
        tp_value most = tp_axis_value(values, tp_axis_ranked(values, values->length - 1));
        axis->index = i;
        if (most.kind == TP_VALUE_TEXT)
            continue;
        double second = number_of(tp_axis_value(values, tp_axis_ranked(values, 1)));
        axis->shift = number_of(least) > 0 ? 0 : number_of(least) == 0 ? second : NAN;
        axis->least = on_scale(axis, least);
        axis->span = on_scale(axis, most) - axis->least;
        axis->numeric = axis->span > 0 && isfinite(axis->span);
    }
}

static double dot(const double *a, const double *b, int count)
{
    double sums[LANES] = {0};
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void correlate(tp_surrogate *s)
{
    s->noise = usual_noise * exp(noise_spread * s->noisiness.value);
    for (int a = 0; a < s->axis_count; a++) {
        modelled_axis *axis = &s->axes[a];
        for (int t = 0; t < TRAITS; t++)
            axis->weights[t] = usual_weights[t] * exp(axis_spread * axis->relevance.value +
                                                      trait_spread * s->shared[t].value +
                                                      own_spread * axis->own[t].value);
    }
    for (int i = 0; i < s->count; i++)
        for (int j = 0; j < i; j++) {
            double sum = 0;
            for (const modelled_axis *axis = s->axes; axis < s->axes + s->axis_count; axis++)
                sum += distance(axis, &axis->fitted[i], &axis->fitted[j]);
            s->correlation[i][j] = exp(-sum);
        }
}

/* The noise on the diagonal keeps every pivot well above 0. */
static void factorise(tp_surrogate *s)
{
    for (int i = 0; i < s->count; i++) {
        double *lower = s->cholesky[i];
        for (int j = 0; j < i; j++)
            lower[j] = (s->correlation[i][j] - dot(lower, s->cholesky[j], j)) / s->cholesky[j][j];
        lower[i] = sqrt(1 + s->noise - dot(lower, lower, i));
        for (int j = 0; j < i; j++)
            s->whitener[j][i] = -dot(lower + j, s->whitener[j] + j, i - j) / lower[i];
        s->whitener[i][i] = 1 / lower[i];
    }
}

/* The level, the penalty and the variance that suit the correlations best have closed forms. */
static void solve(tp_surrogate *s, const double *targets)
{
    double white[POINTS] = {0}, ones[POINTS] = {0}, odd[POINTS] = {0};
    int n = s->count;
    for (int i = 0; i < n; i++) {
        const double *lower = s->cholesky[i];
        double rest = targets[i] - s->usual_penalty * s->irregularity[i];
        white[i] = (rest - dot(lower, white, i)) / lower[i];
        ones[i] = (1 - dot(lower, ones, i)) / lower[i];
        odd[i] = (s->irregularity[i] - dot(lower, odd, i)) / lower[i];
    }
    double a = dot(ones, ones, n) + 1 / pow(level_spread, 2), b = dot(ones, odd, n);
    double d = dot(odd, odd, n) + 1 / pow(penalty_spread, 2);
    double by_ones = dot(ones, white, n), by_odd = dot(odd, white, n);
    double surprise = (a * by_odd - b * by_ones) / (a * d - b * b);
    s->level = (by_ones - b * surprise) / a;
    s->penalty = s->usual_penalty + surprise;
    for (int i = 0; i < n; i++)
        white[i] -= s->level * ones[i] + surprise * odd[i];
    /* As if a few more results had shown a variance of 1. */
    const double prior_results = 4;
    s->variance = (dot(white, white, n) + prior_results) / (n + prior_results);
    for (int i = 0; i < n; i++)
        s->coefficients[i] = dot(s->whitener[i] + i, white + i, n - i);
}

/* Resilient propagation: only the slope's sign counts, so no step can run away. */
static void climb(factor *f, double likelihood_slope)
{
    const double least_stride = 0.05, longest_stride = 0.5, farthest = 4;
    double slope = likelihood_slope - f->value;
    f->stride *= slope * f->slope > 0 ? 1.3 : 0.5;
    f->stride = fmin(fmax(f->stride, least_stride), longest_stride);
    f->value = fmin(fmax(f->value + copysign(f->stride, slope), -farthest), farthest);
    f->slope = slope;
}

static void improve_weights(tp_surrogate *s)
{
    double slopes[TP_MAX_AXES][TRAITS] = {0}, shared[TRAITS] = {0}, noise_slope = 0;
    for (int i = 0; i < s->count; i++)
        for (int j = 0; j <= i; j++) {
            /* Of the log marginal likelihood, by this pair's covariance. */
            double slope = s->coefficients[i] * s->coefficients[j] / s->variance -
                           dot(s->whitener[i] + i, s->whitener[j] + i, s->count - i);
            noise_slope += i == j ? slope / 2 * s->noise : 0;
            for (int a = 0; j < i && a < s->axis_count; a++) {
                traits d = differences(&s->axes[a].fitted[i], &s->axes[a].fitted[j]);
                for (int t = 0; t < TRAITS; t++)
                    slopes[a][t] -= slope * s->correlation[i][j] * d.of[t];
            }
        }
    for (int a = 0; a < s->axis_count; a++) {
        modelled_axis *axis = &s->axes[a];
        double relevance = 0;
        for (int t = 0; t < TRAITS; t++) {
            double slope = slopes[a][t] * axis->weights[t];
            climb(&axis->own[t], own_spread * slope);
            relevance += slope;
            shared[t] += slope;
        }
        climb(&axis->relevance, axis_spread * relevance);
    }
    for (int t = 0; t < TRAITS; t++)
        climb(&s->shared[t], trait_spread * shared[t]);
    climb(&s->noisiness, noise_spread * noise_slope);
}

void tp_surrogate_fit(tp_surrogate *surrogate, const tp_point *const *points, const double *targets,
                      int count, int steps)
{
    tp_surrogate *s = surrogate;
    s->count = count;
    for (int i = 0; i < count; i++)
        s->irregularity[i] = tp_point_irregularity(s->space, points[i]);
    for (modelled_axis *axis = s->axes; axis < s->axes + s->axis_count; axis++) {
        memset(axis->cached_places, 0, sizeof axis->cached_places);
        for (int i = 0; i < count; i++)
            axis->fitted[i] = traits_of(s, axis, points[i]->place[axis->index]);
    }
    for (int step = 0; step <= steps; step++) {
        if (step > 0)
            improve_weights(s);
        correlate(s);
        factorise(s);
        solve(s, targets);
    }
    s->quick_coefficients = (row){0};
    for (int i = 0; i < count; i++) {
        s->quick_coefficients.each[i] = (float)s->coefficients[i];
        s->quick_whitener[i] = (row){0};
        for (int j = 0; j <= i; j++)
            s->quick_whitener[i].each[j] = (float)s->whitener[j][i];
    }
}

static const row *correlations_of(const tp_surrogate *s, modelled_axis *axis, uint32_t place)
{
    row *cached = &axis->cached[place % CACHED_PLACES];
    if (axis->cached_places[place % CACHED_PLACES] != place + 1) {
        axis->cached_places[place % CACHED_PLACES] = place + 1;
        traits own = traits_of(s, axis, place);
        *cached = (row){0};
        for (int i = 0; i < s->count; i++)
            cached->each[i] = expf((float)-distance(axis, &own, &axis->fitted[i]));
    }
    return cached;
}

static double quick_dot(const row *a, const row *b, int count)
{
    lanes sum = {0};
    for (int g = 0; g * LANES < count; g++)
        sum += a->group[g] * b->group[g];
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

static double deviation_given(const tp_surrogate *s, double explained)
{
    const double least_unexplained = 1e-6;
    return sqrt(s->variance *
                (explained < 1 ? 1 - explained + least_unexplained : least_unexplained));
}

tp_belief tp_surrogate_glance(tp_surrogate *surrogate, const tp_point *point)
{
    tp_surrogate *s = surrogate;
    s->glanced = *correlations_of(s, s->axes, point->place[s->axes->index]);
    for (modelled_axis *axis = s->axes + 1; axis < s->axes + s->axis_count; axis++) {
        const row *next = correlations_of(s, axis, point->place[axis->index]);
        for (int g = 0; g * LANES < s->count; g++)
            s->glanced.group[g] *= next->group[g];
    }
    /* All the fitted points together explain at least as much as the closest does alone. */
    float closest = 0;
    for (int i = 0; i < s->count; i++)
        closest = s->glanced.each[i] > closest ? s->glanced.each[i] : closest;
    double trend = s->level + s->penalty * tp_point_irregularity(s->space, point);
    return (tp_belief){.mean = trend + quick_dot(&s->glanced, &s->quick_coefficients, s->count),
                       .deviation = deviation_given(s, closest * closest / (1 + s->noise))};
}

double tp_surrogate_deviation(const tp_surrogate *surrogate)
{
    double explained = 0;
    for (int i = 0; i < surrogate->count; i++) {
        double part = quick_dot(&surrogate->quick_whitener[i], &surrogate->glanced, i + 1);
        explained += part * part;
    }
    return deviation_given(surrogate, explained);
}
