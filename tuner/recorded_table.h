/* The rows of a CSV file, as spreadsheets save them. */
#ifndef TUNER_RECORDED_TABLE_H
#define TUNER_RECORDED_TABLE_H

#include "tuner/spaces/space.h"

/* Room for the parameters, the time, and empty columns beside them. */
enum { TP_TABLE_COLUMNS = 2 * TP_MAX_AXES };

typedef struct {
    long line;
    char separator;
    int count;                        /* Up to the last cell that is not empty; at least 1. */
    tp_label cells[TP_TABLE_COLUMNS]; /* Trimmed; those past `count` are empty. */
} tp_table_row;

typedef tp_status (*tp_table_reader)(void *context, tp_table_row *row, tp_error *err);

/* Gives `read` the header, which is the first row with two cells or more of which one satisfies
 * `marks_header`, and each row after it that is not empty. The separator is the comma, semicolon or
 * tab that gives such a header; with none, there are no rows. Failures name the line. */
tp_status tp_table_read(const char *path, bool (*marks_header)(const char *cell),
                        tp_table_reader read, void *context, tp_error *err);

#endif
