/* The Markdown format, for a pull request: one case in full, or the cases that matter most. */
#include "reports/markdown.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/label.h"
#include "reports/page_rows.h"

/* GitHub takes 65,536 characters in a comment. Lists stop short of that, leaving room for the row
 * that passes the mark and for the closing lines. */
enum { MOST_BYTES = 48000 };
enum { OPERATORS_SHOWN = 15, RANGES_SHOWN = 5 };
enum { CASES_SHOWN = 10, CASES_LISTED = 100, CASES_ADVISED = 3 };

static bool has_room(FILE *out)
{
    return ftell(out) < MOST_BYTES;
}

static void put_piece(FILE *out, const tp_row_piece *piece)
{
    const bool is_bold = piece->tone == TP_TONE_STRONG || piece->tone == TP_TONE_BAD;
    if (piece->tone == TP_TONE_ACCENT) {
        tp_markdown_put_code(out, piece->text);
        return;
    }
    /* A tag, since asterisks fail beside punctuation and spaces. */
    fputs(is_bold ? "<b>" : "", out);
    tp_markdown_put_words(out, piece->text);
    fputs(is_bold ? "</b>" : "", out);
}

static void put_row(void *context, const tp_row *row)
{
    FILE *out = context;
    if (!has_room(out))
        return;
    if (row->label[0])
        fprintf(out, "\n- **%s:** ", row->label);
    else
        fputs("<br>", out);
    for (int i = 0; i < row->piece_count; i++)
        put_piece(out, &row->pieces[i]);
}

static void put_heading(FILE *out, const char *name, const char *source)
{
    fputs("### ", out);
    tp_markdown_put_code(out, name);
    fputs(" (", out);
    tp_markdown_put_words(out, source);
    fputs(")\n", out);
}

static void put_pipes(FILE *out, const tp_run *run)
{
    enum { BAR_CELLS = 20 };
    if (run->pipe_method == TP_PIPES_NONE)
        return;
    fputs("\n| Pipe | | Share |\n|---|---|--:|\n", out);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        if (!run->pipes[pipe].known)
            continue;
        fprintf(out, "| %s (%s) | `", tp_pipe_looks[pipe].title, tp_pipe_looks[pipe].work);
        tp_page page = tp_page_to_file(out, (tp_style){.unicode = true});
        tp_page_bar(&page, TP_TONE_PLAIN, run->pipes[pipe].value, BAR_CELLS);
        fprintf(out, "` | %s |\n", tp_percent_label(run->pipes[pipe].value).text);
    }
}

static void put_one_run(FILE *out, const tp_run *run)
{
    put_heading(out, tp_run_label(run).text, tp_source_label(run).text);
    tp_run_visit_rows(run, put_row, out);
    fputc('\n', out);
    put_pipes(out, run);
}

typedef struct {
    const tp_run *run;
    tp_tally calls; /* In an application. */
    double cost_ns;
} ranked_case;

static int failed_then_costliest(const void *left, const void *right)
{
    const ranked_case *a = left, *b = right;
    const bool a_failed = a->run->check.outcome == TP_FAILED;
    if (a_failed != (b->run->check.outcome == TP_FAILED))
        return a_failed ? -1 : 1;
    if (a->run->task.work != b->run->task.work)
        return (int)a->run->task.work - (int)b->run->task.work;
    if (a->cost_ns != b->cost_ns)
        return a->cost_ns > b->cost_ns ? -1 : 1;
    return (a->run > b->run) - (a->run < b->run);
}

static void rank_cases(const tp_profile *profile, ranked_case *cases)
{
    for (int64_t i = 0; i < profile->run_count; i++)
        cases[i].run = &profile->runs[i];
    const tp_timeline *timeline = profile->application ? &profile->application->timeline : NULL;
    for (int i = 0; timeline && i < timeline->name_count; i++)
        if (timeline->names[i].run >= 0)
            tp_tally_add(&cases[timeline->names[i].run].calls, &timeline->names[i].tally);
    for (ranked_case *c = cases; c < cases + profile->run_count; c++)
        c->cost_ns = timeline ? (double)c->calls.total_ns : c->run->duration.median_us * 1e3;
    qsort(cases, (size_t)profile->run_count, sizeof *cases, failed_then_costliest);
}

/* Each gives a cell's text, or none where the figure is unknown. */
static tp_label calls_cell(const ranked_case *c)
{
    return c->calls.count ? tp_count_label(c->calls.count) : (tp_label){""};
}

static tp_label total_cell(const ranked_case *c)
{
    return c->calls.count ? tp_time_label((double)c->calls.total_ns, true) : (tp_label){""};
}

static tp_label median_cell(const ranked_case *c)
{
    const tp_duration *duration = &c->run->duration;
    if (duration->samples == 0)
        return (tp_label){""};
    tp_label cell = tp_time_label(duration->median_us * 1e3, true);
    if (c->run->source == TP_MEASURED && tp_duration_is_noisy(duration))
        tp_text_append(cell.text, sizeof cell.text, " (noisy)");
    return cell;
}

static tp_label gain_cell(const ranked_case *c)
{
    const tp_speedup speedup = tp_tuning_speedup(&c->run->tuning, &c->run->duration);
    tp_label cell = {""};
    if (speedup.ratio.known)
        TP_TEXT_SET(cell.text, "%sx", tp_amount_label(speedup.ratio.value, 3).text);
    if (speedup.ratio.known && speedup.low.known && speedup.high.known)
        tp_text_append(cell.text, sizeof cell.text, " (%s to %s)",
                       tp_amount_label(speedup.low.value, 3).text,
                       tp_amount_label(speedup.high.value, 3).text);
    return cell;
}

static tp_label bandwidth_cell(const ranked_case *c)
{
    const tp_figure *read = &c->run->read_gbs, *write = &c->run->write_gbs;
    tp_label cell = {""};
    if (read->known && write->known)
        TP_TEXT_SET(cell.text, "%s%s", tp_imported_shapes_overstate(c->run) ? "at most " : "",
                    tp_amount_label(read->value + write->value, 3).text);
    return cell;
}

static tp_label roof_cell(const ranked_case *c)
{
    const tp_figure *fraction = &c->run->roof_fraction;
    return fraction->known ? tp_percent_label(fraction->value) : (tp_label){""};
}

static tp_label label_of(const char *text)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%s", text ? text : "");
    return label;
}

static tp_label bound_cell(const ranked_case *c)
{
    return label_of(tp_bound_names[c->run->bound]);
}

static tp_label check_cell(const ranked_case *c)
{
    const tp_outcome outcome = c->run->check.outcome;
    return label_of(outcome == TP_FAILED ? "FAILED" : outcome == TP_PASSED ? "passed" : "");
}

static tp_label winner_cell(const ranked_case *c)
{
    return c->run->tuning.trial_count ? tp_settings_label(&c->run->config) : (tp_label){""};
}

static const struct {
    const char *title, *alignment;
    tp_label (*cell)(const ranked_case *c);
} columns[] = {
    {"Calls", "--:", calls_cell},   {"Total", "--:", total_cell},    {"Median", "--:", median_cell},
    {"Speed-up", "--:", gain_cell}, {"GB/s", "--:", bandwidth_cell}, {"Of roof", "--:", roof_cell},
    {"Bound", "---", bound_cell},   {"Check", "---", check_cell},    {"Winner", "---", winner_cell},
};

typedef struct {
    const ranked_case *cases;
    int64_t count;
    bool sources_differ;
    bool has_column[TP_COUNT(columns)];
} case_table;

static case_table plan_table(const ranked_case *cases, int64_t count)
{
    case_table table = {.cases = cases, .count = count};
    for (int64_t i = 1; i < count; i++)
        table.sources_differ |=
            strcmp(tp_source_label(cases[i].run).text, tp_source_label(cases->run).text) != 0;
    for (int64_t i = 0; i < tp_min(count, CASES_LISTED); i++)
        for (int c = 0; c < TP_COUNT(columns); c++)
            table.has_column[c] |= columns[c].cell(&cases[i]).text[0] != '\0';
    return table;
}

static void put_cell(FILE *out, const char *text)
{
    fputs(" | ", out);
    tp_markdown_put_words(out, text[0] ? text : "?");
}

/* Returns the first case that it did not list. */
static int64_t put_case_rows(FILE *out, const case_table *table, int64_t first, int64_t end)
{
    fputs(table->sources_differ ? "\n| Case | Source" : "\n| Case", out);
    for (int c = 0; c < TP_COUNT(columns); c++)
        if (table->has_column[c])
            put_cell(out, columns[c].title);
    fputs(table->sources_differ ? " |\n|---|---" : " |\n|---", out);
    for (int c = 0; c < TP_COUNT(columns); c++)
        if (table->has_column[c])
            fprintf(out, "|%s", columns[c].alignment);
    fputs("|\n", out);
    for (; first < tp_min(end, table->count) && has_room(out); first++) {
        const ranked_case *listed = &table->cases[first];
        fputs("| ", out);
        tp_markdown_put_code(out, tp_run_label(listed->run).text);
        if (table->sources_differ)
            put_cell(out, tp_source_label(listed->run).text);
        for (int c = 0; c < TP_COUNT(columns); c++)
            if (table->has_column[c])
                put_cell(out, columns[c].cell(listed).text);
        fputs(" |\n", out);
    }
    return first;
}

/* The fault of a case that failed, else its verdict and its best advice. */
static void put_findings(FILE *out, const case_table *table)
{
    for (int64_t i = 0; i < tp_min(table->count, CASES_ADVISED) && has_room(out); i++) {
        const tp_run *run = table->cases[i].run;
        const bool failed = run->check.outcome == TP_FAILED;
        if (!failed && !run->verdict[0])
            continue;
        fputs("\n- ", out);
        tp_markdown_put_code(out, tp_run_label(run).text);
        fputs(failed ? ": **wrong results.** " : ": ", out);
        tp_markdown_put_words(out, failed ? run->check.detail : run->verdict);
        if (failed || run->advice_count == 0)
            continue;
        fputs(run->advice->command[0] ? " Try " : " ", out);
        if (run->advice->command[0])
            tp_markdown_put_code(out, run->advice->command);
        else
            tp_markdown_put_words(out, run->advice->evidence);
    }
    fputc('\n', out);
}

static void put_cases(FILE *out, const case_table *table)
{
    int64_t listed = put_case_rows(out, table, 0, CASES_SHOWN);
    put_findings(out, table);
    if (listed < table->count && has_room(out)) {
        fputs("\n<details><summary>More cases</summary>\n", out);
        listed = put_case_rows(out, table, listed, CASES_LISTED);
        fputs("\n</details>\n", out);
    }
    fputs("\nFailed cases come first, then the costliest. ", out);
    if (table->cases->calls.count > 0 && table->cases->run->check.outcome != TP_UNCHECKED)
        fputs("The columns after Total are of each case replayed alone on " TP_REPLAY_DATA ". ",
              out);
    if (table->cases->run->task.texts[TP_TASK_INPUT_SHAPES])
        fputs("GB/s is what a case's shapes imply. ", out);
    if (listed < table->count)
        fprintf(out, "Not listed: %s. ", tp_plural_label(table->count - listed, "case").text);
    fputs("? is unknown; `--format html` gives every case, and the reasons.\n", out);
}

static void put_operators(FILE *out, const tp_op_totals *totals)
{
    int shown[TP_WORK_COUNT] = {0}, left_out = 0;
    for (const tp_op_total *op = totals->ops; op < totals->ops + totals->op_count; op++) {
        if (op->tally.count == 0 || shown[op->work] == OPERATORS_SHOWN || !has_room(out)) {
            left_out++;
            continue;
        }
        if (shown[op->work]++ == 0)
            fprintf(out, "\n| Operator | Calls | Total | Share of %s | Mean |\n%s\n",
                    tp_work_names[op->work], "|---|--:|--:|--:|--:|");
        fputs("| ", out);
        tp_markdown_put_code(out, op->op);
        put_cell(out, tp_count_label(op->tally.count).text);
        put_cell(out, tp_time_label((double)op->tally.total_ns, true).text);
        put_cell(out, tp_percent_label(tp_tally_share(&op->tally, &totals->work[op->work])).text);
        put_cell(out, tp_time_label((double)tp_tally_mean_ns(&op->tally), true).text);
        fputs(" |\n", out);
    }
    if (left_out > 0)
        fprintf(out, "\nNot listed: %s.\n", tp_plural_label(left_out, "operator").text);
}

static void put_ranges(FILE *out, const tp_timeline *timeline)
{
    const int first = tp_timeline_case_count(timeline);
    int end = first;
    for (; end < tp_min(timeline->name_count, first + RANGES_SHOWN) && has_room(out); end++) {
        const tp_span_name *name = &timeline->names[end];
        if (name->tally.count == 0)
            break;
        fputs(end == first ? "\n| Other span | Count | Total | Mean |\n|---|--:|--:|--:|\n| "
                           : "| ",
              out);
        tp_markdown_put_code(out, name->text);
        put_cell(out, tp_count_label(name->tally.count).text);
        put_cell(out, tp_time_label((double)name->tally.total_ns, true).text);
        put_cell(out, tp_time_label((double)tp_tally_mean_ns(&name->tally), true).text);
        fputs(" |\n", out);
    }
    if (end < timeline->name_count)
        fprintf(out, "\nNot listed: %s.\n",
                tp_plural_label(timeline->name_count - end, "name").text);
}

static tp_status put_application(FILE *out, const tp_profile *profile, tp_error *err)
{
    const tp_application *application = profile->application;
    tp_op_totals totals;
    TP_TRY(tp_application_totals(application, profile->runs, &totals, err));
    put_heading(out, application->command, tp_source_names[application->source]);
    tp_application_visit_rows(profile, &totals, put_row, out);
    fputc('\n', out);
    if (profile->run_count == 1 && tp_application_was_read(application))
        put_pipes(out, profile->runs);
    put_operators(out, &totals);
    put_ranges(out, &application->timeline);
    free(totals.ops);
    return TP_OK;
}

static void put_totals(FILE *out, const case_table *table)
{
    int64_t counts[TP_FAILED + 1] = {0};
    for (int64_t i = 0; i < table->count; i++)
        counts[table->cases[i].run->check.outcome]++;
    fprintf(out, "### %s", tp_plural_label(table->count, "case").text);
    if (table->count > 0 && !table->sources_differ) {
        fputs(" (", out);
        tp_markdown_put_words(out, tp_source_label(table->cases->run).text);
        fputc(')', out);
    }
    fputc('\n', out);
    if (counts[TP_UNCHECKED] == table->count)
        return;
    fprintf(out, "\n%s passed", tp_count_label(counts[TP_PASSED]).text);
    if (counts[TP_FAILED] > 0)
        fprintf(out, ", **%s FAILED**", tp_count_label(counts[TP_FAILED]).text);
    if (counts[TP_UNCHECKED] > 0)
        fprintf(out, ", %s unchecked", tp_count_label(counts[TP_UNCHECKED]).text);
    fputs(".\n", out);
}

static tp_status fail_for_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory writing Markdown");
}

static tp_status put_many_runs(FILE *out, const tp_profile *profile, tp_error *err)
{
    if (profile->application)
        TP_TRY(put_application(out, profile, err));
    ranked_case *cases = calloc((size_t)profile->run_count + 1, sizeof *cases);
    if (!cases)
        return fail_for_memory(err);
    rank_cases(profile, cases);
    const case_table table = plan_table(cases, profile->run_count);
    if (!profile->application)
        put_totals(out, &table);
    if (table.count > 0)
        put_cases(out, &table);
    free(cases);
    return TP_OK;
}

static tp_status put_profile(FILE *out, const tp_profile *profile, tp_error *err)
{
    if (profile->run_count == 1 && !profile->application)
        put_one_run(out, profile->runs);
    else
        TP_TRY(put_many_runs(out, profile, err));
    fputs("\n<sub>tileprof " TP_VERSION, out);
    if (profile->host.model[0]) {
        fputs(", profiled on ", out);
        tp_markdown_put_words(out, profile->host.model);
    }
    fputs("</sub>\n", out);
    return TP_OK;
}

/* It goes through memory, because a pipe cannot tell how much has been written. */
static tp_status write_markdown(FILE *out, const tp_report *report, tp_error *err)
{
    char *text = NULL;
    size_t bytes;
    FILE *memory = open_memstream(&text, &bytes);
    if (!memory)
        return fail_for_memory(err);
    tp_status status = put_profile(memory, report->profile, err);
    if ((fclose(memory) != 0 || !text) && status == TP_OK)
        status = fail_for_memory(err);
    if (status == TP_OK)
        fwrite(text, 1, bytes, out);
    free(text);
    return status;
}

const tp_format tp_markdown_format = {.name = "md", .ending = ".md", .write = write_markdown};
