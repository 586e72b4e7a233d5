/* The readers of each kind of table. */
#ifndef REPORTS_MSPROF_TABLES_H
#define REPORTS_MSPROF_TABLES_H

#include "reports/msprof/cases.h"

/* Reads the best tables that the capture has into a zeroed profile, which the caller frees even
 * after a failure. Where a trace says more than they do, it stays without runs. */
tp_status tp_tables_read(const tp_capture *capture, const tp_open_options *options,
                         tp_profile *profile, tp_error *err);

/* op_summary, kernel_details and task_time, and any table of runs that tileprof wrote. `waits`
 * are task_time tables from which to add the waits, which op_summary lacks. */
tp_status tp_tables_read_launches(const tp_file_list *files, const tp_file_list *waits,
                                  tp_cases *cases, tp_error *err);

/* op_statistic and api_statistic. */
tp_status tp_tables_read_totals(const tp_file_list *files, tp_cases *cases, tp_error *err);

/* OpBasicInfo, with the tables by block beside each. */
tp_status tp_tables_read_kernels(const tp_capture *capture, tp_cases *cases, tp_error *err);

/* Gives runs the metrics of the tables by block that lie `beside` a file. `run` gets them all or,
 * if it is -1, each row's go to the run that its `case` names. */
tp_status tp_tables_read_blocks(const tp_file_list *files, const char *beside, int run,
                                tp_cases *cases, tp_error *err);

/* The simulator's tables, as the metrics of one run. */
tp_status tp_tables_read_instructions(const tp_capture *capture, tp_cases *cases, tp_error *err);

/* Whether tileprof wrote it, and so it states each run's figures. */
bool tp_sheet_states_figures(tp_sheet *sheet);

/* A copy of the text, or NULL for NULL; it fails the sheet when out of memory. */
char *tp_sheet_keep(tp_sheet *sheet, const char *text);

/* The device of a row, by its column or else by the file's folder; -1 if neither says. */
typedef struct {
    int column;
    int64_t of_folder;
} tp_device_column;

tp_device_column tp_sheet_device_column(tp_sheet *sheet);
int32_t tp_sheet_device(tp_sheet *sheet, tp_device_column device);

/* Fails the sheet if --step or --time-range is given, for a table that has neither. */
void tp_sheet_refuse_times(tp_sheet *sheet);

#endif
