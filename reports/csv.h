/* The cells of the CSV tables. */
#ifndef REPORTS_CSV_H
#define REPORTS_CSV_H

#include "reports/report.h"

/* The header and the rows come from the same calls, so they cannot get out of step. */
typedef struct {
    FILE *out;
    bool is_header;
    int cell_count;
} tp_csv_row;

/* NULL, empty text and what is not `known` are written as missing. */
void tp_csv_put_text(tp_csv_row *row, const char *column, const char *text);
void tp_csv_put_number(tp_csv_row *row, const char *column, bool known, double value);
void tp_csv_put_microseconds(tp_csv_row *row, const char *column, bool known, int64_t time_ns);

/* What all launches of a case share: its tensors, its plan, and what its replay showed. */
void tp_csv_put_replay(tp_csv_row *row, const tp_run *run);

/* For a profile with an application: one row for each launch, and one for each operator. */
tp_status tp_csv_write_launches(FILE *out, const tp_profile *profile, tp_error *err);

/* The tables besides op_summary, which is tp_csv_format. Each is named as its file is
 * ("op_statistic", "OpBasicInfo", "PipeUtilization", "Memory"), and its ending is that file's whole
 * name, so look these up before ".csv". */
extern const tp_format tp_op_statistic_format, tp_op_basic_info_format, tp_pipe_utilization_format,
    tp_memory_format;

/* Writes all five into the folder, which is created if need be. */
tp_status tp_csv_save_folder(const char *folder, const tp_report *report, tp_error *err);

#endif
