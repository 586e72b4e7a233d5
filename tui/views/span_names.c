/* A table of everything in the timeline by name: ranges, host calls and instructions too. Spans may
 * nest, so their times are not totalled. */
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/label.h"
#include "tui/views/table.h"

enum { NAME, COUNT, TOTAL, MEAN, MIN, MAX, KIND, COLUMNS };

static const tp_column columns[COLUMNS] = {
    [NAME] = {.title = "Name", .is_text = true},
    [COUNT] = {.title = "Count", .width = 10, .expendable = 1},
    [TOTAL] = {.title = "Total", .width = 10},
    [MEAN] = {.title = "Mean", .width = 10, .expendable = 3},
    [MIN] = {.title = "Min", .width = 10, .expendable = 5},
    [MAX] = {.title = "Max", .width = 10, .expendable = 4},
    [KIND] = {.title = "Kind", .width = 10, .expendable = 2, .is_text = true},
};

static const char *const kinds[] = {
    [TP_ACTIVITY_WORK] = "work",       [TP_ACTIVITY_COMMUNICATION] = "comm.",
    [TP_ACTIVITY_WAIT] = "wait",       [TP_ACTIVITY_RUNTIME] = "runtime",
    [TP_ACTIVITY_DERIVED] = "derived",
};

static const tp_span_name *name_at(const void *timeline, int64_t row)
{
    return &((const tp_timeline *)timeline)->names[row];
}

static double key(const void *timeline, int64_t row, int column)
{
    const tp_span_name *name = name_at(timeline, row);
    const int64_t values[] = {[COUNT] = name->tally.count,
                              [TOTAL] = name->tally.total_ns,
                              [MEAN] = tp_tally_mean_ns(&name->tally),
                              [MIN] = name->tally.min_ns,
                              [MAX] = name->tally.max_ns,
                              [KIND] = name->activity};
    const bool known =
        column == KIND ? ((const tp_timeline *)timeline)->trace != NULL : name->tally.count > 0;
    return known ? (double)values[column] : NAN;
}

static tp_entry entry(const void *timeline, int64_t row, int column, bool unicode)
{
    const tp_span_name *name = name_at(timeline, row);
    tp_entry made = {.tone = name->activity == TP_ACTIVITY_DERIVED ? TP_TONE_FAINT : TP_TONE_PLAIN};
    if (column == NAME || column == KIND)
        TP_TEXT_SET(made.label.text, "%s", column == NAME ? name->text : kinds[name->activity]);
    else
        made.label = column == COUNT ? tp_count_label(name->tally.count)
                                     : tp_time_label(key(timeline, row, column), unicode);
    return made;
}

static void describe(FILE *out, const void *timeline, int64_t row)
{
    fputs(name_at(timeline, row)->text, out);
}

/* What only restates other spans would otherwise head the table. */
static int section(const void *timeline, int64_t row)
{
    return name_at(timeline, row)->activity == TP_ACTIVITY_DERIVED;
}

static void names_close(void *table)
{
    tp_table_free(table);
    free(table);
}

static void *names_open(const tp_subject *subject)
{
    const tp_timeline *timeline = tp_profile_timeline(subject->profile);
    const tp_table_source source = {.columns = columns,
                                    .column_count = COLUMNS,
                                    .first_sort = TOTAL,
                                    .context = timeline,
                                    .row_count = timeline->name_count,
                                    .describe = describe,
                                    .key = key,
                                    .entry = entry,
                                    .section = section};
    tp_table *table = malloc(sizeof *table);
    if (!table || tp_table_create(table, &source))
        return table;
    names_close(table);
    return NULL;
}

/* Unless the operator table has them all. */
static bool names_has_whole(const tp_subject *subject)
{
    const tp_timeline *timeline = tp_profile_timeline(subject->profile);
    return timeline && timeline->name_count > 0 &&
           (timeline->trace || timeline->names[timeline->name_count - 1].run < 0);
}

static void names_draw(void *state, const tp_grid *grid)
{
    tp_table *table = state;
    const tp_grid rows = tp_grid_rows(grid, 0, grid->height - 2);
    const tp_grid details = tp_grid_rows(grid, tp_table_draw(table, &rows), grid->height);
    if (table->shown_count > 0)
        tp_grid_paragraph(&details, TP_TONE_STRONG,
                          name_at(table->source.context, tp_table_selection(table))->text);
}

static uint64_t names_actions(const void *table)
{
    (void)table;
    return TP_TABLE_ACTIONS | TP_ACTION_BIT(OPEN);
}

static tp_target names_target(const void *state)
{
    const tp_table *table = state;
    const int64_t row = tp_table_selection(table);
    return row < 0 ? TP_NO_TARGET
                   : (tp_target){.run = name_at(table->source.context, row)->run, .name = (int)row};
}

const tp_view tp_span_names_view = {
    .title = "Spans",
    .mouse_help = TP_TABLE_MOUSE_HELP,
    .has_whole = names_has_whole,
    .reads_trace = true,
    .open = names_open,
    .close = names_close,
    .draw = names_draw,
    .actions = names_actions,
    .act = tp_table_act,
    .point = tp_table_point,
    .query = tp_table_query,
    .target = names_target,
};
