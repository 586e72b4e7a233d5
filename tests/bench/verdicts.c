/* How often planted bottlenecks get the right verdict, and how near kernels come to their roofs. */
#include <stdio.h>

#include "core/machine.h"
#include "core/text.h"
#include "profiler/measure.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

extern const tp_op tp_op_nested_sigmoid;

enum { RUNS = 20 };

static tp_host host;

static tp_run measure(tp_case c, bool cold)
{
    rig *r = rig_open(c);
    tp_run run;
    r->workload.cold = cold;
    tp_run_init(&run, &r->plan);
    assert_ok(tp_measure(&r->workload, &r->plan, &(tp_measure_options){0}, &host, &run, &err));
    tp_run_free(&run); /* Its figures stay. */
    rig_close(r);
    return run;
}

static void plant(const char *title, tp_case c, int threads, tp_bound expected)
{
    if (threads > tp_machine_get()->cpu_count)
        return;
    c.config.threads = threads;
    int right = 0;
    for (int i = 0; i < RUNS; i++)
        right += measure(c, false).bound == expected;
    printf("| %s | %s | %d of %d |\n", title, tp_bound_names[expected], right, RUNS);
    fflush(stdout);
}

static void print_verdicts(void)
{
    const tp_tensor square = SHAPE(TP_FLOAT32, 1024, 1024);
    tp_case nested = CASE("Sigmoid", "", SHAPE(TP_FLOAT32, (256 << 20) / 8));
    nested.config.op = &tp_op_nested_sigmoid;
    printf("| Planted | Expected | Right |\n|---|---|---|\n");
    plant("Add, 512 MiB", CASE("Add", "", SHAPE(TP_FLOAT32, (512 << 20) / 12)), TP_AUTO,
          TP_BOUND_MEMORY);
    plant("Add, 384 KiB, one thread", CASE("Add", "", SHAPE(TP_FLOAT32, (384 << 10) / 12)), 1,
          TP_BOUND_MEMORY);
    plant("MatMul, 1024 square", CASE("MatMul", "", square), TP_AUTO, TP_BOUND_COMPUTE);
    plant("Eight nested sigmoids, 256 MiB", nested, TP_AUTO, TP_BOUND_COMPUTE);
    plant("Add, tile_length=16", CASE("Add", "tile_length=16", square), TP_AUTO, TP_BOUND_OVERHEAD);
    plant("MatMul, block_dim=1 on two cores", CASE("MatMul", "block_dim=1", square), 2,
          TP_BOUND_IMBALANCE);
}

/* The kernels that come nearest a roof, on working sets from 12 KiB to past the caches. */
static void print_highest_fractions(void)
{
    static const char *const ops[] = {"Add", "Sigmoid", "MatMul"};
    printf("\n| Highest share of a roof | Cases | Share | At |\n|---|---|---|---|\n");
    for (int cold = 0; cold < 2; cold++) {
        tp_run highest = {0};
        int cases = 0;
        for (int op = 0; op < TP_COUNT(ops); op++)
            for (int64_t side = 32; side <= (op == 2 ? 1024 : 8192);
                 side += side * (op ? 3 : 1) / 2)
                for (int threads = 1; threads <= tp_min(2, tp_machine_get()->cpu_count);
                     threads++) {
                    tp_case c = CASE(ops[op], "", SHAPE(TP_FLOAT32, side, side));
                    c.config.threads = threads;
                    tp_run run = measure(c, cold);
                    if (run.roof_fraction.value > highest.roof_fraction.value)
                        highest = run;
                    cases++;
                }
        printf("| %s cache | %d | %.0f%% | %s on %d, %s |\n", highest.cache, cases,
               100 * highest.roof_fraction.value, tp_run_label(&highest).text,
               highest.roofline.cores, highest.roofline.level);
    }
}

int main(void)
{
    tp_host_describe(&host);
    print_verdicts();
    print_highest_fractions();
    return 0;
}
