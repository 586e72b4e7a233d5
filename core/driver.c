/* One block's loop over its tiles: CopyIn, Compute, CopyOut. */
#include "core/driver.h"

#include <stdalign.h>
#include <string.h>

#include "core/machine.h"
#include "core/primitives.h"

/* An operand as this block moves it. */
typedef struct {
    const tp_operand *operand;
    const tp_walk *walk; /* NULL when it is contiguous. */
    void *global;
    tp_dtype dtype;
    int64_t row_bytes;
    bool staged;
    tp_queue queue;
} port;

typedef struct {
    tp_block *block;
    tp_compute compute;
    tp_mark compute_stage;
    int input_count, output_count;
    port inputs[TP_MAX_INPUTS], outputs[TP_MAX_OUTPUTS];
    tp_tile tile;
    int64_t first_row; /* Of the tile. */
    tp_drain drain;
    void *draining_slot;
} pipeline;

static void open_port(pipeline *line, port *p, const tp_operand *operand, const void *global,
                      tp_dtype dtype)
{
    tp_block *block = line->block;
    const tp_plan *plan = block->plan;
    p->operand = operand;
    p->walk = tp_walk_is_contiguous(&operand->walk) ? NULL : &operand->walk;
    p->global = (void *)global;
    p->dtype = dtype;
    p->row_bytes = operand->resident ? 0 : operand->row_length * tp_dtype_size(dtype);
    p->staged = tp_driver_stages(plan, operand);
    if (p->staged)
        tp_queue_init(block, &p->queue, tp_driver_slots(plan, operand),
                      tp_driver_elements(operand, plan->geometry.tile_rows) * tp_dtype_size(dtype));
    else if (p->row_bytes)
        line->compute_stage = TP_MARK_COMPUTE_DIRECT;
}

static void *global_rows(const port *p, int64_t first_row)
{
    return tp_address(p->global, first_row * p->row_bytes);
}

static void fill_slot(pipeline *line, port *p, bool copy)
{
    const tp_operand *operand = p->operand;
    void *slot = tp_queue_alloc(line->block, &p->queue);
    if (copy)
        tp_copy_in(line->block, slot, p->global, p->dtype, p->walk,
                   operand->resident ? 0 : line->first_row * operand->row_length,
                   tp_driver_elements(operand, line->tile.rows));
    tp_queue_push(line->block, &p->queue, slot);
}

/* Set field by field: clearing every unused port would cost more than a small operator does. */
static void open_pipeline(pipeline *line, tp_block *block)
{
    const tp_plan *plan = block->plan;
    const tp_case *c = &plan->of;
    tp_tile *tile = &line->tile;
    line->block = block;
    line->compute = c->config.op->kernels[plan->isa]->compute[c->inputs[0].dtype];
    line->compute_stage = TP_MARK_COMPUTE;
    line->input_count = c->input_count;
    line->output_count = c->output_count;
    line->first_row = 0;
    tile->block = block;
    tile->of = c;
    tile->rows = 0;
    tile->drain = NULL;
    tile->width = plan->geometry.width;
    tile->scratch = tp_local_alloc(block, plan->geometry.scratch_bytes);
    for (int i = 0; i < line->input_count; i++) {
        port *p = &line->inputs[i];
        open_port(line, p, &plan->geometry.inputs[i], block->inputs[i], c->inputs[i].dtype);
        tile->inputs[i] =
            (tp_tile_input){.data = p->global, .step = p->row_bytes ? p->operand->row_length : 0};
        if (p->staged && p->operand->resident) {
            fill_slot(line, p, block->pass != TP_PASS_EMPTY && block->pass != TP_PASS_STORES);
            tile->inputs[i].data = tp_queue_pop(block, &p->queue);
        }
    }
    for (int i = 0; i < TP_MAX_OUTPUTS; i++)
        tile->outputs[i] = (tp_tile_output){0};
    for (int i = 0; i < line->output_count; i++) {
        port *p = &line->outputs[i];
        open_port(line, p, &plan->geometry.outputs[i], block->outputs[i], c->outputs[i].dtype);
        tile->outputs[i].step = p->operand->row_length;
        tile->outputs[i].streaming = plan->streaming && !p->staged;
    }
}

static void close_pipeline(pipeline *line)
{
    for (int i = 0; i < line->input_count; i++)
        if (line->inputs[i].staged && line->inputs[i].operand->resident)
            tp_queue_free(line->block, &line->inputs[i].queue, (void *)line->tile.inputs[i].data);
}

static void copy_in(pipeline *line)
{
    for (int i = 0; i < line->input_count; i++)
        if (line->inputs[i].staged && line->inputs[i].row_bytes)
            fill_slot(line, &line->inputs[i], tp_block_runs(line->block, TP_PASS_LOADS));
}

/* Points Compute at the tile that its loops are to fetch, if `ahead_row` is not negative. */
static bool look_ahead(pipeline *line, int64_t ahead_row)
{
    bool any = false;
    for (int i = 0; i < line->input_count; i++) {
        const port *p = &line->inputs[i];
        bool fetches = ahead_row >= 0 && p->row_bytes && !p->walk;
        line->tile.inputs[i].ahead = fetches ? global_rows(p, ahead_row) : NULL;
        any |= fetches;
    }
    return any;
}

/* What Compute itself reads from global memory, or writes to it, with no arithmetic. */
static void replay_direct_traffic(const pipeline *line)
{
    const tp_tile *tile = &line->tile;
    const tp_primitives *primitives = tp_primitives_for(line->block->plan->isa);
    if (line->block->pass == TP_PASS_STORES) {
        for (int i = 0; i < line->output_count; i++)
            if (!line->outputs[i].staged && line->outputs[i].row_bytes)
                primitives->write(tile->outputs[i].data, tile->rows * line->outputs[i].row_bytes,
                                  tile->outputs[i].streaming);
        return;
    }
    /* Inputs of one size go side by side, as in Compute: memory serves two streams faster. */
    const void *together[TP_MAX_INPUTS];
    for (int i = 0, count = 0; i < line->input_count; i++) {
        const port *p = &line->inputs[i];
        if (!p->staged)
            together[count++] = tile->inputs[i].data;
        if (i + 1 == line->input_count || p[1].row_bytes != p->row_bytes) {
            if (count > 0)
                primitives->read(together, count, tile->rows * p->row_bytes);
            count = 0;
        }
    }
}

static void compute(pipeline *line)
{
    tp_block *block = line->block;
    tp_tile *tile = &line->tile;
    for (int i = 0; i < line->input_count; i++) {
        port *p = &line->inputs[i];
        if (p->row_bytes)
            tile->inputs[i].data =
                p->staged ? tp_queue_pop(block, &p->queue) : global_rows(p, line->first_row);
    }
    for (int i = 0; i < line->output_count; i++) {
        port *p = &line->outputs[i];
        if (p->row_bytes)
            tile->outputs[i].data =
                p->staged ? tp_queue_alloc(block, &p->queue) : global_rows(p, line->first_row);
    }
    if (block->pass == TP_PASS_FULL)
        line->compute(tile);
    else if (block->pass == TP_PASS_LOADS || block->pass == TP_PASS_STORES)
        replay_direct_traffic(line);
    for (int i = 0; i < line->output_count; i++)
        if (line->outputs[i].staged)
            tp_queue_push(block, &line->outputs[i].queue, tile->outputs[i].data);
    for (int i = 0; i < line->input_count; i++)
        if (line->inputs[i].staged && line->inputs[i].row_bytes)
            tp_queue_free(block, &line->inputs[i].queue, (void *)tile->inputs[i].data);
}

/* Leaves the slot for the next tile's Compute to stream out, bar the bytes before a whole line. */
static void start_drain(pipeline *line, void *slot)
{
    const port *p = &line->outputs[0];
    char *to = global_rows(p, line->first_row);
    int64_t bytes = line->tile.rows * p->row_bytes, head = tp_bytes_to_line(to, bytes);
    tp_block_enter(line->block, TP_MARK_COPY_OUT);
    tp_block_mark(line->block, TP_MARK_DRAIN, line->block->tile);
    memcpy(to, slot, (size_t)head);
    line->drain = (tp_drain){to + head, (char *)slot + head, bytes - head};
    line->draining_slot = slot;
    line->tile.drain = &line->drain;
}

static void finish_drain(pipeline *line)
{
    const tp_drain *rest = &line->drain;
    tp_block_enter(line->block, TP_MARK_COPY_OUT);
    tp_block_mark(line->block, TP_MARK_DRAINED, line->block->tile - 1);
    tp_primitives_for(line->block->plan->isa)->copy(rest->to, rest->from, rest->bytes, true);
    tp_queue_free(line->block, &line->outputs[0].queue, line->draining_slot);
    line->tile.drain = NULL;
}

static void copy_out(pipeline *line, bool drains)
{
    if (line->tile.drain)
        finish_drain(line);
    for (int i = 0; i < line->output_count; i++) {
        port *p = &line->outputs[i];
        if (!p->staged)
            continue;
        void *slot = tp_queue_pop(line->block, &p->queue);
        if (i == 0 && drains) {
            start_drain(line, slot);
            continue;
        }
        int64_t length = p->operand->row_length;
        if (tp_block_runs(line->block, TP_PASS_STORES))
            tp_copy_out(line->block, p->global, slot, p->dtype, p->walk, line->first_row * length,
                        line->tile.rows * length);
        tp_queue_free(line->block, &p->queue, slot);
    }
}

/* Only streaming stores are slow enough to be worth hiding. An observer of instructions is given
 * every copy whole, and works out any overlap for itself. */
static bool can_drain(const pipeline *line)
{
    const tp_block *block = line->block;
    return block->plan->streaming && block->plan->tiling.value[TP_BUFFER_NUM] > 1 &&
           block->pass == TP_PASS_FULL && !line->outputs[0].walk && !line->inputs[0].walk &&
           !(block->observer && block->observer->instruction);
}

static void run_tiles(pipeline *line, tp_share share)
{
    tp_block *block = line->block;
    const int64_t tile_rows = block->plan->geometry.tile_rows, end = share.first + share.count;
    const int64_t distance = block->plan->tiling.value[TP_BUFFER_NUM] - 1;
    const bool drains = can_drain(line);
    bool in_flight = false;
    for (line->first_row = share.first;; line->first_row += tile_rows, block->tile++) {
        line->tile.rows = tp_min(tile_rows, end - line->first_row);
        copy_in(line);
        tp_block_enter(block, line->compute_stage);
        if (distance > 0) {
            int64_t ahead_row = line->first_row + distance * tile_rows;
            if (in_flight && block->tile >= distance)
                tp_block_mark(block, TP_MARK_ARRIVE, block->tile);
            if (look_ahead(line, ahead_row < end ? ahead_row : -1)) {
                tp_block_mark(block, TP_MARK_ISSUE, block->tile + distance);
                in_flight = true;
            }
        }
        compute(line);
        copy_out(line, drains && line->first_row + (distance + 1) * tile_rows < end);
        if (line->first_row + tile_rows >= end)
            return;
    }
}

/* Bytes that Compute touches for each element of a row. */
static int64_t bytes_per_column(const pipeline *line)
{
    const tp_geometry *geometry = &line->block->plan->geometry;
    int64_t bytes = geometry->scratch_bytes;
    for (int i = 0; i < line->input_count; i++)
        bytes += line->inputs[i].operand->row_length * tp_dtype_size(line->inputs[i].dtype);
    for (int i = 0; i < line->output_count; i++)
        bytes += line->outputs[i].row_bytes;
    return tp_ceil_div(bytes, tp_max(1, geometry->width));
}

/* As much arithmetic as the block has, but again and again on a corner of the real data that is
 * small enough to stay in L1: a few rows, or the start of one. The results go to this core's stack,
 * so that no line is shared. */
static void replay_compute(pipeline *line, tp_share share)
{
    enum { MOST_BYTES = 32 * 1024, WHOLE_GROUPS = 256 };
    alignas(TP_LINE_BYTES) char results[MOST_BYTES + TP_MAX_OUTPUTS * 2 * TP_LINE_BYTES];
    tp_block *block = line->block;
    const tp_geometry *geometry = &block->plan->geometry;
    tp_tile *tile = &line->tile;
    int64_t elements = tp_min(MOST_BYTES, tp_machine_cache_or_typical(1) * 2 / 3) /
                       tp_max(1, bytes_per_column(line));
    elements -= elements > WHOLE_GROUPS ? elements % WHOLE_GROUPS : 0;
    const int64_t width = tp_max(1, tp_min(geometry->width, elements));
    const int64_t rows = tile->rows = tp_max(1, tp_min(elements / width, geometry->tile_rows));
    for (int i = 0; i < line->input_count; i++) {
        port *p = &line->inputs[i];
        if (p->row_bytes)
            tile->inputs[i] = (tp_tile_input){.data = p->global, .step = p->operand->row_length};
        if (p->row_bytes && p->walk && geometry->width > 0) {
            void *slot = tp_queue_alloc(block, &p->queue);
            tp_copy_in(block, slot, p->global, p->dtype, p->walk, 0,
                       rows * tp_min(width, p->operand->row_length));
            tile->inputs[i].data = slot;
        }
    }
    for (int64_t i = 0, used = 0; i < line->output_count; i++) {
        const port *p = &line->outputs[i];
        tile->outputs[i].data = results + used;
        tile->outputs[i].streaming = false;
        used +=
            tp_local_size(rows * tp_min(width, p->operand->row_length) * tp_dtype_size(p->dtype));
    }
    for (int64_t row = 0; row < share.count; row += rows)
        for (int64_t column = 0; column < geometry->width; column += width) {
            tile->rows = tp_min(rows, share.count - row);
            tile->width = tp_min(width, geometry->width - column);
            line->compute(tile);
        }
}

void tp_driver_run_block(tp_block *block)
{
    tp_share share = tp_driver_share(block->plan, block->index);
    if (share.count == 0)
        return;
    pipeline line;
    open_pipeline(&line, block);
    run_tiles(&line, share); /* In every replay, so that the same is taken off each. */
    if (block->pass == TP_PASS_COMPUTE)
        replay_compute(&line, share);
    close_pipeline(&line);
}
