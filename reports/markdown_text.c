#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "reports/markdown.h"
#include "reports/unicode.h"

static bool is_alphanumeric(char c)
{
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c);
}

static void put_characters(FILE *out, const char *text, const char *end, bool as_entities)
{
    while (text < end) {
        const char *start = text;
        const wchar_t character = tp_unicode_next(&text);
        if (character == '?')
            fputc('?', out);
        else if (as_entities && character < 0x80 && ispunct(character))
            fprintf(out, "&#%d;", (int)character);
        else
            fwrite(start, 1, (size_t)(text - start), out);
    }
}

/* Renderers disagree on backslashes and bars between backticks in a table; on entities they agree.
 */
static void put_code(FILE *out, const char *text, const char *end)
{
    if (text == end)
        return;
    const bool is_plain = text + strcspn(text, "`|\\<") >= end;
    fputs(is_plain ? "`" : "<code>", out);
    put_characters(out, text, end, !is_plain);
    fputs(is_plain ? "`" : "</code>", out);
}

void tp_markdown_put_code(FILE *out, const char *text)
{
    put_code(out, text, text + strlen(text));
}

static bool is_inert(const char *word, const char *at, const char *end)
{
    switch (*at) {
    case '_': /* Within a word it starts no emphasis. */
        return at > word && is_alphanumeric(at[-1]) && is_alphanumeric(at[1]);
    case ':': /* Elsewhere it could start a URL or an emoji. */
        return at + 1 == end;
    case '<':
        return isdigit((unsigned char)at[1]);
    case '.':
        return at - word < 3 || strncasecmp(at - 3, "www", 3) != 0;
    default:
        return is_alphanumeric(*at) || strchr(",;%()=/+-'\"?", *at);
    }
}

void tp_markdown_put_words(FILE *out, const char *text)
{
    while (*text) {
        const char *end = text + strcspn(text, " "), *at = text;
        while (at < end && is_inert(text, at, end))
            at++;
        if (at == end)
            put_characters(out, text, end, false);
        else
            put_code(out, text, end);
        for (text = end; *text == ' '; text++)
            fputc(' ', out);
    }
}
