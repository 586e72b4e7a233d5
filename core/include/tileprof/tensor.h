/* Tensors: dense, row-major, in memory that the caller owns. */
#ifndef TILEPROF_TENSOR_H
#define TILEPROF_TENSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "tileprof/status.h"

TP_BEGIN_API

enum { TP_MAX_RANK = 8 };

typedef enum {
    TP_UNDEFINED, /* Marks an optional tensor as absent. */
    TP_FLOAT32,
    TP_FLOAT16,
    TP_BFLOAT16,
    TP_FLOAT64,
    TP_INT8,
    TP_UINT8,
    TP_INT32,
    TP_INT64,
    TP_BOOL,
    TP_DTYPE_COUNT
} tp_dtype;

typedef enum {
    TP_ND,
    TP_NCHW,
    TP_NHWC,
    TP_HWCN,
    TP_NC1HWC0,
    TP_FRACTAL_NZ,
    TP_FRACTAL_Z,
    TP_LAYOUT_COUNT
} tp_layout;

typedef struct {
    void *data; /* Aligned to the element size. NULL is fine until a plan is run. */
    tp_dtype dtype;
    tp_layout layout;
    int rank;
    int64_t shape[TP_MAX_RANK];
} tp_tensor;

/* TP_TENSOR(buffer, TP_FLOAT32, 64, 1024) */
#define TP_TENSOR(memory, type, ...)                                                               \
    ((tp_tensor){.data = (memory),                                                                 \
                 .dtype = (type),                                                                  \
                 .rank = (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)),                \
                 .shape = {__VA_ARGS__}})

static inline int64_t tp_dtype_size(tp_dtype dtype)
{
    switch (dtype) {
    case TP_FLOAT64:
    case TP_INT64:
        return 8;
    case TP_FLOAT32:
    case TP_INT32:
        return 4;
    case TP_FLOAT16:
    case TP_BFLOAT16:
        return 2;
    case TP_INT8:
    case TP_UINT8:
    case TP_BOOL:
        return 1;
    default:
        return 0;
    }
}

const char *tp_dtype_name(tp_dtype dtype);
const char *tp_layout_name(tp_layout layout);

/* Both take any letter case and the common spellings (fp16, half, DT_FLOAT16, FORMAT_ND). */
tp_status tp_dtype_parse(const char *text, tp_dtype *dtype, tp_error *err);
tp_status tp_layout_parse(const char *text, tp_layout *layout, tp_error *err);

/* Refuses a rank, dimension or size in bytes that cannot be. The functions below assume it. */
tp_status tp_tensor_check(const tp_tensor *tensor, tp_error *err);

/* The product of dimensions `first` up to, but without, `end`. */
int64_t tp_tensor_extent(const tp_tensor *tensor, int first, int end);
int64_t tp_tensor_elements(const tp_tensor *tensor); /* 0 for an absent tensor. */
int64_t tp_tensor_bytes(const tp_tensor *tensor);
bool tp_tensor_same_shape(const tp_tensor *a, const tp_tensor *b);

/* One element by its row-major index. Setting rounds to nearest, ties to even. */
double tp_tensor_get(const tp_tensor *tensor, int64_t index);
void tp_tensor_set(const tp_tensor *tensor, int64_t index, double value);

/* The gap between neighbouring values of the type at this magnitude; 0 for integer types. */
double tp_dtype_ulp(tp_dtype dtype, double value);

/* `value` as the type would hold it. */
double tp_dtype_round(tp_dtype dtype, double value);

/* A short text, returned by value so that it can be used inside a printf call. */
typedef struct {
    char text[192];
} tp_label;

/* "64x1024", or "scalar" for rank 0. */
tp_label tp_shape_label(const tp_tensor *tensor);

TP_END_API

#endif
