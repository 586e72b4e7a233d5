/* From the names that were asked for to the events that PAPI is to count. */
#ifndef PROFILER_COUNTERS_EVENTS_H
#define PROFILER_COUNTERS_EVENTS_H

#include "profiler/counters_papi.h"

/* Gives `counters` an item, with a name and `asked`, for each default and each distinct name in the
 * lists. The first is the cycles. After a failure there is nothing to free. */
tp_status tp_events_parse(const char *const *lists, int list_count, tp_counters *counters,
                          tp_error *err);

enum { TP_MAX_EVENT_CHOICES = 3 };

/* The events that can stand for a name, best first; returns how many. */
int tp_events_choices(const char *name, tp_event_name choices[TP_MAX_EVENT_CHOICES]);

#endif
