#include "tui/commands/saved.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "core/store_file.h"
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

/* By its mark rather than by opening it, so that a newer or a damaged store counts too. */
static bool holds_store(const char *path)
{
    static const char mark[] = "\"" TP_STORE_FORMAT "\"";
    enum { LARGEST_BYTES = 1 << 28 };
    struct stat info;
    char *text;
    size_t length;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        tp_file_read(path, LARGEST_BYTES, &text, &length, NULL) != TP_OK)
        return false;
    const bool is_object = text[strspn(text, "\xEF\xBB\xBF \t\r\n")] == '{';
    const bool is_store = is_object && memmem(text, length, mark, strlen(mark));
    free(text);
    return is_store;
}

tp_status tp_saved_check_replaceable(const char *file, const tp_opened *opened, tp_error *err)
{
    if (holds_store(file))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' is %s, whose winners would be lost: give -o another name", file,
                       opened ? "a tuning store" : "the store itself, or another");
    if (strcmp(file, TP_DEFAULT_STORE) == 0 || strcmp(file, "./" TP_DEFAULT_STORE) == 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "'%s' is where other commands look for the tuning store: give -o another "
                       "name",
                       file);
    if (opened && tp_opened_is_kept_in(opened, file))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' is part of the profile itself: give -o another name", file);
    return TP_OK;
}
