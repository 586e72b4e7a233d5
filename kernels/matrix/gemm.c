/* One block's loop over its tiles of the result, and their steps along k. */
#include "kernels/matrix/gemm.h"

#include "core/machine.h"
#include "core/primitives.h"

typedef struct {
    tp_block *block;
    const tp_gemm *gemm;
    const tp_gemm_kernel *kernel;
    tp_gemm_layout layout;
    tp_queue a_queue, b_queue;
    float *sums, *bias;
} pipeline;

/* The parts of the matrices that one step works on. */
typedef struct {
    tp_matrix a, b, c, bias;
    bool first, last;
} step_parts;

static tp_matrix part_of(const void *data, tp_dtype dtype, int64_t top, int64_t left, int64_t rows,
                         int64_t columns, int64_t row_stride, int64_t column_stride)
{
    int64_t offset = (top * row_stride + left * column_stride) * tp_dtype_size(dtype);
    return (tp_matrix){tp_address(data, offset), dtype, rows, columns, row_stride, column_stride};
}

/* Steps are numbered along k, then down, then across. */
static step_parts parts_of(const pipeline *line, int64_t step)
{
    const tp_gemm *g = line->gemm;
    const tp_gemm_layout *l = &line->layout;
    const tp_block *block = line->block;
    const tp_dtype dtype = block->plan->of.inputs[0].dtype;
    int64_t tile = step / l->steps, inner = step % l->steps * l->tile_k;
    int64_t top = tile % l->tiles_down * l->tile_m, left = tile / l->tiles_down * l->tile_n;
    int64_t m = tp_min(l->tile_m, g->m - top), n = tp_min(l->tile_n, g->n - left);
    int64_t k = tp_min(l->tile_k, g->k - inner);
    return (step_parts){
        .a = part_of(block->inputs[0], dtype, top, inner, m, k, g->a_stride_m, g->a_stride_k),
        .b = part_of(block->inputs[1], dtype, inner, left, k, n, g->b_stride_k, g->b_stride_n),
        .c = part_of(block->outputs[0], dtype, top, left, m, n, g->n, 1),
        .bias = part_of(g->bias ? block->inputs[2] : NULL, dtype, 0, left, 1, n, g->n, 1),
        .first = inner == 0,
        .last = inner + k == g->k,
    };
}

/* Each operand of a step counts once, however often the microkernels come back to it. */
static void report(const pipeline *line, tp_opcode opcode, tp_dtype dtype, int64_t count, void *to,
                   const void *from)
{
    tp_block_report(line->block, &(tp_instruction){opcode, dtype, count, to, .from = {from}});
}

static void pack(const pipeline *line, float *to, int64_t width, const tp_matrix *from)
{
    report(line, TP_I_COPY_IN, from->dtype, from->rows * from->columns, to, from->data);
    if (tp_block_runs(line->block, TP_PASS_LOADS))
        line->kernel->pack(to, width, from);
}

static void pack_into(pipeline *line, tp_queue *queue, int64_t width, const tp_matrix *from)
{
    float *slot = tp_queue_alloc(line->block, queue);
    pack(line, slot, width, from);
    tp_queue_push(line->block, queue, slot);
}

static void copy_in(pipeline *line, const step_parts *parts)
{
    tp_block_enter(line->block, TP_MARK_COPY_IN);
    if (line->layout.a_bytes)
        pack_into(line, &line->a_queue, line->layout.a_stride, &parts->a);
    pack_into(line, &line->b_queue, line->kernel->panel_columns, &parts->b);
    if (line->gemm->bias && parts->first)
        pack(line, line->bias, line->layout.c_stride, &parts->bias);
}

/* What the microkernels themselves read from global memory, or write to it, with no arithmetic. */
static void replay_direct_traffic(const pipeline *line, const tp_gemm_step *step)
{
    const tp_primitives *primitives = tp_primitives_for(line->block->plan->isa);
    const int64_t size = sizeof(float);
    if (line->block->pass == TP_PASS_LOADS && !line->layout.a_bytes)
        for (int64_t row = 0; row < step->m; row++)
            primitives->read(&(const void *){tp_address(step->a, row * step->a_stride * size)}, 1,
                             step->k * size);
    if (line->block->pass == TP_PASS_STORES && !line->layout.c_bytes)
        for (int64_t row = 0; row < step->m; row++)
            primitives->write(step->c + row * step->c_stride, step->n * size, false);
}

static void report_step(const pipeline *line, const tp_gemm_step *step)
{
    const int64_t m = step->m, n = step->n, k = step->k;
    report(line, TP_I_LOAD, TP_FLOAT32, m * k, NULL, step->a);
    report(line, TP_I_LOAD, TP_FLOAT32, k * n, NULL, step->b);
    if (step->addend)
        report(line, TP_I_LOAD, TP_FLOAT32, step->addend_stride ? m * n : n, NULL, step->addend);
    report(line, TP_I_FMA, TP_FLOAT32, m * n * k, NULL, NULL);
    if (step->addend && !step->addend_stride)
        report(line, TP_I_ADD, TP_FLOAT32, m * n, NULL, NULL);
    report(line, TP_I_STORE, TP_FLOAT32, m * n, step->c, NULL);
}

static void compute(pipeline *line, const step_parts *parts, const tp_matrix *ahead)
{
    tp_block *block = line->block;
    const tp_gemm_layout *l = &line->layout;
    tp_gemm_step step = {
        .m = parts->c.rows,
        .n = parts->c.columns,
        .k = parts->a.columns,
        .a = l->a_bytes ? tp_queue_pop(block, &line->a_queue) : parts->a.data,
        .a_stride = l->a_bytes ? l->a_stride : parts->a.row_stride,
        .b = tp_queue_pop(block, &line->b_queue),
        .c = l->c_bytes ? line->sums : parts->c.data,
        .c_stride = l->c_bytes ? l->c_stride : parts->c.row_stride,
        .ahead = *ahead,
    };
    step.addend = parts->first ? line->bias : step.c;
    step.addend_stride = parts->first ? 0 : step.c_stride;
    if (block->observer)
        report_step(line, &step);
    if (block->pass == TP_PASS_FULL)
        line->kernel->multiply(&step);
    else
        replay_direct_traffic(line, &step);
    if (l->a_bytes)
        tp_queue_free(block, &line->a_queue, (void *)step.a);
    tp_queue_free(block, &line->b_queue, (void *)step.b);
}

static void run_steps(pipeline *line, int64_t first, int64_t count)
{
    tp_block *block = line->block;
    const tp_gemm_layout *l = &line->layout;
    const int64_t distance = block->plan->tiling.value[TP_BUFFER_NUM] - 1;
    for (int64_t i = 0; i < count; i++) {
        const step_parts parts = parts_of(line, first + i);
        block->tile = i;
        copy_in(line, &parts);
        tp_block_enter(block, l->a_bytes && l->c_bytes ? TP_MARK_COMPUTE : TP_MARK_COMPUTE_DIRECT);
        tp_matrix ahead = {0};
        if (distance > 0 && i >= distance)
            tp_block_mark(block, TP_MARK_ARRIVE, i);
        if (distance > 0 && i + distance < count) {
            ahead = parts_of(line, first + i + distance).b;
            tp_block_mark(block, TP_MARK_ISSUE, i + distance);
        }
        compute(line, &parts, &ahead);
        if (parts.last && l->c_bytes && tp_block_runs(block, TP_PASS_STORES)) {
            tp_block_enter(block, TP_MARK_COPY_OUT);
            report(line, TP_I_COPY_OUT, parts.c.dtype, parts.c.rows * parts.c.columns, parts.c.data,
                   line->sums);
            line->kernel->unpack(&parts.c, line->sums, l->c_stride, block->plan->streaming);
        }
    }
}

/* As many multiply-adds as the block has, but all on one panel that is short enough to stay in L1.
 * A stride of 0 makes every row of a, and of c, the same few lines. */
static void replay_compute(pipeline *line, int64_t first, int64_t count)
{
    enum { WIDEST_PANEL = 64 };
    const int64_t width = line->kernel->panel_columns;
    const int64_t fits = tp_machine_cache_or_typical(1) * 3 / 4 / (width * (int64_t)sizeof(float));
    float *panel = tp_queue_alloc(line->block, &line->b_queue), sums[WIDEST_PANEL];
    const int64_t depth = tp_ceil_div(line->layout.tile_k, tp_ceil_div(line->layout.tile_k, fits));
    tp_primitives_for(line->block->plan->isa)
        ->write(panel, depth * width * (int64_t)sizeof(float), false);
    tp_gemm_step step = {.a = panel, .b = panel, .c = sums};
    for (int64_t i = 0; i < count; i++) {
        const step_parts parts = parts_of(line, first + i);
        step.m = parts.c.rows;
        for (int64_t left = 0; left < parts.c.columns; left += width)
            for (int64_t inner = 0; inner < parts.a.columns; inner += depth) {
                step.n = tp_min(width, parts.c.columns - left);
                step.k = tp_min(depth, parts.a.columns - inner);
                line->kernel->multiply(&step);
            }
    }
}

void tp_gemm_run_block(tp_block *block)
{
    const tp_plan *plan = block->plan;
    pipeline line = {.block = block,
                     .gemm = &plan->gemm,
                     .kernel = tp_gemm_kernel_for(plan->isa),
                     .layout = tp_gemm_layout_of(plan)};
    const tp_gemm_layout *l = &line.layout;
    tp_share tiles = tp_share_of(l->tiles_down * l->tiles_across, 1, block->dim, block->index);
    if (tiles.count == 0)
        return;
    int slots = (int)plan->tiling.value[TP_BUFFER_NUM];
    tp_queue_init(block, &line.b_queue, slots, l->b_bytes);
    if (l->a_bytes)
        tp_queue_init(block, &line.a_queue, slots, l->a_bytes);
    line.sums = tp_local_alloc(block, l->c_bytes);
    line.bias = l->bias_bytes ? tp_local_alloc(block, l->bias_bytes) : NULL;
    run_steps(&line, tiles.first * l->steps, tiles.count * l->steps);
    if (block->pass == TP_PASS_COMPUTE)
        replay_compute(&line, tiles.first * l->steps, tiles.count * l->steps);
}
