/* The file that keeps a profile's spans, at about eight bytes each. docs/reports.md has the format.
 */
#ifndef REPORTS_SPANS_H
#define REPORTS_SPANS_H

#include "profiler/profile.h"

/* Why an application cannot be exported call by call without that file. */
#define TP_NO_LAUNCHES                                                                             \
    "this has the program's totals but not its calls: name the profile folder, which has "         \
    "spans.bin"

tp_status tp_spans_save(const char *path, const tp_profile *profile, tp_error *err);

/* Replaces each lane's total, as JSON gave it, by its spans, which must add up to that total. The
 * caller frees the profile even after a failure. */
tp_status tp_spans_load(const char *path, tp_profile *profile, tp_error *err);

/* Whether a span from a file is one that the views can take, with no sum that could overflow. */
bool tp_span_is_sound(const tp_span *span);

/* Whether a span of calls or ranges has a name that the timeline has, and of its lane's kind. */
bool tp_span_has_its_name(const tp_timeline *timeline, const tp_lane *lane, const tp_span *span);

#endif
