#include "core/machine.h"
#include "core/text.h"
#include "reports/report.h"
#include "tui/commands/command.h"

static void print_figure(const char *heading, const tp_figure *figure, const char *unit)
{
    if (figure->known)
        printf("%-17s%g %s\n", heading, figure->value, unit);
    else
        printf("%-17sunknown: %s\n", heading, figure->why_unknown);
}

static void print_text(const tp_host *host, tp_isa in_use)
{
    static const char *const caches[TP_CACHE_LEVELS] = {"L1 data cache", "L2 cache", "L3 cache"};
    printf("%-17s%s\n", "CPU", host->model[0] ? host->model : "unknown: the machine does not say");
    printf("%-17s%s", "instruction set", host->isa);
    if (in_use != tp_machine_get()->best_isa)
        printf(", lowered to %s by TILEPROF_ISA", tp_isa_name(in_use));
    putchar('\n');
    print_figure("logical CPUs", &host->cpu_count, "allowed to this process");
    print_figure("threads", &host->default_threads,
                 "by default: the physical cores of one NUMA node");
    for (int level = 0; level < TP_CACHE_LEVELS; level++) {
        const tp_figure *bytes = &host->cache_bytes[level];
        if (bytes->known)
            printf("%-17s%s\n", caches[level], tp_bytes_label((int64_t)bytes->value).text);
        else
            print_figure(caches[level], bytes, "");
    }
    print_figure("DRAM read roof", &host->dram_read_gbs, "GB/s");
    print_figure("float32 roof", &host->fp32_gflops, "GFLOP/s");
}

static tp_status describe(const tp_arguments *arguments, tp_error *err)
{
    tp_isa in_use;
    TP_TRY(tp_isa_choose(TP_ISA_BEST, &in_use, err));
    tp_profile no_runs = {0};
    tp_host_describe(&no_runs.host);
    if (tp_option_given(arguments, TP_OPTION_JSON))
        return tp_report_write(stdout, &tp_json_format, &(tp_report){.profile = &no_runs}, err);
    print_text(&no_runs.host, in_use);
    return TP_OK;
}

static tp_exit run_machine(const tp_arguments *arguments)
{
    tp_error err;
    return describe(arguments, &err) == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
}

const tp_command tp_machine_command = {
    .name = "machine",
    .summary = "Describe this machine's cores, caches and instruction set",
    .details = "CPUs are counted within this process's CPU set, and the default threads within\n"
               "its quota too. A cache's size is that of one instance. TILEPROF_ISA lowers the\n"
               "instruction set that kernels use.\n",
    .options = TP_OPTION_BIT(TP_OPTION_JSON),
    .examples =
        {
            {.purpose = "For reading", .arguments = ""},
            {.purpose = "For a script", .arguments = "--json"},
        },
    .run = run_machine,
};
