/* How the command line asks for a run to be measured. */
#ifndef TUI_COMMANDS_MEASURING_H
#define TUI_COMMANDS_MEASURING_H

#include "profiler/measure.h"
#include "tui/options.h"

/* Reads --aic-metrics, --events, --warm-up and --target. The options refer to `arguments`. */
tp_status tp_measuring_read(const tp_arguments *arguments, tp_measure_options *options,
                            tp_error *err);

/* A tp_notice that goes to stderr. */
void tp_measuring_notice(const char *text);

#endif
