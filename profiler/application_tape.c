/* Nothing on the tape is trusted, and a process that the program left behind may still be writing.
 * So each thing is copied once, and checked. */
#include "profiler/application_tape.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/call_key.h"
#include "core/text.h"

/* Opened by path rather than inherited, since wrappers close descriptors that they do not know. */
tp_status tp_reel_open(tp_reel *reel, const tp_call_filter *filter, tp_error *err)
{
    int file = memfd_create("tileprof-tape", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    tp_tape *tape = MAP_FAILED;
    *reel = (tp_reel){.file = file};
    TP_TEXT_SET(reel->path, "/proc/%d/fd/%d", (int)getpid(), file);
    if (file >= 0 && ftruncate(file, sizeof *tape) == 0 && access(reel->path, W_OK) == 0 &&
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0)
        tape = mmap(NULL, sizeof *tape, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (tape == MAP_FAILED) {
        tp_error_set(err, "cannot set up the recording, which needs /proc and %s of addresses: %s",
                     tp_bytes_label(sizeof *tape).text, strerror(errno));
        if (file >= 0)
            close(file);
        return TP_ERR_MEMORY;
    }
    tape->greeting.signature = TP_TAPE_SIGNATURE;
    tape->greeting.version = TP_TAPE_VERSION;
    tape->filter = *filter;
    tape->event_limit = TP_TAPE_EVENTS;
    reel->tape = tape;
    return TP_OK;
}

void tp_reel_close(tp_reel *reel)
{
    if (reel->tape) {
        munmap(reel->tape, sizeof *reel->tape);
        close(reel->file);
    }
    reel->tape = NULL;
}

enum { CALL_LEVEL = TP_TAPE_DEPTH, LEVELS = TP_TAPE_DEPTH + 1, UNSOUND = -1 };

typedef struct {
    tp_span *spans;
    int64_t count, capacity;
} growing_lane;

typedef struct {
    growing_lane lanes[LEVELS];
    int64_t last_seen_ns;
} thread_lanes;

/* A case or a range's name, numbered as first met. */
typedef struct {
    tp_span_name name;
    int number;
    tp_key *key; /* NULL for a range. */
} subject;

typedef struct {
    const tp_reel *reel;
    tp_application *application;
    thread_lanes *threads[TP_TAPE_THREADS];
    int numbers[2][TP_TAPE_SLOTS]; /* For ranges and for calls: 0, UNSOUND, or the number plus 1. */
    subject subjects[2 * TP_TAPE_SLOTS];
    int subject_count, case_count;
    bool out_of_memory;
} reader;

static void *allocate(reader *r, int64_t count, size_t size)
{
    void *memory = calloc((size_t)tp_max(count, 1), size);
    r->out_of_memory |= !memory;
    return memory;
}

static bool add_subject(reader *r, bool is_call, int slot)
{
    const tp_tape *tape = r->reel->tape;
    subject *s = &r->subjects[r->subject_count];
    tp_key key;
    tp_described_call call;
    if (!tp_tape_table_get(is_call ? &tape->cases : &tape->names, slot, &key))
        return false;
    if (is_call) {
        if (!tp_call_key_read(&key, &call) || !(s->key = allocate(r, 1, sizeof key)))
            return false;
        *s->key = key;
        TP_TEXT_SET(s->name.text, "%s", tp_case_label(&call.plan.of).text);
        r->case_count++;
    } else {
        memcpy(s->name.text, key.words,
               (size_t)tp_min(key.count * (int64_t)sizeof key.words[0], TP_TAPE_NAME_BYTES - 1));
    }
    s->number = r->subject_count++;
    return true;
}

/* Negative when the slot holds no such thing. */
static int number_of(reader *r, bool is_call, int slot)
{
    int *known = &r->numbers[is_call][slot];
    if (*known == 0)
        *known = add_subject(r, is_call, slot) ? r->subject_count : UNSOUND;
    return *known - 1;
}

static void append(reader *r, growing_lane *lane, const tp_span *span)
{
    if (lane->count == lane->capacity) {
        int64_t capacity = tp_max(4, 2 * lane->capacity);
        tp_span *grown = reallocarray(lane->spans, (size_t)capacity, sizeof *grown);
        r->out_of_memory |= !grown;
        if (!grown)
            return;
        lane->spans = grown;
        lane->capacity = capacity;
    }
    lane->spans[lane->count++] = *span;
}

/* False when the event cannot be. */
static bool take_event(reader *r, const tp_tape_event *event)
{
    const tp_reel *reel = r->reel;
    const int64_t start_ns = event->start_ns, end_ns = event->end_ns;
    const int level = event->depth, slot = event->slot, index = event->thread;
    if (start_ns == 0)
        return true; /* Its writer died first. */
    if (start_ns < reel->start_ns || (end_ns != 0 && end_ns < start_ns) || level >= LEVELS ||
        slot >= TP_TAPE_SLOTS || index >= TP_TAPE_THREADS)
        return false;
    if (start_ns > reel->end_ns)
        return true; /* From a process that outlived the program. */
    tp_span span = {.start_ns = start_ns - reel->start_ns,
                    .count = 1,
                    .unfinished = end_ns == 0 || end_ns > reel->end_ns};
    span.busy_ns = span.unfinished ? 0 : end_ns - start_ns;
    span.end_ns = span.start_ns + span.busy_ns;

    if (!r->threads[index] && !(r->threads[index] = allocate(r, 1, sizeof(thread_lanes))))
        return true;
    thread_lanes *thread = r->threads[index];
    growing_lane *lane = &thread->lanes[level];
    if (lane->count > 0 && span.start_ns < lane->spans[lane->count - 1].end_ns)
        return false;
    span.name = number_of(r, level == CALL_LEVEL, slot);
    if (span.name < 0)
        return false;
    thread->last_seen_ns = tp_max(thread->last_seen_ns, span.end_ns);
    const tp_tally one = tp_tally_of(&span);
    tp_tally_add(&r->subjects[span.name].name.tally, &one);
    append(r, lane, &span);
    return true;
}

static int cases_first_by_time(const void *left, const void *right)
{
    const subject *a = left, *b = right;
    if (!a->key != !b->key)
        return a->key ? -1 : 1;
    if (a->name.tally.total_ns != b->name.tally.total_ns)
        return a->name.tally.total_ns > b->name.tally.total_ns ? -1 : 1;
    return a->number - b->number;
}

/* Takes over the spans. `places` gives each subject's index among the timeline's names. */
static void add_lanes(thread_lanes *thread, const int *places, tp_timeline *timeline)
{
    for (int level = 0; level < LEVELS; level++) {
        growing_lane *from = &thread->lanes[level];
        if (from->count == 0)
            continue;
        tp_lane *lane = &timeline->lanes[timeline->lane_count++];
        *lane = (tp_lane){.kind = level == CALL_LEVEL ? TP_LANE_CALLS : TP_LANE_RANGES,
                          .core = timeline->thread_count,
                          .spans = from->spans,
                          .span_count = from->count};
        from->spans = NULL;
        if (level == CALL_LEVEL)
            TP_TEXT_SET(lane->name, "Calls");
        else
            TP_TEXT_SET(lane->name, "Ranges %d", level + 1);
        for (int64_t i = 0; i < lane->span_count; i++)
            lane->spans[i].name = places[lane->spans[i].name];
        /* What never ended lasted at least as long as the thread went on. */
        tp_span *last = &lane->spans[lane->span_count - 1];
        if (last->unfinished) {
            last->end_ns = thread->last_seen_ns;
            last->busy_ns = last->end_ns - last->start_ns;
        }
    }
}

static void build_timeline(reader *r, tp_timeline *timeline)
{
    int lane_count = 0, thread_count = 0;
    for (int i = 0; i < TP_TAPE_THREADS; i++) {
        thread_count += r->threads[i] != NULL;
        for (int level = 0; r->threads[i] && level < LEVELS; level++)
            lane_count += r->threads[i]->lanes[level].count > 0;
    }
    int *places = allocate(r, r->subject_count, sizeof *places);
    timeline->lanes = allocate(r, lane_count, sizeof *timeline->lanes);
    timeline->threads = allocate(r, thread_count, sizeof *timeline->threads);
    timeline->names = allocate(r, r->subject_count, sizeof *timeline->names);
    timeline->duration_ns = r->reel->end_ns - r->reel->start_ns;
    qsort(r->subjects, (size_t)r->subject_count, sizeof(subject), cases_first_by_time);
    for (int i = 0; !r->out_of_memory && i < r->subject_count; i++) {
        places[r->subjects[i].number] = i;
        r->subjects[i].name.run = r->subjects[i].key ? i : -1;
        timeline->names[timeline->name_count++] = r->subjects[i].name;
    }
    for (int i = 0; !r->out_of_memory && i < TP_TAPE_THREADS; i++) {
        int lanes_before = timeline->lane_count;
        if (r->threads[i])
            add_lanes(r->threads[i], places, timeline);
        if (timeline->lane_count == lanes_before)
            continue;
        const tp_tape_thread from = r->reel->tape->threads[i];
        tp_thread *thread = &timeline->threads[timeline->thread_count++];
        *thread = (tp_thread){.pid = (uint32_t)from.pid, .tid = (uint32_t)from.tid};
        memcpy(thread->name, from.name, sizeof from.name);
    }
    free(places);
}

static int64_t counted(int64_t count)
{
    return tp_max(0, tp_min(count, INT64_C(1) << 53));
}

static void read_events(reader *r)
{
    const tp_tape *tape = r->reel->tape;
    int64_t *left_out = r->application->left_out;
    const int64_t count = tp_min(tape->event_count, TP_TAPE_EVENTS);
    for (int64_t i = 0; i < count && !r->out_of_memory; i++)
        left_out[TP_LEFT_DAMAGED_RECORDS] += !take_event(r, &tape->events[i]);
    const int64_t wanted = counted(tp_min(tape->calls_matched, tape->filter.most));
    left_out[TP_LEFT_FILTERED_CALLS] = counted(counted(tape->calls_seen) - wanted);
    left_out[TP_LEFT_LOST_CALLS] = counted(tape->calls_lost);
    left_out[TP_LEFT_LOST_RANGES] = counted(tape->ranges_lost);
    left_out[TP_LEFT_UNMATCHED_ENDS] = counted(tape->unmatched_ends);
    left_out[TP_LEFT_OTHER_VERSIONS] = tape->greeting.other_versions;
    left_out[TP_LEFT_FAILED_MAPPINGS] = tape->greeting.failed_mappings;
}

static void add_runs(reader *r, tp_profile *profile, tp_key **keys)
{
    *keys = allocate(r, r->case_count, sizeof **keys);
    for (int i = 0; !r->out_of_memory && i < r->case_count; i++) {
        tp_described_call call;
        tp_run run;
        (*keys)[i] = *r->subjects[i].key;
        tp_call_key_read(&(*keys)[i], &call);
        tp_run_init(&run, &call.plan);
        r->out_of_memory = tp_profile_add(profile, &run, NULL) != TP_OK;
    }
}

static void free_reader(reader *r)
{
    for (int i = 0; i < r->subject_count; i++)
        free(r->subjects[i].key);
    for (int i = 0; i < TP_TAPE_THREADS; i++) {
        for (int level = 0; r->threads[i] && level < LEVELS; level++)
            free(r->threads[i]->lanes[level].spans);
        free(r->threads[i]);
    }
    free(r);
}

tp_status tp_reel_read(const tp_reel *reel, tp_profile *profile, tp_key **keys, tp_error *err)
{
    *keys = NULL;
    profile->application = calloc(1, sizeof *profile->application);
    reader *r = profile->application ? calloc(1, sizeof *r) : NULL;
    bool done = false;
    if (r) {
        r->reel = reel;
        r->application = profile->application;
        read_events(r);
        build_timeline(r, &profile->application->timeline);
        add_runs(r, profile, keys);
        done = !r->out_of_memory;
        free_reader(r);
    }
    return done ? TP_OK
                : tp_fail(err, TP_ERR_MEMORY,
                          "out of memory reading the recording: keep fewer calls with "
                          "--launch-count or --kernel-name");
}
