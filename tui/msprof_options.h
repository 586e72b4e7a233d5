/* msprof's options that have no counterpart here. */
#ifndef TUI_MSPROF_OPTIONS_H
#define TUI_MSPROF_OPTIONS_H

#include "tileprof/status.h"

/* Fails, saying why it does not apply, if "--name" or "--name=value" is one of them. */
tp_status tp_msprof_option_refuse(const char *word, tp_error *err);

#endif
