/* The parameters that decide how an operator's work is cut up. They never change its meaning. */
#ifndef TILEPROF_TILING_H
#define TILEPROF_TILING_H

#include "tileprof/tensor.h"

TP_BEGIN_API

enum { TP_AUTO = -1, TP_MAX_BLOCK_DIM = 65535, TP_MAX_BUFFER_NUM = 8 };

typedef enum {
    TP_TILE_LENGTH, /* Elements of a tile; row operators take whole rows, one at least. */
    TP_TILE_M,
    TP_TILE_N,
    TP_TILE_K,
    TP_BLOCK_DIM,
    TP_BUFFER_NUM,
    TP_STAGING, /* A tp_staging. */
    TP_PARAM_COUNT
} tp_param;

typedef enum {
    TP_STAGING_DIRECT, /* Compute works on global memory wherever a tile is contiguous. */
    TP_STAGING_COPY,   /* Tiles move through the core's local buffer, as on an NPU. */
} tp_staging;

/* TP_AUTO leaves a parameter to the store or the heuristic. In a plan it marks one that the
 * operator does not have. */
typedef struct {
    int64_t value[TP_PARAM_COUNT];
} tp_tiling;

tp_tiling tp_tiling_auto(void);
const char *tp_param_name(tp_param param);
tp_status tp_param_find(const char *name, tp_param *param, tp_error *err);
tp_status tp_param_check(tp_param param, int64_t value, tp_error *err);

/* Between a value and its text: "4096", "copy". Parsing checks the range. */
tp_status tp_param_parse(tp_param param, const char *text, int64_t *value, tp_error *err);
tp_label tp_param_label(tp_param param, int64_t value);

/* "tile_length=4096,block_dim=2", without the parameters left at TP_AUTO. */
tp_label tp_tiling_label(const tp_tiling *tiling);

TP_END_API

#endif
