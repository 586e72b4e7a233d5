/* Messages to stderr. Control characters in them are shown as '?', so any text is safe to pass. */
#ifndef TUI_CONSOLE_H
#define TUI_CONSOLE_H

#include "tileprof/status.h"

typedef enum { TP_EXIT_DONE, TP_EXIT_CHECK_FAILED, TP_EXIT_BAD_INPUT } tp_exit;

/* One line; the newline is added. */
void tp_console_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "tileprof: <message>" and returns TP_EXIT_BAD_INPUT. */
tp_exit tp_console_error(const tp_error *err);

#endif
