#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"

static tp_status fail_io(tp_error *err, const char *verb, const char *path)
{
    return tp_fail(err, TP_ERR_IO, "cannot %s '%.300s': %s", verb, path, strerror(errno));
}

static tp_status fail_too_large(tp_error *err, const char *path, int64_t limit)
{
    return tp_fail(err, TP_ERR_LIMIT, "'%.300s' is larger than the limit of %s: split it", path,
                   tp_bytes_label(limit).text);
}

/* Grows as it reads, because pipes and /proc files do not know their size. */
static tp_status read_stream(FILE *in, const char *path, int64_t limit, char **text, size_t *length,
                             tp_error *err)
{
    struct stat info;
    if (fstat(fileno(in), &info) != 0)
        return fail_io(err, "read", path);
    if (info.st_size > limit)
        return fail_too_large(err, path, limit);
    for (size_t capacity = (size_t)info.st_size + 4096;; capacity *= 2) {
        char *grown = realloc(*text, capacity + 1);
        if (!grown)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.300s'", path);
        *text = grown;
        *length += fread(grown + *length, 1, capacity - *length, in);
        grown[*length] = '\0';
        if (ferror(in))
            return fail_io(err, "read", path);
        if ((int64_t)*length > limit)
            return fail_too_large(err, path, limit);
        if (*length < capacity)
            return TP_OK;
    }
}

tp_status tp_file_read(const char *path, int64_t limit, char **text, size_t *length, tp_error *err)
{
    *text = NULL;
    *length = 0;
    FILE *in = fopen(path, "rbe");
    if (!in)
        return fail_io(err, "read", path);
    tp_status status = read_stream(in, path, limit, text, length, err);
    fclose(in);
    if (status != TP_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

static tp_status write_and_close(FILE *out, bool durable, const char *path, tp_file_writer write,
                                 const void *context, tp_error *err)
{
    tp_status status = write(out, context, err);
    if (status == TP_OK && (fflush(out) != 0 || ferror(out) || (durable && fsync(fileno(out)))))
        status = fail_io(err, "write", path);
    if (fclose(out) != 0 && status == TP_OK)
        status = fail_io(err, "write", path);
    return status;
}

tp_status tp_file_replace(const char *path, tp_file_writer write, const void *context,
                          tp_error *err)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        FILE *device = fopen(path, "we");
        return device ? write_and_close(device, false, path, write, context, err)
                      : fail_io(err, "write", path);
    }
    /* Renaming would get round the file's own write protection. */
    if (exists && access(path, W_OK) != 0)
        return fail_io(err, "write", path);

    static atomic_uint serial;
    char resolved[PATH_MAX], temporary[PATH_MAX + 64];
    const char *target = realpath(path, resolved) ? resolved : path;
    FILE *out;
    do { /* A killed process with the same id may have left one behind. */
        TP_TEXT_SET(temporary, "%.*s.%d-%u.tmp", PATH_MAX, target, (int)getpid(), serial++);
        out = fopen(temporary, "wxe");
    } while (!out && errno == EEXIST);
    if (!out)
        return fail_io(err, "write", path);
    if (exists)
        (void)fchmod(fileno(out), old.st_mode & 0777);

    tp_status status = write_and_close(out, true, path, write, context, err);
    if (status == TP_OK && rename(temporary, target) != 0)
        status = fail_io(err, "replace", path);
    if (status != TP_OK)
        unlink(temporary);
    return status;
}

tp_status tp_folder_create(const char *path, tp_error *err)
{
    char partial[PATH_MAX];
    size_t length = strlen(path);
    errno = length ? ENAMETOOLONG : ENOENT;
    if (length == 0 || length >= sizeof partial)
        return fail_io(err, "create the folder", path);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        struct stat info;
        TP_TEXT_SET(partial, "%.*s", (int)end, path);
        if (mkdir(partial, 0777) != 0 &&
            !(errno == EEXIST && stat(partial, &info) == 0 && S_ISDIR(info.st_mode)))
            return fail_io(err, "create the folder", partial);
    }
    return TP_OK;
}
