#include "profiler/together.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "core/clock.h"

enum { PATIENCE_NS = 20 * 1000 * 1000 };

typedef struct {
    int cores;
    tp_pool_work work;
    void *context;
    atomic_int arrived;
    atomic_bool started;
    bool complete;
    int64_t start_ns;
} meeting;

static void meet(void *context, int core)
{
    meeting *m = context;
    m->arrived++;
    if (core == 0) {
        const int64_t deadline_ns = tp_clock_ns() + PATIENCE_NS;
        do {
            m->complete = m->arrived == m->cores;
            m->start_ns = tp_clock_ns();
        } while (!m->complete && m->start_ns < deadline_ns);
        m->started = true;
    }
    while (!m->started)
        continue;
    m->work(m->context, core);
}

int64_t tp_together(int cores, tp_pool_work work, void *context)
{
    meeting m = {.cores = cores, .work = work, .context = context};
    tp_pool_run(cores, meet, &m);
    return m.complete ? tp_clock_ns() - m.start_ns : -1;
}
