#include "profiler/counters_papi.h"

#ifdef TP_HAVE_PAPI

#include <papi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"

/* PAPI always puts it first. The others count for a socket or a device, not for a thread. */
enum { CPU_COMPONENT = 0 };

static int start_code;

/* Looking up a native event may grow PAPI's tables of them, which other threads read unlocked. */
static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

static void start_library(void)
{
    int version = PAPI_library_init(PAPI_VER_CURRENT);
    start_code = version == PAPI_VER_CURRENT ? PAPI_thread_init(thread_id)
                 : version < 0               ? version
                                             : PAPI_EINVAL;
}

/* Returns PAPI's code. Looking up a native event crashes on a thread that is not registered. */
static int enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    return start_code == PAPI_OK ? PAPI_register_thread() : start_code;
}

static const char *text_of(int code)
{
    const char *text = PAPI_strerror(code);
    return text ? text : "an error that it has no name for";
}

static tp_status check_usable(tp_error *err)
{
    const int code = enter();
    if (code != PAPI_OK)
        return tp_fail(err, TP_ERR_IO, "PAPI did not start: %s", text_of(code));
    /* PAPI starts even when it has had to turn this off, as on a CPU newer than itself. */
    const PAPI_component_info_t *cpu = PAPI_get_component_info(CPU_COMPONENT);
    if (!cpu || cpu->disabled)
        return tp_fail(err, TP_ERR_IO, "PAPI %d.%d is disabled (%.70s)",
                       PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION),
                       cpu ? cpu->disabled_reason : "it has no CPU component");
    return TP_OK;
}

tp_label tp_papi_version(void)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
                PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION));
    return label;
}

bool tp_papi_rejects(const char *name)
{
    /* A disabled PAPI still knows the presets' names, but no native one. */
    bool can_tell =
        strncmp(name, "PAPI_", 5) == 0 ? enter() == PAPI_OK : check_usable(NULL) == TP_OK;
    int code;
    return can_tell && PAPI_event_name_to_code(name, &code) != PAPI_OK;
}

static void list_event(int code, tp_event_name *names, int *count)
{
    char name[PAPI_HUGE_STR_LEN];
    if (PAPI_event_code_to_name(code, name) != PAPI_OK)
        return;
    tp_event_name *entry = &names[(*count)++];
    TP_TEXT_SET(entry->text, "%s", name);
}

int tp_papi_list(tp_event_name **names)
{
    enum { MOST_LISTED = 8192 };
    int count = 0;
    *names = enter() == PAPI_OK ? calloc(MOST_LISTED, sizeof **names) : NULL;
    if (!*names)
        return 0;
    /* By code, because a disabled PAPI enumerates nothing. */
    for (int i = 0; i < PAPI_MAX_PRESET_EVENTS; i++)
        list_event(PAPI_PRESET_MASK | i, *names, &count);
    int code = PAPI_NATIVE_MASK;
    for (int step = PAPI_ENUM_FIRST;
         count < MOST_LISTED && PAPI_enum_cmp_event(&code, step, CPU_COMPONENT) == PAPI_OK;
         step = PAPI_ENUM_EVENTS)
        list_event(code, *names, &count);
    return count;
}

static void discard(int set)
{
    (void)PAPI_cleanup_eventset(set);
    (void)PAPI_destroy_eventset(&set);
}

/* Returns PAPI's code. A set is never used after a failed addition, which closes all its events. */
static int open_set(const tp_event_group *group, int *set)
{
    *set = PAPI_NULL;
    int code = PAPI_create_eventset(set);
    if (code != PAPI_OK)
        return code;
    for (int i = 0; i < group->count && code == PAPI_OK; i++)
        code = PAPI_add_named_event(*set, group->events[i]);
    if (code == PAPI_OK)
        code = PAPI_start(*set);
    long long counts[TP_MAX_COUNTERS];
    if (code == PAPI_OK && (code = PAPI_read(*set, counts)) != PAPI_OK)
        (void)PAPI_stop(*set, counts);
    if (code != PAPI_OK)
        discard(*set);
    return code;
}

static void close_set(int set)
{
    long long counts[TP_MAX_COUNTERS];
    (void)PAPI_stop(set, counts);
    discard(set);
}

/* The kernel's ENOENT, ENODEV and EOPNOTSUPP, and a preset that PAPI has not defined. */
static bool means_absent(int code)
{
    return code == PAPI_ENOEVNT || code == PAPI_ENOSUPP;
}

/* Every PMU that Linux drives counts cycles. */
static bool lacks_pmu(void)
{
    int set, code = open_set(&(tp_event_group){1, {"perf::CYCLES"}}, &set);
    if (code == PAPI_OK)
        close_set(set);
    return means_absent(code);
}

static tp_status fail_denied(tp_error *err)
{
    char *text = NULL;
    size_t length;
    int64_t level;
    bool known =
        tp_file_read("/proc/sys/kernel/perf_event_paranoid", 64, &text, &length, NULL) == TP_OK &&
        tp_text_to_int(text, &level);
    free(text);
    return tp_fail(err, TP_ERR_IO,
                   "denied at perf_event_paranoid=%s: lower it or grant CAP_PERFMON",
                   known ? tp_real_label((double)level).text : "?");
}

static tp_status explain(int code, tp_error *err)
{
    if (code == PAPI_EPERM)
        return fail_denied(err);
    if (means_absent(code))
        return tp_fail(err, TP_ERR_IO, "%s",
                       lacks_pmu() ? "this machine has no hardware counters (no PMU)"
                                   : "not available on this CPU");
    if (code == PAPI_ECOUNT) /* Also what PAPI makes of EMFILE. */
        return tp_fail(err, TP_ERR_LIMIT, "out of counters or of open files: raise ulimit -n");
    if (code == PAPI_ECNFLCT)
        return tp_fail(err, TP_ERR_LIMIT,
                       "no counter is free: stop other profilers or the NMI watchdog");
    return tp_fail(err, TP_ERR_IO, "PAPI refused it: %.70s", text_of(code));
}

static tp_status check_per_thread(const tp_event_group *group, tp_error *err)
{
    for (int i = 0, code; i < group->count; i++)
        if (PAPI_event_name_to_code(group->events[i], &code) == PAPI_OK &&
            PAPI_get_event_component(code) > CPU_COMPONENT)
            return tp_fail(err, TP_ERR_INPUT, "it counts for a socket or a device, not a thread");
    return TP_OK;
}

tp_status tp_papi_open(const tp_event_group *group, int *set, tp_error *err)
{
    pthread_mutex_lock(&tables);
    tp_status status = check_usable(err);
    if (status == TP_OK)
        status = check_per_thread(group, err);
    int code = status == TP_OK ? open_set(group, set) : PAPI_OK;
    if (code != PAPI_OK)
        status = explain(code, err);
    pthread_mutex_unlock(&tables);
    return status;
}

bool tp_papi_read(int set, long long *counts)
{
    return PAPI_read(set, counts) == PAPI_OK;
}

void tp_papi_close(int set)
{
    pthread_mutex_lock(&tables);
    close_set(set);
    pthread_mutex_unlock(&tables);
}

void tp_papi_leave_thread(void)
{
    pthread_mutex_lock(&tables);
    (void)PAPI_unregister_thread();
    pthread_mutex_unlock(&tables);
}

#else

tp_label tp_papi_version(void)
{
    return (tp_label){""};
}

bool tp_papi_rejects(const char *name)
{
    (void)name;
    return false;
}

int tp_papi_list(tp_event_name **names)
{
    *names = NULL;
    return 0;
}

tp_status tp_papi_open(const tp_event_group *group, int *set, tp_error *err)
{
    (void)group, (void)set;
    return tp_fail(err, TP_ERR_IO, "built without PAPI: install libpapi-dev and run make again");
}

bool tp_papi_read(int set, long long *counts)
{
    (void)set, (void)counts;
    return false;
}

void tp_papi_close(int set)
{
    (void)set;
}

void tp_papi_leave_thread(void)
{
}

#endif
