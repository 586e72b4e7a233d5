#include "profiler/counters_events.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"

/* The kernel's generic events serve on CPUs for which PAPI defines no such preset. */
static const struct {
    const char *name, *choices[TP_MAX_EVENT_CHOICES];
} defaults[] = {
    {"cycles", {"PAPI_TOT_CYC", "perf::CYCLES"}},
    {"instructions", {"PAPI_TOT_INS", "perf::INSTRUCTIONS"}},
    {"cache-misses", {"PAPI_L3_TCM", "perf::CACHE-MISSES", "PAPI_L2_TCM"}},
    {"branch-misses", {"PAPI_BR_MSP", "perf::BRANCH-MISSES"}},
};

/* These happen only in the kernel, which PAPI leaves out unless told: they would read a false 0. */
static const char *const kernel_events[] = {
    "CS",
    "CONTEXT-SWITCHES",
    "PERF_COUNT_SW_CONTEXT_SWITCHES",
    "MIGRATIONS",
    "CPU-MIGRATIONS",
    "PERF_COUNT_SW_CPU_MIGRATIONS",
    "CGROUP-SWITCHES",
    "PERF_COUNT_SW_CGROUP_SWITCHES",
};
static const char with_kernel[] = ":k=1";

enum {
    MOST_NAMED = 48,
    MOST_QUIET = TP_MAX_COUNTERS - MOST_NAMED - TP_COUNT(defaults),
    LONGEST_NAME = TP_EVENT_NAME_BYTES - sizeof with_kernel
};

static int default_index(const char *name)
{
    for (int i = 0; i < TP_COUNT(defaults); i++)
        if (strcasecmp(name, defaults[i].name) == 0)
            return i;
    return -1;
}

/* A native event is [pmu::]base[:mask]... */
static const char *after_pmu(const char *name)
{
    const char *colons = strstr(name, "::");
    return colons ? colons + 2 : name;
}

static tp_event_name base_of(const char *name)
{
    tp_event_name base;
    name = after_pmu(name);
    TP_TEXT_SET(base.text, "%.*s", (int)strcspn(name, ":"), name);
    return base;
}

int tp_events_choices(const char *name, tp_event_name choices[TP_MAX_EVENT_CHOICES])
{
    int index = default_index(name), count = 0;
    if (index < 0) {
        bool needs_kernel =
            tp_name_index(base_of(name).text, kernel_events, TP_COUNT(kernel_events)) >= 0 &&
            !strstr(name, ":k=");
        TP_TEXT_SET(choices[0].text, "%s%s", name, needs_kernel ? with_kernel : "");
        return 1;
    }
    for (; count < TP_MAX_EVENT_CHOICES && defaults[index].choices[count]; count++)
        TP_TEXT_SET(choices[count].text, "%s", defaults[index].choices[count]);
    return count;
}

static int count_asked(const tp_counters *counters, tp_asked asked)
{
    int count = 0;
    for (int i = 0; i < counters->count; i++)
        count += counters->items[i].asked == asked;
    return count;
}

static tp_status add(tp_counters *counters, const char *name, tp_asked asked, tp_error *err)
{
    tp_counter *counter = counters->items, *end = counter + counters->count;
    while (counter < end && strcasecmp(counter->name, name) != 0)
        counter++;
    if (counter < end && counter->asked != TP_ASKED_QUIETLY)
        return TP_OK;
    if (asked == TP_ASKED_QUIETLY && count_asked(counters, asked) == MOST_QUIET)
        return TP_OK;
    if (asked == TP_ASKED_BY_NAME && count_asked(counters, asked) == MOST_NAMED)
        return tp_fail(err, TP_ERR_LIMIT,
                       "--events: '%s' is past the limit of %d events: count it in another run",
                       name, MOST_NAMED);
    counters->count += counter == end;
    counter->asked = asked;
    TP_TEXT_SET(counter->name, "%s", name);
    /* PAPI takes any letter case, but for the start of a preset. */
    if (strncasecmp(name, "PAPI_", 5) == 0)
        for (char *letter = counter->name; *letter && *letter != ':'; letter++)
            *letter = (char)toupper((unsigned char)*letter);
    return TP_OK;
}

static tp_status add_list(tp_counters *counters, const char *list, tp_error *err)
{
    static const char separators[] = ", \t\r\n";
    const char *next = list + strspn(list, separators);
    if (!*next)
        return tp_fail(err, TP_ERR_INPUT,
                       "--events '%.40s' names no event: give some, such as PAPI_L1_DCM", list);
    for (size_t length; *next; next += length + strspn(next + length, separators)) {
        length = strcspn(next, separators);
        const bool quiet = length > 1 && next[0] == TP_QUIET_EVENT("")[0];
        if (length - quiet > LONGEST_NAME)
            return tp_fail(
                err, TP_ERR_LIMIT,
                "--events: '%.40s...' is past the limit of %d bytes for a name: separate "
                "events with commas",
                next, LONGEST_NAME);
        tp_event_name name;
        TP_TEXT_SET(name.text, "%.*s", (int)(length - quiet), next + quiet);
        TP_TRY(add(counters, name.text, quiet ? TP_ASKED_QUIETLY : TP_ASKED_BY_NAME, err));
    }
    return TP_OK;
}

tp_status tp_events_parse(const char *const *lists, int list_count, tp_counters *counters,
                          tp_error *err)
{
    *counters = (tp_counters){.items = calloc(TP_MAX_COUNTERS, sizeof *counters->items)};
    if (!counters->items)
        return tp_fail(err, TP_ERR_MEMORY,
                       "out of memory for the counters: use fewer cases at once");
    tp_status status = TP_OK;
    for (int i = 0; i < TP_COUNT(defaults) && status == TP_OK; i++)
        status = add(counters, defaults[i].name, TP_ASKED_BY_DEFAULT, err);
    for (int i = 0; i < list_count && status == TP_OK; i++)
        status = add_list(counters, lists[i], err);
    if (status != TP_OK) {
        tp_counters_free(counters);
        return status;
    }
    /* A profile may hold very many runs. */
    tp_counter *fitted = reallocarray(counters->items, (size_t)counters->count, sizeof *fitted);
    if (fitted)
        counters->items = fitted;
    return TP_OK;
}

/* Compares bases, so that a shared "perf::" does not make every name look close. */
static tp_event_name nearest_event(const char *name)
{
    tp_event_name *listed, nearest = {""};
    const int count = tp_papi_list(&listed), total = count + TP_COUNT(defaults);
    const char **bases = calloc((size_t)total, sizeof *bases);
    for (int i = 0; bases && i < total; i++)
        bases[i] = i < TP_COUNT(defaults) ? defaults[i].name
                                          : after_pmu(listed[i - TP_COUNT(defaults)].text);
    const char *base = bases ? tp_name_nearest(base_of(name).text, bases, total) : NULL;
    for (int i = 0; base && i < total; i++)
        if (bases[i] == base)
            TP_TEXT_SET(nearest.text, "%s",
                        i < TP_COUNT(defaults) ? base : listed[i - TP_COUNT(defaults)].text);
    free((void *)bases);
    free(listed);
    return nearest;
}

static tp_status fail_unknown(const char *name, tp_error *err)
{
    const tp_event_name nearest = nearest_event(name);
    if (!nearest.text[0])
        return tp_fail(err, TP_ERR_INPUT,
                       "unknown event '%s': papi_avail and papi_native_avail list this machine's",
                       name);
    const bool same_base = strcasecmp(base_of(name).text, base_of(nearest.text).text) == 0;
    if (same_base && (strchr(after_pmu(name), ':') || after_pmu(name) == name))
        return tp_fail(err, TP_ERR_INPUT,
                       "event '%s' has a wrong or missing mask: papi_native_avail -e %s lists them",
                       name, nearest.text);
    return tp_fail(err, TP_ERR_INPUT, "unknown event '%s': did you mean '%s'?", name, nearest.text);
}

tp_status tp_counters_check_events(const char *const *names, int count, tp_error *err)
{
    tp_counters counters;
    TP_TRY(tp_events_parse(names, count, &counters, err));
    tp_status status = TP_OK;
    for (int i = 0; i < counters.count && status == TP_OK; i++)
        if (counters.items[i].asked == TP_ASKED_BY_NAME && tp_papi_rejects(counters.items[i].name))
            status = fail_unknown(counters.items[i].name, err);
    tp_counters_free(&counters);
    return status;
}
