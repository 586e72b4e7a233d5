/* What the commands that open a saved profile have in common. */
#ifndef TUI_COMMANDS_SAVED_H
#define TUI_COMMANDS_SAVED_H

#include "reports/folder.h"

#define TP_PATH_DETAILS                                                                            \
    "PATH is a profile folder, a file printed by --json, or a folder of profiles,\n"               \
    "meaning its newest. By default it is " TP_DEFAULT_OUTPUT ".\n"

#endif
