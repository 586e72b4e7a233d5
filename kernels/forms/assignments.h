/* NAME=VALUE lists, as --attr, --set and --dim take them. */
#ifndef KERNELS_FORMS_ASSIGNMENTS_H
#define KERNELS_FORMS_ASSIGNMENTS_H

#include "kernels/forms/cases.h"

enum { TP_MAX_ASSIGNMENTS = 32 };

typedef struct {
    int count;
    const char *names[TP_MAX_ASSIGNMENTS];
    const char *values[TP_MAX_ASSIGNMENTS];
    char *storage;
} tp_assignments;

/* A comma starts a new assignment only before "NAME=", so "axes=0,1,keep=true" holds two. A name
 * given twice is refused. Free the result even on failure. */
tp_status tp_assignments_parse(const char *option, tp_texts texts, tp_assignments *parsed,
                               tp_error *err);
void tp_assignments_free(tp_assignments *parsed);

/* The index of the attribute with this name or alias. */
tp_status tp_attr_find(const tp_op *op, const char *name, int *index, tp_error *err);

/* As Ascend's files spell it: "list_int". */
const char *tp_attr_type_name(tp_attr_type type);

/* These apply --attr and --set, and refuse what belongs to the other. */
tp_status tp_config_assign_attr(tp_config *config, const char *name, const char *text,
                                tp_error *err);
tp_status tp_config_assign_param(tp_config *config, const char *name, const char *text,
                                 tp_error *err);

#endif
