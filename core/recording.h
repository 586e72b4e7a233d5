/* Writes this process's calls and ranges on the tape. */
#ifndef CORE_RECORDING_H
#define CORE_RECORDING_H

#include "core/tape.h"
#include "tileprof/plan.h"

/* Once, before the rest. False when `path` is NULL or leads to no tape that can be written. */
bool tp_recording_start(const char *path);

/* These neither lock nor allocate. The event is NULL when the call is not kept. */
tp_tape_event *tp_recording_begin_call(const tp_plan *plan);
void tp_recording_end(tp_tape_event *event);
void tp_recording_begin_range(const char *name);
void tp_recording_end_range(void);

#endif
