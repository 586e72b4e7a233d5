/* How often the gate is wrong, on a simulated machine that drifts. */
#include <math.h>

#include "core/random.h"
#include "reports/comparison_gate.h"
#include "tests/compare/profiles.h"

enum { TRIALS = 400, MOST_CASES = 20, MOST_ROUNDS = 20 };

/* Logarithms of how much slower than usual it is. */
typedef struct {
    uint64_t seed;
    double over_seconds, over_minutes;
} machine;

static double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(1 - tp_random_between(seed, 0, 1)));
    return radius * cos(tp_random_between(seed, 0, 2 * M_PI));
}

static double wander(double value, double spread, double memory_runs, uint64_t *seed)
{
    const double kept = exp(-1 / memory_runs);
    return value * kept + spread * sqrt(1 - kept * kept) * normal(seed);
}

/* A run takes a third of a second. The speed wanders by 8% (one deviation) over three seconds and
 * by 20% over a minute; each run adds 3% of its own, and one in 20 is disturbed by up to 2x. */
static double next_slowness(machine *m)
{
    m->over_seconds = wander(m->over_seconds, 0.08, 9, &m->seed);
    m->over_minutes = wander(m->over_minutes, 0.2, 180, &m->seed);
    const double disturbance =
        tp_random_below(&m->seed, 20) == 0 ? tp_random_between(&m->seed, 1, 2) : 1;
    return exp(m->over_seconds + m->over_minutes + 0.03 * normal(&m->seed)) * disturbance;
}

typedef struct {
    int cases, rounds;
    bool interleaved;
    double slowdown; /* Of B's first case. */
} experiment;

static tp_comparison simulate(const experiment *e, machine *m)
{
    double times_us[TP_SIDE_COUNT][MOST_ROUNDS][MOST_CASES], made_s[TP_SIDE_COUNT][MOST_ROUNDS];
    for (int turn = 0; turn < 2 * e->rounds; turn++) {
        const int side = e->interleaved ? turn % 2 : turn / e->rounds;
        const int round = e->interleaved ? turn / 2 : turn % e->rounds;
        made_s[side][round] = turn;
        for (int i = 0; i < e->cases; i++)
            times_us[side][round][i] = 100 * next_slowness(m) * (side && !i ? e->slowdown : 1);
    }
    tp_run *runs = calloc((size_t)e->cases, sizeof *runs);
    require(runs, "out of memory");
    tp_comparison_builder builder = {0};
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++)
        for (int round = 0; round < e->rounds; round++) {
            for (int i = 0; i < e->cases; i++)
                runs[i] = timed_run(i + 1, times_us[side][round][i]);
            add_runs(&builder, side, made_s[side][round], runs, e->cases);
        }
    free(runs);
    return finish(&builder);
}

/* Of the trials, those that failed a 5% gate. None may be refused. */
static int failures(experiment e)
{
    machine m = {.seed = 1};
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        tp_comparison comparison = simulate(&e, &m);
        const tp_gate gate = tp_gate_judge(&comparison, 5);
        require(gate.outcome != TP_GATE_REFUSED, "%s", gate.reason);
        count += gate.outcome == TP_GATE_FAILED;
        tp_comparison_free(&comparison);
    }
    print_message("%d cases, %d rounds%s, %.2fx: %d of %d fail\n", e.cases, e.rounds,
                  e.interleaved ? " in turn" : "", e.slowdown, count, TRIALS);
    return count;
}

TEST(an_unchanged_build_fails_at_most_once_in_twenty)
{
    const experiment unchanged[] = {
        {1, 6, true, 1},   {1, 15, true, 1},   {5, 8, true, 1},
        {20, 10, true, 1}, {1, 6, false, 1},   {1, 15, false, 1},
        {5, 8, false, 1},  {20, 10, false, 1}, {20, 20, false, 1},
    };
    for (int i = 0; i < TP_COUNT(unchanged); i++)
        assert_in_range(failures(unchanged[i]), 0, TRIALS / 20);
}

TEST(the_suggested_rounds_catch_fifteen_percent)
{
    assert_in_range(failures((experiment){1, 15, true, 1.15}), TRIALS * 8 / 10, TRIALS);
    assert_in_range(failures((experiment){5, 17, true, 1.15}), TRIALS / 2, TRIALS);
}

TEST(runs_in_blocks_still_catch_what_drift_cannot_explain)
{
    assert_in_range(failures((experiment){1, 10, false, 3}), TRIALS * 9 / 10, TRIALS);
}

/* Or the simulation would be too kind to prove anything. */
TEST(single_runs_on_this_machine_would_raise_many_alarms)
{
    machine m = {.seed = 1};
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        tp_comparison comparison = simulate(&(experiment){1, 1, true, 1}, &m);
        alarms += comparison.cases[0].change == TP_CHANGE_SLOWER &&
                  comparison.cases[0].ratio.value > 1.05;
        assert_int_equal(tp_gate_judge(&comparison, 5).outcome, TP_GATE_REFUSED);
        tp_comparison_free(&comparison);
    }
    print_message("single runs: %d of %d are over 5%% slower\n", alarms, TRIALS);
    assert_in_range(alarms, TRIALS / 6, TRIALS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_build_fails_at_most_once_in_twenty),
        cmocka_unit_test(the_suggested_rounds_catch_fifteen_percent),
        cmocka_unit_test(runs_in_blocks_still_catch_what_drift_cannot_explain),
        cmocka_unit_test(single_runs_on_this_machine_would_raise_many_alarms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
