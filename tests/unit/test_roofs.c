#include <math.h>
#include <unistd.h>

#include "core/machine.h"
#include "profiler/roofline.h"
#include "profiler/roofs_cache.h"
#include "tests/support/cases.h"
#include "tests/support/program.h"

static void use_own_cache(void)
{
    char folder[4096];
    require(getcwd(folder, sizeof folder), "no working folder");
    setenv("XDG_CACHE_HOME", folder, 1);
}

static tp_roofs made_up(double scale)
{
    tp_roofs roofs = tp_roofs_none(best_isa(), 1);
    roofs.gops[TP_PEAK_FLOAT32] = 1000 * scale;
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++) {
        static const double plain[] = {40, 30, 20, 10}, streaming[] = {NAN, 60, 50, 25};
        for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++) {
            roofs.gbs[level][0][mix] = plain[mix] * scale;
            roofs.gbs[level][1][mix] = level >= TP_L3 ? streaming[mix] * scale : NAN;
        }
    }
    return roofs;
}

TEST(a_mix_takes_the_time_between_those_measured)
{
    const tp_roofs roofs = made_up(1);
    assert_float_equal(tp_roofs_gbs(&roofs, TP_DRAM, false, 0), 40, 1e-4);
    assert_float_equal(tp_roofs_gbs(&roofs, TP_DRAM, false, 0.5), 20, 1e-4);
    assert_float_equal(tp_roofs_gbs(&roofs, TP_DRAM, false, 0.75), 1 / (0.5 / 20 + 0.5 / 10), 1e-4);
    assert_float_equal(tp_roofs_gbs(&roofs, TP_DRAM, true, 1.0 / 6), 1 / (0.5 / 40 + 0.5 / 60),
                       1e-4);
    assert_float_equal(tp_roofs_gbs(&roofs, TP_L2, true, 1), 10, 1e-4);
}

TEST(a_cache_holds_up_to_four_times_its_size)
{
    const int64_t l1 = tp_machine_get()->cache_bytes[0];
    assert_int_equal(tp_level_holding(INT64_C(1) << 40, 1), TP_DRAM);
    if (l1 < 0)
        skip();
    assert_int_equal(tp_level_holding(4 * l1, 1), TP_L1);
    assert_int_not_equal(tp_level_holding(4 * l1 + 1, 1), TP_L1);
}

TEST(every_instruction_set_measures_the_parts_asked_for)
{
    FOR_EACH_ISA (isa) {
        tp_roofs roofs = tp_roofs_none(isa, 1);
        roofs.gops[TP_PEAK_FLOAT64] = 1e9;
        tp_roofs_measure(&roofs, isa, 1U << TP_L1 | TP_ROOFS_ARITHMETIC);
        assert_true(roofs.gops[TP_PEAK_FLOAT32] > 0);
        assert_true(roofs.gops[TP_PEAK_FLOAT64] == 1e9); /* Never lowered. */
        for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++) {
            assert_int_equal(roofs.gbs[TP_L1][0][mix] > 0, tp_machine_get()->cache_bytes[0] > 0);
            assert_true(isnan(roofs.gbs[TP_DRAM][0][mix]));
        }
    }
}

TEST(the_cache_serves_only_whole_files_with_its_key)
{
    use_own_cache();
    const tp_roofs saved = made_up(1);
    tp_roofs loaded = tp_roofs_none(best_isa(), 1), other = tp_roofs_none(TP_ISA_RECORD, 1);
    assert_false(tp_roofs_load(&loaded));
    assert_ok(tp_roofs_save(&saved, &err));
    assert_false(tp_roofs_load(&other));
    assert_true(tp_roofs_load(&loaded));
    assert_memory_equal(loaded.gbs, saved.gbs, sizeof saved.gbs);
    tp_test_expect(0, "truncate -s -1 tileprof/roofs-*");
    assert_false(tp_roofs_load(&loaded));
    const tp_roofs negative = made_up(-1);
    assert_ok(tp_roofs_save(&negative, &err));
    assert_false(tp_roofs_load(&loaded));
    assert_ok(tp_roofs_save(&saved, &err));
    tp_roofs_forget();
    assert_false(tp_roofs_load(&loaded));
}

static tp_run placed(tp_case c, double gbs, double gflops, bool cold, double scale)
{
    static tp_host host;
    host = (tp_host){.roofs_count = 1, .roofs = {made_up(scale)}};
    tp_plan plan;
    tp_run run;
    c.config.threads = 1;
    assert_ok(tp_plan_init(&plan, &c, &err));
    tp_run_init(&run, &plan);
    run.read_gbs = run.write_gbs = tp_figure_of(gbs / 2);
    run.gflops = tp_figure_of(gflops);
    tp_run_place(&run, &plan, cold, &host, NULL);
    return run;
}

TEST(a_run_is_held_to_the_lower_roof)
{
    const tp_case huge = CASE("Tanh", "", SHAPE(TP_FLOAT32, INT64_C(1) << 36));
    tp_run run = placed(huge, 25, 100, false, 1);
    assert_string_equal(run.roofline.level, "DRAM");
    assert_float_equal(run.roof_fraction.value, 25.0 / 50, 1e-6);
    assert_float_equal(run.roofline.intensity.value, 4, 1e-6);
    assert_float_equal(placed(huge, 25, 900, false, 1).roof_fraction.value, 0.9, 1e-6);
    run = placed(CASE("Tanh", "", SHAPE(TP_FLOAT32, 64)), 10, 1, true, 1);
    assert_string_equal(run.roofline.level, "DRAM");
    assert_float_equal(run.roof_fraction.value, 10.0 / 40, 1e-6);
    assert_false(
        placed(CASE("Tanh", "", SHAPE(TP_FLOAT32, 0)), 0, 0, false, 1).roof_fraction.known);
}

TEST(a_roof_that_a_run_passes_is_measured_again)
{
    use_own_cache();
    tp_run run = placed(CASE("Tanh", "", SHAPE(TP_FLOAT32, 64)), 1e-9, 2e-6, false, 1e-9);
    assert_true(run.roofline.gflops.value > 2e-6);
    assert_true(run.roofline.gbs.value < 1e-7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mix_takes_the_time_between_those_measured),
        cmocka_unit_test(a_cache_holds_up_to_four_times_its_size),
        cmocka_unit_test(every_instruction_set_measures_the_parts_asked_for),
        FOLDER_TEST(the_cache_serves_only_whole_files_with_its_key),
        cmocka_unit_test(a_run_is_held_to_the_lower_roof),
        FOLDER_TEST(a_roof_that_a_run_passes_is_measured_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
