#include "reports/msprof/trace_json.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reports/msprof/trace_list.h"

enum { CHUNK_BYTES = 1 << 20, LARGEST_VALUE_BYTES = 64 << 20, END_OF_FILE = -1 };

static const char byte_order_mark[] = "\xEF\xBB\xBF", spaces[] = " \t\r\n";

/* Quotes at most double "1,", and a NUL follows. */
static size_t quoted_bytes(size_t bytes)
{
    return 2 * bytes + 3;
}

/* NaN and Infinity are no JSON, but Python writes them. */
static bool starts_number(char c)
{
    return (c >= '0' && c <= '9') || c == '-' || c == 'N' || c == 'I';
}

static bool continues_word(char c)
{
    return isalnum((unsigned char)c) || c == '.' || c == '-' || c == '+';
}

/* Copies the value that starts at `text`, with its numbers in quotes, and returns its end; NULL if
 * it goes on past `end`. This finds only where it ends: cJSON judges what is in it. */
static const char *copy_value(const char *text, const char *end, char *copy, size_t *length)
{
    char *out = copy;
    int64_t depth = 0;
    do {
        if (text == end)
            return NULL;
        char c = *text;
        if (c == '"') {
            for (*out++ = *text++; text < end && *text != '"'; *out++ = *text++)
                if (*text == '\\' && text + 1 < end)
                    *out++ = *text++;
            if (text == end)
                return NULL;
            *out++ = *text++;
        } else if (continues_word(c)) {
            if (starts_number(c))
                *out++ = '"';
            while (text < end && continues_word(*text))
                *out++ = *text++;
            /* A table library may have made 7.0 of the id 7. */
            if (starts_number(c) && out[-1] == '0' && out[-2] == '.')
                out -= 2;
            if (starts_number(c))
                *out++ = '"';
            if (text == end)
                return NULL;
        } else {
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
            *out++ = *text++;
        }
    } while (depth > 0);
    *length = (size_t)(out - copy);
    return text;
}

typedef struct {
    int file;
    const tp_trace_sink *sink;
    tp_trace_faults *faults;
    char *bytes, *copy;
    size_t capacity, next, filled;
    int64_t offset;     /* Of `bytes` in the file. */
    int64_t damage_end; /* Of the last stretch that was skipped. */
    bool ended;
} reader;

static int64_t position(const reader *r)
{
    return r->offset + (int64_t)r->next;
}

static tp_status make_room(reader *r, tp_error *err)
{
    size_t capacity = r->capacity ? 2 * r->capacity : CHUNK_BYTES;
    char *bytes = realloc(r->bytes, capacity);
    if (!bytes)
        return TP_TRACE_NO_MEMORY(err);
    r->bytes = bytes;
    r->capacity = capacity;
    free(r->copy);
    r->copy = malloc(quoted_bytes(capacity));
    return r->copy ? TP_OK : TP_TRACE_NO_MEMORY(err);
}

/* Keeps what is unread, and reads on after it. */
static tp_status refill(reader *r, tp_error *err)
{
    if (r->filled - r->next == r->capacity)
        TP_TRY(make_room(r, err));
    r->filled -= r->next;
    memmove(r->bytes, r->bytes + r->next, r->filled);
    r->offset += (int64_t)r->next;
    r->next = 0;
    ssize_t count =
        TEMP_FAILURE_RETRY(read(r->file, r->bytes + r->filled, r->capacity - r->filled));
    if (count < 0)
        return tp_fail(err, TP_ERR_IO, "%s", strerror(errno));
    r->filled += (size_t)count;
    r->ended = count == 0;
    return r->sink->progress(r->sink->context, r->offset + (int64_t)r->filled, err);
}

/* The next byte that is not a space or a separator, which stays unread. */
static tp_status peek(reader *r, int *c, tp_error *err)
{
    for (;;) {
        for (; r->next < r->filled; r->next++) {
            *c = (unsigned char)r->bytes[r->next];
            if (*c != ',' && *c != ':' && (*c == 0 || !strchr(spaces, *c)))
                return TP_OK;
        }
        *c = END_OF_FILE;
        if (r->ended)
            return TP_OK;
        TP_TRY(refill(r, err));
    }
}

static void note_cut(reader *r)
{
    if (!r->faults->cut_short)
        r->faults->cut_at = position(r);
    r->faults->cut_short = true;
    r->next = r->filled;
}

static void note_damage(reader *r, int64_t from)
{
    if (r->faults->damaged_count == 0)
        r->faults->first_damaged_at = from;
    r->faults->damaged_count += r->faults->damaged_count == 0 || from > r->damage_end + 2;
    r->damage_end = position(r);
}

/* NULL, with a fault noted, for one that is cut short or no JSON. */
static tp_status take_value(reader *r, cJSON **value, tp_error *err)
{
    *value = NULL;
    const char *end;
    size_t length = 0;
    while (!(end = copy_value(r->bytes + r->next, r->bytes + r->filled, r->copy, &length))) {
        /* A value this long has lost a quote or a bracket, so nothing after it can be trusted. */
        r->ended |= r->filled - r->next >= LARGEST_VALUE_BYTES;
        if (r->ended) {
            note_cut(r);
            return TP_OK;
        }
        TP_TRY(refill(r, err));
    }
    int64_t from = position(r);
    r->next = (size_t)(end - r->bytes);
    *value = cJSON_ParseWithLength(r->copy, length);
    if (!*value)
        note_damage(r, from);
    return TP_OK;
}

/* From inside the array to past its end. */
static tp_status take_events(reader *r, tp_error *err)
{
    for (;;) {
        int c;
        TP_TRY(peek(r, &c, err));
        int64_t from = position(r);
        if (c == END_OF_FILE) {
            note_cut(r);
            return TP_OK;
        }
        if (c != '{') {
            r->next++;
            if (c == ']')
                return TP_OK;
            note_damage(r, from);
            continue;
        }
        cJSON *event;
        TP_TRY(take_value(r, &event, err));
        tp_status status =
            event ? r->sink->event(r->sink->context, event, from, position(r) - from, err) : TP_OK;
        cJSON_Delete(event);
        TP_TRY(status);
    }
}

/* A writer that appends to a finished file leaves events after the closing bracket. */
static tp_status take_arrays(reader *r, tp_error *err)
{
    for (int c = '['; c != END_OF_FILE;) {
        r->next += c == '[';
        TP_TRY(take_events(r, err));
        TP_TRY(peek(r, &c, err));
    }
    return TP_OK;
}

static tp_status take_member(reader *r, const char *key, bool *has_events, tp_error *err)
{
    int c;
    TP_TRY(peek(r, &c, err));
    if (c == '[' && strcmp(key, "traceEvents") == 0) {
        *has_events = true;
        r->next++;
        return take_events(r, err);
    }
    cJSON *value;
    TP_TRY(take_value(r, &value, err));
    tp_status status = value ? r->sink->member(r->sink->context, key, value, err) : TP_OK;
    cJSON_Delete(value);
    return status;
}

static tp_status take_object(reader *r, tp_error *err)
{
    bool has_events = false;
    int c;
    for (r->next++;;) {
        TP_TRY(peek(r, &c, err));
        if (c != '"')
            break;
        cJSON *key;
        TP_TRY(take_value(r, &key, err));
        tp_status status = key ? take_member(r, key->valuestring, &has_events, err) : TP_OK;
        cJSON_Delete(key);
        TP_TRY(status);
    }
    if (!has_events)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has no \"traceEvents\" array in its first %" PRId64 " bytes",
                       position(r));
    if (c == '}') {
        r->next++;
        TP_TRY(peek(r, &c, err));
        if (c == END_OF_FILE)
            return TP_OK;
    }
    note_cut(r);
    return TP_OK;
}

static tp_status take_document(reader *r, tp_error *err)
{
    TP_TRY(refill(r, err));
    if (r->filled >= 3 && memcmp(r->bytes, byte_order_mark, 3) == 0)
        r->next = 3;
    int c;
    TP_TRY(peek(r, &c, err));
    if (c == 0x1F)
        return tp_fail(err, TP_ERR_INPUT, "it is compressed: unpack it with gunzip");
    if (c == 0xFF || c == 0xFE || (r->filled >= 2 && (!r->bytes[0] || !r->bytes[1])))
        return tp_fail(err, TP_ERR_INPUT, "it is UTF-16 or not text: save it as UTF-8");
    if (c == END_OF_FILE)
        return tp_fail(err, TP_ERR_INPUT, "it is empty");
    if (c != '[' && c != '{')
        return tp_fail(err, TP_ERR_INPUT, "it is no JSON trace, which starts with [ or {");
    return c == '[' ? take_arrays(r, err) : take_object(r, err);
}

tp_status tp_trace_read_json(int file, const tp_trace_sink *sink, tp_trace_faults *faults,
                             tp_error *err)
{
    *faults = (tp_trace_faults){0};
    reader r = {.file = file, .sink = sink, .faults = faults};
    tp_status status = take_document(&r, err);
    free(r.bytes);
    free(r.copy);
    return status;
}

cJSON *tp_trace_read_event(int file, int64_t offset, int64_t bytes)
{
    char *text = malloc((size_t)bytes + quoted_bytes((size_t)bytes));
    size_t length;
    cJSON *event = NULL;
    if (text && pread(file, text, (size_t)bytes, offset) == bytes &&
        copy_value(text, text + bytes, text + bytes, &length))
        event = cJSON_ParseWithLength(text + bytes, length);
    free(text);
    return event;
}

bool tp_trace_recognise(const char *head, size_t length)
{
    static const char *const marks[] = {"\"traceEvents\"", "\"displayTimeUnit\"",
                                        "\"deviceProperties\"", "\"otherData\""};
    size_t at = length >= 3 && memcmp(head, byte_order_mark, 3) == 0 ? 3 : 0;
    while (at < length && head[at] && strchr(spaces, head[at]))
        at++;
    if (at < length && head[at] == '[')
        return memmem(head, length, "\"ph\"", 4) != NULL;
    for (size_t i = 0; at < length && head[at] == '{' && i < sizeof marks / sizeof *marks; i++)
        if (memmem(head, length, marks[i], strlen(marks[i])))
            return true;
    return false;
}

const char *tp_trace_member(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

bool tp_trace_time(const char *microseconds, int64_t *ns)
{
    const char *text = microseconds + strspn(microseconds, spaces);
    bool negative = *text == '-';
    text += negative;
    const int64_t whole_digits = (int64_t)strspn(text, "0123456789");
    const char *fraction = text + whole_digits + (text[whole_digits] == '.');
    const int64_t digits = whole_digits + (int64_t)strspn(fraction, "0123456789");
    const char *rest = fraction + digits - whole_digits;
    long exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        char *end;
        exponent = strtol(rest + 1, &end, 10);
        rest = end > rest + 1 ? end : rest;
    }
    if (digits == 0 || rest[strspn(rest, spaces)] || exponent < -400 || exponent > 400)
        return false;

    /* The first `kept` digits are whole nanoseconds, and the next one rounds them. */
    int64_t value = 0;
    for (int64_t i = 0, kept = whole_digits + exponent + 3; i <= kept; i++) {
        int digit =
            i >= digits ? 0 : (i < whole_digits ? text[i] : fraction[i - whole_digits]) - '0';
        if (i < kept && value >= TP_TRACE_LATEST_NS / 10)
            return false;
        value = i < kept ? 10 * value + digit : value + (digit >= 5);
    }
    *ns = negative ? -value : value;
    return true;
}
