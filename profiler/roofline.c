#include "profiler/roofline.h"

#include <math.h>

#include "core/text.h"
#include "profiler/traffic.h"

typedef struct {
    const tp_plan *plan;
    tp_traffic traffic;
    bool cold;
    tp_host *host;
    tp_notice notice;
} placing;

static tp_level level_on(const placing *p, int cores)
{
    return p->cold ? TP_DRAM : tp_level_holding(p->traffic.bytes, cores);
}

static double bandwidth_of(const placing *p, const tp_roofs *roofs)
{
    const tp_level level = level_on(p, roofs->threads);
    const double write_share = (double)p->traffic.written / (double)p->traffic.bytes;
    const double sustained = tp_roofs_gbs(roofs, level, p->plan->streaming, write_share);
    if (!p->cold || p->plan->streaming)
        return sustained;
    /* Its ordinary stores fetch their lines like loads, and are written back after it has ended. */
    return fmax(sustained, fmax(tp_roofs_gbs(roofs, level, false, 0), roofs->cold_read_gbs));
}

static tp_roofs roofs_on(const placing *p, int cores, unsigned again)
{
    return tp_host_roofs(p->host, p->plan->isa, cores, again, p->notice);
}

static tp_figure bandwidth_on(const placing *p, int cores)
{
    const tp_roofs roofs = roofs_on(p, cores, 0);
    return tp_figure_or(bandwidth_of(p, &roofs), tp_why_no_bandwidth);
}

void tp_run_place(tp_run *run, const tp_plan *plan, bool cold, tp_host *host, tp_notice notice)
{
    const placing p = {plan, tp_plan_traffic(plan), cold, host, notice};
    tp_roofline *line = &run->roofline;
    if (p.traffic.bytes == 0) {
        run->roof_fraction = line->held = line->gbs = line->gflops = line->intensity =
            line->all_threads_gbs = line->half_cores_gbs =
                tp_figure_unknown("the tensors are empty");
        return;
    }
    const int cores = line->cores = tp_plan_working_cores(plan);
    const tp_level level = level_on(&p, cores);
    const double gbs = run->read_gbs.value + run->write_gbs.value;
    const double gflops = run->gflops.known ? run->gflops.value : 0;
    /* Kernels compute in float32 whatever their type. A run above a roof shows that the machine was
     * slower when that was measured than it is now. */
    tp_roofs roofs = roofs_on(&p, cores, 0);
    unsigned stale = (gbs > bandwidth_of(&p, &roofs) ? 1U << level : 0) |
                     (gflops > roofs.gops[TP_PEAK_FLOAT32] ? TP_ROOFS_ARITHMETIC : 0);
    roofs = roofs_on(&p, cores, stale);

    TP_TEXT_SET(line->level, "%s", tp_level_names[level]);
    line->held =
        tp_figure_of(fmin(1, (double)tp_level_capacity(level, cores) / (double)p.traffic.bytes));
    line->gbs = bandwidth_on(&p, cores);
    line->gflops = tp_figure_or(roofs.gops[TP_PEAK_FLOAT32], tp_why_no_bandwidth);
    line->intensity = run->gflops.known ? tp_figure_of(gflops / gbs) : run->gflops;
    run->roof_fraction =
        line->gbs.known && line->gflops.known
            ? tp_figure_of(fmax(gbs / line->gbs.value, gflops / line->gflops.value))
            : tp_figure_unknown(tp_why_no_bandwidth);
    line->all_threads_gbs = bandwidth_on(&p, plan->threads);
    line->half_cores_gbs = cores > 1 && level == TP_DRAM
                               ? bandwidth_on(&p, cores / 2)
                               : tp_figure_unknown("it matters only for several cores on DRAM");
}
