/* Reads the document that the JSON format writes. */
#ifndef REPORTS_JSON_H
#define REPORTS_JSON_H

#include "profiler/profile.h"

/* Goes up only when an older reader would misread a document; new keys do not change it. */
enum { TP_PROFILE_SCHEMA = 1 };

/* Each lane gets one span, its total. On failure there is nothing to free. */
tp_status tp_json_load(const char *path, tp_profile *profile, tp_error *err);

#endif
