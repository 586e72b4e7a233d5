/* The machine that a profile was made on. */
#ifndef PROFILER_HOST_H
#define PROFILER_HOST_H

#include "profiler/figure.h"
#include "profiler/roofs.h"

enum { TP_MAX_HOST_ROOFS = 16 };

typedef struct {
    char model[64]; /* Empty when unknown. */
    char isa[16];
    tp_figure cpu_count, default_threads;
    tp_figure cache_bytes[3];
    tp_figure dram_read_gbs, fp32_gflops; /* Those of the roofs with the most threads. */
    int roofs_count;
    tp_roofs roofs[TP_MAX_HOST_ROOFS]; /* Those that were used, by ascending threads. */
} tp_host;

/* With no roofs yet. */
void tp_host_describe(tp_host *host);

/* A line for the user, such as why there is a wait. May be NULL. */
typedef void (*tp_notice)(const char *text);

/* The roofs from the host, else from the user's cache, else measured now. `again` names parts to
 * measure in any case (see tp_roofs_measure); TP_ROOFS_ALL also forgets what was known. */
tp_roofs tp_host_roofs(tp_host *host, tp_isa isa, int threads, unsigned again, tp_notice notice);

#endif
