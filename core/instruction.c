/* Copies and tile-wide vector calls: each is reported, then carried out. */
#include <inttypes.h>

#include "core/primitives.h"
#include "core/walk.h"

TP_DECLARE_BUILDS(tp_primitives, tp_primitives);

const tp_primitives *tp_primitives_for(tp_isa isa)
{
    static const tp_primitives *const builds[TP_ISA_COUNT] = {TP_BUILDS(tp_primitives)};
    return builds[isa];
}

static const struct {
    const char *name;
    int sources; /* As a tile-wide vector call; 0 where it is none. */
} opcodes[TP_OPCODE_COUNT] = {
    [TP_I_ALLOC] = {"Alloc", 0},
    [TP_I_PUSH] = {"EnQue", 0},
    [TP_I_POP] = {"DeQue", 0},
    [TP_I_FREE] = {"Free", 0},
    [TP_I_COPY_IN] = {"CopyIn", 0},
    [TP_I_COPY_OUT] = {"CopyOut", 0},
    [TP_I_LOAD] = {"Load", 0},
    [TP_I_STORE] = {"Store", 0},
    [TP_I_ADD] = {"Add", 2},
    [TP_I_SUB] = {"Sub", 2},
    [TP_I_MUL] = {"Mul", 2},
    [TP_I_DIV] = {"Div", 2},
    [TP_I_MAX] = {"Max", 2},
    [TP_I_MIN] = {"Min", 2},
    [TP_I_FMA] = {"FusedMulAdd", 0},
    [TP_I_ABS] = {"Abs", 1},
    [TP_I_SQRT] = {"Sqrt", 1},
    [TP_I_EXP] = {"Exp", 1},
    [TP_I_TANH] = {"Tanh", 1},
    [TP_I_SIGMOID] = {"Sigmoid", 1},
    [TP_I_REDUCE_SUM] = {"ReduceSum", 1},
    [TP_I_REDUCE_MAX] = {"ReduceMax", 1},
};

const char *tp_opcode_name(tp_opcode opcode)
{
    return (unsigned)opcode < TP_OPCODE_COUNT ? opcodes[opcode].name : "invalid";
}

/* True when there is something to carry out. */
static bool begin(tp_block *block, tp_mark stage, const tp_instruction *what)
{
    if (what->count < 0)
        tp_block_fail(block, "%s of %" PRId64 " elements: give 0 or more",
                      tp_opcode_name(what->opcode), what->count);
    tp_block_enter(block, stage);
    tp_block_report(block, what);
    return what->count > 0 && block->plan->isa != TP_ISA_RECORD;
}

void tp_copy_in(tp_block *block, void *local, const void *global, tp_dtype dtype,
                const tp_walk *walk, int64_t first, int64_t count)
{
    int64_t size = tp_dtype_size(dtype);
    const void *from = walk ? global : tp_address(global, first * size);
    if (!begin(block, TP_MARK_COPY_IN,
               &(tp_instruction){.opcode = TP_I_COPY_IN,
                                 .dtype = dtype,
                                 .count = count,
                                 .to = local,
                                 .from = {from},
                                 .walk = walk,
                                 .first = walk ? first : 0}))
        return;
    if (walk)
        tp_walk_gather(local, from, size, walk, first, count);
    else
        tp_primitives_for(block->plan->isa)->copy(local, from, count * size, false);
}

void tp_copy_out(tp_block *block, void *global, const void *local, tp_dtype dtype,
                 const tp_walk *walk, int64_t first, int64_t count)
{
    int64_t size = tp_dtype_size(dtype);
    void *to = walk ? global : tp_address(global, first * size);
    if (!begin(block, TP_MARK_COPY_OUT,
               &(tp_instruction){.opcode = TP_I_COPY_OUT,
                                 .dtype = dtype,
                                 .count = count,
                                 .to = to,
                                 .from = {local},
                                 .walk = walk,
                                 .first = walk ? first : 0}))
        return;
    if (walk)
        tp_walk_scatter(to, local, size, walk, first, count);
    else
        tp_primitives_for(block->plan->isa)->copy(to, local, count * size, block->plan->streaming);
}

void tp_vector(tp_block *block, const tp_instruction *what)
{
    int sources = (unsigned)what->opcode < TP_OPCODE_COUNT ? opcodes[what->opcode].sources : 0;
    if (sources == 0 || (unsigned)what->dtype >= TP_DTYPE_COUNT ||
        !(TP_FLOAT_TYPES >> what->dtype & 1))
        tp_block_fail(block, "%s on %s is no vector call: see tp_vector for those there are",
                      tp_opcode_name(what->opcode), tp_dtype_name(what->dtype));
    if (!what->to || !what->from[0] || (sources == 2 && !what->from[1] && !what->with_scalar))
        tp_block_fail(block, "%s lacks an operand: give `to` and %d in `from`",
                      tp_opcode_name(what->opcode), sources);
    if (begin(block, TP_MARK_COMPUTE, what))
        tp_primitives_for(block->plan->isa)->execute(what);
}
