#include "reports/counters.h"

#include <math.h>
#include <string.h>

#include "core/machine.h"
#include "core/text.h"
#include "reports/json_keys.h"
#include "reports/label.h"

static void map_cores(const tp_json_scope *scope, tp_counter *counter)
{
    tp_json_list list = tp_json_list_open(scope, "cores", counter->core_count, TP_MAX_THREADS);
    if (scope->pass->reading && list.count > 0) {
        counter->per_core = tp_json_allocate(scope, list.count, sizeof *counter->per_core);
        counter->core_count = counter->per_core ? (int)list.count : 0;
    }
    tp_json_scope item;
    for (int core = 0; core < counter->core_count && tp_json_list_next(&list, &item); core++) {
        tp_json_int(&item, "core", &(int){core});
        tp_json_require(&item, "count", tp_json_real(&item, "count", &counter->per_core[core]));
    }
}

static void map_counter(const tp_json_scope *scope, tp_counter *counter)
{
    static const char *const ways[TP_ASKED_COUNT] = {
        [TP_ASKED_QUIETLY] = "quietly",
        [TP_ASKED_BY_DEFAULT] = "by_default",
        [TP_ASKED_BY_NAME] = "by_name",
    };
    int asked = (int)counter->asked;
    tp_json_require(scope, "name", TP_JSON_TEXT(scope, "name", counter->name));
    tp_json_name(scope, "asked", &asked, ways, TP_ASKED_COUNT);
    counter->asked = (tp_asked)asked;
    tp_json_figure(scope, "total", &counter->total);
    if (counter->total.known) {
        TP_JSON_TEXT(scope, "event", counter->event);
        tp_json_real(scope, "read_cost", &counter->read_cost);
        tp_json_int(scope, "replay", &counter->replay);
        tp_json_int64(scope, "launches", &counter->launches);
        map_cores(scope, counter);
    }
    tp_json_record_end(scope);
}

void tp_json_map_counters(const tp_json_scope *run_scope, tp_counters *counters)
{
    if (!run_scope->pass->reading && counters->count == 0) {
        tp_json_null(TP_JSON_UNLESS(run_scope, false, "no counters were collected"), "counters");
        return;
    }
    tp_json_scope scope = tp_json_object(run_scope, "counters"), item;
    TP_JSON_NONEMPTY_TEXT(&scope, "papi_version", counters->papi_version, "built without PAPI");
    tp_figure per_cycle = tp_counters_instructions_per_cycle(counters);
    tp_json_figure(&scope, "instructions_per_cycle", &per_cycle);
    tp_json_list list = tp_json_list_open(&scope, "events", counters->count, TP_MAX_COUNTERS);
    if (scope.pass->reading && list.count > 0) {
        counters->items = tp_json_allocate(&scope, list.count, sizeof *counters->items);
        counters->count = counters->items ? (int)list.count : 0;
    }
    for (int i = 0; i < counters->count && tp_json_list_next(&list, &item); i++)
        map_counter(&item, &counters->items[i]);
}

/* "0.25", "31", "12.3k", "4.56M": a mean of launches is no more exact than that. */
static tp_label count_label(double count)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    int step = 0;
    for (; fabs(count) >= 999.5 && step + 1 < TP_COUNT(suffixes); step++)
        count /= 1000;
    tp_label label;
    TP_TEXT_SET(label.text, step ? "%#.3g" : "%.3g", count);
    size_t length = strlen(label.text);
    if (label.text[length - 1] == '.')
        label.text[length - 1] = '\0';
    tp_text_append(label.text, sizeof label.text, "%s", suffixes[step]);
    return label;
}

/* The kernel's clocks count nanoseconds. */
static tp_label value_label(const tp_page *page, const tp_counter *counter, double value)
{
    static const char *const clocks[] = {"TASK-CLOCK", "CPU-CLOCK", "SW_TASK_CLOCK",
                                         "SW_CPU_CLOCK"};
    for (int i = 0; i < TP_COUNT(clocks); i++)
        if (strcasestr(counter->event, clocks[i]))
            return tp_time_label(value, page->style.unicode);
    return count_label(value);
}

static bool is_counted(const tp_counter *counter, tp_asked asked)
{
    return counter->asked == asked && counter->total.known;
}

static bool is_missed(const tp_counter *counter)
{
    return counter->asked != TP_ASKED_QUIETLY && !counter->total.known;
}

typedef struct {
    tp_page *page;
    const tp_counters *counters;
    int rows;
} section;

static void start_row(section *s)
{
    tp_page_row(s->page, TP_TONE_FAINT, s->rows++ ? "" : "Counters");
}

static void put_defaults(section *s)
{
    const tp_figure per_cycle = tp_counters_instructions_per_cycle(s->counters);
    for (int i = 0; i < s->counters->count; i++) {
        const tp_counter *counter = &s->counters->items[i];
        if (!is_counted(counter, TP_ASKED_BY_DEFAULT))
            continue;
        if (s->rows == 0)
            start_row(s);
        else
            tp_page_words(s->page, TP_TONE_PLAIN, ", ");
        tp_page_phrase(s->page, TP_TONE_PLAIN, "%s %s", count_label(counter->total.value).text,
                       counter->name);
        if (per_cycle.known && strcmp(counter->name, "instructions") == 0)
            tp_page_phrase(s->page, TP_TONE_STRONG, " (%.2f per cycle)", per_cycle.value);
    }
    if (s->rows > 0)
        tp_page_phrase(s->page, TP_TONE_PLAIN, " per launch");
}

static void put_cores(tp_page *page, const tp_counter *counter)
{
    enum { MOST_LISTED = 4 };
    if (counter->core_count < 2)
        return;
    tp_label list = {""};
    double least = INFINITY, most = -INFINITY;
    for (int core = 0; core < counter->core_count; core++) {
        least = fmin(least, counter->per_core[core]);
        most = fmax(most, counter->per_core[core]);
        tp_text_append(list.text, sizeof list.text, "%s%s", core ? ", " : "",
                       value_label(page, counter, counter->per_core[core]).text);
    }
    if (counter->core_count > MOST_LISTED)
        TP_TEXT_SET(list.text, "%s to %s", value_label(page, counter, least).text,
                    value_label(page, counter, most).text);
    tp_page_phrase(page, TP_TONE_FAINT, " (by core: %s)", list.text);
}

static void put_named(section *s)
{
    for (int i = 0; i < s->counters->count; i++) {
        const tp_counter *counter = &s->counters->items[i];
        if (!is_counted(counter, TP_ASKED_BY_NAME))
            continue;
        start_row(s);
        tp_page_words(s->page, TP_TONE_PLAIN, "%s %s per launch",
                      value_label(s->page, counter, counter->total.value).text, counter->name);
        put_cores(s->page, counter);
    }
}

/* The cost of a reading varies, so a count from which much was taken off is rough. */
static void put_caveat(section *s)
{
    static const double worth_a_word = 0.2;
    double worst = 0;
    for (int i = 0; i < s->counters->count; i++) {
        const tp_counter *counter = &s->counters->items[i];
        if (counter->asked != TP_ASKED_QUIETLY && counter->total.known && counter->read_cost > 0)
            worst = fmax(worst, counter->read_cost / (counter->read_cost + counter->total.value));
    }
    if (worst <= worth_a_word)
        return;
    start_row(s);
    tp_page_words(s->page, TP_TONE_WARNING, "rough: up to %s was taken off as the cost of reading",
                  tp_percent_label(worst).text);
}

static bool missed_for(const tp_counter *counter, const char *why)
{
    return is_missed(counter) && strcmp(counter->total.why_unknown, why) == 0;
}

/* True when no counter of those asked for in this way has any other fate. */
static bool all_missed_for(const tp_counters *counters, tp_asked asked, const char *why)
{
    for (int i = 0; i < counters->count; i++)
        if (counters->items[i].asked == asked && !missed_for(&counters->items[i], why))
            return false;
    return true;
}

static void put_reason(section *s, const char *why)
{
    const tp_counters *counters = s->counters;
    const bool defaults = all_missed_for(counters, TP_ASKED_BY_DEFAULT, why);
    start_row(s);
    if (defaults && all_missed_for(counters, TP_ASKED_BY_NAME, why)) {
        tp_page_words(s->page, TP_TONE_PLAIN, "none: %s", why);
        return;
    }
    tp_page_words(s->page, TP_TONE_PLAIN, defaults ? "no default events" : "no ");
    for (int i = 0, listed = defaults; i < counters->count; i++) {
        const tp_counter *counter = &counters->items[i];
        if (missed_for(counter, why) && !(defaults && counter->asked == TP_ASKED_BY_DEFAULT))
            tp_page_words(s->page, TP_TONE_PLAIN, "%s%s", listed++ ? ", " : "", counter->name);
    }
    tp_page_words(s->page, TP_TONE_PLAIN, ": %s", why);
}

/* A row for each distinct reason. */
static void put_missed(section *s)
{
    const tp_counter *items = s->counters->items;
    for (int i = 0; i < s->counters->count; i++) {
        bool is_new = is_missed(&items[i]);
        for (int earlier = 0; is_new && earlier < i; earlier++)
            is_new = !missed_for(&items[earlier], items[i].total.why_unknown);
        if (is_new)
            put_reason(s, items[i].total.why_unknown);
    }
}

void tp_text_put_counters(tp_page *page, const tp_counters *counters)
{
    section s = {.page = page, .counters = counters};
    put_defaults(&s);
    put_named(&s);
    put_caveat(&s);
    put_missed(&s);
}
