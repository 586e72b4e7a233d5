/* The timeline's indexes, against a visit to every span. */
#include "tests/screen/screen.h"
#include "tui/views/coverage.h"
#include "tui/views/search.h"

enum { LANES = 5, SPANS = 150, END_NS = 3000, NAMES = 40 };

static unsigned seed = 1;
static bool busy[LANES][END_NS];

/* Spans of 0 to 9 ns, up to 9 ns apart. */
static const tp_timeline *open_random(void)
{
    tp_run run = sample_checked_run();
    tp_timeline *timeline = &run.timeline;
    *timeline = (tp_timeline){.lanes = zeroed(LANES, sizeof(tp_lane)),
                              .lane_count = LANES,
                              .names = zeroed(NAMES, sizeof(tp_span_name)),
                              .name_count = NAMES,
                              .threads = zeroed(1, sizeof(tp_thread)),
                              .thread_count = 1};
    memset(busy, 0, sizeof busy);
    for (int name = 0; name < NAMES; name++)
        TP_TEXT_SET(timeline->names[name].text, "Name%d", name);
    for (int lane = 0; lane < LANES; lane++) {
        tp_span *spans = zeroed(SPANS, sizeof *spans);
        timeline->lanes[lane] =
            (tp_lane){.kind = TP_LANE_RANGES, .spans = spans, .span_count = SPANS};
        for (int i = 0, now = 0; i < SPANS; i++) {
            const int start = now + rand_r(&seed) % 10, length = rand_r(&seed) % 10;
            spans[i] = (tp_span){.start_ns = start,
                                 .end_ns = now = start + length,
                                 .busy_ns = length,
                                 .count = 1,
                                 .name = rand_r(&seed) % NAMES};
            memset(&busy[lane][start], true, (size_t)length);
        }
    }
    open_run(run);
    return &profile.runs[0].timeline;
}

static void check_stretch(const tp_lane_index *index, int from, int to)
{
    const tp_span *spans = index->lane->spans;
    int64_t count = 0, longest = -1, gap = 0, last = from;
    for (const tp_span *span = spans; span < spans + SPANS; span++) {
        if (span->end_ns <= from || span->start_ns > to ||
            (span->start_ns == to && span->end_ns > to))
            continue;
        count++;
        longest = tp_max(longest, span->busy_ns);
        gap = tp_max(gap, span->start_ns - last);
        last = span->end_ns;
    }
    const tp_stretch stretch = tp_lane_stretch(index, from, to);
    assert_int_equal(stretch.count, count);
    assert_int_equal(stretch.longest < 0 ? -1 : spans[stretch.longest].busy_ns, longest);
    assert_int_equal(stretch.longest_gap_ns, tp_max(gap, to - last));
}

TEST(occupancy_and_statistics_match_a_count_of_every_nanosecond)
{
    const tp_timeline *timeline = open_random();
    tp_lane_index *indexes = tp_lane_index_create(timeline);
    tp_coverage coverage;
    require(indexes && tp_coverage_create(&coverage, timeline->lanes, LANES), "out of memory");
    for (int from = 0; from < END_NS / 2; from += 37)
        for (int to = from + 1; to < END_NS; to += 131) {
            int first = 0, any = 0;
            for (int ns = from; ns < to; ns++) {
                first += busy[0][ns];
                any += busy[0][ns] | busy[1][ns] | busy[2][ns] | busy[3][ns] | busy[4][ns];
            }
            assert_float_equal(tp_lane_occupancy(indexes, from, to), (double)first / (to - from),
                               1e-6);
            assert_float_equal(tp_coverage_occupancy(&coverage, from, to),
                               (double)any / (to - from), 1e-6);
            check_stretch(indexes, from, to);
        }
    free(coverage.patches);
    free(indexes);
}

TEST(a_search_visits_each_match_once_in_either_direction)
{
    const tp_timeline *timeline = open_random();
    tp_search search;
    int64_t count = 0, before_ns = 0;
    require(tp_search_create(&search, timeline), "out of memory");
    for (int i = 0; i < LANES * SPANS; i++)
        count += strstr(timeline->names[timeline->lanes[i / SPANS].spans[i % SPANS].name].text,
                        "e1") != NULL;
    tp_search_for_text(&search, "E1");
    assert_int_equal(search.match_count, count);
    tp_spot at = {.lane = -1};
    for (int64_t rank = 1; rank <= count; rank++) {
        at = tp_search_next(&search, at, 0, 1);
        assert_int_equal(tp_search_rank(&search, at), rank);
        assert_true(timeline->lanes[at.lane].spans[at.span].start_ns >= before_ns);
        before_ns = timeline->lanes[at.lane].spans[at.span].start_ns;
        assert_int_equal(tp_search_rank(&search, tp_search_next(&search, at, 0, -1)),
                         rank > 1 ? rank - 1 : count);
    }
    tp_search_free(&search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEW_TEST(occupancy_and_statistics_match_a_count_of_every_nanosecond),
        VIEW_TEST(a_search_visits_each_match_once_in_either_direction),
    };
    return cmocka_run_group_tests(tests, use_utf8, NULL);
}
