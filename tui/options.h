/* The options of every command. One table in options.c drives parsing, help and suggestions. */
#ifndef TUI_OPTIONS_H
#define TUI_OPTIONS_H

#include "kernels/forms/cases.h"

typedef enum {
    TP_OPTION_SHAPE,
    TP_OPTION_DIM,
    TP_OPTION_DTYPE,
    TP_OPTION_LAYOUT,
    TP_OPTION_ATTR,
    TP_OPTION_INPUT,
    TP_OPTION_SAVE,
    TP_OPTION_SET,
    TP_OPTION_CONFIGS_FROM,
    TP_OPTION_THREADS,
    TP_OPTION_CACHE,
    TP_OPTION_WARM_UP,
    TP_OPTION_METRICS,
    TP_OPTION_EVENTS,
    TP_OPTION_APPLICATION,
    TP_OPTION_KERNEL_NAME,
    TP_OPTION_LAUNCH_COUNT,
    TP_OPTION_LAUNCH_SKIP,
    TP_OPTION_TARGET,
    TP_OPTION_REFRESH,
    TP_OPTION_PARAM,
    TP_OPTION_WHERE,
    TP_OPTION_STRATEGY,
    TP_OPTION_BUDGET,
    TP_OPTION_TIME_LIMIT,
    TP_OPTION_TIMEOUT,
    TP_OPTION_SHARD,
    TP_OPTION_MERGE,
    TP_OPTION_COMMAND,
    TP_OPTION_BUILD,
    TP_OPTION_CHECK,
    TP_OPTION_COST, /* --metric */
    TP_OPTION_REPLAY,
    TP_OPTION_DEVICE,
    TP_OPTION_STEP,
    TP_OPTION_TIME_RANGE,
    TP_OPTION_FAIL_ON_REGRESSION,
    TP_OPTION_SEED,
    TP_OPTION_STORE,
    TP_OPTION_OUTPUT, /* --output DIR */
    TP_OPTION_FORMAT,
    TP_OPTION_FILE, /* -o FILE */
    TP_OPTION_JSON,
    TP_OPTION_HELP,
    TP_OPTION_COUNT
} tp_option;

_Static_assert(TP_OPTION_COUNT <= 64, "a command's options are the bits of a uint64_t");
#define TP_OPTION_BIT(option) (UINT64_C(1) << (option))
#define TP_DEFAULT_STORE "tuning.json"

typedef struct {
    const char *name;  /* With its dashes. */
    const char *alias; /* May be NULL. */
    const char *value; /* What help calls its value; NULL when it takes none. */
    bool repeats;
    bool takes_list; /* It also takes the words after its value, as a shell's pattern gives them. */
    const char *help; /* Up to 58 columns. */
} tp_option_spec;

extern const tp_option_spec tp_options[TP_OPTION_COUNT];

typedef struct tp_command tp_command;

/* A command line after its command. The texts are argv's own. */
typedef struct {
    const tp_command *command;
    const char *operand;              /* NULL when there is none. */
    const char *second_operand;       /* Likewise. */
    tp_texts values[TP_OPTION_COUNT]; /* In the order given; "" for an option with no value. */
} tp_arguments;

/* `words` ends with NULL. With --help among them nothing else is looked at. Free the arguments
 * even on failure. */
tp_status tp_arguments_parse(const tp_command *command, char *const *words, tp_arguments *arguments,
                             tp_error *err);
void tp_arguments_free(tp_arguments *arguments);

/* For a command whose operand only some option makes unnecessary. */
tp_status tp_arguments_refuse_no_operand(const tp_arguments *arguments, tp_error *err);

/* The value of an option that may be given once, or NULL when it was not. */
const char *tp_option_text(const tp_arguments *arguments, tp_option option);
bool tp_option_given(const tp_arguments *arguments, tp_option option);

/* Leaves `*value` as it is when the option was not given. */
tp_status tp_option_number(const tp_arguments *arguments, tp_option option, int64_t lowest,
                           int64_t highest, int64_t *value, tp_error *err);

/* "90", "1.5s", "500ms", "10m" or "2h", above 0. Leaves `*seconds` as it is when not given. */
tp_status tp_option_seconds(const tp_arguments *arguments, tp_option option, double *seconds,
                            tp_error *err);

#endif
