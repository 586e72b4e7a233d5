/* A plan whose blocks do what a test says, and what the tests of counters read from its results. */
#ifndef TESTS_COUNTERS_PLANTED_H
#define TESTS_COUNTERS_PLANTED_H

#include <math.h>
#include <sched.h>
#include <stdatomic.h>

#include "core/machine.h"
#include "core/text.h"
#include "reports/counters.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"
#include "tileprof/block.h"

/* mk/run-tests.sh shows the reason. */
#define skip_because(why)                                                                          \
    do {                                                                                           \
        print_message("Skipped: %s\n", why);                                                       \
        skip();                                                                                    \
        abort();                                                                                   \
    } while (0)

static inline int two_threads_if_any(void)
{
    return (int)tp_min(2, tp_machine_get()->cpu_count);
}

static inline rig *plant(void (*run_block)(tp_block *), int threads, int block_dim)
{
    static tp_op op;
    static tp_schedule schedule;
    rig *r = rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 1024)));
    op = *r->plan.of.config.op;
    schedule = *op.schedule;
    schedule.run_block = run_block;
    op.schedule = &schedule;
    r->plan.of.config.op = &op;
    r->plan.threads = threads;
    r->plan.tiling.value[TP_BLOCK_DIM] = block_dim;
    return r;
}

/* Holds a block until all have begun, so that each of as many threads runs exactly one. */
static inline void meet_other_blocks(const tp_block *block)
{
    static _Atomic int64_t arrivals;
    if (block->dim == 1)
        return;
    const int64_t everyone = (arrivals++ / block->dim + 1) * block->dim;
    while (arrivals < everyone)
        sched_yield();
}

/* Closes the rig. `events` may be NULL. */
static inline tp_counters collect(rig *r, const char *events)
{
    tp_counters counters;
    assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
    assert_ok(
        tp_counters_collect(&r->workload, &r->plan, &events, events != NULL, &counters, &err));
    rig_close(r);
    return counters;
}

static inline const tp_counter *counted(const tp_counters *counters, const char *name)
{
    int i = 0;
    while (i < counters->count && strcmp(counters->items[i].name, name) != 0)
        i++;
    require(i < counters->count, "%s is not among the counters", name);
    const tp_counter *counter = &counters->items[i];
    require(counter->total.known, "%s: %s", name, counter->total.why_unknown);
    return counter;
}

#define assert_near(value, expected, tolerance)                                                    \
    require(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %g, not %g", #value, \
            (double)(value), (double)(expected))

#define assert_missed(counters, name, why)                                                         \
    do {                                                                                           \
        const tp_figure missed_ = tp_counters_total(counters, name);                               \
        require(!missed_.known, "%s was counted", name);                                           \
        assert_contains(missed_.why_unknown, why);                                                 \
    } while (0)

#define CHECK_EVENTS(...)                                                                          \
    tp_counters_check_events((const char *const[]){__VA_ARGS__},                                   \
                             TP_COUNT(((const char *const[]){__VA_ARGS__})), &err)

/* Valid until the next call. */
static inline const char *text_of(const tp_counters *counters)
{
    static char text[4096];
    text[0] = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    require(out, "out of memory");
    tp_page page = tp_page_to_file(out, (tp_style){0});
    tp_text_put_counters(&page, counters);
    tp_page_end_line(&page);
    assert_int_equal(fclose(out), 0);
    return text;
}

#endif
