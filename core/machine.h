/* This machine, as far as this process may use it. */
#ifndef CORE_MACHINE_H
#define CORE_MACHINE_H

#include "tileprof/tileprof.h"

enum { TP_MAX_THREADS = 256, TP_CACHE_LEVELS = 3 };

typedef struct {
    char vendor[32], model[64];           /* Empty when the machine does not say. */
    int64_t cache_bytes[TP_CACHE_LEVELS]; /* L1 data, L2, L3: one instance; -1 when unknown. */
    tp_isa best_isa;                      /* What the CPU and the kernel support. */
    int cpu_count;                        /* Allowed logical CPUs: the most threads a plan has. */
    int default_threads; /* Allowed physical cores of one NUMA node, within the cgroup's quota. */
    int cpus[TP_MAX_THREADS];         /* That node's cores, then other nodes', then SMT siblings. */
    int l3_instances[TP_MAX_THREADS]; /* Among cpus[0] to cpus[i]. */
} tp_machine;

/* Detected on first use. */
const tp_machine *tp_machine_get(void);

/* For tiling decisions: the size of a level (1 to 3), or a typical one when it is unknown. */
int64_t tp_machine_cache_or_typical(int level);

/* The best instruction set within `wanted`, the machine and TILEPROF_ISA. */
tp_status tp_isa_choose(tp_isa wanted, tp_isa *isa, tp_error *err);
const char *tp_isa_name(tp_isa isa);

#endif
