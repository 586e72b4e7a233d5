#include <locale.h>
#include <string.h>

#include "core/text.h"
#include "tui/help.h"

static tp_exit run_command(const char *name, char *const *words)
{
    tp_error err;
    const tp_command *command;
    if (tp_command_find(name, &command, &err) != TP_OK)
        return tp_console_error(&err);
    tp_arguments arguments;
    tp_exit status = TP_EXIT_DONE;
    if (tp_arguments_parse(command, words, &arguments, &err) != TP_OK)
        status = tp_console_error(&err);
    else if (tp_option_given(&arguments, TP_OPTION_HELP))
        tp_help_write_command(stdout, command);
    else
        status = command->run(&arguments);
    tp_arguments_free(&arguments);
    return status;
}

static tp_exit refuse_leading_option(const char *word)
{
    static const char *const names[] = {"--help", "--version"};
    const char *nearest = tp_name_nearest(word, names, TP_COUNT(names));
    tp_error err;
    if (nearest)
        tp_error_set(&err, "unknown option '%.80s': did you mean '%s'?", word, nearest);
    else
        tp_error_set(&err, "'%.80s' must follow a command: see `tileprof --help`", word);
    return tp_console_error(&err);
}

static tp_exit run(char *const *words)
{
    const char *first = words[0];
    if (strcmp(first, "--version") == 0) {
        printf("tileprof %s\n", tp_version());
        return TP_EXIT_DONE;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        if (words[1] && words[1][0] != '-')
            return run_command(words[1], (char *[]){"--help", NULL});
        tp_help_write_overview(stdout);
        return TP_EXIT_DONE;
    }
    return first[0] == '-' ? refuse_leading_option(first) : run_command(first, words + 1);
}

int main(int argc, char **argv)
{
    /* The character set alone: numbers keep their decimal point in every locale. */
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        tp_help_write_overview(stderr);
        return TP_EXIT_BAD_INPUT;
    }
    tp_exit status = run(argv + 1);
    tp_error err;
    if (status != TP_EXIT_BAD_INPUT && tp_console_flush_results(&err) != TP_OK)
        status = tp_console_error(&err);
    return (int)status;
}
