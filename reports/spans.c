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

/* Unsigned LEB128. */
static void put_number(FILE *out, int64_t number)
{
    uint64_t bits = (uint64_t)number;
    for (; bits >= 0x80; bits >>= 7)
        fputc((int)(bits & 0x7F) | 0x80, out);
    fputc((int)bits, out);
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
        put_number(out, span->block);
        put_number(out, span->tile);
    }
}

static tp_status write_spans(FILE *out, const void *context, tp_error *err)
{
    (void)err;
    const tp_profile *profile = context;
    fputs(signature, out);
    put_number(out, VERSION);
    for (int64_t r = 0; r < profile->run_count; r++)
        for (int i = 0; i < profile->runs[r].timeline.lane_count; i++)
            put_lane(out, &profile->runs[r].timeline.lanes[i]);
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

static tp_status take_lane(reader *r, tp_lane *lane, tp_error *err)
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
        span->block = take_number(r);
        span->tile = take_number(r);
        r->damaged |= !tp_span_is_sound(span);
    }
    const tp_span found = tp_lane_total(lane);
    r->damaged |= memcmp(&found, &total, sizeof total) != 0;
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
    for (int64_t run = 0; run < profile->run_count; run++)
        for (int i = 0; i < profile->runs[run].timeline.lane_count; i++)
            TP_TRY(take_lane(r, &profile->runs[run].timeline.lanes[i], err));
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
