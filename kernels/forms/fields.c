/* Fields of a description, with messages that give the file, the line and the field. */
#include "core/text.h"
#include "kernels/forms/description.h"

/* "[2].input_desc[0].shape", without the leading index when the file has one entry. */
static tp_label field_label(const tp_node *root, const tp_node *node)
{
    tp_label label = {""};
    for (const tp_node *parent = root; parent != node;) {
        const tp_node *child = parent + 1;
        int index = 0;
        for (; child + child->descendant_count < node; index++)
            child += 1 + child->descendant_count;
        if (child->key)
            tp_text_append(label.text, sizeof label.text, "%s%.40s", label.text[0] ? "." : "",
                           child->key);
        else if (parent != root || root->child_count > 1)
            tp_text_append(label.text, sizeof label.text, "[%d]", index);
        parent = child;
    }
    return label;
}

void tp_description_locate(const tp_description *description, const tp_node *node, tp_error *err)
{
    tp_label field = field_label(description->root, node);
    tp_error_prefix(err, "%.200s:%d%s%s", description->request->what, node->line,
                    field.text[0] ? ": " : "", field.text);
}

tp_status tp_description_expect(const tp_description *description, const tp_node *node,
                                tp_node_kind kind, const char *example, tp_error *err)
{
    if (node->kind == kind)
        return TP_OK;
    const char *quote = node->kind == TP_NODE_SCALAR ? "'" : "";
    return tp_fail_at(description, node, err, "it is %s%.80s%s: write it like %s", quote,
                      node->text, quote, example);
}

tp_status tp_description_require(const tp_description *description, const tp_node *object,
                                 const char *key, tp_node_kind kind, const char *example,
                                 const tp_node **value, tp_error *err)
{
    *value = tp_node_get(object, key);
    if (!*value)
        return tp_fail_at(description, object, err, "\"%s\" is missing or null: add \"%s\": %s",
                          key, key, example);
    return tp_description_expect(description, *value, kind, example, err);
}

tp_status tp_description_check_keys(const tp_description *description, const tp_node *object,
                                    const char *const *known, int known_count, tp_error *err)
{
    tp_label example;
    TP_TEXT_SET(example.text, "{\"%s\": ...}", known[0]);
    TP_TRY(tp_description_expect(description, object, TP_NODE_OBJECT, example.text, err));
    uint32_t seen = 0;
    for (TP_EACH_CHILD(field, object)) {
        int index = tp_name_index(field->key, known, known_count);
        if (index >= 0 && seen >> index & 1)
            return tp_fail_at(description, field, err, "it is given twice: keep one");
        if (index >= 0)
            seen |= 1U << index;
    }
    for (TP_EACH_CHILD(field, object)) {
        if (tp_name_index(field->key, known, known_count) >= 0)
            continue;
        const char *nearest = tp_name_nearest(field->key, known, known_count);
        if (nearest && !(seen >> tp_name_index(nearest, known, known_count) & 1))
            description->request->note("%s:%d: ignoring \"%.80s\": did you mean \"%s\"?",
                                       description->request->what, field->line, field->key,
                                       nearest);
    }
    return TP_OK;
}
