#include "tui/commands/batch.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/file.h"
#include "core/machine.h"
#include "core/store.h"
#include "core/text.h"
#include "core/topology.h"
#include "kernels/forms/assignments.h"
#include "kernels/forms/forms.h"
#include "kernels/forms/npy.h"
#include "profiler/verify.h"
#include "reports/folder.h"

typedef struct {
    const tp_batch_job *job;
    const tp_arguments *arguments;
    tp_assignments fixed_params;
    int64_t threads, seed;
    bool cold;
    tp_store *store; /* NULL leaves the choice to TILEPROF_STORE. */
    tp_case_list cases;
    tp_profile profile;
    bool saving_failed;
} batch;

static tp_status read_cache_state(batch *b, tp_error *err)
{
    static const char *const states[] = {"warm", "cold"};
    const char *state = tp_option_text(b->arguments, TP_OPTION_CACHE);
    int index = state ? tp_name_index(state, states, TP_COUNT(states)) : 0;
    if (index < 0)
        return tp_fail(err, TP_ERR_INPUT, "--cache '%.80s' is not valid: give warm or cold", state);
    b->cold = index == 1;
    return TP_OK;
}

static tp_status read_options(batch *b, tp_error *err)
{
    const tp_arguments *arguments = b->arguments;
    if (!arguments->operand)
        return tp_arguments_refuse_no_operand(arguments, err);
    TP_TRY(read_cache_state(b, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_THREADS, 1, tp_machine_get()->cpu_count,
                            &b->threads, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_SEED, 0, INT64_MAX, &b->seed, err));
    return tp_assignments_parse("--set", arguments->values[TP_OPTION_SET], &b->fixed_params, err);
}

static tp_status list_cases(batch *b, tp_error *err)
{
    const tp_texts *values = b->arguments->values;
    tp_request request = {
        .what = b->arguments->operand,
        .details = {[TP_DETAIL_SHAPE] = values[TP_OPTION_SHAPE],
                    [TP_DETAIL_DIM] = values[TP_OPTION_DIM],
                    [TP_DETAIL_DTYPE] = values[TP_OPTION_DTYPE],
                    [TP_DETAIL_LAYOUT] = values[TP_OPTION_LAYOUT],
                    [TP_DETAIL_ATTR] = values[TP_OPTION_ATTR]},
        .input_files = values[TP_OPTION_INPUT],
        .note = tp_console_note,
    };
    return tp_cases_read(&request, &b->cases, err);
}

static tp_status open_store(batch *b, tp_error *err)
{
    const char *path = tp_option_text(b->arguments, TP_OPTION_STORE);
    if (!path && access(TP_DEFAULT_STORE, F_OK) == 0)
        path = TP_DEFAULT_STORE;
    return path && b->job->plans_from_store ? tp_store_open(path, &b->store, err) : TP_OK;
}

/* Plans it too, only to find what would stop it from running. */
static tp_status configure_case(const batch *b, tp_case *c, tp_error *err)
{
    c->config.threads = (int)b->threads;
    c->config.store = b->job->plans_from_store ? b->store : tp_store_empty();
    for (int i = 0; i < b->fixed_params.count; i++)
        TP_TRY(tp_config_assign_param(&c->config, b->fixed_params.names[i],
                                      b->fixed_params.values[i], err));
    tp_plan plan;
    return tp_plan_init(&plan, c, err);
}

static tp_batch_case start_case(batch *b)
{
    return (tp_batch_case){.arguments = b->arguments,
                           .context = b->job->context,
                           .host = &b->profile.host,
                           .count = tp_max(1, b->cases.count),
                           .saving_failed = &b->saving_failed};
}

static tp_status run_case(batch *b, int64_t index, tp_run *run, tp_error *err)
{
    const tp_listed_case *listed = &b->cases.items[index];
    tp_workload workload;
    tp_batch_case current = start_case(b);
    current.workload = &workload;
    current.index = index;
    if (current.count > 1)
        TP_TEXT_SET(current.position.text, "case %" PRId64 " of %" PRId64 ": ", index + 1,
                    current.count);
    tp_label status_line;
    TP_TEXT_SET(status_line.text, "%s%s", current.position.text, tp_case_label(&listed->of).text);
    tp_console_status(status_line.text);

    TP_TRY(tp_workload_create(&workload, &listed->of, (uint64_t)b->seed, err));
    workload.cold = b->cold;
    tp_status status = tp_listed_case_load(listed, &workload.of, tp_console_note, err);
    if (status == TP_OK)
        status = b->job->run_case(&current, run, err);
    tp_workload_free(&workload);
    return status;
}

/* Among several cases, a message has to say which it is about. */
static tp_status blame_case(const batch *b, int64_t index, tp_status status, tp_error *err)
{
    if (status != TP_OK && b->cases.count > 1)
        tp_error_prefix(err, "case %" PRId64 " (%s)", index + 1,
                        tp_case_label(&b->cases.items[index].of).text);
    return status;
}

static tp_status prepare(batch *b, tp_error *err)
{
    TP_TRY(read_options(b, err));
    TP_TRY(list_cases(b, err));
    TP_TRY(open_store(b, err));
    for (int64_t i = 0; i < b->cases.count; i++)
        TP_TRY(blame_case(b, i, configure_case(b, &b->cases.items[i].of, err), err));
    const int64_t available_bytes = tp_topology_available_bytes("");
    for (int64_t i = 0; i < b->cases.count; i++)
        TP_TRY(tp_workload_check(&b->cases.items[i].of, available_bytes, err));
    if (b->job->prepare)
        TP_TRY(b->job->prepare(b->arguments, b->job->context, err));
    const char *outputs_folder = tp_option_text(b->arguments, TP_OPTION_SAVE);
    return outputs_folder ? tp_folder_create(outputs_folder, err) : TP_OK;
}

/* Takes over `run`, whatever `status` it was made with. */
static tp_status add_run(batch *b, tp_run *run, tp_status status, tp_error *err)
{
    tp_profile *profile = &b->profile;
    tp_console_status("");
    if (status != TP_OK) {
        tp_run_free(run);
        return status;
    }
    TP_TRY(tp_profile_add(profile, run, err));
    if (tp_option_given(b->arguments, TP_OPTION_JSON))
        return TP_OK;
    const tp_run *added = &profile->runs[profile->run_count - 1];
    tp_text_write_run(stdout, added, profile->run_count > 1 ? added - 1 : NULL, tp_console_style());
    return tp_console_flush_results(err);
}

static tp_status run_cases(batch *b, tp_error *err)
{
    for (int64_t i = 0; i < b->cases.count; i++) {
        if (b->job->takes_case && !b->job->takes_case(b->job->context, i, &b->cases.items[i].of))
            continue;
        tp_run run = {0};
        TP_TRY(add_run(b, &run, blame_case(b, i, run_case(b, i, &run, err), err), err));
    }
    return TP_OK;
}

static tp_status run_without_case(batch *b, tp_error *err)
{
    const tp_batch_case current = start_case(b);
    tp_run run = {0};
    if (b->job->prepare)
        TP_TRY(b->job->prepare(b->arguments, b->job->context, err));
    return add_run(b, &run, b->job->run_case(&current, &run, err), err);
}

static tp_status finish_printing(const batch *b, tp_error *err)
{
    if (tp_option_given(b->arguments, TP_OPTION_JSON))
        return tp_report_write(stdout, &tp_json_format, &(tp_report){.profile = &b->profile}, err);
    tp_text_write_totals(stdout, &b->profile, tp_console_style());
    return tp_console_flush_results(err);
}

static tp_status save_profile(const batch *b, tp_error *err)
{
    tp_path saved;
    TP_TRY(
        tp_profile_save(&b->profile, tp_option_text(b->arguments, TP_OPTION_OUTPUT), &saved, err));
    tp_console_note("saved the profile in %s", saved.text);
    return TP_OK;
}

/* A step that fails does not cost the results so far: they are still printed and saved. */
static tp_exit run_print_and_save(batch *b, tp_status (*run_all)(batch *b, tp_error *err))
{
    tp_error err;
    tp_host_describe(&b->profile.host);
    tp_exit status = run_all(b, &err) == TP_OK ? TP_EXIT_DONE : tp_console_error(&err);
    const bool has_runs = b->profile.run_count > 0;
    if (!has_runs && status != TP_EXIT_DONE)
        return status;
    if (!ferror(stdout) && finish_printing(b, &err) != TP_OK)
        status = tp_console_error(&err);
    if (has_runs && b->job->saves_profile && save_profile(b, &err) != TP_OK) {
        tp_error_prefix(&err, "the profile was not saved (--output names another folder)");
        status = tp_console_error(&err);
    }
    if (b->saving_failed)
        return TP_EXIT_BAD_INPUT;
    for (int64_t i = 0; i < b->profile.run_count; i++)
        if (status == TP_EXIT_DONE && b->profile.runs[i].check.outcome == TP_FAILED)
            status = TP_EXIT_CHECK_FAILED;
    return status;
}

tp_exit tp_batch_run(const tp_batch_job *job, const tp_arguments *arguments)
{
    batch b = {.job = job, .arguments = arguments, .threads = TP_AUTO};
    tp_error err;
    tp_exit status =
        prepare(&b, &err) == TP_OK ? run_print_and_save(&b, run_cases) : tp_console_error(&err);
    tp_profile_free(&b.profile);
    tp_case_list_free(&b.cases);
    tp_store_close(b.store);
    tp_assignments_free(&b.fixed_params);
    return status;
}

tp_exit tp_batch_run_one(const tp_batch_job *job, const tp_arguments *arguments)
{
    batch b = {.job = job, .arguments = arguments};
    tp_exit status = run_print_and_save(&b, run_without_case);
    tp_profile_free(&b.profile);
    return status;
}

static tp_status save_outputs(const tp_batch_case *current, const char *parent, tp_error *err)
{
    tp_path folder, file;
    TP_TEXT_SET(folder.text, "%s", parent);
    if (current->count > 1)
        tp_text_append(folder.text, sizeof folder.text, "/case_%" PRId64, current->index + 1);
    TP_TRY(tp_folder_create(folder.text, err));
    const tp_case *c = &current->workload->of;
    for (int i = 0; i < c->output_count; i++) {
        if (c->outputs[i].dtype == TP_UNDEFINED)
            continue;
        TP_TEXT_SET(file.text, "%s/output_%d.npy", folder.text, i);
        TP_TRY(tp_npy_save(file.text, &c->outputs[i], err));
        tp_console_note("saved %s in %s%s", c->config.op->outputs[i].name, file.text,
                        c->outputs[i].dtype == TP_BFLOAT16 ? ", widened to float32" : "");
    }
    return TP_OK;
}

tp_status tp_batch_check(const tp_batch_case *current, int64_t effort, tp_plan *plan, tp_run *run,
                         tp_error *err)
{
    TP_TRY(tp_plan_init(plan, &current->workload->of, err));
    tp_run_init(run, plan);
    TP_TRY(tp_verify(current->workload, plan, effort, &run->check, err));
    const char *folder = tp_option_text(current->arguments, TP_OPTION_SAVE);
    if (folder && save_outputs(current, folder, err) != TP_OK) {
        tp_console_error(err);
        *current->saving_failed = true;
    }
    return TP_OK;
}
