/* Gathers the rows of tables into runs, one for each operator, shape and type. */
#ifndef REPORTS_MSPROF_CASES_H
#define REPORTS_MSPROF_CASES_H

#include "reports/msprof/capture.h"

/* Past the first, new shapes are left out of the key; past the second, the table is refused. */
enum { TP_MOST_SHAPED_CASES = 100000, TP_MOST_CASES = 2 * TP_MOST_SHAPED_CASES };

/* What the table lacks is -1. */
typedef struct {
    int64_t start_ns, duration_ns, task_id, step;
    int32_t device, stream, run;
    tp_work work;
} tp_launch_row;

typedef struct {
    char *key;
    uint64_t hash;
    tp_tally tally;
    double weights_ns[TP_CORE_KIND_COUNT], launches_counted[TP_CORE_KIND_COUNT];
    bool stated; /* The table gave the run's figures, as those that tileprof writes do. */
    bool names_differ;
} tp_case_sums;

/* Zero it and set the first three. */
typedef struct {
    tp_profile *profile;
    const tp_open_options *options;
    const char *target;

    tp_case_sums *sums; /* One for each of the profile's runs. */
    int32_t *slots;     /* A hash table of run + 1. */
    int64_t slot_count, sum_capacity;
    tp_launch_row *launches;
    int64_t launch_count, launch_capacity;
    tp_span_name *host_calls; /* From api_statistic. */
    int host_call_count;
    tp_device *devices;
    int device_count;
    bool lacks_starts; /* So there is no timeline. */
} tp_cases;

/* The run with this key, whose parts may be NULL. `*run` is -1 if there is none and `op` is NULL;
 * with an `op` it is added. */
tp_status tp_cases_find(tp_cases *cases, const char *const *key, int key_count, const char *op,
                        int *run, tp_error *err);

/* Counts it in its run and its device. */
tp_status tp_cases_add_launch(tp_cases *cases, const tp_launch_row *launch, tp_error *err);
tp_status tp_cases_add_tally(tp_cases *cases, int run, int64_t device, const tp_tally *tally,
                             tp_error *err);

/* Folds one launch's counters into the run's means. Ratios are weighted by duration. */
void tp_cases_add_use(tp_cases *cases, const tp_launch_row *launch, tp_core_kind kind,
                      const tp_core_use *use);

/* Works out the runs' durations, from their launches. */
tp_status tp_cases_time(tp_cases *cases, tp_error *err);

/* Works out the other figures and the verdicts, and gives the profile its application, with the
 * costliest runs first. */
tp_status tp_cases_finish(tp_cases *cases, const char *path, tp_error *err);
void tp_cases_free(tp_cases *cases);

/* Lays the launches out on a thread for each stream, and finds each device's idle time. */
tp_status tp_cases_lay_out(tp_cases *cases, tp_application *application, tp_error *err);

#endif
