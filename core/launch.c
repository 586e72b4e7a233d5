/* Runs a plan's blocks on the pool. */
#include "core/launch.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/machine.h"
#include "core/pool.h"
#include "core/scratch.h"
#include "core/text.h"
#include "core/watch.h"
#include "tileprof/block.h"

typedef struct {
    alignas(TP_LINE_BYTES) atomic_int next;
    int end;
} block_range;

typedef struct {
    const tp_plan *plan;
    tp_launch launch;
    char *scratch;
    int cores;
    atomic_bool failed;
    tp_error *err;
    block_range ranges[TP_MAX_THREADS];
} job;

struct tp_escape {
    jmp_buf to_launcher;
    job *job;
};

int tp_launch_cores(const tp_plan *plan)
{
    return (int)tp_min(plan->threads, plan->tiling.value[TP_BLOCK_DIM]);
}

/* Whole pages, so that one core's hardware prefetcher never pulls in another's lines. */
static int64_t local_stride(const tp_plan *plan)
{
    return tp_round_up(plan->local_bytes, TP_PAGE_BYTES);
}

static int64_t workspace_offset(const tp_plan *plan)
{
    return tp_launch_cores(plan) * local_stride(plan);
}

int64_t tp_launch_scratch_bytes(const tp_plan *plan)
{
    return workspace_offset(plan) + plan->workspace_bytes;
}

tp_status tp_launch_prepare(const tp_plan *plan, tp_error *err)
{
    char *scratch;
    tp_pool_prepare(tp_launch_cores(plan));
    return tp_scratch_get(tp_launch_scratch_bytes(plan), &scratch, err);
}

void tp_block_fail(const tp_block *block, const char *format, ...)
{
    job *j = block->escape->job;
    if (!atomic_exchange(&j->failed, true) && j->err) {
        va_list args;
        va_start(args, format);
        vsnprintf(j->err->message, sizeof j->err->message, format, args);
        va_end(args);
        tp_error_prefix(j->err, "%s, block %" PRId64 ", tile %" PRId64, j->plan->of.config.op->name,
                        block->index, block->tile);
    }
    longjmp(block->escape->to_launcher, 1);
}

static void run_block(job *j, struct tp_escape *escape, int core, int index)
{
    const tp_plan *plan = j->plan;
    tp_block block = {
        .plan = plan,
        .inputs = j->launch.inputs,
        .outputs = j->launch.outputs,
        .workspace = tp_address(j->scratch, workspace_offset(plan)),
        .index = index,
        .dim = plan->tiling.value[TP_BLOCK_DIM],
        .core = core,
        .pass = j->launch.pass,
        .observer = j->launch.observer,
        .local = tp_address(j->scratch, core * local_stride(plan)),
        .escape = escape,
    };
    tp_observer *observer = block.observer;
    if (observer && observer->block)
        observer->block(observer, &block, true);
    /* One that watches only whole blocks should not slow their tiles. */
    if (observer && !observer->mark && !observer->instruction)
        block.observer = NULL;
    plan->of.config.op->schedule->run_block(&block);
    tp_block_enter(&block, TP_MARK_IDLE);
    if (observer && observer->block)
        observer->block(observer, &block, false);
}

/* Own blocks first, so that a core meets the same data on every launch; then what others left. */
static void run_blocks(job *j, struct tp_escape *escape, int core)
{
    if (j->cores == 1) {
        for (int index = 0; index < j->ranges[0].end; index++)
            run_block(j, escape, 0, index);
        return;
    }
    for (int turn = 0; turn < j->cores; turn++) {
        block_range *range = &j->ranges[(core + turn) % j->cores];
        while (atomic_load_explicit(&range->next, memory_order_relaxed) < range->end) {
            int index = atomic_fetch_add_explicit(&range->next, 1, memory_order_relaxed);
            if (index < range->end)
                run_block(j, escape, core, index);
        }
    }
}

static void work(void *context, int core)
{
    struct tp_escape escape;
    escape.job = context;
    if (setjmp(escape.to_launcher) == 0)
        run_blocks(escape.job, &escape, core);
#ifdef __x86_64__
    /* Streaming stores are not ordered with the store that says that this core is done. */
    if (((job *)context)->plan->streaming)
        __builtin_ia32_sfence();
#endif
}

/* A replay of one kind of work, or a pass that computes nothing, is no call of the operator. */
static void run_watched(job *j)
{
    bool is_call = j->launch.pass == TP_PASS_FULL && j->plan->isa != TP_ISA_RECORD;
    tp_tape_event *event = is_call ? tp_watch_call(j->plan) : NULL;
    tp_pool_run(j->cores, work, j);
    tp_recording_end(event);
}

static bool overlap(const void *a, int64_t a_bytes, const void *b, int64_t b_bytes)
{
    return a_bytes && b_bytes && (uintptr_t)a < (uintptr_t)b + (uintptr_t)b_bytes &&
           (uintptr_t)b < (uintptr_t)a + (uintptr_t)a_bytes;
}

static tp_status check_pointer(const tp_op *op, const tp_port *port, const tp_tensor *tensor,
                               int64_t bytes, const void *data, tp_error *err)
{
    if (bytes == 0 ||
        (data && ((uintptr_t)data & (uintptr_t)(tp_dtype_size(tensor->dtype) - 1)) == 0))
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT, "%s: the data of %s is at %p: give %s aligned for %s",
                   op->name, port->name, data, tp_bytes_label(bytes).text,
                   tp_dtype_name(tensor->dtype));
}

static tp_status fail_overlap(const tp_op *op, int output, const tp_port *other, tp_error *err)
{
    return tp_fail(err, TP_ERR_INPUT, "%s: output %s overlaps %s: give it memory of its own",
                   op->name, op->outputs[output].name, other->name);
}

static tp_status check_pointers(const tp_plan *plan, const tp_launch *launch, tp_error *err)
{
    const tp_case *c = &plan->of;
    const tp_op *op = c->config.op;
    for (int i = 0; i < c->input_count; i++)
        TP_TRY(check_pointer(op, &op->inputs[i], &c->inputs[i], plan->input_bytes[i],
                             launch->inputs[i], err));
    for (int o = 0; o < c->output_count; o++) {
        const void *data = launch->outputs[o];
        int64_t bytes = plan->output_bytes[o];
        TP_TRY(check_pointer(op, &op->outputs[o], &c->outputs[o], bytes, data, err));
        for (int i = 0; i < c->input_count; i++) {
            bool in_place = op->in_place && o == 0 && data == launch->inputs[i] &&
                            bytes == plan->input_bytes[i];
            if (!in_place && overlap(data, bytes, launch->inputs[i], plan->input_bytes[i]))
                return fail_overlap(op, o, &op->inputs[i], err);
        }
        for (int other = 0; other < o; other++)
            if (overlap(data, bytes, launch->outputs[other], plan->output_bytes[other]))
                return fail_overlap(op, o, &op->outputs[other], err);
    }
    return TP_OK;
}

tp_status tp_plan_launch(const tp_plan *plan, const tp_launch *launch, tp_error *err)
{
    if (!plan || !launch->inputs || !launch->outputs)
        return tp_fail(err, TP_ERR_INPUT, "the plan or a list of pointers is NULL: give all three");
    if (plan->isa != TP_ISA_RECORD)
        TP_TRY(check_pointers(plan, launch, err));
    else if (!launch->observer)
        return tp_fail(err, TP_ERR_INPUT,
                       "a TP_ISA_RECORD plan computes nothing: launch it with an observer");
    /* Field by field: an initialiser would clear every range. */
    job j;
    j.plan = plan;
    j.launch = *launch;
    j.cores = tp_launch_cores(plan);
    j.err = err;
    atomic_init(&j.failed, false);
    TP_TRY(tp_scratch_get(tp_launch_scratch_bytes(plan), &j.scratch, err));
    int block_dim = (int)plan->tiling.value[TP_BLOCK_DIM];
    for (int core = 0, first = 0; core < j.cores; first = j.ranges[core++].end) {
        atomic_init(&j.ranges[core].next, first);
        j.ranges[core].end = (core + 1) * block_dim / j.cores;
    }
    if (tp_is_watched_by(~0))
        run_watched(&j);
    else
        tp_pool_run(j.cores, work, &j);
    return j.failed ? TP_ERR_KERNEL : TP_OK;
}

tp_status tp_plan_run(const tp_plan *plan, const void *const *inputs, void *const *outputs,
                      tp_error *err)
{
    return tp_plan_launch(plan, &(tp_launch){.inputs = inputs, .outputs = outputs}, err);
}
