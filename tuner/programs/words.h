/* A command line with {name} where a parameter's value goes. It is split into words before any
 * value is put in, so a value is always part of one argument, whatever it holds. */
#ifndef TUNER_PROGRAMS_WORDS_H
#define TUNER_PROGRAMS_WORDS_H

#include "tuner/spaces/space.h"

typedef struct {
    char **pattern; /* NULL when there is no such command. */
    char **words;   /* As last filled in. Both end with NULL. */
    int count;
    uint64_t axes_used; /* A bit for each. */
} tp_words;

/* `option` names it in messages. Free `words` after a failure too. */
tp_status tp_words_parse(tp_words *words, const char *option, const char *line,
                         const tp_space *space, tp_error *err);
tp_status tp_words_fill(tp_words *words, const tp_space *space, const tp_point *point,
                        tp_error *err);
void tp_words_free(tp_words *words);

/* `list` is a pattern or its words, or NULL. */
void tp_words_hash(uint64_t *hash, char *const *list);

#endif
