#include "tui/views/frame.h"

#include <string.h>

#include "core/text.h"
#include "reports/label.h"

enum { HINT_GAP = 2, TAB_FRILLS = sizeof "[1 ]" - 1 };

static void draw_title(const tp_frame *frame, const tp_grid *grid)
{
    int end =
        tp_grid_print_before(grid, grid->width, 0, TP_INK(ACCENT), frame->heading.source.text);
    if (frame->heading.wrong_results)
        end = tp_grid_print_before(grid, end - 2, 0, TP_INK(BAD), "WRONG RESULTS");
    tp_grid_print_within(grid, 0, 0, end - 2, TP_INK(STRONG), frame->heading.title.text);
}

/* On a narrow screen only the current tab keeps its title. */
static tp_label tab_label(const tp_frame *frame, int width, int tab)
{
    tp_label label;
    for (int i = 0; i < frame->tab_count; i++)
        width -= (int)strlen(frame->tabs[i]->title) + TAB_FRILLS;
    TP_TEXT_SET(label.text,
                tab == frame->tab ? "[%d %s]"
                : width >= 0      ? " %d %s "
                                  : " %d ",
                tab + 1, frame->tabs[tab]->title);
    return label;
}

int tp_frame_tab_at(const tp_frame *frame, int width, int x)
{
    for (int tab = 0; tab < frame->tab_count; tab++) {
        x -= (int)strlen(tab_label(frame, width, tab).text);
        if (x < 0)
            return tab;
    }
    return -1;
}

static void draw_tabs(const tp_frame *frame, const tp_grid *grid)
{
    enum { SHORTEST_PATH = 8 };
    int x = 0, end = grid->width;
    for (int tab = 0; tab < frame->tab_count; tab++)
        x = tp_grid_print(grid, x, TP_TABS_ROW, (tp_ink){.reverse = tab == frame->tab}, "%s",
                          tab_label(frame, grid->width, tab).text);
    if (frame->place.text[0] && x + (int)strlen(frame->place.text) < end)
        end = tp_grid_print_before(grid, end, TP_TABS_ROW, TP_INK(PLAIN), frame->place.text) - 2;
    if (end - x - 2 >= SHORTEST_PATH)
        tp_grid_print_within(grid, x + 2, TP_TABS_ROW, end - x - 2, TP_INK(FAINT), frame->path);
}

static void draw_progress(const tp_frame *frame, const tp_grid *row)
{
    tp_grid_sheet sheet = {.grid = row};
    tp_page page = tp_grid_page(&sheet);
    const double share = (double)frame->done_bytes / (double)tp_max(1, frame->total_bytes);
    tp_page_words(&page, TP_TONE_ACCENT, "%s the trace ", share < 1 ? "Loading" : "Indexing");
    if (frame->total_bytes == 0)
        return;
    tp_page_bar(&page, TP_TONE_ACCENT, share, row->width / 8 + (row->width >= 80 ? 10 : 0));
    tp_page_words(&page, TP_TONE_PLAIN, " %s of %s", tp_percent_label(share).text,
                  tp_bytes_label(frame->total_bytes).text);
}

static int hint_width(tp_action action)
{
    return (int)(strlen(tp_bindings[action].footer_keys) + 1 + strlen(tp_bindings[action].footer));
}

static bool has_hint(const tp_frame *frame, tp_action action)
{
    return (frame->actions >> action & 1) && tp_bindings[action].footer;
}

/* Each hint's column, or -1. Help and quit are placed first, so that they show at any width. */
static void place_hints(const tp_frame *frame, int width, int columns[TP_ACTION_COUNT])
{
    int x = 0, end = width;
    for (int action = TP_ACTION_COUNT - 1; action >= 0; action--) {
        columns[action] = -1;
        if (action >= TP_ACTION_CASE && has_hint(frame, action)) {
            columns[action] = end - hint_width(action);
            end = columns[action] - HINT_GAP;
        }
    }
    for (tp_action action = 0; action < TP_ACTION_CASE; action++)
        if (has_hint(frame, action) && x + hint_width(action) <= end) {
            columns[action] = x;
            x += hint_width(action) + HINT_GAP;
        }
}

tp_action tp_frame_hint_at(const tp_frame *frame, int width, int x)
{
    int columns[TP_ACTION_COUNT];
    place_hints(frame, width, columns);
    tp_action action = 0;
    while (action < TP_ACTION_COUNT && (columns[action] < 0 || x < columns[action] ||
                                        x >= columns[action] + hint_width(action)))
        action++;
    return action;
}

static void draw_hints(const tp_frame *frame, const tp_grid *row)
{
    int columns[TP_ACTION_COUNT];
    place_hints(frame, row->width, columns);
    for (tp_action action = 0; action < TP_ACTION_COUNT; action++) {
        if (columns[action] < 0)
            continue;
        const tp_binding *binding = &tp_bindings[action];
        int x = tp_grid_print(row, columns[action], 0, TP_INK(STRONG), "%s", binding->footer_keys);
        tp_grid_print(row, x + 1, 0, TP_INK(FAINT), "%s", binding->footer);
    }
}

static void draw_prompt(const tp_frame *frame, const tp_grid *row)
{
    static const char keys[] = "Enter done  Esc cancel";
    const tp_grid nowhere = tp_grid_rows(row, 0, 0);
    const int end =
        tp_grid_print(&nowhere, 0, 0, TP_INK(PLAIN), "%s: %s", frame->prompt, frame->typed);
    int x = tp_grid_print(row, (int)tp_min(0, row->width - 1 - end), 0, TP_INK(STRONG),
                          "%s: ", frame->prompt);
    x = tp_grid_print(row, x, 0, TP_INK(PLAIN), "%s", frame->typed);
    tp_grid_put(row, x, 0, (tp_ink){.reverse = true}, ' ');
    if (x + HINT_GAP + (int)sizeof keys <= row->width)
        tp_grid_print_before(row, row->width, 0, TP_INK(FAINT), keys);
}

void tp_frame_draw(const tp_frame *frame, const tp_grid *grid)
{
    const tp_grid status = tp_grid_rows(grid, TP_HEADER_ROWS - 1, 1);
    const tp_grid footer = tp_grid_rows(grid, grid->height - 1, 1);
    draw_title(frame, grid);
    draw_tabs(frame, grid);
    if (frame->loading)
        draw_progress(frame, &status);
    else if (frame->notice)
        tp_grid_print_within(&status, 0, 0, status.width, TP_INK(WARNING), frame->notice);
    if (frame->prompt)
        draw_prompt(frame, &footer);
    else
        draw_hints(frame, &footer);
}

static void put_help_row(tp_page *page, const char *keys, const char *help)
{
    enum { HELP_COLUMN = 18 };
    tp_page_words(page, TP_TONE_ACCENT, "%s", keys);
    tp_page_tab(page, HELP_COLUMN);
    page->indent = HELP_COLUMN;
    tp_page_words(page, TP_TONE_PLAIN, "%s", help);
    tp_page_end_line(page);
}

/* Returns the number of lines. */
static int put_help(const tp_view *view, uint64_t actions, int top, const tp_grid *grid)
{
    tp_grid_sheet sheet = {.grid = grid, .skipped = top};
    tp_page page = tp_grid_page(&sheet);
    for (tp_action action = 0; action < TP_ACTION_COUNT; action++)
        if (actions >> action & 1)
            put_help_row(&page, tp_bindings[action].keys, tp_bindings[action].help);
    put_help_row(&page, "Mouse", view->mouse_help ? view->mouse_help : "The wheel scrolls.");
    put_help_row(&page, "", "Click a tab, or a key in the footer.");
    return sheet.lines;
}

void tp_frame_draw_help(const tp_view *view, uint64_t actions, int64_t *top, const tp_grid *grid)
{
    const tp_grid text = tp_grid_rows(grid, 1, grid->height - 1),
                  nowhere = tp_grid_rows(grid, 0, 0);
    const int hidden = put_help(view, actions, 0, &nowhere) - text.height;
    *top = tp_within(*top, 0, hidden);
    int x = tp_grid_print(grid, 0, 0, TP_INK(STRONG), "Keys of the %s view", view->title);
    tp_grid_print(grid, x + 2, 0, TP_INK(FAINT),
                  hidden > 0 ? "j and k scroll; any other key closes this" : "Any key closes this");
    put_help(view, actions, (int)*top, &text);
}
