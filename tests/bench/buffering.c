/* What a second buffer gains under staging=copy, on data larger than the caches. To show that the
 * gain does not come from a slow start, the one-buffer run's copies are set beside memcpy. */
#include <stdio.h>

#include "core/clock.h"
#include "core/machine.h"
#include "core/text.h"
#include "profiler/recorder.h"
#include "profiler/timing.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

enum { ROUNDS = 9, SIZES = 4, COLUMNS = 4096 };

static double copies_us(const rig *r, const tp_plan *plan)
{
    tp_timeline timeline;
    double ns = 0;
    assert_ok(tp_timeline_record(&r->workload, plan, 1, &timeline, &err));
    for (int i = 0; i < timeline.lane_count; i++)
        for (int64_t s = 0; s < timeline.lanes[i].span_count; s++)
            if (timeline.lanes[i].pipe != TP_PIPE_VECTOR)
                ns += (double)timeline.lanes[i].spans[s].busy_ns;
    tp_timeline_free(&timeline);
    return ns / 1e3;
}

/* The same route as the kernel's, through a buffer of `bytes`; or with NULL, straight across. */
static double memcpy_us(const rig *r, char *buffer, int64_t bytes)
{
    const char *x = r->workload.inputs[0];
    char *y = r->workload.outputs[0];
    const int64_t total = r->plan.input_bytes[0], start_ns = tp_clock_ns();
    if (!buffer)
        memcpy(y, x, (size_t)total);
    for (int64_t done = 0; buffer && done < total; done += bytes) {
        memcpy(buffer, x + done, (size_t)bytes);
        __asm__ volatile("" : : "r"(buffer) : "memory");
        memcpy(y + done, buffer, (size_t)bytes);
    }
    return (double)(tp_clock_ns() - start_ns) / 1e3;
}

static void print_copies(const rig *r, const tp_plan *plan)
{
    const int64_t bytes = plan->geometry.tile_rows * plan->geometry.width * 4;
    char *buffer = malloc((size_t)bytes);
    require(buffer, "out of memory");
    double samples[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        samples[0][round] = copies_us(r, plan);
        samples[1][round] = memcpy_us(r, buffer, bytes);
        samples[2][round] = memcpy_us(r, NULL, 0);
    }
    for (int i = 0; i < 3; i++)
        printf(" %.1f |", tp_duration_of(samples[i], ROUNDS).median_us / 1e3);
    free(buffer);
}

/* Each buffer count gets its own best tile length. */
static void compare(const char *op)
{
    const int64_t rows = tp_max(8192, 4 * tp_machine_cache_or_typical(3) / COLUMNS / 4);
    tp_case c = CASE(op, "staging=copy block_dim=1", SHAPE(TP_FLOAT32, rows, COLUMNS));
    rig *r = rig_open(c);
    static tp_plan plans[2 * SIZES];
    tp_contender contenders[2 * SIZES], *best[2] = {&contenders[0], &contenders[SIZES]};
    for (int i = 0; i < 2 * SIZES; i++) {
        c.config.tiling.value[TP_BUFFER_NUM] = 1 + i / SIZES;
        c.config.tiling.value[TP_TILE_LENGTH] = 256 << 2 * (i % SIZES);
        assert_ok(tp_plan_init(&plans[i], &c, &err));
        contenders[i] = (tp_contender){.plan = &plans[i]};
    }
    const tp_timing_budget budget = {.max_seconds = 3, .min_samples = ROUNDS};
    assert_ok(tp_time(&r->workload, contenders, 2 * SIZES, &budget, &err));
    for (int i = 0; i < 2 * SIZES; i++)
        if (contenders[i].duration.median_us < best[i / SIZES]->duration.median_us)
            best[i / SIZES] = &contenders[i];
    const double one = best[0]->duration.median_us, two = best[1]->duration.median_us;
    printf("| %s | %.1f | %.1f | %.2fx |", tp_case_label(&c).text, one / 1e3, two / 1e3, one / two);
    print_copies(r, best[0]->plan);
    printf("\n");
    rig_close(r);
}

int main(void)
{
    printf("| staging=copy, one thread, ms | One buffer | Two | Gain | One buffer's CopyIn and "
           "CopyOut | memcpy by the same route | memcpy straight across |\n"
           "|---|---|---|---|---|---|---|\n");
    compare("Sigmoid");
    compare("SoftmaxV2");
    return 0;
}
