/* The tuning loop, its finals and its journal, on a subject with a made-up clock. */
#include <math.h>
#include <stdio.h>

#include "core/text.h"
#include "tests/support/program.h"
#include "tuner/journal.h"
#include "tuner/subjects/foreign.h"
#include "tuner/tune.h"

#define STORE "tuning.json"

enum { MOST_TILES = 12, SAMPLES = 8 };

typedef enum { SOUND, WRONG, WRONG_IN_A_FEW, CRASHES_IN_FINALS, INTERRUPTS } fault;

/* One value of the only parameter. The first is the default; a length of 0 ends the list. */
typedef struct {
    int length;
    double duration_us;
    fault fault;
    double lucky_us; /* If given, what it shows until the finals. */
    int64_t samples;
} tile;

static struct {
    tile tiles[MOST_TILES];
    double now_us, slow_until_us;
    uint64_t kernel;
    int checks;
    volatile sig_atomic_t interrupted;
    tp_tune_progress progress;
    char notes[2048];
} world;

static tp_tune_result result;

static tile *tile_of(const tp_entrant *entrant)
{
    return &world.tiles[entrant->candidate.point.place[0]];
}

static tp_status check(tp_subject *subject, tp_entrant *entrant, bool thorough, tp_check *outcome,
                       __attribute__((unused)) tp_error *error)
{
    const fault f = tile_of(entrant)->fault;
    const bool wrong = f == WRONG || (f == WRONG_IN_A_FEW && thorough);
    world.checks += !thorough;
    world.interrupted |= f == INTERRUPTS;
    entrant->given_up =
        subject->patience.gives_up && subject->patience.gives_up(subject->patience.context);
    *outcome = (tp_check){.outcome = wrong ? TP_FAILED : TP_PASSED};
    if (wrong)
        tp_entrant_fail(entrant, TP_TRIAL_WRONG, "planted");
    return TP_OK;
}

/* Takes turns as tp_time does, with 0.4% of noise. Until slow_until_us, all is 30% slower. */
static tp_status race(__attribute__((unused)) tp_subject *subject, tp_entrant *entrants, int count,
                      const tp_timing_budget *budget, __attribute__((unused)) tp_error *error)
{
    const bool is_trial = strcmp(world.progress.phase, "searching") == 0;
    double samples_us[TP_MAX_ENTRANTS][SAMPLES];
    for (int round = 0; round < SAMPLES; round++)
        for (int i = 0; i < count; i++) {
            const tile *t = tile_of(&entrants[i]);
            double us = is_trial && t->lucky_us > 0 ? t->lucky_us : t->duration_us;
            us *= 1 + (round == 0 ? 0.002 : round == 1 ? -0.002 : 0);
            samples_us[i][round] = world.now_us < world.slow_until_us ? 1.3 * us : us;
            world.now_us += isfinite(us) ? us : 0;
        }
    for (int i = 0; i < count; i++) {
        entrants[i].duration = tp_duration_of(samples_us[i], SAMPLES);
        tile_of(&entrants[i])->samples += budget->min_samples;
        if (!is_trial && tile_of(&entrants[i])->fault == CRASHES_IN_FINALS)
            tp_entrant_fail(&entrants[i], TP_TRIAL_CRASHED, "planted");
    }
    return TP_OK;
}

static void release(tp_subject *subject)
{
    tp_space_free(subject->space);
}

static void follow(__attribute__((unused)) void *context, const tp_tune_progress *progress)
{
    assert_true(progress->done >= world.progress.done && progress->expected >= progress->done);
    world.progress = *progress;
}

static void take_note(__attribute__((unused)) void *context, const char *text)
{
    tp_text_append(world.notes, sizeof world.notes, "%s\n", text);
}

static void plant(const tile *tiles)
{
    remove(STORE);
    memset((void *)&world, 0, sizeof world);
    for (int i = 0; tiles[i].length; i++)
        world.tiles[i] = tiles[i];
}

#define TILE(tile_length, ...)                                                                     \
    {                                                                                              \
        .length = (tile_length), .duration_us = __VA_ARGS__                                        \
    }
#define PLANT(...) plant((tile[]){__VA_ARGS__, {0}})

static tp_subject *open_subject(void)
{
    static const tp_subject_kind kind = {.check = check,
                                         .race = race,
                                         .describe = tp_foreign_describe,
                                         .store = tp_foreign_store,
                                         .release = release};
    tp_label param = {"tile="};
    for (const tile *t = world.tiles; t->length; t++)
        tp_text_append(param.text, sizeof param.text, "%s%d", t > world.tiles ? "," : "",
                       t->length);
    const tp_subject_request request = {
        .params = {.items = (const char *[]){param.text}, .count = 1}};
    tp_subject *subject;
    assert_ok(tp_subject_create(&kind, sizeof(tp_foreign_subject), &request, &subject, &err));
    tp_foreign_subject *foreign = (tp_foreign_subject *)subject;
    foreign->name = "planted";
    foreign->metric = "wall";
    subject->name = 1;
    subject->conditions = world.kernel;
    subject->rivals[subject->rival_count++] = (tp_rival){.name = "the first", .is_default = true};
    assert_ok(tp_space_create(&subject->space, &err));
    assert_ok(tp_subject_shape_space(subject, &request, &err));
    assert_ok(tp_subject_survey(subject, &request, &err));
    assert_ok(tp_foreign_add_stored(foreign, STORE, &err));
    return subject;
}

#define JOURNAL STORE ".0000000000000001.journal"

/* Leaves the journal, as a tuner does that is killed at the very end. */
static tp_status tune_within(int64_t budget)
{
    tp_tune_options options = {.store_path = STORE,
                               .budget = budget,
                               .interrupted = &world.interrupted,
                               .on_progress = follow,
                               .on_note = take_note};
    assert_ok(tp_strategy_find("grid", &options.strategy, &err));
    tp_run_free(&result.run);
    world.progress = (tp_tune_progress){0};
    world.checks = 0;
    tp_subject *subject = open_subject();
    tp_status status = tp_tune(subject, &options, &result, &err);
    tp_subject_free(subject);
    return status;
}

static int64_t winner(void)
{
    int64_t length = 0;
    assert_ok(tune_within(0));
    tp_journal_remove(STORE, 1);
    return result.found && tp_text_to_int(result.run.config.items[0].text, &length) ? length : 0;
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

TEST(the_fastest_is_checked_reported_and_stored)
{
    PLANT(TILE(20, 300), TILE(10, 200), TILE(25, 100), TILE(50, 150));
    assert_int_equal(winner(), 25);
    assert_trials("20 ok, 10 ok, 25 ok, 50 ok");
    assert_int_equal(result.run.check.outcome, TP_PASSED);
    assert_true(result.run.duration.median_us == 100);
    const tp_speedup speedup = tp_tuning_speedup(&result.run.tuning, &result.run.duration);
    assert_true(speedup.ratio.value == 3);
    assert_float_equal(speedup.low.value, 3 * (1 - 0.002 * M_SQRT2), 1e-4);
    assert_float_equal(speedup.high.value, 3 * (1 + 0.002 * M_SQRT2), 1e-4);
    assert_string_equal(result.run.tuning.ended_by, "exhausted");
    assert_contains(tp_test_read(STORE, NULL), "{\"tile\":25}");
    assert_int_equal(world.progress.expected, 4);
}

TEST(times_that_cannot_be_true_never_win)
{
    PLANT(TILE(7, 1, .fault = WRONG), TILE(9, 0), TILE(10, NAN), TILE(11, INFINITY), TILE(12, 500));
    assert_int_equal(winner(), 12);
    assert_trials("7 wrong, 9 failed, 10 failed, 11 failed, 12 ok");
    assert_false(tp_tuning_speedup(&result.run.tuning, &result.run.duration).ratio.known);
}

TEST(nothing_right_stores_nothing)
{
    PLANT(TILE(7, 1, .fault = WRONG), TILE(8, 1, .fault = WRONG_IN_A_FEW));
    assert_int_equal(winner(), 0);
    assert_int_equal(result.run.check.outcome, TP_FAILED);
    assert_int_equal(result.run.duration.samples, 0);
    assert_false(result.stored || tp_test_exists(STORE));
}

TEST(when_every_finalist_fails_late_the_next_trials_get_their_turn)
{
    PLANT(TILE(1, 100, .fault = WRONG_IN_A_FEW), TILE(2, 110, .fault = CRASHES_IN_FINALS),
          TILE(3, 120, .fault = WRONG_IN_A_FEW), TILE(4, 900), TILE(5, 800));
    assert_int_equal(winner(), 5);
    assert_trials("1 wrong, 2 crashed, 3 wrong, 4 ok, 5 ok");
}

TEST(clear_losers_get_fewer_samples)
{
    PLANT(TILE(1, 100), TILE(2, 101), TILE(3, 102), TILE(4, 103), TILE(5, 400));
    assert_int_equal(winner(), 1);
    assert_int_equal(world.tiles[4].samples, 3);
    assert_true(world.tiles[3].samples > 6);
}

TEST(drift_does_not_pick_the_winner)
{
    for (int first = 0; first < 2; first++) {
        PLANT(TILE(1, first ? 1000 : 1100), TILE(2, first ? 1100 : 1000));
        world.slow_until_us = 150e3;
        assert_int_equal(winner(), first ? 1 : 2);
    }
    /* More rivals than the finals have room for, so that the trials' ranking has to be right. */
    for (int place = 1; place < MOST_TILES - 1; place += 3) {
        PLANT(TILE(1, 1200));
        for (int i = 1; i < MOST_TILES - 1; i++)
            world.tiles[i] = (tile)TILE(i + 1, i == place ? 1000 : 1100);
        world.slow_until_us = 9600 + 36800 * place - 1600; /* Until the fast one's trial ends. */
        assert_int_equal(winner(), place + 1);
    }
}

TEST(a_lucky_trial_neither_wins_nor_is_reported)
{
    PLANT(TILE(10, 300), TILE(20, 200, .lucky_us = 50), TILE(30, 150, .lucky_us = 120));
    assert_int_equal(winner(), 30);
    assert_true(result.run.duration.median_us == 150);
}

TEST(a_tie_goes_to_less_but_never_to_one_slower_than_the_default)
{
    PLANT(TILE(20, 1050), TILE(5, 1040), TILE(10, 1005), TILE(30, 1000));
    assert_int_equal(winner(), 10);
    PLANT(TILE(20, 1002), TILE(10, 1005), TILE(30, 1000));
    assert_int_equal(winner(), 20);
}

TEST(the_incumbent_defends_its_place_without_a_trial)
{
    PLANT(TILE(20, 300), TILE(10, 200), TILE(30, 100));
    assert_int_equal(winner(), 30);
    assert_ok(tune_within(2));
    assert_trials("20 ok, 10 ok");
    assert_contains(tp_test_read(STORE, NULL), "{\"tile\":30}");
    world.tiles[2].fault = WRONG;
    assert_ok(tune_within(2));
    assert_contains(tp_test_read(STORE, NULL), "{\"tile\":10}");
}

TEST(an_interrupt_keeps_the_best_so_far)
{
    PLANT(TILE(20, 300), TILE(10, 200), TILE(30, 100, .fault = INTERRUPTS), TILE(40, 50));
    assert_int_equal(winner(), 10);
    assert_trials("20 ok, 10 ok");
    assert_string_equal(result.run.tuning.ended_by, "interrupted");
    assert_contains(tp_test_read(STORE, NULL), "\"verified\":true");
}

TEST(a_journal_cut_anywhere_loses_only_the_cut_record)
{
    PLANT(TILE(20, 300), TILE(10, 200, .fault = WRONG), TILE(30, 100), TILE(40, 150));
    assert_ok(tune_within(3));
    size_t length;
    const char *whole = tp_test_read(JOURNAL, &length);
    for (size_t cut = 0; cut <= length; cut += cut + 37 < length ? 37 : 1) {
        int lines = 0;
        for (size_t i = 0; i < cut; i++)
            lines += whole[i] == '\n';
        tp_test_write_bytes(JOURNAL, whole, cut);
        assert_ok(tune_within(0));
        assert_int_equal(world.checks, 4 - tp_max(0, lines - 1));
        assert_trials("20 ok, 10 wrong, 30 ok, 40 ok");
        assert_ok(tune_within(0));
        assert_int_equal(result.run.tuning.resumed_count, 4);
    }
}

TEST(a_finalist_that_was_wrong_once_stays_out_after_resuming)
{
    PLANT(TILE(20, 300), TILE(10, 200, .fault = WRONG_IN_A_FEW));
    assert_ok(tune_within(0));
    world.tiles[1].fault = SOUND;
    assert_int_equal(winner(), 20);
    assert_trials("20 ok, 10 wrong");
}

TEST(a_journal_of_another_kernel_is_started_afresh)
{
    PLANT(TILE(20, 300), TILE(10, 200));
    assert_ok(tune_within(0));
    world.kernel++;
    world.tiles[1].duration_us = 400;
    assert_int_equal(winner(), 20);
    assert_int_equal(world.checks, 2);
    assert_contains(world.notes, "void");
    assert_false(tp_test_exists(JOURNAL));
}

TEST(a_damaged_record_costs_one_trial_and_a_newer_journal_is_left_alone)
{
    PLANT(TILE(20, 300), TILE(10, 200));
    assert_ok(tune_within(0));
    char text[1024];
    TP_TEXT_SET(text, "%s", tp_test_read(JOURNAL, NULL));
    char *cost = strstr(text, "\"cost\":");
    require(cost, "no cost in %s", text);
    cost[strlen("\"cost\":")] = '-';
    tp_test_write(JOURNAL, text);
    assert_ok(tune_within(0));
    assert_trials("10 ok, 20 ok");

    static const char newer[] = "{\"format\":\"tileprof-journal\",\"version\":2}\n";
    tp_test_write(JOURNAL, newer);
    assert_refused(tune_within(0), "has version 2");
    assert_string_equal(tp_test_read(JOURNAL, NULL), newer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_fastest_is_checked_reported_and_stored),
        FOLDER_TEST(times_that_cannot_be_true_never_win),
        FOLDER_TEST(nothing_right_stores_nothing),
        FOLDER_TEST(when_every_finalist_fails_late_the_next_trials_get_their_turn),
        FOLDER_TEST(clear_losers_get_fewer_samples),
        FOLDER_TEST(drift_does_not_pick_the_winner),
        FOLDER_TEST(a_lucky_trial_neither_wins_nor_is_reported),
        FOLDER_TEST(a_tie_goes_to_less_but_never_to_one_slower_than_the_default),
        FOLDER_TEST(the_incumbent_defends_its_place_without_a_trial),
        FOLDER_TEST(an_interrupt_keeps_the_best_so_far),
        FOLDER_TEST(a_journal_cut_anywhere_loses_only_the_cut_record),
        FOLDER_TEST(a_finalist_that_was_wrong_once_stays_out_after_resuming),
        FOLDER_TEST(a_journal_of_another_kernel_is_started_afresh),
        FOLDER_TEST(a_damaged_record_costs_one_trial_and_a_newer_journal_is_left_alone),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tp_run_free(&result.run);
    return failed;
}
