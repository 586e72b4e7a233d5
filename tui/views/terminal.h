/* The viewer on a real terminal. Only terminal.c talks to ncurses. */
#ifndef TUI_VIEWS_TERMINAL_H
#define TUI_VIEWS_TERMINAL_H

#include "tui/views/viewer.h"

/* Shows the viewer on stdout, with keys from stdin, until the user quits. The terminal is put back
 * as it was, also when a signal ends the program. Fails with TP_ERR_INPUT, having shown nothing,
 * if the terminal cannot show a full screen. */
tp_status tp_terminal_show(tp_viewer *viewer, tp_style style, tp_error *err);

#endif
