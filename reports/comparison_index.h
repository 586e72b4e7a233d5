/* Tells which runs of different profiles are the same case: the operator, tensors and attributes
 * agree. An attribute that only one has, and at its default, makes no difference, so that a build
 * may add one. */
#ifndef REPORTS_COMPARISON_INDEX_H
#define REPORTS_COMPARISON_INDEX_H

#include "profiler/run.h"

/* Zeroed, it is empty. Cases are numbered from 0 as they come. */
typedef struct {
    void *tree;
    int64_t count;
} tp_case_index;

/* Gives the run's case its number, which is new if no earlier profile had it. Where one profile has
 * a case several times, each is a case of its own; `profile` is above 0 and tells them apart. */
tp_status tp_case_index_add(tp_case_index *index, const tp_run *run, int profile, int64_t *number,
                            tp_error *err);
void tp_case_index_free(tp_case_index *index);

/* tp_run_label, with the layout and the attributes that tell like cases apart. */
tp_label tp_case_index_label(const tp_run *run);

#endif
