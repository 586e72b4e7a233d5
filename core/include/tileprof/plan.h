/* A plan is a case with its tiling decided. A schedule makes one and runs its blocks. */
#ifndef TILEPROF_PLAN_H
#define TILEPROF_PLAN_H

#include "tileprof/operator.h"

TP_BEGIN_API

typedef struct tp_block tp_block;
typedef struct tp_observer tp_observer;

/* The order in which an operand's elements are visited; strides count elements. */
typedef struct {
    int rank;
    int64_t shape[TP_MAX_RANK];
    int64_t stride[TP_MAX_RANK];
} tp_walk;

typedef struct {
    int64_t row_length; /* Elements for each row of the geometry; 0 for an absent tensor. */
    bool resident;      /* The same elements serve every row, so a block loads them once. */
    tp_walk walk;
} tp_operand;

/* The driver's work: independent rows. An elementwise operator has rows of one element. */
typedef struct {
    int64_t rows, width;
    int64_t scratch_bytes; /* Local memory that Compute may use as it likes. */
    int cost;              /* Rough vector operations an element; steers the heuristic only. */
    int64_t tile_rows;     /* The driver works this out. */
    tp_operand inputs[TP_MAX_INPUTS];
    tp_operand outputs[TP_MAX_OUTPUTS];
} tp_geometry;

/* output 0 [m, n] = input 0 [m, k] x input 1 [k, n] + input 2 [n]; strides count elements. */
typedef struct {
    int64_t m, n, k;
    int64_t a_stride_m, a_stride_k, b_stride_k, b_stride_n;
    bool bias;
} tp_gemm;

/* Where a plan's tiling came from. */
typedef enum {
    TP_ORIGIN_HEURISTIC,
    TP_ORIGIN_STORED,
    TP_ORIGIN_SET,     /* The caller fixed at least one parameter. */
    TP_ORIGIN_BORROWED /* Stored for the nearest shape that was tuned. */
} tp_origin;

struct tp_plan {
    tp_case of;
    tp_isa isa;
    int threads; /* Allowed to it; it uses no more than block_dim of them. */
    tp_tiling tiling;
    tp_origin origin;
    bool streaming; /* Stores bypass the caches, since the tensors would not fit there anyway. */
    int64_t input_bytes[TP_MAX_INPUTS], output_bytes[TP_MAX_OUTPUTS];
    union {
        tp_geometry geometry;
        tp_gemm gemm;
    };
    /* The schedule's `prepare` fills in the rest. */
    int64_t tile_count;
    int64_t local_bytes;     /* Each core's own buffer. */
    int64_t workspace_bytes; /* Shared by all blocks of a launch; its contents start undefined. */
};

/* A replay runs one kind of a plan's work alone, to time it. It leaves garbage in the outputs. */
typedef enum {
    TP_PASS_FULL,
    TP_PASS_EMPTY,
    TP_PASS_LOADS,
    TP_PASS_COMPUTE,
    TP_PASS_STORES,
    TP_PASS_COUNT
} tp_pass;

enum { TP_MAX_CANDIDATES = 32 };

struct tp_schedule {
    unsigned params; /* A bit for each tp_param that it has; block_dim is always one. */
    bool replays;    /* run_block honours tp_block.pass. */
    bool records;    /* It can run under TP_ISA_RECORD. */
    bool on_cube;    /* Its arithmetic counts as the cube pipe's, not the vector pipe's. */
    /* Fills in the parameters that are TP_AUTO in plan->tiling. */
    void (*choose)(tp_plan *plan);
    /* The values worth a trial, ascending; returns how many. */
    int (*candidates)(const tp_plan *plan, tp_param param, int64_t values[TP_MAX_CANDIDATES]);
    void (*prepare)(tp_plan *plan);
    void (*run_block)(tp_block *block);
    /* The reference's pieces at the corners of a tile, so that samples take in tiles' edges;
     * returns how many. Low values of `pick` choose the tiles most at risk. May be NULL. */
    int (*corners)(const tp_plan *plan, int64_t pick, int64_t pieces[4]);
    /* The arithmetic operations of one run. */
    double (*operations)(const tp_plan *plan);
};

/* Plans into the caller's memory; there is nothing to free. The tiling is the case's where set,
 * else the store's, else the heuristic's. */
tp_status tp_plan_init(tp_plan *plan, const tp_case *c, tp_error *err);

typedef struct {
    const void *const *inputs;
    void *const *outputs;
    tp_pass pass;
    tp_observer *observer; /* May be NULL. */
} tp_launch;

/* tp_plan_run, for tools that replay or observe. */
tp_status tp_plan_launch(const tp_plan *plan, const tp_launch *launch, tp_error *err);

/* A block's part of `total` items, as Ascend C's former/tail split gives it: whole granules, and
 * the leading blocks take one more. */
typedef struct {
    int64_t first, count;
} tp_share;

tp_share tp_share_of(int64_t total, int64_t granule, int64_t block_dim, int64_t block);

static inline int64_t tp_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t tp_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t tp_ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t tp_round_up(int64_t a, int64_t multiple)
{
    return tp_ceil_div(a, multiple) * multiple;
}

TP_END_API

#endif
