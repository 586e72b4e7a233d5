#include "reports/msprof/tables.h"

#include <string.h>

bool tp_sheet_states_figures(tp_sheet *sheet)
{
    return tp_sheet_column(sheet, "pipe_method") >= 0 && tp_sheet_column(sheet, "source") >= 0;
}

char *tp_sheet_keep(tp_sheet *sheet, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        tp_sheet_refuse(sheet, TP_ERR_MEMORY, "out of memory");
    return copy;
}

tp_device_column tp_sheet_device_column(tp_sheet *sheet)
{
    const tp_device_column device = {tp_sheet_column(sheet, "Device_id"),
                                     tp_capture_device_of(sheet->path)};
    if (sheet->options->selection.by_device && device.column < 0 && device.of_folder < 0)
        tp_sheet_refuse(sheet, TP_ERR_INPUT, "it has no Device_id column: leave out --device");
    return device;
}

int32_t tp_sheet_device(tp_sheet *sheet, tp_device_column device)
{
    const int64_t id =
        device.column < 0 ? device.of_folder : tp_sheet_integer(sheet, device.column);
    return id > INT32_MAX ? -1 : (int32_t)id;
}

void tp_sheet_refuse_times(tp_sheet *sheet)
{
    const tp_selection *selection = &sheet->options->selection;
    if (selection->by_step || selection->by_time)
        tp_sheet_refuse(sheet, TP_ERR_INPUT,
                        "it has no steps and no start times: leave out %s, or name an op_summary "
                        "or a kernel_details",
                        selection->by_step ? "--step" : "--time-range");
}

static tp_status is_ours(const tp_file_list *files, const tp_open_options *options, bool *ours,
                         tp_error *err)
{
    tp_sheet *sheet;
    TP_TRY(tp_sheet_open(files->paths[0], options, &sheet, err));
    *ours = tp_sheet_states_figures(sheet);
    return tp_sheet_close(sheet);
}

/* Each table that tileprof writes of runs states their figures, so one is enough. */
static tp_status read_runs(const tp_capture *capture, const tp_file_list *files, tp_cases *cases,
                           tp_error *err)
{
    const tp_file_list *blocks = &capture->tables[TP_SHEET_BLOCKS];
    const bool has_launches = files == &capture->tables[TP_SHEET_LAUNCHES];
    bool ours;
    TP_TRY(is_ours(files, cases->options, &ours, err));
    if (!ours && has_launches)
        return tp_tables_read_launches(files, &capture->tables[TP_SHEET_TASKS], cases, err);
    if (!ours)
        return tp_tables_read_kernels(capture, cases, err);
    TP_TRY(tp_tables_read_launches(files, &(tp_file_list){0}, cases, err));
    if (cases->profile->run_count == 0) /* It was exported from totals alone. */
        return tp_tables_read_totals(&capture->tables[TP_SHEET_OP_TOTALS], cases, err);
    return tp_tables_read_blocks(blocks, files->paths[0], -1, cases, err);
}

static tp_status read_best(const tp_capture *capture, tp_cases *cases, tp_error *err)
{
    static const tp_sheet_kind of_runs[] = {TP_SHEET_LAUNCHES, TP_SHEET_KERNEL, TP_SHEET_BLOCKS};
    const tp_file_list *tables = capture->tables;
    for (size_t i = 0; i < sizeof of_runs / sizeof *of_runs; i++)
        if (tables[of_runs[i]].count > 0)
            return read_runs(capture, &tables[of_runs[i]], cases, err);
    if (tables[TP_SHEET_TASKS].count > 0)
        return tp_tables_read_launches(&tables[TP_SHEET_TASKS], &(tp_file_list){0}, cases, err);
    if (tables[TP_SHEET_INSTRUCTIONS].count + tables[TP_SHEET_SOURCE_LINES].count > 0)
        return tp_tables_read_instructions(capture, cases, err);
    if (capture->traces.count > 0)
        return TP_OK;
    TP_TRY(tp_tables_read_totals(&tables[TP_SHEET_OP_TOTALS], cases, err));
    return tp_tables_read_totals(&tables[TP_SHEET_API_TOTALS], cases, err);
}

tp_status tp_tables_read(const tp_capture *capture, const tp_open_options *options,
                         tp_profile *profile, tp_error *err)
{
    tp_cases cases = {.profile = profile, .options = options, .target = capture->target};
    tp_status status = read_best(capture, &cases, err);
    if (status == TP_OK && profile->run_count + cases.host_call_count + capture->traces.count == 0)
        status = tp_fail(err, TP_ERR_INPUT, "'%.300s' has no rows%s", capture->path.text,
                         options->selection.by_device
                             ? " of that device: leave out --device to see which there are"
                             : " with a name and a time: profile a program that runs kernels");
    if (status == TP_OK)
        status = tp_cases_finish(&cases, capture->path.text, err);
    tp_cases_free(&cases);
    return status;
}
