#ifndef PROFILER_EVICT_H
#define PROFILER_EVICT_H

#include <stdint.h>

/* Returns once no cache of any core holds these bytes. Reading a large buffer instead would leave
 * behind whatever the replacement policy favours, and all that other cores hold. */
void tp_evict(const void *memory, int64_t bytes);

#endif
