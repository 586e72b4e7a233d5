#include "tuner/programs/metric.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "core/text.h"
#include "tuner/programs/msprof.h"
#include "tuner/strategies/search.h"

tp_status tp_cost_metric_parse(const char *text, tp_cost_metric *metric, tp_error *err)
{
    static const char *const names[] = {[TP_COST_WALL] = "wall", [TP_COST_MSPROF] = "msprof"};
    int named = tp_name_index(text, names, TP_COUNT(names));
    *metric = (tp_cost_metric){.kind = named < 0 ? TP_COST_WALL : (tp_cost_kind)named};
    if (named >= 0)
        return TP_OK;
    /* POSIX leaves these undefined, and glibc would look for the letter d. */
    if (strstr(text, "\\d"))
        return tp_fail(err, TP_ERR_INPUT,
                       "--metric '%.200s': an extended regular expression has no \\d: write [0-9]",
                       text);
    int fault = regcomp(&metric->pattern, text, REG_EXTENDED | REG_NEWLINE);
    if (fault) {
        tp_label why;
        regerror(fault, &metric->pattern, why.text, sizeof why.text);
        return tp_fail(err, TP_ERR_INPUT, "--metric '%.200s' is no extended regular expression: %s",
                       text, why.text);
    }
    if (metric->pattern.re_nsub == 0) {
        regfree(&metric->pattern);
        return tp_fail(err, TP_ERR_INPUT,
                       "--metric '%.200s' is not wall or msprof, and has no group: put the cost in "
                       "parentheses, as in 'time: ([0-9.]+)'",
                       text);
    }
    metric->kind = TP_COST_PATTERN;
    return TP_OK;
}

void tp_cost_metric_free(tp_cost_metric *metric)
{
    if (metric->kind == TP_COST_PATTERN)
        regfree(&metric->pattern);
}

void tp_cost_metric_start(tp_cost_metric *metric)
{
    if (metric->kind != TP_COST_MSPROF)
        return;
    /* Files are stamped by a clock that lags by up to 10 ms. After this pause, those of the coming
     * run are later than `run_start`, and those of the last one are not. */
    struct timespec pause = {.tv_nsec = 20 * 1000 * 1000};
    clock_gettime(CLOCK_REALTIME, &metric->run_start);
    while (nanosleep(&pause, &pause) != 0 && errno == EINTR)
        continue;
}

/* 0 when `text` does not start with a unit of time. */
static double unit_in_us(const char *text)
{
    static const struct {
        const char *spellings[6];
        double us;
    } units[] = {
        {{"ns", "nsec", "nanoseconds"}, 1e-3},
        {{"us", "usec", "microseconds", "\u00b5s", "\u03bcs"}, 1},
        {{"ms", "msec", "milliseconds"}, 1e3},
        {{"s", "sec", "secs", "seconds"}, 1e6},
    };
    text += strspn(text, " \t");
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '=' ||
           !isascii(text[length]))
        length++;
    tp_label word;
    TP_TEXT_SET(word.text, "%.*s", (int)length, text);
    for (int i = 0; i < TP_COUNT(units); i++)
        if (tp_name_index(word.text, units[i].spellings, TP_COUNT(units[i].spellings)) >= 0)
            return units[i].us;
    return 0;
}

typedef struct {
    regmatch_t whole, group;
} match;

/* The last, since programs print their warm-up first and their summary last. */
static match last_match(const regex_t *pattern, const tp_program_result *result)
{
    const regoff_t length = (regoff_t)result->output_bytes;
    match last = {.group.rm_so = -1};
    for (regoff_t from = 0; from < length;) {
        regmatch_t found[2] = {{.rm_so = from, .rm_eo = length}};
        if (regexec(pattern, result->output, TP_COUNT(found), found, REG_STARTEND) != 0)
            break;
        if (found[1].rm_eo > found[1].rm_so)
            last = (match){.whole = found[0], .group = found[1]};
        from = found[0].rm_eo + (found[0].rm_eo == found[0].rm_so);
    }
    return last;
}

/* Whether what follows a group is more of its number, as ".5" is after "12" and "e-05" after "1.2".
 */
static bool continues_number(const char *rest)
{
    if (*rest == 'e' || *rest == 'E')
        rest += rest[1] == '-' || rest[1] == '+' ? 2 : 1;
    else if (*rest == '.')
        rest++;
    return isdigit((unsigned char)*rest);
}

/* Whether a group starts within a number, as it does at the "5" of "125", "1.5", "-5" and "1e-5". A
 * hyphen after a word and a row of dots are only punctuation. */
static bool starts_inside_number(const char *output, regoff_t start)
{
    unsigned char back[4] = "    "; /* back[i] is i places before the group. */
    for (int i = 0; i < TP_COUNT(back) && i <= start; i++)
        back[i] = (unsigned char)output[start - i];
    if (!isdigit(back[0]) && back[0] != '.')
        return false;
    const int e = back[1] == '-' || back[1] == '+' ? 2 : 1;
    return isdigit(back[1]) || (back[1] == '.' && isdigit(back[2])) ||
           (back[1] == '-' && back[2] != '-' && !isalnum(back[2])) ||
           (tolower(back[e]) == 'e' && isdigit(back[e + 1]));
}

/* A comma between digits may mark decimals or thousands, unless the pattern itself matched it. */
static bool is_cut_at_comma(const char *output, match found)
{
    const regoff_t start = found.group.rm_so, end = found.group.rm_eo;
    return (start == found.whole.rm_so && start >= 2 && output[start - 1] == ',' &&
            isdigit((unsigned char)output[start - 2])) ||
           (end == found.whole.rm_eo && output[end] == ',' &&
            isdigit((unsigned char)output[end + 1]) &&
            !memchr(output + start, '.', (size_t)(end - start)));
}

static tp_status refuse_part(const char *output, match found, const char *number, tp_error *err)
{
    const char *start = output + found.group.rm_so;
    const char *remedy =
        starts_inside_number(output, found.group.rm_so) ? "use [0-9.e+-]+, and no .* just before it"
        : continues_number(output + found.group.rm_eo)  ? "use [0-9.e+-]+"
        : is_cut_at_comma(output, found) ? "print it with no comma, or put the comma in the pattern"
                                         : NULL;
    if (!remedy)
        return TP_OK;
    while (start > output && strchr("0123456789.,eE+-", start[-1]))
        start--;
    return tp_fail(err, TP_ERR_INPUT, "--metric takes only '%.30s' of '%.*s': %s", number,
                   (int)strcspn(start, " \t\r\n"), start, remedy);
}

static tp_status read_printed(const regex_t *pattern, const tp_program_result *result, double *cost,
                              bool *unitless, tp_error *err)
{
    const match found = last_match(pattern, result);
    const regmatch_t group = found.group;
    if (group.rm_so < 0)
        return tp_fail(err, TP_ERR_INPUT, "--metric matches nothing in its output: '%s'",
                       tp_program_complaint(result).text);
    const char *start = result->output + group.rm_so, *rest = result->output + group.rm_eo;
    tp_label number;
    TP_TEXT_SET(number.text, "%.*s", (int)(rest - start), start);
    TP_TRY(refuse_part(result->output, found, number.text, err));
    if (!tp_text_to_real(number.text, cost))
        return tp_fail(err, TP_ERR_INPUT, "its cost '%.40s' is no finite number", number.text);
    double unit_us = unit_in_us(rest);
    *unitless = unit_us == 0;
    *cost *= *unitless ? 1 : unit_us;
    return TP_OK;
}

tp_status tp_cost_metric_read(const tp_cost_metric *metric, char *const *words,
                              const tp_program_result *result, double *cost, bool *unitless,
                              tp_error *err)
{
    *cost = result->wall_us;
    *unitless = false;
    if (metric->kind == TP_COST_MSPROF)
        TP_TRY(tp_msprof_duration(words, result->output, metric->run_start, cost, err));
    if (metric->kind == TP_COST_PATTERN)
        TP_TRY(read_printed(&metric->pattern, result, cost, unitless, err));
    if (!tp_cost_is_sound(*cost))
        return tp_fail(err, TP_ERR_INPUT, "its cost, %g, is not a finite number above 0", *cost);
    return TP_OK;
}
