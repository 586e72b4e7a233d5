/* Real counts from the real PAPI, with the software events that need no PMU. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "profiler/counters_papi.h"
#include "tests/counters/planted.h"
#include "tests/support/program.h"

#ifdef TP_HAVE_PAPI
#include <papi.h>
#endif

/* Asks PAPI itself, so that a fault in the code under test cannot pass for a reason to skip. */
static bool papi_counts(const char *event)
{
#ifdef TP_HAVE_PAPI
    int set = PAPI_NULL;
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_create_eventset(&set) != PAPI_OK)
        return false;
    const bool added = PAPI_add_named_event(set, event) == PAPI_OK;
    assert_int_equal(PAPI_cleanup_eventset(set), PAPI_OK);
    assert_int_equal(PAPI_destroy_eventset(&set), PAPI_OK);
    return added;
#else
    (void)event;
    return false;
#endif
}

/* mk/test-papi.sh looks for a reason that names PAPI. */
static void need_software_events(void)
{
    if (!papi_counts("perf::PAGE-FAULTS"))
        skip_because("real counts need a PAPI that works on this machine");
}

enum { PAGES = 50 };

/* Each core faults PAGES more pages than the one before. */
static __attribute__((no_sanitize("address"))) void touch_new_pages(tp_block *block)
{
    const size_t page = (size_t)getpagesize(), bytes = page * PAGES * (size_t)(block->core + 1);
    meet_other_blocks(block);
    volatile char *memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        tp_block_fail(block, "out of memory");
    (void)madvise((void *)memory, bytes, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < bytes; at += page)
        memory[at] = 1;
    munmap((void *)memory, bytes);
}

static bool faults_are_as_planted(const tp_counter *faults, int threads)
{
    bool right = faults->core_count == threads;
    for (int core = 0; right && core < threads; core++)
        right = fabs(faults->per_core[core] - PAGES * (core + 1)) < PAGES / 5.0;
    return right;
}

TEST(page_faults_are_counted_on_the_thread_that_causes_them)
{
    need_software_events();
    const int threads = two_threads_if_any();
    for (int round = 0; round < 2; round++) {
        rig *r = plant(touch_new_pages, threads, threads);
        r->workload.cold = round == 1;
        tp_counters counters = collect(r, "perf::TASK-CLOCK,perf::PAGE-FAULTS");
        require(faults_are_as_planted(counted(&counters, "perf::PAGE-FAULTS"), threads), "%s",
                text_of(&counters));
        tp_counters_free(&counters);
    }
}

enum { BURN_NS = 500 * 1000 };

static int64_t thread_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void burn(tp_block *block)
{
    meet_other_blocks(block);
    for (const int64_t end_ns = thread_time_ns() + BURN_NS; thread_time_ns() < end_ns;)
        continue;
}

/* Only a floor, and on the threads' own time, so that a busy machine cannot fail it. */
TEST(the_task_clock_covers_each_threads_work)
{
    need_software_events();
    const int threads = two_threads_if_any();
    tp_counters counters = collect(plant(burn, threads, threads), "page-faults,task-clock");
    const tp_counter *clock = counted(&counters, "task-clock");
    for (int core = 0; core < threads; core++)
        require(clock->per_core[core] > BURN_NS / 2.0, "%s", text_of(&counters));
    assert_true(clock->read_cost > 0);
    tp_counters_free(&counters);
}

static void sleep_thrice(tp_block *block)
{
    (void)block;
    for (int i = 0; i < 3; i++)
        usleep(500);
}

TEST(context_switches_are_counted_or_denied_but_never_zero)
{
    need_software_events();
    tp_counters counters = collect(plant(sleep_thrice, 1, 1), "perf::CONTEXT-SWITCHES");
    if (papi_counts("perf::CONTEXT-SWITCHES:k=1"))
        assert_true(counted(&counters, "perf::CONTEXT-SWITCHES")->total.value >= 1);
    else
        assert_missed(&counters, "perf::CONTEXT-SWITCHES", "perf_event_paranoid=");
    tp_counters_free(&counters);
}

/* The program checks the names, and then runs kernels in a child process. */
TEST(counting_works_after_a_fork)
{
    need_software_events();
    const char *events = "perf::PAGE-FAULTS";
    assert_ok(CHECK_EVENTS(events));
    const int threads = two_threads_if_any();
    rig *r = plant(touch_new_pages, threads, threads);
    const pid_t child = fork();
    if (child == 0) {
        tp_counters counters;
        _exit(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, NULL) != TP_OK ||
              tp_counters_collect(&r->workload, &r->plan, &events, 1, &counters, NULL) != TP_OK ||
              !faults_are_as_planted(&counters.items[counters.count - 1], threads));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    rig_close(r);
}

TEST(defaults_are_counted_only_where_they_can_be_added)
{
    tp_counters counters = collect(rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 256, 1024))), NULL);
    const tp_figure instructions = tp_counters_total(&counters, "instructions");
    if (instructions.known) /* No vector holds more than 16 of the elements. */
        assert_true(instructions.value > 256 * 1024 / 16.0);
    else if (papi_counts("perf::INSTRUCTIONS"))
        assert_contains(instructions.why_unknown, "stood still");
    else
        assert_contains(text_of(&counters), instructions.why_unknown);
    assert_contains(text_of(&counters), "Counters   ");
    tp_counters_free(&counters);
}

TEST(a_misspelt_preset_suggests_the_nearest)
{
    if (!tp_papi_version().text[0])
        skip_because("real counts need a PAPI that works on this machine");
    assert_ok(CHECK_EVENTS("PAPI_L1_DCM,papi_tot_ins", "cycles"));
    assert_refused(CHECK_EVENTS("PAPI_TOT_CYCLES"), "did you mean 'PAPI_TOT_CYC'?");
}

TEST(a_misspelt_native_event_suggests_the_nearest)
{
    need_software_events();
    assert_ok(CHECK_EVENTS("page-faults", "perf::TASK-CLOCK:u=1"));
    assert_refused(CHECK_EVENTS("perf::PAGE-FALTS"), "did you mean 'perf::PAGE-FAULTS'?");
    assert_refused(CHECK_EVENTS("task_clock"), "did you mean 'perf::TASK-CLOCK'?");
    assert_refused(CHECK_EVENTS("pref::TASK-CLOCK"), "did you mean 'perf::TASK-CLOCK'?");
    assert_refused(CHECK_EVENTS("perf::TASK-CLOCK:zz"), "papi_native_avail -e perf::TASK-CLOCK");
}

TEST(malformed_lists_are_refused)
{
    char list[1024] = "";
    assert_refused(CHECK_EVENTS(" , "), "names no event");
    for (int i = 0; i < 49; i++)
        tp_text_append(list, sizeof list, "e%d,", i);
    assert_refused(CHECK_EVENTS(list), "'e48' is past the limit of 48 events");
    memset(list, 'x', 124);
    assert_refused(CHECK_EVENTS(list), "past the limit of 123 bytes");
}

TEST(the_program_counts_saves_and_reports_an_event)
{
    need_software_events();
    const char *out =
        tp_test_expect(0, "tileprof profile Add --shape 256x256 --events task-clock").out;
    assert_contains(out, "s task-clock per launch");
    assert_contains(tp_test_expect(0, "tileprof report").out, " task-clock per launch");
    tp_test_refuses("tileprof profile Add --shape 8 --events task-clok", "'perf::TASK-CLOCK'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(page_faults_are_counted_on_the_thread_that_causes_them),
        cmocka_unit_test(the_task_clock_covers_each_threads_work),
        cmocka_unit_test(context_switches_are_counted_or_denied_but_never_zero),
        cmocka_unit_test(counting_works_after_a_fork),
        cmocka_unit_test(defaults_are_counted_only_where_they_can_be_added),
        cmocka_unit_test(a_misspelt_preset_suggests_the_nearest),
        cmocka_unit_test(a_misspelt_native_event_suggests_the_nearest),
        cmocka_unit_test(malformed_lists_are_refused),
        FOLDER_TEST(the_program_counts_saves_and_reports_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
