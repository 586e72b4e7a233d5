/* Numbers and names as text, the same in every locale. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "tileprof/tensor.h"

#define TP_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Appends to the string in `buffer`, cutting what does not fit. */
void tp_text_append(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Overwrites a char array, cutting what does not fit. */
#define TP_TEXT_SET(array, ...)                                                                    \
    ((array)[0] = '\0', tp_text_append(array, sizeof(array), __VA_ARGS__))

/* True when all of `text`, spaces around it aside, is one number in range. */
bool tp_text_to_int(const char *text, int64_t *value);
bool tp_text_to_real(const char *text, double *value);

/* The shortest text that reads back as `value`. */
tp_label tp_real_label(double value);

/* "512 B", "1.5 MiB" */
tp_label tp_bytes_label(int64_t bytes);

/* The index of `name` among `names`, in any letter case, or -1. NULL entries are skipped. */
int tp_name_index(const char *name, const char *const *names, int count);

/* The entry that `name` is most likely a misspelling of, or NULL when none is close. */
const char *tp_name_nearest(const char *name, const char *const *names, int count);

/* Sets "unknown <kind> '<name>'" with the nearest entry or, failing that, the choices. */
void tp_error_unknown(tp_error *err, const char *kind, const char *name, const char *const *names,
                      int count);

#endif
