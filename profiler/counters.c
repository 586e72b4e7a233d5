/* Packs events into as few replays as the machine's counters allow, and works out their figures. */
#include "profiler/counters.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "core/machine.h"
#include "core/text.h"
#include "profiler/counters_events.h"
#include "profiler/counters_replay.h"

/* Shared by all replays. */
enum { BUDGET_NS = 20 * 1000 * 1000 };

typedef struct {
    int group_count;
    tp_event_group groups[TP_MAX_COUNTERS];
    /* Cores on which blocks ran but no cycle passed: the efficiency cores of a hybrid CPU, or any
     * under a hypervisor that only pretends to have counters. A 0 from them means nothing. */
    bool dead[TP_MAX_THREADS];
} collection;

void tp_counters_free(tp_counters *counters)
{
    for (int i = 0; i < counters->count; i++)
        free(counters->items[i].per_core);
    free(counters->items);
    *counters = (tp_counters){0};
}

static bool opens(const tp_event_group *group, tp_error *why)
{
    int set;
    if (tp_papi_open(group, &set, why) != TP_OK)
        return false;
    tp_papi_close(set);
    return true;
}

static int slot_of(const tp_event_group *group, const char *event)
{
    return tp_name_index(event, group->events, group->count);
}

/* Leaves the event empty, and a reason on the total, if none of the choices can be counted. */
static void choose_event(tp_counter *counter)
{
    tp_event_name choices[TP_MAX_EVENT_CHOICES];
    const int count = tp_events_choices(counter->name, choices);
    for (int i = 0; i < count; i++) {
        tp_error why;
        if (opens(&(tp_event_group){1, {choices[i].text}}, &why)) {
            TP_TEXT_SET(counter->event, "%s", choices[i].text);
            return;
        }
        /* The second is the kernel's own event, whose failure tells more than a missing preset. */
        if (i < 2)
            counter->total = tp_figure_unknown(why.message);
    }
}

/* The replay that has the event already, else the first with room for it, else a new one. */
static int place(collection *c, const char *event)
{
    for (int i = 0; i < c->group_count; i++)
        if (slot_of(&c->groups[i], event) >= 0)
            return i;
    for (int i = 0; i < c->group_count; i++) {
        tp_event_group *group = &c->groups[i];
        group->events[group->count++] = event;
        if (opens(group, NULL))
            return i;
        group->count--;
    }
    c->groups[c->group_count] = (tp_event_group){1, {event}};
    return c->group_count++;
}

/* The cycles, which are taken first, mark the dead cores. */
static bool meets_dead_core(collection *c, const tp_replay_tally *tally, int slot, bool is_cycles)
{
    bool met = false;
    for (int core = 0; core < tally->core_count; core++)
        if (tally->cores[core].blocks > 0 && tally->cores[core].counted[slot] == 0) {
            c->dead[core] |= is_cycles;
            met |= c->dead[core];
        }
    return met;
}

static tp_status take_counts(const tp_replay_tally *tally, int slot, tp_counter *counter,
                             tp_error *err)
{
    counter->per_core = calloc((unsigned)tally->core_count, sizeof *counter->per_core);
    if (!counter->per_core)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the counts: use fewer cases at once");
    counter->core_count = tally->core_count;
    counter->launches = tally->launches;
    double total = 0;
    for (int core = 0; core < tally->core_count; core++) {
        const tp_core_tally *sum = &tally->cores[core];
        const double cost = fmin(sum->read_cost[slot], sum->counted[slot]);
        counter->per_core[core] = (sum->counted[slot] - cost) / (double)tally->launches;
        counter->read_cost += cost / (double)tally->launches;
        total += counter->per_core[core];
    }
    counter->total = tp_figure_of(total);
    return TP_OK;
}

static tp_status run_replay(collection *c, int replay, const tp_workload *workload,
                            const tp_plan *plan, tp_counters *counters, tp_error *err)
{
    tp_replay_tally tally;
    TP_TRY(tp_counters_replay(workload, plan, &c->groups[replay], BUDGET_NS / c->group_count,
                              &tally, err));
    tp_status status = TP_OK;
    for (int i = 0; i < counters->count && status == TP_OK; i++) {
        tp_counter *counter = &counters->items[i];
        const int slot = slot_of(&c->groups[replay], counter->event);
        if (slot < 0)
            continue;
        if (tally.launches == 0)
            counter->total = tp_figure_unknown(tally.why_none.message);
        else if (meets_dead_core(c, &tally, slot, i == 0))
            counter->total =
                tp_figure_unknown("a core's counters stood still: a hybrid CPU or a virtual PMU");
        else
            status = take_counts(&tally, slot, counter, err);
    }
    free(tally.cores);
    return status;
}

tp_status tp_counters_collect(const tp_workload *workload, const tp_plan *plan,
                              const char *const *extra_events, int extra_count,
                              tp_counters *counters, tp_error *err)
{
    TP_TRY(tp_events_parse(extra_events, extra_count, counters, err));
    TP_TEXT_SET(counters->papi_version, "%s", tp_papi_version().text);
    collection c = {0};
    for (int i = 0; i < counters->count; i++) {
        tp_counter *counter = &counters->items[i];
        choose_event(counter);
        if (counter->event[0])
            counter->replay = place(&c, counter->event);
    }
    tp_status status = TP_OK;
    for (int replay = 0; replay < c.group_count && status == TP_OK; replay++)
        status = run_replay(&c, replay, workload, plan, counters, err);
    if (status != TP_OK)
        tp_counters_free(counters);
    return status;
}

tp_figure tp_counters_total(const tp_counters *counters, const char *event)
{
    for (int i = 0; i < counters->count; i++) {
        const tp_counter *counter = &counters->items[i];
        if (strcasecmp(counter->name, event) == 0 || strcasecmp(counter->event, event) == 0)
            return counter->total;
    }
    return tp_figure_unknown(counters->count ? "the event was not asked for"
                                             : "no counters were collected");
}

tp_figure tp_counters_instructions_per_cycle(const tp_counters *counters)
{
    const tp_figure cycles = tp_counters_total(counters, "cycles");
    const tp_figure instructions = tp_counters_total(counters, "instructions");
    if (!cycles.known || !instructions.known)
        return cycles.known ? instructions : cycles;
    return cycles.value > 0 ? tp_figure_of(instructions.value / cycles.value)
                            : tp_figure_unknown("the launch is too short to count its cycles");
}
