#include "reports/json_application.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "reports/derived.h"
#include "reports/json_keys.h"
#include "reports/spans.h"

static void map_amount(const tp_json_scope *scope, const char *key, int64_t *value, int64_t most)
{
    tp_json_int64(scope, key, value);
    if (*value < 0 || *value > most)
        tp_json_refuse(scope, key, "is %" PRId64 ", which is out of range", *value);
}

static void map_index(const tp_json_scope *scope, const char *key, int *index, int64_t count)
{
    int64_t wide = *index;
    map_amount(scope, key, &wide, count - 1);
    *index = (int)wide;
}

static void map_tally(const tp_json_scope *scope, tp_tally *tally)
{
    map_amount(scope, "count", &tally->count, INT64_MAX);
    map_amount(scope, "unfinished", &tally->unfinished, INT64_MAX);
    const tp_json_scope times = tp_json_unless(
        scope, tally->count > 0, tally->unfinished ? "none of them finished" : "there were none");
    map_amount(&times, "total_ns", &tally->total_ns, INT64_MAX);
    tp_json_int64(&times, "mean_ns", &(int64_t){tp_tally_mean_ns(tally)});
    map_amount(&times, "min_ns", &tally->min_ns, INT64_MAX);
    map_amount(&times, "max_ns", &tally->max_ns, INT64_MAX);
}

/* They follow from the cases, so they are not read back. */
static void put_operators(const tp_json_scope *scope, const tp_profile *profile)
{
    tp_op_totals totals;
    tp_json_pass *pass = scope->pass;
    if (pass->reading || pass->status != TP_OK)
        return;
    pass->status = tp_application_totals(profile->application, profile->runs, &totals, pass->err);
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(scope, "operators", totals.op_count, INT_MAX);
    for (tp_op_total *op = totals.ops; tp_json_list_next(&list, &item); op++) {
        tp_json_text(&item, "op", (char *)op->op, 0);
        tp_json_name(&item, "work", &(int){op->work}, tp_work_names, TP_WORK_COUNT);
        tp_json_int64(&item, "cases", &op->case_count);
        map_tally(&item, &op->tally);
        tp_json_real(TP_JSON_UNLESS(&item, op->tally.count > 0, "none of them finished"), "share",
                     &(double){tp_tally_share(&op->tally, &totals.work[op->work])});
        tp_json_record_end(&item);
    }
    free(totals.ops);
}

/* When reading, room for `count` items, which it then stands for; `*length` is 0 on failure. */
static void *room_for(const tp_json_scope *scope, void *items, int *length, int64_t count,
                      size_t size)
{
    if (!scope->pass->reading)
        return items;
    items = tp_json_allocate(scope, count + 1, size);
    *length = items ? (int)count : 0;
    return items;
}

static void map_names(const tp_json_scope *scope, tp_timeline *timeline, int64_t run_count)
{
    const int case_count = tp_timeline_case_count(timeline);
    tp_json_list cases = tp_json_list_open(scope, "cases", case_count, INT_MAX / 2);
    tp_json_list ranges =
        tp_json_list_open(scope, "ranges", timeline->name_count - case_count, INT_MAX / 2);
    timeline->names = room_for(scope, timeline->names, &timeline->name_count,
                               cases.count + ranges.count, sizeof *timeline->names);
    tp_json_scope item;
    for (int i = 0; i < timeline->name_count; i++) {
        tp_span_name *name = &timeline->names[i];
        if (!tp_json_list_next(i < cases.count ? &cases : &ranges, &item))
            return;
        TP_JSON_TEXT(&item, "name", name->text);
        if (i < cases.count)
            map_index(&item, "run", &name->run, run_count);
        else
            name->run = -1;
        map_tally(&item, &name->tally);
        tp_json_record_end(&item);
    }
}

static void map_threads(const tp_json_scope *scope, tp_timeline *timeline)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(scope, "threads", timeline->thread_count, INT_MAX);
    timeline->threads = room_for(scope, timeline->threads, &timeline->thread_count, list.count,
                                 sizeof *timeline->threads);
    for (int i = 0; i < timeline->thread_count && tp_json_list_next(&list, &item); i++) {
        tp_thread *thread = &timeline->threads[i];
        map_amount(&item, "pid", &thread->pid, UINT32_MAX);
        map_amount(&item, "tid", &thread->tid, UINT32_MAX);
        TP_JSON_TEXT(&item, "name", thread->name);
        if (!scope->pass->reading && thread->role != TP_THREAD_STREAM)
            continue;
        if (TP_JSON_TEXT(&item, "process", thread->process))
            thread->role = TP_THREAD_STREAM;
        thread->device = scope->pass->reading ? -1 : thread->device;
        tp_json_int(TP_JSON_UNLESS(&item, thread->device >= 0, "the capture does not say"),
                    "device", &thread->device);
    }
}

static void map_lane(const tp_json_scope *scope, const tp_timeline *timeline, tp_lane *lane)
{
    static const char *const kinds[TP_LANE_KIND_COUNT] = {
        [TP_LANE_RANGES] = "ranges", [TP_LANE_CALLS] = "calls"};
    const bool reading = scope->pass->reading;
    int kind = (int)lane->kind;
    tp_span total = reading ? (tp_span){0} : tp_lane_total(lane);
    map_index(scope, "thread", &lane->core, timeline->thread_count);
    tp_json_require(scope, "kind", tp_json_name(scope, "kind", &kind, kinds, TP_LANE_KIND_COUNT));
    TP_JSON_TEXT(scope, "name", lane->name);
    tp_json_int64(scope, "spans", &total.count);
    tp_json_int64(scope, "busy_ns", &total.busy_ns);
    tp_json_int64(scope, "start_ns", &total.start_ns);
    tp_json_int64(scope, "end_ns", &total.end_ns);
    tp_json_int(scope, "first_name", &total.name);
    tp_json_bool(scope, "first_unfinished", &total.unfinished);
    lane->kind = (tp_lane_kind)kind;
    /* A launch's task and step are not kept. */
    if (scope->pass->status == TP_OK && timeline->threads[lane->core].role == TP_THREAD_STREAM)
        total.block = total.tile = -1;
    if (reading && (lane->spans = tp_json_allocate(scope, 1, sizeof total)))
        lane->spans[lane->span_count++] = total;
    if (reading && !(tp_span_is_sound(&total) && tp_span_has_its_name(timeline, lane, &total)))
        tp_json_refuse(scope, "spans", "and the values beside it do not fit together");
}

static void map_lanes(const tp_json_scope *scope, tp_timeline *timeline)
{
    tp_json_scope item;
    tp_json_list list = tp_json_list_open(scope, "lanes", timeline->lane_count, INT_MAX);
    timeline->lanes = room_for(scope, timeline->lanes, &timeline->lane_count, list.count,
                               sizeof *timeline->lanes);
    for (int i = 0; i < timeline->lane_count && tp_json_list_next(&list, &item); i++)
        map_lane(&item, timeline, &timeline->lanes[i]);
}

static void map_device(const tp_json_scope *scope, tp_device *device)
{
    if (scope->pass->reading)
        device->id = -1;
    tp_json_int64(TP_JSON_UNLESS(scope, device->id >= 0, "the capture does not say"), "id",
                  &device->id);
    for (tp_work work = 0; work < TP_WORK_COUNT; work++) {
        const tp_json_scope part = tp_json_object(scope, tp_work_names[work]);
        map_tally(&part, &device->work[work]);
    }
    const tp_json_scope times =
        tp_json_unless(scope, device->elapsed_ns > 0, "it takes a table with start times");
    map_amount(&times, "elapsed_ns", &device->elapsed_ns, INT64_MAX);
    map_amount(&times, "idle_ns", &device->idle_ns, INT64_MAX);
    map_amount(&times, "exposed_communication_ns", &device->exposed_ns, INT64_MAX);
    tp_json_record_end(scope);
}

static void map_capture(const tp_json_scope *scope, tp_application *application)
{
    if (!scope->pass->reading && !tp_application_was_read(application))
        return;
    tp_json_scope item;
    tp_json_int64(scope, "origin_ns", &application->origin_ns);
    if (llabs(application->origin_ns / 2) > INT64_C(1) << 61)
        tp_json_refuse(scope, "origin_ns", "is out of range");
    tp_json_list list = tp_json_list_open(scope, "devices", application->device_count, INT_MAX);
    application->devices = room_for(scope, application->devices, &application->device_count,
                                    list.count, sizeof *application->devices);
    for (int i = 0; i < application->device_count && tp_json_list_next(&list, &item); i++)
        map_device(&item, &application->devices[i]);
}

static void map_program(const tp_json_scope *scope, tp_application *application)
{
    int source = (int)application->source;
    TP_JSON_TEXT(scope, "command", application->command);
    tp_json_require(scope, "source",
                    tp_json_name(scope, "source", &source, tp_source_names, TP_SOURCE_COUNT));
    application->source = (tp_source)source;
    const tp_json_scope ending = tp_json_unless(scope, !tp_application_was_read(application),
                                                "a capture does not say how its program ended");
    tp_json_int(&ending, "exit_status", &application->exit_status);
    tp_json_int(
        TP_JSON_UNLESS(&ending, ending.why_null || application->signal, "the program exited"),
        "signal", &application->signal);
    const bool untimed = ending.why_null && application->timeline.duration_ns == 0;
    map_amount(TP_JSON_UNLESS(scope, !untimed, "the capture has no start times"), "duration_ns",
               &application->timeline.duration_ns, INT64_C(1) << 53);
    tp_json_bool(scope, "replays_in_full", &application->replays_in_full);
    const tp_json_scope left_out = tp_json_object(scope, "left_out");
    for (tp_left_out cause = 0; cause < TP_LEFT_COUNT; cause++)
        map_amount(&left_out, tp_left_out_causes[cause].key, &application->left_out[cause],
                   INT64_MAX);
}

void tp_json_map_application(const tp_json_scope *root, tp_profile *profile)
{
    if (!root->pass->reading && !profile->application)
        return;
    const tp_json_scope scope = tp_json_record(root, "application");
    if (root->pass->reading && scope.object)
        profile->application = tp_json_allocate(root, 1, sizeof *profile->application);
    if (!profile->application)
        return;
    tp_timeline *timeline = &profile->application->timeline;
    map_program(&scope, profile->application);
    map_capture(&scope, profile->application);
    put_operators(&scope, profile);
    map_names(&scope, timeline, profile->run_count);
    /* A trace's tracks are in the trace; only their totals by name are kept here. */
    tp_timeline *tracks = timeline->trace ? &(tp_timeline){0} : timeline;
    map_threads(&scope, tracks);
    map_lanes(&scope, tracks);
    tp_json_record_end(&scope);
}
