/* For a pull request: the verdict first, then the cases that need a look, the worst at the top. */
#include <stdlib.h>

#include "reports/comparison_report.h"
#include "reports/label.h"
#include "reports/markdown.h"

/* So that it fits the 65,536 characters of a comment on GitHub. */
enum { MOST_ROWS = 100 };

typedef struct {
    const tp_compared_case *compared;
    int rank;
} row;

enum { QUIET_RANK = 4 };

static int rank_of(const tp_compared_case *compared, const tp_gate *gate)
{
    static const int ranks[TP_CHANGE_COUNT] = {
        [TP_CHANGE_FAILED] = 0,    [TP_CHANGE_SLOWER] = 1, [TP_CHANGE_ONLY_IN_A] = 2,
        [TP_CHANGE_ONLY_IN_B] = 2, [TP_CHANGE_FASTER] = 3, [TP_CHANGE_WITHIN_NOISE] = QUIET_RANK,
        [TP_CHANGE_UNKNOWN] = 3};
    return gate && tp_gate_mark_of(gate, compared) == TP_MARK_REGRESSED ? 0
                                                                        : ranks[compared->change];
}

static int by_urgency(const void *a, const void *b)
{
    const row *left = a, *right = b;
    const double left_ratio = left->compared->ratio.value;
    const double right_ratio = right->compared->ratio.value;
    if (left->rank != right->rank)
        return left->rank - right->rank;
    if (left_ratio != right_ratio)
        return left_ratio > right_ratio ? -1 : 1;
    return (left->compared > right->compared) - (left->compared < right->compared);
}

static void put_row(FILE *out, const row *r, const tp_gate *gate)
{
    const tp_compared_case *compared = r->compared;
    const tp_gate_mark mark = gate ? tp_gate_mark_of(gate, compared) : TP_MARK_NONE;
    const char *weight = r->rank <= 1 ? "**" : "";
    fputs("| ", out);
    tp_markdown_put_code(out, compared->label.text);
    fprintf(out, " | %s%s%s", weight, tp_compared_verdict_label(compared).text, weight);
    if (mark != TP_MARK_NONE)
        fprintf(out, ", %s", tp_gate_mark_names[mark]);
    if (compared->differences.text[0]) {
        fputs("; ", out);
        tp_markdown_put_words(out, compared->differences.text);
    }
    fprintf(out, " | %s | %s | %s | %s | %s | %s |\n", tp_compared_ratio_label(compared).text,
            tp_compared_interval_label(compared).text,
            tp_compared_time_label(compared, TP_SIDE_A, true).text,
            tp_compared_time_label(compared, TP_SIDE_B, true).text,
            tp_compared_runs_label(compared).text, tp_compared_pipe_label(compared, true).text);
}

static void put_table(FILE *out, const row *rows, int64_t count, const tp_gate *gate)
{
    if (count > 0)
        fputs("\n| Case | Verdict | B/A | 95% interval | A | B | Runs | Pipe |\n"
              "|---|---|--:|--:|--:|--:|--:|---|\n",
              out);
    for (int64_t i = 0; i < count; i++)
        put_row(out, &rows[i], gate);
}

static void put_heading(FILE *out, const tp_comparison *comparison, const tp_gate *gate)
{
    fprintf(out, "## B against A: %s\n\n", tp_comparison_counts_label(comparison).text);
    if (gate) {
        fprintf(out, "**The gate %s.** ", tp_gate_outcome_names[gate->outcome]);
        tp_markdown_put_words(out, gate->reason);
        fputs("\n\n", out);
    }
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        fprintf(out, "- %s is ", side == TP_SIDE_A ? "A" : "B");
        tp_markdown_put_code(out, comparison->sides[side].name.text);
        fputs(": ", out);
        tp_markdown_put_words(out, tp_comparison_side_label(comparison, side).text);
        fputc('\n', out);
    }
}

tp_status tp_comparison_write_markdown(FILE *out, const void *context, tp_error *err)
{
    const tp_comparison_report *report = context;
    const tp_comparison *comparison = report->comparison;
    row *rows = calloc((size_t)comparison->case_count + 1, sizeof *rows);
    if (!rows)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing Markdown: compare fewer cases");
    for (int64_t i = 0; i < comparison->case_count; i++)
        rows[i] = (row){&comparison->cases[i], rank_of(&comparison->cases[i], report->gate)};
    qsort(rows, (size_t)comparison->case_count, sizeof *rows, by_urgency);
    const int64_t shown = tp_min(comparison->case_count, MOST_ROWS);
    const int64_t open =
        tp_min(shown, comparison->case_count - comparison->counts[TP_CHANGE_WITHIN_NOISE]);
    put_heading(out, comparison, report->gate);
    put_table(out, rows, open, report->gate);
    if (shown > open) {
        fputs("\n<details><summary>Within noise</summary>\n", out);
        put_table(out, rows + open, shown - open, report->gate);
        fputs("\n</details>\n", out);
    }
    free(rows);
    if (shown < comparison->case_count)
        fprintf(out, "\nNot shown: %s, which `--json` has.\n",
                tp_plural_label(comparison->case_count - shown, "case").text);
    for (int i = 0; i < comparison->note_count; i++)
        fprintf(out, "\n> %s\n", comparison->notes[i].text);
    return TP_OK;
}
