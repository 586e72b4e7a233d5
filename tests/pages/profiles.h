/* Made-up profiles that the HTML and Markdown tests share. */
#ifndef TESTS_PAGES_PROFILES_H
#define TESTS_PAGES_PROFILES_H

#include "tests/reports/samples.h"

/* A name, and what a reader should see of it. */
static const char *const awkward_names[][2] = {
    {"<script>window.ran=1</script>", NULL},
    {"</script><img src=x onerror='window.ran=1'>", NULL},
    {"<!--<script>", NULL},
    {"=cmd()|'/c calc'!A1", NULL},
    {"a|b\\|c\\\\|d\\", NULL},
    {"`a``b` **c** _d_ ~~e~~ &amp; $f$", NULL},
    {"[a](b) http://a.test www.a.test @all #1 :x:", NULL},
    {"@DATA@ \"__proto__\" 加法", NULL},
    {"a\033[2Jb\n# c\xFF\xE2\x80\xAE", "a?[2Jb?# c??"},
};

static inline const char *shown_name(int index)
{
    return awkward_names[index][1] ? awkward_names[index][1] : awkward_names[index][0];
}

/* The name is in each place where a file's text can be. */
static inline tp_run run_named(const char *name)
{
    tp_run run = sample_tuned_run();
    run.timeline = sample_timeline(1, 2);
    run.advice = zeroed(1, sizeof *run.advice);
    run.advice_count = 1;
    TP_TEXT_SET(run.op, "%s", name);
    TP_TEXT_SET(run.target, "%s", name);
    TP_TEXT_SET(run.verdict, "%s", name);
    TP_TEXT_SET(run.attrs.items[0].text, "%s", name);
    TP_TEXT_SET(run.config.items[1].text, "%s", name);
    TP_TEXT_SET(run.check.detail, "%s", name);
    TP_TEXT_SET(run.read_gbs.why_unknown, "%s", name);
    TP_TEXT_SET(run.advice->evidence, "%s", name);
    TP_TEXT_SET(run.advice->command, "%s", name);
    TP_TEXT_SET(run.timeline.lanes[0].name, "%s", name);
    TP_TEXT_SET(run.tuning.trials[1].config.items[0].text, "%s", name);
    return run;
}

/* Op<i> takes 100 + i us, and no two have the same figures or spans. */
static inline tp_profile profile_of_many(int count)
{
    tp_profile profile = {0};
    for (int i = 0; i < count; i++) {
        tp_run run = sample_profiled_run();
        tp_timeline_free(&run.timeline);
        run.timeline = sample_timeline(2, 50);
        for (int lane = 0; lane < run.timeline.lane_count; lane++)
            run.timeline.lanes[lane].spans[0].block = 8 * i + lane;
        TP_TEXT_SET(run.op, "Op%d", i);
        run.duration = sample_duration(100 + i);
        run.pipes[TP_PIPE_VECTOR] = tp_figure_of(1 / (1.1 + i));
        run.read_gbs = i == 1 ? tp_figure_unknown("no shapes") : tp_figure_of(1 + i / 7.0);
        run.gflops = tp_figure_of(1 + i / 3.0);
        run.roofline = (tp_roofline){.level = "L2",
                                     .cores = 2,
                                     .gbs = tp_figure_of(400),
                                     .gflops = tp_figure_of(800),
                                     .intensity = tp_figure_of(1 + i / 9.0)};
        add_run(&profile, run);
    }
    return profile;
}

/* One thread makes a call of 600 ns every 1000 ns. The last is Op1's, and takes 1 ms. */
static inline tp_profile profile_of_program(const char *name, int64_t call_count)
{
    tp_profile profile = profile_of_many(2);
    profile.application = zeroed(1, sizeof *profile.application);
    TP_TEXT_SET(profile.application->command, "%s", name);
    tp_timeline *timeline = &profile.application->timeline;
    *timeline = (tp_timeline){.lanes = zeroed(1, sizeof(tp_lane)),
                              .threads = zeroed(1, sizeof(tp_thread)),
                              .names = zeroed(2, sizeof(tp_span_name)),
                              .lane_count = 1,
                              .thread_count = 1,
                              .name_count = 2};
    timeline->threads[0] = (tp_thread){.pid = 7, .tid = 7, .name = "main"};
    timeline->names[1] = (tp_span_name){.text = "the long call", .run = 1};
    TP_TEXT_SET(timeline->names[0].text, "%s", name);
    tp_span *spans = zeroed(call_count, sizeof *spans);
    timeline->lanes[0] = (tp_lane){.kind = TP_LANE_CALLS, .spans = spans, .span_count = call_count};
    for (int64_t i = 0; i < call_count; i++) {
        const bool is_last = i + 1 == call_count;
        const int64_t length_ns = is_last ? 1000000 : 600;
        spans[i] = (tp_span){.start_ns = 1000 * i,
                             .end_ns = 1000 * i + length_ns,
                             .busy_ns = length_ns,
                             .count = 1,
                             .name = is_last};
        const tp_tally tally = tp_tally_of(&spans[i]);
        tp_tally_add(&timeline->names[is_last].tally, &tally);
        timeline->duration_ns = spans[i].end_ns;
    }
    return profile;
}

/* Frees the profile, and returns the file's size in bytes. */
static inline size_t save_as(const char *file, tp_profile profile)
{
    const tp_format *format;
    size_t bytes;
    assert_ok(tp_format_of_file(file, &format, &err));
    assert_ok(tp_report_save(file, format, &(tp_report){.profile = &profile}, &err));
    tp_profile_free(&profile);
    tp_test_read(file, &bytes);
    return bytes;
}

#endif
