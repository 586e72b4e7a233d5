/* A timeline as the HTML page takes it. html/spans.js reads it. */
#ifndef REPORTS_HTML_TIMELINE_H
#define REPORTS_HTML_TIMELINE_H

#include "reports/json_scope.h"

/* Writes it as the member `key`, or nothing if it has no lanes. Neighbours are merged until at most
 * `most_spans` are left, or one a lane; long spans and each lane's totals stay exact. */
void tp_html_put_timeline(const tp_json_scope *parent, const char *key, const tp_timeline *timeline,
                          int64_t most_spans);

#endif
