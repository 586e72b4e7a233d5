/* An open store: this machine's entries, sorted for lookups. It never changes, so needs no lock. */
#include "core/store.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/store_file.h"
#include "core/store_key.h"
#include "core/store_nearest.h"
#include "tileprof/driver.h"

typedef struct {
    char *key;
    size_t position; /* In the file. */
    tp_tiling tiling;
} record;

/* A shape borrows only from one whose sizes are all within this ratio of its own. */
static const float farthest_loan = 4;

struct tp_store {
    tp_shape_index shapes;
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
    store->shapes = (tp_shape_index){0};
    for (size_t i = 0; i < usable; i++) {
        if (i + 1 < usable && strcmp(records[i].key, records[i + 1].key) == 0)
            free(records[i].key);
        else
            records[store->count++] = records[i];
    }
    return store;
}

static bool index_shapes(tp_store *store)
{
    for (size_t i = 0; i < store->count; i++)
        if (!tp_shape_index_add(&store->shapes, store->records[i].key, i))
            return false;
    tp_shape_index_build(&store->shapes);
    return true;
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
        if (!*store || !index_shapes(*store)) {
            tp_store_close(*store);
            *store = NULL;
            status = tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.300s'", path);
        }
    }
    tp_store_file_free(&file);
    return status;
}

void tp_store_close(tp_store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < store->count; i++)
        free(store->records[i].key);
    tp_shape_index_free(&store->shapes);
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

static tp_status resolve(const tp_store **store, tp_error *err)
{
    if (*store)
        return TP_OK;
    pthread_once(&ambient.once, open_ambient);
    if (ambient.status != TP_OK)
        return tp_fail(err, ambient.status, "TILEPROF_STORE: %.480s", ambient.error.message);
    *store = ambient.store ? ambient.store : tp_store_empty();
    return TP_OK;
}

static tp_tiling tiling_for(const tp_plan *plan, const record *entry)
{
    tp_tiling tiling;
    unsigned params = plan->of.config.op->schedule->params;
    for (int p = 0; p < TP_PARAM_COUNT; p++)
        tiling.value[p] = params >> p & 1 ? entry->tiling.value[p] : TP_AUTO;
    return tiling;
}

static const record *look_up(const tp_store *store, const tp_plan *plan, tp_store_key *key)
{
    if (store->count == 0)
        return NULL;
    tp_store_key_of_plan(key, plan);
    return bsearch(key->text, store->records, store->count, sizeof(record), key_against_record);
}

tp_status tp_store_find(const tp_store *store, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err)
{
    *found = false;
    TP_TRY(resolve(&store, err));
    tp_store_key key;
    const record *entry = look_up(store, plan, &key);
    *found = entry != NULL;
    if (entry)
        *tiling = tiling_for(plan, entry);
    return TP_OK;
}

static bool is_elementwise(const tp_plan *plan)
{
    return plan->of.config.op->schedule == &tp_driver && plan->geometry.width == 1;
}

bool tp_store_find_nearest(const tp_store *store, const tp_plan *plan, tp_tiling *tiling)
{
    tp_store_key key;
    tp_store_key_of_plan(&key, plan);
    tp_shape_neighbour nearest;
    if (!tp_shape_index_nearest(&store->shapes, key.text, INFINITY, is_elementwise(plan), &nearest))
        return false;
    *tiling = tiling_for(plan, &store->records[nearest.record]);
    return true;
}

/* How many cores pay depends on the size more than anything else does, and the heuristic knows how.
 * So it decides wherever the lender's choice could leave cores idle, or wake them for nothing. */
static void keep_what_carries_over(const tp_plan *plan, float growth, tp_tiling *tiling)
{
    const float much_the_same = 1.5F;
    int64_t *value = tiling->value;
    if (growth > much_the_same ? value[TP_BLOCK_DIM] < plan->threads : growth < 1 / much_the_same)
        value[TP_BLOCK_DIM] = TP_AUTO;
    if (value[TP_TILE_M] == TP_AUTO || value[TP_TILE_N] == TP_AUTO)
        return;
    /* GEMM deals out whole tiles, and these were cut to share another shape evenly. */
    const double most_imbalance = 1.15, m = (double)plan->gemm.m, n = (double)plan->gemm.n;
    int64_t cores =
        value[TP_BLOCK_DIM] == TP_AUTO ? plan->threads : tp_min(plan->threads, value[TP_BLOCK_DIM]);
    int64_t tiles =
        tp_ceil_div(plan->gemm.m, value[TP_TILE_M]) * tp_ceil_div(plan->gemm.n, value[TP_TILE_N]);
    double busiest = (double)tp_ceil_div(tiles, cores) * fmin(m, (double)value[TP_TILE_M]) *
                     fmin(n, (double)value[TP_TILE_N]);
    if (cores > 1 && busiest * (double)cores > most_imbalance * m * n)
        value[TP_TILE_M] = value[TP_TILE_N] = value[TP_BLOCK_DIM] = TP_AUTO;
}

tp_status tp_store_choose(const tp_store *store, const tp_plan *plan, tp_store_match *match,
                          tp_error *err)
{
    *match = (tp_store_match){.tiling = tp_tiling_auto()};
    TP_TRY(resolve(&store, err));
    tp_store_key key;
    tp_shape_neighbour nearest;
    const record *entry = look_up(store, plan, &key);
    if (entry) {
        *match = (tp_store_match){.fit = TP_STORE_EXACT, .tiling = tiling_for(plan, entry)};
    } else if (store->count > 0 && tp_shape_index_nearest(&store->shapes, key.text, farthest_loan,
                                                          is_elementwise(plan), &nearest)) {
        *match = (tp_store_match){.fit = TP_STORE_BORROWED,
                                  .tiling = tiling_for(plan, &store->records[nearest.record]),
                                  .lender = nearest.shapes};
        keep_what_carries_over(plan, nearest.growth, &match->tiling);
    }
    return TP_OK;
}
