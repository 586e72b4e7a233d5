#include "profiler/figure.h"

#include <math.h>
#include <string.h>

#include "core/text.h"

tp_figure tp_figure_or(double value, const char *why_not_finite)
{
    return isfinite(value) ? (tp_figure){.known = true, .value = value}
                           : tp_figure_unknown(why_not_finite);
}

tp_figure tp_figure_of(double value)
{
    return tp_figure_or(value, "not a finite number");
}

tp_figure tp_figure_unknown(const char *why)
{
    tp_figure figure = {0};
    TP_TEXT_SET(figure.why_unknown, "%s", why);
    return figure;
}

bool tp_figure_is_count(const tp_figure *figure)
{
    return figure->known && figure->value >= 0 && figure->value < 0x1p62;
}

void tp_settings_add(tp_settings *settings, const char *name, const char *text, bool defaulted)
{
    tp_setting *item = &settings->items[settings->count++];
    TP_TEXT_SET(item->name, "%s", name);
    TP_TEXT_SET(item->text, "%s", text);
    item->defaulted = defaulted;
}

tp_settings tp_settings_of_tiling(const tp_tiling *tiling)
{
    tp_settings settings = {0};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (tiling->value[p] != TP_AUTO)
            tp_settings_add(&settings, tp_param_name(p), tp_param_label(p, tiling->value[p]).text,
                            false);
    return settings;
}

const char *tp_settings_find(const tp_settings *settings, const char *name)
{
    for (int i = 0; i < settings->count; i++)
        if (strcmp(settings->items[i].name, name) == 0)
            return settings->items[i].text;
    return NULL;
}

tp_label tp_settings_label(const tp_settings *settings)
{
    tp_label label = {""};
    for (int i = 0; i < settings->count; i++)
        tp_text_append(label.text, sizeof label.text, "%s%s=%s", i ? "," : "",
                       settings->items[i].name, settings->items[i].text);
    return label;
}

bool tp_duration_is_noisy(const tp_duration *duration)
{
    return duration->drift > 0.1 ||
           duration->high_us - duration->low_us > 0.1 * duration->median_us;
}
