/* One process's share of a command's cases. */
#ifndef TUNER_SHARD_H
#define TUNER_SHARD_H

#include "tileprof/tensor.h"

typedef struct {
    int number, count; /* From 1. */
} tp_shard;

/* "2/8", or "auto" for the rank that mpirun or srun gave this process. */
tp_status tp_shard_parse(const char *text, tp_shard *shard, tp_error *err);

/* Cases are dealt out in turn, because lists tend to run from small to large. */
bool tp_shard_has(tp_shard shard, int64_t case_index);

#endif
