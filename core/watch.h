/* Who watches a program's calls: the log, the recorder, both or neither. The environment decides,
 * at the first call or marker. */
#ifndef CORE_WATCH_H
#define CORE_WATCH_H

#include "core/recording.h"

enum { TP_WATCH_UNDECIDED = 1, TP_WATCH_LOG = 2, TP_WATCH_RECORD = 4 };

/* Those bits. Being undecided is one of them, so that an unwatched call makes a single test. */
extern atomic_int tp_watchers __attribute__((visibility("hidden")));

static inline bool tp_is_watched_by(int watchers)
{
    return __builtin_expect(atomic_load_explicit(&tp_watchers, memory_order_relaxed) & watchers, 0);
}

/* Before a call; the result is for tp_recording_end. It leaves errno as it was. */
tp_tape_event *tp_watch_call(const tp_plan *plan);

#endif
