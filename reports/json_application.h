/* The "application" member of the JSON document. */
#ifndef REPORTS_JSON_APPLICATION_H
#define REPORTS_JSON_APPLICATION_H

#include "reports/json_scope.h"

/* After the runs, to which it refers. A profile with no application has no such member. */
void tp_json_map_application(const tp_json_scope *root, tp_profile *profile);

#endif
