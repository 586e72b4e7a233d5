/* Any program: a trial builds, runs and checks it with a point's values as arguments. */
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/text.h"
#include "tuner/hash.h"
#include "tuner/programs/metric.h"
#include "tuner/programs/named_files.h"
#include "tuner/subjects/foreign.h"

enum { BUILD, RUN, CHECK, STEP_COUNT };
enum { DEFAULT_TIMEOUT_SECONDS = 600, MOST_SAMPLES = 31 };

static const struct {
    const char *option, *noun;
    tp_trial_status status; /* When it exits with any status but 0. */
} steps[STEP_COUNT] = {
    [BUILD] = {.option = "--build", .noun = "the build", .status = TP_TRIAL_BUILD_FAILED},
    [RUN] = {.option = "--command", .noun = "it", .status = TP_TRIAL_FAILED},
    [CHECK] = {.option = "--check", .noun = "the check", .status = TP_TRIAL_WRONG},
};

typedef struct {
    tp_foreign_subject foreign;
    tp_words words[STEP_COUNT];
    tp_cost_metric metric;
    tp_program_result result;
    bool has_started[STEP_COUNT];
    uint64_t built; /* A hash of the words of the build that is in place, or 0. */
    double build_seconds;
    tp_file_cache files;
    uint64_t environment;
    uint64_t written; /* The files that the last good trial wrote. */
} command;

static bool is_going(const tp_entrant *entrant)
{
    return entrant->status == TP_TRIAL_OK && !entrant->given_up;
}

static tp_status fill_words(command *c, const tp_point *point, tp_error *err)
{
    for (int step = 0; step < STEP_COUNT; step++)
        TP_TRY(tp_words_fill(&c->words[step], c->foreign.subject.space, point, err));
    return TP_OK;
}

/* A program that is the same for every point, and has never started, is the user's mistake. */
static tp_status refuse_if_hopeless(const command *c, int step, tp_error *err)
{
    const char *program = c->words[step].words[0];
    const int fault = c->result.start_errno;
    if (!fault || c->has_started[step] || strcmp(program, c->words[step].pattern[0]) != 0)
        return TP_OK;
    const char *remedy = fault == ENOEXEC       ? "start a script with a #! line"
                         : fault == EACCES      ? "make it executable"
                         : strchr(program, '=') ? "to set a variable, put `env` first"
                         : strchr(program, '/') ? "check its path and its #! line"
                                                : "a program that is not on PATH needs a path: ./";
    return tp_fail(err, TP_ERR_INPUT, "%s: cannot start '%.200s': %s; %s", steps[step].option,
                   program, strerror(fault), remedy);
}

static tp_status take_step(command *c, int step, tp_entrant *entrant, tp_error *err)
{
    if (!c->words[step].pattern || !is_going(entrant))
        return TP_OK;
    const tp_program_result *result = &c->result;
    TP_TRY(tp_program_run(&c->result, c->words[step].words, &c->foreign.subject.patience, err));
    TP_TRY(refuse_if_hopeless(c, step, err));
    c->has_started[step] |= result->start_errno == 0;
    const tp_child_fate fate = result->ending.kind;
    entrant->given_up = fate == TP_GIVEN_UP;
    if (result->succeeded || entrant->given_up)
        return TP_OK;
    const tp_label complaint = tp_program_complaint(result);
    tp_entrant_fail(entrant,
                    fate == TP_TIMED_OUT                ? TP_TRIAL_TIMEOUT
                    : fate == TP_CRASHED && step == RUN ? TP_TRIAL_CRASHED
                                                        : steps[step].status,
                    "%s %s%s%s", steps[step].noun, result->ending.why.text,
                    complaint.text[0] ? ": " : "", complaint.text);
    return TP_OK;
}

/* Parameters that only the run takes cost no new build. */
static tp_status build(command *c, tp_entrant *entrant, tp_error *err)
{
    uint64_t wanted = 0;
    tp_words_hash(&wanted, c->words[BUILD].words);
    if (!c->words[BUILD].pattern || wanted == c->built)
        return TP_OK;
    c->built = 0;
    TP_TRY(take_step(c, BUILD, entrant, err));
    if (is_going(entrant)) {
        c->built = wanted;
        c->build_seconds = c->result.wall_us / 1e6;
    }
    return TP_OK;
}

/* `*cost` and `*unitless` hold if the entrant is still going. */
static tp_status sample(command *c, tp_entrant *entrant, double *cost, bool *unitless,
                        tp_error *err)
{
    TP_TRY(build(c, entrant, err));
    tp_cost_metric_start(&c->metric);
    TP_TRY(take_step(c, RUN, entrant, err));
    tp_error fault;
    if (is_going(entrant) && tp_cost_metric_read(&c->metric, c->words[RUN].words, &c->result, cost,
                                                 unitless, &fault) != TP_OK)
        tp_entrant_fail(entrant, TP_TRIAL_FAILED, "%s", fault.message);
    entrant->sample_seconds =
        c->result.wall_us / 1e6 + (c->words[BUILD].axes_used ? c->build_seconds : 0);
    return TP_OK;
}

/* Only variables that choose code, devices or threads count: many others differ in every login and
 * batch job, and would let nothing resume. A sum, so that their order does not count. */
static uint64_t hash_environment(void)
{
    static const char *const patterns[] = {"PATH=*",
                                           "PYTHONPATH=*",
                                           "LD_*",
                                           "CC=*",
                                           "CXX=*",
                                           "CFLAGS=*",
                                           "CXXFLAGS=*",
                                           "CPPFLAGS=*",
                                           "LDFLAGS=*",
                                           "ASCEND_*",
                                           "*_VISIBLE_DEVICES=*",
                                           "OMP_*",
                                           "GOMP_*",
                                           "KMP_*",
                                           "*_NUM_THREADS=*"};
    uint64_t sum = 0;
    for (char **variable = environ; *variable; variable++) {
        uint64_t hash = 0;
        for (int i = 0; i < TP_COUNT(patterns) && !hash; i++)
            if (fnmatch(patterns[i], *variable, 0) == 0)
                tp_hash_text(&hash, *variable);
        sum += hash;
    }
    return sum;
}

/* The environment is in each trial's stamp rather than in the journal's conditions, so that a start
 * in the wrong shell does not erase the earlier trials. */
static uint64_t hash_surroundings(command *c, uint64_t ignored_files)
{
    return tp_named_files_hash(&c->files, c->words, STEP_COUNT, ignored_files) ^ c->environment;
}

static tp_status run_trial(command *c, tp_entrant *entrant, tp_error *err)
{
    const tp_file_hashes before = tp_named_files_states(c->words, STEP_COUNT);
    double cost = 0;
    TP_TRY(sample(c, entrant, &cost, &entrant->unitless, err));
    TP_TRY(take_step(c, CHECK, entrant, err));
    const tp_file_hashes after = tp_named_files_states(c->words, STEP_COUNT);
    const uint64_t written = tp_named_files_changed(&before, &after);
    entrant->stamp.ignored = written | c->written;
    entrant->stamp.hash = hash_surroundings(c, entrant->stamp.ignored);
    if (is_going(entrant)) {
        entrant->duration = tp_duration_of(&cost, 1);
        c->written = written;
    }
    return TP_OK;
}

static tp_status check(tp_subject *subject, tp_entrant *entrant, bool thorough, tp_check *result,
                       tp_error *err)
{
    command *c = (command *)subject;
    const bool has_check = c->words[CHECK].pattern;
    TP_TRY(fill_words(c, &entrant->candidate.point, err));
    /* Either way, the winner's build is the one left in place. */
    TP_TRY(thorough && !has_check ? build(c, entrant, err) : run_trial(c, entrant, err));
    *result = (tp_check){.outcome = has_check ? TP_PASSED : TP_UNCHECKED};
    TP_TEXT_SET(result->detail,
                has_check ? "--check exited with status 0" : "no --check was given");
    if (entrant->status != TP_TRIAL_OK) {
        result->outcome = entrant->status == TP_TRIAL_WRONG ? TP_FAILED : TP_UNCHECKED;
        TP_TEXT_SET(result->detail, "%s", entrant->detail);
    }
    return TP_OK;
}

static tp_status add_sample(command *c, tp_entrant *entrant, double *costs, int count,
                            double precision, tp_error *err)
{
    bool unitless = false;
    TP_TRY(fill_words(c, &entrant->candidate.point, err));
    TP_TRY(sample(c, entrant, &costs[count], &unitless, err));
    if (is_going(entrant) && unitless != entrant->unitless)
        tp_entrant_fail(entrant, TP_TRIAL_FAILED, "its cost has a unit of time in only some runs");
    if (!is_going(entrant))
        return TP_OK;
    double sorted[MOST_SAMPLES];
    memcpy(sorted, costs, (size_t)(count + 1) * sizeof *costs);
    tp_duration *d = &entrant->duration;
    *d = tp_duration_of(sorted, count + 1);
    d->converged = count > 0 && fmax(d->high_us - d->median_us, d->median_us - d->low_us) <=
                                    precision * d->median_us;
    return TP_OK;
}

/* Every other round goes backwards: steady drift then cancels, and the turn needs no build. */
static tp_status race(tp_subject *subject, tp_entrant *entrants, int count,
                      const tp_timing_budget *budget, tp_error *err)
{
    double costs[TP_MAX_ENTRANTS][MOST_SAMPLES];
    const int64_t start_ns = tp_clock_ns();
    for (int round = 0; round < MOST_SAMPLES; round++) {
        bool converged = true;
        for (int turn = 0; turn < count; turn++) {
            const int i = round % 2 ? count - 1 - turn : turn;
            if (is_going(&entrants[i]))
                TP_TRY(add_sample((command *)subject, &entrants[i], costs[i], round,
                                  budget->precision, err));
            converged &= entrants[i].duration.converged || !is_going(&entrants[i]);
        }
        const double seconds = (double)(tp_clock_ns() - start_ns) / 1e9;
        if (round + 1 >= budget->min_samples && (converged || seconds >= budget->max_seconds))
            break;
    }
    return TP_OK;
}

static bool is_current(tp_subject *subject, const tp_point *point, tp_file_stamp stamp)
{
    command *c = (command *)subject;
    return fill_words(c, point, NULL) == TP_OK && hash_surroundings(c, stamp.ignored) == stamp.hash;
}

static void describe(const tp_subject *subject, const tp_entrant *entrant, tp_run *run)
{
    tp_foreign_describe(subject, entrant, run);
    TP_TEXT_SET(run->tuning.metric, "%s", ((const command *)subject)->foreign.metric);
}

static void release(tp_subject *subject)
{
    command *c = (command *)subject;
    for (int step = 0; step < STEP_COUNT; step++)
        tp_words_free(&c->words[step]);
    tp_cost_metric_free(&c->metric);
    tp_program_free(&c->result);
    if (subject->space)
        tp_space_free(subject->space);
}

static tp_status read_lines(command *c, const tp_command_lines *lines, tp_error *err)
{
    const tp_space *space = c->foreign.subject.space;
    const char *texts[] = {[BUILD] = lines->build, [RUN] = lines->run, [CHECK] = lines->check};
    if (tp_space_axis_count(space) == 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "--command has nothing to search: add --param, as in --param tile=256,512");
    for (int step = 0; step < STEP_COUNT; step++) {
        TP_TRY(tp_words_parse(&c->words[step], steps[step].option, texts[step], space, err));
        tp_words_hash(&c->foreign.identity, c->words[step].pattern);
    }
    const uint64_t used = c->words[BUILD].axes_used | c->words[RUN].axes_used;
    for (int axis = 0; axis < tp_space_axis_count(space); axis++)
        if (!(used >> axis & 1) && tp_space_axis_length(space, axis) > 1)
            return tp_fail(err, TP_ERR_INPUT,
                           "--param %s would change nothing: put {%s} in --command or --build",
                           tp_space_axis_name(space, axis), tp_space_axis_name(space, axis));
    TP_TEXT_SET(c->foreign.title.text, "%s", basename(c->words[RUN].pattern[0]));
    c->foreign.name = lines->run;
    c->foreign.metric = lines->metric;
    return tp_cost_metric_parse(lines->metric, &c->metric, err);
}

/* Each parameter's first value, or failing that the first legal point. */
static tp_point first_point(const tp_space *space)
{
    const tp_point first = {0};
    int64_t count;
    return tp_space_allows(space, &first, NULL) ? first : tp_space_points(space, &count)[0];
}

tp_status tp_subject_of_command(const tp_command_lines *lines, const tp_subject_request *request,
                                tp_subject **subject, tp_error *err)
{
    static const tp_subject_kind kind = {.check = check,
                                         .race = race,
                                         .describe = describe,
                                         .is_current = is_current,
                                         .store = tp_foreign_store,
                                         .release = release};
    TP_TRY(tp_subject_create(&kind, sizeof(command), request, subject, err));
    tp_subject *s = *subject;
    command *c = (command *)s;
    if (s->patience.timeout_seconds == 0)
        s->patience.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    TP_TRY(tp_space_create(&s->space, err));
    TP_TRY(tp_subject_shape_space(s, request, err));
    TP_TRY(read_lines(c, lines, err));
    TP_TRY(tp_subject_survey(s, request, err));

    char folder[PATH_MAX];
    c->environment = hash_environment();
    tp_hash_number(&s->name, c->foreign.identity);
    tp_hash_text(&s->conditions, lines->metric);
    tp_hash_text(&s->conditions, getcwd(folder, sizeof folder));
    s->rivals[s->rival_count++] = (tp_rival){
        .name = "the first", .is_default = true, .candidate.point = first_point(s->space)};
    return tp_foreign_add_stored(&c->foreign, request->store_path, err);
}
