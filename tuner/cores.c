#include "tuner/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/file.h"
#include "core/text.h"
#include "tileprof/plan.h"

enum { SHORTEST_NAP_NS = 200 * 1000, LONGEST_NAP_NS = 50 * 1000 * 1000 };

static int first_sibling(const char *folder, int cpu)
{
    char path[PATH_MAX], *list;
    size_t length;
    TP_TEXT_SET(path, "%s/cpu%d/topology/thread_siblings_list", folder, cpu);
    if (tp_file_read(path, 1 << 16, &list, &length, NULL) != TP_OK)
        return cpu;
    long first = strtol(list, NULL, 10);
    free(list);
    return (int)first;
}

static int open_folder(const char *folder, int cpu, const char *part)
{
    char path[PATH_MAX];
    TP_TEXT_SET(path, "%s/cpu%d/%s", folder, cpu, part);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void tp_cores_open(tp_cores *cores, const char *folder, const int *cpus, int cpu_count)
{
    cpu_set_t wanted;
    CPU_ZERO(&wanted);
    for (int i = 0; i < cpu_count; i++) {
        int core = first_sibling(folder, cpus[i]);
        CPU_SET(core, &wanted);
    }
    *cores = (tp_cores){.queue = -1};
    for (int core = 0; core < CPU_SETSIZE; core++) {
        int lock = CPU_ISSET(core, &wanted) ? open_folder(folder, core, "") : -1;
        if (lock < 0)
            continue;
        if (cores->count == 0)
            cores->queue = open_folder(folder, core, "topology");
        cores->locks[cores->count++] = lock;
    }
}

void tp_cores_close(tp_cores *cores)
{
    if (cores->count > 0 && cores->queue >= 0)
        close(cores->queue);
    while (cores->count > 0)
        close(cores->locks[--cores->count]);
}

/* Naps grow with the wait, because each waking disturbs the tuner that is timing. */
static bool take(int lock, const tp_patience *patience, int64_t start_ns)
{
    while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        int64_t waited_ns = tp_clock_ns() - start_ns;
        if ((double)waited_ns / 1e9 >= patience->timeout_seconds ||
            (patience->gives_up && patience->gives_up(patience->context)))
            return false;
        int64_t nap_ns = tp_min(tp_max(waited_ns / 4, SHORTEST_NAP_NS), LONGEST_NAP_NS);
        nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
    }
    return true;
}

bool tp_cores_take(const tp_cores *cores, const tp_patience *patience)
{
    const int64_t start_ns = tp_clock_ns();
    bool taken = take(cores->queue, patience, start_ns);
    for (int i = 0; taken && i < cores->count; i++)
        taken = take(cores->locks[i], patience, start_ns);
    flock(cores->queue, LOCK_UN);
    if (!taken)
        tp_cores_release(cores);
    return taken;
}

void tp_cores_release(const tp_cores *cores)
{
    for (int i = 0; i < cores->count; i++)
        flock(cores->locks[i], LOCK_UN);
}
