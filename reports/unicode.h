/* Names come from files, so they may hold any bytes. */
#ifndef REPORTS_UNICODE_H
#define REPORTS_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <wchar.h>

/* The next character of UTF-8 `*text`, which moves past it. A byte that is not UTF-8, and any
 * character that a terminal would obey rather than show, comes back as '?'. */
wchar_t tp_unicode_next(const char **text);

/* Terminal cells: 0, 1 or 2. */
int tp_unicode_width(wchar_t character);
int tp_unicode_text_width(const char *text);

/* Makes those replacements in place. JSON escapes the controls below the space, so it keeps them.
 */
typedef enum { TP_REPLACE_CONTROLS, TP_KEEP_ESCAPABLE } tp_cleaning;
void tp_unicode_clean(char *text, tp_cleaning cleaning);

#endif
