#include "reports/msprof/capture_names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

#define NUMBERS "*(_+([0-9])|_slice)"

static const char digits[] = "0123456789";

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

tp_sheet_kind tp_table_kind_by_name(const char *name)
{
    static const char *const patterns[TP_SHEET_KIND_COUNT] = {
        [TP_SHEET_LAUNCHES] = "@(op_summary|kernel_details)" NUMBERS ".csv",
        [TP_SHEET_TASKS] = "task_time" NUMBERS ".csv",
        [TP_SHEET_OP_TOTALS] = "op_statistic" NUMBERS ".csv",
        [TP_SHEET_API_TOTALS] = "api_statistic" NUMBERS ".csv",
        [TP_SHEET_KERNEL] = "OpBasicInfo" NUMBERS ".csv",
        [TP_SHEET_BLOCKS] = "@(PipeUtilization|ArithmeticUtilization|Memory?(L0|UB)|L2Cache|"
                            "ResourceConflictRatio)" NUMBERS ".csv",
        [TP_SHEET_INSTRUCTIONS] = "*_instr_exe" NUMBERS ".csv",
        [TP_SHEET_SOURCE_LINES] = "*_code_exe" NUMBERS ".csv",
    };
    for (tp_sheet_kind kind = TP_SHEET_NONE + 1; kind < TP_SHEET_KIND_COUNT; kind++)
        if (matches(patterns[kind], name))
            return kind;
    return TP_SHEET_NONE;
}

bool tp_is_trace_by_name(const char *name)
{
    return matches("@(msprof|trace_view|trace)" NUMBERS ".json", name);
}

/* The start of the stamp; the end of the name if there is none. */
static const char *find_stamp(const char *name)
{
    enum { STAMP_DIGITS = 14 };
    while (*name && strspn(name, digits) < STAMP_DIGITS)
        name++;
    return name;
}

tp_label tp_stamp_in_name(const char *name)
{
    tp_label label;
    const char *stamp = find_stamp(name);
    TP_TEXT_SET(label.text, "%.*s", (int)strspn(stamp, digits), stamp);
    return label;
}

int tp_slice_in_name(const char *name)
{
    const char *slice = strstr(name, "_slice_");
    const char *number = slice ? slice + strlen("_slice_") : "";
    const size_t length = strspn(number, digits);
    return length >= 1 && length <= 6 ? (int)strtol(number, NULL, 10) : -1;
}

int64_t tp_capture_device_of(const char *path)
{
    int64_t device = -1;
    for (const char *at = path; (at = strstr(at, "device")); at++) {
        const char *number = at + strlen("device") + (at[strlen("device")] == '_');
        const size_t length = strspn(number, digits);
        if ((at == path || at[-1] == '/') && length >= 1 && length <= 6 && number[length] == '/')
            device = strtol(number, NULL, 10);
    }
    return device;
}

static size_t folder_length(const char *path)
{
    return (size_t)(basename(path) - path);
}

bool tp_capture_same_folder(const char *a, const char *b)
{
    return folder_length(a) == folder_length(b) && strncmp(a, b, folder_length(a)) == 0;
}

tp_status tp_file_list_add(tp_file_list *list, const char *path, tp_error *err)
{
    char **grown = reallocarray(list->paths, (size_t)list->count + 1, sizeof *grown);
    list->paths = grown ? grown : list->paths;
    if (!grown || !(grown[list->count] = strdup(path)))
        return tp_fail(err, TP_ERR_MEMORY, "out of memory listing the capture's files");
    list->count++;
    return TP_OK;
}

void tp_file_list_free(tp_file_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (tp_file_list){0};
}

static void drop(tp_file_list *list, int index)
{
    free(list->paths[index]);
    list->count--;
    memmove(list->paths + index, list->paths + index + 1,
            (size_t)(list->count - index) * sizeof *list->paths);
}

/* What is left of a name without its slice, its stamp and its ending. */
static tp_label table_in_name(const char *name)
{
    tp_label table;
    const char *slice = strstr(name, "_slice_"), *stamp = find_stamp(name);
    const char *end = slice ? slice : *stamp ? stamp - (stamp > name) : strrchr(name, '.');
    TP_TEXT_SET(table.text, "%.*s", end ? (int)(end - name) : 0, name);
    return table;
}

static bool replaces(const char *newer, const char *older)
{
    const char *a = basename(newer), *b = basename(older);
    const int slice_a = tp_slice_in_name(a), slice_b = tp_slice_in_name(b);
    return (slice_a == slice_b || slice_a < 0 || slice_b < 0) &&
           strcmp(table_in_name(a).text, table_in_name(b).text) == 0 &&
           strcmp(tp_stamp_in_name(a).text, tp_stamp_in_name(b).text) > 0;
}

/* The files of one folder are neighbours in the list. */
static bool is_replaced(const tp_file_list *list, int index)
{
    const char *path = list->paths[index];
    for (int way = -1; way <= 1; way += 2)
        for (int i = index + way;
             i >= 0 && i < list->count && tp_capture_same_folder(list->paths[i], path); i += way)
            if (replaces(list->paths[i], path))
                return true;
    return false;
}

void tp_file_list_keep_newest(tp_file_list *list, const tp_open_options *options)
{
    for (int i = list->count - 1; i >= 0; i--)
        if (is_replaced(list, i)) {
            tp_open_warn(options, "'%.300s' is left out for a later export beside it",
                         list->paths[i]);
            drop(list, i);
        }
    for (int i = 0; i < list->count; i++) {
        const int slice = tp_slice_in_name(basename(list->paths[i]));
        if (slice > 0 && (i == 0 || tp_slice_in_name(basename(list->paths[i - 1])) != slice - 1))
            tp_open_warn(options, "there is no slice %d before '%.300s', so totals may be too low",
                         slice - 1, list->paths[i]);
    }
}

static bool is_in_folder(const char *folders, const char *path)
{
    tp_label pattern;
    TP_TEXT_SET(pattern.text, "?(*/)@(%s)/+([!/])", folders);
    return matches(pattern.text, path);
}

static bool has_beside(const tp_file_list *list, const char *path, const char *pattern)
{
    for (int i = 0; i < list->count; i++)
        if (tp_capture_same_folder(list->paths[i], path) &&
            matches(pattern, basename(list->paths[i])))
            return true;
    return false;
}

void tp_file_list_keep_one_form(tp_file_list *list, const tp_open_options *options)
{
    bool has_merged = false;
    for (int i = 0; i < list->count; i++)
        has_merged |= is_in_folder("mindstudio_profiler_output", list->paths[i]);
    for (int i = list->count - 1; i >= 0; i--) {
        const char *path = list->paths[i], *other = NULL;
        if (has_merged && is_in_folder("summary|timeline", path))
            other = "mindstudio_profiler_output";
        else if (matches("op_summary*", basename(path)) &&
                 has_beside(list, path, "kernel_details*"))
            other = "the kernel_details beside it";
        else if (matches("msprof*", basename(path)) && has_beside(list, path, "trace_view*"))
            other = "the trace_view beside it";
        if (!other)
            continue;
        tp_open_warn(options, "'%.300s' is left out for %s: name it to read it", path, other);
        drop(list, i);
    }
}

/* The length of the path to a simulation's folder, given one of its files. */
static size_t simulation_length(const char *path, bool *of_one_core)
{
    size_t length = folder_length(path), start = length - (length > 0);
    while (start > 0 && path[start - 1] != '/')
        start--;
    *of_one_core = matches("core+([0-9]).*core+([0-9])/*", path + start);
    return *of_one_core ? start : length;
}

static void keep_simulation(tp_file_list *list, const char *folder, bool with_single_cores)
{
    for (int i = list->count - 1; i >= 0; i--) {
        bool of_one_core;
        const size_t length = simulation_length(list->paths[i], &of_one_core);
        if (length != strlen(folder) || strncmp(list->paths[i], folder, length) != 0 ||
            (of_one_core && !with_single_cores))
            drop(list, i);
    }
}

void tp_capture_keep_one_simulation(tp_capture *capture, const tp_open_options *options)
{
    tp_file_list *traces = &capture->traces, *tables = &capture->tables[TP_SHEET_INSTRUCTIONS];
    const tp_file_list *files = tables->count > 0 ? tables : traces;
    if (files->count == 0 || (files == traces && !matches("trace.json", basename(files->paths[0]))))
        return;
    bool of_one_core;
    tp_path folder;
    TP_TEXT_SET(folder.text, "%.*s", (int)simulation_length(files->paths[0], &of_one_core),
                files->paths[0]);
    if (strncmp(files->paths[files->count - 1], folder.text, strlen(folder.text)) != 0)
        tp_open_warn(options,
                     "there are several simulations: reading only '%.300s'; name another's folder "
                     "to read that",
                     folder.text);
    keep_simulation(tables, folder.text, true);
    keep_simulation(&capture->tables[TP_SHEET_SOURCE_LINES], folder.text, true);
    keep_simulation(traces, folder.text, true);
    bool has_all_cores = false;
    for (int i = 0; i < traces->count; i++)
        has_all_cores |= folder_length(traces->paths[i]) == strlen(folder.text);
    keep_simulation(traces, folder.text, !has_all_cores);
}
