/* What the names of a capture's files say of them. */
#ifndef REPORTS_MSPROF_CAPTURE_NAMES_H
#define REPORTS_MSPROF_CAPTURE_NAMES_H

#include "reports/msprof/capture.h"

tp_sheet_kind tp_table_kind_by_name(const char *name);
bool tp_is_trace_by_name(const char *name);

/* The date and time, "20260418053251"; empty if there is none. */
tp_label tp_stamp_in_name(const char *name);

/* The N of "op_summary_slice_N_...", or -1. */
int tp_slice_in_name(const char *name);

tp_status tp_file_list_add(tp_file_list *list, const char *path, tp_error *err);
void tp_file_list_free(tp_file_list *list);

/* Each export adds its files beside those of the last, and reading both would double every total.
 * It warns of a missing slice. */
void tp_file_list_keep_newest(tp_file_list *list, const tp_open_options *options);

/* A capture may tell the same launches in two forms: op_summary beside kernel_details, msprof's
 * trace beside trace_view, or the devices' own folders beside mindstudio_profiler_output. The
 * second of each is kept. */
void tp_file_list_keep_one_form(tp_file_list *list, const tp_open_options *options);

/* Simulations have clocks of their own, and each has one trace of all cores and one for each. */
void tp_capture_keep_one_simulation(tp_capture *capture, const tp_open_options *options);

#endif
