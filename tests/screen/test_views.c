/* The frame round the views: tabs, runs, help and names. */
#include "tests/screen/capture.h"
#include "tests/screen/screen.h"

TEST(only_the_views_with_data_have_tabs)
{
    open_run(sample_checked_run());
    assert_contains(screen, "[1 Summary]  sample");
    press("2\t");
    assert_contains(screen, "[1 Summary]");
}

TEST(runs_and_views_can_be_switched)
{
    add_run(&profile, sample_tuned_run());
    open_run(sample_profiled_run());
    assert_contains(screen, "[2 Summary]");
    assert_contains(screen, "1.50x faster");
    assert_contains(screen, "run 1 of 2");
    press("1w");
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
    assert_contains(screen, "Lines 1 to 9 of ");
    point(TP_MOUSE_WHEEL, 5, 5, 1);
    assert_contains(screen, "Lines 2 to 10 of ");
    press("Gj");
    assert_contains(screen, "000 end");
}

TEST(the_help_lists_the_keys_that_work_and_scrolls)
{
    open_run(sample_profiled_run());
    click("? help");
    assert_contains(screen, tp_bindings[TP_ACTION_SEARCH].help);
    assert_lacks(screen, tp_bindings[TP_ACTION_SORT].help);
    assert_lacks(screen, "Click a tab");
    press("G");
    assert_contains(screen, "Click a tab");
    press("w");
    assert_contains(screen, "Showing all");
    click("w/s");
    assert_contains(screen, "Showing 250.0 us");
    click("s zoom");
    assert_contains(screen, "Showing all");
}

TEST(no_view_offers_two_meanings_for_a_key)
{
    static const tp_view *const views[] = {&tp_timeline_view, &tp_operators_view,
                                           &tp_span_names_view, &tp_roofline_view};
    write_table();
    write_trace();
    open_file(CAPTURE);
    for (size_t i = 0; i < sizeof views / sizeof(const tp_view *); i++) {
        void *opened = views[i]->open(&(tp_subject){.profile = &profile});
        const uint64_t offered =
            views[i]->actions(opened) | ~(TP_ACTION_BIT(CASE) - 1) | TP_ACTION_BIT(MATCH);
        for (tp_action action = 0; action < TP_ACTION_COUNT; action++)
            for (int key = 1, direction; key <= TP_KEY_BACK_TAB && (offered >> action & 1); key++)
                if (tp_action_of_key(key, UINT64_C(1) << action, &direction) == action)
                    assert_int_equal(tp_action_of_key(key, offered, &direction), action);
        views[i]->close(opened);
    }
}

TEST(names_stay_text_and_wide_or_accented_ones_keep_the_columns)
{
    tp_run run = run_with_timeline(1, 2);
    run.check.outcome = TP_FAILED;
    TP_TEXT_SET(run.op, "加法\033[2J");
    TP_TEXT_SET(run.timeline.lanes[2].name, "re\u0301duit 加\u0301");
    TP_TEXT_SET(run.timeline.lanes[3].name, "搬出搬出搬出搬出搬出");
    open_run(run);
    assert_contains(screen, "???[2J float16");
    assert_contains(screen, "WRONG RESULTS  measured");
    grid.unicode = true;
    resize(60, 24);
    assert_contains(screen, "加法?[2J float16");
    assert_contains(screen, "   搬出搬出搬… ");
    assert_contains(screen, "   re\u0301duit 加\u0301 ");
}

static void use_at_random(void)
{
    static const char keys[] = "wwwsadhljkgG,.f0[]\t\t? 12345mnNceCEuLirxyp<>I/\\\n\n\033";
    unsigned seed = 1;
    for (int step = 0; step < 3000; step++) {
        grid.unicode = step % 2;
        if (step % 20 == 0)
            resize(30 + rand_r(&seed) % 100, 8 + rand_r(&seed) % 30);
        const tp_gesture gesture = rand_r(&seed) % (TP_MOUSE_WHEEL + 1);
        if (step % 3 == 0)
            point(gesture, rand_r(&seed) % (grid.width + 5), rand_r(&seed) % (grid.height - 1),
                  gesture == TP_MOUSE_WHEEL ? 1 - 2 * (step % 2) : 0);
        else
            press((char[]){keys[(size_t)rand_r(&seed) % strlen(keys)], '\0'});
        if (grid.width >= 40 && grid.height >= 12 && !strstr(screen, "\nfind: ") &&
            !strstr(screen, "\nfilter: ")) {
            assert_contains(screen, "? help  q quit\n");
            require(strstr(screen, "measured") || strstr(screen, "imported"), "no source in:\n%s",
                    screen);
        }
    }
    resize(39, 24);
    assert_contains(screen, "Too small");
}

TEST(any_input_at_any_size_keeps_the_source_and_the_way_out_in_sight)
{
    tp_run extreme = run_with_timeline(1, 1);
    extreme.timeline.duration_ns = INT64_MAX;
    replace_first_span(
        &extreme, 1,
        (tp_span){.start_ns = INT64_C(1) << 53, .end_ns = INT64_C(1) << 53, .count = 1});
    add_run(&profile, extreme);
    add_run(&profile, sample_tuned_run());
    open_run(sample_profiled_run());
    use_at_random();
}

TEST(so_it_does_in_an_application)
{
    profile = sample_application();
    open_profile();
    use_at_random();
}

TEST(so_it_does_in_a_capture)
{
    write_table();
    write_trace();
    open_file(CAPTURE);
    use_at_random();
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
    press("2[");
    assert_contains(screen, "case 2 of 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEW_TEST(only_the_views_with_data_have_tabs),
        VIEW_TEST(runs_and_views_can_be_switched),
        VIEW_TEST(the_summary_scrolls_and_loses_none_of_a_long_command),
        VIEW_TEST(the_help_lists_the_keys_that_work_and_scrolls),
        FILE_TEST(no_view_offers_two_meanings_for_a_key),
        VIEW_TEST(names_stay_text_and_wide_or_accented_ones_keep_the_columns),
        VIEW_TEST(any_input_at_any_size_keeps_the_source_and_the_way_out_in_sight),
        VIEW_TEST(so_it_does_in_an_application),
        FILE_TEST(so_it_does_in_a_capture),
        VIEW_TEST(a_call_leads_to_its_replay_and_back),
    };
    return cmocka_run_group_tests(tests, use_utf8, NULL);
}
