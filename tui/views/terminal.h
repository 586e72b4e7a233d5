/* The viewer on a real terminal. Only terminal.c talks to ncurses. */
#ifndef TUI_VIEWS_TERMINAL_H
#define TUI_VIEWS_TERMINAL_H

#include "tui/views/session.h"

/* Fails if the terminal on stdout cannot show a full screen. */
tp_status tp_terminal_check(tp_error *err);

/* Shows the viewer on stdout, with keys from stdin, until the user quits. The terminal is put back
 * as it was, also when a signal ends or suspends the program. */
tp_status tp_terminal_show(tp_session *session, tp_style style, tp_error *err);

#endif
