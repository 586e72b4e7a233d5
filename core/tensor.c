#include "tileprof/tensor.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"

/* Far beyond any memory, and low enough that sums of sizes cannot overflow. */
#define MAX_TENSOR_BYTES (INT64_C(1) << 56)

static const char *const layout_names[TP_LAYOUT_COUNT] = {
    [TP_ND] = "ND",
    [TP_NCHW] = "NCHW",
    [TP_NHWC] = "NHWC",
    [TP_HWCN] = "HWCN",
    [TP_NC1HWC0] = "NC1HWC0",
    [TP_FRACTAL_NZ] = "FRACTAL_NZ",
    [TP_FRACTAL_Z] = "FRACTAL_Z",
};

const char *tp_layout_name(tp_layout layout)
{
    return (unsigned)layout < TP_LAYOUT_COUNT ? layout_names[layout] : "invalid";
}

tp_status tp_layout_parse(const char *text, tp_layout *layout, tp_error *err)
{
    const char *bare = strncasecmp(text, "FORMAT_", 7) == 0 ? text + 7 : text;
    int index = tp_name_index(bare, layout_names, TP_LAYOUT_COUNT);
    if (index < 0) {
        tp_error_unknown(err, "layout", text, layout_names, TP_LAYOUT_COUNT);
        return TP_ERR_INPUT;
    }
    *layout = (tp_layout)index;
    return TP_OK;
}

tp_status tp_tensor_check(const tp_tensor *tensor, tp_error *err)
{
    if ((unsigned)tensor->dtype >= TP_DTYPE_COUNT || (unsigned)tensor->layout >= TP_LAYOUT_COUNT)
        return tp_fail(err, TP_ERR_INPUT, "type %d or layout %d does not exist: use a TP_ constant",
                       (int)tensor->dtype, (int)tensor->layout);
    if (tensor->rank < 0 || tensor->rank > TP_MAX_RANK)
        return tp_fail(err, TP_ERR_LIMIT,
                       "rank %d is outside the limit of 0 to %d: merge dimensions", tensor->rank,
                       TP_MAX_RANK);
    /* A 0 counts as 1, so that no partial product of an empty tensor's shape overflows either. */
    int64_t bytes = tp_dtype_size(tensor->dtype);
    for (int d = 0; d < tensor->rank; d++) {
        int64_t size = tensor->shape[d];
        if (size < 0)
            return tp_fail(err, TP_ERR_INPUT,
                           "dimension %d of shape %s is %" PRId64 ": give a size of 0 or more", d,
                           tp_shape_label(tensor).text, size);
        if (__builtin_mul_overflow(bytes, size ? size : 1, &bytes) || bytes > MAX_TENSOR_BYTES)
            return tp_fail(err, TP_ERR_LIMIT,
                           "shape %s is past the limit of 2^56 bytes a tensor: use a smaller one",
                           tp_shape_label(tensor).text);
    }
    return TP_OK;
}

int64_t tp_tensor_extent(const tp_tensor *tensor, int first, int end)
{
    int64_t extent = 1;
    for (int d = first; d < end; d++)
        extent *= tensor->shape[d];
    return extent;
}

int64_t tp_tensor_elements(const tp_tensor *tensor)
{
    return tensor->dtype == TP_UNDEFINED ? 0 : tp_tensor_extent(tensor, 0, tensor->rank);
}

int64_t tp_tensor_bytes(const tp_tensor *tensor)
{
    return tp_tensor_elements(tensor) * tp_dtype_size(tensor->dtype);
}

bool tp_tensor_same_shape(const tp_tensor *a, const tp_tensor *b)
{
    return a->rank == b->rank &&
           memcmp(a->shape, b->shape, (size_t)a->rank * sizeof a->shape[0]) == 0;
}

tp_label tp_shape_label(const tp_tensor *tensor)
{
    tp_label label = {"scalar"};
    if (tensor->rank > 0)
        label.text[0] = '\0';
    for (int d = 0; d < tensor->rank; d++)
        tp_text_append(label.text, sizeof label.text, "%s%" PRId64, d ? "x" : "", tensor->shape[d]);
    return label;
}
