/* The command that a run suggests trying next, ready for a shell. One that cannot be shown exactly,
 * being too long or holding control characters, is left empty. */
#ifndef TUI_COMMANDS_NEXT_H
#define TUI_COMMANDS_NEXT_H

#include "profiler/run.h"
#include "tui/commands/command.h"

/* `command` on the same cases: the user's operand, and those of the options that it takes, less
 * --json, --save and those whose bits are in `dropped`. */
void tp_next_on_same_cases(tp_run *run, const tp_command *command, const tp_arguments *arguments,
                           uint64_t dropped);

/* `view` on the profile that is about to be saved. */
void tp_next_view(tp_run *run, const tp_arguments *arguments);

#endif
