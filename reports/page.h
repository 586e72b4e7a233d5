/* Text in labelled rows, wrapped to a width. The text format sends it to a file, and the viewer to
 * its screen. Whatever is put on a page is first made safe for a terminal. */
#ifndef REPORTS_PAGE_H
#define REPORTS_PAGE_H

#include "reports/report.h"

typedef enum {
    TP_TONE_PLAIN,
    TP_TONE_STRONG,
    TP_TONE_FAINT,
    TP_TONE_GOOD,
    TP_TONE_BAD,
    TP_TONE_WARNING,
    TP_TONE_ACCENT,
    TP_TONE_LOAD,
    TP_TONE_COMPUTE,
    TP_TONE_STORE,
    TP_TONE_SCALAR,
    TP_TONE_COUNT
} tp_tone;

typedef struct {
    int colour; /* 1 to 7, as ANSI and curses number them; 0 is the terminal's own. */
    bool bold, dim;
} tp_look;

extern const tp_look tp_tone_looks[TP_TONE_COUNT];

typedef struct {
    const char *title, *work;
    tp_tone tone;
} tp_pipe_look;

extern const tp_pipe_look tp_pipe_looks[TP_PIPE_COUNT];

typedef struct tp_page tp_page;
struct tp_page {
    /* Takes printable UTF-8, or "\n" alone. */
    void (*emit)(const tp_page *page, tp_tone tone, const char *text);
    void *context;
    tp_style style;
    int width;
    int column, indent;
    int spaces_owed; /* Held back until a word follows, so that no line ends in a space. */
    bool in_columns; /* The line has had a tab, so it is part of a table. */
};

/* Where a row's text starts, after its label. */
enum { TP_PAGE_MARGIN = 11 };

/* A page of 80 columns that goes to `out`. */
tp_page tp_page_to_file(FILE *out, tp_style style);

/* Ends the open line, if any, and starts a row whose text wraps at the margin. */
void tp_page_row(tp_page *page, tp_tone tone, const char *label);
void tp_page_end_line(tp_page *page);
void tp_page_blank_line(tp_page *page);

/* Continues the line: wrapping between words; moving to the next line rather than being split, if
 * that helps; or never wrapping, so that it can be copied. */
void tp_page_words(tp_page *page, tp_tone tone, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void tp_page_phrase(tp_page *page, tp_tone tone, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void tp_page_verbatim(tp_page *page, tp_tone tone, const char *text);

/* Moves on to `column`, or by two spaces if the line is too near it or past it. */
void tp_page_tab(tp_page *page, int column);

/* A bar of `cells`, filled to `share` of them. */
void tp_page_bar(tp_page *page, tp_tone tone, double share, int cells);

#endif
