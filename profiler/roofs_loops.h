/* The loops that find the roofs, built for each instruction set. */
#ifndef PROFILER_ROOFS_LOOPS_H
#define PROFILER_ROOFS_LOOPS_H

#include "profiler/roofs.h"

typedef struct {
    void (*run)(int64_t rounds); /* NULL when the build has no such instruction. */
    bool (*available)(void);     /* NULL when the instruction set implies it. */
    int operations_per_round;
} tp_peak_loop;

typedef struct {
    /* Goes `rounds` times over nearly `bytes` at `memory`, and returns the bytes of one round. */
    int64_t (*move)(char *memory, int64_t bytes, tp_mix mix, bool streaming, int64_t rounds);
    tp_peak_loop peaks[TP_PEAK_COUNT];
} tp_roof_loops;

#endif
