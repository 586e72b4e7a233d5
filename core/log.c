#include "core/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/call_key.h"
#include "core/launch.h"
#include "core/machine.h"
#include "core/text.h"

enum { MOST_LINES = 1000, SLOTS = 2048 };

static char patterns[TP_TAPE_PATTERN_BYTES];
static _Atomic uint64_t seen_hashes[SLOTS]; /* 0 is free. */
static atomic_int line_count;

/* In one write and past the program's stdio, so that lines of several threads never mix. */
static void say(const char *line)
{
    dprintf(2, "tileprof: %s\n", line);
}

static void warn_of_unknown_names(void)
{
    char names[sizeof patterns], *rest;
    TP_TEXT_SET(names, "%s", patterns);
    for (char *name = strtok_r(names, "|, ", &rest); name; name = strtok_r(NULL, "|, ", &rest)) {
        int index = 0;
        while (tp_op_at(index) && !tp_op_matches(tp_op_at(index), name))
            index++;
        tp_error err;
        const tp_op *op;
        if (!tp_op_at(index) && tp_op_find(name, &op, &err) != TP_OK) {
            tp_error_prefix(&err, TP_LOG_VARIABLE " takes 1 or operators' names");
            say(err.message);
        }
    }
}

bool tp_log_start(const char *setting)
{
    static const char *const off[] = {"", "0", "off", "no", "false"};
    static const char *const on[] = {"1", "all", "on", "yes", "true"};
    if (!setting || tp_name_index(setting, off, TP_COUNT(off)) >= 0)
        return false;
    TP_TEXT_SET(patterns, "%s", tp_name_index(setting, on, TP_COUNT(on)) >= 0 ? "*" : setting);
    warn_of_unknown_names();
    return true;
}

static bool is_new(const tp_plan *plan)
{
    tp_key key;
    tp_call_key_of_plan(&key, plan);
    const uint64_t hash = tp_key_hash(&key) | UINT64_C(1) << 63;
    for (unsigned probe = 0; probe < SLOTS; probe++) {
        _Atomic uint64_t *slot = &seen_hashes[(hash + probe) % SLOTS];
        uint64_t found = *slot;
        if (found == 0 && atomic_compare_exchange_strong(slot, &found, hash))
            return true;
        if (found == hash)
            break;
    }
    return false;
}

static void describe(const tp_plan *plan)
{
    static const char *const origins[] = {
        [TP_ORIGIN_HEURISTIC] = "from the heuristic",
        [TP_ORIGIN_STORED] = "from the store",
        [TP_ORIGIN_SET] = "set by the caller",
        [TP_ORIGIN_BORROWED] = "borrowed from the nearest stored shape",
    };
    const tp_config *config = &plan->of.config;
    const tp_attr_spec *specs = config->op->attrs;
    char line[1024];
    TP_TEXT_SET(line, "%s", tp_case_label(&plan->of).text);
    for (int i = 0; specs[i].name; i++)
        if (config->attrs[i].given)
            tp_text_append(line, sizeof line, " %s=%s", specs[i].name,
                           tp_attr_label(specs[i].type, &config->attrs[i]).text);
    int cores = tp_launch_cores(plan);
    tp_text_append(line, sizeof line, ": %s, %d thread%s, %s stores, %" PRId64 " tile%s; %s %s",
                   tp_isa_name(plan->isa), cores, cores == 1 ? "" : "s",
                   plan->streaming ? "streaming" : "cached", plan->tile_count,
                   plan->tile_count == 1 ? "" : "s", tp_tiling_label(&plan->tiling).text,
                   origins[plan->origin]);
    say(line);
}

void tp_log_call(const tp_plan *plan)
{
    if (line_count > MOST_LINES || !tp_op_matches(plan->of.config.op, patterns) || !is_new(plan))
        return;
    int lines = line_count++;
    if (lines < MOST_LINES)
        describe(plan);
    else if (lines == MOST_LINES)
        say("the log ends at its limit of 1,000 cases: name fewer operators in " TP_LOG_VARIABLE);
}
