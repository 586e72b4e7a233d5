/* The runtime's upper layer. It owns the loop over tiles, tails, look-ahead, staging and replays;
 * an operator gives it a geometry and a Compute. */
#ifndef TILEPROF_DRIVER_H
#define TILEPROF_DRIVER_H

#include "tileprof/block.h"

TP_BEGIN_API

typedef struct {
    const void *data;
    const void *ahead; /* The same place in the tile that is in flight, or NULL. */
    int64_t step;      /* Elements from one row to the next; 0 for a resident input. */
} tp_tile_input;

typedef struct {
    void *data;   /* NULL for an absent output. */
    int64_t step; /* Elements from one row to the next. */
    bool streaming;
} tp_tile_output;

/* What is left of an earlier tile's CopyOut, which Compute's loops stream out as they go. */
typedef struct {
    char *to; /* On a cache line. */
    const char *from;
    int64_t bytes;
} tp_drain;

/* What Compute sees, the same whether it lies in local or in global memory. */
struct tp_tile {
    const tp_block *block;
    const tp_case *of;
    int64_t rows, width;
    void *scratch;
    tp_drain *drain; /* NULL when there is none. */
    tp_tile_input inputs[TP_MAX_INPUTS];
    tp_tile_output outputs[TP_MAX_OUTPUTS];
};

extern const tp_schedule tp_driver;

/* Visits `tensor` in the order of the shape that it broadcasts to. */
tp_walk tp_walk_broadcast(const tp_tensor *tensor, const tp_tensor *shape);

/* Visits `tensor` with the axes whose bits are set innermost. */
tp_walk tp_walk_axes_last(const tp_tensor *tensor, unsigned axes);

/* For a `lower` of an elementwise operator: every input broadcasts to the first output. */
void tp_lower_elementwise(tp_plan *plan, int cost);

TP_END_API

#endif
