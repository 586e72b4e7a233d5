#include "core/tape.h"

#include <string.h>

uint64_t tp_key_hash(const tp_key *key)
{
    uint64_t hash = (uint64_t)key->count;
    for (int i = 0; i < key->count; i++) {
        hash = (hash + key->words[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 29;
    }
    return hash;
}

/* How many words the key at `first` has, or 0 if they would not lie within the table. */
static int count_at(const tp_tape_table *table, unsigned first)
{
    if (first == 0 || first >= TP_TAPE_WORDS)
        return 0;
    uint64_t count = table->words[first - 1];
    return count <= TP_KEY_WORDS && count <= TP_TAPE_WORDS - first ? (int)count : 0;
}

static size_t bytes_of(const tp_key *key)
{
    return (size_t)key->count * sizeof key->words[0];
}

/* Returns where its words start, or 0 when there is no room. */
static unsigned store(tp_tape_table *table, const tp_key *key)
{
    if (table->key_count >= TP_TAPE_KEYS || table->word_count >= TP_TAPE_WORDS)
        return 0;
    int64_t first = (int64_t)atomic_fetch_add(&table->word_count, (unsigned)key->count + 1) + 1;
    if (first + key->count > TP_TAPE_WORDS)
        return 0;
    table->words[first - 1] = (uint64_t)key->count;
    memcpy(&table->words[first], key->words, bytes_of(key));
    return (unsigned)first;
}

int tp_tape_table_add(tp_tape_table *table, const tp_key *key)
{
    const uint64_t hash = tp_key_hash(key);
    unsigned stored = 0;
    for (unsigned probe = 0; probe < TP_TAPE_SLOTS; probe++) {
        int slot = (int)((hash + probe) % TP_TAPE_SLOTS);
        unsigned first = atomic_load_explicit(&table->slots[slot], memory_order_acquire);
        if (first == 0) {
            /* Stored before it is announced, so that no one sees half a key. */
            stored = stored ? stored : store(table, key);
            if (stored == 0)
                return -1;
            if (atomic_compare_exchange_strong(&table->slots[slot], &first, stored)) {
                table->key_count++;
                return slot;
            }
        }
        if (count_at(table, first) == key->count &&
            memcmp(&table->words[first], key->words, bytes_of(key)) == 0)
            return slot;
    }
    return -1;
}

bool tp_tape_table_get(const tp_tape_table *table, int slot, tp_key *key)
{
    unsigned first = slot >= 0 && slot < TP_TAPE_SLOTS ? table->slots[slot] : 0;
    key->count = count_at(table, first);
    if (key->count > 0)
        memcpy(key->words, &table->words[first], bytes_of(key));
    return key->count > 0;
}
