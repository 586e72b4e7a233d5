#include "reports/csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"
#include "reports/csv_figures.h"
#include "reports/folder.h"
#include "reports/unicode.h"

static void put_escaped(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', out);
        putc_unlocked(*text, out);
    }
}

/* For text of our own. */
static void put_cell(tp_csv_row *r, const char *column, const char *text)
{
    if (r->cell_count++)
        putc_unlocked(',', r->out);
    fputs_unlocked(r->is_header ? column : text ? text : r->of_msprof_op ? "NA" : "N/A", r->out);
}

/* An apostrophe in front keeps a spreadsheet from taking the text as a formula. */
static void put_text(tp_csv_row *r, const char *column, const char *text, const char *quote)
{
    text = r->is_header ? column : text;
    quote = r->is_header ? "" : quote;
    const bool is_missing = !text || !(text[0] || quote[0]);
    const bool quoted = !is_missing && (quote[0] || strpbrk(text, ",;\""));
    put_cell(r, quoted ? "\"" : "", is_missing ? NULL : quoted ? "\"" : "");
    if (is_missing)
        return;
    put_escaped(r->out, quote);
    if (!quote[0] && strspn(text + strspn(text, " "), "=+-@") > 0)
        putc_unlocked('\'', r->out);
    for (const char *start = text; *text; start = text) {
        const wchar_t character = tp_unicode_next(&text);
        if (character == L'?' || character == L'"')
            put_escaped(r->out, character == L'?' ? "?" : "\"");
        else
            fwrite_unlocked(start, 1, (size_t)(text - start), r->out);
    }
    put_escaped(r->out, quote);
    if (quoted)
        putc_unlocked('"', r->out);
}

void tp_csv_put_text(tp_csv_row *r, const char *column, const char *text)
{
    put_text(r, column, text, "");
}

static bool is_whole(double value)
{
    return value >= 0 && value < 0x1p53 && value == (double)(int64_t)value;
}

void tp_csv_put_number(tp_csv_row *r, const char *column, bool known, double value)
{
    tp_label label;
    /* The same digits, several times sooner, which tells over millions of rows. */
    if (known && is_whole(value))
        TP_TEXT_SET(label.text, "%" PRId64, (int64_t)value);
    else if (known)
        TP_TEXT_SET(label.text, "%.*g", value >= 1e6 ? 15 : 6, value);
    put_cell(r, column, known ? label.text : NULL);
}

void tp_csv_put_exact(tp_csv_row *r, const char *column, double value)
{
    if (!isfinite(value) || is_whole(value)) {
        tp_csv_put_number(r, column, isfinite(value), value);
        return;
    }
    tp_label label;
    double back;
    TP_TEXT_SET(label.text, "%.15g", value);
    if (!tp_text_to_real(label.text, &back) || back != value)
        TP_TEXT_SET(label.text, "%.17g", value);
    put_cell(r, column, label.text);
}

void tp_csv_put_figure(tp_csv_row *r, const char *column, const tp_figure *figure)
{
    tp_csv_put_exact(r, column, figure->known ? figure->value : NAN);
}

void tp_csv_put_microseconds(tp_csv_row *r, const char *column, bool known, int64_t time_ns)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%" PRId64 ".%03" PRId64, time_ns / 1000, time_ns % 1000);
    put_cell(r, column, known ? label.text : NULL);
}

void tp_csv_end_row(tp_csv_row *r)
{
    fputs_unlocked(r->of_msprof_op ? ",\n" : "\n", r->out);
}

tp_label tp_csv_op_name(const tp_run *run)
{
    tp_label name;
    if (!run->task.texts[TP_TASK_NAME])
        return tp_run_label(run);
    TP_TEXT_SET(name.text, "%s", run->task.texts[TP_TASK_NAME]);
    return name;
}

static tp_label msprof_dtype(tp_dtype dtype)
{
    static const char *const irregular[TP_DTYPE_COUNT] = {[TP_UNDEFINED] = "DT_UNDEFINED",
                                                          [TP_FLOAT32] = "FLOAT",
                                                          [TP_BFLOAT16] = "DT_BF16",
                                                          [TP_FLOAT64] = "DOUBLE"};
    tp_label label;
    TP_TEXT_SET(label.text, "%s", irregular[dtype] ? irregular[dtype] : tp_dtype_name(dtype));
    for (char *c = label.text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return label;
}

static void put_tensors(tp_csv_row *r, const tp_run *run, tp_task_text first,
                        const tp_tensor *tensors, int count)
{
    enum { LONGEST_CELL = 2048 }; /* Eight tensors of rank 8. */
    char shapes[LONGEST_CELL], dtypes[LONGEST_CELL], layouts[LONGEST_CELL];
    char *const *given = &run->task.texts[first];
    shapes[0] = dtypes[0] = layouts[0] = '\0';
    for (int i = 0; i < count && !given[0]; i++) {
        const tp_tensor *t = &tensors[i];
        const char *separator = i ? ";" : "";
        bool absent = t->dtype == TP_UNDEFINED;
        tp_text_append(shapes, sizeof shapes, "%s", separator);
        for (int d = 0; d < t->rank && !absent; d++)
            tp_text_append(shapes, sizeof shapes, "%s%" PRId64, d ? "," : "", t->shape[d]);
        tp_text_append(dtypes, sizeof dtypes, "%s%s", separator, msprof_dtype(t->dtype).text);
        tp_text_append(layouts, sizeof layouts, "%s%s", separator,
                       absent ? "NULL" : tp_layout_name(t->layout));
    }
    /* Shapes carry quotes of their own, as msprof's do: 1,024 must not become a number. */
    put_text(r, tp_task_columns[first], given[0] ? given[0] : count ? shapes : NULL, "\"");
    tp_csv_put_text(r, tp_task_columns[first + 1], given[1] ? given[1] : dtypes);
    tp_csv_put_text(r, tp_task_columns[first + 2], given[2] ? given[2] : layouts);
}

void tp_csv_put_tensors(tp_csv_row *r, const tp_run *run)
{
    put_tensors(r, run, TP_TASK_INPUT_SHAPES, run->inputs, run->input_count);
    put_tensors(r, run, TP_TASK_OUTPUT_SHAPES, run->outputs, run->output_count);
}

unsigned tp_csv_pipes_of(const tp_profile *profile)
{
    unsigned pipes = 0;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        bool any = pipe <= TP_PIPE_SCALAR;
        for (int64_t i = 0; i < profile->run_count && !any; i++)
            any =
                profile->runs[i].source == TP_IMPORTED || tp_run_has_pipe(&profile->runs[i], pipe);
        pipes |= (unsigned)any << pipe;
    }
    return pipes;
}

tp_core_use tp_csv_core_use(const tp_run *run, tp_core_kind kind)
{
    const tp_core_use *cores = run->task.cores;
    if (cores[TP_CORE_UNSPLIT].counted_pipes)
        return (tp_core_use){.time_us = kind == TP_CORE_CUBE ? cores[TP_CORE_UNSPLIT].time_us : 0};
    if (cores[TP_CORE_CUBE].counted_pipes || cores[TP_CORE_VECTOR].counted_pipes ||
        run->pipe_method == TP_PIPES_NONE)
        return cores[kind];
    const bool on_cube = tp_run_arithmetic(run) == &run->pipes[TP_PIPE_CUBE];
    tp_core_use use = {0};
    if (on_cube != (kind == TP_CORE_CUBE))
        return use;
    use.time_us = run->duration.median_us;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        use.ratios[pipe] = run->pipes[pipe].value;
        use.counted_pipes |= (unsigned)run->pipes[pipe].known << pipe;
    }
    return use;
}

int tp_csv_device_of(const tp_timeline *timeline, const tp_lane *lane)
{
    const tp_thread *thread = &timeline->threads[lane->core];
    return thread->role == TP_THREAD_HOST ? -1 : thread->device;
}

tp_status tp_csv_save_folder(const char *folder, const tp_report *report, tp_error *err)
{
    static const tp_format *const others[] = {&tp_op_statistic_format, &tp_op_basic_info_format,
                                              &tp_pipe_utilization_format, &tp_memory_format};
    TP_TRY(tp_folder_create(folder, err));
    TP_TRY(
        tp_report_save(tp_path_join(folder, "op_summary.csv").text, &tp_csv_format, report, err));
    for (size_t i = 0; i < sizeof others / sizeof(const tp_format *); i++)
        TP_TRY(
            tp_report_save(tp_path_join(folder, others[i]->ending).text, others[i], report, err));
    return TP_OK;
}
