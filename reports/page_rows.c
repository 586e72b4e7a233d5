#include "reports/page_rows.h"

#include <string.h>

#include "core/text.h"
#include "reports/text.h"
#include "reports/text_application.h"

/* So wide that no row wraps. A column takes up to four bytes. */
enum { PAGE_COLUMNS = 4096, ROW_BYTES = 4 * PAGE_COLUMNS };

typedef struct {
    tp_row_visitor visit;
    void *context;
    tp_row row;
    tp_label label;
    char texts[ROW_BYTES]; /* The pieces, each ending in a NUL. */
    size_t used_bytes;
} collector;

static void end_row(collector *c, const tp_page *page)
{
    /* An indented label belongs to a bar or to a table. */
    const bool is_prose =
        page->indent == TP_PAGE_MARGIN && !page->in_columns && c->label.text[0] != ' ';
    c->row.label = c->label.text;
    if (is_prose && c->row.piece_count > 0)
        c->visit(c->context, &c->row);
    c->label.text[0] = '\0';
    c->row.piece_count = 0;
    c->used_bytes = 0;
}

static void add_piece(collector *c, tp_tone tone, const char *text)
{
    tp_row *row = &c->row;
    const size_t bytes = strlen(text) + 1;
    if (bytes > sizeof c->texts - c->used_bytes || (row->piece_count == 0 && text[0] == ' '))
        return;
    if (row->piece_count == TP_MAX_ROW_PIECES ||
        (row->piece_count > 0 && row->pieces[row->piece_count - 1].tone == tone))
        c->used_bytes--;
    else
        row->pieces[row->piece_count++] = (tp_row_piece){tone, c->texts + c->used_bytes};
    memcpy(c->texts + c->used_bytes, text, bytes);
    c->used_bytes += bytes;
}

static void collect(const tp_page *page, tp_tone tone, const char *text)
{
    collector *c = page->context;
    if (text[0] == '\n') {
        end_row(c, page);
    } else if (page->indent > 0) {
        add_piece(c, tone, text);
    } else {
        tp_text_append(c->label.text, sizeof c->label.text, "%s", text);
        c->row.label_tone = tone;
    }
}

static tp_page page_of(collector *c)
{
    return (tp_page){.emit = collect, .context = c, .style.unicode = true, .width = PAGE_COLUMNS};
}

void tp_run_visit_rows(const tp_run *run, tp_row_visitor visit, void *context)
{
    collector c = {.visit = visit, .context = context};
    tp_page page = page_of(&c);
    tp_text_put_body(&page, run);
}

void tp_application_visit_rows(const tp_profile *profile, const tp_op_totals *totals,
                               tp_row_visitor visit, void *context)
{
    collector c = {.visit = visit, .context = context};
    tp_page page = page_of(&c);
    tp_text_put_application(&page, profile, totals);
}
