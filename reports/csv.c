/* One row for each run, under the column names of msprof's op_summary where one fits. */
#include "reports/csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/unicode.h"

/* Eight tensors of rank 8, or twelve attributes. */
enum { LONGEST_CELL = 2048 };

static const char missing[] = "N/A";

static void put_cell(tp_csv_row *r, const char *column, const char *text)
{
    text = r->is_header ? column : text;
    const bool quoted = strpbrk(text, ",;\"");
    if (r->cell_count++)
        putc_unlocked(',', r->out);
    if (quoted)
        putc_unlocked('"', r->out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', r->out);
        putc_unlocked(*text, r->out);
    }
    if (quoted)
        putc_unlocked('"', r->out);
}

/* An apostrophe in front keeps a spreadsheet from taking the text as a formula. */
void tp_csv_put_text(tp_csv_row *r, const char *column, const char *text)
{
    char cell[LONGEST_CELL];
    text = text && text[0] ? text : missing;
    bool like_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    TP_TEXT_SET(cell, "%s%s", like_formula ? "'" : "", text);
    tp_unicode_clean(cell, TP_REPLACE_CONTROLS);
    put_cell(r, column, cell);
}

void tp_csv_put_number(tp_csv_row *r, const char *column, bool known, double value)
{
    tp_label label;
    /* The same digits, several times sooner, which tells over millions of rows. */
    if (value >= 0 && value < 1e15 && value == (double)(int64_t)value)
        TP_TEXT_SET(label.text, "%" PRId64, (int64_t)value);
    else
        TP_TEXT_SET(label.text, "%.*g", value >= 1e6 ? 15 : 6, value);
    put_cell(r, column, known ? label.text : missing);
}

void tp_csv_put_microseconds(tp_csv_row *r, const char *column, bool known, int64_t time_ns)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%" PRId64 ".%03" PRId64, time_ns / 1000, time_ns % 1000);
    put_cell(r, column, known ? label.text : missing);
}

static void put_figure(tp_csv_row *r, const char *column, tp_figure figure)
{
    tp_csv_put_number(r, column, figure.known, figure.value);
}

static void put_flag(tp_csv_row *r, const char *column, bool known, bool value)
{
    put_cell(r, column, !known ? missing : value ? "true" : "false");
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

static void put_tensors(tp_csv_row *r, const char *const columns[3], const tp_tensor *tensors,
                        int count)
{
    /* Shapes carry quotes of their own, as msprof's do: 1,024 must not become a number. */
    char shapes[LONGEST_CELL] = "\"", dtypes[LONGEST_CELL] = "", layouts[LONGEST_CELL] = "";
    for (int i = 0; i < count; i++) {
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
    tp_text_append(shapes, sizeof shapes, "\"");
    tp_csv_put_text(r, columns[0], count ? shapes : NULL);
    tp_csv_put_text(r, columns[1], dtypes);
    tp_csv_put_text(r, columns[2], layouts);
}

static void put_case(tp_csv_row *r, const tp_run *run)
{
    static const char *const inputs[] = {"Input Shapes", "Input Data Types", "Input Formats"};
    static const char *const outputs[] = {"Output Shapes", "Output Data Types", "Output Formats"};
    put_tensors(r, inputs, run->inputs, run->input_count);
    put_tensors(r, outputs, run->outputs, run->output_count);
    char attrs[LONGEST_CELL] = "";
    for (int i = 0; i < run->attrs.count; i++)
        tp_text_append(attrs, sizeof attrs, "%s%s=%s", i ? ";" : "", run->attrs.items[i].name,
                       run->attrs.items[i].text);
    tp_csv_put_text(r, "attributes", attrs);
}

static void put_pipes(tp_csv_row *r, const tp_run *run)
{
    /* The names for a chip whose cores, like a CPU's, are not split into cube and vector ones. */
    static const char *const columns[TP_PIPE_COUNT] = {
        [TP_PIPE_MTE2] = "mte2_ratio",     [TP_PIPE_VECTOR] = "vec_ratio",
        [TP_PIPE_CUBE] = "mac_ratio",      [TP_PIPE_MTE3] = "mte3_ratio",
        [TP_PIPE_SCALAR] = "scalar_ratio",
    };
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        put_figure(r, columns[pipe], run->pipes[pipe]);
    tp_csv_put_text(r, "pipe_method", tp_pipe_method_names[run->pipe_method]);
    tp_csv_put_text(r, "bound", tp_bound_names[run->bound]);
}

static void put_tiling(tp_csv_row *r, const tp_run *run)
{
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (p != TP_BLOCK_DIM)
            tp_csv_put_text(r, tp_param_name(p), tp_settings_find(&run->config, tp_param_name(p)));
    tp_csv_put_text(r, "config_origin", run->config_origin);
    tp_csv_put_number(r, "threads", run->threads > 0, run->threads);
    tp_csv_put_text(r, "isa", run->isa);
}

void tp_csv_put_replay(tp_csv_row *r, const tp_run *run)
{
    const bool checked = run->check.outcome != TP_UNCHECKED;
    tp_csv_put_text(r, "Block Num", tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM)));
    put_case(r, run);
    put_tiling(r, run);
    tp_csv_put_text(r, "replayed_on", checked ? TP_REPLAY_DATA : NULL);
    put_flag(r, "verified", checked, run->check.outcome == TP_PASSED);
    tp_csv_put_number(r, "replay_duration(us)", run->duration.samples > 0, run->duration.median_us);
    put_pipes(r, run);
}

static void put_row(FILE *out, const tp_run *run, bool is_header)
{
    tp_csv_row r = {.out = out, .is_header = is_header};
    const tp_duration *duration = &run->duration;
    const tp_check *check = &run->check;
    bool timed = duration->samples > 0, checked = check->outcome != TP_UNCHECKED;
    tp_csv_put_text(&r, "Op Name", tp_run_label(run).text);
    tp_csv_put_text(&r, "OP Type", run->op);
    tp_csv_put_text(&r, "source", tp_source_names[run->source]);
    tp_csv_put_text(&r, "target", run->target);
    tp_csv_put_number(&r, "Task Duration(us)", timed, duration->median_us);
    tp_csv_put_number(&r, "duration_low(us)", timed, duration->low_us);
    tp_csv_put_number(&r, "duration_high(us)", timed, duration->high_us);
    tp_csv_put_number(&r, "samples", timed, (double)duration->samples);
    put_flag(&r, "converged", timed, duration->converged);
    tp_csv_put_text(&r, "cache", run->cache);
    tp_csv_put_text(&r, "Block Num", tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM)));
    put_case(&r, run);
    put_pipes(&r, run);
    /* Not msprof's *_bw(GB/s), whose GB is 2^30 bytes. */
    put_figure(&r, "read_gbs", run->read_gbs);
    put_figure(&r, "write_gbs", run->write_gbs);
    put_figure(&r, "gflops", run->gflops);
    put_figure(&r, "roof_fraction", run->roof_fraction);
    put_flag(&r, "verified", checked, check->outcome == TP_PASSED);
    put_flag(&r, "check_sampled", checked, check->checked < check->elements);
    put_figure(&r, "max_abs_error", check->max_abs_error);
    put_figure(&r, "max_ulp_error", check->max_ulp_error);
    put_tiling(&r, run);
    tp_csv_put_number(&r, "trials", run->tuning.trial_count > 0, (double)run->tuning.trial_count);
    put_figure(&r, "speedup", tp_run_speedup(run));
    fputc('\n', out);
}

static tp_status write_csv(FILE *out, const tp_report *report, tp_error *err)
{
    if (report->profile->application)
        return tp_csv_write_launches(out, report->profile, err);
    put_row(out, &(tp_run){0}, true);
    for (int64_t i = 0; i < report->profile->run_count; i++)
        put_row(out, &report->profile->runs[i], false);
    return TP_OK;
}

const tp_format tp_csv_format = {.name = "csv", .ending = ".csv", .write = write_csv};
