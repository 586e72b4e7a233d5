/* Matching, intervals and pipes. */
#include <math.h>

#include "tests/compare/profiles.h"

#define assert_near(value, expected)                                                               \
    require(fabs((value) - (expected)) < 1e-6, "%.9g is not %.9g", value, (double)(expected))

static tp_compared_case only_case(tp_comparison_builder *builder)
{
    tp_comparison comparison = finish(builder);
    assert_int_equal(comparison.case_count, 1);
    const tp_compared_case compared = comparison.cases[0];
    tp_comparison_free(&comparison);
    return compared;
}

static tp_compared_case compare_two(tp_run a, tp_run b)
{
    tp_comparison_builder builder = {0};
    add_runs(&builder, TP_SIDE_A, NAN, &a, 1);
    add_runs(&builder, TP_SIDE_B, NAN, &b, 1);
    return only_case(&builder);
}

/* `order` has a letter for each run, in the order made. */
static tp_compared_case compare_in_order(const char *order, const double *a_us, const double *b_us)
{
    tp_comparison_builder builder = {0};
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        const double *next_us = side == TP_SIDE_A ? a_us : b_us;
        for (int i = 0; order[i]; i++)
            if (order[i] == "AB"[side])
                add_runs(&builder, side, i, (tp_run[]){timed_run(8, *next_us++)}, 1);
    }
    return only_case(&builder);
}

TEST(single_runs_are_judged_by_their_own_intervals)
{
    tp_compared_case compared = compare_two(timed_run(8, 100), timed_run(8, 110));
    assert_int_equal(compared.change, TP_CHANGE_SLOWER);
    assert_int_equal(compared.basis, TP_BASIS_WITHIN_RUN);
    assert_near(compared.ratio.value, 1.1);
    assert_near(compared.low, 108.9 / 101);
    assert_near(compared.high, 111.1 / 99);
    assert_int_equal(compare_two(timed_run(8, 100), timed_run(8, 90)).change, TP_CHANGE_FASTER);
    compared = compare_two(timed_run(8, 100), timed_run(8, 101.5));
    assert_int_equal(compared.change, TP_CHANGE_WITHIN_NOISE);
    assert_false(compared.pipe.known);
}

TEST(a_few_launches_give_a_ratio_but_no_verdict)
{
    tp_run once = timed_run(8, 200), never = timed_run(8, 0);
    once.duration.samples = 5;
    tp_compared_case compared = compare_two(timed_run(8, 100), once);
    assert_int_equal(compared.change, TP_CHANGE_UNKNOWN);
    assert_string_equal(tp_compared_ratio_label(&compared).text, "2.00x");
    assert_string_equal(tp_compared_interval_label(&compared).text, "");
    assert_false(compare_two(never, once).ratio.known);
}

/* Of nine pairs' 45 means, the estimate is the 23rd, and the ends are the 6th and the 40th. */
TEST(paired_runs_have_the_signed_rank_interval)
{
    const double logs[] = {0.952, -0.147, 1.022, 0.43, 0.62, 0.59, 0.49, -0.08, 0.01};
    double a_us[9], b_us[9];
    for (int i = 0; i < 9; i++) {
        a_us[i] = 100 * (i + 1);
        b_us[i] = a_us[i] * exp(logs[i]);
    }
    const tp_compared_case compared = compare_in_order("ABBAABBAABABABBAAB", a_us, b_us);
    assert_int_equal(compared.basis, TP_BASIS_PAIRED_RUNS);
    assert_near(log(compared.ratio.value), 0.46);
    assert_near(log(compared.low), 0.01);
    assert_near(log(compared.high), 0.786);
}

TEST(only_interleaved_runs_are_paired)
{
    const double a_us[] = {100, 200, 100, 200, 100, 200}, b_us[] = {110, 220, 110, 220, 110, 220};
    assert_int_equal(compare_in_order("BABABABABABA", a_us, b_us).change, TP_CHANGE_SLOWER);
    const tp_compared_case in_blocks = compare_in_order("AAAAAABBBBBB", a_us, b_us);
    assert_int_equal(in_blocks.basis, TP_BASIS_BETWEEN_RUNS);
    assert_int_equal(in_blocks.change, TP_CHANGE_WITHIN_NOISE);
    assert_near(in_blocks.low, 108.9 / 202);
    assert_int_equal(compare_in_order("ABABAB", a_us, b_us).basis, TP_BASIS_WITHIN_RUN);

    const double after_stale_us[] = {9, 9, 100, 200, 100, 200, 100, 200, 9};
    const tp_compared_case stale = compare_in_order("AAABABABABABABA", after_stale_us, b_us);
    assert_int_equal(stale.sides[TP_SIDE_A].run_count, 6);
    assert_near(stale.ratio.value, 1.1);
}

TEST(the_pipe_is_the_one_whose_time_grew_not_its_ratio)
{
    tp_run b = timed_run(8, 200);
    b.pipes[TP_PIPE_MTE2] = tp_figure_of(0.58);
    b.pipes[TP_PIPE_VECTOR] = tp_figure_of(0.3);
    const tp_compared_case compared = compare_two(timed_run(8, 100), b);
    assert_string_equal(tp_compared_pipe_label(&compared, false).text, "MTE2 60.00 us to 116.0 us");
    assert_int_equal(compare_two(b, timed_run(8, 100)).pipe.pipe, TP_PIPE_MTE2);
    b.pipes[TP_PIPE_MTE2] = tp_figure_of(0.3);
    assert_int_equal(compare_two(timed_run(8, 100), b).pipe.pipe, TP_PIPE_VECTOR);
    b.pipes[TP_PIPE_VECTOR] = tp_figure_of(0.11);
    assert_false(compare_two(timed_run(8, 100), b).pipe.known);
    b = timed_run(8, 103);
    b.pipes[TP_PIPE_VECTOR] = tp_figure_of(0.3);
    assert_contains(compare_two(timed_run(8, 100), b).pipe.why_unknown, "scatter");
}

TEST(an_unnamed_machine_is_not_said_to_be_another)
{
    tp_run run = timed_run(8, 100);
    tp_comparison_builder builder = {0};
    add_runs(&builder, TP_SIDE_A, NAN, &run, 1);
    const tp_profile from_csv = {.runs = &run, .run_count = 1};
    assert_ok(tp_comparison_add(&builder, TP_SIDE_B, &from_csv, NAN, &err));
    tp_comparison comparison = finish(&builder);
    assert_contains(comparison.notes[0].text, "does not name its machine");
    tp_comparison_free(&comparison);
}

TEST(pipes_of_different_methods_are_never_mixed)
{
    tp_run a = timed_run(8, 100), b = timed_run(8, 200);
    b.pipe_method = TP_PIPES_BUSY;
    assert_contains(compare_two(a, b).pipe.why_unknown, "different methods");
    a.pipe_method = TP_PIPES_BUSY;
    assert_true(compare_two(a, b).pipe.known);
    b.source = TP_IMPORTED;
    assert_contains(compare_two(a, b).pipe.why_unknown, "different methods");
}

TEST(cases_match_by_what_they_compute_in_any_order)
{
    enum { CASES = 7 };
    tp_run *a =
        (tp_run[CASES]){timed_run(1, 10), timed_run(2, 20), timed_run(2, 30), timed_run(3, 40),
                        timed_run(3, 50), timed_run(4, 60), timed_run(5, 70)};
    tp_settings_add(&a[1].attrs, "axes", "0", false);
    tp_settings_add(&a[2].attrs, "axes", "1", true);
    tp_run *b = (tp_run[CASES]){a[6], a[5], a[3], a[4], a[2], a[1], a[0]};
    b[0].inputs[0].dtype = TP_FLOAT16;
    tp_settings_add(&b[1].attrs, "added", "1", false);
    b[4].attrs.items[0].defaulted = false;
    tp_settings_add(&b[6].attrs, "added", "0", true);
    tp_comparison_builder builder = {0};
    add_runs(&builder, TP_SIDE_A, NAN, a, CASES);
    add_runs(&builder, TP_SIDE_B, NAN, b, CASES);
    tp_comparison comparison = finish(&builder);
    assert_string_equal(tp_comparison_counts_label(&comparison).text,
                        "5 within noise, 2 only in A, 2 only in B");
    assert_string_equal(comparison.cases[1].label.text, "Add float32 2 axes=0");
    assert_string_equal(comparison.cases[8].label.text, "Add float32 4 added=1");
    tp_comparison_free(&comparison);
}

TEST(the_most_repeats_are_taken_and_one_more_is_refused)
{
    tp_comparison_builder builder = {0};
    tp_run run;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++)
        for (int i = 0; i < TP_MAX_REPEATS; i++) {
            run = timed_run(8, side == TP_SIDE_A ? 100 : 100 * exp(i / 1000.0));
            add_runs(&builder, side, i, &run, 1);
        }
    const tp_profile profile = profile_of(&run, 1);
    assert_refused(tp_comparison_add(&builder, TP_SIDE_B, &profile, 0, &err), "limit of 200");
    const tp_compared_case compared = only_case(&builder);
    assert_near(log(compared.ratio.value), 0.0995);
    assert_in_range(lround(1000 * log(compared.high / compared.low)), 15, 18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_runs_are_judged_by_their_own_intervals),
        cmocka_unit_test(a_few_launches_give_a_ratio_but_no_verdict),
        cmocka_unit_test(paired_runs_have_the_signed_rank_interval),
        cmocka_unit_test(only_interleaved_runs_are_paired),
        cmocka_unit_test(the_pipe_is_the_one_whose_time_grew_not_its_ratio),
        cmocka_unit_test(an_unnamed_machine_is_not_said_to_be_another),
        cmocka_unit_test(pipes_of_different_methods_are_never_mixed),
        cmocka_unit_test(cases_match_by_what_they_compute_in_any_order),
        cmocka_unit_test(the_most_repeats_are_taken_and_one_more_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
