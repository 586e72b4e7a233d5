/* The tilings of a baseline, for `profile --configs-from`. */
#ifndef TUI_COMMANDS_COMPARE_BASELINE_H
#define TUI_COMMANDS_COMPARE_BASELINE_H

#include "profiler/workload.h"
#include "reports/comparison_index.h"

/* Zeroed, it is empty. */
typedef struct {
    tp_case_index index;
    tp_settings *configs; /* By the number of the case; the newest profile's. */
    int64_t config_count;
    int profile_count;
} tp_baseline;

/* `path` is what `compare` takes as a side. Free the baseline even on failure. */
tp_status tp_baseline_read(const char *path, tp_baseline *baseline, tp_error *err);
void tp_baseline_free(tp_baseline *baseline);

/* Fixes the parameters of `c` as the baseline had them, if it has the case. Ask once for each. */
tp_status tp_baseline_apply(tp_baseline *baseline, tp_case *c, bool *found, tp_error *err);

#endif
