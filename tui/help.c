#include "tui/help.h"

#include <string.h>

#include "core/text.h"

enum { USAGE_COLUMNS = 18 };

static void write_example(FILE *out, const tp_command *command, const tp_example *example)
{
    fprintf(out, "  tileprof %s%s%s\n", command->name, example->arguments[0] ? " " : "",
            example->arguments);
}

void tp_help_write_overview(FILE *out)
{
    fputs("tileprof checks, profiles and tunes tiled tensor operators.\n\n"
          "Usage: tileprof COMMAND [OPTIONS]\n\nCommands:\n",
          out);
    for (int i = 0; tp_command_at(i); i++)
        fprintf(out, "  %-9s %s\n", tp_command_at(i)->name, tp_command_at(i)->summary);
    fputs("\nExamples:\n", out);
    for (int i = 0; tp_command_at(i); i++)
        write_example(out, tp_command_at(i), &tp_command_at(i)->examples[0]);
    fputs("\n`tileprof COMMAND --help` gives its options; `tileprof --version` the version.\n"
          "Exit status: 0 done, 1 a check or a gate failed, 2 bad input or usage.\n",
          out);
}

static void write_option(FILE *out, const tp_option_spec *spec)
{
    tp_label usage;
    TP_TEXT_SET(usage.text, "%s%s%s %s", spec->alias ? spec->alias : "", spec->alias ? ", " : "",
                spec->name, spec->value ? spec->value : "");
    const bool is_long = strlen(usage.text) > USAGE_COLUMNS;
    if (is_long)
        fprintf(out, "  %s\n", usage.text);
    fprintf(out, "  %-*s %s\n", USAGE_COLUMNS, is_long ? "" : usage.text, spec->help);
}

void tp_help_write_command(FILE *out, const tp_command *command)
{
    fprintf(out, "Usage: tileprof %s", command->name);
    if (command->operand)
        fprintf(out, " %s", command->operand);
    if (command->second_operand)
        fprintf(out, " %s", command->second_operand);
    fprintf(out, "%s\n\n%s\n\n%s\nOptions:\n", command->options ? " [OPTIONS]" : "",
            command->summary, command->details);
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
        if (tp_command_takes(command, option))
            write_option(out, &tp_options[option]);
    fputs("\nExamples:\n", out);
    for (const tp_example *example = command->examples; example->purpose; example++) {
        fprintf(out, "  # %s\n", example->purpose);
        write_example(out, command, example);
    }
}
