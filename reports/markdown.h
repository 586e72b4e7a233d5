/* Users' text in GitHub's Markdown, where it must not become markup, a link or a mention. Both work
 * in a table's cell, and neither may start a line. */
#ifndef REPORTS_MARKDOWN_H
#define REPORTS_MARKDOWN_H

#include <stdio.h>

/* As code. */
void tp_markdown_put_code(FILE *out, const char *text);

/* As prose, in which any word that could be more than text is set as code. */
void tp_markdown_put_words(FILE *out, const char *text);

#endif
