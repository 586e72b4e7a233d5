/* cJSON parses one entry at a time, so a large store needs little more memory than its text. */
#include "core/store_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/file.h"
#include "core/store_key.h"
#include "core/text.h"

typedef struct {
    const char *at, *end; /* Some NUL follows `end`. After a syntax error, `at` is its place. */
} cursor;

static void skip_space(cursor *c)
{
    c->at += strspn(c->at, " \t\r\n");
}

static bool take(cursor *c, char mark)
{
    skip_space(c);
    if (*c->at != mark)
        return false;
    c->at++;
    return true;
}

static cJSON *take_value(cursor *c)
{
    return cJSON_ParseWithLengthOpts(c->at, (size_t)(c->end - c->at), &c->at, false);
}

static bool skip_value(cursor *c)
{
    cJSON *value = take_value(c);
    bool parsed = value != NULL;
    cJSON_Delete(value);
    return parsed;
}

/* Steps over a member's name and colon. `*index` is its place among `names`, or else `count`. */
static bool take_name(cursor *c, const char *const *names, int count, int *index)
{
    cJSON *name = take_value(c);
    bool named = cJSON_IsString(name);
    for (*index = 0; named && *index < count && strcmp(name->valuestring, names[*index]) != 0;)
        ++*index;
    cJSON_Delete(name);
    return named && take(c, ':');
}

static void keep_member(FILE *kept, int indent, const char *start, const char *end)
{
    fprintf(kept, ",\n%*s%.*s", indent, "", (int)(end - start), start);
}

bool tp_store_copy_members(FILE *out, int indent, tp_excerpt members, cJSON *seen)
{
    cursor c = {.at = members.start, .end = members.start + members.length};
    bool whole = seen != NULL;
    while (whole && c.at < c.end && (take(&c, '{') || take(&c, ','))) {
        skip_space(&c);
        const char *start = c.at;
        cJSON *name = take_value(&c);
        whole = cJSON_IsString(name) && take(&c, ':') && skip_value(&c);
        if (whole && !cJSON_GetObjectItemCaseSensitive(seen, name->valuestring)) {
            whole = cJSON_AddNullToObject(seen, name->valuestring) != NULL;
            if (out)
                keep_member(out, indent, start, c.at);
        }
        cJSON_Delete(name);
    }
    return whole;
}

bool tp_shard_label_read(const cJSON *json, tp_shard_label *label)
{
    double number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(json, "shard"));
    double count = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(json, "of"));
    const char *job = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "job"));
    if (!(job && number >= 1 && number <= count && count <= TP_MAX_SHARDS))
        return false;
    *label = (tp_shard_label){.job = job, .number = (int)number, .count = (int)count};
    return label->number == number && label->count == count;
}

bool tp_store_value_text(const cJSON *value, tp_label *number, const char **text)
{
    *text = cJSON_GetStringValue(value);
    double real = cJSON_GetNumberValue(value);
    if (!isfinite(real))
        return *text != NULL;
    if (fabs(real) < 0x1p53 && real == floor(real))
        TP_TEXT_SET(number->text, "%lld", (long long)real);
    else
        *number = tp_real_label(real);
    *text = number->text;
    return true;
}

typedef struct {
    cursor c;
    tp_store_file *file;
    bool for_writing, out_of_memory, has_entries;
    cJSON *machine, *format, *version;
    /* The first bad entry waits for the version, which may follow it and would explain it. */
    const char *bad_entry;
    tp_error why_bad;
} reader;

static tp_status read_value(const cJSON *item, tp_param param, int64_t *value, tp_error *err)
{
    if (cJSON_IsString(item))
        return tp_param_parse(param, item->valuestring, value, err);
    double number = cJSON_GetNumberValue(item); /* NaN for anything else. */
    if (!(fabs(number) < 0x1p53) || number != floor(number))
        return tp_fail(err, TP_ERR_INPUT, "%s is not a whole number in its range", item->string);
    *value = (int64_t)number;
    return tp_param_check(param, *value, err);
}

/* A parameter that this release lacks is no fault, but the tiling cannot be followed without it. */
static tp_status read_config(const cJSON *config, tp_store_entry *entry, tp_error *err)
{
    entry->tiling = tp_tiling_auto();
    entry->usable = entry->key && config->child;
    const cJSON *item;
    cJSON_ArrayForEach (item, config) {
        tp_param param;
        if (tp_param_find(item->string, &param, NULL) == TP_OK)
            TP_TRY(read_value(item, param, &entry->tiling.value[param], err));
        else
            entry->usable = false;
    }
    return TP_OK;
}

static tp_status decode_entry(reader *r, const cJSON *json, tp_store_entry *entry)
{
    cJSON *key = cJSON_GetObjectItemCaseSensitive(json, "key");
    const cJSON *config = cJSON_GetObjectItemCaseSensitive(json, "config");
    if (!cJSON_IsObject(key) || !cJSON_IsObject(config))
        return tp_fail(&r->why_bad, TP_ERR_INPUT, "it needs the objects \"key\" and \"config\"");
    tp_store_key flat;
    if (tp_store_key_of_json(&flat, key, r->machine)) {
        entry->key = strdup(flat.text);
        r->out_of_memory |= !entry->key;
    }
    if (r->for_writing) {
        entry->identity = tp_store_key_identity(key);
        r->out_of_memory |= !entry->identity;
    }
    return tp_store_key_is_builtin(key) ? read_config(config, entry, &r->why_bad) : TP_OK;
}

tp_store_entry *tp_store_file_grow(tp_store_file *file)
{
    tp_store_entry *grown = tp_array_extend(file->entries, file->entry_count, sizeof *grown);
    if (!grown)
        return NULL;
    file->entries = grown;
    return memset(&file->entries[file->entry_count++], 0, sizeof(tp_store_entry));
}

static bool read_entry(reader *r)
{
    tp_store_entry *entry = tp_store_file_grow(r->file);
    r->out_of_memory |= !entry;
    skip_space(&r->c);
    const char *start = r->c.at;
    cJSON *json = entry ? take_value(&r->c) : NULL;
    if (!json)
        return false;
    entry->text = (tp_excerpt){.start = start, .length = (size_t)(r->c.at - start)};
    if (!r->bad_entry && decode_entry(r, json, entry) != TP_OK)
        r->bad_entry = start;
    cJSON_Delete(json);
    return true;
}

static bool read_entries(reader *r)
{
    if (!take(&r->c, '['))
        return skip_value(&r->c);
    r->has_entries = true;
    if (take(&r->c, ']'))
        return true;
    do {
        if (!read_entry(r))
            return false;
    } while (take(&r->c, ','));
    return take(&r->c, ']');
}

static bool read_member(reader *r, FILE *kept)
{
    enum { FORMAT, VERSION, ENTRIES, SHARDS, UNKNOWN };
    static const char *const names[] = {"format", "version", "entries", "shards"};
    skip_space(&r->c);
    const char *start = r->c.at;
    int index;
    if (!take_name(&r->c, names, TP_COUNT(names), &index))
        return false;
    if (index == ENTRIES)
        return read_entries(r);
    if (index == UNKNOWN) {
        if (!skip_value(&r->c))
            return false;
        keep_member(kept, 2, start, r->c.at);
        return true;
    }
    cJSON **value = index == FORMAT    ? &r->format
                    : index == VERSION ? &r->version
                                       : &r->file->shards;
    cJSON_Delete(*value);
    *value = take_value(&r->c);
    return *value != NULL;
}

/* False when the text is not JSON. */
static bool read_document(reader *r, FILE *kept)
{
    if (!take(&r->c, '{')) {
        if (!skip_value(&r->c))
            return false;
    } else if (!take(&r->c, '}')) {
        do {
            if (!read_member(r, kept))
                return false;
        } while (take(&r->c, ','));
        if (!take(&r->c, '}'))
            return false;
    }
    skip_space(&r->c);
    return r->c.at == r->c.end;
}

static long line_of(const char *text, const char *place)
{
    long line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static bool are_shard_labels(const cJSON *list)
{
    const cJSON *item;
    tp_shard_label label;
    cJSON_ArrayForEach (item, list)
        if (!tp_shard_label_read(item, &label))
            return false;
    return cJSON_IsArray(list);
}

static tp_status judge(const reader *r, bool is_json, tp_error *err)
{
    const char *format = cJSON_GetStringValue(r->format), *text = r->file->text;
    bool is_store = format && strcmp(format, TP_STORE_FORMAT) == 0;
    double version = cJSON_GetNumberValue(r->version);
    if (r->out_of_memory)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory");
    if (is_store && version > TP_STORE_VERSION)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has format version %g, and tileprof " TP_VERSION
                       " reads version %d: use a newer tileprof, or another store",
                       version, TP_STORE_VERSION);
    if (memchr(text, '\0', (size_t)(r->c.end - text)))
        return tp_fail(err, TP_ERR_INPUT,
                       "it holds NUL bytes, so it is UTF-16 or damaged: save it as UTF-8, or use "
                       "another store");
    if (!is_json)
        return tp_fail(err, TP_ERR_INPUT,
                       "it is not valid JSON at line %ld: repair it, or use another store",
                       line_of(text, r->c.at));
    if (!is_store || version != TP_STORE_VERSION || !r->has_entries)
        return tp_fail(err, TP_ERR_INPUT,
                       "it is not a tuning store, which has \"format\": \"" TP_STORE_FORMAT
                       "\", \"version\": %d and a list of \"entries\": name another file",
                       TP_STORE_VERSION);
    if (r->bad_entry)
        return tp_fail(err, TP_ERR_INPUT, "the entry at line %ld: %.200s; repair or delete it",
                       line_of(text, r->bad_entry), r->why_bad.message);
    if (r->file->shards && !are_shard_labels(r->file->shards))
        return tp_fail(
            err, TP_ERR_INPUT,
            "\"shards\" is not a list of labels, each with a \"job\", a \"shard\" and an "
            "\"of\": repair or delete it");
    return TP_OK;
}

tp_status tp_store_file_read(tp_store_file *file, const char *path, bool for_writing, tp_error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *file = (tp_store_file){0};
    size_t length, kept_length;
    TP_TRY(tp_file_read(path, TP_STORE_LIMIT_BYTES, &file->text, &length, err));
    reader r = {.c = {.at = file->text, .end = file->text + length},
                .file = file,
                .for_writing = for_writing};
    if (strncmp(r.c.at, byte_order_mark, strlen(byte_order_mark)) == 0)
        r.c.at += strlen(byte_order_mark);
    skip_space(&r.c);
    if (r.c.at == r.c.end)
        return TP_OK;

    r.machine = tp_store_machine_json();
    FILE *kept = open_memstream(&file->unknown_members, &kept_length);
    bool is_json = r.machine && kept && read_document(&r, kept);
    r.out_of_memory |= !kept || fclose(kept) != 0 || !r.machine;
    tp_status status = judge(&r, is_json, err);
    if (status != TP_OK)
        tp_error_prefix(err, "store '%.200s'", path);
    cJSON_Delete(r.machine);
    cJSON_Delete(r.format);
    cJSON_Delete(r.version);
    return status;
}

void tp_store_entry_drop(tp_store_entry *entry)
{
    free(entry->own_text);
    free(entry->key);
    cJSON_free(entry->identity);
    *entry = (tp_store_entry){0};
}

void tp_store_file_free(tp_store_file *file)
{
    for (size_t i = 0; i < file->entry_count; i++)
        tp_store_entry_drop(&file->entries[i]);
    free(file->entries);
    cJSON_Delete(file->shards);
    free(file->unknown_members);
    free(file->text);
}
