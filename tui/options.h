/* The options of every command. One table in options.c drives parsing, help and suggestions. */
#ifndef TUI_OPTIONS_H
#define TUI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "tileprof/status.h"

typedef enum {
    TP_OPTION_SHAPE,
    TP_OPTION_DIM,
    TP_OPTION_DTYPE,
    TP_OPTION_LAYOUT,
    TP_OPTION_ATTR,
    TP_OPTION_INPUT,
    TP_OPTION_SAVE,
    TP_OPTION_SET,
    TP_OPTION_THREADS,
    TP_OPTION_SEED,
    TP_OPTION_STORE,
    TP_OPTION_OUTPUT, /* --output DIR */
    TP_OPTION_FORMAT,
    TP_OPTION_FILE, /* -o FILE */
    TP_OPTION_JSON,
    TP_OPTION_HELP,
    TP_OPTION_COUNT
} tp_option;

#define TP_OPTION_BIT(option) (UINT64_C(1) << (option))

/* A command line after its command. The texts are argv's own. */
typedef struct {
    const char *operand; /* NULL when there is none. */
    struct {
        const char **items; /* In the order given; "" for an option that takes no value. */
        int count;
    } values[TP_OPTION_COUNT];
} tp_arguments;

/* The value of an option that may be given once, or NULL when it was not. */
const char *tp_option_text(const tp_arguments *arguments, tp_option option);
bool tp_option_given(const tp_arguments *arguments, tp_option option);

#endif
