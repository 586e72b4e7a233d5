/* Runs a user's program once, in a process group of its own that never outlives the run. */
#ifndef TUNER_PROGRAMS_PROCESS_H
#define TUNER_PROGRAMS_PROCESS_H

#include "profiler/worker_wait.h"

enum { TP_OUTPUT_KEPT_BYTES = 16 << 20 };

typedef struct {
    tp_child_end ending; /* A program that exits has finished, whatever its status. */
    bool succeeded;      /* Otherwise ending.why says what happened. */
    int start_errno;     /* Not 0 when the program could not be started. */
    double wall_us;
    /* stdout and stderr together, with spaces for NULs. At least the last TP_OUTPUT_KEPT_BYTES. */
    char *output;
    size_t output_bytes;
} tp_program_result;

/* `words` end with NULL; the first is looked for on PATH. stdin is /dev/null. Only a failure of the
 * system itself is an error. `result` starts zeroed, and may be used again. */
tp_status tp_program_run(tp_program_result *result, char *const *words, const tp_patience *patience,
                         tp_error *err);
void tp_program_free(tp_program_result *result);

/* The line of the output that best explains a failure; empty when there is no output. */
tp_label tp_program_complaint(const tp_program_result *result);

#endif
