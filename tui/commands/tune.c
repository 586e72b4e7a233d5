#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/store.h"
#include "core/text.h"
#include "reports/label.h"
#include "tui/commands/next.h"
#include "tui/commands/tune_request.h"
#include "tuner/hash.h"
#include "tuner/journal.h"

typedef struct {
    tp_tune_request request;
    const tp_batch_case *current;
    const char *phase; /* The one last reported. */
    uint64_t cases_hash;
    int64_t cases_taken;
    uint64_t *journals; /* The names of their subjects. */
    int64_t journal_count;
    bool found_nothing;
} session;

static volatile sig_atomic_t interrupted;

static void on_interrupt(__attribute__((unused)) int signal_number)
{
    static const char message[] = "\ninterrupted: keeping the best so far; Ctrl-C again leaves\n";
    interrupted = 1;
    if (write(STDERR_FILENO, message, sizeof message - 1) < 0)
        return;
}

static void draw_bar(const session *s, const tp_tune_progress *progress)
{
    static const char full[] = "####################";
    int width = (int)strlen(full);
    int filled = (int)(width * progress->done / tp_max(1, progress->expected));
    tp_label line;
    TP_TEXT_SET(line.text, "%s[%-*.*s] %" PRId64 "/%" PRId64 " %s", s->current->position.text,
                width, filled, full, progress->done, progress->expected, progress->phase);
    if (progress->best.known)
        tp_text_append(line.text, sizeof line.text, ", best %s",
                       progress->unitless ? tp_amount_label(progress->best.value, 4).text
                                          : tp_time_label(progress->best.value * 1e3, false).text);
    tp_console_status(line.text);
}

/* A log gets a line as each phase starts. */
static void show_progress(void *context, const tp_tune_progress *progress)
{
    session *s = context;
    const tp_workload *workload = s->current->workload;
    if (tp_console_shows_status())
        draw_bar(s, progress);
    else if (strcmp(progress->phase, s->phase) != 0)
        tp_console_note("%s%s%s%s", s->current->position.text,
                        workload ? tp_case_label(&workload->of).text : "", workload ? ": " : "",
                        progress->phase);
    s->phase = progress->phase;
}

static void show_note(void *context, const char *text)
{
    tp_console_note("%s%s", ((const session *)context)->current->position.text, text);
}

static tp_status open_subject(const session *s, tp_subject **subject, tp_error *err)
{
    const tp_tune_request *request = &s->request;
    if (request->mode == TP_TUNE_COMMAND)
        return tp_subject_of_command(&request->lines, &request->subject, subject, err);
    if (request->mode == TP_TUNE_REPLAY)
        return tp_subject_of_recording(tp_option_text(s->current->arguments, TP_OPTION_REPLAY),
                                       &request->subject, subject, err);
    return tp_subject_of_operator(s->current->workload, &request->subject, subject, err);
}

static void suggest_next(const session *s, bool stored, tp_run *run)
{
    const tp_arguments *arguments = s->current->arguments;
    const uint64_t narrowing = TP_OPTION_BIT(TP_OPTION_SET) | TP_OPTION_BIT(TP_OPTION_PARAM) |
                               TP_OPTION_BIT(TP_OPTION_WHERE);
    if (s->request.mode != TP_TUNE_CASES || s->request.shard.count > 0)
        return;
    if (stored)
        tp_next_on_same_cases(run, &tp_profile_command, arguments, narrowing);
    else if (run->check.outcome == TP_FAILED)
        tp_next_on_same_cases(run, &tp_verify_command, arguments, TP_OPTION_BIT(TP_OPTION_STORE));
    else
        tp_next_on_same_cases(run, &tp_tune_command, arguments, narrowing);
}

static tp_status tune_subject(session *s, tp_subject *subject, tp_run *run, tp_error *err)
{
    const tp_tune_options *options = &s->request.options;
    if (!s->journals)
        s->journals = calloc((size_t)s->current->count, sizeof *s->journals);
    if (!s->journals)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory: tune fewer cases at once");
    tp_tune_result result;
    TP_TRY(tp_tune(subject, options, &result, err));
    *run = result.run;
    if (result.has_journal)
        s->journals[s->journal_count++] = subject->name;
    s->found_nothing |= !result.found;
    if (result.stored)
        tp_console_note("stored the winner in %s%s", options->store_path,
                        run->check.outcome == TP_PASSED ? "" : ", unverified: nothing checked it");
    else if (options->store_path)
        tp_console_note("not stored: %s", result.why_not_stored);
    suggest_next(s, result.stored, run);
    return TP_OK;
}

static tp_status tune_case(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    session *s = current->context;
    s->current = current;
    s->phase = "";
    tp_subject *subject;
    tp_status status = open_subject(s, &subject, err);
    if (status == TP_OK)
        status = tune_subject(s, subject, run, err);
    tp_subject_free(subject);
    s->current = NULL;
    return status;
}

static bool takes_case(void *context, int64_t index, const tp_case *c)
{
    session *s = context;
    tp_hash_case(&s->cases_hash, c);
    const tp_shard shard = s->request.shard;
    const bool taken = !interrupted && (shard.count == 0 || tp_shard_has(shard, index));
    s->cases_taken += taken;
    return taken;
}

static tp_status finish(const session *s, tp_error *err)
{
    const char *store = s->request.options.store_path;
    const tp_shard shard = s->request.shard;
    if (shard.count > 0) {
        TP_TRY(tp_store_put_shard(store, tp_hash_label(s->cases_hash).text, shard.number,
                                  shard.count, err));
        tp_console_note("shard %d of %d is done: %s", shard.number, shard.count,
                        tp_plural_label(s->cases_taken, "case").text);
    }
    for (int64_t i = 0; i < s->journal_count; i++)
        tp_journal_remove(store, s->journals[i]);
    return TP_OK;
}

static tp_exit search(session *s, const tp_arguments *arguments)
{
    const tp_batch_job job = {
        .saves_profile = true, .context = s, .takes_case = takes_case, .run_case = tune_case};
    tp_tune_options *options = &s->request.options;
    options->interrupted = &interrupted;
    options->on_progress = show_progress;
    options->on_note = show_note;
    options->context = s;
    /* The handler serves once, so a second Ctrl-C ends the process, and its children follow. */
    const struct sigaction action = {.sa_handler = on_interrupt,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    /* A parent may have left it ignored, and children's statuses would then be lost. */
    signal(SIGCHLD, SIG_DFL);

    tp_exit status = s->request.mode == TP_TUNE_CASES ? tp_batch_run(&job, arguments)
                                                      : tp_batch_run_one(&job, arguments);
    tp_error err;
    if (!interrupted && status != TP_EXIT_BAD_INPUT && finish(s, &err) != TP_OK)
        status = tp_console_error(&err);
    free(s->journals);
    if (interrupted) {
        if (s->journal_count > 0)
            tp_console_note("the same command goes on from here");
        /* Only then does a shell stop the loop or the script that this is part of. */
        raise(SIGINT);
    }
    return status == TP_EXIT_DONE && s->found_nothing ? TP_EXIT_CHECK_FAILED : status;
}

static tp_exit merge(const char *store, tp_texts inputs)
{
    tp_store_merger merger;
    tp_error err;
    if (tp_store_merge(store, inputs.items, inputs.count, &merger, &err) != TP_OK)
        return tp_console_error(&err);
    tp_console_note("merged %s into %s, which has %s", tp_plural_label(inputs.count, "store").text,
                    store, tp_plural_label(merger.entries, "winner").text);
    if (merger.duplicates > 0)
        tp_console_note("dropped %s for better ones of the same cases",
                        tp_plural_label(merger.duplicates, "winner").text);
    if (merger.missing_shards == 0)
        return TP_EXIT_DONE;
    tp_console_note("missing %s: tune with --shard I/N, and merge again", merger.missing);
    return TP_EXIT_CHECK_FAILED;
}

static tp_exit run_tune(const tp_arguments *arguments)
{
    session s = {0};
    tp_error err;
    if (tp_tune_request_read(arguments, &s.request, &err) != TP_OK)
        return tp_console_error(&err);
    if (s.request.mode == TP_TUNE_MERGE)
        return merge(s.request.options.store_path, arguments->values[TP_OPTION_MERGE]);
    return search(&s, arguments);
}

const tp_command tp_tune_command = {
    .name = "tune",
    .summary = "Search an operator's tilings or a program's parameters",
    .operand = "[WHAT]",
    .details = TP_BATCH_DETAILS
    "--command, --replay or --merge takes its place. The winner goes into the store,\n"
    "where `profile` and the library find it, and the trials into a profile. Ctrl-C\n"
    "keeps the best so far, and the same command resumes a run that was cut short.\n",
    .options = TP_BATCH_OPTIONS | TP_SEARCH_OPTIONS | TP_CASE_SEARCH_OPTIONS | TP_PROGRAM_OPTIONS |
               TP_OPTION_BIT(TP_OPTION_TIMEOUT) | TP_OPTION_BIT(TP_OPTION_REPLAY) |
               TP_OPTION_BIT(TP_OPTION_MERGE),
    .examples =
        {
            {.purpose = "One case, into " TP_DEFAULT_STORE,
             .arguments = "Add --shape 1024x1024 --dtype float16"},
            {.purpose = "Only tilings that copy, as an NPU does, and of these sizes",
             .arguments = "Add --shape 8192 --set staging=copy --param tile_length=256,512"},
            {.purpose = "The first of two shares of the sizes, into a store of its own",
             .arguments = "MatMul --shape NxN --dim N=64,128 --shard 1/2 --store part1.json"},
            {.purpose = "The shares together", .arguments = "--merge part1.json part2.json"},
            {.purpose = "Any program, by its whole time",
             .arguments = "--command './run.sh {cores}' --param cores=1:8 --metric wall"},
            {.purpose = "A strategy on a space that was measured before",
             .arguments = "--replay space.csv --strategy random --budget 50"},
        },
    .run = run_tune,
};
