/* What needs a PMU, or a particular lack of one, on a stand-in for PAPI. */
#include "tests/counters/planted.h"

#ifdef TP_HAVE_PAPI

#include "tests/counters/stand_in.h"

static const long long of_a_block[KINDS] = {
    [CYCLES] = 500000, [INSTRUCTIONS] = 1000000, [CACHE_MISSES] = 1500, [BRANCH_MISSES] = 7,
    [LOADS] = 300,     [STORES] = 200,           [FAULTS] = 3,
};

static atomic_int blocks_run;

static void work(tp_block *block)
{
    (void)block;
    blocks_run++;
    for (int of = 0; of < KINDS; of++)
        happened[of] += of_a_block[of];
}

static void more_on_later_cores(tp_block *block)
{
    meet_other_blocks(block);
    for (int i = 0; i <= block->core; i++)
        work(block);
}

static int imitate_ample_cpu(void **state)
{
    (void)state;
    cpu = (imitation){.hardware_counters = 6};
    blocks_run = broken_rules = 0;
    return 0;
}

static int check_nothing_is_left(void **state)
{
    (void)state;
    return open_sets || registered_workers || broken_rules;
}

static void need_two_threads(void)
{
    if (two_threads_if_any() < 2)
        skip_because("there is one core");
}

TEST(defaults_are_per_launch_without_the_cost_of_reading)
{
    tp_counters counters = collect(plant(work, two_threads_if_any(), 10), NULL);
    assert_near(counted(&counters, "cycles")->total.value, 5e6, 1e-3);
    assert_near(counted(&counters, "instructions")->total.value, 1e7, 1e-3);
    assert_near(counted(&counters, "instructions")->read_cost, 10 * READ_COST, 1e-3);
    assert_near(tp_counters_total(&counters, "papi_l3_tcm").value, 15000, 1e-3);
    assert_near(tp_counters_instructions_per_cycle(&counters).value, 2, 1e-9);
    assert_string_equal(text_of(&counters),
                        "Counters   5.00M cycles, 10.0M instructions (2.00 per cycle),\n"
                        "           15.0k cache-misses, 70 branch-misses per launch\n");
    tp_counters_free(&counters);
}

TEST(each_core_has_its_own_count)
{
    need_two_threads();
    tp_counters counters = collect(plant(more_on_later_cores, 2, 2), "PAPI_LD_INS");
    const tp_counter *loads = counted(&counters, "PAPI_LD_INS");
    assert_int_equal(loads->core_count, 2);
    assert_near(loads->per_core[0], 300, 0);
    assert_near(loads->per_core[1], 600, 0);
    assert_contains(text_of(&counters), "900 PAPI_LD_INS per launch (by core: 300, 600)\n");
    tp_counters_free(&counters);
}

/* Time passes only once the worker has finished its block and read its counters. */
static void keep_the_worker_waiting(tp_block *block)
{
    static atomic_int reads_in_block;
    if (block->core == 1)
        reads_in_block = worker_reads;
    meet_other_blocks(block);
    if (block->core == 1)
        return;
    while (open_sets == 2 && worker_reads == reads_in_block)
        sched_yield();
    ticks += 1000;
}

TEST(a_waiting_worker_counts_nothing)
{
    need_two_threads();
    cpu.hardware_counters = 0;
    tp_counters counters = collect(plant(keep_the_worker_waiting, 2, 2), "perf::TICKS");
    assert_near(counted(&counters, "perf::TICKS")->per_core[0], 1000, 0);
    assert_near(counted(&counters, "perf::TICKS")->per_core[1], 0, 0);
    tp_counters_free(&counters);
}

static void move_caller_to(int cpu_index)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(tp_machine_get()->cpus[cpu_index], &set);
    broken_rules += sched_setaffinity(0, sizeof set, &set) != 0;
}

/* Core 1 is then served by each of two workers in turn. */
static void move_the_caller(tp_block *block)
{
    static int moves;
    more_on_later_cores(block);
    if (block->core == 0)
        move_caller_to(moves++ % 2);
}

TEST(counts_follow_the_core_when_its_thread_changes)
{
    need_two_threads();
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    tp_counters counters = collect(plant(move_the_caller, 2, 2), NULL);
    assert_near(counted(&counters, "instructions")->per_core[0], 1e6, 0);
    assert_near(counted(&counters, "instructions")->per_core[1], 2e6, 0);
    tp_counters_free(&counters);
    /* The worker that was left out at the end closes its stale set when it next counts. */
    for (int index = 0; index < 2; index++) {
        move_caller_to(index);
        counters = collect(plant(more_on_later_cores, 2, 2), NULL);
        assert_near(counted(&counters, "cycles")->total.value, 1.5e6, 0);
        tp_counters_free(&counters);
    }
    assert_int_equal(sched_setaffinity(0, sizeof allowed, &allowed), 0);
}

TEST(the_caller_gets_its_cpus_back)
{
    cpu_set_t before, after;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    tp_counters counters = collect(plant(work, 1, 1), NULL);
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
    tp_counters_free(&counters);
}

TEST(events_that_do_not_fit_go_over_replays)
{
    static const struct {
        const char *name;
        kind of;
        int replay;
    } expected[] = {
        {"cycles", CYCLES, 0},
        {"instructions", INSTRUCTIONS, 0},
        {"cache-misses", CACHE_MISSES, 1},
        {"branch-misses", BRANCH_MISSES, 1},
        {"PAPI_LD_INS", LOADS, 2},
        {"perf::PAGE-FAULTS", FAULTS, 0},  /* It needs no counter. */
        {"PAPI_BR_MSP", BRANCH_MISSES, 1}, /* It is there already. */
        {"PAPI_SR_INS", STORES, 2},
    };
    cpu.hardware_counters = 2;
    tp_counters counters =
        collect(plant(work, two_threads_if_any(), 4),
                " papi_ld_ins, perf::PAGE-FAULTS,,PAPI_BR_MSP PAPI_SR_INS,Cycles,");
    assert_int_equal(counters.count, TP_COUNT(expected));
    for (int i = 0; i < TP_COUNT(expected); i++) {
        const tp_counter *counter = counted(&counters, expected[i].name);
        assert_int_equal(counter->replay, expected[i].replay);
        assert_near(counter->total.value, 4 * of_a_block[expected[i].of], 1e-3);
    }
    tp_counters_free(&counters);
}

TEST(defaults_fall_back_on_the_kernels_events)
{
    cpu.absent = "PAPI_";
    tp_counters counters = collect(plant(work, 1, 1), "PAPI_LD_INS,?PAPI_SR_INS");
    assert_string_equal(counted(&counters, "cache-misses")->event, "perf::CACHE-MISSES");
    assert_missed(&counters, "PAPI_SR_INS", "not available on this CPU");
    assert_contains(text_of(&counters),
                    "launch\n           no PAPI_LD_INS: not available on this CPU\n");
    tp_counters_free(&counters);
}

TEST(quiet_events_are_counted_but_not_shown_or_refused)
{
    assert_ok(CHECK_EVENTS(TP_QUIET_EVENT("PAPI_NO_SUCH")));
    tp_counters counters = collect(plant(work, 1, 1), "?PAPI_LD_INS,?PAPI_SR_INS,PAPI_SR_INS");
    assert_near(tp_counters_total(&counters, "PAPI_LD_INS").value, 300, 0);
    assert_null(strstr(text_of(&counters), "PAPI_LD_INS"));
    assert_contains(text_of(&counters), "200 PAPI_SR_INS per launch\n");
    tp_counters_free(&counters);
}

static void assert_nothing_counts(imitation of, const char *line)
{
    cpu = of;
    blocks_run = 0;
    tp_counters counters = collect(plant(work, 1, 1), "PAPI_LD_INS");
    const char *text = text_of(&counters);
    assert_contains(text, line);
    assert_ptr_equal(strchr(text, '\n'), text + strlen(text) - 1);
    assert_false(tp_counters_instructions_per_cycle(&counters).known);
    assert_int_equal(blocks_run, 1); /* The launch before the collection. */
    tp_counters_free(&counters);
}

TEST(one_line_says_why_nothing_counts)
{
    assert_nothing_counts((imitation){0},
                          "Counters   none: this machine has no hardware counters (no PMU)");
    assert_nothing_counts((imitation){.disabled = "Error libpfm4 no default PMU found"},
                          "is disabled (Error libpfm4 no default PMU found)");
    assert_nothing_counts((imitation){.add_code = PAPI_EPERM}, "denied at perf_event_paranoid=");
    assert_nothing_counts((imitation){.add_code = PAPI_ECNFLCT}, "no counter is free");
    assert_nothing_counts((imitation){.add_code = PAPI_EINVAL}, "refused it: Invalid argument");
    assert_nothing_counts((imitation){.hardware_counters = 6, .reads_to_failure = 1}, "refused it");
}

TEST(a_failure_on_any_thread_leaves_no_partial_count)
{
    cpu.reads_to_failure = 18; /* The first block's. */
    tp_counters counters = collect(plant(work, 1, 1), NULL);
    assert_missed(&counters, "cycles", "could not read it");
    tp_counters_free(&counters);
    need_two_threads();
    cpu = (imitation){.hardware_counters = 6, .worker_add_code = PAPI_ECOUNT};
    counters = collect(plant(more_on_later_cores, 2, 2), NULL);
    assert_missed(&counters, "cycles", "ulimit -n");
    tp_counters_free(&counters);
}

TEST(counters_that_stand_still_are_not_a_zero)
{
    need_two_threads();
    cpu = (imitation){.hardware_counters = 2, .dead_workers = true};
    tp_counters counters = collect(plant(more_on_later_cores, 2, 2), "perf::PAGE-FAULTS");
    assert_missed(&counters, "cycles", "stood still");
    assert_missed(&counters, "branch-misses", "stood still");
    assert_near(counted(&counters, "perf::PAGE-FAULTS")->total.value, 9, 0);
    tp_counters_free(&counters);
}

TEST(a_sockets_event_is_not_summed_over_threads)
{
    tp_counters counters = collect(plant(work, 1, 1), "rapl:::PACKAGE_ENERGY");
    assert_missed(&counters, "rapl:::PACKAGE_ENERGY", "not a thread");
    tp_counters_free(&counters);
}

static void fail_in_block(tp_block *block)
{
    tp_block_fail(block, "a planted fault");
}

TEST(a_failing_kernel_fails_the_collection)
{
    rig *r = plant(fail_in_block, two_threads_if_any(), 2);
    tp_counters counters;
    assert_refused(tp_counters_collect(&r->workload, &r->plan, NULL, 0, &counters, &err),
                   "a planted fault");
    assert_null(counters.items);
    rig_close(r);
}

TEST(only_what_papi_can_tell_is_wrong_is_refused)
{
    assert_refused(CHECK_EVENTS("PAPI_LD_INS", "perf::CYCLES,cache-mises"), "mean 'cache-misses'?");
    assert_refused(CHECK_EVENTS("perf::BANANA"), "papi_native_avail list");
    cpu.disabled = "too old";
    assert_ok(CHECK_EVENTS("perf::BANANA"));
    assert_refused(CHECK_EVENTS("PAPI_TOT_CYX"), "did you mean 'PAPI_TOT_CYC'?");
}

#define CPU_TEST(name)                                                                             \
    cmocka_unit_test_setup_teardown(name, imitate_ample_cpu, check_nothing_is_left)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CPU_TEST(the_caller_gets_its_cpus_back),
        CPU_TEST(defaults_are_per_launch_without_the_cost_of_reading),
        CPU_TEST(each_core_has_its_own_count),
        CPU_TEST(a_waiting_worker_counts_nothing),
        CPU_TEST(counts_follow_the_core_when_its_thread_changes),
        CPU_TEST(events_that_do_not_fit_go_over_replays),
        CPU_TEST(defaults_fall_back_on_the_kernels_events),
        CPU_TEST(quiet_events_are_counted_but_not_shown_or_refused),
        CPU_TEST(one_line_says_why_nothing_counts),
        CPU_TEST(a_failure_on_any_thread_leaves_no_partial_count),
        CPU_TEST(counters_that_stand_still_are_not_a_zero),
        CPU_TEST(a_sockets_event_is_not_summed_over_threads),
        CPU_TEST(a_failing_kernel_fails_the_collection),
        CPU_TEST(only_what_papi_can_tell_is_wrong_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(a_build_without_papi_says_so)
{
    assert_ok(CHECK_EVENTS("PAPI_L1_DCM"));
    tp_counters counters = collect(rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 64))), "PAPI_L1_DCM");
    assert_string_equal(counters.papi_version, "");
    assert_string_equal(
        text_of(&counters),
        "Counters   none: built without PAPI: install libpapi-dev and run make again\n");
    tp_counters_free(&counters);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_build_without_papi_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
