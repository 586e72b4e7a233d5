#include "tuner/trial.h"

#include <math.h>
#include <stdlib.h>

#include "core/store.h"
#include "core/text.h"
#include "profiler/verify.h"
#include "tuner/space.h"

/* Enough to find the leaders; the finals tell them apart. */
static const tp_timing_budget brief = {.max_seconds = 0.001, .precision = 0.02, .min_samples = 3};

static tp_status fail_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory for the list of trials");
}

bool tp_duration_is_sound(const tp_duration *duration)
{
    return duration->samples > 0 && isfinite(duration->median_us) && duration->median_us > 0;
}

tp_status tp_trial_plan(const tp_workload *workload, const tp_tiling *tiling, tp_plan *plan,
                        tp_error *err)
{
    tp_case c = workload->of;
    c.config.tiling = *tiling;
    c.config.store = tp_store_empty();
    return tp_plan_init(plan, &c, err);
}

tp_trial_record *tp_trial_find(const tp_trial_log *log, const tp_tiling *tiling)
{
    for (int64_t i = 0; i < log->count; i++)
        if (tp_tiling_equal(&log->records[i].tiling, tiling))
            return &log->records[i];
    return NULL;
}

static tp_status check_and_time(const tp_trial_log *log, const tp_plan *plan, bool is_yardstick,
                                tp_trial_record *record, tp_error *err)
{
    tp_check check;
    TP_TRY(tp_verify(log->workload, plan, TP_EFFORT_TRIAL, &check, err));
    if (check.outcome == TP_FAILED) {
        record->status = TP_TRIAL_WRONG;
        return TP_OK;
    }
    tp_contender pair[] = {{.plan = plan}, {.plan = log->yardstick}};
    int count = is_yardstick ? 1 : 2;
    TP_TRY(log->timer(log->workload, pair, count, &brief, err));
    const tp_duration *own = &pair[0].duration, *yardstick = &pair[count - 1].duration;
    if (!tp_duration_is_sound(own) || !tp_duration_is_sound(yardstick))
        return tp_fail(err, TP_ERR_KERNEL, "the clock gave no usable time for %s: try again",
                       tp_tiling_label(&plan->tiling).text);
    record->status = TP_TRIAL_OK;
    record->duration_us = own->median_us;
    record->cost = own->median_us / yardstick->median_us;
    return TP_OK;
}

tp_status tp_trial_run(tp_trial_log *log, const tp_tiling *tiling, tp_trial_record **record,
                       tp_error *err)
{
    tp_plan plan;
    bool planned = tp_trial_plan(log->workload, tiling, &plan, NULL) == TP_OK;
    if (planned)
        tiling = &plan.tiling;
    *record = tp_trial_find(log, tiling);
    if (*record)
        return TP_OK;
    if (!log->records || log->count == log->capacity) {
        int64_t capacity = 2 * log->capacity + 64;
        tp_trial_record *grown = reallocarray(log->records, (size_t)capacity, sizeof *grown);
        if (!grown)
            return fail_memory(err);
        log->records = grown;
        log->capacity = capacity;
    }
    *record = &log->records[log->count++];
    **record = (tp_trial_record){.tiling = *tiling, .status = TP_TRIAL_REJECTED};
    if (!planned)
        return TP_OK;
    if (tp_tiling_equal(tiling, &log->yardstick->tiling))
        return check_and_time(log, &plan, true, *record, err);
    (void)check_and_time(log, &plan, false, *record, NULL); /* A failure leaves it rejected. */
    return TP_OK;
}

int tp_trial_leaders(const tp_trial_log *log, const tp_trial_record **leaders, int most)
{
    int count = 0;
    for (int64_t i = 0; i < log->count; i++) {
        const tp_trial_record *record = &log->records[i];
        if (record->status != TP_TRIAL_OK)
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

tp_status tp_trial_export(const tp_trial_log *log, tp_tuning *tuning, tp_error *err)
{
    static const struct {
        const char *name, *why_untimed;
    } statuses[] = {
        [TP_TRIAL_OK] = {.name = "ok"},
        [TP_TRIAL_WRONG] = {.name = "wrong", .why_untimed = "it failed its check"},
        [TP_TRIAL_REJECTED] = {.name = "rejected",
                               .why_untimed = "it could not be planned, run or timed"},
    };
    tuning->trials = calloc((size_t)log->count, sizeof *tuning->trials);
    if (!tuning->trials)
        return fail_memory(err);
    tuning->trial_count = log->count;
    for (int64_t i = 0; i < log->count; i++) {
        const tp_trial_record *record = &log->records[i];
        const char *why_untimed = statuses[record->status].why_untimed;
        tp_trial *trial = &tuning->trials[i];
        trial->config = tp_settings_of_tiling(&record->tiling);
        TP_TEXT_SET(trial->status, "%s", statuses[record->status].name);
        trial->duration_us =
            why_untimed ? tp_figure_unknown(why_untimed) : tp_figure_of(record->duration_us);
    }
    return TP_OK;
}

void tp_trial_log_free(tp_trial_log *log)
{
    free(log->records);
}
