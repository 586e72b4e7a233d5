/* op_statistic: the totals of op_summary's rows for each device, operator and kind of core. As in
 * msprof's, there is only compute. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/csv.h"
#include "reports/derived.h"

typedef struct {
    const tp_run *run;
    int64_t case_count;
    tp_tally tally;
} total;

static int by_operator(const void *left, const void *right)
{
    const tp_run *a = ((const total *)left)->run, *b = ((const total *)right)->run;
    const int order = strcmp(a->op, b->op);
    return order ? order
                 : strcmp(a->task.texts[TP_TASK_CORE] ?: "", b->task.texts[TP_TASK_CORE] ?: "");
}

static int by_time(const void *left, const void *right)
{
    const int64_t a = ((const total *)left)->tally.total_ns;
    const int64_t b = ((const total *)right)->tally.total_ns;
    return a != b ? (a < b) - (a > b) : by_operator(left, right);
}

static void put_row(tp_csv_row row, int64_t device, const total *op, const tp_tally *all)
{
    const tp_tally *t = &op->tally;
    const bool timed = t->count > 0;
    tp_csv_put_number(&row, "Device_id", device >= 0, (double)device);
    tp_csv_put_text(&row, "OP Type", op->run->op);
    tp_csv_put_text(&row, "Core Type", op->run->task.texts[TP_TASK_CORE]);
    tp_csv_put_number(&row, "Count", true, (double)t->count);
    tp_csv_put_microseconds(&row, "Total Time(us)", timed, t->total_ns);
    tp_csv_put_microseconds(&row, "Min Time(us)", timed, t->min_ns);
    tp_csv_put_microseconds(&row, "Avg Time(us)", timed, tp_tally_mean_ns(t));
    tp_csv_put_microseconds(&row, "Max Time(us)", timed, t->max_ns);
    tp_csv_put_number(&row, "Ratio(%)", timed, 100 * tp_tally_share(t, all));
    tp_csv_put_number(&row, "cases", true, (double)op->case_count);
    tp_csv_put_number(&row, "unfinished", true, (double)t->unfinished);
    tp_csv_put_text(&row, "source", tp_source_names[op->run->source]);
    tp_csv_put_text(&row, "target", op->run->target);
    tp_csv_end_row(&row);
}

/* `totals` has each run's tally, and is left cleared. */
static void put_device(FILE *out, const tp_profile *profile, int64_t device, total *totals)
{
    size_t used = 0, count = 0;
    tp_tally all = {0};
    for (int64_t i = 0; i < profile->run_count; i++) {
        const tp_tally tally = totals[i].tally;
        if (profile->runs[i].task.work == TP_WORK_COMPUTE && (tally.count || tally.unfinished))
            totals[used++] = (total){.run = &profile->runs[i], .case_count = 1, .tally = tally};
    }
    qsort(totals, used, sizeof *totals, by_operator);
    for (size_t i = 0; i < used; i++) {
        tp_tally_add(&all, &totals[i].tally);
        if (count == 0 || by_operator(&totals[count - 1], &totals[i]) != 0) {
            totals[count++] = totals[i];
            continue;
        }
        totals[count - 1].case_count++;
        tp_tally_add(&totals[count - 1].tally, &totals[i].tally);
    }
    qsort(totals, count, sizeof *totals, by_time);
    for (size_t i = 0; i < count; i++)
        put_row((tp_csv_row){.out = out}, device, &totals[i], &all);
    memset(totals, 0, (size_t)profile->run_count * sizeof *totals);
}

static void tally_device(const tp_timeline *timeline, int64_t device, total *totals)
{
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        if (lane->kind != TP_LANE_CALLS || tp_csv_device_of(timeline, lane) != device)
            continue;
        for (const tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++) {
            const tp_tally tally = tp_tally_of(span);
            if (timeline->names[span->name].run >= 0)
                tp_tally_add(&totals[timeline->names[span->name].run].tally, &tally);
        }
    }
}

static void tally_all(const tp_profile *profile, total *totals)
{
    const tp_timeline *timeline = profile->application ? &profile->application->timeline : NULL;
    for (int i = 0; timeline && i < timeline->name_count; i++)
        if (timeline->names[i].run >= 0)
            tp_tally_add(&totals[timeline->names[i].run].tally, &timeline->names[i].tally);
    for (int64_t i = 0; !timeline && i < profile->run_count; i++) {
        const tp_duration *duration = &profile->runs[i].duration;
        const double median_ns = fmin(fmax(0, duration->median_us * 1e3), 0x1p62);
        if (duration->samples > 0)
            totals[i].tally = tp_tally_of(&(tp_span){.end_ns = llround(median_ns)});
    }
}

static tp_status write_statistic(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    const tp_application *application = profile->application;
    total *totals = calloc((size_t)profile->run_count + 1, sizeof *totals);
    if (!totals)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the operators' totals");
    put_row((tp_csv_row){.out = out, .is_header = true}, 0, &(total){.run = &(tp_run){.op = ""}},
            &(tp_tally){0});
    const int device_count = application ? application->device_count : 0;
    const bool by_device = device_count > 1 && application->timeline.lane_count > 0 &&
                           !tp_timeline_lacks_spans(&application->timeline);
    for (int i = 0; by_device && i < device_count; i++) {
        tally_device(&application->timeline, application->devices[i].id, totals);
        put_device(out, profile, application->devices[i].id, totals);
    }
    if (!by_device) {
        tally_all(profile, totals);
        put_device(out, profile, device_count == 1 ? application->devices[0].id : -1, totals);
    }
    free(totals);
    return TP_OK;
}

const tp_format tp_op_statistic_format = {
    .name = "op_statistic", .ending = "op_statistic.csv", .write = write_statistic};
