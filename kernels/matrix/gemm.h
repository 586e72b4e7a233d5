/* The CPU's schedule for a tp_gemm. Each tile of the result goes through steps of tile_k: CopyIn
 * packs that much of the operands as float32, and Compute adds their product to the tile. */
#ifndef KERNELS_MATRIX_GEMM_H
#define KERNELS_MATRIX_GEMM_H

#include "tileprof/block.h"

extern const tp_schedule tp_gemm_schedule;

/* A rectangle of a tensor; strides count elements. */
typedef struct {
    void *data;
    tp_dtype dtype;
    int64_t rows, columns;
    int64_t row_stride, column_stride;
} tp_matrix;

/* c = a x b + addend, in float32. `b` is in panels: see pack. */
typedef struct {
    int64_t m, n, k;
    const float *a, *b, *addend; /* The addend may be NULL, or c itself. */
    float *c;
    int64_t a_stride, addend_stride, c_stride;
    tp_matrix ahead; /* To be fetched meanwhile; no rows when there is none. */
} tp_gemm_step;

typedef struct {
    int strip_rows, panel_columns; /* The part of c that stays in registers. */
    /* Converts into panels of `width` columns, one after another, each dense with rows `width`
     * apart. Columns past the end are 0 up to a whole vector; `width` is whole vectors too. */
    void (*pack)(float *panels, int64_t width, const tp_matrix *from);
    void (*multiply)(const tp_gemm_step *step);
    void (*unpack)(const tp_matrix *to, const float *from, int64_t from_stride, bool streaming);
} tp_gemm_kernel;

const tp_gemm_kernel *tp_gemm_kernel_for(tp_isa isa);
void tp_gemm_run_block(tp_block *block);

/* The tiling cut down to the matrices, and what of it lies in the local buffer. */
typedef struct {
    int64_t tile_m, tile_n, tile_k;
    int64_t tiles_down, tiles_across, steps;
    int64_t a_stride, c_stride;                    /* Floats between rows of the local copies. */
    int64_t a_bytes, b_bytes, c_bytes, bias_bytes; /* 0 for what stays in global memory. */
} tp_gemm_layout;

tp_gemm_layout tp_gemm_layout_of(const tp_plan *plan);

#endif
