/* One tuning, in order: sweep, finals, a thorough check of the winner, and the store. */
#include "tuner/tune.h"

#include <math.h>

#include "core/clock.h"
#include "core/store.h"
#include "core/text.h"
#include "profiler/measure.h"
#include "profiler/verify.h"
#include "tuner/finals.h"

static const double grid_seconds = 1.4, descent_seconds = 15;

/* A tiling that the store would give, or fall back on, if this tuning wrote nothing. */
typedef struct {
    const char *name;
    bool present;
    tp_plan plan;
} rival;

enum { UNPINNED, INCUMBENT, RIVAL_COUNT };

typedef struct {
    const tp_workload *workload;
    const tp_tune_options *options;
    tp_plan heuristic; /* Within the pinned parameters. */
    rival rivals[RIVAL_COUNT];
    tp_trial_log log;
    tp_finals finals;
} tuning;

static void report(const tuning *t, const char *phase, int64_t remaining)
{
    if (!t->options->on_progress)
        return;
    tp_tune_progress progress = {.phase = phase,
                                 .done = t->log.count,
                                 .expected = t->log.count + remaining,
                                 .best = tp_tiling_auto(),
                                 .best_us = tp_figure_unknown("no trial has passed")};
    const tp_trial_record *leader;
    if (tp_trial_leaders(&t->log, &leader, 1)) {
        progress.best = leader->tiling;
        progress.best_us = tp_figure_of(leader->duration_us);
    }
    t->options->on_progress(t->options->context, &progress);
}

static tp_status plan_rivals(tuning *t, tp_error *err)
{
    rival *unpinned = &t->rivals[UNPINNED], *incumbent = &t->rivals[INCUMBENT];
    unpinned->name = "the heuristic's";
    incumbent->name = "the stored";
    if (!t->options->store_path)
        return TP_OK;
    tp_tiling tiling = tp_tiling_auto();
    unpinned->present = tp_trial_plan(t->workload, &tiling, &unpinned->plan, NULL) == TP_OK;
    bool found;
    TP_TRY(tp_store_peek(t->options->store_path, &t->heuristic, &tiling, &found, err));
    incumbent->present =
        found && tp_trial_plan(t->workload, &tiling, &incumbent->plan, NULL) == TP_OK;
    return TP_OK;
}

static tp_status trial_cost(void *context, const tp_tiling *point, int64_t remaining, double *cost,
                            tp_error *err)
{
    tuning *t = context;
    tp_trial_record *record;
    TP_TRY(tp_trial_run(&t->log, point, &record, err));
    *cost = record->status == TP_TRIAL_OK ? record->cost : INFINITY;
    report(t, "sweeping", remaining);
    return TP_OK;
}

static tp_status sweep(tuning *t, tp_error *err)
{
    tp_space space;
    tp_space_init(&space, &t->heuristic);
    tp_search search = {
        .space = &space, .budget = tp_space_size(&space), .cost = trial_cost, .context = t};
    if (t->options->strategy)
        return t->options->strategy(&search, err);

    /* The heuristic's trial shows what one costs, once a launch has paid for first touches. The
     * others take several more runs, because each is timed beside it. */
    const int runs_beside = 8;
    TP_TRY(tp_workload_launch(t->workload, &t->heuristic, TP_PASS_FULL, NULL, err));
    int64_t start_ns = tp_clock_ns();
    tp_trial_record *record;
    TP_TRY(tp_trial_run(&t->log, &space.start, &record, err));
    double trial_seconds =
        (double)tp_max(1, tp_clock_ns() - start_ns) / 1e9 + runs_beside * record->duration_us / 1e6;
    if (trial_seconds * (double)search.budget <= grid_seconds)
        return tp_search_grid(&search, err);
    search.budget =
        tp_max((int64_t)(descent_seconds / trial_seconds), tp_search_descent_round(&space));
    return tp_search_descent(&search, err);
}

static bool keeps_pins(const tuning *t, const tp_tiling *tiling)
{
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (t->workload->of.config.tiling.value[p] != TP_AUTO &&
            tiling->value[p] != t->heuristic.tiling.value[p])
            return false;
    return true;
}

/* A plan that keeps the pins is a trial like any other; one that does not is only a bar to clear.
 * Either way a wrong one stays out, however fast. */
static tp_status enter_finals(tuning *t, const tp_plan *plan, tp_error *err)
{
    if (keeps_pins(t, &plan->tiling)) {
        tp_trial_record *record;
        TP_TRY(tp_trial_run(&t->log, &plan->tiling, &record, err));
        if (record->status == TP_TRIAL_OK)
            tp_finals_add(&t->finals, plan, true);
        return TP_OK;
    }
    tp_check check;
    if (tp_verify(t->workload, plan, TP_EFFORT_TRIAL, &check, NULL) == TP_OK &&
        check.outcome != TP_FAILED)
        tp_finals_add(&t->finals, plan, false);
    return TP_OK;
}

static tp_status hold_finals(tuning *t, tp_error *err)
{
    TP_TRY(enter_finals(t, &t->heuristic, err));
    for (int i = 0; i < RIVAL_COUNT; i++)
        if (t->rivals[i].present)
            TP_TRY(enter_finals(t, &t->rivals[i].plan, err));
    report(t, "finals", 0);
    TP_TRY(tp_finals_qualify(&t->finals, &t->log, err));
    return tp_finals_time(&t->finals, &t->log, err);
}

static tp_status verify_into(const tuning *t, const tp_plan *plan, int64_t effort,
                             tp_tune_result *result, tp_error *err)
{
    result->plan = *plan;
    tp_run_init(&result->run, plan);
    TP_TEXT_SET(result->run.config_origin, "tuned");
    return tp_verify(t->workload, plan, effort, &result->run.check, err);
}

/* A finalist that fails the thorough check gives way to the next. With none left, the result shows
 * a tiling that failed, and has no duration. */
static tp_status crown(tuning *t, tp_tune_result *result, tp_error *err)
{
    report(t, "verifying", 0);
    tp_finalist *winner = tp_finals_winner(&t->finals, &t->heuristic.tiling);
    if (!winner)
        return verify_into(t, &t->heuristic, TP_EFFORT_TRIAL, result, err);
    for (; winner; winner = tp_finals_winner(&t->finals, &t->heuristic.tiling)) {
        TP_TRY(verify_into(t, &winner->plan, TP_EFFORT_PROFILE, result, err));
        if (result->run.check.outcome != TP_FAILED) {
            tp_run_set_duration(&result->run, &winner->plan, &winner->duration);
            break;
        }
        tp_trial_find(&t->log, &winner->plan.tiling)->status = TP_TRIAL_WRONG;
        *winner = (tp_finalist){.plan = winner->plan};
    }
    return TP_OK;
}

/* With no samples for a plan that was wrong, or was not there. */
static tp_duration final_duration(tuning *t, const tp_plan *plan)
{
    const tp_finalist *finalist = tp_finals_find(&t->finals, &plan->tiling);
    return finalist && tp_duration_is_sound(&finalist->duration) ? finalist->duration
                                                                 : (tp_duration){0};
}

/* A rival that could have won has lost, or tied, fairly. The others must be beaten. */
static bool loses_to_rival(tuning *t, tp_tune_result *result)
{
    for (int i = RIVAL_COUNT - 1; i >= 0; i--) {
        const rival *r = &t->rivals[i];
        if (!r->present || keeps_pins(t, &r->plan.tiling))
            continue;
        tp_duration bar = final_duration(t, &r->plan);
        if (bar.samples == 0 || bar.median_us >= result->run.duration.median_us)
            continue;
        TP_TEXT_SET(result->why_not_stored, "the winner takes %.2f times as long as %s %s",
                    result->run.duration.median_us / bar.median_us, r->name,
                    tp_tiling_label(&r->plan.tiling).text);
        return true;
    }
    return false;
}

static tp_status store_winner(tuning *t, tp_tune_result *result, tp_error *err)
{
    const tp_run *run = &result->run;
    if (run->check.outcome == TP_FAILED || run->duration.samples == 0) {
        TP_TEXT_SET(result->why_not_stored, "no finalist %s",
                    run->check.outcome == TP_FAILED ? "passed its check" : "could be timed");
        return TP_OK;
    }
    if (!t->options->store_path) {
        TP_TEXT_SET(result->why_not_stored, "no store was named");
        return TP_OK;
    }
    if (loses_to_rival(t, result))
        return TP_OK;
    tp_store_evidence evidence = {.duration_us = run->duration.median_us,
                                  .heuristic_duration_us =
                                      final_duration(t, &t->rivals[UNPINNED].plan).median_us,
                                  .verified = run->check.outcome == TP_PASSED};
    tp_status status = tp_store_put(t->options->store_path, &result->plan, &evidence, err);
    result->stored = status == TP_OK;
    if (status != TP_OK)
        tp_error_prefix(err, "the winner, %s, was not stored",
                        tp_tiling_label(&result->plan.tiling).text);
    return status;
}

static tp_status tune(tuning *t, tp_tune_result *result, tp_error *err)
{
    TP_TRY(tp_trial_plan(t->workload, &t->workload->of.config.tiling, &t->heuristic, err));
    TP_TRY(plan_rivals(t, err));
    TP_TRY(sweep(t, err));
    TP_TRY(hold_finals(t, err));
    TP_TRY(crown(t, result, err));
    result->run.tuning.heuristic = tp_settings_of_tiling(&t->heuristic.tiling);
    result->run.tuning.heuristic_duration = final_duration(t, &t->heuristic);
    TP_TRY(tp_trial_export(&t->log, &result->run.tuning, err));
    return store_winner(t, result, err);
}

tp_status tp_tune(const tp_workload *workload, const tp_tune_options *options,
                  tp_tune_result *result, tp_error *err)
{
    tuning t = {.workload = workload, .options = options};
    t.log = (tp_trial_log){.workload = workload,
                           .timer = options->timer ? options->timer : tp_time,
                           .yardstick = &t.heuristic};
    *result = (tp_tune_result){0};
    tp_status status = tune(&t, result, err);
    tp_trial_log_free(&t.log);
    if (status != TP_OK)
        tp_run_free(&result->run);
    return status;
}
