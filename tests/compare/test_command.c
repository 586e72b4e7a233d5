/* `compare` and `profile --configs-from`, as a user runs them. */
#include <cJSON.h>

#include "core/file.h"
#include "reports/report.h"
#include "tests/compare/profiles.h"
#include "tests/support/program.h"

#define GATE "tileprof compare base head --fail-on-regression 5"

static void save(const char *path, tp_profile profile)
{
    assert_ok(tp_report_save(path, &tp_json_format, &(tp_report){.profile = &profile}, &err));
}

/* A folder of repeats, a minute apart. Those of "head" are half a minute after "base"'s. */
static void save_side(const char *folder, int rounds, tp_profile profile)
{
    assert_int_equal(tp_test_shell("rm -rf %s", folder).status, 0);
    for (int round = 0; round < rounds; round++) {
        tp_label path;
        TP_TEXT_SET(path.text, "%s/20200102-10%02d%s-Add", folder, round,
                    strcmp(folder, "head") == 0 ? "30" : "00");
        assert_ok(tp_folder_create(path.text, &err));
        tp_text_append(path.text, sizeof path.text, "/profile.json");
        save(path.text, profile);
    }
}

static void save_sides(int rounds, tp_run a, tp_run b)
{
    save_side("base", rounds, profile_of(&a, 1));
    save_side("head", rounds, profile_of(&b, 1));
}

static void assert_gate(int status, const char *message_part)
{
    const tp_test_result result = tp_test_expect(status, GATE);
    assert_contains(result.err, message_part);
}

static const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, key);
    require(found, "there is no key %s", key);
    return found;
}

TEST(each_format_has_the_verdict_ratio_interval_and_pipe)
{
    save_sides(6, timed_run(8, 100), timed_run(8, 120));
    const char *text = tp_test_expect(0, "tileprof compare base head").out;
    assert_contains(text, "base: 6 profiles, measured on cpu");
    assert_contains(text,
                    "Add float32 8\n"
                    "  slower        1.20x    1.20 to 1.20      100.0 us    120.0 us    6 pairs\n"
                    "  pipe          MTE2 60.00 us to 72.00 us\n");
    tp_test_expect(1, GATE " -o out.MD");
    text = tp_test_read("out.MD", NULL);
    assert_contains(text, "**The gate failed.**");
    assert_contains(text, "| `Add float32 8` | **slower**, regressed | 1.20x | 1.20 to 1.20 |");

    cJSON *document = cJSON_Parse(tp_test_expect(1, GATE " --json").out);
    const cJSON *first = member(document, "cases")->child;
    assert_string_equal(member(first, "verdict")->valuestring, "slower");
    assert_float_equal(member(first, "ratio")->valuedouble, 1.2, 1e-6);
    assert_float_equal(member(first, "low")->valuedouble, 1.2, 1e-6);
    assert_string_equal(member(first, "basis")->valuestring, "paired_runs");
    assert_string_equal(member(first, "pipe")->valuestring, "mte2");
    assert_float_equal(member(member(first, "b"), "pipe_us")->valuedouble, 72, 1e-4);
    assert_string_equal(member(member(document, "gate"), "outcome")->valuestring, "failed");
    cJSON_Delete(document);
}

TEST(the_gate_fails_past_its_limit_only)
{
    save_sides(6, timed_run(8, 100), timed_run(8, 104));
    const tp_test_result result = tp_test_expect(0, GATE "%");
    assert_contains(result.out, "No case is more than 5% slower");
    assert_string_equal(result.err, "");
    tp_test_expect(1, "tileprof compare base head --fail-on-regression 2.5");
    tp_test_expect(0, "tileprof compare head base --fail-on-regression 0");
}

TEST(steady_runs_in_blocks_can_gate_too)
{
    save_sides(6, timed_run(8, 100), timed_run(8, 115));
    tp_test_expect(0, "cd head; for f in *; do mv $f 2021${f#2020}; done");
    const char *text = tp_test_expect(1, GATE).out;
    assert_contains(text, "1.13 to 1.17");
    assert_contains(text, "misses any slower");
}

TEST(a_pass_says_when_noise_could_hide_a_regression)
{
    tp_run disturbed = timed_run(8, 150);
    save_sides(6, timed_run(8, 100), timed_run(8, 100));
    save("head/20200102-100330-Add/profile.json", profile_of(&disturbed, 1));
    assert_gate(0, "the noise could hide one past 5% in Add float32 8 (1.00x, 1.00 to 1.50)");
}

TEST(too_few_runs_are_refused_with_the_commands_to_use)
{
    save_sides(5, timed_run(8, 100), timed_run(8, 200));
    assert_gate(2, "needs 6 a side");
    assert_gate(2, "--output head --configs-from base\ndone\n");
    const char *text = tp_test_expect(0, "tileprof compare base/*000-Add head/*030-Add").out;
    assert_contains(text, "hide the drift between runs");

    tp_run *two = (tp_run[]){timed_run(8, 100), timed_run(9, 100)};
    save_side("base", 6, profile_of(two, 2));
    save_side("head", 6, profile_of(two, 2));
    assert_gate(2, "a gate on 2 cases needs 7 a side");
}

TEST(a_failed_check_fails_the_gate_at_once)
{
    tp_run wrong = timed_run(8, 50);
    wrong.check.outcome = TP_FAILED;
    save_sides(1, timed_run(8, 100), wrong);
    assert_gate(1, "A check failed for Add float32 8 (in B)");
    const char *text = tp_test_expect(0, "tileprof compare base head").out;
    assert_contains(text, "failed in B   -");
}

TEST(the_gate_refuses_sides_that_are_not_alike)
{
    tp_run *runs = (tp_run[]){timed_run(8, 100), timed_run(9, 100)}, *b = &runs[0];
    const tp_run a = *b;
    save_sides(7, a, a);
    save_side("head", 7, profile_of(runs, 2));
    assert_gate(2, "A side is missing for Add float32 9 (only in B)");
    tp_test_expect(2, "tileprof compare head base --fail-on-regression 5");

    tp_profile elsewhere = profile_of(b, 1);
    TP_TEXT_SET(elsewhere.host.model, "Z2");
    save_side("head", 6, elsewhere);
    assert_gate(2, "A is Z1, avx2, and B is Z2, avx2");
    save_sides(6, a, a);
    save("head/20200102-100330-Add/profile.json", elsewhere);
    assert_gate(2, "machines differ among the runs of one side");

    b->threads = 2;
    save("head/20200102-100330-Add/profile.json", profile_of(b, 1));
    assert_gate(2, "threads not alike in all of B's runs");
    save_sides(6, a, *b);
    assert_gate(2, "threads 1 against 2");
    b->source = TP_MODELLED;
    save_sides(6, a, *b);
    assert_gate(2, "(source measured on cpu against modelled on cpu)");
    *b = a;
    b->duration.samples = 0;
    save_sides(6, a, *b);
    assert_gate(2, "A side has no time");
}

TEST(tilings_may_differ_but_not_their_origins)
{
    const tp_run a = timed_run(8, 100);
    tp_run b = a;
    TP_TEXT_SET(b.config_origin, "stored");
    save_sides(6, a, b);
    assert_gate(2, "origin heuristic against stored");
    TP_TEXT_SET(b.config_origin, TP_BASELINE_ORIGIN);
    save_sides(6, a, b);
    tp_test_expect(0, GATE);
    TP_TEXT_SET(b.config.items[0].text, "64");
    save_sides(6, a, b);
    assert_gate(2, "origins differ");
    TP_TEXT_SET(b.config_origin, "heuristic");
    save_sides(6, a, b);
    const char *text = tp_test_expect(0, GATE).out;
    assert_contains(text, "another tiling");
}

/* Profiles made within one second get names that run ahead of the clock, and then overlap. */
TEST(quick_runs_in_blocks_do_not_pass_for_interleaved)
{
    tp_run run = timed_run(8, 100);
    save("one.json", profile_of(&run, 1));
    tp_test_expect(0, "for i in 0 1 2 3 4 5 6; do a=base/20200102-10000$i-Add;"
                      " b=head/20200102-10000$((i + 1))-Add; mkdir -p $a $b;"
                      " cp one.json $a/profile.json; cp one.json $b/profile.json;"
                      " touch -d 2020-01-02T10:00:00.${i}Z $a;"
                      " touch -d 2020-01-02T10:00:01.${i}Z $b; done");
    const char *text = tp_test_expect(0, "tileprof compare base head").out;
    assert_contains(text, "7 and 7");
}

TEST(captures_compare_and_their_names_stay_text)
{
    static const char name[] = "<script>|@x\033[2J";
    for (int side = 0; side < 2; side++) {
        char table[2048] = "Device_id,Op Name,OP Type,Task Type,Task Start Time(us),"
                           "Task Duration(us),Input Shapes,Input Data Types,Input Formats\n";
        for (int i = 0; i < 12; i++)
            tp_text_append(table, sizeof table, "%d,n,%s,AI_CORE,%d,%d,\"\"\"8,8\"\"\",FLOAT,ND\n",
                           i % 2, name, 1000 * i, side && i % 2 ? 20 : 10);
        tp_test_write(side ? "b/op_summary_1.csv" : "a/op_summary_1.csv", table);
    }
    const char *text = tp_test_expect(0, "tileprof compare a b --device 0").out;
    assert_contains(text, "1 within noise");
    text = tp_test_expect(0, "tileprof compare a b --device 1").out;
    assert_contains(text, "slower        2.00x");
    assert_contains(text, "imported");
    text = tp_test_expect(2, "tileprof compare a b --fail-on-regression 5 --format md").out;
    assert_contains(text, "script");
    assert_null(strstr(text, "<script>"));
    assert_null(strstr(text, "|@x"));
    text =
        tp_test_expect(0, "for f in text md json; do"
                          " tileprof compare a b --fail-on-regression 5 --format $f 2>&1; done; :")
            .out;
    assert_contains(text, "msprof --output=head/");
    assert_null(strchr(text, '\033'));
    tp_test_refuses("tileprof profile Add --shape 8x8 --configs-from a", "'a' has no tilings");
}

TEST(configs_from_reuses_tilings_and_passes_the_origin_check)
{
    tp_test_expect(0, "tileprof profile Add --shape 4096 --set tile_length=192,buffer_num=3 "
                      "--threads 1 --output base");
    tp_test_expect(0, "tileprof profile Add --shape 4096 --threads 1 --output plain");
    tp_test_result result = tp_test_expect(2, "tileprof compare base plain --fail-on-regression 5");
    assert_contains(result.err, "origin set against heuristic");

    result = tp_test_expect(
        0, "tileprof profile Add --shape 4096 --threads 1 --output head --configs-from base");
    assert_contains(result.out, "tile_length=192,");
    assert_contains(result.out, "buffer_num=3");
    assert_gate(2, "Too few runs");

    result = tp_test_expect(0, "tileprof profile Add --shape 64 --threads 1 --configs-from base");
    assert_contains(result.err, "base does not have Add float32 64");
    assert_contains(result.out, "heuristic");
    tp_test_refuses("tileprof profile Add --shape 64 --configs-from base --set buffer_num=1",
                    "keep one");
    tp_test_refuses("tileprof profile Add --shape 64 --configs-from nowhere", "nowhere");
}

TEST(bad_requests_are_refused_and_lose_nothing)
{
    tp_run run = timed_run(8, 100);
    save("a.json", profile_of(&run, 1));
    save("empty.json", profile_of(NULL, 0));
    tp_test_refuses("tileprof compare a.json", "compare needs B");
    tp_test_refuses("tileprof compare a.json a.json c", "unexpected 'c'");
    tp_test_refuses("tileprof compare a.json nowhere", "nowhere");
    tp_test_refuses("tileprof compare a.json empty.json", "has no operator's runs");
    tp_test_refuses("tileprof compare a.json a.json --format csv", "text, md or json");
    tp_test_refuses("tileprof compare a.json a.json --format md --json", "keep one");
    tp_test_refuses("tileprof compare a.json a.json -o out.html", "does not tell the format");
    tp_test_refuses("tileprof compare a.json a.json -o ./a.json", "give -o another name");
    tp_test_refuses("tileprof compare a.json a.json --fail-on-regression -5", "0 or more");
    tp_test_refuses("tileprof compare a.json a.json --fail-on-regression nan", "0 or more");
    tp_test_refuses("tileprof compare a.json a.json --fail-on-regression 2,5", "0 or more");
    tp_test_expect(2, "tileprof compare a.json a.json >/dev/full");
    tp_test_expect(0, "tileprof compare a.json a.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_format_has_the_verdict_ratio_interval_and_pipe),
        FOLDER_TEST(the_gate_fails_past_its_limit_only),
        FOLDER_TEST(steady_runs_in_blocks_can_gate_too),
        FOLDER_TEST(a_pass_says_when_noise_could_hide_a_regression),
        FOLDER_TEST(too_few_runs_are_refused_with_the_commands_to_use),
        FOLDER_TEST(a_failed_check_fails_the_gate_at_once),
        FOLDER_TEST(the_gate_refuses_sides_that_are_not_alike),
        FOLDER_TEST(tilings_may_differ_but_not_their_origins),
        FOLDER_TEST(quick_runs_in_blocks_do_not_pass_for_interleaved),
        FOLDER_TEST(captures_compare_and_their_names_stay_text),
        FOLDER_TEST(configs_from_reuses_tilings_and_passes_the_origin_check),
        FOLDER_TEST(bad_requests_are_refused_and_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
