#include "tuner/trial.h"

#include <stdlib.h>

#include "tuner/strategies/search.h"

/* A glance is enough to drop a clear loser. The rest get a closer look; the finals part them. */
static const tp_timing_budget glance = {.max_seconds = 0.0005, .precision = 0.02, .min_samples = 3};
static const tp_timing_budget look = {.max_seconds = 0.004, .precision = 0.01, .min_samples = 5};
static const double clear_loss = 1.15;

static void refuse_unsound(tp_entrant *entrant)
{
    if (entrant->status == TP_TRIAL_OK && !tp_cost_is_sound(entrant->duration.median_us))
        tp_entrant_fail(entrant, TP_TRIAL_FAILED, "its time, %g, cannot be true",
                        entrant->duration.median_us);
}

tp_status tp_trial_race(tp_subject *subject, tp_entrant *entrants, int count,
                        const tp_timing_budget *budget, tp_error *err)
{
    TP_TRY(subject->kind->race(subject, entrants, count, budget, err));
    for (int i = 0; i < count; i++)
        refuse_unsound(&entrants[i]);
    return TP_OK;
}

static tp_status time_beside_yardstick(tp_subject *subject, tp_trial_log *log,
                                       const tp_timing_budget *budget, tp_trial_record *record,
                                       tp_error *err)
{
    const tp_trial_record *yardstick = log->yardstick ? &log->records[log->yardstick - 1] : NULL;
    tp_entrant pair[] = {record->entrant, yardstick ? yardstick->entrant : record->entrant};
    TP_TRY(tp_trial_race(subject, pair, yardstick ? 2 : 1, budget, err));
    record->entrant = pair[0];
    record->entrant.given_up |= pair[1].given_up;
    record->cost = pair[0].duration.median_us;
    if (!yardstick || pair[0].status != TP_TRIAL_OK || record->entrant.given_up)
        return TP_OK;
    if (pair[1].status == TP_TRIAL_OK)
        record->cost *= yardstick->cost / pair[1].duration.median_us;
    else
        tp_trial_log_disqualify(log, &pair[1]);
    return TP_OK;
}

tp_status tp_trial_run(tp_subject *subject, tp_trial_log *log, const tp_point *point,
                       tp_trial_record *record, tp_error *err)
{
    *record = (tp_trial_record){.entrant.candidate.point = *point};
    tp_entrant *entrant = &record->entrant;
    tp_check check;
    TP_TRY(subject->kind->check(subject, entrant, false, &check, err));
    if (entrant->status != TP_TRIAL_OK || entrant->given_up)
        return TP_OK;
    const tp_trial_record *leader = tp_trial_log_leader(log);
    if (entrant->duration.samples > 0) {
        record->cost = entrant->duration.median_us;
        refuse_unsound(entrant);
        if (leader && leader->entrant.unitless != entrant->unitless)
            tp_entrant_fail(entrant, TP_TRIAL_FAILED, "its cost has %s unit of time, unlike others",
                            entrant->unitless ? "no" : "a");
        return TP_OK;
    }
    if (leader) {
        const double best = leader->cost;
        TP_TRY(time_beside_yardstick(subject, log, &glance, record, err));
        if (entrant->status != TP_TRIAL_OK || entrant->given_up || record->cost > clear_loss * best)
            return TP_OK;
    }
    return time_beside_yardstick(subject, log, &look, record, err);
}

static void rank(tp_trial_log *log, int64_t index)
{
    const tp_trial_record *record = &log->records[index];
    if (record->entrant.status != TP_TRIAL_OK)
        return;
    if (!log->yardstick)
        log->yardstick = index + 1;
    if (!log->leader || record->cost < log->records[log->leader - 1].cost)
        log->leader = index + 1;
}

tp_status tp_trial_log_add(tp_trial_log *log, const tp_trial_record *record, tp_error *err)
{
    if (!log->records || log->count == log->capacity) {
        int64_t capacity = 2 * log->capacity + 64;
        tp_trial_record *grown = reallocarray(log->records, (size_t)capacity, sizeof *grown);
        if (!grown)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory for the trials: lower --budget");
        log->records = grown;
        log->capacity = capacity;
    }
    log->records[log->count] = *record;
    rank(log, log->count++);
    return TP_OK;
}

void tp_trial_log_disqualify(tp_trial_log *log, const tp_entrant *entrant)
{
    tp_trial_record *record = tp_trial_log_find(log, &entrant->candidate);
    if (!record)
        return;
    record->entrant = *entrant;
    log->yardstick = log->leader = 0;
    for (int64_t i = 0; i < log->count; i++)
        rank(log, i);
}

tp_trial_record *tp_trial_log_find(const tp_trial_log *log, const tp_candidate *candidate)
{
    for (int64_t i = 0; i < log->count; i++)
        if (tp_candidate_equal(&log->records[i].entrant.candidate, candidate))
            return &log->records[i];
    return NULL;
}

const tp_trial_record *tp_trial_log_leader(const tp_trial_log *log)
{
    return log->leader ? &log->records[log->leader - 1] : NULL;
}

int tp_trial_log_leaders(const tp_trial_log *log, const tp_trial_record **leaders, int most)
{
    int count = 0;
    for (int64_t i = 0; i < log->count; i++) {
        const tp_trial_record *record = &log->records[i];
        if (record->entrant.status != TP_TRIAL_OK)
            continue;
        int place = count;
        for (; place > 0 && leaders[place - 1]->cost > record->cost; place--)
            if (place < most)
                leaders[place] = leaders[place - 1];
        if (place < most)
            leaders[place] = record;
        count += count < most;
    }
    return count;
}

void tp_trial_log_free(tp_trial_log *log)
{
    free(log->records);
    *log = (tp_trial_log){0};
}
