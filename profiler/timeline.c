#include "profiler/timeline.h"

#include <stdlib.h>

const char *const tp_pipe_names[TP_PIPE_COUNT] = {
    [TP_PIPE_MTE2] = "mte2", [TP_PIPE_VECTOR] = "vector", [TP_PIPE_CUBE] = "cube",
    [TP_PIPE_MTE3] = "mte3", [TP_PIPE_SCALAR] = "scalar",
};

void tp_timeline_free(tp_timeline *timeline)
{
    for (int i = 0; i < timeline->lane_count; i++)
        free(timeline->lanes[i].spans);
    free(timeline->lanes);
    *timeline = (tp_timeline){0};
}
