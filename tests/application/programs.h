/* The programs that these tests record. A test program becomes one when given arguments: each is a
 * step, such as `add=3` or `begin=name`, and they are taken in turn. */
#ifndef TESTS_APPLICATION_PROGRAMS_H
#define TESTS_APPLICATION_PROGRAMS_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text.h"
#include "tests/support/program.h"
#include "tileprof/plan.h"

enum { LONGEST_TENSOR = 20000 };

static void call_op(const tp_op *op, int64_t length, int64_t tile_length)
{
    static _Thread_local float x[LONGEST_TENSOR], y[LONGEST_TENSOR];
    tp_config config = tp_config_defaults(op);
    config.tiling.value[TP_TILE_LENGTH] = tile_length;
    config.threads = 1;
    const tp_tensor input = TP_TENSOR(x, TP_FLOAT32, length);
    const tp_tensor output = TP_TENSOR(y, TP_FLOAT32, length);
    if (tp_call((tp_tensor[]){input, input}, tp_port_count(op->inputs), &output, 1, &config, NULL))
        abort();
}

static const tp_op *built_in(const char *name)
{
    const tp_op *op;
    if (tp_op_find(name, &op, NULL) != TP_OK)
        abort();
    return op;
}

/* Add, as an operator of the program's own: it is not replayed, which keeps the tests quick. */
static tp_op own_op(const char *name)
{
    tp_op op = *built_in("Add");
    op.name = name;
    op.alias = NULL;
    return op;
}

static void call_own(const char *name, int64_t times)
{
    const tp_op op = own_op(name);
    for (int64_t i = 0; i < times; i++)
        call_op(&op, 64, TP_AUTO);
}

static void *work_on_a_thread(void *times)
{
    tp_range_begin("worker");
    call_own("Own", *(int64_t *)times);
    tp_range_end();
    return NULL;
}

static void work_on_threads(int64_t times)
{
    pthread_t threads[4];
    for (int i = 0; i < TP_COUNT(threads); i++)
        if (pthread_create(&threads[i], NULL, work_on_a_thread, &times) != 0)
            abort();
    for (int i = 0; i < TP_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}

static int fatal_signal;

static void die(__attribute__((unused)) const tp_tile *tile)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)signal(fatal_signal, SIG_DFL);
    (void)raise(fatal_signal);
}

static void die_in_a_call(int number)
{
    static const tp_kernel fatal = {.compute[TP_FLOAT32] = die};
    tp_op op = own_op("Fatal");
    for (tp_isa isa = 0; isa < TP_ISA_RECORD; isa++)
        op.kernels[isa] = &fatal;
    fatal_signal = number;
    call_op(&op, 64, TP_AUTO);
}

static void call_shapes(int64_t count)
{
    const tp_op op = own_op("Own");
    for (int64_t length = 1; length <= count; length++)
        call_op(&op, length, TP_AUTO);
}

/* The child takes the remaining steps first, and then the parent does. */
static void split(void)
{
    const pid_t child = fork();
    if (child < 0 || (child > 0 && waitpid(child, NULL, 0) != child))
        abort();
}

static void print_errno_after_a_marker(void)
{
    errno = EDOM;
    tp_range_begin("errno");
    tp_range_end();
    printf("errno %s\n", errno == EDOM ? "kept" : "changed");
}

static void take_step(const char *step)
{
    const char *value = step + strcspn(step, "=") + (strchr(step, '=') != NULL);
    const int64_t number = strtoll(value, NULL, 10);
#define IS(name) (strncmp(step, name, strlen(name)) == 0)
    if (IS("own="))
        call_own("Own", number);
    else if (IS("named="))
        call_own(value, 1);
    else if (IS("op="))
        call_op(built_in(value), 4096, TP_AUTO);
    else if (IS("tiled="))
        call_op(built_in("Add"), 4096, number);
    else if (IS("shapes="))
        call_shapes(number);
    else if (IS("threads="))
        work_on_threads(number);
    else if (IS("begin="))
        tp_range_begin(value);
    else if (IS("end"))
        tp_range_end();
    else if (IS("fork"))
        split();
    else if (IS("die="))
        die_in_a_call((int)number);
    else if (IS("signal_parent=") && kill(getppid(), (int)number) == 0)
        sleep(60);
    else if (IS("errno"))
        print_errno_after_a_marker();
    else if (IS("print="))
        printf("[%s]\n", value);
    else if (IS("exit="))
        exit((int)number);
    else
        abort();
#undef IS
}

/* Does not return if there are steps. Otherwise it names this program in $STEPS. */
static inline void become_program_if_asked(int argc, char **argv)
{
    char path[PATH_MAX];
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    if (argc > 1)
        exit(0);
    if (!realpath(argv[0], path) || setenv("STEPS", path, 1) != 0)
        abort();
    /* A test run in the background starts with it ignored, and would pass that on. */
    (void)signal(SIGINT, SIG_DFL);
}

#endif
