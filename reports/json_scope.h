/* Maps C values to the members of a JSON object, in either direction. The same calls write a
 * document and read it back, so a field cannot be saved and then forgotten on loading. */
#ifndef REPORTS_JSON_SCOPE_H
#define REPORTS_JSON_SCOPE_H

#include <cJSON.h>

#include "profiler/profile.h"

/* The first failure sticks, and turns the calls after it into nothing. */
typedef struct {
    bool reading;
    tp_status status;
    tp_error *err;
} tp_json_pass;

/* A record (the machine, a run, a trial) keeps the reasons for its nulls in one "unknown" object,
 * by their paths within it. On reading, a member that is null or missing leaves its value alone. */
typedef struct {
    tp_json_pass *pass;
    cJSON *object;        /* NULL when the document lacks it. */
    cJSON *record;        /* This object, or the record that it is part of. */
    char place[96];       /* Of the record, for messages: "runs[3]." */
    char path[96];        /* Within the record: "duration_us." */
    const char *why_null; /* While set, values are written as null with this reason. */
} tp_json_scope;

tp_json_scope tp_json_root(tp_json_pass *pass, cJSON *document);
tp_json_scope tp_json_object(const tp_json_scope *parent, const char *key);
tp_json_scope tp_json_record(const tp_json_scope *parent, const char *key);

/* Puts the record's reasons last. */
void tp_json_record_end(const tp_json_scope *record);

/* The same scope, writing nulls unless `known`. */
tp_json_scope tp_json_unless(const tp_json_scope *scope, bool known, const char *why_null);

/* Writes null with the scope's reason. */
void tp_json_null(const tp_json_scope *scope, const char *key);

/* A list of records. */
typedef struct {
    const tp_json_scope *parent;
    const char *key;
    cJSON *array, *last;
    int64_t count; /* As given when writing; as found when reading. */
    int64_t visited;
} tp_json_list;

tp_json_list tp_json_list_open(const tp_json_scope *parent, const char *key, int64_t count,
                               int64_t most);
/* False after the last item or a failure. */
bool tp_json_list_next(tp_json_list *list, tp_json_scope *item);

/* Each returns whether the member has a value. Whole numbers past 2^53, which most readers would
 * round, are strings. */
bool tp_json_bool(const tp_json_scope *scope, const char *key, bool *value);
bool tp_json_int(const tp_json_scope *scope, const char *key, int *value);
bool tp_json_int64(const tp_json_scope *scope, const char *key, int64_t *value);
bool tp_json_real(const tp_json_scope *scope, const char *key, double *value);
bool tp_json_text(const tp_json_scope *scope, const char *key, char *text, size_t size);
bool tp_json_name(const tp_json_scope *scope, const char *key, int *index, const char *const *names,
                  int count);
void tp_json_figure(const tp_json_scope *scope, const char *key, tp_figure *figure);
void tp_json_shape(const tp_json_scope *scope, const char *key, tp_tensor *tensor);

/* A list of `*count` numbers, with null for NaN. Reading allocates it, and leaves NULL for none. */
void tp_json_reals(const tp_json_scope *scope, const char *key, double **values, int64_t *count);

/* Text that is a whole number goes as a number. */
bool tp_json_setting(const tp_json_scope *scope, const char *key, tp_setting *setting);

#define TP_JSON_TEXT(scope, key, array) tp_json_text(scope, key, array, sizeof(array))

/* Fails the pass with "<place of key> <complaint>". */
void tp_json_refuse(const tp_json_scope *scope, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Zeroed memory, or NULL after failing the pass. */
void *tp_json_allocate(const tp_json_scope *scope, int64_t count, size_t size);

/* A string that is valid UTF-8 and safe on a terminal; NULL when out of memory. */
cJSON *tp_json_create_text(const char *text);

#endif
