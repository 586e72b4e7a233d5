/* The runtime's own vector code, built for each instruction set. */
#ifndef CORE_PRIMITIVES_H
#define CORE_PRIMITIVES_H

#include "tileprof/block.h"

typedef struct {
    void (*execute)(const tp_instruction *what);
    void (*copy)(void *to, const void *from, int64_t bytes, bool streaming);
    /* Memory traffic alone, for replays. `read` goes through `count` ranges side by side. */
    void (*read)(const void *const *from, int count, int64_t bytes);
    void (*write)(void *to, int64_t bytes, bool streaming);
} tp_primitives;

/* How many of `bytes` lie before the next cache line begins. */
static inline int64_t tp_bytes_to_line(const void *address, int64_t bytes)
{
    return tp_min(bytes, (int64_t)(-(uintptr_t)address % TP_LINE_BYTES));
}

const tp_primitives *tp_primitives_for(tp_isa isa);

#endif
