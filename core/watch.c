#include "core/watch.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/log.h"

atomic_int tp_watchers = TP_WATCH_UNDECIDED;

static void read_environment(void)
{
    tp_watchers = (tp_log_start(secure_getenv(TP_LOG_VARIABLE)) ? TP_WATCH_LOG : 0) |
                  (tp_recording_start(secure_getenv(TP_TAPE_VARIABLE)) ? TP_WATCH_RECORD : 0);
}

/* Opening and writing files are cancellation points, which an operator call otherwise lacks. */
static void without_side_effects(void (*action)(const tp_plan *), const tp_plan *plan)
{
    int saved_errno = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    action(plan);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

static void decide(__attribute__((unused)) const tp_plan *plan)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
}

static int watchers(void)
{
    if (tp_watchers & TP_WATCH_UNDECIDED)
        without_side_effects(decide, NULL);
    return tp_watchers;
}

tp_tape_event *tp_watch_call(const tp_plan *plan)
{
    if (watchers() & TP_WATCH_LOG)
        without_side_effects(tp_log_call, plan);
    return watchers() & TP_WATCH_RECORD ? tp_recording_begin_call(plan) : NULL;
}

/* Apart, so that a marker with recording off saves no registers. */
static __attribute__((noinline)) void begin_range(const char *name)
{
    if (watchers() & TP_WATCH_RECORD)
        tp_recording_begin_range(name);
}

static __attribute__((noinline)) void end_range(void)
{
    if (watchers() & TP_WATCH_RECORD)
        tp_recording_end_range();
}

void tp_range_begin(const char *name)
{
    if (tp_is_watched_by(TP_WATCH_UNDECIDED | TP_WATCH_RECORD))
        begin_range(name);
}

void tp_range_end(void)
{
    if (tp_is_watched_by(TP_WATCH_UNDECIDED | TP_WATCH_RECORD))
        end_range();
}
