/* A comparison in words. */
#include "reports/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/page.h"

const char *const tp_change_words[TP_CHANGE_COUNT] = {
    [TP_CHANGE_SLOWER] = "slower",
    [TP_CHANGE_FASTER] = "faster",
    [TP_CHANGE_WITHIN_NOISE] = "within noise",
    [TP_CHANGE_UNKNOWN] = "unknown",
    [TP_CHANGE_FAILED] = "failed",
    [TP_CHANGE_ONLY_IN_A] = "only in A",
    [TP_CHANGE_ONLY_IN_B] = "only in B",
};

const char *const tp_condition_names[TP_CONDITION_COUNT] = {
    [TP_CONDITION_SOURCE] = "source",   [TP_CONDITION_ISA] = "isa",
    [TP_CONDITION_THREADS] = "threads", [TP_CONDITION_CACHE] = "cache",
    [TP_CONDITION_ORIGIN] = "origin",   [TP_CONDITION_TILING] = "tiling",
};

void tp_comparison_free(tp_comparison *comparison)
{
    free(comparison->cases);
    *comparison = (tp_comparison){0};
}

/* One more digit where two decimals would show as 1.00 the very end that decides the verdict. */
static tp_label factor_label(const tp_compared_case *compared, double factor)
{
    const bool changed =
        compared->change == TP_CHANGE_SLOWER || compared->change == TP_CHANGE_FASTER;
    const bool is_close = fmin(fabs(compared->low - 1), fabs(compared->high - 1)) < 0.005;
    return tp_amount_label(factor, (factor < 1 ? 2 : 3) + (changed && is_close));
}

tp_label tp_compared_ratio_label(const tp_compared_case *compared)
{
    tp_label label = {""};
    if (compared->ratio.known)
        TP_TEXT_SET(label.text, "%sx", factor_label(compared, compared->ratio.value).text);
    return label;
}

tp_label tp_compared_interval_label(const tp_compared_case *compared)
{
    tp_label label = {""};
    if (compared->basis != TP_BASIS_NONE)
        TP_TEXT_SET(label.text, "%s to %s", factor_label(compared, compared->low).text,
                    factor_label(compared, compared->high).text);
    return label;
}

tp_label tp_compared_pipe_label(const tp_compared_case *compared, bool unicode)
{
    const tp_pipe_change *change = &compared->pipe;
    tp_label label = {""};
    if (change->known)
        TP_TEXT_SET(label.text, "%s %s to %s", tp_pipe_looks[change->pipe].title,
                    tp_time_label(change->time_us[TP_SIDE_A] * 1e3, unicode).text,
                    tp_time_label(change->time_us[TP_SIDE_B] * 1e3, unicode).text);
    return label;
}

tp_label tp_comparison_counts_label(const tp_comparison *comparison)
{
    tp_label label = {""};
    for (tp_case_change change = 0; change < TP_CHANGE_COUNT; change++)
        if (comparison->counts[change] > 0)
            tp_text_append(label.text, sizeof label.text, "%s%s %s", label.text[0] ? ", " : "",
                           tp_count_label(comparison->counts[change]).text,
                           tp_change_words[change]);
    return label;
}
