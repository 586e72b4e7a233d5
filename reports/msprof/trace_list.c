#include "reports/msprof/trace_list.h"

#include <stdlib.h>
#include <string.h>

tp_status tp_list_reserve(void *items, int64_t *capacity, int64_t count, size_t item_bytes,
                          tp_error *err)
{
    if (count <= *capacity)
        return TP_OK;
    void *block;
    memcpy(&block, items, sizeof block);
    int64_t room = count + count / 2;
    block = realloc(block, (size_t)room * item_bytes);
    if (!block)
        return TP_TRACE_NO_MEMORY(err);
    memcpy(items, &block, sizeof block);
    *capacity = room;
    return TP_OK;
}

void tp_list_sort(void *items, int64_t count, size_t item_bytes,
                  int (*order)(const void *, const void *))
{
    if (count > 1)
        qsort(items, (size_t)count, item_bytes, order);
}

const char *tp_keys_text(const tp_keys *keys, int32_t index)
{
    return keys->texts.items + keys->keys.items[index].text_offset;
}

/* The slot that holds the key, or the empty one where it belongs. */
static int32_t *slot_of(const tp_keys *keys, uint64_t hash, int64_t scope, const char *text)
{
    for (uint64_t at = hash ^ hash >> 32;; at++) {
        int32_t *slot = &keys->slots[at & (uint64_t)(keys->slot_count - 1)];
        if (!*slot)
            return slot;
        const tp_key *key = &keys->keys.items[*slot - 1];
        if (key->hash == hash && key->scope == scope &&
            strcmp(tp_keys_text(keys, *slot - 1), text) == 0)
            return slot;
    }
}

static tp_status add_slots(tp_keys *keys, tp_error *err)
{
    int64_t count = keys->slot_count ? 2 * keys->slot_count : 64;
    int32_t *slots = calloc((size_t)count, sizeof *slots);
    if (!slots)
        return TP_TRACE_NO_MEMORY(err);
    free(keys->slots);
    keys->slots = slots;
    keys->slot_count = count;
    for (int32_t i = 0; i < keys->keys.count; i++) {
        const tp_key *key = &keys->keys.items[i];
        *slot_of(keys, key->hash, key->scope, tp_keys_text(keys, i)) = i + 1;
    }
    return TP_OK;
}

tp_status tp_keys_index(tp_keys *keys, int64_t scope, const char *text, int32_t *index,
                        tp_error *err)
{
    if (2 * keys->keys.count >= keys->slot_count)
        TP_TRY(add_slots(keys, err));
    size_t bytes = strlen(text) + 1;
    tp_key key = {.scope = scope, .text_offset = keys->texts.count};
    key.hash = tp_short_hash((uint64_t)scope * UINT64_C(0x9E3779B97F4A7C15), text);
    int32_t *slot = slot_of(keys, key.hash, scope, text);
    if (!*slot) {
        TP_TRY(tp_list_reserve(&keys->texts.items, &keys->texts.capacity,
                               keys->texts.count + (int64_t)bytes, 1, err));
        memcpy(keys->texts.items + keys->texts.count, text, bytes);
        keys->texts.count += (int64_t)bytes;
        TP_APPEND(keys->keys, key, err);
        *slot = (int32_t)keys->keys.count;
    }
    *index = *slot - 1;
    return TP_OK;
}

void tp_keys_free(tp_keys *keys)
{
    free(keys->keys.items);
    free(keys->texts.items);
    free(keys->slots);
    *keys = (tp_keys){0};
}
