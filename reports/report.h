/* Writes a profile in one of the export formats. */
#ifndef REPORTS_REPORT_H
#define REPORTS_REPORT_H

#include <stdio.h>

#include "profiler/profile.h"

/* What the reader of the text format can show. Zeroed, it is plain ASCII. */
typedef struct {
    bool unicode; /* UTF-8 bars and signs. */
    bool colour;  /* ANSI colour and weight. */
} tp_style;

typedef struct {
    const tp_profile *profile;
    const char *store_path; /* In its place, for the header format. */
    tp_style style;
} tp_report;

typedef struct {
    const char *name;
    const char *ending; /* Of a file that holds it: ".csv". */
    tp_status (*write)(FILE *out, const tp_report *report, tp_error *err);
} tp_format;

extern const tp_format tp_text_format, tp_csv_format, tp_json_format, tp_trace_format,
    tp_html_format, tp_markdown_format, tp_trials_format, tp_t4_format, tp_header_format;

/* tp_format_at lists the formats of a profile, and returns NULL past the last. */
const tp_format *tp_format_at(int index);
tp_status tp_format_find(const char *name, const tp_format **format, tp_error *err);

/* The format that the file's ending stands for. */
tp_status tp_format_of_file(const char *path, const tp_format **format, tp_error *err);

/* Both report a failed write. Saving replaces the file atomically. */
tp_status tp_report_write(FILE *out, const tp_format *format, const tp_report *report,
                          tp_error *err);
tp_status tp_report_save(const char *path, const tp_format *format, const tp_report *report,
                         tp_error *err);

/* One run of the text format, for showing results as they come: a screenful for a profiled or a
 * tuned run, and a line or two for one that was only checked. `previous` is the run printed before
 * it, or NULL; it decides whether a blank line goes between them. */
void tp_text_write_run(FILE *out, const tp_run *run, const tp_run *previous, tp_style style);

/* The text format's last line, which counts passes and failures. Nothing for a single run. */
void tp_text_write_totals(FILE *out, const tp_profile *profile, tp_style style);

#endif
