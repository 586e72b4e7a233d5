/* A store's file, read and checked. Each part keeps its own text, so that a writer can copy what it
 * does not understand byte for byte: printing it through cJSON would round large numbers. */
#ifndef CORE_STORE_FILE_H
#define CORE_STORE_FILE_H

#include <cJSON.h>

#include "core/store.h"

#define TP_STORE_FORMAT "tileprof-tuning"

enum { TP_STORE_VERSION = 1, TP_STORE_LIMIT_BYTES = 256 << 20 };

typedef struct {
    const char *start;
    size_t length;
} tp_excerpt;

typedef struct {
    tp_excerpt text;
    char *own_text; /* What `text` points to, if that is in no file. */
    char *key;      /* A tp_store_key's text; NULL when no plan of this process can have it. */
    char *identity; /* From tp_store_key_identity. Only when read for writing. */
    bool usable;    /* It has a `key`, and `tiling` holds all of its config. */
    tp_tiling tiling;
} tp_store_entry;

typedef struct {
    char *text;
    tp_store_entry *entries; /* In the file's order. */
    size_t entry_count;
    cJSON *shards;         /* A list of valid labels, or NULL. */
    char *unknown_members; /* Of the outer object, as tp_store_copy_members writes them, or NULL. */
} tp_store_file;

/* An empty file is an empty store. Free `file` after a failure too. */
tp_status tp_store_file_read(tp_store_file *file, const char *path, bool for_writing,
                             tp_error *err);
void tp_store_file_free(tp_store_file *file);

/* A new, zeroed entry at the end; NULL when out of memory. */
tp_store_entry *tp_store_file_grow(tp_store_file *file);

/* Leaves it zeroed, and so out of what is written. */
void tp_store_entry_drop(tp_store_entry *entry);

/* Copies the members of an object, or of what this function wrote, each led by a comma and a line
 * of its own. It skips those named in `seen`, an object, and adds the others' names to that. With
 * `out` NULL it only adds the names. False when out of memory. */
bool tp_store_copy_members(FILE *out, int indent, tp_excerpt members, cJSON *seen);

typedef struct {
    const char *job;
    int number, count;
} tp_shard_label;

/* False when it is not a valid one. */
bool tp_shard_label_read(const cJSON *json, tp_shard_label *label);

/* A config's value, spelt as it was put. False when it is neither a number nor a string. */
bool tp_store_value_text(const cJSON *value, tp_label *number, const char **text);

#endif
