#include "reports/report.h"

#include <errno.h>
#include <string.h>

#include "core/file.h"
#include "core/store.h"
#include "core/text.h"
#include "reports/csv.h"

static tp_status write_header(FILE *out, const tp_report *report, tp_error *err)
{
    return tp_store_write_header(report->store_path, out, err);
}

const tp_format tp_header_format = {.name = "header", .ending = ".h", .write = write_header};

/* The header comes last, since it is no format of a profile. */
static const tp_format *const formats[] = {
    &tp_text_format,         &tp_html_format,          &tp_markdown_format,
    &tp_json_format,         &tp_trace_format,         &tp_csv_format,
    &tp_op_statistic_format, &tp_op_basic_info_format, &tp_pipe_utilization_format,
    &tp_memory_format,       &tp_trials_format,        &tp_t4_format,
    &tp_header_format,
};

enum { FORMAT_COUNT = sizeof formats / sizeof(const tp_format *) };

const tp_format *tp_format_at(int index)
{
    return index >= 0 && index < FORMAT_COUNT - 1 ? formats[index] : NULL;
}

tp_status tp_format_find(const char *name, const tp_format **format, tp_error *err)
{
    const char *names[FORMAT_COUNT];
    for (int i = 0; i < FORMAT_COUNT; i++)
        names[i] = formats[i]->name;
    const int index = tp_name_index(name, names, FORMAT_COUNT);
    *format = index < 0 ? NULL : formats[index];
    if (*format)
        return TP_OK;
    tp_error_unknown(err, "format", name, names, FORMAT_COUNT);
    return TP_ERR_INPUT;
}

tp_status tp_format_of_file(const char *path, const tp_format **format, tp_error *err)
{
    /* The longest ending wins: "trace.json" over ".json". */
    size_t longest = 0, length = strlen(path);
    char choices[256] = "";
    for (int i = 0; i < FORMAT_COUNT; i++) {
        const char *ending = formats[i]->ending;
        size_t size = strlen(ending);
        if (size > longest && size <= length && strcasecmp(path + length - size, ending) == 0) {
            longest = size;
            *format = formats[i];
        }
        tp_text_append(choices, sizeof choices, "%s%s", i ? ", " : "", ending);
    }
    if (longest == 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "the name '%.300s' does not tell the format: give --format, or end it in "
                       "one of %s",
                       path, choices);
    return TP_OK;
}

tp_status tp_report_write(FILE *out, const tp_format *format, const tp_report *report,
                          tp_error *err)
{
    TP_TRY(format->write(out, report, err));
    if (fflush(out) != 0 || ferror(out))
        return tp_fail(err, TP_ERR_IO, "cannot write the report: %s", strerror(errno));
    return TP_OK;
}

typedef struct {
    const tp_format *format;
    const tp_report *report;
} job;

static tp_status write_job(FILE *out, const void *context, tp_error *err)
{
    const job *j = context;
    return j->format->write(out, j->report, err);
}

tp_status tp_report_save(const char *path, const tp_format *format, const tp_report *report,
                         tp_error *err)
{
    return tp_file_replace(path, write_job, &(job){.format = format, .report = report}, err);
}
