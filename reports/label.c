#include "reports/label.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/text.h"

tp_label tp_amount_label(double value, int digits)
{
    tp_label label;
    double size = fabs(value);
    if (size >= 1e-3 && size < 1e9)
        TP_TEXT_SET(label.text, "%.*f", (int)fmax(0, digits - 1 - floor(log10(size))), value);
    else
        TP_TEXT_SET(label.text, "%.*g", digits, value);
    return label;
}

tp_label tp_count_label(int64_t count)
{
    char digits[24];
    tp_label label = {""};
    TP_TEXT_SET(digits, "%" PRId64, count);
    for (size_t i = 0, length = strlen(digits); i < length; i++) {
        bool starts_group = i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0;
        tp_text_append(label.text, sizeof label.text, "%s%c", starts_group ? "," : "", digits[i]);
    }
    return label;
}

tp_label tp_plural_label(int64_t count, const char *noun)
{
    tp_label label = tp_count_label(count);
    tp_text_append(label.text, sizeof label.text, " %s%s", noun, count == 1 ? "" : "s");
    return label;
}

tp_label tp_percent_label(double share)
{
    tp_label label = {"<1%"};
    if (share <= 0 || share > 0.005)
        TP_TEXT_SET(label.text, fabs(share) < 1e6 ? "%.0f%%" : "%.3g%%", 100 * share);
    return label;
}

tp_time_unit tp_time_unit_for(double time_ns, bool unicode)
{
    const tp_time_unit units[] = {{"s", 1e9}, {"ms", 1e6}, {unicode ? "µs" : "us", 1e3}};
    for (int i = 0; i < TP_COUNT(units); i++)
        if (time_ns >= units[i].ns)
            return units[i];
    return (tp_time_unit){"ns", 1};
}

tp_label tp_time_label(double time_ns, bool unicode)
{
    tp_time_unit unit = tp_time_unit_for(time_ns, unicode);
    tp_label label = tp_amount_label(time_ns / unit.ns, 4);
    if (unit.ns == 1 && time_ns == round(time_ns))
        TP_TEXT_SET(label.text, "%.0f", time_ns);
    tp_text_append(label.text, sizeof label.text, " %s", unit.name);
    return label;
}

tp_label tp_source_label(const tp_run *run)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%s%s%s", tp_source_names[run->source], run->target[0] ? " on " : "",
                run->target);
    return label;
}
