#include "tui/views/grid.h"

#include <stdarg.h>

#include "reports/unicode.h"

void tp_grid_clear(const tp_grid *grid)
{
    for (int i = 0; i < grid->width * grid->height; i++)
        grid->cells[i] = (tp_cell){.character = ' '};
}

tp_grid tp_grid_rows(const tp_grid *grid, int first, int count)
{
    tp_grid rows = *grid;
    first = (int)tp_within(first, 0, grid->height);
    rows.cells += (ptrdiff_t)first * grid->width;
    rows.height = (int)tp_within(count, 0, grid->height - first);
    return rows;
}

static wchar_t showable(const tp_grid *grid, wchar_t character)
{
    return character < 0x7F || (grid->unicode && wcwidth(character) >= 0) ? character : '?';
}

static int columns_of(const tp_grid *grid, const char *text)
{
    int columns = 0;
    while (*text)
        columns += tp_unicode_width(showable(grid, tp_unicode_next(&text)));
    return columns;
}

static void combine(tp_cell *cell, wchar_t mark)
{
    cell -= cell->character == 0;
    for (int i = 0; i < TP_MAX_COMBINING; i++)
        if (!cell->combining[i]) {
            cell->combining[i] = mark;
            return;
        }
}

int tp_grid_put(const tp_grid *grid, int x, int y, tp_ink ink, wchar_t character)
{
    character = showable(grid, character);
    int end = x + tp_unicode_width(character);
    if (end == 0 || x < 0 || end > grid->width || y < 0 || y >= grid->height)
        return end;
    tp_cell *row = grid->cells + (ptrdiff_t)y * grid->width;
    if (end == x) {
        combine(&row[x - 1], character);
        return end;
    }
    /* Half of a wide character cannot be shown. */
    if (row[x].character == 0)
        row[x - 1] = (tp_cell){.character = ' ', .ink = row[x].ink};
    if (end < grid->width && row[end].character == 0)
        row[end].character = ' ';
    row[end - 1] = (tp_cell){.ink = ink};
    row[x] = (tp_cell){.character = character, .ink = ink};
    return end;
}

int tp_grid_print(const tp_grid *grid, int x, int y, tp_ink ink, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (const char *next = text; *next;)
        x = tp_grid_put(grid, x, y, ink, tp_unicode_next(&next));
    return x;
}

int tp_grid_print_before(const tp_grid *grid, int x, int y, tp_ink ink, const char *text)
{
    x -= columns_of(grid, text);
    tp_grid_print(grid, x, y, ink, "%s", text);
    return x;
}

int tp_grid_print_within(const tp_grid *grid, int x, int y, int width, tp_ink ink, const char *text)
{
    bool cut = columns_of(grid, text) > width;
    for (int end = x + width - cut; *text;) {
        wchar_t character = showable(grid, tp_unicode_next(&text));
        if (x + tp_unicode_width(character) > end)
            break;
        x = tp_grid_put(grid, x, y, ink, character);
    }
    return cut && width > 0 ? tp_grid_put(grid, x, y, ink, grid->unicode ? L'…' : '~') : x;
}

void tp_grid_rule(const tp_grid *grid, int x, int y)
{
    while (x < grid->width)
        x = tp_grid_put(grid, x, y, TP_INK(FAINT), grid->unicode ? L'─' : '-');
}

void tp_grid_paragraph(const tp_grid *grid, tp_tone tone, const char *text)
{
    tp_grid_sheet sheet = {.grid = grid};
    tp_page page = tp_grid_page(&sheet);
    tp_page_words(&page, tone, "%s", text);
}

int64_t tp_scroll_to(int64_t first, int64_t selected, int64_t room, int64_t count)
{
    return tp_within(tp_within(first, selected - room + 1, selected), 0, count - room);
}

/* What the page will not wrap, such as a command, wraps here at the edge. */
static void emit_to_grid(const tp_page *page, tp_tone tone, const char *text)
{
    tp_grid_sheet *sheet = page->context;
    const tp_grid *grid = sheet->grid;
    if (*text == '\n') {
        sheet->x = 0;
        sheet->lines++;
        return;
    }
    while (*text) {
        wchar_t character = showable(grid, tp_unicode_next(&text));
        if (sheet->x + tp_unicode_width(character) > grid->width) {
            sheet->x = 0;
            sheet->lines++;
        }
        sheet->x = tp_grid_put(grid, sheet->x, sheet->lines - sheet->skipped,
                               (tp_ink){.tone = tone}, character);
    }
}

tp_page tp_grid_page(tp_grid_sheet *sheet)
{
    return (tp_page){.emit = emit_to_grid,
                     .context = sheet,
                     .style.unicode = sheet->grid->unicode,
                     .width = sheet->grid->width};
}
