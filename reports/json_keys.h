/* The keys of the JSON document, named once for both writing and reading. */
#ifndef REPORTS_JSON_KEYS_H
#define REPORTS_JSON_KEYS_H

#include "reports/json_scope.h"

/* Reading fills in a zeroed profile, which the caller frees even after a failure. Each lane gets
 * one span, its total. Writing changes nothing. */
void tp_json_map_profile(const tp_json_scope *root, tp_profile *profile);

#endif
