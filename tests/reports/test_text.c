#include "reports/label.h"
#include "reports/unicode.h"
#include "tests/reports/samples.h"

static const char *text_of(tp_run run)
{
    return report_of(run, &tp_text_format);
}

/* Two rows stay free, for the line that names the saved folder and for the prompt. */
static void assert_fits_screen(const char *text)
{
    require(occurrences(text, "\n") <= 22, "too tall:\n%s", text);
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        require(strcspn(line, "\n") <= 80, "too wide:\n%s", line);
    assert_lacks(text, " \n");
}

TEST(a_profiled_run_gives_the_verdict_then_its_evidence)
{
    assert_string_equal(
        text_of(sample_profiled_run()),
        "LayerNorm float16 64x1024, 1024                                  measured on cpu\n"
        "\n"
        "Verdict    Compute-bound. Arithmetic alone takes 75% of the time.\n"
        "Check      passed: all 65,536 elements;\n"
        "           max error 0.0020, 0.50 ULP, 25% of tolerance\n"
        "Duration   500.0 us (95% interval 499.0 to 502.0)\n"
        "           median of 1,200 samples of 4 runs, warm cache, converged\n"
        "Throughput 30.5 GB/s (read 20.0, write 10.5), 7.25 GFLOP/s\n"
        "\n"
        "Pipes      by replay: the time each takes alone, over the duration\n"
        "  MTE2     ############............................   30%  loads\n"
        "  Vector   ##############################..........   75%  arithmetic\n"
        "  MTE3     ########................................   20%  stores\n"
        "  Scalar   ........................................   <1%  loop control\n"
        "\n"
        "Tiling     tile_length=4096,block_dim=2,buffer_num=2,staging=copy\n"
        "           from the tuning store, 1,000 tiles, 2 threads, avx2\n"
        "Attributes epsilon=0.001; by default: axis=-1\n"
        "Next       tileprof view\n");
}

TEST(every_doubt_is_stated_and_still_fits_a_screen)
{
    tp_run run = sample_profiled_run();
    run.source = TP_MODELLED;
    run.check.checked = 4096;
    run.duration.converged = false;
    run.duration.samples = 3;
    run.pipes[TP_PIPE_VECTOR].value = 1.25;
    run.timeline.duration_ns = 600000;
    const char *text = text_of(run);
    assert_contains(text, "modelled on cpu");
    assert_contains(text, "a sample of 4,096 of 65,536 elements");
    assert_contains(text, "(range 499.0 to 502.0)");
    assert_contains(text, "not converged");
    assert_contains(text, "########################################  125%");
    assert_contains(text, "Vector past 110%");
    assert_contains(text, "stamped run was 20% slower");
    assert_fits_screen(text);
}

TEST(scatter_within_a_tenth_gets_no_note)
{
    tp_run run = sample_profiled_run();
    run.pipes[TP_PIPE_VECTOR].value = 1.09;
    run.timeline.duration_ns = 549000;
    const char *text = text_of(run);
    assert_lacks(text, "Note");
}

TEST(long_texts_wrap_but_the_next_command_stays_whole)
{
    for (int length = 1; length < 50; length++) {
        tp_run run = sample_profiled_run();
        memset(run.op, 'x', (size_t)length);
        memset(run.attrs.items[1].text, '1', (size_t)length);
        memset(run.config.items[0].text, '2', (size_t)length);
        run.timeline.duration_ns = 0;
        const char *text = text_of(run);
        assert_fits_screen(text);
    }
    tp_run run = sample_profiled_run();
    TP_TEXT_SET(run.next_command, "tileprof tune %0100d --shape 1x2", 0);
    const char *text = text_of(run);
    assert_contains(text, "0000 --shape 1x2\n");
}

TEST(checks_alone_are_compact_and_counted)
{
    tp_run wrong = sample_checked_run();
    wrong.attrs.count = 0;
    tp_profile profile = profile_of(wrong);
    wrong.check.outcome = TP_FAILED;
    wrong.check.mismatches = 3;
    wrong.check.max_abs_error = tp_figure_unknown("NaN");
    TP_TEXT_SET(wrong.check.detail, "y[7] is NaN, not 1");
    TP_TEXT_SET(wrong.next_command, "tileprof verify");
    add_run(&profile, wrong);
    assert_string_equal(
        styled_report(&profile, &tp_text_format, (tp_style){0}),
        "passed     LayerNorm float16 64x1024, 1024                       measured on cpu\n"
        "           all 65,536 elements; max error 0.0020, 0.50 ULP, 25% of tolerance\n"
        "FAILED     LayerNorm float16 64x1024, 1024                       measured on cpu\n"
        "           3 wrong in all 65,536 elements\n"
        "           y[7] is NaN, not 1\n"
        "           tile_length=4096,block_dim=2,buffer_num=2,staging=copy\n"
        "Next       tileprof verify\n"
        "\n"
        "2 cases: 1 passed, 1 FAILED\n");
    tp_profile_free(&profile);
}

TEST(wrong_results_displace_the_verdict)
{
    tp_run run = sample_profiled_run();
    run.check.outcome = TP_FAILED;
    const char *text = text_of(run);
    assert_contains(text, "Verdict    Wrong results.");
    assert_lacks(text, "Compute-bound");
}

TEST(a_tuned_run_shows_the_gain_and_the_best_right_trials)
{
    const char *text = text_of(sample_tuned_run());
    assert_contains(text, "Verdict    1.50x faster than the heuristic's tiling");
    assert_contains(text, "Heuristic  tile_length=4096,block_dim=2,buffer_num=2,staging=copy\n"
                          "           600.0 us (95% interval");
    assert_contains(text, "8 tried: 6 ok, 1 wrong, 1 rejected");
    assert_contains(text, "           time      tile_length  block_dim  buffer_num  staging\n"
                          "  winner   450.0 us  512          2          2           copy\n"
                          "           500.0 us  1024 ");
    assert_fits_screen(text);
}

TEST(a_winner_that_was_slow_in_the_sweep_is_still_listed)
{
    tp_run run = sample_tuned_run();
    run.config = sample_config(16384);
    const char *text = text_of(run);
    assert_contains(text, "  winner   700.0 us  16384");
}

TEST(no_gain_is_claimed_within_noise)
{
    tp_run run = sample_tuned_run();
    run.tuning.heuristic_duration = sample_duration(402);
    const char *text = text_of(run);
    assert_contains(text, "within noise");
    assert_lacks(text, "faster");

    run = sample_tuned_run();
    run.config = run.tuning.heuristic;
    text = text_of(run);
    assert_contains(text, "No gain.");
}

TEST(the_style_decides_on_colour_and_unicode)
{
    tp_profile profile = profile_of(sample_profiled_run());
    const char *text = styled_report(&profile, &tp_text_format, (tp_style){.unicode = true});
    assert_contains(text, "500.0 µs");
    assert_contains(text, "████████····");
    assert_lacks(text, "\033");
    text = styled_report(&profile, &tp_text_format, (tp_style){.colour = true});
    assert_contains(text, "\033[32mpassed\033[0m");
    assert_lacks(text, "█");
    tp_profile_free(&profile);
}

TEST(no_format_passes_on_control_characters)
{
    static const char hostile[] = "a\033[2J\a\r\xC2\x9B\xFF\xE2\x80\xAE加";
    for (int i = 0; tp_format_at(i); i++) {
        tp_run run = sample_tuned_run();
        run.timeline = sample_timeline(1, 2);
        char *const texts[] = {run.op,
                               run.target,
                               run.attrs.items[0].name,
                               run.attrs.items[0].text,
                               run.config.items[0].name,
                               run.config.items[1].text,
                               run.check.detail,
                               run.verdict,
                               run.next_command,
                               run.read_gbs.why_unknown,
                               run.timeline.lanes[0].name};
        for (int t = 0; t < TP_COUNT(texts); t++)
            memcpy(texts[t], hostile, sizeof hostile);
        TP_TEXT_SET(run.tuning.trials[0].status, "\033[2J");
        const char *text = report_of(run, tp_format_at(i));
        require(!strpbrk(text, "\033\a\r\x9B\xFF\xAE"), "%s passed one on", tp_format_at(i)->name);
        assert_contains(text, "???加");
    }
}

TEST(broken_utf8_becomes_question_marks)
{
    /* Cut short, overlong, a surrogate, and past the last code point. */
    char text[] = "\xE5\x8A|\xC0\xAF|\xED\xA0\x80|\xF4\x90\x80\x80|\xF0\x9F\x98\x80\xE5";
    tp_unicode_clean(text, TP_REPLACE_CONTROLS);
    assert_string_equal(text, "?\?|?|?|?|\xF0\x9F\x98\x80?");
}

TEST(figures_take_a_unit_that_suits_them)
{
    assert_string_equal(tp_time_label(85, false).text, "85 ns");
    assert_string_equal(tp_time_label(1234567, false).text, "1.235 ms");
    assert_string_equal(tp_time_label(2e12, false).text, "2000 s");
    assert_string_equal(tp_count_label(-123456).text, "-123,456");
    assert_string_equal(tp_amount_label(1.25e-7, 3).text, "1.25e-07");
    assert_string_equal(tp_percent_label(0).text, "0%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_profiled_run_gives_the_verdict_then_its_evidence),
        FOLDER_TEST(every_doubt_is_stated_and_still_fits_a_screen),
        FOLDER_TEST(scatter_within_a_tenth_gets_no_note),
        FOLDER_TEST(long_texts_wrap_but_the_next_command_stays_whole),
        FOLDER_TEST(checks_alone_are_compact_and_counted),
        FOLDER_TEST(wrong_results_displace_the_verdict),
        FOLDER_TEST(a_tuned_run_shows_the_gain_and_the_best_right_trials),
        FOLDER_TEST(a_winner_that_was_slow_in_the_sweep_is_still_listed),
        FOLDER_TEST(no_gain_is_claimed_within_noise),
        FOLDER_TEST(the_style_decides_on_colour_and_unicode),
        FOLDER_TEST(no_format_passes_on_control_characters),
        FOLDER_TEST(broken_utf8_becomes_question_marks),
        FOLDER_TEST(figures_take_a_unit_that_suits_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
