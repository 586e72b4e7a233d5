/* An application's tables, as msprof's op_summary and op_statistic. */
#include <stdlib.h>

#include "reports/csv.h"
#include "reports/derived.h"
#include "reports/spans.h"

typedef struct {
    const tp_lane *lane;
    const tp_span *span;
    int64_t start_ns;
} launch;

static int by_start(const void *left, const void *right)
{
    const launch *a = left, *b = right;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->span > b->span) - (a->span < b->span);
}

/* NULL when out of memory. */
static launch *list_launches(const tp_timeline *timeline, int64_t count)
{
    launch *launches = calloc((size_t)count + 1, sizeof *launches), *next = launches;
    if (!launches)
        return NULL;
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        for (int64_t s = 0; lane->kind == TP_LANE_CALLS && s < lane->span_count; s++)
            *next++ = (launch){lane, &lane->spans[s], lane->spans[s].start_ns};
    }
    qsort(launches, (size_t)count, sizeof *launches, by_start);
    return launches;
}

typedef struct {
    int64_t number;
    const tp_span *span;
    const tp_span_name *name;
    const tp_thread *thread;
    const char *op, *range, *source;
    int stream;
    int64_t wait_ns; /* Negative for a thread's first. */
} launch_cells;

static void put_launch(tp_csv_row *row, const launch_cells *l)
{
    tp_csv_put_number(row, "Task ID", true, (double)l->number);
    tp_csv_put_number(row, "Stream ID", true, l->stream);
    tp_csv_put_text(row, "Op Name", l->name->text);
    tp_csv_put_text(row, "OP Type", l->op);
    tp_csv_put_microseconds(row, "Task Start Time(us)", true, l->span->start_ns);
    tp_csv_put_microseconds(row, "Task Duration(us)", !l->span->unfinished, l->span->busy_ns);
    tp_csv_put_microseconds(row, "Task Wait Time(us)", l->wait_ns >= 0, l->wait_ns);
    tp_csv_put_text(row, "source", l->source);
    tp_csv_put_number(row, "pid", true, (double)l->thread->pid);
    tp_csv_put_number(row, "tid", true, (double)l->thread->tid);
    tp_csv_put_text(row, "range", l->range);
    tp_csv_put_number(row, "case", true, l->name->run + 1);
}

static launch_cells cells_of(const tp_profile *profile, const launch *l, int64_t number)
{
    const tp_timeline *timeline = &profile->application->timeline;
    const tp_span_name *name = &timeline->names[l->span->name];
    const tp_span *range = tp_timeline_range_round(timeline, l->lane, l->span);
    bool follows_an_end = l->span > l->lane->spans && !l->span[-1].unfinished;
    return (launch_cells){.number = number,
                          .span = l->span,
                          .name = name,
                          .thread = &timeline->threads[l->lane->core],
                          .op = profile->runs[name->run].op,
                          .range = range ? timeline->names[range->name].text : NULL,
                          .source = tp_source_names[profile->application->source],
                          .stream = l->lane->core,
                          .wait_ns = follows_an_end ? l->start_ns - l->span[-1].end_ns : -1};
}

/* Most of a row is the same for every launch of its case, so it is formatted once. */
static bool format_ends(const tp_profile *profile, char **ends)
{
    for (int64_t i = 0; i < profile->run_count; i++) {
        size_t length;
        FILE *memory = open_memstream(&ends[i], &length);
        if (!memory)
            return false;
        tp_csv_put_replay(&(tp_csv_row){.out = memory, .cell_count = 1}, &profile->runs[i]);
        fputc('\n', memory);
        if (ferror(memory) | fclose(memory))
            return false;
    }
    return true;
}

static void put_header(FILE *out)
{
    tp_csv_row row = {.out = out, .is_header = true};
    put_launch(&row, &(launch_cells){.span = &(tp_span){0},
                                     .name = &(tp_span_name){.text = ""},
                                     .thread = &(tp_thread){0}});
    tp_csv_put_replay(&row, &(tp_run){0});
    fputc('\n', out);
}

tp_status tp_csv_write_launches(FILE *out, const tp_profile *profile, tp_error *err)
{
    const tp_timeline *timeline = &profile->application->timeline;
    if (tp_timeline_lacks_spans(timeline))
        return tp_fail(err, TP_ERR_INPUT, TP_NO_LAUNCHES);
    const int64_t count = tp_timeline_call_count(timeline);
    launch *launches = list_launches(timeline, count);
    char **ends = calloc((size_t)profile->run_count + 1, sizeof *ends);
    bool ready = launches && ends && format_ends(profile, ends);
    if (ready)
        put_header(out);
    for (int64_t i = 0; ready && i < count && !ferror(out); i++) {
        const launch_cells cells = cells_of(profile, &launches[i], i);
        put_launch(&(tp_csv_row){.out = out}, &cells);
        fputs(ends[cells.name->run], out);
    }
    for (int64_t i = 0; ends && i < profile->run_count; i++)
        free(ends[i]);
    free(ends);
    free(launches);
    return ready ? TP_OK : tp_fail(err, TP_ERR_MEMORY, "out of memory writing the launches");
}

static void put_statistic(FILE *out, bool is_header, const tp_op_total *op, const tp_tally *all,
                          tp_source source)
{
    tp_csv_row row = {.out = out, .is_header = is_header};
    const tp_tally *t = &op->tally;
    const bool timed = t->count > 0;
    tp_csv_put_text(&row, "OP Type", op->op);
    tp_csv_put_number(&row, "Count", true, (double)t->count);
    tp_csv_put_microseconds(&row, "Total Time(us)", timed, t->total_ns);
    tp_csv_put_microseconds(&row, "Min Time(us)", timed, t->min_ns);
    tp_csv_put_microseconds(&row, "Avg Time(us)", timed, tp_tally_mean_ns(t));
    tp_csv_put_microseconds(&row, "Max Time(us)", timed, t->max_ns);
    tp_csv_put_number(&row, "Ratio(%)", timed, 100 * tp_tally_share(t, all));
    tp_csv_put_number(&row, "cases", true, (double)op->case_count);
    tp_csv_put_number(&row, "unfinished", true, (double)t->unfinished);
    tp_csv_put_text(&row, "source", tp_source_names[source]);
    fputc('\n', out);
}

static tp_status write_statistic(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_application *application = report->profile->application;
    if (!application)
        return tp_fail(err, TP_ERR_INPUT,
                       "this profile has no calls to total: `tileprof profile --application` "
                       "records them");
    tp_op_totals totals;
    TP_TRY(tp_application_totals(application, report->profile->runs, &totals, err));
    put_statistic(out, true, &(tp_op_total){0}, &totals.all, application->source);
    for (int i = 0; i < totals.op_count; i++)
        put_statistic(out, false, &totals.ops[i], &totals.all, application->source);
    free(totals.ops);
    return TP_OK;
}

const tp_format tp_op_statistic_format = {
    .name = "op_statistic", .ending = "op_statistic.csv", .write = write_statistic};
