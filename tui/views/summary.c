/* The text report, on the screen. */
#include <stdlib.h>
#include <string.h>

#include "reports/text.h"
#include "reports/text_application.h"
#include "tui/views/view.h"

typedef struct {
    tp_subject subject;
    tp_op_totals totals; /* Of an application. */
    int64_t top;
    int lines, width, height;
} summary;

static void *summary_open(const tp_subject *subject)
{
    const tp_profile *profile = subject->profile;
    summary *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (summary){.subject = *subject};
    if (subject->run ||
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

static void put_warnings(tp_page *page, const char *warnings)
{
    for (const char *line = warnings; line && *line; line = strchr(line, '\n') + 1) {
        tp_page_row(page, TP_TONE_WARNING, "Warning");
        tp_page_words(page, TP_TONE_PLAIN, "%.*s", (int)strcspn(line, "\n"), line);
        tp_page_end_line(page);
    }
}

/* Returns the number of lines. */
static int lay_out(const summary *s, const tp_grid *grid)
{
    enum { WIDEST = 100 };
    tp_grid_sheet sheet = {.grid = grid, .skipped = (int)s->top};
    tp_page page = tp_grid_page(&sheet);
    page.width = (int)tp_min(page.width, WIDEST);
    if (!s->subject.run || !s->subject.profile->application)
        put_warnings(&page, s->subject.warnings);
    if (s->subject.run)
        tp_text_put_body(&page, s->subject.run);
    else
        tp_text_put_application(&page, s->subject.profile, &s->totals);
    return sheet.lines;
}

/* How long the text is depends only on the width, so most frames lay it out once. */
static void summary_draw(void *state, const tp_grid *grid)
{
    summary *s = state;
    const tp_grid nowhere = tp_grid_rows(grid, 0, 0);
    if (s->width != grid->width)
        s->lines = lay_out(s, &nowhere);
    s->width = grid->width;
    const bool scrolls = s->lines > grid->height;
    s->height = grid->height - scrolls;
    s->top = tp_within(s->top, 0, s->lines - s->height);
    const tp_grid text = tp_grid_rows(grid, 0, s->height);
    lay_out(s, &text);
    if (scrolls)
        tp_grid_rule(grid,
                     tp_grid_print(grid, 0, s->height, TP_INK(FAINT), "Lines %d to %d of %d ",
                                   (int)s->top + 1, (int)s->top + s->height, s->lines),
                     s->height);
}

static uint64_t summary_actions(const void *state)
{
    (void)state;
    return TP_SCROLLING_ACTIONS;
}

static void summary_act(void *state, tp_action action, int direction)
{
    summary *s = state;
    s->top += tp_scrolling_step(action, direction, s->height, s->lines);
}

static void summary_inherit(void *state, const void *replaced)
{
    ((summary *)state)->top = ((const summary *)replaced)->top;
}

static bool summary_has_run(const tp_run *run)
{
    (void)run;
    return true;
}

/* An application with no command only stands in for a trace that is loading. */
static bool summary_has_whole(const tp_subject *subject)
{
    const tp_application *application = subject->profile->application;
    return application && application->command[0];
}

const tp_view tp_summary_view = {
    .title = "Summary",
    .has_run = summary_has_run,
    .has_whole = summary_has_whole,
    .run_lacks = "There is nothing here to show.",
    .reads_trace = true,
    .open = summary_open,
    .close = summary_close,
    .draw = summary_draw,
    .actions = summary_actions,
    .act = summary_act,
    .inherit = summary_inherit,
};
