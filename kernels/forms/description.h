/* What the readers of each kind of description file share. */
#ifndef KERNELS_FORMS_DESCRIPTION_H
#define KERNELS_FORMS_DESCRIPTION_H

#include "kernels/forms/cases.h"
#include "kernels/forms/document.h"

typedef struct {
    const tp_request *request; /* Its `what` is the file. */
    const tp_node *root;
    tp_case_list *list;
} tp_description;

/* ATC's --singleop JSON. */
tp_status tp_singleop_read(const tp_description *description, tp_error *err);

/* Puts "file:line: input_desc[0].shape" before the message in `err`. */
void tp_description_locate(const tp_description *description, const tp_node *node, tp_error *err);

#define tp_fail_at(description, node, err, ...)                                                    \
    (tp_error_set(err, __VA_ARGS__), tp_description_locate(description, node, err), TP_ERR_INPUT)

/* TP_TRY for a call that knows nothing of the file. */
#define TP_TRY_AT(description, node, err, call)                                                    \
    do {                                                                                           \
        tp_status located_ = (call);                                                               \
        if (located_ != TP_OK) {                                                                   \
            tp_description_locate(description, node, err);                                         \
            return located_;                                                                       \
        }                                                                                          \
    } while (0)

/* `example` shows what would be right: "[8, 16]". */
tp_status tp_description_expect(const tp_description *description, const tp_node *node,
                                tp_node_kind kind, const char *example, tp_error *err);

/* The value of a key that the object must have. */
tp_status tp_description_require(const tp_description *description, const tp_node *object,
                                 const char *key, tp_node_kind kind, const char *example,
                                 const tp_node **value, tp_error *err);

/* Requires an object, and refuses one of the `known` keys given twice. Other keys are ignored, as
 * the vendor's tools do, but with a note if they look like a misspelling. Up to 32 keys. */
tp_status tp_description_check_keys(const tp_description *description, const tp_node *object,
                                    const char *const *known, int known_count, tp_error *err);

#endif
