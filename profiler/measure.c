/* Each figure comes from runs of its own, so that no measurement disturbs another. */
#include "profiler/measure.h"

#include <math.h>

#include "core/launch.h"
#include "core/text.h"
#include "profiler/recorder.h"
#include "profiler/timing.h"
#include "profiler/verdict.h"

/* Six samples are the fewest that give a 95% interval. */
static const tp_timing_budget duration_budget = {
    .min_seconds = 0.1, .max_seconds = 0.3, .precision = 0.01, .min_samples = 6};

/* Past this, a run averages out its own noise, and repeats would only keep the user waiting. */
#define LONG_RUN_US 100e3

void tp_run_set_duration(tp_run *run, const tp_plan *plan, const tp_duration *duration)
{
    const tp_schedule *schedule = plan->of.config.op->schedule;
    double read = 0, written = 0, ns = duration->median_us * 1e3;
    for (int i = 0; i < plan->of.input_count; i++)
        read += (double)plan->input_bytes[i];
    for (int i = 0; i < plan->of.output_count; i++)
        written += (double)plan->output_bytes[i];
    run->duration = *duration;
    run->read_gbs = tp_figure_of(read / ns);
    run->write_gbs = tp_figure_of(written / ns);
    run->gflops = schedule->operations ? tp_figure_of(schedule->operations(plan) / ns)
                                       : tp_figure_unknown("the kernel does not declare its work");
}

static tp_pipe arithmetic_pipe(const tp_plan *plan)
{
    return plan->of.config.op->schedule->on_cube ? TP_PIPE_CUBE : TP_PIPE_VECTOR;
}

static tp_status pipes_by_replay(const tp_workload *workload, const tp_plan *plan, tp_run *run,
                                 tp_error *err)
{
    const tp_timing_budget budget = {.min_seconds = 0.1,
                                     .max_seconds = 0.2,
                                     .precision = 0.03,
                                     .min_samples = run->duration.median_us < LONG_RUN_US ? 5 : 1};
    tp_contender passes[TP_PASS_COUNT];
    for (tp_pass pass = 0; pass < TP_PASS_COUNT; pass++)
        passes[pass] = (tp_contender){.plan = plan, .pass = pass};
    TP_TRY(tp_time(workload, passes, TP_PASS_COUNT, &budget, err));
    /* Against the full runs among them, which met the same state of the machine. Every replay
     * includes the launch and the loop, which count as the scalar pipe's alone. */
    const double full_us = passes[TP_PASS_FULL].duration.median_us;
    const double empty_us = passes[TP_PASS_EMPTY].duration.median_us;
    const tp_pipe pipe_of[TP_PASS_COUNT] = {[TP_PASS_LOADS] = TP_PIPE_MTE2,
                                            [TP_PASS_COMPUTE] = arithmetic_pipe(plan),
                                            [TP_PASS_STORES] = TP_PIPE_MTE3};
    for (tp_pass pass = TP_PASS_LOADS; pass < TP_PASS_COUNT; pass++)
        run->pipes[pipe_of[pass]] =
            tp_figure_of(fmax(0, passes[pass].duration.median_us - empty_us) / full_us);
    run->pipes[TP_PIPE_SCALAR] = tp_figure_of(empty_us / full_us);
    run->pipe_method = TP_PIPES_REPLAY;
    return TP_OK;
}

/* The time in a pipe's spans, or with TP_PIPE_COUNT in any, over what `cores` had between them. */
static tp_figure busy_share(const tp_timeline *timeline, tp_pipe pipe, int cores)
{
    double busy_ns = 0;
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        if (!lane->in_flight && (pipe == TP_PIPE_COUNT || pipe == lane->pipe))
            for (int64_t s = 0; s < lane->span_count; s++)
                busy_ns += (double)lane->spans[s].busy_ns;
    }
    return tp_figure_of(busy_ns / cores / (double)timeline->duration_ns);
}

static void pipes_by_busy_time(const tp_plan *plan, tp_run *run)
{
    const tp_pipe stamped[] = {TP_PIPE_MTE2, arithmetic_pipe(plan), TP_PIPE_MTE3};
    for (int i = 0; i < TP_COUNT(stamped); i++)
        run->pipes[stamped[i]] = busy_share(&run->timeline, stamped[i], tp_launch_cores(plan));
    run->pipes[TP_PIPE_SCALAR] = tp_figure_unknown("a kernel with its own loop cannot be replayed");
    run->pipe_method = TP_PIPES_BUSY;
}

tp_status tp_measure(const tp_workload *workload, const tp_plan *plan, tp_run *run, tp_error *err)
{
    const tp_schedule *schedule = plan->of.config.op->schedule;
    tp_contender full = {.plan = plan, .pass = TP_PASS_FULL};
    TP_TRY(tp_time(workload, &full, 1, &duration_budget, err));
    tp_run_set_duration(run, plan, &full.duration);

    int launches = (int)fmin(9, LONG_RUN_US / full.duration.median_us) | 1;
    TP_TRY(tp_timeline_record(workload, plan, launches, &run->timeline, err));
    run->core_busy = busy_share(&run->timeline, TP_PIPE_COUNT, plan->threads);

    run->pipes[schedule->on_cube ? TP_PIPE_VECTOR : TP_PIPE_CUBE] =
        tp_figure_unknown("the operator does not use this pipe");
    if (schedule->replays)
        TP_TRY(pipes_by_replay(workload, plan, run, err));
    else
        pipes_by_busy_time(plan, run);
    tp_run_judge(run);
    return TP_OK;
}
