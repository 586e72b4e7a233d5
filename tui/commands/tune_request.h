/* What the command line asks `tune` to do. */
#ifndef TUI_COMMANDS_TUNE_REQUEST_H
#define TUI_COMMANDS_TUNE_REQUEST_H

#include "reports/folder.h"
#include "tui/commands/batch.h"
#include "tuner/shard.h"
#include "tuner/tune.h"

/* Beside those of a batch: for every search, for one of cases, and for one of a program. */
#define TP_SEARCH_OPTIONS                                                                          \
    (TP_OPTION_BIT(TP_OPTION_PARAM) | TP_OPTION_BIT(TP_OPTION_WHERE) |                             \
     TP_OPTION_BIT(TP_OPTION_STRATEGY) | TP_OPTION_BIT(TP_OPTION_BUDGET) |                         \
     TP_OPTION_BIT(TP_OPTION_TIME_LIMIT) | TP_OPTION_BIT(TP_OPTION_OUTPUT))
#define TP_CASE_SEARCH_OPTIONS (TP_OPTION_BIT(TP_OPTION_CACHE) | TP_OPTION_BIT(TP_OPTION_SHARD))
#define TP_PROGRAM_OPTIONS                                                                         \
    (TP_OPTION_BIT(TP_OPTION_COMMAND) | TP_OPTION_BIT(TP_OPTION_BUILD) |                           \
     TP_OPTION_BIT(TP_OPTION_CHECK) | TP_OPTION_BIT(TP_OPTION_COST))

typedef enum { TP_TUNE_CASES, TP_TUNE_COMMAND, TP_TUNE_REPLAY, TP_TUNE_MERGE } tp_tune_mode;

/* It refers to the arguments and to itself, so it must not be copied. */
typedef struct {
    tp_tune_mode mode;
    tp_subject_request subject;
    tp_tune_options options;
    tp_command_lines lines;
    tp_shard shard; /* Its count is 0 without --shard. */
    tp_path store;
} tp_tune_request;

tp_status tp_tune_request_read(const tp_arguments *arguments, tp_tune_request *request,
                               tp_error *err);

#endif
