#include <string.h>
#include <unistd.h>

#include "reports/comparison_report.h"
#include "tui/commands/command.h"
#include "tui/commands/saved.h"
#include "tui/views/terminal.h"

static tp_status print_comparison(const tp_arguments *arguments, const tp_open_options *options,
                                  tp_error *err)
{
    tp_comparison comparison;
    TP_TRY(tp_comparison_open(arguments->operand, arguments->second_operand, options, &comparison,
                              err));
    const tp_comparison_report report = {.comparison = &comparison, .style = tp_console_style()};
    const tp_status status = tp_comparison_write_text(stdout, &report, err);
    tp_comparison_free(&comparison);
    return status;
}

static tp_status print_profile(const tp_arguments *arguments, const tp_open_options *options,
                               tp_error *err)
{
    tp_opened opened;
    TP_TRY(tp_open(arguments->operand, options, false, &opened, err));
    const tp_report report = {.profile = &opened.profile, .style = tp_console_style()};
    const tp_status status = tp_report_write(stdout, &tp_text_format, &report, err);
    tp_profile_free(&opened.profile);
    return status;
}

static tp_status show(const tp_arguments *arguments, const tp_open_options *options, tp_error *err)
{
    const char *second = arguments->second_operand;
    tp_session *session;
    tp_console_status("reading the tables");
    tp_status status =
        tp_session_open(second ? second : arguments->operand, second ? arguments->operand : NULL,
                        &options->selection, &session, err);
    tp_console_status("");
    TP_TRY(status);
    status = tp_terminal_show(session, tp_console_style(), err);
    for (const char *line = tp_session_warnings(session); *line; line = strchr(line, '\n') + 1)
        tp_console_note("warning: %.*s", (int)strcspn(line, "\n"), line);
    tp_session_close(session);
    return status;
}

static tp_status view(const tp_arguments *arguments, tp_error *err)
{
    tp_open_options options;
    TP_TRY(tp_saved_options(arguments, &options, err));
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
        if (tp_terminal_check(err) == TP_OK)
            return show(arguments, &options, err);
        tp_console_note("%s", err->message);
    }
    return arguments->second_operand ? print_comparison(arguments, &options, err)
                                     : print_profile(arguments, &options, err);
}

static tp_exit run_view(const tp_arguments *arguments)
{
    tp_error err;
    return view(arguments, &err) == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_view_command = {
    .name = "view",
    .summary = "Explore a profile or msprof's output in the terminal",
    .operand = "[PATH]",
    .second_operand = "[B]",
    .details = TP_PATH_DETAILS
    "With B, it opens that, and compares it with PATH as `compare` does.\n"
    "Press ? for the keys and q to quit. With no terminal it prints the text report.\n",
    .options = TP_SELECTION_OPTIONS,
    .examples = {{"The newest profile", ""},
                 {"An earlier one", TP_DEFAULT_OUTPUT "/20270102-133917-Add"},
                 {"One step of a capture", "worker_ascend_pt --step 3"},
                 {"What changed", "base head"}},
    .run = run_view,
};
