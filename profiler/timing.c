#include "profiler/timing.h"

#include <math.h>
#include <stdlib.h>

#include "core/clock.h"

enum {
    SHORTEST_SAMPLE_NS = 20 * 1000, /* A thousand times what reading the clock costs. */
    SETTLES_BELOW_NS = 5 * 1000 * 1000,
    SAMPLES_PER_VISIT = 4,
    MOST_SAMPLES = 8192,
};

typedef struct {
    int64_t batch;
    int64_t run_ns; /* A rough figure, from the warm-up. */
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

tp_duration tp_duration_of(double *samples_us, int64_t count)
{
    if (count <= 0)
        return (tp_duration){0};
    qsort(samples_us, (size_t)count, sizeof *samples_us, compare);
    int64_t outside = tp_max(1, interval_rank(count)) - 1;
    tp_duration duration = {
        .samples = count,
        .batch = 1,
        .median_us = (samples_us[(count - 1) / 2] + samples_us[count / 2]) / 2,
        .low_us = samples_us[outside],
        .high_us = samples_us[count - 1 - outside],
    };
    for (int64_t i = 0; i < count; i++)
        duration.total_us += samples_us[i];
    return duration;
}

static tp_status time_batch(const tp_workload *workload, const tp_plan *plan, tp_pass pass,
                            int64_t batch, int64_t *elapsed_ns, tp_error *err)
{
    int64_t start_ns = tp_clock_ns();
    for (int64_t i = 0; i < batch; i++)
        TP_TRY(tp_workload_launch(workload, plan, pass, NULL, err));
    *elapsed_ns = tp_clock_ns() - start_ns;
    return TP_OK;
}

/* Also finds the batch. A short kernel has to be slow twice, since once may be a cold start. */
static tp_status warm_up(const tp_workload *workload, const tp_contender *contender, series *s,
                         tp_error *err)
{
    s->batch = 1;
    for (int long_enough = 0; long_enough < 2;) {
        int64_t elapsed_ns;
        TP_TRY(time_batch(workload, contender->plan, contender->pass, s->batch, &elapsed_ns, err));
        s->run_ns = elapsed_ns / s->batch;
        if (s->run_ns >= SETTLES_BELOW_NS)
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

/* Whatever ran before left the caches and the pool in its own state, so an untimed full run comes
 * first. Loads or stores alone get one before every sample, or they would find all their data in a
 * cache that the full working set does not fit. */
static tp_status visit(const tp_workload *workload, const tp_contender *contender, bool alone,
                       series *s, tp_error *err)
{
    const tp_pass pass = contender->pass;
    const bool moves_part = pass == TP_PASS_LOADS || pass == TP_PASS_STORES;
    const bool is_short = s->run_ns < SETTLES_BELOW_NS;
    const int samples = s->run_ns < SETTLES_BELOW_NS / 10 ? SAMPLES_PER_VISIT : 1;
    for (int i = 0; i < samples; i++) {
        int64_t elapsed_ns;
        if (is_short && (moves_part || (i == 0 && !alone)))
            TP_TRY(time_batch(workload, contender->plan, moves_part ? TP_PASS_FULL : pass, 1,
                              &elapsed_ns, err));
        TP_TRY(time_batch(workload, contender->plan, pass, s->batch, &elapsed_ns, err));
        s->samples_us[s->count++] = (double)elapsed_ns / (double)s->batch / 1e3;
    }
    return TP_OK;
}

/* True when every interval is tight. */
static bool summarise(tp_contender *contenders, series *all, int count, double precision)
{
    bool tight = true;
    for (int i = 0; i < count; i++) {
        tp_duration *d = &contenders[i].duration;
        *d = tp_duration_of(all[i].samples_us, all[i].count);
        d->batch = all[i].batch;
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
        TP_TRY(warm_up(workload, &contenders[i], &all[i], err));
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
        all[i].count = 0;
    tp_status status = sample(workload, contenders, all, count, budget, err);
    free(all);
    return status;
}
