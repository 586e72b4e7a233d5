#include "tuner/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/random.h"
#include "core/text.h"

void tp_hash_number(uint64_t *hash, uint64_t number)
{
    uint64_t state = *hash ^ number;
    *hash = tp_random_next(&state);
}

void tp_hash_bytes(uint64_t *hash, const void *bytes, size_t count)
{
    /* Independent lanes, since whole tensors come through here. */
    enum { LANES = 4 };
    uint64_t lanes[LANES] = {0}, words[LANES];
    const char *next = bytes;
    size_t left = count;
    for (; left >= sizeof words; left -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
        for (int i = 0; i < LANES; i++)
            tp_hash_number(&lanes[i], words[i]);
    }
    for (int i = 0; i < LANES; i++)
        tp_hash_number(hash, lanes[i]);
    for (size_t i = 0; i < left; i++)
        tp_hash_number(hash, (unsigned char)next[i]);
    tp_hash_number(hash, count);
}

void tp_hash_text(uint64_t *hash, const char *text)
{
    tp_hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 0);
}

static void hash_tensors(uint64_t *hash, const tp_tensor *tensors, int count)
{
    for (const tp_tensor *tensor = tensors; tensor < tensors + count; tensor++) {
        tp_hash_text(hash, tp_dtype_name(tensor->dtype));
        tp_hash_text(hash, tp_layout_name(tensor->layout));
        tp_hash_text(hash, tp_shape_label(tensor).text);
    }
}

void tp_hash_case(uint64_t *hash, const tp_case *c)
{
    const tp_op *op = c->config.op;
    tp_hash_text(hash, op->name);
    hash_tensors(hash, c->inputs, c->input_count);
    hash_tensors(hash, c->outputs, c->output_count);
    for (int i = 0; i < tp_attr_count(op); i++)
        tp_hash_text(hash, tp_attr_label(op->attrs[i].type, &c->config.attrs[i]).text);
}

tp_status tp_hash_file(uint64_t *hash, const char *path, tp_error *err)
{
    char block[1 << 16];
    FILE *in = fopen(path, "rbe");
    while (in && !feof(in) && !ferror(in))
        tp_hash_bytes(hash, block, fread(block, 1, sizeof block, in));
    tp_status status = TP_OK;
    if (!in || ferror(in))
        status = tp_fail(err, TP_ERR_IO, "cannot read '%.300s': %s", path, strerror(errno));
    if (in)
        fclose(in);
    return status;
}

tp_label tp_hash_label(uint64_t hash)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%016" PRIx64, hash);
    return label;
}
