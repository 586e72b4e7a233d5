/* All by ranks, since times have long tails: one disturbed run must neither raise an alarm nor hide
 * a change. */
#include "reports/comparison_ratio.h"

#include <math.h>
#include <stdlib.h>

/* The chance that is left beyond each end of an interval. */
static const double tail_chance = 0.025;

enum {
    /* With four a side, all of B's are slower than all of A's by luck once in 70. */
    FEWEST_UNPAIRED_RUNS = 4,
    /* Of so many unpaired runs, the fastest and the slowest are set aside. */
    RUNS_PER_OUTLIER = 10,
};

int tp_ratio_fewest_runs(int64_t case_count)
{
    return (int)ceil(log2((double)tp_max(1, case_count) / tail_chance));
}

static int by_value(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double sort_for_median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Names one of the times in a tp_repeat. */
#define PLACE(member) offsetof(tp_repeat, member)

/* Sorts the member of every repeat into `values`, and returns its median: NaN if one lacks it. */
static double gather(const tp_repeats *repeats, size_t place, double values[TP_MAX_REPEATS])
{
    for (int i = 0; i < repeats->count; i++) {
        values[i] = *(const double *)((const char *)&repeats->items[i] + place);
        if (isnan(values[i]))
            return NAN;
    }
    return repeats->count > 0 ? sort_for_median(values, repeats->count) : NAN;
}

static double median_of(const tp_repeats *repeats, size_t place)
{
    double values[TP_MAX_REPEATS];
    return gather(repeats, place, values);
}

/* Pairs runs that follow one another, whichever went first, and returns how many pairs there are.
 * A run is passed over when another of its own side comes between it and the other side's. */
static int find_pairs(const tp_repeats repeats[TP_SIDE_COUNT],
                      int paired[TP_SIDE_COUNT][TP_MAX_REPEATS])
{
    const tp_repeats *a = &repeats[TP_SIDE_A], *b = &repeats[TP_SIDE_B];
    int count = 0;
    for (int i = 0, j = 0; i < a->count && j < b->count;) {
        if (i + 1 < a->count && a->items[i + 1].made_s < b->items[j].made_s) {
            i++;
        } else if (j + 1 < b->count && b->items[j + 1].made_s < a->items[i].made_s) {
            j++;
        } else {
            paired[TP_SIDE_A][count] = i++;
            paired[TP_SIDE_B][count++] = j++;
        }
    }
    return count;
}

/* False, changing nothing, unless the runs were interleaved and enough to give an interval. */
static bool keep_pairs(tp_repeats repeats[TP_SIDE_COUNT])
{
    int paired[TP_SIDE_COUNT][TP_MAX_REPEATS];
    const int count = find_pairs(repeats, paired);
    if (count < tp_ratio_fewest_runs(1))
        return false;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        for (int i = 0; i < count; i++)
            repeats[side].items[i] = repeats[side].items[paired[side][i]];
        repeats[side].count = count;
    }
    return true;
}

/* The largest k for which, with no change, fewer than k of the pairs' means fall below it with a
 * chance of at most `chance`. */
static int rank_within(const double *chances, double chance)
{
    int rank = 0;
    double tail = chances[0];
    while (tail <= chance)
        tail += chances[++rank];
    return rank;
}

/* From the exact distribution of Wilcoxon's signed-rank sum, in which each rank from 1 to `pairs`
 * takes part with an even chance. */
static void learn_ranks(tp_ratio_work *work, int pairs)
{
    double *chances = work->means;
    const int sums = pairs * (pairs + 1) / 2;
    for (int sum = 0; sum < sums; sum++)
        chances[sum] = sum == 0;
    for (int rank = 1; rank <= pairs; rank++)
        for (int sum = sums - 1; sum >= 0; sum--)
            chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
    work->ranks[pairs].known = true;
    work->ranks[pairs].alone = rank_within(chances, tail_chance);
    work->ranks[pairs].joint =
        rank_within(chances, tail_chance / (double)tp_max(1, work->case_count));
}

/* Hodges and Lehmann's estimate, on the logarithms of the pairs' ratios. */
static void estimate_paired(const tp_repeats repeats[TP_SIDE_COUNT], tp_ratio_work *work,
                            tp_compared_case *compared)
{
    const int pairs = repeats[TP_SIDE_A].count;
    if (!work->ranks[pairs].known)
        learn_ranks(work, pairs);
    double logs[TP_MAX_REPEATS], *means = work->means;
    int count = 0;
    for (int i = 0; i < pairs; i++) {
        logs[i] =
            log(repeats[TP_SIDE_B].items[i].median_us / repeats[TP_SIDE_A].items[i].median_us);
        for (int j = 0; j <= i; j++)
            means[count++] = (logs[i] + logs[j]) / 2;
    }
    const int alone = work->ranks[pairs].alone, joint = work->ranks[pairs].joint;
    compared->ratio = tp_figure_of(exp(sort_for_median(means, count)));
    compared->low = exp(means[alone - 1]);
    compared->high = exp(means[count - alone]);
    compared->sure_low = joint > 0 ? exp(means[joint - 1]) : 0;
    compared->basis = TP_BASIS_PAIRED_RUNS;
}

static bool all_have_intervals(const tp_repeats *repeats)
{
    for (int i = 0; i < repeats->count; i++)
        if (!repeats->items[i].has_interval)
            return false;
    return true;
}

/* Runs in a row share their drift, so more of them do not narrow this interval: it spans all the
 * times that each side was seen to take. */
static void estimate_unpaired(const tp_repeats repeats[TP_SIDE_COUNT], tp_compared_case *compared)
{
    double least_us[TP_SIDE_COUNT], most_us[TP_SIDE_COUNT];
    bool are_enough = true, have_intervals = true;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        const int count = repeats[side].count, outliers = count / RUNS_PER_OUTLIER;
        double values[TP_MAX_REPEATS] = {0};
        gather(&repeats[side], PLACE(low_us), values);
        least_us[side] = values[outliers];
        gather(&repeats[side], PLACE(high_us), values);
        most_us[side] = values[count - 1 - outliers];
        are_enough &= count >= FEWEST_UNPAIRED_RUNS;
        have_intervals &= all_have_intervals(&repeats[side]);
    }
    compared->ratio = tp_figure_of(compared->sides[TP_SIDE_B].median_us.value /
                                   compared->sides[TP_SIDE_A].median_us.value);
    if (!are_enough && !have_intervals)
        return;
    compared->low = least_us[TP_SIDE_B] / most_us[TP_SIDE_A];
    compared->high = most_us[TP_SIDE_B] / least_us[TP_SIDE_A];
    compared->sure_low = compared->low / fmax(most_us[TP_SIDE_A] / least_us[TP_SIDE_A],
                                              most_us[TP_SIDE_B] / least_us[TP_SIDE_B]);
    compared->basis = are_enough ? TP_BASIS_BETWEEN_RUNS : TP_BASIS_WITHIN_RUN;
}

static const char *why_pipes_do_not_compare(const tp_repeats repeats[TP_SIDE_COUNT],
                                            const tp_compared_case *compared)
{
    static const char mixed[] = "the pipes' ratios were found by different methods";
    const tp_pipe_method method = repeats[TP_SIDE_A].items[0].pipe_method;
    const char *why = NULL;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++)
        for (int i = 0; i < repeats[side].count; i++) {
            if (repeats[side].items[i].pipe_method == TP_PIPES_NONE)
                return "a side has no pipe ratios";
            if (repeats[side].items[i].pipe_method != method)
                why = mixed;
        }
    /* A device's counters and a CPU's stamps both give busy time, but not of the same thing. */
    return (compared->differing | compared->varying) >> TP_CONDITION_SOURCE & 1 ? mixed : why;
}

static tp_pipe_change find_changed_pipe(const tp_repeats repeats[TP_SIDE_COUNT],
                                        const tp_compared_case *compared)
{
    tp_pipe_change found = {.why_unknown = why_pipes_do_not_compare(repeats, compared)};
    if (found.why_unknown)
        return found;
    /* A replay's ratio scatters by a tenth, so some pipe always seems to explain a small change. */
    const int runs = (int)tp_min(repeats[TP_SIDE_A].count, repeats[TP_SIDE_B].count);
    if (repeats[TP_SIDE_A].items[0].pipe_method == TP_PIPES_REPLAY &&
        fabs(log(compared->ratio.value)) < 0.1 / sqrt(runs))
        return (tp_pipe_change){.why_unknown = "the change is within the scatter of the replays"};
    found.why_unknown = "none explains it alone: their overlap may have changed";
    const double change_us =
        (compared->ratio.value - 1) * compared->sides[TP_SIDE_A].median_us.value;
    double largest_share = 0.25;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        const size_t place = PLACE(pipes_us) + pipe * sizeof(double);
        const double a_us = median_of(&repeats[TP_SIDE_A], place);
        const double b_us = median_of(&repeats[TP_SIDE_B], place);
        if ((b_us - a_us) / change_us > largest_share) {
            largest_share = (b_us - a_us) / change_us;
            found = (tp_pipe_change){.known = true, .pipe = pipe, .time_us = {a_us, b_us}};
        }
    }
    return found;
}

static tp_case_change change_of(const tp_compared_case *compared)
{
    if (compared->basis == TP_BASIS_NONE)
        return TP_CHANGE_UNKNOWN;
    if (compared->low > 1)
        return TP_CHANGE_SLOWER;
    return compared->high < 1 ? TP_CHANGE_FASTER : TP_CHANGE_WITHIN_NOISE;
}

int tp_ratio_estimate(tp_repeats repeats[TP_SIDE_COUNT], tp_ratio_work *work,
                      tp_compared_case *compared)
{
    int dropped = repeats[TP_SIDE_A].count + repeats[TP_SIDE_B].count;
    const bool are_paired = keep_pairs(repeats);
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        dropped -= compared->sides[side].run_count = repeats[side].count;
        compared->sides[side].median_us =
            tp_figure_or(median_of(&repeats[side], PLACE(median_us)), "the case was not timed");
    }
    compared->ratio = tp_figure_unknown("the case was not timed on both sides");
    if (are_paired)
        estimate_paired(repeats, work, compared);
    else if (repeats[TP_SIDE_A].count > 0 && repeats[TP_SIDE_B].count > 0)
        estimate_unpaired(repeats, compared);
    compared->change = change_of(compared);
    compared->pipe = (tp_pipe_change){.why_unknown = "the time is not known to have changed"};
    if (compared->change == TP_CHANGE_SLOWER || compared->change == TP_CHANGE_FASTER)
        compared->pipe = find_changed_pipe(repeats, compared);
    return dropped;
}
