/* A description file. Several kinds share the .json ending, so the content tells them apart. */
#include "kernels/forms/description.h"

#include <sys/stat.h>

#include "core/text.h"
#include "kernels/forms/data.h"
#include "kernels/forms/forms.h"

static bool has_test_cases(const tp_node *entry)
{
    return tp_node_get(entry, "test_cases");
}

static bool has_case_name(const tp_node *entry)
{
    return tp_node_get(entry, "case_name");
}

static bool has_op_type(const tp_node *entry)
{
    return tp_node_get(entry, "op_type") && !tp_node_get(entry, "op");
}

static bool has_shapes(const tp_node *entry, const char *key)
{
    const tp_node *tensors = tp_node_get(entry, key);
    if (!tensors)
        return false;
    for (TP_EACH_CHILD(tensor, tensors))
        if (tp_node_get(tensor, "shape"))
            return true;
    return false;
}

static bool has_tensors_without_shapes(const tp_node *entry)
{
    const tp_node *outputs = tp_node_get(entry, "output_desc");
    return outputs && outputs->child_count > 0 && !has_shapes(entry, "input_desc") &&
           !has_shapes(entry, "output_desc");
}

static bool has_op_or_tensors(const tp_node *entry)
{
    return tp_node_get(entry, "op") || tp_node_get(entry, "input_desc");
}

typedef struct {
    bool (*sign)(const tp_node *entry);
    tp_status (*read)(const tp_description *description, tp_error *err);
    const char *refusal; /* For a kind with no reader: what it is, and why it cannot run. */
} description_kind;

/* The first whose sign is in any entry is the file's. */
static const description_kind kinds[] = {
    {.sign = has_test_cases,
     .refusal = "an `msprof op` config, which launches a binary compiled for an NPU"},
    {.sign = has_case_name, .refusal = "an msopst case file, which tileprof does not read"},
    {.sign = has_op_type, .refusal = "an \"op_type\" description, which tileprof does not read"},
    {.sign = has_tensors_without_shapes,
     .refusal = "an msopgen prototype, whose tensors have no \"shape\""},
    {.sign = has_op_or_tensors, .read = tp_singleop_read},
};

static const tp_node *entry_with_sign(const tp_node *root, const description_kind *kind)
{
    if (root->kind != TP_NODE_LIST)
        return kind->sign(root) ? root : NULL;
    for (TP_EACH_CHILD(entry, root))
        if (kind->sign(entry))
            return entry;
    return NULL;
}

static tp_status read_by_kind(const tp_description *description, tp_error *err)
{
    const tp_request *request = description->request;
    for (int i = 0; i < TP_COUNT(kinds); i++) {
        const tp_node *entry = entry_with_sign(description->root, &kinds[i]);
        if (entry && kinds[i].read)
            return kinds[i].read(description, err);
        if (entry)
            return tp_fail_at(description, entry, err,
                              "this is %s: give an ATC single-op file, or an operator's name with "
                              "--shape",
                              kinds[i].refusal);
    }
    /* Real folders also hold acl.json, or our own tuning.json. */
    if (request->found_in_folder) {
        request->note("skipping '%s', which describes no operator", request->what);
        return TP_OK;
    }
    return tp_fail_at(description, description->root, err,
                      "this describes no operator: an ATC single-op file is a list of "
                      "{\"op\": ..., \"input_desc\": [...], \"output_desc\": [...]}");
}

static tp_status read_description(const tp_request *request, tp_case_list *list, tp_error *err)
{
    tp_document document;
    TP_TRY(tp_document_read(request->what, &document, err));
    tp_description description = {.request = request, .root = document.root, .list = list};
    tp_status status = read_by_kind(&description, err);
    tp_document_free(&document);
    return status;
}

static bool is_description(const char *what)
{
    struct stat info;
    return tp_path_ends_with(what, ".json") || tp_path_ends_with(what, ".yaml") ||
           tp_path_ends_with(what, ".yml") || (stat(what, &info) == 0 && S_ISFIFO(info.st_mode));
}

const tp_form tp_description_form = {
    .name = "a .json description",
    .is_file = true,
    .claims = is_description,
    .read = read_description,
};
