/* The driver as a schedule: its heuristic, its tuning space and the memory that it needs. */
#include "core/driver.h"

#include "core/machine.h"

/* In elements times cost: a few microseconds, below which a second core is not worth waking. */
enum { WORK_PER_BLOCK = 128 * 1024 };

void tp_lower_elementwise(tp_plan *plan, int cost)
{
    const tp_case *c = &plan->of;
    tp_geometry *geometry = &plan->geometry;
    geometry->rows = tp_tensor_elements(&c->outputs[0]);
    geometry->width = 1;
    geometry->cost = cost;
    for (int i = 0; i < c->input_count; i++)
        geometry->inputs[i] =
            (tp_operand){.row_length = 1, .walk = tp_walk_broadcast(&c->inputs[i], &c->outputs[0])};
    geometry->outputs[0].row_length = 1;
}

static int64_t elements_of(const tp_plan *plan)
{
    return plan->geometry.rows * plan->geometry.width;
}

static int64_t choose_tile_length(const tp_plan *plan)
{
    const tp_geometry *geometry = &plan->geometry;
    int64_t size = tp_max(1, tp_dtype_size(plan->of.inputs[0].dtype));
    bool staged = false;
    for (int i = 0; i < plan->of.input_count; i++) {
        if (tp_walk_is_transposed(&geometry->inputs[i].walk)) /* Rows enough to use whole lines. */
            return geometry->width * TP_LINE_BYTES / size;
        staged |= !geometry->inputs[i].resident && tp_driver_stages(plan, &geometry->inputs[i]);
    }
    /* Slots and tiles in flight should stay in L1; otherwise long tiles only save loop overhead. */
    bool bounded = staged || plan->tiling.value[TP_BUFFER_NUM] > 1;
    return (bounded ? 8192 : 65536) / size;
}

static void choose(tp_plan *plan)
{
    int64_t *value = plan->tiling.value;
    if (value[TP_STAGING] == TP_AUTO)
        value[TP_STAGING] = TP_STAGING_DIRECT;
    if (value[TP_BLOCK_DIM] == TP_AUTO) {
        int64_t worthwhile = elements_of(plan) / (WORK_PER_BLOCK / tp_max(1, plan->geometry.cost));
        value[TP_BLOCK_DIM] =
            tp_max(1, tp_min(plan->threads, tp_min(worthwhile, plan->geometry.rows)));
    }
    if (value[TP_BUFFER_NUM] == TP_AUTO) {
        /* The hardware's prefetcher keeps up with the caches, and with one steady pass over DRAM.
         */
        bool steady = plan->geometry.width == 1 && value[TP_STAGING] == TP_STAGING_DIRECT;
        value[TP_BUFFER_NUM] = plan->streaming && !steady ? 2 : 1;
    }
    if (value[TP_TILE_LENGTH] == TP_AUTO) {
        int64_t width = tp_max(1, plan->geometry.width);
        value[TP_TILE_LENGTH] = tp_max(1, choose_tile_length(plan) / width) * width;
    }
}

static int candidates(const tp_plan *plan, tp_param param, int64_t values[TP_MAX_CANDIDATES])
{
    int count = 0;
    int64_t width = tp_max(1, plan->geometry.width);
    switch (param) {
    case TP_TILE_LENGTH:
        for (int64_t rows = tp_max(1, 256 / width);; rows *= 2) {
            values[count++] = rows * width;
            if (rows >= plan->geometry.rows || (rows >= 32 && rows * width >= 65536))
                return count;
        }
    case TP_BLOCK_DIM:
        for (int64_t blocks = 1; blocks < plan->threads; blocks *= 2)
            values[count++] = blocks;
        values[count++] = plan->threads;
        if (plan->threads > 1) /* Spare blocks let a fast core relieve a slow one. */
            values[count++] = 4 * plan->threads;
        return count;
    case TP_BUFFER_NUM:
        for (int64_t buffers = 1; buffers <= 4; buffers *= 2)
            values[count++] = buffers;
        return count;
    default:
        values[count++] = TP_STAGING_DIRECT;
        values[count++] = TP_STAGING_COPY;
        return count;
    }
}

static int64_t local_bytes_of(const tp_plan *plan, const tp_operand *operand, tp_dtype dtype)
{
    if (!tp_driver_stages(plan, operand))
        return 0;
    int64_t elements = tp_driver_elements(operand, plan->geometry.tile_rows);
    return tp_driver_slots(plan, operand) * tp_local_size(elements * tp_dtype_size(dtype));
}

static void prepare(tp_plan *plan)
{
    tp_geometry *geometry = &plan->geometry;
    const tp_case *c = &plan->of;
    int64_t rows = plan->tiling.value[TP_TILE_LENGTH] / tp_max(1, geometry->width);
    geometry->tile_rows = tp_max(1, tp_min(rows, tp_driver_share(plan, 0).count));
    for (int64_t block = 0; block < plan->tiling.value[TP_BLOCK_DIM]; block++)
        plan->tile_count += tp_ceil_div(tp_driver_share(plan, block).count, geometry->tile_rows);
    if (geometry->rows == 0)
        return;
    plan->local_bytes = tp_local_size(geometry->scratch_bytes);
    for (int i = 0; i < c->input_count; i++)
        plan->local_bytes += local_bytes_of(plan, &geometry->inputs[i], c->inputs[i].dtype);
    for (int i = 0; i < c->output_count; i++)
        plan->local_bytes += local_bytes_of(plan, &geometry->outputs[i], c->outputs[i].dtype);
}

/* Every block's tail comes first, then every block's first tile, its second, and so on. */
static int corners(const tp_plan *plan, int64_t pick, int64_t pieces[4])
{
    int64_t block_dim = plan->tiling.value[TP_BLOCK_DIM], tile_rows = plan->geometry.tile_rows;
    tp_share share = tp_driver_share(plan, pick % block_dim);
    int64_t tiles = tp_ceil_div(share.count, tile_rows);
    if (tiles == 0)
        return 0;
    pieces[0] = share.first + (pick / block_dim + tiles - 1) % tiles * tile_rows;
    pieces[1] = tp_min(pieces[0] + tile_rows, share.first + share.count) - 1;
    return 2;
}

typedef struct {
    tp_observer observer;
    double operations;
} counter;

static void count_instruction(tp_observer *self, const tp_block *block, const tp_instruction *what)
{
    (void)block;
    ((counter *)self)->operations += (double)what->count * tp_opcode_operations(what->opcode);
}

/* Counted from the recording of one row, since all rows are alike. */
static double operations(const tp_plan *plan)
{
    counter total = {.observer.instruction = count_instruction};
    const tp_block block = {.plan = plan, .observer = &total.observer};
    tp_tile tile = {.block = &block, .of = &plan->of, .rows = 1, .width = plan->geometry.width};
    for (int i = 0; i < plan->of.output_count; i++)
        tile.outputs[i].step = plan->geometry.outputs[i].row_length;
    plan->of.config.op->kernels[TP_ISA_RECORD]->compute[plan->of.inputs[0].dtype](&tile);
    return total.operations * (double)plan->geometry.rows;
}

const tp_schedule tp_driver = {
    .params = 1U << TP_TILE_LENGTH | 1U << TP_BLOCK_DIM | 1U << TP_BUFFER_NUM | 1U << TP_STAGING,
    .replays = true,
    .records = true,
    .choose = choose,
    .candidates = candidates,
    .prepare = prepare,
    .run_block = tp_driver_run_block,
    .corners = corners,
    .operations = operations,
};
