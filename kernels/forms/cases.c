#include "kernels/forms/cases.h"

#include <stdlib.h>

#include "kernels/forms/data.h"
#include "tileprof/plan.h"

tp_status tp_case_list_admit(const tp_case_list *list, int64_t more, tp_error *err)
{
    if (more <= TP_MAX_CASES - list->count)
        return TP_OK;
    return tp_fail(err, TP_ERR_LIMIT,
                   "this is past the limit of 100,000 cases a command: run them in parts");
}

static tp_status check_file(const char *path, const tp_tensor *input, tp_error *err)
{
    tp_data_file file;
    TP_TRY(tp_data_inspect(path, &file, err));
    return tp_data_check(&file, input, err);
}

/* Files go to the inputs that are present, in order. */
static tp_status attach_files(tp_listed_case *listed, tp_texts files, tp_error *err)
{
    const tp_op *op = listed->of.config.op;
    int attached = 0;
    for (int i = 0; i < listed->of.input_count && attached < files.count; i++) {
        if (listed->of.inputs[i].dtype == TP_UNDEFINED)
            continue;
        listed->data[i].path = files.items[attached++];
        tp_status status = check_file(listed->data[i].path, &listed->of.inputs[i], err);
        if (status != TP_OK) {
            tp_error_prefix(err, "%s input %s", op->name, op->inputs[i].name);
            return status;
        }
    }
    if (attached < files.count)
        return tp_fail(err, TP_ERR_INPUT,
                       "--input '%.200s' is one too many: this %s has %d input%s",
                       files.items[attached], op->name, attached, attached == 1 ? "" : "s");
    return TP_OK;
}

tp_status tp_case_list_add(tp_case_list *list, const tp_request *request, tp_listed_case *listed,
                           tp_error *err)
{
    TP_TRY(tp_case_list_admit(list, 1, err));
    TP_TRY(tp_case_resolve(&listed->of, err));
    TP_TRY(attach_files(listed, request->input_files, err));
    if (list->count == list->capacity) {
        int64_t capacity = tp_max(1, 2 * list->capacity);
        tp_listed_case *grown = reallocarray(list->items, (size_t)capacity, sizeof *grown);
        if (!grown)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory for cases: run them in parts");
        list->items = grown;
        list->capacity = capacity;
    }
    list->items[list->count++] = *listed;
    return TP_OK;
}

void tp_listed_case_free(tp_listed_case *listed)
{
    for (int i = 0; i < TP_MAX_INPUTS; i++)
        free(listed->data[i].constants);
}

void tp_case_list_free(tp_case_list *list)
{
    for (int64_t i = 0; i < list->count; i++)
        tp_listed_case_free(&list->items[i]);
    free(list->items);
    *list = (tp_case_list){0};
}

tp_status tp_listed_case_load(const tp_listed_case *listed, const tp_case *with_memory,
                              tp_notifier note, tp_error *err)
{
    bool any_file = false;
    for (int i = 0; i < with_memory->input_count; i++) {
        const tp_tensor *input = &with_memory->inputs[i];
        const tp_input_data *data = &listed->data[i];
        if (data->path) {
            TP_TRY(tp_data_read(data->path, input, note, err));
            any_file = true;
        } else if (data->constants) {
            for (int64_t e = 0, elements = tp_tensor_elements(input); e < elements; e++)
                tp_tensor_set(input, e, data->constants[e]);
        } else if (any_file && input->dtype != TP_UNDEFINED) {
            note("input %s has no --input, so it holds random values",
                 with_memory->config.op->inputs[i].name);
        }
    }
    return TP_OK;
}
