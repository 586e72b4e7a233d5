/* Makes a comparison from profiles, given one at a time so that only one need be in memory. */
#ifndef REPORTS_COMPARISON_BUILDER_H
#define REPORTS_COMPARISON_BUILDER_H

#include "reports/comparison_index.h"
#include "reports/comparison_ratio.h"

typedef struct tp_gathered_case tp_gathered_case;

/* Zeroed, it is empty. */
typedef struct {
    tp_comparison comparison;
    tp_case_index index;
    tp_gathered_case *cases;
    int64_t case_count, capacity;
} tp_comparison_builder;

/* A's profiles come before B's, and each side's oldest first. `made_s` is when it was made. */
tp_status tp_comparison_add(tp_comparison_builder *builder, tp_side side, const tp_profile *profile,
                            double made_s, tp_error *err);

/* The sides' names are left to the caller. On failure `comparison` has nothing to free. */
tp_status tp_comparison_finish(tp_comparison_builder *builder, tp_comparison *comparison,
                               tp_error *err);
void tp_comparison_builder_free(tp_comparison_builder *builder);

#endif
