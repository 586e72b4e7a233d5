#include "profiler/worker_wait.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/text.h"
#include "tileprof/plan.h"

enum { SLICE_MS = 50, LONGEST_COUNTED_NS = 4 * SLICE_MS * 1000 * 1000 };

bool tp_wait_poll(tp_wait *wait, struct pollfd *watched, int count, tp_child_end *ending)
{
    const tp_patience *patience = wait->patience;
    for (;;) {
        int64_t now_ns = tp_clock_ns();
        if (wait->last_look_ns)
            wait->waited_ns += tp_min(now_ns - wait->last_look_ns, LONGEST_COUNTED_NS);
        wait->last_look_ns = now_ns;
        if (patience->gives_up && patience->gives_up(patience->context)) {
            *ending = (tp_child_end){.kind = TP_GIVEN_UP, .why = {"was given up"}};
            return false;
        }
        double left_ms = patience->timeout_seconds * 1e3 - (double)wait->waited_ns / 1e6;
        if (left_ms <= 0) {
            ending->kind = TP_TIMED_OUT;
            TP_TEXT_SET(ending->why.text, "did not end within %.3g s", patience->timeout_seconds);
            return false;
        }
        if (poll(watched, (nfds_t)count, left_ms < SLICE_MS ? (int)left_ms + 1 : SLICE_MS) > 0)
            return true;
    }
}

tp_label tp_wait_status_label(int status)
{
    tp_label label;
    if (WIFSIGNALED(status))
        TP_TEXT_SET(label.text, "died of signal %d (%s)", WTERMSIG(status),
                    strsignal(WTERMSIG(status)));
    else
        TP_TEXT_SET(label.text, "exited with status %d", WEXITSTATUS(status));
    return label;
}

int tp_wait_reap(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

pid_t tp_fork_dependent(int signal_number)
{
    /* Or a child that calls exit() would write what is buffered a second time. */
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, signal_number) != 0 || getppid() != parent))
        _exit(1);
    return child;
}
