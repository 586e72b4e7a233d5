#include "profiler/verdict.h"

#include "core/text.h"

#define IMBALANCED_BELOW 0.6
#define OVERHEAD_ABOVE 0.2
#define SATURATED_FROM 0.9
/* Shorter work than this gains less from a second core than handing it over costs. */
#define WORTH_SHARING_US 10.0

static bool is_imbalanced(const tp_run *run)
{
    const tp_figure *roof = &run->roofline.all_threads_gbs;
    bool saturated =
        roof->known && run->read_gbs.value + run->write_gbs.value >= SATURATED_FROM * roof->value;
    /* The time between many tiny blocks is in no span, but it is overhead, not idleness. */
    bool between_blocks =
        run->roofline.cores >= run->threads && run->pipes[TP_PIPE_SCALAR].value > OVERHEAD_ABOVE;
    return run->threads > 1 && !between_blocks && run->core_busy.known &&
           run->core_busy.value < IMBALANCED_BELOW && !saturated &&
           run->duration.median_us >= WORTH_SHARING_US;
}

void tp_run_judge(tp_run *run)
{
    const tp_figure *pipes = run->pipes;
    const tp_figure *arithmetic = tp_run_arithmetic(run);
    const double moving = pipes[TP_PIPE_MTE2].value + pipes[TP_PIPE_MTE3].value;
    if (is_imbalanced(run)) {
        run->bound = TP_BOUND_IMBALANCE;
        TP_TEXT_SET(run->verdict, "The %d cores have work for only %.0f%% of the time, on average.",
                    run->threads, 100 * run->core_busy.value);
    } else if (pipes[TP_PIPE_SCALAR].known && pipes[TP_PIPE_SCALAR].value > OVERHEAD_ABOVE) {
        run->bound = TP_BOUND_OVERHEAD;
        TP_TEXT_SET(run->verdict,
                    "The launch and the loop over tiles alone take %.0f%% of the time.",
                    100 * pipes[TP_PIPE_SCALAR].value);
    } else if (!arithmetic->known || !pipes[TP_PIPE_MTE2].known || !pipes[TP_PIPE_MTE3].known) {
        run->bound = TP_BOUND_UNKNOWN;
        TP_TEXT_SET(run->verdict, "The pipes are not all known, so what limits it is not either.");
    } else if (moving >= arithmetic->value) {
        run->bound = TP_BOUND_MEMORY;
        TP_TEXT_SET(run->verdict,
                    "Loads and stores alone take %.0f%% of the time; arithmetic, %.0f%%.",
                    100 * moving, 100 * arithmetic->value);
    } else {
        run->bound = TP_BOUND_COMPUTE;
        TP_TEXT_SET(run->verdict,
                    "Arithmetic alone takes %.0f%% of the time; loads and stores, %.0f%%.",
                    100 * arithmetic->value, 100 * moving);
    }
}
