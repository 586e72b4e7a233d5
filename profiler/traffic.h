/* What a plan asks of the machine. */
#ifndef PROFILER_TRAFFIC_H
#define PROFILER_TRAFFIC_H

#include "core/launch.h"

/* The bytes that a run must move, each tensor counted once. */
typedef struct {
    int64_t read, written, bytes;
} tp_traffic;

static inline tp_traffic tp_plan_traffic(const tp_plan *plan)
{
    tp_traffic traffic = {0};
    for (int i = 0; i < plan->of.input_count; i++)
        traffic.read += plan->input_bytes[i];
    for (int i = 0; i < plan->of.output_count; i++)
        traffic.written += plan->output_bytes[i];
    traffic.bytes = traffic.read + traffic.written;
    return traffic;
}

/* The cores that can have a tile to work on. */
static inline int tp_plan_working_cores(const tp_plan *plan)
{
    int cores = tp_launch_cores(plan);
    return plan->tile_count > 0 ? (int)tp_min(cores, plan->tile_count) : cores;
}

#endif
