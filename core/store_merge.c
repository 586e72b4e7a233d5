/* Joining stores, such as those that the shards of one job wrote. */
#include "core/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/store_edit.h"
#include "core/text.h"

typedef struct {
    tp_store_file *inputs;
    int input_count;
    tp_store_merger *result;
} merging;

/* Entries are told apart by position: the store's own first, then each input's in turn. */
static int by_identity_then_position(const void *left, const void *right)
{
    const tp_store_entry *a = *(tp_store_entry *const *)left, *b = *(tp_store_entry *const *)right;
    int order = strcmp(a->identity, b->identity);
    return order ? order : (a > b) - (a < b);
}

typedef struct {
    bool verified;
    double cost; /* Infinite when unknown. */
} merit;

static merit merit_of(const tp_store_entry *entry)
{
    cJSON *json = cJSON_ParseWithLength(entry->text.start, entry->text.length);
    const cJSON *evidence = cJSON_GetObjectItemCaseSensitive(json, "evidence");
    double cost =
        fmin(cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(evidence, "duration_us")),
             cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(evidence, "cost")));
    merit m = {.verified = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(evidence, "verified")),
               .cost = cost > 0 ? cost : INFINITY};
    cJSON_Delete(json);
    return m;
}

/* A checked entry beats an unchecked one, and then the faster wins. A tie goes to the later. */
static bool outranks(const tp_store_entry *earlier, const tp_store_entry *later)
{
    merit a = merit_of(earlier), b = merit_of(later);
    return a.verified != b.verified ? a.verified : a.cost < b.cost;
}

static bool same_text(tp_excerpt a, tp_excerpt b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

/* Leaves one entry for each key. Within one file, where `merger` is NULL, the last counts. */
static bool drop_repeats(tp_store_file *file, tp_store_merger *merger)
{
    tp_store_entry **sorted = calloc(file->entry_count + 1, sizeof(tp_store_entry *));
    if (!sorted)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < file->entry_count; i++)
        if (file->entries[i].identity)
            sorted[count++] = &file->entries[i];
    qsort(sorted, count, sizeof(tp_store_entry *), by_identity_then_position);
    bool whole = true;
    for (size_t i = 1; i < count && whole; i++) {
        tp_store_entry *loser = sorted[i - 1], *winner = sorted[i];
        if (strcmp(loser->identity, winner->identity) != 0)
            continue;
        if (!same_text(loser->text, winner->text)) {
            if (merger && outranks(loser, winner)) {
                loser = winner;
                winner = sorted[i] = sorted[i - 1];
            }
            if (merger)
                merger->duplicates++;
            whole = tp_store_entry_inherit(winner, loser);
        }
        tp_store_entry_drop(loser);
    }
    free(sorted);
    return whole;
}

static bool take_over(tp_store_file *file, tp_store_file *input)
{
    bool whole = drop_repeats(input, NULL);
    for (size_t i = 0; whole && i < input->entry_count; i++) {
        tp_store_entry *moved = tp_store_file_grow(file);
        if (!moved)
            return false;
        *moved = input->entries[i];
        input->entries[i] = (tp_store_entry){0};
    }
    const cJSON *label;
    cJSON_ArrayForEach (label, input->shards)
        whole = whole && tp_store_add_shard(file, cJSON_Duplicate(label, true));
    return whole;
}

static bool join_unknown_members(tp_store_file *file, const merging *m)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    cJSON *seen = cJSON_CreateObject();
    bool whole = out != NULL;
    for (int i = -1; whole && i < m->input_count; i++) {
        const char *members = (i < 0 ? file : &m->inputs[i])->unknown_members;
        whole =
            !members || tp_store_copy_members(out, 2, (tp_excerpt){members, strlen(members)}, seen);
    }
    cJSON_Delete(seen);
    if (!tp_store_text_finish(out, &text, whole))
        return false;
    free(file->unknown_members);
    file->unknown_members = text;
    return true;
}

static bool inputs_belong_to(const merging *m, const tp_shard_label *job)
{
    for (int i = 0; i < m->input_count; i++) {
        const cJSON *item;
        tp_shard_label label;
        cJSON_ArrayForEach (item, m->inputs[i].shards)
            if (tp_shard_label_read(item, &label) && label.count == job->count &&
                strcmp(label.job, job->job) == 0)
                return true;
    }
    return false;
}

/* `labels` are one job's, ascending. */
static void name_missing(const tp_shard_label *labels, int present, bool name_job,
                         tp_store_merger *result)
{
    enum { MOST_GAPS = 12 };
    char *text = result->missing;
    const size_t size = sizeof result->missing;
    int count = labels->count, gaps = 0;
    tp_text_append(text, size, "%sshard%s", text[0] ? "; " : "", count - present > 1 ? "s" : "");
    for (int i = 0; i <= present; i++) {
        int first = i ? labels[i - 1].number + 1 : 1;
        int last = i < present ? labels[i].number - 1 : count;
        if (first <= last && gaps++ < MOST_GAPS)
            tp_text_append(text, size, first < last ? "%s %d-%d" : "%s %d", gaps > 1 ? "," : "",
                           first, last);
    }
    tp_text_append(text, size, "%s of %d", gaps > MOST_GAPS ? ", ..." : "", count);
    if (name_job)
        tp_text_append(text, size, " (job %.40s)", labels->job);
    result->missing_shards += count - present;
}

/* A job that the store once left unfinished, and that no input is from, is not asked about again.
 */
static bool find_missing(const tp_store_file *file, const merging *m)
{
    size_t count;
    tp_shard_label *labels = tp_store_shard_labels(file, &count);
    if (!labels)
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && labels[end].count == labels[first].count &&
               strcmp(labels[end].job, labels[first].job) == 0)
            end++;
        int present = (int)(end - first);
        if (present < labels[first].count && inputs_belong_to(m, &labels[first]))
            name_missing(&labels[first], present, end - first < count, m->result);
    }
    free(labels);
    return true;
}

static bool merge_into(tp_store_file *file, void *context)
{
    const merging *m = context;
    bool whole = drop_repeats(file, NULL);
    for (int i = 0; whole && i < m->input_count; i++)
        whole = take_over(file, &m->inputs[i]);
    whole = whole && drop_repeats(file, m->result);
    for (size_t i = 0; i < file->entry_count; i++)
        m->result->entries += file->entries[i].identity != NULL;
    return whole && join_unknown_members(file, m) && find_missing(file, m);
}

tp_status tp_store_merge(const char *path, const char *const *inputs, int input_count,
                         tp_store_merger *merger, tp_error *err)
{
    *merger = (tp_store_merger){0};
    merging m = {.inputs = calloc((size_t)input_count + 1, sizeof *m.inputs), .result = merger};
    if (!m.inputs)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for %d stores", input_count);
    tp_status status = TP_OK;
    for (; status == TP_OK && m.input_count < input_count; m.input_count++)
        status = tp_store_file_read(&m.inputs[m.input_count], inputs[m.input_count], true, err);
    if (status == TP_OK)
        status = tp_store_edit(path, merge_into, &m, err);
    for (int i = 0; i < m.input_count; i++)
        tp_store_file_free(&m.inputs[i]);
    free(m.inputs);
    return status;
}
