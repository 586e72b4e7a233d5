#include "profiler/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/scratch.h"
#include "core/text.h"

static bool send_all(int channel, const void *bytes, size_t count)
{
    for (size_t sent = 0; sent < count;) {
        ssize_t more = send(channel, (const char *)bytes + sent, count - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR)
            return false;
        sent += (size_t)tp_max(0, more);
    }
    return true;
}

/* Writing to a huge page that the parent shares would break it into small ones, and so change the
 * times. Only the page where the inputs meet the outputs is both shared and written. */
static void renew_shared_page(const tp_workload *workload)
{
    char *page = (char *)workload->outputs[0] - TP_GUARD_BYTES;
    page -= (uintptr_t)page % TP_HUGE_PAGE_BYTES;
    char *copy = malloc(TP_HUGE_PAGE_BYTES);
    if (!copy)
        return;
    memcpy(copy, page, TP_HUGE_PAGE_BYTES);
    if (madvise(page, TP_HUGE_PAGE_BYTES, MADV_DONTNEED) == 0)
        memcpy(page, copy, TP_HUGE_PAGE_BYTES);
    free(copy);
}

static void prepare_child(const tp_worker *worker)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS};
    for (int i = 0; i < TP_COUNT(faults); i++)
        signal(faults[i], SIG_DFL);
    /* Ctrl-C reaches both processes, and what it means is the parent's to decide. */
    signal(SIGINT, SIG_IGN);
    /* A search may crash hundreds of times, each with all the tensors in memory. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (worker->workload)
        renew_shared_page(worker->workload);
}

static _Noreturn void serve_requests(const tp_worker *worker, int channel)
{
    prepare_child(worker);
    void *request = malloc(worker->request_bytes);
    while (request && recv(channel, request, worker->request_bytes, MSG_WAITALL) ==
                          (ssize_t)worker->request_bytes) {
        char *bytes;
        size_t count;
        FILE *reply = open_memstream(&bytes, &count);
        if (!reply)
            break;
        worker->serve(worker->context, request, reply);
        fflush(stdout);
        if (fclose(reply) != 0 || !send_all(channel, &count, sizeof count) ||
            !send_all(channel, bytes, count))
            break;
        free(bytes);
    }
    _exit(1);
}

static tp_status fail_to_start(tp_error *err)
{
    return tp_fail(err, TP_ERR_IO, "cannot start a process to run kernels in: %s", strerror(errno));
}

static tp_status start(tp_worker *worker, tp_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_to_start(err);
    pid_t child = tp_fork_dependent(SIGKILL);
    tp_status status = child < 0 ? fail_to_start(err) : TP_OK;
    if (child <= 0)
        close(ends[0]);
    if (child == 0)
        serve_requests(worker, ends[1]);
    close(ends[1]);
    worker->child = child < 0 ? 0 : child;
    worker->channel = ends[0];
    return status;
}

static int end_child(tp_worker *worker)
{
    kill(worker->child, SIGKILL);
    close(worker->channel);
    int status = tp_wait_reap(worker->child);
    worker->child = 0;
    return status;
}

static bool receive(int channel, void *bytes, size_t count, tp_wait *wait, tp_child_end *ending)
{
    for (size_t received = 0; received < count;) {
        if (!tp_wait_poll(wait, &(struct pollfd){.fd = channel, .events = POLLIN}, 1, ending))
            return false;
        ssize_t more = recv(channel, (char *)bytes + received, count - received, MSG_DONTWAIT);
        if (more <= 0)
            return false;
        received += (size_t)more;
    }
    return true;
}

static bool exchange(tp_worker *worker, const void *request, const tp_patience *patience,
                     tp_child_end *ending)
{
    tp_wait wait = {.patience = patience};
    free(worker->reply);
    worker->reply = NULL;
    if (!send_all(worker->channel, request, worker->request_bytes) ||
        !receive(worker->channel, &worker->reply_bytes, sizeof worker->reply_bytes, &wait, ending))
        return false;
    worker->reply = malloc(worker->reply_bytes + 1);
    return worker->reply &&
           receive(worker->channel, worker->reply, worker->reply_bytes, &wait, ending);
}

tp_status tp_worker_call(tp_worker *worker, const void *request, const tp_patience *patience,
                         tp_child_end *ending, tp_error *err)
{
    if (!worker->child)
        TP_TRY(start(worker, err));
    *ending = (tp_child_end){.kind = TP_FINISHED};
    if (exchange(worker, request, patience, ending))
        return TP_OK;
    int status = end_child(worker);
    if (ending->kind == TP_FINISHED)
        *ending = (tp_child_end){.kind = TP_CRASHED, .why = tp_wait_status_label(status)};
    return TP_OK;
}

void tp_worker_stop(tp_worker *worker)
{
    if (worker->child)
        end_child(worker);
    free(worker->reply);
    worker->reply = NULL;
}
