/* What the commands that open a saved profile or a capture have in common. */
#ifndef TUI_COMMANDS_SAVED_H
#define TUI_COMMANDS_SAVED_H

#include "reports/open.h"
#include "tui/options.h"

#define TP_PATH_DETAILS                                                                            \
    "PATH is a profile folder, a file printed by --json, or a folder of profiles,\n"               \
    "meaning its newest; by default it is " TP_DEFAULT_OUTPUT ". It may also be msprof's\n"        \
    "output (a PROF_*, OPPROF_* or *_ascend_pt folder, or a file of one) or a trace.\n"

#define TP_SELECTION_OPTIONS                                                                       \
    (TP_OPTION_BIT(TP_OPTION_DEVICE) | TP_OPTION_BIT(TP_OPTION_STEP) |                             \
     TP_OPTION_BIT(TP_OPTION_TIME_RANGE))

/* What those options select, with warnings going to stderr. */
tp_status tp_saved_options(const tp_arguments *arguments, tp_open_options *options, tp_error *err);

/* tp_open with those options. */
tp_status tp_saved_open(const tp_arguments *arguments, const char *path, bool with_trace,
                        tp_opened *opened, tp_error *err);

/* Refuses a tuning store or a file of `opened` as the target of -o. `opened` is NULL when a store
 * is what was read. */
tp_status tp_saved_check_replaceable(const char *file, const tp_opened *opened, tp_error *err);

#endif
