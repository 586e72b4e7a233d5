/* The text format's labelled rows, for formats that lay them out in a way of their own. Verdicts
 * and caveats are thus worded once. Tables and bars are left out: those formats draw theirs. */
#ifndef REPORTS_PAGE_ROWS_H
#define REPORTS_PAGE_ROWS_H

#include "reports/page.h"

enum { TP_MAX_ROW_PIECES = 64 };

typedef struct {
    tp_tone tone;
    const char *text; /* Printable UTF-8. */
} tp_row_piece;

typedef struct {
    const char *label; /* Empty when it continues the row before it. */
    tp_tone label_tone;
    tp_row_piece pieces[TP_MAX_ROW_PIECES];
    int piece_count;
} tp_row;

/* The row is valid during the call. */
typedef void (*tp_row_visitor)(void *context, const tp_row *row);

void tp_run_visit_rows(const tp_run *run, tp_row_visitor visit, void *context);

/* `totals` are those of the profile's application. */
void tp_application_visit_rows(const tp_profile *profile, const tp_op_totals *totals,
                               tp_row_visitor visit, void *context);

#endif
