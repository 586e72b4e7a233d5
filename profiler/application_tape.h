/* The profiler's end of the tape: it makes one for a program, and reads it afterwards. */
#ifndef PROFILER_APPLICATION_TAPE_H
#define PROFILER_APPLICATION_TAPE_H

#include "core/tape.h"
#include "profiler/profile.h"

typedef struct {
    tp_tape *tape; /* NULL when it is not open. */
    int file;
    char path[64];            /* For TP_TAPE_VARIABLE; it works while this process lives. */
    int64_t start_ns, end_ns; /* Of the program, by tp_clock_ns; the caller sets them. */
} tp_reel;

/* The tape is in memory, and takes only the pages that are written. */
tp_status tp_reel_open(tp_reel *reel, const tp_call_filter *filter, tp_error *err);
void tp_reel_close(tp_reel *reel);

/* Gives an empty profile its application, and an untimed run for each case, the costliest first.
 * `*keys` gets the key of each run; the caller frees it and the profile even after a failure. */
tp_status tp_reel_read(const tp_reel *reel, tp_profile *profile, tp_key **keys, tp_error *err);

#endif
