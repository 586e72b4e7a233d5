/* A command line for one run's case, whatever form the user named it in. */
#ifndef PROFILER_ADVICE_COMMAND_H
#define PROFILER_ADVICE_COMMAND_H

#include "profiler/host.h"
#include "profiler/run.h"

/* What to do differently. Zeroed, it profiles the run as it was. */
typedef struct {
    bool tunes;
    const char *param; /* Gets `value`. */
    tp_label value;
    bool frees_tiles; /* Every other parameter is left to the heuristic. */
    int threads;
    tp_dtype dtype;
    int64_t batch; /* The first input's leading dimension is multiplied by it. */
} tp_change;

/* Empty if it does not fit. */
void tp_advice_set_command(tp_advice *advice, const tp_run *run, const tp_host *host,
                           const tp_change *change);

#endif
