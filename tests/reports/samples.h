/* Runs with figures made up for the tests, so that what is printed of them is known exactly. */
#ifndef TESTS_REPORTS_SAMPLES_H
#define TESTS_REPORTS_SAMPLES_H

#include <stdio.h>

#include "core/text.h"
#include "reports/report.h"
#include "tests/support/program.h"

static inline void *zeroed(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    require(memory, "out of memory");
    return memory;
}

static inline tp_settings sample_config(int64_t tile_length)
{
    tp_tiling tiling = tp_tiling_auto();
    tiling.value[TP_TILE_LENGTH] = tile_length;
    tiling.value[TP_BLOCK_DIM] = 2;
    tiling.value[TP_BUFFER_NUM] = 2;
    tiling.value[TP_STAGING] = TP_STAGING_COPY;
    return tp_settings_of_tiling(&tiling);
}

/* Each core takes 1000 ns a tile: 200 to copy in, 600 to compute and 100 to copy out. */
static inline tp_timeline sample_timeline(int cores, int64_t tiles)
{
    static const struct {
        const char *name;
        tp_pipe pipe;
        int64_t start_ns, end_ns;
    } stages[] = {{"In flight, slot 0", TP_PIPE_MTE2, 200, 1000},
                  {"CopyIn", TP_PIPE_MTE2, 0, 200},
                  {"Compute", TP_PIPE_VECTOR, 200, 800},
                  {"CopyOut", TP_PIPE_MTE3, 800, 900}};
    tp_timeline timeline = {.lane_count = cores * TP_COUNT(stages), .duration_ns = 1000 * tiles};
    timeline.lanes = zeroed(timeline.lane_count, sizeof(tp_lane));
    for (int i = 0; i < timeline.lane_count; i++) {
        tp_lane *lane = &timeline.lanes[i];
        int stage = i % TP_COUNT(stages);
        lane->core = i / TP_COUNT(stages);
        lane->pipe = stages[stage].pipe;
        lane->in_flight = stage == 0;
        lane->spans = zeroed(tiles, sizeof(tp_span));
        lane->span_count = tiles;
        TP_TEXT_SET(lane->name, "%s", stages[stage].name);
        for (int64_t tile = 0; tile < tiles; tile++)
            lane->spans[tile] = (tp_span){.start_ns = 1000 * tile + stages[stage].start_ns,
                                          .end_ns = 1000 * tile + stages[stage].end_ns,
                                          .busy_ns = stages[stage].end_ns - stages[stage].start_ns,
                                          .count = 1,
                                          .block = lane->core,
                                          .tile = tile};
    }
    return timeline;
}

static inline void replace_first_span(tp_run *run, int lane, tp_span span)
{
    tp_lane *lanes = run->timeline.lanes;
    require(lanes && lanes[lane].spans, "there is no lane %d", lane);
    lanes[lane].spans[0] = span;
}

/* As `verify` leaves a run. */
static inline tp_run sample_checked_run(void)
{
    const tp_figure untimed = tp_figure_unknown("the case was not timed");
    return (tp_run){
        .op = "LayerNorm",
        .target = "cpu",
        .input_count = 2,
        .output_count = 1,
        .inputs = {TP_TENSOR(NULL, TP_FLOAT16, 64, 1024), TP_TENSOR(NULL, TP_FLOAT16, 1024)},
        .outputs = {TP_TENSOR(NULL, TP_FLOAT16, 64, 1024)},
        .attrs = {.count = 2,
                  .items = {{.name = "axis", .text = "-1", .defaulted = true},
                            {.name = "epsilon", .text = "0.001"}}},
        .config = sample_config(4096),
        .config_origin = "stored",
        .isa = "avx2",
        .cache = "warm",
        .threads = 2,
        .tile_count = tp_figure_of(1000),
        .local_bytes = tp_figure_of(32768),
        .check = {.outcome = TP_PASSED,
                  .elements = 65536,
                  .checked = 65536,
                  .max_abs_error = tp_figure_of(0.002),
                  .max_ulp_error = tp_figure_of(0.5),
                  .max_tolerance_used = tp_figure_of(0.25)},
        .pipes = {untimed, untimed, untimed, untimed, untimed},
        .core_busy = untimed,
        .read_gbs = untimed,
        .write_gbs = untimed,
        .gflops = untimed,
        .roof_fraction = tp_figure_unknown("no roofs"),
    };
}

static inline tp_duration sample_duration(double median_us)
{
    return (tp_duration){.samples = 1200,
                         .batch = 4,
                         .median_us = median_us,
                         .low_us = median_us - 1,
                         .high_us = median_us + 2,
                         .total_us = 1200 * median_us,
                         .converged = true};
}

static inline tp_run sample_profiled_run(void)
{
    tp_run run = sample_checked_run();
    run.duration = sample_duration(500);
    run.pipe_method = TP_PIPES_REPLAY;
    run.pipes[TP_PIPE_MTE2] = tp_figure_of(0.1 + 0.2);
    run.pipes[TP_PIPE_VECTOR] = tp_figure_of(0.75);
    run.pipes[TP_PIPE_CUBE] = tp_figure_unknown("not used");
    run.pipes[TP_PIPE_MTE3] = tp_figure_of(0.2);
    run.pipes[TP_PIPE_SCALAR] = tp_figure_of(0.001);
    run.core_busy = tp_figure_of(0.9);
    run.read_gbs = tp_figure_of(20);
    run.write_gbs = tp_figure_of(10.5);
    run.gflops = tp_figure_of(7.25);
    run.bound = TP_BOUND_COMPUTE;
    TP_TEXT_SET(run.verdict, "Arithmetic alone takes 75%% of the time.");
    TP_TEXT_SET(run.next_command, "tileprof view");
    run.timeline = sample_timeline(2, 500);
    return run;
}

/* Tile length 256 << i took 400 + 50 * i us, but for one wrong and one rejected trial. */
static inline tp_run sample_tuned_run(void)
{
    enum { TRIALS = 8 };
    tp_run run = sample_checked_run();
    TP_TEXT_SET(run.config_origin, "tuned");
    run.config = sample_config(512);
    run.duration = sample_duration(400);
    run.tuning = (tp_tuning){.trials = zeroed(TRIALS, sizeof(tp_trial)),
                             .trial_count = TRIALS,
                             .heuristic = sample_config(4096),
                             .heuristic_duration = sample_duration(600)};
    for (int i = 0; i < TRIALS; i++) {
        tp_trial *trial = &run.tuning.trials[i];
        trial->config = sample_config(256 << i);
        TP_TEXT_SET(trial->status, "%s", i == 0 ? "wrong" : i == 7 ? "rejected" : "ok");
        trial->duration_us = i == 7 ? tp_figure_unknown("too large") : tp_figure_of(400 + 50 * i);
    }
    return run;
}

static inline void add_run(tp_profile *profile, tp_run run)
{
    assert_ok(tp_profile_add(profile, &run, &err));
}

static inline tp_profile profile_of(tp_run run)
{
    tp_profile profile = {0};
    tp_host_describe(&profile.host);
    add_run(&profile, run);
    return profile;
}

/* These two need a FOLDER_TEST, which owns the text. */
static inline const char *styled_report(const tp_profile *profile, const tp_format *format,
                                        tp_style style)
{
    assert_ok(
        tp_report_save("report", format, &(tp_report){.profile = profile, .style = style}, &err));
    return tp_test_read("report", NULL);
}

/* Frees the run. */
static inline const char *report_of(tp_run run, const tp_format *format)
{
    tp_profile profile = profile_of(run);
    const char *text = styled_report(&profile, format, (tp_style){0});
    tp_profile_free(&profile);
    return text;
}

static inline int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

#define assert_lacks(text, part) require(!strstr(text, part), "\"%s\" is in:\n%s", part, text)

#endif
