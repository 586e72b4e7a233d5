#include <limits.h>

#include "reports/derived.h"
#include "reports/json_keys.h"

static void map_trials(const tp_json_scope *run, tp_tuning *tuning)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(run, "trials", tuning->trial_count, INT_MAX);
    if (run->pass->reading && list.count > 0) {
        tuning->trials = tp_json_allocate(run, list.count, sizeof *tuning->trials);
        tuning->trial_count = tuning->trials ? list.count : 0;
    }
    for (int64_t i = 0; i < tuning->trial_count && tp_json_list_next(&list, &item); i++) {
        tp_trial *trial = &tuning->trials[i];
        tp_json_map_config(&item, "config", &trial->config);
        tp_json_require(&item, "status", TP_JSON_TEXT(&item, "status", trial->status));
        tp_json_figure(&item, "duration_us", &trial->duration_us);
        tp_json_record_end(&item);
    }
}

static void map_outcome(const tp_json_scope *scope, tp_run *run)
{
    if (!scope->pass->reading && run->tuning.trial_count == 0) {
        tp_json_null(TP_JSON_UNLESS(scope, false, "the run does not come from `tileprof tune`"),
                     "tuning");
        return;
    }
    tp_json_scope tuning = tp_json_object(scope, "tuning");
    tp_figure speedup = tp_run_speedup(run);
    tp_json_figure(&tuning, "speedup", &speedup);
    tp_json_map_config(&tuning, "heuristic_config", &run->tuning.heuristic);
    tp_json_map_duration(&tuning, "heuristic_duration_us", &run->tuning.heuristic_duration);
}

void tp_json_map_tuning(const tp_json_scope *scope, tp_run *run)
{
    map_outcome(scope, run);
    map_trials(scope, &run->tuning);
}
