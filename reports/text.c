/* The one-screen answer: the verdict, then its evidence, then what to try. */
#include "reports/text.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/counters.h"
#include "reports/derived.h"
#include "reports/label.h"
#include "reports/unicode.h"

/* Replays scatter by about a tenth. */
static const double suspect_ratio = 1.1;

static bool only_checked(const tp_run *run)
{
    return run->duration.samples == 0 && run->tuning.trial_count == 0 && run->source != TP_IMPORTED;
}

static void put_title(tp_page *page, const tp_run *run)
{
    tp_label source = tp_source_label(run);
    int column = page->width - tp_unicode_text_width(source.text);
    tp_page_words(page, TP_TONE_STRONG, "%s", tp_run_label(run).text);
    if (page->column + 2 > column)
        tp_page_end_line(page);
    tp_page_tab(page, column);
    tp_page_verbatim(page, TP_TONE_ACCENT, source.text);
}

static void put_verdict(tp_page *page, const tp_run *run)
{
    static const char *const headlines[TP_BOUND_COUNT] = {
        [TP_BOUND_MEMORY] = "Memory-bound.",
        [TP_BOUND_COMPUTE] = "Compute-bound.",
        [TP_BOUND_OVERHEAD] = "Overhead-bound.",
        [TP_BOUND_IMBALANCE] = "Imbalanced.",
    };
    if (run->check.outcome == TP_FAILED) {
        tp_page_row(page, TP_TONE_FAINT, "Verdict");
        tp_page_words(page, TP_TONE_BAD, "Wrong results. ");
        if (run->duration.samples > 0)
            tp_page_words(page, TP_TONE_PLAIN, "The figures below are those of a faulty run.");
    } else if (run->tuning.trial_count > 0) {
        tp_page_row(page, TP_TONE_FAINT, "Verdict");
        tp_text_put_gain(page, run);
    } else if (run->bound != TP_BOUND_UNKNOWN || run->verdict[0]) {
        tp_page_row(page, TP_TONE_FAINT, "Verdict");
        if (run->bound != TP_BOUND_UNKNOWN)
            tp_page_words(page, TP_TONE_STRONG, "%s ", headlines[run->bound]);
        tp_page_words(page, TP_TONE_PLAIN, "%s", run->verdict);
    }
}

void tp_text_put_outcome(tp_page *page, tp_outcome outcome)
{
    if (outcome == TP_PASSED)
        tp_page_words(page, TP_TONE_GOOD, "passed");
    else if (outcome == TP_FAILED)
        tp_page_words(page, TP_TONE_BAD, "FAILED");
    else
        tp_page_words(page, TP_TONE_WARNING, "unchecked");
}

static void put_coverage(tp_page *page, const tp_check *check)
{
    bool sampled = check->checked < check->elements;
    if (check->mismatches > 0)
        tp_page_phrase(page, TP_TONE_PLAIN, "%s wrong in ", tp_count_label(check->mismatches).text);
    if (sampled)
        tp_page_phrase(page, TP_TONE_PLAIN, "a sample of %s of ",
                       tp_count_label(check->checked).text);
    tp_page_words(page, TP_TONE_PLAIN, "%s%s", !sampled && check->elements > 1 ? "all " : "",
                  tp_plural_label(check->elements, "element").text);
}

static void put_errors(tp_page *page, const tp_check *check)
{
    if (check->checked == 0 || !check->max_abs_error.known)
        return;
    tp_page_words(page, TP_TONE_PLAIN, "; ");
    if (check->max_abs_error.value == 0 && check->outcome == TP_PASSED) {
        tp_page_words(page, TP_TONE_PLAIN, "exact");
        return;
    }
    tp_label errors;
    TP_TEXT_SET(errors.text, "max error %s", tp_amount_label(check->max_abs_error.value, 2).text);
    /* Where terms can cancel, a right result near zero may be millions of ULP off. */
    if (check->max_ulp_error.known &&
        check->max_ulp_error.value <= 8 * check->max_tolerance_used.value)
        tp_text_append(errors.text, sizeof errors.text, ", %s ULP",
                       tp_amount_label(check->max_ulp_error.value, 2).text);
    if (check->max_tolerance_used.known)
        tp_text_append(errors.text, sizeof errors.text, ", %s of tolerance",
                       tp_percent_label(check->max_tolerance_used.value).text);
    tp_page_phrase(page, TP_TONE_PLAIN, "%s", errors.text);
}

static void put_findings(tp_page *page, const tp_check *check)
{
    if (check->outcome != TP_UNCHECKED) {
        put_coverage(page, check);
        put_errors(page, check);
    }
    if (check->detail[0] && check->outcome != TP_UNCHECKED)
        tp_page_row(page, TP_TONE_PLAIN, "");
    tp_page_words(page, TP_TONE_PLAIN, "%s", check->detail);
}

static void put_check(tp_page *page, const tp_run *run)
{
    const tp_check *check = &run->check;
    tp_page_row(page, TP_TONE_FAINT, "Check");
    tp_text_put_outcome(page, check->outcome);
    if (run->output_count == 0 && check->outcome != TP_UNCHECKED) { /* A program's own check. */
        tp_page_words(page, TP_TONE_PLAIN, "%s%s", check->detail[0] ? ": " : "", check->detail);
        return;
    }
    if (check->outcome != TP_UNCHECKED || check->detail[0])
        tp_page_words(page, TP_TONE_PLAIN, ": ");
    put_findings(page, check);
}

void tp_text_put_duration(tp_page *page, tp_tone tone, const tp_duration *duration)
{
    /* Below this, tp_duration_of gives the range. */
    enum { FEWEST_FOR_INTERVAL = 6 };
    tp_time_unit unit = tp_time_unit_for(duration->median_us * 1e3, page->style.unicode);
    double scale = 1e3 / unit.ns;
    tp_page_words(page, tone, "%s %s ", tp_amount_label(duration->median_us * scale, 4).text,
                  unit.name);
    tp_page_phrase(page, TP_TONE_PLAIN, "(%s %s to %s)",
                   duration->samples < FEWEST_FOR_INTERVAL ? "range" : "95% interval",
                   tp_amount_label(duration->low_us * scale, 4).text,
                   tp_amount_label(duration->high_us * scale, 4).text);
}

static void put_imported_timing(tp_page *page, const tp_duration *duration)
{
    const tp_label total = tp_time_label(duration->total_us * 1e3, page->style.unicode);
    tp_page_row(page, TP_TONE_FAINT, "Duration");
    if (duration->samples == 1) {
        tp_page_words(page, TP_TONE_STRONG, "%s", total.text);
        tp_page_words(page, TP_TONE_PLAIN, ", in one launch");
        return;
    }
    tp_text_put_duration(page, TP_TONE_STRONG, duration);
    tp_page_row(page, TP_TONE_PLAIN, "");
    tp_page_words(page, TP_TONE_PLAIN, "median of %s launches, which took %s together",
                  tp_count_label(duration->samples).text, total.text);
}

static void put_timing(tp_page *page, const tp_run *run)
{
    const tp_duration *duration = &run->duration;
    if (run->task.unlisted_launches > 0) {
        tp_page_row(page, TP_TONE_FAINT, "Duration");
        tp_page_words(page, TP_TONE_PLAIN, "%s over %s, which the table does not list",
                      tp_time_label(duration->total_us * 1e3, page->style.unicode).text,
                      tp_plural_label(run->task.unlisted_launches, "task").text);
    }
    if (duration->samples == 0)
        return;
    if (run->source == TP_IMPORTED) {
        put_imported_timing(page, duration);
        return;
    }
    tp_page_row(page, TP_TONE_FAINT, "Duration");
    tp_text_put_duration(page, TP_TONE_STRONG, duration);
    tp_page_row(page, TP_TONE_PLAIN, "");
    tp_page_words(page, TP_TONE_PLAIN, "median of %s",
                  tp_plural_label(duration->samples, "sample").text);
    if (duration->batch > 1)
        tp_page_words(page, TP_TONE_PLAIN, " of %s", tp_plural_label(duration->batch, "run").text);
    if (run->cache[0])
        tp_page_words(page, TP_TONE_PLAIN, ", %s cache", run->cache);
    tp_page_words(page, TP_TONE_PLAIN, ", ");
    if (duration->converged)
        tp_page_words(page, TP_TONE_PLAIN, "converged");
    else
        tp_page_phrase(page, TP_TONE_WARNING, "not converged in time");
}

static void put_rates(tp_page *page, const tp_run *run)
{
    bool has_bandwidth = run->read_gbs.known && run->write_gbs.known;
    if (!has_bandwidth && !run->gflops.known)
        return;
    tp_page_row(page, TP_TONE_FAINT, "Throughput");
    if (has_bandwidth) {
        double read = run->read_gbs.value, write = run->write_gbs.value;
        tp_page_words(page, TP_TONE_STRONG, "%s GB/s ", tp_amount_label(read + write, 3).text);
        tp_page_phrase(page, TP_TONE_PLAIN, "(read %s, write %s)%s", tp_amount_label(read, 3).text,
                       tp_amount_label(write, 3).text, run->gflops.known ? ", " : "");
    }
    if (run->gflops.known)
        tp_page_phrase(page, TP_TONE_STRONG, "%s GFLOP/s",
                       tp_amount_label(run->gflops.value, 3).text);
    if (has_bandwidth && run->task.texts[TP_TASK_INPUT_SHAPES]) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_page_words(page, TP_TONE_PLAIN, "as its shapes imply%s",
                      tp_imported_shapes_overstate(run)
                          ? ": too high, if it touches only part of a tensor"
                          : ", each tensor counted once");
    }
}

static void put_pipes(tp_page *page, const tp_run *run)
{
    static const char *const methods[TP_PIPES_METHOD_COUNT] = {
        [TP_PIPES_REPLAY] = "by replay: the time each takes alone, over the duration",
        [TP_PIPES_BUSY] = "by busy time: the share of the run that each was at work",
    };
    enum { BAR_CELLS = 40, BESIDE_BAR = 36 };
    if (run->pipe_method == TP_PIPES_NONE)
        return;
    tp_page_blank_line(page);
    tp_page_row(page, TP_TONE_FAINT, "Pipes");
    tp_page_words(page, TP_TONE_FAINT, "%s",
                  run->source == TP_IMPORTED
                      ? "by busy time: the share of the cores' time that each was at work"
                      : methods[run->pipe_method]);
    int cells = (int)tp_max(4, tp_min(BAR_CELLS, page->width - BESIDE_BAR));
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        const tp_pipe_look *look = &tp_pipe_looks[pipe];
        if (!run->pipes[pipe].known)
            continue;
        tp_label text;
        TP_TEXT_SET(text.text, "  %s", look->title);
        tp_page_row(page, TP_TONE_PLAIN, text.text);
        tp_page_bar(page, look->tone, run->pipes[pipe].value, cells);
        tp_page_words(page, TP_TONE_PLAIN, " %5s", tp_percent_label(run->pipes[pipe].value).text);
        tp_page_words(page, TP_TONE_FAINT, "  %s", look->work);
    }
    tp_page_blank_line(page);
}

/* Continues a list with commas. */
static void put_item(tp_page *page, const char *text)
{
    if (!text[0])
        return;
    if (page->column > page->indent)
        tp_page_words(page, TP_TONE_PLAIN, ", ");
    tp_page_phrase(page, TP_TONE_PLAIN, "%s", text);
}

void tp_text_put_config(tp_page *page, const tp_settings *config)
{
    for (int i = 0; i < config->count; i++) {
        tp_label item;
        TP_TEXT_SET(item.text, "%s=%s%s", config->items[i].name, config->items[i].text,
                    i + 1 < config->count ? "," : "");
        if (i > 0 && page->column + tp_unicode_text_width(item.text) > page->width)
            tp_page_row(page, TP_TONE_PLAIN, "");
        tp_page_verbatim(page, TP_TONE_PLAIN, item.text);
    }
}

static void put_tiling(tp_page *page, const tp_run *run)
{
    static const char *const origins[] = {"heuristic", "stored",   "set",
                                          "tuned",     "borrowed", "baseline"};
    static const char *const stories[] = {"chosen by the heuristic",
                                          "from the tuning store",
                                          "following your --set",
                                          "found by tuning",
                                          "borrowed from the nearest tuned shape",
                                          "from --configs-from"};
    if (run->config.count == 0)
        return;
    tp_page_row(page, TP_TONE_FAINT, "Tiling");
    tp_text_put_config(page, &run->config);
    if (run->source == TP_IMPORTED) {
        put_item(page, run->task.texts[TP_TASK_CORE] ?: "");
        return;
    }
    tp_page_row(page, TP_TONE_PLAIN, "");
    int origin = tp_name_index(run->config_origin, origins, TP_COUNT(origins));
    put_item(page, origin < 0 ? run->config_origin : stories[origin]);
    if (tp_figure_is_count(&run->tile_count))
        put_item(page, tp_plural_label((int64_t)run->tile_count.value, "tile").text);
    if (run->threads > 0)
        put_item(page, tp_plural_label(run->threads, "thread").text);
    put_item(page, run->isa);
    put_item(page, run->streaming_stores ? "streaming stores" : "");
}

/* Those that were given, then the defaulted ones. */
static void put_attributes(tp_page *page, const tp_settings *attrs, const char *label)
{
    if (attrs->count > 0)
        tp_page_row(page, TP_TONE_FAINT, label);
    const char *separator = "";
    for (int defaulted = 0; defaulted <= 1; defaulted++) {
        const char *heading = defaulted ? "by default: " : "";
        for (const tp_setting *attr = attrs->items; attr < attrs->items + attrs->count; attr++) {
            if (attr->defaulted != defaulted)
                continue;
            tp_page_words(page, TP_TONE_PLAIN, "%s", separator);
            tp_page_phrase(page, TP_TONE_PLAIN, "%s%s=%s", heading, attr->name, attr->text);
            heading = "";
            separator = ", ";
        }
        separator = separator[0] ? "; " : "";
    }
}

static void put_notes(tp_page *page, const tp_run *run)
{
    const tp_duration *duration = &run->duration;
    if (duration->samples > 0 && tp_duration_is_noisy(duration)) {
        double width = (duration->high_us - duration->low_us) / duration->median_us;
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN, "%s: the time moved by %s.",
                      run->source == TP_IMPORTED ? "The launches differ"
                                                 : "The machine was too noisy to tell",
                      tp_percent_label(fmax(width, duration->drift)).text);
    }
    if (run->roof_fraction.known && run->roof_fraction.value > 1.05) {
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN,
                      "It ran faster than its roof: trust that roof only roughly.");
    }
    char suspects[64] = "";
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if (run->pipes[pipe].known && run->pipes[pipe].value > suspect_ratio)
            tp_text_append(suspects, sizeof suspects, "%s%s", suspects[0] ? ", " : "",
                           tp_pipe_looks[pipe].title);
    if (suspects[0]) {
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN, "%s past 110%%: trust the ratios only roughly.",
                      suspects);
    }
    if (tp_run_stamping_cost(run) > 0) {
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN, "The timeline's stamped run was %s slower (%s).",
                      tp_percent_label(tp_run_stamping_cost(run)).text,
                      tp_time_label((double)run->timeline.duration_ns, page->style.unicode).text);
    }
}

static void put_next(tp_page *page, const tp_run *run)
{
    bool advised = run->advice_count > 0 &&
                   strcmp(run->next_command, run->advice[run->advice_count - 1].command) == 0;
    if (run->next_command[0] && !advised) {
        tp_page_row(page, TP_TONE_FAINT, "Next");
        tp_page_verbatim(page, TP_TONE_ACCENT, run->next_command);
    }
    tp_page_end_line(page);
}

static void put_check_alone(tp_page *page, const tp_run *run)
{
    tp_text_put_outcome(page, run->check.outcome);
    tp_page_tab(page, TP_PAGE_MARGIN);
    page->indent = TP_PAGE_MARGIN;
    put_title(page, run);
    put_attributes(page, &run->attrs, "");
    tp_page_row(page, TP_TONE_PLAIN, "");
    put_findings(page, &run->check);
    if (run->check.outcome == TP_FAILED && run->config.count > 0) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_text_put_config(page, &run->config);
    }
    put_next(page, run);
}

void tp_text_put_body(tp_page *page, const tp_run *run)
{
    put_verdict(page, run);
    if (run->source != TP_IMPORTED)
        put_check(page, run);
    put_timing(page, run);
    put_rates(page, run);
    tp_text_put_roofline(page, run);
    tp_text_put_counters(page, &run->counters);
    put_pipes(page, run);
    put_tiling(page, run);
    put_attributes(page, &run->attrs, "Attributes");
    if (run->tuning.trial_count > 0)
        tp_text_put_trials(page, run);
    tp_text_put_metrics(page, run);
    put_notes(page, run);
    tp_text_put_advice(page, run);
    put_next(page, run);
}

void tp_text_write_run(FILE *out, const tp_run *run, const tp_run *previous, tp_style style)
{
    tp_page page = tp_page_to_file(out, style);
    if (previous && !(only_checked(previous) && only_checked(run)))
        tp_page_blank_line(&page);
    if (only_checked(run)) {
        put_check_alone(&page, run);
        return;
    }
    put_title(&page, run);
    tp_page_blank_line(&page);
    tp_text_put_body(&page, run);
}
