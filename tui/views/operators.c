/* The operator table: a row for each case, or folded, for each operator. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/label.h"
#include "tui/views/costs.h"
#include "tui/views/table.h"

enum {
    NAME,
    CALLS,
    TOTAL,
    SHARE,
    TIME,
    MEAN,
    MAX,
    CASES,
    GBS,
    GFLOPS,
    ROOF,
    ARITHMETIC,
    LOADS,
    STORES,
    BOUND,
    COLUMNS
};

static const tp_column columns[COLUMNS] = {
    [NAME] = {.title = "Operator", .is_text = true},
    [CALLS] = {.title = "Calls", .width = 8, .expendable = 3},
    [TOTAL] = {.title = "Total", .width = 10},
    [SHARE] = {.title = "Share", .width = 8, .expendable = 1},
    [TIME] = {.title = "Median", .width = 10},
    [MEAN] = {.title = "Mean", .width = 10, .expendable = 5},
    [MAX] = {.title = "Max", .width = 10, .expendable = 8},
    [CASES] = {.title = "Cases", .width = 8, .expendable = 4},
    [GBS] = {.title = "GB/s", .width = 8, .expendable = 4},
    [GFLOPS] = {.title = "GFLOP/s", .width = 10, .expendable = 7},
    [ROOF] = {.title = "Roof", .width = 7, .expendable = 6},
    [ARITHMETIC] = {.title = "Arith", .width = 8, .expendable = 9},
    [LOADS] = {.title = "MTE2", .width = 7, .expendable = 10},
    [STORES] = {.title = "MTE3", .width = 7, .expendable = 11},
    [BOUND] = {.title = "Bound", .width = 11, .expendable = 2, .is_text = true},
};

typedef struct {
    tp_tally tally;
    int64_t run;        /* Of an operator, its costliest case. */
    int64_t case_count; /* 0 in the row of a case. */
    tp_work work;
    tp_bound bound; /* Of an operator, the one that holds most of its time. */
} row;

typedef struct {
    const tp_profile *profile;
    tp_tally totals[TP_WORK_COUNT];
    row *rows;
    tp_table table;
} level;

typedef struct {
    level cases, operators; /* The second has rows only for an application. */
    bool folded;
    int table_top;
} view;

static const tp_run *run_of(const level *in, int64_t index)
{
    return &in->profile->runs[in->rows[index].run];
}

static double known(const tp_figure *figure)
{
    return figure->known ? figure->value : NAN;
}

/* The last column tells whatever matters most: a wrong result, other work, or the bound. */
static tp_entry bound_entry(const row *r, const tp_run *run)
{
    tp_entry entry = {.tone = tp_bound_tones[r->bound]};
    if (r->work != TP_WORK_COMPUTE)
        return r->work == TP_WORK_WAIT ? (tp_entry){{"(wait)"}, TP_TONE_FAINT}
                                       : (tp_entry){{"(comm.)"}, TP_TONE_STORE};
    if (r->case_count == 0 && run->check.outcome == TP_FAILED)
        return (tp_entry){{"WRONG"}, TP_TONE_BAD};
    if (r->bound != TP_BOUND_UNKNOWN)
        TP_TEXT_SET(entry.label.text, "%s", tp_bound_names[r->bound]);
    return entry;
}

static double figure_of(const tp_run *run, int column)
{
    switch (column) {
    case GBS:
        return known(&run->read_gbs) + known(&run->write_gbs);
    case GFLOPS:
        return known(&run->gflops);
    case ROOF:
        return known(&run->roof_fraction);
    case ARITHMETIC:
        return known(tp_run_arithmetic(run));
    default:
        return known(&run->pipes[column == LOADS ? TP_PIPE_MTE2 : TP_PIPE_MTE3]);
    }
}

static double key(const void *context, int64_t index, int column)
{
    const level *in = context;
    const row *r = &in->rows[index];
    const tp_tally *tally = &r->tally;
    const bool called = in->profile->application && tally->count > 0;
    if (column == BOUND) {
        const tp_label word = bound_entry(r, run_of(in, index)).label;
        return word.text[0] ? (double)(256 * word.text[0] + word.text[1]) : NAN;
    }
    if (column >= GBS)
        return r->case_count ? NAN : figure_of(run_of(in, index), column);
    if (column == TIME)
        return !in->profile->application && tally->count ? (double)tally->total_ns : NAN;
    if (column == CASES)
        return r->case_count ? (double)r->case_count : NAN;
    const double values[] = {[CALLS] = (double)tally->count,
                             [TOTAL] = (double)tally->total_ns,
                             [SHARE] = tp_tally_share(tally, &in->totals[r->work]),
                             [MEAN] = (double)tp_tally_mean_ns(tally),
                             [MAX] = (double)tally->max_ns};
    return called ? values[column] : NAN;
}

static tp_entry entry(const void *context, int64_t index, int column, bool unicode)
{
    const level *in = context;
    const tp_run *run = run_of(in, index);
    tp_entry made = {0};
    if (column == BOUND)
        return bound_entry(&in->rows[index], run);
    if (column == NAME && in->rows[index].case_count)
        TP_TEXT_SET(made.label.text, "%s", run->op);
    else if (column == NAME)
        made.label = tp_run_label(run);
    else if (column == CALLS || column == CASES)
        made.label = tp_count_label((int64_t)fmin(key(in, index, column), 0x1p62));
    else if (column == SHARE || column >= ROOF)
        made.label = tp_percent_label(key(in, index, column));
    else if (column >= GBS && key(in, index, column) < 0.01)
        made.label = (tp_label){"<0.01"};
    else if (column >= GBS)
        TP_TEXT_SET(made.label.text, "%s%s",
                    column == GBS && tp_imported_shapes_overstate(run) ? "<" : "",
                    tp_amount_label(key(in, index, column), 3).text);
    else
        made.label = tp_time_label(key(in, index, column), unicode);
    return made;
}

static void describe(FILE *out, const void *context, int64_t index)
{
    const level *in = context;
    const row *r = &in->rows[index];
    const tp_run *run = run_of(in, index);
    fprintf(out, "%s %s", entry(in, index, NAME, false).label.text,
            r->work == TP_WORK_COMPUTE ? bound_entry(r, run).label.text : tp_work_names[r->work]);
    for (tp_task_text text = TP_TASK_NAME; text <= TP_TASK_CORE && !r->case_count; text++)
        if (run->task.texts[text])
            fprintf(out, " %s", run->task.texts[text]);
}

static int section(const void *context, int64_t index)
{
    return (int)((const level *)context)->rows[index].work;
}

static level *level_shown(view *v)
{
    return v->folded ? &v->operators : &v->cases;
}

static void draw_totals(const tp_grid *grid, int y, const char *whose,
                        const tp_tally totals[TP_WORK_COUNT])
{
    int x = tp_grid_print(grid, 1, y, TP_INK(FAINT), "%s", whose);
    for (tp_work work = 0; work < TP_WORK_COUNT; work++) {
        if (work != TP_WORK_COMPUTE && totals[work].count == 0)
            continue;
        x = tp_grid_print(grid, x + 2, y, TP_INK(PLAIN), "%s ", tp_work_names[work]);
        x = tp_grid_print(grid, x, y, TP_INK(STRONG), "%s",
                          tp_time_label((double)totals[work].total_ns, grid->unicode).text);
    }
}

/* Returns how many lines they took. */
static int draw_all_totals(const level *in, const tp_grid *grid)
{
    const tp_application *application = in->profile->application;
    const int devices = application->device_count > 1
                            ? (int)tp_min(application->device_count, grid->height / 5)
                            : 0;
    tp_tally totals[TP_WORK_COUNT] = {0};
    int64_t calls = 0;
    for (int64_t i = 0; i < in->table.source.row_count; i++)
        if (in->table.sections[i] < TP_MAX_SECTIONS)
            tp_tally_add(&totals[in->rows[i].work], &in->rows[i].tally);
    for (tp_work work = 0; work < TP_WORK_COUNT; work++)
        calls += tp_min(totals[work].count, INT64_MAX / TP_WORK_COUNT);
    tp_label whose;
    TP_TEXT_SET(whose.text, "%s %s:", in->table.filter.text[0] ? "These" : "All",
                tp_plural_label(calls, "call").text);
    draw_totals(grid, 0, whose.text, totals);
    for (int d = 0; d < devices; d++) {
        TP_TEXT_SET(whose.text, "All of device %" PRId64 ":", application->devices[d].id);
        if (d == devices - 1 && devices < application->device_count)
            tp_grid_print(grid, 1, 1 + d, TP_INK(FAINT),
                          "The summary totals each of the %d devices.", application->device_count);
        else
            draw_totals(grid, 1 + d, whose.text, application->devices[d].work);
    }
    return 1 + devices;
}

static void draw_selection(const level *in, const tp_grid *grid, int64_t index)
{
    const row *r = &in->rows[index];
    const tp_run *run = run_of(in, index);
    tp_grid_sheet sheet = {.grid = grid, .lines = 1};
    tp_page page = tp_grid_page(&sheet);
    const int x =
        tp_grid_print(grid, 0, 0, TP_INK(FAINT), "%s", r->case_count ? "Its costliest case: " : "");
    tp_grid_print_within(grid, x, 0, grid->width - x, TP_INK(STRONG), tp_run_label(run).text);
    if (in->profile->application && r->tally.count > 0)
        tp_page_words(&page, TP_TONE_PLAIN, "%s: mean %s, from %s to %s",
                      r->case_count ? "All its calls" : "Its calls",
                      tp_time_label((double)tp_tally_mean_ns(&r->tally), grid->unicode).text,
                      tp_time_label((double)r->tally.min_ns, grid->unicode).text,
                      tp_time_label((double)r->tally.max_ns, grid->unicode).text);
    else
        tp_page_words(&page, TP_TONE_PLAIN, "%s", tp_settings_label(&run->config).text);
    tp_page_end_line(&page);
    if (in->profile->application && run->check.outcome != TP_UNCHECKED)
        tp_page_words(&page, TP_TONE_FAINT, "Replayed on " TP_REPLAY_DATA ": ");
    if (!r->case_count || run->verdict[0])
        tp_page_words(&page, TP_TONE_PLAIN, "%s",
                      run->check.outcome == TP_FAILED || !run->verdict[0] ? run->check.detail
                                                                          : run->verdict);
}

static void operators_draw(void *state, const tp_grid *grid)
{
    view *v = state;
    level *in = level_shown(v);
    const int detail_rows = grid->height >= 16 ? 4 : 1;
    v->table_top = in->profile->application ? draw_all_totals(in, grid) : 0;
    const tp_grid rows =
        tp_grid_rows(grid, v->table_top, grid->height - v->table_top - detail_rows);
    const tp_grid details =
        tp_grid_rows(grid, v->table_top + tp_table_draw(&in->table, &rows), grid->height);
    if (in->table.shown_count > 0)
        draw_selection(in, &details, tp_table_selection(&in->table));
}

static tp_target operators_target(const void *state)
{
    const view *v = state;
    const level *in = v->folded ? &v->operators : &v->cases;
    const int64_t index = tp_table_selection(&in->table);
    return index < 0 ? TP_NO_TARGET : (tp_target){.run = in->rows[index].run, .name = -1};
}

static void operators_select(void *state, int64_t run)
{
    view *v = state;
    const tp_run *wanted = &v->cases.profile->runs[run];
    if (!v->folded)
        tp_table_select(&v->cases.table, run);
    for (int64_t i = 0; v->folded && i < v->operators.table.source.row_count; i++)
        if (v->operators.rows[i].work == wanted->task.work &&
            strcmp(run_of(&v->operators, i)->op, wanted->op) == 0)
            tp_table_select(&v->operators.table, i);
}

static void operators_act(void *state, tp_action action, int direction)
{
    view *v = state;
    if (action != TP_ACTION_GROUP) {
        tp_table_act(&level_shown(v)->table, action, direction);
        return;
    }
    const int64_t run = operators_target(v).run;
    const tp_label filter = level_shown(v)->table.filter;
    v->folded = direction < 0;
    tp_table_filter(&level_shown(v)->table, filter.text);
    if (run >= 0)
        operators_select(v, run);
}

static uint64_t operators_actions(const void *state)
{
    const view *v = state;
    return TP_TABLE_ACTIONS | TP_ACTION_BIT(OPEN) | (v->operators.rows ? TP_ACTION_BIT(GROUP) : 0);
}

static tp_action operators_point(void *state, tp_mouse mouse)
{
    view *v = state;
    mouse.y -= v->table_top;
    return tp_table_point(&level_shown(v)->table, mouse);
}

static void operators_query(void *state, const char *text, bool entered)
{
    tp_table_query(&level_shown(state)->table, text, entered);
}

static bool make_table(level *in, int64_t row_count)
{
    for (int64_t i = 0; i < row_count; i++)
        tp_tally_add(&in->totals[in->rows[i].work], &in->rows[i].tally);
    return tp_table_create(&in->table,
                           &(tp_table_source){.columns = columns,
                                              .column_count = COLUMNS,
                                              .first_sort = in->profile->application ? TOTAL : TIME,
                                              .context = in,
                                              .row_count = row_count,
                                              .describe = describe,
                                              .key = key,
                                              .entry = entry,
                                              .section = section});
}

static int compare_operators(const row *a, const row *b, const tp_run *runs)
{
    return a->work != b->work ? (int)a->work - (int)b->work
                              : strcmp(runs[a->run].op, runs[b->run].op);
}

static int by_operator_then_cost(const void *first, const void *second, void *runs)
{
    const row *a = first, *b = second;
    const int order = compare_operators(a, b, runs);
    return order
               ? order
               : (a->tally.total_ns < b->tally.total_ns) - (a->tally.total_ns > b->tally.total_ns);
}

static bool fold_cases(level *operators, const row *cases)
{
    const tp_profile *profile = operators->profile;
    row *rows = operators->rows = calloc((size_t)profile->run_count, sizeof *rows);
    if (!rows)
        return false;
    memcpy(rows, cases, (size_t)profile->run_count * sizeof *rows);
    qsort_r(rows, (size_t)profile->run_count, sizeof *rows, by_operator_then_cost, profile->runs);
    int64_t count = 0;
    for (int64_t first = 0, end = 0; first < profile->run_count; first = end) {
        row total = {.run = rows[first].run, .work = rows[first].work};
        tp_tally by_bound[TP_BOUND_COUNT] = {0};
        for (;
             end < profile->run_count && compare_operators(&total, &rows[end], profile->runs) == 0;
             end++) {
            const tp_bound bound = rows[end].bound;
            tp_tally_add(&total.tally, &rows[end].tally);
            tp_tally_add(&by_bound[bound], &rows[end].tally);
            total.bound =
                by_bound[bound].total_ns > by_bound[total.bound].total_ns ? bound : total.bound;
            total.case_count++;
        }
        rows[count++] = total;
    }
    return make_table(operators, count);
}

static void operators_close(void *state)
{
    view *v = state;
    tp_table_free(&v->cases.table);
    tp_table_free(&v->operators.table);
    free(v->cases.rows);
    free(v->operators.rows);
    free(v);
}

static void *operators_open(const tp_subject *subject)
{
    const tp_profile *profile = subject->profile;
    view *v = malloc(sizeof *v);
    if (!v)
        return NULL;
    *v = (view){
        .cases = {.profile = profile, .rows = calloc((size_t)profile->run_count, sizeof(row))},
        .operators.profile = profile};
    tp_tally *costs = v->cases.rows ? tp_costs_of_runs(profile) : NULL;
    for (int64_t i = 0; costs && i < profile->run_count; i++)
        v->cases.rows[i] = (row){.tally = costs[i],
                                 .run = i,
                                 .work = profile->runs[i].task.work,
                                 .bound = profile->runs[i].bound};
    const bool made = costs && make_table(&v->cases, profile->run_count) &&
                      (!profile->application || fold_cases(&v->operators, v->cases.rows));
    free(costs);
    if (made)
        return v;
    operators_close(v);
    return NULL;
}

static bool operators_has_whole(const tp_subject *subject)
{
    return subject->profile->run_count > !subject->profile->application;
}

const tp_view tp_operators_view = {
    .title = "Operators",
    .mouse_help = TP_TABLE_MOUSE_HELP,
    .has_whole = operators_has_whole,
    .open = operators_open,
    .close = operators_close,
    .draw = operators_draw,
    .actions = operators_actions,
    .act = operators_act,
    .point = operators_point,
    .query = operators_query,
    .target = operators_target,
    .select = operators_select,
};
