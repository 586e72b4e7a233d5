#include "tui/commands/saved.h"

#include "tui/console.h"

static void warn(void *context, const char *text)
{
    (void)context;
    tp_console_note("warning: %s", text);
}

tp_status tp_saved_options(const tp_arguments *arguments, tp_open_options *options, tp_error *err)
{
    *options = (tp_open_options){.warn = warn};
    return tp_selection_parse(
        tp_option_text(arguments, TP_OPTION_DEVICE), tp_option_text(arguments, TP_OPTION_STEP),
        tp_option_text(arguments, TP_OPTION_TIME_RANGE), &options->selection, err);
}

tp_status tp_saved_open(const tp_arguments *arguments, const char *path, bool with_trace,
                        tp_opened *opened, tp_error *err)
{
    tp_open_options options;
    TP_TRY(tp_saved_options(arguments, &options, err));
    return tp_open(path, &options, with_trace, opened, err);
}
