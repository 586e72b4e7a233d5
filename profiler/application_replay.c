#include "profiler/application_replay.h"

#include <string.h>

#include "core/call_key.h"
#include "core/clock.h"
#include "core/machine.h"
#include "core/store.h"
#include "core/text.h"
#include "profiler/advice_command.h"
#include "profiler/verify.h"

/* About how many launches the check and the measurements need, however long each takes. */
enum { LAUNCHES_A_REPLAY = 20 };

/* Fails unless this process would run the very kernel and plan that the program did. */
static tp_status plan_again(const tp_described_call *call, tp_plan *plan, tp_error *err)
{
    const tp_plan *recorded = &call->plan;
    if (!call->library[0])
        return tp_fail(err, TP_ERR_INPUT, "the operator is the program's own");
    if (strcmp(call->library, TP_VERSION) != 0)
        return tp_fail(err, TP_ERR_INPUT, "the program has libtileprof %s, and this is " TP_VERSION,
                       call->library);
    const tp_op *op;
    TP_TRY(tp_op_find(call->op.name, &op, err));
    tp_case c = recorded->of;
    c.config = tp_config_defaults(op);
    memcpy(c.config.attrs, recorded->of.config.attrs, sizeof c.config.attrs);
    c.config.tiling = recorded->tiling;
    c.config.threads = recorded->threads;
    c.config.isa = recorded->isa;
    c.config.store = tp_store_empty();
    TP_TRY(tp_plan_init(plan, &c, err));
    plan->origin = recorded->origin;
    if (plan->isa != recorded->isa)
        return tp_fail(err, TP_ERR_INPUT, "the program used %s, and tileprof may only use %s",
                       tp_isa_name(recorded->isa), tp_isa_name(plan->isa));
    if (plan->streaming != recorded->streaming || plan->tile_count != recorded->tile_count ||
        memcmp(&plan->tiling, &recorded->tiling, sizeof plan->tiling) != 0)
        return tp_fail(err, TP_ERR_INPUT, "its plan comes out differently here");
    return TP_OK;
}

static void suggest(tp_run *run, const tp_plan *plan, const tp_host *host, bool tunes)
{
    tp_advice advice;
    tp_advice_set_command(&advice, &(tp_change){.tunes = tunes}, plan, false,
                          (int)host->default_threads.value);
    TP_TEXT_SET(run->next_command, "%s", advice.command);
}

/* `run` is replaced only by one that is whole. */
static tp_status replay(const tp_plan *plan, const tp_replay_options *options, tp_host *host,
                        tp_run *run, tp_error *err)
{
    tp_workload workload;
    TP_TRY(tp_workload_create(&workload, &plan->of, options->seed, err));
    tp_run replayed;
    tp_run_init(&replayed, plan);
    tp_status status = tp_verify(&workload, plan, TP_EFFORT_PROFILE, &replayed.check, err);
    if (status == TP_OK && replayed.check.outcome != TP_FAILED)
        status = tp_measure(&workload, plan, &options->measure, host, &replayed, err);
    tp_workload_free(&workload);
    tp_run_free(status == TP_OK ? run : &replayed);
    TP_TRY(status);
    *run = replayed;
    if (run->check.outcome == TP_PASSED && plan->origin != TP_ORIGIN_STORED)
        suggest(run, plan, host, true);
    return TP_OK;
}

static tp_status replay_within(tp_profile *profile, const tp_span_name *name, const tp_key *key,
                               const tp_replay_options *options, int64_t deadline_ns, tp_error *err)
{
    tp_run *run = &profile->runs[name->run];
    tp_described_call call;
    tp_plan plan;
    tp_call_key_read(key, &call);
    TP_TRY(plan_again(&call, &plan, err));
    suggest(run, &plan, &profile->host, false);
    /* It may be what crashed, or what never ends. */
    if (name->tally.count == 0)
        return tp_fail(err, TP_ERR_INPUT, "no call of it finished");
    if (name->tally.min_ns > (deadline_ns - tp_clock_ns()) / LAUNCHES_A_REPLAY)
        return tp_fail(err, TP_ERR_LIMIT, "it did not fit in the %g s that replays may take",
                       (double)options->budget_ns / 1e9);
    if (!options->may_start(profile, name->run))
        return tp_fail(err, TP_ERR_INPUT, "tileprof was asked to stop");
    return replay(&plan, options, &profile->host, run, err);
}

static void leave_out(tp_run *run, const char *why)
{
    const tp_figure unknown = tp_figure_unknown("the case was not replayed");
    TP_TEXT_SET(run->check.detail, "not replayed: %s", why);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        run->pipes[pipe] = unknown;
    run->core_busy = run->imbalance = run->roof_fraction = unknown;
}

void tp_application_await_replay(tp_profile *profile)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        leave_out(&profile->runs[i], "tileprof had not finished its replays");
}

void tp_application_replay(tp_profile *profile, const tp_key *keys,
                           const tp_replay_options *options)
{
    const tp_timeline *timeline = &profile->application->timeline;
    const int64_t deadline_ns = tp_clock_ns() + options->budget_ns;
    for (int i = 0, count = tp_timeline_case_count(timeline); i < count; i++) {
        const tp_span_name *name = &timeline->names[i];
        tp_error err;
        if (replay_within(profile, name, &keys[name->run], options, deadline_ns, &err) != TP_OK)
            leave_out(&profile->runs[name->run], err.message);
    }
}
