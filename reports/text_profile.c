/* The text format of a whole profile. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/text.h"
#include "reports/text_application.h"
#include "reports/unicode.h"

void tp_text_write_totals(FILE *out, const tp_profile *profile, tp_style style)
{
    if (profile->run_count == 1 || (profile->run_count && profile->runs[0].source == TP_IMPORTED))
        return;
    tp_page page = tp_page_to_file(out, style);
    tp_page_blank_line(&page);
    tp_page_words(&page, TP_TONE_STRONG, "%s", tp_plural_label(profile->run_count, "case").text);
    static const tp_outcome order[] = {TP_PASSED, TP_FAILED, TP_UNCHECKED};
    const char *separator = ":";
    for (int o = 0; o < TP_COUNT(order); o++) {
        int64_t count = 0;
        for (int64_t i = 0; i < profile->run_count; i++)
            count += profile->runs[i].check.outcome == order[o];
        if (count == 0)
            continue;
        tp_page_words(&page, TP_TONE_PLAIN, "%s %s ", separator, tp_count_label(count).text);
        tp_text_put_outcome(&page, order[o]);
        separator = ",";
    }
    tp_page_end_line(&page);
}

/* The totals come last, where a terminal leaves them in sight. */
static tp_status write_application(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    const tp_application *application = profile->application;
    tp_op_totals totals;
    TP_TRY(tp_application_totals(application, profile->runs, &totals, err));
    tp_page page = tp_page_to_file(out, report->style);
    for (int64_t i = 0; i < profile->run_count; i++) {
        const tp_outcome outcome = profile->runs[i].check.outcome;
        if (outcome == TP_UNCHECKED || (outcome == TP_PASSED && !application->replays_in_full))
            continue;
        tp_page_words(&page, TP_TONE_FAINT, "Case %" PRId64 ", replayed on " TP_REPLAY_DATA ":",
                      i + 1);
        tp_page_end_line(&page);
        tp_text_write_run(out, &profile->runs[i], NULL, report->style);
        tp_page_blank_line(&page);
    }
    const bool names_chip = tp_application_was_read(application) && profile->run_count > 0;
    const tp_label label = names_chip ? tp_source_label(profile->runs) : (tp_label){""};
    const char *source = names_chip ? label.text : tp_source_names[application->source];
    tp_page_words(&page, TP_TONE_STRONG, "%s", application->command);
    tp_page_tab(&page, page.width - tp_unicode_text_width(source));
    tp_page_words(&page, TP_TONE_ACCENT, "%s", source);
    tp_page_blank_line(&page);
    tp_text_put_application(&page, profile, &totals);
    free(totals.ops);
    return TP_OK;
}

static tp_status write_text(FILE *out, const tp_report *report, tp_error *err)
{
    if (report->profile->application)
        return write_application(out, report, err);
    const tp_run *runs = report->profile->runs;
    for (int64_t i = 0; i < report->profile->run_count; i++)
        tp_text_write_run(out, &runs[i], i ? &runs[i - 1] : NULL, report->style);
    tp_text_write_totals(out, report->profile, report->style);
    return TP_OK;
}

const tp_format tp_text_format = {.name = "text", .ending = ".txt", .write = write_text};
