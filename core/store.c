/* An open store: this machine's entries, sorted for lookups. It never changes, so needs no lock. */
#include "core/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/store_file.h"
#include "core/store_key.h"

typedef struct {
    char *key;
    size_t position; /* In the file. */
    tp_tiling tiling;
} record;

struct tp_store {
    size_t count;
    record records[];
};

static int by_key_then_position(const void *left, const void *right)
{
    const record *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static int key_against_record(const void *key, const void *element)
{
    return strcmp(key, ((const record *)element)->key);
}

/* Takes the keys from `file`. Merging stores by hand can repeat a key; the last one counts. */
static tp_store *index_entries(tp_store_file *file)
{
    tp_store *store = malloc(sizeof *store + file->entry_count * sizeof(record));
    if (!store)
        return NULL;
    record *records = store->records;
    size_t usable = 0;
    for (size_t i = 0; i < file->entry_count; i++) {
        tp_store_entry *entry = &file->entries[i];
        if (!entry->usable)
            continue;
        records[usable++] = (record){.key = entry->key, .position = i, .tiling = entry->tiling};
        entry->key = NULL;
    }
    qsort(records, usable, sizeof(record), by_key_then_position);
    store->count = 0;
    for (size_t i = 0; i < usable; i++) {
        if (i + 1 < usable && strcmp(records[i].key, records[i + 1].key) == 0)
            free(records[i].key);
        else
            records[store->count++] = records[i];
    }
    return store;
}

tp_status tp_store_open(const char *path, tp_store **store, tp_error *err)
{
    *store = NULL;
    if (!path)
        return tp_fail(err, TP_ERR_INPUT, "the store's path is NULL: name a file");
    tp_store_file file;
    tp_status status = tp_store_file_read(&file, path, false, err);
    if (status == TP_OK) {
        *store = index_entries(&file);
        if (!*store)
            status = tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.300s'", path);
    }
    tp_store_file_free(&file);
    return status;
}

void tp_store_close(tp_store *store)
{
    for (size_t i = 0; store && i < store->count; i++)
        free(store->records[i].key);
    free(store);
}

const tp_store *tp_store_empty(void)
{
    static const tp_store empty;
    return &empty;
}

static struct {
    pthread_once_t once;
    tp_store *store;
    tp_status status;
    tp_error error;
} ambient = {.once = PTHREAD_ONCE_INIT};

static void open_ambient(void)
{
    const char *path = secure_getenv("TILEPROF_STORE");
    if (path && path[0])
        ambient.status = tp_store_open(path, &ambient.store, &ambient.error);
}

tp_status tp_store_find(const tp_store *store, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err)
{
    *found = false;
    if (!store) {
        pthread_once(&ambient.once, open_ambient);
        if (ambient.status != TP_OK)
            return tp_fail(err, ambient.status, "TILEPROF_STORE: %.480s", ambient.error.message);
        store = ambient.store;
    }
    if (!store || store->count == 0)
        return TP_OK;
    tp_store_key key;
    tp_store_key_of_plan(&key, plan);
    const record *match =
        bsearch(key.text, store->records, store->count, sizeof(record), key_against_record);
    if (!match)
        return TP_OK;
    unsigned params = plan->of.config.op->schedule->params;
    for (int p = 0; p < TP_PARAM_COUNT; p++)
        tiling->value[p] = params >> p & 1 ? match->tiling.value[p] : TP_AUTO;
    *found = true;
    return TP_OK;
}

tp_status tp_store_choose(const tp_store *store, const tp_plan *plan, tp_store_match *match,
                          tp_error *err)
{
    bool found;
    *match = (tp_store_match){.tiling = tp_tiling_auto()};
    TP_TRY(tp_store_find(store, plan, &match->tiling, &found, err));
    match->fit = found ? TP_STORE_EXACT : TP_STORE_NOTHING;
    return TP_OK;
}
