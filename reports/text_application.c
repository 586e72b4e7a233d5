#include "reports/text_application.h"

#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/text.h"
#include "reports/unicode.h"

enum { MOST_ROWS = TP_TEXT_MOST_ROWS, NAME_COLUMNS = 20, CASE_INDENT = 4 };

static tp_label time_label(const tp_page *page, int64_t time_ns)
{
    return tp_time_label((double)time_ns, page->style.unicode);
}

tp_label tp_left_out_label(const tp_application *application, tp_left_out cause)
{
    const tp_left_out_words *words = &tp_left_out_causes[cause];
    tp_label label = tp_plural_label(application->left_out[cause], words->counted);
    tp_text_append(label.text, sizeof label.text, " %s", words->why);
    return label;
}

static void put_program(tp_page *page, const tp_application *application, const tp_tally *calls)
{
    const tp_timeline *timeline = &application->timeline;
    const tp_tone tone = application->exit_status ? TP_TONE_BAD : TP_TONE_PLAIN;
    tp_page_row(page, TP_TONE_STRONG, "Program");
    if (application->signal)
        tp_page_words(page, tone, "ended by signal %d (%s)", application->signal,
                      strsignal(application->signal));
    else
        tp_page_words(page, tone, "exited with status %d", application->exit_status);
    tp_page_words(page, TP_TONE_PLAIN, " after %s", time_label(page, timeline->duration_ns).text);
    tp_page_row(page, TP_TONE_STRONG, "Calls");
    tp_page_words(page, TP_TONE_PLAIN, "%s, in %s and on %s, took %s together",
                  tp_count_label(calls->count).text,
                  tp_plural_label(tp_timeline_case_count(timeline), "distinct case").text,
                  tp_plural_label(timeline->thread_count, "thread").text,
                  time_label(page, calls->total_ns).text);
    for (tp_left_out cause = 0; cause < TP_LEFT_COUNT; cause++) {
        if (application->left_out[cause] == 0)
            continue;
        tp_page_row(page, TP_TONE_WARNING, "Left out");
        tp_page_words(page, TP_TONE_PLAIN, "%s", tp_left_out_label(application, cause).text);
    }
}

/* After a crash, these say where the program was. */
static void put_unfinished(tp_page *page, const tp_timeline *timeline)
{
    int count = 0;
    for (int i = 0; i < timeline->name_count; i++) {
        const tp_span_name *name = &timeline->names[i];
        if (name->tally.unfinished == 0 || count++ >= MOST_ROWS)
            continue;
        tp_page_row(page, TP_TONE_WARNING, count == 1 ? "Unfinished" : "");
        tp_page_words(
            page, TP_TONE_PLAIN, "%s %s, in no total",
            tp_plural_label(name->tally.unfinished, name->run < 0 ? "range" : "call").text,
            name->text);
    }
    if (count > MOST_ROWS) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_page_words(page, TP_TONE_FAINT, "and %s more", tp_count_label(count - MOST_ROWS).text);
    }
}

enum { COUNT, TOTAL, SHARE, MEAN, LEAST, MOST, FIGURES };

static void put_table_row(tp_page *page, tp_tone tone, const char *name, const tp_label *cells)
{
    static const int ends[FIGURES] = {31, 42, 49, 59, 69, 79};
    tp_page_end_line(page);
    tp_page_verbatim(page, tone, name);
    if (page->column > NAME_COLUMNS)
        tp_page_end_line(page);
    for (int i = 0; i < FIGURES; i++) {
        tp_page_tab(page, ends[i] - tp_unicode_text_width(cells[i].text));
        tp_page_verbatim(page, tone, cells[i].text);
    }
}

void tp_text_put_heading(tp_page *page, const char *name, const char *counted, const char *share)
{
    tp_label cells[FIGURES] = {
        [TOTAL] = {"Total"}, [MEAN] = {"Mean"}, [LEAST] = {"Min"}, [MOST] = {"Max"}};
    TP_TEXT_SET(cells[COUNT].text, "%s", counted);
    TP_TEXT_SET(cells[SHARE].text, "%s", share);
    tp_page_blank_line(page);
    put_table_row(page, TP_TONE_STRONG, name, cells);
}

void tp_text_put_tally(tp_page *page, const char *name, const tp_tally *tally,
                       const tp_tally *whole)
{
    tp_label cells[FIGURES] = {
        [COUNT] = tp_count_label(tally->count),
        [TOTAL] = time_label(page, tally->total_ns),
        [SHARE] = whole ? tp_percent_label(tp_tally_share(tally, whole)) : (tp_label){""},
        [MEAN] = time_label(page, tp_tally_mean_ns(tally)),
        [LEAST] = time_label(page, tally->min_ns),
        [MOST] = time_label(page, tally->max_ns),
    };
    if (tally->count > 0)
        put_table_row(page, TP_TONE_PLAIN, name, cells);
}

void tp_text_put_rest(tp_page *page, int count, int shown, const char *noun)
{
    tp_page_end_line(page);
    if (count > shown)
        tp_page_words(page, TP_TONE_FAINT, "and %s with less time; --format json lists all",
                      tp_plural_label(count - shown, noun).text);
}

void tp_text_put_ranges(tp_page *page, const tp_timeline *timeline, const char *title)
{
    const int first = tp_timeline_case_count(timeline), count = timeline->name_count - first;
    if (count == 0 || timeline->names[first].tally.count == 0)
        return;
    tp_text_put_heading(page, title, "Count", "");
    for (int i = first; i < first + tp_min(count, MOST_ROWS); i++)
        tp_text_put_tally(page, timeline->names[i].text, &timeline->names[i].tally, NULL);
    tp_text_put_rest(page, count, MOST_ROWS, "name");
}

static void start_case_line(tp_page *page, const char *label)
{
    tp_page_row(page, TP_TONE_FAINT, label);
    page->indent = CASE_INDENT;
    page->spaces_owed = (int)tp_max(1, CASE_INDENT - page->column);
}

static void put_replay(tp_page *page, const tp_run *run)
{
    start_case_line(page, "");
    if (run->check.outcome == TP_FAILED) {
        tp_page_words(page, TP_TONE_BAD, "the replay gave WRONG RESULTS");
        return;
    }
    if (run->duration.samples == 0) {
        tp_page_words(page, TP_TONE_WARNING, "%s", run->check.detail);
        return;
    }
    tp_page_words(page, TP_TONE_FAINT, "replay ");
    tp_page_words(page, TP_TONE_PLAIN, "%s%s",
                  tp_time_label(run->duration.median_us * 1e3, page->style.unicode).text,
                  tp_duration_is_noisy(&run->duration) ? " (noisy)" : "");
    if (run->bound != TP_BOUND_UNKNOWN)
        tp_page_words(page, TP_TONE_PLAIN, ", bound by %s", tp_bound_names[run->bound]);
    const char *separator = ":";
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        if (!run->pipes[pipe].known)
            continue;
        tp_page_words(page, TP_TONE_PLAIN, "%s ", separator);
        tp_page_phrase(page, tp_pipe_looks[pipe].tone, "%s %s", tp_pipe_looks[pipe].title,
                       tp_percent_label(run->pipes[pipe].value).text);
        separator = "";
    }
}

/* For cases whose names alone would look the same. */
static void put_plan(tp_page *page, const tp_run *run)
{
    start_case_line(page, "");
    for (int i = 0; i < run->attrs.count; i++)
        if (!run->attrs.items[i].defaulted)
            tp_page_phrase(page, TP_TONE_FAINT, "%s=%s ", run->attrs.items[i].name,
                           run->attrs.items[i].text);
    tp_page_words(page, TP_TONE_FAINT, "%s, %s, %s", tp_plural_label(run->threads, "thread").text,
                  run->isa, tp_settings_label(&run->config).text);
}

static void put_cases(tp_page *page, const tp_profile *profile, const tp_tally *calls)
{
    const tp_span_name *names = profile->application->timeline.names;
    const int count = tp_timeline_case_count(&profile->application->timeline);
    const int shown = (int)tp_min(count, MOST_ROWS);
    tp_page_blank_line(page);
    tp_page_words(page, TP_TONE_STRONG, "Cases");
    tp_page_words(page, TP_TONE_FAINT,
                  ", each as the program called it, then replayed alone on " TP_REPLAY_DATA);
    for (int i = 0; i < shown; i++) {
        const tp_tally *tally = &names[i].tally;
        start_case_line(page, tp_count_label(names[i].run + 1).text);
        tp_page_words(page, TP_TONE_STRONG, "%s", names[i].text);
        tp_page_words(page, TP_TONE_PLAIN, ": ");
        if (tally->count > 0)
            tp_page_phrase(page, TP_TONE_PLAIN, "%s, %s, mean %s",
                           tp_percent_label(tp_tally_share(tally, calls)).text,
                           tp_plural_label(tally->count, "call").text,
                           time_label(page, tp_tally_mean_ns(tally)).text);
        else
            tp_page_words(page, TP_TONE_PLAIN, "unfinished");
        int namesakes = 0;
        for (int other = 0; other < shown; other++)
            namesakes += strcmp(names[other].text, names[i].text) == 0;
        if (namesakes > 1)
            put_plan(page, &profile->runs[names[i].run]);
        put_replay(page, &profile->runs[names[i].run]);
    }
    tp_text_put_rest(page, count, MOST_ROWS, "case");
}

static void put_replay_totals(tp_page *page, const tp_profile *profile, const tp_tally *calls)
{
    const tp_timeline *timeline = &profile->application->timeline;
    int64_t counts[TP_FAILED + 1] = {0};
    tp_tally skipped = {0};
    for (int i = 0; i < timeline->name_count && timeline->names[i].run >= 0; i++) {
        const tp_outcome outcome = profile->runs[timeline->names[i].run].check.outcome;
        counts[outcome]++;
        if (outcome == TP_UNCHECKED)
            tp_tally_add(&skipped, &timeline->names[i].tally);
    }
    tp_page_blank_line(page);
    tp_page_row(page, TP_TONE_STRONG, "Replays");
    tp_page_words(page, TP_TONE_PLAIN, "%s passed the check",
                  tp_plural_label(counts[TP_PASSED], "case").text);
    if (counts[TP_FAILED])
        tp_page_words(page, TP_TONE_BAD, ", %s FAILED", tp_count_label(counts[TP_FAILED]).text);
    if (counts[TP_UNCHECKED])
        tp_page_words(page, TP_TONE_WARNING, "; %s not replayed, with %s of the calls' time",
                      tp_count_label(counts[TP_UNCHECKED]).text,
                      tp_percent_label(tp_tally_share(&skipped, calls)).text);
    const tp_run *costliest = &profile->runs[timeline->names[0].run];
    if (costliest->next_command[0]) {
        tp_page_row(page, TP_TONE_STRONG, "Next");
        tp_page_verbatim(page, TP_TONE_ACCENT, costliest->next_command);
    }
}

void tp_text_put_application(tp_page *page, const tp_profile *profile, const tp_op_totals *totals)
{
    const tp_application *application = profile->application;
    if (tp_application_was_read(application)) {
        tp_text_put_capture(page, profile, totals);
        return;
    }
    put_program(page, application, &totals->all);
    put_unfinished(page, &application->timeline);
    if (totals->all.count > 0)
        tp_text_put_heading(page, "Operator", "Calls", "Share");
    for (int i = 0; i < totals->op_count; i++)
        tp_text_put_tally(page, totals->ops[i].op, &totals->ops[i].tally, &totals->all);
    tp_text_put_ranges(page, &application->timeline, "Marked range");
    if (totals->op_count > 0) {
        put_cases(page, profile, &totals->all);
        put_replay_totals(page, profile, &totals->all);
    }
    tp_page_end_line(page);
}
