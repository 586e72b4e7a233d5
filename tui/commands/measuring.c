#include "tui/commands/measuring.h"

#include <strings.h>

#include "tui/console.h"

void tp_measuring_notice(const char *text)
{
    tp_console_note("%s", text);
}

tp_status tp_measuring_read(const tp_arguments *arguments, tp_measure_options *options,
                            tp_error *err)
{
    const tp_texts *events = &arguments->values[TP_OPTION_EVENTS];
    *options = (tp_measure_options){
        .events = events->items, .event_count = events->count, .notice = tp_measuring_notice};
    const char *target = tp_option_text(arguments, TP_OPTION_TARGET);
    if (target && strcasecmp(target, "cpu") != 0)
        return tp_fail(err, TP_ERR_INPUT,
                       "there is no target '%.80s': kernels run on this CPU, so give cpu or leave "
                       "--target and --soc-version out",
                       target);
    TP_TRY(tp_option_number(arguments, TP_OPTION_WARM_UP, 0, 500, &options->warm_up_runs, err));
    /* The first run sizes the batches, so there is always one. */
    if (tp_option_given(arguments, TP_OPTION_WARM_UP))
        options->warm_up_runs = tp_max(1, options->warm_up_runs);
    const char *groups = tp_option_text(arguments, TP_OPTION_METRICS);
    if (groups)
        TP_TRY(tp_metric_groups_parse(groups, &options->metric_groups, err));
    return tp_counters_check_events(options->events, options->event_count, err);
}
