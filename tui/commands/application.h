/* `profile --application`: runs a program, records its operator calls, and replays each case. */
#ifndef TUI_COMMANDS_APPLICATION_H
#define TUI_COMMANDS_APPLICATION_H

#include "tui/commands/command.h"

/* The result is the program's own exit status when that is not 0, so it may be any up to 255. */
tp_exit tp_application_run(const tp_arguments *arguments);

#endif
