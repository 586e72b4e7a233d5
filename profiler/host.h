/* The machine that a profile was made on. */
#ifndef PROFILER_HOST_H
#define PROFILER_HOST_H

#include "profiler/figure.h"

typedef struct {
    char model[64]; /* Empty when unknown. */
    char isa[16];
    tp_figure cpu_count, default_threads;
    tp_figure cache_bytes[3];
    tp_figure dram_read_gbs, fp32_gflops;
} tp_host;

void tp_host_describe(tp_host *host);

#endif
