#include "reports/page.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "core/text.h"
#include "reports/unicode.h"

enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

/* Room for the longest text of a run, which is its next command. */
enum { LONGEST_TEXT = 2048 };

const tp_look tp_tone_looks[TP_TONE_COUNT] = {
    [TP_TONE_STRONG] = {.bold = true},      [TP_TONE_FAINT] = {.dim = true},
    [TP_TONE_GOOD] = {.colour = GREEN},     [TP_TONE_BAD] = {.colour = RED, .bold = true},
    [TP_TONE_WARNING] = {.colour = YELLOW}, [TP_TONE_ACCENT] = {.colour = CYAN},
    [TP_TONE_LOAD] = {.colour = CYAN},      [TP_TONE_COMPUTE] = {.colour = GREEN},
    [TP_TONE_STORE] = {.colour = MAGENTA},  [TP_TONE_SCALAR] = {.colour = YELLOW},
};

const tp_pipe_look tp_pipe_looks[TP_PIPE_COUNT] = {
    [TP_PIPE_MTE2] = {.title = "MTE2", .work = "loads", .tone = TP_TONE_LOAD},
    [TP_PIPE_VECTOR] = {.title = "Vector", .work = "arithmetic", .tone = TP_TONE_COMPUTE},
    [TP_PIPE_CUBE] = {.title = "Cube", .work = "matrix arithmetic", .tone = TP_TONE_COMPUTE},
    [TP_PIPE_MTE3] = {.title = "MTE3", .work = "stores", .tone = TP_TONE_STORE},
    [TP_PIPE_SCALAR] = {.title = "Scalar", .work = "loop control", .tone = TP_TONE_SCALAR},
    [TP_PIPE_MTE1] = {.title = "MTE1", .work = "loads into the cube", .tone = TP_TONE_LOAD},
    [TP_PIPE_FIXPIPE] = {.title = "Fixpipe", .work = "cube results out", .tone = TP_TONE_STORE},
};

static void emit_to_file(const tp_page *page, tp_tone tone, const char *text)
{
    const tp_look *look = &tp_tone_looks[tone];
    if (page->style.colour && tone != TP_TONE_PLAIN)
        fprintf(page->context, "\033[%s%s3%dm%s\033[0m", look->bold ? "1;" : "",
                look->dim ? "2;" : "", look->colour ? look->colour : 9, text);
    else
        fputs(text, page->context);
}

tp_page tp_page_to_file(FILE *out, tp_style style)
{
    return (tp_page){.emit = emit_to_file, .context = out, .style = style, .width = 80};
}

static void put(tp_page *page, tp_tone tone, const char *text)
{
    if (!text[0])
        return;
    for (; page->spaces_owed > 0; page->spaces_owed--, page->column++)
        page->emit(page, TP_TONE_PLAIN, " ");
    page->emit(page, tone, text);
    page->column += tp_unicode_text_width(text);
}

static void break_line(tp_page *page, int indent)
{
    page->emit(page, TP_TONE_PLAIN, "\n");
    page->column = 0;
    page->in_columns = false;
    page->indent = page->spaces_owed = indent;
}

void tp_page_end_line(tp_page *page)
{
    if (page->column > 0)
        break_line(page, 0);
    page->indent = page->spaces_owed = 0;
}

void tp_page_blank_line(tp_page *page)
{
    tp_page_end_line(page);
    break_line(page, 0);
}

void tp_page_row(tp_page *page, tp_tone tone, const char *label)
{
    tp_page_end_line(page);
    tp_page_verbatim(page, tone, label);
    page->indent = TP_PAGE_MARGIN;
    page->spaces_owed = (int)tp_max(1, TP_PAGE_MARGIN - page->column);
}

void tp_page_tab(tp_page *page, int column)
{
    page->spaces_owed = (int)tp_max(2, column - page->column);
    page->in_columns = true;
}

void tp_page_verbatim(tp_page *page, tp_tone tone, const char *text)
{
    char clean[LONGEST_TEXT];
    TP_TEXT_SET(clean, "%s", text);
    tp_unicode_clean(clean, TP_REPLACE_CONTROLS);
    put(page, tone, clean);
}

/* The bytes of as many leading words as fit on the line; 0 if none does. In a row, the last word
 * leaves a column for a comma that the next call may add. */
static size_t fitting_length(const tp_page *page, const char *text)
{
    int room = page->width - page->column - page->spaces_owed;
    size_t length = 0;
    int width = 0;
    for (const char *next = text; *next;) {
        wchar_t character = tp_unicode_next(&next);
        width += tp_unicode_width(character);
        if (width + (*next == '\0' && page->indent > 0) > room)
            break;
        if (character != ' ' && (*next == ' ' || *next == '\0'))
            length = (size_t)(next - text);
    }
    return length;
}

static void flow(tp_page *page, tp_tone tone, bool keep_whole, const char *format, va_list args)
{
    char text[LONGEST_TEXT];
    vsnprintf(text, sizeof text, format, args);
    tp_unicode_clean(text, TP_REPLACE_CONTROLS);
    for (char *rest = text; *rest;) {
        if (*rest == ' ') {
            page->spaces_owed++;
            rest++;
            continue;
        }
        size_t length = fitting_length(page, rest);
        bool may_break = page->column > page->indent && page->spaces_owed > 0;
        if (may_break &&
            (length == 0 || (keep_whole && rest[length + strspn(rest + length, " ")]))) {
            break_line(page, page->indent);
            continue;
        }
        if (length == 0)
            length = strcspn(rest, " ");
        char after = rest[length];
        rest[length] = '\0';
        put(page, tone, rest);
        rest += length;
        *rest = after;
    }
}

void tp_page_words(tp_page *page, tp_tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    flow(page, tone, false, format, args);
    va_end(args);
}

void tp_page_phrase(tp_page *page, tp_tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    flow(page, tone, true, format, args);
    va_end(args);
}

void tp_page_bar(tp_page *page, tp_tone tone, double share, int cells)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    bool unicode = page->style.unicode;
    int steps = unicode ? TP_COUNT(eighths) : 1;
    int filled = (int)round(fmin(fmax(share, 0), 1) * cells * steps);
    char bar[LONGEST_TEXT] = "", track[LONGEST_TEXT] = "";
    for (int cell = 0; cell < cells; cell++, filled -= steps) {
        if (filled >= steps)
            tp_text_append(bar, sizeof bar, "%s", unicode ? "█" : "#");
        else if (filled > 0)
            tp_text_append(bar, sizeof bar, "%s", eighths[filled % TP_COUNT(eighths)]);
        else
            tp_text_append(track, sizeof track, "%s", unicode ? "·" : ".");
    }
    put(page, tone, bar);
    put(page, TP_TONE_FAINT, track);
}
