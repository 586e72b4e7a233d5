#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "core/store_file.h"
#include "core/text.h"
#include "reports/csv.h"
#include "reports/derived.h"
#include "reports/msprof/sheet.h"
#include "tui/commands/command.h"
#include "tui/commands/saved.h"

typedef struct {
    const tp_format *format;
    const char *path; /* NULL for stdout. */
    bool is_folder;   /* It gets all of msprof's tables. */
} destination;

static bool names_folder(const char *path)
{
    struct stat info;
    return (path[0] && path[strlen(path) - 1] == '/') ||
           (stat(path, &info) == 0 && S_ISDIR(info.st_mode));
}

/* Each table of ours has a column for the source, and none of msprof's has. */
static bool holds_table_of_msprof(const char *file)
{
    tp_sheet *sheet;
    tp_error ignored;
    if (!tp_path_is_file(file) ||
        tp_sheet_open(file, &(tp_open_options){0}, &sheet, &ignored) != TP_OK)
        return false;
    const bool is_theirs = sheet->kind != TP_SHEET_NONE && tp_sheet_column(sheet, "source") < 0;
    (void)tp_sheet_close(sheet);
    return is_theirs;
}

static tp_status check_folder(const char *folder, const tp_opened *opened, tp_error *err)
{
    const char *const names[] = {"op_summary.csv", tp_op_statistic_format.ending,
                                 tp_op_basic_info_format.ending, tp_pipe_utilization_format.ending,
                                 tp_memory_format.ending};
    for (int i = 0; i < TP_COUNT(names); i++) {
        tp_path file;
        TP_TEXT_SET(file.text, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                    names[i]);
        TP_TRY(tp_saved_check_replaceable(file.text, opened, err));
        if (holds_table_of_msprof(file.text))
            return tp_fail(err, TP_ERR_INPUT,
                           "'%.300s' is msprof's own table, and would be lost: give -o another "
                           "folder",
                           file.text);
    }
    return TP_OK;
}

static tp_status choose_destination(const tp_arguments *arguments, destination *to, tp_error *err)
{
    const char *name = tp_option_text(arguments, TP_OPTION_FORMAT);
    const char *path = tp_option_text(arguments, TP_OPTION_FILE);
    *to = (destination){.path = path && strcmp(path, "-") != 0 ? path : NULL};
    to->is_folder = to->path && names_folder(to->path);
    to->format = to->is_folder ? &tp_csv_format : &tp_text_format;
    if (name)
        TP_TRY(tp_format_find(name, &to->format, err));
    else if (to->path && !to->is_folder)
        TP_TRY(tp_format_of_file(to->path, &to->format, err));
    if (to->is_folder && to->format != &tp_csv_format)
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' is a folder, which only csv fills: give -o a file, such as "
                       "one that ends in %s",
                       to->path, to->format->ending);
    return TP_OK;
}

static tp_status export(tp_report report, const tp_opened *opened, const destination *to,
                        tp_error *err)
{
    if (!to->path) {
        report.style = tp_console_style();
        return tp_report_write(stdout, to->format, &report, err);
    }
    if (to->is_folder) {
        TP_TRY(check_folder(to->path, opened, err));
        TP_TRY(tp_csv_save_folder(to->path, &report, err));
    } else {
        TP_TRY(tp_saved_check_replaceable(to->path, opened, err));
        TP_TRY(tp_report_save(to->path, to->format, &report, err));
    }
    tp_console_note("wrote %s (%s) from %s", to->path,
                    to->is_folder ? "msprof's tables" : to->format->name,
                    opened ? opened->path.text : report.store_path);
    return TP_OK;
}

static tp_status export_store(const tp_arguments *arguments, const destination *to, tp_error *err)
{
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
        if (TP_SELECTION_OPTIONS & TP_OPTION_BIT(option) && tp_option_given(arguments, option))
            return tp_fail(err, TP_ERR_INPUT,
                           "%s selects from a capture, not a store: leave it out",
                           tp_options[option].name);
    const char *path = arguments->operand ? arguments->operand : TP_DEFAULT_STORE;
    return export((tp_report){.store_path = path}, NULL, to, err);
}

static void warn_of_missing_spans(const tp_profile *profile)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        if (tp_timeline_lacks_spans(&profile->runs[i].timeline)) {
            tp_console_note("the timeline has lane totals only: the profile folder has the spans");
            return;
        }
}

static tp_status export_profile(const tp_arguments *arguments, const destination *to, tp_error *err)
{
    const bool shows_spans = to->format == &tp_trace_format || to->format == &tp_html_format;
    tp_opened opened;
    TP_TRY(tp_saved_open(arguments, arguments->operand, shows_spans, &opened, err));
    if (shows_spans)
        warn_of_missing_spans(&opened.profile);
    const tp_status status = export((tp_report){.profile = &opened.profile}, &opened, to, err);
    tp_profile_free(&opened.profile);
    return status;
}

static tp_exit run_report(const tp_arguments *arguments)
{
    tp_error err;
    destination to;
    tp_status status = choose_destination(arguments, &to, &err);
    if (status == TP_OK)
        status = to.format == &tp_header_format ? export_store(arguments, &to, &err)
                                                : export_profile(arguments, &to, &err);
    return status == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_report_command = {
    .name = "report",
    .summary = "Export as text, HTML, Markdown, CSV, JSON, a trace or C",
    .operand = "[PATH]",
    .details = TP_PATH_DETAILS
    "\nWithout --format, the ending of -o decides. The formats and their endings:\n"
    "  text .txt, html .html, md .md, json .json, trace trace.json\n"
    "  csv .csv: msprof's op_summary. With a folder for -o, these as well:\n"
    "  op_statistic, OpBasicInfo, PipeUtilization, Memory: each its name and .csv\n"
    "  trials trials.csv, t4 t4.json: a tuning's trials\n"
    "  header .h: PATH is a store, by default " TP_DEFAULT_STORE "\n",
    .options =
        TP_OPTION_BIT(TP_OPTION_FORMAT) | TP_OPTION_BIT(TP_OPTION_FILE) | TP_SELECTION_OPTIONS,
    .examples = {{"The newest profile, as one page that works offline", "-o report.html"},
                 {"For a pull request", "--format md"},
                 {"msprof's tables, for scripts that read those", "-o tables/"},
                 {"A timeline for ui.perfetto.dev", "--format trace -o trace.json"},
                 {"Every trial of the last tuning", "-o trials.csv"},
                 {"The tuned winners, to compile into a program",
                  TP_DEFAULT_STORE " -o tilings.h"}},
    .run = run_report,
};
