/* The JSON of a trace, one event at a time. cJSON keeps numbers as doubles, which hold neither an
 * epoch's nanoseconds nor a 64-bit id, so every number reaches it, and the caller, as a string. */
#ifndef REPORTS_MSPROF_TRACE_JSON_H
#define REPORTS_MSPROF_TRACE_JSON_H

#include <cJSON.h>

#include "reports/msprof/trace.h"

/* Times stay within this, so that the difference of any two fits. It is 146 years. */
#define TP_TRACE_LATEST_NS (INT64_MAX / 2)

typedef struct {
    /* An element of the array of events, and its place in the file. */
    tp_status (*event)(void *context, const cJSON *event, int64_t offset, int64_t bytes,
                       tp_error *err);
    /* Any other member of the document. */
    tp_status (*member)(void *context, const char *key, const cJSON *value, tp_error *err);
    tp_status (*progress)(void *context, int64_t done_bytes, tp_error *err);
    void *context;
} tp_trace_sink;

/* Offsets in the file. */
typedef struct {
    bool cut_short;
    int64_t cut_at;
    int64_t damaged_count, first_damaged_at; /* Stretches that were skipped. */
} tp_trace_faults;

tp_status tp_trace_read_json(int file, const tp_trace_sink *sink, tp_trace_faults *faults,
                             tp_error *err);

/* The event at a place that the sink was given, or NULL. For cJSON_Delete. */
cJSON *tp_trace_read_event(int file, int64_t offset, int64_t bytes);

/* The string, or the digits of the number, under the key; otherwise NULL. */
const char *tp_trace_member(const cJSON *object, const char *key);

/* Decimal microseconds to the nearest nanosecond, with no double on the way. */
bool tp_trace_time(const char *microseconds, int64_t *ns);

#endif
