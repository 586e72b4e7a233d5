/* How a command's cost is found: --metric. */
#ifndef TUNER_PROGRAMS_METRIC_H
#define TUNER_PROGRAMS_METRIC_H

#include <regex.h>
#include <time.h>

#include "tuner/programs/process.h"

typedef enum { TP_COST_WALL, TP_COST_MSPROF, TP_COST_PATTERN } tp_cost_kind;

typedef struct {
    tp_cost_kind kind;
    regex_t pattern;
    struct timespec run_start;
} tp_cost_metric;

/* "wall", "msprof" or an extended regular expression. On failure there is nothing to free. */
tp_status tp_cost_metric_parse(const char *text, tp_cost_metric *metric, tp_error *err);
void tp_cost_metric_free(tp_cost_metric *metric);

/* Call before each run. */
void tp_cost_metric_start(tp_cost_metric *metric);

/* Of a run of `words` that succeeded. The cost is positive and finite, and is in microseconds
 * unless it is `*unitless`: a number that the command printed with no unit of time after it. */
tp_status tp_cost_metric_read(const tp_cost_metric *metric, char *const *words,
                              const tp_program_result *result, double *cost, bool *unitless,
                              tp_error *err);

#endif
