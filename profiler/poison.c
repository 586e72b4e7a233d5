#include "profiler/poison.h"

#include <string.h>

#include "profiler/workload.h"

enum { GUARD_BYTE = 0xa5 };

/* Four bytes of each. Poison is a signalling NaN, which arithmetic never gives, so it cannot be
 * taken for a NaN that came from the inputs. */
static const struct {
    uint32_t poison, exponents, exponent_units, signs;
} patterns[TP_DTYPE_COUNT] = {
    [TP_FLOAT32] = {0x7fa5a5a5, 0x7f800000, 0x00800000, 0x80000000},
    [TP_FLOAT16] = {0x7da57da5, 0x7c007c00, 0x04000400, 0x80008000},
    [TP_BFLOAT16] = {0x7fa57fa5, 0x7f807f80, 0x00800080, 0x80008000},
};

void tp_poison_fill(const tp_tensor *output)
{
    enum { CHUNK_BYTES = 4096 };
    char *data = output->data;
    int64_t bytes = tp_tensor_bytes(output);
    uint32_t chunk[CHUNK_BYTES / 4];
    for (int i = 0; i < CHUNK_BYTES / 4; i++)
        chunk[i] = patterns[output->dtype].poison;
    for (int64_t done = 0; done < bytes; done += CHUNK_BYTES)
        memcpy(data + done, chunk, (size_t)tp_min(CHUNK_BYTES, bytes - done));
    memset(data - TP_GUARD_BYTES, GUARD_BYTE, TP_GUARD_BYTES);
    memset(data + bytes, GUARD_BYTE, TP_GUARD_BYTES);
}

static uint32_t bits_at(const tp_tensor *output, int64_t index)
{
    return output->dtype == TP_FLOAT32 ? ((const uint32_t *)output->data)[index]
                                       : ((const uint16_t *)output->data)[index];
}

bool tp_poison_at(const tp_tensor *output, int64_t index)
{
    return bits_at(output, index) ==
           patterns[output->dtype].poison >> (output->dtype == TP_FLOAT32 ? 0 : 16);
}

bool tp_poison_find_overrun(const tp_tensor *output, int64_t *offset)
{
    const unsigned char *data = output->data;
    int64_t bytes = tp_tensor_bytes(output);
    for (int64_t distance = 0; distance < TP_GUARD_BYTES; distance++) {
        *offset = data[bytes + distance] != GUARD_BYTE ? bytes + distance : -1 - distance;
        if (data[*offset] != GUARD_BYTE)
            return true;
    }
    return false;
}

/* Adding one to an exponent of all ones carries into the place of the sign. */
static uint32_t carries(tp_dtype dtype, uint32_t bits)
{
    return (bits & patterns[dtype].exponents) + patterns[dtype].exponent_units;
}

int64_t tp_poison_next_suspect(const tp_tensor *output, int64_t from)
{
    enum { CHUNK_WORDS = 64 };
    const tp_dtype dtype = output->dtype;
    const int64_t count = tp_tensor_elements(output);
    if (!patterns[dtype].signs)
        return count;
    const int64_t size = dtype == TP_FLOAT32 ? 4 : 2, chunk_elements = CHUNK_WORDS * 4 / size;
    for (int64_t i = from; i < count; i++) {
        for (; i % chunk_elements == 0 && i + chunk_elements < count; i += chunk_elements) {
            uint32_t words[CHUNK_WORDS], any = 0;
            memcpy(words, (const char *)output->data + i * size, sizeof words);
            for (int w = 0; w < CHUNK_WORDS; w++)
                any |= carries(dtype, words[w]);
            if (any & patterns[dtype].signs)
                break;
        }
        if (carries(dtype, bits_at(output, i)) & patterns[dtype].signs)
            return i;
    }
    return count;
}
