#include "reports/folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"
#include "reports/csv.h"
#include "reports/json.h"
#include "reports/spans.h"

static const char document_name[] = "profile.json", spans_name[] = "spans.bin";
static const char launches_name[] = "op_summary.csv", totals_name[] = "op_statistic.csv";

/* How a folder's name starts; 0 stands for any digit. */
static const char stamp_pattern[] = "00000000-000000-";

enum { STAMP_LENGTH = sizeof stamp_pattern - 1 };

tp_path tp_path_join(const char *folder, const char *name)
{
    tp_path path;
    size_t length = strlen(folder);
    bool has_slash = length > 0 && folder[length - 1] == '/';
    TP_TEXT_SET(path.text, "%s%s%s", folder, has_slash ? "" : "/", name);
    return path;
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool tp_path_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool tp_path_is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static int is_stamped(const struct dirent *entry)
{
    for (int i = 0; i < STAMP_LENGTH; i++) {
        char c = entry->d_name[i];
        if ((isdigit((unsigned char)c) ? '0' : c) != stamp_pattern[i])
            return false;
    }
    return true;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* The stamped names in a folder, oldest first. */
typedef struct {
    struct dirent **entries;
    int count;
} listing;

static tp_status list_stamped(const char *parent, listing *list, tp_error *err)
{
    list->count = scandir(parent, &list->entries, is_stamped, by_name);
    if (list->count < 0)
        return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", parent, strerror(errno));
    return TP_OK;
}

static void free_listing(listing *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->entries[i]);
    free(list->entries);
}

/* In UTC, so that names sort by age whatever the clocks or the time zone do. */
static tp_label stamp_of(time_t when)
{
    tp_label stamp;
    struct tm parts;
    strftime(stamp.text, sizeof stamp.text, "%Y%m%d-%H%M%S-", gmtime_r(&when, &parts));
    return stamp;
}

/* Moves `*when` on to a second that no folder has, so that two profiles of one second sort in the
 * order they were made. */
static tp_status skip_taken_seconds(const char *parent, time_t *when, tp_error *err)
{
    listing list;
    TP_TRY(list_stamped(parent, &list, err));
    for (int i = 0; i < list.count; i++)
        *when += strncmp(list.entries[i]->d_name, stamp_of(*when).text, STAMP_LENGTH) == 0;
    free_listing(&list);
    return TP_OK;
}

static tp_label folder_name(const tp_profile *profile, time_t when)
{
    tp_label name = stamp_of(when);
    if (profile->application) {
        tp_text_append(name.text, sizeof name.text, "application");
        return name;
    }
    const char *op = profile->run_count ? profile->runs[0].op : "empty";
    for (const char *c = op; *c; c++) {
        bool plain = isascii(*c) && isalnum((unsigned char)*c);
        tp_text_append(name.text, sizeof name.text, "%c", plain ? *c : '_');
    }
    for (int64_t i = 1; i < profile->run_count; i++)
        if (strcmp(profile->runs[i].op, op) != 0) {
            tp_text_append(name.text, sizeof name.text, "-etc");
            break;
        }
    return name;
}

static tp_status fail_to_save(const char *parent, tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot save a profile in '%.300s': %s", parent,
                   strerror(errno));
}

/* Not mkdtemp, whose folder only its owner could read. */
static tp_status create_draft(const char *parent, tp_path *draft, tp_error *err)
{
    for (int attempt = 0;; attempt++) {
        char name[64];
        TP_TEXT_SET(name, ".unfinished-%d-%d", (int)getpid(), attempt);
        *draft = tp_path_join(parent, name);
        if (mkdir(draft->text, 0777) == 0)
            return TP_OK;
        if (errno != EEXIST)
            return fail_to_save(parent, err);
    }
}

bool tp_profile_saves_launch_rows(const tp_profile *profile)
{
    enum { MOST_ROWS = 100000 };
    return profile->application &&
           tp_timeline_call_count(&profile->application->timeline) <= MOST_ROWS;
}

static tp_status fill_and_publish(const tp_profile *profile, const char *parent, const char *draft,
                                  tp_path *saved, tp_error *err)
{
    const tp_report report = {.profile = profile};
    TP_TRY(tp_report_save(tp_path_join(draft, document_name).text, &tp_json_format, &report, err));
    TP_TRY(tp_spans_save(tp_path_join(draft, spans_name).text, profile, err));
    if (profile->application)
        TP_TRY(tp_report_save(tp_path_join(draft, totals_name).text, &tp_op_statistic_format,
                              &report, err));
    if (tp_profile_saves_launch_rows(profile))
        TP_TRY(
            tp_report_save(tp_path_join(draft, launches_name).text, &tp_csv_format, &report, err));
    /* Another process may take the name first; renaming never replaces a folder that has files. */
    for (time_t when = time(NULL);; when++) {
        TP_TRY(skip_taken_seconds(parent, &when, err));
        tp_path path = tp_path_join(parent, folder_name(profile, when).text);
        if (rename(draft, path.text) == 0) {
            TP_TEXT_SET(saved->text, "%s", path.text);
            return TP_OK;
        }
        if (errno != ENOTEMPTY && errno != EEXIST)
            return fail_to_save(parent, err);
    }
}

void tp_profile_remove(const tp_path *folder)
{
    const char *const names[] = {document_name, spans_name, totals_name, launches_name};
    for (int i = 0; i < TP_COUNT(names); i++)
        unlink(tp_path_join(folder->text, names[i]).text);
    rmdir(folder->text);
}

tp_status tp_profile_save(const tp_profile *profile, const char *parent, tp_path *saved,
                          tp_error *err)
{
    tp_path draft;
    parent = parent ? parent : TP_DEFAULT_OUTPUT;
    TP_TRY(tp_folder_create(parent, err));
    TP_TRY(create_draft(parent, &draft, err));
    tp_status status = fill_and_publish(profile, parent, draft.text, saved, err);
    if (status != TP_OK)
        tp_profile_remove(&draft);
    return status;
}

static tp_status find_newest(const char *parent, tp_path *folder, tp_error *err)
{
    listing list;
    TP_TRY(list_stamped(parent, &list, err));
    bool found = false;
    for (int i = list.count - 1; i >= 0 && !found; i--) {
        TP_TEXT_SET(folder->text, "%s", tp_path_join(parent, list.entries[i]->d_name).text);
        found = tp_path_is_folder(folder->text);
    }
    free_listing(&list);
    if (!found)
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.200s' holds neither a %s nor a folder named like 20270102-133917-Add, "
                       "and none of msprof's output: name another, or make one with `tileprof "
                       "profile Add --shape 1024x1024`",
                       parent, document_name);
    return TP_OK;
}

bool tp_folder_holds_profiles(const char *path)
{
    tp_path newest;
    return exists(tp_path_join(path, document_name).text) ||
           find_newest(path, &newest, NULL) == TP_OK;
}

typedef struct {
    tp_path document, spans; /* `spans` is empty when there can be none. */
} profile_files;

static profile_files files_of(const tp_path *opened)
{
    const char *path = opened->text, *name = basename(path);
    if (tp_path_is_folder(path))
        return (profile_files){tp_path_join(path, document_name), tp_path_join(path, spans_name)};
    profile_files files = {0};
    TP_TEXT_SET(files.document.text, "%s", path);
    /* Spans that lie beside a file of any other name are not its own. */
    if (strcmp(name, document_name) == 0)
        TP_TEXT_SET(files.spans.text, "%.*s%s", (int)(name - path), path, spans_name);
    return files;
}

bool tp_path_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool tp_profile_is_kept_in(const tp_path *opened, const char *file)
{
    profile_files files = files_of(opened);
    return tp_path_is_file(file) &&
           (tp_path_same(files.document.text, file) || tp_path_same(files.spans.text, file));
}

tp_status tp_profile_load(const char *path, tp_profile *profile, tp_path *opened, tp_error *err)
{
    *profile = (tp_profile){0};
    if (!path && !exists(TP_DEFAULT_OUTPUT))
        return tp_fail(err, TP_ERR_INPUT,
                       "there is no " TP_DEFAULT_OUTPUT " here: name a profile, or make one with "
                       "`tileprof profile Add --shape 1024x1024`");
    path = path ? path : TP_DEFAULT_OUTPUT;
    TP_TEXT_SET(opened->text, "%s", path);
    if (tp_path_is_folder(path) && !exists(tp_path_join(path, document_name).text))
        TP_TRY(find_newest(path, opened, err));
    profile_files files = files_of(opened);
    TP_TRY(tp_json_load(files.document.text, profile, err));
    tp_status status =
        exists(files.spans.text) ? tp_spans_load(files.spans.text, profile, err) : TP_OK;
    if (status != TP_OK)
        tp_profile_free(profile);
    return status;
}
