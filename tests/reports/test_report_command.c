#include "tests/reports/samples.h"

static const char profile_add[] = "tileprof profile Add --shape 64x1024 --set tile_length=1024";

TEST(report_and_view_repeat_what_profile_printed)
{
    const char *printed = tp_test_expect(0, profile_add).out;
    assert_contains(printed, "Verdict");
    assert_string_equal(tp_test_expect(0, "tileprof report").out, printed);
    assert_string_equal(tp_test_expect(0, "tileprof view").out, printed);
    assert_string_equal(tp_test_expect(0, "tileprof report tileprof-out/* -o -").out, printed);
}

TEST(printed_json_is_the_saved_document_and_opens_too)
{
    tp_test_expect(0, "tileprof profile Add --shape 64x1024 --set tile_length=1024 --json >a.json");
    const char *printed = tp_test_read("a.json", NULL);
    assert_string_equal(tp_test_expect(0, "cat tileprof-out/*/profile.json").out, printed);
    assert_string_equal(tp_test_expect(0, "tileprof report --format JSON").out, printed);
    assert_string_equal(
        tp_test_expect(0, "cat a.json | tileprof report /dev/stdin --format json").out, printed);
    assert_contains(tp_test_expect(0, "tileprof report a.json --format trace").err, "totals only");
}

TEST(the_ending_chooses_the_format_unless_one_is_named)
{
    static const char *const cases[][3] = {
        {"a.txt", "", "Verdict"},
        {"a.CSV", "", "Task Duration(us)"},
        {"a.json", "", "\"schema\""},
        {"add.trace.json", "", "traceEvents"},
        {"b.json", "--format trace", "traceEvents"},
    };
    tp_test_expect(0, profile_add);
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_test_result result = tp_test_shell("tileprof report -o %s %s", cases[i][0], cases[i][1]);
        assert_int_equal(result.status, 0);
        assert_string_equal(result.out, "");
        assert_contains(tp_test_read(cases[i][0], NULL), cases[i][2]);
    }
}

TEST(bad_requests_exit_2_and_lose_nothing)
{
    tp_test_refuses("tileprof report", "no tileprof-out here");
    tp_test_refuses("tileprof view absent", "'absent'");
    tp_test_expect(0, profile_add);
    tp_test_refuses("tileprof report --format cvs", "did you mean 'csv'");
    tp_test_refuses("tileprof report -o a.xlsx", "give --format");
    tp_test_refuses("tileprof report -o absent/a.csv", "'absent/a.csv'");
    tp_test_refuses("tileprof report >/dev/full", "No space");
    tp_test_refuses("tileprof report --format csv -o tileprof-out/*/profile.json",
                    "profile itself");
    tp_test_expect(0, "tileprof report");

    tp_test_write("kept.json", "kept");
    tp_test_expect(0, "tileprof verify Add --shape 8 --json >checked.json");
    tp_test_refuses("tileprof report checked.json --format trace -o kept.json", "no timeline");
    assert_string_equal(tp_test_read("kept.json", NULL), "kept");
}

TEST(a_store_points_to_the_folder_that_tune_saved)
{
    tp_test_expect(0, "tileprof tune Add --shape 64 --set block_dim=1,buffer_num=1");
    tp_test_refuses("tileprof view tuning.json", "folder that `tileprof tune` saved");
    assert_contains(tp_test_expect(0, "tileprof view").out, "Trials");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(report_and_view_repeat_what_profile_printed),
        FOLDER_TEST(printed_json_is_the_saved_document_and_opens_too),
        FOLDER_TEST(the_ending_chooses_the_format_unless_one_is_named),
        FOLDER_TEST(bad_requests_exit_2_and_lose_nothing),
        FOLDER_TEST(a_store_points_to_the_folder_that_tune_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
