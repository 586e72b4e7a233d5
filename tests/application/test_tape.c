/* The tape's limits, what is made of a damaged one, and which cases are replayed. */
#include "core/call_key.h"
#include "core/clock.h"
#include "core/random.h"
#include "profiler/application_replay.h"
#include "profiler/application_tape.h"
#include "reports/folder.h"
#include "tests/application/programs.h"
#include "tests/reports/samples.h"
#include "tests/support/cases.h"

static tp_reel reel;
static tp_profile profile;
static tp_key *keys;

static void forget_profile(void)
{
    tp_profile_free(&profile);
    free(keys);
    keys = NULL;
}

static int open_reel(void **state)
{
    return tp_test_folder_enter(state) ||
           tp_reel_open(&reel, &(tp_call_filter){.most = INT64_MAX}, NULL) != TP_OK;
}

static int close_reel(void **state)
{
    forget_profile();
    tp_reel_close(&reel);
    return tp_test_folder_leave(state);
}

static const tp_application *read_tape(void)
{
    forget_profile();
    assert_ok(tp_reel_read(&reel, &profile, &keys, &err));
    return profile.application;
}

static const tp_application *record(const char *steps)
{
    reel.start_ns = tp_clock_ns();
    assert_int_equal(tp_test_shell(TP_TAPE_VARIABLE "=%s \"$STEPS\" %s", reel.path, steps).status,
                     0);
    reel.end_ns = tp_clock_ns();
    return read_tape();
}

TEST(calls_past_the_limit_are_counted)
{
    reel.tape->event_limit = 10;
    const tp_application *application = record("begin=kept own=30 begin=lost end end");
    assert_int_equal(tp_timeline_call_count(&application->timeline), 9);
    assert_int_equal(application->left_out[TP_LEFT_LOST_CALLS], 21);
    assert_int_equal(application->left_out[TP_LEFT_LOST_RANGES], 1);
    assert_int_equal(application->timeline.names[1].tally.count, 1);
    assert_contains(styled_report(&profile, &tp_text_format, (tp_style){0}),
                    "Left out   21 calls past the limit");
}

TEST(cases_past_the_limit_are_counted_and_known_ones_still_kept)
{
    reel.tape->cases.key_count = TP_TAPE_KEYS - 100;
    const tp_application *application = record("shapes=150 own=5");
    assert_int_equal(profile.run_count, 100);
    assert_int_equal(application->left_out[TP_LEFT_LOST_CALLS], 50);
    assert_int_equal(tp_timeline_call_count(&application->timeline), 105);
}

TEST(ranges_too_deep_or_never_begun_leave_the_rest_in_step)
{
    const tp_application *application =
        record("end $(yes begin=deep | head -40) own=1 $(yes end | head -39) own=1 end");
    const tp_timeline *timeline = &application->timeline;
    assert_int_equal(application->left_out[TP_LEFT_LOST_RANGES], 40 - TP_TAPE_DEPTH);
    assert_int_equal(application->left_out[TP_LEFT_UNMATCHED_ENDS], 1);
    assert_int_equal(timeline->names[1].tally.count, TP_TAPE_DEPTH);
    const tp_lane *calls = &timeline->lanes[TP_TAPE_DEPTH];
    assert_ptr_equal(tp_timeline_range_round(timeline, calls, &calls->spans[0]), calls[-1].spans);
    assert_ptr_equal(tp_timeline_range_round(timeline, calls, &calls->spans[1]),
                     timeline->lanes[0].spans);
}

TEST(a_long_name_is_cut_between_characters)
{
    const tp_span_name *name =
        record("begin=$(yes 注 | head -100 | tr -d '\\n') end")->timeline.names;
    assert_int_equal(strlen(name->text), 126);
    assert_int_equal(occurrences(name->text, "注"), 42);
}

TEST(a_library_of_another_format_says_so_and_writes_nothing)
{
    reel.tape->greeting.version++;
    assert_int_equal(record("own=3")->left_out[TP_LEFT_OTHER_VERSIONS], 1);
    assert_int_equal(reel.tape->event_count, 0);
}

TEST(a_key_describes_its_call_and_nothing_but_its_call)
{
    tp_case c = CASE("LayerNorm", "epsilon=0.25 buffer_num=3", SHAPE(TP_FLOAT16, 5, 7, 9));
    tp_plan plan;
    tp_key key, other;
    tp_described_call call;
    tp_run run, described;
    assert_ok(tp_plan_init(&plan, &c, &err));
    tp_call_key_of_plan(&key, &plan);
    assert_true(tp_call_key_read(&key, &call));
    tp_run_init(&run, &plan);
    tp_run_init(&described, &call.plan);
    assert_string_equal(tp_run_label(&described).text, tp_run_label(&run).text);
    assert_string_equal(tp_settings_label(&described.attrs).text,
                        tp_settings_label(&run.attrs).text);
    assert_memory_equal(&call.plan.tiling, &plan.tiling, sizeof plan.tiling);

    plan.of.inputs[0].data = &plan;
    plan.of.inputs[0].shape[TP_MAX_RANK - 1] = 99;
    tp_call_key_of_plan(&other, &plan);
    assert_true(tp_key_hash(&other) == tp_key_hash(&key));
    plan.threads++;
    tp_call_key_of_plan(&other, &plan);
    assert_true(tp_key_hash(&other) != tp_key_hash(&key));
    while (key.count-- > 0)
        assert_false(tp_call_key_read(&key, &call));
}

static bool never(__attribute__((unused)) const tp_profile *unused,
                  __attribute__((unused)) int64_t run)
{
    return false;
}

static void scribble(void *memory, size_t bytes, uint64_t *random)
{
    ((unsigned char *)memory)[tp_random_next(random) % bytes] =
        (unsigned char)tp_random_next(random);
}

TEST(whatever_is_read_from_a_damaged_tape_saves_and_loads)
{
    enum { ROUNDS = 40, EVENTS = 14, WORDS = 160 };
    record("begin=a op=Add op=SoftmaxV2 begin=b own=8 end tiled=64 end op=Tanh");
    tp_tape *tape = reel.tape;
    static char events[EVENTS * sizeof(tp_tape_event)], words[WORDS * sizeof(uint64_t)];
    memcpy(events, tape->events, sizeof events);
    memcpy(words, tape->cases.words, sizeof words);
    uint64_t random = 1;
    int64_t damaged = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(tape->events, events, sizeof events);
        memcpy(tape->cases.words, words, sizeof words);
        for (int i = 0; i < 3; i++) {
            scribble(tape->events, sizeof events, &random);
            scribble(tape->cases.words, sizeof words, &random);
        }
        tape->calls_seen = (int64_t)tp_random_next(&random);
        damaged += read_tape()->left_out[TP_LEFT_DAMAGED_RECORDS];
        tp_application_replay(&profile, keys,
                              &(tp_replay_options){.budget_ns = INT32_MAX, .may_start = never});
        tp_path saved, opened;
        tp_profile loaded;
        assert_ok(tp_profile_save(&profile, NULL, &saved, &err));
        assert_ok(tp_profile_load(saved.text, &loaded, &opened, &err));
        assert_int_equal(tp_timeline_call_count(&loaded.application->timeline),
                         tp_timeline_call_count(&profile.application->timeline));
        tp_profile_free(&loaded);
    }
    assert_true(damaged > ROUNDS);
}

TEST(cases_that_do_not_fit_the_time_are_left_out_and_say_how_to_profile_them)
{
    record("op=Add op=Tanh");
    tp_application_replay(&profile, keys, &(tp_replay_options){.may_start = never});
    const char *text = styled_report(&profile, &tp_text_format, (tp_style){0});
    assert_int_equal(occurrences(text, "not replayed: it did not fit in the 0 s"), 2);
    assert_contains(text, "2 not replayed, with 100% of the");
    assert_contains(text, "Next       tileprof profile ");
}

#define TAPE_TEST(name) cmocka_unit_test_setup_teardown(name, open_reel, close_reel)

int main(int argc, char **argv)
{
    become_program_if_asked(argc, argv);
    const struct CMUnitTest tests[] = {
        TAPE_TEST(calls_past_the_limit_are_counted),
        TAPE_TEST(cases_past_the_limit_are_counted_and_known_ones_still_kept),
        TAPE_TEST(ranges_too_deep_or_never_begun_leave_the_rest_in_step),
        TAPE_TEST(a_long_name_is_cut_between_characters),
        TAPE_TEST(a_library_of_another_format_says_so_and_writes_nothing),
        cmocka_unit_test(a_key_describes_its_call_and_nothing_but_its_call),
        TAPE_TEST(whatever_is_read_from_a_damaged_tape_saves_and_loads),
        TAPE_TEST(cases_that_do_not_fit_the_time_are_left_out_and_say_how_to_profile_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
