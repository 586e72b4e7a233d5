/* Roofs take a second to measure, so they are kept in the user's cache folder: a file for each
 * machine, instruction set and number of threads. One that is missing or damaged is just a miss. */
#ifndef PROFILER_ROOFS_CACHE_H
#define PROFILER_ROOFS_CACHE_H

#include "profiler/roofs.h"

/* `roofs` says which are wanted, and is left alone on a miss. */
bool tp_roofs_load(tp_roofs *roofs);
tp_status tp_roofs_save(const tp_roofs *roofs, tp_error *err);

/* Removes those of this machine, for every instruction set and number of threads. */
void tp_roofs_forget(void);

#endif
