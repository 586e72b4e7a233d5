/* A persistent child process that runs kernels, so that a crash or a hang costs one request. It is
 * a fork of its parent: pointers to what existed at its start hold there, and nothing that it
 * writes comes back but its replies. */
#ifndef PROFILER_WORKER_H
#define PROFILER_WORKER_H

#include <stdio.h>

#include "profiler/worker_wait.h"
#include "profiler/workload.h"

/* The caller fills in the first four members and zeroes the rest. */
typedef struct {
    const tp_workload *workload; /* What the kernels will run on. May be NULL. */
    size_t request_bytes;
    /* Runs in the child. Whatever a kernel prints there goes to stderr. */
    void (*serve)(void *context, const void *request, FILE *reply);
    void *context;

    pid_t child;
    int channel;
    void *reply; /* To the last request, if it finished. */
    size_t reply_bytes;
} tp_worker;

/* Starts the child if there is none. Unless the request finishes, the child is ended, and the next
 * call starts another. Only a failure of the system itself is an error. */
tp_status tp_worker_call(tp_worker *worker, const void *request, const tp_patience *patience,
                         tp_child_end *ending, tp_error *err);

/* Ends the child and frees the reply. The worker may be called again. */
void tp_worker_stop(tp_worker *worker);

#endif
