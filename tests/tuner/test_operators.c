/* Whole tunings of operators, in a worker and on the real clock. One is planted to misbehave. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/store.h"
#include "core/text.h"
#include "profiler/verify.h"
#include "tests/support/program.h"
#include "tileprof/block.h"
#include "tuner/journal.h"
#include "tuner/tune.h"

#define STORE "tuning.json"

enum { MOST_TILES = 12, SLOW_US = 3000 };

typedef enum {
    SOUND,
    SKIPS_TAIL,
    BREAKS_A_RULE,
    WRONG_IN_A_FEW,
    CRASHES,
    CRASHES_WHEN_REPEATED,
    EXITS,
    HANGS,
    SPOILS_INPUT,
    ACCUMULATES
} fault;

/* One value of tile_length. The first is the heuristic's; a length of 0 ends the list. */
typedef struct {
    int64_t length;
    int64_t delay_us; /* Slow ones take a thousand times as long as the rest. */
    fault fault;
} tile;

static struct {
    tile tiles[MOST_TILES];
    int64_t elements, runs_in_a_row;
    const tile *last_run;
    tp_subject_request request;
    bool cold, keeps_journal;
} world;

static tp_tune_result result;

static const tile *tile_of(const tp_plan *plan)
{
    const tile *t = world.tiles;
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
    float *x = (float *)block->inputs[0], *y = block->outputs[0];
    world.runs_in_a_row = t == world.last_run ? world.runs_in_a_row + 1 : 1;
    world.last_run = t;
    if (t->fault == CRASHES || (t->fault == CRASHES_WHEN_REPEATED && world.runs_in_a_row > 2))
        raise(SIGSEGV);
    if (t->fault == EXITS)
        _exit(3);
    while (t->fault == HANGS)
        pause();
    if (t->fault == BREAKS_A_RULE)
        tp_block_fail(block, "planted fault");
    for (int64_t end_ns = tp_clock_ns() + 1000 * t->delay_us; tp_clock_ns() < end_ns;)
        continue;
    const float before = y[0];
    const int64_t tail = t->fault == SKIPS_TAIL ? world.elements % t->length : 0;
    memcpy(y, x, (size_t)(world.elements - tail) * sizeof *y);
    y[world.elements / 3] += t->fault == WRONG_IN_A_FEW ? 1 : 0;
    if (t->fault == ACCUMULATES)
        y[0] += before;
    /* The other tilings go wrong if they inherit what this one leaves. */
    if (t->fault == SPOILS_INPUT)
        x[1] = 1000;
    else if (x[1] == 1000)
        y[1] = 0;
}

static double operations(__attribute__((unused)) const tp_plan *plan)
{
    return 0;
}

/* So dear that a trial samples a few dozen elements, while the winner's check takes them all. */
static tp_pieces pieces(__attribute__((unused)) const tp_case *c)
{
    return (tp_pieces){.count = world.elements,
                       .cost = world.elements > 100 ? TP_EFFORT_PROFILE / 4096 : 1,
                       .per_row = world.elements};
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

static void plant(const tile *tiles)
{
    memset(&world, 0, sizeof world);
    world.elements = 100;
    for (int i = 0; tiles[i].length; i++)
        world.tiles[i] = tiles[i];
}

#define PLANT(...) plant((tile[]){__VA_ARGS__, {0}})
#define FAST(tile_length, its_fault)                                                               \
    {                                                                                              \
        .length = (tile_length), .fault = (its_fault)                                              \
    }
#define SLOW(tile_length)                                                                          \
    {                                                                                              \
        .length = (tile_length), .delay_us = SLOW_US                                               \
    }

static tp_status tune_case(tp_case c)
{
    tp_workload workload;
    tp_subject *subject;
    tp_tune_options options = {.store_path = STORE};
    world.request.store_path = STORE;
    assert_ok(
        tp_strategy_find(c.config.op == &planted ? "grid" : "model", &options.strategy, &err));
    assert_ok(tp_case_resolve(&c, &err));
    assert_ok(tp_workload_create(&workload, &c, world.request.seed, &err));
    workload.cold = world.cold;
    tp_run_free(&result.run);
    tp_status status = tp_subject_of_operator(&workload, &world.request, &subject, &err);
    if (status == TP_OK)
        status = tp_tune(subject, &options, &result, &err);
    if (status == TP_OK && !world.keeps_journal)
        tp_journal_remove(STORE, subject->name);
    tp_subject_free(subject);
    tp_workload_free(&workload);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1); /* No worker is left. */
    return status;
}

static tp_case planted_case(int64_t tile_length)
{
    tp_case c = {.config = tp_config_defaults(&planted), .input_count = 1};
    c.inputs[0] = TP_TENSOR(NULL, TP_FLOAT32, world.elements);
    c.config.tiling.value[TP_TILE_LENGTH] = tile_length;
    return c;
}

static const char *winner(void)
{
    assert_ok(tune_case(planted_case(TP_AUTO)));
    require(result.found, "%s", result.why_not_stored);
    return result.run.config.items[0].text;
}

/* "50 ok, 64 wrong" */
static void assert_trials(const char *expected)
{
    tp_label list = {""};
    for (int64_t i = 0; i < result.run.tuning.trial_count; i++)
        tp_text_append(list.text, sizeof list.text, "%s%s %s", i ? ", " : "",
                       result.run.tuning.trials[i].config.items[0].text,
                       result.run.tuning.trials[i].status);
    assert_string_equal(list.text, expected);
}

TEST(an_earlier_output_does_not_hide_a_gap)
{
    PLANT(FAST(50, SKIPS_TAIL), FAST(64, SKIPS_TAIL));
    assert_string_equal(winner(), "50");
    assert_trials("50 ok, 64 wrong");
    assert_contains(result.run.tuning.trials[1].duration_us.why_unknown, "y[64] was never written");
}

TEST(bad_trials_are_statuses_and_the_search_goes_on)
{
    PLANT(FAST(1, CRASHES), FAST(2, HANGS), FAST(3, SPOILS_INPUT), SLOW(4), FAST(5, BREAKS_A_RULE),
          FAST(6, CRASHES_WHEN_REPEATED), FAST(7, EXITS), FAST(8, SOUND));
    world.request.timeout_seconds = 1;
    assert_string_equal(winner(), "8");
    assert_trials("1 crashed, 2 timeout, 3 wrong, 4 ok, 5 failed, 6 crashed, 7 crashed, 8 ok");
    assert_contains(result.run.tuning.trials[0].duration_us.why_unknown, "signal 11");
    assert_contains(result.run.tuning.trials[6].duration_us.why_unknown, "status 3");
    assert_contains(tp_test_read(STORE, NULL), "\"heuristic_duration_us\":null");
}

/* The winner's check comes after all the repeats, and must see what the first one saw. */
TEST(repeats_do_not_accumulate_into_a_check)
{
    PLANT(FAST(10, SOUND), FAST(20, ACCUMULATES));
    assert_string_equal(winner(), "10");
    assert_trials("10 ok, 20 wrong");
    assert_true(result.run.duration.samples > 5 && result.run.check.max_abs_error.value == 0);
}

TEST(a_fault_that_the_trial_missed_loses_the_title)
{
    PLANT(SLOW(10), FAST(20, WRONG_IN_A_FEW));
    world.elements = 4096;
    assert_string_equal(winner(), "10");
    assert_trials("10 ok, 20 wrong");
    assert_contains(tp_test_read(STORE, NULL), "\"tile_length\":10");
}

TEST(a_narrowed_search_never_makes_the_store_slower)
{
    PLANT(FAST(10, SOUND), SLOW(20));
    assert_ok(tune_case(planted_case(20)));
    assert_trials("20 ok");
    assert_contains(result.why_not_stored, "times as long as the heuristic's tile_length=10");
    assert_false(tp_test_exists(STORE));

    PLANT({.length = 10, .delay_us = 10 * SLOW_US}, SLOW(20), FAST(30, SOUND));
    assert_string_equal(winner(), "30");
    world.request.constraints =
        (tp_texts){.items = (const char *[]){"tile_length==20"}, .count = 1};
    assert_string_equal(winner(), "20");
    assert_contains(result.why_not_stored, "as the stored tile_length=30");
    world.tiles[2].fault = CRASHES;
    assert_string_equal(winner(), "20");
    assert_contains(tp_test_read(STORE, NULL), "\"tile_length\":20");
}

TEST(the_journal_serves_only_the_same_data_and_cache_state)
{
    PLANT(FAST(10, SOUND));
    world.keeps_journal = true;
    winner();
    winner();
    assert_int_equal(result.run.tuning.resumed_count, 1);
    world.request.seed = 1;
    winner();
    assert_int_equal(result.run.tuning.resumed_count, 0);
    world.cold = true;
    winner();
    assert_int_equal(result.run.tuning.resumed_count, 0);
    assert_string_equal(result.run.cache, "cold");
}

TEST(a_damaged_store_is_refused_before_any_trial)
{
    PLANT(FAST(20, HANGS));
    tp_test_write(STORE, "{\"format\":");
    assert_refused(tune_case(planted_case(TP_AUTO)), "not valid JSON");
}

TEST(built_in_operators_are_tuned_for_later_plans)
{
    static const char *const names[] = {"LayerNorm", "MatMul"};
    memset(&world, 0, sizeof world);
    for (int i = 0; i < TP_COUNT(names); i++) {
        tp_case c = {.input_count = 1};
        assert_ok(tp_config_init(&c.config, names[i], &err));
        c.inputs[0] = TP_TENSOR(NULL, TP_FLOAT16, 9, 33);
        tp_case_complete(&c);
        assert_ok(tune_case(c));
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
        assert_string_equal(tp_tiling_label(&plan.tiling).text,
                            tp_settings_label(&result.run.config).text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_earlier_output_does_not_hide_a_gap),
        FOLDER_TEST(bad_trials_are_statuses_and_the_search_goes_on),
        FOLDER_TEST(repeats_do_not_accumulate_into_a_check),
        FOLDER_TEST(a_fault_that_the_trial_missed_loses_the_title),
        FOLDER_TEST(a_narrowed_search_never_makes_the_store_slower),
        FOLDER_TEST(the_journal_serves_only_the_same_data_and_cache_state),
        FOLDER_TEST(a_damaged_store_is_refused_before_any_trial),
        FOLDER_TEST(built_in_operators_are_tuned_for_later_plans),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tp_run_free(&result.run);
    return failed;
}
