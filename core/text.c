#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tileprof/plan.h"

/* A host program may use a decimal comma. glibc hands out one static "C" locale, so this is free.
 */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

void tp_text_append(char *buffer, size_t size, const char *format, ...)
{
    size_t used = strlen(buffer);
    locale_t previous = enter_c_locale();
    va_list args;
    va_start(args, format);
    vsnprintf(buffer + used, size - used, format, args);
    va_end(args);
    leave_c_locale(previous);
}

static bool took_all(const char *text, const char *end)
{
    return end != text && end[strspn(end, " \t\r\n")] == '\0';
}

bool tp_text_to_int(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return errno == 0 && took_all(text, end);
}

bool tp_text_to_real(const char *text, double *value)
{
    char *end;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    leave_c_locale(previous);
    return isfinite(*value) && took_all(text, end);
}

tp_label tp_real_label(double value)
{
    tp_label label;
    for (int digits = 6; digits <= 17; digits++) {
        double back;
        TP_TEXT_SET(label.text, "%.*g", digits, value);
        if (tp_text_to_real(label.text, &back) && back == value)
            break;
    }
    return label;
}

tp_label tp_bytes_label(int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    tp_label label;
    TP_TEXT_SET(label.text, "%.*g %s", amount >= 999 ? 4 : 3, amount, units[unit]);
    return label;
}

int tp_name_index(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (names[i] && strcasecmp(name, names[i]) == 0)
            return i;
    return -1;
}

enum { LONGEST_NAME = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static int64_t edit_distance(const char *a, const char *b)
{
    int64_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    int rows = (int)strnlen(a, LONGEST_NAME), columns = (int)strnlen(b, LONGEST_NAME);
    int64_t best = 0;
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            best = i + j;
            if (i > 0 && j > 0)
                best = tp_min(tp_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                              cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = tp_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return best;
}

const char *tp_name_nearest(const char *name, const char *const *names, int count)
{
    const char *nearest = NULL;
    int64_t least = INT64_MAX, length = (int64_t)strlen(name);
    for (int i = 0; i < count; i++) {
        if (!names[i])
            continue;
        int64_t distance = edit_distance(name, names[i]);
        /* AddCustom and eps are far from Add and epsilon by edits, yet plainly mean them. */
        int64_t shorter = tp_min(length, (int64_t)strlen(names[i]));
        bool shares_start = shorter >= 3 && strncasecmp(name, names[i], (size_t)shorter) == 0;
        if ((shares_start || distance <= (length + 1) / 3) && distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

void tp_error_unknown(tp_error *err, const char *kind, const char *name, const char *const *names,
                      int count)
{
    if (!err)
        return;
    tp_error_set(err, "unknown %s '%.80s': ", kind, name);
    const char *nearest = tp_name_nearest(name, names, count);
    if (nearest) {
        tp_text_append(err->message, sizeof err->message, "did you mean '%s'?", nearest);
        return;
    }
    int listed = 0;
    for (int i = 0; i < count; i++)
        if (names[i])
            tp_text_append(err->message, sizeof err->message, "%s%s",
                           listed++ ? ", " : "choose from ", names[i]);
    if (!listed)
        tp_text_append(err->message, sizeof err->message, "there are none, so leave it out");
}
