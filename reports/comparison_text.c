#include "core/text.h"
#include "reports/comparison_report.h"
#include "reports/label.h"
#include "reports/page.h"

enum { VERDICT, RATIO, INTERVAL, TIME_A, TIME_B, RUNS, COLUMN_COUNT };

static const int column_starts[COLUMN_COUNT] = {2, 16, 25, 43, 55, 67};

static const tp_tone change_tones[TP_CHANGE_COUNT] = {
    [TP_CHANGE_SLOWER] = TP_TONE_BAD,        [TP_CHANGE_FASTER] = TP_TONE_GOOD,
    [TP_CHANGE_FAILED] = TP_TONE_BAD,        [TP_CHANGE_UNKNOWN] = TP_TONE_WARNING,
    [TP_CHANGE_ONLY_IN_A] = TP_TONE_WARNING, [TP_CHANGE_ONLY_IN_B] = TP_TONE_WARNING,
};

tp_label tp_compared_time_label(const tp_compared_case *compared, tp_side side, bool unicode)
{
    const tp_figure *median_us = &compared->sides[side].median_us;
    return median_us->known ? tp_time_label(median_us->value * 1e3, unicode) : (tp_label){"-"};
}

tp_label tp_compared_runs_label(const tp_compared_case *compared)
{
    const int a = compared->sides[TP_SIDE_A].run_count, b = compared->sides[TP_SIDE_B].run_count;
    if (compared->basis == TP_BASIS_PAIRED_RUNS)
        return tp_plural_label(a, "pair");
    tp_label label;
    TP_TEXT_SET(label.text, "%d and %d", a, b);
    return label;
}

tp_label tp_compared_verdict_label(const tp_compared_case *compared)
{
    const bool a = compared->sides[TP_SIDE_A].failed, b = compared->sides[TP_SIDE_B].failed;
    tp_label label;
    TP_TEXT_SET(label.text, "%s", tp_change_words[compared->change]);
    if (a != b)
        tp_text_append(label.text, sizeof label.text, " in %s", a ? "A" : "B");
    return label;
}

tp_label tp_comparison_side_label(const tp_comparison *comparison, tp_side side)
{
    const char *machine = comparison->sides[side].machine.text;
    tp_label label = tp_plural_label(comparison->sides[side].profile_count, "profile");
    tp_text_append(label.text, sizeof label.text, ", %s", comparison->sides[side].source.text);
    if (comparison->machines_differ && machine[0])
        tp_text_append(label.text, sizeof label.text, " (%s)", machine);
    return label;
}

static void put_cells(tp_page *page, tp_tone first_tone, tp_tone tone,
                      const tp_label cells[COLUMN_COUNT])
{
    tp_page_end_line(page);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        tp_page_tab(page, column_starts[column]);
        tp_page_verbatim(page, column == VERDICT ? first_tone : tone,
                         cells[column].text[0] ? cells[column].text : "-");
    }
}

/* A line under the case's figures, unless `text` is empty. */
static void put_detail(tp_page *page, tp_tone tone, const char *name, const char *text)
{
    if (!text[0])
        return;
    tp_page_end_line(page);
    tp_page_tab(page, column_starts[VERDICT]);
    tp_page_verbatim(page, TP_TONE_FAINT, name);
    tp_page_tab(page, page->indent = column_starts[RATIO]);
    tp_page_words(page, tone, "%s", text);
}

static void put_case(tp_page *page, const tp_compared_case *compared, const tp_gate *gate)
{
    const bool unicode = page->style.unicode;
    const tp_label cells[COLUMN_COUNT] = {
        [VERDICT] = tp_compared_verdict_label(compared),
        [RATIO] = tp_compared_ratio_label(compared),
        [INTERVAL] = tp_compared_interval_label(compared),
        [TIME_A] = tp_compared_time_label(compared, TP_SIDE_A, unicode),
        [TIME_B] = tp_compared_time_label(compared, TP_SIDE_B, unicode),
        [RUNS] = tp_compared_runs_label(compared),
    };
    tp_page_end_line(page);
    tp_page_words(page, TP_TONE_STRONG, "%s", compared->label.text);
    put_cells(page, change_tones[compared->change], TP_TONE_PLAIN, cells);
    if (compared->pipe.known)
        put_detail(page, TP_TONE_PLAIN, "pipe", tp_compared_pipe_label(compared, unicode).text);
    else if (compared->change == TP_CHANGE_SLOWER || compared->change == TP_CHANGE_FASTER)
        put_detail(page, TP_TONE_FAINT, "pipe", compared->pipe.why_unknown);
    put_detail(page, TP_TONE_WARNING, "differs", compared->differences.text);
    const tp_gate_mark mark = gate ? tp_gate_mark_of(gate, compared) : TP_MARK_NONE;
    if (mark != TP_MARK_NONE)
        put_detail(page, mark == TP_MARK_REGRESSED ? TP_TONE_BAD : TP_TONE_WARNING, "gate",
                   tp_gate_mark_names[mark]);
}

static void put_gate(tp_page *page, const tp_gate *gate)
{
    tp_page_row(page, TP_TONE_FAINT, "Gate");
    tp_page_words(page, gate->outcome == TP_GATE_PASSED ? TP_TONE_GOOD : TP_TONE_BAD, "%s.",
                  tp_gate_outcome_names[gate->outcome]);
    tp_page_words(page, TP_TONE_PLAIN, " %s", gate->reason);
}

tp_status tp_comparison_write_text(FILE *out, const void *context, tp_error *err)
{
    static const tp_label titles[COLUMN_COUNT] = {{"Verdict"}, {"B/A"}, {"95% interval"},
                                                  {"A"},       {"B"},   {"Runs"}};
    const tp_comparison_report *report = context;
    const tp_comparison *comparison = report->comparison;
    tp_page page = tp_page_to_file(out, report->style);
    (void)err;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        tp_page_row(&page, TP_TONE_FAINT, side == TP_SIDE_A ? "A" : "B");
        tp_page_verbatim(&page, TP_TONE_STRONG, comparison->sides[side].name.text);
        tp_page_words(&page, TP_TONE_PLAIN, ": %s",
                      tp_comparison_side_label(comparison, side).text);
    }
    tp_page_blank_line(&page);
    put_cells(&page, TP_TONE_FAINT, TP_TONE_FAINT, titles);
    for (int64_t i = 0; i < comparison->case_count; i++)
        put_case(&page, &comparison->cases[i], report->gate);
    tp_page_blank_line(&page);
    tp_page_row(&page, TP_TONE_FAINT, "Cases");
    tp_page_words(&page, TP_TONE_PLAIN, "%s", tp_comparison_counts_label(comparison).text);
    for (int i = 0; i < comparison->note_count; i++) {
        tp_page_row(&page, TP_TONE_FAINT, "Note");
        tp_page_words(&page, TP_TONE_PLAIN, "%s", comparison->notes[i].text);
    }
    if (report->gate)
        put_gate(&page, report->gate);
    tp_page_end_line(&page);
    return TP_OK;
}
