/* Two sides, case by case, the worst change first. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/comparison_index.h"
#include "reports/comparison_report.h"
#include "reports/label.h"
#include "tui/views/table.h"

enum { NAME, TIME_A, TIME_B, RATIO, INTERVAL, PIPE, CHANGE, COLUMNS };

static const tp_column columns[COLUMNS] = {
    [NAME] = {.title = "Case", .is_text = true},
    [TIME_A] = {.title = "A", .width = 10, .expendable = 3},
    [TIME_B] = {.title = "B", .width = 10, .expendable = 2},
    [RATIO] = {.title = "B/A", .width = 8},
    [INTERVAL] = {.title = "95% interval", .width = 15, .expendable = 4},
    [PIPE] = {.title = "Pipe", .width = 9, .expendable = 5, .is_text = true},
    [CHANGE] = {.title = "Change", .width = 14, .expendable = 1, .is_text = true},
};

static const tp_tone tones[TP_CHANGE_COUNT] = {
    [TP_CHANGE_SLOWER] = TP_TONE_BAD,        [TP_CHANGE_FASTER] = TP_TONE_GOOD,
    [TP_CHANGE_UNKNOWN] = TP_TONE_FAINT,     [TP_CHANGE_FAILED] = TP_TONE_BAD,
    [TP_CHANGE_ONLY_IN_A] = TP_TONE_WARNING, [TP_CHANGE_ONLY_IN_B] = TP_TONE_WARNING,
};

typedef struct {
    tp_table table;
    tp_subject subject;
    int64_t *runs; /* For each case, its run in the profile of B, or -1. */
    int table_top;
} view;

static const tp_compared_case *case_at(const void *comparison, int64_t row)
{
    return &((const tp_comparison *)comparison)->cases[row];
}

static double key(const void *comparison, int64_t row, int column)
{
    const tp_compared_case *c = case_at(comparison, row);
    if (column == CHANGE)
        return c->change;
    if (column == PIPE)
        return c->pipe.known ? (double)c->pipe.pipe : NAN;
    if (column == INTERVAL)
        return c->basis != TP_BASIS_NONE ? c->low : NAN;
    const tp_figure *figure = column == RATIO ? &c->ratio : &c->sides[column - TIME_A].median_us;
    return figure->known ? figure->value : NAN;
}

static tp_entry entry(const void *comparison, int64_t row, int column, bool unicode)
{
    const tp_compared_case *c = case_at(comparison, row);
    tp_entry made = {.label = c->label,
                     .tone =
                         column == RATIO || column == CHANGE ? tones[c->change] : TP_TONE_PLAIN};
    if (column == TIME_A || column == TIME_B)
        made.label = tp_compared_time_label(c, column - TIME_A, unicode);
    else if (column == RATIO)
        made.label = tp_compared_ratio_label(c);
    else if (column == INTERVAL)
        made.label = tp_compared_interval_label(c);
    else if (column != NAME)
        TP_TEXT_SET(made.label.text, "%s",
                    column == PIPE ? tp_pipe_looks[c->pipe.pipe].title
                                   : tp_compared_verdict_label(c).text);
    return made;
}

static void describe(FILE *out, const void *comparison, int64_t row)
{
    const tp_compared_case *c = case_at(comparison, row);
    fprintf(out, "%s %s", c->label.text, tp_change_words[c->change]);
}

/* A wrong result outranks any ratio. */
static int section(const void *comparison, int64_t row)
{
    return case_at(comparison, row)->change != TP_CHANGE_FAILED;
}

/* Returns how many lines it took. */
static int draw_outcome(const tp_comparison *comparison, const tp_grid *grid)
{
    tp_grid_sheet sheet = {.grid = grid};
    tp_page page = tp_grid_page(&sheet);
    tp_page_words(&page, TP_TONE_STRONG, "%s", tp_comparison_counts_label(comparison).text);
    tp_page_end_line(&page);
    for (int note = 0; note < comparison->note_count; note++) {
        tp_page_words(&page, TP_TONE_WARNING, "%s", comparison->notes[note].text);
        tp_page_end_line(&page);
    }
    return (int)tp_min(sheet.lines, grid->height);
}

static void draw_case(const tp_compared_case *c, const tp_grid *grid)
{
    int x = tp_grid_print_within(grid, 0, 0, grid->width, TP_INK(STRONG), c->label.text);
    if (c->differences.text[0])
        tp_grid_print(grid, x, 0, TP_INK(WARNING), "  %s", c->differences.text);
    x = tp_grid_print(grid, 0, 1, (tp_ink){.tone = tones[c->change]}, "%s",
                      tp_compared_verdict_label(c).text);
    if (c->basis != TP_BASIS_NONE)
        x = tp_grid_print(grid, x, 1, TP_INK(PLAIN), ": %s (95%% interval %s)",
                          tp_compared_ratio_label(c).text, tp_compared_interval_label(c).text);
    if (c->pipe.known)
        tp_grid_print(grid, x, 1, TP_INK(PLAIN), "; %s",
                      tp_compared_pipe_label(c, grid->unicode).text);
    for (int side = 0; side < TP_SIDE_COUNT; side++)
        if (c->sides[side].run_count > 0)
            tp_grid_print(grid, 0, 2 + side, TP_INK(FAINT), "%c  %s  %s", 'A' + side,
                          tp_plural_label(c->sides[side].run_count, "run").text,
                          c->sides[side].config.text);
}

static void comparison_draw(void *state, const tp_grid *grid)
{
    view *v = state;
    const tp_comparison *comparison = v->subject.comparison;
    const tp_grid outcome = tp_grid_rows(grid, 0, grid->height / 3);
    v->table_top = draw_outcome(comparison, &outcome);
    const tp_grid rows = tp_grid_rows(grid, v->table_top,
                                      grid->height - v->table_top - (grid->height >= 16 ? 4 : 2));
    const tp_grid details =
        tp_grid_rows(grid, v->table_top + tp_table_draw(&v->table, &rows), grid->height);
    if (v->table.shown_count > 0)
        draw_case(case_at(comparison, tp_table_selection(&v->table)), &details);
}

static tp_heading comparison_heading(const void *state)
{
    const tp_comparison *c = ((const view *)state)->subject.comparison;
    tp_heading heading = {.source = c->sides[TP_SIDE_A].source};
    TP_TEXT_SET(heading.title.text, "A: %s  B: %s", c->sides[TP_SIDE_A].name.text,
                c->sides[TP_SIDE_B].name.text);
    if (strcmp(c->sides[TP_SIDE_A].source.text, c->sides[TP_SIDE_B].source.text) != 0)
        TP_TEXT_SET(heading.source.text, "A %s, B %s", c->sides[TP_SIDE_A].source.text,
                    c->sides[TP_SIDE_B].source.text);
    return heading;
}

static tp_target comparison_target(const void *state)
{
    const view *v = state;
    const int64_t row = tp_table_selection(&v->table);
    return (tp_target){.run = row < 0 ? -1 : v->runs[row], .name = -1};
}

static uint64_t comparison_actions(const void *state)
{
    return TP_TABLE_ACTIONS | (comparison_target(state).run >= 0 ? TP_ACTION_BIT(OPEN) : 0);
}

static tp_action comparison_point(void *state, tp_mouse mouse)
{
    view *v = state;
    mouse.y -= v->table_top;
    return tp_table_point(&v->table, mouse);
}

static void comparison_close(void *state)
{
    view *v = state;
    tp_table_free(&v->table);
    free(v->runs);
    free(v);
}

typedef struct {
    tp_label label;
    int64_t run;
} labelled_run;

static int by_label(const void *first, const void *second)
{
    return strcmp(((const labelled_run *)first)->label.text,
                  ((const labelled_run *)second)->label.text);
}

/* A label that several runs share leads to none of them. */
static bool find_runs(view *v)
{
    const tp_comparison *comparison = v->subject.comparison;
    const size_t count = (size_t)v->subject.profile->run_count;
    labelled_run *sorted = calloc(count + 1, sizeof *sorted);
    v->runs = calloc((size_t)comparison->case_count + 1, sizeof *v->runs);
    const bool made = sorted && v->runs;
    for (size_t i = 0; made && i < count; i++)
        sorted[i] = (labelled_run){tp_case_index_label(&v->subject.profile->runs[i]), (int64_t)i};
    if (made)
        qsort(sorted, count, sizeof *sorted, by_label);
    for (size_t i = 1; made && i < count; i++)
        if (by_label(&sorted[i - 1], &sorted[i]) == 0)
            sorted[i - 1].run = sorted[i].run = -1;
    for (int64_t i = 0; made && i < comparison->case_count; i++) {
        const labelled_run *found = bsearch(&(labelled_run){.label = comparison->cases[i].label},
                                            sorted, count, sizeof *sorted, by_label);
        v->runs[i] = found ? found->run : -1;
    }
    free(sorted);
    return made;
}

static void *comparison_open(const tp_subject *subject)
{
    const tp_table_source source = {.columns = columns,
                                    .column_count = COLUMNS,
                                    .first_sort = RATIO,
                                    .context = subject->comparison,
                                    .row_count = subject->comparison->case_count,
                                    .describe = describe,
                                    .key = key,
                                    .entry = entry,
                                    .section = section};
    view *v = malloc(sizeof *v);
    if (!v)
        return NULL;
    *v = (view){.subject = *subject};
    if (tp_table_create(&v->table, &source) && find_runs(v))
        return v;
    comparison_close(v);
    return NULL;
}

static bool comparison_has_whole(const tp_subject *subject)
{
    return subject->comparison;
}

const tp_view tp_comparison_view = {
    .title = "Compare",
    .mouse_help = TP_TABLE_MOUSE_HELP,
    .has_whole = comparison_has_whole,
    .reads_trace = true,
    .open = comparison_open,
    .close = comparison_close,
    .draw = comparison_draw,
    .actions = comparison_actions,
    .act = tp_table_act,
    .point = comparison_point,
    .query = tp_table_query,
    .target = comparison_target,
    .heading = comparison_heading,
};
