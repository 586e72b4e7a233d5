#include "reports/unicode.h"

#include <string.h>

/* Besides C0 and C1: the line separators, and the marks that reorder the text after them. */
static bool is_control(wchar_t c)
{
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* Not mbrtowc: files are UTF-8 whatever the locale is. */
wchar_t tp_unicode_next(const char **text)
{
    static const wchar_t lowest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return is_control(bytes[0]) ? '?' : bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return '?';
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    wchar_t c = bytes[0] & (0x3F >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return '?';
        c = c << 6 | (bytes[i] & 0x3F);
    }
    *text += following;
    bool valid = c >= lowest[following] && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF);
    return valid && !is_control(c) ? c : '?';
}

int tp_unicode_width(wchar_t character)
{
    int width = wcwidth(character);
    return width < 0 ? 1 : width;
}

int tp_unicode_text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += tp_unicode_width(tp_unicode_next(&text));
    return width;
}

void tp_unicode_clean(char *text, tp_cleaning cleaning)
{
    for (const char *next = text; *next;) {
        const char *start = next;
        bool spared = cleaning == TP_KEEP_ESCAPABLE && (unsigned char)*start < ' ';
        if (tp_unicode_next(&next) == '?' && !spared) {
            *text++ = '?';
        } else {
            memmove(text, start, (size_t)(next - start));
            text += next - start;
        }
    }
    *text = '\0';
}
