/* --help, written from the tables of commands and options. */
#ifndef TUI_HELP_H
#define TUI_HELP_H

#include <stdio.h>

#include "tui/commands/command.h"

void tp_help_write_overview(FILE *out);
void tp_help_write_command(FILE *out, const tp_command *command);

#endif
