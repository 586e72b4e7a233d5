#include "reports/html_pool.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/unicode.h"

enum { ARRAY = -1 };

typedef struct {
    int64_t index;
    const char *text; /* In the same allocation. */
} entry;

typedef struct {
    FILE *out;
    void *entries; /* A tsearch tree. */
    int64_t count;
    bool out_of_memory;
} pool;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->text, ((const entry *)b)->text);
}

/* Room for a text of `bytes`, NUL included. */
static char *start_entry(pool *p, size_t bytes, entry **fresh)
{
    *fresh = malloc(sizeof **fresh + bytes);
    p->out_of_memory |= !*fresh;
    return *fresh ? (char *)(*fresh + 1) : NULL;
}

/* Takes `fresh` over, and writes it unless the pool has its text. */
static int64_t finish_entry(pool *p, entry *fresh)
{
    *fresh = (entry){.index = p->count, .text = (char *)(fresh + 1)};
    entry **found = tsearch(fresh, &p->entries, by_text);
    p->out_of_memory |= !found;
    if (!found || *found != fresh) {
        free(fresh);
        return found ? (*found)->index : 0;
    }
    fprintf(p->out, "%c%s", p->count ? ',' : '[', fresh->text);
    return p->count++;
}

static int64_t add_literal(pool *p, const char *literal)
{
    entry *fresh;
    const size_t bytes = strlen(literal) + 1;
    char *text = start_entry(p, bytes, &fresh);
    if (!text)
        return 0;
    memcpy(text, literal, bytes);
    return finish_entry(p, fresh);
}

static int64_t add_string(pool *p, const char *string)
{
    entry *fresh;
    char *text = start_entry(p, strlen(string) * strlen("\\u003c") + sizeof "\"\"", &fresh);
    if (!text)
        return 0;
    char *end = stpcpy(text, "\"");
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            *end++ = '\\';
        if (*string == '<')
            end = stpcpy(end, "\\u003c");
        else
            *end++ = *string;
    }
    stpcpy(end, "\"");
    tp_unicode_clean(text, TP_REPLACE_CONTROLS);
    return finish_entry(p, fresh);
}

/* The document's numbers are raw text. */
static int64_t add_number(pool *p, const cJSON *item)
{
    double value = item->valuedouble;
    if (cJSON_IsRaw(item) && !tp_text_to_real(item->valuestring, &value))
        return add_literal(p, "null");
    char digits[32];
    TP_TEXT_SET(digits, value == trunc(value) ? "%.16g" : "%.7g", value);
    return add_literal(p, digits);
}

static int64_t add_value(pool *p, const cJSON *item);

static int64_t add_key(pool *p, const cJSON *item)
{
    return add_string(p, item->string);
}

static int64_t add_children(pool *p, int64_t head, const cJSON *parent,
                            int64_t (*add)(pool *, const cJSON *))
{
    enum { INDEX_BYTES = sizeof ",9223372036854775807" };
    entry *fresh;
    char *end = start_entry(p, ((size_t)cJSON_GetArraySize(parent) + 2) * INDEX_BYTES, &fresh);
    if (!end)
        return 0;
    end += snprintf(end, INDEX_BYTES, "[%" PRId64, head);
    for (const cJSON *child = parent->child; child; child = child->next)
        end += snprintf(end, INDEX_BYTES, ",%" PRId64, add(p, child));
    stpcpy(end, "]");
    return finish_entry(p, fresh);
}

static int64_t add_value(pool *p, const cJSON *item)
{
    if (cJSON_IsObject(item))
        return add_children(p, add_children(p, ARRAY, item, add_key), item, add_value);
    if (cJSON_IsArray(item))
        return add_children(p, ARRAY, item, add_value);
    if (cJSON_IsString(item))
        return add_string(p, item->valuestring);
    if (cJSON_IsRaw(item) || cJSON_IsNumber(item))
        return add_number(p, item);
    return add_literal(p, cJSON_IsNull(item) ? "null" : cJSON_IsTrue(item) ? "true" : "false");
}

tp_status tp_html_write_pool(FILE *out, const cJSON *value, tp_error *err)
{
    pool p = {.out = out};
    add_value(&p, value);
    fputc(']', out);
    tdestroy(p.entries, free);
    if (p.out_of_memory)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing HTML: use fewer cases at once");
    return TP_OK;
}
