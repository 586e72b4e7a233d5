/* The runtime's own vector code, built for each instruction set. */
#ifndef CORE_PRIMITIVES_H
#define CORE_PRIMITIVES_H

#include "tileprof/block.h"

typedef struct {
    void (*execute)(const tp_instruction *what);
    void (*stream)(void *to, const void *from, int64_t bytes); /* memcpy, bypassing the caches. */
    /* Memory traffic alone, for replays. `read` goes through `count` ranges side by side. */
    void (*read)(const void *const *from, int count, int64_t bytes);
    void (*write)(void *to, int64_t bytes, bool streaming);
} tp_primitives;

const tp_primitives *tp_primitives_for(tp_isa isa);

#endif
