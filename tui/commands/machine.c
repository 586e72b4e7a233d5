#include <math.h>

#include "core/machine.h"
#include "core/text.h"
#include "profiler/roofs_cache.h"
#include "reports/label.h"
#include "reports/report.h"
#include "tui/commands/command.h"
#include "tui/commands/measuring.h"

static void print_figure(const char *heading, const tp_figure *figure, const char *unit)
{
    if (figure->known)
        printf("%-17s%g %s\n", heading, figure->value, unit);
    else
        printf("%-17sunknown: %s\n", heading, figure->why_unknown);
}

static const char *roof_text(double value, tp_label *label)
{
    *label = isnan(value) ? (tp_label){"?"} : tp_amount_label(value, 3);
    return label->text;
}

static void print_roofs(const tp_roofs *roofs)
{
    tp_label label;
    bool has_hole = false;
    printf("\nRoofs on %s, measured\n%-17s", tp_plural_label(roofs->threads, "thread").text,
           "  GB/s");
    for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++)
        printf("%8s", tp_mix_names[mix]);
    for (tp_level level = 0; level < TP_LEVEL_COUNT; level++)
        for (int streaming = 0; streaming <= tp_roof_exists(level, true, TP_MIX_WRITE);
             streaming++) {
            TP_TEXT_SET(label.text, "%s%s", tp_level_names[level], streaming ? ", streaming" : "");
            printf("\n  %-15s", label.text);
            for (tp_mix mix = 0; mix < TP_MIX_COUNT; mix++) {
                bool exists = tp_roof_exists(level, streaming, mix);
                has_hole |= exists && isnan(roofs->gbs[level][streaming][mix]);
                printf("%8s", exists ? roof_text(roofs->gbs[level][streaming][mix], &label) : "");
            }
        }
    printf("\n  %-15s%8s", "Cold burst", roof_text(roofs->cold_read_gbs, &label));
    printf("\n  %-15s", "G operations/s");
    for (tp_peak peak = 0; peak < TP_PEAK_COUNT; peak++)
        if (peak == TP_PEAK_FLOAT32 || !isnan(roofs->gops[peak]))
            printf("%s%s %s", peak ? ", " : "", tp_peak_names[peak],
                   roof_text(roofs->gops[peak], &label));
    putchar('\n');
    if (has_hole)
        printf("  ?: %s\n", tp_why_no_bandwidth);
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
    for (int i = 0; i < host->roofs_count; i++)
        print_roofs(&host->roofs[i]);
}

static tp_status describe(const tp_arguments *arguments, tp_error *err)
{
    const tp_machine *machine = tp_machine_get();
    tp_isa in_use;
    int64_t threads = machine->default_threads;
    TP_TRY(tp_isa_choose(TP_ISA_BEST, &in_use, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_THREADS, 1, machine->cpu_count, &threads, err));
    const unsigned again = tp_option_given(arguments, TP_OPTION_REFRESH) ? TP_ROOFS_ALL : 0;
    if (again)
        tp_roofs_forget();
    tp_profile no_runs = {0};
    tp_host_describe(&no_runs.host);
    if (threads > 1 && !tp_option_given(arguments, TP_OPTION_THREADS))
        tp_host_roofs(&no_runs.host, in_use, 1, again, tp_measuring_notice);
    tp_host_roofs(&no_runs.host, in_use, (int)threads, again, tp_measuring_notice);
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
    .summary = "Describe this machine, and measure its roofs",
    .details = "CPUs are counted within this process's CPU set, and the default threads within\n"
               "its quota too. A cache's size is that of one instance. TILEPROF_ISA lowers the\n"
               "instruction set that kernels use. Roofs are measured once and then cached. `add`\n"
               "is two reads to a write. Kernels compute 16-bit types at the float32 rate.\n",
    .options = TP_OPTION_BIT(TP_OPTION_THREADS) | TP_OPTION_BIT(TP_OPTION_REFRESH) |
               TP_OPTION_BIT(TP_OPTION_JSON),
    .examples =
        {
            {.purpose = "For reading", .arguments = ""},
            {.purpose = "After the machine has changed", .arguments = "--refresh"},
            {.purpose = "For a script", .arguments = "--json"},
        },
    .run = run_machine,
};
