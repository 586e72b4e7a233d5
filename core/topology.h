/* What the kernel says about CPUs and memory. `root` goes before /sys and /proc, so tests can stage
 * others. */
#ifndef CORE_TOPOLOGY_H
#define CORE_TOPOLOGY_H

#include "core/machine.h"

/* The CPUs that the process may run on, ascending; returns how many. */
int tp_topology_allowed(int cpus[TP_MAX_THREADS]);

/* Sets cpus, cpu_count, default_threads and l3_instances. */
void tp_topology_read_cpus(const char *root, const int *allowed, int count, tp_machine *machine);

/* Sets the model and caches of machine->cpus[0], for processors that libcpuid does not cover. */
void tp_topology_read_processor(const char *root, tp_machine *machine);

/* The memory that the process could still get; INT64_MAX when nothing says. */
int64_t tp_topology_available_bytes(const char *root);

#endif
