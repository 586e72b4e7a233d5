/* A keeper process leads the group: it starts the program, times it and reports. If the tuner dies,
 * even by SIGKILL, or stops waiting, the keeper is told and ends all that the program started. */
#include "tuner/programs/process.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/text.h"

enum { READ_BYTES = 1 << 16, ROOM_BYTES = 2 * TP_OUTPUT_KEPT_BYTES };
enum { OUTPUT, REPORT, PIPE_COUNT };

enum { SWEEPS = 100, SWEEP_NS = 10 * 1000 * 1000, LONGEST_SWEEPING_MS = 3000 };

#define STOP_SIGNAL SIGRTMAX

typedef struct {
    int start_errno, wait_status;
    int64_t wall_ns;
} keeper_report;

static _Noreturn void end_group(void)
{
    kill(0, SIGKILL);
    _exit(1);
}

static bool is_child(int64_t process)
{
    /* Only a child can be waited for. Nothing is reaped here. */
    siginfo_t info;
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* False when there was none to kill. */
static bool kill_children(void)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    bool killed = false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        int64_t process;
        if (tp_text_to_int(entry->d_name, &process) && is_child(process))
            killed |= kill((pid_t)process, SIGKILL) == 0;
    }
    closedir(processes);
    return killed;
}

/* `timeout` and `mpirun` put programs in groups of their own. The keeper adopts the children of
 * those that it kills, so it reaches every generation in turn. */
static _Noreturn void end_descendants(void)
{
    for (int sweep = 0; sweep < SWEEPS && kill_children(); sweep++) {
        nanosleep(&(struct timespec){.tv_nsec = SWEEP_NS}, NULL);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
    end_group();
}

static int await_program(pid_t program)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, STOP_SIGNAL);
    for (;;) {
        if (sigwaitinfo(&awaited, NULL) == STOP_SIGNAL)
            end_descendants();
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == program)
                return status;
    }
}

static keeper_report run_and_wait(char *const *words, int output)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);

    pid_t program;
    const int64_t start_ns = tp_clock_ns();
    keeper_report report = {
        .start_errno = posix_spawnp(&program, words[0], NULL, &attributes, words, environ)};
    if (report.start_errno == 0)
        report.wait_status = await_program(program);
    report.wall_ns = tp_clock_ns() - start_ns;
    return report;
}

static _Noreturn void keep(char *const *words, int output, int report_pipe)
{
    /* Scripts signal their own group to clean up, which must not end the keeper. */
    sigset_t blocked;
    sigfillset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    if (setpgid(0, 0) != 0)
        _exit(1);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    keeper_report report = run_and_wait(words, output);
    if (write(report_pipe, &report, sizeof report) == sizeof report)
        end_group();
    _exit(1);
}

/* False when there is nothing to read for now. */
static bool read_output(tp_program_result *result, int output)
{
    if (result->output_bytes + READ_BYTES >= ROOM_BYTES) {
        memmove(result->output, result->output + result->output_bytes - TP_OUTPUT_KEPT_BYTES,
                TP_OUTPUT_KEPT_BYTES);
        result->output_bytes = TP_OUTPUT_KEPT_BYTES;
    }
    char *end = result->output + result->output_bytes;
    ssize_t count = read(output, end, READ_BYTES);
    if (count <= 0)
        return false;
    for (char *nul = end; (nul = memchr(nul, '\0', (size_t)(end + count - nul)));)
        *nul = ' ';
    result->output_bytes += (size_t)count;
    return true;
}

static void conclude(tp_program_result *result, const keeper_report *report)
{
    result->start_errno = report->start_errno;
    result->wall_us = (double)report->wall_ns / 1e3;
    result->succeeded = report->start_errno == 0 && report->wait_status == 0;
    result->ending.kind = WIFSIGNALED(report->wait_status) ? TP_CRASHED : TP_FINISHED;
    result->ending.why = tp_wait_status_label(report->wait_status);
    if (report->start_errno)
        TP_TEXT_SET(result->ending.why.text, "could not start: %s", strerror(report->start_errno));
}

/* The report's pipe closes when the keeper has ended. */
static void stop_keeper(pid_t keeper, struct pollfd *report)
{
    kill(keeper, STOP_SIGNAL);
    kill(keeper, SIGCONT); /* The program may have stopped its group. */
    while (poll(report, 1, LONGEST_SWEEPING_MS) < 0 && errno == EINTR)
        continue;
}

static void follow(tp_program_result *result, pid_t keeper, int pipes[PIPE_COUNT][2],
                   const tp_patience *patience)
{
    struct pollfd watched[PIPE_COUNT];
    for (int i = 0; i < PIPE_COUNT; i++)
        watched[i] = (struct pollfd){.fd = pipes[i][0], .events = POLLIN};
    fcntl(pipes[OUTPUT][0], F_SETFL, O_NONBLOCK);
    /* The keeper does the same, but a time-out may come before it has. */
    setpgid(keeper, keeper);

    tp_wait wait = {.patience = patience};
    bool ready;
    while ((ready = tp_wait_poll(&wait, watched, PIPE_COUNT, &result->ending)) &&
           !watched[REPORT].revents)
        read_output(result, pipes[OUTPUT][0]);
    if (!ready)
        stop_keeper(keeper, &watched[REPORT]);
    kill(-keeper, SIGKILL);
    keeper_report report = {.wait_status = tp_wait_reap(keeper)};
    /* With no report, the program killed its group, and the keeper's own end stands for its. */
    if (ready && read(pipes[REPORT][0], &report, sizeof report) >= 0)
        conclude(result, &report);
    /* Bounded, since a process that left the group may go on writing. */
    for (int i = 0; i < TP_OUTPUT_KEPT_BYTES / READ_BYTES; i++)
        if (!read_output(result, pipes[OUTPUT][0]))
            break;
    result->output[result->output_bytes] = '\0';
}

tp_status tp_program_run(tp_program_result *result, char *const *words, const tp_patience *patience,
                         tp_error *err)
{
    /* Pages that no output reaches are never touched, and so cost nothing. */
    *result = (tp_program_result){.output = result->output ? result->output : malloc(ROOM_BYTES)};
    int pipes[PIPE_COUNT][2] = {{-1, -1}, {-1, -1}};
    pid_t keeper = -1;
    if (result->output && pipe2(pipes[OUTPUT], O_CLOEXEC) == 0 &&
        pipe2(pipes[REPORT], O_CLOEXEC) == 0)
        keeper = tp_fork_dependent(STOP_SIGNAL);
    if (keeper == 0)
        keep(words, pipes[OUTPUT][1], pipes[REPORT][1]);
    tp_status status = TP_OK;
    if (keeper < 0)
        status = tp_fail(err, TP_ERR_IO, "cannot start a process for '%.200s': %s", words[0],
                         strerror(errno));
    for (int i = 0; i < PIPE_COUNT; i++)
        close(pipes[i][1]);
    if (keeper > 0)
        follow(result, keeper, pipes, patience);
    for (int i = 0; i < PIPE_COUNT; i++)
        close(pipes[i][0]);
    return status;
}

void tp_program_free(tp_program_result *result)
{
    free(result->output);
    *result = (tp_program_result){0};
}

/* Compilers put the cause first and a summary last; other programs end with it. */
tp_label tp_program_complaint(const tp_program_result *result)
{
    const char *output = result->output, *start = strstr(output, "error:");
    if (!start) {
        start = output + result->output_bytes;
        while (start > output && isspace((unsigned char)start[-1]))
            start--;
    }
    while (start > output && start[-1] != '\n')
        start--;
    tp_label line;
    TP_TEXT_SET(line.text, "%.*s", (int)strcspn(start, "\r\n"), start);
    return line;
}
