/* What limits a run, from its figures alone. */
#ifndef PROFILER_VERDICT_H
#define PROFILER_VERDICT_H

#include "profiler/run.h"

/* Sets `bound` and `verdict`. */
void tp_run_judge(tp_run *run);

#endif
