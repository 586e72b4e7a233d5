#include "profiler/roofs.h"

#include <math.h>
#include <sys/mman.h>
#include <time.h>

#include "core/machine.h"
#include "core/scratch.h"
#include "core/text.h"
#include "core/topology.h"
#include "profiler/evict.h"
#include "profiler/roofs_loops.h"
#include "profiler/together.h"
#include "tileprof/plan.h"

const char *const tp_level_names[TP_LEVEL_COUNT] = {"L1", "L2", "L3", "DRAM"};
const char *const tp_mix_names[TP_MIX_COUNT] = {"read", "add", "copy", "write"};
const char *const tp_peak_names[TP_PEAK_COUNT] = {"float32", "float64", "float16", "bfloat16",
                                                  "int8"};

const char tp_why_no_bandwidth[] =
    "the level's size is unknown, or the memory or cores to measure it were not free";
const char tp_why_no_peak[] = "no instruction of this type is in use on this machine";

/* Everything is measured this many times, apart, so that one bad moment spoils no roof. */
enum { SWEEPS = 3, SAMPLE_NS = 500 * 1000, SAMPLING_NS = 3 * 1000 * 1000 };

/* A cache's roof applies up to this many times its size, since part of such a set still hits. */
enum { REACH = 4 };

TP_DECLARE_BUILDS(tp_roof_loops, tp_roof_loops);

bool tp_roof_exists(tp_level level, bool streaming, tp_mix mix)
{
    return !streaming || (level >= TP_L3 && mix != TP_MIX_READ);
}

tp_roofs tp_roofs_none(tp_isa isa, int threads)
{
    tp_roofs roofs = {.threads = threads, .cold_read_gbs = NAN};
    TP_TEXT_SET(roofs.isa, "%s", tp_isa_name(isa));
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
        for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++)
            roofs.gbs[level][0][mix] = roofs.gbs[level][1][mix] = NAN;
    for (tp_peak peak = 0; peak < TP_PEAK_COUNT; peak++)
        roofs.gops[peak] = NAN;
    return roofs;
}

int64_t tp_level_capacity(tp_level level, int cores)
{
    const tp_machine *machine = tp_machine_get();
    if (level == TP_DRAM)
        return INT64_MAX;
    int64_t instances = level == TP_L3 ? machine->l3_instances[cores - 1] : cores;
    return tp_max(0, machine->cache_bytes[level]) * instances;
}

tp_level tp_level_holding(int64_t bytes, int cores)
{
    tp_level level = TP_L1;
    while (level < TP_DRAM && bytes > REACH * tp_level_capacity(level, cores))
        level++;
    return level;
}

/* For all cores together: too much for the level above, and little enough to fit. A cache's speed
 * varies within that range, so each sweep takes half as much as the one before. */
static int64_t bytes_to_measure(tp_level level, int cores, int sweep)
{
    int64_t above = 0;
    for (tp_level faster = TP_L1; faster < level; faster++)
        above = tp_max(above, tp_level_capacity(faster, cores));
    if (level == TP_DRAM)
        return tp_max(128 << 20, (REACH + 1) * above);
    if (level == TP_L1 || tp_level_capacity(level, cores) == 0)
        return tp_level_capacity(level, cores) / 2;
    const int64_t most = tp_max(above * 3 / 2, tp_level_capacity(level, cores) / 2);
    return tp_max(most >> sweep, tp_min(most, REACH * above));
}

typedef struct {
    const tp_roof_loops *loops;
    const tp_peak_loop *peak; /* NULL when moving memory. */
    char *memory;
    int64_t stride, bytes; /* For each core. */
    tp_mix mix;
    bool streaming;
    int64_t rounds;
    int64_t cpu_ns[TP_MAX_THREADS];
} probe;

static int64_t thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

static void run_probe(void *context, int core)
{
    probe *p = context;
    const int64_t start_ns = thread_cpu_ns();
    if (p->peak)
        p->peak->run(p->rounds);
    else
        p->loops->move(p->memory + core * p->stride, p->bytes, p->mix, p->streaming, p->rounds);
    p->cpu_ns[core] = thread_cpu_ns() - start_ns;
}

/* A sample in which some core waited for another process would set the roof too low. */
static bool was_undisturbed(const probe *p, int cores, int64_t ns)
{
    int64_t longest_ns = 0;
    for (int core = 0; core < cores; core++)
        longest_ns = tp_max(longest_ns, p->cpu_ns[core]);
    return longest_ns >= ns - ns / 10;
}

/* Raises `*roof` to the best rate a nanosecond. */
static void raise_roof(double *roof, probe *p, int cores)
{
    const int64_t per_round = p->peak
                                  ? p->peak->operations_per_round
                                  : p->loops->move(p->memory, p->bytes, p->mix, p->streaming, 0);
    p->rounds = 1;
    for (int64_t spent_ns = 0, samples = 0; spent_ns < SAMPLING_NS || samples < 3; samples++) {
        int64_t ns = tp_together(cores, run_probe, p);
        if (ns < 0)
            return;
        if (ns < SAMPLE_NS / 2) {
            p->rounds *= 2;
            continue;
        }
        if (was_undisturbed(p, cores, ns))
            *roof = fmax(*roof, (double)(per_round * p->rounds * cores) / (double)ns);
        spent_ns += ns;
    }
}

static void measure_level(tp_roofs *roofs, probe *p, tp_level level, int sweep)
{
    p->bytes = bytes_to_measure(level, roofs->threads, sweep) / roofs->threads;
    if (p->bytes < 3 * TP_PAGE_BYTES)
        return;
    /* Each core is the first to touch its own part, and leaves ordinary numbers there. */
    p->mix = TP_MIX_WRITE;
    p->streaming = false;
    p->rounds = 1;
    tp_together(roofs->threads, run_probe, p);
    for (int streaming = 0; streaming < 2; streaming++)
        for (p->mix = 0; p->mix < TP_MIX_COUNT; p->mix++) {
            p->streaming = streaming;
            if (tp_roof_exists(level, streaming, p->mix))
                raise_roof(&roofs->gbs[level][streaming][p->mix], p, roofs->threads);
        }
}

static void measure_cold_read(tp_roofs *roofs, probe *p)
{
    enum { SAMPLES = 8, BURST_BYTES = 1 << 20 };
    const int cores = roofs->threads;
    p->bytes = tp_min(p->bytes, BURST_BYTES);
    p->mix = TP_MIX_READ;
    p->rounds = 1;
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int core = 0; core < cores; core++)
            tp_evict(p->memory + core * p->stride, p->bytes);
        int64_t ns = tp_together(cores, run_probe, p);
        if (ns < 0)
            return;
        roofs->cold_read_gbs = fmax(roofs->cold_read_gbs, (double)(p->bytes * cores) / (double)ns);
    }
}

static void measure_peaks(tp_roofs *roofs, const tp_roof_loops *loops)
{
    for (tp_peak peak = 0; peak < TP_PEAK_COUNT; peak++) {
        probe p = {.peak = &loops->peaks[peak]};
        if (p.peak->run && (!p.peak->available || p.peak->available()))
            raise_roof(&roofs->gops[peak], &p, roofs->threads);
    }
}

void tp_roofs_measure(tp_roofs *roofs, tp_isa isa, unsigned parts)
{
    static const tp_roof_loops *const builds[TP_ISA_COUNT] = {TP_BUILDS(tp_roof_loops)};
    const int cores = roofs->threads;
    if (bytes_to_measure(TP_DRAM, cores, 0) > tp_topology_available_bytes("") / 2)
        parts &= ~(1U << TP_DRAM);
    probe p = {.loops = builds[isa]};
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
        if (parts >> level & 1)
            p.stride = tp_max(p.stride, tp_round_up(bytes_to_measure(level, cores, 0) / cores,
                                                    TP_HUGE_PAGE_BYTES));
    const size_t mapped = (size_t)(p.stride * cores + TP_HUGE_PAGE_BYTES);
    char *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    (void)madvise(mapping, mapped, MADV_HUGEPAGE);
    p.memory = mapping + -(uintptr_t)mapping % TP_HUGE_PAGE_BYTES;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
            if (parts >> level & 1)
                measure_level(roofs, &p, level, sweep);
        if (parts >> TP_DRAM & 1)
            measure_cold_read(roofs, &p);
        if (parts & TP_ROOFS_ARITHMETIC)
            measure_peaks(roofs, p.loops);
    }
    munmap(mapping, mapped);
}

bool tp_roofs_are_whole(const tp_roofs *roofs)
{
    bool whole = !isnan(roofs->gops[TP_PEAK_FLOAT32]);
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
        for (int streaming = 0; streaming < 2 && bytes_to_measure(level, roofs->threads, 0);
             streaming++)
            for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++)
                whole &= !tp_roof_exists(level, streaming, mix) ||
                         !isnan(roofs->gbs[level][streaming][mix]);
    return whole;
}

double tp_roofs_gbs(const tp_roofs *roofs, tp_level level, bool streaming, double write_share)
{
    static const double shares[TP_MIX_COUNT] = {0, 1.0 / 3, 0.5, 1};
    tp_mix upper = TP_MIX_ADD;
    while (upper < TP_MIX_WRITE && write_share > shares[upper])
        upper++;
    const tp_mix lower = upper - 1;
    double weight = (write_share - shares[lower]) / (shares[upper] - shares[lower]);
    /* Times add, so it is the time a byte takes that lies between. */
    return 1 / ((1 - weight) /
                    roofs->gbs[level][streaming && tp_roof_exists(level, true, lower)][lower] +
                weight / roofs->gbs[level][streaming && tp_roof_exists(level, true, upper)][upper]);
}
