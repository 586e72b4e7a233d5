/* A run's event counts in JSON and in text. */
#ifndef REPORTS_COUNTERS_H
#define REPORTS_COUNTERS_H

#include "profiler/counters.h"
#include "reports/json_scope.h"
#include "reports/page.h"

/* The run's "counters" member, in either direction. */
void tp_json_map_counters(const tp_json_scope *run_scope, tp_counters *counters);

/* The "Counters" rows; nothing when none were collected. */
void tp_text_put_counters(tp_page *page, const tp_counters *counters);

#endif
