#include <inttypes.h>
#include <string.h>

#include "core/text.h"
#include "tui/commands/batch.h"
#include "tui/commands/next.h"
#include "tuner/tune.h"

typedef struct {
    const tp_batch_case *current;
    const char *phase; /* The one last reported. */
} progress_display;

static void draw_bar(const progress_display *display, const tp_tune_progress *progress)
{
    static const char full[] = "####################";
    int width = (int)strlen(full);
    int filled = (int)(width * progress->done / tp_max(1, progress->expected));
    tp_label line;
    TP_TEXT_SET(line.text, "%s[%-*.*s] %" PRId64 "/%" PRId64 " %s", display->current->position.text,
                width, filled, full, progress->done, progress->expected, progress->phase);
    if (progress->best_us.known)
        tp_text_append(line.text, sizeof line.text, ", best %.*f us",
                       progress->best_us.value < 100 ? 2 : 0, progress->best_us.value);
    tp_console_status(line.text);
}

/* A log gets a line as each phase starts. */
static void show_progress(void *context, const tp_tune_progress *progress)
{
    progress_display *display = context;
    if (tp_console_shows_status())
        draw_bar(display, progress);
    else if (strcmp(progress->phase, display->phase) != 0)
        tp_console_note("%s%s: %s", display->current->position.text,
                        tp_case_label(&display->current->workload->of).text, progress->phase);
    display->phase = progress->phase;
}

static tp_status tune_case(const tp_batch_case *current, tp_run *run, tp_error *err)
{
    const char *named_store = tp_option_text(current->arguments, TP_OPTION_STORE);
    progress_display display = {.current = current, .phase = ""};
    tp_tune_options options = {.store_path = named_store ? named_store : TP_DEFAULT_STORE,
                               .on_progress = show_progress,
                               .context = &display};
    tp_tune_result result;
    TP_TRY(tp_tune(current->workload, &options, &result, err));
    *run = result.run;
    if (result.stored) {
        tp_console_note("stored the winner in %s", options.store_path);
        tp_next_on_same_cases(run, &tp_profile_command, current->arguments,
                              TP_OPTION_BIT(TP_OPTION_SET));
    } else {
        tp_console_note("not stored: %s", result.why_not_stored);
        if (run->check.outcome == TP_FAILED)
            tp_next_on_same_cases(run, &tp_verify_command, current->arguments,
                                  TP_OPTION_BIT(TP_OPTION_STORE));
        else
            tp_next_on_same_cases(run, &tp_tune_command, current->arguments,
                                  TP_OPTION_BIT(TP_OPTION_SET));
    }
    return TP_OK;
}

static tp_exit run_tune(const tp_arguments *arguments)
{
    static const tp_batch_job job = {.saves_profile = true, .run_case = tune_case};
    return tp_batch_run(&job, arguments);
}

const tp_command tp_tune_command = {
    .name = "tune",
    .summary = "Search an operator's tilings, and store the fastest",
    .operand = "WHAT",
    .details = TP_BATCH_DETAILS
    "It searches every parameter that --set does not fix. The winner goes into the\n"
    "store, where `profile` and `verify` find it, and the trials into a profile.\n",
    .options = TP_BATCH_OPTIONS | TP_OPTION_BIT(TP_OPTION_OUTPUT),
    .examples =
        {
            {.purpose = "One case, into " TP_DEFAULT_STORE,
             .arguments = "Add --shape 1024x1024 --dtype float16"},
            {.purpose = "Only tilings that copy, as an NPU does",
             .arguments = "SoftmaxV2 --shape 1024x1024 --set staging=copy"},
            {.purpose = "Two sizes on one thread, into another store",
             .arguments = "MatMul --shape NxN --dim N=128,256 --threads 1 --store mm.json"},
        },
    .run = run_tune,
};
