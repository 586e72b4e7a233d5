#include "tui/commands/tune_request.h"

#include <string.h>

#include "core/text.h"

enum { MOST_TRIALS = 1000000 };

#define WITHOUT_CASES                                                                              \
    (TP_SEARCH_OPTIONS | TP_OPTION_BIT(TP_OPTION_SET) | TP_OPTION_BIT(TP_OPTION_SEED) |            \
     TP_OPTION_BIT(TP_OPTION_STORE) | TP_OPTION_BIT(TP_OPTION_JSON))

static const struct {
    tp_option option; /* That chooses it. */
    uint64_t options;
} modes[] = {
    [TP_TUNE_CASES] = {.option = TP_OPTION_COUNT,
                       .options = TP_BATCH_OPTIONS | TP_SEARCH_OPTIONS | TP_CASE_SEARCH_OPTIONS |
                                  TP_OPTION_BIT(TP_OPTION_TIMEOUT)},
    [TP_TUNE_COMMAND] = {.option = TP_OPTION_COMMAND,
                         .options =
                             WITHOUT_CASES | TP_PROGRAM_OPTIONS | TP_OPTION_BIT(TP_OPTION_TIMEOUT)},
    [TP_TUNE_REPLAY] = {.option = TP_OPTION_REPLAY,
                        .options = WITHOUT_CASES | TP_OPTION_BIT(TP_OPTION_REPLAY)},
    [TP_TUNE_MERGE] = {.option = TP_OPTION_MERGE,
                       .options = TP_OPTION_BIT(TP_OPTION_MERGE) | TP_OPTION_BIT(TP_OPTION_STORE)},
};

static tp_status choose_mode(const tp_arguments *arguments, tp_tune_mode *mode, tp_error *err)
{
    for (*mode = TP_TUNE_MERGE; *mode > TP_TUNE_CASES; --*mode)
        if (tp_option_given(arguments, modes[*mode].option))
            break;
    const char *chooser = *mode == TP_TUNE_CASES ? NULL : tp_options[modes[*mode].option].name;
    if (chooser && arguments->operand)
        return tp_fail(err, TP_ERR_INPUT, "%s takes the place of '%.200s': keep one%s", chooser,
                       arguments->operand,
                       *mode == TP_TUNE_COMMAND ? ", and put a whole command in quotes" : "");
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++) {
        if (!tp_option_given(arguments, option) || modes[*mode].options & TP_OPTION_BIT(option))
            continue;
        if (chooser)
            return tp_fail(err, TP_ERR_INPUT, "%s does not go with %s: leave it out",
                           tp_options[option].name, chooser);
        return tp_fail(err, TP_ERR_INPUT, "%s is for a program: give --command, or leave it out",
                       tp_options[option].name);
    }
    return TP_OK;
}

static tp_status read_store(const tp_arguments *arguments, tp_tune_request *request, tp_error *err)
{
    static const char placeholder[] = "{shard}";
    const char *named = tp_option_text(arguments, TP_OPTION_STORE);
    const char *shard = tp_option_text(arguments, TP_OPTION_SHARD);
    if (shard)
        TP_TRY(tp_shard_parse(shard, &request->shard, err));
    /* A replay is an experiment with the search, and has no place among this machine's winners. */
    if (!named && request->mode == TP_TUNE_REPLAY)
        return TP_OK;
    const char *path = named ? named : TP_DEFAULT_STORE, *place = strstr(path, placeholder);
    if (place && !shard)
        return tp_fail(err, TP_ERR_INPUT, "--store '%.200s' has %s: give --shard too", path,
                       placeholder);
    if (place)
        TP_TEXT_SET(request->store.text, "%.*s%d%s", (int)(place - path), path,
                    request->shard.number, place + strlen(placeholder));
    request->options.store_path = request->subject.store_path = place ? request->store.text : path;
    return TP_OK;
}

static tp_status read_search(const tp_arguments *arguments, tp_tune_request *request, tp_error *err)
{
    tp_tune_options *options = &request->options;
    tp_subject_request *subject = &request->subject;
    const char *strategy = tp_option_text(arguments, TP_OPTION_STRATEGY);
    int64_t seed = 0;
    if (strategy)
        TP_TRY(tp_strategy_find(strategy, &options->strategy, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_BUDGET, 1, MOST_TRIALS, &options->budget, err));
    TP_TRY(tp_option_number(arguments, TP_OPTION_SEED, 0, INT64_MAX, &seed, err));
    TP_TRY(tp_option_seconds(arguments, TP_OPTION_TIME_LIMIT, &options->time_limit_seconds, err));
    TP_TRY(tp_option_seconds(arguments, TP_OPTION_TIMEOUT, &subject->timeout_seconds, err));
    options->seed = subject->seed = (uint64_t)seed;
    subject->params = arguments->values[TP_OPTION_PARAM];
    subject->constraints = arguments->values[TP_OPTION_WHERE];
    if (request->mode != TP_TUNE_CASES)
        subject->pins = arguments->values[TP_OPTION_SET];
    return TP_OK;
}

tp_status tp_tune_request_read(const tp_arguments *arguments, tp_tune_request *request,
                               tp_error *err)
{
    *request = (tp_tune_request){.lines = {.build = tp_option_text(arguments, TP_OPTION_BUILD),
                                           .run = tp_option_text(arguments, TP_OPTION_COMMAND),
                                           .check = tp_option_text(arguments, TP_OPTION_CHECK),
                                           .metric = tp_option_text(arguments, TP_OPTION_COST)}};
    TP_TRY(choose_mode(arguments, &request->mode, err));
    if (request->mode == TP_TUNE_COMMAND && !request->lines.metric)
        return tp_fail(err, TP_ERR_INPUT,
                       "--command needs --metric to name the cost: wall (its whole time), msprof "
                       "(the Task Duration in the folder that it writes), or a regular expression "
                       "such as 'time: ([0-9.]+)'");
    TP_TRY(read_store(arguments, request, err));
    return read_search(arguments, request, err);
}
