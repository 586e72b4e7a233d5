/* Keeps tuners that share cores from timing at once, whoever runs them.
 * The locks are flock's, on the folders that Linux has for its CPUs. Every user can open those and
 * none can replace them, there is nothing to clean up, and a killed tuner blocks nobody. */
#ifndef TUNER_CORES_H
#define TUNER_CORES_H

#include "core/machine.h"
#include "profiler/worker_wait.h"

#define TP_CPU_FOLDER "/sys/devices/system/cpu"

typedef struct {
    int count;
    int locks[TP_MAX_THREADS]; /* One for each core, in the order that all tuners take them. */
    int queue;                 /* Held while waiting, so that tuners take turns. */
} tp_cores;

/* Those of the CPUs; SMT siblings share a lock. A CPU that `folder` does not list has none. */
void tp_cores_open(tp_cores *cores, const char *folder, const int *cpus, int cpu_count);
void tp_cores_close(tp_cores *cores);

/* False, with none held, when patience ran out. */
bool tp_cores_take(const tp_cores *cores, const tp_patience *patience);
void tp_cores_release(const tp_cores *cores);

#endif
