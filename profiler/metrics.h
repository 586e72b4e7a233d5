/* Figures by block and in total, under the names and in the units of `msprof op`. */
#ifndef PROFILER_METRICS_H
#define PROFILER_METRICS_H

#include "profiler/figure.h"

typedef enum {
    TP_METRICS_PIPE,
    TP_METRICS_ARITHMETIC,
    TP_METRICS_MEMORY,
    TP_METRICS_UB,
    TP_METRICS_L2,
    TP_METRIC_GROUP_COUNT
} tp_metric_group;

extern const char *const tp_metric_group_names[TP_METRIC_GROUP_COUNT];

typedef struct {
    tp_metric_group group;
    char name[48];
    tp_figure total;
    double *blocks; /* NULL when it is not known by block; NaN for a block where it is not. */
    char why_no_blocks[96];
} tp_metric;

/* Zeroed, none were asked for. Metrics of a group stand together. */
typedef struct {
    tp_metric *items;
    int count;
    int64_t block_count;
} tp_metrics;

/* A list of group names in any letter case, or "Default" for all, as a bit for each. */
tp_status tp_metric_groups_parse(const char *text, unsigned *groups, tp_error *err);

void tp_metrics_free(tp_metrics *metrics);

#endif
