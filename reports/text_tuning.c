/* What the text format says of a search. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/label.h"
#include "reports/text.h"
#include "reports/unicode.h"

enum { TRIALS_SHOWN = 3, STATUSES_NAMED = 8, REASONS_SHOWN = 3, WEIGHTS_SHOWN = 6 };

static bool same_settings(const tp_settings *a, const tp_settings *b)
{
    for (int i = 0; i < a->count; i++) {
        const char *other = tp_settings_find(b, a->items[i].name);
        if (!other || strcmp(a->items[i].text, other) != 0)
            return false;
    }
    return a->count == b->count;
}

static bool is_ok(const tp_trial *trial)
{
    return strcmp(trial->status, tp_trial_status_names[TP_TRIAL_OK]) == 0;
}

/* Infinite when it has none. */
static double cost_of(const tp_trial *trial)
{
    if (is_ok(trial) && trial->duration_us.known)
        return trial->duration_us.value;
    return is_ok(trial) && trial->cost > 0 ? trial->cost : INFINITY;
}

static void put_distance_from_best(tp_page *page, const tp_run *run)
{
    const double near = 1.05, best_us = run->tuning.recorded_best_us.value;
    if (run->duration.median_us <= best_us)
        tp_page_words(page, TP_TONE_STRONG, "Found the recorded best.");
    else
        tp_page_words(page, TP_TONE_STRONG, "%s slower than the recorded best.",
                      tp_percent_label(run->duration.median_us / best_us - 1).text);
    for (int64_t i = 0; i < run->tuning.trial_count; i++)
        if (cost_of(&run->tuning.trials[i]) <= near * best_us) {
            tp_page_words(page, TP_TONE_PLAIN, " Trial %s was the first within 5%% of it.",
                          tp_count_label(i + 1).text);
            return;
        }
}

static void put_speedup(tp_page *page, const tp_run *run, const char *rival)
{
    const tp_tuning *tuning = &run->tuning;
    const tp_speedup speedup = tp_tuning_speedup(tuning, &run->duration);
    const tp_label ratio = tp_amount_label(speedup.ratio.value, 3);
    const bool has_interval = speedup.low.known && speedup.high.known;
    if (!speedup.ratio.known) {
        tp_page_words(page, TP_TONE_STRONG, "Tuned. ");
        tp_page_words(page, TP_TONE_PLAIN, "No speed-up is known: %s.", speedup.ratio.why_unknown);
        return;
    }
    if (has_interval ? speedup.low.value > 1 : speedup.ratio.value > 1) {
        tp_page_words(page, TP_TONE_STRONG, "%sx %s ", ratio.text,
                      tuning->unitless ? "cheaper" : "faster");
        tp_page_words(page, TP_TONE_PLAIN, "than %s ", rival);
    } else {
        const bool is_worse = has_interval && speedup.high.value < 1;
        tp_page_words(page, TP_TONE_STRONG, "%s. ", is_worse ? "Worse" : "No clear gain");
        tp_page_words(page, TP_TONE_PLAIN, "%sx the speed of %s%s ", ratio.text, rival,
                      has_interval && !is_worse ? ", which is within noise" : "");
    }
    if (has_interval)
        tp_page_phrase(page, TP_TONE_PLAIN, "(95%% interval %s to %s).",
                       tp_amount_label(speedup.low.value, 3).text,
                       tp_amount_label(speedup.high.value, 3).text);
    else
        tp_page_phrase(page, TP_TONE_WARNING, "(%s).", speedup.low.why_unknown);
}

void tp_text_put_gain(tp_page *page, const tp_run *run)
{
    const tp_tuning *tuning = &run->tuning;
    const char *rival = tuning->metric[0] ? "the first configuration" : "the heuristic's tiling";
    if (run->duration.samples == 0 && !tuning->unitless) {
        tp_page_words(page, TP_TONE_BAD, "No winner. ");
        tp_page_words(page, TP_TONE_PLAIN, "Every trial failed.");
    } else if (tuning->recorded_best_us.known) {
        put_distance_from_best(page, run);
    } else if (same_settings(&run->config, &tuning->heuristic)) {
        tp_page_words(page, TP_TONE_STRONG, "No gain. ");
        tp_page_words(page, TP_TONE_PLAIN, "Nothing clearly beat %s.", rival);
    } else {
        put_speedup(page, run, rival);
    }
}

static void put_cost(tp_page *page, tp_tone tone, const tp_duration *cost)
{
    tp_page_words(page, tone, "%s ", tp_amount_label(cost->median_us, 4).text);
    tp_page_words(page, TP_TONE_PLAIN, "(%s to %s), the median of %s",
                  tp_amount_label(cost->low_us, 4).text, tp_amount_label(cost->high_us, 4).text,
                  tp_plural_label(cost->samples, "run").text);
}

static void put_default(tp_page *page, const tp_run *run)
{
    const tp_tuning *tuning = &run->tuning;
    if (tuning->heuristic.count == 0 || same_settings(&run->config, &tuning->heuristic))
        return;
    tp_page_row(page, TP_TONE_FAINT, tuning->metric[0] ? "First" : "Heuristic");
    tp_text_put_config(page, &tuning->heuristic);
    if (tuning->heuristic_duration.samples > 0) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_text_put_duration(page, TP_TONE_PLAIN, &tuning->heuristic_duration);
    } else if (tuning->heuristic_cost.samples > 0) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        put_cost(page, TP_TONE_PLAIN, &tuning->heuristic_cost);
    }
}

/* The heaviest that is lighter than `after`, or as heavy and later in the list. */
static const tp_parameter_weight *next_weight(const tp_tuning *tuning,
                                              const tp_parameter_weight *after)
{
    const tp_parameter_weight *next = NULL;
    for (int64_t i = 0; i < tuning->weight_count; i++) {
        const tp_parameter_weight *w = &tuning->weights[i];
        const bool follows = !after || w->share.value < after->share.value ||
                             (w->share.value == after->share.value && w > after);
        if (w->share.known && follows && (!next || w->share.value > next->share.value))
            next = w;
    }
    return next;
}

static void put_weights(tp_page *page, const tp_tuning *tuning)
{
    const tp_parameter_weight *weight = next_weight(tuning, NULL);
    if (weight && tuning->weight_count > 1)
        tp_page_row(page, TP_TONE_FAINT, "Importance");
    for (int i = 0; weight && tuning->weight_count > 1 && i < WEIGHTS_SHOWN; i++) {
        tp_page_words(page, TP_TONE_PLAIN, "%s", i ? ", " : "");
        tp_page_phrase(page, TP_TONE_PLAIN, "%s %s", weight->name,
                       tp_percent_label(weight->share.value).text);
        weight = next_weight(tuning, weight);
    }
}

static void put_rejections(tp_page *page, const tp_tuning *tuning)
{
    if (tuning->rejection_count == 0)
        return;
    tp_page_row(page, TP_TONE_FAINT, "Rejected");
    if (tuning->sampled)
        tp_page_words(page, TP_TONE_PLAIN,
                      "of a sample of %s: ", tp_count_label(tuning->examined_count).text);
    for (int64_t i = 0; i < tp_min(tuning->rejection_count, REASONS_SHOWN); i++) {
        tp_page_words(page, TP_TONE_PLAIN, "%s", i ? "; " : "");
        tp_page_phrase(page, TP_TONE_PLAIN, "%s: %s",
                       tp_count_label(tuning->rejections[i].count).text,
                       tuning->rejections[i].reason.text);
    }
    if (tuning->rejection_count > REASONS_SHOWN)
        tp_page_words(page, TP_TONE_PLAIN, "; and %s",
                      tp_plural_label(tuning->rejection_count - REASONS_SHOWN, "more reason").text);
}

static void put_status_counts(tp_page *page, const tp_tuning *tuning)
{
    const char *names[STATUSES_NAMED + 1] = {"ok", [STATUSES_NAMED] = "other"};
    int64_t counts[STATUSES_NAMED + 1] = {0};
    for (int64_t i = 0; i < tuning->trial_count; i++) {
        const char *status = tuning->trials[i].status;
        int slot = 0;
        while (slot < STATUSES_NAMED && names[slot] && strcmp(names[slot], status) != 0)
            slot++;
        if (!names[slot])
            names[slot] = status;
        counts[slot]++;
    }
    tp_page_words(page, TP_TONE_PLAIN, "%s tried: %s ok", tp_count_label(tuning->trial_count).text,
                  tp_count_label(counts[0]).text);
    for (int slot = 1; slot <= STATUSES_NAMED; slot++) {
        if (counts[slot] == 0)
            continue;
        tp_page_words(page, TP_TONE_PLAIN, ", ");
        tp_page_phrase(page, TP_TONE_WARNING, "%s %s", tp_count_label(counts[slot]).text,
                       names[slot]);
    }
}

static void put_search(tp_page *page, const tp_tuning *tuning)
{
    static const char *const cuts[] = {"time_limit", "interrupted"};
    static const char *const stories[] = {"out of time", "interrupted"};
    if (tuning->legal_count <= 0)
        return;
    tp_page_words(page, TP_TONE_PLAIN, "; ");
    if (tuning->sampled)
        tp_page_phrase(page, TP_TONE_PLAIN, "%s search of about %.2g", tuning->strategy,
                       tuning->combinations * (double)tuning->legal_count /
                           (double)tp_max(1, tuning->examined_count));
    else
        tp_page_phrase(page, TP_TONE_PLAIN, "%s search of %s", tuning->strategy,
                       tp_count_label(tuning->legal_count).text);
    if (tuning->resumed_count > 0)
        tp_page_words(page, TP_TONE_PLAIN, ", resumed after %s",
                      tp_count_label(tuning->resumed_count).text);
    const int cut = tp_name_index(tuning->ended_by, cuts, TP_COUNT(cuts));
    if (cut >= 0) {
        tp_page_words(page, TP_TONE_PLAIN, ", ");
        tp_page_phrase(page, TP_TONE_WARNING, "%s", stories[cut]);
    }
}

/* Fastest first; returns how many. Fresh timings choose the winner, so it need not have been among
 * the fastest of the trials: then it takes the last place. */
static int find_fastest(const tp_run *run, const tp_trial *fastest[TRIALS_SHOWN + 1])
{
    const tp_trial *winner = NULL;
    int count = 0;
    for (int64_t i = 0; i < run->tuning.trial_count; i++) {
        const tp_trial *trial = &run->tuning.trials[i];
        if (isinf(cost_of(trial)))
            continue;
        int at = count;
        for (; at > 0 && cost_of(fastest[at - 1]) > cost_of(trial); at--)
            fastest[at] = fastest[at - 1];
        fastest[at] = trial;
        count += count < TRIALS_SHOWN;
        if (same_settings(&trial->config, &run->config))
            winner = trial;
    }
    int at = 0;
    while (at < count && fastest[at] != winner)
        at++;
    if (winner && at == count)
        fastest[count - 1] = winner;
    return count;
}

typedef struct {
    const tp_trial *trials[TRIALS_SHOWN + 1];
    int count;
} table;

static const char *cell_of(const tp_trial *trial, const char *name)
{
    const char *text = trial ? tp_settings_find(&trial->config, name) : name;
    return text ? text : "-";
}

/* A row, or the head when `trial` is NULL. The columns are as many of the winner's settings as fit.
 */
static void put_table_row(tp_page *page, const tp_run *run, const table *t, const tp_trial *trial)
{
    enum { TIME_COLUMNS = 10 };
    bool won = trial && same_settings(&trial->config, &run->config);
    tp_tone tone = won ? TP_TONE_STRONG : trial ? TP_TONE_PLAIN : TP_TONE_FAINT;
    tp_page_row(page, TP_TONE_GOOD, won ? "  winner" : "");
    tp_label cost;
    TP_TEXT_SET(cost.text, run->tuning.unitless ? "cost" : "time");
    if (trial)
        cost = run->tuning.unitless ? tp_amount_label(cost_of(trial), 4)
                                    : tp_time_label(cost_of(trial) * 1e3, page->style.unicode);
    tp_page_verbatim(page, tone, cost.text);
    int column = TP_PAGE_MARGIN + TIME_COLUMNS;
    for (int i = 0; i < run->config.count; i++) {
        const char *name = run->config.items[i].name;
        int width = tp_unicode_text_width(name);
        for (int row = 0; row < t->count; row++)
            width = (int)tp_max(width, tp_unicode_text_width(cell_of(t->trials[row], name)));
        if (column + width > page->width)
            continue;
        tp_page_tab(page, column);
        tp_page_verbatim(page, tone, cell_of(trial, name));
        column += width + 2;
    }
}

static void put_first_failure(tp_page *page, const tp_trial *trial)
{
    tp_page_row(page, TP_TONE_FAINT, "First");
    tp_text_put_config(page, &trial->config);
    tp_page_row(page, TP_TONE_PLAIN, "");
    tp_page_words(page, TP_TONE_PLAIN, "%s", trial->duration_us.why_unknown);
}

void tp_text_put_trials(tp_page *page, const tp_run *run)
{
    const tp_tuning *tuning = &run->tuning;
    table best;
    best.count = find_fastest(run, best.trials);
    if (tuning->unitless) {
        tp_page_row(page, TP_TONE_FAINT, "Cost");
        put_cost(page, TP_TONE_STRONG, &tuning->cost);
    }
    put_default(page, run);
    put_weights(page, tuning);
    put_rejections(page, tuning);
    tp_page_row(page, TP_TONE_FAINT, "Trials");
    put_status_counts(page, tuning);
    put_search(page, tuning);
    if (best.count > 0)
        put_table_row(page, run, &best, NULL);
    else if (run->check.outcome != TP_FAILED)
        put_first_failure(page, &tuning->trials[0]);
    for (int i = 0; i < best.count; i++)
        put_table_row(page, run, &best, best.trials[i]);
}
