#include "reports/comparison_gate.h"

#include <string.h>

#include "core/text.h"
#include "reports/comparison_ratio.h"
#include "reports/label.h"

/* At the fewest rounds, a single disturbed one hides a regression. */
enum { SPARE_ROUNDS = 9 };

const char *const tp_gate_outcome_names[TP_GATE_OUTCOME_COUNT] = {
    [TP_GATE_PASSED] = "passed", [TP_GATE_FAILED] = "failed", [TP_GATE_REFUSED] = "refused"};

const char *const tp_gate_mark_names[TP_MARK_COUNT] = {
    [TP_MARK_REGRESSED] = "regressed", [TP_MARK_UNDECIDED] = "undecided"};

static bool has_failed(const tp_compared_case *compared)
{
    return compared->change == TP_CHANGE_FAILED;
}

static bool is_missing(const tp_compared_case *compared)
{
    return compared->change == TP_CHANGE_ONLY_IN_A || compared->change == TP_CHANGE_ONLY_IN_B;
}

static bool has_other_source(const tp_compared_case *compared)
{
    return compared->differing >> TP_CONDITION_SOURCE & 1;
}

static bool has_varying_runs(const tp_compared_case *compared)
{
    return compared->varying;
}

static bool has_other_origin(const tp_compared_case *compared)
{
    return compared->differing >> TP_CONDITION_ORIGIN & 1;
}

/* The tiling itself may differ: a heuristic that chooses worse is a regression like any other. */
static bool has_other_conditions(const tp_compared_case *compared)
{
    return compared->differing & ~(1U << TP_CONDITION_TILING);
}

static bool is_untimed(const tp_compared_case *compared)
{
    return !compared->ratio.known;
}

/* What stops the gate before it looks at times. */
typedef struct {
    bool (*holds)(const tp_compared_case *compared);
    tp_gate_outcome outcome;
    const char *fault, *remedy;
} obstacle;

static const obstacle failed_check = {has_failed, TP_GATE_FAILED, "A check failed",
                                      "`tileprof verify` shows the fault."};
static const obstacle other_source = {has_other_source, TP_GATE_REFUSED, "The sources differ",
                                      "Make both sides the same way."};
static const obstacle mismatches[] = {
    {is_missing, TP_GATE_REFUSED, "A side is missing", "Profile the same cases on both sides."},
    {has_varying_runs, TP_GATE_REFUSED, "A side's runs are not repeats",
     "Start each side in an empty folder."},
    {has_other_origin, TP_GATE_REFUSED, "The tilings' origins differ",
     "Profile B with --configs-from and A's path."},
    {has_other_conditions, TP_GATE_REFUSED, "The conditions differ",
     "Give both sides the same options."},
    {is_untimed, TP_GATE_REFUSED, "A side has no time", "Make both with `tileprof profile`."},
};

/* "3 cases, first Add float32 8x8 (only in A)." */
static void append_cases(tp_gate *gate, int64_t count, const char *which,
                         const tp_compared_case *example, const char *detail)
{
    if (count > 1)
        tp_text_append(gate->reason, sizeof gate->reason, "%s, %s ",
                       tp_plural_label(count, "case").text, which);
    tp_text_append(gate->reason, sizeof gate->reason, "%s%s%s%s.", example->label.text,
                   detail[0] ? " (" : "", detail, detail[0] ? ")" : "");
}

static const char *detail_of(const tp_compared_case *compared)
{
    if (has_failed(compared))
        return compared->sides[TP_SIDE_B].failed ? "in B" : "in A";
    return is_missing(compared) ? tp_change_words[compared->change] : compared->differences.text;
}

static bool meets_obstacle(const tp_comparison *comparison, const obstacle *sought, tp_gate *gate)
{
    const tp_compared_case *first = NULL;
    int64_t count = 0;
    for (int64_t i = 0; i < comparison->case_count; i++)
        if (sought->holds(&comparison->cases[i]) && count++ == 0)
            first = &comparison->cases[i];
    if (!first)
        return false;
    gate->outcome = sought->outcome;
    TP_TEXT_SET(gate->reason, "%s for ", sought->fault);
    append_cases(gate, count, "first", first, detail_of(first));
    tp_text_append(gate->reason, sizeof gate->reason, " %s", sought->remedy);
    return true;
}

static void suggest_rounds(const tp_comparison *comparison, int rounds, tp_gate *gate)
{
    const char *imported = tp_source_names[TP_IMPORTED];
    const bool is_imported =
        strncmp(comparison->sides[TP_SIDE_A].source.text, imported, strlen(imported)) == 0;
    TP_TEXT_SET(gate->commands,
                "for round in $(seq %d); do\n%sdone\n"
                "tileprof compare base head --fail-on-regression %s\n",
                rounds,
                is_imported ? "  msprof --output=base/$(date -u +%Y%m%d-%H%M%S) OLD_PROGRAM\n"
                              "  msprof --output=head/$(date -u +%Y%m%d-%H%M%S) NEW_PROGRAM\n"
                            : "  OLD/tileprof profile WHAT --output base\n"
                              "  NEW/tileprof profile WHAT --output head --configs-from base\n",
                tp_real_label(gate->limit_percent).text);
}

static bool lacks_runs(const tp_comparison *comparison, tp_gate *gate)
{
    const int fewest = tp_ratio_fewest_runs(comparison->case_count);
    for (int64_t i = 0; i < comparison->case_count; i++) {
        const tp_compared_case *compared = &comparison->cases[i];
        const int a = compared->sides[TP_SIDE_A].run_count,
                  b = compared->sides[TP_SIDE_B].run_count;
        if (a >= fewest && b >= fewest)
            continue;
        gate->outcome = TP_GATE_REFUSED;
        TP_TEXT_SET(gate->reason,
                    "Too few runs to tell a regression from drift: a gate on %s needs %d a side, "
                    "and %s has %d in A and %d in B%s. Profile the two builds in turn.",
                    tp_plural_label(comparison->case_count, "case").text, fewest,
                    compared->label.text, a, b,
                    compared->basis == TP_BASIS_PAIRED_RUNS ? " that are interleaved" : "");
        suggest_rounds(comparison, fewest + SPARE_ROUNDS, gate);
        return true;
    }
    return false;
}

/* Interleaving cancels drift, so there it is enough that the case is surely slower and most likely
 * past the limit. Otherwise its whole interval must be past it. */
tp_gate_mark tp_gate_mark_of(const tp_gate *gate, const tp_compared_case *compared)
{
    const double limit = 1 + gate->limit_percent / 100;
    if (!gate->judged_times || compared->high <= limit)
        return TP_MARK_NONE;
    const double ratio =
        compared->basis == TP_BASIS_PAIRED_RUNS ? compared->ratio.value : compared->low;
    return ratio > limit && compared->sure_low > 1 ? TP_MARK_REGRESSED : TP_MARK_UNDECIDED;
}

static void judge_times(const tp_comparison *comparison, tp_gate *gate)
{
    const tp_compared_case *worst[TP_MARK_COUNT] = {0};
    gate->judged_times = true;
    for (int64_t i = 0; i < comparison->case_count; i++) {
        const tp_compared_case *compared = &comparison->cases[i];
        const tp_gate_mark mark = tp_gate_mark_of(gate, compared);
        gate->marked[mark]++;
        if (!worst[mark] || compared->ratio.value > worst[mark]->ratio.value)
            worst[mark] = compared;
    }
    const tp_label limit = tp_real_label(gate->limit_percent);
    const tp_gate_mark mark = worst[TP_MARK_REGRESSED] ? TP_MARK_REGRESSED : TP_MARK_UNDECIDED;
    if (!worst[mark]) {
        TP_TEXT_SET(gate->reason, "No case is more than %s%% slower.", limit.text);
        return;
    }
    gate->outcome = mark == TP_MARK_REGRESSED ? TP_GATE_FAILED : TP_GATE_PASSED;
    TP_TEXT_SET(gate->reason,
                mark == TP_MARK_REGRESSED
                    ? "More than %s%% slower: "
                    : "No regression is shown, but the noise could hide one past %s%% in ",
                limit.text);
    tp_label figures;
    TP_TEXT_SET(figures.text, "%s, %s", tp_compared_ratio_label(worst[mark]).text,
                tp_compared_interval_label(worst[mark]).text);
    append_cases(gate, gate->marked[mark], "worst", worst[mark], figures.text);
    if (mark == TP_MARK_UNDECIDED)
        tp_text_append(gate->reason, sizeof gate->reason, " More interleaved runs would tell.");
}

static bool machines_differ(const tp_comparison *comparison, tp_gate *gate)
{
    if (!comparison->machines_differ)
        return false;
    const char *a = comparison->sides[TP_SIDE_A].machine.text;
    const char *b = comparison->sides[TP_SIDE_B].machine.text;
    gate->outcome = TP_GATE_REFUSED;
    if (strcmp(a, b) == 0)
        TP_TEXT_SET(gate->reason, "The machines differ among the runs of one side.");
    else
        TP_TEXT_SET(gate->reason, "The machines differ: A is %s, and B is %s.",
                    a[0] ? a : "unknown", b[0] ? b : "unknown");
    tp_text_append(gate->reason, sizeof gate->reason, " Profile both builds on one, in turn.");
    return true;
}

tp_gate tp_gate_judge(const tp_comparison *comparison, double limit_percent)
{
    tp_gate gate = {.limit_percent = limit_percent};
    /* Causes before their effects: another source has another machine, and that other threads. */
    if (meets_obstacle(comparison, &failed_check, &gate) ||
        meets_obstacle(comparison, &other_source, &gate) || machines_differ(comparison, &gate))
        return gate;
    for (int i = 0; i < TP_COUNT(mismatches); i++)
        if (meets_obstacle(comparison, &mismatches[i], &gate))
            return gate;
    if (!lacks_runs(comparison, &gate))
        judge_times(comparison, &gate);
    return gate;
}
