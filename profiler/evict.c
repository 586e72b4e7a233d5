#include "profiler/evict.h"

#include "tileprof/block.h"

#ifdef __x86_64__
#include <cpuid.h>

void tp_evict(const void *memory, int64_t bytes)
{
    /* Asked once, since a virtual machine traps the question. The older instruction waits for each
     * line in turn on Intel processors. */
    static int overlaps = -1;
    unsigned a, b, c, d;
    if (overlaps < 0)
        overlaps = __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_CLFLUSHOPT;
    const char *start = memory;
    for (int64_t at = 0; bytes > 0 && at < bytes + TP_LINE_BYTES; at += TP_LINE_BYTES)
        if (overlaps)
            __asm__ volatile("clflushopt %0" : : "m"(start[tp_min(at, bytes - 1)]) : "memory");
        else
            __asm__ volatile("clflush %0" : : "m"(start[tp_min(at, bytes - 1)]) : "memory");
    __asm__ volatile("mfence" : : : "memory");
}
#else
void tp_evict(const void *memory, int64_t bytes)
{
    const char *start = memory;
    for (int64_t at = 0; bytes > 0 && at < bytes + TP_LINE_BYTES; at += TP_LINE_BYTES)
        __asm__ volatile("dc civac, %0" : : "r"(start + tp_min(at, bytes - 1)) : "memory");
    __asm__ volatile("dsb sy" : : : "memory");
}
#endif
