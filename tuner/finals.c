#include "tuner/finals.h"

#include <math.h>

#include "core/clock.h"

enum { QUALIFIERS = 3, FEWEST_SAMPLES = 2 };

/* How far behind the best one may be and still go on: after the trials, and after the heat. */
static const double trial_margin = 1.5, heat_margin = 1.15;

/* Quick subjects get many samples, and slow ones as many as fit in `most_seconds`. */
typedef struct {
    double least_seconds, most_seconds;
    int wanted_samples, least_samples;
} race_length;

static const race_length heat_length = {
    .least_seconds = 0.2, .most_seconds = 3, .wanted_samples = 9, .least_samples = 3};
static const race_length final_length = {
    .least_seconds = 0.4, .most_seconds = 6, .wanted_samples = 31, .least_samples = 6};

static bool has(const tp_finals *field, const tp_candidate *candidate, int *place)
{
    for (*place = 0; *place < field->count; ++*place)
        if (tp_candidate_equal(&field->entrants[*place].candidate, candidate))
            return true;
    return false;
}

tp_entrant *tp_finals_find(tp_finals *finals, const tp_candidate *candidate)
{
    int place;
    return has(finals, candidate, &place) && finals->entrants[place].status == TP_TRIAL_OK
               ? &finals->entrants[place]
               : NULL;
}

static void enter(tp_finals *field, const tp_entrant *entrant)
{
    int place;
    if (entrant->status == TP_TRIAL_OK && !has(field, &entrant->candidate, &place))
        field->entrants[field->count++] = *entrant;
}

static double round_seconds(const tp_finals *field)
{
    double seconds = 0;
    for (int i = 0; i < field->count; i++)
        seconds += field->entrants[i].sample_seconds;
    return seconds;
}

static tp_status race(tp_finals *field, tp_subject *subject, tp_trial_log *log,
                      const race_length *length, double seconds_left, tp_error *err)
{
    const double round = round_seconds(field);
    double seconds = fmin(fmax(round * length->wanted_samples, length->least_seconds),
                          fmin(length->most_seconds, seconds_left));
    double samples = fmax(FEWEST_SAMPLES, fmin(length->least_samples, seconds_left / round));
    const tp_timing_budget budget = {.min_seconds = seconds / 3,
                                     .max_seconds = seconds,
                                     .precision = 0.005,
                                     .min_samples = (int)samples};
    TP_TRY(tp_trial_race(subject, field->entrants, field->count, &budget, err));
    for (int i = 0; i < field->count; i++)
        if (field->entrants[i].status != TP_TRIAL_OK)
            tp_trial_log_disqualify(log, &field->entrants[i]);
    return TP_OK;
}

static bool may_win(const tp_entrant *entrant)
{
    return entrant->status == TP_TRIAL_OK && !entrant->candidate.outsider;
}

static tp_entrant *fastest(tp_finals *field)
{
    tp_entrant *best = NULL;
    for (tp_entrant *next = field->entrants; next < field->entrants + field->count; next++)
        if (may_win(next) && (!best || next->duration.median_us < best->duration.median_us))
            best = next;
    return best;
}

static bool uses_less(const tp_subject *subject, const tp_candidate *a, const tp_candidate *b)
{
    if (subject->kind->uses_less)
        return subject->kind->uses_less(subject, a, b);
    for (int axis = 0; axis < tp_space_axis_count(subject->space); axis++) {
        int order = tp_value_compare(tp_space_value(subject->space, axis, a->point.place[axis]),
                                     tp_space_value(subject->space, axis, b->point.place[axis]));
        if (order != 0)
            return order < 0;
    }
    return false;
}

/* A tie is as wide as the fastest one's interval, within 1% to 3%: on a noisy machine, a wider
 * margin would give away gains that interleaved timing does resolve. Costs that never vary tie only
 * when they are equal. */
static double slowest_tie(const tp_duration *best)
{
    double width = (best->high_us - best->low_us) / best->median_us;
    return best->median_us * (1 + (width > 0 ? fmin(fmax(width, 0.01), 0.03) : 0));
}

bool tp_finals_is_beaten_by(tp_finals *finals, const tp_entrant *entrant, const tp_rival *rival)
{
    /* A stored point of the space competes as any other does, so it may lose a tie. */
    const tp_entrant *other = tp_finals_find(finals, &rival->candidate);
    return other && (rival->is_default || rival->candidate.outsider) &&
           other->duration.median_us < entrant->duration.median_us;
}

tp_entrant *tp_finals_winner(tp_finals *finals, const tp_subject *subject)
{
    tp_entrant *winner = fastest(finals);
    if (!winner)
        return NULL;
    const double limit = slowest_tie(&winner->duration);
    for (tp_entrant *next = finals->entrants; next < finals->entrants + finals->count; next++) {
        bool ties = may_win(next) && next->duration.median_us <= limit;
        for (int i = 0; i < subject->rival_count; i++)
            ties = ties && !tp_finals_is_beaten_by(finals, next, &subject->rivals[i]);
        if (ties && uses_less(subject, &next->candidate, &winner->candidate))
            winner = next;
    }
    return winner;
}

/* Of the trials that equal the best, the one that uses least, however many they are. */
static const tp_trial_record *leanest_leader(const tp_subject *subject, const tp_trial_log *log)
{
    const tp_trial_record *leanest = tp_trial_log_leader(log);
    for (const tp_trial_record *next = log->records; next < log->records + log->count; next++)
        if (next->entrant.status == TP_TRIAL_OK && next->cost == leanest->cost &&
            uses_less(subject, &next->entrant.candidate, &leanest->entrant.candidate))
            leanest = next;
    return leanest;
}

static tp_finals gather_leaders(const tp_subject *subject, const tp_trial_log *log)
{
    const tp_trial_record *leaders[TP_MAX_ENTRANTS];
    const int count = tp_trial_log_leaders(log, leaders, TP_MAX_ENTRANTS);
    tp_finals field = {0};
    enter(&field, &leanest_leader(subject, log)->entrant);
    for (int i = 0; i < count && field.count < TP_MAX_ENTRANTS; i++)
        if (i < QUALIFIERS || leaders[i]->cost <= trial_margin * leaders[0]->cost)
            enter(&field, &leaders[i]->entrant);
    return field;
}

/* The heat's own winner goes on, and then the fastest of those that are not clearly behind. */
static void promote(tp_finals *heat, const tp_subject *subject, tp_finals *finals)
{
    tp_entrant *next = tp_finals_winner(heat, subject);
    const double limit = next ? heat_margin * next->duration.median_us : 0;
    for (; next && next->duration.median_us <= limit && finals->count < QUALIFIERS;
         next = fastest(heat)) {
        enter(finals, next);
        *next = heat->entrants[--heat->count];
    }
}

static tp_status qualify(tp_finals *finals, tp_subject *subject, tp_trial_log *log, double seconds,
                         tp_error *err)
{
    while (finals->count == 0 && tp_trial_log_leader(log)) {
        tp_finals heat = gather_leaders(subject, log);
        if (heat.count > QUALIFIERS &&
            round_seconds(&heat) * heat_length.least_samples < seconds / 3) {
            TP_TRY(race(&heat, subject, log, &heat_length, seconds / 3, err));
            promote(&heat, subject, finals);
            continue;
        }
        *finals = heat;
        finals->count = (int)tp_min(heat.count, QUALIFIERS);
        while (finals->count > 1 && round_seconds(finals) * final_length.least_samples > seconds)
            finals->count--;
    }
    return TP_OK;
}

/* One that is wrong stays out, however fast. */
static tp_status enter_rival(tp_finals *finals, tp_subject *subject, const tp_trial_log *log,
                             const tp_rival *rival, tp_error *err)
{
    const tp_trial_record *tried = tp_trial_log_find(log, &rival->candidate);
    tp_entrant entrant = {.candidate = rival->candidate,
                          .sample_seconds = finals->entrants[0].sample_seconds};
    tp_check check;
    if (!tried && !tp_finals_find(finals, &rival->candidate))
        TP_TRY(subject->kind->check(subject, &entrant, false, &check, err));
    if (tried || entrant.unitless == finals->entrants[0].unitless)
        enter(finals, tried ? &tried->entrant : &entrant);
    return TP_OK;
}

tp_status tp_finals_hold(tp_finals *finals, tp_subject *subject, tp_trial_log *log, double seconds,
                         tp_error *err)
{
    const int64_t start_ns = tp_clock_ns();
    *finals = (tp_finals){0};
    TP_TRY(qualify(finals, subject, log, seconds, err));
    if (finals->count == 0)
        return TP_OK;
    for (int i = 0; i < subject->rival_count; i++)
        TP_TRY(enter_rival(finals, subject, log, &subject->rivals[i], err));
    seconds -= (double)(tp_clock_ns() - start_ns) / 1e9;
    return race(finals, subject, log, &final_length, fmax(0, seconds), err);
}
