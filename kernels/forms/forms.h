/* The ways of naming work. A new one is a file that defines a tp_form, and a row in forms.c. */
#ifndef KERNELS_FORMS_FORMS_H
#define KERNELS_FORMS_FORMS_H

#include "kernels/forms/cases.h"

typedef struct {
    const char *name; /* As it reads in a sentence: "a folder". */
    bool is_file;     /* A folder is searched for these. */
    unsigned details; /* A bit for each tp_detail that it takes; the others are refused. */
    bool (*claims)(const char *what);
    tp_status (*read)(const tp_request *request, tp_case_list *list, tp_error *err);
} tp_form;

extern const tp_form tp_named_form, tp_folder_form, tp_description_form;

/* The first form that claims `what`, or NULL. */
const tp_form *tp_form_of(const char *what);

/* Lists one case or more. On failure there is nothing to free. */
tp_status tp_cases_read(const tp_request *request, tp_case_list *list, tp_error *err);

#endif
