/* Messages to stderr. Control characters in them are shown as '?', so any text is safe to pass. */
#ifndef TUI_CONSOLE_H
#define TUI_CONSOLE_H

#include "reports/report.h"

typedef enum { TP_EXIT_DONE, TP_EXIT_CHECK_FAILED, TP_EXIT_BAD_INPUT } tp_exit;

/* One line; the newline is added. */
void tp_console_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "tileprof: <message>" and returns TP_EXIT_BAD_INPUT. */
tp_exit tp_console_error(const tp_error *err);

/* A line of progress, in ASCII, that the next message replaces; "" removes it. Only a terminal
 * shows it. */
void tp_console_status(const char *text);
bool tp_console_shows_status(void);

/* Sends on what was written to stdout, and reports a write that failed. */
tp_status tp_console_flush_results(tp_error *err);

/* What stdout can show. Anything but a terminal gets plain ASCII. */
tp_style tp_console_style(void);

#endif
