/* The text of an application that was read from tables or a trace. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/label.h"
#include "reports/text.h"
#include "reports/text_application.h"

enum { MOST_CASES = 10, MOST_DEVICES = 16, CASE_INDENT = 4 };

static tp_label time_label(const tp_page *page, int64_t time_ns)
{
    return tp_time_label((double)time_ns, page->style.unicode);
}

static void put_device(tp_page *page, const tp_device *device)
{
    static const char *const nouns[TP_WORK_COUNT] = {"compute", "communication", "waits"};
    tp_label title = {"Device"};
    if (device->id >= 0)
        TP_TEXT_SET(title.text, "Device %" PRId64, device->id);
    tp_page_row(page, TP_TONE_STRONG, title.text);
    const char *separator = "";
    for (tp_work work = 0; work < TP_WORK_COUNT; work++) {
        const tp_tally *tally = &device->work[work];
        if (tally->count == 0)
            continue;
        tp_page_words(page, TP_TONE_PLAIN, "%s", separator);
        tp_page_phrase(page, TP_TONE_PLAIN, "%s %s in %s", nouns[work],
                       time_label(page, tally->total_ns).text,
                       tp_plural_label(tally->count, "task").text);
        separator = ", ";
    }
    if (device->elapsed_ns <= 0)
        return;
    tp_page_row(page, TP_TONE_PLAIN, "");
    tp_page_words(page, TP_TONE_PLAIN, "of %s in all, %s is idle",
                  time_label(page, device->elapsed_ns).text,
                  tp_percent_label((double)device->idle_ns / (double)device->elapsed_ns).text);
    if (device->work[TP_WORK_COMMUNICATION].count > 0)
        tp_page_words(
            page, TP_TONE_PLAIN, " and %s is communication alone",
            tp_percent_label((double)device->exposed_ns / (double)device->elapsed_ns).text);
}

static void put_bounds(tp_page *page, const tp_profile *profile, const tp_tally *compute)
{
    const tp_timeline *timeline = &profile->application->timeline;
    tp_tally by_bound[TP_BOUND_COUNT] = {{0}};
    for (int i = 0; i < timeline->name_count; i++) {
        const int run = timeline->names[i].run;
        if (run >= 0 && profile->runs[run].task.work == TP_WORK_COMPUTE)
            tp_tally_add(&by_bound[profile->runs[run].bound], &timeline->names[i].tally);
    }
    if (by_bound[TP_BOUND_UNKNOWN].total_ns >= compute->total_ns)
        return;
    tp_page_row(page, TP_TONE_STRONG, "Bound by");
    const char *separator = "";
    for (int i = 1; i <= TP_BOUND_COUNT; i++) {
        const tp_bound bound = i % TP_BOUND_COUNT;
        if (by_bound[bound].total_ns == 0)
            continue;
        tp_page_words(page, TP_TONE_PLAIN, "%s%s %s", separator, tp_bound_names[bound] ?: "unknown",
                      tp_percent_label(tp_tally_share(&by_bound[bound], compute)).text);
        separator = ", ";
    }
    tp_page_words(page, TP_TONE_PLAIN, " of the compute time");
}

static void put_operators(tp_page *page, const tp_op_totals *totals)
{
    static const char *const titles[TP_WORK_COUNT] = {"Operator", "Communication",
                                                      "Wait or control"};
    for (int first = 0, end = 0; first < totals->op_count; first = end) {
        const tp_work work = totals->ops[first].work;
        while (end < totals->op_count && totals->ops[end].work == work)
            end++;
        tp_text_put_heading(page, titles[work], "Tasks", "Share");
        for (int i = first; i < tp_min(end, first + TP_TEXT_MOST_ROWS); i++)
            tp_text_put_tally(page, totals->ops[i].op, &totals->ops[i].tally, &totals->work[work]);
        tp_text_put_rest(page, end - first, TP_TEXT_MOST_ROWS, "operator");
    }
}

static void start_line(tp_page *page, const char *label)
{
    tp_page_row(page, TP_TONE_FAINT, label);
    page->indent = CASE_INDENT;
    page->spaces_owed = (int)tp_max(1, CASE_INDENT - page->column);
}

typedef struct {
    const char *text; /* NULL for a run with no spans. */
    int run;
    tp_tally tally;
} case_total;

/* In a trace, kernels of several names may share a run; it then goes by its operator. The caller
 * frees the result, which is NULL when out of memory. */
static case_total *totals_by_run(const tp_profile *profile)
{
    const tp_timeline *timeline = &profile->application->timeline;
    case_total *cases = calloc((size_t)profile->run_count + 1, sizeof *cases);
    for (int i = 0; cases && i < timeline->name_count; i++) {
        const tp_span_name *name = &timeline->names[i];
        if (name->run < 0)
            continue;
        case_total *joined = &cases[name->run];
        joined->text = joined->text ? profile->runs[name->run].op : name->text;
        joined->run = name->run;
        tp_tally_add(&joined->tally, &name->tally);
    }
    return cases;
}

/* Keeps the costliest compute cases at the front, in order, and returns how many there were. The
 * viewer does this for every frame, so it sorts no more than is shown. */
static int rank_cases(const tp_profile *profile, case_total *cases)
{
    int count = 0;
    for (int64_t i = 0; i < profile->run_count; i++) {
        const case_total next = cases[i];
        const tp_run *run = &profile->runs[i];
        if (!next.text || run->task.work != TP_WORK_COMPUTE || run->duration.samples == 0)
            continue;
        int place = (int)tp_min(count++, MOST_CASES);
        for (; place > 0 && cases[place - 1].tally.total_ns < next.tally.total_ns; place--)
            cases[place] = cases[place - 1];
        cases[place] = next;
    }
    return count;
}

static void put_case(tp_page *page, const tp_run *run, const case_total *name,
                     const tp_tally *compute)
{
    start_line(page, tp_count_label(name->run + 1).text);
    tp_page_words(page, TP_TONE_STRONG, "%s", name->text);
    start_line(page, "");
    tp_page_words(page, TP_TONE_PLAIN, "%s: %s, mean %s",
                  tp_percent_label(tp_tally_share(&name->tally, compute)).text,
                  tp_plural_label(name->tally.count, "task").text,
                  time_label(page, tp_tally_mean_ns(&name->tally)).text);
    if (run->read_gbs.known && run->write_gbs.known)
        tp_page_phrase(page, TP_TONE_PLAIN, ", %s%s GB/s",
                       tp_imported_shapes_overstate(run) ? "at most " : "",
                       tp_amount_label(run->read_gbs.value + run->write_gbs.value, 3).text);
    if (run->gflops.known)
        tp_page_phrase(page, TP_TONE_PLAIN, ", %s GFLOP/s",
                       tp_amount_label(run->gflops.value, 3).text);
    if (run->bound != TP_BOUND_UNKNOWN) {
        start_line(page, "");
        tp_page_words(page, TP_TONE_ACCENT, "Bound by %s. ", tp_bound_names[run->bound]);
        tp_page_words(page, TP_TONE_PLAIN, "%s", run->verdict);
    }
    if (run->advice_count > 0) {
        start_line(page, "");
        tp_page_words(page, TP_TONE_FAINT, "Advice, %s: %s", run->advice[0].rule,
                      run->advice[0].evidence);
    }
}

static void put_cases(tp_page *page, const tp_profile *profile, const tp_tally *compute)
{
    case_total *names = totals_by_run(profile);
    if (!names) {
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN, "There is no memory left to rank the cases.");
        return;
    }
    const tp_run *costliest = NULL;
    const int count = rank_cases(profile, names);
    bool any_bound = false;
    for (const case_total *name = names; name < names + tp_min(count, MOST_CASES); name++) {
        const tp_run *run = &profile->runs[name->run];
        if (!costliest) {
            costliest = run;
            tp_page_blank_line(page);
            tp_page_words(page, TP_TONE_STRONG, "Costliest cases");
            if (run->read_gbs.known)
                tp_page_words(page, TP_TONE_FAINT, ", with %s",
                              run->source == TP_IMPORTED ? "the bandwidth that their shapes imply"
                                                         : "the rates and bounds of their replays");
        }
        any_bound |= run->bound != TP_BOUND_UNKNOWN;
        put_case(page, run, name, compute);
    }
    free(names);
    tp_text_put_rest(page, count, MOST_CASES, "case");
    if (costliest && !any_bound && costliest->verdict[0]) {
        tp_page_row(page, TP_TONE_WARNING, "Note");
        tp_page_words(page, TP_TONE_PLAIN, "Case %s: %s",
                      tp_count_label(costliest - profile->runs + 1).text, costliest->verdict);
    }
}

void tp_text_put_capture(tp_page *page, const tp_profile *profile, const tp_op_totals *totals)
{
    const tp_application *application = profile->application;
    const tp_timeline *timeline = &application->timeline;
    for (int i = 0; i < tp_min(application->device_count, MOST_DEVICES); i++)
        put_device(page, &application->devices[i]);
    if (application->device_count > MOST_DEVICES) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_page_words(
            page, TP_TONE_FAINT, "and %s; --format json lists all",
            tp_plural_label(application->device_count - MOST_DEVICES, "more device").text);
    }
    if (timeline->trace) {
        tp_page_row(page, TP_TONE_STRONG, "Trace");
        tp_page_words(page, TP_TONE_PLAIN, "%s on %s, over %s",
                      tp_plural_label(timeline->trace->event_count, "event").text,
                      tp_plural_label(timeline->thread_count, "track").text,
                      time_label(page, timeline->duration_ns).text);
    }
    const bool one_kernel = profile->run_count == 1 && (profile->runs[0].duration.samples > 0 ||
                                                        profile->runs[0].metrics.count > 0);
    if (!one_kernel)
        put_bounds(page, profile, &totals->work[TP_WORK_COMPUTE]);
    put_operators(page, totals);
    tp_text_put_ranges(page, timeline, timeline->duration_ns > 0 ? "Other span" : "Host call");
    if (one_kernel) {
        tp_page_blank_line(page);
        tp_page_words(page, TP_TONE_STRONG, "%s", tp_run_label(profile->runs).text);
        tp_text_put_body(page, profile->runs);
    } else {
        put_cases(page, profile, &totals->work[TP_WORK_COMPUTE]);
    }
    tp_page_end_line(page);
}
