#include "tui/msprof_options.h"

#include <string.h>

#include "core/text.h"

static const char no_device[] = "it is about an NPU, and kernels run on this CPU: leave it out";
static const char no_cann[] = "no CANN runtime is traced, only libtileprof's calls: leave it out";
static const char not_system[] = "the system as a whole is not sampled: use perf or top beside it";
static const char no_sampling[] = "every call is stamped and none is sampled: leave it out";
static const char no_parsing[] = "a profile is complete when it is saved: open it with `tileprof "
                                 "view`, or export it with `tileprof report`";
static const char by_report[] = "the format is chosen later: use `tileprof report --format`";
static const char by_count[] = "calls are chosen by number: use --launch-skip-before-match and "
                               "--launch-count";
static const char no_models[] = "there are no models or iterations: mark them with tp_range_begin";
static const char always_marked[] = "every range of tp_range_begin is always kept: leave it out";

/* A name that ends in '-' stands for all that start so. */
static const struct {
    const char *name, *why;
} foreign[] = {
    {"--ai-core", no_device},
    {"--ai-vector-core", no_device},
    {"--aicpu", no_device},
    {"--hccl", no_device},
    {"--dvpp-", no_device},
    {"--instr-profiling", no_device},
    {"--instr-profiling-freq", no_device},
    {"--llc-profiling", no_device},
    {"--aic-mode", no_sampling},
    {"--aic-freq", no_sampling},
    {"--aiv-mode", no_sampling},
    {"--aiv-freq", no_sampling},
    {"--aiv-metrics", "a CPU has one kind of core: use --aic-metrics"},
    {"--ascendcl", no_cann},
    {"--runtime-api", no_cann},
    {"--ge-api", no_cann},
    {"--model-execution", no_cann},
    {"--sys-", not_system},
    {"--host-sys", not_system},
    {"--host-sys-", not_system},
    {"--l2", "the cache is a group of metrics: use --aic-metrics=L2Cache"},
    {"--task-memory", "memory is a group of metrics: use --aic-metrics=Memory,MemoryUB"},
    {"--task-time", "times, shapes and attributes are always recorded: leave it out"},
    {"--environment",
     "the program inherits tileprof's: write --application=\"env NAME=VALUE ./app\""},
    {"--storage-limit", "a recording is bounded by its number of calls: use --launch-count"},
    {"--delay", by_count},
    {"--duration", by_count},
    {"--dynamic", "a running program cannot be attached to: start it with --application"},
    {"--pid", "a running program cannot be attached to: start it with --application"},
    {"--type", by_report},
    {"--summary-format", by_report},
    {"--reports", by_report},
    {"--parse", no_parsing},
    {"--query", no_parsing},
    {"--analyze", no_parsing},
    {"--rule", no_parsing},
    {"--export", no_parsing},
    {"--clear", no_parsing},
    {"--python-path", no_parsing},
    {"--model-id", no_models},
    {"--iteration-id", no_models},
    {"--msproftx", always_marked},
    {"--mstx", always_marked},
    {"--mstx-", always_marked},
    {"--config", "a kernel binary needs an NPU: name an operator or an ATC single-op .json file"},
    {"--replay-mode",
     "each distinct case is always replayed alone, after the program: leave it out"},
    {"--kill", "the program always runs to its end: stop it with Ctrl-C, which keeps its calls"},
    {"--dump", "there is no simulator to dump: --save writes an operator's outputs"},
    {"--core-id", "every core is always reported: choose the CPUs with taskset"},
    {"--timeout", "there is no simulator to stop: write --application=\"timeout 60 ./app\""},
};

tp_status tp_msprof_option_refuse(const char *word, tp_error *err)
{
    const size_t length = strcspn(word, "=");
    for (int i = 0; i < TP_COUNT(foreign); i++) {
        const char *name = foreign[i].name;
        const size_t size = strlen(name);
        if (strncmp(name, word, size) == 0 && (size == length || name[size - 1] == '-'))
            return tp_fail(err, TP_ERR_INPUT, "msprof's %.*s does not apply, since %s",
                           length < 80 ? (int)length : 80, word, foreign[i].why);
    }
    return TP_OK;
}
