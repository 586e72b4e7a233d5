/* What a tuner writes to a store, and what it reads beforehand. */
#include "core/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/store_edit.h"
#include "core/store_key.h"
#include "core/text.h"

typedef struct {
    cJSON *key;
    const char *flat_key; /* For a plan. */
    const tp_store_setting *settings;
    int setting_count;
    const char *source;
    bool verified;
    tp_label figures; /* The rest of the evidence's members. */
} new_entry;

static bool print_key(FILE *out, const cJSON *key)
{
    const cJSON *member;
    bool whole = true;
    fputs("      \"key\": {", out);
    cJSON_ArrayForEach (member, key) {
        fprintf(out, "\n        \"%s\": ", member->string);
        whole &= tp_store_print_json(out, member);
        fputs(member->next ? "," : "", out);
    }
    fputs("\n      },\n", out);
    return whole;
}

/* A JSON number only where it reads back as the same text: not 9007199254740993, 007 or 1.50. */
static bool print_value(FILE *out, const char *text)
{
    cJSON *json = cJSON_Parse(text);
    tp_label number;
    const char *back;
    bool plain =
        cJSON_IsNumber(json) && tp_store_value_text(json, &number, &back) && !strcmp(back, text);
    cJSON_Delete(json);
    return plain ? fputs(text, out) >= 0 : tp_store_print_string(out, text);
}

static bool print_entry(FILE *out, const new_entry *e)
{
    fputs("{\n", out);
    bool whole = print_key(out, e->key);
    fputs("      \"config\": {", out);
    for (int i = 0; i < e->setting_count; i++) {
        fputs(i ? "," : "", out);
        whole &= tp_store_print_string(out, e->settings[i].name);
        fputc(':', out);
        whole &= print_value(out, e->settings[i].text);
    }
    fprintf(out, "},\n      \"evidence\": {\"source\":\"%s\",\"verified\":%s%s}\n    }", e->source,
            e->verified ? "true" : "null", e->figures.text);
    return whole;
}

static void add_figure(new_entry *e, const char *name, double value)
{
    tp_text_append(e->figures.text, sizeof e->figures.text,
                   isfinite(value) && value > 0 ? ",\"%s\":%.6g" : ",\"%s\":null", name, value);
}

/* A key edited by hand may differ in spelling and still serve the same plan. */
static bool is_replaced(const tp_store_entry *old, const tp_store_entry *made, const char *flat_key)
{
    return strcmp(old->identity, made->identity) == 0 ||
           (flat_key && old->key && strcmp(old->key, flat_key) == 0);
}

static bool put_entry(tp_store_file *file, void *context)
{
    const new_entry *e = context;
    tp_store_entry *made = e->key ? tp_store_file_grow(file) : NULL;
    if (!made)
        return false;
    FILE *out = open_memstream(&made->own_text, &made->text.length);
    if (!tp_store_text_finish(out, &made->own_text, out && print_entry(out, e)))
        return false;
    made->text.start = made->own_text;
    /* Read back, so that its numbers are spelt as they will be next time. */
    cJSON *json = cJSON_Parse(made->own_text);
    made->identity = tp_store_key_identity(cJSON_GetObjectItemCaseSensitive(json, "key"));
    cJSON_Delete(json);
    bool whole = made->identity != NULL;
    for (size_t i = file->entry_count - 1; whole && i-- > 0;)
        if (is_replaced(&file->entries[i], made, e->flat_key)) {
            whole = tp_store_entry_inherit(made, &file->entries[i]);
            tp_store_entry_drop(&file->entries[i]);
        }
    return whole;
}

tp_status tp_store_put(const char *path, const tp_plan *plan, const tp_store_evidence *evidence,
                       tp_error *err)
{
    tp_label values[TP_PARAM_COUNT];
    tp_store_setting settings[TP_PARAM_COUNT];
    tp_store_key flat;
    tp_store_key_of_plan(&flat, plan);
    new_entry e = {.flat_key = flat.text,
                   .settings = settings,
                   .source = "measured",
                   .verified = evidence->verified};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        if (plan->tiling.value[p] == TP_AUTO)
            continue;
        /* A value that readers refuse would take every other entry with it. */
        TP_TRY(tp_param_check(p, plan->tiling.value[p], err));
        values[p] = tp_param_label(p, plan->tiling.value[p]);
        settings[e.setting_count++] = (tp_store_setting){tp_param_name(p), values[p].text};
    }
    add_figure(&e, "duration_us", evidence->duration_us);
    add_figure(&e, "heuristic_duration_us", evidence->heuristic_duration_us);
    e.key = tp_store_key_json(plan);
    tp_status status = tp_store_edit(path, put_entry, &e, err);
    cJSON_Delete(e.key);
    return status;
}

tp_status tp_store_put_subject(const char *path, const tp_store_subject *subject,
                               const tp_store_winner *winner, tp_error *err)
{
    new_entry e = {.key = tp_store_subject_json(subject),
                   .settings = winner->settings,
                   .setting_count = winner->setting_count,
                   .source = subject->recorded ? "imported" : "measured",
                   .verified = winner->verified};
    add_figure(&e, winner->cost_is_us ? "duration_us" : "cost", winner->cost);
    tp_status status = tp_store_edit(path, put_entry, &e, err);
    cJSON_Delete(e.key);
    return status;
}

static bool put_shard(tp_store_file *file, void *context)
{
    const tp_shard_label *label = context;
    cJSON *json = cJSON_CreateObject();
    return tp_store_add_shard(file, json) && cJSON_AddStringToObject(json, "job", label->job) &&
           cJSON_AddNumberToObject(json, "shard", label->number) &&
           cJSON_AddNumberToObject(json, "of", label->count);
}

tp_status tp_store_put_shard(const char *path, const char *job, int number, int count,
                             tp_error *err)
{
    if (number < 1 || number > count || count > TP_MAX_SHARDS)
        return tp_fail(err, TP_ERR_INPUT,
                       "shard %d of %d is out of range: count from 1, to at most %d", number, count,
                       TP_MAX_SHARDS);
    tp_shard_label label = {.job = job, .number = number, .count = count};
    return tp_store_edit(path, put_shard, &label, err);
}

/* An empty store if the file does not exist. */
static tp_status open_to_peek(const char *path, tp_store **store, tp_error *err)
{
    bool exists;
    TP_TRY(tp_store_check_writable(path, &exists, err));
    return tp_store_open(exists ? path : "/dev/null", store, err);
}

tp_status tp_store_peek(const char *path, const tp_plan *plan, tp_tiling *tiling, bool *found,
                        tp_error *err)
{
    tp_store *store;
    *found = false;
    TP_TRY(open_to_peek(path, &store, err));
    tp_status status = tp_store_find(store, plan, tiling, found, err);
    tp_store_close(store);
    return status;
}

tp_status tp_store_peek_nearest(const char *path, const tp_plan *plan, tp_tiling *tiling,
                                bool *found, tp_error *err)
{
    tp_store *store;
    *found = false;
    TP_TRY(open_to_peek(path, &store, err));
    *found = tp_store_find_nearest(store, plan, tiling);
    tp_store_close(store);
    return TP_OK;
}

static bool visit_config(const tp_store_entry *entry, tp_store_visitor visit, void *context)
{
    cJSON *json = cJSON_ParseWithLength(entry->text.start, entry->text.length);
    const cJSON *config = cJSON_GetObjectItemCaseSensitive(json, "config"), *item;
    cJSON_ArrayForEach (item, config) {
        tp_label number;
        const char *text;
        if (tp_store_value_text(item, &number, &text))
            visit(context, item->string, text);
    }
    bool parsed = json != NULL;
    cJSON_Delete(json);
    return parsed;
}

tp_status tp_store_peek_subject(const char *path, const tp_store_subject *subject,
                                tp_store_visitor visit, void *context, bool *found, tp_error *err)
{
    bool exists;
    *found = false;
    TP_TRY(tp_store_check_writable(path, &exists, err));
    if (!exists)
        return TP_OK;
    tp_store_file file;
    tp_status status = tp_store_file_read(&file, path, true, err);
    cJSON *key = tp_store_subject_json(subject);
    char *identity = tp_store_key_identity(key);
    bool whole = identity != NULL;
    for (size_t i = file.entry_count; status == TP_OK && whole && !*found && i-- > 0;) {
        *found = strcmp(file.entries[i].identity, identity) == 0;
        whole = !*found || visit_config(&file.entries[i], visit, context);
    }
    cJSON_free(identity);
    cJSON_Delete(key);
    tp_store_file_free(&file);
    return whole ? status : tp_fail(err, TP_ERR_MEMORY, "out of memory reading '%.300s'", path);
}
