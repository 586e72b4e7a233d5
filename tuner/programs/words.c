#include "tuner/programs/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/application_process.h"
#include "tuner/hash.h"
#include "tuner/subjects/foreign.h"

static tp_status fail_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory for the command's words");
}

/* The length of the "{name}" that `text` starts with, or 0. */
static size_t placeholder_at(const char *text, tp_label *name)
{
    if (text[0] != '{' || !(isalpha((unsigned char)text[1]) || text[1] == '_'))
        return 0;
    size_t end = 1;
    while (isalnum((unsigned char)text[end]) || text[end] == '_')
        end++;
    TP_TEXT_SET(name->text, "%.*s", (int)end - 1, text + 1);
    return text[end] == '}' ? end + 1 : 0;
}

/* Other braces stay as they are, so that JSON and a script's ${NAME} need no escapes. */
static tp_status expand(tp_words *words, const char *word, const tp_space *space,
                        const tp_point *point, FILE *out, tp_error *err)
{
    for (const char *c = word; *c;) {
        tp_label name;
        size_t length = *c == '{' ? placeholder_at(c + 1, &name) : 0;
        if (length && c[1 + length] == '}') {
            fprintf(out, "{%s}", name.text);
            c += length + 2;
            continue;
        }
        length = placeholder_at(c, &name);
        const int axis = length ? tp_space_axis_find(space, name.text) : -1;
        const bool is_variable = c > word && c[-1] == '$';
        if (!length || is_variable) {
            fputc(*c++, out);
            continue;
        }
        if (axis < 0)
            return tp_foreign_refuse_name(space, name.text, tp_space_axis_count(space), err);
        fputs(tp_space_text(space, axis, point->place[axis]).text, out);
        words->axes_used |= UINT64_C(1) << axis;
        c += length;
    }
    return TP_OK;
}

tp_status tp_words_fill(tp_words *words, const tp_space *space, const tp_point *point,
                        tp_error *err)
{
    for (int i = 0; i < words->count; i++) {
        size_t length;
        free(words->words[i]);
        words->words[i] = NULL;
        FILE *out = open_memstream(&words->words[i], &length);
        if (!out)
            return fail_memory(err);
        tp_status status = expand(words, words->pattern[i], space, point, out, err);
        if (fclose(out) != 0)
            return fail_memory(err);
        TP_TRY(status);
    }
    return TP_OK;
}

static tp_status parse(tp_words *words, const char *line, const tp_space *space, tp_error *err)
{
    TP_TRY(tp_command_split(line, &words->pattern, err));
    int count = 0;
    while (words->pattern[count])
        count++;
    words->words = calloc((size_t)count + 1, sizeof *words->words);
    if (!words->words)
        return fail_memory(err);
    words->count = count;
    return tp_words_fill(words, space, &(tp_point){0}, err);
}

tp_status tp_words_parse(tp_words *words, const char *option, const char *line,
                         const tp_space *space, tp_error *err)
{
    *words = (tp_words){0};
    tp_status status = line ? parse(words, line, space, err) : TP_OK;
    if (status != TP_OK)
        tp_error_prefix(err, "%s", option);
    return status;
}

void tp_words_free(tp_words *words)
{
    for (int i = 0; i < words->count; i++)
        free(words->words[i]);
    free(words->words);
    free(words->pattern);
    *words = (tp_words){0};
}

void tp_words_hash(uint64_t *hash, char *const *list)
{
    for (; list && *list; list++)
        tp_hash_text(hash, *list);
    tp_hash_text(hash, NULL);
}
