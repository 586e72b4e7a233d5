/* Shapes and whole-number attributes are JSON strings, because cJSON keeps numbers as doubles. */
#include "core/store_key.h"

#include <float.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/machine.h"
#include "core/text.h"

static const char builtin_kernel[] = "builtin", cpu_target[] = "cpu";

enum { KEY_MEMBERS = 9 }; /* As many as tp_store_key_json writes. */

static void clear(tp_store_key *key)
{
    key->length = 0;
    key->text[0] = '\0';
}

static void add_text(tp_store_key *key, const char *text)
{
    size_t length = strnlen(text, sizeof key->text - 1 - key->length);
    memcpy(key->text + key->length, text, length);
    key->length += length;
    key->text[key->length] = '\0';
}

static void add_ints(tp_store_key *key, const int64_t *values, int count, char separator)
{
    for (int i = 0; i < count; i++) {
        char digits[24], *first = digits + sizeof digits;
        uint64_t rest = values[i] < 0 ? -(uint64_t)values[i] : (uint64_t)values[i];
        *--first = '\0';
        do
            *--first = (char)('0' + rest % 10);
        while (rest /= 10);
        if (values[i] < 0)
            *--first = '-';
        if (i > 0)
            *--first = separator;
        add_text(key, first);
    }
}

/* Kernels see attributes as float32, so 1e-5 and 1e-5f are one case. */
static void add_float(tp_store_key *key, double value)
{
    union {
        float real;
        uint32_t bits;
    } rounded = {.real = (float)value};
    add_text(key, "#");
    add_ints(key, &(int64_t){rounded.bits}, 1, 0);
}

static void add_tensor(tp_store_key *key, const tp_tensor *tensor)
{
    if (tensor->dtype == TP_UNDEFINED) {
        add_text(key, "absent");
        return;
    }
    add_text(key, tp_dtype_name(tensor->dtype));
    add_text(key, " ");
    add_text(key, tp_layout_name(tensor->layout));
    add_text(key, tensor->rank ? " " : " scalar");
    add_ints(key, tensor->shape, tensor->rank, 'x');
}

/* Leaving a tensor off the end and marking it absent are one case. */
static int count_to_last_present(const tp_tensor *tensors, int count)
{
    while (count > 0 && tensors[count - 1].dtype == TP_UNDEFINED)
        count--;
    return count;
}

static void add_tensors(tp_store_key *key, const tp_tensor *tensors, int count)
{
    add_text(key, "\n");
    for (int i = 0, end = count_to_last_present(tensors, count); i < end; i++) {
        add_tensor(key, &tensors[i]);
        add_text(key, "\t");
    }
}

/* Optional outputs are by-products, and a caller who leaves them off still wants the tuning. */
static int keyed_outputs(const tp_case *c)
{
    int count = c->output_count;
    while (count > 0 && c->config.op->outputs[count - 1].optional)
        count--;
    return count;
}

static void add_whole_attr(tp_store_key *key, const tp_case *c, int index)
{
    const tp_attr_spec *spec = &c->config.op->attrs[index];
    tp_attr attr = c->config.attrs[index];
    int count = spec->type == TP_ATTR_INT ? 1 : attr.count;
    for (int i = 0; spec->names_axes && i < count; i++)
        attr.ints[i] += attr.ints[i] < 0 ? c->inputs[0].rank : 0;
    add_ints(key, attr.ints, count, ',');
}

/* Attributes go by name, because tools reorder the members of a JSON object. */
static void order_by_name(const char *const *names, int count, int *order)
{
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place > 0 && strcmp(names[order[place - 1]], names[i]) > 0; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

static void add_name(tp_store_key *key, const char *name)
{
    add_text(key, "\n");
    add_text(key, name);
    add_text(key, "=");
}

void tp_store_key_of_plan(tp_store_key *key, const tp_plan *plan)
{
    const tp_case *c = &plan->of;
    const tp_op *op = c->config.op;
    clear(key);
    add_text(key, op->name);
    add_tensors(key, c->inputs, c->input_count);
    add_tensors(key, c->outputs, keyed_outputs(c));
    add_name(key, tp_isa_name(plan->isa));
    add_ints(key, &(int64_t){plan->threads}, 1, 0);

    const char *names[TP_MAX_ATTRS] = {0};
    int order[TP_MAX_ATTRS], count = tp_attr_count(op);
    for (int i = 0; i < count; i++)
        names[i] = op->attrs[i].name;
    order_by_name(names, count, order);
    for (int i = 0; i < count; i++) {
        const tp_attr *attr = &c->config.attrs[order[i]];
        tp_attr_type type = op->attrs[order[i]].type;
        add_name(key, names[order[i]]);
        if (type == TP_ATTR_FLOAT)
            add_float(key, attr->real);
        else if (type == TP_ATTR_BOOL)
            add_text(key, attr->ints[0] ? "true" : "false");
        else
            add_whole_attr(key, c, order[i]);
    }
}

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static bool add_json_tensors(tp_store_key *key, const cJSON *tensors)
{
    const cJSON *tensor;
    add_text(key, "\n");
    cJSON_ArrayForEach (tensor, tensors) {
        if (!cJSON_IsString(tensor))
            return false;
        add_text(key, tensor->valuestring);
        add_text(key, "\t");
    }
    return cJSON_IsArray(tensors);
}

static bool add_json_attrs(tp_store_key *key, const cJSON *attrs)
{
    if (!cJSON_IsObject(attrs) || cJSON_GetArraySize(attrs) > TP_MAX_ATTRS)
        return false;
    const char *names[TP_MAX_ATTRS] = {0};
    int order[TP_MAX_ATTRS], count = 0;
    const cJSON *attr;
    cJSON_ArrayForEach (attr, attrs)
        names[count++] = attr->string;
    order_by_name(names, count, order);
    for (int i = 0; i < count; i++) {
        attr = member(attrs, names[order[i]]);
        add_name(key, attr->string);
        if (cJSON_IsNumber(attr))
            add_float(key, attr->valuedouble);
        else if (cJSON_IsBool(attr))
            add_text(key, cJSON_IsTrue(attr) ? "true" : "false");
        else if (cJSON_IsString(attr))
            add_text(key, attr->valuestring);
        else
            return false;
    }
    return true;
}

static bool member_is(const cJSON *object, const char *name, const char *text)
{
    const char *value = cJSON_GetStringValue(member(object, name));
    return value && strcmp(value, text) == 0;
}

bool tp_store_key_is_builtin(const cJSON *json)
{
    return member_is(json, "kernel", builtin_kernel) && member_is(json, "target", cpu_target);
}

bool tp_store_key_of_json(tp_store_key *key, const cJSON *json, const cJSON *machine)
{
    const char *op = cJSON_GetStringValue(member(json, "op"));
    const char *isa = cJSON_GetStringValue(member(json, "isa"));
    const cJSON *threads = member(json, "threads");
    if (cJSON_GetArraySize(json) != KEY_MEMBERS || !tp_store_key_is_builtin(json) || !op || !isa ||
        !cJSON_IsNumber(threads) || !cJSON_Compare(member(json, "machine"), machine, true))
        return false;
    clear(key);
    add_text(key, op);
    if (!add_json_tensors(key, member(json, "inputs")) ||
        !add_json_tensors(key, member(json, "outputs")))
        return false;
    add_name(key, isa);
    add_ints(key, &(int64_t){threads->valueint}, 1, 0);
    return add_json_attrs(key, member(json, "attrs"));
}

/* Takes `item` either way, so that calls can be chained. `name` must outlive the object. */
static bool attach(cJSON *parent, const char *name, cJSON *item)
{
    if (parent && item &&
        (name ? cJSON_AddItemToObjectCS(parent, name, item) : cJSON_AddItemToArray(parent, item)))
        return true;
    cJSON_Delete(item);
    return false;
}

static cJSON *whole_or_nothing(cJSON *json, bool whole)
{
    if (whole)
        return json;
    cJSON_Delete(json);
    return NULL;
}

static cJSON *count_or_null(int64_t count)
{
    return count > 0 ? cJSON_CreateNumber((double)count) : cJSON_CreateNull();
}

static int64_t numa_nodes(void)
{
    glob_t nodes;
    if (glob("/sys/devices/system/node/node[0-9]*", GLOB_NOSORT, NULL, &nodes) != 0)
        return 0;
    int64_t count = (int64_t)nodes.gl_pathc;
    globfree(&nodes);
    return count;
}

static cJSON *smt_json(void)
{
    char *text;
    size_t length;
    if (tp_file_read("/sys/devices/system/cpu/smt/active", 1 << 16, &text, &length, NULL) != TP_OK)
        return cJSON_CreateNull();
    cJSON *json = cJSON_CreateBool(text[0] == '1');
    free(text);
    return json;
}

cJSON *tp_store_machine_json(void)
{
    static const char *const cache_names[TP_CACHE_LEVELS] = {"l1d_bytes", "l2_bytes", "l3_bytes"};
    const tp_machine *machine = tp_machine_get();
    cJSON *json = cJSON_CreateObject();
    /* The machine's CPUs, not the allowed ones: taskset must not hide a tuning of equal threads. */
    bool whole =
        attach(json, "cpu",
               machine->model[0] ? cJSON_CreateString(machine->model) : cJSON_CreateNull()) &&
        attach(json, "logical_cpus", count_or_null(sysconf(_SC_NPROCESSORS_ONLN))) &&
        attach(json, "smt", smt_json()) && attach(json, "numa_nodes", count_or_null(numa_nodes()));
    for (int level = 0; level < TP_CACHE_LEVELS; level++)
        whole &= attach(json, cache_names[level], count_or_null(machine->cache_bytes[level]));
    return whole_or_nothing(json, whole);
}

static cJSON *tensors_json(const tp_tensor *tensors, int count)
{
    cJSON *json = cJSON_CreateArray();
    bool whole = true;
    for (int i = 0, end = count_to_last_present(tensors, count); i < end; i++) {
        tp_store_key words;
        clear(&words);
        add_tensor(&words, &tensors[i]);
        whole &= attach(json, NULL, cJSON_CreateString(words.text));
    }
    return whole_or_nothing(json, whole);
}

static cJSON *float_json(float value)
{
    tp_label label;
    double back = NAN;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG && (float)back != value; digits++) {
        TP_TEXT_SET(label.text, "%.*g", digits, value);
        tp_text_to_real(label.text, &back);
    }
    return cJSON_CreateRaw(label.text);
}

static cJSON *attr_json(const tp_case *c, int index)
{
    const tp_attr_type type = c->config.op->attrs[index].type;
    const tp_attr *attr = &c->config.attrs[index];
    if (type == TP_ATTR_FLOAT)
        return float_json((float)attr->real);
    if (type == TP_ATTR_BOOL)
        return cJSON_CreateBool(attr->ints[0] != 0);
    tp_store_key words;
    clear(&words);
    add_whole_attr(&words, c, index);
    return cJSON_CreateString(words.text);
}

static cJSON *attrs_json(const tp_case *c)
{
    cJSON *json = cJSON_CreateObject();
    bool whole = true;
    const tp_attr_spec *specs = c->config.op->attrs;
    for (int i = 0; specs[i].name; i++)
        whole &= attach(json, specs[i].name, attr_json(c, i));
    return whole_or_nothing(json, whole);
}

cJSON *tp_store_key_json(const tp_plan *plan)
{
    const tp_case *c = &plan->of;
    cJSON *json = cJSON_CreateObject();
    bool whole = attach(json, "op", cJSON_CreateString(c->config.op->name)) &&
                 attach(json, "inputs", tensors_json(c->inputs, c->input_count)) &&
                 attach(json, "outputs", tensors_json(c->outputs, keyed_outputs(c))) &&
                 attach(json, "attrs", attrs_json(c)) &&
                 attach(json, "kernel", cJSON_CreateString(builtin_kernel)) &&
                 attach(json, "target", cJSON_CreateString(cpu_target)) &&
                 attach(json, "threads", cJSON_CreateNumber(plan->threads)) &&
                 attach(json, "isa", cJSON_CreateString(tp_isa_name(plan->isa))) &&
                 attach(json, "machine", tp_store_machine_json());
    return whole_or_nothing(json, whole);
}

cJSON *tp_store_subject_json(const tp_store_subject *subject)
{
    cJSON *json = cJSON_CreateObject();
    bool whole =
        attach(json, "op", cJSON_CreateString(subject->name)) &&
        attach(json, "kernel", cJSON_CreateString(subject->kernel)) &&
        attach(json, "target", cJSON_CreateString(subject->recorded ? "recorded" : "command")) &&
        attach(json, "metric", cJSON_CreateString(subject->metric ? subject->metric : "")) &&
        (subject->recorded || attach(json, "machine", tp_store_machine_json()));
    return whole_or_nothing(json, whole);
}

/* What people look for comes first, so that a store is sorted by it. */
static int by_member_name(const void *left, const void *right)
{
    static const char *const leading[] = {"inputs", "op"};
    const char *a = (*(cJSON *const *)left)->string, *b = (*(cJSON *const *)right)->string;
    int order =
        tp_name_index(b, leading, TP_COUNT(leading)) - tp_name_index(a, leading, TP_COUNT(leading));
    return order ? order : strcmp(a, b);
}

static bool sort_members(cJSON *json)
{
    if (!cJSON_IsObject(json) || !json->child)
        return true;
    size_t count = (size_t)cJSON_GetArraySize(json);
    cJSON **members = calloc(count, sizeof(cJSON *));
    if (!members)
        return false;
    for (size_t i = 0; i < count; i++)
        members[i] = cJSON_DetachItemViaPointer(json, json->child);
    qsort(members, count, sizeof(cJSON *), by_member_name);
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        cJSON_AddItemToArray(json, members[i]); /* It keeps its name. */
        sorted &= sort_members(members[i]);
    }
    free(members);
    return sorted;
}

char *tp_store_key_identity(cJSON *json)
{
    return json && sort_members(json) ? cJSON_PrintUnformatted(json) : NULL;
}
