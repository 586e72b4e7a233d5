/* Each figure comes from runs of its own, so that no measurement disturbs another. */
#include "profiler/measure.h"

#include <math.h>
#include <stdlib.h>

#include "core/launch.h"
#include "core/text.h"
#include "profiler/advice.h"
#include "profiler/metrics_table.h"
#include "profiler/recorder.h"
#include "profiler/roofline.h"
#include "profiler/timing.h"
#include "profiler/traffic.h"
#include "profiler/verdict.h"

/* Past this, a run averages out its own noise, and repeats would only keep the user waiting. */
#define LONG_RUN_US 100e3

void tp_run_set_duration(tp_run *run, const tp_plan *plan, const tp_duration *duration)
{
    const tp_schedule *schedule = plan->of.config.op->schedule;
    const tp_traffic traffic = tp_plan_traffic(plan);
    const double ns = duration->median_us * 1e3;
    run->duration = *duration;
    run->read_gbs = tp_figure_of((double)traffic.read / ns);
    run->write_gbs = tp_figure_of((double)traffic.written / ns);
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
    const tp_timing_budget budget = {.min_seconds = 0.08,
                                     .max_seconds = 0.15,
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

enum { ANY = -1 };

static double busy_ns(const tp_timeline *timeline, int pipe, int core)
{
    double sum = 0;
    for (const tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count;
         lane++)
        if (!lane->in_flight && (pipe == ANY || pipe == (int)lane->pipe) &&
            (core == ANY || core == lane->core))
            for (int64_t s = 0; s < lane->span_count; s++)
                sum += (double)lane->spans[s].busy_ns;
    return sum;
}

static void pipes_by_busy_time(const tp_plan *plan, tp_run *run)
{
    const tp_pipe stamped[] = {TP_PIPE_MTE2, arithmetic_pipe(plan), TP_PIPE_MTE3};
    const double available_ns = tp_launch_cores(plan) * (double)run->timeline.duration_ns;
    for (int i = 0; i < TP_COUNT(stamped); i++)
        run->pipes[stamped[i]] =
            tp_figure_of(busy_ns(&run->timeline, (int)stamped[i], ANY) / available_ns);
    run->pipes[TP_PIPE_SCALAR] = tp_figure_unknown("a kernel with its own loop cannot be replayed");
    run->pipe_method = TP_PIPES_BUSY;
}

static tp_status measure_pipes(const tp_workload *workload, const tp_plan *plan, tp_run *run,
                               tp_error *err)
{
    const tp_schedule *schedule = plan->of.config.op->schedule;
    run->pipes[schedule->on_cube ? TP_PIPE_VECTOR : TP_PIPE_CUBE] =
        tp_figure_unknown("the operator does not use this pipe");
    if (schedule->replays)
        return pipes_by_replay(workload, plan, run, err);
    pipes_by_busy_time(plan, run);
    return TP_OK;
}

/* An odd number, so that one of them is the median. */
static int repeats_for(const tp_run *run, int most)
{
    return (int)fmin(most, LONG_RUN_US / run->duration.median_us) | 1;
}

/* Another process can take a core for the whole of the stamped launches. */
static bool is_typical(const tp_run *run)
{
    return (double)run->timeline.duration_ns <= 1.25e3 * run->duration.median_us + 1e3;
}

static tp_status measure_cores(const tp_workload *workload, const tp_plan *plan, tp_run *run,
                               tp_error *err)
{
    for (int tries = 0; tries == 0 || (tries < repeats_for(run, 3) && !is_typical(run)); tries++) {
        tp_timeline_free(&run->timeline);
        TP_TRY(tp_timeline_record(workload, plan, repeats_for(run, 9), &run->timeline, err));
    }
    const int working = tp_plan_working_cores(plan);
    double all_ns = busy_ns(&run->timeline, ANY, ANY), most_ns = 0;
    for (int core = 0; core < plan->threads; core++)
        most_ns = fmax(most_ns, busy_ns(&run->timeline, ANY, core));
    run->core_busy = tp_figure_of(all_ns / plan->threads / (double)run->timeline.duration_ns);
    run->imbalance = tp_figure_or(most_ns * working / all_ns - 1, "no core had any work");
    if (working > 1 && !is_typical(run))
        run->core_busy = run->imbalance =
            tp_figure_unknown("the stamped run was too slow to be typical");
    return TP_OK;
}

static tp_status measure_counters(const tp_workload *workload, const tp_plan *plan,
                                  const tp_measure_options *options, tp_run *run, tp_error *err)
{
    const char **lists = calloc((size_t)options->event_count + 1, sizeof *lists);
    if (!lists)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the list of events");
    int count = 0;
    for (; count < options->event_count; count++)
        lists[count] = options->events[count];
    if (options->metric_groups >> TP_METRICS_L2 & 1)
        lists[count++] = TP_L2_EVENTS;
    tp_status status = tp_counters_collect(workload, plan, lists, count, &run->counters, err);
    free(lists);
    return status;
}

static tp_status measure_metrics(const tp_workload *workload, const tp_plan *plan, unsigned groups,
                                 tp_run *run, tp_error *err)
{
    const int64_t block_dim = plan->tiling.value[TP_BLOCK_DIM];
    tp_block_facts *blocks = calloc((size_t)block_dim, sizeof *blocks);
    if (!blocks)
        return tp_fail(err, TP_ERR_MEMORY, "no memory for the metrics: use fewer blocks");
    tp_status status =
        tp_blocks_survey(workload, plan, repeats_for(run, TP_MOST_BLOCK_ROUNDS), blocks, err);
    if (status == TP_OK)
        status = tp_metrics_tabulate(run, groups, blocks, block_dim, err);
    free(blocks);
    return status;
}

tp_status tp_measure(const tp_workload *workload, const tp_plan *plan,
                     const tp_measure_options *options, tp_host *host, tp_run *run, tp_error *err)
{
    /* Six samples are the fewest that give a 95% interval. */
    const tp_timing_budget budget = {.min_seconds = 0.1,
                                     .max_seconds = 0.25,
                                     .precision = 0.01,
                                     .min_samples = 6,
                                     .warm_up_seconds = 0.1,
                                     .warm_up_runs = options->warm_up_runs};
    tp_contender full = {.plan = plan, .pass = TP_PASS_FULL};
    TP_TRY(tp_time(workload, &full, 1, &budget, err));
    tp_run_set_duration(run, plan, &full.duration);
    TP_TEXT_SET(run->cache, "%s", workload->cold ? "cold" : "warm");

    TP_TRY(measure_cores(workload, plan, run, err));
    TP_TRY(measure_pipes(workload, plan, run, err));
    tp_run_place(run, plan, workload->cold, host, options->notice);
    TP_TRY(measure_counters(workload, plan, options, run, err));
    if (options->metric_groups)
        TP_TRY(measure_metrics(workload, plan, options->metric_groups, run, err));
    tp_run_judge(run);
    return tp_run_advise(run, plan, host, err);
}
