#include <signal.h>
#include <unistd.h>

#include "profiler/worker.h"
#include "tests/support/test.h"

enum { CRASH = -1, HANG = -2, LONG_REPLY = 3 << 20 };

static const tp_patience patient = {.timeout_seconds = 60};
static int hanging[2]; /* A pipe that gets a byte when the worker starts to hang. */

/* Replies with how many requests this process has served, padded to the length asked for. */
static void serve(__attribute__((unused)) void *context, const void *request, FILE *reply)
{
    static int served;
    const int wanted = *(const int *)request;
    if (wanted == CRASH)
        abort();
    if (wanted == HANG && write(hanging[1], "", 1) == 1)
        pause();
    fprintf(reply, "%-*d", wanted, ++served);
}

static tp_child_fate call(tp_worker *worker, int request, const tp_patience *patience)
{
    tp_child_end end;
    assert_ok(tp_worker_call(worker, &request, patience, &end, &err));
    return end.kind;
}

static void assert_serves(tp_worker *worker, int bytes, char count)
{
    assert_int_equal(call(worker, bytes, &patient), TP_FINISHED);
    assert_int_equal(worker->reply_bytes, bytes);
    assert_memory_equal(worker->reply, &count, 1);
}

TEST(one_child_serves_until_it_crashes_or_hangs)
{
    tp_worker worker = {.request_bytes = sizeof(int), .serve = serve};
    assert_int_equal(pipe(hanging), 0);
    assert_serves(&worker, 1, '1');
    assert_serves(&worker, LONG_REPLY, '2');
    assert_int_equal(call(&worker, CRASH, &patient), TP_CRASHED);
    assert_serves(&worker, 1, '1');
    assert_int_equal(call(&worker, HANG, &(tp_patience){.timeout_seconds = 0.01}), TP_TIMED_OUT);
    assert_serves(&worker, 1, '1');
    tp_worker_stop(&worker);
    close(hanging[0]);
    close(hanging[1]);
}

TEST(a_hanging_child_dies_with_its_parent)
{
    assert_int_equal(pipe(hanging), 0);
    const pid_t parent = tp_fork_dependent(SIGKILL);
    require(parent >= 0, "cannot fork");
    if (parent == 0) {
        tp_worker worker = {.request_bytes = sizeof(int), .serve = serve};
        _exit(tp_worker_call(&worker, &(int){HANG}, &patient, &(tp_child_end){0}, NULL));
    }
    char byte;
    close(hanging[1]);
    assert_int_equal(read(hanging[0], &byte, 1), 1);
    kill(parent, SIGKILL);
    tp_wait_reap(parent);
    /* The pipe ends when the last process that could write to it has. */
    struct pollfd end = {.fd = hanging[0]};
    assert_true(poll(&end, 1, 60 * 1000) == 1 && end.revents & POLLHUP);
    close(hanging[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_child_serves_until_it_crashes_or_hangs),
        cmocka_unit_test(a_hanging_child_dies_with_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
