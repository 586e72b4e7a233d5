#include "tui/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/folder.h"
#include "tui/commands/command.h"
#include "tui/msprof_options.h"

const tp_option_spec tp_options[TP_OPTION_COUNT] = {
    [TP_OPTION_SHAPE] = {.name = "--shape",
                         .value = "SHAPE",
                         .repeats = true,
                         .help = "64x1024 or 64,1024; once per input, or the first alone"},
    [TP_OPTION_DIM] = {.name = "--dim",
                       .value = "B=1,8,64",
                       .repeats = true,
                       .help = "sizes for a name in a shape (Bx1024): one case each"},
    [TP_OPTION_DTYPE] = {.name = "--dtype",
                         .value = "TYPE",
                         .help = "the inputs' type (default: the .npy files', or float32)"},
    [TP_OPTION_LAYOUT] = {.name = "--layout",
                          .value = "LAYOUT",
                          .help = "the inputs' layout (default: ND)"},
    [TP_OPTION_ATTR] = {.name = "--attr",
                        .value = "NAME=VALUE",
                        .repeats = true,
                        .help = "an attribute; `tileprof ops NAME` lists them"},
    [TP_OPTION_INPUT] = {.name = "--input",
                         .value = "FILE",
                         .repeats = true,
                         .help = ".npy or raw .bin, once per input (default: random)"},
    [TP_OPTION_SAVE] = {.name = "--save",
                        .value = "DIR",
                        .help = "write the outputs as DIR/output_0.npy, ..."},
    [TP_OPTION_SET] = {.name = "--set",
                       .value = "NAME=VALUE",
                       .repeats = true,
                       .help = "fix tiling parameters: tile_length=4096,block_dim=2"},
    [TP_OPTION_CONFIGS_FROM] = {.name = "--configs-from",
                                .value = "BASE",
                                .help = "give each case the tiling that it has in this profile"},
    [TP_OPTION_THREADS] = {.name = "--threads",
                           .value = "N",
                           .help = "threads (default: the physical cores of one NUMA node)"},
    [TP_OPTION_CACHE] = {.name = "--cache",
                         .value = "STATE",
                         .help = "warm (default), or cold: evict before every run"},
    [TP_OPTION_WARM_UP] = {.name = "--warm-up",
                           .value = "N",
                           .help = "untimed runs first (default: until the time is stable)"},
    [TP_OPTION_METRICS] = {.name = "--aic-metrics",
                           .value = "GROUPS",
                           .help = "tables by block: PipeUtilization,Memory,... or Default"},
    [TP_OPTION_EVENTS] = {.name = "--events",
                          .value = "NAMES",
                          .repeats = true,
                          .help = "more PAPI events to count: PAPI_L1_DCM,perf::PAGE-FAULTS"},
    [TP_OPTION_APPLICATION] = {.name = "--application",
                               .value = "COMMAND",
                               .help = "record the operator calls of a program, in place of WHAT"},
    [TP_OPTION_KERNEL_NAME] = {.name = "--kernel-name",
                               .value = "NAMES",
                               .help = "only the program's operators that start so: Add|Soft*"},
    [TP_OPTION_LAUNCH_COUNT] = {.name = "--launch-count",
                                .value = "N",
                                .help = "record at most N of the program's calls (default: all)"},
    [TP_OPTION_LAUNCH_SKIP] = {.name = "--launch-skip-before-match",
                               .value = "N",
                               .help = "leave out the program's first N calls"},
    [TP_OPTION_TARGET] = {.name = "--target",
                          .alias = "--soc-version",
                          .value = "NAME",
                          .help = "where it runs: cpu"},
    [TP_OPTION_REFRESH] = {.name = "--refresh", .help = "measure the roofs again"},
    [TP_OPTION_PARAM] = {.name = "--param",
                         .value = "NAME=LIST",
                         .repeats = true,
                         .help = "values to try: 256,512 or 1:8 or 0:64:8 or 64:4096:*2"},
    [TP_OPTION_WHERE] = {.name = "--where",
                         .value = "EXPR",
                         .repeats = true,
                         .help = "try only where it holds: 'tile_length*buffer_num<=8192'"},
    [TP_OPTION_STRATEGY] = {.name = "--strategy",
                            .value = "NAME",
                            .help = "model (default), grid or random"},
    [TP_OPTION_BUDGET] = {.name = "--budget",
                          .value = "N",
                          .help = "try at most N configurations of each case"},
    [TP_OPTION_TIME_LIMIT] = {.name = "--time-limit",
                              .value = "TIME",
                              .help = "for each case, finals included: 30, 90s, 10m, 2h"},
    [TP_OPTION_TIMEOUT] = {.name = "--timeout",
                           .value = "TIME",
                           .help = "end a trial, or a step of one, that takes longer"},
    [TP_OPTION_SHARD] = {.name = "--shard",
                         .value = "I/N",
                         .help = "every Nth case from the Ith; auto: by mpirun or srun rank"},
    [TP_OPTION_MERGE] = {.name = "--merge",
                         .value = "FILE...",
                         .repeats = true,
                         .takes_list = true,
                         .help = "add these stores to the store, naming missing shards"},
    [TP_OPTION_COMMAND] = {.name = "--command",
                           .value = "LINE",
                           .help = "tune a program; {NAME} stands for a parameter's value"},
    [TP_OPTION_BUILD] = {.name = "--build", .value = "LINE", .help = "run this before --command"},
    [TP_OPTION_CHECK] = {.name = "--check",
                         .value = "LINE",
                         .help = "run this after --command; status 0 means right results"},
    [TP_OPTION_COST] = {.name = "--metric",
                        .value = "COST",
                        .help = "wall, msprof, or a regular expression: 'took ([0-9.]+)'"},
    [TP_OPTION_REPLAY] = {.name = "--replay",
                          .value = "FILE",
                          .help = "search a recorded space (CSV), running nothing"},
    [TP_OPTION_DEVICE] = {.name = "--device",
                          .value = "N",
                          .help = "of a capture, only this device"},
    [TP_OPTION_STEP] = {.name = "--step", .value = "N", .help = "of a capture, only this step"},
    [TP_OPTION_TIME_RANGE] = {.name = "--time-range",
                              .value = "FROM..TO",
                              .help = "of a capture, only what starts in this time: 2ms..3.5ms"},
    [TP_OPTION_FAIL_ON_REGRESSION] = {.name = "--fail-on-regression",
                                      .value = "PERCENT",
                                      .help =
                                          "exit with 1 if a case is more than this much slower"},
    [TP_OPTION_SEED] = {.name = "--seed",
                        .value = "N",
                        .help = "the seed of random inputs and searches (default: 0)"},
    [TP_OPTION_STORE] = {.name = "--store",
                         .value = "FILE",
                         .help = "the file of tuned tilings (default: " TP_DEFAULT_STORE ")"},
    [TP_OPTION_OUTPUT] = {.name = "--output",
                          .value = "DIR",
                          .help = "where profile folders go (default: " TP_DEFAULT_OUTPUT ")"},
    [TP_OPTION_FORMAT] = {.name = "--format",
                          .value = "FORMAT",
                          .help = "the format to write (default: by the ending of -o, or text)"},
    [TP_OPTION_FILE] = {.name = "-o", .value = "FILE", .help = "write to FILE instead of stdout"},
    [TP_OPTION_JSON] = {.name = "--json", .help = "print one JSON document"},
    [TP_OPTION_HELP] = {.name = "--help", .alias = "-h", .help = "show this help"},
};

static bool is_spelled(const char *spelling, const char *word, size_t length)
{
    return spelling && strlen(spelling) == length && strncmp(spelling, word, length) == 0;
}

/* The option of "--name" or "--name=value", or TP_OPTION_COUNT. */
static tp_option option_of(const char *word)
{
    size_t length = strcspn(word, "=");
    tp_option option = 0;
    while (option < TP_OPTION_COUNT && !is_spelled(tp_options[option].name, word, length) &&
           !is_spelled(tp_options[option].alias, word, length))
        option++;
    return option;
}

static tp_status refuse_unknown(const tp_command *command, const char *word, tp_error *err)
{
    /* Without their dashes, which would make every pair of names look alike. */
    const char *bare_names[TP_OPTION_COUNT] = {0};
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
        if (tp_command_takes(command, option))
            bare_names[option] = tp_options[option].name + strspn(tp_options[option].name, "-");
    tp_label name;
    TP_TEXT_SET(name.text, "%.*s", (int)strcspn(word, "="), word);
    const char *nearest =
        tp_name_nearest(name.text + strspn(name.text, "-"), bare_names, TP_OPTION_COUNT);
    if (nearest)
        return tp_fail(err, TP_ERR_INPUT, "unknown option '%s': did you mean '%s'?", name.text,
                       tp_options[tp_name_index(nearest, bare_names, TP_OPTION_COUNT)].name);
    return tp_fail(err, TP_ERR_INPUT, "unknown option '%s': see `tileprof %s --help`", name.text,
                   command->name);
}

static tp_status refuse_foreign(const tp_command *command, tp_option option, tp_error *err)
{
    tp_label takers = {""};
    for (int i = 0; tp_command_at(i); i++)
        if (tp_command_takes(tp_command_at(i), option))
            tp_text_append(takers.text, sizeof takers.text, "%s%s", takers.text[0] ? ", " : "",
                           tp_command_at(i)->name);
    return tp_fail(err, TP_ERR_INPUT,
                   "%s does not apply to %s, only to %s: see `tileprof %s --help`",
                   tp_options[option].name, command->name, takers.text, command->name);
}

/* "-1x8" is a value, so that the message about it comes from what reads it. */
static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

static tp_status append_value(tp_arguments *arguments, tp_option option, const char *value,
                              tp_error *err)
{
    tp_texts *values = &arguments->values[option];
    if (values->count > 0 && !tp_options[option].repeats)
        return tp_fail(err, TP_ERR_INPUT, "%s is given twice: keep one", tp_options[option].name);
    const char **grown = reallocarray(values->items, (size_t)values->count + 1, sizeof *grown);
    if (!grown)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory reading the command line");
    grown[values->count++] = value;
    values->items = grown;
    return TP_OK;
}

/* Leaves `*words` at the last word that it took. */
static tp_status take_option(const tp_command *command, char *const **words,
                             tp_arguments *arguments, tp_error *err)
{
    const char *word = **words, *equals = strchr(word, '=');
    tp_option option = option_of(word);
    if (option == TP_OPTION_COUNT) {
        TP_TRY(tp_msprof_option_refuse(word, err));
        return refuse_unknown(command, word, err);
    }
    if (!tp_command_takes(command, option))
        return refuse_foreign(command, option, err);
    const tp_option_spec *spec = &tp_options[option];
    if (!spec->value)
        return equals ? tp_fail(err, TP_ERR_INPUT, "%s takes no value: remove '%.80s'", spec->name,
                                equals)
                      : append_value(arguments, option, "", err);
    const char *value = "";
    if (equals)
        value = equals + 1;
    else if ((*words)[1] && !looks_like_option((*words)[1]))
        value = *++*words;
    if (!*value)
        return tp_fail(err, TP_ERR_INPUT, "%s needs a value: write %s %s", spec->name, spec->name,
                       spec->value);
    TP_TRY(append_value(arguments, option, value, err));
    while (spec->takes_list && (*words)[1] && !looks_like_option((*words)[1]))
        TP_TRY(append_value(arguments, option, *++*words, err));
    return TP_OK;
}

static tp_status take_operand(const tp_command *command, const char *word, tp_arguments *arguments,
                              tp_error *err)
{
    if (!command->operand)
        return tp_fail(err, TP_ERR_INPUT, "unexpected '%.200s': %s takes only options", word,
                       command->name);
    const char **place = arguments->operand && command->second_operand ? &arguments->second_operand
                                                                       : &arguments->operand;
    if (*place)
        return tp_fail(err, TP_ERR_INPUT,
                       "unexpected '%.200s': %s has '%.150s' already, and each option takes one "
                       "value",
                       word, command->name, *place);
    *place = word;
    return TP_OK;
}

static bool is_required(const char *operand)
{
    return operand && operand[0] != '[';
}

static tp_status refuse_missing(const tp_command *command, const char *operand, tp_error *err)
{
    operand += operand[0] == '[';
    return tp_fail(err, TP_ERR_INPUT, "%s needs %.*s, as in `tileprof %s %s`", command->name,
                   (int)strcspn(operand, "]"), operand, command->name,
                   command->examples[0].arguments);
}

tp_status tp_arguments_parse(const tp_command *command, char *const *words, tp_arguments *arguments,
                             tp_error *err)
{
    *arguments = (tp_arguments){.command = command};
    for (char *const *word = words; *word && strcmp(*word, "--") != 0; word++)
        if (option_of(*word) == TP_OPTION_HELP)
            return append_value(arguments, TP_OPTION_HELP, "", err);
    for (bool options_ended = false; *words; words++) {
        if (options_ended || !looks_like_option(*words))
            TP_TRY(take_operand(command, *words, arguments, err));
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else
            TP_TRY(take_option(command, &words, arguments, err));
    }
    if (!arguments->operand && is_required(command->operand))
        return refuse_missing(command, command->operand, err);
    if (!arguments->second_operand && is_required(command->second_operand))
        return refuse_missing(command, command->second_operand, err);
    return TP_OK;
}

tp_status tp_arguments_refuse_no_operand(const tp_arguments *arguments, tp_error *err)
{
    return refuse_missing(arguments->command, arguments->command->operand, err);
}

void tp_arguments_free(tp_arguments *arguments)
{
    for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
        free(arguments->values[option].items);
    *arguments = (tp_arguments){0};
}

const char *tp_option_text(const tp_arguments *arguments, tp_option option)
{
    return tp_option_given(arguments, option) ? arguments->values[option].items[0] : NULL;
}

bool tp_option_given(const tp_arguments *arguments, tp_option option)
{
    return arguments->values[option].count > 0;
}

tp_status tp_option_number(const tp_arguments *arguments, tp_option option, int64_t lowest,
                           int64_t highest, int64_t *value, tp_error *err)
{
    const char *text = tp_option_text(arguments, option);
    if (!text || (tp_text_to_int(text, value) && *value >= lowest && *value <= highest))
        return TP_OK;
    return tp_fail(err, TP_ERR_INPUT,
                   "%s '%.80s' is not valid: give a whole number from %" PRId64 " to %" PRId64,
                   tp_options[option].name, text, lowest, highest);
}

tp_status tp_option_seconds(const tp_arguments *arguments, tp_option option, double *seconds,
                            tp_error *err)
{
    static const char *const units[] = {"", "s", "ms", "m", "min", "h"};
    static const double unit_seconds[] = {1, 1, 1e-3, 60, 60, 3600};
    const char *text = tp_option_text(arguments, option);
    if (!text)
        return TP_OK;
    size_t digits = strlen(text);
    while (digits > 0 && isalpha((unsigned char)text[digits - 1]))
        digits--;
    tp_label number;
    TP_TEXT_SET(number.text, "%.*s", (int)digits, text);
    const int unit = tp_name_index(text + digits, units, TP_COUNT(units));
    if (unit < 0 || !tp_text_to_real(number.text, seconds) || *seconds <= 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "%s '%.80s' is not valid: give a time above 0, in seconds or as in 500ms, "
                       "10m or 2h",
                       tp_options[option].name, text);
    *seconds *= unit_seconds[unit];
    return TP_OK;
}
