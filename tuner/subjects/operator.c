/* An operator on one workload. Its kernels run only in a worker process. */
#include <math.h>
#include <string.h>

#include "core/clock.h"
#include "core/store.h"
#include "core/text.h"
#include "profiler/measure.h"
#include "profiler/verify.h"
#include "profiler/worker.h"
#include "tuner/hash.h"
#include "tuner/spaces/tilings.h"
#include "tuner/subject.h"

/* With no --timeout, a trial may take so many times as long as the slowest check so far. */
static const double first_timeout_seconds = 600, least_timeout_seconds = 5, timeout_factor = 50;
static const double thorough_check_seconds = 60;

typedef struct {
    tp_subject subject;
    const tp_workload *workload;
    tp_plan heuristic;                      /* Within the pinned parameters. */
    tp_tiling rival_tilings[TP_MAX_RIVALS]; /* An outsider's number is its place here, from 1. */
    tp_worker worker;
    double slowest_check_seconds;
} operator_subject;

typedef struct {
    int64_t effort; /* Of a check of the first tiling; 0 asks for a race. */
    tp_timing_budget budget;
    int64_t count;
    tp_tiling tilings[TP_MAX_ENTRANTS];
} job;

typedef struct {
    tp_status status;
    tp_error error;
    tp_check check;
    tp_duration durations[TP_MAX_ENTRANTS];
} answer;

static tp_status plan_tiling(const tp_workload *workload, const tp_tiling *tiling, tp_plan *plan,
                             tp_error *err)
{
    tp_case c = workload->of;
    c.config.tiling = *tiling;
    c.config.store = tp_store_empty();
    return tp_plan_init(plan, &c, err);
}

static tp_tiling tiling_of(const operator_subject *o, const tp_candidate *candidate)
{
    return candidate->outsider ? o->rival_tilings[candidate->outsider - 1]
                               : tp_space_tiling(o->subject.space, &candidate->point);
}

/* The space's check and add_rival have planned every candidate before, so this cannot fail. */
static tp_plan plan_of(const tp_subject *subject, const tp_candidate *candidate)
{
    const operator_subject *o = (const operator_subject *)subject;
    const tp_tiling tiling = tiling_of(o, candidate);
    tp_plan plan;
    return plan_tiling(o->workload, &tiling, &plan, NULL) == TP_OK ? plan : o->heuristic;
}

static tp_status do_job(const tp_workload *workload, const job *j, answer *a)
{
    tp_plan plans[TP_MAX_ENTRANTS];
    tp_contender contenders[TP_MAX_ENTRANTS] = {0};
    for (int i = 0; i < j->count; i++) {
        TP_TRY(plan_tiling(workload, &j->tilings[i], &plans[i], &a->error));
        contenders[i].plan = &plans[i];
    }
    if (j->effort)
        return tp_verify(workload, &plans[0], j->effort, &a->check, &a->error);
    TP_TRY(tp_time(workload, contenders, (int)j->count, &j->budget, &a->error));
    for (int i = 0; i < j->count; i++)
        a->durations[i] = contenders[i].duration;
    return TP_OK;
}

static void serve(void *context, const void *request, FILE *reply)
{
    answer a = {0};
    a.status = do_job(((const operator_subject *)context)->workload, request, &a);
    fwrite(&a, sizeof a, 1, reply);
}

static double trial_timeout_seconds(const operator_subject *o)
{
    if (o->subject.patience.timeout_seconds > 0)
        return o->subject.patience.timeout_seconds;
    if (o->slowest_check_seconds == 0)
        return first_timeout_seconds;
    return fmax(least_timeout_seconds, timeout_factor * o->slowest_check_seconds);
}

/* Sets `*a` to the answer, or to NULL after putting what went wrong in `blamed`. */
static tp_status ask(operator_subject *o, const job *j, double timeout_seconds, const answer **a,
                     tp_entrant *blamed, tp_error *err)
{
    tp_patience patience = o->subject.patience;
    patience.timeout_seconds = timeout_seconds;
    tp_child_end end;
    *a = NULL;
    TP_TRY(tp_worker_call(&o->worker, j, &patience, &end, err));
    const answer *reply = o->worker.reply;
    if (end.kind == TP_GIVEN_UP)
        blamed->given_up = true;
    else if (end.kind != TP_FINISHED)
        tp_entrant_fail(blamed, end.kind == TP_CRASHED ? TP_TRIAL_CRASHED : TP_TRIAL_TIMEOUT,
                        "it %s", end.why.text);
    else if (reply->status != TP_OK)
        tp_entrant_fail(blamed, TP_TRIAL_FAILED, "%s", reply->error.message);
    else
        *a = reply;
    return TP_OK;
}

static tp_status check(tp_subject *subject, tp_entrant *entrant, bool thorough, tp_check *result,
                       tp_error *err)
{
    operator_subject *o = (operator_subject *)subject;
    const job j = {.effort = thorough ? TP_EFFORT_PROFILE : TP_EFFORT_TRIAL,
                   .count = 1,
                   .tilings = {tiling_of(o, &entrant->candidate)}};
    const answer *a;
    const int64_t start_ns = tp_clock_ns();
    TP_TRY(ask(o, &j, trial_timeout_seconds(o) + (thorough ? thorough_check_seconds : 0), &a,
               entrant, err));
    *result = a ? a->check : (tp_check){.outcome = TP_UNCHECKED};
    if (a && !thorough)
        o->slowest_check_seconds =
            fmax(o->slowest_check_seconds, (double)(tp_clock_ns() - start_ns) / 1e9);
    if (result->outcome == TP_FAILED)
        tp_entrant_fail(entrant, TP_TRIAL_WRONG, "%s", result->detail);
    /* A faulty kernel may have written over the inputs, which later trials must not inherit. */
    if (entrant->status != TP_TRIAL_OK)
        tp_worker_stop(&o->worker);
    return TP_OK;
}

/* Races those that have not failed. A failure goes into `blamed`. */
static tp_status race_once(operator_subject *o, tp_entrant *entrants, int count,
                           const tp_timing_budget *budget, tp_entrant *blamed, tp_error *err)
{
    job j = {.budget = *budget};
    tp_entrant *field[TP_MAX_ENTRANTS];
    for (int i = 0; i < count; i++)
        if (entrants[i].status == TP_TRIAL_OK) {
            field[j.count] = &entrants[i];
            j.tilings[j.count++] = tiling_of(o, &entrants[i].candidate);
        }
    const int64_t field_count = j.count;
    if (field_count == 0)
        return TP_OK;
    /* The time-out is for a trial, which takes three samples of one tiling. */
    const double trials = (double)j.count * fmax(1, budget->min_samples / 3.0);
    const answer *a;
    TP_TRY(
        ask(o, &j, trials * trial_timeout_seconds(o) + 2 * budget->max_seconds, &a, blamed, err));
    for (int i = 0; a && i < field_count; i++) {
        field[i]->duration = a->durations[i];
        field[i]->sample_seconds = a->durations[i].median_us / 1e6;
    }
    return TP_OK;
}

/* A crash does not say whose turn it was, so then each runs alone to find out. */
static tp_status race(tp_subject *subject, tp_entrant *entrants, int count,
                      const tp_timing_budget *budget, tp_error *err)
{
    enum { ATTEMPTS = 3 };
    operator_subject *o = (operator_subject *)subject;
    if (count == 1)
        return race_once(o, entrants, 1, budget, entrants, err);
    tp_entrant field = {0};
    for (int attempt = 1;; attempt++) {
        field = (tp_entrant){0};
        TP_TRY(race_once(o, entrants, count, budget, &field, err));
        if (field.status == TP_TRIAL_OK || attempt == ATTEMPTS)
            break;
        for (int i = 0; i < count; i++)
            TP_TRY(race_once(o, &entrants[i], 1, budget, &entrants[i], err));
    }
    for (int i = 0; i < count; i++) {
        entrants[i].given_up |= field.given_up;
        if (field.status != TP_TRIAL_OK && entrants[i].status == TP_TRIAL_OK)
            tp_entrant_fail(&entrants[i], field.status, "beside others, %s", field.detail);
    }
    return TP_OK;
}

static void describe(const tp_subject *subject, const tp_entrant *entrant, tp_run *run)
{
    const tp_plan plan = plan_of(subject, &entrant->candidate);
    tp_run_init(run, &plan);
    if (((const operator_subject *)subject)->workload->cold)
        TP_TEXT_SET(run->cache, "cold");
    if (entrant->duration.samples > 0)
        tp_run_set_duration(run, &plan, &entrant->duration);
}

/* Cores matter most. Then the heuristic keeps its place, so that noise does not move the winner
 * about among equals; then memory counts, and the parameters make the order total. */
static bool uses_less(const tp_subject *subject, const tp_candidate *first,
                      const tp_candidate *second)
{
    const tp_tiling *heuristic = &((const operator_subject *)subject)->heuristic.tiling;
    const tp_plan plans[] = {plan_of(subject, first), plan_of(subject, second)};
    enum { RESOURCES = 4 };
    int64_t uses[2][RESOURCES + TP_PARAM_COUNT];
    for (int i = 0; i < 2; i++) {
        const tp_plan *plan = &plans[i];
        uses[i][0] = tp_min(plan->threads, plan->tiling.value[TP_BLOCK_DIM]);
        uses[i][1] = !tp_tiling_equal(&plan->tiling, heuristic);
        uses[i][2] = plan->local_bytes;
        uses[i][3] = plan->workspace_bytes;
        for (int p = 0; p < TP_PARAM_COUNT; p++)
            uses[i][RESOURCES + p] = plan->tiling.value[TP_PARAM_COUNT - 1 - p];
    }
    int place = 0;
    while (place + 1 < TP_COUNT(uses[0]) && uses[0][place] == uses[1][place])
        place++;
    return uses[0][place] < uses[1][place];
}

static tp_status store(const tp_subject *subject, const char *path, const tp_entrant *winner,
                       const tp_duration *default_duration, bool verified, tp_error *err)
{
    const tp_plan plan = plan_of(subject, &winner->candidate);
    const tp_store_evidence evidence = {.duration_us = winner->duration.median_us,
                                        .heuristic_duration_us = default_duration->median_us,
                                        .verified = verified};
    return tp_store_put(path, &plan, &evidence, err);
}

static void release(tp_subject *subject)
{
    tp_worker_stop(&((operator_subject *)subject)->worker);
    if (subject->space)
        tp_space_free(subject->space);
}

/* What `tiling` leaves open is the heuristic's to choose. */
static void add_rival(operator_subject *o, const char *name, bool is_default,
                      const tp_tiling *tiling)
{
    tp_subject *s = &o->subject;
    tp_plan plan;
    if (plan_tiling(o->workload, tiling, &plan, NULL) != TP_OK)
        return;
    o->rival_tilings[s->rival_count] = plan.tiling;
    s->rivals[s->rival_count++] = (tp_rival){.name = name, .is_default = is_default};
}

static void place_rivals(operator_subject *o)
{
    tp_subject *s = &o->subject;
    for (int i = 0; i < s->rival_count; i++) {
        const tp_point point = tp_space_point_near(s->space, &o->rival_tilings[i]);
        const tp_tiling nearest = tp_space_tiling(s->space, &point);
        int first = 0;
        while (!tp_tiling_equal(&o->rival_tilings[first], &o->rival_tilings[i]))
            first++;
        bool inside = tp_tiling_equal(&nearest, &o->rival_tilings[i]) &&
                      tp_space_allows(s->space, &point, NULL);
        s->rivals[i].candidate = (tp_candidate){.point = point, .outsider = inside ? 0 : first + 1};
    }
}

static tp_status identify(operator_subject *o, tp_error *err)
{
    const tp_case *c = &o->workload->of;
    uint64_t *name = &o->subject.name, *conditions = &o->subject.conditions;
    tp_hash_case(name, c);
    tp_hash_number(name, (uint64_t)o->heuristic.threads);
    tp_hash_number(name, o->heuristic.isa);
    tp_hash_number(name, o->workload->cold);
    for (int i = 0; i < c->input_count; i++)
        tp_hash_bytes(conditions, o->workload->inputs[i], (size_t)tp_tensor_bytes(&c->inputs[i]));
    /* The built-in kernels are part of this program. */
    return tp_hash_file(conditions, "/proc/self/exe", err);
}

static tp_status lay_out_space(operator_subject *o, const tp_subject_request *request,
                               tp_error *err)
{
    tp_subject *s = &o->subject;
    tp_tiling stored = tp_tiling_auto(), nearest = stored;
    bool is_stored = false;
    if (request->store_path) {
        TP_TRY(tp_store_peek(request->store_path, &o->heuristic, &stored, &is_stored, err));
        TP_TRY(
            tp_store_peek_nearest(request->store_path, &o->heuristic, &nearest, &s->has_hint, err));
    }
    const tp_tiling unpinned = tp_tiling_auto();
    add_rival(o, "the heuristic's", true, &o->heuristic.tiling);
    add_rival(o, "the heuristic's", true, &unpinned);
    if (is_stored)
        add_rival(o, "the stored", false, &stored);

    TP_TRY(tp_space_create(&s->space, err));
    TP_TRY(tp_subject_shape_space(s, request, err));
    TP_TRY(tp_space_add_tilings(s->space, &o->heuristic, o->rival_tilings, s->rival_count, err));
    TP_TRY(tp_subject_survey(s, request, err));
    place_rivals(o);
    tp_plan borrowed;
    s->has_hint = s->has_hint && plan_tiling(o->workload, &nearest, &borrowed, NULL) == TP_OK;
    if (s->has_hint)
        s->hint = tp_space_point_near(s->space, &borrowed.tiling);
    return TP_OK;
}

tp_status tp_subject_of_operator(const tp_workload *workload, const tp_subject_request *request,
                                 tp_subject **subject, tp_error *err)
{
    static const tp_subject_kind kind = {.check = check,
                                         .race = race,
                                         .describe = describe,
                                         .uses_less = uses_less,
                                         .store = store,
                                         .release = release};
    TP_TRY(tp_subject_create(&kind, sizeof(operator_subject), request, subject, err));
    operator_subject *o = (operator_subject *)*subject;
    o->workload = workload;
    o->worker = (tp_worker){
        .workload = workload, .request_bytes = sizeof(job), .serve = serve, .context = o};
    TP_TRY(plan_tiling(workload, &workload->of.config.tiling, &o->heuristic, err));
    TP_TRY(lay_out_space(o, request, err));
    return identify(o, err);
}
