#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"
#include "reports/comparison_repeats.h"
#include "reports/comparison_report.h"
#include "tui/commands/command.h"
#include "tui/commands/saved.h"

enum { TEXT, MARKDOWN, JSON, FORMAT_COUNT };

static const char *const format_names[FORMAT_COUNT] = {"text", "md", "json"};
static const char *const format_endings[FORMAT_COUNT] = {".txt", ".md", ".json"};
static const tp_file_writer writers[FORMAT_COUNT] = {
    tp_comparison_write_text, tp_comparison_write_markdown, tp_comparison_write_json};

typedef struct {
    const char *paths[TP_SIDE_COUNT];
    tp_open_options options;
    const char *file; /* NULL for stdout. */
    int format;
    bool gates;
    double limit_percent;
} request;

static tp_status read_format(const tp_arguments *arguments, request *r, tp_error *err)
{
    const char *name = tp_option_text(arguments, TP_OPTION_FORMAT);
    const bool wants_json = tp_option_given(arguments, TP_OPTION_JSON);
    r->format = wants_json ? JSON : TEXT;
    if (name) {
        r->format = tp_name_index(name, format_names, FORMAT_COUNT);
        if (r->format < 0)
            return tp_fail(err, TP_ERR_INPUT,
                           "a comparison has no format '%.80s': give text, md or json", name);
        if (wants_json && r->format != JSON)
            return tp_fail(err, TP_ERR_INPUT, "--json does not go with --format %s: keep one",
                           name);
    } else if (r->file && !wants_json) {
        const char *ending = strrchr(r->file, '.');
        r->format = ending ? tp_name_index(ending, format_endings, FORMAT_COUNT) : -1;
        if (r->format < 0)
            return tp_fail(err, TP_ERR_INPUT,
                           "the name '%.300s' does not tell the format: give --format, or end it "
                           "in .txt, .md or .json",
                           r->file);
    }
    return TP_OK;
}

static tp_status read_limit(const char *text, double *percent, tp_error *err)
{
    tp_label number;
    TP_TEXT_SET(number.text, "%.*s", (int)(strlen(text) - (text[strlen(text) - 1] == '%')), text);
    if (!tp_text_to_real(number.text, percent) || *percent < 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "--fail-on-regression '%.80s' is not valid: give a percentage of 0 or more, "
                       "such as 5 or 2.5",
                       text);
    return TP_OK;
}

static tp_status refuse_to_replace(void *context, const tp_opened *opened, double made_s,
                                   tp_error *err)
{
    const request *r = context;
    (void)made_s;
    if (tp_opened_is_kept_in(opened, r->file))
        return tp_fail(err, TP_ERR_INPUT,
                       "'%.300s' is part of what is compared: give -o another name", r->file);
    return tp_saved_check_replaceable(r->file, opened, err);
}

static tp_status read_request(const tp_arguments *arguments, request *r, tp_error *err)
{
    const char *limit = tp_option_text(arguments, TP_OPTION_FAIL_ON_REGRESSION);
    const char *file = tp_option_text(arguments, TP_OPTION_FILE);
    *r = (request){.paths = {arguments->operand, arguments->second_operand},
                   .file = file && strcmp(file, "-") != 0 ? file : NULL,
                   .gates = limit};
    TP_TRY(read_format(arguments, r, err));
    if (limit)
        TP_TRY(read_limit(limit, &r->limit_percent, err));
    TP_TRY(tp_saved_options(arguments, &r->options, err));
    const tp_open_options silent = {.selection = r->options.selection};
    for (tp_side side = 0; side < TP_SIDE_COUNT && r->file && access(r->file, F_OK) == 0; side++)
        TP_TRY(tp_repeats_visit(r->paths[side], &silent,
                                &(tp_repeats_visitor){refuse_to_replace, r}, err));
    return TP_OK;
}

static tp_status write_report(const request *r, tp_comparison_report report, tp_error *err)
{
    if (r->file) {
        TP_TRY(tp_file_replace(r->file, writers[r->format], &report, err));
        tp_console_note("wrote %s (%s)", r->file, format_names[r->format]);
        return TP_OK;
    }
    report.style = tp_console_style();
    TP_TRY(writers[r->format](stdout, &report, err));
    return tp_console_flush_results(err);
}

/* On stderr, so that a build's log says why it stopped wherever the report went. */
static tp_exit announce(const request *r, const tp_gate *gate)
{
    static const tp_exit statuses[TP_GATE_OUTCOME_COUNT] = {[TP_GATE_PASSED] = TP_EXIT_DONE,
                                                            [TP_GATE_FAILED] = TP_EXIT_CHECK_FAILED,
                                                            [TP_GATE_REFUSED] = TP_EXIT_BAD_INPUT};
    const bool is_on_screen = !r->file && r->format == TEXT && isatty(STDOUT_FILENO);
    if (!is_on_screen && (gate->outcome != TP_GATE_PASSED || gate->marked[TP_MARK_UNDECIDED] > 0))
        tp_console_note("tileprof: the gate %s. %s", tp_gate_outcome_names[gate->outcome],
                        gate->reason);
    fputs(gate->commands, stderr);
    return statuses[gate->outcome];
}

static tp_exit run_compare(const tp_arguments *arguments)
{
    request r;
    tp_error err;
    tp_comparison comparison;
    if (read_request(arguments, &r, &err) != TP_OK ||
        tp_comparison_open(r.paths[TP_SIDE_A], r.paths[TP_SIDE_B], &r.options, &comparison, &err) !=
            TP_OK)
        return tp_console_error(&err);
    const tp_gate gate = r.gates ? tp_gate_judge(&comparison, r.limit_percent) : (tp_gate){0};
    const tp_status status = write_report(
        &r, (tp_comparison_report){.comparison = &comparison, .gate = r.gates ? &gate : NULL},
        &err);
    tp_comparison_free(&comparison);
    if (status != TP_OK)
        return tp_console_error(&err);
    return r.gates ? announce(&r, &gate) : TP_EXIT_DONE;
}

const tp_command tp_compare_command = {
    .name = "compare",
    .summary = "Say whether B is faster than A, slower, or within noise",
    .operand = "A",
    .second_operand = "B",
    .details = "Each side is a profile, msprof's output, or a folder of repeated profiles. One\n"
               "run hides the drift between runs, so profile the two builds in turn:\n\n"
               "  for round in $(seq 15); do\n"
               "    old/tileprof profile ops.json --output base\n"
               "    new/tileprof profile ops.json --output head --configs-from base\n"
               "  done\n\n"
               "The formats are text, md and json. With --fail-on-regression, the exit status is\n"
               "1 for a regression or a failed check, and 2 if a case is missing, the runs are\n"
               "too few, or the machines, sources, conditions or origins of the tilings differ.\n",
    .options = TP_SELECTION_OPTIONS | TP_OPTION_BIT(TP_OPTION_FAIL_ON_REGRESSION) |
               TP_OPTION_BIT(TP_OPTION_FORMAT) | TP_OPTION_BIT(TP_OPTION_FILE) |
               TP_OPTION_BIT(TP_OPTION_JSON),
    .examples = {{"Two profiles, or two folders of them", "base head"},
                 {"A gate for CI", "base head --fail-on-regression 5"},
                 {"A table for a pull request", "base head -o comparison.md"},
                 {"One device of two captures", "before_ascend_pt after_ascend_pt --device 0"}},
    .run = run_compare,
};
