/* The CSV tables, under msprof's names for files and columns, and their cells. */
#ifndef REPORTS_CSV_H
#define REPORTS_CSV_H

#include "reports/report.h"

/* The tables besides op_summary, which is tp_csv_format. Each is named as its file is
 * ("op_statistic", "OpBasicInfo", "PipeUtilization", "Memory"), and its ending is that file's whole
 * name, so look these up before ".csv". */
extern const tp_format tp_op_statistic_format, tp_op_basic_info_format, tp_pipe_utilization_format,
    tp_memory_format;

/* Writes all five into the folder, which is created if need be. */
tp_status tp_csv_save_folder(const char *folder, const tp_report *report, tp_error *err);

/* The header and the rows come from the same calls, so they cannot get out of step. */
typedef struct {
    FILE *out;
    bool is_header;
    int cell_count;
    bool of_msprof_op; /* Its tables spell a missing value NA, and end each line in a comma. */
    bool is_brief;     /* It leaves out the figures that follow from all of a run's launches. */
} tp_csv_row;

/* NULL, empty text, NaN and what is not `known` are written as missing. */
void tp_csv_put_text(tp_csv_row *row, const char *column, const char *text);
void tp_csv_put_number(tp_csv_row *row, const char *column, bool known, double value);
void tp_csv_put_microseconds(tp_csv_row *row, const char *column, bool known, int64_t time_ns);
void tp_csv_end_row(tp_csv_row *row);

/* These two keep every digit. */
void tp_csv_put_exact(tp_csv_row *row, const char *column, double value);
void tp_csv_put_figure(tp_csv_row *row, const char *column, const tp_figure *figure);

/* "Op Name": the device's own name for it, or else its label. */
tp_label tp_csv_op_name(const tp_run *run);

/* The six columns of shapes, types and formats. */
void tp_csv_put_tensors(tp_csv_row *row, const tp_run *run);

/* A bit for each pipe that any run has. */
unsigned tp_csv_pipes_of(const tp_profile *profile);

/* The run's counters on one kind of core. One that has only pipes counts as having run on a cube or
 * a vector core, for its whole duration. */
tp_core_use tp_csv_core_use(const tp_run *run, tp_core_kind kind);

/* The device of a lane of the application's, or -1. */
int tp_csv_device_of(const tp_timeline *timeline, const tp_lane *lane);

#endif
