#include "reports/spans.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "reports/derived.h"

#define LARGEST_FILE_BYTES (INT64_C(1) << 30)
#define LARGEST_NUMBER (INT64_C(1) << 53)

static const char signature[] = "tileprof spans\n";

enum { VERSION = 1, NUMBERS_PER_SPAN = 6 };

bool tp_span_is_sound(const tp_span *span)
{
    return span->start_ns >= 0 && span->end_ns >= span->start_ns &&
           span->end_ns <= LARGEST_NUMBER && span->busy_ns >= 0 &&
           span->busy_ns <= span->end_ns - span->start_ns && span->count >= 1 &&
           span->count <= LARGEST_NUMBER;
}

bool tp_span_has_its_name(const tp_timeline *timeline, const tp_lane *lane, const tp_span *span)
{
    if (span->name < 0 || span->name >= timeline->name_count)
        return false;
    if (timeline->names[span->name].run >= 0)
        return lane->kind == TP_LANE_CALLS;
    /* A stream also has the runtime's tasks, which no run describes. */
    return lane->kind != TP_LANE_CALLS || (lane->core < timeline->thread_count &&
                                           timeline->threads[lane->core].role == TP_THREAD_STREAM);
}

/* Each run's, and then the application's; NULL past the last. */
static tp_timeline *timeline_at(const tp_profile *profile, int64_t index)
{
    if (index < profile->run_count)
        return &profile->runs[index].timeline;
    return index == profile->run_count && profile->application ? &profile->application->timeline
                                                               : NULL;
}

/* Unsigned LEB128. */
static void put_number(FILE *out, int64_t number)
{
    uint64_t bits = (uint64_t)number;
    for (; bits >= 0x80; bits >>= 7)
        putc_unlocked((int)(bits & 0x7F) | 0x80, out);
    putc_unlocked((int)bits, out);
}

static void put_lane(FILE *out, const tp_lane *lane)
{
    put_number(out, lane->span_count);
    for (int64_t i = 0; i < lane->span_count; i++) {
        const tp_span *span = &lane->spans[i];
        put_number(out, span->start_ns - (i ? span[-1].end_ns : 0));
        put_number(out, span->busy_ns);
        put_number(out, span->end_ns - span->start_ns - span->busy_ns);
        put_number(out, span->count);
        put_number(out, lane->kind == TP_LANE_STAGES ? span->block : span->name);
        put_number(out, lane->kind == TP_LANE_STAGES ? span->tile : span->unfinished);
    }
}

static tp_status write_spans(FILE *out, const void *context, tp_error *err)
{
    (void)err;
    const tp_profile *profile = context;
    fputs(signature, out);
    put_number(out, VERSION);
    const tp_timeline *timeline;
    for (int64_t t = 0; (timeline = timeline_at(profile, t)); t++)
        for (int i = 0; i < timeline->lane_count; i++)
            put_lane(out, &timeline->lanes[i]);
    return TP_OK;
}

tp_status tp_spans_save(const char *path, const tp_profile *profile, tp_error *err)
{
    return tp_file_replace(path, write_spans, profile, err);
}

typedef struct {
    const char *next, *end;
    bool damaged;
} reader;

static int64_t take_number(reader *r)
{
    uint64_t bits = 0;
    for (int shift = 0; shift < 64 && r->next < r->end; shift += 7) {
        unsigned char byte = (unsigned char)*r->next++;
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return (int64_t)bits;
    }
    r->damaged = true;
    return 0;
}

static int64_t take_amount(reader *r, int64_t most)
{
    int64_t amount = take_number(r);
    r->damaged |= amount < 0 || amount > most;
    return r->damaged ? 0 : amount;
}

static void take_subject(reader *r, const tp_timeline *timeline, const tp_lane *lane, tp_span *span)
{
    if (lane->kind == TP_LANE_STAGES) {
        span->block = take_number(r);
        span->tile = take_number(r);
        return;
    }
    span->name = (int32_t)take_amount(r, INT32_MAX);
    span->unfinished = take_amount(r, 1);
    r->damaged |= !tp_span_has_its_name(timeline, lane, span);
}

static bool same_span(const tp_span *a, const tp_span *b)
{
    return a->start_ns == b->start_ns && a->end_ns == b->end_ns && a->busy_ns == b->busy_ns &&
           a->count == b->count && a->block == b->block && a->tile == b->tile && a->name == b->name;
}

static tp_status take_lane(reader *r, const tp_timeline *timeline, tp_lane *lane, tp_error *err)
{
    const tp_span total = tp_lane_total(lane);
    int64_t count = take_amount(r, (r->end - r->next) / NUMBERS_PER_SPAN);
    r->damaged |= count == 0;
    if (r->damaged)
        return TP_OK;
    tp_span *spans = calloc((size_t)count, sizeof *spans);
    if (!spans)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for %" PRId64 " spans", count);
    free(lane->spans);
    lane->spans = spans;
    lane->span_count = count;

    /* Bounding each number by what is left of the total keeps the sums from overflowing. */
    int64_t now_ns = 0, counted = 0;
    for (tp_span *span = spans; span < spans + count; span++) {
        span->start_ns = now_ns += take_amount(r, total.end_ns - now_ns);
        now_ns += span->busy_ns = take_amount(r, total.end_ns - now_ns);
        span->end_ns = now_ns += take_amount(r, total.end_ns - now_ns);
        counted += span->count = take_amount(r, total.count - counted);
        take_subject(r, timeline, lane, span);
        r->damaged |= !tp_span_is_sound(span);
    }
    const tp_span found = tp_lane_total(lane);
    r->damaged |= !same_span(&found, &total);
    return TP_OK;
}

static tp_status take_spans(reader *r, tp_profile *profile, tp_error *err)
{
    r->damaged = strncmp(r->next, signature, strlen(signature)) != 0;
    r->next += r->damaged ? 0 : strlen(signature);
    int64_t version = take_amount(r, INT32_MAX);
    if (version > VERSION)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has format version %" PRId64 ", and tileprof " TP_VERSION
                       " reads version %d: use a newer tileprof",
                       version, VERSION);
    tp_timeline *timeline;
    for (int64_t t = 0; (timeline = timeline_at(profile, t)); t++)
        for (int i = 0; i < timeline->lane_count; i++)
            TP_TRY(take_lane(r, timeline, &timeline->lanes[i], err));
    if (r->damaged || r->next != r->end)
        return tp_fail(err, TP_ERR_INPUT,
                       "it is damaged, or belongs to another profile.json: move it away to open "
                       "the rest of the profile");
    return TP_OK;
}

tp_status tp_spans_load(const char *path, tp_profile *profile, tp_error *err)
{
    char *bytes;
    size_t length;
    TP_TRY(tp_file_read(path, LARGEST_FILE_BYTES, &bytes, &length, err));
    tp_status status = take_spans(&(reader){.next = bytes, .end = bytes + length}, profile, err);
    free(bytes);
    if (status != TP_OK)
        tp_error_prefix(err, "cannot open '%.200s'", path);
    return status;
}
