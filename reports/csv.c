/* One row for each run, under the column names of msprof's op_summary where one fits. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/report.h"
#include "reports/unicode.h"

/* Eight tensors of rank 8, or twelve attributes. */
enum { LONGEST_CELL = 2048 };

static const char missing[] = "N/A";

/* The header and the rows come from the same calls, so they cannot get out of step. */
typedef struct {
    FILE *out;
    bool is_header;
    int cell_count;
} row;

static void put_cell(row *r, const char *column, const char *text)
{
    text = r->is_header ? column : text;
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    fprintf(r->out, "%s%s", r->cell_count++ ? "," : "", quote);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', r->out);
        fputc(*text, r->out);
    }
    fputs(quote, r->out);
}

/* An apostrophe in front keeps a spreadsheet from taking the text as a formula. */
static void put_text(row *r, const char *column, const char *text)
{
    char cell[LONGEST_CELL];
    text = text && text[0] ? text : missing;
    bool like_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    TP_TEXT_SET(cell, "%s%s", like_formula ? "'" : "", text);
    tp_unicode_clean(cell, TP_REPLACE_CONTROLS);
    put_cell(r, column, cell);
}

static void put_number(row *r, const char *column, bool known, double value)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%.*g", value >= 1e6 ? 15 : 6, value);
    put_cell(r, column, known ? label.text : missing);
}

static void put_figure(row *r, const char *column, tp_figure figure)
{
    put_number(r, column, figure.known, figure.value);
}

static void put_flag(row *r, const char *column, bool known, bool value)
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

static void put_tensors(row *r, const char *const columns[3], const tp_tensor *tensors, int count)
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
    put_text(r, columns[0], count ? shapes : NULL);
    put_text(r, columns[1], dtypes);
    put_text(r, columns[2], layouts);
}

static void put_case(row *r, const tp_run *run)
{
    static const char *const inputs[] = {"Input Shapes", "Input Data Types", "Input Formats"};
    static const char *const outputs[] = {"Output Shapes", "Output Data Types", "Output Formats"};
    put_tensors(r, inputs, run->inputs, run->input_count);
    put_tensors(r, outputs, run->outputs, run->output_count);
    char attrs[LONGEST_CELL] = "";
    for (int i = 0; i < run->attrs.count; i++)
        tp_text_append(attrs, sizeof attrs, "%s%s=%s", i ? ";" : "", run->attrs.items[i].name,
                       run->attrs.items[i].text);
    put_text(r, "attributes", attrs);
}

static void put_pipes(row *r, const tp_run *run)
{
    /* The names for a chip whose cores, like a CPU's, are not split into cube and vector ones. */
    static const char *const columns[TP_PIPE_COUNT] = {
        [TP_PIPE_MTE2] = "mte2_ratio",     [TP_PIPE_VECTOR] = "vec_ratio",
        [TP_PIPE_CUBE] = "mac_ratio",      [TP_PIPE_MTE3] = "mte3_ratio",
        [TP_PIPE_SCALAR] = "scalar_ratio",
    };
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        put_figure(r, columns[pipe], run->pipes[pipe]);
    put_text(r, "pipe_method", tp_pipe_method_names[run->pipe_method]);
    put_text(r, "bound", tp_bound_names[run->bound]);
}

static void put_tiling(row *r, const tp_run *run)
{
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (p != TP_BLOCK_DIM)
            put_text(r, tp_param_name(p), tp_settings_find(&run->config, tp_param_name(p)));
    put_text(r, "config_origin", run->config_origin);
    put_number(r, "threads", run->threads > 0, run->threads);
    put_text(r, "isa", run->isa);
    put_number(r, "trials", run->tuning.trial_count > 0, (double)run->tuning.trial_count);
    put_figure(r, "speedup", tp_run_speedup(run));
}

static void put_row(FILE *out, const tp_run *run, bool is_header)
{
    row r = {.out = out, .is_header = is_header};
    const tp_duration *duration = &run->duration;
    const tp_check *check = &run->check;
    bool timed = duration->samples > 0, checked = check->outcome != TP_UNCHECKED;
    put_text(&r, "Op Name", tp_run_label(run).text);
    put_text(&r, "OP Type", run->op);
    put_text(&r, "source", tp_source_names[run->source]);
    put_text(&r, "target", run->target);
    put_number(&r, "Task Duration(us)", timed, duration->median_us);
    put_number(&r, "duration_low(us)", timed, duration->low_us);
    put_number(&r, "duration_high(us)", timed, duration->high_us);
    put_number(&r, "samples", timed, (double)duration->samples);
    put_flag(&r, "converged", timed, duration->converged);
    put_text(&r, "cache", run->cache);
    put_text(&r, "Block Num", tp_settings_find(&run->config, tp_param_name(TP_BLOCK_DIM)));
    put_case(&r, run);
    put_pipes(&r, run);
    /* Not msprof's *_bw(GB/s), whose GB is 2^30 bytes. */
    put_figure(&r, "read_gbs", run->read_gbs);
    put_figure(&r, "write_gbs", run->write_gbs);
    put_figure(&r, "gflops", run->gflops);
    put_flag(&r, "verified", checked, check->outcome == TP_PASSED);
    put_flag(&r, "check_sampled", checked, check->checked < check->elements);
    put_figure(&r, "max_abs_error", check->max_abs_error);
    put_figure(&r, "max_ulp_error", check->max_ulp_error);
    put_tiling(&r, run);
    fputc('\n', out);
}

static tp_status write_csv(FILE *out, const tp_report *report, tp_error *err)
{
    (void)err;
    put_row(out, &(tp_run){0}, true);
    for (int64_t i = 0; i < report->profile->run_count; i++)
        put_row(out, &report->profile->runs[i], false);
    return TP_OK;
}

const tp_format tp_csv_format = {.name = "csv", .ending = ".csv", .write = write_csv};
