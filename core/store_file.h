/* A store's file, read and checked. Each part keeps its own text, so that a writer can copy what it
 * does not understand byte for byte: printing it through cJSON would round large numbers. */
#ifndef CORE_STORE_FILE_H
#define CORE_STORE_FILE_H

#include "tileprof/plan.h"

#define TP_STORE_FORMAT "tileprof-tuning"

enum { TP_STORE_VERSION = 1, TP_STORE_LIMIT_BYTES = 256 << 20 };

typedef struct {
    const char *start;
    size_t length;
} tp_excerpt;

typedef struct {
    tp_excerpt text;
    char *key;   /* A tp_store_key's text; NULL when no plan of this process can have it. */
    char *order; /* The key as compact JSON, to sort by. Only when read for writing. */
    bool usable; /* It has a `key`, and `tiling` holds all of its config. */
    tp_tiling tiling;
} tp_store_entry;

typedef struct {
    char *text;
    tp_store_entry *entries; /* In the file's order. */
    size_t entry_count, entry_capacity;
    char *unknown_members; /* Of the outer object, as tp_store_unknown_members gives them. */
} tp_store_file;

/* An empty file is an empty store. Free `file` after a failure too. */
tp_status tp_store_file_read(tp_store_file *file, const char *path, bool for_writing,
                             tp_error *err);
void tp_store_file_free(tp_store_file *file);

/* The members that this release does not write, each led by a comma and a line of its own. The
 * caller frees the text; NULL when out of memory. */
char *tp_store_unknown_members(const tp_store_entry *entry);

#endif
