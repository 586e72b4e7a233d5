/* The list of cases that every way of naming work turns into. */
#ifndef KERNELS_FORMS_CASES_H
#define KERNELS_FORMS_CASES_H

#include "tileprof/operator.h"

enum { TP_MAX_CASES = 100000 };

typedef struct {
    const char **items;
    int count;
} tp_texts;

/* Tells the user of something that is no error, in one line. */
typedef void (*tp_notifier)(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The options that describe a case, for forms that do not describe it themselves. */
typedef enum {
    TP_DETAIL_SHAPE,
    TP_DETAIL_DIM,
    TP_DETAIL_DTYPE,
    TP_DETAIL_LAYOUT,
    TP_DETAIL_ATTR,
    TP_DETAIL_COUNT
} tp_detail;

/* Work as the user named it. Its texts must outlive the cases. */
typedef struct {
    const char *what; /* An operator's name, a file or a folder. */
    tp_texts details[TP_DETAIL_COUNT];
    tp_texts input_files;
    tp_notifier note;
    bool found_in_folder; /* The user did not name this file, so it may be an unrelated one. */
} tp_request;

/* Where an input's values come from. With neither, they are random. */
typedef struct {
    const char *path;
    double *constants; /* One for each element. */
} tp_input_data;

typedef struct {
    tp_case of; /* Resolved, and without memory. */
    tp_input_data data[TP_MAX_INPUTS];
} tp_listed_case;

typedef struct {
    tp_listed_case *items;
    int64_t count, capacity;
} tp_case_list;

/* Refuses `more` cases if they would take the list past TP_MAX_CASES. */
tp_status tp_case_list_admit(const tp_case_list *list, int64_t more, tp_error *err);

/* Resolves the case, checks the request's input files against it, and appends it. On success the
 * list owns the constants. */
tp_status tp_case_list_add(tp_case_list *list, const tp_request *request, tp_listed_case *listed,
                           tp_error *err);

void tp_listed_case_free(tp_listed_case *listed);
void tp_case_list_free(tp_case_list *list);

/* Gives the inputs of `with_memory`, a copy of listed->of, the values named for them. */
tp_status tp_listed_case_load(const tp_listed_case *listed, const tp_case *with_memory,
                              tp_notifier note, tp_error *err);

#endif
