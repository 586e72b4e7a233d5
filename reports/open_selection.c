#include <ctype.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/sheet.h"
#include "reports/open.h"

/* 1973, or three years into a capture. */
#define EARLIEST_DATE_NS INT64_C(100000000000000000)

bool tp_selection_is_all(const tp_selection *selection)
{
    return !selection->by_device && !selection->by_step && !selection->by_time;
}

bool tp_selection_has_dates(const tp_selection *selection)
{
    return selection->from_ns >= EARLIEST_DATE_NS ||
           (selection->to_ns >= EARLIEST_DATE_NS && selection->to_ns < INT64_MAX);
}

static tp_status parse_number(const char *option, const char *text, bool *given, int64_t *value,
                              tp_error *err)
{
    *given = text;
    if (text && (!tp_text_to_int(text, value) || *value < 0 || *value > INT32_MAX))
        return tp_fail(err, TP_ERR_INPUT, "%s is '%.40s': give one whole number, from 0", option,
                       text);
    return TP_OK;
}

/* One end of the range. `*shift` is its unit as a power of ten nanoseconds; without a unit of its
 * own it keeps the one given. An empty end leaves `*time_ns` alone. */
static bool parse_time(const char *text, size_t length, int *shift, int64_t *time_ns)
{
    static const char *const units[] = {"ns", "us", "\xC2\xB5s", "\xCE\xBCs", "ms", "s"};
    static const int shifts[] = {0, 3, 3, 3, 6, 9};
    tp_label bare = {""};
    size_t used = 0;
    for (size_t i = 0; i < length && used < sizeof bare.text - 1; i++)
        if (!isspace((unsigned char)text[i]))
            bare.text[used++] = text[i];
    char *unit = bare.text + strspn(bare.text, "0123456789.eE+");
    const int index = tp_name_index(unit, units, TP_COUNT(units));
    if (*unit && index < 0)
        return false;
    *shift = index < 0 ? *shift : shifts[index];
    *unit = '\0';
    return used == 0 || tp_decimal_to_integer(bare.text, *shift, time_ns);
}

static tp_status parse_range(const char *text, tp_selection *selection, tp_error *err)
{
    const char *dots = strstr(text, ".."), *gap = dots ? dots : strpbrk(text, ":,-");
    const char *end = gap ? gap + (dots ? 2 : 1) : NULL;
    int shift = 3;
    selection->by_time = true;
    selection->to_ns = INT64_MAX;
    if (!gap || *text == '-' || !parse_time(end, strlen(end), &shift, &selection->to_ns) ||
        !parse_time(text, (size_t)(gap - text), &shift, &selection->from_ns))
        return tp_fail(err, TP_ERR_INPUT,
                       "--time-range is '%.60s': give FROM..TO, such as 2ms..3.5ms, in ns, us, ms "
                       "or s; either end may be left out",
                       text);
    if (selection->to_ns <= selection->from_ns)
        return tp_fail(err, TP_ERR_INPUT,
                       "--time-range '%.60s' is empty: put the earlier time first", text);
    return TP_OK;
}

tp_status tp_selection_parse(const char *device, const char *step, const char *time_range,
                             tp_selection *selection, tp_error *err)
{
    *selection = (tp_selection){0};
    TP_TRY(parse_number("--device", device, &selection->by_device, &selection->device, err));
    TP_TRY(parse_number("--step", step, &selection->by_step, &selection->step, err));
    return time_range ? parse_range(time_range, selection, err) : TP_OK;
}
