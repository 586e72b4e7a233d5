/* The trials of a profile's tunings, as CSV and as T4 results, the autotuners' common JSON. */
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/csv.h"
#include "reports/json_scope.h"

static tp_status require_trials(const tp_profile *profile, tp_error *err)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        if (profile->runs[i].tuning.trial_count > 0)
            return TP_OK;
    return tp_fail(err, TP_ERR_INPUT,
                   "the profile has no trials: name one that `tileprof tune` saved");
}

/* Every parameter that any run has. */
typedef struct {
    const char *names[8 * TP_MAX_SETTINGS];
    int count;
} columns;

static tp_status list_columns(const tp_profile *profile, columns *all, tp_error *err)
{
    all->count = 0;
    for (const tp_run *run = profile->runs; run < profile->runs + profile->run_count; run++) {
        const tp_settings *config = run->tuning.trial_count ? &run->tuning.trials->config : NULL;
        for (int i = 0; config && i < config->count; i++) {
            if (tp_name_index(config->items[i].name, all->names, all->count) >= 0)
                continue;
            if (all->count == TP_COUNT(all->names))
                return tp_fail(err, TP_ERR_LIMIT,
                               "the trials are past the limit of %d columns: use --format t4",
                               all->count);
            all->names[all->count++] = config->items[i].name;
        }
    }
    return TP_OK;
}

/* A negative number is no formula, so it needs no apostrophe. */
static void put_setting(tp_csv_row *row, const char *name, const char *text)
{
    double value;
    if (row->is_header)
        tp_csv_put_text(&(tp_csv_row){.out = row->out, .cell_count = row->cell_count++}, "", name);
    else if (text && text[0] == '-' && tp_text_to_real(text, &value) &&
             !strpbrk(text, "\t\n\v\f\r"))
        fprintf(row->out, "%s%s", row->cell_count++ ? "," : "", text);
    else
        tp_csv_put_text(row, name, text);
}

static void put_row(tp_csv_row row, const columns *all, const tp_run *run, const tp_trial *trial,
                    int64_t index)
{
    const bool timed = trial->duration_us.known, costed = trial->cost > 0;
    tp_csv_put_text(&row, "case", tp_run_label(run).text);
    tp_csv_put_text(&row, "source", tp_source_names[run->source]);
    tp_csv_put_number(&row, "trial", true, (double)(index + 1));
    for (int i = 0; i < all->count; i++)
        put_setting(&row, all->names[i], tp_settings_find(&trial->config, all->names[i]));
    tp_csv_put_text(&row, "status", trial->status);
    tp_csv_put_number(&row, "duration_us", timed, trial->duration_us.value);
    tp_csv_put_number(&row, "cost", costed, trial->cost);
    tp_csv_put_number(&row, "samples", trial->samples > 0, (double)trial->samples);
    tp_csv_put_text(&row, "detail", timed || costed ? NULL : trial->duration_us.why_unknown);
    fputc('\n', row.out);
}

static tp_status write_csv(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    columns all;
    TP_TRY(require_trials(profile, err));
    TP_TRY(list_columns(profile, &all, err));
    put_row((tp_csv_row){.out = out, .is_header = true}, &all, profile->runs, &(tp_trial){0}, 0);
    for (const tp_run *run = profile->runs; run < profile->runs + profile->run_count; run++)
        for (int64_t i = 0; i < run->tuning.trial_count; i++)
            put_row((tp_csv_row){.out = out}, &all, run, &run->tuning.trials[i], i);
    return TP_OK;
}

const tp_format tp_trials_format = {.name = "trials", .ending = "trials.csv", .write = write_csv};

static void put_text(const tp_json_scope *scope, const char *key, const char *text)
{
    tp_label copy;
    TP_TEXT_SET(copy.text, "%s", text);
    TP_JSON_TEXT(scope, key, copy.text);
}

/* In milliseconds, as the tools that read T4 assume. */
static void put_measurements(const tp_json_scope *result, const tp_run *run, const tp_trial *trial,
                             bool measured)
{
    const char *name = run->tuning.unitless ? "cost" : "time";
    cJSON *objectives = cJSON_AddArrayToObject(result->object, "objectives");
    if (objectives)
        cJSON_AddItemToArray(objectives, cJSON_CreateString(name));
    tp_json_list list = tp_json_list_open(result, "measurements", measured, 1);
    tp_json_scope item;
    if (!tp_json_list_next(&list, &item))
        return;
    put_text(&item, "name", name);
    tp_json_real(&item, "value",
                 &(double){run->tuning.unitless ? trial->cost : trial->duration_us.value / 1e3});
    put_text(&item, "unit", run->tuning.unitless ? "" : "ms");
}

static void put_result(const tp_json_scope *result, const tp_run *run, tp_trial trial)
{
    static const char *const invalidities[TP_TRIAL_STATUS_COUNT] = {
        [TP_TRIAL_OK] = "correct",           [TP_TRIAL_WRONG] = "correctness",
        [TP_TRIAL_CRASHED] = "runtime",      [TP_TRIAL_TIMEOUT] = "timeout",
        [TP_TRIAL_BUILD_FAILED] = "compile", [TP_TRIAL_FAILED] = "runtime"};
    const int status = tp_name_index(trial.status, tp_trial_status_names, TP_TRIAL_STATUS_COUNT);
    const bool passed = status == TP_TRIAL_OK;
    tp_json_scope configuration = tp_json_object(result, "configuration");
    for (int i = 0; i < trial.config.count; i++)
        tp_json_setting(&configuration, trial.config.items[i].name, &trial.config.items[i]);
    /* The schema requires it, but only a trial's median is kept, not its separate runs. */
    tp_json_object(result, "times");
    put_text(result, "invalidity", invalidities[status < 0 ? TP_TRIAL_FAILED : status]);
    tp_json_int(result, "correctness", &(int){passed});
    put_measurements(result, run, &trial, passed && (trial.duration_us.known || trial.cost > 0));
    put_text(result, "case", tp_run_label(run).text);
    put_text(result, "source", tp_source_names[run->source]);
    tp_json_bool(
        result, "checked",
        &(bool){status == TP_TRIAL_WRONG || (passed && run->check.outcome != TP_UNCHECKED)});
}

/* A result at a time, a line each, so that memory does not grow with the trials. */
static tp_status write_t4(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    TP_TRY(require_trials(profile, err));
    const char *separator = "{\"schema_version\": \"1.0.0\", \"results\": [";
    for (const tp_run *run = profile->runs; run < profile->runs + profile->run_count; run++)
        for (int64_t i = 0; i < run->tuning.trial_count; i++, separator = ",") {
            tp_json_pass pass = {.err = err};
            const tp_json_scope result = tp_json_root(&pass, cJSON_CreateObject());
            put_result(&result, run, run->tuning.trials[i]);
            char *text = pass.status == TP_OK ? cJSON_PrintUnformatted(result.object) : NULL;
            cJSON_Delete(result.object);
            if (!text)
                return tp_fail(err, TP_ERR_MEMORY, "out of memory writing the trials");
            fprintf(out, "%s\n%s", separator, text);
            cJSON_free(text);
        }
    fputs("\n]}\n", out);
    return TP_OK;
}

const tp_format tp_t4_format = {.name = "t4", .ending = "t4.json", .write = write_t4};
