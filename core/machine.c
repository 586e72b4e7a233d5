#include "core/machine.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "core/topology.h"
#include "tileprof/plan.h"

static const char *const isa_names[TP_ISA_COUNT] = {
    [TP_ISA_BASELINE] = "baseline",
    [TP_ISA_AVX2] = "avx2",
    [TP_ISA_AVX512] = "avx512",
    [TP_ISA_RECORD] = "record",
};

static tp_machine machine;
static char isa_variable[32];

#ifdef __x86_64__
#include <libcpuid.h>

/* libcpuid before 0.7 misses AVX-512 on AMD, and never asks whether the kernel saves the registers.
 * The compiler's test does both. */
static tp_isa detect_isa(const struct cpu_id_t *id)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !id->flags[CPU_FEATURE_F16C])
        return TP_ISA_BASELINE;
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? TP_ISA_AVX512 : TP_ISA_AVX2;
}

static void detect_processor(void)
{
    struct cpu_raw_data_t raw;
    struct cpu_id_t id;
    if (cpuid_get_raw_data(&raw) < 0 || cpu_identify(&raw, &id) < 0)
        return;
    TP_TEXT_SET(machine.vendor, "%s", id.vendor_str);
    TP_TEXT_SET(machine.model, "%s", id.brand_str);
    for (size_t end = strlen(machine.model); end > 0 && machine.model[end - 1] == ' ';)
        machine.model[--end] = '\0';
    /* Clouds give all generations one brand string, and a tuning must not pass between them. */
    tp_text_append(machine.model, sizeof machine.model, " (%d/%d)", id.ext_family, id.ext_model);
    const int32_t kib[TP_CACHE_LEVELS] = {id.l1_data_cache, id.l2_cache, id.l3_cache};
    for (int level = 0; level < TP_CACHE_LEVELS; level++)
        machine.cache_bytes[level] = kib[level] > 0 ? kib[level] * INT64_C(1024) : -1;
    machine.best_isa = detect_isa(&id);
}
#else
static void detect_processor(void)
{
    tp_topology_read_processor("", &machine);
}
#endif

static void detect(void)
{
    machine = (tp_machine){.cache_bytes = {-1, -1, -1}, .best_isa = TP_ISA_BASELINE};
    int allowed[TP_MAX_THREADS];
    tp_topology_read_cpus("", allowed, tp_topology_allowed(allowed), &machine);
    detect_processor();
    const char *isa = getenv("TILEPROF_ISA");
    TP_TEXT_SET(isa_variable, "%s", isa ? isa : "");
}

const tp_machine *tp_machine_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, detect);
    return &machine;
}

int64_t tp_machine_cache_or_typical(int level)
{
    static const int64_t typical[TP_CACHE_LEVELS] = {32 << 10, 512 << 10, 32 << 20};
    int64_t bytes = tp_machine_get()->cache_bytes[level - 1];
    return bytes > 0 ? bytes : typical[level - 1];
}

const char *tp_isa_name(tp_isa isa)
{
    return isa >= 0 && isa < TP_ISA_COUNT ? isa_names[isa] : "best";
}

tp_status tp_isa_choose(tp_isa wanted, tp_isa *isa, tp_error *err)
{
    if (wanted < TP_ISA_BEST || wanted >= TP_ISA_COUNT)
        return tp_fail(err, TP_ERR_INPUT,
                       "instruction set %d does not exist: use a TP_ISA_ constant", (int)wanted);
    int64_t best = tp_machine_get()->best_isa;
    if (isa_variable[0]) {
        int limit = tp_name_index(isa_variable, isa_names, TP_ISA_RECORD);
        if (limit < 0) {
            tp_error_unknown(err, "TILEPROF_ISA", isa_variable, isa_names, TP_ISA_RECORD);
            return TP_ERR_INPUT;
        }
        best = tp_min(best, limit);
    }
    *isa = wanted == TP_ISA_RECORD ? wanted
                                   : (tp_isa)(wanted == TP_ISA_BEST ? best : tp_min(best, wanted));
    return TP_OK;
}
