#include <string.h>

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

static tp_status export(const tp_profile *profile, const tp_path *opened, const tp_format *format,
                        const char *file, tp_error *err)
{
    tp_report report = {.profile = profile};
    if (format == &tp_trace_format)
        warn_of_missing_spans(profile);
    if (!file) {
        report.style = tp_console_style();
        return tp_report_write(stdout, format, &report, err);
    }
    if (tp_profile_is_kept_in(opened, file))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' is part of the profile itself: give -o another name", file);
    TP_TRY(tp_report_save(file, format, &report, err));
    tp_console_note("wrote %s (%s) from %s", file, format->name, opened->text);
    return TP_OK;
}

static tp_exit run_report(const tp_arguments *arguments)
{
    const char *file = tp_option_text(arguments, TP_OPTION_FILE);
    if (file && strcmp(file, "-") == 0)
        file = NULL;
    tp_error err;
    const tp_format *format;
    tp_profile profile;
    tp_path opened;
    if (choose_format(tp_option_text(arguments, TP_OPTION_FORMAT), file, &format, &err) != TP_OK ||
        tp_profile_load(arguments->operand, &profile, &opened, &err) != TP_OK)
        return tp_console_error(&err);
    tp_status status = export(&profile, &opened, format, file, &err);
    tp_profile_free(&profile);
    return status == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_report_command = {
    .name = "report",
    .summary = "Export a profile as text, CSV, JSON or a Chrome trace",
    .operand = "[PATH]",
    .details = TP_PATH_DETAILS
    "Without --format, the ending of -o decides: .txt, .csv, .json or trace.json.\n",
    .options = TP_OPTION_BIT(TP_OPTION_FORMAT) | TP_OPTION_BIT(TP_OPTION_FILE),
    .examples = {{"The newest profile, as it was printed", ""},
                 {"One row for each run, for a spreadsheet", "-o runs.csv"},
                 {"A timeline for ui.perfetto.dev", "--format trace -o trace.json"},
                 {"An earlier profile, for a script",
                  TP_DEFAULT_OUTPUT "/20270102-133917-Add --format json"}},
    .run = run_report,
};
