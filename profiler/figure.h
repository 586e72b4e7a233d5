/* The values that a run is made of. */
#ifndef PROFILER_FIGURE_H
#define PROFILER_FIGURE_H

#include "tileprof/tiling.h"

/* Zeroed memory is an unknown figure, never a 0. */
typedef struct {
    bool known;
    double value;
    char why_unknown[96];
} tp_figure;

tp_figure tp_figure_of(double value);
tp_figure tp_figure_unknown(const char *why);
tp_figure tp_figure_or(double value, const char *why_not_finite);

/* True when it is known and can be held as a size, which one from a file may not. */
bool tp_figure_is_count(const tp_figure *figure);

/* Named values as text: attributes, or tiling parameters. */
enum { TP_MAX_SETTINGS = 20 };

typedef struct {
    char name[32];
    char text[96];
    bool defaulted; /* Attributes only: the user did not give it. */
} tp_setting;

typedef struct {
    int count;
    tp_setting items[TP_MAX_SETTINGS];
} tp_settings;

void tp_settings_add(tp_settings *settings, const char *name, const char *text, bool defaulted);
tp_settings tp_settings_of_tiling(const tp_tiling *tiling);

/* The text of the setting with this name, or NULL. */
const char *tp_settings_find(const tp_settings *settings, const char *name);

/* "tile_length=4096,block_dim=2", as --set takes it. */
tp_label tp_settings_label(const tp_settings *settings);

typedef struct {
    int64_t samples;                   /* 0 when it was not timed; then nothing else holds. */
    int64_t batch;                     /* Runs timed together in each sample. */
    double median_us, low_us, high_us; /* Of one run; low and high are the median's 95% interval. */
    double total_us;                   /* The sum of the samples, each being the time of one run. */
    bool converged;                    /* The interval got tight before the time was up. */
    /* How far the medians of the samples' four quarters, in order of time, lie apart, over the
     * median. The interval cannot show this. 0 with fewer than TP_FEWEST_FOR_DRIFT samples. */
    double drift;
    int64_t warm_up_runs;
    bool warmed_up; /* The time was stable before the warm-up's own was up. */
} tp_duration;

enum { TP_FEWEST_FOR_DRIFT = 12 };

/* True when the machine was too noisy to tell a tenth more or less. */
bool tp_duration_is_noisy(const tp_duration *duration);

#endif
