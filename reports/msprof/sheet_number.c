/* A cell's number. Start times have 19 digits, so they never pass through a double. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/sheet.h"

#define LARGEST (INT64_C(1) << 62)

/* digits x 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
    bool negative, has_exponent;
} decimal;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool parse(const char *text, decimal *number)
{
    *number = (decimal){.negative = *text == '-'};
    text += *text == '-' || *text == '+';
    bool any = false, after_point = false;
    for (; is_digit(*text) || (*text == '.' && !after_point); text++) {
        if (*text == '.') {
            after_point = true;
            continue;
        }
        any = true;
        const bool fits = number->digits < UINT64_C(1000000000000000000);
        number->digits = fits ? number->digits * 10 + (uint64_t)(*text - '0') : number->digits;
        number->exponent += !fits - after_point;
    }
    if (*text != 'e' && *text != 'E')
        return any && !*text;
    int64_t power;
    if (!tp_text_to_int(text + 1, &power) || power < -400 || power > 400)
        return false;
    number->exponent += (int)power;
    number->has_exponent = true;
    return any;
}

static bool scale(decimal number, int shift, int64_t *value)
{
    int exponent = number.exponent + shift;
    for (; exponent > 0; exponent--) {
        if (number.digits > LARGEST / 10)
            return false;
        number.digits *= 10;
    }
    for (; exponent < 0; exponent++)
        number.digits = (number.digits + (exponent == -1 ? 5 : 0)) / 10;
    *value = (int64_t)number.digits;
    return number.digits <= LARGEST && (!number.negative || number.digits == 0);
}

bool tp_decimal_to_integer(const char *text, int shift, int64_t *value)
{
    decimal number;
    return parse(text, &number) && scale(number, shift, value);
}

/* As in 1,024 and 12.345, where the mark could be for thousands. */
static bool may_group(const char *text, const char *mark)
{
    const char *first = text + (*text == '-');
    return mark > first && mark - first <= 3 && *first != '0' && strlen(mark) == 4 &&
           strspn(mark + 1, "0123456789") == 3;
}

/* The mark of decimals in `text`: '.', ',', or 0 when it cannot be told. A spreadsheet separates
 * cells by semicolons just where commas mark decimals. */
static char decimal_mark(tp_sheet *sheet, const char *text)
{
    const char *comma = strrchr(text, ','), *point = strrchr(text, '.');
    if (comma && point)
        return comma > point ? ',' : '.';
    if (point && point != strchr(text, '.'))
        return ',';
    if (comma && comma != strchr(text, ','))
        return '.';
    if (comma && may_group(text, comma) && sheet->separator != ';' && !sheet->saw_decimal_comma)
        return 0;
    sheet->saw_decimal_comma |= comma != NULL;
    sheet->saw_grouping_point |= point && may_group(text, point);
    if (sheet->saw_decimal_comma && sheet->saw_grouping_point)
        return 0;
    return comma ? ',' : '.';
}

/* Copies it with a decimal point and without grouping. False if its groups are not of three. */
static bool make_plain(const char *text, char mark, tp_label *plain)
{
    static const char *const groupers[] = {",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF"};
    size_t length = 0;
    while (*text && length < sizeof plain->text - 1) {
        size_t grouper = 0;
        for (int i = 0; i < TP_COUNT(groupers) && !is_digit(*text) && *text != mark; i++)
            if (strncmp(text, groupers[i], strlen(groupers[i])) == 0)
                grouper = strlen(groupers[i]);
        text += grouper;
        if (grouper && *text != '%' && strspn(text, "0123456789") != 3)
            return false;
        plain->text[length++] = (char)(*text == mark ? '.' : *text);
        text++;
    }
    plain->text[length] = '\0';
    return !*text;
}

/* False for a missing cell, and after failing the sheet. */
static bool read_cell(tp_sheet *sheet, int column, decimal *number)
{
    const char *text = tp_sheet_text(sheet, column);
    if (!text)
        return false;
    const char mark = decimal_mark(sheet, text);
    if (mark == '.' && parse(text, number))
        return true;
    const char *heading = tp_sheet_heading(sheet, column);
    tp_label plain;
    if (!mark) {
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "%.60s is '%.40s', where the mark may be for decimals or for thousands: "
                        "save numbers with a decimal point and no grouping",
                        heading, text);
        return false;
    }
    if (make_plain(text, mark, &plain)) {
        char *percent = strchr(plain.text, '%');
        const bool in_percent = percent && !percent[1];
        if (in_percent)
            *percent = '\0';
        if (parse(plain.text, number)) {
            number->exponent -= in_percent && !strchr(heading, '%') ? 2 : 0;
            return true;
        }
    }
    tp_sheet_refuse(sheet, TP_ERR_INPUT, "%.60s is '%.40s': give a number, or N/A", heading, text);
    return false;
}

double tp_sheet_real(tp_sheet *sheet, int column)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const char *text = tp_sheet_text(sheet, column);
    decimal number;
    /* msprof prints these where it has divided by zero. */
    if (text && !is_digit(*text) && (strcasestr(text, "inf") || strcasestr(text, "nan")) &&
        strlen(text) <= strlen("-inf"))
        return NAN;
    if (!read_cell(sheet, column, &number))
        return NAN;
    double value;
    /* Both are exact as doubles then, so their quotient is rounded rightly. */
    if (number.digits >> 53 == 0 && number.exponent <= 0 && -number.exponent < TP_COUNT(powers)) {
        value = (double)number.digits / powers[-number.exponent];
    } else {
        tp_label plain;
        TP_TEXT_SET(plain.text, "%llue%d", (unsigned long long)number.digits, number.exponent);
        if (!tp_text_to_real(plain.text, &value))
            return NAN;
    }
    return number.negative ? -value : value;
}

static int64_t read_scaled(tp_sheet *sheet, int column, int shift, bool may_be_none)
{
    decimal number;
    int64_t value;
    if (!read_cell(sheet, column, &number) || (may_be_none && number.negative))
        return -1;
    if (scale(number, shift, &value))
        return value;
    tp_sheet_refuse(sheet, TP_ERR_INPUT, "%.60s is '%.40s', which is %s: correct it, or give N/A",
                    tp_sheet_heading(sheet, column), tp_sheet_text(sheet, column),
                    number.negative ? "negative" : "too large");
    return -1;
}

int64_t tp_sheet_integer(tp_sheet *sheet, int column)
{
    return read_scaled(sheet, column, 0, true);
}

int64_t tp_sheet_time_ns(tp_sheet *sheet, int column, int unit_ns)
{
    return read_scaled(sheet, column, unit_ns == 1 ? 0 : 3, false);
}

bool tp_sheet_lost_digits(tp_sheet *sheet, int column)
{
    const char *text = tp_sheet_text(sheet, column);
    decimal number;
    return text && strpbrk(text, "eE") && read_cell(sheet, column, &number) &&
           number.has_exponent && number.exponent > 1 && number.digits < UINT64_C(1) << 40;
}
