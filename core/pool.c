#include "core/pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/machine.h"

/* Waking a thread takes tens of microseconds, longer than many operators, so waits spin first. */
enum { SPIN_NS = 300 * 1000 };

enum { IDLE, ASLEEP, OFFERED, RUNNING, AWAITED /* Running, and the caller sleeps until done. */ };

typedef struct {
    alignas(128) atomic_int state; /* Its own pair of lines: CPUs fetch them two at a time. */
    int core;
    tp_pool_work work;
    void *context;
} worker;

/* Worker i is pinned to the machine's cpus[i]. */
static worker workers[TP_MAX_THREADS];
static atomic_int started;
static atomic_bool taken;

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
}

/* False when the state is still `value` after SPIN_NS. */
static bool spin_while(atomic_int *state, int value)
{
    for (int64_t deadline_ns = 0;;) {
        for (int i = 0; i < 64; i++) {
            if (atomic_load_explicit(state, memory_order_acquire) != value)
                return true;
            relax();
        }
        int64_t now_ns = tp_clock_ns();
        if (deadline_ns == 0)
            deadline_ns = now_ns + SPIN_NS;
        else if (now_ns > deadline_ns)
            return false;
    }
}

static bool change(atomic_int *state, int from, int to)
{
    return atomic_compare_exchange_strong(state, &from, to);
}

/* Returns once the state is not `value`; `asleep` stands for it while this thread is in the kernel.
 */
static void wait_while(atomic_int *state, int value, int asleep)
{
    if (spin_while(state, value) || !change(state, value, asleep))
        return;
    while (atomic_load(state) == asleep)
        syscall(SYS_futex, state, FUTEX_WAIT_PRIVATE, asleep, NULL, NULL, 0);
}

static void publish(atomic_int *state, int value, int asleep)
{
    if (atomic_exchange(state, value) == asleep)
        syscall(SYS_futex, state, FUTEX_WAKE_PRIVATE, TP_MAX_THREADS, NULL, NULL, 0);
}

static void *serve(void *argument)
{
    worker *self = argument;
    /* Pinning can fail if the allowed set has shrunk; the worker is still of use then. */
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(tp_machine_get()->cpus[self - workers], &set);
    (void)sched_setaffinity(0, sizeof set, &set);
    pthread_setname_np(pthread_self(), "tileprof-pool");
    for (;;) {
        wait_while(&self->state, IDLE, ASLEEP);
        if (!change(&self->state, OFFERED, RUNNING))
            continue;
        self->work(self->context, self->core);
        publish(&self->state, IDLE, AWAITED);
    }
    return NULL;
}

/* Threads do not survive a fork. */
static void forget_workers(void)
{
    for (int i = 0; i < started; i++)
        workers[i].state = IDLE;
    started = 0;
    taken = false;
}

static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_workers);
}

/* Fewer may start, at a limit on threads; the caller then does more of the work. */
static void start_workers(int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    /* The host program's signals are not ours to take, but a fault must reach its handler. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    for (pthread_t thread; started < count; started++) {
        if (pthread_create(&thread, NULL, serve, &workers[started]) != 0)
            break;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static bool take_pool(int cores)
{
    if (cores <= 1 || atomic_exchange_explicit(&taken, true, memory_order_acquire))
        return false;
    if (started < cores)
        start_workers(cores);
    return true;
}

static void release_pool(void)
{
    atomic_store_explicit(&taken, false, memory_order_release);
}

void tp_pool_prepare(int cores)
{
    if (started < cores && take_pool(cores))
        release_pool();
}

void tp_pool_run(int cores, tp_pool_work work, void *context)
{
    if (!take_pool(cores)) {
        work(context, 0);
        return;
    }
    /* The caller is never pinned, so it stands in for the worker on whichever CPU it is on. */
    const int *cpus = tp_machine_get()->cpus;
    int own_cpu = sched_getcpu(), end = 0;
    for (int core = 1; core < cores && end < started; end++) {
        if (cpus[end] == own_cpu)
            continue;
        worker *w = &workers[end];
        w->core = core++;
        w->work = work;
        w->context = context;
        publish(&w->state, OFFERED, ASLEEP);
    }
    work(context, 0);
    for (int i = 0; i < end; i++)
        if (cpus[i] != own_cpu && !change(&workers[i].state, OFFERED, IDLE))
            wait_while(&workers[i].state, RUNNING, AWAITED);
    release_pool();
}
