#include "reports/json_scope.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/unicode.h"

static const char reasons_key[] = "unknown";
static const int64_t largest_exact = INT64_C(1) << 53;

void tp_json_refuse(const tp_json_scope *scope, const char *key, const char *format, ...)
{
    if (scope->pass->status != TP_OK)
        return;
    char complaint[256];
    va_list args;
    va_start(args, format);
    vsnprintf(complaint, sizeof complaint, format, args);
    va_end(args);
    scope->pass->status = tp_fail(scope->pass->err, TP_ERR_INPUT, "%s%s%.64s %s", scope->place,
                                  scope->path, key, complaint);
}

static void *out_of_memory(const tp_json_scope *scope)
{
    if (scope->pass->status == TP_OK)
        scope->pass->status = tp_fail(scope->pass->err, TP_ERR_MEMORY,
                                      "out of memory for the profile: use fewer cases at once");
    return NULL;
}

void *tp_json_allocate(const tp_json_scope *scope, int64_t count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    return memory ? memory : out_of_memory(scope);
}

cJSON *tp_json_create_text(const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    if (string)
        tp_unicode_clean(string->valuestring, TP_KEEP_ESCAPABLE);
    return string;
}

/* Numbers are printed here and handed over raw, because cJSON's own printing drops digits. */
static cJSON *create_integer(int64_t value)
{
    char digits[24];
    TP_TEXT_SET(digits, "%" PRId64, value);
    bool exact = value >= -largest_exact && value <= largest_exact;
    return exact ? cJSON_CreateRaw(digits) : cJSON_CreateString(digits);
}

static bool is_whole(double value)
{
    return fabs(value) <= (double)largest_exact && value == floor(value);
}

static bool read_integer(const cJSON *item, int64_t *value)
{
    if (cJSON_IsString(item))
        return tp_text_to_int(item->valuestring, value);
    if (!cJSON_IsNumber(item) || !is_whole(item->valuedouble))
        return false;
    *value = (int64_t)item->valuedouble;
    return true;
}

/* Into an array when `key` is NULL. Returns the item, or frees it and returns NULL. */
static cJSON *attach(const tp_json_scope *scope, cJSON *parent, const char *key, cJSON *item)
{
    if (!(key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))) {
        cJSON_Delete(item);
        return out_of_memory(scope);
    }
    if (key)
        tp_unicode_clean(item->string, TP_KEEP_ESCAPABLE);
    return item;
}

static cJSON *reasons_of(const tp_json_scope *scope)
{
    return cJSON_GetObjectItemCaseSensitive(scope->record, reasons_key);
}

static tp_label path_of(const tp_json_scope *scope, const char *key)
{
    tp_label path;
    TP_TEXT_SET(path.text, "%s%s", scope->path, key);
    return path;
}

void tp_json_null(const tp_json_scope *scope, const char *key)
{
    if (scope->pass->reading)
        return;
    cJSON *reasons = reasons_of(scope);
    if (!reasons)
        reasons = attach(scope, scope->record, reasons_key, cJSON_CreateObject());
    attach(scope, scope->object, key, cJSON_CreateNull());
    attach(scope, reasons, path_of(scope, key).text, tp_json_create_text(scope->why_null));
}

/* Takes over `item`. */
static bool put(const tp_json_scope *scope, const char *key, cJSON *item)
{
    if (!scope->why_null)
        return attach(scope, scope->object, key, item);
    cJSON_Delete(item);
    tp_json_null(scope, key);
    return false;
}

/* NULL unless the member has a value, of one of the cJSON types in `types`. */
static cJSON *get(const tp_json_scope *scope, const char *key, int types, const char *expected)
{
    cJSON *item = cJSON_GetObjectItemCaseSensitive(scope->object, key);
    if (!item || cJSON_IsNull(item))
        return NULL;
    if (!(item->type & types))
        tp_json_refuse(scope, key, "is not %s", expected);
    return scope->pass->status == TP_OK ? item : NULL;
}

tp_json_scope tp_json_root(tp_json_pass *pass, cJSON *document)
{
    return (tp_json_scope){.pass = pass, .object = document, .record = document};
}

tp_json_scope tp_json_object(const tp_json_scope *parent, const char *key)
{
    tp_json_scope scope = *parent;
    scope.object = parent->pass->reading
                       ? get(parent, key, cJSON_Object, "an object")
                       : attach(parent, parent->object, key, cJSON_CreateObject());
    tp_text_append(scope.path, sizeof scope.path, "%s.", key);
    return scope;
}

tp_json_scope tp_json_record(const tp_json_scope *parent, const char *key)
{
    tp_json_scope scope = tp_json_root(parent->pass, tp_json_object(parent, key).object);
    TP_TEXT_SET(scope.place, "%s%s%s.", parent->place, parent->path, key);
    return scope;
}

void tp_json_record_end(const tp_json_scope *record)
{
    cJSON *reasons = record->pass->reading ? NULL : reasons_of(record);
    if (reasons) /* It keeps its key, so appending it allocates nothing. */
        cJSON_AddItemToArray(record->object, cJSON_DetachItemViaPointer(record->object, reasons));
}

tp_json_scope tp_json_unless(const tp_json_scope *scope, bool known, const char *why_null)
{
    tp_json_scope changed = *scope;
    if (!known)
        changed.why_null = why_null[0] ? why_null : "not recorded";
    return changed;
}

tp_json_list tp_json_list_open(const tp_json_scope *parent, const char *key, int64_t count,
                               int64_t most)
{
    tp_json_list list = {.parent = parent, .key = key, .count = count};
    if (!parent->pass->reading) {
        list.array = attach(parent, parent->object, key, cJSON_CreateArray());
        return list;
    }
    list.array = get(parent, key, cJSON_Array, "a list");
    list.count = cJSON_GetArraySize(list.array);
    if (list.count > most) {
        tp_json_refuse(parent, key, "has %" PRId64 " items, past the limit of %" PRId64, list.count,
                       most);
        list.count = 0;
    }
    return list;
}

bool tp_json_list_next(tp_json_list *list, tp_json_scope *item)
{
    const tp_json_scope *parent = list->parent;
    if (list->visited == list->count || parent->pass->status != TP_OK)
        return false;
    char key[64];
    TP_TEXT_SET(key, "%s[%" PRId64 "]", list->key, list->visited++);
    if (parent->pass->reading)
        list->last = list->last ? list->last->next : list->array->child;
    else
        list->last = attach(parent, list->array, NULL, cJSON_CreateObject());
    if (!cJSON_IsObject(list->last))
        tp_json_refuse(parent, key, "is not an object");
    *item = tp_json_root(parent->pass, list->last);
    TP_TEXT_SET(item->place, "%s%s%s.", parent->place, parent->path, key);
    return parent->pass->status == TP_OK;
}

bool tp_json_bool(const tp_json_scope *scope, const char *key, bool *value)
{
    if (!scope->pass->reading)
        return put(scope, key, cJSON_CreateBool(*value));
    const cJSON *item = get(scope, key, cJSON_True | cJSON_False, "true or false");
    if (item)
        *value = cJSON_IsTrue(item);
    return item;
}

bool tp_json_int64(const tp_json_scope *scope, const char *key, int64_t *value)
{
    if (!scope->pass->reading)
        return put(scope, key, create_integer(*value));
    const cJSON *item = get(scope, key, cJSON_Number | cJSON_String, "a whole number");
    if (item && !read_integer(item, value))
        tp_json_refuse(scope, key, "is not a whole number");
    return item;
}

bool tp_json_int(const tp_json_scope *scope, const char *key, int *value)
{
    int64_t wide = *value;
    bool present = tp_json_int64(scope, key, &wide);
    if (wide < INT_MIN || wide > INT_MAX)
        tp_json_refuse(scope, key, "is %" PRId64 ", which is out of range", wide);
    else if (scope->pass->reading)
        *value = (int)wide;
    return present;
}

static cJSON *create_real(double value)
{
    if (!isfinite(value))
        return cJSON_CreateNull();
    return is_whole(value) ? create_integer((int64_t)value)
                           : cJSON_CreateRaw(tp_real_label(value).text);
}

void tp_json_reals(const tp_json_scope *scope, const char *key, double **values, int64_t *count)
{
    if (!scope->pass->reading) {
        cJSON *array = cJSON_CreateArray();
        bool kept = put(scope, key, array);
        for (int64_t i = 0; kept && i < *count; i++)
            attach(scope, array, NULL, create_real((*values)[i]));
        return;
    }
    const cJSON *array = get(scope, key, cJSON_Array, "a list"), *item;
    *count = cJSON_GetArraySize(array);
    double *next = *values = *count ? tp_json_allocate(scope, *count, sizeof **values) : NULL;
    if (!next)
        return;
    cJSON_ArrayForEach (item, array) {
        if (!cJSON_IsNull(item) && !(cJSON_IsNumber(item) && isfinite(item->valuedouble)))
            tp_json_refuse(scope, key, "is not a list of numbers");
        *next++ = cJSON_GetNumberValue(item);
    }
}

bool tp_json_real(const tp_json_scope *scope, const char *key, double *value)
{
    if (!scope->pass->reading) {
        tp_json_scope finite = tp_json_unless(scope, isfinite(*value), "not a finite number");
        return put(&finite, key, create_real(*value));
    }
    const cJSON *item = get(scope, key, cJSON_Number, "a number");
    if (item && !isfinite(item->valuedouble))
        tp_json_refuse(scope, key, "is not a finite number");
    else if (item)
        *value = item->valuedouble;
    return item;
}

bool tp_json_text(const tp_json_scope *scope, const char *key, char *text, size_t size)
{
    if (!scope->pass->reading)
        return put(scope, key, tp_json_create_text(text));
    const cJSON *item = get(scope, key, cJSON_String, "text");
    if (item && (size_t)snprintf(text, size, "%s", item->valuestring) >= size)
        tp_json_refuse(scope, key, "is longer than the limit of %zu bytes", size - 1);
    return item;
}

bool tp_json_name(const tp_json_scope *scope, const char *key, int *index, const char *const *names,
                  int count)
{
    if (!scope->pass->reading)
        return put(scope, key, cJSON_CreateString(names[*index] ? names[*index] : ""));
    const cJSON *item = get(scope, key, cJSON_String, "text");
    int found = item ? tp_name_index(item->valuestring, names, count) : *index;
    if (found < 0)
        tp_json_refuse(scope, key, "is '%.40s', which tileprof " TP_VERSION " does not know",
                       item ? item->valuestring : "");
    else
        *index = found;
    return item;
}

void tp_json_figure(const tp_json_scope *scope, const char *key, tp_figure *figure)
{
    tp_json_scope own = tp_json_unless(scope, figure->known, figure->why_unknown);
    bool present = tp_json_real(&own, key, &figure->value);
    if (!scope->pass->reading)
        return;
    const char *why = cJSON_GetStringValue(
        cJSON_GetObjectItemCaseSensitive(reasons_of(scope), path_of(scope, key).text));
    *figure = present ? tp_figure_of(figure->value) : tp_figure_unknown(why ? why : "not recorded");
}

void tp_json_shape(const tp_json_scope *scope, const char *key, tp_tensor *tensor)
{
    tp_json_list list = tp_json_list_open(scope, key, tensor->rank, TP_MAX_RANK);
    if (!scope->pass->reading) {
        for (int d = 0; d < tensor->rank; d++)
            attach(scope, list.array, NULL, create_integer(tensor->shape[d]));
        return;
    }
    const cJSON *item = list.array && list.count ? list.array->child : NULL;
    for (tensor->rank = 0; item; item = item->next)
        if (!read_integer(item, &tensor->shape[tensor->rank++]))
            tp_json_refuse(scope, key, "is not a list of whole numbers");
    tp_error fault;
    if (tp_tensor_check(tensor, &fault) != TP_OK)
        tp_json_refuse(scope, key, "cannot be: %s", fault.message);
}

bool tp_json_setting(const tp_json_scope *scope, const char *key, tp_setting *setting)
{
    int64_t value = 0;
    bool reading = scope->pass->reading;
    bool is_number = reading ? cJSON_IsNumber(cJSON_GetObjectItemCaseSensitive(scope->object, key))
                             : tp_text_to_int(setting->text, &value);
    if (is_number && reading)
        tp_json_int64(scope, key, &value);
    char digits[24];
    TP_TEXT_SET(digits, "%" PRId64, value);
    if (is_number && reading)
        TP_TEXT_SET(setting->text, "%s", digits);
    /* "007" stays text, so that it reads back as it was. */
    if (is_number && strcmp(digits, setting->text) == 0)
        return tp_json_int64(scope, key, &value);
    return TP_JSON_TEXT(scope, key, setting->text);
}
