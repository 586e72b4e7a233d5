/* Made-up profiles, and comparisons of them. */
#ifndef TESTS_COMPARE_PROFILES_H
#define TESTS_COMPARE_PROFILES_H

#include "core/text.h"
#include "reports/comparison_builder.h"
#include "tests/support/test.h"

/* An Add of `length` elements, whose samples lie within 1% and whose loads take 60% of the time. */
static inline tp_run timed_run(int64_t length, double median_us)
{
    tp_run run = {
        .op = "Add",
        .target = "cpu",
        .input_count = 1,
        .inputs = {TP_TENSOR(NULL, TP_FLOAT32, length)},
        .config_origin = "heuristic",
        .isa = "avx2",
        .cache = "warm",
        .threads = 1,
        .check = {.outcome = TP_PASSED},
        .duration = {.samples = 100,
                     .median_us = median_us,
                     .low_us = median_us * 0.99,
                     .high_us = median_us * 1.01},
        .pipe_method = TP_PIPES_REPLAY,
        .pipes = {[TP_PIPE_MTE2] = tp_figure_of(0.6), [TP_PIPE_VECTOR] = tp_figure_of(0.2)},
    };
    tp_settings_add(&run.config, "tile_length", "4096", false);
    return run;
}

static inline tp_profile profile_of(tp_run *runs, int count)
{
    return (tp_profile){.host = {.model = "Z1", .isa = "avx2"}, .runs = runs, .run_count = count};
}

static inline void add_runs(tp_comparison_builder *builder, tp_side side, double made_s,
                            tp_run *runs, int count)
{
    const tp_profile profile = profile_of(runs, count);
    assert_ok(tp_comparison_add(builder, side, &profile, made_s, &err));
}

/* Frees the builder. */
static inline tp_comparison finish(tp_comparison_builder *builder)
{
    tp_comparison comparison;
    assert_ok(tp_comparison_finish(builder, &comparison, &err));
    tp_comparison_builder_free(builder);
    return comparison;
}

#endif
