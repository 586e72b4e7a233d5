/* What the text format says of a search. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/label.h"
#include "reports/text.h"
#include "reports/unicode.h"

enum { TRIALS_SHOWN = 4, STATUSES_NAMED = 8 };

static bool same_settings(const tp_settings *a, const tp_settings *b)
{
    return strcmp(tp_settings_label(a).text, tp_settings_label(b).text) == 0;
}

void tp_text_put_gain(tp_page *page, const tp_run *run)
{
    const tp_duration *tuned = &run->duration, *heuristic = &run->tuning.heuristic_duration;
    tp_figure speedup = tp_run_speedup(run);
    if (same_settings(&run->config, &run->tuning.heuristic)) {
        tp_page_words(page, TP_TONE_STRONG, "No gain. ");
        tp_page_words(page, TP_TONE_PLAIN, "No tiling clearly beat the heuristic's.");
    } else if (!speedup.known) {
        tp_page_words(page, TP_TONE_STRONG, "Tuned. ");
        tp_page_words(page, TP_TONE_PLAIN, "No speed-up is known: %s.", speedup.why_unknown);
    } else if (tuned->high_us < heuristic->low_us) {
        tp_page_words(page, TP_TONE_STRONG, "%sx faster ", tp_amount_label(speedup.value, 3).text);
        tp_page_words(page, TP_TONE_PLAIN, "than the heuristic's tiling, timed side by side.");
    } else {
        tp_page_words(page, TP_TONE_STRONG, "No clear gain. ");
        tp_page_words(page, TP_TONE_PLAIN, "%sx the heuristic's speed%s.",
                      tp_amount_label(speedup.value, 3).text,
                      tuned->low_us <= heuristic->high_us ? ", which is within noise" : "");
    }
}

static void put_heuristic(tp_page *page, const tp_run *run)
{
    const tp_tuning *tuning = &run->tuning;
    if (tuning->heuristic.count == 0 || same_settings(&run->config, &tuning->heuristic))
        return;
    tp_page_row(page, TP_TONE_FAINT, "Heuristic");
    tp_text_put_config(page, &tuning->heuristic);
    if (tuning->heuristic_duration.samples > 0) {
        tp_page_row(page, TP_TONE_PLAIN, "");
        tp_text_put_duration(page, TP_TONE_PLAIN, &tuning->heuristic_duration);
    }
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

/* Fastest first; returns how many. Fresh timings choose the winner, so it need not have been among
 * the fastest of the sweep: then it takes the last place. */
static int find_fastest(const tp_run *run, const tp_trial *fastest[TRIALS_SHOWN + 1])
{
    const tp_trial *winner = NULL;
    int count = 0;
    for (int64_t i = 0; i < run->tuning.trial_count; i++) {
        const tp_trial *trial = &run->tuning.trials[i];
        if (strcmp(trial->status, "ok") != 0 || !trial->duration_us.known)
            continue;
        int at = count;
        for (; at > 0 && fastest[at - 1]->duration_us.value > trial->duration_us.value; at--)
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

/* A row of the table, or its head when `trial` is NULL. The columns are the winner's settings. */
static void put_table_row(tp_page *page, const tp_run *run, const tp_trial *trial)
{
    enum { TIME_COLUMNS = 10 };
    bool won = trial && same_settings(&trial->config, &run->config);
    tp_tone tone = won ? TP_TONE_STRONG : trial ? TP_TONE_PLAIN : TP_TONE_FAINT;
    tp_page_row(page, TP_TONE_GOOD, won ? "  winner" : "");
    tp_label time = {"time"};
    if (trial)
        time = tp_time_label(trial->duration_us.value * 1e3, page->style.unicode);
    tp_page_verbatim(page, tone, time.text);
    int column = TP_PAGE_MARGIN + TIME_COLUMNS;
    for (int i = 0; i < run->config.count; i++) {
        const char *name = run->config.items[i].name;
        const char *text = trial ? tp_settings_find(&trial->config, name) : name;
        tp_page_tab(page, column);
        tp_page_verbatim(page, tone, text ? text : "-");
        column += tp_unicode_text_width(name) + 2;
    }
}

void tp_text_put_trials(tp_page *page, const tp_run *run)
{
    const tp_trial *fastest[TRIALS_SHOWN + 1];
    int count = find_fastest(run, fastest);
    put_heuristic(page, run);
    tp_page_blank_line(page);
    tp_page_row(page, TP_TONE_FAINT, "Trials");
    put_status_counts(page, &run->tuning);
    if (count > 0) {
        tp_page_words(page, TP_TONE_PLAIN, "; the best, as timed in the sweep:");
        put_table_row(page, run, NULL);
    }
    for (int i = 0; i < count; i++)
        put_table_row(page, run, fastest[i]);
}
