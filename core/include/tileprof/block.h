/* The runtime's instruction layer: what one block of a launch can do, as in Ascend C. Each call is
 * reported to the launch's observer. A call that breaks a rule ends the block at once, and the
 * launch returns TP_ERR_KERNEL. */
#ifndef TILEPROF_BLOCK_H
#define TILEPROF_BLOCK_H

#include "tileprof/plan.h"

TP_BEGIN_API

enum { TP_LINE_BYTES = 64 };

typedef enum {
    TP_I_ALLOC,
    TP_I_PUSH,
    TP_I_POP,
    TP_I_FREE,
    TP_I_COPY_IN,
    TP_I_COPY_OUT,
    TP_I_LOAD, /* Between memory and registers, converting the type. Not for tp_vector. */
    TP_I_STORE,
    TP_I_ADD,
    TP_I_SUB,
    TP_I_MUL,
    TP_I_DIV,
    TP_I_MAX,
    TP_I_MIN,
    TP_I_FMA, /* Not for tp_vector. */
    TP_I_ABS,
    TP_I_SQRT,
    TP_I_EXP,
    TP_I_TANH,
    TP_I_SIGMOID,
    TP_I_REDUCE_SUM,
    TP_I_REDUCE_MAX,
    TP_OPCODE_COUNT
} tp_opcode;

const char *tp_opcode_name(tp_opcode opcode);

/* The arithmetic operations that an instruction does for each element. */
static inline int tp_opcode_operations(tp_opcode opcode)
{
    return opcode == TP_I_FMA ? 2 : opcode >= TP_I_ADD;
}

/* Slots of local memory, used in turn: alloc, fill, push, then pop, use, free. */
typedef struct {
    char *memory;
    int64_t slot_bytes;
    int slot_count, next_slot;
    unsigned held, queued; /* A bit for each slot. */
    int oldest, waiting;
    int entries[TP_MAX_BUFFER_NUM];
} tp_queue;

typedef struct {
    tp_opcode opcode;
    tp_dtype dtype;
    int64_t count;         /* Elements. */
    void *to;              /* For queue instructions, the slot. */
    const void *from[2];   /* Recorded register operations have no addresses. */
    bool with_scalar;      /* One operand is the same for all elements, as in Adds and Muls. */
    float scalar;          /* For tp_vector: it stands in for from[1]. */
    const tp_queue *queue; /* Queue instructions only. */
    const tp_walk *walk;   /* Copies that are not contiguous: the order in global memory. */
    int64_t first;         /* Where in that walk they start. */
} tp_instruction;

typedef enum {
    TP_MARK_IDLE,
    TP_MARK_COPY_IN,
    TP_MARK_COMPUTE,
    TP_MARK_COMPUTE_DIRECT, /* On global memory, so it includes stalls. */
    TP_MARK_COPY_OUT,
    TP_MARK_ISSUE, /* These two bracket a look-ahead transfer, and leave the stage as it is. */
    TP_MARK_ARRIVE,
    TP_MARK_DRAIN, /* And these, a CopyOut that goes on under the next tile's Compute. */
    TP_MARK_DRAINED,
} tp_mark;

/* Called on the thread that runs the block. Any function may be NULL. */
struct tp_observer {
    void (*block)(tp_observer *self, const tp_block *block, bool starting);
    void (*mark)(tp_observer *self, const tp_block *block, tp_mark mark, int64_t tile);
    void (*instruction)(tp_observer *self, const tp_block *block, const tp_instruction *what);
};

struct tp_block {
    const tp_plan *plan;
    const void *const *inputs;
    void *const *outputs;
    void *workspace;
    int64_t index, dim;
    int core; /* Below plan->threads; the calling thread is 0. */
    tp_pass pass;
    int64_t tile; /* A kernel with its own loop sets it, to label its spans. */

    /* The runtime's own. */
    tp_observer *observer;
    tp_mark stage;
    int64_t stage_tile;
    char *local;
    int64_t local_used;
    struct tp_escape *escape;
};

void tp_block_fail(const tp_block *block, const char *format, ...)
    __attribute__((noreturn, format(printf, 2, 3)));

/* False in a replay that leaves this kind of work out. */
static inline bool tp_block_runs(const tp_block *block, tp_pass work)
{
    return block->pass == TP_PASS_FULL || block->pass == work;
}

static inline void tp_block_mark(const tp_block *block, tp_mark mark, int64_t tile)
{
    if (block->observer && block->observer->mark)
        block->observer->mark(block->observer, block, mark, tile);
}

/* Ends the stage that the block was in, and starts this one. Copies and vector calls do so. */
static inline void tp_block_enter(tp_block *block, tp_mark stage)
{
    if (!block->observer || (block->stage == stage && block->stage_tile == block->tile))
        return;
    block->stage = stage;
    block->stage_tile = block->tile;
    tp_block_mark(block, stage, block->tile);
}

static inline void tp_block_report(const tp_block *block, const tp_instruction *what)
{
    if (block->observer && block->observer->instruction)
        block->observer->instruction(block->observer, block, what);
}

/* Under TP_ISA_RECORD tensors need no memory, so their addresses may be offsets from NULL. */
static inline void *tp_address(const void *base, int64_t bytes)
{
    return (void *)((uintptr_t)base + (uintptr_t)bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* What an allocation takes out of plan->local_bytes. */
static inline int64_t tp_local_size(int64_t bytes)
{
    return tp_round_up(bytes, TP_LINE_BYTES);
}

/* Local memory until the block ends (TBuf). Its contents start undefined. */
void *tp_local_alloc(tp_block *block, int64_t bytes);

void tp_queue_init(tp_block *block, tp_queue *queue, int slot_count, int64_t slot_bytes);
void *tp_queue_alloc(const tp_block *block, tp_queue *queue);
void tp_queue_push(const tp_block *block, tp_queue *queue, void *slot); /* EnQue */
void *tp_queue_pop(const tp_block *block, tp_queue *queue);             /* DeQue */
void tp_queue_free(const tp_block *block, tp_queue *queue, void *slot);

/* `count` elements from index `first` of a tensor in global memory, to or from a dense local
 * buffer. With a walk, `first` counts along it; NULL is row-major order. */
void tp_copy_in(tp_block *block, void *local, const void *global, tp_dtype dtype,
                const tp_walk *walk, int64_t first, int64_t count);
void tp_copy_out(tp_block *block, void *global, const void *local, tp_dtype dtype,
                 const tp_walk *walk, int64_t first, int64_t count);

/* One tile-wide vector instruction, from TP_I_ADD on, in a floating-point type. Reductions write
 * one element. `to` may be a source, but may not partly overlap one. */
void tp_vector(tp_block *block, const tp_instruction *what);

TP_END_API

#endif
