/* The roofline and tuning views. */
#include "tests/screen/capture.h"
#include "tests/screen/screen.h"

static tp_run placed_run(double gflops)
{
    tp_run run = sample_profiled_run();
    run.read_gbs = run.write_gbs = tp_figure_of(5);
    run.gflops = tp_figure_of(gflops);
    run.roofline = (tp_roofline){
        .level = "DRAM", .cores = 2, .gbs = tp_figure_of(100), .gflops = tp_figure_of(1000)};
    return run;
}

TEST(a_run_lies_at_its_intensity_and_rate_under_its_roofs)
{
    add_run(&profile, placed_run(10));
    profile.host.roofs[profile.host.roofs_count++] = tp_roofs_none(0, 2);
    TP_TEXT_SET(profile.host.roofs[0].isa, "avx2");
    profile.host.roofs[0].gbs[TP_L2][0][TP_MIX_READ] = 400;
    open_run(placed_run(100));
    press("4");
    assert_contains(screen, "measured on cpu\n");
    assert_contains(screen, "10.0 GFLOP/s at 1.0 FLOP/byte");
    assert_contains(screen, "DRAM 100 GB/s, 1000 GFLOP/s; reading L2 400");
    assert_int_equal(place_of("@").y, place_of(" 10+").y);
    assert_int_equal(place_of("@").x, place_of(" 1        ").x + 1);
    assert_int_equal(place_of("O   ").y, place_of(" 100+").y);
    click("O   ");
    assert_contains(screen, "100 GFLOP/s at 10 FLOP/byte");
    press("hp");
    assert_contains(screen, "10.0 GB/s over 4.77 MiB");
    press("1");
    assert_contains(screen, "run 1 of 2");
}

TEST(with_no_roofs_or_operations_it_says_so_and_plots_bandwidth)
{
    write_table();
    open_file(CAPTURE);
    press("4");
    assert_contains(screen, "imported on Ascend\n");
    assert_contains(screen, "GB/s by bytes moved: known for 3 of 4 cases");
    assert_contains(screen, "No roofs: ");
    assert_contains(screen, "2.00 GB/s over 391 KiB in 200.0 us");
}

/* Each of a=1,2,10, b=x,y and c=0,1 costs 100 us times a, doubled by y, and 10% more for c=1. */
static tp_run tuned_run(void)
{
    enum { TRIALS = 12 };
    static const int sizes[] = {10, 2, 1};
    tp_run run = sample_checked_run();
    run.tuning = (tp_tuning){.trials = zeroed(TRIALS, sizeof(tp_trial)), .trial_count = TRIALS - 2};
    for (int i = 0; i < TRIALS - 2; i++) {
        tp_trial *trial = &run.tuning.trials[i];
        const int a = sizes[i / 4], cost_us = a * (i / 2 % 2 ? 2 : 1) * (i % 2 ? 110 : 100);
        tp_settings_add(&trial->config, "a", tp_real_label(a).text, false);
        tp_settings_add(&trial->config, "b", i / 2 % 2 ? "y" : "x", false);
        tp_settings_add(&trial->config, "c", i % 2 ? "1" : "0", false);
        TP_TEXT_SET(trial->status, i / 2 == 1 ? "crashed" : "ok");
        trial->duration_us = i / 2 == 1 ? tp_figure_unknown("signal 11") : tp_figure_of(cost_us);
    }
    run.config = run.tuning.trials[8].config;
    return run;
}

TEST(the_heat_map_holds_the_best_of_each_pair_of_any_two_parameters)
{
    open_run(tuned_run());
    press("2");
    assert_contains(screen, " x[#####*1.00] ::::::2.00  ......10.0 ");
    assert_contains(screen, " y          -  ......4.00      failed ");
    assert_contains(screen, "100.0 us in trial 9, the best of 2 here, and the winner");
    click("failed");
    assert_contains(screen, "crashed in trial 3, the best of 2 here: signal 11");
    press("hh");
    assert_contains(screen, "No trial had these values");
    press("y");
    assert_contains(screen, " 1 ++++++1.10  ......2.20  ......11.0 ");
    press("x");
    assert_contains(screen, " 0[#####*1.00] ......4.00 ");
}

TEST(convergence_shows_each_trial_and_when_the_best_came)
{
    open_run(tuned_run());
    press("2");
    assert_contains(screen, "the lowest came in trial 9");
    assert_int_equal(place_of("@").y, place_of("100.0 us+").y);
    assert_int_equal(place_of("x-").y, place_of("1.100 ms+").y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEW_TEST(a_run_lies_at_its_intensity_and_rate_under_its_roofs),
        FILE_TEST(with_no_roofs_or_operations_it_says_so_and_plots_bandwidth),
        VIEW_TEST(the_heat_map_holds_the_best_of_each_pair_of_any_two_parameters),
        VIEW_TEST(convergence_shows_each_trial_and_when_the_best_came),
    };
    return cmocka_run_group_tests(tests, use_utf8, NULL);
}
