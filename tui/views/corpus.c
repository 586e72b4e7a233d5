#include "tui/views/corpus.h"

#include <stdlib.h>
#include <string.h>

/* Not tolower, which in a Latin-1 locale would change the bytes of UTF-8 names. */
static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool tp_corpus_create(tp_corpus *corpus, int64_t count, tp_describer describe, const void *context)
{
    size_t size = 0;
    *corpus = (tp_corpus){.starts = calloc((size_t)count + 1, sizeof *corpus->starts)};
    FILE *out = corpus->starts ? open_memstream(&corpus->text, &size) : NULL;
    if (!out)
        return false;
    for (int64_t i = 0; i < count; i++) {
        corpus->starts[i] = ftell(out);
        describe(out, context, i);
        fputc('\0', out);
    }
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return false;
    for (size_t i = 0; i < size; i++)
        corpus->text[i] = lower(corpus->text[i]);
    return true;
}

void tp_corpus_free(tp_corpus *corpus)
{
    free(corpus->text);
    free(corpus->starts);
}

tp_query tp_query_of(const char *text)
{
    tp_query query = {""};
    for (size_t length = 0; *text && length + 2 < sizeof query.words; text++)
        if (*text != ' ')
            query.words[length++] = lower(*text);
        else if (length > 0 && query.words[length - 1])
            length++;
    return query;
}

bool tp_query_matches(const tp_query *query, const tp_corpus *corpus, int64_t index)
{
    for (const char *word = query->words; *word; word += strlen(word) + 1)
        if (!strstr(tp_corpus_text(corpus, index), word))
            return false;
    return true;
}
