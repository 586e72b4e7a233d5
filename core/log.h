/* TILEPROF_LOG: a line on stderr for each distinct case and plan that is called. */
#ifndef CORE_LOG_H
#define CORE_LOG_H

#include "tileprof/plan.h"

#define TP_LOG_VARIABLE "TILEPROF_LOG"

/* Once, with the variable's value or NULL. False when that asks for nothing. */
bool tp_log_start(const char *setting);

void tp_log_call(const tp_plan *plan);

#endif
