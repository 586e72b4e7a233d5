#include "profiler/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"

const char *const tp_metric_group_names[TP_METRIC_GROUP_COUNT] = {
    [TP_METRICS_PIPE] = "PipeUtilization", [TP_METRICS_ARITHMETIC] = "ArithmeticUtilization",
    [TP_METRICS_MEMORY] = "Memory",        [TP_METRICS_UB] = "MemoryUB",
    [TP_METRICS_L2] = "L2Cache",
};

static tp_status add_group(const char *name, unsigned *groups, tp_error *err)
{
    static const char *const always_given[] = {"BasicInfo", "Roofline", "Occupancy"};
    static const char *const device_only[] = {"MemoryL0",
                                              "MemoryAccess",
                                              "MemoryDetail",
                                              "ResourceConflictRatio",
                                              "Source",
                                              "TimelineDetail",
                                              "PipeTimeline",
                                              "KernelScale",
                                              "PipelineExecuteUtilization",
                                              "PMSampling"};
    int index = tp_name_index(name, tp_metric_group_names, TP_METRIC_GROUP_COUNT);
    if (index >= 0) {
        *groups |= 1U << index;
    } else if (tp_name_index(name, (const char *[]){"Default"}, 1) == 0) {
        *groups = (1U << TP_METRIC_GROUP_COUNT) - 1;
    } else if (tp_name_index(name, device_only, TP_COUNT(device_only)) >= 0) {
        return tp_fail(err, TP_ERR_INPUT,
                       "msprof's metric group %s does not apply to a CPU: leave it out", name);
    } else if (tp_name_index(name, always_given, TP_COUNT(always_given)) < 0) {
        tp_error_unknown(err, "metric group", name, tp_metric_group_names, TP_METRIC_GROUP_COUNT);
        return TP_ERR_INPUT;
    }
    return TP_OK;
}

tp_status tp_metric_groups_parse(const char *text, unsigned *groups, tp_error *err)
{
    *groups = 0;
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        tp_label name;
        size_t length = strcspn(text, ", ");
        TP_TEXT_SET(name.text, "%.*s", (int)length, text);
        TP_TRY(add_group(name.text, groups, err));
        text += length;
    }
    return TP_OK;
}

void tp_metrics_free(tp_metrics *metrics)
{
    for (int i = 0; i < metrics->count; i++)
        free(metrics->items[i].blocks);
    free(metrics->items);
    *metrics = (tp_metrics){0};
}
