/* How long a default tuning takes on a million elements, and how its winner compares with the full
 * grid's when the two are timed again side by side. The argument is the number of runs, or 10. */
#include <math.h>
#include <stdio.h>

#include "core/clock.h"
#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"
#include "tuner/tune.h"

enum { MOST_RUNS = 100 };

static const struct {
    const char *op;
    tp_dtype dtype;
} benchmarks[] = {{"Add", TP_FLOAT16},
                  {"Add", TP_FLOAT32},
                  {"Tanh", TP_FLOAT32},
                  {"SoftmaxV2", TP_FLOAT16},
                  {"LayerNorm", TP_BFLOAT16}};

typedef struct {
    tp_tiling winner;
    double seconds;
    int64_t trials;
} outcome;

static tp_case case_at(int index)
{
    return CASE(benchmarks[index].op, "", SHAPE(benchmarks[index].dtype, 1024, 1024));
}

/* With no store, so that no run learns from another. */
static outcome tune(tp_case c, const char *strategy, uint64_t seed)
{
    const int64_t start_ns = tp_clock_ns();
    tp_tune_options options = {.seed = seed};
    tp_subject *subject;
    tp_tune_result result;
    rig *r = rig_open(c);
    assert_ok(tp_strategy_find(strategy, &options.strategy, &err));
    assert_ok(
        tp_subject_of_operator(&r->workload, &(tp_subject_request){.seed = seed}, &subject, &err));
    assert_ok(tp_tune(subject, &options, &result, &err));
    require(result.found, "%s", result.why_not_stored);
    for (int i = 0; i < result.run.config.count; i++) {
        const tp_setting *setting = &result.run.config.items[i];
        assert_ok(tp_config_set_text(&c.config, setting->name, setting->text, &err));
    }
    outcome done = {.winner = c.config.tiling, .trials = result.run.tuning.trial_count};
    tp_run_free(&result.run);
    tp_subject_free(subject);
    rig_close(r);
    done.seconds = (double)(tp_clock_ns() - start_ns) / 1e9;
    return done;
}

static double time_over(tp_case c, const tp_tiling *first, const tp_tiling *second)
{
    static const tp_timing_budget budget = {
        .min_seconds = 0.2, .max_seconds = 1, .precision = 0.003, .min_samples = 31};
    c.config.tiling = *first;
    rig *r = rig_open(c);
    tp_plan other;
    c.config.tiling = *second;
    assert_ok(tp_plan_init(&other, &c, &err));
    tp_contender pair[] = {{.plan = &r->plan}, {.plan = &other}};
    assert_ok(tp_time(&r->workload, pair, TP_COUNT(pair), &budget, &err));
    rig_close(r);
    return pair[0].duration.median_us / pair[1].duration.median_us;
}

static void print_row(tp_case c, const outcome *grid, const outcome *runs, int count)
{
    double slowest_seconds = 0, worst = 0, trials = 0;
    int near = 0, commonest = 0;
    for (const outcome *run = runs; run < runs + count; run++) {
        const double ratio = time_over(c, &run->winner, &grid->winner);
        int same = 0;
        for (int i = 0; i < count; i++)
            same += memcmp(&runs[i].winner, &run->winner, sizeof run->winner) == 0;
        commonest = (int)tp_max(commonest, same);
        near += ratio <= 1.05;
        worst = fmax(worst, ratio);
        slowest_seconds = fmax(slowest_seconds, run->seconds);
        trials += (double)run->trials / count;
    }
    printf("| %s %s | %.0f of %d | %.2f | %d of %d | %.3f | %d of %d |\n", c.config.op->name,
           tp_dtype_name(c.inputs[0].dtype), trials, (int)grid->trials, slowest_seconds, near,
           count, worst, commonest, count);
}

int main(int argc, char **argv)
{
    int64_t count = 10;
    if (argc > 1 && !(tp_text_to_int(argv[1], &count) && count >= 1 && count <= MOST_RUNS)) {
        fprintf(stderr, "give a number of runs from 1 to %d\n", MOST_RUNS);
        return 2;
    }
    /* All tunings come first: like the program's, this process must have run no kernel then. */
    static outcome grids[TP_COUNT(benchmarks)], runs[TP_COUNT(benchmarks)][MOST_RUNS];
    for (int i = 0; i < TP_COUNT(benchmarks); i++) {
        grids[i] = tune(case_at(i), "grid", 0);
        for (int run = 0; run < count; run++)
            runs[i][run] = tune(case_at(i), "model", (uint64_t)run);
    }
    puts("| 1024x1024 | Trials | Longest, s | Within 5% of the grid's | Worst ratio | Same winner "
         "|\n"
         "|---|---|---|---|---|---|");
    for (int i = 0; i < TP_COUNT(benchmarks); i++)
        print_row(case_at(i), &grids[i], runs[i], (int)count);
    return 0;
}
