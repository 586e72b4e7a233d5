#include "profiler/counters_replay.h"

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"
#include "core/launch.h"
#include "profiler/together.h"
#include "tileprof/block.h"

enum { MOST_LAUNCHES = 256, COST_SAMPLES = 15, MEETING_TRIES = 3 };

/* One core's readings in the launch under way. A thread runs its blocks back to back, so these
 * span them all, and none of its waiting before or after. */
typedef struct {
    alignas(128) int64_t blocks;
    long long first[TP_MAX_COUNTERS], last[TP_MAX_COUNTERS];
    const long long *cost_of_read;
} lane;

typedef struct {
    tp_observer observer;
    int64_t serial;
    const tp_event_group *group;
    lane *lanes;
    atomic_bool failed;
    tp_error why_failed;
} replay;

/* An event set belongs to a thread, and not to the core that the thread stands for in a launch. */
static _Thread_local struct {
    int64_t serial; /* Of the replay that it is open for, or 0. */
    int set;
    long long cost_of_read[TP_MAX_COUNTERS];
} own;

static void give_up(replay *r, const char *why)
{
    if (!atomic_exchange(&r->failed, true))
        tp_error_set(&r->why_failed, "%s", why);
}

static void read_counts(replay *r, long long *counts)
{
    if (!tp_papi_read(own.set, counts))
        give_up(r, "PAPI could not read it during the launches");
}

static int compare_counts(const void *a, const void *b)
{
    const long long x = *(const long long *)a, y = *(const long long *)b;
    return (x > y) - (x < y);
}

/* The median step between readings that have nothing between them. */
static void measure_cost_of_read(replay *r)
{
    long long readings[COST_SAMPLES + 1][TP_MAX_COUNTERS] = {{0}}, steps[COST_SAMPLES];
    for (int i = 0; i <= COST_SAMPLES; i++)
        read_counts(r, readings[i]);
    for (int event = 0; event < r->group->count; event++) {
        for (int i = 0; i < COST_SAMPLES; i++)
            steps[i] = readings[i + 1][event] - readings[i][event];
        qsort(steps, COST_SAMPLES, sizeof *steps, compare_counts);
        own.cost_of_read[event] = steps[COST_SAMPLES / 2];
    }
}

static void close_own_set(void *context, int core)
{
    (void)context;
    if (own.serial)
        tp_papi_close(own.set);
    own.serial = 0;
    if (core != 0)
        tp_papi_leave_thread();
}

static void open_own_set(void *context, int core)
{
    replay *r = context;
    if (own.serial == r->serial || r->failed)
        return;
    close_own_set(r, core); /* Left open if this thread missed the end of an earlier replay. */
    tp_error why;
    if (tp_papi_open(r->group, &own.set, &why) != TP_OK) {
        give_up(r, why.message);
        return;
    }
    own.serial = r->serial;
    measure_cost_of_read(r);
}

static void on_block(tp_observer *self, const tp_block *block, bool starting)
{
    replay *r = (replay *)self;
    lane *l = &r->lanes[block->core];
    if (starting && l->blocks++ > 0)
        return;
    if (starting) {
        open_own_set(r, block->core);
        l->cost_of_read = own.cost_of_read;
    }
    if (own.serial == r->serial)
        read_counts(r, starting ? l->first : l->last);
}

static void on_every_thread(int cores, tp_pool_work work, replay *r)
{
    for (int try = 0; try < MEETING_TRIES; try++)
        if (tp_together(cores, work, r) >= 0)
            return;
}

static void add_launch(replay *r, tp_replay_tally *tally)
{
    tally->launches++;
    for (int core = 0; core < tally->core_count; core++) {
        const lane *l = &r->lanes[core];
        tp_core_tally *sum = &tally->cores[core];
        sum->blocks += l->blocks;
        for (int event = 0; l->blocks > 0 && event < r->group->count; event++) {
            sum->counted[event] += (double)(l->last[event] - l->first[event]);
            sum->read_cost[event] += (double)(l->blocks * l->cost_of_read[event]);
        }
    }
}

static tp_status launch_for(replay *r, const tp_workload *workload, const tp_plan *plan,
                            int64_t budget_ns, tp_replay_tally *tally, tp_error *err)
{
    const int64_t deadline_ns = tp_clock_ns() + budget_ns;
    for (bool first = true, time_left = true;
         time_left && !r->failed && tally->launches < MOST_LAUNCHES; first = false) {
        memset(r->lanes, 0, (size_t)tally->core_count * sizeof *r->lanes);
        TP_TRY(tp_workload_settle(workload, plan, err));
        TP_TRY(tp_workload_launch(workload, plan, TP_PASS_FULL, &r->observer, err));
        time_left = tp_clock_ns() < deadline_ns;
        /* The first refills the caches after the opening of the sets, which a long one dwarfs. */
        if (!r->failed && !(first && time_left))
            add_launch(r, tally);
    }
    return TP_OK;
}

/* The pool leaves out the worker of whichever CPU the caller is on. With the caller held still,
 * the threads that open sets are those that run the blocks and those that close the sets. */
static bool hold_caller(cpu_set_t *previous)
{
    const int cpu = sched_getcpu();
    if (cpu < 0 || sched_getaffinity(0, sizeof *previous, previous) != 0)
        return false;
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(cpu, &here);
    return sched_setaffinity(0, sizeof here, &here) == 0;
}

tp_status tp_counters_replay(const tp_workload *workload, const tp_plan *plan,
                             const tp_event_group *group, int64_t budget_ns, tp_replay_tally *tally,
                             tp_error *err)
{
    static int64_t replays_begun;
    const int cores = tp_launch_cores(plan);
    TP_TRY(tp_launch_prepare(plan, err));
    replay r = {.observer.block = on_block,
                .serial = ++replays_begun,
                .group = group,
                .lanes = aligned_alloc(alignof(lane), (size_t)cores * sizeof(lane))};
    *tally = (tp_replay_tally){.core_count = cores,
                               .cores = calloc((size_t)cores, sizeof *tally->cores)};
    tp_status status;
    if (r.lanes && tally->cores) {
        cpu_set_t allowed;
        const bool held = hold_caller(&allowed);
        on_every_thread(cores, open_own_set, &r);
        status = launch_for(&r, workload, plan, budget_ns, tally, err);
        on_every_thread(cores, close_own_set, &r);
        if (held)
            (void)sched_setaffinity(0, sizeof allowed, &allowed);
    } else {
        status = tp_fail(err, TP_ERR_MEMORY, "out of memory for the counters: use fewer threads");
    }
    if (r.failed) {
        tally->launches = 0;
        tally->why_none = r.why_failed;
    }
    free(r.lanes);
    if (status != TP_OK)
        free(tally->cores);
    return status;
}
