/* The text format of a whole profile. */
#include "core/text.h"
#include "reports/label.h"
#include "reports/text.h"

void tp_text_write_totals(FILE *out, const tp_profile *profile, tp_style style)
{
    if (profile->run_count == 1)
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

static tp_status write_text(FILE *out, const tp_report *report, tp_error *err)
{
    (void)err;
    const tp_run *runs = report->profile->runs;
    for (int64_t i = 0; i < report->profile->run_count; i++)
        tp_text_write_run(out, &runs[i], i ? &runs[i - 1] : NULL, report->style);
    tp_text_write_totals(out, report->profile, report->style);
    return TP_OK;
}

const tp_format tp_text_format = {.name = "text", .ending = ".txt", .write = write_text};
