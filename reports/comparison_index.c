#include "reports/comparison_index.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

typedef struct known_case {
    struct known_case *next;
    int64_t number;
    int last_profile;
    tp_settings attrs;
} known_case;

/* The cases that differ in their attributes at most. */
typedef struct {
    char *signature;
    known_case *first;
} family;

static int by_signature(const void *a, const void *b)
{
    return strcmp(((const family *)a)->signature, ((const family *)b)->signature);
}

static void free_family(void *node)
{
    family *like = node;
    while (like->first) {
        known_case *next = like->first->next;
        free(like->first);
        like->first = next;
    }
    free(like->signature);
    free(like);
}

void tp_case_index_free(tp_case_index *index)
{
    tdestroy(index->tree, free_family);
    *index = (tp_case_index){0};
}

static void write_tensors(FILE *out, const tp_tensor *tensors, int count)
{
    for (const tp_tensor *tensor = tensors; tensor < tensors + count; tensor++)
        if (tensor->dtype != TP_UNDEFINED)
            fprintf(out, " %d:%d:%d:%s", (int)(tensor - tensors), (int)tensor->dtype,
                    (int)tensor->layout, tp_shape_label(tensor).text);
    fputc('\n', out);
}

/* NULL when out of memory. */
static char *signature_of(const tp_run *run)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fprintf(out, "%s\n", run->op);
    write_tensors(out, run->inputs, run->input_count);
    write_tensors(out, run->outputs, run->output_count);
    /* Where a device's tensors could not be held, its table's words tell the cases apart. */
    for (tp_task_text text_kind = TP_TASK_INPUT_SHAPES; text_kind < TP_TASK_TEXT_COUNT; text_kind++)
        if (run->input_count == 0 && run->task.texts[text_kind])
            fprintf(out, "%d:%s\n", (int)text_kind, run->task.texts[text_kind]);
    fclose(out);
    return text;
}

/* NULL when out of memory. */
static family *family_of(tp_case_index *index, const tp_run *run)
{
    family *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->signature = signature_of(run);
    family **found = made->signature ? tsearch(made, &index->tree, by_signature) : NULL;
    family *like = found ? *found : NULL;
    if (like != made)
        free_family(made);
    return like;
}

static bool are_met_by(const tp_settings *attrs, const tp_settings *others)
{
    for (const tp_setting *attr = attrs->items; attr < attrs->items + attrs->count; attr++) {
        const char *other = tp_settings_find(others, attr->name);
        if (other ? strcmp(other, attr->text) != 0 : !attr->defaulted)
            return false;
    }
    return true;
}

tp_status tp_case_index_add(tp_case_index *index, const tp_run *run, int profile, int64_t *number,
                            tp_error *err)
{
    static const char no_memory[] = "out of memory matching cases: use fewer at once";
    family *like = family_of(index, run);
    if (!like)
        return tp_fail(err, TP_ERR_MEMORY, no_memory);
    known_case **place = &like->first;
    while (*place &&
           ((*place)->last_profile == profile || !are_met_by(&(*place)->attrs, &run->attrs) ||
            !are_met_by(&run->attrs, &(*place)->attrs)))
        place = &(*place)->next;
    if (!*place) {
        *place = malloc(sizeof **place);
        if (!*place)
            return tp_fail(err, TP_ERR_MEMORY, no_memory);
        **place = (known_case){.number = index->count++, .attrs = run->attrs};
    }
    (*place)->last_profile = profile;
    *number = (*place)->number;
    return TP_OK;
}

tp_label tp_case_index_label(const tp_run *run)
{
    tp_label label = tp_run_label(run);
    if (run->input_count > 0 && run->inputs[0].layout != TP_ND)
        tp_text_append(label.text, sizeof label.text, " %s", tp_layout_name(run->inputs[0].layout));
    for (const tp_setting *attr = run->attrs.items; attr < run->attrs.items + run->attrs.count;
         attr++)
        if (!attr->defaulted)
            tp_text_append(label.text, sizeof label.text, " %s=%s", attr->name, attr->text);
    return label;
}
