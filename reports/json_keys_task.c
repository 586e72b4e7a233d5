/* What a table said of a run. */
#include <stdlib.h>
#include <string.h>

#include "reports/json_keys.h"

static void map_text(const tp_json_scope *scope, const char *key, char **text)
{
    if (!scope->pass->reading) {
        tp_json_text(TP_JSON_UNLESS(scope, *text, "the table does not give it"), key,
                     *text ? *text : "", 0);
        return;
    }
    const char *found = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(scope->object, key));
    if (found && (*text = tp_json_allocate(scope, (int64_t)strlen(found) + 1, 1)))
        tp_json_text(scope, key, *text, strlen(found) + 1);
}

static void map_use(const tp_json_scope *parent, const char *key, tp_core_use *use)
{
    const bool reading = parent->pass->reading;
    if (!reading && use->time_us <= 0 && !use->counted_pipes)
        return;
    const tp_json_scope scope = tp_json_object(parent, key);
    tp_json_real(TP_JSON_UNLESS(&scope, use->time_us > 0, "the table gives it as 0"), "time_us",
                 &use->time_us);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        if ((reading || use->counted_pipes >> pipe & 1) &&
            tp_json_real(&scope, tp_pipe_names[pipe], &use->ratios[pipe]))
            use->counted_pipes |= 1U << pipe;
}

void tp_json_map_task(const tp_json_scope *run_scope, tp_run *run)
{
    static const char *const text_keys[TP_TASK_TEXT_COUNT] = {
        "name",          "core",          "input_shapes", "input_types",
        "input_formats", "output_shapes", "output_types", "output_formats"};
    static const char *const core_keys[TP_CORE_KIND_COUNT] = {[TP_CORE_CUBE] = "cube_cores",
                                                              [TP_CORE_VECTOR] = "vector_cores",
                                                              [TP_CORE_UNSPLIT] = "cores"};
    tp_task *task = &run->task;
    if (!run_scope->pass->reading && run->source != TP_IMPORTED)
        return;
    int work = (int)task->work;
    tp_json_name(run_scope, "work", &work, tp_work_names, TP_WORK_COUNT);
    task->work = (tp_work)work;
    const tp_json_scope scope = tp_json_object(run_scope, "task");
    for (tp_task_text text = 0; text < TP_TASK_TEXT_COUNT; text++)
        map_text(&scope, text_keys[text], &task->texts[text]);
    tp_json_real(TP_JSON_UNLESS(&scope, task->operations > 0, "the table does not count them"),
                 "operations", &task->operations);
    for (tp_core_kind kind = 0; kind < TP_CORE_KIND_COUNT; kind++)
        map_use(&scope, core_keys[kind], &task->cores[kind]);
}

bool tp_json_map_unlisted(const tp_json_scope *run_scope, tp_run *run)
{
    const cJSON *duration = cJSON_GetObjectItemCaseSensitive(run_scope->object, "duration_us");
    if (run_scope->pass->reading
            ? !cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(duration, "median")) ||
                  !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(duration, "totals_only"))
            : run->task.unlisted_launches == 0)
        return false;
    const tp_json_scope scope = tp_json_object(run_scope, "duration_us");
    const tp_json_scope absent = tp_json_unless(&scope, false, "op_statistic has only totals");
    tp_json_null(&absent, "median");
    tp_json_null(&absent, "low");
    tp_json_null(&absent, "high");
    tp_json_real(&scope, "total", &run->duration.total_us);
    tp_json_int64(&scope, "samples", &run->task.unlisted_launches);
    tp_json_bool(&scope, "totals_only", &(bool){true});
    return true;
}
