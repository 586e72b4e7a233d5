/* The operator table, the table of spans and the comparison. */
#include "tests/screen/capture.h"
#include "tests/screen/screen.h"

static void open_table(void)
{
    write_table();
    open_file(CAPTURE);
    assert_contains(screen, "[2 Summary]");
    click("Operators");
}

TEST(communication_is_in_the_table_but_totalled_apart)
{
    open_table();
    assert_contains(screen, "imported\n");
    assert_contains(screen, "All 5 calls:  compute 400.0 us  communication 600.0 us");
    assert_contains(screen, "1  200.0 us     50%    2.00");
    assert_above("Add float32 1000", "hcom_allReduce_");
    press("c");
    assert_contains(screen, "3  200.0 us     50%       2");
}

TEST(rows_sort_invert_and_filter)
{
    open_table();
    assert_above(">Mul", "Add float32 90000");
    press("I");
    assert_above(">Add float32 1000", "Mul float32");
    click("Operator  ");
    assert_above("Add float32 1000", "Add float32 90000");
    press(">");
    assert_contains(screen, "Calls v");
    press("\\ADD 90\n");
    assert_contains(screen, "These 1 call:  compute 160.0 us ");
    assert_contains(screen, "Row 1 of 1 with \"ADD 90\", out of 4");
    press("\033");
    assert_contains(screen, ">Add float32 90000");
    assert_contains(screen, "All 5 calls");
    press("\\none\n\nr");
    assert_contains(screen, "No row");
}

TEST(enter_goes_to_the_longest_launch_and_n_to_the_others)
{
    open_table();
    click("Add float32 1000");
    press("\n");
    assert_contains(screen, "30.000 us from 400.000 us");
    assert_contains(screen, "match 2 of 2");
    press("n");
    assert_contains(screen, "10.000 us from 0 ns");
    press(".3");
    assert_contains(screen, ">Mul");
    press("r");
    assert_contains(screen, "imported on Ascend\n 1 Timeline [2 Summary]");
    press("r");
    assert_contains(screen, "[3 Operators]");
}

TEST(a_trace_takes_over_the_timeline_and_leaves_the_table_as_it_was)
{
    tp_opened opened;
    open_table();
    press("\\mul\n\n");
    tp_viewer_show_progress(viewer, 1 << 30, INT64_C(4) << 30);
    draw();
    assert_contains(screen, "Loading the trace #####............... 25% of 4 GiB");
    write_trace();
    assert_ok(tp_open(CAPTURE, &(tp_open_options){0}, true, &opened, &err));
    tp_viewer *fuller = tp_viewer_open(&(tp_subject){.profile = &opened.profile, .path = ""});
    require(fuller, "out of memory");
    tp_viewer_absorb(viewer, fuller);
    draw();
    assert_lacks(screen, "Loading");
    assert_contains(screen, "200.000 us from 200.000 us");
    assert_contains(screen, "Showing 600.0 us");
    press("3");
    assert_contains(screen, "with \"mul\"");
    press("4\\load\n\n");
    assert_contains(screen, "load in train");
    tp_viewer_close(viewer);
    tp_profile_free(&opened.profile);
    open_profile();
}

TEST(without_an_application_the_selected_row_is_the_current_run)
{
    tp_run slow = sample_profiled_run();
    slow.duration = sample_duration(900);
    slow.check.outcome = TP_FAILED;
    TP_TEXT_SET(slow.op, "Slow");
    add_run(&profile, sample_profiled_run());
    open_run(slow);
    press("3");
    assert_contains(screen, "WRONG RESULTS  measured on cpu");
    assert_above(">Slow", "LayerNorm");
    press("\n");
    assert_contains(screen, "run 2 of 2");
    press("3j2");
    assert_contains(screen, "run 1 of 2");
}

static void write_side(const char *path, double add_us, double mul_us)
{
    tp_profile side = {0};
    for (int i = 0; i < 2; i++) {
        tp_run run = sample_profiled_run();
        TP_TEXT_SET(run.op, i ? "Mul" : "Add");
        run.duration = sample_duration(i ? mul_us : add_us);
        add_run(&side, run);
    }
    assert_ok(tp_report_save(path, &tp_json_format, &(tp_report){.profile = &side}, &err));
    tp_profile_free(&side);
}

TEST(a_comparison_puts_the_worst_first_and_leads_to_its_run)
{
    write_side("a.json", 500, 500);
    write_side("b.json", 250, 1000);
    assert_ok(tp_comparison_open("a.json", "b.json", &(tp_open_options){0}, &comparison, &err));
    open_file("b.json");
    assert_contains(screen, "measured on cpu\n[1 Compare]");
    assert_contains(screen, "1 slower, 1 faster");
    assert_above(">Mul", "Add float16");
    assert_contains(screen, "500.0 us  1.000 ms   2.00x  slower");
    assert_contains(screen, "Vector 375.0 us to 750.0 us");
    press("\n");
    assert_contains(screen, "run 2 of 2");
    assert_contains(tp_test_expect(0, "tileprof view a.json b.json").out, "1 slower, 1 faster");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(communication_is_in_the_table_but_totalled_apart),
        FILE_TEST(rows_sort_invert_and_filter),
        FILE_TEST(enter_goes_to_the_longest_launch_and_n_to_the_others),
        FILE_TEST(a_trace_takes_over_the_timeline_and_leaves_the_table_as_it_was),
        VIEW_TEST(without_an_application_the_selected_row_is_the_current_run),
        FILE_TEST(a_comparison_puts_the_worst_first_and_leads_to_its_run),
    };
    return cmocka_run_group_tests(tests, use_utf8, NULL);
}
