#include "profiler/host.h"

#include <string.h>

#include "core/machine.h"
#include "core/text.h"
#include "profiler/roofs_cache.h"

static const char no_roofs[] = "only `tileprof profile` and `tileprof machine` measure roofs";

void tp_host_describe(tp_host *host)
{
    const tp_machine *machine = tp_machine_get();
    *host = (tp_host){
        .cpu_count = tp_figure_of(machine->cpu_count),
        .default_threads = tp_figure_of(machine->default_threads),
        .dram_read_gbs = tp_figure_unknown(no_roofs),
        .fp32_gflops = tp_figure_unknown(no_roofs),
    };
    TP_TEXT_SET(host->model, "%s", machine->model);
    TP_TEXT_SET(host->isa, "%s", tp_isa_name(machine->best_isa));
    for (int level = 0; level < TP_CACHE_LEVELS; level++)
        host->cache_bytes[level] = machine->cache_bytes[level] > 0
                                       ? tp_figure_of((double)machine->cache_bytes[level])
                                       : tp_figure_unknown("the machine does not report it");
}
static tp_roofs *find(tp_host *host, const tp_roofs *like)
{
    for (int i = 0; i < host->roofs_count; i++)
        if (host->roofs[i].threads == like->threads && strcmp(host->roofs[i].isa, like->isa) == 0)
            return &host->roofs[i];
    return NULL;
}

/* A host that is full still serves them, from the cache; it only does not list them. */
static void remember(tp_host *host, const tp_roofs *roofs)
{
    tp_roofs *place = find(host, roofs);
    if (!place && host->roofs_count == TP_MAX_HOST_ROOFS)
        return;
    if (!place)
        for (place = &host->roofs[host->roofs_count++];
             place > host->roofs && place[-1].threads > roofs->threads; place--)
            *place = place[-1];
    *place = *roofs;
    const tp_roofs *widest = &host->roofs[host->roofs_count - 1];
    host->dram_read_gbs = tp_figure_or(widest->gbs[TP_DRAM][0][TP_MIX_READ], tp_why_no_bandwidth);
    host->fp32_gflops = tp_figure_or(widest->gops[TP_PEAK_FLOAT32], tp_why_no_bandwidth);
}

tp_roofs tp_host_roofs(tp_host *host, tp_isa isa, int threads, unsigned again, tp_notice notice)
{
    tp_roofs roofs = tp_roofs_none(isa, threads);
    const tp_roofs *known = find(host, &roofs);
    if (again != TP_ROOFS_ALL && known)
        roofs = *known;
    else if (again != TP_ROOFS_ALL && !tp_roofs_load(&roofs))
        again = TP_ROOFS_ALL;
    if (again == TP_ROOFS_ALL && notice) {
        tp_label line;
        TP_TEXT_SET(line.text, "measuring this machine's roofs on %d thread%s", threads,
                    threads == 1 ? "" : "s");
        notice(line.text);
    }
    if (again) {
        tp_error err;
        tp_roofs_measure(&roofs, isa, again);
        /* Roofs with holes, from a machine too busy to measure, would otherwise stay for good. */
        if (tp_roofs_are_whole(&roofs) && tp_roofs_save(&roofs, &err) != TP_OK && notice) {
            tp_error_prefix(&err, "the roofs will be measured again next time");
            notice(err.message);
        }
    }
    remember(host, &roofs);
    return roofs;
}
