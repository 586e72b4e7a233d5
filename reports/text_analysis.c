/* The text of what explains a run's duration: its roofline, its metrics and the advice. */
#include <ctype.h>
#include <math.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/text.h"

enum { NAME_COLUMNS = 31, VALUE_COLUMNS = 11, MOST_BLOCKS_SHOWN = 3 };

void tp_text_put_roofline(tp_page *page, const tp_run *run)
{
    const tp_roofline *line = &run->roofline;
    if (!line->level[0])
        return;
    tp_page_row(page, TP_TONE_FAINT, "Roofline");
    if (!run->roof_fraction.known || !line->gbs.known || !line->gflops.known) {
        tp_page_words(page, TP_TONE_PLAIN, "unknown: %s", run->roof_fraction.why_unknown);
        return;
    }
    tp_page_words(page, TP_TONE_STRONG, "%s ", tp_percent_label(run->roof_fraction.value).text);
    bool under_peak =
        line->intensity.known && line->intensity.value * line->gbs.value > line->gflops.value;
    if (under_peak)
        tp_page_words(page, TP_TONE_PLAIN, "of the float32 roof (%s GFLOP/s",
                      tp_amount_label(line->gflops.value, 3).text);
    else
        tp_page_words(page, TP_TONE_PLAIN, "of the %s roof (%s GB/s", line->level,
                      tp_amount_label(line->gbs.value, 3).text);
    tp_page_words(page, TP_TONE_PLAIN, " on %s)", tp_plural_label(line->cores, "core").text);
    if (!under_peak && line->held.known && line->held.value < 1)
        tp_page_words(page, TP_TONE_PLAIN, "; %s of the data fits",
                      tp_percent_label(line->held.value).text);
    else if (line->intensity.known)
        tp_page_phrase(page, TP_TONE_PLAIN, ", %s FLOP/byte",
                       tp_amount_label(line->intensity.value, 2).text);
}

static void put_cell(tp_page *page, tp_tone tone, const char *text)
{
    tp_label cell;
    TP_TEXT_SET(cell.text, "%*.32s", VALUE_COLUMNS, text);
    tp_page_verbatim(page, tone, cell.text);
}

static void put_value(tp_page *page, double value)
{
    tp_label text = {"?"};
    if (value >= 1e9)
        TP_TEXT_SET(text.text, "%.3e", value);
    else if (!isnan(value))
        text = tp_amount_label(value, 3);
    put_cell(page, TP_TONE_PLAIN, text.text);
}

static void put_name(tp_page *page, tp_tone tone, const char *indent, const char *name)
{
    tp_label text;
    TP_TEXT_SET(text.text, "%s%s", indent, name);
    tp_page_end_line(page);
    tp_page_verbatim(page, tone, text.text);
    tp_page_tab(page, NAME_COLUMNS);
}

static void put_heading(tp_page *page, tp_metric_group group, int64_t block_count)
{
    static const char *const few[] = {"block 0", "block 1", "block 2"};
    static const char *const many[] = {"block min", "block mean", "block max"};
    put_name(page, TP_TONE_STRONG, "", tp_metric_group_names[group]);
    put_cell(page, TP_TONE_FAINT, "total");
    for (int i = 0; i < tp_min(block_count, MOST_BLOCKS_SHOWN); i++)
        put_cell(page, TP_TONE_FAINT, block_count > MOST_BLOCKS_SHOWN ? many[i] : few[i]);
}

static void put_blocks(tp_page *page, const double *values, int64_t count)
{
    double least = NAN, most = NAN, sum = 0;
    for (int64_t i = 0; i < count; i++) {
        if (count <= MOST_BLOCKS_SHOWN)
            put_value(page, values[i]);
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
        sum += values[i];
    }
    if (count <= MOST_BLOCKS_SHOWN)
        return;
    put_value(page, least);
    put_value(page, sum / (double)count);
    put_value(page, most);
}

static void put_resources(tp_page *page, const tp_run *run)
{
    if (run->core_busy.known && run->imbalance.known) {
        tp_page_row(page, TP_TONE_FAINT, "Cores");
        tp_page_words(page, TP_TONE_PLAIN,
                      "busy %s of the time; the busiest works %s over the mean",
                      tp_percent_label(run->core_busy.value).text,
                      tp_percent_label(run->imbalance.value).text);
    }
    if (tp_figure_is_count(&run->peak_bytes) && tp_figure_is_count(&run->local_bytes)) {
        tp_page_row(page, TP_TONE_FAINT, "Memory");
        tp_page_words(page, TP_TONE_PLAIN, "%s at the peak, with %s of local buffer a core",
                      tp_bytes_label((int64_t)run->peak_bytes.value).text,
                      tp_bytes_label((int64_t)run->local_bytes.value).text);
    }
}

void tp_text_put_metrics(tp_page *page, const tp_run *run)
{
    const tp_metrics *metrics = &run->metrics;
    if (metrics->count == 0)
        return;
    put_resources(page, run);
    for (int i = 0; i < metrics->count; i++) {
        const tp_metric *metric = &metrics->items[i];
        if (i == 0 || metric[-1].group != metric->group) {
            tp_page_blank_line(page);
            put_heading(page, metric->group, metric->blocks ? metrics->block_count : 0);
        }
        put_name(page, TP_TONE_PLAIN, "  ", metric->name);
        page->indent = NAME_COLUMNS;
        if (!metric->total.known) {
            tp_page_words(page, TP_TONE_PLAIN, "unknown: %s", metric->total.why_unknown);
            continue;
        }
        put_value(page, metric->total.value);
        if (metric->blocks)
            put_blocks(page, metric->blocks, metrics->block_count);
    }
    tp_page_blank_line(page);
}

void tp_text_put_advice(tp_page *page, const tp_run *run)
{
    for (int i = 0; i < run->advice_count; i++) {
        const tp_advice *advice = &run->advice[i];
        tp_page_row(page, TP_TONE_FAINT, "Advice");
        tp_page_words(page, TP_TONE_STRONG, "%c%s: ", toupper((unsigned char)advice->rule[0]),
                      advice->rule + (advice->rule[0] != '\0'));
        tp_page_words(page, TP_TONE_PLAIN, "%s ", advice->evidence);
        if (advice->max_speedup.known && advice->max_speedup.value >= 1.005)
            tp_page_phrase(page, TP_TONE_PLAIN, "At most %sx faster.",
                           tp_amount_label(advice->max_speedup.value, 3).text);
        else if (advice->max_speedup.known)
            tp_page_phrase(page, TP_TONE_PLAIN, "No faster.");
        if (!advice->command[0])
            continue;
        tp_page_row(page, TP_TONE_FAINT, "Try");
        tp_page_verbatim(page, TP_TONE_ACCENT, advice->command);
    }
}
