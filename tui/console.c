#include "tui/console.h"

#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "reports/unicode.h"

static bool status_is_showing;

void tp_console_note(const char *format, ...)
{
    char line[2 * PATH_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    tp_unicode_clean(line, TP_REPLACE_CONTROLS);
    tp_console_status("");
    fprintf(stderr, "%s\n", line);
}

tp_exit tp_console_error(const tp_error *err)
{
    tp_console_note("tileprof: %s", err->message);
    return TP_EXIT_BAD_INPUT;
}

static bool obeys_escapes(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && terminal && strcmp(terminal, "dumb") != 0;
}

tp_style tp_console_style(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return (tp_style){.unicode =
                          isatty(STDOUT_FILENO) && strcmp(nl_langinfo(CODESET), "UTF-8") == 0,
                      .colour = obeys_escapes(STDOUT_FILENO) && !(no_colour && *no_colour)};
}

bool tp_console_shows_status(void)
{
    return obeys_escapes(STDERR_FILENO);
}

void tp_console_status(const char *text)
{
    if (*text ? !tp_console_shows_status() : !status_is_showing)
        return;
    /* A line that wrapped could not be replaced. */
    struct winsize size;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    fprintf(stderr, "\r%.*s\033[K", columns - 1, text);
    status_is_showing = *text;
}

tp_status tp_console_flush_results(tp_error *err)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TP_OK;
    return tp_fail(err, TP_ERR_IO, "cannot write the results: %s", strerror(errno));
}
