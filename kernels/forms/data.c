#include "kernels/forms/data.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/text.h"
#include "kernels/forms/npy.h"
#include "tileprof/plan.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "data is read and written as it lies");

bool tp_path_ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(path + length - ending_length, ending) == 0;
}

static tp_status fail_to_read(const char *path, const char *cause, tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", path, cause);
}

static tp_status read_header(FILE *in, tp_data_file *file, tp_error *err)
{
    /* The content decides, or a .npy file saved as .bin would have its header taken for data. */
    if (tp_npy_take_magic(in))
        return tp_npy_read_header(in, file, err);
    if (tp_path_ends_with(file->path, ".npz"))
        return tp_fail(err, TP_ERR_INPUT, "it is an archive: write each array with numpy.save");
    if (tp_path_ends_with(file->path, ".npy"))
        return tp_fail(err, TP_ERR_INPUT,
                       "it has no .npy header: write it with numpy.save, or end its name in .bin "
                       "if it is raw data");
    if (!tp_path_ends_with(file->path, ".bin"))
        return tp_fail(err, TP_ERR_INPUT,
                       "it is not a data file: give a .npy file, or raw data with a name that "
                       "ends in .bin");
    file->is_raw = true;
    return TP_OK;
}

/* On success the caller closes `*in`. */
static tp_status open_data(const char *path, tp_data_file *file, FILE **in, tp_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return fail_to_read(path, strerror(errno), err);
    /* A file is read once to check it and again for each case, which a pipe does not allow. */
    if (!S_ISREG(info.st_mode))
        return fail_to_read(path, "it is not a regular file; give a .npy or .bin file", err);
    *in = fopen(path, "rbe");
    if (!*in)
        return fail_to_read(path, strerror(errno), err);
    *file = (tp_data_file){.path = path, .data_bytes = info.st_size};
    tp_status status = read_header(*in, file, err);
    if (status != TP_OK) {
        tp_error_prefix(err, "'%.200s'", path);
        fclose(*in);
    }
    return status;
}

tp_status tp_data_inspect(const char *path, tp_data_file *file, tp_error *err)
{
    FILE *in;
    TP_TRY(open_data(path, file, &in, err));
    fclose(in);
    return TP_OK;
}

static bool is_float(tp_dtype dtype)
{
    return tp_dtype_ulp(dtype, 1) > 0;
}

static tp_status check_raw_size(const tp_data_file *file, const tp_tensor *tensor, tp_error *err)
{
    if (file->data_bytes == tp_tensor_bytes(tensor))
        return TP_OK;
    int64_t elements = tp_tensor_elements(tensor);
    const char *remedy = file->data_bytes == 2 * elements   ? "its size suits float16 or bfloat16"
                         : file->data_bytes == 4 * elements ? "its size suits float32"
                         : file->data_bytes == 8 * elements
                             ? "its size suits float64; write it as float32"
                             : "correct the shape or the type";
    return tp_fail(err, TP_ERR_INPUT,
                   "'%.200s' holds %" PRId64 " bytes, but %s %s takes %" PRId64 ": %s", file->path,
                   file->data_bytes, tp_dtype_name(tensor->dtype), tp_shape_label(tensor).text,
                   tp_tensor_bytes(tensor), remedy);
}

tp_status tp_data_check(const tp_data_file *file, const tp_tensor *tensor, tp_error *err)
{
    if (file->is_raw)
        return check_raw_size(file, tensor, err);
    const tp_tensor *holds = &file->holds;
    if (!tp_tensor_same_shape(holds, tensor))
        return tp_fail(err, TP_ERR_INPUT, "'%.200s' has shape %s, not %s: make the two agree",
                       file->path, tp_shape_label(holds).text, tp_shape_label(tensor).text);
    if (holds->dtype != tensor->dtype && !(is_float(holds->dtype) && is_float(tensor->dtype)))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.200s' holds %s, not %s, and only float types are converted: change it "
                       "with astype()",
                       file->path, tp_dtype_name(holds->dtype), tp_dtype_name(tensor->dtype));
    return TP_OK;
}

static tp_status read_exactly(FILE *in, const char *path, void *into, int64_t bytes, tp_error *err)
{
    if (bytes == 0 || fread(into, 1, (size_t)bytes, in) == (size_t)bytes)
        return TP_OK;
    return fail_to_read(path, ferror(in) ? strerror(errno) : "it got shorter while being read",
                        err);
}

static void reverse_each(unsigned char *bytes, int64_t count, int64_t size)
{
    for (unsigned char *element = bytes; count-- > 0; element += size)
        for (int64_t low = 0, high = size - 1; low < high; low++, high--) {
            unsigned char kept = element[low];
            element[low] = element[high];
            element[high] = kept;
        }
}

/* The row-major index of the element at `position` in column-major order. */
static int64_t row_major_index(const tp_tensor *tensor, int64_t position)
{
    int64_t index = 0;
    for (int d = 0; d < tensor->rank; d++) {
        index = index * tensor->shape[d] + position % tensor->shape[d];
        position /= tensor->shape[d];
    }
    return index;
}

/* For a file whose type, byte order or element order is not the tensor's. */
static tp_status read_by_element(FILE *in, const tp_data_file *file, const tp_tensor *tensor,
                                 int64_t *overflows, tp_error *err)
{
    enum { CHUNK_ELEMENTS = 4096 };
    _Alignas(double) unsigned char bytes[CHUNK_ELEMENTS * sizeof(double)] = {0};
    const tp_tensor chunk = TP_TENSOR(bytes, file->holds.dtype, CHUNK_ELEMENTS);
    int64_t size = tp_dtype_size(chunk.dtype), elements = tp_tensor_elements(tensor);
    for (int64_t first = 0; first < elements; first += CHUNK_ELEMENTS) {
        int64_t count = tp_min(CHUNK_ELEMENTS, elements - first);
        TP_TRY(read_exactly(in, file->path, bytes, count * size, err));
        if (file->big_endian)
            reverse_each(bytes, count, size);
        for (int64_t i = 0; i < count; i++) {
            int64_t index = file->column_major ? row_major_index(tensor, first + i) : first + i;
            if (chunk.dtype == tensor->dtype) {
                memcpy((char *)tensor->data + index * size, bytes + i * size, (size_t)size);
                continue;
            }
            double value = tp_tensor_get(&chunk, i);
            tp_tensor_set(tensor, index, value);
            *overflows += isfinite(value) && isinf(tp_tensor_get(tensor, index));
        }
    }
    return TP_OK;
}

static tp_status read_values(FILE *in, const tp_data_file *file, const tp_tensor *tensor,
                             tp_notifier note, tp_error *err)
{
    TP_TRY(tp_data_check(file, tensor, err));
    if (fseeko(in, file->data_offset, SEEK_SET) != 0)
        return fail_to_read(file->path, strerror(errno), err);
    bool converts = !file->is_raw && file->holds.dtype != tensor->dtype;
    if (!converts && !file->big_endian && !file->column_major)
        return read_exactly(in, file->path, tensor->data, file->data_bytes, err);
    int64_t overflows = 0;
    TP_TRY(read_by_element(in, file, tensor, &overflows, err));
    if (converts)
        note("converted '%s' from %s to %s", file->path, tp_dtype_name(file->holds.dtype),
             tp_dtype_name(tensor->dtype));
    if (overflows > 0)
        note("%" PRId64 " of its values became infinite, being too large for %s", overflows,
             tp_dtype_name(tensor->dtype));
    return TP_OK;
}

tp_status tp_data_read(const char *path, const tp_tensor *tensor, tp_notifier note, tp_error *err)
{
    tp_data_file file;
    FILE *in;
    TP_TRY(open_data(path, &file, &in, err));
    tp_status status = read_values(in, &file, tensor, note, err);
    fclose(in);
    return status;
}
