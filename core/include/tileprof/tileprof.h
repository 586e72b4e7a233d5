/* Calling operators. Everything here is safe from several threads at once. */
#ifndef TILEPROF_TILEPROF_H
#define TILEPROF_TILEPROF_H

#include "tileprof/status.h"
#include "tileprof/tensor.h"
#include "tileprof/tiling.h"

#define TP_VERSION "0.1.0"

TP_BEGIN_API

enum { TP_MAX_INPUTS = 8, TP_MAX_OUTPUTS = 4, TP_MAX_ATTRS = 8, TP_MAX_ATTR_INTS = 16 };

typedef struct tp_op tp_op;
typedef struct tp_plan tp_plan;
typedef struct tp_store tp_store;

typedef enum {
    TP_ISA_BEST = TP_AUTO,
    TP_ISA_BASELINE, /* SSE2 or NEON. */
    TP_ISA_AVX2,
    TP_ISA_AVX512,
    TP_ISA_RECORD, /* Reports Compute's operations to an observer instead of running them. */
    TP_ISA_COUNT
} tp_isa;

/* An attribute's value. A bool or an int is ints[0]. */
typedef struct {
    bool given; /* False while it holds the operator's default. */
    int count;
    int64_t ints[TP_MAX_ATTR_INTS];
    double real;
} tp_attr;

/* A plain value that may be copied. Start from tp_config_init. */
typedef struct {
    const tp_op *op;
    tp_attr attrs[TP_MAX_ATTRS]; /* In the operator's order; set them by name, below. */
    tp_tiling tiling;
    int threads;           /* TP_AUTO: the allowed physical cores of one NUMA node. */
    tp_isa isa;            /* An upper bound: what the machine lacks is never used. */
    const tp_store *store; /* Tuned tilings. NULL: the file that TILEPROF_STORE names, if any. */
} tp_config;

/* The defaults of the operator with this name, in any letter case. */
tp_status tp_config_init(tp_config *config, const char *op_name, tp_error *err);

/* Each sets an attribute or a tiling parameter by name. The text form takes "true", "1e-5",
 * "0,-1", "[0, -1]" and "copy". A failed call changes nothing. */
tp_status tp_config_set_int(tp_config *config, const char *name, int64_t value, tp_error *err);
tp_status tp_config_set_float(tp_config *config, const char *name, double value, tp_error *err);
tp_status tp_config_set_ints(tp_config *config, const char *name, const int64_t *values, int count,
                             tp_error *err);
tp_status tp_config_set_text(tp_config *config, const char *name, const char *text, tp_error *err);

/* Fills in the type and shape of the first `output_count` outputs, and keeps their `data`. */
tp_status tp_infer(const tp_tensor *inputs, int input_count, tp_tensor *outputs, int output_count,
                   const tp_config *config, tp_error *err);

/* Checks, plans and runs once. Optional tensors may be left off the end of either list. */
tp_status tp_call(const tp_tensor *inputs, int input_count, const tp_tensor *outputs,
                  int output_count, const tp_config *config, tp_error *err);

/* Checks and plans once, for many runs. The tensors' `data` is not used. */
tp_status tp_plan_create(const tp_tensor *inputs, int input_count, const tp_tensor *outputs,
                         int output_count, const tp_config *config, tp_plan **plan, tp_error *err);

/* Takes one pointer for each tensor given to tp_plan_create. Scratch memory belongs to the calling
 * thread: the one that made the plan has it already, and any other allocates on its first run. */
tp_status tp_plan_run(const tp_plan *plan, const void *const *inputs, void *const *outputs,
                      tp_error *err);

tp_tiling tp_plan_tiling(const tp_plan *plan);
void tp_plan_destroy(tp_plan *plan);

/* Frees the calling thread's scratch memory now rather than when the thread ends. */
void tp_scratch_release(void);

/* Reads a file that `tileprof tune` wrote. Plans do not refer to the store once made. */
tp_status tp_store_open(const char *path, tp_store **store, tp_error *err);
void tp_store_close(tp_store *store);

/* Mark a range of the calling thread's time for `tileprof profile --application`; otherwise they do
 * nothing. Ranges nest, and the end closes the latest. The name's first 127 bytes are copied. */
void tp_range_begin(const char *name);
void tp_range_end(void);

/* The library's version, which may be newer than the TP_VERSION compiled against. */
const char *tp_version(void);

TP_END_API

#endif
