#include "tuner/recorded_table.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"

enum { LIMIT_BYTES = 256 << 20, MOST_TITLE_LINES = 100 };

typedef struct {
    bool (*marks_header)(const char *cell);
    tp_table_reader read;
    void *context;
    tp_table_row row;
    long line;
    int column;
    bool has_header, too_large;
    tp_status status;
    tp_error *err;
} table;

/* Spreadsheets leave no-break spaces round what was pasted into them. */
static size_t space_at(const char *text, size_t length)
{
    return length >= 1 && (*text == ' ' || *text == '\t')    ? 1
           : length >= 2 && memcmp(text, "\xC2\xA0", 2) == 0 ? 2
                                                             : 0;
}

static void on_cell(void *data, size_t length, void *context)
{
    table *t = context;
    const char *text = data;
    for (size_t space; (space = space_at(text, length)) > 0; length -= space)
        text += space;
    for (size_t back = 1; back <= 2 && back <= length; back++)
        if (space_at(text + length - back, back) == back) {
            length -= back;
            back = 0;
        }
    int column = t->column++;
    if (length == 0)
        return;
    if (column >= TP_TABLE_COLUMNS || length > TP_MAX_VALUE_BYTES) {
        t->too_large = true;
        return;
    }
    memcpy(t->row.cells[column].text, text, length);
    t->row.cells[column].text[length] = '\0';
    t->row.count = column + 1;
}

static bool is_header(const table *t)
{
    int filled = 0, marks = 0;
    for (int i = 0; i < t->row.count; i++) {
        filled += t->row.cells[i].text[0] != '\0';
        marks += t->marks_header(t->row.cells[i].text);
    }
    return filled >= 2 && marks > 0 && t->row.cells[0].text[0] != '#';
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    table *t = context;
    t->has_header = t->has_header || is_header(t);
    t->row.line = t->line;
    if (t->has_header && t->status == TP_OK && t->too_large)
        t->status = tp_fail(t->err, TP_ERR_LIMIT, "the limits are %d columns and %d bytes a cell",
                            TP_TABLE_COLUMNS, TP_MAX_VALUE_BYTES);
    if (t->has_header && t->status == TP_OK && t->row.count > 0)
        t->status = t->read(t->context, &t->row, t->err);
    for (int i = 0; i < t->row.count; i++)
        t->row.cells[i].text[0] = '\0';
    t->row.count = t->column = 0;
    t->too_large = false;
}

/* Fed a line at a time, since libcsv counts none. */
static tp_status parse(table *t, const char *text, char separator)
{
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0)
        return tp_fail(t->err, TP_ERR_MEMORY, "out of memory");
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 20); /* An open quote makes one cell of the whole file. */
    t->row = (tp_table_row){.separator = separator};
    t->column = 0;
    bool sound = true;
    for (t->line = 0;
         *text && sound && t->status == TP_OK && (t->has_header || t->line < MOST_TITLE_LINES);) {
        size_t length = strcspn(text, "\r\n");
        length += strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0';
        t->line++;
        sound = csv_parse(&parser, text, length, on_cell, on_row, t) == length;
        text += length;
    }
    sound = sound && csv_fini(&parser, on_cell, on_row, t) == 0;
    csv_free(&parser);
    if (!sound && t->has_header && t->status == TP_OK)
        t->status = tp_fail(t->err, TP_ERR_INPUT,
                            "a quote is out of place or never closed: put the cell in quotes, and "
                            "double those inside it");
    if (t->status != TP_OK)
        tp_error_prefix(t->err, "line %ld", t->line);
    return t->status;
}

tp_status tp_table_read(const char *path, bool (*marks_header)(const char *cell),
                        tp_table_reader read, void *context, tp_error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *text;
    size_t length;
    TP_TRY(tp_file_read(path, LIMIT_BYTES, &text, &length, err));
    tp_status status = TP_OK;
    if (strlen(text) < length)
        status = tp_fail(err, TP_ERR_INPUT,
                         "it holds NUL bytes, so it is UTF-16 or no CSV file: save it as UTF-8");
    size_t skipped = strlen(byte_order_mark);
    skipped = strncmp(text, byte_order_mark, skipped) == 0 ? skipped : 0;
    table t = {.marks_header = marks_header, .read = read, .context = context, .err = err};
    for (const char *separator = ",;\t"; *separator && !t.has_header && !status; separator++)
        status = parse(&t, text + skipped, *separator);
    free(text);
    if (status != TP_OK)
        tp_error_prefix(err, "'%.200s'", path);
    return status;
}
