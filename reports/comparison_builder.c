#include "reports/comparison_builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"

/* With fewer, a run's low and high are only its range. */
enum { FEWEST_SAMPLES_FOR_INTERVAL = 6 };

typedef struct {
    bool present, failed;
    tp_label conditions[TP_CONDITION_COUNT]; /* Of its newest run. */
    unsigned varying;
} gathered_side;

struct tp_gathered_case {
    tp_label label;
    gathered_side sides[TP_SIDE_COUNT];
    tp_repeats repeats[TP_SIDE_COUNT];
};

static tp_status fail_for_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory comparing: use fewer cases or repeats");
}

void tp_comparison_builder_free(tp_comparison_builder *builder)
{
    for (int64_t i = 0; i < builder->case_count; i++)
        for (tp_side side = 0; side < TP_SIDE_COUNT; side++)
            free(builder->cases[i].repeats[side].items);
    free(builder->cases);
    tp_case_index_free(&builder->index);
    *builder = (tp_comparison_builder){0};
}

/* Not its roofs, which are measured and so never twice the same. */
static tp_label machine_label(const tp_host *host)
{
    tp_label label;
    TP_TEXT_SET(label.text, "%s%s%s", host->model, host->model[0] && host->isa[0] ? ", " : "",
                host->isa);
    if (tp_figure_is_count(&host->cpu_count))
        tp_text_append(label.text, sizeof label.text, ", %s",
                       tp_plural_label((int64_t)host->cpu_count.value, "CPU").text);
    for (int level = 0; level < TP_COUNT(host->cache_bytes); level++)
        if (tp_figure_is_count(&host->cache_bytes[level]))
            tp_text_append(label.text, sizeof label.text, ", L%d %s", level + 1,
                           tp_bytes_label((int64_t)host->cache_bytes[level].value).text);
    return label;
}

static void note_machine(tp_comparison *comparison, tp_side side, const tp_host *host)
{
    const tp_label machine = machine_label(host);
    const bool is_first = comparison->sides[side].profile_count == 0;
    if (is_first)
        comparison->sides[side].machine = machine;
    if (strcmp(machine.text, comparison->sides[TP_SIDE_A].machine.text) != 0)
        comparison->machines_differ = true;
}

static void note_conditions(gathered_side *side, const tp_run *run)
{
    tp_label now[TP_CONDITION_COUNT] = {[TP_CONDITION_SOURCE] = tp_source_label(run),
                                        [TP_CONDITION_TILING] = tp_settings_label(&run->config)};
    TP_TEXT_SET(now[TP_CONDITION_ISA].text, "%s", run->isa);
    TP_TEXT_SET(now[TP_CONDITION_CACHE].text, "%s", run->cache);
    TP_TEXT_SET(now[TP_CONDITION_ORIGIN].text, "%s", run->config_origin);
    if (run->threads > 0)
        TP_TEXT_SET(now[TP_CONDITION_THREADS].text, "%d", run->threads);
    /* A run that failed its check stopped before its conditions were all settled. */
    if (run->check.outcome == TP_FAILED && side->present)
        return;
    /* A tiling that the first run chose and later ones took from it has one origin. */
    if (side->present && strcmp(run->config_origin, TP_BASELINE_ORIGIN) == 0)
        now[TP_CONDITION_ORIGIN] = side->conditions[TP_CONDITION_ORIGIN];
    for (tp_condition condition = 0; condition < TP_CONDITION_COUNT; condition++) {
        if (side->present && strcmp(side->conditions[condition].text, now[condition].text) != 0)
            side->varying |= 1U << condition;
        side->conditions[condition] = now[condition];
    }
}

/* Bounded, so that no ratio of two times overflows. */
static bool is_time(double time_us)
{
    return time_us > 1e-9 && time_us < 1e18;
}

static tp_status add_repeat(tp_repeats *repeats, const tp_run *run, double made_s, tp_error *err)
{
    const tp_duration *duration = &run->duration;
    if (duration->samples <= 0 || !is_time(duration->median_us))
        return TP_OK;
    if (repeats->count == TP_MAX_REPEATS)
        return tp_fail(
            err, TP_ERR_LIMIT,
            "%s is past the limit of %d runs a side: name one profile, or move the older ones away",
            tp_run_label(run).text, TP_MAX_REPEATS);
    tp_repeat *grown = reallocarray(repeats->items, (size_t)repeats->count + 1, sizeof *grown);
    if (!grown)
        return fail_for_memory(err);
    repeats->items = grown;
    const bool has_ends = is_time(duration->low_us) && is_time(duration->high_us);
    tp_repeat *repeat = &grown[repeats->count++];
    *repeat = (tp_repeat){
        .made_s = made_s,
        .median_us = duration->median_us,
        .low_us = fmin(duration->median_us, has_ends ? duration->low_us : INFINITY),
        .high_us = fmax(duration->median_us, has_ends ? duration->high_us : 0),
        .has_interval = has_ends && duration->samples >= FEWEST_SAMPLES_FOR_INTERVAL,
        .pipe_method = run->pipe_method,
    };
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        repeat->pipes_us[pipe] =
            run->pipes[pipe].known ? run->pipes[pipe].value * duration->median_us : NAN;
    return TP_OK;
}

static tp_status append_case(tp_comparison_builder *builder, const tp_run *run, tp_error *err)
{
    if (builder->case_count == builder->capacity) {
        const int64_t capacity = tp_max(8, 2 * builder->capacity);
        tp_gathered_case *grown = reallocarray(builder->cases, (size_t)capacity, sizeof *grown);
        if (!grown)
            return fail_for_memory(err);
        builder->cases = grown;
        builder->capacity = capacity;
    }
    builder->cases[builder->case_count++] = (tp_gathered_case){.label = tp_case_index_label(run)};
    return TP_OK;
}

tp_status tp_comparison_add(tp_comparison_builder *builder, tp_side side, const tp_profile *profile,
                            double made_s, tp_error *err)
{
    tp_comparison *comparison = &builder->comparison;
    note_machine(comparison, side, &profile->host);
    comparison->sides[side].profile_count++;
    const int serial =
        comparison->sides[TP_SIDE_A].profile_count + comparison->sides[TP_SIDE_B].profile_count;
    for (const tp_run *run = profile->runs; run < profile->runs + profile->run_count; run++) {
        int64_t number;
        TP_TRY(tp_case_index_add(&builder->index, run, serial, &number, err));
        if (number == builder->case_count)
            TP_TRY(append_case(builder, run, err));
        gathered_side *gathered = &builder->cases[number].sides[side];
        note_conditions(gathered, run);
        gathered->present = true;
        gathered->failed |= run->check.outcome == TP_FAILED;
        TP_TRY(add_repeat(&builder->cases[number].repeats[side], run, made_s, err));
        if (!comparison->sides[side].source.text[0])
            comparison->sides[side].source = tp_source_label(run);
    }
    return TP_OK;
}

static bool differs(const gathered_side sides[TP_SIDE_COUNT], tp_condition condition)
{
    const char *a = sides[TP_SIDE_A].conditions[condition].text;
    const char *b = sides[TP_SIDE_B].conditions[condition].text;
    /* A tiling from --configs-from has the other side's origin, if it is the other side's. */
    if (condition == TP_CONDITION_ORIGIN &&
        (strcmp(a, TP_BASELINE_ORIGIN) == 0 || strcmp(b, TP_BASELINE_ORIGIN) == 0)) {
        a = sides[TP_SIDE_A].conditions[TP_CONDITION_TILING].text;
        b = sides[TP_SIDE_B].conditions[TP_CONDITION_TILING].text;
    }
    return strcmp(a, b) != 0;
}

static const char *or_unknown(const tp_label *label)
{
    return label->text[0] ? label->text : "unknown";
}

static void describe_conditions(const gathered_side sides[TP_SIDE_COUNT],
                                tp_compared_case *compared)
{
    char *text = compared->differences.text;
    const size_t size = sizeof compared->differences.text;
    compared->varying = sides[TP_SIDE_A].varying | sides[TP_SIDE_B].varying;
    for (tp_condition condition = 0; condition < TP_CONDITION_COUNT; condition++) {
        const char *name = tp_condition_names[condition], *separator = text[0] ? "; " : "";
        const bool is_different = differs(sides, condition);
        compared->differing |= (unsigned)is_different << condition;
        if (compared->varying >> condition & 1)
            tp_text_append(text, size, "%s%s not alike in all of %s's runs", separator, name,
                           sides[TP_SIDE_A].varying >> condition & 1 ? "A" : "B");
        else if (!is_different || (condition != TP_CONDITION_SOURCE &&
                                   compared->differing & 1U << TP_CONDITION_SOURCE))
            continue; /* Another source explains all the rest. */
        else if (condition == TP_CONDITION_TILING)
            tp_text_append(text, size, "%sanother tiling", separator);
        else
            tp_text_append(text, size, "%s%s %s against %s", separator, name,
                           or_unknown(&sides[TP_SIDE_A].conditions[condition]),
                           or_unknown(&sides[TP_SIDE_B].conditions[condition]));
    }
}

/* Returns how many runs were left out for want of a neighbour. */
static int compare_case(tp_gathered_case *gathered, tp_ratio_work *work, tp_compared_case *compared)
{
    const gathered_side *a = &gathered->sides[TP_SIDE_A], *b = &gathered->sides[TP_SIDE_B];
    compared->label = gathered->label;
    for (tp_side side = 0; side < TP_SIDE_COUNT; side++) {
        compared->sides[side].config = gathered->sides[side].conditions[TP_CONDITION_TILING];
        compared->sides[side].failed = gathered->sides[side].failed;
        /* Wrong results have no time worth comparing, even if only some runs gave them. */
        if (gathered->sides[side].failed)
            gathered->repeats[side].count = 0;
    }
    if (a->present && b->present && !a->failed && !b->failed)
        describe_conditions(gathered->sides, compared);
    const int dropped = tp_ratio_estimate(gathered->repeats, work, compared);
    if (a->failed || b->failed)
        compared->change = TP_CHANGE_FAILED;
    else if (!a->present || !b->present)
        compared->change = a->present ? TP_CHANGE_ONLY_IN_A : TP_CHANGE_ONLY_IN_B;
    return dropped;
}

static void add_note(tp_comparison *comparison, bool applies, const char *text)
{
    if (!applies)
        return;
    tp_label *note = &comparison->notes[comparison->note_count++];
    TP_TEXT_SET(note->text, "%s", text);
}

static void add_notes(tp_comparison *comparison, bool dropped_runs)
{
    bool has_basis[TP_BASIS_COUNT] = {0}, lacks_interval = false;
    unsigned differing = 0, varying = 0;
    for (int64_t i = 0; i < comparison->case_count; i++) {
        const tp_compared_case *compared = &comparison->cases[i];
        has_basis[compared->basis] = true;
        lacks_interval |= compared->ratio.known && compared->basis == TP_BASIS_NONE;
        differing |= compared->differing;
        varying |= compared->varying;
    }
    const bool names_machines = comparison->sides[TP_SIDE_A].machine.text[0] &&
                                comparison->sides[TP_SIDE_B].machine.text[0];
    add_note(comparison, comparison->machines_differ,
             names_machines ? "The profiles were not all made on the same kind of machine."
                            : "A side does not name its machine, so the machines may differ.");
    add_note(comparison, differing >> TP_CONDITION_SOURCE & 1,
             "The sides have different sources, so the ratios say nothing about a change of code.");
    add_note(comparison, varying,
             "Some runs of one side are not repeats of each other: keep a folder for each side.");
    add_note(comparison, has_basis[TP_BASIS_WITHIN_RUN],
             "Intervals from within runs hide the drift between runs, which is often larger. For "
             "a verdict to trust, profile A and B in turn, 6 times or more, into a folder each.");
    add_note(comparison, has_basis[TP_BASIS_BETWEEN_RUNS],
             "Without 6 interleaved pairs, an interval spans the times seen on each side, and "
             "misses any slower drift. Profile A and B in turn to cancel it.");
    add_note(comparison, has_basis[TP_BASIS_PAIRED_RUNS],
             dropped_runs ? "Each run is set against its neighbour in time, which cancels drift. "
                            "Runs with no neighbour on the other side are left out."
                          : "Each run is set against its neighbour in time, which cancels drift.");
    add_note(comparison, lacks_interval,
             "A case with fewer than 6 samples or launches, and no repeats, has no interval.");
}

tp_status tp_comparison_finish(tp_comparison_builder *builder, tp_comparison *comparison,
                               tp_error *err)
{
    *comparison = builder->comparison;
    comparison->cases = calloc((size_t)builder->case_count + 1, sizeof *comparison->cases);
    tp_ratio_work *work = calloc(1, sizeof *work);
    if (!comparison->cases || !work) {
        free(work);
        tp_comparison_free(comparison);
        return fail_for_memory(err);
    }
    work->case_count = comparison->case_count = builder->case_count;
    bool dropped_runs = false;
    for (int64_t i = 0; i < builder->case_count; i++) {
        dropped_runs |= compare_case(&builder->cases[i], work, &comparison->cases[i]) > 0;
        comparison->counts[comparison->cases[i].change]++;
    }
    free(work);
    add_notes(comparison, dropped_runs);
    return TP_OK;
}
