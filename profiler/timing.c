#include "profiler/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/clock.h"

enum {
    SHORTEST_SAMPLE_NS = 20 * 1000, /* A thousand times what reading the clock costs. */
    SETTLES_BELOW_NS = 5 * 1000 * 1000,
    WARM_UP_WINDOW_NS = 4 * 1000 * 1000,
    SAMPLES_PER_VISIT = 4,
    MOST_SAMPLES = 8192,
};

typedef struct {
    int64_t batch;
    int64_t run_ns; /* A rough figure, from the warm-up. */
    int64_t warm_up_runs;
    bool warmed_up;
    int64_t count;
    double samples_us[MOST_SAMPLES];
} series;

static int compare(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The largest k for which fewer than k of the samples fall below the true median with a chance of
 * at most 2.5%. The k-th smallest and k-th largest then enclose it. */
static int64_t interval_rank(int64_t count)
{
    double log_chance = -(double)count * M_LN2, tail = 0;
    for (int64_t k = 0;; k++) {
        tail += exp(log_chance);
        if (tail > 0.025)
            return k;
        log_chance += log((double)(count - k) / (double)(k + 1));
    }
}

static double sort_for_median(double *samples, int64_t count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static double spread_of_quarters(double *samples, int64_t count)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (int64_t quarter = 0; quarter < 4; quarter++) {
        int64_t first = count * quarter / 4;
        double median = sort_for_median(samples + first, count * (quarter + 1) / 4 - first);
        lowest = fmin(lowest, median);
        highest = fmax(highest, median);
    }
    return highest - lowest;
}

tp_duration tp_duration_of(double *samples_us, int64_t count)
{
    if (count <= 0)
        return (tp_duration){0};
    double spread_us = count >= TP_FEWEST_FOR_DRIFT ? spread_of_quarters(samples_us, count) : 0;
    double median_us = sort_for_median(samples_us, count);
    int64_t outside = tp_max(1, interval_rank(count)) - 1;
    tp_duration duration = {
        .samples = count,
        .batch = 1,
        .median_us = median_us,
        .drift = spread_us > 0 ? spread_us / median_us : 0,
        .low_us = samples_us[outside],
        .high_us = samples_us[count - 1 - outside],
    };
    for (int64_t i = 0; i < count; i++)
        duration.total_us += samples_us[i];
    return duration;
}

static bool moves_part(tp_pass pass)
{
    return pass == TP_PASS_LOADS || pass == TP_PASS_STORES;
}

static bool is_evicted(const tp_workload *workload, tp_pass pass)
{
    return workload->cold && (pass == TP_PASS_FULL || moves_part(pass));
}

/* Loads or stores alone follow a full run, or they would find all their data in a cache that the
 * full working set does not fit. */
tp_status tp_time_settle(const tp_workload *workload, const tp_plan *plan, tp_pass pass,
                         tp_error *err)
{
    if (is_evicted(workload, pass))
        return tp_workload_settle(workload, plan, err);
    return tp_workload_launch(workload, plan, moves_part(pass) ? TP_PASS_FULL : pass, NULL, err);
}

static tp_status time_batch(const tp_workload *workload, const tp_contender *contender,
                            int64_t batch, bool settles, int64_t *elapsed_ns, tp_error *err)
{
    if (settles || is_evicted(workload, contender->pass))
        TP_TRY(tp_time_settle(workload, contender->plan, contender->pass, err));
    int64_t start_ns = tp_clock_ns();
    for (int64_t i = 0; i < batch; i++)
        TP_TRY(tp_workload_launch(workload, contender->plan, contender->pass, NULL, err));
    *elapsed_ns = tp_clock_ns() - start_ns;
    return TP_OK;
}

/* A short kernel has to be slow twice, since once may be a cold start. Runs that each need evicted
 * caches cannot be batched. */
static tp_status find_batch(const tp_workload *workload, const tp_contender *contender, series *s,
                            tp_error *err)
{
    s->batch = 1;
    for (int long_enough = 0; long_enough < 2;) {
        int64_t elapsed_ns;
        TP_TRY(time_batch(workload, contender, s->batch, false, &elapsed_ns, err));
        s->warm_up_runs += s->batch;
        s->run_ns = elapsed_ns / s->batch;
        if (s->run_ns >= SETTLES_BELOW_NS || is_evicted(workload, contender->pass))
            break;
        if (elapsed_ns >= SHORTEST_SAMPLE_NS) {
            long_enough++;
        } else {
            long_enough = 0;
            s->batch *= 2;
        }
    }
    return TP_OK;
}

/* Stable is no longer getting faster: clocks, caches and page tables all improve as they warm. */
static tp_status warm_until_stable(const tp_workload *workload, const tp_contender *contender,
                                   double seconds, series *s, tp_error *err)
{
    const int64_t deadline_ns = tp_clock_ns() + (int64_t)(seconds * 1e9) - s->run_ns;
    for (int64_t previous_ns = s->run_ns * s->batch, steady = 0; tp_clock_ns() < deadline_ns;) {
        int64_t fastest_ns = INT64_MAX, elapsed_ns;
        for (int64_t end_ns = tp_clock_ns() + WARM_UP_WINDOW_NS;
             fastest_ns == INT64_MAX || tp_clock_ns() < end_ns;) {
            TP_TRY(time_batch(workload, contender, s->batch, false, &elapsed_ns, err));
            s->warm_up_runs += s->batch;
            fastest_ns = tp_min(fastest_ns, elapsed_ns);
        }
        steady = (double)fastest_ns > 0.98 * (double)previous_ns ? steady + 1 : 0;
        previous_ns = fastest_ns;
        if (steady >= 2) {
            s->warmed_up = true;
            break;
        }
    }
    return TP_OK;
}

static tp_status warm_up(const tp_workload *workload, const tp_contender *contender,
                         const tp_timing_budget *budget, series *s, tp_error *err)
{
    TP_TRY(find_batch(workload, contender, s, err));
    if (budget->warm_up_runs <= 0)
        return warm_until_stable(workload, contender, budget->warm_up_seconds, s, err);
    int64_t elapsed_ns, left = tp_max(0, budget->warm_up_runs - s->warm_up_runs);
    s->warm_up_runs += left;
    return time_batch(workload, contender, left, false, &elapsed_ns, err);
}

/* Whatever ran before left the caches and the pool in its own state, which matters unless the run
 * is long. */
static tp_status visit(const tp_workload *workload, const tp_contender *contender, bool alone,
                       series *s, tp_error *err)
{
    const bool is_short = s->run_ns < SETTLES_BELOW_NS;
    const int samples = s->run_ns < SETTLES_BELOW_NS / 10 ? SAMPLES_PER_VISIT : 1;
    for (int i = 0; i < samples; i++) {
        int64_t elapsed_ns;
        bool settles = is_short && (moves_part(contender->pass) || (i == 0 && !alone));
        TP_TRY(time_batch(workload, contender, s->batch, settles, &elapsed_ns, err));
        s->samples_us[s->count++] = (double)elapsed_ns / (double)s->batch / 1e3;
    }
    return TP_OK;
}

/* True when every interval is tight. */
static bool summarise(tp_contender *contenders, const series *all, int count, double precision)
{
    bool tight = true;
    for (int i = 0; i < count; i++) {
        double samples_us[MOST_SAMPLES]; /* A copy, since sorting would lose their order in time. */
        memcpy(samples_us, all[i].samples_us, (size_t)all[i].count * sizeof(double));
        tp_duration *d = &contenders[i].duration;
        *d = tp_duration_of(samples_us, all[i].count);
        d->batch = all[i].batch;
        d->warm_up_runs = all[i].warm_up_runs;
        d->warmed_up = all[i].warmed_up;
        d->converged =
            interval_rank(d->samples) > 0 &&
            fmax(d->high_us - d->median_us, d->median_us - d->low_us) <= precision * d->median_us;
        tight &= d->converged;
    }
    return tight;
}

static tp_status sample(const tp_workload *workload, tp_contender *contenders, series *all,
                        int count, const tp_timing_budget *budget, tp_error *err)
{
    for (int i = 0; i < count; i++)
        TP_TRY(warm_up(workload, &contenders[i], budget, &all[i], err));
    const int64_t start_ns = tp_clock_ns();
    for (int64_t round = 0, next_look = 0;; round++) {
        int64_t fewest = MOST_SAMPLES, most = 0;
        for (int i = 0; i < count; i++) {
            TP_TRY(visit(workload, &contenders[i], count == 1, &all[i], err));
            fewest = tp_min(fewest, all[i].count);
            most = tp_max(most, all[i].count);
        }
        double seconds = (double)(tp_clock_ns() - start_ns) / 1e9;
        bool enough = fewest >= budget->min_samples;
        bool over =
            most + SAMPLES_PER_VISIT > MOST_SAMPLES || (enough && seconds >= budget->max_seconds);
        if (!over && !(enough && seconds >= budget->min_seconds && round >= next_look))
            continue;
        if (summarise(contenders, all, count, budget->precision) || over)
            return TP_OK;
        next_look = round + 1 + round / 4; /* Sorting after every round would be quadratic. */
    }
}

tp_status tp_time(const tp_workload *workload, tp_contender *contenders, int count,
                  const tp_timing_budget *budget, tp_error *err)
{
    series *all = malloc((size_t)count * sizeof *all);
    if (!all)
        return tp_fail(err, TP_ERR_MEMORY, "no memory for timing samples: free some and try again");
    for (int i = 0; i < count; i++)
        memset(&all[i], 0, offsetof(series, samples_us));
    tp_status status = sample(workload, contenders, all, count, budget, err);
    free(all);
    return status;
}
