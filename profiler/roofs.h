/* The most that this machine's memory and arithmetic units can do, for one number of threads. */
#ifndef PROFILER_ROOFS_H
#define PROFILER_ROOFS_H

#include "tileprof/tileprof.h"

typedef enum { TP_L1, TP_L2, TP_L3, TP_DRAM, TP_LEVEL_COUNT } tp_level;

/* Ascending in their share of writes: none, a third, half and all. */
typedef enum { TP_MIX_READ, TP_MIX_ADD, TP_MIX_COPY, TP_MIX_WRITE, TP_MIX_COUNT } tp_mix;

typedef enum {
    TP_PEAK_FLOAT32,
    TP_PEAK_FLOAT64,
    TP_PEAK_FLOAT16,
    TP_PEAK_BFLOAT16,
    TP_PEAK_INT8,
    TP_PEAK_COUNT
} tp_peak;

extern const char *const tp_level_names[TP_LEVEL_COUNT];
extern const char *const tp_mix_names[TP_MIX_COUNT];
extern const char *const tp_peak_names[TP_PEAK_COUNT];

/* Each is the best seen, and NaN where there is none. */
typedef struct {
    int threads;
    char isa[16];
    double gbs[TP_LEVEL_COUNT][2][TP_MIX_COUNT]; /* Read plus written; [1] with streaming stores. */
    double cold_read_gbs; /* Of a few evicted megabytes: DRAM is faster in a burst. */
    double gops[TP_PEAK_COUNT];
} tp_roofs;

/* False for what is never measured: reads have no stores, and kernels stream only past L3's size.
 */
bool tp_roof_exists(tp_level level, bool streaming, tp_mix mix);

extern const char tp_why_no_bandwidth[], tp_why_no_peak[];

/* Roofs with nothing known. */
tp_roofs tp_roofs_none(tp_isa isa, int threads);

/* Measures the levels whose bits are set, and with bit TP_LEVEL_COUNT the arithmetic. A roof is
 * only ever raised. */
enum { TP_ROOFS_ARITHMETIC = 1 << TP_LEVEL_COUNT, TP_ROOFS_ALL = 2 * TP_ROOFS_ARITHMETIC - 1 };
void tp_roofs_measure(tp_roofs *roofs, tp_isa isa, unsigned parts);

/* False when the machine was too busy, or too short of memory, for some of them. */
bool tp_roofs_are_whole(const tp_roofs *roofs);

/* All that `cores` have of a level between them; 0 when it is unknown. */
int64_t tp_level_capacity(tp_level level, int cores);

/* The level that holds a working set shared among `cores`: a cache, up to four times its size. */
tp_level tp_level_holding(int64_t bytes, int cores);

/* The bandwidth for traffic of which `write_share` is writes, between the mixes measured. */
double tp_roofs_gbs(const tp_roofs *roofs, tp_level level, bool streaming, double write_share);

#endif
