/* What recording costs a program. It is switched off and on between samples of one process, so that
 * both meet the same memory and the same state of the machine. */
#include <stdio.h>

#include "core/clock.h"
#include "core/watch.h"
#include "profiler/application_tape.h"
#include "profiler/timing.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

enum { ROUNDS = 501, PAIRS = 2000, CALLS = 8 };

/* Through pointers, as a program reaches a shared library. */
static void (*volatile begin)(const char *) = tp_range_begin;
static void (*volatile end)(void) = tp_range_end;

static double marker_ns(__attribute__((unused)) const rig *r)
{
    const int64_t start_ns = tp_clock_ns();
    for (int i = 0; i < PAIRS; i++) {
        begin("attention");
        end();
    }
    return (double)(tp_clock_ns() - start_ns) / (2 * PAIRS);
}

static double call_ns(const rig *r)
{
    const int64_t start_ns = tp_clock_ns();
    for (int i = 0; i < CALLS; i++)
        assert_ok(tp_plan_run(&r->plan, r->workload.inputs, r->workload.outputs, &err));
    return (double)(tp_clock_ns() - start_ns) / CALLS;
}

static void compare(const char *what, double (*sample_ns)(const rig *), const rig *r)
{
    static double samples[2][ROUNDS], added[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < 2; turn++) {
            const int on = (round + turn) % 2;
            tp_watchers = on ? TP_WATCH_RECORD : 0;
            samples[on][round] = sample_ns(r);
        }
        added[round] = samples[1][round] - samples[0][round];
    }
    /* The medians do not care that these are nanoseconds. */
    const double off_ns = tp_duration_of(samples[0], ROUNDS).median_us;
    const tp_duration more = tp_duration_of(added, ROUNDS);
    printf("| %s | %.1f | %.0f (%.0f to %.0f) |", what, off_ns, more.median_us, more.low_us,
           more.high_us);
    printf(r ? " %.2f%% |\n" : " |\n", 100 * more.median_us / off_ns);
}

static void compare_call(tp_case c)
{
    rig *r = rig_open(c);
    compare(tp_case_label(&c).text, call_ns, r);
    rig_close(r);
}

int main(void)
{
    tp_reel reel;
    assert_ok(tp_reel_open(&reel, &(tp_call_filter){.most = INT64_MAX}, &err));
    require(tp_recording_start(reel.path), "cannot record to %s", reel.path);
    printf("| Recording, ns | Off | Added when on (95%% interval) | Slower by |\n"
           "|---|---|---|---|\n");
    compare("One marker call", marker_ns, NULL);
    compare_call(CASE("Add", "", SHAPE(TP_FLOAT32, 64), SHAPE(TP_FLOAT32, 64)));
    compare_call(CASE("Sigmoid", "", SHAPE(TP_FLOAT32, 1024, 1024)));
    compare_call(
        CASE("MatMul", "block_dim=1", SHAPE(TP_FLOAT32, 128, 256), SHAPE(TP_FLOAT32, 256, 256)));
    const int64_t expected = ROUNDS * (PAIRS + 3 * CALLS);
    require(reel.tape->event_count == expected, "not every call and range was recorded");
    tp_reel_close(&reel);
    return 0;
}
