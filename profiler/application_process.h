/* Starts the program that is to be recorded, and waits for it. */
#ifndef PROFILER_APPLICATION_PROCESS_H
#define PROFILER_APPLICATION_PROCESS_H

#include "profiler/application_tape.h"

/* Splits as a shell would, by spaces, quotes and backslashes, but expands nothing. The list ends in
 * NULL, and is one block for free(). */
tp_status tp_command_split(const char *command, char ***words, tp_error *err);

typedef struct {
    int exit_status; /* 128 plus the signal, if one ended it. */
    int signal;
} tp_ending;

/* Sets the reel's times. The program has this process's files, but for its stdout, which is
 * `out_file`. From here on SIGINT, SIGQUIT, SIGTERM and SIGHUP no longer end this process: they
 * reach the program while it runs, and are noted for tp_process_stop_asked. */
tp_status tp_process_run(char *const *words, int out_file, tp_reel *reel, tp_ending *ending,
                         tp_error *err);

/* Whether one of those came after the program's end, or SIGTERM or SIGHUP before it. */
bool tp_process_stop_asked(void);

#endif
