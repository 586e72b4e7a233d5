/* The two containers that reading a trace needs. Zeroed, each is empty. */
#ifndef REPORTS_MSPROF_TRACE_LIST_H
#define REPORTS_MSPROF_TRACE_LIST_H

#include <stddef.h>
#include <stdint.h>

#include "tileprof/status.h"

#define TP_TRACE_NO_MEMORY(err) tp_fail(err, TP_ERR_MEMORY, "out of memory for the trace")

#define TP_LIST(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        int64_t count, capacity;                                                                   \
    }

/* `items` points at the list's pointer. */
tp_status tp_list_reserve(void *items, int64_t *capacity, int64_t count, size_t item_bytes,
                          tp_error *err);

/* Appends, or returns from the calling function if memory is out. */
#define TP_APPEND(list, item, err)                                                                 \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            TP_TRY(tp_list_reserve(&(list).items, &(list).capacity, (list).count + 1,              \
                                   sizeof *(list).items, err));                                    \
        (list).items[(list).count++] = (item);                                                     \
    } while (0)

/* qsort, which may not be given the NULL of an empty list. */
void tp_list_sort(void *items, int64_t count, size_t item_bytes,
                  int (*order)(const void *, const void *));

#define TP_SORT(list, order) tp_list_sort((list).items, (list).count, sizeof *(list).items, order)
#define TP_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* FNV-1a, carried on from `hash`. On texts this short it is quicker than tp_hash_text. */
static inline uint64_t tp_short_hash(uint64_t hash, const char *text)
{
    hash ^= UINT64_C(0xCBF29CE484222325);
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    while (*text++);
    return hash;
}

typedef struct {
    uint64_t hash;
    int64_t scope, text_offset;
} tp_key;

/* Numbers each distinct pair of a scope and a text from 0, in order of appearance. */
typedef struct {
    TP_LIST(tp_key) keys;
    TP_LIST(char) texts;
    int32_t *slots; /* A key's index plus 1, or 0. */
    int64_t slot_count;
} tp_keys;

tp_status tp_keys_index(tp_keys *keys, int64_t scope, const char *text, int32_t *index,
                        tp_error *err);

/* Valid until the next key is added. */
const char *tp_keys_text(const tp_keys *keys, int32_t index);
void tp_keys_free(tp_keys *keys);

#endif
