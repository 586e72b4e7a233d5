#include "profiler/host.h"

#include "core/machine.h"
#include "core/text.h"

static const char no_roofs[] = "the machine's roofs are not measured";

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
