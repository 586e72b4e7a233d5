/* Whole tunings of a planted operator that can be made to misbehave, mostly on a made-up clock. */
#include <math.h>
#include <stdio.h>

#include "core/store.h"
#include "core/text.h"
#include "profiler/verify.h"
#include "tests/support/program.h"
#include "tileprof/block.h"
#include "tuner/tune.h"

#define STORE "tuning.json"

enum { MOST_TILES = 12, SAMPLES = 8 };

typedef enum { SOUND, SKIPS_TAIL, BREAKS_A_RULE, WRONG_IN_A_FEW } fault;

/* One value of tile_length. The first is the heuristic's; a length of 0 ends the list. */
typedef struct {
    int64_t length;
    double duration_us;
    fault fault;
    double first_duration_us; /* If given, what its first timing shows instead. */
} tile;

static struct {
    tile tiles[MOST_TILES];
    int64_t elements;
    double now_us, slow_until_us;
    int timings;
    tp_tune_progress progress;
} world;

static tile *tile_of(const tp_plan *plan)
{
    tile *t = world.tiles;
    while (t->length && t->length != plan->tiling.value[TP_TILE_LENGTH])
        t++;
    return t;
}

static void choose(tp_plan *plan)
{
    plan->tiling.value[TP_BLOCK_DIM] = 1;
    if (plan->tiling.value[TP_TILE_LENGTH] == TP_AUTO)
        plan->tiling.value[TP_TILE_LENGTH] = world.tiles[0].length;
}

static int candidates(__attribute__((unused)) const tp_plan *plan, tp_param param,
                      int64_t values[TP_MAX_CANDIDATES])
{
    int count = 0;
    for (const tile *t = &world.tiles[1]; param == TP_TILE_LENGTH && t->length; t++)
        values[count++] = t->length;
    return count;
}

static void prepare(tp_plan *plan)
{
    plan->local_bytes = 64 * plan->tiling.value[TP_TILE_LENGTH];
}

static void copy_block(tp_block *block)
{
    const tile *t = tile_of(block->plan);
    const float *x = block->inputs[0];
    float *y = block->outputs[0];
    if (t->fault == BREAKS_A_RULE)
        tp_block_fail(block, "planted fault");
    int64_t tail = t->fault == SKIPS_TAIL ? world.elements % t->length : 0;
    memcpy(y, x, (size_t)(world.elements - tail) * sizeof *y);
    if (t->fault == WRONG_IN_A_FEW)
        y[world.elements / 3] += 1;
}

static double operations(__attribute__((unused)) const tp_plan *plan)
{
    return 0;
}

/* So dear that a trial samples a few dozen elements, while the winner's check takes them all. */
static tp_pieces pieces(__attribute__((unused)) const tp_case *c)
{
    return (tp_pieces){
        .count = world.elements, .cost = TP_EFFORT_PROFILE / 4096, .per_row = world.elements};
}

static void reference(const tp_case *c, int64_t index, tp_expectation *expect)
{
    expect->element(expect, 0, index, tp_tensor_get(&c->inputs[0], index), 0);
}

static const tp_schedule schedule = {
    .params = 1U << TP_TILE_LENGTH | 1U << TP_BLOCK_DIM,
    .choose = choose,
    .candidates = candidates,
    .prepare = prepare,
    .run_block = copy_block,
    .operations = operations,
};

static const tp_op planted = {
    .name = "Planted",
    .inputs = {{.name = "x"}},
    .outputs = {{.name = "y"}},
    .dtypes = 1U << TP_FLOAT32,
    .infer = tp_infer_broadcast,
    .schedule = &schedule,
    .pieces = pieces,
    .reference = reference,
};

/* Interleaves as tp_time does. The machine is 30% slower until world.slow_until_us. */
static tp_status made_up_timer(__attribute__((unused)) const tp_workload *workload,
                               tp_contender *contenders, int count,
                               __attribute__((unused)) const tp_timing_budget *budget,
                               __attribute__((unused)) tp_error *error)
{
    double samples_us[MOST_TILES][SAMPLES];
    for (int round = 0; round < SAMPLES; round++)
        for (int i = 0; i < count; i++) {
            const tile *t = tile_of(contenders[i].plan);
            double us = t->first_duration_us > 0 ? t->first_duration_us : t->duration_us;
            samples_us[i][round] = world.now_us < world.slow_until_us ? 1.3 * us : us;
            world.now_us += isfinite(us) ? us : 0;
        }
    for (int i = 0; i < count; i++) {
        contenders[i].duration = tp_duration_of(samples_us[i], SAMPLES);
        tile_of(contenders[i].plan)->first_duration_us = 0;
    }
    world.timings++;
    return TP_OK;
}

static void follow(__attribute__((unused)) void *context, const tp_tune_progress *progress)
{
    assert_true(progress->done >= world.progress.done && progress->expected >= progress->done);
    world.progress = *progress;
}

static void plant(const tile *tiles)
{
    memset(&world, 0, sizeof world);
    world.elements = 100;
    for (int i = 0; tiles[i].length; i++)
        world.tiles[i] = tiles[i];
}

#define TILE(tile_length, ...)                                                                     \
    {                                                                                              \
        .length = (tile_length), .duration_us = __VA_ARGS__                                        \
    }
#define PLANT(...) plant((tile[]){__VA_ARGS__, {0}})

static tp_tune_result result;

static tp_status tune_case(const tp_case *c, const tp_tune_options *options)
{
    tp_case resolved = *c;
    tp_workload workload;
    assert_ok(tp_case_resolve(&resolved, &err));
    assert_ok(tp_workload_create(&workload, &resolved, 1, &err));
    tp_run_free(&result.run);
    world.progress = (tp_tune_progress){0};
    tp_status status = tp_tune(&workload, options, &result, &err);
    tp_workload_free(&workload);
    return status;
}

static tp_status tune_pinned(int64_t tile_length)
{
    tp_case c = {.config = tp_config_defaults(&planted), .input_count = 1};
    c.inputs[0] = TP_TENSOR(NULL, TP_FLOAT32, world.elements);
    c.config.tiling.value[TP_TILE_LENGTH] = tile_length;
    return tune_case(
        &c, &(tp_tune_options){.store_path = STORE, .on_progress = follow, .timer = made_up_timer});
}

static int64_t winner(void)
{
    assert_ok(tune_pinned(TP_AUTO));
    return result.plan.tiling.value[TP_TILE_LENGTH];
}

static int64_t stored(void)
{
    tp_tiling tiling;
    bool found;
    assert_ok(tp_store_peek(STORE, &result.plan, &tiling, &found, &err));
    return found ? tiling.value[TP_TILE_LENGTH] : 0;
}

/* "50 ok, 64 wrong" */
static void assert_trials(const char *expected)
{
    tp_label list = {""};
    for (int64_t i = 0; i < result.run.tuning.trial_count; i++) {
        const tp_trial *trial = &result.run.tuning.trials[i];
        tp_text_append(list.text, sizeof list.text, "%s%s %s", i ? ", " : "",
                       trial->config.items[0].text, trial->status);
        assert_int_equal(trial->duration_us.known, strcmp(trial->status, "ok") == 0);
    }
    assert_string_equal(list.text, expected);
}

TEST(fastest_is_checked_reported_and_stored)
{
    PLANT(TILE(20, 300), TILE(10, 200), TILE(25, 100), TILE(50, 150));
    assert_int_equal(winner(), 25);
    assert_trials("20 ok, 10 ok, 25 ok, 50 ok");
    assert_string_equal(result.run.config_origin, "tuned");
    assert_int_equal(result.run.check.outcome, TP_PASSED);
    assert_true(result.run.duration.median_us == 100);
    assert_true(result.run.tuning.heuristic_duration.median_us == 300);
    assert_string_equal(result.run.tuning.heuristic.items[0].text, "20");
    assert_true(result.stored);
    assert_int_equal(stored(), 25);
    assert_int_equal(world.progress.done, 4);
    assert_int_equal(world.progress.expected, 4);
}

TEST(earlier_output_does_not_hide_a_gap)
{
    PLANT(TILE(50, 200, .fault = SKIPS_TAIL), TILE(64, 100, .fault = SKIPS_TAIL));
    assert_int_equal(winner(), 50);
    assert_trials("50 ok, 64 wrong");
}

TEST(bad_trials_are_recorded_and_the_search_goes_on)
{
    PLANT(TILE(7, 1, .fault = SKIPS_TAIL), TILE(8, 1, .fault = BREAKS_A_RULE), TILE(9, 0),
          TILE(10, NAN), TILE(11, INFINITY), TILE(12, 500));
    assert_int_equal(winner(), 12);
    assert_trials("7 wrong, 8 rejected, 9 rejected, 10 rejected, 11 rejected, 12 ok");
    assert_int_equal(result.run.tuning.heuristic_duration.samples, 0);
    assert_contains(tp_test_read(STORE, NULL), "\"heuristic_duration_us\":null");
}

TEST(nothing_right_stores_nothing)
{
    PLANT(TILE(7, 1, .fault = SKIPS_TAIL), TILE(8, 1, .fault = SKIPS_TAIL));
    assert_ok(tune_pinned(TP_AUTO));
    assert_int_equal(result.run.check.outcome, TP_FAILED);
    assert_int_equal(result.run.duration.samples, 0);
    assert_false(result.stored);
    assert_contains(result.why_not_stored, "passed its check");
    assert_false(tp_test_exists(STORE));
}

TEST(fault_that_the_trial_missed_loses_the_title)
{
    PLANT(TILE(10, 300), TILE(20, 100, .fault = WRONG_IN_A_FEW), TILE(30, 200));
    world.elements = 4096;
    assert_int_equal(winner(), 30);
    assert_int_equal(world.progress.best.value[TP_TILE_LENGTH], 20);
    assert_trials("10 ok, 20 wrong, 30 ok");
    assert_int_equal(stored(), 30);
}

/* More rivals than the finals have room for, so that the sweep's own ranking has to be right. */
TEST(drift_does_not_pick_the_winner)
{
    for (int place = 1; place < MOST_TILES - 1; place += 3) {
        PLANT(TILE(1, 1200));
        for (int i = 1; i < MOST_TILES - 1; i++)
            world.tiles[i] = (tile)TILE(i + 1, i == place ? 1000 : 1100);
        world.slow_until_us = 9600 + 18400 * place; /* Until the fast one's trial is over. */
        assert_int_equal(winner(), place + 1);
        assert_int_equal(remove(STORE), 0);
    }
}

TEST(lucky_trial_neither_wins_nor_is_reported)
{
    PLANT(TILE(10, 300), TILE(20, 200, .first_duration_us = 50),
          TILE(30, 150, .first_duration_us = 120));
    assert_int_equal(winner(), 30);
    assert_true(result.run.duration.median_us == 150);
}

TEST(tie_goes_to_the_heuristic_and_then_to_less_memory)
{
    PLANT(TILE(20, 1005), TILE(10, 1001), TILE(30, 1000));
    assert_int_equal(winner(), 20);
    PLANT(TILE(20, 1050), TILE(5, 1040), TILE(10, 1005), TILE(30, 1000));
    assert_int_equal(winner(), 10);
}

TEST(incumbent_outside_the_space_defends_its_place)
{
    PLANT(TILE(20, 300), TILE(10, 200));
    world.tiles[2].duration_us = 100; /* For any length that is not listed. */
    assert_ok(tune_pinned(33));
    assert_int_equal(stored(), 33);
    assert_int_equal(winner(), 33);
    assert_trials("20 ok, 10 ok, 33 ok");
    world.tiles[2].duration_us = 250;
    assert_int_equal(winner(), 10);
    assert_int_equal(stored(), 10);
}

TEST(pins_never_make_the_store_slower)
{
    PLANT(TILE(20, 300), TILE(10, 200), TILE(30, 100), TILE(50, 600));
    assert_ok(tune_pinned(50));
    assert_trials("50 ok");
    assert_false(result.stored);
    assert_contains(result.why_not_stored, "2.00 times as long as the heuristic's tile_length=20");
    assert_int_equal(winner(), 30);
    assert_ok(tune_pinned(10));
    assert_false(result.stored);
    assert_contains(result.why_not_stored, "as the stored tile_length=30");
    assert_int_equal(stored(), 30);

    world.tiles[2].fault = SKIPS_TAIL;
    assert_ok(tune_pinned(10));
    assert_int_equal(stored(), 10);
}

TEST(damaged_store_is_refused_before_any_trial)
{
    PLANT(TILE(20, 300));
    tp_test_write(STORE, "{\"format\":");
    assert_refused(tune_pinned(TP_AUTO), "not valid JSON");
    assert_int_equal(world.timings, 0);
}

TEST(built_in_operators_tune_on_the_real_clock)
{
    static const char *const names[] = {"LayerNorm", "MatMul"};
    for (int i = 0; i < TP_COUNT(names); i++) {
        tp_case c = {.input_count = 1};
        assert_ok(tp_config_init(&c.config, names[i], &err));
        c.inputs[0] = TP_TENSOR(NULL, TP_FLOAT16, 9, 33);
        tp_case_complete(&c);
        assert_ok(tune_case(&c, &(tp_tune_options){.store_path = STORE}));
        assert_true(result.run.tuning.trial_count > 1);
        for (int64_t t = 0; t < result.run.tuning.trial_count; t++)
            assert_string_equal(result.run.tuning.trials[t].status, "ok");

        tp_store *store;
        tp_plan plan;
        assert_ok(tp_store_open(STORE, &store, &err));
        c.config.store = store;
        assert_ok(tp_plan_init(&plan, &c, &err));
        tp_store_close(store);
        assert_int_equal(plan.origin, TP_ORIGIN_STORED);
        assert_true(tp_tiling_equal(&plan.tiling, &result.plan.tiling));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(fastest_is_checked_reported_and_stored),
        FOLDER_TEST(earlier_output_does_not_hide_a_gap),
        FOLDER_TEST(bad_trials_are_recorded_and_the_search_goes_on),
        FOLDER_TEST(nothing_right_stores_nothing),
        FOLDER_TEST(fault_that_the_trial_missed_loses_the_title),
        FOLDER_TEST(drift_does_not_pick_the_winner),
        FOLDER_TEST(lucky_trial_neither_wins_nor_is_reported),
        FOLDER_TEST(tie_goes_to_the_heuristic_and_then_to_less_memory),
        FOLDER_TEST(incumbent_outside_the_space_defends_its_place),
        FOLDER_TEST(pins_never_make_the_store_slower),
        FOLDER_TEST(damaged_store_is_refused_before_any_trial),
        FOLDER_TEST(built_in_operators_tune_on_the_real_clock),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tp_run_free(&result.run);
    return failed;
}
