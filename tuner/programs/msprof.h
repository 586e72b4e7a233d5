/* The time that msprof recorded for one run of a command. */
#ifndef TUNER_PROGRAMS_MSPROF_H
#define TUNER_PROGRAMS_MSPROF_H

#include <time.h>

#include "tileprof/status.h"

/* The sum of the Task Durations in the folder written after `since`. That is the one which the
 * command's `output` names, or else one under a folder that its `words` name or the working one. */
tp_status tp_msprof_duration(char *const *words, const char *output, struct timespec since,
                             double *duration_us, tp_error *err);

#endif
