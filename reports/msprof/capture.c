#include "reports/msprof/capture.h"

#include <cJSON.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/file.h"
#include "core/text.h"
#include "reports/msprof/capture_names.h"
#include "reports/msprof/trace.h"

/* OPPROF_x/device0/kernel/0/simulator/core0.veccore0 */
enum { DEEPEST = 5 };

void tp_capture_free(tp_capture *capture)
{
    for (tp_sheet_kind kind = 0; kind < TP_SHEET_KIND_COUNT; kind++)
        tp_file_list_free(&capture->tables[kind]);
    tp_file_list_free(&capture->traces);
}

static bool matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const char capture_names[] = "@(PROF_*|OPPROF_*|*_ascend_pt|*_ascend_ms)";

typedef struct {
    struct dirent **entries;
    int count;
} listing;

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static tp_status list_folder(const char *folder, listing *list, tp_error *err)
{
    list->count = scandir(folder, &list->entries, is_visible, versionsort);
    if (list->count < 0)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", folder, strerror(errno));
    return TP_OK;
}

static void free_listing(listing *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->entries[i]);
    free(list->entries);
}

/* Within a capture any folder but those of raw data may hold tables; elsewhere only these do. */
static bool is_worth_entering(const char *name, bool in_capture)
{
    if (in_capture)
        return !matches("@(data|sqlite|dump|log|logs|FRAMEWORK|PROF_*|*_log)", name);
    return matches("@(mindstudio_profiler_output|ASCEND_PROFILER_OUTPUT|simulator|summary|timeline|"
                   "device?(_)+([0-9])|core+([0-9]).*core+([0-9])|+([0-9]))",
                   name);
}

static tp_status gather(const char *folder, int depth, bool in_capture, tp_capture *capture,
                        tp_error *err)
{
    listing list;
    TP_TRY(list_folder(folder, &list, err));
    tp_status status = TP_OK;
    for (int i = 0; i < list.count && status == TP_OK; i++) {
        const char *name = list.entries[i]->d_name;
        const tp_path path = tp_path_join(folder, name);
        const tp_sheet_kind kind = tp_table_kind_by_name(name);
        if (kind != TP_SHEET_NONE)
            status = tp_file_list_add(&capture->tables[kind], path.text, err);
        else if (tp_is_trace_by_name(name))
            status = tp_file_list_add(&capture->traces, path.text, err);
        else if (depth > 0 && is_worth_entering(name, in_capture) && tp_path_is_folder(path.text))
            status = gather(path.text, depth - 1, in_capture, capture, err);
    }
    free_listing(&list);
    return status;
}

static bool is_empty(const tp_capture *capture)
{
    int count = capture->traces.count;
    for (tp_sheet_kind kind = 0; kind < TP_SHEET_KIND_COUNT; kind++)
        count += capture->tables[kind].count;
    return count == 0;
}

/* The nearest folder on the path, itself included, that is named as a capture; else empty. */
static tp_path capture_round(const char *path)
{
    tp_path folder = {""};
    if (!realpath(path, folder.text))
        return (tp_path){""};
    for (char *slash; (slash = strrchr(folder.text, '/')); *slash = '\0')
        if (matches(capture_names, slash + 1))
            return folder;
    return (tp_path){""};
}

static bool has_device(const char *folder, int64_t device)
{
    tp_label name;
    TP_TEXT_SET(name.text, "device_%lld", (long long)device);
    return tp_path_is_folder(tp_path_join(folder, name.text).text);
}

/* msprof writes a folder for each process, so one that has the selected device comes first. */
static tp_status choose_newest(const tp_open_options *options, tp_path *path, bool *chosen,
                               tp_error *err)
{
    listing list;
    TP_TRY(list_folder(path->text, &list, err));
    tp_path best = {""};
    tp_label best_rank = {""};
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i]->d_name;
        const tp_path folder = tp_path_join(path->text, name);
        if (!matches(capture_names, name) || !tp_path_is_folder(folder.text))
            continue;
        tp_label rank;
        TP_TEXT_SET(rank.text, "%d%s",
                    options->selection.by_device &&
                        has_device(folder.text, options->selection.device),
                    tp_stamp_in_name(name).text);
        if (count++ == 0 || strcmp(rank.text, best_rank.text) >= 0) {
            best = folder;
            best_rank = rank;
        }
    }
    free_listing(&list);
    if (count > 1)
        tp_open_warn(options, "'%.200s' holds %d captures: reading only %.200s", path->text, count,
                     basename(best.text));
    *chosen = count > 0;
    *path = *chosen ? best : *path;
    return TP_OK;
}

static tp_status refuse_unexported(const char *folder, tp_error *err)
{
    const char *name = basename(folder);
    tp_path quoted = {""};
    for (const char *c = folder; *c; c++)
        tp_text_append(quoted.text, sizeof quoted.text, *c == '\'' ? "'\\''" : "%c", *c);
    if (matches("PROF_*", name))
        return tp_fail(err, TP_ERR_INPUT,
                       "this capture has no CSV tables and no timeline yet: where CANN is "
                       "installed, run `msprof --export=on --output='%.350s'`",
                       quoted.text);
    if (matches("OPPROF_*", name))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' has no OpBasicInfo.csv and no simulator trace, so no kernel was "
                       "recorded: check --kernel-name, and run `msprof op` again",
                       folder);
    return tp_fail(err, TP_ERR_INPUT,
                   "'%.300s' has no tables in ASCEND_PROFILER_OUTPUT yet: where torch_npu is "
                   "installed, pass it to torch_npu.profiler.profiler.analyse",
                   folder);
}

static tp_status find_in_folder(const tp_open_options *options, tp_capture *capture, tp_error *err)
{
    const char *folder = capture->path.text;
    const tp_path round = capture_round(folder);
    TP_TRY(gather(folder, DEEPEST, round.text[0], capture, err));
    bool chosen = false;
    if (is_empty(capture))
        TP_TRY(choose_newest(options, &capture->path, &chosen, err));
    if (chosen)
        return find_in_folder(options, capture, err);
    if (!is_empty(capture) || !round.text[0])
        return TP_OK;
    if (tp_path_same(round.text, folder))
        return refuse_unexported(round.text, err);
    /* Such as device_0, which has only raw data. */
    TP_TRY(gather(round.text, DEEPEST, true, capture, err));
    capture->path = round;
    return is_empty(capture) ? refuse_unexported(round.text, err) : TP_OK;
}

static tp_status read_head(const char *path, char *head, size_t *length, tp_error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", path, strerror(errno));
    *length = fread(head, 1, *length - 1, file);
    head[*length] = '\0';
    fclose(file);
    return TP_OK;
}

/* A slice brings the other slices, and a table of `msprof op` the kernel's other tables. */
static tp_status add_with_partners(const char *path, tp_sheet_kind kind, bool is_trace,
                                   const tp_open_options *options, tp_capture *capture,
                                   tp_error *err)
{
    const char *name = basename(path);
    tp_file_list *own = is_trace ? &capture->traces : &capture->tables[kind];
    const bool named_so =
        is_trace ? tp_is_trace_by_name(name) : tp_table_kind_by_name(name) == kind;
    const bool of_kernel = kind == TP_SHEET_KERNEL || kind == TP_SHEET_BLOCKS;
    if (!named_so || !(of_kernel || tp_slice_in_name(name) >= 0))
        return tp_file_list_add(own, path, err);
    tp_path folder;
    TP_TEXT_SET(folder.text, "%.*s", name > path ? (int)(name - path) : 1,
                name > path ? path : ".");
    TP_TRY(gather(folder.text, 0, false, capture, err));
    for (tp_sheet_kind other = 0; other < TP_SHEET_KIND_COUNT; other++)
        if (&capture->tables[other] != own &&
            !(of_kernel && (other == TP_SHEET_KERNEL || other == TP_SHEET_BLOCKS)))
            tp_file_list_free(&capture->tables[other]);
    if (!is_trace)
        tp_file_list_free(&capture->traces);
    if (!of_kernel && own->count > 1)
        tp_open_warn(options, "'%.300s' is a slice: the others beside it are read too", path);
    return TP_OK;
}

static tp_status find_by_content(const tp_open_options *options, tp_capture *capture, tp_error *err)
{
    const tp_path file = capture->path;
    const char *path = file.text;
    char head[8192];
    size_t length = sizeof head;
    TP_TRY(read_head(path, head, &length, err));
    if (tp_trace_recognise(head, length))
        return add_with_partners(path, TP_SHEET_NONE, true, options, capture, err);
    const bool named_csv = fnmatch("*.[ct]sv", path, FNM_CASEFOLD) == 0;
    const char *first = head + strspn(head, "\xEF\xBB\xBF \t\r\n");
    tp_sheet_kind kind = TP_SHEET_NONE;
    if (named_csv || (*first != '{' && strlen(head) == length)) {
        tp_sheet *sheet;
        TP_TRY(tp_sheet_open(path, options, &sheet, err));
        kind = sheet->kind;
        TP_TRY(tp_sheet_close(sheet));
    }
    if (kind == TP_SHEET_LAUNCHES && tp_table_kind_by_name(basename(path)) == TP_SHEET_KERNEL)
        kind = TP_SHEET_KERNEL;
    if (kind != TP_SHEET_NONE)
        return add_with_partners(path, kind, false, options, capture, err);
    const tp_path round = capture_round(path);
    const bool is_ours = *first == '{' && strstr(head, "\"schema\"");
    if (round.text[0] && !is_ours && tp_table_kind_by_name(basename(path)) == TP_SHEET_NONE) {
        tp_open_warn(options, "tileprof does not read '%.200s', so it opens the capture round it",
                     path);
        capture->path = round;
        return find_in_folder(options, capture, err);
    }
    if (fnmatch("*.xls?(x)", path, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
        return tp_fail(err, TP_ERR_INPUT, "'%.300s' is a workbook: save it as CSV in UTF-8", path);
    return named_csv ? tp_sheet_refuse_unknown(path, err) : TP_OK;
}

/* PROF_x/device_0/info.json.0, where PROF_x may lie in torch_npu's folder. */
static bool find_info(const char *folder, tp_path *info)
{
    listing list;
    bool found = false;
    if (list_folder(folder, &list, NULL) != TP_OK)
        return false;
    for (int i = 0; i < list.count && !found; i++) {
        const char *name = list.entries[i]->d_name;
        *info = tp_path_join(folder, name);
        const tp_path inner = *info;
        found = matches("info.json.+([0-9])", name) ||
                (matches("@(PROF_*|device_*)", name) && !matches("device_*", basename(folder)) &&
                 find_info(inner.text, info));
    }
    free_listing(&list);
    return found;
}

/* No table names the chip. */
static void find_target(const char *path, tp_capture *capture)
{
    static const char *const chips[] = {[1] = "910A", [5] = "910B", [7] = "310B"};
    TP_TEXT_SET(capture->target, "Ascend");
    const tp_path round = capture_round(path);
    tp_path info;
    char *text;
    size_t length;
    int64_t platform;
    if (!round.text[0] || !find_info(round.text, &info) ||
        tp_file_read(info.text, 1 << 20, &text, &length, NULL) != TP_OK)
        return;
    cJSON *document = cJSON_Parse(text);
    const char *version =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(document, "platform_version"));
    if (version && tp_text_to_int(version, &platform) && platform >= 0 &&
        platform < TP_COUNT(chips) && chips[platform])
        TP_TEXT_SET(capture->target, "Ascend%s", chips[platform]);
    cJSON_Delete(document);
    free(text);
}

tp_status tp_capture_find(const char *path, const tp_open_options *options, tp_capture *capture,
                          bool *found, tp_error *err)
{
    *capture = (tp_capture){0};
    TP_TEXT_SET(capture->path.text, "%s", path);
    tp_status status = TP_OK;
    if (tp_path_is_folder(path))
        status = find_in_folder(options, capture, err);
    else if (tp_path_is_file(path))
        status = find_by_content(options, capture, err);
    *found = status == TP_OK && !is_empty(capture);
    if (!*found) {
        tp_capture_free(capture);
        return status;
    }
    for (tp_sheet_kind kind = 0; kind < TP_SHEET_KIND_COUNT; kind++) {
        tp_file_list_keep_one_form(&capture->tables[kind], options);
        tp_file_list_keep_newest(&capture->tables[kind], options);
    }
    tp_file_list_keep_one_form(&capture->traces, options);
    tp_file_list_keep_newest(&capture->traces, options);
    tp_capture_keep_one_simulation(capture, options);
    find_target(capture->path.text, capture);
    return TP_OK;
}
