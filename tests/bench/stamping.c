/* What the timeline's stamps add to a tile. The tiles are tiny, so that no stall hides the cost. */
#include <stdio.h>

#include "core/clock.h"
#include "profiler/recorder.h"
#include "profiler/timing.h"
#include "tests/support/cases.h"
#include "tests/support/test.h"

enum { ROUNDS = 201 };

static void compare(const char *title, const char *settings)
{
    rig *r = rig_open(CASE("Sigmoid", settings, SHAPE(TP_FLOAT32, 65536)));
    double added_ns[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        tp_timeline timeline;
        assert_ok(tp_timeline_record(&r->workload, &r->plan, 3, &timeline, &err));
        assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
        int64_t start_ns = tp_clock_ns();
        assert_ok(tp_workload_launch(&r->workload, &r->plan, TP_PASS_FULL, NULL, &err));
        int64_t plain_ns = tp_clock_ns() - start_ns;
        added_ns[round] = (double)(timeline.duration_ns - plain_ns) / (double)r->plan.tile_count;
        tp_timeline_free(&timeline);
    }
    printf("| %s | %.1f |\n", title, tp_duration_of(added_ns, ROUNDS).median_us);
    rig_close(r);
}

int main(void)
{
    printf("| Stamping a tile | ns added |\n|---|---|\n");
    compare("Three stages, 256 elements", "block_dim=1 tile_length=256 staging=copy buffer_num=1");
    compare("Three stages, 2048 elements",
            "block_dim=1 tile_length=2048 staging=copy buffer_num=1");
    compare("Three stages and look-ahead, 256 elements",
            "block_dim=1 tile_length=256 staging=copy buffer_num=2");
    compare("One stage (direct), 256 elements", "block_dim=1 tile_length=256 buffer_num=1");
    return 0;
}
