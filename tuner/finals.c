#include "tuner/finals.h"

#include <math.h>

#include "tuner/space.h"

enum { QUALIFIERS = 3 };

/* Quick kernels get many samples, and slow ones as many as fit in `most_seconds`. */
typedef struct {
    double least_seconds, most_seconds;
    int wanted_samples, least_samples;
} round_length;

static const round_length heat_length = {
    .least_seconds = 0.15, .most_seconds = 3, .wanted_samples = 9, .least_samples = 3};
static const round_length final_length = {
    .least_seconds = 0.35, .most_seconds = 6, .wanted_samples = 31, .least_samples = 6};

tp_finalist *tp_finals_find(tp_finals *finals, const tp_tiling *tiling)
{
    for (int i = 0; i < finals->count; i++)
        if (tp_tiling_equal(&finals->items[i].plan.tiling, tiling))
            return &finals->items[i];
    return NULL;
}

void tp_finals_add(tp_finals *finals, const tp_plan *plan, bool eligible)
{
    if (!tp_finals_find(finals, &plan->tiling))
        finals->items[finals->count++] = (tp_finalist){.plan = *plan, .eligible = eligible};
}

static tp_status race(tp_finals *field, const tp_trial_log *log, const round_length *length,
                      tp_error *err)
{
    const tp_trial_record *leader;
    if (tp_trial_leaders(log, &leader, 1) == 0)
        return TP_OK; /* Nothing was right, so no time would mean anything. */
    double wanted_seconds = leader->duration_us * 1e-6 * field->count * length->wanted_samples;
    double seconds = fmin(fmax(wanted_seconds, length->least_seconds), length->most_seconds);
    tp_timing_budget budget = {.min_seconds = seconds / 3,
                               .max_seconds = seconds,
                               .precision = 0.005,
                               .min_samples = length->least_samples};
    tp_contender contenders[TP_MAX_FINALISTS] = {0};
    for (int i = 0; i < field->count; i++)
        contenders[i].plan = &field->items[i].plan;
    TP_TRY(log->timer(log->workload, contenders, field->count, &budget, err));
    for (int i = 0; i < field->count; i++) {
        field->items[i].duration = contenders[i].duration;
        field->items[i].eligible &= tp_duration_is_sound(&contenders[i].duration);
    }
    return TP_OK;
}

static tp_finalist *fastest(tp_finals *finals)
{
    tp_finalist *best = NULL;
    for (int i = 0; i < finals->count; i++) {
        tp_finalist *next = &finals->items[i];
        if (next->eligible && (!best || next->duration.median_us < best->duration.median_us))
            best = next;
    }
    return best;
}

tp_status tp_finals_qualify(tp_finals *finals, const tp_trial_log *log, tp_error *err)
{
    const tp_trial_record *leaders[TP_MAX_FINALISTS];
    tp_finals heat = {0};
    for (int i = 0, count = tp_trial_leaders(log, leaders, TP_MAX_FINALISTS); i < count; i++) {
        tp_plan plan;
        TP_TRY(tp_trial_plan(log->workload, &leaders[i]->tiling, &plan, err));
        tp_finals_add(&heat, &plan, true);
    }
    if (heat.count > QUALIFIERS)
        TP_TRY(race(&heat, log, &heat_length, err));
    tp_finalist *next;
    for (int i = 0; i < QUALIFIERS && (next = fastest(&heat)); i++) {
        tp_finals_add(finals, &next->plan, true);
        next->eligible = false;
    }
    return TP_OK;
}

tp_status tp_finals_time(tp_finals *finals, const tp_trial_log *log, tp_error *err)
{
    return race(finals, log, &final_length, err);
}

/* Cores matter most, then their memory; the parameters themselves make the order total. */
static bool uses_less(const tp_plan *a, const tp_plan *b)
{
    int64_t more_cores = tp_min(a->threads, a->tiling.value[TP_BLOCK_DIM]) -
                         tp_min(b->threads, b->tiling.value[TP_BLOCK_DIM]);
    if (more_cores != 0)
        return more_cores < 0;
    if (a->local_bytes != b->local_bytes)
        return a->local_bytes < b->local_bytes;
    if (a->workspace_bytes != b->workspace_bytes)
        return a->workspace_bytes < b->workspace_bytes;
    for (int p = TP_PARAM_COUNT - 1; p >= 0; p--)
        if (a->tiling.value[p] != b->tiling.value[p])
            return a->tiling.value[p] < b->tiling.value[p];
    return false;
}

/* A tie is as wide as the fastest one's interval, within 1% to 3%: on a noisy machine, a wider
 * margin would give away gains that interleaved timing does resolve. */
static double slowest_tie_us(const tp_duration *best)
{
    double width = (best->high_us - best->low_us) / best->median_us;
    return best->median_us * (1 + fmin(fmax(width, 0.01), 0.03));
}

tp_finalist *tp_finals_winner(tp_finals *finals, const tp_tiling *heuristic)
{
    tp_finalist *winner = fastest(finals);
    if (!winner)
        return NULL;
    double limit_us = slowest_tie_us(&winner->duration);
    for (int i = 0; i < finals->count; i++) {
        tp_finalist *next = &finals->items[i];
        if (!next->eligible || next->duration.median_us > limit_us)
            continue;
        if (tp_tiling_equal(&next->plan.tiling, heuristic))
            return next;
        if (uses_less(&next->plan, &winner->plan))
            winner = next;
    }
    return winner;
}
