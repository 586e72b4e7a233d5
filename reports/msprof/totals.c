/* op_statistic and api_statistic: totals, with no single launches. */
#include <stdlib.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/msprof/tables.h"

enum { MOST_HOST_CALLS = 100000 };

enum { NAME, CORE, COUNT, TOTAL, LEAST, MOST, UNFINISHED, SOURCE, TARGET, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {
    [NAME] = "OP Type|API Name",
    [CORE] = "Core Type|Level",
    [COUNT] = "Count",
    [TOTAL] = "Total Time(us)|Time(us)",
    [LEAST] = "Min Time(us)|Min(us)",
    [MOST] = "Max Time(us)|Max(us)",
    [UNFINISHED] = "unfinished",
    [SOURCE] = "source",
    [TARGET] = "target",
};

static void add_operator(tp_sheet *sheet, const int *columns, int64_t device, const tp_tally *tally,
                         tp_cases *cases)
{
    const char *key[] = {tp_sheet_text(sheet, columns[NAME]), tp_sheet_text(sheet, columns[CORE])};
    const int64_t known = cases->profile->run_count;
    int index;
    sheet->status = tp_cases_find(cases, key, TP_COUNT(key), key[0], &index, sheet->err);
    if (sheet->status != TP_OK)
        return;
    tp_run *run = &cases->profile->runs[index];
    if (index >= known) {
        const char *source = tp_sheet_text(sheet, columns[SOURCE]);
        const int named = source ? tp_name_index(source, tp_source_names, TP_SOURCE_COUNT) : -1;
        run->source = named < 0 ? TP_IMPORTED : (tp_source)named;
        run->task.work = tp_imported_work(key[0], key[1]);
        run->task.texts[TP_TASK_CORE] = tp_sheet_keep(sheet, key[1]);
        if (named >= 0 && tp_sheet_text(sheet, columns[TARGET]))
            TP_TEXT_SET(run->target, "%s", tp_sheet_text(sheet, columns[TARGET]));
    }
    if (sheet->status == TP_OK)
        sheet->status = tp_cases_add_tally(cases, index, device, tally, sheet->err);
}

static void add_host_call(tp_sheet *sheet, const int *columns, const tp_tally *tally,
                          tp_cases *cases)
{
    if (cases->host_call_count == MOST_HOST_CALLS) {
        tp_sheet_refuse(sheet, TP_ERR_LIMIT, "the limit is %d rows", MOST_HOST_CALLS);
        return;
    }
    tp_span_name *grown =
        reallocarray(cases->host_calls, (size_t)cases->host_call_count + 1, sizeof *grown);
    if (!grown) {
        tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
        return;
    }
    cases->host_calls = grown;
    tp_span_name *call = &grown[cases->host_call_count++];
    *call = (tp_span_name){.run = -1, .tally = *tally};
    TP_TEXT_SET(call->text, "%s", tp_sheet_text(sheet, columns[NAME]));
}

static void read_rows(tp_sheet *sheet, tp_cases *cases)
{
    const tp_selection *selection = &cases->options->selection;
    const bool of_host = sheet->kind == TP_SHEET_API_TOTALS;
    int columns[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++)
        columns[field] = tp_sheet_column(sheet, field_names[field]);
    const tp_device_column devices = tp_sheet_device_column(sheet);
    tp_sheet_refuse_times(sheet);
    if (columns[NAME] < 0 || columns[LEAST] < 0 || columns[MOST] < 0)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "it lacks the columns of the least and the greatest times: use msprof's "
                        "own file");
    while (tp_sheet_next(sheet)) {
        const tp_tally tally = {.count = tp_sheet_integer(sheet, columns[COUNT]),
                                .unfinished =
                                    tp_max(0, tp_sheet_integer(sheet, columns[UNFINISHED])),
                                .total_ns = tp_sheet_time_ns(sheet, columns[TOTAL], 1000),
                                .min_ns = tp_sheet_time_ns(sheet, columns[LEAST], 1000),
                                .max_ns = tp_sheet_time_ns(sheet, columns[MOST], 1000)};
        const bool timed = tally.total_ns >= 0 && tally.min_ns >= 0 && tally.max_ns >= 0;
        if (sheet->status != TP_OK)
            return;
        if (!tp_sheet_text(sheet, columns[NAME]) || tally.count < 0 || (tally.count && !timed)) {
            tp_open_warn(cases->options,
                         "'%.300s': line %ld lacks a name, a count or a time, and is "
                         "left out",
                         sheet->path, sheet->line);
            continue;
        }
        const int64_t device = of_host ? -1 : tp_sheet_device(sheet, devices);
        if (sheet->status != TP_OK || (selection->by_device && device != selection->device))
            continue;
        if (!of_host)
            add_operator(sheet, columns, device, &tally, cases);
        else if (tally.count > 0)
            add_host_call(sheet, columns, &tally, cases);
    }
}

static int by_time(const void *left, const void *right)
{
    const tp_span_name *a = left, *b = right;
    return (a->tally.total_ns < b->tally.total_ns) - (a->tally.total_ns > b->tally.total_ns);
}

tp_status tp_tables_read_totals(const tp_file_list *files, tp_cases *cases, tp_error *err)
{
    for (int i = 0; i < files->count; i++) {
        tp_sheet *sheet;
        TP_TRY(tp_sheet_open_known(files->paths[i], cases->options, &sheet, err));
        read_rows(sheet, cases);
        TP_TRY(tp_sheet_close(sheet));
    }
    if (cases->host_call_count > 0)
        qsort(cases->host_calls, (size_t)cases->host_call_count, sizeof(tp_span_name), by_time);
    return TP_OK;
}
