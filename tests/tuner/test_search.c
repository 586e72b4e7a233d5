/* Spaces and strategies, on made-up costs. */
#include <math.h>

#include "tests/support/test.h"
#include "tuner/search.h"

enum { LENGTHS = 10, BLOCKS = 3, BUFFERS = 3, POINTS = LENGTHS * BLOCKS * BUFFERS };

static int candidates(__attribute__((unused)) const tp_plan *plan, tp_param param,
                      int64_t values[TP_MAX_CANDIDATES])
{
    int count = param == TP_TILE_LENGTH ? LENGTHS : BLOCKS;
    for (int i = 0; i < count; i++)
        values[i] = (param == TP_TILE_LENGTH ? INT64_C(64) : 1) << i;
    return count;
}

static tp_tiling point_of(int64_t tile_length, int64_t block_dim, int64_t buffer_num)
{
    tp_tiling tiling = tp_tiling_auto();
    tiling.value[TP_TILE_LENGTH] = tile_length;
    tiling.value[TP_BLOCK_DIM] = block_dim;
    tiling.value[TP_BUFFER_NUM] = buffer_num;
    return tiling;
}

static tp_space space_from(tp_tiling heuristic, tp_tiling pins)
{
    static const tp_schedule schedule = {
        .params = 1U << TP_TILE_LENGTH | 1U << TP_BLOCK_DIM | 1U << TP_BUFFER_NUM,
        .candidates = candidates,
    };
    static const tp_op op = {.schedule = &schedule};
    tp_plan plan = {.of.config = {.op = &op, .tiling = pins}, .tiling = heuristic};
    tp_space space;
    tp_space_init(&space, &plan);
    return space;
}

typedef double (*landscape)(const tp_tiling *point);

typedef struct {
    landscape cost_of;
    int count, fail_at;
    tp_tiling tried[POINTS];
    int64_t last_remaining;
} journey;

static bool visited(const journey *j, tp_tiling point)
{
    for (int i = 0; i < j->count; i++)
        if (tp_tiling_equal(&j->tried[i], &point))
            return true;
    return false;
}

static tp_status note(void *context, const tp_tiling *point, int64_t remaining, double *cost,
                      tp_error *error)
{
    journey *j = context;
    require(!visited(j, *point), "%s was tried twice", tp_tiling_label(point).text);
    assert_true(remaining >= 0);
    j->tried[j->count++] = *point;
    j->last_remaining = remaining;
    *cost = j->cost_of(point);
    return j->count == j->fail_at ? tp_fail(error, TP_ERR_IO, "planted failure") : TP_OK;
}

static tp_status travel(tp_strategy strategy, journey *j, int64_t budget)
{
    tp_space space = space_from(point_of(64, 1, 1), tp_tiling_auto());
    tp_search search = {.space = &space, .budget = budget, .cost = note, .context = j};
    tp_status status = strategy(&search, &err);
    assert_true(tp_tiling_equal(&j->tried[0], &space.start));
    return status;
}

static double flat(__attribute__((unused)) const tp_tiling *point)
{
    return 1;
}

/* The best length doubles with the buffers, so one round over the parameters is not enough. */
static double valley(const tp_tiling *point)
{
    double length = log2((double)point->value[TP_TILE_LENGTH]);
    double buffers = log2((double)point->value[TP_BUFFER_NUM]);
    double blocks = log2((double)point->value[TP_BLOCK_DIM]);
    return 1 + 0.2 * fabs(length - 10 - buffers) + fabs(blocks - 1) + 0.5 * (2 - buffers);
}

static double valley_with_holes(const tp_tiling *point)
{
    switch (point->value[TP_TILE_LENGTH]) {
    case 64:
        return NAN;
    case 128:
        return 0;
    case 256:
        return -1;
    case 512:
        return INFINITY;
    default:
        return valley(point);
    }
}

static const tp_strategy strategies[] = {tp_search_grid, tp_search_descent};

TEST(space_holds_a_heuristic_that_is_no_candidate)
{
    tp_space space = space_from(point_of(100, 8, 2), tp_tiling_auto());
    assert_int_equal(tp_space_size(&space), (LENGTHS + 1) * (BLOCKS + 1) * BUFFERS);
    assert_int_equal(space.axes[TP_TILE_LENGTH].values[1], 100);
    assert_int_equal(space.axes[TP_TILE_LENGTH].values[2], 128);
    int matches = 0;
    for (int64_t i = 0; i < tp_space_size(&space); i++) {
        tp_tiling point = tp_space_point(&space, i);
        matches += tp_tiling_equal(&point, &space.start);
        assert_int_equal(point.value[TP_STAGING], TP_AUTO);
    }
    assert_int_equal(matches, 1);
}

TEST(pinned_parameter_has_one_value)
{
    tp_space space = space_from(point_of(100, 1, 1), point_of(100, TP_AUTO, TP_AUTO));
    assert_int_equal(tp_space_size(&space), BLOCKS * BUFFERS);
    for (int64_t i = 0; i < tp_space_size(&space); i++)
        assert_int_equal(tp_space_point(&space, i).value[TP_TILE_LENGTH], 100);
}

TEST(grid_tries_every_point)
{
    journey j = {.cost_of = flat};
    assert_ok(travel(tp_search_grid, &j, INT64_MAX));
    assert_int_equal(j.count, POINTS);
    assert_int_equal(j.last_remaining, 0);
}

TEST(descent_follows_a_valley_in_half_the_trials)
{
    journey j = {.cost_of = valley};
    assert_ok(travel(tp_search_descent, &j, INT64_MAX));
    assert_true(visited(&j, point_of(4096, 2, 4)));
    assert_true(j.count <= POINTS / 2);
    assert_int_equal(j.last_remaining, 0);
}

TEST(descent_stops_after_a_round_without_gain)
{
    journey j = {.cost_of = flat};
    assert_ok(travel(tp_search_descent, &j, INT64_MAX));
    assert_int_equal(j.count, 1 + (LENGTHS - 1) + (BLOCKS - 1) + (BUFFERS - 1));
}

TEST(descent_is_not_led_by_impossible_costs)
{
    journey j = {.cost_of = valley_with_holes};
    assert_ok(travel(tp_search_descent, &j, INT64_MAX));
    assert_true(visited(&j, point_of(4096, 2, 4)));
}

TEST(strategies_keep_to_the_budget)
{
    for (int i = 0; i < 2; i++) {
        journey five = {.cost_of = valley}, none = {.cost_of = valley};
        assert_ok(travel(strategies[i], &five, 5));
        assert_int_equal(five.count, 5);
        assert_int_equal(five.last_remaining, 0);
        assert_ok(travel(strategies[i], &none, 0));
        assert_int_equal(none.count, 1);
    }
}

TEST(failure_of_the_cost_ends_the_search)
{
    for (int i = 0; i < 2; i++) {
        journey j = {.cost_of = valley, .fail_at = 3};
        assert_refused(travel(strategies[i], &j, INT64_MAX), "planted failure");
        assert_int_equal(j.count, 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(space_holds_a_heuristic_that_is_no_candidate),
        cmocka_unit_test(pinned_parameter_has_one_value),
        cmocka_unit_test(grid_tries_every_point),
        cmocka_unit_test(descent_follows_a_valley_in_half_the_trials),
        cmocka_unit_test(descent_stops_after_a_round_without_gain),
        cmocka_unit_test(descent_is_not_led_by_impossible_costs),
        cmocka_unit_test(strategies_keep_to_the_budget),
        cmocka_unit_test(failure_of_the_cost_ends_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
