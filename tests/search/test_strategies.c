/* Every strategy on made-up costs, and what can be learnt from its results. */
#include <math.h>

#include "tests/search/spaces.h"
#include "tuner/importance.h"

enum { MOST_TRIALS = 512 };

typedef double (*landscape)(const tp_space *space, const tp_point *point);

typedef struct {
    const tp_space *space;
    landscape cost;
    int count, stop_at, fail_at;
    int64_t last_remaining;
    tp_observation trials[MOST_TRIALS];
    double best;
    tp_search_end end;
} logbook;

static tp_status try_point(void *context, const tp_point *point, int64_t remaining, double *cost,
                           tp_error *error)
{
    logbook *log = context;
    require(log->count < MOST_TRIALS, "the search does not stop");
    assert_true(tp_space_allows(log->space, point, NULL));
    for (int i = 0; i < log->count; i++)
        assert_false(tp_point_equal(point, &log->trials[i].point));
    *cost = log->cost(log->space, point);
    log->trials[log->count++] = (tp_observation){*point, *cost};
    log->best = tp_cost_is_sound(*cost) ? fmin(log->best, *cost) : log->best;
    log->last_remaining = remaining;
    return log->count == log->fail_at ? tp_fail(error, TP_ERR_IO, "the disk is full") : TP_OK;
}

static bool should_stop(void *context)
{
    const logbook *log = context;
    return log->stop_at && log->count == log->stop_at;
}

static tp_status search_with(logbook *log, tp_search search)
{
    log->space = search.space;
    log->best = INFINITY;
    search.cost = try_point;
    search.should_stop = should_stop;
    search.context = log;
    return tp_search_run(&search, &log->end, &err);
}

static logbook run(landscape cost, tp_search search)
{
    logbook log = {.cost = cost};
    assert_ok(search_with(&log, search));
    return log;
}

/* 1 at (48, 3); the first axis matters most, and any after the second not at all. */
static double bowl(const tp_space *space, const tp_point *point)
{
    return 1 + pow(log2((double)whole_at(space, point, 0) / 48), 2) +
           0.2 * pow(log2((double)whole_at(space, point, 1) / 3), 2);
}

static double treacherous_bowl(const tp_space *space, const tp_point *point)
{
    static const double faults[] = {0, NAN, INFINITY, -1};
    int64_t third = whole_at(space, point, 2);
    return third > 4 ? faults[third % 4] : bowl(space, point);
}

static double flat(const tp_space *space, const tp_point *point)
{
    (void)space;
    (void)point;
    return 1;
}

static double broken(const tp_space *space, const tp_point *point)
{
    return flat(space, point) * NAN;
}

#define FOR_EACH_STRATEGY(strategy)                                                                \
    const tp_strategy *strategy;                                                                   \
    for (int row = 0; ((strategy) = tp_strategy_at(row)); row++)

#define ROOMY "a=8:256:8", "b=1:16", "c=1:8", "mode=x,y,z"

TEST(large_budget_tries_each_legal_point_once)
{
    static const landscape landscapes[] = {bowl, flat, broken};
    tp_space *small = SPACE("tile*buffers<=256", "tile=64,128,256", "buffers=1,2,4");
    tp_space *single = SPACE(NULL, "a=1", "b=1"), *long_run = SPACE("a>b", "a=1:20", "b=1:20");
    FOR_EACH_STRATEGY(strategy)
    for (int i = 0; i < TP_COUNT(landscapes); i++) {
        tp_search search = {.space = small, .strategy = strategy, .budget = 999};
        logbook log = run(landscapes[i], search);
        assert_int_equal(log.count, 6);
        assert_int_equal(log.end, TP_SEARCH_EXHAUSTED);
        assert_int_equal(log.last_remaining, 0);
        search.space = single;
        assert_int_equal(run(landscapes[i], search).count, 1);
        search.space = long_run;
        assert_int_equal(run(landscapes[i], search).count, 190);
    }
    tp_space_free(small);
    tp_space_free(single);
    tp_space_free(long_run);
}

TEST(starts_come_first_and_budget_stop_and_failure_end_it)
{
    tp_space *space = SPACE("b!=2", ROOMY);
    const tp_point starts[] = {{{5, 2}}, {{5, 1}}, {{5, 2}}, {{7, 7, 7}}};
    FOR_EACH_STRATEGY(strategy)
    {
        tp_search search = {
            .space = space, .strategy = strategy, .budget = 12, .starts = starts, .start_count = 4};
        logbook log = run(bowl, search);
        assert_int_equal(log.count, 12);
        assert_int_equal(log.end, TP_SEARCH_BUDGET);
        assert_true(tp_point_equal(&log.trials[0].point, &starts[0]));
        assert_true(tp_point_equal(&log.trials[1].point, &starts[3]));
        log = (logbook){.cost = bowl, .stop_at = 9};
        assert_ok(search_with(&log, search));
        assert_int_equal(log.count, 9);
        assert_int_equal(log.end, TP_SEARCH_STOPPED);
        log = (logbook){.cost = bowl, .fail_at = 3};
        assert_refused(search_with(&log, search), "the disk is full");
        assert_int_equal(log.count, 3);
    }
    tp_space_free(space);
}

TEST(seed_decides_the_points_and_a_resumed_search_follows_them)
{
    enum { BUDGET = 30, EARLIER = 17 };
    tp_space *space = SPACE(NULL, ROOMY);
    FOR_EACH_STRATEGY(strategy)
    {
        tp_search search = {.space = space, .strategy = strategy, .seed = 7, .budget = BUDGET};
        const logbook first = run(treacherous_bowl, search), again = run(treacherous_bowl, search);
        for (int i = 0; i < BUDGET; i++)
            assert_true(tp_point_equal(&first.trials[i].point, &again.trials[i].point));
        search.earlier = first.trials;
        search.earlier_count = EARLIER;
        const logbook resumed = run(treacherous_bowl, search);
        assert_int_equal(resumed.count, BUDGET - EARLIER);
        for (int i = 0; i < resumed.count; i++)
            assert_true(tp_point_equal(&resumed.trials[i].point, &first.trials[EARLIER + i].point));
        const logbook other =
            run(bowl, (tp_search){.space = space, .strategy = strategy, .seed = 8, .budget = 1});
        assert_int_equal(tp_point_equal(&other.trials[0].point, &first.trials[0].point),
                         strcmp(tp_strategy_name(strategy), "grid") == 0);
    }
    tp_space_free(space);
}

/* One point in 340 is within 5%, so a blind search would get there in one of these runs. */
TEST(model_finds_the_best_among_failures_and_then_stops)
{
    tp_space *space = SPACE(NULL, ROOMY);
    int found = 0;
    for (uint64_t seed = 0; seed < 5; seed++) {
        logbook log = run(treacherous_bowl, (tp_search){.space = space, .seed = seed});
        int failures = 0;
        for (int i = 0; i < log.count; i++)
            failures += !tp_cost_is_sound(log.trials[i].cost);
        assert_int_equal(log.end, TP_SEARCH_SETTLED);
        assert_in_range(log.count, 20, 150);
        assert_true(failures < log.count / 3);
        found += log.best < 1.05;
    }
    assert_int_equal(found, 5);
    assert_int_equal(run(broken, (tp_search){.space = space}).end, TP_SEARCH_SETTLED);
    tp_space_free(space);
}

TEST(model_leaves_the_sample_of_a_huge_space_and_grid_wants_a_budget)
{
    tp_space *space = SPACE("c!=d", "a=1:100000", "b=1:100000", "c=1:10", "d=-5:4");
    assert_true(run(bowl, (tp_search){.space = space, .budget = 80}).best < 1.1);
    tp_search search = {.space = space};
    assert_ok(tp_strategy_find("GRID", &search.strategy, &err));
    logbook log = {.cost = bowl};
    assert_refused(search_with(&log, search), "give a budget");
    assert_refused(tp_strategy_find("modle", &search.strategy, &err), "did you mean 'model'");
    tp_space_free(space);
}

TEST(importance_ranks_the_parameters_or_says_why_not)
{
    tp_space *space = SPACE("held==1", ROOMY, "pinned=5", "held=1,2");
    logbook log = run(bowl, (tp_search){.space = space, .budget = 50});
    tp_importance of[TP_MAX_AXES];
    assert_ok(tp_importance_estimate(space, log.trials, log.count, of, &err));
    assert_true(of[0].share > 0.6 && of[1].share > 0.02 && of[2].share + of[3].share < 0.02);
    assert_true(fabs(of[0].share + of[1].share + of[2].share + of[3].share - 1) < 1e-9);
    assert_string_equal(of[4].why_unknown, "it has one value");
    assert_string_equal(of[5].why_unknown, "no two of its values were timed");
    for (int count = 0; count <= 3; count++) {
        assert_ok(tp_importance_estimate(space, log.trials, count, of, &err));
        assert_non_null(of[0].why_unknown);
    }
    log = run(flat, (tp_search){.space = space, .budget = 50});
    assert_ok(tp_importance_estimate(space, log.trials, log.count, of, &err));
    assert_string_equal(of[0].why_unknown, "every trial cost the same");
    tp_space_free(space);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_budget_tries_each_legal_point_once),
        cmocka_unit_test(starts_come_first_and_budget_stop_and_failure_end_it),
        cmocka_unit_test(seed_decides_the_points_and_a_resumed_search_follows_them),
        cmocka_unit_test(model_finds_the_best_among_failures_and_then_stops),
        cmocka_unit_test(model_leaves_the_sample_of_a_huge_space_and_grid_wants_a_budget),
        cmocka_unit_test(importance_ranks_the_parameters_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
