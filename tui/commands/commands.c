/* The table of commands. */
#include "tui/commands/command.h"

#include "core/text.h"

static const tp_command *const commands[] = {
    &tp_profile_command, &tp_tune_command,    &tp_verify_command, &tp_view_command,
    &tp_report_command,  &tp_compare_command, &tp_ops_command,    &tp_machine_command,
};

const tp_command *tp_command_at(int index)
{
    return index >= 0 && index < TP_COUNT(commands) ? commands[index] : NULL;
}

tp_status tp_command_find(const char *name, const tp_command **command, tp_error *err)
{
    const char *names[TP_COUNT(commands)];
    for (int i = 0; i < TP_COUNT(names); i++)
        names[i] = commands[i]->name;
    *command = tp_command_at(tp_name_index(name, names, TP_COUNT(names)));
    if (*command)
        return TP_OK;
    tp_error_unknown(err, "command", name, names, TP_COUNT(names));
    return TP_ERR_INPUT;
}

bool tp_command_takes(const tp_command *command, tp_option option)
{
    return option == TP_OPTION_HELP || command->options & TP_OPTION_BIT(option);
}
