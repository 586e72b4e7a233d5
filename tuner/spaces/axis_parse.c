/* "NAME=VALUES": values and ranges, with commas between them. */
#include "tuner/spaces/axis.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

static const char spaces[] = " \t\r\n";

typedef struct {
    tp_value first, last, step;
    bool multiplies;
} range;

static char *trimmed(char *text)
{
    text += strspn(text, spaces);
    for (size_t length = strlen(text); length && strchr(spaces, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static double real_of(tp_value value)
{
    return value.kind == TP_VALUE_INT ? (double)value.whole : value.real;
}

static tp_status read_range(const char *item, range *r, tp_error *err)
{
    tp_label copy;
    TP_TEXT_SET(copy.text, "%s", item);
    char *rest = copy.text;
    r->first = tp_value_of_text(trimmed(strsep(&rest, ":")));
    r->last = tp_value_of_text(rest ? trimmed(strsep(&rest, ":")) : "");
    const char *step = rest ? trimmed(rest) : "1";
    r->multiplies = *step == '*' || *step == 'x' || *step == 'X';
    r->step = tp_value_of_text(step + r->multiplies);
    if (r->last.kind == TP_VALUE_TEXT || r->step.kind == TP_VALUE_TEXT)
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.80s' is not a range: write FIRST:LAST, FIRST:LAST:STEP or "
                       "FIRST:LAST:xFACTOR, or put text in quotes",
                       item);
    if (tp_value_compare(r->first, r->last) > 0)
        return tp_fail(err, TP_ERR_INPUT, "the range %.80s is empty: put its least value first",
                       item);
    if (r->multiplies ? real_of(r->step) <= 1 || real_of(r->first) <= 0 : real_of(r->step) <= 0)
        return tp_fail(err, TP_ERR_INPUT, "the range %.80s never ends: give %s", item,
                       r->multiplies ? "a factor above 1 and a first value above 0"
                                     : "a step above 0");
    return TP_OK;
}

static tp_status append_wholes(tp_axis *axis, const range *r, tp_error *err)
{
    for (int64_t value = r->first.whole; value <= r->last.whole;) {
        tp_label label;
        TP_TEXT_SET(label.text, "%" PRId64, value);
        TP_TRY(tp_axis_append(axis, label.text, false, err));
        if (r->multiplies ? __builtin_mul_overflow(value, r->step.whole, &value)
                          : __builtin_add_overflow(value, r->step.whole, &value))
            break;
    }
    return TP_OK;
}

/* Rounding errors must neither show (0.30000000000000004, 5e-17) nor cost the last value. */
static tp_status append_reals(tp_axis *axis, const range *r, tp_error *err)
{
    const double slack = 1e-9, first = real_of(r->first), step = real_of(r->step);
    double steps = r->multiplies ? log(real_of(r->last) / first) / log(step)
                                 : (real_of(r->last) - first) / step;
    for (int i = 0; i <= steps + slack; i++) {
        double value = r->multiplies ? first * pow(step, i) : first + step * i;
        tp_label label;
        TP_TEXT_SET(label.text, "%.13g",
                    i > 0 && !r->multiplies && fabs(value) < slack * step ? 0 : value);
        TP_TRY(tp_axis_append(axis, label.text, false, err));
    }
    return TP_OK;
}

static tp_status add_range(tp_axis *axis, const char *item, bool alone, tp_error *err)
{
    range r;
    TP_TRY(read_range(item, &r, err));
    if (r.first.kind != TP_VALUE_INT || r.last.kind != TP_VALUE_INT || r.step.kind != TP_VALUE_INT)
        return append_reals(axis, &r, err);
    if (r.multiplies || !alone)
        return append_wholes(axis, &r, err);
    uint64_t steps = ((uint64_t)r.last.whole - (uint64_t)r.first.whole) / (uint64_t)r.step.whole;
    if (steps >= UINT32_MAX)
        return tp_fail(err, TP_ERR_LIMIT,
                       "the range %.80s passes the limit of %" PRIu32
                       " values: give it a step or a factor",
                       item, UINT32_MAX);
    axis->first = r.first.whole;
    axis->step = r.step.whole;
    axis->length = (int64_t)steps + 1;
    return TP_OK;
}

/* A number and then a colon; or two dots, which is how other tools spell a range. */
static bool means_range(const char *item)
{
    size_t digits = strspn(item, "+-0123456789");
    if (digits > 0 && strncmp(item + digits, "..", 2) == 0)
        return true;
    tp_label head;
    TP_TEXT_SET(head.text, "%.*s", (int)strcspn(item, ":"), item);
    return strchr(item, ':') && tp_value_of_text(trimmed(head.text)).kind != TP_VALUE_TEXT;
}

/* Like strsep, each of these two leaves `*rest` after the comma, or NULL after the last item. */
static tp_status take_quoted(tp_axis *axis, char **rest, tp_error *err)
{
    char *from = *rest, *text = from, *to = from, quote = *from++;
    while (*from && *from != quote) {
        from += from[0] == '\\' && (from[1] == quote || from[1] == '\\');
        *to++ = *from++;
    }
    if (!*from)
        return tp_fail(err, TP_ERR_INPUT, "a quote is never closed: add %c", quote);
    *to = '\0';
    from += 1 + strspn(from + 1, spaces);
    if (*from && *from != ',')
        return tp_fail(err, TP_ERR_INPUT, "'%.40s' follows a closing quote: put a comma between",
                       from);
    *rest = *from ? from + 1 : NULL;
    return tp_axis_append(axis, text, true, err);
}

static tp_status take_bare(tp_axis *axis, char **rest, tp_error *err)
{
    const char *item = trimmed(strsep(rest, ","));
    if (!item[0])
        return tp_fail(err, TP_ERR_INPUT,
                       "a value is missing: give one, or '' if it is meant to be empty");
    return means_range(item) ? add_range(axis, item, !*rest && axis->length == 0, err)
                             : tp_axis_append(axis, item, false, err);
}

static tp_status parse(tp_axis *axis, char *rest, tp_error *err)
{
    static const char name_parts[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *name = trimmed(strsep(&rest, "="));
    if (!rest)
        return tp_fail(err, TP_ERR_INPUT, "write NAME=VALUES, such as tile=256,512 or cores=1:8");
    if (name[strspn(name, name_parts)] || strspn(name, "0123456789"))
        return tp_fail(err, TP_ERR_INPUT,
                       "a name has letters, digits and underscores, and starts with no digit");
    TP_TRY(tp_axis_name(axis, name, err));
    rest = trimmed(rest);
    if (rest[0] == '[' && rest[strlen(rest) - 1] == ']') {
        rest[strlen(rest) - 1] = '\0';
        rest++;
    }
    while (rest) {
        rest += strspn(rest, spaces);
        TP_TRY(*rest == '\'' || *rest == '"' ? take_quoted(axis, &rest, err)
                                             : take_bare(axis, &rest, err));
    }
    return axis->items ? tp_axis_finish(axis, err) : TP_OK;
}

tp_status tp_axis_parse(tp_axis *axis, const char *text, tp_error *err)
{
    char *copy = strdup(text);
    tp_status status = copy ? parse(axis, copy, err) : tp_fail(err, TP_ERR_MEMORY, "out of memory");
    free(copy);
    if (status != TP_OK)
        tp_error_prefix(err, "parameter '%.100s'", text);
    return status;
}
