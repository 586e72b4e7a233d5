/* Changing a store: lock it, read it again, edit it in memory and replace the file. */
#ifndef CORE_STORE_EDIT_H
#define CORE_STORE_EDIT_H

#include "core/store_file.h"

/* Fails where an edit would, as far as the path can tell. */
tp_status tp_store_check_writable(const char *path, bool *exists, tp_error *err);

/* Entries and shard labels may be left in any order. False when out of memory. */
typedef bool (*tp_store_editor)(tp_store_file *file, void *context);

tp_status tp_store_edit(const char *path, tp_store_editor edit, void *context, tp_error *err);

/* Gives `entry` the members of `other` that it lacks, such as a note. False when out of memory. */
bool tp_store_entry_inherit(tp_store_entry *entry, const tp_store_entry *other);

/* Closes a stream from open_memstream, which may be NULL. Frees the text unless it is whole. */
bool tp_store_text_finish(FILE *stream, char **text, bool whole);

/* The file's shard labels by job, count and number, with no repeats. They point into the file, and
 * the caller frees the list; NULL when out of memory. */
tp_shard_label *tp_store_shard_labels(const tp_store_file *file, size_t *count);

/* Takes `label` either way; it may be NULL. False when out of memory. */
bool tp_store_add_shard(tp_store_file *file, cJSON *label);

/* Compact JSON. False when out of memory. */
bool tp_store_print_json(FILE *out, const cJSON *json);
bool tp_store_print_string(FILE *out, const char *text);

#endif
