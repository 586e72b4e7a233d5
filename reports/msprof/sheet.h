/* The rows of an msprof table, one at a time, as msprof or a spreadsheet saved them. */
#ifndef REPORTS_MSPROF_SHEET_H
#define REPORTS_MSPROF_SHEET_H

#include <csv.h>
#include <stdio.h>

#include "reports/open.h"

typedef enum {
    TP_SHEET_NONE,
    TP_SHEET_LAUNCHES, /* op_summary and kernel_details. */
    TP_SHEET_TASKS,
    TP_SHEET_OP_TOTALS,
    TP_SHEET_API_TOTALS,
    TP_SHEET_KERNEL, /* OpBasicInfo. */
    TP_SHEET_BLOCKS, /* The other tables of `msprof op`. */
    TP_SHEET_INSTRUCTIONS,
    TP_SHEET_SOURCE_LINES,
    TP_SHEET_KIND_COUNT
} tp_sheet_kind;

enum { TP_SHEET_COLUMNS = 512, TP_SHEET_BLOCK_BYTES = 1 << 16 };

typedef struct {
    char *text; /* The cells, each ending in a NUL. */
    size_t used, room;
    size_t starts[TP_SHEET_COLUMNS];
    int count, filled; /* All its cells, and those up to the last that is not empty. */
} tp_sheet_row;

/* The first failure sticks: it ends the rows, and tp_sheet_close returns it. */
typedef struct {
    const char *path;
    tp_sheet_kind kind;
    tp_sheet_row header, row;
    long line;
    char separator;
    bool saw_decimal_comma, saw_grouping_point;
    tp_status status;
    tp_error *err;
    const tp_open_options *options;

    FILE *file;
    struct csv_parser parser;
    bool row_ended, after_return, at_end, rows_were_short;
    size_t next, block_bytes;
    char block[TP_SHEET_BLOCK_BYTES + 1];
} tp_sheet;

/* Finds the header below any title. `kind` is TP_SHEET_NONE, with no rows, if there is none. */
tp_status tp_sheet_open(const char *path, const tp_open_options *options, tp_sheet **sheet,
                        tp_error *err);
/* For a file that should be a table, which it refuses if it has no header. */
tp_status tp_sheet_open_known(const char *path, const tp_open_options *options, tp_sheet **sheet,
                              tp_error *err);
tp_status tp_sheet_refuse_unknown(const char *path, tp_error *err);

bool tp_sheet_next(tp_sheet *sheet);
tp_status tp_sheet_close(tp_sheet *sheet);

/* Fails the sheet, naming its file and line. */
void tp_sheet_refuse(tp_sheet *sheet, tp_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The column of the first of `names` ("Op Name|Name") that there is, or -1. Letter case, spaces
 * and underscores do not count. */
int tp_sheet_column(tp_sheet *sheet, const char *names);
const char *tp_sheet_heading(const tp_sheet *sheet, int column);

/* Trimmed. NULL for column -1, and for a cell that is empty, N/A or NA. */
const char *tp_sheet_text(const tp_sheet *sheet, int column);

/* Each gives its `missing` value for a missing cell, and fails the sheet on what is no number. */
double tp_sheet_real(tp_sheet *sheet, int column);     /* Missing is NaN. */
int64_t tp_sheet_integer(tp_sheet *sheet, int column); /* Missing is -1. */

/* A time of `unit_ns`, 1 or 1000, in nanoseconds with no digit lost. Missing is -1. */
int64_t tp_sheet_time_ns(tp_sheet *sheet, int column, int unit_ns);

/* Whether the cell has an exponent in place of its last digits, as 1.76425E+15 does. */
bool tp_sheet_lost_digits(tp_sheet *sheet, int column);

/* "12.5" times 10^`shift`, rounded. False unless it is a plain number from 0 to 2^62. */
bool tp_decimal_to_integer(const char *text, int shift, int64_t *value);

#endif
