/* GEMM as a schedule: its heuristic, its tuning space and the memory that it needs. */
#include "kernels/matrix/gemm.h"

#include "core/machine.h"
#include "tileprof/driver.h"

/* Multiply-adds that take a few microseconds, below which a second core is not worth waking. */
enum { WORK_PER_BLOCK = 1 << 18 };

enum { FLOATS_PER_LINE = TP_LINE_BYTES / sizeof(float) };

TP_DECLARE_BUILDS(tp_gemm_kernel, tp_gemm_kernel);

const tp_gemm_kernel *tp_gemm_kernel_for(tp_isa isa)
{
    static const tp_gemm_kernel *const builds[TP_ISA_COUNT] = {TP_BUILDS(tp_gemm_kernel)};
    return builds[isa];
}

/* Whole lines, and an odd number, so that the rows of a strip fall into different cache sets. */
static int64_t padded_stride(int64_t floats)
{
    return (tp_ceil_div(floats, FLOATS_PER_LINE) | 1) * FLOATS_PER_LINE;
}

static bool copies(const tp_plan *plan, const tp_tensor *tensor)
{
    return plan->tiling.value[TP_STAGING] == TP_STAGING_COPY || tensor->dtype != TP_FLOAT32;
}

static bool copies_a(const tp_plan *plan)
{
    return copies(plan, &plan->of.inputs[0]) || plan->gemm.a_stride_k != 1;
}

tp_gemm_layout tp_gemm_layout_of(const tp_plan *plan)
{
    const tp_gemm *gemm = &plan->gemm;
    const int64_t *value = plan->tiling.value, size = sizeof(float);
    tp_gemm_layout l = {.tile_m = tp_max(1, tp_min(value[TP_TILE_M], gemm->m)),
                        .tile_n = tp_max(1, tp_min(value[TP_TILE_N], gemm->n)),
                        .tile_k = tp_max(1, tp_min(value[TP_TILE_K], gemm->k))};
    l.tiles_down = tp_ceil_div(gemm->m, l.tile_m);
    l.tiles_across = tp_ceil_div(gemm->n, l.tile_n);
    l.steps = tp_max(1, tp_ceil_div(gemm->k, l.tile_k));
    l.a_stride = padded_stride(l.tile_k);
    l.c_stride = padded_stride(l.tile_n);
    l.a_bytes = copies_a(plan) ? l.tile_m * l.a_stride * size : 0;
    l.b_bytes =
        l.tile_k * tp_round_up(l.tile_n, tp_gemm_kernel_for(plan->isa)->panel_columns) * size;
    l.c_bytes = copies(plan, &plan->of.outputs[0]) ? l.tile_m * l.c_stride * size : 0;
    l.bias_bytes = gemm->bias ? l.c_stride * size : 0;
    return l;
}

/* The length that cuts `total` into `parts` nearly equal pieces of whole granules. */
static int64_t even_tile(int64_t total, int64_t parts, int64_t granule)
{
    return tp_max(1, tp_min(total, tp_round_up(tp_ceil_div(total, tp_max(1, parts)), granule)));
}

static void fill(int64_t *value, int64_t choice)
{
    if (*value == TP_AUTO)
        *value = choice;
}

static void choose(tp_plan *plan)
{
    const tp_gemm *gemm = &plan->gemm;
    const tp_gemm_kernel *kernel = tp_gemm_kernel_for(plan->isa);
    int64_t *value = plan->tiling.value;
    /* Packing b costs about as much as multiplying it by sixteen rows. */
    double work = (double)tp_max(16, gemm->m) * (double)gemm->n * (double)gemm->k / WORK_PER_BLOCK;
    int64_t cores = work < plan->threads ? tp_max(1, (int64_t)work) : plan->threads;
    fill(&value[TP_STAGING], TP_STAGING_DIRECT);
    fill(&value[TP_BUFFER_NUM], 1);
    /* A strip of a takes half of L1; but deep tiles are narrow, and each packs a afresh. */
    int64_t deepest =
        tp_machine_cache_or_typical(1) / 2 / (int64_t)sizeof(float) / kernel->strip_rows;
    deepest = tp_min(deepest, copies_a(plan) ? 256 : 1024);
    fill(&value[TP_TILE_K], even_tile(gemm->k, tp_ceil_div(gemm->k, deepest), FLOATS_PER_LINE));

    /* The packed b takes half of L2. Cores split the columns first, so that none packs another's.
     */
    int64_t widest =
        tp_machine_cache_or_typical(2) / 2 / (int64_t)sizeof(float) / tp_max(256, value[TP_TILE_K]);
    int64_t across = tp_round_up(tp_ceil_div(gemm->n, tp_max(1, widest)), cores);
    fill(&value[TP_TILE_N], even_tile(gemm->n, across, kernel->panel_columns));
    across = tp_max(1, tp_ceil_div(gemm->n, value[TP_TILE_N]));

    int64_t down = tp_ceil_div(gemm->m, copies_a(plan) ? 512 : 4096);
    if (across % cores != 0 && gemm->m >= 32 * cores)
        down = tp_round_up(down, cores);
    fill(&value[TP_TILE_M], even_tile(gemm->m, down, kernel->strip_rows));
    int64_t tiles = across * tp_ceil_div(gemm->m, value[TP_TILE_M]);
    fill(&value[TP_BLOCK_DIM], cores == 1 ? 1 : tp_max(1, tp_min(tiles, 8 * cores)));
}

/* Even cuts of `total` into 1, 2, 4, ... parts, with lengths within the bounds where possible. */
static int even_tiles(int64_t total, int64_t granule, int64_t shortest, int64_t longest,
                      int64_t *values)
{
    int count = 0;
    int64_t parts = 1;
    while (total / (2 * parts) >= shortest)
        parts *= 2;
    for (; parts >= 1; parts /= 2) {
        int64_t length = even_tile(total, parts, granule);
        if (count == 0 || (length <= longest && length > values[count - 1]))
            values[count++] = length;
    }
    return count;
}

static int candidates(const tp_plan *plan, tp_param param, int64_t values[TP_MAX_CANDIDATES])
{
    const tp_gemm_kernel *kernel = tp_gemm_kernel_for(plan->isa);
    switch (param) {
    case TP_TILE_M:
        return even_tiles(plan->gemm.m, kernel->strip_rows, 96, 4608, values);
    case TP_TILE_N:
        return even_tiles(plan->gemm.n, kernel->panel_columns, 64, 2048, values);
    case TP_TILE_K:
        return even_tiles(plan->gemm.k, FLOATS_PER_LINE, 64, 2048, values);
    case TP_BUFFER_NUM:
        values[0] = 1;
        values[1] = 2;
        return 2;
    default:
        return tp_driver.candidates(plan, param, values);
    }
}

static void prepare(tp_plan *plan)
{
    const tp_gemm_layout l = tp_gemm_layout_of(plan);
    plan->streaming &= l.c_bytes > 0; /* Sums that are kept in the output get read again. */
    plan->tile_count = l.tiles_down * l.tiles_across * l.steps;
    plan->local_bytes =
        plan->tiling.value[TP_BUFFER_NUM] * (tp_local_size(l.a_bytes) + tp_local_size(l.b_bytes)) +
        tp_local_size(l.c_bytes) + tp_local_size(l.bias_bytes);
}

/* From the last tile backwards, since the tails are there. */
static int corners(const tp_plan *plan, int64_t pick, int64_t pieces[4])
{
    const tp_gemm *gemm = &plan->gemm;
    const tp_gemm_layout l = tp_gemm_layout_of(plan);
    int64_t tile = l.tiles_down * l.tiles_across - 1 - pick;
    if (tile < 0)
        return 0;
    int64_t top = tile % l.tiles_down * l.tile_m, bottom = tp_min(top + l.tile_m, gemm->m) - 1;
    int64_t left = tile / l.tiles_down * l.tile_n, right = tp_min(left + l.tile_n, gemm->n) - 1;
    for (int i = 0; i < 4; i++)
        pieces[i] = (i & 2 ? bottom : top) * gemm->n + (i & 1 ? right : left);
    return 4;
}

static double operations(const tp_plan *plan)
{
    const tp_gemm *gemm = &plan->gemm;
    return (double)gemm->m * (double)gemm->n * (2 * (double)gemm->k + gemm->bias);
}

const tp_schedule tp_gemm_schedule = {
    .params = 1U << TP_TILE_M | 1U << TP_TILE_N | 1U << TP_TILE_K | 1U << TP_BLOCK_DIM |
              1U << TP_BUFFER_NUM | 1U << TP_STAGING,
    .replays = true,
    .on_cube = true,
    .choose = choose,
    .candidates = candidates,
    .prepare = prepare,
    .run_block = tp_gemm_run_block,
    .corners = corners,
    .operations = operations,
};
