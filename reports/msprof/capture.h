/* Which files of msprof's output to read, given a folder or one of its files. */
#ifndef REPORTS_MSPROF_CAPTURE_H
#define REPORTS_MSPROF_CAPTURE_H

#include "reports/msprof/sheet.h"

typedef struct {
    char **paths; /* In order, numbers by value. */
    int count;
} tp_file_list;

typedef struct {
    tp_path path; /* The capture that was chosen. */
    tp_file_list tables[TP_SHEET_KIND_COUNT];
    tp_file_list traces; /* They share a clock. */
    char target[32];     /* "Ascend910B", or "Ascend" when it does not say. */
} tp_capture;

/* `*found` is false, with nothing to free, for a path that is neither msprof's nor a trace. */
tp_status tp_capture_find(const char *path, const tp_open_options *options, tp_capture *capture,
                          bool *found, tp_error *err);
void tp_capture_free(tp_capture *capture);

/* The N of a folder named device_N or deviceN on the path, or -1. */
int64_t tp_capture_device_of(const char *path);

bool tp_capture_same_folder(const char *a, const char *b);

#endif
