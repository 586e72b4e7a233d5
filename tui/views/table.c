#include "tui/views/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/unicode.h"

enum { LEAST_NAME_COLUMNS = 32, WHEEL_ROWS = 3, HIDDEN = TP_MAX_SECTIONS };

typedef struct {
    double key;
    int32_t row;
} keyed_row;

/* Equal keys come out in the source's order when the sort is downwards, which is the usual way. */
static int by_key(const void *first, const void *second)
{
    const keyed_row *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : b->row - a->row;
}

static int by_name(const void *first, const void *second, void *corpus)
{
    const keyed_row *a = first, *b = second;
    const int order = strverscmp(tp_corpus_text(corpus, a->row), tp_corpus_text(corpus, b->row));
    return order ? order : a->row - b->row;
}

static bool order_column(tp_table *table, int column, keyed_row *rows)
{
    const tp_table_source *source = &table->source;
    int64_t known = 0, first_unknown = source->row_count;
    for (int64_t row = source->row_count - 1; row >= 0; row--) {
        const double key = column == 0 ? 0 : source->key(source->context, row, column);
        rows[isnan(key) ? --first_unknown : known++] = (keyed_row){key, (int32_t)row};
    }
    if (column == 0)
        qsort_r(rows, (size_t)known, sizeof *rows, by_name, &table->corpus);
    else if (known > 0)
        qsort(rows, (size_t)known, sizeof *rows, by_key);
    else
        return true;
    table->known_counts[column] = known;
    table->orders[column] = calloc((size_t)source->row_count + 1, sizeof(int32_t));
    for (int64_t i = 0; table->orders[column] && i < source->row_count; i++)
        table->orders[column][i] = rows[i].row;
    return table->orders[column];
}

static void list_rows(tp_table *table)
{
    const int32_t *order = table->orders[table->sort];
    const int64_t known = table->known_counts[table->sort], count = table->source.row_count;
    int64_t places[TP_MAX_SECTIONS + 2] = {0};
    for (int64_t row = 0; row < count; row++)
        places[table->sections[row] + 1]++;
    for (int section = 1; section <= HIDDEN; section++)
        places[section] += places[section - 1];
    table->shown_count = places[HIDDEN];
    for (int64_t i = 0; i < count; i++) {
        const int32_t row = order[table->descending && i < known ? known - 1 - i : i];
        table->shown[places[table->sections[row]]++] = row;
    }
    table->selected = table->top = 0;
}

static void sort_by(tp_table *table, int column)
{
    table->sort = column;
    table->descending = !table->source.columns[column].is_text;
    list_rows(table);
}

void tp_table_filter(tp_table *table, const char *text)
{
    const tp_table_source *source = &table->source;
    const tp_query query = tp_query_of(text);
    const int64_t selection = tp_table_selection(table);
    TP_TEXT_SET(table->filter.text, "%s", query.words[0] ? text : "");
    for (int64_t row = 0; row < source->row_count; row++)
        table->sections[row] = (uint8_t)(!tp_query_matches(&query, &table->corpus, row) ? HIDDEN
                                         : source->section ? source->section(source->context, row)
                                                           : 0);
    list_rows(table);
    if (!query.words[0])
        tp_table_select(table, selection);
}

bool tp_table_create(tp_table *table, const tp_table_source *source)
{
    const size_t room = (size_t)source->row_count + 1;
    *table = (tp_table){
        .source = *source, .sections = calloc(room, 1), .shown = calloc(room, sizeof(int32_t))};
    keyed_row *rows = calloc(room, sizeof *rows);
    bool made =
        rows && table->sections && table->shown &&
        tp_corpus_create(&table->corpus, source->row_count, source->describe, source->context);
    for (int column = 0; made && column < source->column_count; column++)
        made = order_column(table, column, rows);
    free(rows);
    if (!made)
        return false;
    table->sort = table->orders[source->first_sort] ? source->first_sort : 0;
    table->descending = !source->columns[table->sort].is_text;
    tp_table_filter(table, "");
    return true;
}

void tp_table_free(tp_table *table)
{
    tp_corpus_free(&table->corpus);
    for (int column = 0; column < TP_MAX_COLUMNS; column++)
        free(table->orders[column]);
    free(table->sections);
    free(table->shown);
}

int64_t tp_table_selection(const tp_table *table)
{
    return table->shown_count > 0 ? table->shown[table->selected] : -1;
}

void tp_table_select(tp_table *table, int64_t row)
{
    for (int64_t place = 0; place < table->shown_count; place++)
        if (table->shown[place] == row)
            table->selected = place;
}

/* Drops columns until the names have room, but never the one that is sorted by. */
static void place_columns(tp_table *table, int width)
{
    const tp_column *columns = table->source.columns;
    bool kept[TP_MAX_COLUMNS] = {0};
    int name_columns = width;
    for (int c = 1; c < table->source.column_count; c++) {
        kept[c] = table->orders[c];
        name_columns -= kept[c] ? columns[c].width : 0;
    }
    while (name_columns < tp_min(LEAST_NAME_COLUMNS + (width - 80) / 3, width / 2)) {
        int dropped = 0;
        for (int c = 1; c < table->source.column_count; c++)
            if (kept[c] && c != table->sort &&
                (!dropped || columns[c].expendable > columns[dropped].expendable))
                dropped = c;
        if (!dropped)
            break;
        kept[dropped] = false;
        name_columns += columns[dropped].width;
    }
    int end = table->column_ends[0] = name_columns;
    for (int c = 1; c < table->source.column_count; c++) {
        end += kept[c] ? columns[c].width : 0;
        table->column_ends[c] = kept[c] ? end : 0;
    }
}

static void draw_entry(const tp_table *table, const tp_grid *grid, int y, int column, tp_ink ink,
                       const char *text)
{
    const tp_column *layout = &table->source.columns[column];
    const int end = table->column_ends[column];
    const int x = column == 0 ? 1 : end - layout->width + 1 + layout->is_text;
    const int spare = layout->is_text ? 0 : (int)tp_max(0, end - x - tp_unicode_text_width(text));
    tp_grid_print_within(grid, x + spare, y, end - x - spare, ink, text);
}

static void draw_heading(const tp_table *table, const tp_grid *grid)
{
    const char *arrow =
        table->descending ? (grid->unicode ? "▼" : "v") : (grid->unicode ? "▲" : "^");
    for (int c = 0; c < table->source.column_count; c++) {
        tp_label title;
        TP_TEXT_SET(title.text, "%s%s%s", table->source.columns[c].title,
                    c == table->sort ? " " : "", c == table->sort ? arrow : "");
        if (table->column_ends[c])
            draw_entry(table, grid, 0, c, c == table->sort ? TP_INK(ACCENT) : TP_INK(FAINT),
                       title.text);
    }
}

static void draw_row(const tp_table *table, const tp_grid *grid, int y, int64_t place)
{
    const tp_table_source *source = &table->source;
    const bool selected = place == table->selected;
    const int64_t row = table->shown[place];
    for (int x = 0; selected && x < grid->width; x++)
        tp_grid_put(grid, x, y, (tp_ink){.reverse = true}, x ? ' ' : grid->unicode ? L'▸' : '>');
    for (int c = 0; c < source->column_count; c++) {
        if (!table->column_ends[c])
            continue;
        tp_entry entry = {.label.text = "-", .tone = TP_TONE_FAINT};
        if (c == 0 || !isnan(source->key(source->context, row, c)))
            entry = source->entry(source->context, row, c, grid->unicode);
        draw_entry(table, grid, y, c,
                   selected ? (tp_ink){.reverse = true} : (tp_ink){.tone = entry.tone},
                   entry.label.text);
    }
}

static void draw_count(const tp_table *table, const tp_grid *grid, int y)
{
    tp_grid_rule(grid, 0, y);
    const int x = table->shown_count == 0
                      ? tp_grid_print(grid, 0, y, TP_INK(WARNING), "No row ")
                      : tp_grid_print(grid, 0, y, TP_INK(FAINT), "Row %s of %s ",
                                      tp_count_label(table->selected + 1).text,
                                      tp_count_label(table->shown_count).text);
    if (table->filter.text[0])
        tp_grid_print(grid, x, y, TP_INK(WARNING), "with \"%s\", out of %s ", table->filter.text,
                      tp_count_label(table->source.row_count).text);
}

int tp_table_draw(tp_table *table, const tp_grid *grid)
{
    table->page_rows = (int)tp_within(table->source.row_count, 1, grid->height - 2);
    table->top = tp_scroll_to(table->top, table->selected, table->page_rows, table->shown_count);
    place_columns(table, grid->width);
    draw_heading(table, grid);
    for (int row = 0; row < table->page_rows && table->top + row < table->shown_count; row++)
        draw_row(table, grid, 1 + row, table->top + row);
    draw_count(table, grid, table->page_rows + 1);
    return table->page_rows + 2;
}

static void invert(tp_table *table)
{
    table->descending = !table->descending;
    list_rows(table);
}

void tp_table_act(void *state, tp_action action, int direction)
{
    tp_table *table = state;
    const int count = table->source.column_count;
    if (action == TP_ACTION_SORT) {
        int column = table->sort;
        do
            column = (column + direction + count) % count;
        while (!table->orders[column]);
        sort_by(table, column);
    } else if (action == TP_ACTION_INVERT) {
        invert(table);
    } else if (action == TP_ACTION_RESET) {
        tp_table_filter(table, "");
    } else {
        const int64_t step =
            tp_scrolling_step(action, direction, table->page_rows, table->shown_count);
        table->selected = tp_within(table->selected + step, 0, table->shown_count - 1);
    }
}

void tp_table_query(void *state, const char *text, bool entered)
{
    if (!entered)
        tp_table_filter(state, text);
}

tp_action tp_table_point(void *state, tp_mouse mouse)
{
    tp_table *table = state;
    const int64_t place = table->top + mouse.y - 1;
    if (mouse.gesture == TP_MOUSE_WHEEL) {
        const int64_t step = WHEEL_ROWS * mouse.direction;
        table->top += step;
        table->selected = tp_within(table->selected + step, 0, table->shown_count - 1);
    } else if (mouse.gesture == TP_MOUSE_PRESS && mouse.y == 0) {
        int column = 0;
        while (column < table->source.column_count && table->column_ends[column] <= mouse.x)
            column++;
        if (column == table->sort)
            invert(table);
        else if (column < table->source.column_count)
            sort_by(table, column);
    } else if (mouse.gesture == TP_MOUSE_PRESS && mouse.y > 0 && mouse.y <= table->page_rows &&
               place < table->shown_count) {
        if (place == table->selected)
            return TP_ACTION_OPEN;
        table->selected = place;
    }
    return TP_ACTION_COUNT;
}
