/* The views on a grid, with keys replayed and no terminal. */
#include <locale.h>

#include "tests/application/sample.h"
#include "tui/views/keys.h"
#include "tui/views/lane_index.h"
#include "tui/views/viewer.h"

enum { MOST_CELLS = 200 * 60 };

static tp_profile profile;
static tp_viewer *viewer;
static tp_cell cells[MOST_CELLS];
static tp_grid grid = {.cells = cells};
static char screen[5 * MOST_CELLS];

static void draw(void)
{
    tp_viewer_draw(viewer, &grid);
    char *end = screen;
    for (int i = 0; i < grid.width * grid.height; i++) {
        end += cells[i].character ? wctomb(end, cells[i].character) : 0;
        if (i % grid.width == grid.width - 1)
            *end++ = '\n';
    }
    *end = '\0';
}

static void press(const char *keys)
{
    for (; *keys; keys++) {
        assert_true(tp_viewer_press(viewer, *keys));
        draw();
    }
}

static void resize(int width, int height)
{
    grid.width = width;
    grid.height = height;
    draw();
}

static void open_profile(void)
{
    viewer = tp_viewer_open(&profile, "sample");
    require(viewer, "out of memory");
    grid.unicode = false;
    resize(80, 24);
}

static void open_run(tp_run run)
{
    add_run(&profile, run);
    open_profile();
}

static tp_run run_with_timeline(int cores, int64_t tiles)
{
    tp_run run = sample_checked_run();
    run.timeline = sample_timeline(cores, tiles);
    return run;
}

static int close_viewer(__attribute__((unused)) void **state)
{
    tp_viewer_close(viewer);
    tp_profile_free(&profile);
    return 0;
}

TEST(narrow_spans_are_shaded_by_how_much_of_a_cell_they_fill)
{
    open_run(sample_profiled_run());
    assert_contains(screen, "measured on cpu\n[1 Timeline] 2 Summary   sample");
    assert_contains(screen, "0 us      100 us    200 us     300 us    400 us");
    assert_contains(
        screen, "  0  In flight, slot 0 ----------------------------------------------------    -\n"
                "    >CopyIn            @...................................................  20%\n"
                "     Compute           ++++++++++++++++++++++++++++++++++++++++++++++++++++  60%\n"
                "     CopyOut           ....................................................  10%\n"
                "  1  In flight, slot 0 ");
    assert_contains(screen, "Showing all of 500.0 us");
}

TEST(wide_spans_stand_apart_and_are_named)
{
    open_run(run_with_timeline(1, 2));
    assert_contains(screen, "Compute                [### tile 0 ####          [### tile 1 ####  ");
    assert_contains(screen, "In flight, slot 0      >------ tile 0 ------     >------ tile 1 ---");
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
    assert_contains(screen, " 0 us ");
    press("dddd");
    assert_contains(screen, " 100 us ");
    assert_contains(screen, "tile 100");
    assert_lacks(screen, " 80 us ");
    press("dddddddddddddddd");
    assert_contains(screen, " 300 us ");
    assert_contains(screen, "Showing 100.0 us");
}

TEST(the_selection_moves_by_span_by_cell_and_by_lane)
{
    open_run(run_with_timeline(2, 520));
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
    assert_contains(screen, "@ 100%\n");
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

TEST(lanes_scroll_to_keep_the_selected_one_in_sight)
{
    open_run(run_with_timeline(48, 4));
    assert_contains(screen, "Lanes 1 to 13 of 192");
    press("                    ");
    assert_contains(screen, "Lanes 180 to 192 of 192");
    assert_contains(screen, ">CopyOut");
    assert_contains(screen, "on core 47");
    resize(80, 12);
    assert_contains(screen, " 47 >CopyOut");
}

TEST(runs_and_views_can_be_switched)
{
    add_run(&profile, sample_tuned_run());
    open_run(sample_profiled_run());
    assert_contains(screen, "[2 Summary]");
    assert_contains(screen, "1.50x faster");
    assert_contains(screen, "run 1 of 2");
    press("\tw");
    assert_contains(screen, "no timeline");
    assert_lacks(screen, "zoom");
    press("]");
    assert_contains(screen, "run 2 of 2");
    assert_contains(screen, "w/s zoom");
    press("92");
    assert_contains(screen, "Compute-bound");
    press("]");
    assert_contains(screen, "run 1 of 2");
    assert_false(tp_viewer_press(viewer, 'q'));
}

TEST(the_summary_scrolls_and_loses_none_of_a_long_command)
{
    tp_run run = sample_profiled_run();
    TP_TEXT_SET(run.next_command, "tileprof %0100d end", 0);
    open_run(run);
    resize(80, 14);
    press("2k");
    assert_contains(screen, "Lines 1 to 9 of 18");
    press("Gj");
    assert_contains(screen, "Lines 10 to 18 of 18");
    assert_contains(screen, "000 end");
}

TEST(the_help_lists_the_keys_that_work_and_no_key_has_two_meanings)
{
    open_run(sample_profiled_run());
    press("?");
    for (tp_action action = 0; action < TP_ACTION_COUNT; action++) {
        const tp_binding *binding = &tp_bindings[action];
        assert_int_equal(strstr(screen, binding->help) != NULL,
                         action != TP_ACTION_SWITCH_RUN && action != TP_ACTION_REPLAY);
        int direction;
        for (const int *key = binding->back; *key; key++)
            assert_true(tp_action_of_key(*key, UINT64_MAX, &direction) == action && direction < 0);
        for (const int *key = binding->forth; *key; key++)
            assert_true(tp_action_of_key(*key, UINT64_MAX, &direction) == action && direction > 0);
    }
    press("w");
    assert_contains(screen, "Showing all");
}

TEST(names_stay_text_and_wide_ones_keep_the_columns)
{
    tp_run run = run_with_timeline(1, 2);
    run.check.outcome = TP_FAILED;
    TP_TEXT_SET(run.op, "加法\033[2J");
    TP_TEXT_SET(run.timeline.lanes[3].name, "搬出搬出搬出搬出搬出");
    open_run(run);
    assert_contains(screen, "???[2J float16");
    assert_contains(screen, "WRONG RESULTS  measured");
    grid.unicode = true;
    resize(60, 24);
    assert_contains(screen, "加法?[2J float16");
    assert_contains(screen, "     搬出搬出搬出搬… ");
}

TEST(any_keys_at_any_size_keep_the_way_out_in_sight)
{
    static const char keys[] = "wwwsadhljkgG,.f0[]\t? ";
    tp_run extreme = run_with_timeline(1, 1);
    extreme.timeline.duration_ns = INT64_MAX;
    replace_first_span(
        &extreme, 1,
        (tp_span){.start_ns = INT64_C(1) << 53, .end_ns = INT64_C(1) << 53, .count = 1});
    add_run(&profile, extreme);
    add_run(&profile, sample_tuned_run());
    open_run(run_with_timeline(5, 300));
    unsigned seed = 1;
    for (int step = 0; step < 2000; step++) {
        grid.unicode = step % 2;
        if (step % 10 == 0)
            resize(1 + rand_r(&seed) % 130, 1 + rand_r(&seed) % 40);
        press((char[]){keys[(size_t)rand_r(&seed) % strlen(keys)], '\0'});
        if (grid.width >= 40 && grid.height >= 12)
            assert_contains(screen, "? help  q quit\n");
    }
    resize(39, 24);
    assert_contains(screen, "Too small");
}

TEST(occupancy_matches_a_count_of_every_nanosecond)
{
    open_run(run_with_timeline(1, 5));
    tp_lane_index *indexes = tp_lane_index_create(&profile.runs[0].timeline);
    require(indexes, "out of memory");
    for (int from = 0; from < 5000; from += 137)
        for (int to = from + 1; to <= 5000; to += 331) {
            int busy = 0;
            for (int ns = from; ns < to; ns++)
                busy += ns % 1000 >= 200 && ns % 1000 < 800;
            assert_float_equal(tp_lane_occupancy(&indexes[2], from, to), (double)busy / (to - from),
                               1e-6);
        }
    free(indexes);
}

#define VIEW_TEST(name) cmocka_unit_test_teardown(name, close_viewer)

TEST(an_application_has_named_lanes_for_each_thread)
{
    profile = sample_application();
    open_profile();
    assert_contains(screen, "./app 1  ");
    assert_contains(screen, "  0 >Ranges 1 @@@");
    assert_contains(screen, "@step@");
    assert_contains(screen, "#inner#");
    assert_contains(screen, "  1  Calls ");
    assert_int_equal(occurrences(screen, "Big"), 3);
    assert_lacks(screen, "r replay");
    press("jjG");
    assert_contains(screen, "Big (case 1) in step on main, thread 70 of process 70");
    press("jG");
    assert_contains(screen, "it never ended");
    press("2");
    assert_contains(screen, "ended by signal 9");
}

TEST(a_call_leads_to_its_replay_and_back)
{
    profile = sample_application();
    open_profile();
    press("jjGfr");
    assert_contains(screen, "replay on random data, measured on cpu\n 1 Timeline [2 Summary]");
    assert_contains(screen, "case 1 of 2");
    press("]");
    assert_contains(screen, "not replayed\n");
    press("r");
    assert_contains(screen, "200.000 us from 500.000 us");
    assert_contains(screen, "Showing 300.0 us");
    press("[");
    assert_contains(screen, "case 2 of 2");
}

int main(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8")) {
        fputs("these tests need the C.UTF-8 locale\n", stderr);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        VIEW_TEST(narrow_spans_are_shaded_by_how_much_of_a_cell_they_fill),
        VIEW_TEST(wide_spans_stand_apart_and_are_named),
        VIEW_TEST(an_application_has_named_lanes_for_each_thread),
        VIEW_TEST(a_call_leads_to_its_replay_and_back),
        VIEW_TEST(zoom_goes_from_the_whole_run_to_one_tile_and_keeps_the_selection),
        VIEW_TEST(panning_moves_by_a_quarter_and_stops_at_the_ends),
        VIEW_TEST(the_selection_moves_by_span_by_cell_and_by_lane),
        VIEW_TEST(the_busy_share_is_that_of_the_window),
        VIEW_TEST(a_merged_span_is_shaded_and_says_what_it_stands_for),
        VIEW_TEST(lanes_scroll_to_keep_the_selected_one_in_sight),
        VIEW_TEST(runs_and_views_can_be_switched),
        VIEW_TEST(the_summary_scrolls_and_loses_none_of_a_long_command),
        VIEW_TEST(the_help_lists_the_keys_that_work_and_no_key_has_two_meanings),
        VIEW_TEST(names_stay_text_and_wide_ones_keep_the_columns),
        VIEW_TEST(any_keys_at_any_size_keep_the_way_out_in_sight),
        VIEW_TEST(occupancy_matches_a_count_of_every_nanosecond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
