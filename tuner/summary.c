#include "tuner/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "tuner/importance.h"

static tp_status fail_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory for the list of trials: lower --budget");
}

tp_status tp_summary_results(const tp_trial_log *log, tp_observation **results, tp_error *err)
{
    *results = calloc((size_t)log->count + 1, sizeof **results);
    if (!*results)
        return fail_memory(err);
    for (int64_t i = 0; i < log->count; i++) {
        const tp_trial_record *record = &log->records[i];
        (*results)[i] = (tp_observation){
            .point = record->entrant.candidate.point,
            .cost = record->entrant.status == TP_TRIAL_OK ? record->cost : INFINITY};
    }
    return TP_OK;
}

static void describe_trial(const tp_subject *subject, const tp_entrant *entrant, tp_trial *trial)
{
    trial->config = tp_subject_settings(subject, &entrant->candidate.point);
    TP_TEXT_SET(trial->status, "%s", tp_trial_status_names[entrant->status]);
    trial->samples = entrant->duration.samples;
    if (entrant->status != TP_TRIAL_OK) {
        trial->duration_us = tp_figure_unknown(entrant->detail);
    } else if (entrant->unitless) {
        trial->duration_us = tp_figure_unknown("the command printed no unit of time: see cost");
        trial->cost = entrant->duration.median_us;
    } else {
        trial->duration_us = tp_figure_of(entrant->duration.median_us);
    }
}

static int commonest_first(const void *a, const void *b)
{
    const tp_rejected *left = a, *right = b;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return strcmp(left->reason.text, right->reason.text);
}

static tp_status count_candidates(tp_tuning *tuning, const tp_space *space, tp_error *err)
{
    const tp_census census = tp_space_census(space);
    tuning->combinations = census.combinations;
    tuning->sampled = census.sampled;
    tuning->examined_count = census.examined;
    tuning->legal_count = census.legal;
    tuning->rejections = calloc((size_t)census.reason_count + 1, sizeof *tuning->rejections);
    if (!tuning->rejections)
        return fail_memory(err);
    for (int i = 0; i < census.reason_count; i++)
        if (census.reasons[i].count > 0)
            tuning->rejections[tuning->rejection_count++] =
                (tp_rejected){.reason = census.reasons[i].reason, .count = census.reasons[i].count};
    qsort(tuning->rejections, (size_t)tuning->rejection_count, sizeof *tuning->rejections,
          commonest_first);
    return TP_OK;
}

static tp_status weigh_parameters(tp_tuning *tuning, const tp_space *space, const tp_trial_log *log,
                                  tp_error *err)
{
    tp_observation *results;
    tp_importance importance[TP_MAX_AXES];
    TP_TRY(tp_summary_results(log, &results, err));
    tp_status status = tp_importance_estimate(space, results, log->count, importance, err);
    free(results);
    TP_TRY(status);
    tuning->weights = calloc(TP_MAX_AXES, sizeof *tuning->weights);
    if (!tuning->weights)
        return fail_memory(err);
    for (int axis = 0; axis < tp_space_axis_count(space); axis++) {
        if (tp_space_axis_length(space, axis) == 1)
            continue;
        tp_parameter_weight *weight = &tuning->weights[tuning->weight_count++];
        const char *why_unknown = importance[axis].why_unknown;
        TP_TEXT_SET(weight->name, "%s", tp_space_axis_name(space, axis));
        weight->share =
            why_unknown ? tp_figure_unknown(why_unknown) : tp_figure_of(importance[axis].share);
    }
    return TP_OK;
}

tp_status tp_summary_fill(tp_tuning *tuning, const tp_subject *subject, const tp_trial_log *log,
                          tp_error *err)
{
    tuning->trials = calloc((size_t)log->count + 1, sizeof *tuning->trials);
    if (!tuning->trials)
        return fail_memory(err);
    tuning->trial_count = log->count;
    for (int64_t i = 0; i < log->count; i++)
        describe_trial(subject, &log->records[i].entrant, &tuning->trials[i]);
    TP_TRY(count_candidates(tuning, subject->space, err));
    return weigh_parameters(tuning, subject->space, log, err);
}
