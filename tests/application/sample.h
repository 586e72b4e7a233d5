/* An application with round figures. */
#ifndef TESTS_APPLICATION_SAMPLE_H
#define TESTS_APPLICATION_SAMPLE_H

#include "tests/reports/samples.h"

static inline void add_span(tp_timeline *timeline, int lane, int name, int64_t start_us,
                            int64_t end_us, bool unfinished)
{
    tp_lane *to = &timeline->lanes[lane];
    to->spans[to->span_count] = (tp_span){.start_ns = 1000 * start_us,
                                          .end_ns = 1000 * end_us,
                                          .busy_ns = 1000 * (end_us - start_us),
                                          .count = 1,
                                          .name = name,
                                          .unfinished = unfinished};
    const tp_tally one = tp_tally_of(&to->spans[to->span_count++]);
    tp_tally_add(&timeline->names[name].tally, &one);
}

/* The main thread calls a replayed case twice within nested ranges. A helper calls it once, and
 * dies in a call of another. */
static inline tp_profile sample_application(void)
{
    enum { BIG, FATAL, STEP, INNER };
    static const tp_span_name names[] = {{.text = "Big", .run = 0},
                                         {.text = "Fatal", .run = 1},
                                         {.text = "step", .run = -1},
                                         {.text = "inner", .run = -1}};
    static const tp_thread threads[] = {{.pid = 70, .tid = 70, .name = "main"},
                                        {.pid = 70, .tid = 71, .name = "helper"}};
    static const tp_lane lanes[] = {{.kind = TP_LANE_RANGES, .name = "Ranges 1"},
                                    {.kind = TP_LANE_RANGES, .name = "Ranges 2"},
                                    {.kind = TP_LANE_CALLS, .name = "Calls"},
                                    {.kind = TP_LANE_CALLS, .name = "Calls", .core = 1}};
    tp_profile profile = profile_of(sample_profiled_run());
    add_run(&profile, (tp_run){.op = "Fatal", .check.detail = "not replayed: it never ended"});
    tp_application *application = profile.application = zeroed(1, sizeof *application);
    *application = (tp_application){.command = "./app 1", .exit_status = 137, .signal = 9};
    tp_timeline *timeline = &application->timeline;
    *timeline = (tp_timeline){.duration_ns = 1000000,
                              .lanes = memcpy(zeroed(1, sizeof lanes), lanes, sizeof lanes),
                              .lane_count = TP_COUNT(lanes),
                              .names = memcpy(zeroed(1, sizeof names), names, sizeof names),
                              .name_count = TP_COUNT(names),
                              .threads = memcpy(zeroed(1, sizeof threads), threads, sizeof threads),
                              .thread_count = TP_COUNT(threads)};
    for (int i = 0; i < timeline->lane_count; i++)
        timeline->lanes[i].spans = zeroed(2, sizeof(tp_span));
    add_span(timeline, 0, STEP, 0, 900, false);
    add_span(timeline, 1, INNER, 100, 400, false);
    add_span(timeline, 2, BIG, 100, 400, false);
    add_span(timeline, 2, BIG, 500, 700, false);
    add_span(timeline, 3, BIG, 200, 300, false);
    add_span(timeline, 3, FATAL, 800, 800, true);
    return profile;
}

#endif
