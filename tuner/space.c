#include "tuner/space.h"

#include <string.h>

static void include_value(tp_axis *axis, int64_t value)
{
    int place = 0;
    while (place < axis->count && axis->values[place] < value)
        place++;
    if (place < axis->count && axis->values[place] == value)
        return;
    for (int i = axis->count++; i > place; i--)
        axis->values[i] = axis->values[i - 1];
    axis->values[place] = value;
}

void tp_space_init(tp_space *space, const tp_plan *heuristic)
{
    const tp_config *config = &heuristic->of.config;
    const tp_schedule *schedule = config->op->schedule;
    *space = (tp_space){.start = heuristic->tiling};
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++) {
        tp_axis *axis = &space->axes[p];
        if (schedule->params >> p & 1 && config->tiling.value[p] == TP_AUTO)
            axis->count = schedule->candidates(heuristic, p, axis->values);
        include_value(axis, space->start.value[p]);
    }
}

int64_t tp_space_size(const tp_space *space)
{
    int64_t size = 1;
    for (tp_param p = 0; p < TP_PARAM_COUNT; p++)
        size *= space->axes[p].count;
    return size;
}

tp_tiling tp_space_point(const tp_space *space, int64_t index)
{
    tp_tiling point;
    for (int p = TP_PARAM_COUNT - 1; p >= 0; p--) {
        const tp_axis *axis = &space->axes[p];
        point.value[p] = axis->values[index % axis->count];
        index /= axis->count;
    }
    return point;
}

bool tp_tiling_equal(const tp_tiling *a, const tp_tiling *b)
{
    return memcmp(a->value, b->value, sizeof a->value) == 0;
}
