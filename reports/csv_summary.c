/* op_summary: a row for each launch where there are launches, and else one for each run. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/csv_figures.h"
#include "reports/derived.h"
#include "reports/spans.h"

/* What the row lacks is -1. */
typedef struct {
    int64_t device, task_id, stream, start_ns, duration_ns, wait_ns, step, pid, tid;
    const char *name, *range;
} launch_cells;

static const launch_cells no_launch = {-1, -1, -1, -1, -1, -1, -1, -1, -1, NULL, NULL};

typedef struct {
    const tp_profile *profile;
    unsigned pipes;
    bool of_launches, of_replays;
} layout;

static void put_id(tp_csv_row *row, const char *column, int64_t id)
{
    tp_csv_put_number(row, column, id >= 0, (double)id);
}

static void put_start(tp_csv_row *row, const layout *table, const launch_cells *l,
                      const tp_run *run)
{
    put_id(row, "Device_id", l->device);
    put_id(row, "Model ID", -1);
    put_id(row, "Task ID", l->task_id);
    put_id(row, "Stream ID", l->stream);
    tp_csv_put_text(row, "Op Name", l->name);
    tp_csv_put_text(row, "OP Type", run->op);
    tp_csv_put_text(row, "OP State", NULL);
    tp_csv_put_text(row, "Task Type", tp_task_core_name(&run->task));
    tp_csv_put_microseconds(row, "Task Start Time(us)", l->start_ns >= 0, l->start_ns);
    if (table->of_launches)
        tp_csv_put_microseconds(row, "Task Duration(us)", l->duration_ns >= 0, l->duration_ns);
    else
        tp_csv_put_exact(row, "Task Duration(us)",
                         run->duration.samples > 0 ? run->duration.median_us : NAN);
    tp_csv_put_microseconds(row, "Task Wait Time(us)", l->wait_ns >= 0, l->wait_ns);
}

static void put_counters(tp_csv_row *row, const tp_run *run, tp_core_kind kind, unsigned pipes)
{
    static const tp_pipe order[TP_PIPE_COUNT] = {TP_PIPE_CUBE,   TP_PIPE_VECTOR, TP_PIPE_SCALAR,
                                                 TP_PIPE_MTE1,   TP_PIPE_MTE2,   TP_PIPE_MTE3,
                                                 TP_PIPE_FIXPIPE};
    const tp_core_column *core = &tp_core_columns[kind];
    const tp_core_use use = tp_csv_core_use(run, kind);
    const double time_us = use.time_us > 0 ? use.time_us : NAN;
    tp_csv_put_exact(row, core->time, time_us);
    for (const tp_pipe *pipe = order; pipe < order + TP_PIPE_COUNT; pipe++) {
        const double ratio = use.counted_pipes >> *pipe & 1 ? use.ratios[*pipe] : NAN;
        tp_label time_column = {""}, ratio_column = {""};
        if (!((pipes & core->pipes) >> *pipe & 1))
            continue;
        if (row->is_header) {
            TP_TEXT_SET(time_column.text, "%s%s_time(us)", core->prefix, tp_pipe_columns[*pipe]);
            TP_TEXT_SET(ratio_column.text, "%s%s_ratio", core->prefix, tp_pipe_columns[*pipe]);
        }
        tp_csv_put_number(row, time_column.text, !isnan(ratio * time_us), ratio * time_us);
        tp_csv_put_exact(row, ratio_column.text, ratio);
    }
}

/* What all launches of a run share. */
static void put_run(tp_csv_row *row, const layout *table, const tp_run *run, int64_t index)
{
    tp_csv_put_text(row, "Block Num", tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM)));
    tp_csv_put_text(row, "Mix Block Num", NULL);
    tp_csv_put_text(row, "HF32 Eligible", NULL);
    tp_csv_put_tensors(row, run);
    tp_csv_put_text(row, "Context ID", NULL);
    put_counters(row, run, TP_CORE_CUBE, table->pipes);
    put_counters(row, run, TP_CORE_VECTOR, table->pipes);
    put_id(row, "case", index + 1);
    row->is_brief = table->of_launches && !table->of_replays;
    tp_csv_put_figures(row, run, table->pipes);
    if (!table->of_replays)
        return;
    tp_csv_put_text(row, "replayed_on", run->check.outcome != TP_UNCHECKED ? TP_REPLAY_DATA : NULL);
    tp_csv_put_exact(row, "replay_duration(us)",
                     run->duration.samples > 0 ? run->duration.median_us : NAN);
}

static void put_end(tp_csv_row *row, const layout *table, const launch_cells *l)
{
    if (table->of_replays) {
        put_id(row, "pid", l->pid);
        put_id(row, "tid", l->tid);
        tp_csv_put_text(row, "range", l->range);
    } else if (table->of_launches) {
        put_id(row, "Step Id", l->step);
    }
    tp_csv_end_row(row);
}

static void put_whole_row(tp_csv_row row, const layout *table, const tp_run *run, int64_t index)
{
    const tp_label name = tp_csv_op_name(run);
    launch_cells cells = no_launch;
    cells.name = name.text;
    put_start(&row, table, &cells, run);
    put_run(&row, table, run, index);
    put_end(&row, table, &cells);
}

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
static launch *list_launches(const tp_timeline *timeline, int64_t *count)
{
    launch *launches = calloc((size_t)tp_timeline_call_count(timeline) + 1, sizeof *launches);
    *count = 0;
    if (!launches)
        return NULL;
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        for (int64_t s = 0; lane->kind == TP_LANE_CALLS && s < lane->span_count; s++)
            if (timeline->names[lane->spans[s].name].run >= 0)
                launches[(*count)++] = (launch){lane, &lane->spans[s], lane->spans[s].start_ns};
    }
    qsort(launches, (size_t)*count, sizeof *launches, by_start);
    return launches;
}

static launch_cells cells_of(const tp_profile *profile, const launch *l, int64_t number)
{
    const tp_timeline *timeline = &profile->application->timeline;
    const tp_span *span = l->span, *range = tp_timeline_range_round(timeline, l->lane, span);
    const tp_span_name *name = &timeline->names[span->name];
    const tp_thread *thread = &timeline->threads[l->lane->core];
    const bool on_stream = thread->role == TP_THREAD_STREAM;
    const bool from_table = on_stream && !timeline->trace;
    const bool follows_an_end = span > l->lane->spans && !span[-1].unfinished;
    const char *own_name = profile->runs[name->run].task.texts[TP_TASK_NAME];
    return (launch_cells){.device = tp_csv_device_of(timeline, l->lane),
                          .task_id = from_table ? span->block : number,
                          .stream = !on_stream                    ? l->lane->core
                                    : thread->tid == TP_NO_STREAM ? -1
                                                                  : thread->tid,
                          .start_ns = profile->application->origin_ns + span->start_ns,
                          .duration_ns = span->unfinished ? -1 : span->end_ns - span->start_ns,
                          .wait_ns = follows_an_end ? l->start_ns - span[-1].end_ns : -1,
                          .step = from_table ? span->tile : -1,
                          .pid = on_stream ? -1 : thread->pid,
                          .tid = on_stream ? -1 : thread->tid,
                          .name = from_table && own_name ? own_name : name->text,
                          .range = range ? timeline->names[range->name].text : NULL};
}

/* Most of a row is the same for every launch of its run, so it is formatted once. */
static bool format_middles(const layout *table, char **middles)
{
    for (int64_t i = 0; i < table->profile->run_count; i++) {
        size_t length;
        FILE *memory = open_memstream(&middles[i], &length);
        if (!memory)
            return false;
        put_run(&(tp_csv_row){.out = memory, .cell_count = 1}, table, &table->profile->runs[i], i);
        if (ferror(memory) | fclose(memory))
            return false;
    }
    return true;
}

static tp_status put_launches(FILE *out, const layout *table, tp_error *err)
{
    const tp_profile *profile = table->profile;
    const tp_timeline *timeline = &profile->application->timeline;
    int64_t count;
    launch *launches = list_launches(timeline, &count);
    char **middles = calloc((size_t)profile->run_count + 1, sizeof *middles);
    const bool ready = launches && middles && format_middles(table, middles);
    for (int64_t i = 0; ready && i < count && !ferror(out); i++) {
        const launch_cells cells = cells_of(profile, &launches[i], i);
        const int run = timeline->names[launches[i].span->name].run;
        tp_csv_row row = {.out = out};
        put_start(&row, table, &cells, &profile->runs[run]);
        fputs(middles[run], out);
        put_end(&row, table, &cells);
    }
    for (int64_t i = 0; middles && i < profile->run_count; i++)
        free(middles[i]);
    free(middles);
    free(launches);
    return ready ? TP_OK : tp_fail(err, TP_ERR_MEMORY, "out of memory writing the launches");
}

static tp_status write_summary(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    const tp_application *application = profile->application;
    layout table = {.profile = profile, .pipes = tp_csv_pipes_of(profile)};
    if (application) {
        const tp_timeline *timeline = &application->timeline;
        const bool merged = tp_timeline_lacks_spans(timeline);
        const bool was_read = tp_application_was_read(application);
        if (merged && !was_read)
            return tp_fail(err, TP_ERR_INPUT, TP_NO_LAUNCHES);
        /* A simulation's one run has figures that no row of a launch could give back. */
        table.of_launches = !was_read || (!merged && timeline->lane_count > 0 &&
                                          !(timeline->trace && timeline->trace->simulated));
        table.of_replays = table.of_launches && application->source != TP_IMPORTED;
    }
    put_whole_row((tp_csv_row){.out = out, .is_header = true}, &table, &(tp_run){0}, 0);
    if (table.of_launches)
        return put_launches(out, &table, err);
    for (int64_t i = 0; i < profile->run_count; i++)
        if (profile->runs[i].task.unlisted_launches == 0)
            put_whole_row((tp_csv_row){.out = out}, &table, &profile->runs[i], i);
    return TP_OK;
}

const tp_format tp_csv_format = {.name = "csv", .ending = ".csv", .write = write_summary};
