/* One tuning, in order: the journal, the search, finals, a thorough check, and the store. */
#include "tuner/tune.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/clock.h"
#include "core/text.h"
#include "tuner/cores.h"
#include "tuner/finals.h"
#include "tuner/journal.h"
#include "tuner/summary.h"

/* Of a time limit, what the search gets and by when the finals should end. */
static const double search_share = 0.7, finals_share = 0.95;
static const double interrupted_finals_seconds = 1;
static const double quiet_wait_seconds = 3, longest_wait_seconds = 3600;

typedef struct {
    tp_subject *subject;
    const tp_tune_options *options;
    int64_t start_ns;
    tp_cores cores;
    tp_journal journal;
    tp_trial_log log;
    tp_finals finals;
    int64_t resumed_count;
    unsigned statuses_noted;
    bool has_noted_wait, dropped_a_trial;
    const char *ended_by;
} tuning;

static __attribute__((format(printf, 2, 3))) void note(const tuning *t, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (t->options->on_note)
        t->options->on_note(t->options->context, text);
}

static void report(const tuning *t, const char *phase, int64_t remaining)
{
    const tp_trial_record *leader = tp_trial_log_leader(&t->log);
    const tp_tune_progress progress = {
        .phase = phase,
        .done = t->log.count,
        .expected = t->log.count + tp_min(remaining, INT32_MAX),
        .best = leader ? tp_figure_of(leader->entrant.duration.median_us) : (tp_figure){0},
        .unitless = leader && leader->entrant.unitless};
    if (t->options->on_progress)
        t->options->on_progress(t->options->context, &progress);
}

static bool is_interrupted(const tuning *t)
{
    return t->options->interrupted && *t->options->interrupted;
}

static double seconds_left(const tuning *t, double share_of_limit)
{
    const double limit = t->options->time_limit_seconds;
    return limit > 0 ? share_of_limit * limit - (double)(tp_clock_ns() - t->start_ns) / 1e9
                     : INFINITY;
}

/* Until a trial has passed there are no finals to leave time for, and the first always ends. */
static bool should_stop(void *context)
{
    const tuning *t = context;
    return is_interrupted(t) ||
           (t->log.count > 0 && seconds_left(t, t->log.leader ? search_share : 1) <= 0);
}

/* `*taken` is false when the subject's patience gave up. */
static tp_status take_cores(tuning *t, bool *taken, tp_error *err)
{
    tp_patience patience = t->subject->patience;
    const double waits_seconds[] = {quiet_wait_seconds, longest_wait_seconds};
    for (int i = 0; i < TP_COUNT(waits_seconds); i++) {
        if (i > 0 && !t->has_noted_wait)
            note(t, "waiting for another tuner that is timing on the same cores");
        t->has_noted_wait |= i > 0;
        patience.timeout_seconds = waits_seconds[i];
        *taken = tp_cores_take(&t->cores, &patience);
        if (*taken || (patience.gives_up && patience.gives_up(patience.context)))
            return TP_OK;
    }
    return tp_fail(err, TP_ERR_LIMIT,
                   "another tuner has held these cores for an hour: end it (lslocks shows which), "
                   "or choose other cores with taskset");
}

/* The first of each kind, since a mistake that fails every trial should show at once. */
static void note_failure(tuning *t, const tp_entrant *entrant)
{
    if (entrant->status == TP_TRIAL_OK || t->subject->recorded ||
        t->statuses_noted >> entrant->status & 1)
        return;
    t->statuses_noted |= 1U << entrant->status;
    note(t, "%s: %s: %s", tp_space_label(t->subject->space, &entrant->candidate.point).text,
         tp_trial_status_names[entrant->status], entrant->detail);
}

static tp_status trial_cost(void *context, const tp_point *point, int64_t remaining, double *cost,
                            tp_error *err)
{
    tuning *t = context;
    tp_trial_record record = {.entrant.given_up = true};
    bool taken;
    *cost = INFINITY;
    TP_TRY(take_cores(t, &taken, err));
    tp_status status = taken ? tp_trial_run(t->subject, &t->log, point, &record, err) : TP_OK;
    tp_cores_release(&t->cores);
    t->dropped_a_trial |= record.entrant.given_up;
    if (status != TP_OK || record.entrant.given_up)
        return status;
    TP_TRY(tp_trial_log_add(&t->log, &record, err));
    tp_error fault;
    if (tp_journal_append(&t->journal, t->subject, &record, &fault) != TP_OK)
        note(t, "%s; going on without it", fault.message);
    if (record.entrant.status == TP_TRIAL_OK)
        *cost = record.cost;
    note_failure(t, &record.entrant);
    report(t, "searching", remaining);
    return TP_OK;
}

static tp_status resume(tuning *t, tp_error *err)
{
    const char *store = t->options->store_path;
    struct stat info;
    if (!store || (stat(store, &info) == 0 && !S_ISREG(info.st_mode)))
        return TP_OK;
    TP_TRY(tp_journal_open(&t->journal, store, t->subject, &t->log, err));
    t->resumed_count = t->log.count;
    if (!t->journal.file)
        note(t, "another tuner has the journal of this search, so this one keeps none");
    if (t->journal.discarded)
        note(t, "the journal's earlier trials are void: the kernel or its conditions changed");
    if (t->resumed_count > 0)
        note(t, "resuming after %" PRId64 " trial%s from %s", t->resumed_count,
             t->resumed_count == 1 ? "" : "s", t->journal.path);
    return TP_OK;
}

static const tp_rival *default_of(const tp_subject *subject)
{
    return subject->rival_count > 0 && subject->rivals[0].is_default ? &subject->rivals[0] : NULL;
}

static tp_status search(tuning *t, tp_error *err)
{
    static const char *const ends[] = {[TP_SEARCH_EXHAUSTED] = "exhausted",
                                       [TP_SEARCH_BUDGET] = "budget",
                                       [TP_SEARCH_SETTLED] = "settled"};
    tp_subject *subject = t->subject;
    tp_point starts[2];
    tp_observation *earlier;
    TP_TRY(tp_summary_results(&t->log, &earlier, err));
    tp_search job = {.space = subject->space,
                     .strategy = t->options->strategy,
                     .seed = t->options->seed,
                     .budget = t->options->budget,
                     .earlier = earlier,
                     .earlier_count = t->log.count,
                     .starts = starts,
                     .cost = trial_cost,
                     .should_stop = should_stop,
                     .context = t};
    if (default_of(subject))
        starts[job.start_count++] = default_of(subject)->candidate.point;
    if (subject->has_hint)
        starts[job.start_count++] = subject->hint;

    tp_search_end end = TP_SEARCH_STOPPED;
    report(t, "searching", 0);
    subject->patience.gives_up = should_stop;
    subject->patience.context = t;
    tp_status status = tp_search_run(&job, &end, err);
    subject->patience.gives_up = NULL;
    free(earlier);
    if (end == TP_SEARCH_STOPPED || t->dropped_a_trial)
        t->ended_by = is_interrupted(t) ? "interrupted" : "time_limit";
    else
        t->ended_by = ends[end];
    return status;
}

/* A finalist that fails the thorough check gives way to the next. */
static tp_status crown(tuning *t, const tp_entrant **winner, tp_check *check, tp_error *err)
{
    tp_entrant *next;
    while ((*winner = next = tp_finals_winner(&t->finals, t->subject))) {
        tp_entrant checked = *next;
        report(t, "verifying", 0);
        TP_TRY(t->subject->kind->check(t->subject, &checked, true, check, err));
        if (checked.status == TP_TRIAL_OK)
            break;
        note_failure(t, &checked);
        tp_trial_log_disqualify(&t->log, &checked);
        /* One that is wrong only now and then must not get another chance on resuming. */
        tp_error fault;
        if (checked.status == TP_TRIAL_WRONG &&
            tp_journal_disqualify(&t->journal, t->subject, &checked, &fault) != TP_OK)
            note(t, "%s; going on without it", fault.message);
        *next = checked;
    }
    return TP_OK;
}

/* When no finalist is left, the next best trials get finals of their own. */
static tp_status decide(tuning *t, const tp_entrant **winner, tp_check *check, tp_error *err)
{
    while (!*winner && tp_trial_log_leader(&t->log)) {
        report(t, "finals", 0);
        double seconds = seconds_left(t, finals_share);
        if (is_interrupted(t))
            seconds = fmin(seconds, interrupted_finals_seconds);
        TP_TRY(tp_finals_hold(&t->finals, t->subject, &t->log, seconds, err));
        TP_TRY(crown(t, winner, check, err));
    }
    return TP_OK;
}

/* The run shows the first wrong result if there was one, since its check says the most. */
static tp_status describe_failure(tuning *t, tp_tune_result *result, tp_error *err)
{
    tp_run *run = &result->run;
    int64_t wrong = 0, point_count;
    while (wrong < t->log.count && t->log.records[wrong].entrant.status != TP_TRIAL_WRONG)
        wrong++;
    tp_entrant shown = {.candidate.point = tp_space_points(t->subject->space, &point_count)[0]};
    if (wrong < t->log.count)
        shown.candidate = t->log.records[wrong].entrant.candidate;
    t->subject->kind->describe(t->subject, &shown, run);
    run->config_origin[0] = '\0';
    TP_TEXT_SET(result->why_not_stored, "no trial %s", t->log.count ? "passed" : "was finished");
    if (wrong < t->log.count && !is_interrupted(t))
        TP_TRY(t->subject->kind->check(t->subject, &shown, true, &run->check, err));
    if (run->check.outcome != TP_FAILED) {
        run->config.count = 0;
        run->check = (tp_check){.outcome = TP_UNCHECKED};
        TP_TEXT_SET(run->check.detail, "%s", result->why_not_stored);
    }
    return TP_OK;
}

static tp_duration final_duration(tuning *t, const tp_rival *rival)
{
    const tp_entrant *entrant = tp_finals_find(&t->finals, &rival->candidate);
    return entrant ? entrant->duration : (tp_duration){0};
}

/* Only the subject can spell an outsider. */
static tp_settings settings_of(const tuning *t, const tp_rival *rival)
{
    tp_run scratch;
    t->subject->kind->describe(t->subject, &(tp_entrant){.candidate = rival->candidate}, &scratch);
    return scratch.config;
}

static void describe_winner(tuning *t, const tp_entrant *winner, const tp_check *check, tp_run *run)
{
    t->subject->kind->describe(t->subject, winner, run);
    TP_TEXT_SET(run->config_origin, "tuned");
    run->check = *check;
    tp_tuning *shown = &run->tuning;
    shown->unitless = winner->unitless;
    if (shown->unitless)
        shown->cost = winner->duration;
    const tp_rival *rival = default_of(t->subject);
    if (!rival)
        return;
    shown->heuristic = settings_of(t, rival);
    *(shown->unitless ? &shown->heuristic_cost : &shown->heuristic_duration) =
        final_duration(t, rival);
}

static tp_status store_winner(tuning *t, const tp_entrant *winner, tp_tune_result *result,
                              tp_error *err)
{
    const tp_subject *subject = t->subject;
    TP_TEXT_SET(result->why_not_stored, "no store was named");
    if (!t->options->store_path)
        return TP_OK;
    tp_duration default_duration = {0};
    for (int i = subject->rival_count - 1; i >= 0; i--) {
        const tp_rival *rival = &subject->rivals[i];
        if (rival->is_default && default_duration.samples == 0)
            default_duration = final_duration(t, rival);
        if (!tp_finals_is_beaten_by(&t->finals, winner, rival))
            continue;
        const tp_settings config = settings_of(t, rival);
        TP_TEXT_SET(result->why_not_stored, "the winner takes %.2f times as long as %s %s",
                    winner->duration.median_us / final_duration(t, rival).median_us, rival->name,
                    tp_settings_label(&config).text);
        return TP_OK;
    }
    tp_status status =
        subject->kind->store(subject, t->options->store_path, winner, &default_duration,
                             result->run.check.outcome == TP_PASSED, err);
    result->stored = status == TP_OK;
    if (result->stored && subject->unopposed.text[0])
        note(t, "replacing the stored %s, which is outside this space and may be better",
             subject->unopposed.text);
    if (status != TP_OK)
        tp_error_prefix(err, "the winner, %s, was not stored",
                        tp_settings_label(&result->run.config).text);
    return status;
}

static tp_status tune(tuning *t, tp_tune_result *result, tp_error *err)
{
    TP_TRY(resume(t, err));
    TP_TRY(search(t, err));
    const tp_entrant *winner = NULL;
    tp_check check = {0};
    bool taken;
    if (t->log.count > 0)
        TP_TRY(take_cores(t, &taken, err));
    TP_TRY(decide(t, &winner, &check, err));
    result->found = winner;
    if (winner)
        describe_winner(t, winner, &check, &result->run);
    else
        TP_TRY(describe_failure(t, result, err));
    tp_cores_release(&t->cores);

    tp_tuning *shown = &result->run.tuning;
    const tp_strategy *strategy = t->options->strategy;
    TP_TEXT_SET(shown->strategy, "%s", tp_strategy_name(strategy ? strategy : tp_strategy_at(0)));
    TP_TEXT_SET(shown->ended_by, "%s", t->ended_by);
    shown->seed = (int64_t)t->options->seed;
    shown->resumed_count = t->resumed_count;
    TP_TRY(tp_summary_fill(shown, t->subject, &t->log, err));
    return winner ? store_winner(t, winner, result, err) : TP_OK;
}

tp_status tp_tune(tp_subject *subject, const tp_tune_options *options, tp_tune_result *result,
                  tp_error *err)
{
    tuning t = {.subject = subject, .options = options, .start_ns = tp_clock_ns()};
    const tp_machine *machine = tp_machine_get();
    *result = (tp_tune_result){0};
    /* All that it may use, since the calling thread and a command's are not pinned. */
    tp_cores_open(&t.cores, TP_CPU_FOLDER, machine->cpus,
                  subject->recorded ? 0 : machine->cpu_count);
    tp_status status = tune(&t, result, err);
    result->has_journal = t.journal.file;
    tp_cores_release(&t.cores);
    tp_cores_close(&t.cores);
    tp_journal_close(&t.journal);
    tp_trial_log_free(&t.log);
    if (status != TP_OK)
        tp_run_free(&result->run);
    return status;
}
