/* Many short texts, laid out to be searched at each keystroke. */
#ifndef TUI_VIEWS_CORPUS_H
#define TUI_VIEWS_CORPUS_H

#include <stdio.h>

#include "tileprof/tensor.h"

typedef struct {
    char *text;
    long *starts;
} tp_corpus;

typedef void (*tp_describer)(FILE *out, const void *context, int64_t index);

/* False when out of memory. It is to be freed either way. */
bool tp_corpus_create(tp_corpus *corpus, int64_t count, tp_describer describe, const void *context);
void tp_corpus_free(tp_corpus *corpus);

/* With its ASCII letters in lower case. */
static inline const char *tp_corpus_text(const tp_corpus *corpus, int64_t index)
{
    return corpus->text + corpus->starts[index];
}

/* Words in lower case, each ending in a NUL, and then an empty one. */
typedef struct {
    char words[sizeof(tp_label) + 1];
} tp_query;

tp_query tp_query_of(const char *text);

/* Whether each word is somewhere in the text. */
bool tp_query_matches(const tp_query *query, const tp_corpus *corpus, int64_t index);

#endif
