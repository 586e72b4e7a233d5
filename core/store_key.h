/* What a stored tiling is for, in two forms: JSON for the file, and flat text for lookups. */
#ifndef CORE_STORE_KEY_H
#define CORE_STORE_KEY_H

#include <cJSON.h>

#include "core/store.h"

/* Holds what can differ between the plans of one process, so neither the machine nor the target.
 * Its second line has the inputs and its third the outputs, each ending in its shape and a tab.
 * There is room for the most tensors and attributes, each at its longest. */
typedef struct {
    size_t length;
    char text[8192];
} tp_store_key;

/* Neither allocates nor calls printf: every plan made with a store pays for it. */
void tp_store_key_of_plan(tp_store_key *key, const tp_plan *plan);

/* Whether a key names kernels that this release has, and so parameters that it can check. */
bool tp_store_key_is_builtin(const cJSON *json);

/* False when no plan of this process can have the key: it is for another machine, kernel or target,
 * or has a member that this release does not know. `machine` is from tp_store_machine_json. */
bool tp_store_key_of_json(tp_store_key *key, const cJSON *json, const cJSON *machine);

/* The caller deletes each. NULL when out of memory. */
cJSON *tp_store_machine_json(void);
cJSON *tp_store_key_json(const tp_plan *plan);
cJSON *tp_store_subject_json(const tp_store_subject *subject);

/* Any key as compact JSON that is the same however its members were ordered. It sorts them in
 * place. The caller frees the text with cJSON_free; NULL when out of memory, or when `json` is. */
char *tp_store_key_identity(cJSON *json);

#endif
