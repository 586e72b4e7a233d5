/* A change to try on a plan's case, and the command line for it. */
#ifndef PROFILER_ADVICE_COMMAND_H
#define PROFILER_ADVICE_COMMAND_H

#include "profiler/run.h"

/* Zeroed, it asks for a closer look at the case as it is. */
typedef struct {
    bool tunes;
    bool sets; /* `param` gets `value`. */
    tp_param param;
    int64_t value;
    bool frees_tiles; /* Every other parameter is left to the heuristic. */
    int threads;
    tp_dtype dtype;
    bool batches; /* More rows of the same kind. */
} tp_change;

/* False when a parameter's new value would cut up the work just as before. */
bool tp_change_has_effect(const tp_change *change, const tp_plan *plan);

/* The command names the one case, whatever form the user gave it in. Empty if it does not fit. */
void tp_advice_set_command(tp_advice *advice, const tp_change *change, const tp_plan *plan,
                           bool cold, int default_threads);

#endif
