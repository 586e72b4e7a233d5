/* The profiler's logic. Nothing here depends on how long anything takes. */
#include "core/random.h"
#include "core/text.h"
#include "profiler/recorder.h"
#include "profiler/timing.h"
#include "profiler/verdict.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

TEST(the_interval_has_the_ranks_of_the_sign_test)
{
    static const int table[][3] = {{6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}};
    double samples[100];
    for (int row = 0; row < TP_COUNT(table); row++) {
        int count = table[row][0];
        for (int i = 0; i < count; i++)
            samples[i] = count - i;
        tp_duration d = tp_duration_of(samples, count);
        assert_true(d.low_us == table[row][1] && d.high_us == table[row][2]);
        assert_true(d.median_us == (count + 1) / 2.0 && d.total_us == count * d.median_us);
    }
}

TEST(the_interval_holds_the_true_median_19_times_in_20)
{
    uint64_t seed = 3;
    static double samples[2000];
    int held = 0;
    for (int trial = 0; trial < 400; trial++) {
        for (int i = 0; i < TP_COUNT(samples); i++)
            samples[i] = 1 / tp_random_between(&seed, 0, 1);
        tp_duration d = tp_duration_of(samples, TP_COUNT(samples));
        held += d.low_us <= 2 && d.high_us >= 2;
    }
    assert_in_range(held, 368, 394);
}

TEST(drift_shows_what_the_interval_hides)
{
    double samples[400];
    for (int i = 0; i < TP_COUNT(samples); i++)
        samples[i] = i < 100 ? 13 : 10;
    tp_duration d = tp_duration_of(samples, TP_COUNT(samples));
    assert_true(d.low_us == 10 && d.high_us == 10 && tp_duration_is_noisy(&d));
    assert_float_equal(d.drift, 0.3, 1e-6);
    for (int i = 0; i < TP_COUNT(samples); i++)
        samples[i] = i % 2 ? 4 : 6;
    d = tp_duration_of(samples, TP_COUNT(samples));
    assert_true(d.drift == 0 && tp_duration_is_noisy(&d));
    for (int i = 0; i < TP_COUNT(samples); i++)
        samples[i] = i % 10 ? 10 : 50;
    d = tp_duration_of(samples, TP_COUNT(samples));
    assert_false(tp_duration_is_noisy(&d));
}

TEST(timing_that_cannot_converge_stops_and_says_so)
{
    rig *r = rig_open(CASE("Add", "", SHAPE(TP_FLOAT32, 64)));
    tp_contender contender = {.plan = &r->plan};
    const tp_timing_budget budget = {.max_seconds = 0.01, .precision = -1, .min_samples = 7};
    assert_ok(tp_time(&r->workload, &contender, 1, &budget, &err));
    assert_false(contender.duration.converged);
    assert_true(contender.duration.samples >= 7);
    rig_close(r);
}

/* Also asserts what every timeline promises. */
static int64_t spans_named(const tp_timeline *timeline, const char *name)
{
    int64_t count = 0;
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        assert_in_range(lane->span_count, 1, TP_MOST_SPANS_PER_LANE);
        for (int64_t s = 0, previous_end = 0; s < lane->span_count; s++) {
            const tp_span *span = &lane->spans[s];
            assert_in_range(span->start_ns, previous_end, span->end_ns);
            assert_in_range(span->busy_ns, 0, span->end_ns - span->start_ns);
            assert_true(span->end_ns <= timeline->duration_ns);
            previous_end = span->end_ns;
            count += strncmp(lane->name, name, strlen(name)) == 0 ? span->count : 0;
        }
    }
    return count;
}

static tp_timeline timeline_of(tp_case c)
{
    rig *r = rig_open(c);
    tp_timeline timeline;
    assert_ok(tp_timeline_record(&r->workload, &r->plan, 3, &timeline, &err));
    rig_close(r);
    return timeline;
}

TEST(the_timeline_has_every_stage_of_every_tile)
{
    tp_timeline t =
        timeline_of(CASE("Sigmoid", "staging=copy tile_length=100 block_dim=2 buffer_num=3",
                         SHAPE(TP_FLOAT32, 2048)));
    assert_int_equal(spans_named(&t, "CopyIn"), 22);
    assert_int_equal(spans_named(&t, "Compute"), 22);
    assert_int_equal(spans_named(&t, "Compute + stalls"), 0);
    assert_int_equal(spans_named(&t, "CopyOut"), 22);
    assert_int_equal(spans_named(&t, "In flight"), 22 - 2 * 2); /* A block's first two are not. */
    tp_timeline_free(&t);

    t = timeline_of(CASE("MatMul", "tile_m=8 tile_n=16 tile_k=10 block_dim=1 buffer_num=2",
                         SHAPE(TP_FLOAT16, 16, 30), SHAPE(TP_FLOAT16, 30, 16)));
    assert_int_equal(spans_named(&t, "CopyIn"), 6);
    assert_int_equal(spans_named(&t, "In flight"), 5);
    assert_int_equal(spans_named(&t, "CopyOut"), 2);
    tp_timeline_free(&t);
}

TEST(streamed_output_drains_under_the_next_tile)
{
    rig *r = rig_open(CASE("Sigmoid", "staging=copy tile_length=128 block_dim=1 buffer_num=2",
                           SHAPE(TP_FLOAT32, 1280)));
    r->plan.streaming = true;
    tp_timeline t;
    assert_ok(tp_timeline_record(&r->workload, &r->plan, 1, &t, &err));
    assert_int_equal(spans_named(&t, "In flight, out"), 8); /* The last two have no later fetch. */
    assert_int_equal(spans_named(&t, "CopyOut"), 10);
    tp_timeline_free(&t);
    rig_close(r);
}

TEST(a_long_run_keeps_its_totals_in_few_spans)
{
    tp_timeline t =
        timeline_of(CASE("Add", "tile_length=2 buffer_num=1", SHAPE(TP_FLOAT32, 100000)));
    assert_int_equal(spans_named(&t, "Compute + stalls"), 50000);
    assert_int_equal(spans_named(&t, "Copy"), 0);
    assert_int_equal(t.lanes[0].spans[0].count, 1);
    tp_timeline_free(&t);
}

TEST(a_measured_run_knows_the_pipes_that_it_uses)
{
    rig *r = rig_open(CASE("MatMul", "", SHAPE(TP_FLOAT32, 20, 30), SHAPE(TP_FLOAT32, 30, 40)));
    tp_run run;
    rig_measure(r, 0, &run);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        assert_int_equal(run.pipes[pipe].known, pipe != TP_PIPE_VECTOR && pipe <= TP_PIPE_SCALAR);
    double ns = run.duration.median_us * 1e3;
    assert_float_equal(run.read_gbs.value * ns, 4 * (600 + 1200), 0.01);
    assert_float_equal(run.write_gbs.value * ns, 4 * 800, 0.01);
    assert_float_equal(run.gflops.value * ns, 2 * 20 * 30 * 40, 0.01);
    assert_int_not_equal(run.bound, TP_BOUND_UNKNOWN);
    tp_run_free(&run);
    rig_close(r);
}

TEST(the_first_rule_that_holds_is_the_verdict)
{
    static const struct {
        double us, busy, mte2, vector, mte3, scalar;
        tp_bound bound;
    } rows[] = {
        {900, 0.95, 0.4, 0.6, 0.3, 0.01, TP_BOUND_MEMORY},
        {900, 0.95, 0.2, 0.9, 0.2, 0.01, TP_BOUND_COMPUTE},
        {900, 0.95, 0.4, 0.2, 0.3, 0.45, TP_BOUND_OVERHEAD},
        {900, 0.50, 0.1, 0.9, 0.1, 0.45, TP_BOUND_IMBALANCE},
        {2, 0.50, 0.1, 0.9, 0.1, 0.05, TP_BOUND_COMPUTE},
    };
    for (int i = 0; i < TP_COUNT(rows); i++) {
        tp_run run = {.threads = 2,
                      .duration.median_us = rows[i].us,
                      .core_busy = tp_figure_of(rows[i].busy),
                      .pipes = {[TP_PIPE_MTE2] = tp_figure_of(rows[i].mte2),
                                [TP_PIPE_VECTOR] = tp_figure_of(rows[i].vector),
                                [TP_PIPE_MTE3] = tp_figure_of(rows[i].mte3),
                                [TP_PIPE_SCALAR] = tp_figure_of(rows[i].scalar)}};
        tp_run_judge(&run);
        assert_int_equal(run.bound, rows[i].bound);
    }
    tp_run unknown = {.threads = 1};
    tp_run_judge(&unknown);
    assert_int_equal(unknown.bound, TP_BOUND_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_has_the_ranks_of_the_sign_test),
        cmocka_unit_test(the_interval_holds_the_true_median_19_times_in_20),
        cmocka_unit_test(drift_shows_what_the_interval_hides),
        cmocka_unit_test(timing_that_cannot_converge_stops_and_says_so),
        cmocka_unit_test(the_timeline_has_every_stage_of_every_tile),
        cmocka_unit_test(streamed_output_drains_under_the_next_tile),
        cmocka_unit_test(a_long_run_keeps_its_totals_in_few_spans),
        cmocka_unit_test(a_measured_run_knows_the_pipes_that_it_uses),
        cmocka_unit_test(the_first_rule_that_holds_is_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
