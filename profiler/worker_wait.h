/* Waits on a child process, for no longer than its caller cares to. */
#ifndef PROFILER_WORKER_WAIT_H
#define PROFILER_WORKER_WAIT_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

#include "tileprof/tensor.h"

typedef struct {
    double timeout_seconds;
    bool (*gives_up)(void *context); /* Asked many times a second. May be NULL. */
    void *context;
} tp_patience;

typedef enum { TP_FINISHED, TP_CRASHED, TP_TIMED_OUT, TP_GIVEN_UP } tp_child_fate;

typedef struct {
    tp_child_fate kind;
    tp_label why; /* Unless it finished: "did not end within 5 s". */
} tp_child_end;

/* Starts zeroed but for `patience`, and counts all its polls against the one time-out. */
typedef struct {
    const tp_patience *patience;
    int64_t waited_ns, last_look_ns;
} tp_wait;

/* True when a descriptor is ready; otherwise `ending` says why the wait is over. Time spent
 * suspended, as by Ctrl-Z, does not count. */
bool tp_wait_poll(tp_wait *wait, struct pollfd *watched, int count, tp_child_end *ending);

/* "exited with status 3", for a status from waitpid. */
tp_label tp_wait_status_label(int status);

/* Returns the status of a child that has ended or has been killed. */
int tp_wait_reap(pid_t child);

/* fork(), but the child gets `signal_number` when the calling thread ends, however that happens. */
pid_t tp_fork_dependent(int signal_number);

#endif
