#include "tui/commands/next.h"

#include <string.h>

#include "core/text.h"
#include "reports/unicode.h"

/* One byte more than a run holds, so that a line which was cut can be told. */
typedef struct {
    char text[sizeof(tp_run){0}.next_command + 1];
} command_line;

static void append_word(command_line *line, const char *separator, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    tp_text_append(line->text, sizeof line->text, "%s%s", separator, quote);
    for (const char *c = word; *c; c++)
        tp_text_append(line->text, sizeof line->text, *c == '\'' ? "'\\'%c" : "%c", *c);
    tp_text_append(line->text, sizeof line->text, "%s", quote);
}

static command_line start_line(const tp_command *command, const char *operand)
{
    command_line line;
    TP_TEXT_SET(line.text, "tileprof %s", command->name);
    if (operand)
        append_word(&line, operand[0] == '-' ? " ./" : " ", operand);
    return line;
}

static void suggest(tp_run *run, const command_line *line)
{
    TP_TEXT_SET(run->next_command, "%s", line->text);
    tp_unicode_clean(run->next_command, TP_REPLACE_CONTROLS);
    if (strcmp(run->next_command, line->text) != 0)
        run->next_command[0] = '\0';
}

void tp_next_on_same_cases(tp_run *run, const tp_command *command, const tp_arguments *arguments,
                           uint64_t dropped)
{
    dropped |= TP_OPTION_BIT(TP_OPTION_JSON) | TP_OPTION_BIT(TP_OPTION_SAVE);
    command_line line = start_line(command, arguments->operand);
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++) {
        if (!tp_command_takes(command, option) || dropped & TP_OPTION_BIT(option))
            continue;
        for (int i = 0; i < arguments->values[option].count; i++) {
            const char *value = arguments->values[option].items[i];
            append_word(&line, " ", tp_options[option].name);
            if (tp_options[option].value)
                append_word(&line, value[0] == '-' ? "=" : " ", value);
        }
    }
    suggest(run, &line);
}

void tp_next_view(tp_run *run, const tp_arguments *arguments)
{
    command_line line = start_line(&tp_view_command, tp_option_text(arguments, TP_OPTION_OUTPUT));
    suggest(run, &line);
}
