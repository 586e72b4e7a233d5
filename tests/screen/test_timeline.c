/* The timeline view. */
#include "tests/screen/capture.h"
#include "tests/screen/screen.h"

TEST(narrow_spans_are_shaded_by_how_much_of_a_cell_they_fill)
{
    open_run(sample_profiled_run());
    assert_contains(screen, "measured on cpu\n[1 Timeline] 2 Summary ");
    assert_contains(screen, "+0 us-----+100 us----+200 us---+300 us----+400 us----  Busy");
    assert_contains(
        screen, "   In flight, slot 0 -----------------------------------------------------     -\n"
                ">  CopyIn            @....................................................   20%\n"
                "   Compute           +++++++++++++++++++++++++++++++++++++++++++++++++++++   60%\n"
                "   CopyOut           .....................................................   10%\n"
                " -Core 1 ");
    assert_contains(screen, "Showing all of 500.0 us");
}

TEST(wide_spans_stand_apart_and_are_named)
{
    open_run(run_with_timeline(1, 2));
    assert_int_equal(occurrences(screen, "[### tile "), 2);
    assert_contains(screen, "- tile 1 -");
}

TEST(zoom_goes_from_the_whole_run_to_one_tile_and_keeps_the_selection)
{
    open_run(run_with_timeline(1, 100000));
    press("jG,,");
    for (int i = 0; i < 30; i++) {
        press("w");
        assert_contains(screen, "Compute on core 0 (Vector): block 0, tile 99997");
        assert_true(occurrences(screen, "@") >= 2); /* One is the legend's. */
    }
    assert_contains(screen, "Showing 10 ns of 100.0 ms");
    press("f");
    assert_contains(screen, "Showing 900 ns");
    assert_contains(screen, "@ tile 99997 @");
    assert_contains(screen, "600 ns from 99.997200 ms to 99.997800 ms");
    press("s");
    assert_contains(screen, "Showing 1.800 us");
    press("\033");
    assert_contains(screen, "Showing all");
}

TEST(panning_moves_by_a_quarter_and_stops_at_the_ends)
{
    open_run(run_with_timeline(1, 400));
    press("wwa");
    assert_contains(screen, "+0 us");
    press("dddd");
    assert_contains(screen, "+100 us");
    assert_contains(screen, "tile 100");
    assert_lacks(screen, "+80 us");
    press("dddddddddddddddd");
    assert_contains(screen, "+300 us");
    assert_contains(screen, "Showing 100.0 us");
}

TEST(the_selection_moves_by_span_by_cell_and_by_lane)
{
    open_run(run_with_timeline(2, 530));
    press("..");
    assert_contains(screen, "CopyIn on core 0 (MTE2): block 0, tile 2 ");
    press("l");
    assert_contains(screen, "tile 12 ");
    press("jjjjkkkk");
    assert_contains(screen, "CopyIn on core 0 (MTE2): block 0, tile 12 ");
    press("fl");
    assert_contains(screen, "@ tile 13 @");
    press("g,h");
    assert_contains(screen, "@ tile 0 @");
}

TEST(the_busy_share_is_that_of_the_window)
{
    open_run(run_with_timeline(1, 10));
    press("j.fw");
    assert_contains(screen, "@  100%\n");
    assert_contains(screen, "   0%\n");
}

TEST(a_merged_span_is_shaded_and_says_what_it_stands_for)
{
    tp_run run = run_with_timeline(1, 1);
    replace_first_span(&run, 1, (tp_span){.end_ns = 1000, .busy_ns = 300, .count = 4000});
    open_run(run);
    assert_contains(screen, "4,000 merged, from block 0, tile 0");
    assert_contains(screen, "busy for 300 ns");
    assert_contains(screen, "lane totals only");
    press("j");
    assert_contains(screen, ":::: 4000 merged ::::");
}

TEST(rows_scroll_to_keep_the_selected_one_in_sight)
{
    open_run(run_with_timeline(48, 4));
    assert_contains(screen, "rows 1 to 13 of 240");
    press("                    ");
    assert_contains(screen, "rows 228 to 240 of 240");
    assert_contains(screen, ">  CopyOut");
    resize(80, 12);
    assert_above("  Core 47  ", ">  CopyOut");
}

TEST(the_overview_shows_the_window_and_the_bubbles)
{
    tp_run run = run_with_timeline(1, 100);
    run.timeline.duration_ns *= 2;
    open_run(run);
    assert_contains(screen, "[##########################");
    assert_contains(screen, "                          ]");
    press("ww");
    assert_contains(screen, "[##############]###########");
}

TEST(a_folded_core_is_busy_when_any_of_its_lanes_is)
{
    open_run(run_with_timeline(2, 530));
    press("c");
    assert_contains(screen,
                    ">+Core 0             @####################################################   "
                    "90%\n -Core 1");
    press("e");
    assert_int_equal(occurrences(screen, "CopyIn"), 2);
    press("jjC");
    assert_lacks(screen, "CopyIn");
    press("E");
    assert_int_equal(occurrences(screen, "CopyOut"), 2);
}

TEST(a_range_has_statistics_and_can_be_fitted)
{
    open_run(run_with_timeline(1, 1000));
    press("j.m");
    for (int i = 0; i < 99; i++)
        press(".");
    press("m.");
    assert_contains(screen, "Range 99.600 us from 1.200 us to 100.800 us ");
    assert_contains(screen, "100 spans, busy 60.00 us (60%), longest 600 ns, longest gap 400 ns");
    press("f");
    assert_contains(screen, "Showing 109.6 us");
    press("\033");
    assert_lacks(screen, "Range");
    assert_contains(screen, "Showing 109.6 us");
}

TEST(a_search_finds_tiles_in_order_of_time_and_unfolds_their_lanes)
{
    open_run(run_with_timeline(2, 100));
    press("C/COMPUTE 77");
    assert_contains(screen, "find: COMPUTE 77");
    assert_contains(screen, "2 matches");
    press("\n");
    assert_contains(screen, "Compute on core 0 (Vector): block 0, tile 77");
    press("n");
    assert_contains(screen, "match 2 of 2");
    assert_contains(screen, "block 1, tile 77");
    assert_contains(screen, "+**+");
    press("n");
    assert_contains(screen, "match 1 of 2");
    press("N");
    assert_contains(screen, "match 2 of 2");
    press("/q");
    assert_contains(screen, "no match");
    press("\033");
    assert_lacks(screen, "match");
}

TEST(the_mouse_selects_measures_zooms_pans_and_folds)
{
    open_run(run_with_timeline(1, 53));
    const int left = place_of("+0 us").x, ruler = place_of("+0 us").y, row = place_of("Compute").y;
    point(TP_MOUSE_PRESS, left + 10, row, 0);
    assert_contains(screen, "Compute on core 0 (Vector): block 0, tile 10");
    point(TP_MOUSE_DRAG, left + 20, 0, 0);
    point(TP_MOUSE_RELEASE, left + 20, 0, 0);
    assert_contains(screen, "Range 10.000 us from 10.500 us to 20.500 us");
    press("\033");
    point(TP_MOUSE_WHEEL, left + 52, row, -1);
    press("c");
    assert_contains(screen, "Window 26.500 us from 26.250 us");
    point(TP_MOUSE_PRESS, left, ruler, 0);
    point(TP_MOUSE_DRAG, left + 10, ruler, 0);
    assert_contains(screen, "Window 26.500 us from 21.250 us");
    point(TP_MOUSE_PRESS, left, ruler - 1, 0);
    assert_contains(screen, "Window 26.500 us from 0 ns");
    click("Core 0");
    assert_contains(screen, "CopyOut");
}

TEST(an_application_has_named_lanes_for_each_thread)
{
    profile = sample_application();
    open_profile();
    assert_contains(screen, "./app 1  ");
    assert_contains(screen, ">  Ranges 1 @@@");
    assert_contains(screen, "#inner#");
    assert_above(" -main ", " -helper ");
    assert_lacks(screen, "r case");
    press("jjG");
    assert_contains(screen, "Big (case 1) in step on main, thread 70 of process 70");
    press("jjG");
    assert_contains(screen, "it never ended");
}

TEST(a_trace_has_processes_threads_arguments_and_chinese_names)
{
    write_trace();
    open_file(CAPTURE_TRACE);
    assert_above(" -Ascend Hardware", ">  Stream 2");
    assert_contains(screen, "Task Type AI_VECTOR_CORE");
    grid.unicode = true;
    press("/前后\177向\n");
    assert_contains(screen, "前向 in train on 主线程 of Python");
    press("L");
    assert_contains(screen, "launch in 前向");
    press("uuc");
    assert_contains(screen, "▸ +主线程 ");
    press("c");
    assert_contains(screen, "1.000 ms train 700.0 µs 前向 40.00 µs load");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEW_TEST(narrow_spans_are_shaded_by_how_much_of_a_cell_they_fill),
        VIEW_TEST(wide_spans_stand_apart_and_are_named),
        VIEW_TEST(zoom_goes_from_the_whole_run_to_one_tile_and_keeps_the_selection),
        VIEW_TEST(panning_moves_by_a_quarter_and_stops_at_the_ends),
        VIEW_TEST(the_selection_moves_by_span_by_cell_and_by_lane),
        VIEW_TEST(the_busy_share_is_that_of_the_window),
        VIEW_TEST(a_merged_span_is_shaded_and_says_what_it_stands_for),
        VIEW_TEST(rows_scroll_to_keep_the_selected_one_in_sight),
        VIEW_TEST(the_overview_shows_the_window_and_the_bubbles),
        VIEW_TEST(a_folded_core_is_busy_when_any_of_its_lanes_is),
        VIEW_TEST(a_range_has_statistics_and_can_be_fitted),
        VIEW_TEST(a_search_finds_tiles_in_order_of_time_and_unfolds_their_lanes),
        VIEW_TEST(the_mouse_selects_measures_zooms_pans_and_folds),
        VIEW_TEST(an_application_has_named_lanes_for_each_thread),
        FILE_TEST(a_trace_has_processes_threads_arguments_and_chinese_names),
    };
    return cmocka_run_group_tests(tests, use_utf8, NULL);
}
