/* Short ways to set up operator cases in tests. Each fails the test on an error. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "profiler/verify.h"

/* `settings` is "name=value name=value"; inputs left off are derived from the first. */
#define CASE(op, settings, ...)                                                                    \
    case_of(op, settings, (const tp_tensor[]){__VA_ARGS__},                                        \
            (int)(sizeof((const tp_tensor[]){__VA_ARGS__}) / sizeof(tp_tensor)))
#define SHAPE(dtype, ...) TP_TENSOR(NULL, dtype, __VA_ARGS__)

tp_case case_of(const char *op, const char *settings, const tp_tensor *inputs, int input_count);

typedef struct {
    tp_plan plan;
    tp_workload workload;
} rig;

/* Plans the case and gives it random inputs. */
rig *rig_open(tp_case c);
void rig_close(rig *r);

/* Repeats `values` over an input. */
#define FILL(r, input, ...)                                                                        \
    rig_fill(r, input, (const double[]){__VA_ARGS__},                                              \
             (int)(sizeof((const double[]){__VA_ARGS__}) / sizeof(double)))
void rig_fill(rig *r, int input, const double *values, int count);

tp_check rig_check(rig *r, int64_t effort);
void rig_assert_right(rig *r); /* Checks every element. */
/* Against made-up roofs of 1,000 GB/s and 100,000 GFLOP/s a core, so that none are measured. */
void rig_measure(rig *r, unsigned metric_groups, tp_run *run);
double rig_output(const rig *r, int output, int64_t index);

/* Those that this machine runs, as far as TILEPROF_ISA allows. */
tp_isa best_isa(void);
#define FOR_EACH_ISA(isa) for (tp_isa isa = TP_ISA_BASELINE; (isa) <= best_isa(); (isa)++)

static inline tp_case on_isa(tp_isa isa, tp_case c)
{
    c.config.isa = isa;
    return c;
}

#endif
