/* What to try, from a run's figures and its plan. */
#ifndef PROFILER_ADVICE_H
#define PROFILER_ADVICE_H

#include "profiler/host.h"
#include "profiler/run.h"

/* Sets run->advice, for a run that has been judged. */
tp_status tp_run_advise(tp_run *run, const tp_plan *plan, const tp_host *host, tp_error *err);

#endif
