/* The time from a key to the finished grid, for the slowest key of each view. Each key is pressed
 * at every zoom from the whole run down to a few nanoseconds. The terminal's own time is not
 * included. */
#include <locale.h>

#include "core/clock.h"
#include "reports/label.h"
#include "tests/reports/samples.h"
#include "tui/views/viewer.h"

enum { WIDTH = 200, HEIGHT = 60, ZOOMS = 32, RUNS = 100000, TRIALS = 10000 };

static tp_cell cells[WIDTH * HEIGHT];
static const tp_grid grid = {.cells = cells, .width = WIDTH, .height = HEIGHT, .unicode = true};
static unsigned seed = 1;

typedef struct {
    int64_t count, total_ns, slowest_ns;
    char slowest_key;
} timings;

static void press(tp_viewer *viewer, const char *keys, timings *t)
{
    for (; *keys; keys++) {
        const int64_t start_ns = tp_clock_ns();
        tp_viewer_press(viewer, *keys);
        tp_viewer_draw(viewer, &grid);
        const int64_t ns = tp_clock_ns() - start_ns;
        t->slowest_key = (char)(ns > t->slowest_ns ? *keys : t->slowest_key);
        t->slowest_ns = tp_max(t->slowest_ns, ns);
        t->total_ns += ns;
        t->count++;
    }
}

static void time_keys(tp_viewer *viewer, const char *title, const char *first, const char *keys,
                      int rounds)
{
    timings t = {0};
    press(viewer, first, &t);
    for (int round = 0; round < rounds; round++)
        press(viewer, keys, &t);
    printf("| %s | %s | %.2f | %.1f | `%s` |\n", title, tp_count_label(t.count).text,
           (double)t.total_ns / (double)t.count / 1e6, (double)t.slowest_ns / 1e6,
           t.slowest_key == '\n'     ? "Enter"
           : t.slowest_key == '\033' ? "Esc"
                                     : (char[]){t.slowest_key, '\0'});
}

static tp_viewer *open_timed(const tp_profile *profile, const tp_comparison *comparison,
                             const char *title)
{
    const int64_t start_ns = tp_clock_ns();
    tp_viewer *viewer =
        tp_viewer_open(&(tp_subject){.profile = profile, .comparison = comparison, .path = ""});
    require(viewer, "out of memory");
    tp_viewer_draw(viewer, &grid);
    printf("| **%s**, indexed in %.2f s | | | | |\n", title,
           (double)(tp_clock_ns() - start_ns) / 1e9);
    return viewer;
}

/* Eight lanes to a thread. Each name is a run's, if there are runs. */
static tp_profile application_of(int64_t spans, int lanes, int names, bool has_runs)
{
    tp_profile profile = {.application = zeroed(1, sizeof(tp_application))};
    tp_timeline *timeline = &profile.application->timeline;
    *profile.application = (tp_application){.command = "capture", .source = TP_IMPORTED};
    *timeline = (tp_timeline){.lanes = zeroed(lanes, sizeof(tp_lane)),
                              .lane_count = lanes,
                              .threads = zeroed(lanes, sizeof(tp_thread)),
                              .thread_count = (lanes + 7) / 8,
                              .names = zeroed(names, sizeof(tp_span_name)),
                              .name_count = names};
    for (int i = 0; i < names; i++) {
        timeline->names[i].run = has_runs ? i : -1;
        TP_TEXT_SET(timeline->names[i].text, "aclnnOperator%d float16 %dx4096, 4096", i % 300, i);
    }
    for (int i = 0; i < lanes; i++) {
        tp_lane *lane = &timeline->lanes[i];
        *lane = (tp_lane){
            .kind = TP_LANE_CALLS, .core = i / 8, .name = "Stream", .span_count = spans / lanes};
        lane->spans = zeroed(lane->span_count, sizeof(tp_span));
        for (int64_t s = 0, now_ns = 0; s < lane->span_count; s++) {
            const int64_t start_ns = now_ns + rand_r(&seed) % 8000, ns = 1 + rand_r(&seed) % 2000;
            lane->spans[s] = (tp_span){.start_ns = start_ns,
                                       .end_ns = now_ns = start_ns + ns,
                                       .busy_ns = ns,
                                       .count = 1,
                                       .name = rand_r(&seed) % names};
            const tp_tally one = tp_tally_of(&lane->spans[s]);
            tp_tally_add(&timeline->names[lane->spans[s].name].tally, &one);
        }
    }
    return profile;
}

static void time_timeline(int64_t spans, int lanes)
{
    tp_profile profile = application_of(spans, lanes, RUNS, false);
    tp_label title;
    TP_TEXT_SET(title.text, "%s on %s", tp_plural_label(spans, "span").text,
                tp_plural_label(lanes, "lane").text);
    tp_viewer *viewer = open_timed(&profile, NULL, title.text);
    time_keys(viewer, "Zoom, pan and move", "1", "dalh.,jk Ggw", ZOOMS);
    time_keys(viewer, "Fold", "\033", "CdjEcew", ZOOMS);
    time_keys(viewer, "Range", "\033gmGm", "kjw", ZOOMS);
    time_keys(viewer, "Search", "\033\033", "/op 77777\nnNw", ZOOMS / 4);
    time_keys(viewer, "Table of 100,000 names", "", "3>I\\op 7\nG\n", 8);
    tp_viewer_close(viewer);
    tp_profile_free(&profile);
}

static void add_trials(tp_run *run)
{
    run->tuning = (tp_tuning){.trials = zeroed(TRIALS, sizeof(tp_trial)), .trial_count = TRIALS};
    for (tp_trial *trial = run->tuning.trials; trial < run->tuning.trials + TRIALS; trial++) {
        *trial = (tp_trial){.config = sample_config(1 + rand_r(&seed) % 500),
                            .status = "ok",
                            .duration_us = tp_figure_of(1 + rand_r(&seed) % 999)};
        tp_settings_add(&trial->config, "unroll", tp_count_label(rand_r(&seed) % 50).text, false);
    }
}

static void time_runs(void)
{
    tp_profile profile = application_of(10 * RUNS, 8, RUNS, true);
    tp_comparison comparison = {.cases = zeroed(RUNS, sizeof(tp_compared_case)),
                                .case_count = RUNS};
    for (int i = 0; i < RUNS; i++) {
        tp_run run = sample_checked_run();
        TP_TEXT_SET(run.op, "Operator%d", i % 300);
        run.inputs[0].shape[0] = 1 + i;
        run.source = TP_IMPORTED;
        run.duration = sample_duration(2 + rand_r(&seed) % 1000);
        run.read_gbs = run.write_gbs = tp_figure_of(1 + rand_r(&seed) % 1000);
        run.gflops = tp_figure_of(1 + rand_r(&seed) % 10000);
        run.bound = 1 + i % 4;
        comparison.cases[i] = (tp_compared_case){.label = tp_run_label(&run), .ratio = run.gflops};
        if (i == 0)
            add_trials(&run);
        add_run(&profile, run);
    }
    tp_viewer *viewer = open_timed(&profile, &comparison, "100,000 runs");
    time_keys(viewer, "Comparison", "", "1>I\\op 7\nG\033", 8);
    time_keys(viewer, "Summary", "3", "jk][", 8);
    time_keys(viewer, "Operator table", "", "4>I\\op 7\nGce\033rr\n", 12);
    time_keys(viewer, "Roofline", "5", "jlhpG", 8);
    time_keys(viewer, "Tuning, 10,000 trials", "3]6", "xyjl", 8);
    tp_viewer_close(viewer);
    tp_comparison_free(&comparison);
    tp_profile_free(&profile);
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    printf("| On %dx%d | Keys | Mean, ms | Slowest, ms | Its key |\n|---|---|---|---|---|\n", WIDTH,
           HEIGHT);
    time_timeline(1000000, 64);
    time_timeline(10000000, 1);
    time_timeline(10000000, 64);
    time_timeline(10000000, 4000);
    time_runs();
    return 0;
}
