#include "profiler/application_process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/text.h"

static const char blanks[] = " \t\r\n";

/* Moves both pointers past the word. */
static tp_status copy_word(const char **from, char **to, tp_error *err)
{
    const char *c = *from;
    char quote = 0;
    for (; *c && (quote || !strchr(blanks, *c)); c++) {
        if (quote ? *c == quote : *c == '\'' || *c == '"') {
            quote = (char)(quote ? 0 : *c);
            continue;
        }
        if (!quote && strchr("|&;<>", *c))
            return tp_fail(err, TP_ERR_INPUT,
                           "the command has '%c', and no shell runs it: quote that character, or "
                           "write the command as \"sh -c '...'\"",
                           *c);
        if (*c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`", c[1]))))
            c++;
        *(*to)++ = *c;
    }
    *(*to)++ = '\0';
    *from = c;
    return quote
               ? tp_fail(err, TP_ERR_INPUT, "the command's %c is never closed: add another", quote)
               : TP_OK;
}

tp_status tp_command_split(const char *command, char ***words, tp_error *err)
{
    const size_t length = strlen(command), most_words = length / 2 + 2;
    char **list = *words = malloc(most_words * sizeof *list + length + 1);
    if (!list)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading the command");
    char *text = (char *)(list + most_words);
    tp_status status = TP_OK;
    for (const char *c = command; status == TP_OK && *(c += strspn(c, blanks));) {
        *list++ = text;
        status = copy_word(&c, &text, err);
    }
    *list = NULL;
    if (status == TP_OK && list == *words)
        status = tp_fail(err, TP_ERR_INPUT, "the command is blank: name a program, as in ./app");
    if (status != TP_OK) {
        free(*words);
        *words = NULL;
    }
    return status;
}

static const int stop_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static atomic_int running_pid;
static atomic_bool stop_asked;

/* The terminal sends its keys' signals to the program as well. Any other may be for us alone. */
static void pass_on(int number, siginfo_t *info, __attribute__((unused)) void *context)
{
    const int saved_errno = errno, pid = running_pid;
    const bool is_key = number == SIGINT || number == SIGQUIT;
    if (pid > 0 && !(is_key && info->si_code == SI_KERNEL))
        kill(pid, number);
    if (pid == 0 || !is_key)
        stop_asked = true;
    errno = saved_errno;
}

/* One that is ignored, as under nohup, stays so for both. The rest are left blocked. */
static void catch_signals(sigset_t *previous_mask)
{
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigset_t caught;
    sigemptyset(&caught);
    for (int i = 0; i < TP_COUNT(stop_signals); i++)
        sigaddset(&caught, stop_signals[i]);
    pthread_sigmask(SIG_BLOCK, &caught, previous_mask);
    for (int i = 0; i < TP_COUNT(stop_signals); i++) {
        struct sigaction old;
        if (sigaction(stop_signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
    /* If it were ignored, the program's exit status would be thrown away. */
    (void)signal(SIGCHLD, SIG_DFL);
}

/* Returns an errno. */
static int spawn(char *const *words, int out_file, const sigset_t *mask, pid_t *pid)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    int failure = out_file == STDOUT_FILENO
                      ? 0
                      : posix_spawn_file_actions_adddup2(&actions, out_file, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawnp(pid, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static const char *remedy_for(const char *program, int failure)
{
    if (failure == ENOEXEC)
        return "start a script with a #! line, or put its interpreter first";
    if (failure == EACCES)
        return "name a file that may be executed (chmod +x)";
    if (strchr(program, '='))
        return "to set a variable, start the command with `env`";
    if (!strchr(program, '/') && access(program, F_OK) == 0)
        return "put ./ before a program in this folder";
    return "check its path, in which ~ and $NAME are not expanded";
}

tp_status tp_process_run(char *const *words, int out_file, tp_reel *reel, tp_ending *ending,
                         tp_error *err)
{
    sigset_t mask;
    pid_t pid = 0;
    catch_signals(&mask);
    reel->start_ns = tp_clock_ns();
    int failure =
        setenv(TP_TAPE_VARIABLE, reel->path, 1) ? errno : spawn(words, out_file, &mask, &pid);
    unsetenv(TP_TAPE_VARIABLE);
    running_pid = failure ? 0 : pid;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (failure)
        return tp_fail(err, TP_ERR_INPUT, "cannot run '%.200s': %s: %s", words[0],
                       strerror(failure), remedy_for(words[0], failure));

    /* It is reaped only once no signal can be passed on, since its id is then free for another. */
    siginfo_t info = {0};
    failure = waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT) ? errno : 0;
    reel->end_ns = tp_clock_ns();
    running_pid = 0;
    waitpid(pid, NULL, 0);
    if (failure)
        return tp_fail(err, TP_ERR_IO, "cannot wait for '%.200s': %s", words[0], strerror(failure));
    ending->signal = info.si_code == CLD_EXITED ? 0 : info.si_status;
    ending->exit_status = info.si_status + (ending->signal ? 128 : 0);
    return TP_OK;
}

bool tp_process_stop_asked(void)
{
    return stop_asked;
}
