/* What a command is. A new one is a file that defines a tp_command, and a row in commands.c. */
#ifndef TUI_COMMANDS_COMMAND_H
#define TUI_COMMANDS_COMMAND_H

#include "tui/console.h"
#include "tui/options.h"

enum { TP_MAX_EXAMPLES = 6 };

typedef struct {
    const char *purpose;   /* "The newest profile, as CSV". NULL ends the list. */
    const char *arguments; /* What follows "tileprof <name> ". */
} tp_example;

struct tp_command {
    const char *name;
    const char *summary;        /* One line of up to 64 characters, for the list of commands. */
    const char *operand;        /* "WHAT" is required, "[PATH]" is optional, and NULL takes none. */
    const char *second_operand; /* Likewise. */
    const char *details; /* Lines of up to 80 columns for its --help, each ending in a newline. */
    uint64_t options;    /* TP_OPTION_BIT of each that it takes; the parser refuses the rest. */
    tp_example examples[TP_MAX_EXAMPLES + 1];
    /* Writes results to stdout, which main() flushes and checks. */
    tp_exit (*run)(const tp_arguments *arguments);
};

extern const tp_command tp_profile_command, tp_tune_command, tp_verify_command, tp_view_command,
    tp_report_command, tp_compare_command, tp_ops_command, tp_machine_command;

/* In the order of --help. tp_command_at returns NULL past the last. */
const tp_command *tp_command_at(int index);
tp_status tp_command_find(const char *name, const tp_command **command, tp_error *err);
bool tp_command_takes(const tp_command *command, tp_option option);

#endif
