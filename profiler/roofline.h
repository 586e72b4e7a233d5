#ifndef PROFILER_ROOFLINE_H
#define PROFILER_ROOFLINE_H

#include "profiler/host.h"
#include "profiler/run.h"

/* Sets the roofline and roof_fraction of a run that has its rates. */
void tp_run_place(tp_run *run, const tp_plan *plan, bool cold, tp_host *host, tp_notice notice);

#endif
