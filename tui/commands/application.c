#include "tui/commands/application.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/log.h"
#include "core/text.h"
#include "profiler/application_process.h"
#include "profiler/application_replay.h"
#include "reports/folder.h"
#include "reports/text_application.h"
#include "tui/commands/measuring.h"

#define REPLAY_BUDGET_NS INT64_C(15000000000)

typedef struct {
    const tp_arguments *arguments;
    const char *command, *output;
    char **words;
    tp_call_filter filter;
    tp_replay_options replay;
    tp_profile profile;
    tp_key *keys;
    tp_ending ending;
    tp_path recording; /* Saved before the replays; empty if it was not. */
} session;

static const char *why_refused(tp_option option)
{
    switch (option) {
    case TP_OPTION_APPLICATION:
    case TP_OPTION_KERNEL_NAME:
    case TP_OPTION_LAUNCH_COUNT:
    case TP_OPTION_LAUNCH_SKIP:
    case TP_OPTION_METRICS:
    case TP_OPTION_EVENTS:
    case TP_OPTION_WARM_UP:
    case TP_OPTION_TARGET:
    case TP_OPTION_SEED:
    case TP_OPTION_OUTPUT:
    case TP_OPTION_JSON:
        return NULL;
    case TP_OPTION_STORE:
        return "the program makes its own plans: name the file in TILEPROF_STORE";
    case TP_OPTION_SET:
    case TP_OPTION_CONFIGS_FROM:
    case TP_OPTION_THREADS:
        return "each case is replayed as the program planned it: leave it out";
    case TP_OPTION_CACHE:
        return "the calls meet the caches as the program left them: give it when profiling one "
               "case";
    case TP_OPTION_INPUT:
    case TP_OPTION_SAVE:
        return "the program's data is never recorded: leave it out";
    default:
        return "the cases are those that the program calls: leave it out";
    }
}

static tp_status refuse_what_does_not_apply(const tp_arguments *arguments, tp_error *err)
{
    if (arguments->operand)
        return tp_fail(err, TP_ERR_INPUT,
                       "unexpected '%.200s' beside --application: put the program's arguments "
                       "inside its quotes, and choose operators with --kernel-name",
                       arguments->operand);
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
        if (tp_option_given(arguments, option) && why_refused(option))
            return tp_fail(err, TP_ERR_INPUT, "%s does not go with --application, since %s",
                           tp_options[option].name, why_refused(option));
    return TP_OK;
}

static tp_status read_filter(const tp_arguments *arguments, tp_call_filter *filter, tp_error *err)
{
    const char *patterns = tp_option_text(arguments, TP_OPTION_KERNEL_NAME);
    *filter = (tp_call_filter){.most = INT64_MAX};
    if (patterns && strlen(patterns) >= sizeof filter->patterns)
        return tp_fail(err, TP_ERR_LIMIT, "--kernel-name is past the limit of %zu bytes: use *",
                       sizeof filter->patterns - 1);
    TP_TEXT_SET(filter->patterns, "%s", patterns ? patterns : "");
    TP_TRY(
        tp_option_number(arguments, TP_OPTION_LAUNCH_COUNT, 1, TP_TAPE_EVENTS, &filter->most, err));
    return tp_option_number(arguments, TP_OPTION_LAUNCH_SKIP, 0, INT64_MAX, &filter->skip, err);
}

static bool announce_replay(const tp_profile *profile, int64_t run)
{
    tp_label line;
    TP_TEXT_SET(line.text, "replaying case %" PRId64 " of %" PRId64 " (Ctrl-C skips the rest): %s",
                run + 1, profile->run_count, tp_run_label(&profile->runs[run]).text);
    tp_console_status(line.text);
    return !tp_process_stop_asked();
}

/* A program may run for hours, so whatever can be refused is refused before it starts. */
static tp_status prepare(session *s, tp_error *err)
{
    const tp_arguments *arguments = s->arguments;
    int64_t seed = 0;
    TP_TRY(refuse_what_does_not_apply(arguments, err));
    TP_TRY(read_filter(arguments, &s->filter, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_SEED, 0, INT64_MAX, &seed, err));
    s->replay = (tp_replay_options){
        .seed = (uint64_t)seed, .budget_ns = REPLAY_BUDGET_NS, .may_start = announce_replay};
    TP_TRY(tp_measuring_read(arguments, &s->replay.measure, err));
    TP_TRY(tp_command_split(s->command, &s->words, err));
    TP_TRY(tp_folder_create(s->output, err));
    if (access(s->output, W_OK | X_OK) != 0)
        return tp_fail(err, TP_ERR_IO, "cannot save a profile in '%.300s': %s: give --output DIR",
                       s->output, strerror(errno));
    return TP_OK;
}

static tp_status record(session *s, tp_error *err)
{
    /* stdout then holds the one document and nothing else. */
    const bool is_json = tp_option_given(s->arguments, TP_OPTION_JSON);
    tp_reel reel;
    TP_TRY(tp_reel_open(&reel, &s->filter, err));
    tp_status status =
        tp_process_run(s->words, is_json ? STDERR_FILENO : STDOUT_FILENO, &reel, &s->ending, err);
    if (status == TP_OK)
        status = tp_reel_read(&reel, &s->profile, &s->keys, err);
    tp_reel_close(&reel);
    TP_TRY(status);
    tp_application *application = s->profile.application;
    TP_TEXT_SET(application->command, "%s", s->command);
    application->exit_status = s->ending.exit_status;
    application->signal = s->ending.signal;
    application->replays_in_full = tp_option_given(s->arguments, TP_OPTION_METRICS) ||
                                   tp_option_given(s->arguments, TP_OPTION_EVENTS);
    return TP_OK;
}

static void explain_emptiness(const session *s)
{
    const tp_application *application = s->profile.application;
    bool explained = false;
    for (tp_left_out cause = 0; cause < TP_LEFT_COUNT; cause++) {
        if (application->left_out[cause] == 0)
            continue;
        tp_console_note("tileprof: no call was kept; left out: %s",
                        tp_left_out_label(application, cause).text);
        explained = true;
    }
    if (explained)
        return;
    tp_console_note("tileprof: '%.200s' made no tileprof call, so there is no profile.",
                    s->words[0]);
    if (s->ending.signal)
        tp_console_note("It was ended by signal %d (%s).", s->ending.signal,
                        strsignal(s->ending.signal));
    else if (s->ending.exit_status)
        tp_console_note("It exited with status %d.", s->ending.exit_status);
    tp_console_note("Calls are seen in programs that link libtileprof and inherit " TP_TAPE_VARIABLE
                    ".");
    tp_console_note("For a CANN program, use Huawei's profiler on the device:");
    tp_console_note("  msprof --output=prof %s", s->command);
    tp_console_note("  tileprof view prof");
}

/* Hours of recording must outlive a replay that crashes or runs out of memory. A failure here is
 * left to the final save, which reports its own. */
static void save_recording(session *s)
{
    if (s->profile.run_count == 0 || tp_process_stop_asked())
        return;
    tp_error ignored;
    tp_application_await_replay(&s->profile);
    (void)tp_profile_save(&s->profile, s->output, &s->recording, &ignored);
}

/* Saved before it is printed, since a reader that has gone away ends this process. */
static tp_exit save_and_print(const session *s)
{
    tp_error err;
    tp_path saved;
    tp_exit status = TP_EXIT_DONE;
    const bool is_saved = tp_profile_save(&s->profile, s->output, &saved, &err) == TP_OK;
    if (!is_saved) {
        tp_error_prefix(&err, "the profile was not saved");
        status = tp_console_error(&err);
    }
    if (s->recording.text[0] && is_saved)
        tp_profile_remove(&s->recording);
    else if (s->recording.text[0])
        tp_console_note("the calls, without their replays, are in %s", s->recording.text);
    const bool is_json = tp_option_given(s->arguments, TP_OPTION_JSON);
    const tp_report report = {.profile = &s->profile, .style = tp_console_style()};
    if (tp_report_write(stdout, is_json ? &tp_json_format : &tp_text_format, &report, &err))
        status = tp_console_error(&err);
    if (is_saved)
        tp_console_note("saved the profile in %s", saved.text);
    if (is_saved && !tp_profile_saves_launch_rows(&s->profile))
        tp_console_note("with so many calls it has no op_summary.csv: `tileprof report` writes "
                        "one with -o op_summary.csv");
    for (int64_t i = 0; i < s->profile.run_count && status == TP_EXIT_DONE; i++)
        if (s->profile.runs[i].check.outcome == TP_FAILED)
            status = TP_EXIT_CHECK_FAILED;
    return status;
}

static tp_exit run(session *s)
{
    tp_error err;
    if (prepare(s, &err) != TP_OK || record(s, &err) != TP_OK)
        return tp_console_error(&err);
    const tp_application *application = s->profile.application;
    if (application->timeline.lane_count == 0 ||
        (s->profile.run_count == 0 && application->left_out[TP_LEFT_FILTERED_CALLS] > 0)) {
        explain_emptiness(s);
        return TP_EXIT_BAD_INPUT;
    }
    /* The log is about the program's calls, not the replays. */
    unsetenv(TP_LOG_VARIABLE);
    tp_host_describe(&s->profile.host);
    save_recording(s);
    tp_application_replay(&s->profile, s->keys, &s->replay);
    tp_console_status("");
    return save_and_print(s);
}

tp_exit tp_application_run(const tp_arguments *arguments)
{
    const char *output = tp_option_text(arguments, TP_OPTION_OUTPUT);
    session s = {.arguments = arguments,
                 .command = tp_option_text(arguments, TP_OPTION_APPLICATION),
                 .output = output ? output : TP_DEFAULT_OUTPUT};
    const tp_exit status = run(&s);
    tp_profile_free(&s.profile);
    free(s.keys);
    free(s.words);
    return s.ending.exit_status ? (tp_exit)s.ending.exit_status : status;
}
