/* Writing to a store: lock it, read it again, change one entry and replace the file. */
#include "core/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/store_file.h"
#include "core/store_key.h"
#include "core/text.h"

static tp_status fail_write(const char *path, tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot write the store '%.300s': %s", path, strerror(errno));
}

static tp_status check_writable(const char *path, bool *exists, tp_error *err)
{
    struct stat info;
    *exists = stat(path, &info) == 0;
    if (!*exists && (errno != ENOENT || !path[0]))
        return fail_write(path, err);
    if (*exists && !S_ISREG(info.st_mode))
        return tp_fail(err, TP_ERR_INPUT,
                       "the store '%.300s' is not a regular file: name one, such as tuning.json",
                       path);
    char target[PATH_MAX];
    if (!realpath(path, target))
        TP_TEXT_SET(target, "%s", path);
    if ((*exists && access(path, W_OK) != 0) || access(dirname(target), W_OK) != 0)
        return fail_write(path, err);
    return TP_OK;
}

tp_status tp_store_peek(const char *path, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err)
{
    bool exists;
    *found = false;
    TP_TRY(check_writable(path, &exists, err));
    if (!exists)
        return TP_OK;
    tp_store *store;
    TP_TRY(tp_store_open(path, &store, err));
    tp_status status = tp_store_find(store, plan, tiling, found, err);
    tp_store_close(store);
    return status;
}

/* The lock is on the store itself, so there is no lock file to clear away, and the kernel frees it
 * however its holder ends. Returns the descriptor to close, or -1. */
static int lock_store(const char *path)
{
    for (;;) {
        int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return -1;
        struct stat held, named;
        bool locked = flock(descriptor, LOCK_EX) == 0 && fstat(descriptor, &held) == 0;
        int cause = errno;
        /* The writer that we waited for has probably put a new file under the name. */
        if (locked && stat(path, &named) == 0 && held.st_dev == named.st_dev &&
            held.st_ino == named.st_ino)
            return descriptor;
        close(descriptor);
        errno = cause;
        if (!locked && cause != EINTR)
            return -1;
    }
}

static bool print_key(FILE *out, const cJSON *key)
{
    const cJSON *member;
    fputs("      \"key\": {", out);
    cJSON_ArrayForEach (member, key) {
        char *value = cJSON_PrintUnformatted(member);
        if (!value)
            return false;
        fprintf(out, "\n        \"%s\": %s%s", member->string, value, member->next ? "," : "");
        cJSON_free(value);
    }
    fputs("\n      },\n", out);
    return true;
}

static void print_config(FILE *out, const tp_tiling *tiling)
{
    const char *separator = "";
    fputs("      \"config\": {", out);
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        if (tiling->value[p] == TP_AUTO)
            continue;
        tp_label value = tp_param_label(p, tiling->value[p]);
        int64_t number;
        const char *quote = tp_text_to_int(value.text, &number) ? "" : "\"";
        fprintf(out, "%s\"%s\":%s%s%s", separator, tp_param_name(p), quote, value.text, quote);
        separator = ",";
    }
    fputs("},\n", out);
}

static tp_label duration_json(double duration_us)
{
    tp_label label = {"null"};
    if (isfinite(duration_us) && duration_us > 0)
        TP_TEXT_SET(label.text, "%.6g", duration_us);
    return label;
}

static void print_evidence(FILE *out, const tp_store_evidence *evidence)
{
    fprintf(out,
            "      \"evidence\": {\"source\":\"measured\",\"verified\":%s,\"duration_us\":%s,"
            "\"heuristic_duration_us\":%s}",
            evidence->verified ? "true" : "null", duration_json(evidence->duration_us).text,
            duration_json(evidence->heuristic_duration_us).text);
}

/* The caller frees the text; NULL when out of memory. `old` is the entry it replaces, if any. */
static char *entry_text(const cJSON *key, const tp_tiling *tiling,
                        const tp_store_evidence *evidence, const tp_store_entry *old)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    char *kept = old ? tp_store_unknown_members(old) : NULL;
    fputs("{\n", out);
    bool whole = print_key(out, key) && (kept || !old);
    print_config(out, tiling);
    print_evidence(out, evidence);
    fprintf(out, "%s\n    }", kept ? kept : "");
    free(kept);
    if (fclose(out) == 0 && whole)
        return text;
    free(text);
    return NULL;
}

/* strverscmp puts 64x64 before 128x128. Equal keys stay in the file's order. */
static int by_order_then_position(const void *left, const void *right)
{
    const tp_store_entry *a = left, *b = right;
    int order = strverscmp(a->order, b->order);
    return order ? order : (a->text.start > b->text.start) - (a->text.start < b->text.start);
}

typedef struct {
    tp_store_entry *entries; /* They borrow their texts. */
    size_t count;
    const char *unknown_members;
} document;

/* Carriage returns are only ever spacing in JSON; dropping them keeps line ends of one kind. */
static void print_without_returns(FILE *out, const char *text, size_t length)
{
    for (const char *end = text + length, *stop; text < end; text = stop + 1) {
        stop = memchr(text, '\r', (size_t)(end - text));
        stop = stop ? stop : end;
        fwrite(text, 1, (size_t)(stop - text), out);
    }
}

static tp_status print_document(FILE *out, const void *context, tp_error *err)
{
    const document *d = context;
    fprintf(out, "{\n  \"format\": \"" TP_STORE_FORMAT "\",\n  \"version\": %d", TP_STORE_VERSION);
    if (d->unknown_members)
        print_without_returns(out, d->unknown_members, strlen(d->unknown_members));
    fputs(",\n  \"entries\": [", out);
    for (size_t i = 0; i < d->count; i++) {
        fputs(i ? ",\n    " : "\n    ", out);
        print_without_returns(out, d->entries[i].text.start, d->entries[i].text.length);
    }
    fputs("\n  ]\n}\n", out);
    if (ftell(out) > TP_STORE_LIMIT_BYTES)
        return tp_fail(err, TP_ERR_LIMIT, "the store would pass the limit of %s: start another",
                       tp_bytes_label(TP_STORE_LIMIT_BYTES).text);
    return TP_OK;
}

static tp_status rewrite(const char *path, const tp_store_file *file, const tp_plan *plan,
                         const tp_store_evidence *evidence, tp_error *err)
{
    document d = {.entries = calloc(file->entry_count + 1, sizeof *d.entries),
                  .unknown_members = file->unknown_members};
    tp_store_key flat;
    tp_store_key_of_plan(&flat, plan);
    const tp_store_entry *old = NULL;
    for (size_t i = 0; d.entries && i < file->entry_count; i++) {
        if (file->entries[i].key && strcmp(file->entries[i].key, flat.text) == 0)
            old = &file->entries[i];
        else
            d.entries[d.count++] = file->entries[i];
    }
    cJSON *key = tp_store_key_json(plan);
    char *order = cJSON_PrintUnformatted(key);
    char *text = entry_text(key, &plan->tiling, evidence, old);
    tp_status status;
    if (d.entries && order && text) {
        d.entries[d.count++] =
            (tp_store_entry){.text = {.start = text, .length = strlen(text)}, .order = order};
        qsort(d.entries, d.count, sizeof *d.entries, by_order_then_position);
        status = tp_file_replace(path, print_document, &d, err);
    } else {
        status = tp_fail(err, TP_ERR_MEMORY, "out of memory writing '%.300s'", path);
    }
    free(text);
    cJSON_free(order);
    cJSON_Delete(key);
    free(d.entries);
    return status;
}

tp_status tp_store_put(const char *path, const tp_plan *plan, const tp_store_evidence *evidence,
                       tp_error *err)
{
    /* A value that readers refuse would take every other entry with it. */
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        if (plan->tiling.value[p] != TP_AUTO)
            TP_TRY(tp_param_check(p, plan->tiling.value[p], err));
    bool exists;
    TP_TRY(check_writable(path, &exists, err));
    int lock = lock_store(path);
    if (lock < 0)
        return fail_write(path, err);
    tp_store_file file;
    tp_status status = tp_store_file_read(&file, path, true, err);
    if (status == TP_OK)
        status = rewrite(path, &file, plan, evidence, err);
    tp_store_file_free(&file);
    close(lock);
    return status;
}
