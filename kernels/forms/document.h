/* A JSON or YAML file as a tree whose nodes know their lines. */
#ifndef KERNELS_FORMS_DOCUMENT_H
#define KERNELS_FORMS_DOCUMENT_H

#include "tileprof/tensor.h"

enum { TP_MAX_DOCUMENT_BYTES = 16 << 20, TP_MAX_DOCUMENT_LEVELS = 64 };

typedef enum { TP_NODE_NULL, TP_NODE_SCALAR, TP_NODE_LIST, TP_NODE_OBJECT } tp_node_kind;

/* Nodes lie in the order of the file, so a node's descendants follow it. An object's children are
 * its values. */
typedef struct {
    const char *key;  /* NULL unless its parent is an object. */
    const char *text; /* Of a scalar; for the others, words such as "a list". */
    tp_node_kind kind;
    int line;
    int child_count, descendant_count;
} tp_node;

typedef struct {
    tp_node *root;
    char *texts;
} tp_document;

/* Takes comments, trailing commas and a byte-order mark. On failure there is nothing to free. */
tp_status tp_document_read(const char *path, tp_document *document, tp_error *err);
void tp_document_free(tp_document *document);

/* The inside of a `for` header. */
#define TP_EACH_CHILD(child, parent)                                                               \
    const tp_node *child = (parent) + 1;                                                           \
    (child) <= (parent) + (parent)->descendant_count;                                              \
    (child) += 1 + (child)->descendant_count

/* An object's value for a key in any letter case. NULL if it has none or it is null, and for a
 * NULL or any other kind of node. */
const tp_node *tp_node_get(const tp_node *object, const char *key);

#endif
