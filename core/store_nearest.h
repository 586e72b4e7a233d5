/* Finds the nearest stored shape among the keys that differ from a plan's in nothing but shapes. */
#ifndef CORE_STORE_NEAREST_H
#define CORE_STORE_NEAREST_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed memory is an empty index. */
typedef struct {
    struct tp_indexed_shape *shapes;
    size_t count;
} tp_shape_index;

/* Add every key, each a tp_store_key's text that outlives the index, and then build it. False when
 * out of memory. */
bool tp_shape_index_add(tp_shape_index *index, const char *key, size_t record);
void tp_shape_index_build(tp_shape_index *index);
void tp_shape_index_free(tp_shape_index *index);

typedef struct {
    size_t record;
    const char *shapes; /* "64x8, 8": its inputs'. */
    float growth;       /* The elements of the key's tensors over those of the neighbour's. */
} tp_shape_neighbour;

/* Passes over the key itself, and any with a size more than `farthest` times greater or smaller.
 * For an `elementwise` operator the length of a row does not count. It does not allocate. */
bool tp_shape_index_nearest(const tp_shape_index *index, const char *key, float farthest,
                            bool elementwise, tp_shape_neighbour *nearest);

#endif
