#include "profiler/blocks.h"

#include <math.h>
#include <stdlib.h>

#include "core/clock.h"
#include "profiler/timing.h"
#include "tileprof/block.h"

typedef struct {
    tp_observer observer;
    tp_block_facts *facts;
} tally;

static bool is_local(const tp_block *block, const void *address)
{
    return (uintptr_t)address - (uintptr_t)block->local < (uintptr_t)block->plan->local_bytes;
}

static void count_instruction(tp_observer *self, const tp_block *block, const tp_instruction *what)
{
    double *of = ((tally *)self)->facts[block->index].of;
    if (what->queue)
        return;
    const double bytes = (double)(what->count * tp_dtype_size(what->dtype));
    of[TP_BLOCK_OPERATIONS] += (double)what->count * tp_opcode_operations(what->opcode);
    if (what->opcode == TP_I_COPY_IN) {
        of[TP_BLOCK_COPIED_IN] += bytes;
        of[TP_BLOCK_GLOBAL_READ] += bytes;
    } else if (what->opcode == TP_I_COPY_OUT) {
        of[TP_BLOCK_COPIED_OUT] += bytes;
        of[TP_BLOCK_GLOBAL_WRITTEN] += bytes;
    } else {
        for (int i = 0; i < 2; i++)
            if (what->from[i])
                of[is_local(block, what->from[i]) ? TP_BLOCK_LOCAL_READ : TP_BLOCK_GLOBAL_READ] +=
                    bytes;
        if (what->to)
            of[is_local(block, what->to) ? TP_BLOCK_LOCAL_WRITTEN : TP_BLOCK_GLOBAL_WRITTEN] +=
                what->opcode >= TP_I_REDUCE_SUM ? (double)tp_dtype_size(what->dtype) : bytes;
    }
}

static void note_local_use(tp_observer *self, const tp_block *block, bool starting)
{
    if (!starting)
        ((tally *)self)->facts[block->index].of[TP_BLOCK_LOCAL_USED] = (double)block->local_used;
}

static tp_status count_work(const tp_workload *workload, const tp_plan *plan, tp_block_facts *facts,
                            tp_error *err)
{
    tally t = {{.block = note_local_use, .instruction = count_instruction}, facts};
    tp_plan observed = *plan;
    if (plan->of.config.op->schedule->records)
        observed.isa = TP_ISA_RECORD;
    return tp_workload_launch(workload, &observed, TP_PASS_FULL, &t.observer, err);
}

typedef struct {
    int64_t start_ns;
    double us[TP_PASS_COUNT][TP_MOST_BLOCK_ROUNDS];
} block_samples;

typedef struct {
    tp_observer observer;
    block_samples *blocks;
    int round;
} stopwatch;

static void stamp(tp_observer *self, const tp_block *block, bool starting)
{
    const stopwatch *watch = (const stopwatch *)self;
    block_samples *samples = &watch->blocks[block->index];
    if (starting)
        samples->start_ns = tp_clock_ns();
    else
        samples->us[block->pass][watch->round] = (double)(tp_clock_ns() - samples->start_ns) / 1e3;
}

static tp_status time_passes(const tp_workload *workload, const tp_plan *plan, int rounds,
                             int passes, stopwatch *watch, tp_error *err)
{
    for (watch->round = 0; watch->round < rounds; watch->round++)
        for (tp_pass pass = 0; (int)pass < passes; pass++) {
            if (rounds > 1 || workload->cold)
                TP_TRY(tp_time_settle(workload, plan, pass, err));
            TP_TRY(tp_workload_launch(workload, plan, pass, &watch->observer, err));
        }
    return TP_OK;
}

tp_status tp_blocks_survey(const tp_workload *workload, const tp_plan *plan, int rounds,
                           tp_block_facts *facts, tp_error *err)
{
    TP_TRY(count_work(workload, plan, facts, err));
    const int64_t block_dim = plan->tiling.value[TP_BLOCK_DIM];
    const int passes = plan->of.config.op->schedule->replays ? TP_PASS_COUNT : 1;
    stopwatch watch = {.observer.block = stamp,
                       .blocks = calloc((size_t)block_dim, sizeof(block_samples))};
    if (!watch.blocks)
        return tp_fail(err, TP_ERR_MEMORY, "no memory for the blocks' times: use fewer blocks");
    tp_status status = time_passes(workload, plan, rounds, passes, &watch, err);
    for (int64_t block = 0; block < block_dim; block++)
        for (int pass = 0; pass < TP_PASS_COUNT; pass++)
            facts[block].of[TP_BLOCK_US + pass] =
                pass < passes ? tp_duration_of(watch.blocks[block].us[pass], rounds).median_us
                              : NAN;
    free(watch.blocks);
    return status;
}
