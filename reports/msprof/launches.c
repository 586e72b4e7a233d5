/* Tables with a row for each launch. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/csv_figures.h"
#include "reports/label.h"
#include "reports/msprof/tables.h"

/* No task is longer, and no sum of a start and such a length overflows. */
#define LONGEST_TASK_NS (INT64_C(1) << 50)

enum { OP, START, DURATION, STEP, STREAM, TASK_ID, BLOCKS, CASE, SOURCE, TARGET, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {
    [OP] = "operator|OP Type|Type",
    [START] = ("Task Start Time(us)|Start Time(us)|task_start(us)|Task Start Time(ns)|"
               "Task Start Time"),
    [DURATION] = "Task Duration(us)|Duration(us)|task_time(us)",
    [STEP] = "Step Id|Infer ID",
    [STREAM] = "Stream ID",
    [TASK_ID] = "Task ID",
    [BLOCKS] = "Block Num|Block Dim",
    [CASE] = "case",
    [SOURCE] = "source",
    [TARGET] = "target",
};

static const char *const operation_names[] = {"aic_cube_fops",   "aic_vector_fops", "aiv_cube_fops",
                                              "aiv_vector_fops", "cube_fops",       "vector_fops",
                                              "operations"};

typedef struct {
    int fields[FIELD_COUNT], texts[TP_TASK_TEXT_COUNT];
    int times[TP_CORE_KIND_COUNT], ratios[TP_CORE_KIND_COUNT][TP_PIPE_COUNT];
    int operations[TP_COUNT(operation_names)];
    tp_device_column device;
    int start_unit_ns; /* 0 until the first row tells. */
    bool ours;
} columns;

typedef struct {
    int64_t least, most;
} extent;

typedef struct {
    tp_cases *cases;
    bool only_waits, only_looking;
    int64_t from_ns, to_ns; /* The time range, on the capture's clock. */
    extent devices, steps;  /* Of all rows. */
    extent starts;          /* Of the rows of the selected device and step. */
    int64_t skipped, first_skipped_line;
    bool dropped_shapes;
} reading;

static void widen(extent *e, int64_t value)
{
    if (value >= 0)
        *e = (extent){e->least < 0 ? value : tp_min(e->least, value), tp_max(e->most, value)};
}

static columns find_columns(tp_sheet *sheet)
{
    columns c = {.device = tp_sheet_device_column(sheet), .ours = tp_sheet_states_figures(sheet)};
    for (int field = 0; field < FIELD_COUNT; field++)
        c.fields[field] = tp_sheet_column(sheet, field_names[field]);
    for (tp_task_text text = 0; text < TP_TASK_TEXT_COUNT; text++)
        c.texts[text] = tp_sheet_column(sheet, tp_task_columns[text]);
    for (int i = 0; i < TP_COUNT(operation_names); i++)
        c.operations[i] = tp_sheet_column(sheet, operation_names[i]);
    for (tp_core_kind kind = 0; kind < TP_CORE_KIND_COUNT; kind++) {
        c.times[kind] = tp_sheet_column(sheet, tp_core_columns[kind].time);
        for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
            const char *prefix = tp_core_columns[kind].prefix, *stem = tp_pipe_columns[pipe];
            tp_label names;
            TP_TEXT_SET(names.text, "%s%s_ratio|%s%s_exe_ratio", prefix, stem, prefix, stem);
            c.ratios[kind][pipe] = tp_sheet_column(sheet, names.text);
        }
    }
    const tp_selection *selection = &sheet->options->selection;
    if (selection->by_step && c.fields[STEP] < 0)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "it has no Step Id column: select by --time-range instead of --step");
    if (selection->by_time && c.fields[START] < 0)
        tp_sheet_refuse_times(sheet);
    return c;
}

/* The oldest tables give no unit. A date in microseconds has 16 digits, and in nanoseconds 19. */
static int start_unit_ns(tp_sheet *sheet, const reading *r, int column)
{
    const char *heading = tp_sheet_heading(sheet, column);
    if (strchr(heading, '('))
        return strcasestr(heading, "(ns)") ? 1 : 1000;
    const double start = tp_sheet_real(sheet, column);
    if (start < 1e15 && !r->only_looking)
        tp_open_warn(sheet->options, "'%.300s' gives start times no unit: taking microseconds",
                     sheet->path);
    return start >= 4e15 ? 1 : 1000;
}

static tp_launch_row read_launch(tp_sheet *sheet, reading *r, columns *c)
{
    const int start = c->fields[START];
    if (c->start_unit_ns == 0 && tp_sheet_text(sheet, start))
        c->start_unit_ns = start_unit_ns(sheet, r, start);
    const int64_t stream = tp_sheet_integer(sheet, c->fields[STREAM]);
    const tp_launch_row launch = {
        .start_ns = tp_sheet_time_ns(sheet, start, c->start_unit_ns),
        .duration_ns = tp_sheet_time_ns(sheet, c->fields[DURATION], 1000),
        .task_id = tp_sheet_integer(sheet, c->fields[TASK_ID]),
        .step = tp_sheet_integer(sheet, c->fields[STEP]),
        .device = tp_sheet_device(sheet, c->device),
        .stream = stream > INT32_MAX ? -1 : (int32_t)stream,
    };
    if (launch.duration_ns > LONGEST_TASK_NS)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "a task of %.40s us cannot be: correct it, or give N/A",
                        tp_sheet_text(sheet, c->fields[DURATION]));
    if (r->cases->lacks_starts || !tp_sheet_lost_digits(sheet, start))
        return launch;
    r->cases->lacks_starts = true;
    if (sheet->options->selection.by_time)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "a spreadsheet has rounded the start time to %.40s: leave out "
                        "--time-range, or use msprof's own file",
                        tp_sheet_text(sheet, start));
    else
        tp_open_warn(sheet->options,
                     "a spreadsheet has rounded the start times in '%.300s', as in %.40s: the "
                     "totals hold, but a timeline needs msprof's own file",
                     sheet->path, tp_sheet_text(sheet, start));
    return launch;
}

static bool is_selected(reading *r, const tp_launch_row *launch)
{
    const tp_selection *selection = &r->cases->options->selection;
    widen(&r->devices, launch->device);
    widen(&r->steps, launch->step);
    if ((selection->by_device && launch->device != selection->device) ||
        (selection->by_step && launch->step != selection->step))
        return false;
    widen(&r->starts, launch->start_ns);
    return !r->only_looking &&
           (!selection->by_time || (launch->start_ns >= r->from_ns && launch->start_ns < r->to_ns));
}

/* Shapes are quoted twice, so one pair of quotes is left. It is cut off in the row itself. */
static const char *unquoted(const char *text)
{
    const size_t length = text ? strlen(text) : 0;
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    ((char *)text)[length - 1] = '\0';
    return text + 1;
}

/* With no type, as at level 0, the name stands in. "hcom_allReduce__445_2" numbers each launch. */
static tp_label communication_type(const char *name)
{
    tp_label type = {""};
    const char *numbers = name && strncmp(name, "hcom_", 5) == 0 ? strstr(name, "__") : NULL;
    if (numbers)
        TP_TEXT_SET(type.text, "%.*s", (int)(numbers + 1 - name), name);
    return type;
}

static void describe(tp_sheet *sheet, const columns *c, const char *const *texts, tp_run *run)
{
    for (tp_task_text text = 0; text < TP_TASK_TEXT_COUNT; text++)
        run->task.texts[text] = tp_sheet_keep(sheet, texts[text]);
    run->task.work = tp_imported_work(run->op, texts[TP_TASK_CORE]);
    tp_imported_set_tensors(run);
    tp_imported_set_blocks(run, tp_sheet_integer(sheet, c->fields[BLOCKS]));
    for (int i = 0; i < TP_COUNT(c->operations); i++)
        run->task.operations += fmax(0, tp_sheet_real(sheet, c->operations[i]));
    if (c->ours && tp_sheet_text(sheet, c->fields[TARGET]))
        TP_TEXT_SET(run->target, "%s", tp_sheet_text(sheet, c->fields[TARGET]));
}

/* A run keeps one name. In a graph each node has its own, and the first must not pass for all. */
static void note_name(tp_sheet *sheet, const char *name, tp_run *run, tp_case_sums *sums)
{
    char **kept = &run->task.texts[TP_TASK_NAME], *marked;
    if (sums->names_differ || !name || !*kept || strcmp(name, *kept) == 0)
        return;
    sums->names_differ = true;
    if (asprintf(&marked, "%s (and others)", *kept) < 0) {
        tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
        return;
    }
    free(*kept);
    *kept = marked;
}

static int find_run(tp_sheet *sheet, reading *r, const columns *c, const char *op,
                    const char **texts, bool stated)
{
    enum { UNSHAPED_PARTS = 2 };
    tp_cases *cases = r->cases;
    const char *number = c->ours ? tp_sheet_text(sheet, c->fields[CASE]) : NULL;
    const char *key[] = {op,
                         texts[TP_TASK_CORE],
                         texts[TP_TASK_INPUT_SHAPES],
                         texts[TP_TASK_INPUT_TYPES],
                         texts[TP_TASK_OUTPUT_SHAPES],
                         texts[TP_TASK_OUTPUT_TYPES]};
    const int64_t known = cases->profile->run_count;
    const bool is_full = known >= TP_MOST_SHAPED_CASES && !number;
    int run;
    sheet->status = tp_cases_find(cases, number ? &number : key, number ? 1 : TP_COUNT(key),
                                  is_full ? NULL : op, &run, sheet->err);
    if (sheet->status == TP_OK && run < 0) {
        r->dropped_shapes = true;
        for (tp_task_text text = TP_TASK_INPUT_SHAPES; text < TP_TASK_TEXT_COUNT; text++)
            texts[text] = NULL;
        sheet->status = tp_cases_find(cases, key, UNSHAPED_PARTS, op, &run, sheet->err);
    }
    if (sheet->status != TP_OK)
        return -1;
    if (run < known) {
        note_name(sheet, texts[TP_TASK_NAME], &cases->profile->runs[run], &cases->sums[run]);
        return run;
    }
    describe(sheet, c, texts, &cases->profile->runs[run]);
    cases->sums[run].stated = stated;
    if (stated)
        tp_csv_take_figures(sheet, &cases->profile->runs[run]);
    return run;
}

/* A kind of core that took no part shows zeros. With --task-time=l0 only its time does. */
static bool read_use(tp_sheet *sheet, const columns *c, tp_core_kind kind, tp_core_use *use)
{
    *use = (tp_core_use){.time_us = fmax(0, tp_sheet_real(sheet, c->times[kind]))};
    double most = 0;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        const double ratio = tp_sheet_real(sheet, c->ratios[kind][pipe]);
        if (ratio >= 0) {
            use->ratios[pipe] = ratio;
            use->counted_pipes |= 1U << pipe;
            most = fmax(most, ratio);
        }
    }
    if (most == 0)
        use->counted_pipes = 0;
    return most > 0 || (use->time_us > 0 && kind != TP_CORE_UNSPLIT);
}

static void read_counters(tp_sheet *sheet, const columns *c, tp_cases *cases,
                          const tp_launch_row *launch)
{
    tp_core_use uses[TP_CORE_KIND_COUNT];
    bool worked[TP_CORE_KIND_COUNT];
    for (tp_core_kind kind = 0; kind < TP_CORE_KIND_COUNT; kind++)
        worked[kind] = read_use(sheet, c, kind, &uses[kind]);
    const bool unsplit = worked[TP_CORE_UNSPLIT] && !uses[TP_CORE_CUBE].counted_pipes &&
                         !uses[TP_CORE_VECTOR].counted_pipes;
    for (tp_core_kind kind = 0; kind < TP_CORE_KIND_COUNT; kind++)
        if (worked[kind] && unsplit == (kind == TP_CORE_UNSPLIT))
            tp_cases_add_use(cases, launch, kind, &uses[kind]);
}

static void read_row(tp_sheet *sheet, reading *r, columns *c)
{
    const char *texts[TP_TASK_TEXT_COUNT];
    for (tp_task_text text = 0; text < TP_TASK_TEXT_COUNT; text++)
        texts[text] = unquoted(tp_sheet_text(sheet, c->texts[text]));
    const tp_label renamed = communication_type(texts[TP_TASK_NAME]);
    const char *op = tp_sheet_text(sheet, c->fields[OP]);
    op = op ? op : renamed.text[0] ? renamed.text : texts[TP_TASK_NAME];
    op = op ? op : texts[TP_TASK_CORE];
    if (r->only_waits && !(texts[TP_TASK_CORE] && strcasestr(texts[TP_TASK_CORE], "WAIT")))
        return;
    /* Such as a sum, or a note, that was typed in under the table. */
    const bool is_stray =
        !op || (!c->ours && !(tp_sheet_text(sheet, c->fields[DURATION]) &&
                              (c->fields[START] < 0 || tp_sheet_text(sheet, c->fields[START]))));
    if (is_stray) {
        if (r->skipped++ == 0)
            r->first_skipped_line = sheet->line;
        return;
    }
    tp_launch_row launch = read_launch(sheet, r, c);
    if (sheet->status != TP_OK || !is_selected(r, &launch))
        return;
    const char *source = tp_sheet_text(sheet, c->fields[SOURCE]);
    const bool is_launch = !c->ours || launch.start_ns >= 0;
    const bool stated = c->ours && !(is_launch && source && strcasecmp(source, "imported") == 0);
    launch.run = find_run(sheet, r, c, op, texts, stated);
    if (!is_launch || sheet->status != TP_OK)
        return;
    r->cases->lacks_starts |= launch.start_ns < 0;
    sheet->status = tp_cases_add_launch(r->cases, &launch, sheet->err);
    if (!stated)
        read_counters(sheet, c, r->cases, &launch);
}

static tp_status read_files(const tp_file_list *files, reading *r, tp_error *err)
{
    const tp_open_options quiet = {.selection = r->cases->options->selection};
    for (int i = 0; i < files->count; i++) {
        tp_sheet *sheet;
        TP_TRY(tp_sheet_open_known(files->paths[i], r->only_looking ? &quiet : r->cases->options,
                                   &sheet, err));
        columns c = find_columns(sheet);
        r->skipped = 0;
        while (tp_sheet_next(sheet))
            read_row(sheet, r, &c);
        if (r->skipped > 0 && sheet->status == TP_OK)
            tp_open_warn(sheet->options,
                         "'%.300s': left out %s with no name, start or duration, the first at line "
                         "%" PRId64,
                         sheet->path, tp_plural_label(r->skipped, "row").text,
                         r->first_skipped_line);
        TP_TRY(tp_sheet_close(sheet));
    }
    return TP_OK;
}

static void append_extent(tp_error *err, const char *noun, extent e)
{
    if (e.least >= 0 && e.least == e.most)
        tp_text_append(err->message, sizeof err->message, "; its %s is %" PRId64, noun, e.least);
    else if (e.least >= 0)
        tp_text_append(err->message, sizeof err->message, "; its %ss are %" PRId64 " to %" PRId64,
                       noun, e.least, e.most);
}

static tp_status refuse_selection(const reading *r, tp_error *err)
{
    tp_error_set(err, "no launch of the capture is in the selection");
    if (err) {
        append_extent(err, "device", r->devices);
        append_extent(err, "step", r->steps);
    }
    if (err && r->starts.least >= 0)
        tp_text_append(err->message, sizeof err->message, "; launches start from 0 to %s",
                       tp_time_label((double)(r->starts.most - r->starts.least), false).text);
    return TP_ERR_INPUT;
}

static bool has_waits(const tp_cases *cases)
{
    for (int i = 0; i < cases->device_count; i++)
        if (cases->devices[i].work[TP_WORK_WAIT].count > 0)
            return true;
    return false;
}

tp_status tp_tables_read_launches(const tp_file_list *files, const tp_file_list *waits,
                                  tp_cases *cases, tp_error *err)
{
    const tp_selection *selection = &cases->options->selection;
    reading r = {.cases = cases,
                 .from_ns = selection->from_ns,
                 .to_ns = selection->to_ns,
                 .devices = {-1, -1},
                 .steps = {-1, -1},
                 .starts = {-1, -1}};
    if (selection->by_time && !tp_selection_has_dates(selection)) {
        r.only_looking = true;
        TP_TRY(read_files(files, &r, err));
        r.only_looking = false;
        r.from_ns += r.starts.least;
        r.to_ns = r.to_ns == INT64_MAX ? r.to_ns : r.to_ns + r.starts.least;
    }
    TP_TRY(read_files(files, &r, err));
    if (cases->profile->run_count == 0)
        return tp_selection_is_all(selection) ? TP_OK : refuse_selection(&r, err);
    if (r.dropped_shapes)
        tp_open_warn(cases->options,
                     "past %s distinct cases, each operator's further shapes share one run; "
                     "--step or --time-range tells them apart",
                     tp_count_label(TP_MOST_SHAPED_CASES).text);
    r.only_waits = true;
    /* task_time has no steps. */
    return selection->by_step || has_waits(cases) ? TP_OK : read_files(waits, &r, err);
}
