/* The profiles that a path stands for, when a folder of them means all and not its newest. */
#ifndef REPORTS_COMPARISON_REPEATS_H
#define REPORTS_COMPARISON_REPEATS_H

#include "reports/open.h"

typedef struct {
    /* `made_s` is in seconds since 1970; NaN for a path that is no folder of profiles. */
    tp_status (*visit)(void *context, const tp_opened *opened, double made_s, tp_error *err);
    void *context;
} tp_repeats_visitor;

/* Opens each in turn, oldest first. Repeats are the entries whose names begin with a time, as
 * `profile --output` and `msprof op --output` name them. A profile with no case is refused. */
tp_status tp_repeats_visit(const char *path, const tp_open_options *options,
                           const tp_repeats_visitor *visitor, tp_error *err);

#endif
