#include "kernels/forms/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"
#include "tileprof/plan.h"

static const char magic[] = "\x93NUMPY";

/* The header limit is numpy.load's own. */
enum { MAGIC_BYTES = sizeof magic - 1, MAX_HEADER_BYTES = 10000, HEADER_ALIGNMENT = 64 };

/* The ml_dtypes package saves bfloat16 as two opaque bytes. */
static const char *const type_codes[TP_DTYPE_COUNT] = {
    [TP_FLOAT32] = "f4", [TP_FLOAT16] = "f2", [TP_BFLOAT16] = "V2",
    [TP_FLOAT64] = "f8", [TP_INT8] = "i1",    [TP_UINT8] = "u1",
    [TP_INT32] = "i4",   [TP_INT64] = "i8",   [TP_BOOL] = "b1",
};

bool tp_npy_take_magic(FILE *in)
{
    char start[MAGIC_BYTES];
    return fread(start, 1, sizeof start, in) == sizeof start &&
           memcmp(start, magic, sizeof start) == 0;
}

static tp_status refuse_damaged(const char *part, tp_error *err)
{
    return tp_fail(err, TP_ERR_INPUT, "its .npy header has no valid %s: write it with numpy.save",
                   part);
}

/* What follows the key in the dictionary; "" when it is not there. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return "";
    found += strlen(key);
    found += strspn(found, "'\" ");
    return *found == ':' ? found + 1 + strspn(found + 1, " ") : "";
}

static tp_status parse_type(const char *text, tp_data_file *file, tp_error *err)
{
    if (*text == '[')
        return tp_fail(err, TP_ERR_INPUT, "it holds records: save the one field that is wanted");
    if (*text != '\'' && *text != '"')
        return refuse_damaged("'descr'", err);
    text++;
    int length = (int)strcspn(text, "'\"");
    size_t order_length = strspn(text, "<>|=");
    tp_label code;
    TP_TEXT_SET(code.text, "%.*s", length - (int)order_length, text + order_length);
    file->big_endian = *text == '>';
    for (tp_dtype dtype = 0; dtype < TP_DTYPE_COUNT; dtype++)
        if (type_codes[dtype] && strcmp(code.text, type_codes[dtype]) == 0) {
            file->holds.dtype = dtype;
            return TP_OK;
        }
    return tp_fail(err, TP_ERR_INPUT,
                   "NumPy's type '%.*s' is not supported: save it with astype('float32')",
                   (int)tp_min(length, 40), text);
}

static tp_status parse_shape(const char *text, tp_tensor *tensor, tp_error *err)
{
    if (*text++ != '(')
        return refuse_damaged("'shape'", err);
    while (*(text += strspn(text, " ")) != ')') {
        char *end;
        int64_t size = strtoll(text, &end, 10);
        if (end == text)
            return refuse_damaged("'shape'", err);
        if (tensor->rank < TP_MAX_RANK)
            tensor->shape[tensor->rank] = size;
        tensor->rank++;
        text = end + strspn(end, "L ,"); /* Python 2 wrote 8L. */
    }
    return tp_tensor_check(tensor, err);
}

static tp_status parse_dictionary(const char *header, tp_data_file *file, tp_error *err)
{
    TP_TRY(parse_type(value_of(header, "descr"), file, err));
    const char *order = value_of(header, "fortran_order");
    file->column_major = strncmp(order, "True", 4) == 0;
    if (!file->column_major && strncmp(order, "False", 5) != 0)
        return refuse_damaged("'fortran_order'", err);
    return parse_shape(value_of(header, "shape"), &file->holds, err);
}

tp_status tp_npy_read_header(FILE *in, tp_data_file *file, tp_error *err)
{
    unsigned char version[2];
    if (fread(version, 1, sizeof version, in) != sizeof version)
        return refuse_damaged("version", err);
    if (version[0] < 1 || version[0] > 3)
        return tp_fail(err, TP_ERR_INPUT, ".npy version %d.%d is not supported: use 1.0 to 3.0",
                       version[0], version[1]);
    uint32_t length = 0;
    char header[MAX_HEADER_BYTES + 1];
    if (fread(&length, version[0] == 1 ? 2 : 4, 1, in) != 1 || length > MAX_HEADER_BYTES ||
        fread(header, 1, length, in) != length)
        return refuse_damaged("length", err);
    header[length] = '\0';
    TP_TRY(parse_dictionary(header, file, err));

    file->data_offset = ftello(in);
    file->data_bytes -= file->data_offset;
    int64_t needed = tp_tensor_bytes(&file->holds);
    if (file->data_bytes != needed)
        return tp_fail(err, TP_ERR_INPUT,
                       "it holds %" PRId64 " bytes of data, but its %s %s takes %" PRId64 ": %s",
                       file->data_bytes, tp_dtype_name(file->holds.dtype),
                       tp_shape_label(&file->holds).text, needed,
                       file->data_bytes < needed ? "it was cut short, so write it again"
                                                 : "save one array to a file");
    return TP_OK;
}

static void write_header(FILE *out, const tp_tensor *tensor, tp_dtype dtype)
{
    char text[512];
    TP_TEXT_SET(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                tp_dtype_size(dtype) == 1 ? '|' : '<', type_codes[dtype]);
    for (int d = 0; d < tensor->rank; d++)
        tp_text_append(text, sizeof text, "%s%" PRId64, d ? ", " : "", tensor->shape[d]);
    tp_text_append(text, sizeof text, "%s), }", tensor->rank == 1 ? "," : "");

    enum { PREFIX_BYTES = MAGIC_BYTES + 4 }; /* With the version and the length. */
    int length =
        (int)tp_round_up(PREFIX_BYTES + (int64_t)strlen(text) + 1, HEADER_ALIGNMENT) - PREFIX_BYTES;
    fprintf(out, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1, text);
}

static void write_widened(FILE *out, const uint16_t *values, int64_t elements)
{
    uint32_t wide[4096];
    for (int64_t first = 0; first < elements; first += TP_COUNT(wide)) {
        int64_t count = tp_min(TP_COUNT(wide), elements - first);
        for (int64_t i = 0; i < count; i++)
            wide[i] = (uint32_t)values[first + i] << 16;
        fwrite(wide, sizeof wide[0], (size_t)count, out);
    }
}

/* tp_file_replace finds write errors on the stream. */
static tp_status write_npy(FILE *out, const void *context, __attribute__((unused)) tp_error *err)
{
    const tp_tensor *tensor = context;
    bool widens = tensor->dtype == TP_BFLOAT16;
    write_header(out, tensor, widens ? TP_FLOAT32 : tensor->dtype);
    if (widens)
        write_widened(out, tensor->data, tp_tensor_elements(tensor));
    else if (tp_tensor_bytes(tensor) > 0)
        fwrite(tensor->data, 1, (size_t)tp_tensor_bytes(tensor), out);
    return TP_OK;
}

tp_status tp_npy_save(const char *path, const tp_tensor *tensor, tp_error *err)
{
    return tp_file_replace(path, write_npy, tensor, err);
}
