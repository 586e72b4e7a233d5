/* A comparison as text, Markdown or JSON. */
#ifndef REPORTS_COMPARISON_REPORT_H
#define REPORTS_COMPARISON_REPORT_H

#include "reports/comparison_gate.h"
#include "reports/report.h"

typedef struct {
    const tp_comparison *comparison;
    const tp_gate *gate; /* NULL when none was asked for. */
    tp_style style;
} tp_comparison_report;

/* Each is a tp_file_writer, whose context is a tp_comparison_report. */
tp_status tp_comparison_write_text(FILE *out, const void *context, tp_error *err);
tp_status tp_comparison_write_markdown(FILE *out, const void *context, tp_error *err);
tp_status tp_comparison_write_json(FILE *out, const void *context, tp_error *err);

/* What the text and the Markdown share. */

/* "45.21 us", or "-". */
tp_label tp_compared_time_label(const tp_compared_case *compared, tp_side side, bool unicode);

/* "10 pairs", or "3 and 4". */
tp_label tp_compared_runs_label(const tp_compared_case *compared);

/* "failed in B", and otherwise as tp_change_words has it. */
tp_label tp_compared_verdict_label(const tp_compared_case *compared);

/* "10 profiles, measured on cpu", with the machine where they differ. */
tp_label tp_comparison_side_label(const tp_comparison *comparison, tp_side side);

#endif
