/* The text report, on the screen. */
#include <stdlib.h>

#include "reports/text.h"
#include "reports/text_application.h"
#include "tui/views/view.h"

typedef struct {
    tp_subject subject;
    tp_op_totals totals; /* Of an application. */
    int top, lines, height;
} summary;

static void *summary_open(tp_subject subject)
{
    const tp_profile *profile = subject.profile;
    summary *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (summary){.subject = subject};
    if (subject.run ||
        tp_application_totals(profile->application, profile->runs, &s->totals, NULL) == TP_OK)
        return s;
    free(s);
    return NULL;
}

static void summary_close(void *state)
{
    summary *s = state;
    free(s->totals.ops);
    free(s);
}

/* Returns the number of lines. */
static int lay_out(const summary *s, const tp_grid *grid)
{
    enum { WIDEST = 100 };
    tp_grid_sheet sheet = {.grid = grid, .skipped = s->top};
    tp_page page = tp_grid_page(&sheet);
    page.width = (int)tp_min(page.width, WIDEST);
    if (s->subject.run)
        tp_text_put_body(&page, s->subject.run);
    else
        tp_text_put_application(&page, s->subject.profile, &s->totals);
    return sheet.lines;
}

static void summary_draw(void *state, const tp_grid *grid)
{
    summary *s = state;
    const tp_grid nowhere = tp_grid_rows(grid, 0, 0);
    s->lines = lay_out(s, &nowhere);
    bool scrolls = s->lines > grid->height;
    s->height = grid->height - scrolls;
    s->top = (int)tp_max(0, tp_min(s->top, s->lines - s->height));
    const tp_grid text = tp_grid_rows(grid, 0, s->height);
    lay_out(s, &text);
    if (scrolls)
        tp_grid_print(grid, 0, s->height, TP_INK(FAINT), "Lines %d to %d of %d", s->top + 1,
                      s->top + s->height, s->lines);
}

static void summary_act(void *state, tp_action action, int direction)
{
    summary *s = state;
    s->top += direction * (action == TP_ACTION_MOVE_ROW    ? 1
                           : action == TP_ACTION_MOVE_PAGE ? s->height
                                                           : s->lines);
}

const tp_view tp_summary_view = {
    .title = "Summary",
    .actions = TP_ACTION_BIT(MOVE_ROW) | TP_ACTION_BIT(MOVE_PAGE) | TP_ACTION_BIT(MOVE_TO_END),
    .open = summary_open,
    .close = summary_close,
    .draw = summary_draw,
    .act = summary_act,
};
