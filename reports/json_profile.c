#include <limits.h>

#include "reports/json_application.h"
#include "reports/json_keys.h"

void tp_json_map_listed_run(const tp_json_scope *scope, const tp_profile *profile, tp_run *run)
{
    if (profile->application && run->source != TP_IMPORTED)
        TP_JSON_TEXT(TP_JSON_UNLESS(scope, run->check.outcome != TP_UNCHECKED, run->check.detail),
                     "replayed_on", (char[]){TP_REPLAY_DATA});
    tp_json_map_run(scope, run);
}

void tp_json_map_profile(const tp_json_scope *root, tp_profile *profile)
{
    tp_json_pass *pass = root->pass;
    tp_json_map_host(root, &profile->host);
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(root, "runs", profile->run_count, INT_MAX);
    for (int64_t i = 0; tp_json_list_next(&list, &item); i++) {
        tp_run run = pass->reading ? (tp_run){0} : profile->runs[i];
        tp_json_map_listed_run(&item, profile, &run);
        if (pass->reading && pass->status == TP_OK)
            pass->status = tp_profile_add(profile, &run, pass->err);
        else if (pass->reading)
            tp_run_free(&run);
    }
    tp_json_map_application(root, profile);
}
