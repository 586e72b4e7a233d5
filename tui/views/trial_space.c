#include "tui/views/trial_space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/unicode.h"

typedef struct {
    const char *text;
    double number; /* Infinite for a word. */
    int32_t trial;
} value;

static int by_value(const void *first, const void *second)
{
    const value *a = first, *b = second;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : strverscmp(a->text, b->text);
}

static bool make_axis(tp_trial_axis *axis, const tp_tuning *tuning, value *values)
{
    const size_t count = (size_t)tuning->trial_count;
    axis->values = calloc(count, sizeof *axis->values);
    axis->places = calloc(count, sizeof *axis->places);
    if (!axis->values || !axis->places)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *text = tp_settings_find(&tuning->trials[i].config, axis->name);
        values[i] = (value){.text = text ? text : "-", .trial = (int32_t)i};
        if (!tp_text_to_real(values[i].text, &values[i].number) || isnan(values[i].number))
            values[i].number = INFINITY;
    }
    qsort(values, count, sizeof *values, by_value);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_value(&values[i - 1], &values[i]) != 0) {
            axis->values[axis->value_count++] = values[i].text;
            axis->widest = (int)tp_max(axis->widest, tp_unicode_text_width(values[i].text));
        }
        axis->places[values[i].trial] = axis->value_count - 1;
    }
    return true;
}

static double weight_of(const tp_trial_axis *axis, const tp_tuning *tuning)
{
    for (int64_t i = 0; i < tuning->weight_count; i++)
        if (tuning->weights[i].share.known && strcmp(tuning->weights[i].name, axis->name) == 0)
            return tuning->weights[i].share.value;
    return 0;
}

static int by_importance(const void *first, const void *second, void *tuning)
{
    const tp_trial_axis *a = first, *b = second;
    const double difference = weight_of(b, tuning) - weight_of(a, tuning);
    if ((a->value_count > 1) != (b->value_count > 1) || difference == 0)
        return a->value_count != b->value_count ? b->value_count - a->value_count
                                                : strcmp(a->name, b->name);
    return difference > 0 ? 1 : -1;
}

static bool is_winner(const tp_trial *trial, const tp_run *run)
{
    for (int i = 0; i < trial->config.count; i++) {
        const char *won = tp_settings_find(&run->config, trial->config.items[i].name);
        if (!won || strcmp(won, trial->config.items[i].text) != 0)
            return false;
    }
    return true;
}

static void read_costs(tp_trial_space *space, const tp_run *run)
{
    for (int64_t i = 0; i < space->count; i++) {
        const tp_trial *trial = &run->tuning.trials[i];
        const double cost = trial->duration_us.known ? trial->duration_us.value : trial->cost;
        const bool ok = strcmp(trial->status, tp_trial_status_names[TP_TRIAL_OK]) == 0 &&
                        cost > 0 && isfinite(cost);
        space->costs[i] = ok ? cost : INFINITY;
        if (!ok)
            continue;
        space->worst_cost = fmax(space->worst_cost, cost);
        if (space->best < 0 || cost < space->costs[space->best])
            space->best = i;
        if (is_winner(trial, run))
            space->winner = i;
    }
}

bool tp_trial_space_create(tp_trial_space *space, const tp_run *run)
{
    tp_tuning tuning = run->tuning;
    const tp_settings *parameters = &tuning.trials[0].config;
    *space = (tp_trial_space){.count = tuning.trial_count,
                              .costs = calloc((size_t)tuning.trial_count, sizeof(double)),
                              .best = -1,
                              .winner = -1};
    value *values = calloc((size_t)tuning.trial_count, sizeof *values);
    bool made = values && space->costs;
    for (int i = 0; made && i < parameters->count; i++) {
        space->axes[i].name = parameters->items[i].name;
        made = make_axis(&space->axes[i], &tuning, values);
        space->axis_count += space->axes[i].value_count > 1;
    }
    free(values);
    if (!made)
        return false;
    qsort_r(space->axes, (size_t)parameters->count, sizeof *space->axes, by_importance, &tuning);
    read_costs(space, run);
    return true;
}

void tp_trial_space_free(tp_trial_space *space)
{
    for (int i = 0; i < TP_MAX_SETTINGS; i++) {
        free(space->axes[i].values);
        free(space->axes[i].places);
    }
    free(space->costs);
}
