#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "tui/commands/command.h"
#include "tui/commands/saved.h"

static tp_status choose_format(const char *name, const char *file, const tp_format **format,
                               tp_error *err)
{
    *format = &tp_text_format;
    if (name)
        return tp_format_find(name, format, err);
    return file ? tp_format_of_file(file, format, err) : TP_OK;
}

static void warn_of_missing_spans(const tp_profile *profile)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        if (tp_timeline_lacks_spans(&profile->runs[i].timeline)) {
            tp_console_note("the trace has lane totals only: the profile folder has the spans");
            return;
        }
}

static tp_status export(tp_report report, const tp_path *opened, const tp_format *format,
                        const char *file, tp_error *err)
{
    if (!file) {
        report.style = tp_console_style();
        return tp_report_write(stdout, format, &report, err);
    }
    if (tp_profile_is_kept_in(opened, file))
        return tp_fail(err, TP_ERR_INPUT, "'%.300s' is %s itself: give -o another name", file,
                       report.profile ? "part of the profile" : "the store");
    TP_TRY(tp_report_save(file, format, &report, err));
    tp_console_note("wrote %s (%s) from %s", file, format->name, opened->text);
    return TP_OK;
}

static tp_status export_store(const char *path, const char *file, tp_error *err)
{
    tp_path opened;
    TP_TEXT_SET(opened.text, "%s", path ? path : TP_DEFAULT_STORE);
    return export((tp_report){.store_path = opened.text}, &opened, &tp_header_format, file, err);
}

static tp_status export_profile(const char *path, const tp_format *format, const char *file,
                                tp_error *err)
{
    tp_profile profile;
    tp_path opened;
    TP_TRY(tp_profile_load(path, &profile, &opened, err));
    if (format == &tp_trace_format)
        warn_of_missing_spans(&profile);
    tp_status status = export((tp_report){.profile = &profile}, &opened, format, file, err);
    tp_profile_free(&profile);
    return status;
}

static tp_exit run_report(const tp_arguments *arguments)
{
    const char *file = tp_option_text(arguments, TP_OPTION_FILE);
    if (file && strcmp(file, "-") == 0)
        file = NULL;
    tp_error err;
    const tp_format *format;
    if (choose_format(tp_option_text(arguments, TP_OPTION_FORMAT), file, &format, &err) != TP_OK)
        return tp_console_error(&err);
    tp_status status = format == &tp_header_format
                           ? export_store(arguments->operand, file, &err)
                           : export_profile(arguments->operand, format, file, &err);
    return status == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_report_command = {
    .name = "report",
    .summary = "Export a profile as text, CSV, JSON or a trace; a store as C",
    .operand = "[PATH]",
    .details = TP_PATH_DETAILS
    "The formats are text, csv, json and trace; trials (CSV) and t4 (JSON) for a\n"
    "tuning's trials; and header, for which PATH is a store, by default " TP_DEFAULT_STORE ".\n"
    "Without --format, the ending of -o decides: .txt, .csv, .json, trace.json,\n"
    "trials.csv, t4.json or .h.\n",
    .options = TP_OPTION_BIT(TP_OPTION_FORMAT) | TP_OPTION_BIT(TP_OPTION_FILE),
    .examples = {{"The newest profile, as it was printed", ""},
                 {"One row for each run, for a spreadsheet", "-o runs.csv"},
                 {"A timeline for ui.perfetto.dev", "--format trace -o trace.json"},
                 {"Every trial of the last tuning", "-o trials.csv"},
                 {"The tuned winners, to compile into a program", TP_DEFAULT_STORE " -o tilings.h"},
                 {"An earlier profile, for a script",
                  TP_DEFAULT_OUTPUT "/20270102-133917-Add --format json"}},
    .run = run_report,
};
