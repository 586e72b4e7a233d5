/* How many evaluations a strategy needs on each recorded space in a folder. docs/search.md has the
 * method. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/text.h"
#include "tileprof/plan.h"
#include "tuner/recorded.h"
#include "tuner/strategies/search.h"

enum { BUDGET = 400, MOST_SEEDS = 1000 };

static const double near_enough = 1.05;

typedef struct {
    const tp_strategy *strategy;
    int64_t seeds, first_seed;
} settings;

typedef struct {
    const tp_recorded *recorded;
    double goal_us, best_us;
    int64_t evaluations;
    double resumed_ms, longest_proposal_ms;
} attempt;

/* Processor time, so that other programs on the machine do not count. */
static double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static tp_status look_up(void *context, const tp_point *point, int64_t remaining, double *cost,
                         tp_error *err)
{
    (void)remaining;
    (void)err;
    attempt *a = context;
    if (a->evaluations++ > 0)
        a->longest_proposal_ms = fmax(a->longest_proposal_ms, clock_ms() - a->resumed_ms);
    *cost = tp_recorded_duration_us(a->recorded, point);
    a->best_us = fmin(a->best_us, *cost);
    a->resumed_ms = clock_ms();
    return TP_OK;
}

static bool reached_goal(void *context)
{
    const attempt *a = context;
    return a->best_us <= a->goal_us;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, int64_t count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Prints the rest of the space's line, and gives the median of the evaluations. */
static tp_status measure(tp_recorded *recorded, const settings *s, double *result, tp_error *err)
{
    tp_space *space = tp_recorded_space(recorded);
    TP_TRY(tp_space_survey(space, 0, err));
    double best_us = tp_recorded_best_us(recorded), longest_ms = 0;
    double needed[MOST_SEEDS], spent[MOST_SEEDS], excess[MOST_SEEDS];
    int misses = 0;
    for (int64_t i = 0; i < s->seeds; i++) {
        const attempt fresh = {
            .recorded = recorded, .goal_us = near_enough * best_us, .best_us = INFINITY};
        attempt a = fresh;
        tp_search search = {.space = space,
                            .strategy = s->strategy,
                            .seed = (uint64_t)(s->first_seed + i),
                            .budget = BUDGET,
                            .cost = look_up,
                            .should_stop = reached_goal,
                            .context = &a};
        TP_TRY(tp_search_run(&search, NULL, err));
        needed[i] = reached_goal(&a) ? (double)a.evaluations : BUDGET + 1;
        misses += !reached_goal(&a);
        longest_ms = fmax(longest_ms, a.longest_proposal_ms);

        a = fresh;
        search.budget = 0;
        search.should_stop = NULL;
        TP_TRY(tp_search_run(&search, NULL, err));
        spent[i] = (double)a.evaluations;
        excess[i] = 100 * (a.best_us / best_us - 1);
    }
    *result = median(needed, s->seeds);
    printf(" %7lld %11.1f %7d %12.2f %10.0f %10.1f%%\n", (long long)tp_space_census(space).legal,
           *result, misses, longest_ms, median(spent, s->seeds), median(excess, s->seeds));
    return TP_OK;
}

static tp_status measure_all(const glob_t *files, const settings *s, tp_error *err)
{
    printf("%-28s %7s %11s %7s %12s %22s\n", "", "", "evaluations", "", "longest",
           "with no budget");
    printf("%-28s %7s %11s %7s %12s %10s %11s\n", "space", "points", "to 5%", "misses",
           "proposal ms", "stops at", "above best");
    double log_sum = 0;
    for (size_t i = 0; i < files->gl_pathc; i++) {
        tp_recorded *recorded;
        double evaluations;
        TP_TRY(tp_recorded_read(files->gl_pathv[i], &recorded, err));
        printf("%-28s", basename(files->gl_pathv[i]));
        tp_status status = measure(recorded, s, &evaluations, err);
        tp_recorded_free(recorded);
        TP_TRY(status);
        log_sum += log(evaluations);
    }
    printf("%-36s %11.1f   (%s, seeds %lld to %lld)\n", "geometric mean",
           exp(log_sum / (double)files->gl_pathc), tp_strategy_name(s->strategy),
           (long long)s->first_seed, (long long)(s->first_seed + s->seeds - 1));
    return TP_OK;
}

static tp_status run(int argc, char **argv, tp_error *err)
{
    settings s;
    if (argc != 5 || !argv[1][0] || !tp_text_to_int(argv[3], &s.seeds) || s.seeds < 1 ||
        s.seeds > MOST_SEEDS || !tp_text_to_int(argv[4], &s.first_seed))
        return tp_fail(err, TP_ERR_INPUT,
                       "usage: make bench-search SPACES=DIR [STRATEGY=model] [SEEDS=1..%d] "
                       "[FIRST_SEED=0]",
                       MOST_SEEDS);
    TP_TRY(tp_strategy_find(argv[2], &s.strategy, err));
    char pattern[4096];
    TP_TEXT_SET(pattern, "%s/*.[cC][sS][vV]", argv[1]);
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0)
        return tp_fail(err, TP_ERR_INPUT, "there is no CSV file in '%.300s'", argv[1]);
    tp_status status = measure_all(&files, &s, err);
    globfree(&files);
    return status;
}

int main(int argc, char **argv)
{
    tp_error err;
    if (run(argc, argv, &err) == TP_OK)
        return 0;
    fprintf(stderr, "%s\n", err.message);
    return 2;
}
