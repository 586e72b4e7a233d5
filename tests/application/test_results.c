/* An application's totals, rows and trace, and its profile folder. */
#include "reports/csv.h"
#include "reports/folder.h"
#include "tests/application/sample.h"

static const char *sample_as(const tp_format *format)
{
    tp_profile profile = sample_application();
    const char *text = styled_report(&profile, format, (tp_style){0});
    tp_profile_free(&profile);
    return text;
}

static void save_sample(void)
{
    tp_path saved;
    tp_profile profile = sample_application();
    assert_ok(tp_profile_save(&profile, NULL, &saved, &err));
    assert_int_equal(rename(saved.text, "saved"), 0);
    tp_profile_free(&profile);
}

TEST(totals_leave_out_what_never_ended)
{
    const char *text = sample_as(&tp_text_format);
    assert_contains(text, " 3   600.0 us   100%  200.0 us  100.0 us  300.0 us\n");
    assert_contains(text, "Unfinished 1 call Fatal");
    assert_contains(text, "2   Fatal: unfinished\n    not replayed: it never ended\n");
    text = sample_as(&tp_op_statistic_format);
    assert_contains(
        text, "Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)");
    assert_contains(text, ",3,600.000,100.000,200.000,300.000,100,1,0,measured,cpu\n"
                          "N/A,Fatal,N/A,0,N/A,N/A,N/A,N/A,N/A,1,1,measured,");
}

TEST(launches_are_rows_in_order_of_time)
{
    tp_test_write("rows", sample_as(&tp_csv_format));
    assert_string_equal(
        tp_test_shell("awk -F, -v OFS=, '{print $3,$4,$5,$9,$10,$11,$(NF-2),$(NF-1),$NF}' rows")
            .out,
        "Task ID,Stream ID,Op Name,Task Start Time(us),Task Duration(us),"
        "Task Wait Time(us),pid,tid,range\n"
        "0,0,Big,100.000,300.000,N/A,70,70,inner\n"
        "1,1,Big,200.000,100.000,N/A,70,71,N/A\n"
        "2,0,Big,500.000,200.000,100.000,70,70,step\n"
        "3,1,Fatal,800.000,N/A,500.000,70,71,N/A\n");
}

TEST(the_trace_nests_calls_in_ranges_on_the_programs_threads)
{
    const char *trace = sample_as(&tp_trace_format);
    assert_contains(
        trace,
        "\"tid\":70,\"ts\":100.000,\"dur\":300.000,\"name\":\"inner\",\"cat\":\"range\",\"args\":{}"
        "},\n"
        "{\"ph\":\"X\",\"pid\":70,\"tid\":70,\"ts\":100.000,\"dur\":300.000,\"name\":\"Big\"");
    assert_contains(trace, "\"tid\":71,\"name\":\"thread_name\",\"args\":{\"name\":\"helper\"}");
    assert_contains(trace, "\"args\":{\"case\":2,\"unfinished\":true}");
    assert_contains(
        trace, "\"pid\":72,\"tid\":72,\"name\":\"process_name\",\"args\":{\"name\":\"Replay on");
}

TEST(a_saved_application_exports_as_it_did)
{
    const tp_format *const formats[] = {&tp_text_format, &tp_csv_format, &tp_op_statistic_format,
                                        &tp_json_format, &tp_trace_format};
    tp_profile loaded;
    tp_path opened;
    save_sample();
    assert_ok(tp_profile_load("saved", &loaded, &opened, &err));
    for (size_t i = 0; i < sizeof formats / sizeof(const tp_format *); i++)
        assert_string_equal(styled_report(&loaded, formats[i], (tp_style){0}),
                            sample_as(formats[i]));
    assert_string_equal(tp_test_read("saved/op_summary.csv", NULL), sample_as(&tp_csv_format));
    tp_profile_free(&loaded);
}

TEST(json_alone_has_totals_but_no_launches)
{
    tp_test_write("alone.json", sample_as(&tp_json_format));
    assert_string_equal(tp_test_expect(0, "tileprof report alone.json").out,
                        sample_as(&tp_text_format));
    tp_test_refuses("tileprof report alone.json --format csv", "name the profile folder");
    tp_test_refuses("tileprof report alone.json --format trace", "name the profile folder");
}

TEST(references_that_lead_nowhere_are_refused)
{
    static const char *const edits[][2] = {
        {"s/\"run\":\t1/\"run\":2/", "application.cases[1].run is 2"},
        {"s/\"thread\":\t1/\"thread\":-1/", "application.lanes[3].thread is -1"},
        {"s/\"first_name\":\t3/\"first_name\":4/", "application.lanes[1].spans"},
        {"s/\"first_name\":\t3/\"first_name\":0/", "application.lanes[1].spans"},
        {"s/\"first_name\":\t3/\"first_name\":2/", "damaged"},
        {"s/\"max_ns\":\t300000/\"max_ns\":-3/", "max_ns is -3"},
    };
    save_sample();
    for (int i = 0; i < TP_COUNT(edits); i++) {
        tp_test_shell("rm -rf copy; cp -r saved copy; sed -i '%s' copy/profile.json", edits[i][0]);
        tp_test_refuses("tileprof report copy", edits[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(totals_leave_out_what_never_ended),
        FOLDER_TEST(launches_are_rows_in_order_of_time),
        FOLDER_TEST(the_trace_nests_calls_in_ranges_on_the_programs_threads),
        FOLDER_TEST(a_saved_application_exports_as_it_did),
        FOLDER_TEST(json_alone_has_totals_but_no_launches),
        FOLDER_TEST(references_that_lead_nowhere_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
