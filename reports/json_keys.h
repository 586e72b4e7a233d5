/* The keys of the JSON document, named once for both writing and reading. */
#ifndef REPORTS_JSON_KEYS_H
#define REPORTS_JSON_KEYS_H

#include "reports/json_scope.h"

/* Reading fills in a zeroed profile, which the caller frees even after a failure. Each lane gets
 * one span, its total. Writing changes nothing. */
void tp_json_map_profile(const tp_json_scope *root, tp_profile *profile);

/* Its parts. */
void tp_json_map_host(const tp_json_scope *root, tp_host *host);
void tp_json_map_run(const tp_json_scope *scope, tp_run *run);
void tp_json_map_task(const tp_json_scope *run_scope, tp_run *run);
void tp_json_map_analysis(const tp_json_scope *scope, tp_run *run);
void tp_json_map_tuning(const tp_json_scope *scope, tp_run *run);
void tp_json_map_config(const tp_json_scope *parent, const char *key, tp_settings *config);
void tp_json_map_duration(const tp_json_scope *parent, const char *key, tp_duration *duration);

/* A run as an item of the profile's list. */
void tp_json_map_listed_run(const tp_json_scope *scope, const tp_profile *profile, tp_run *run);

/* The duration of a run that has only a total; false, doing nothing, for any other. */
bool tp_json_map_unlisted(const tp_json_scope *run_scope, tp_run *run);

/* On reading, refuses a document in which the member was not `present`. */
void tp_json_require(const tp_json_scope *scope, const char *key, bool present);

/* The calls below take a temporary scope by address. */
#define TP_JSON_UNLESS(scope, known, why)                                                          \
    ((const tp_json_scope[]){tp_json_unless(scope, known, why)})
#define TP_JSON_NONEMPTY_TEXT(scope, key, array, why)                                              \
    TP_JSON_TEXT(TP_JSON_UNLESS(scope, (array)[0], why), key, array)

#endif
