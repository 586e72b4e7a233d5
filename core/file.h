/* Whole files in, and files replaced atomically. */
#ifndef CORE_FILE_H
#define CORE_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "tileprof/status.h"

/* Reads up to `limit` bytes and refuses more. The caller frees `*text`, which ends in a NUL. */
tp_status tp_file_read(const char *path, int64_t limit, char **text, size_t *length, tp_error *err);

typedef tp_status (*tp_file_writer)(FILE *out, const void *context, tp_error *err);

/* Either `path` gets all that `write` produced, or it stays as it was. A symbolic link is followed
 * and permissions are kept. A device or a pipe, such as /dev/stdout, is simply written to. */
tp_status tp_file_replace(const char *path, tp_file_writer write, const void *context,
                          tp_error *err);

/* mkdir -p */
tp_status tp_folder_create(const char *path, tp_error *err);

#endif
