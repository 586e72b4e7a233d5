#include "core/store_edit.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"

static tp_status fail_write(const char *path, tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot write the store '%.300s': %s", path, strerror(errno));
}

tp_status tp_store_check_writable(const char *path, bool *exists, tp_error *err)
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

bool tp_store_text_finish(FILE *stream, char **text, bool whole)
{
    if (stream && fclose(stream) == 0 && whole)
        return true;
    free(*text);
    *text = NULL;
    return false;
}

bool tp_store_entry_inherit(tp_store_entry *entry, const tp_store_entry *other)
{
    char *text = NULL;
    size_t length, body = entry->text.length - 1;
    while (strchr(" \t\r\n", entry->text.start[body - 1]))
        body--;
    FILE *out = open_memstream(&text, &length);
    /* Evidence is about one config, and must never pass to another. */
    cJSON *seen = cJSON_Parse("{\"evidence\": null}");
    bool whole = out && fwrite(entry->text.start, 1, body, out) == body &&
                 tp_store_copy_members(NULL, 0, entry->text, seen) &&
                 tp_store_copy_members(out, 6, other->text, seen) && fputs("\n    }", out) >= 0;
    cJSON_Delete(seen);
    if (!tp_store_text_finish(out, &text, whole))
        return false;
    free(entry->own_text);
    entry->own_text = text;
    entry->text = (tp_excerpt){.start = text, .length = length};
    return true;
}

bool tp_store_add_shard(tp_store_file *file, cJSON *label)
{
    if (!file->shards)
        file->shards = cJSON_CreateArray();
    if (cJSON_AddItemToArray(file->shards, label))
        return true;
    cJSON_Delete(label);
    return false;
}

static int by_job_then_number(const void *left, const void *right)
{
    const tp_shard_label *a = left, *b = right;
    int order = strcmp(a->job, b->job);
    return order ? order : a->count != b->count ? a->count - b->count : a->number - b->number;
}

tp_shard_label *tp_store_shard_labels(const tp_store_file *file, size_t *count)
{
    size_t listed = 0;
    *count = 0;
    tp_shard_label *labels = calloc((size_t)cJSON_GetArraySize(file->shards) + 1, sizeof *labels);
    if (!labels)
        return NULL;
    const cJSON *item;
    cJSON_ArrayForEach (item, file->shards)
        listed += tp_shard_label_read(item, &labels[listed]);
    qsort(labels, listed, sizeof *labels, by_job_then_number);
    for (size_t i = 0; i < listed; i++)
        if (i == 0 || by_job_then_number(&labels[*count - 1], &labels[i]) != 0)
            labels[(*count)++] = labels[i];
    return labels;
}

bool tp_store_print_json(FILE *out, const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    bool printed = text && fputs(text, out) >= 0;
    cJSON_free(text);
    return printed;
}

bool tp_store_print_string(FILE *out, const char *text)
{
    cJSON *json = cJSON_CreateStringReference(text);
    bool printed = tp_store_print_json(out, json);
    cJSON_Delete(json);
    return printed;
}

static bool print_shards(FILE *out, const tp_store_file *file)
{
    size_t count;
    tp_shard_label *labels = tp_store_shard_labels(file, &count);
    bool whole = labels != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        fputs(i ? ",\n    {\"job\":" : ",\n  \"shards\": [\n    {\"job\":", out);
        whole &= tp_store_print_string(out, labels[i].job);
        fprintf(out, ",\"shard\":%d,\"of\":%d}%s", labels[i].number, labels[i].count,
                i + 1 < count ? "" : "\n  ]");
    }
    free(labels);
    return whole;
}

/* strverscmp puts 64x64 before 128x128. Equal keys stay in the file's order, and dropped entries go
 * last. */
static int by_identity_then_position(const void *left, const void *right)
{
    const tp_store_entry *a = left, *b = right;
    if (!a->identity || !b->identity)
        return !a->identity - !b->identity;
    int order = strverscmp(a->identity, b->identity);
    return order ? order : (a->text.start > b->text.start) - (a->text.start < b->text.start);
}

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
    const tp_store_file *file = context;
    fprintf(out, "{\n  \"format\": \"" TP_STORE_FORMAT "\",\n  \"version\": %d", TP_STORE_VERSION);
    if (file->unknown_members)
        print_without_returns(out, file->unknown_members, strlen(file->unknown_members));
    if (!print_shards(out, file))
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing the store");
    fputs(",\n  \"entries\": [", out);
    for (size_t i = 0; i < file->entry_count && file->entries[i].identity; i++) {
        fputs(i ? ",\n    " : "\n    ", out);
        print_without_returns(out, file->entries[i].text.start, file->entries[i].text.length);
    }
    fputs("\n  ]\n}\n", out);
    if (ftell(out) > TP_STORE_LIMIT_BYTES)
        return tp_fail(err, TP_ERR_LIMIT, "the store would pass the limit of %s: start another",
                       tp_bytes_label(TP_STORE_LIMIT_BYTES).text);
    return TP_OK;
}

tp_status tp_store_edit(const char *path, tp_store_editor edit, void *context, tp_error *err)
{
    bool exists;
    TP_TRY(tp_store_check_writable(path, &exists, err));
    int lock = lock_store(path);
    if (lock < 0)
        return fail_write(path, err);
    tp_store_file file;
    tp_status status = tp_store_file_read(&file, path, true, err);
    if (status == TP_OK && !edit(&file, context))
        status = tp_fail(err, TP_ERR_MEMORY, "out of memory writing '%.300s'", path);
    if (status == TP_OK && file.entries)
        qsort(file.entries, file.entry_count, sizeof *file.entries, by_identity_then_position);
    if (status == TP_OK)
        status = tp_file_replace(path, print_document, &file, err);
    tp_store_file_free(&file);
    close(lock);
    return status;
}
