#include "tuner/programs/msprof.h"

#include <csv.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "core/text.h"

#define LARGEST_TABLE_BYTES (INT64_C(1) << 30)

/* How far below the starting folder a capture may be, and a table below its capture. */
enum { DEEPEST_CAPTURE = 3, DEEPEST_TABLE = DEEPEST_CAPTURE + 5, STAMP_DIGITS = 14 };

/* A folder may hold the same launches in several of these, so only the first that it has counts. */
static const char *const table_names[] = {"op_summary*.csv", "OpBasicInfo*.csv",
                                          "kernel_details*.csv"};

typedef struct {
    int64_t row, column, duration_column;
    int64_t launches;
    double total_us;
    tp_label bad_cell;
} table_reader;

static void take_cell(void *bytes, size_t length, void *context)
{
    static const char *const columns[] = {"Task Duration(us)", "Duration(us)"};
    static const char *const missing[] = {"", "N/A", "NA"};
    table_reader *table = context;
    const char *text = length ? bytes : "";
    double duration_us;
    if (table->row == 0 && tp_name_index(text, columns, TP_COUNT(columns)) >= 0)
        table->duration_column = table->column;
    if (table->column++ != table->duration_column || table->row == 0)
        return;
    if (tp_text_to_real(text, &duration_us) && duration_us >= 0) {
        table->total_us += duration_us;
        table->launches++;
    } else if (tp_name_index(text, missing, TP_COUNT(missing)) < 0) {
        TP_TEXT_SET(table->bad_cell.text, "%s", text);
    }
}

static void end_row(__attribute__((unused)) int terminator, void *context)
{
    table_reader *table = context;
    table->row++;
    table->column = 0;
}

static tp_status read_table(const char *path, double *total_us, tp_error *err)
{
    char *text;
    size_t length;
    TP_TRY(tp_file_read(path, LARGEST_TABLE_BYTES, &text, &length, err));
    const size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    table_reader table = {.duration_column = -1};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    bool whole =
        csv_parse(&parser, text + mark, length - mark, take_cell, end_row, &table) == length - mark;
    csv_fini(&parser, take_cell, end_row, &table);
    csv_free(&parser);
    free(text);
    const char *name = basename(path);
    if (!whole)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading %s", name);
    if (table.duration_column < 0)
        return tp_fail(err, TP_ERR_INPUT, "%s has no column 'Task Duration(us)'", name);
    if (table.bad_cell.text[0])
        return tp_fail(err, TP_ERR_INPUT, "%s has the duration '%.40s'", name, table.bad_cell.text);
    if (table.launches == 0)
        return tp_fail(err, TP_ERR_INPUT, "%s times no launch", name);
    *total_us += table.total_us;
    return TP_OK;
}

typedef struct {
    struct timespec since;
    int kind; /* The best among table_names so far. */
    double total_us;
    char capture[PATH_MAX];
    char last_table[PATH_MAX]; /* Without its time stamp. */
} finder;

/* The outermost folder on the way to an entry that msprof or torch_npu named, or NULL. */
static const FTSENT *capture_of(const FTSENT *entry)
{
    const FTSENT *capture = NULL;
    for (; entry->fts_level >= FTS_ROOTLEVEL; entry = entry->fts_parent)
        if (strstr(entry->fts_name, "PROF_") || strstr(entry->fts_name, "_ascend_pt"))
            capture = entry;
    return capture;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static size_t unstamped_length(const char *path)
{
    const size_t end = strlen(path) - strlen(".csv");
    size_t start = end;
    while (start > 0 && strchr("0123456789", path[start - 1]))
        start--;
    return end - start >= STAMP_DIGITS ? start : end;
}

static tp_status take_file(finder *found, const FTSENT *file, tp_error *err)
{
    int kind = 0;
    while (kind < TP_COUNT(table_names) && fnmatch(table_names[kind], file->fts_name, 0) != 0)
        kind++;
    if (kind == TP_COUNT(table_names) || !is_later(file->fts_statp->st_ctim, found->since))
        return TP_OK;
    const FTSENT *capture = capture_of(file->fts_parent);
    char folder[PATH_MAX], table[PATH_MAX];
    TP_TEXT_SET(folder, "%.*s", (capture ? capture : file->fts_parent)->fts_pathlen,
                file->fts_path);
    if (found->capture[0] && strcmp(found->capture, folder) != 0)
        return tp_fail(err, TP_ERR_INPUT, "two msprof folders were written at once: %s and %s",
                       basename(found->capture), basename(folder));
    TP_TEXT_SET(found->capture, "%s", folder);
    /* Each export adds a table with a later stamp, and the latest comes first. */
    TP_TEXT_SET(table, "%.*s", (int)unstamped_length(file->fts_path), file->fts_path);
    if (kind > found->kind || strcmp(table, found->last_table) == 0)
        return TP_OK;
    TP_TEXT_SET(found->last_table, "%s", table);
    if (kind < found->kind)
        found->total_us = 0;
    found->kind = kind;
    return read_table(file->fts_path, &found->total_us, err);
}

static int by_name_descending(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*b)->fts_name, (*a)->fts_name);
}

static bool is_worth_entering(const FTSENT *folder)
{
    if (folder->fts_level == FTS_ROOTLEVEL)
        return true;
    return folder->fts_name[0] != '.' &&
           folder->fts_level <= (capture_of(folder) ? DEEPEST_TABLE : DEEPEST_CAPTURE);
}

/* Does nothing once a capture has been found. */
static tp_status search_under(finder *found, const char *start, size_t length, tp_error *err)
{
    char root[PATH_MAX];
    TP_TEXT_SET(root, "%.*s", (int)length, start);
    if (found->capture[0] || !root[0])
        return TP_OK;
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         by_name_descending);
    if (!walk)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory looking for msprof's folder");
    tp_status status = TP_OK;
    for (FTSENT *entry; status == TP_OK && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && !is_worth_entering(entry))
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F && entry->fts_level > FTS_ROOTLEVEL)
            status = take_file(found, entry, err);
    }
    fts_close(walk);
    return status;
}

/* msprof ends with "Data is saved in /home/me/PROF_000001_...". */
static tp_status search_where_announced(finder *found, const char *output, tp_error *err)
{
    for (const char *name = output; (name = strstr(name, "PROF_")) && !found->capture[0];) {
        const char *start = name;
        while (start > output && !strchr(" \t\n\"'=:", start[-1]))
            start--;
        name += strcspn(name, " \t\r\n\"'/.,");
        TP_TRY(search_under(found, start, (size_t)(name - start), err));
    }
    return TP_OK;
}

tp_status tp_msprof_duration(char *const *words, const char *output, struct timespec since,
                             double *duration_us, tp_error *err)
{
    finder found = {.since = since, .kind = TP_COUNT(table_names)};
    TP_TRY(search_where_announced(&found, output, err));
    for (char *const *word = words + 1; *word; word++) {
        const char *equals = strchr(*word, '='), *path = equals ? equals + 1 : *word;
        TP_TRY(search_under(&found, path, strlen(path), err));
    }
    TP_TRY(search_under(&found, ".", 1, err));
    if (!found.capture[0])
        return tp_fail(err, TP_ERR_INPUT,
                       "it wrote no op_summary or OpBasicInfo CSV: is the capture exported?");
    *duration_us = found.total_us;
    return TP_OK;
}
