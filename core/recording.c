#include "core/recording.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/call_key.h"
#include "core/clock.h"

static tp_tape *tape;
static tp_call_filter filter;
static int64_t event_limit;

static _Thread_local struct {
    int64_t place; /* One more than its index on the tape; 0 before its first event. */
    int64_t depth;
    tp_tape_event *open_ranges[TP_TAPE_DEPTH]; /* NULL where one is not kept. */
} self;

/* A child is a thread of its own, and the ranges that it inherits are for its parent to end. */
static void forget_thread(void)
{
    self.place = 0;
    memset(self.open_ranges, 0, sizeof self.open_ranges);
}

static void *map(int file, size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static tp_tape *answer(tp_tape_greeting *greeting, int file, off_t bytes)
{
    if (greeting->signature != TP_TAPE_SIGNATURE)
        return NULL;
    if (greeting->version != TP_TAPE_VERSION || bytes != sizeof(tp_tape)) {
        greeting->other_versions++;
        return NULL;
    }
    tp_tape *whole = map(file, sizeof *whole);
    if (!whole)
        greeting->failed_mappings++;
    return whole;
}

/* The variable can outlive its tape and come to name any file. A tape is sealed against shrinking,
 * which no ordinary file is, and which also rules out SIGBUS. */
static tp_tape *map_tape(int file)
{
    struct stat info;
    int seals = fcntl(file, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(file, &info) != 0 ||
        info.st_size < (off_t)sizeof(tp_tape_greeting))
        return NULL;
    tp_tape_greeting *greeting = map(file, sizeof *greeting);
    if (!greeting)
        return NULL;
    tp_tape *whole = answer(greeting, file, info.st_size);
    munmap(greeting, sizeof *greeting);
    return whole;
}

bool tp_recording_start(const char *path)
{
    struct stat info;
    if (!path || stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    tape = map_tape(file);
    close(file);
    if (!tape)
        return false;
    /* A core dump would fill in every page. */
    (void)madvise(tape, sizeof *tape, MADV_DONTDUMP);
    filter = tape->filter;
    filter.patterns[sizeof filter.patterns - 1] = '\0';
    event_limit = tp_min(tape->event_limit, TP_TAPE_EVENTS);
    pthread_atfork(NULL, NULL, forget_thread);
    return true;
}

static int64_t count(_Atomic int64_t *counter)
{
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static bool has_place(void)
{
    if (self.place > 0)
        return true;
    int64_t index = count(&tape->thread_count);
    if (index < 0 || index >= TP_TAPE_THREADS)
        return false;
    tp_tape_thread *thread = &tape->threads[index];
    *thread = (tp_tape_thread){.pid = getpid(), .tid = gettid()};
    prctl(PR_GET_NAME, thread->name);
    self.place = index + 1;
    return true;
}

static tp_tape_event *begin(tp_tape_table *table, const tp_key *key, int64_t depth)
{
    int slot = tp_tape_table_add(table, key);
    int64_t index = slot >= 0 && has_place() ? count(&tape->event_count) : -1;
    if (index < 0 || index >= event_limit)
        return NULL;
    tp_tape_event *event = &tape->events[index];
    /* Written before the clock is read, so that a new page's fault is not the call's time. */
    atomic_store(&event->end_ns, 0);
    event->thread = (uint16_t)(self.place - 1);
    event->slot = (uint16_t)slot;
    event->depth = (uint16_t)depth;
    atomic_store_explicit(&event->start_ns, tp_clock_ns(), memory_order_release);
    return event;
}

void tp_recording_end(tp_tape_event *event)
{
    if (event)
        atomic_store_explicit(&event->end_ns, tp_clock_ns(), memory_order_release);
}

tp_tape_event *tp_recording_begin_call(const tp_plan *plan)
{
    if (count(&tape->calls_seen) < filter.skip ||
        (filter.patterns[0] && !tp_op_matches(plan->of.config.op, filter.patterns)) ||
        count(&tape->calls_matched) >= filter.most)
        return NULL;
    tp_key key;
    tp_call_key_of_plan(&key, plan);
    tp_tape_event *event = begin(&tape->cases, &key, TP_TAPE_DEPTH);
    if (!event)
        count(&tape->calls_lost);
    return event;
}

static void key_of_name(tp_key *key, const char *name)
{
    size_t length = strnlen(name, TP_TAPE_NAME_BYTES - 1);
    /* Not in the middle of a UTF-8 character. */
    for (int i = 0; i < 3 && length > 0 && (name[length] & 0xC0) == 0x80; i++)
        length--;
    key->count = (int)(length / sizeof key->words[0]) + 1;
    key->words[key->count - 1] = 0;
    memcpy(key->words, name, length);
}

void tp_recording_begin_range(const char *name)
{
    int64_t depth = self.depth++;
    tp_tape_event *event = NULL;
    if (depth < TP_TAPE_DEPTH) {
        tp_key key;
        key_of_name(&key, name && name[0] ? name : "(unnamed)");
        event = self.open_ranges[depth] = begin(&tape->names, &key, depth);
    }
    if (!event)
        count(&tape->ranges_lost);
}

void tp_recording_end_range(void)
{
    if (self.depth == 0)
        count(&tape->unmatched_ends);
    else if (--self.depth < TP_TAPE_DEPTH)
        tp_recording_end(self.open_ranges[self.depth]);
}
