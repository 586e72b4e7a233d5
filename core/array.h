/* Arrays that grow one element at a time. */
#ifndef CORE_ARRAY_H
#define CORE_ARRAY_H

#include <stdlib.h>

/* `items` with room for one more than `count`, or NULL, which leaves them as they were. The room
 * doubles at each power of two, so there is no capacity to keep. Start from NULL and 0. */
static inline void *tp_array_extend(void *items, size_t count, size_t item_bytes)
{
    return count & (count - 1) ? items : reallocarray(items, count ? 2 * count : 1, item_bytes);
}

#endif
