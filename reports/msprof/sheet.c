#include "reports/msprof/sheet.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

enum { MOST_TITLE_LINES = 100, LONGEST_ROW_BYTES = 4 << 20 };

/* A header is of the first kind whose columns it has. */
static const struct {
    tp_sheet_kind kind;
    const char *columns[3];
} signatures[] = {
    {TP_SHEET_BLOCKS, {"block_id|aic_time(us)|aic_l2_cache_hit_rate(%)"}},
    {TP_SHEET_KERNEL, {"Op Name", "Task Duration(us)", "Current Freq|Rated Freq"}},
    {TP_SHEET_LAUNCHES, {"Op Name|OP Type", "Task Duration(us)"}},
    {TP_SHEET_LAUNCHES, {"Name|Type", "Duration(us)", "Start Time(us)|Accelerator Core"}},
    {TP_SHEET_TASKS, {"kernel_name", "task_time(us)"}},
    {TP_SHEET_OP_TOTALS, {"OP Type", "Count", "Total Time(us)"}},
    {TP_SHEET_API_TOTALS, {"API Name", "Count", "Time(us)"}},
    {TP_SHEET_INSTRUCTIONS, {"instr", "pipe", "cycles"}},
    {TP_SHEET_SOURCE_LINES, {"code", "cycles"}},
};

void tp_sheet_refuse(tp_sheet *sheet, tp_status status, const char *format, ...)
{
    if (sheet->status != TP_OK)
        return;
    char complaint[300];
    va_list args;
    va_start(args, format);
    vsnprintf(complaint, sizeof complaint, format, args);
    va_end(args);
    const size_t length = strlen(sheet->path), skipped = length > 180 ? length - 180 : 0;
    tp_label line = {""};
    if (sheet->line > 0)
        TP_TEXT_SET(line.text, ", line %ld", sheet->line);
    sheet->status = tp_fail(sheet->err, status, "'%s%s'%s: %s", skipped ? "..." : "",
                            sheet->path + skipped, line.text, complaint);
}

/* Spreadsheets leave no-break spaces round what was pasted into them. */
static size_t blank_bytes(const char *text, size_t length)
{
    if (length >= 2 && text[0] == '\xC2' && text[1] == '\xA0')
        return 2;
    return length >= 1 && (*text == ' ' || *text == '\t');
}

static void take_cell(void *data, size_t length, void *context)
{
    tp_sheet *sheet = context;
    tp_sheet_row *row = &sheet->row;
    const char *text = data ? data : "";
    while (blank_bytes(text, length)) {
        const size_t blank = blank_bytes(text, length);
        text += blank;
        length -= blank;
    }
    while (length >= 1 && (blank_bytes(text + length - 1, 1) ||
                           (length >= 2 && blank_bytes(text + length - 2, 2) == 2)))
        length -= text[length - 1] == '\xA0' ? 2 : 1;
    if (row->count == TP_SHEET_COLUMNS) {
        if (length > 0 && sheet->kind != TP_SHEET_NONE)
            tp_sheet_refuse(sheet, TP_ERR_LIMIT, "the limit is %d columns", TP_SHEET_COLUMNS);
        return;
    }
    if (row->used + length >= row->room) {
        char *grown = realloc(row->text, 2 * (row->used + length + 1));
        if (!grown) {
            tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
            return;
        }
        row->text = grown;
        row->room = 2 * (row->used + length + 1);
    }
    memcpy(row->text + row->used, text, length);
    row->text[row->used + length] = '\0';
    row->starts[row->count++] = row->used;
    row->used += length + 1;
    if (length > 0)
        row->filled = row->count;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((tp_sheet *)context)->row_ended = true;
}

static bool refill(tp_sheet *sheet)
{
    const bool first = ftell(sheet->file) == 0;
    sheet->block_bytes = fread(sheet->block, 1, TP_SHEET_BLOCK_BYTES, sheet->file);
    sheet->block[sheet->block_bytes] = '\0';
    sheet->next = first && strncmp(sheet->block, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (ferror(sheet->file))
        tp_sheet_refuse(sheet, TP_ERR_IO, "cannot read it: %s", strerror(errno));
    else if (strlen(sheet->block) < sheet->block_bytes)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "it holds NUL bytes, so it is UTF-16 or no CSV file: save it as CSV in "
                        "UTF-8");
    return sheet->next < sheet->block_bytes && sheet->status == TP_OK;
}

static void refuse_quotes(tp_sheet *sheet)
{
    sheet->at_end = true;
    if (sheet->kind != TP_SHEET_NONE)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "a quote is out of place or never closed: put the cell in quotes, and "
                        "double those inside it");
}

/* The file ends within a row: it merely lacks a line break, or else it was cut short. */
static bool finish_row(tp_sheet *sheet, bool spans_lines)
{
    const bool closed = csv_fini(&sheet->parser, take_cell, end_row, sheet) == 0;
    sheet->at_end = true;
    if (!closed && spans_lines) {
        refuse_quotes(sheet);
        return false;
    }
    const bool is_short = sheet->row.filled > 0 && sheet->row.count < sheet->header.filled;
    if (sheet->kind == TP_SHEET_NONE || (closed && (!is_short || sheet->rows_were_short)))
        return closed;
    tp_open_warn(sheet->options, "'%.300s' is cut short: its last row, line %ld, is left out",
                 sheet->path, sheet->line);
    return false;
}

/* libcsv is fed up to each line break in turn, so it yields one row at most, of a known line. */
static bool read_row(tp_sheet *sheet)
{
    sheet->row.used = 0;
    sheet->row.count = sheet->row.filled = 0;
    sheet->row_ended = false;
    size_t fed = 0;
    bool starts_line = true, spans_lines = false;
    while (!sheet->row_ended && !sheet->at_end && sheet->status == TP_OK) {
        if (sheet->next == sheet->block_bytes && !refill(sheet))
            return sheet->status == TP_OK && finish_row(sheet, spans_lines);
        const char *text = sheet->block + sheet->next;
        const size_t before_break = strcspn(text, "\r\n");
        const size_t length = before_break + (text[before_break] != '\0');
        sheet->line += starts_line && !(sheet->after_return && *text == '\n');
        sheet->after_return = text[before_break] == '\r';
        starts_line = length > before_break;
        spans_lines |= starts_line && fed + before_break > 0;
        sheet->next += length;
        fed += before_break;
        if (fed > LONGEST_ROW_BYTES ||
            csv_parse(&sheet->parser, text, length, take_cell, end_row, sheet) != length)
            refuse_quotes(sheet);
    }
    return sheet->row_ended && sheet->status == TP_OK;
}

static bool is_named(const char *heading, const char *name)
{
    for (;; heading++, name++) {
        heading += strspn(heading, " _\r\n");
        name += strspn(name, " _");
        if (*name == '|' || !*name)
            return !*heading;
        if (tolower((unsigned char)*heading) != tolower((unsigned char)*name))
            return false;
    }
}

static int find_column(const tp_sheet_row *row, const char *name, int from)
{
    for (int column = from; column < row->filled; column++)
        if (is_named(row->text + row->starts[column], name))
            return column;
    return -1;
}

/* `*names` is left at the one that was found. */
static int find_any(const tp_sheet_row *row, const char **names)
{
    for (;; *names = strchr(*names, '|') + 1) {
        const int column = find_column(row, *names, 0);
        if (column >= 0 || !strchr(*names, '|'))
            return column;
    }
}

int tp_sheet_column(tp_sheet *sheet, const char *names)
{
    const int column = find_any(&sheet->header, &names);
    if (column >= 0 && find_column(&sheet->header, names, column + 1) >= 0)
        tp_sheet_refuse(sheet, TP_ERR_INPUT, "two columns are named '%.80s': keep one",
                        tp_sheet_heading(sheet, column));
    return column;
}

static tp_sheet_kind kind_of(const tp_sheet_row *row)
{
    for (int i = 0; i < TP_COUNT(signatures); i++) {
        bool has_all = true;
        for (int c = 0; c < TP_COUNT(signatures[i].columns) && has_all; c++) {
            const char *names = signatures[i].columns[c];
            has_all = !names || find_any(row, &names) >= 0;
        }
        if (has_all)
            return signatures[i].kind;
    }
    return TP_SHEET_NONE;
}

static void find_header(tp_sheet *sheet, char separator)
{
    csv_free(&sheet->parser);
    csv_init(&sheet->parser, 0); /* A title may have stray quotes. */
    csv_set_delim(&sheet->parser, (unsigned char)separator);
    csv_set_blk_size(&sheet->parser, TP_SHEET_BLOCK_BYTES);
    rewind(sheet->file);
    sheet->separator = separator;
    sheet->next = sheet->block_bytes = 0;
    sheet->line = 0;
    sheet->at_end = sheet->after_return = false;
    while (sheet->kind == TP_SHEET_NONE && sheet->line < MOST_TITLE_LINES && read_row(sheet))
        sheet->kind = kind_of(&sheet->row);
}

tp_status tp_sheet_open(const char *path, const tp_open_options *options, tp_sheet **sheet,
                        tp_error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", path, strerror(errno));
    tp_sheet *s = *sheet = calloc(1, sizeof *s);
    if (!s) {
        fclose(file);
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.300s'", path);
    }
    s->path = path;
    s->file = file;
    s->options = options;
    s->err = err;
    for (const char *c = ",;\t|"; *c && s->kind == TP_SHEET_NONE && s->status == TP_OK; c++)
        find_header(s, *c);
    if (s->kind != TP_SHEET_NONE) {
        csv_set_opts(&s->parser, CSV_STRICT | CSV_STRICT_FINI);
        s->header = s->row;
        s->row = (tp_sheet_row){0};
    }
    return TP_OK;
}

tp_status tp_sheet_refuse_unknown(const char *path, tp_error *err)
{
    return tp_fail(err, TP_ERR_INPUT,
                   "'%.200s' has no header that tileprof knows, such as one with 'Op Name' and "
                   "'Task Duration(us)': name an op_summary, kernel_details, op_statistic, "
                   "task_time or api_statistic, or a table of `msprof op`",
                   path);
}

tp_status tp_sheet_open_known(const char *path, const tp_open_options *options, tp_sheet **sheet,
                              tp_error *err)
{
    TP_TRY(tp_sheet_open(path, options, sheet, err));
    if ((*sheet)->kind != TP_SHEET_NONE)
        return TP_OK;
    TP_TRY(tp_sheet_close(*sheet));
    tp_sheet_refuse_unknown(path, err);
    return TP_ERR_INPUT;
}

/* Where files were joined, the header comes again. */
static bool repeats_header(tp_sheet *sheet)
{
    const tp_sheet_row *row = &sheet->row, *header = &sheet->header;
    const int last = header->filled - 1;
    const bool same = row->filled == header->filled &&
                      strcmp(row->text + row->starts[last], tp_sheet_heading(sheet, last)) == 0;
    return same && kind_of(row) == sheet->kind;
}

bool tp_sheet_next(tp_sheet *sheet)
{
    const tp_sheet_row *row = &sheet->row;
    while (sheet->kind != TP_SHEET_NONE && read_row(sheet)) {
        if (row->filled == 0 || repeats_header(sheet))
            continue;
        sheet->rows_were_short |= row->count < sheet->header.filled;
        if (row->filled > sheet->header.count)
            tp_sheet_refuse(sheet, TP_ERR_INPUT,
                            "it has %d cells, and the header %d: put values that hold '%c' in "
                            "quotes",
                            row->filled, sheet->header.count, sheet->separator);
        return sheet->status == TP_OK;
    }
    return false;
}

tp_status tp_sheet_close(tp_sheet *sheet)
{
    const tp_status status = sheet->status;
    csv_free(&sheet->parser);
    fclose(sheet->file);
    free(sheet->header.text);
    free(sheet->row.text);
    free(sheet);
    return status;
}

const char *tp_sheet_heading(const tp_sheet *sheet, int column)
{
    return sheet->header.text + sheet->header.starts[column];
}

const char *tp_sheet_text(const tp_sheet *sheet, int column)
{
    static const char *const missing[] = {"N/A", "NA", "#N/A", "nan", "-"};
    if (column < 0 || column >= sheet->row.filled)
        return NULL;
    const char *text = sheet->row.text + sheet->row.starts[column];
    if (!*text || (strchr("Nn#-", *text) && tp_name_index(text, missing, TP_COUNT(missing)) >= 0))
        return NULL;
    /* An apostrophe is what keeps a spreadsheet from running such text. */
    return *text == '\'' && text[1] && strchr("=+-@0123456789", text[1]) ? text + 1 : text;
}
