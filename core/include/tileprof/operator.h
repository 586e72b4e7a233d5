/* What an operator is: a prototype, a schedule with its Compute, and a reference. */
#ifndef TILEPROF_OPERATOR_H
#define TILEPROF_OPERATOR_H

#include "tileprof/tileprof.h"

TP_BEGIN_API

typedef struct tp_schedule tp_schedule;
typedef struct tp_tile tp_tile;

/* One operator on particular tensors. Every way of naming work ends in a list of these. */
typedef struct {
    tp_config config;
    int input_count, output_count;
    tp_tensor inputs[TP_MAX_INPUTS];
    tp_tensor outputs[TP_MAX_OUTPUTS];
} tp_case;

typedef struct {
    const char *name; /* NULL ends the list. */
    bool optional;
} tp_port;

typedef enum { TP_ATTR_BOOL, TP_ATTR_INT, TP_ATTR_FLOAT, TP_ATTR_INTS } tp_attr_type;

typedef struct {
    const char *name; /* NULL ends the list. */
    const char *alias;
    tp_attr_type type;
    bool names_axes; /* Of the first input, so -1 and rank - 1 are one case. */
    tp_attr initial;
    const char *summary;
} tp_attr_spec;

/* Takes what a reference computed for one output element. `slack` bounds the error that float32
 * arithmetic may add before the result is rounded, in units of 2^-24. */
typedef struct tp_expectation tp_expectation;
struct tp_expectation {
    void (*element)(tp_expectation *self, int output, int64_t index, double value, double slack);
};

/* The naive float64 computation, in pieces (an element, or a row) that each stand alone. */
typedef struct {
    int64_t count;
    int64_t cost;    /* Input elements read for one piece. */
    int64_t per_row; /* Pieces side by side in a row of the output: samples take the rows' ends. */
} tp_pieces;

typedef void (*tp_compute)(const tp_tile *tile);

/* One instruction set's build of a Compute, by the type of the first input. */
typedef struct {
    tp_compute compute[TP_DTYPE_COUNT];
} tp_kernel;

/* For an object that a file defines once for each instruction set, as <name>_avx2 and so on: its
 * declarations, and the initialisers of an array of pointers indexed by tp_isa. */
#ifdef __x86_64__
#define TP_DECLARE_BUILDS(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define TP_BUILDS(name) &name##_baseline, &name##_avx2, &name##_avx512
#else
#define TP_DECLARE_BUILDS(type, name) extern const type name##_baseline
#define TP_BUILDS(name) &name##_baseline
#endif

#define TP_FLOAT_TYPES (1U << TP_FLOAT32 | 1U << TP_FLOAT16 | 1U << TP_BFLOAT16)

struct tp_op {
    const char *name;
    const char *alias;
    const char *summary;
    const char *edges; /* What happens on NaN, infinities and empty tensors. */
    tp_port inputs[TP_MAX_INPUTS + 1];
    tp_port outputs[TP_MAX_OUTPUTS + 1];
    tp_attr_spec attrs[TP_MAX_ATTRS + 1];
    unsigned dtypes; /* A bit for each type that the inputs may have; they all have the same. */
    bool in_place;   /* The first output may be the very memory of an input of its size. */

    /* For a person who gave only the leading shapes: adds the other required inputs, and fits
     * attributes still at their defaults to them. NULL repeats the first input. */
    void (*complete)(tp_case *c);
    /* Checks shapes and attributes, and describes every output. */
    tp_status (*infer)(const tp_case *c, tp_tensor *outputs, tp_error *err);

    const tp_schedule *schedule;
    /* Describes the plan's case in the schedule's terms: plan->geometry or plan->gemm. */
    void (*lower)(tp_plan *plan);
    const tp_kernel *kernels[TP_ISA_COUNT];

    tp_pieces (*pieces)(const tp_case *c);
    void (*reference)(const tp_case *c, int64_t piece, tp_expectation *expect);
    /* The piece that gives an output element. NULL when it has the element's own number. */
    int64_t (*piece_of)(const tp_case *c, int output, int64_t index);
};

/* The built-in operators. tp_op_at returns NULL past the last. */
const tp_op *tp_op_at(int index);
tp_status tp_op_find(const char *name, const tp_op **op, tp_error *err);

tp_config tp_config_defaults(const tp_op *op);
int tp_port_count(const tp_port *ports);
int tp_attr_count(const tp_op *op);

/* "true", "1e-07", "-1" or "0,-1": text that tp_config_set_text reads back exactly. */
tp_label tp_attr_label(tp_attr_type type, const tp_attr *attr);

/* Derives what was left out when only leading shapes were given: see tp_op.complete. */
void tp_case_complete(tp_case *c);

/* Checks the inputs against the prototype. With no outputs declared it adds them all; otherwise it
 * checks each against the inferred one. */
tp_status tp_case_resolve(tp_case *c, tp_error *err);

/* "Add float16 1024x1024, 1024x1024" */
tp_label tp_case_label(const tp_case *c);

/* Turns an axis that may count from the end into 0..rank-1. */
tp_status tp_axis_resolve(const char *attr_name, int64_t axis, const tp_tensor *tensor,
                          int *resolved, tp_error *err);

/* An `infer` for elementwise operators: one output, of the inputs' NumPy broadcast shape. */
tp_status tp_infer_broadcast(const tp_case *c, tp_tensor *outputs, tp_error *err);

/* For references: a `pieces` of one element each; the element of `input` that broadcasts to an
 * index of `output`; and the slack of a float32 sum of `count` terms. */
tp_pieces tp_pieces_elementwise(const tp_case *c);
double tp_broadcast_get(const tp_tensor *input, const tp_tensor *output, int64_t index);
double tp_sum_slack(int64_t count, double largest_partial_sum, double sum_of_magnitudes);

TP_END_API

#endif
