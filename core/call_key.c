#include "core/call_key.h"

#include <string.h>
#include <strings.h>

enum { WORD_BYTES = sizeof(uint64_t), NAME_WORDS = 1 + TP_CALL_NAME_BYTES / WORD_BYTES };

_Static_assert(2 * NAME_WORDS + 9 + TP_PARAM_COUNT +
                       (TP_MAX_INPUTS + TP_MAX_OUTPUTS) * (3 + TP_MAX_RANK) +
                       TP_MAX_ATTRS * (NAME_WORDS + 3 + TP_MAX_ATTR_INTS) <=
                   TP_KEY_WORDS,
               "a key has room for the largest case");

static void put(tp_key *key, int64_t value)
{
    key->words[key->count++] = (uint64_t)value;
}

static void put_list(tp_key *key, const int64_t *values, int64_t count)
{
    put(key, count);
    for (int i = 0; i < count; i++)
        put(key, values[i]);
}

static void put_name(tp_key *key, const char *name)
{
    int64_t words[NAME_WORDS - 1] = {0};
    size_t length = strnlen(name, TP_CALL_NAME_BYTES - 1);
    memcpy(words, name, length);
    put_list(key, words, tp_ceil_div((int64_t)length, WORD_BYTES));
}

static void put_tensors(tp_key *key, const tp_tensor *tensors, int count)
{
    put(key, count);
    for (const tp_tensor *t = tensors; t < tensors + count; t++) {
        put(key, t->dtype);
        if (t->dtype == TP_UNDEFINED)
            continue;
        put(key, t->layout);
        put_list(key, t->shape, t->rank);
    }
}

static void put_attr(tp_key *key, const tp_attr_spec *spec, const tp_attr *attr)
{
    put_name(key, spec->name);
    put(key, spec->type);
    put(key, attr->given);
    if (spec->type == TP_ATTR_FLOAT)
        memcpy(&key->words[key->count++], &attr->real, WORD_BYTES);
    else
        put_list(key, attr->ints,
                 spec->type == TP_ATTR_INTS ? tp_min(attr->count, TP_MAX_ATTR_INTS) : 1);
}

static bool is_built_in(const tp_op *op)
{
    int index = 0;
    while (tp_op_at(index) && tp_op_at(index) != op)
        index++;
    return tp_op_at(index);
}

void tp_call_key_of_plan(tp_key *key, const tp_plan *plan)
{
    const tp_case *c = &plan->of;
    const tp_op *op = c->config.op;
    key->count = 0;
    put_name(key, op->name);
    put_name(key, is_built_in(op) ? TP_VERSION : "");
    put(key, plan->isa);
    put(key, plan->threads);
    put(key, plan->origin);
    put(key, plan->streaming);
    put(key, plan->tile_count);
    put(key, plan->local_bytes);
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        put(key, plan->tiling.value[p]);
    put_tensors(key, c->inputs, c->input_count);
    put_tensors(key, c->outputs, c->output_count);
    put(key, tp_attr_count(op));
    for (int i = 0; op->attrs[i].name; i++)
        put_attr(key, &op->attrs[i], &c->config.attrs[i]);
}

typedef struct {
    const tp_key *key;
    int next;
    bool damaged;
} reader;

static int64_t take(reader *r, int64_t lowest, int64_t highest)
{
    r->damaged |= r->next == r->key->count;
    int64_t value = r->damaged ? lowest : (int64_t)r->key->words[r->next++];
    r->damaged |= value < lowest || value > highest;
    return r->damaged ? lowest : value;
}

static int take_list(reader *r, int64_t *values, int most)
{
    int count = (int)take(r, 0, most);
    for (int i = 0; i < count; i++)
        values[i] = take(r, INT64_MIN, INT64_MAX);
    return count;
}

static const char *take_name(reader *r, char name[TP_CALL_NAME_BYTES])
{
    int64_t words[NAME_WORDS - 1] = {0};
    take_list(r, words, NAME_WORDS - 1);
    memcpy(name, words, TP_CALL_NAME_BYTES - 1);
    return name;
}

static int take_tensors(reader *r, tp_tensor *tensors, int most)
{
    int count = (int)take(r, 0, most);
    for (tp_tensor *t = tensors; t < tensors + count; t++) {
        t->dtype = (tp_dtype)take(r, 0, TP_DTYPE_COUNT - 1);
        if (t->dtype == TP_UNDEFINED)
            continue;
        t->layout = (tp_layout)take(r, 0, TP_LAYOUT_COUNT - 1);
        t->rank = take_list(r, t->shape, TP_MAX_RANK);
        r->damaged |= tp_tensor_check(t, NULL) != TP_OK;
    }
    return count;
}

static void take_attr(reader *r, char *name, tp_attr_spec *spec, tp_attr *attr)
{
    spec->name = take_name(r, name);
    spec->type = (tp_attr_type)take(r, 0, TP_ATTR_INTS);
    attr->given = take(r, 0, 1);
    if (spec->type == TP_ATTR_FLOAT)
        memcpy(&attr->real, &(int64_t){take(r, INT64_MIN, INT64_MAX)}, WORD_BYTES);
    else
        attr->count = take_list(r, attr->ints, TP_MAX_ATTR_INTS);
}

bool tp_call_key_read(const tp_key *key, tp_described_call *call)
{
    reader r = {.key = key};
    tp_plan *plan = &call->plan;
    tp_case *c = &plan->of;
    *call = (tp_described_call){.plan.of.config.op = &call->op};
    call->op.name = take_name(&r, call->names[0]);
    take_name(&r, call->library);
    plan->isa = (tp_isa)take(&r, TP_ISA_BASELINE, TP_ISA_RECORD - 1);
    plan->threads = (int)take(&r, 1, INT32_MAX);
    plan->origin = (tp_origin)take(&r, 0, TP_ORIGIN_BORROWED);
    plan->streaming = take(&r, 0, 1);
    plan->tile_count = take(&r, 0, INT64_MAX);
    plan->local_bytes = take(&r, 0, INT64_MAX);
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        int64_t value = plan->tiling.value[p] = take(&r, TP_AUTO, INT64_MAX);
        r.damaged |= value != TP_AUTO && tp_param_check(p, value, NULL) != TP_OK;
    }
    c->input_count = take_tensors(&r, c->inputs, TP_MAX_INPUTS);
    c->output_count = take_tensors(&r, c->outputs, TP_MAX_OUTPUTS);
    for (int i = 0, count = (int)take(&r, 0, TP_MAX_ATTRS); i < count; i++)
        take_attr(&r, call->names[1 + i], &call->op.attrs[i], &c->config.attrs[i]);
    return !r.damaged && r.next == key->count && call->op.name[0];
}

static const char separators[] = "|, ";

/* The pattern ends at a separator. Taking each piece at its first fit is enough, as any text may
 * follow the last. */
static bool starts_as(const char *name, const char *pattern)
{
    for (bool anywhere = false;; anywhere = true, pattern++) {
        size_t length =
            tp_min((int64_t)strcspn(pattern, separators), (int64_t)strcspn(pattern, "*"));
        while (strncasecmp(name, pattern, length) != 0)
            if (!anywhere || !*name++)
                return false;
        name += length;
        pattern += length;
        if (*pattern != '*')
            return true;
    }
}

bool tp_op_matches(const tp_op *op, const char *patterns)
{
    for (const char *p = patterns; *(p += strspn(p, separators)); p += strcspn(p, separators))
        if (starts_as(op->name, p) || (op->alias && starts_as(op->alias, p)))
            return true;
    return false;
}
