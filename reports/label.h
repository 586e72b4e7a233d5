/* Figures and names as people read them. */
#ifndef REPORTS_LABEL_H
#define REPORTS_LABEL_H

#include "profiler/run.h"

/* To `digits` significant digits, with an exponent only at the extremes: "0.50", "1234". */
tp_label tp_amount_label(double value, int digits);

/* "1,048,576" */
tp_label tp_count_label(int64_t count);

/* "1 thread", "2 threads" */
tp_label tp_plural_label(int64_t count, const char *noun);

/* "62%". A share that is not zero never shows as 0%. */
tp_label tp_percent_label(double share);

typedef struct {
    const char *name;
    double ns;
} tp_time_unit;

/* The largest of ns, us, ms and s of which the time is one or more. */
tp_time_unit tp_time_unit_for(double time_ns, bool unicode);

/* "45.21 us" */
tp_label tp_time_label(double time_ns, bool unicode);

/* "measured on cpu" */
tp_label tp_source_label(const tp_run *run);

#endif
