/* What the traces that tileprof writes add to Chrome's format, so that they read back. */
#ifndef REPORTS_TRACE_H
#define REPORTS_TRACE_H

#include "profiler/timeline.h"

enum { TP_TRACE_VERSION = 1 };

/* A call's "cat" by its activity, and a thread's "role". */
extern const char *const tp_trace_categories[TP_ACTIVITY_DERIVED + 1];
extern const char *const tp_trace_roles[TP_THREAD_DERIVED + 1];

#endif
