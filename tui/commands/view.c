#include <unistd.h>

#include "tui/commands/command.h"
#include "tui/commands/saved.h"
#include "tui/views/terminal.h"

static tp_status show(const tp_profile *profile, const char *name, tp_error *err)
{
    const tp_report report = {.profile = profile, .style = tp_console_style()};
    if ((profile->run_count > 0 || profile->application) && isatty(STDIN_FILENO) &&
        isatty(STDOUT_FILENO)) {
        tp_viewer *viewer = tp_viewer_open(profile, name);
        if (!viewer)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory for the viewer");
        tp_status status = tp_terminal_show(viewer, report.style, err);
        tp_viewer_close(viewer);
        if (status != TP_ERR_INPUT)
            return status;
        tp_console_note("%s", err->message);
    }
    return tp_report_write(stdout, &tp_text_format, &report, err);
}

static tp_exit run_view(const tp_arguments *arguments)
{
    tp_error err;
    tp_profile profile;
    tp_path opened;
    if (tp_profile_load(arguments->operand, &profile, &opened, &err) != TP_OK)
        return tp_console_error(&err);
    tp_status status = show(&profile, opened.text, &err);
    tp_profile_free(&profile);
    return status == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_view_command = {
    .name = "view",
    .summary = "Explore a profile's timeline in the terminal",
    .operand = "[PATH]",
    .details = TP_PATH_DETAILS
    "Press ? for the keys and q to quit. With no terminal it prints the text report.\n",
    .examples = {{"The newest profile", ""},
                 {"An earlier one", TP_DEFAULT_OUTPUT "/20270102-133917-Add"}},
    .run = run_view,
};
