/* The tables of `msprof op` that have a row for each core, as a run's metrics. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/csv_figures.h"
#include "reports/msprof/tables.h"

enum { MOST_METRICS = 256, MOST_BLOCKS = 65535 };

/* Amounts and bandwidths add up over cores; times and shares are averaged. */
static bool adds_up(const char *name)
{
    return !strcasestr(name, "time(") && !strcasestr(name, "_ratio") &&
           !strcasestr(name, "_rate") && !strcasestr(name, "active_bw") &&
           !strcasestr(name, "local_buffer");
}

/* MemoryL0 goes with Memory, and ResourceConflictRatio with PipeUtilization. */
static tp_metric_group group_of(tp_sheet *sheet)
{
    static const char *const marks[TP_METRIC_GROUP_COUNT] = {
        [TP_METRICS_ARITHMETIC] = "aic_cube_fops|aiv_vec_fops",
        [TP_METRICS_MEMORY] =
            "read_main_memory_datas(KB)|aic_l1_read_bw(GB/s)|aic_l0a_read_bw(GB/s)",
        [TP_METRICS_UB] = "aiv_ub_read_bw_vector(GB/s)|aic_ub_read_bw_vector(GB/s)",
        [TP_METRICS_L2] = "aic_total_hit_rate(%)|aiv_total_hit_rate(%)|aic_l2_cache_hit_rate(%)",
    };
    for (tp_metric_group group = TP_METRICS_PIPE + 1; group < TP_METRIC_GROUP_COUNT; group++)
        if (tp_sheet_column(sheet, marks[group]) >= 0)
            return group;
    return TP_METRICS_PIPE;
}

/* One run's rows: for each block and column, the sum of the cells and their number. */
typedef struct {
    double sum;
    int count;
} cell;

typedef struct {
    cell *cells;
    int64_t block_count, capacity;
    int width;
} grid;

static void add_row(tp_sheet *sheet, grid *g, int64_t block, const bool *is_metric)
{
    if (block >= MOST_BLOCKS) {
        tp_sheet_refuse(sheet, TP_ERR_LIMIT, "the limit is %d blocks", MOST_BLOCKS);
        return;
    }
    if (block >= g->capacity) {
        const int64_t capacity = tp_min(MOST_BLOCKS, 2 * block + 2);
        cell *grown = reallocarray(g->cells, (size_t)capacity, g->width * sizeof *grown);
        if (!grown) {
            tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
            return;
        }
        memset(grown + g->capacity * g->width, 0,
               (size_t)(capacity - g->capacity) * g->width * sizeof *grown);
        g->cells = grown;
        g->capacity = capacity;
    }
    g->block_count = tp_max(g->block_count, block + 1);
    for (int column = 0; column < g->width; column++) {
        const double value = is_metric[column] ? tp_sheet_real(sheet, column) : NAN;
        cell *c = &g->cells[block * g->width + column];
        if (!isnan(value))
            *c = (cell){c->sum + value, c->count + 1};
    }
}

static bool resize_blocks(tp_metrics *metrics, int64_t block_count)
{
    for (int i = 0; block_count > metrics->block_count && i < metrics->count; i++) {
        double *grown = reallocarray(metrics->items[i].blocks, (size_t)block_count, sizeof *grown);
        if (!grown)
            return false;
        for (int64_t block = metrics->block_count; block < block_count; block++)
            grown[block] = NAN;
        metrics->items[i].blocks = grown;
    }
    metrics->block_count = tp_max(metrics->block_count, block_count);
    return true;
}

static double value_of(cell c, bool summed)
{
    return c.count == 0 ? NAN : summed ? c.sum : c.sum / c.count;
}

/* Every table repeats the cores' times, and Memory some ratios: PipeUtilization's count. */
static bool add_metric(tp_metrics *metrics, tp_metric metric, const grid *g, int column)
{
    const bool summed = adds_up(metric.name);
    cell all = {0};
    for (int64_t block = 0; block < g->block_count; block++) {
        const cell c = g->cells[block * g->width + column];
        all = (cell){all.sum + c.sum, all.count + c.count};
    }
    if (all.count == 0 || metrics->count == MOST_METRICS || tp_metrics_named(metrics, metric.name))
        return true;
    tp_metric *items = reallocarray(metrics->items, (size_t)metrics->count + 1, sizeof *items);
    metrics->items = items ? items : metrics->items;
    metric.total = tp_figure_of(value_of(all, summed));
    metric.blocks = items ? calloc((size_t)metrics->block_count, sizeof(double)) : NULL;
    if (!metric.blocks)
        return false;
    for (int64_t block = 0; block < metrics->block_count; block++)
        metric.blocks[block] =
            block < g->block_count ? value_of(g->cells[block * g->width + column], summed) : NAN;
    int place = metrics->count++;
    for (; place > 0 && items[place - 1].group > metric.group; place--)
        items[place] = items[place - 1];
    items[place] = metric;
    return true;
}

static void hand_over(tp_sheet *sheet, grid *g, int run, tp_cases *cases)
{
    if (run >= 0 && g->block_count > 0) {
        tp_metrics *metrics = &cases->profile->runs[run].metrics;
        tp_metric metric = {.group = group_of(sheet)};
        bool added = resize_blocks(metrics, g->block_count);
        for (int column = 0; added && column < g->width; column++) {
            TP_TEXT_SET(metric.name, "%s", tp_sheet_heading(sheet, column));
            added = add_metric(metrics, metric, g, column);
        }
        if (!added)
            tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
    }
    free(g->cells);
    *g = (grid){.width = g->width};
}

/* msprof's metrics all start so or end in a unit, which sets them apart from added columns. */
static bool names_a_metric(const char *heading)
{
    return strncasecmp(heading, "aic_", 4) == 0 || strncasecmp(heading, "aiv_", 4) == 0 ||
           strcasestr(heading, "(KB)") || strstr(heading, "(%)") || strcasestr(heading, "(GB/s)");
}

static tp_status read_file(const char *path, int run, tp_cases *cases, tp_error *err)
{
    tp_sheet *sheet;
    TP_TRY(tp_sheet_open_known(path, cases->options, &sheet, err));
    const int block_column = tp_sheet_column(sheet, "block_id");
    const int case_column = run < 0 ? tp_sheet_column(sheet, "case") : -1;
    bool is_metric[TP_SHEET_COLUMNS];
    grid g = {.width = sheet->header.filled};
    for (int column = 0; column < g.width; column++)
        is_metric[column] = names_a_metric(tp_sheet_heading(sheet, column));
    for (int64_t row = 0; tp_sheet_next(sheet); row++) {
        const char *number = tp_sheet_text(sheet, case_column);
        int owner = run;
        if (number)
            tp_cases_find(cases, &number, 1, NULL, &owner, NULL);
        if (owner != run)
            hand_over(sheet, &g, run, cases);
        run = owner;
        /* A 310P's tables number no blocks; in others, a row with none is no core's. */
        const int64_t block = block_column < 0 ? row : tp_sheet_integer(sheet, block_column);
        if (block >= 0)
            add_row(sheet, &g, block, is_metric);
    }
    hand_over(sheet, &g, run, cases);
    return tp_sheet_close(sheet);
}

/* PipeUtilization goes first, for its times. */
tp_status tp_tables_read_blocks(const tp_file_list *files, const char *beside, int run,
                                tp_cases *cases, tp_error *err)
{
    for (int first = 1; first >= 0; first--)
        for (int i = 0; i < files->count; i++)
            if (tp_capture_same_folder(files->paths[i], beside) &&
                (strcasestr(basename(files->paths[i]), "PipeUtilization") != NULL) == first)
                TP_TRY(read_file(files->paths[i], run, cases, err));
    return TP_OK;
}
