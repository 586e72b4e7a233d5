/* Tells contents apart, to notice a change. It is no defence against someone who wants a clash. */
#ifndef TUNER_HASH_H
#define TUNER_HASH_H

#include "tileprof/operator.h"

/* Each mixes more into `*hash`, which may start as any number. */
void tp_hash_number(uint64_t *hash, uint64_t number);
void tp_hash_bytes(uint64_t *hash, const void *bytes, size_t count);
void tp_hash_text(uint64_t *hash, const char *text); /* NULL differs from "". */
/* The operator, types, layouts, shapes and attributes; not the data. */
void tp_hash_case(uint64_t *hash, const tp_case *c);
tp_status tp_hash_file(uint64_t *hash, const char *path, tp_error *err);

/* 16 hexadecimal digits. */
tp_label tp_hash_label(uint64_t hash);

#endif
