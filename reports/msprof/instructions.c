/* The simulator's tables of instructions and of source lines. Their cycles include queueing, so
 * they show where a kernel spends its time but do not add up to its duration. */
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/tables.h"

enum { MOST_SHOWN = 20 };

typedef struct {
    char name[sizeof(tp_metric){0}.name];
    double cycles;
} entry;

typedef struct {
    entry *items;
    size_t count, capacity;
} entries;

static void read_rows(tp_sheet *sheet, entries *list)
{
    const int name = tp_sheet_column(sheet, "instr|code"), pipe = tp_sheet_column(sheet, "pipe");
    const int cycles = tp_sheet_column(sheet, "cycles");
    tp_sheet_refuse_times(sheet);
    tp_sheet_device_column(sheet);
    while (tp_sheet_next(sheet)) {
        entry e = {.cycles = tp_sheet_real(sheet, cycles)};
        const char *text = tp_sheet_text(sheet, name), *unit = tp_sheet_text(sheet, pipe);
        if (!text || !(e.cycles > 0))
            continue;
        /* The end of a source line's name has its number. */
        const size_t room = sizeof e.name - sizeof " (cycles)", length = strlen(basename(text));
        if (unit)
            TP_TEXT_SET(e.name, "%.10s %.27s (cycles)", unit, text);
        else
            TP_TEXT_SET(e.name, "%s (cycles)",
                        basename(text) + (length > room ? length - room : 0));
        if (list->count == list->capacity) {
            entry *grown = reallocarray(list->items, 2 * list->count + 64, sizeof *grown);
            if (!grown) {
                tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
                return;
            }
            list->items = grown;
            list->capacity = 2 * list->count + 64;
        }
        list->items[list->count++] = e;
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static int by_cycles(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->cycles != b->cycles ? (a->cycles < b->cycles ? 1 : -1) : by_name(a, b);
}

static void add_costliest(entries *list, tp_metrics *metrics)
{
    size_t count = 0;
    qsort(list->items, list->count, sizeof(entry), by_name);
    for (size_t i = 0; i < list->count; i++)
        if (count > 0 && by_name(&list->items[count - 1], &list->items[i]) == 0)
            list->items[count - 1].cycles += list->items[i].cycles;
        else
            list->items[count++] = list->items[i];
    qsort(list->items, count, sizeof(entry), by_cycles);
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        tp_metric *metric = &metrics->items[metrics->count++];
        *metric = (tp_metric){.group = TP_METRICS_PIPE,
                              .total = tp_figure_of(list->items[i].cycles),
                              .why_no_blocks = "it is summed over the simulated cores"};
        memcpy(metric->name, list->items[i].name, sizeof metric->name);
    }
}

static tp_status read_files(const tp_file_list *files, const tp_open_options *options,
                            tp_metrics *metrics, tp_error *err)
{
    entries list = {0};
    tp_status status = TP_OK;
    for (int i = 0; i < files->count && status == TP_OK; i++) {
        tp_sheet *sheet;
        status = tp_sheet_open_known(files->paths[i], options, &sheet, err);
        if (status == TP_OK) {
            read_rows(sheet, &list);
            status = tp_sheet_close(sheet);
        }
    }
    if (status == TP_OK && list.count > 0)
        add_costliest(&list, metrics);
    free(list.items);
    return status;
}

tp_status tp_tables_read_instructions(const tp_capture *capture, tp_cases *cases, tp_error *err)
{
    int index;
    TP_TRY(tp_cases_find(cases, NULL, 0, "simulated kernel", &index, err));
    cases->sums[index].stated = true;
    tp_metrics *metrics = &cases->profile->runs[index].metrics;
    metrics->items = calloc(2 * MOST_SHOWN, sizeof *metrics->items);
    if (!metrics->items)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for the simulator's tables");
    /* The trace, if there is one, is what a selection applies to. */
    tp_open_options options = *cases->options;
    if (capture->traces.count > 0)
        options.selection = (tp_selection){0};
    TP_TRY(read_files(&capture->tables[TP_SHEET_INSTRUCTIONS], &options, metrics, err));
    return read_files(&capture->tables[TP_SHEET_SOURCE_LINES], &options, metrics, err);
}
