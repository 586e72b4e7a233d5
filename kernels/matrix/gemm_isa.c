/* Packing and the microkernel. Only the size of the register tile differs between builds. */
#include "kernels/matrix/gemm.h"

#include "tileprof/vector.h"

/* The sums, one row of b and a broadcast of a must all fit in the registers. */
enum {
    STRIP_ROWS = 6,
    PANEL_VECTORS = TP_V_REGISTERS == 32 ? 4 : 2,
    PANEL_COLUMNS = PANEL_VECTORS * TP_V_LANES,
};

TP_INLINE tp_at whole(int64_t index)
{
    return (tp_at){.index = index, .lanes = TP_V_LANES};
}

TP_INLINE tp_at up_to(int64_t index, int64_t end)
{
    return (tp_at){.index = index, .lanes = tp_min(TP_V_LANES, end - index)};
}

TP_INLINE tp_v load(const float *from, tp_at at)
{
    return tp_v_load(tp_v_source_at(NULL, from, TP_FLOAT32), at);
}

TP_INLINE void store(float *to, tp_at at, tp_v value)
{
    tp_v_store(tp_v_sink_at(NULL, to, TP_FLOAT32), at, value);
}

TP_INLINE tp_v_source source_at(const tp_matrix *matrix, tp_dtype dtype, int64_t row,
                                int64_t column)
{
    int64_t index = row * matrix->row_stride + column * matrix->column_stride;
    return tp_v_source_at(NULL, (char *)matrix->data + index * tp_dtype_size(dtype), dtype);
}

TP_INLINE void pack_rows(float *panels, int64_t width, const tp_matrix from, tp_dtype dtype)
{
    for (int64_t row = 0; row < from.rows; row++)
        for (int64_t left = 0; left < from.columns; left += width) {
            tp_v_source source = source_at(&from, dtype, row, left);
            float *to = panels + left * from.rows + row * width;
            TP_V_FOR(at, tp_min(width, from.columns - left),
                     store(to, whole(at.index), tp_v_load(source, at)););
        }
}

/* Exchanges ever smaller squares across the diagonal. */
TP_INLINE void transpose(tp_v square[TP_V_LANES])
{
    static const int32_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    tp_v_i32 lanes;
    memcpy(&lanes, lane_numbers, sizeof lanes);
#pragma GCC unroll 4
    for (int distance = TP_V_LANES / 2; distance > 0; distance >>= 1) {
        tp_v_u32 upper = (tp_v_u32)((lanes & distance) != 0);
#pragma GCC unroll 16
        for (int i = 0; i < TP_V_LANES; i++) {
            if (i & distance)
                continue;
            tp_v a = square[i], b = square[i + distance];
            square[i] =
                (tp_v)tp_bits_select(upper, (tp_v_u32)tp_isa_swap(b, distance), (tp_v_u32)a);
            square[i + distance] =
                (tp_v)tp_bits_select(upper, (tp_v_u32)b, (tp_v_u32)tp_isa_swap(a, distance));
        }
    }
}

static void store_transposed(float *to, int64_t stride, tp_v square[TP_V_LANES], int64_t rows)
{
    transpose(square);
#pragma GCC unroll 16
    for (int i = 0; i < TP_V_LANES; i++)
        if (i < rows)
            store(to + i * stride, whole(0), square[i]);
}

TP_INLINE void pack_columns(float *panels, int64_t width, const tp_matrix from, tp_dtype dtype)
{
    for (int64_t left = 0; left < from.columns; left += TP_V_LANES) {
        float *to = panels + left / width * width * from.rows + left % width;
        for (int64_t top = 0; top < from.rows; top += TP_V_LANES) {
            tp_v square[TP_V_LANES];
            const tp_at at = up_to(top, from.rows);
            for (int i = 0; i < TP_V_LANES; i++)
                square[i] = left + i < from.columns
                                ? tp_v_load(source_at(&from, dtype, 0, left + i), at)
                                : tp_v_const(0);
            store_transposed(to + top * width, width, square, at.lanes);
        }
    }
}

TP_INLINE void pack_typed(float *panels, int64_t width, const tp_matrix *from, tp_dtype dtype)
{
    if (from->column_stride == 1)
        pack_rows(panels, width, *from, dtype);
    else
        pack_columns(panels, width, *from, dtype);
}

static void pack(float *panels, int64_t width, const tp_matrix *from)
{
    if (from->dtype == TP_FLOAT32)
        pack_typed(panels, width, from, TP_FLOAT32);
    else if (from->dtype == TP_FLOAT16)
        pack_typed(panels, width, from, TP_FLOAT16);
    else
        pack_typed(panels, width, from, TP_BFLOAT16);
}

TP_INLINE void unpack_typed(const tp_matrix to, const float *from, int64_t from_stride,
                            bool streaming, tp_dtype dtype)
{
    for (int64_t row = 0; row < to.rows; row++, from += from_stride) {
        tp_v_sink sink = {.data = (char *)to.data + row * to.row_stride * tp_dtype_size(dtype),
                          .dtype = dtype,
                          .streaming = streaming};
        TP_V_FOR_OUTPUT(at, sink, to.columns, tp_v_store(sink, at, load(from, at)););
    }
}

static void unpack(const tp_matrix *to, const float *from, int64_t from_stride, bool streaming)
{
    if (to->dtype == TP_FLOAT32)
        unpack_typed(*to, from, from_stride, streaming, TP_FLOAT32);
    else if (to->dtype == TP_FLOAT16)
        unpack_typed(*to, from, from_stride, streaming, TP_FLOAT16);
    else
        unpack_typed(*to, from, from_stride, streaming, TP_BFLOAT16);
}

TP_INLINE void accumulate(tp_v sums[STRIP_ROWS][PANEL_VECTORS], const float *a, int64_t a_stride,
                          const float *b, int rows, int vectors)
{
    tp_v row_of_b[PANEL_VECTORS];
#pragma GCC unroll 4
    for (int j = 0; j < vectors; j++)
        row_of_b[j] = load(b, whole(j * TP_V_LANES));
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
        tp_v factor = tp_v_const(a[i * a_stride]);
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++)
            sums[i][j] = tp_v_fma(factor, row_of_b[j], sums[i][j]);
    }
}

/* The register tile at (top, left); `rows` and `vectors` are constants wherever it is inlined. */
TP_INLINE void microkernel(const tp_gemm_step *step, int64_t top, int64_t left, int rows,
                           int vectors)
{
    const int64_t depth = step->k, a_stride = step->a_stride, c_stride = step->c_stride;
    const float *a = step->a + top * a_stride, *b = step->b + left * depth;
    float *c = step->c + top * c_stride + left;
    tp_v sums[STRIP_ROWS][PANEL_VECTORS];
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++) {
            sums[i][j] = tp_v_const(0);
            if (j * sizeof(tp_v) % TP_LINE_BYTES == 0)
                __builtin_prefetch(c + i * c_stride + j * TP_V_LANES, 1, 3);
        }
    /* A line of each row of a at a time. The first panel fetches the next strip's. */
    const int64_t per_line = TP_LINE_BYTES / sizeof(float);
    const float *end = a + depth;
    while (left == 0 && end - a >= per_line) {
#pragma GCC unroll 6
        for (int i = 0; i < rows; i++)
            __builtin_prefetch(tp_address(a, (rows + i) * a_stride * 4), 0, 2);
#pragma GCC unroll 2
        for (int64_t k = 0; k < per_line; k++, a++, b += PANEL_COLUMNS)
            accumulate(sums, a, a_stride, b, rows, vectors);
    }
#pragma GCC unroll 2
    for (; a < end; a++, b += PANEL_COLUMNS)
        accumulate(sums, a, a_stride, b, rows, vectors);
    const int64_t columns = step->n - left, addend_stride = step->addend_stride;
    const float *addend = step->addend ? step->addend + top * addend_stride + left : NULL;
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++) {
            tp_at at = j + 1 < vectors ? whole(j * TP_V_LANES) : up_to(j * TP_V_LANES, columns);
            tp_v sum = sums[i][j];
            store(c + i * c_stride, at, addend ? sum + load(addend + i * addend_stride, at) : sum);
        }
}

typedef void (*sized_microkernel)(const tp_gemm_step *step, int64_t top, int64_t left);

#define DEFINE_SIZE(rows, vectors)                                                                 \
    static void microkernel_##rows##x##vectors(const tp_gemm_step *step, int64_t top,              \
                                               int64_t left)                                       \
    {                                                                                              \
        microkernel(step, top, left, rows, vectors);                                               \
    }
#define NAME_SIZE(rows, vectors) microkernel_##rows##x##vectors,
#define EACH_HEIGHT(X, vectors)                                                                    \
    X(1, vectors) X(2, vectors) X(3, vectors) X(4, vectors) X(5, vectors) X(6, vectors)
#if TP_V_REGISTERS == 32
#define EACH_SIZE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2) EACH_HEIGHT(X, 3) EACH_HEIGHT(X, 4)
#else
#define EACH_SIZE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2)
#endif

EACH_SIZE(DEFINE_SIZE)
static const sized_microkernel microkernels[] = {EACH_SIZE(NAME_SIZE)};

/* Walks a matrix's cache lines in the order of memory, a share at a time. */
typedef struct {
    const char *run;
    int64_t runs_left, run_bytes, run_stride, offset, lines_per_share;
} fetcher;

static fetcher fetcher_of(const tp_matrix *matrix, int64_t shares)
{
    bool by_rows = matrix->column_stride == 1;
    int64_t size = tp_dtype_size(matrix->dtype);
    fetcher f = {.run = matrix->data,
                 .runs_left = by_rows ? matrix->rows : matrix->columns,
                 .run_bytes = (by_rows ? matrix->columns : matrix->rows) * size,
                 .run_stride = (by_rows ? matrix->row_stride : matrix->column_stride) * size};
    f.lines_per_share = tp_ceil_div(f.runs_left * tp_ceil_div(f.run_bytes, TP_LINE_BYTES), shares);
    return f;
}

TP_INLINE void fetch_share(fetcher *f)
{
    for (int64_t line = 0; line < f->lines_per_share && f->runs_left > 0; line++) {
        __builtin_prefetch(f->run + f->offset, 0, 2);
        f->offset += TP_LINE_BYTES;
        if (f->offset >= f->run_bytes) {
            f->offset = 0;
            f->run = tp_address(f->run, f->run_stride);
            f->runs_left--;
        }
    }
}

/* A strip of a stays in L1 while the panels of b stream past it from L2. */
static void multiply(const tp_gemm_step *step)
{
    const int64_t m = step->m, n = step->n;
    fetcher ahead =
        fetcher_of(&step->ahead, tp_ceil_div(m, STRIP_ROWS) * tp_ceil_div(n, PANEL_COLUMNS));
    for (int64_t top = 0, rows; top < m; top += rows) {
        /* Two middling strips beat a full one and a sliver, which cannot keep the FMA units fed. */
        int64_t left_over = m - top;
        rows = left_over <= STRIP_ROWS      ? left_over
               : left_over < 2 * STRIP_ROWS ? (left_over + 1) / 2
                                            : STRIP_ROWS;
        for (int64_t left = 0; left < n; left += PANEL_COLUMNS) {
            int64_t vectors = tp_min(PANEL_VECTORS, tp_ceil_div(n - left, TP_V_LANES));
            fetch_share(&ahead);
            microkernels[(vectors - 1) * STRIP_ROWS + rows - 1](step, top, left);
        }
    }
}

const tp_gemm_kernel TP_THIS_BUILD(tp_gemm_kernel) = {
    .strip_rows = STRIP_ROWS,
    .panel_columns = PANEL_COLUMNS,
    .pack = pack,
    .multiply = multiply,
    .unpack = unpack,
};
