/* PAPI's functions for an imaginary CPU. A program that defines them takes them in place of the
 * library's. They hold their caller to PAPI's rules, and count only what a test says happened. */
#ifndef TESTS_COUNTERS_STAND_IN_H
#define TESTS_COUNTERS_STAND_IN_H

#include <papi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "core/text.h"

typedef enum {
    CYCLES,
    INSTRUCTIONS,
    CACHE_MISSES,
    BRANCH_MISSES,
    LOADS,
    STORES,
    FAULTS,
    TICKS,
    KINDS
} kind;

static const struct {
    const char *name;
    kind of;
    int component;
} events[] = {
    {"PAPI_TOT_CYC", CYCLES, 0},
    {"PAPI_TOT_INS", INSTRUCTIONS, 0},
    {"PAPI_L3_TCM", CACHE_MISSES, 0},
    {"PAPI_BR_MSP", BRANCH_MISSES, 0},
    {"PAPI_LD_INS", LOADS, 0},
    {"PAPI_SR_INS", STORES, 0},
    {"perf::CYCLES", CYCLES, 0},
    {"perf::INSTRUCTIONS", INSTRUCTIONS, 0},
    {"perf::CACHE-MISSES", CACHE_MISSES, 0},
    {"perf::BRANCH-MISSES", BRANCH_MISSES, 0},
    {"perf::PAGE-FAULTS", FAULTS, 0},
    {"perf::TICKS", TICKS, 0},
    {"rapl:::PACKAGE_ENERGY", TICKS, 1},
};

/* What a reading adds to the instructions. */
enum { READ_COST = 40 };

typedef struct {
    int hardware_counters;
    const char *absent;   /* Events whose names start so are announced, but cannot be added. */
    int add_code;         /* If not PAPI_OK, what adding any event gives. */
    int worker_add_code;  /* The same, on threads but the main one. */
    const char *disabled; /* The component's reason. */
    bool dead_workers;    /* Their hardware counters never move. */
    int reads_to_failure; /* On each set, if not 0. */
} imitation;

static imitation cpu;
static atomic_int open_sets, registered_workers, worker_reads, broken_rules;
static atomic_llong ticks; /* A clock that all threads see. */
static _Thread_local long long happened[KINDS];

static _Thread_local struct {
    bool registered, exists, running, spoiled;
    int count, reads;
    kind kinds[TP_COUNT(events)];
    long long at_start[KINDS];
} mine;

static bool on_worker(void)
{
    return gettid() != getpid();
}

static bool is_hardware(kind of)
{
    return of < FAULTS;
}

/* The handle is the thread's id, so one from another thread shows. */
static void demand(int set, bool holds)
{
    broken_rules += !holds || !mine.exists || set != gettid();
}

static int index_of(const char *name)
{
    for (int i = 0; i < TP_COUNT(events); i++)
        if (strcasecmp(events[i].name, name) == 0)
            return i;
    return -1;
}

static int code_of(int index)
{
    return index | (strncmp(events[index].name, "PAPI_", 5) ? PAPI_NATIVE_MASK : PAPI_PRESET_MASK);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between PAPIs. */

int PAPI_library_init(int version)
{
    return version;
}

int PAPI_thread_init(unsigned long (*id)(void))
{
    return id ? PAPI_OK : PAPI_EINVAL;
}

int PAPI_register_thread(void)
{
    registered_workers += on_worker() && !mine.registered;
    mine.registered = true;
    return PAPI_OK;
}

char *PAPI_strerror(int code)
{
    return code == PAPI_EINVAL ? "Invalid argument" : NULL;
}

const PAPI_component_info_t *PAPI_get_component_info(int index)
{
    static _Thread_local PAPI_component_info_t info;
    info.disabled = cpu.disabled ? PAPI_ECMP : 0;
    TP_TEXT_SET(info.disabled_reason, "%s", cpu.disabled ? cpu.disabled : "");
    return index == 0 ? &info : NULL;
}

int PAPI_event_name_to_code(const char *name, int *code)
{
    broken_rules += !mine.registered;
    const int index = index_of(name);
    if (index < 0)
        return PAPI_ENOEVNT;
    *code = code_of(index);
    return PAPI_OK;
}

int PAPI_event_code_to_name(int code, char *name)
{
    const int index = code & 0xffff;
    if (index >= TP_COUNT(events) || code_of(index) != code)
        return PAPI_ENOEVNT;
    snprintf(name, PAPI_MAX_STR_LEN, "%s", events[index].name);
    return PAPI_OK;
}

int PAPI_enum_cmp_event(int *code, int step, int component)
{
    const int index = step == PAPI_ENUM_FIRST ? index_of("perf::CYCLES") : (*code & 0xffff) + 1;
    if (cpu.disabled || events[index].component != component)
        return PAPI_ENOEVNT;
    *code = code_of(index);
    return PAPI_OK;
}

int PAPI_get_event_component(int code)
{
    return events[code & 0xffff].component;
}

int PAPI_create_eventset(int *set)
{
    broken_rules += *set != PAPI_NULL || mine.exists;
    mine.exists = true;
    mine.spoiled = false;
    mine.reads = 0;
    open_sets++;
    *set = gettid();
    return PAPI_OK;
}

static int refusal_of(const char *name)
{
    const int index = index_of(name);
    if (cpu.add_code || (cpu.worker_add_code && on_worker()))
        return cpu.add_code ? cpu.add_code : cpu.worker_add_code;
    if (index < 0 || (cpu.absent && strncmp(name, cpu.absent, strlen(cpu.absent)) == 0))
        return PAPI_ENOEVNT;
    if (!is_hardware(events[index].of))
        return PAPI_OK;
    int used = 0;
    for (int i = 0; i < mine.count; i++)
        used += is_hardware(mine.kinds[i]);
    return cpu.hardware_counters == 0      ? PAPI_ENOEVNT
           : used == cpu.hardware_counters ? PAPI_ECNFLCT
                                           : PAPI_OK;
}

int PAPI_add_named_event(int set, const char *name)
{
    demand(set, !mine.running && !mine.spoiled);
    const int code = refusal_of(name);
    if (code == PAPI_OK)
        mine.kinds[mine.count++] = events[index_of(name)].of;
    mine.spoiled = code != PAPI_OK;
    return code;
}

int PAPI_start(int set)
{
    demand(set, !mine.running && !mine.spoiled && mine.count > 0);
    mine.running = true;
    happened[TICKS] = ticks;
    memcpy(mine.at_start, happened, sizeof happened);
    return PAPI_OK;
}

int PAPI_read(int set, long long *counts)
{
    demand(set, mine.running);
    happened[INSTRUCTIONS] += READ_COST;
    happened[TICKS] = ticks;
    for (int i = 0; i < mine.count; i++) {
        const kind of = mine.kinds[i];
        const bool dead = cpu.dead_workers && on_worker() && is_hardware(of);
        counts[i] = dead ? 0 : happened[of] - mine.at_start[of];
    }
    worker_reads += on_worker();
    return cpu.reads_to_failure && ++mine.reads >= cpu.reads_to_failure ? PAPI_ESYS : PAPI_OK;
}

int PAPI_stop(int set, long long *counts)
{
    const int code = PAPI_read(set, counts);
    mine.running = false;
    return code;
}

int PAPI_cleanup_eventset(int set)
{
    demand(set, !mine.running);
    mine.count = 0;
    return PAPI_OK;
}

int PAPI_destroy_eventset(int *set)
{
    demand(*set, mine.count == 0);
    mine.exists = false;
    open_sets--;
    *set = PAPI_NULL;
    return PAPI_OK;
}

int PAPI_unregister_thread(void)
{
    broken_rules += !on_worker() || mine.exists;
    registered_workers -= mine.registered;
    mine.registered = false;
    return PAPI_OK;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
