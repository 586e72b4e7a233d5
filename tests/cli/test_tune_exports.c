/* Replays of a recorded space, and what `report` makes of a tuning. */
#include <stdio.h>

#include "tests/cli/tune_test.h"

/* The time is least at x=3, y=4. Rows with y=1 failed, and those with x=y are missing. */
static void write_space(void)
{
    char text[4096] = "x,y,time_ms\n";
    for (int x = -1; x <= 6; x++)
        for (int y = 1; y <= 8; y++) {
            tp_label time = {""};
            if (y > 1)
                TP_TEXT_SET(time.text, "%g", 1 + (x - 3) * (x - 3) + 0.1 * (y - 4) * (y - 4));
            if (x != y)
                tp_text_append(text, sizeof text, "%d,%d,%s\n", x, y, time.text);
        }
    tp_test_write("space.csv", text);
}

TEST(a_replay_is_imported_and_stores_nothing_unasked)
{
    write_space();
    const char *printed =
        run_json(0, "tileprof tune --replay space.csv --strategy grid --json").out;
    assert_string_equal(json_text("runs.0.source"), "imported");
    assert_int_equal(cJSON_GetArraySize(json_at("runs.0.trials")), 58);
    assert_true(json_number("runs.0.duration_us.median") == 1000);
    assert_true(json_number("runs.0.config.x") == 3 && json_number("runs.0.config.y") == 4);
    assert_true(json_number("runs.0.tuning.importance.0.share") >
                json_number("runs.0.tuning.importance.1.share"));
    assert_string_equal(tp_test_expect(0, "tileprof report --format json").out, printed);
    assert_contains(tp_test_expect(0, "tileprof report").out, "Found the recorded best.");
    assert_false(tp_test_exists("tuning.json"));

    run_json(0, "tileprof tune --replay space.csv --set x=2 --where 'y>4' --store s.json --json");
    assert_true(json_number("runs.0.tuning.recorded_best_us") == 2100);
    assert_contains(tp_test_read("s.json", NULL), "\"source\":\"imported\"");
    tp_test_refuses("tileprof tune --replay space.csv --param z=1", "'z'");
}

TEST(the_seed_and_the_budget_decide_the_trials)
{
#define TRIALS_WITH(seed)                                                                          \
    tp_test_expect(0, "tileprof tune --replay space.csv --budget 9 --output o --seed " #seed       \
                      " >/dev/null && tileprof report o --format trials && rm -r o")               \
        .out
    write_space();
    const char *first = TRIALS_WITH(1);
    assert_string_equal(TRIALS_WITH(1), first);
    assert_string_not_equal(TRIALS_WITH(2), first);
    assert_non_null(strstr(first, "imported,9,"));
    assert_null(strstr(first, "imported,10,"));
}

TEST(a_narrowed_search_that_loses_clearly_says_so)
{
    tp_test_result result =
        tp_test_expect(0, "tileprof tune Add --shape 65536 --threads 1 --where 'tile_length==1' "
                          "--param tile_length=1 --budget 1");
    assert_contains(result.out, "Worse.");
    assert_contains(result.err, "not stored");
}

TEST(exported_trials_replay_as_the_same_space)
{
    write_space();
    tp_test_expect(0, "tileprof tune --replay space.csv --strategy grid && "
                      "tileprof report -o trials.csv");
    run_json(0, "tileprof tune --replay trials.csv --strategy grid --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs.0.trials")), 58);
    assert_int_equal(cJSON_GetArraySize(json_at("runs.0.tuning.importance")), 2);
    assert_true(json_number("runs.0.config.x") == 3 && json_number("runs.0.config.y") == 4);
    tp_test_refuses("echo other,measured,1,0,0,ok,5,N/A,1,N/A >>trials.csv; "
                    "tileprof tune --replay trials.csv",
                    "second case");
}

TEST(trials_export_as_csv_and_as_t4)
{
    write_script("run", "[ $1 != 2 ] && echo cost 1500 us");
    run_json(0, "tileprof tune --command './run {n} {s}' --check 'test {n} != 3' --param n=-1,2,3 "
                "--param 's==1+1'" BY_PRINTED_COST);
    tp_test_expect(0, "tileprof report -o my-trials.csv");
    assert_string_equal(
        tp_test_read("my-trials.csv", NULL),
        "case,source,trial,n,s,status,duration_us,cost,samples,detail\n"
        "run,measured,1,-1,'=1+1,ok,1500,N/A,1,N/A\n"
        "run,measured,2,2,'=1+1,failed,N/A,N/A,N/A,it exited with status 1\n"
        "run,measured,3,3,'=1+1,wrong,N/A,N/A,N/A,the check exited with status 1\n");

    run_json(0, "tileprof report --format t4");
    assert_string_equal(json_text("schema_version"), "1.0.0");
    static const char *const invalidities[] = {"correct", "runtime", "correctness"};
    for (int i = 0; i < TP_COUNT(invalidities); i++) {
        const cJSON *result = cJSON_GetArrayItem(json_at("results"), i);
        assert_true(cJSON_IsObject(cJSON_GetObjectItem(result, "configuration")));
        assert_true(cJSON_IsObject(cJSON_GetObjectItem(result, "times")));
        assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(result, "correctness")) == (i == 0));
        assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(result, "invalidity")),
                            invalidities[i]);
    }
    assert_string_equal(json_text("results.0.objectives.0"), "time");
    assert_true(json_number("results.0.measurements.0.value") == 1.5);

    tp_test_refuses(
        "tileprof verify Add --shape 8 --json >v.json; tileprof report v.json -o t4.json",
        "has no trials");
    assert_false(tp_test_exists("t4.json"));
}

TEST(an_operator_is_reported_on_one_screen_and_its_store_as_a_header)
{
    const char *text = tp_test_expect(0, "tileprof tune Add --shape 65536 --budget 12 --where "
                                         "'buffer_num<4' --param tile_length=256:65536:*4")
                           .out;
    assert_contains(text, "Rejected ");
    int lines = 0;
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    assert_in_range(lines, 10, 24);

    tp_test_expect(0, "tileprof tune Add --shape 4096 --budget 1 && tileprof report -o best.h");
    assert_contains(tp_test_read("best.h", NULL), "4096");
    tp_test_refuses("tileprof report --format header -o tuning.json", "is the store itself");
    tp_test_refuses("tileprof report absent.json --format header", "absent.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_replay_is_imported_and_stores_nothing_unasked),
        FOLDER_TEST(the_seed_and_the_budget_decide_the_trials),
        FOLDER_TEST(a_narrowed_search_that_loses_clearly_says_so),
        FOLDER_TEST(exported_trials_replay_as_the_same_space),
        FOLDER_TEST(trials_export_as_csv_and_as_t4),
        FOLDER_TEST(an_operator_is_reported_on_one_screen_and_its_store_as_a_header),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(document);
    return failed;
}
