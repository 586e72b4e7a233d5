#include "reports/open.h"

#include <stdarg.h>
#include <stdlib.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "reports/msprof/tables.h"
#include "reports/msprof/trace.h"

void tp_open_warn(const tp_open_options *options, const char *format, ...)
{
    char text[768];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (options->warn)
        options->warn(options->context, text);
}

static tp_status out_of_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory for the trace: narrow it with --time-range");
}

static tp_status open_ours(const char *path, const tp_open_options *options, tp_opened *opened,
                           tp_error *err)
{
    TP_TRY(tp_profile_load(path, &opened->profile, &opened->path, err));
    if (tp_selection_is_all(&options->selection))
        return TP_OK;
    tp_profile_free(&opened->profile);
    return tp_fail(err, TP_ERR_INPUT,
                   "--device, --step and --time-range select from msprof's output or a trace, and "
                   "'%.200s' is a profile of tileprof's: leave them out",
                   opened->path.text);
}

/* The simulator's tables give one run with no duration, which its trace then supplies. */
static bool awaits_its_runs(const tp_profile *profile)
{
    return profile->run_count == 0 || (!profile->application && !profile->runs[0].duration.samples);
}

static tp_status open_capture(const tp_capture *capture, const tp_open_options *options,
                              tp_opened *opened, tp_error *err)
{
    tp_profile *profile = &opened->profile;
    opened->path = capture->path;
    TP_TRY(tp_tables_read(capture, options, profile, err));
    if (capture->traces.count > 0)
        TP_TEXT_SET(opened->trace.text, "%s", capture->traces.paths[0]);
    opened->needs_trace = capture->traces.count > 0 && awaits_its_runs(profile);
    if (!opened->needs_trace || profile->application)
        return TP_OK;
    if (!(profile->application = calloc(1, sizeof *profile->application)))
        return out_of_memory(err);
    profile->application->source = TP_IMPORTED;
    TP_TEXT_SET(profile->application->command, "%s", capture->path.text);
    return TP_OK;
}

tp_status tp_open_tables(const char *path, const tp_open_options *options, tp_opened *opened,
                         tp_error *err)
{
    *opened = (tp_opened){0};
    tp_capture capture;
    bool found = false;
    if (path && !tp_folder_holds_profiles(path))
        TP_TRY(tp_capture_find(path, options, &capture, &found, err));
    if (!found)
        return open_ours(path, options, opened, err);
    const tp_status status = open_capture(&capture, options, opened, err);
    tp_capture_free(&capture);
    if (status != TP_OK)
        tp_profile_free(&opened->profile);
    return status;
}

/* The same files as when it was opened, without the warnings that were given then. */
static tp_status find_again(const tp_opened *opened, tp_capture *capture, tp_error *err)
{
    bool found;
    TP_TRY(tp_capture_find(opened->path.text, &(tp_open_options){0}, capture, &found, err));
    return found ? TP_OK : tp_fail(err, TP_ERR_IO, "'%.300s' has gone", opened->path.text);
}

/* Beside tables, the trace is cut to the launches that they selected, so that the two agree. */
static tp_trace_options trace_options(const tp_opened *opened, const tp_open_options *options)
{
    const tp_selection *selection = &options->selection;
    const tp_application *application = opened->profile.application;
    tp_trace_options trace = {.has_device = selection->by_device,
                              .device = (int)selection->device,
                              .progress = options->progress,
                              .context = options->context};
    if (application && application->timeline.lane_count > 0) {
        trace.has_range = selection->by_step || selection->by_time;
        trace.from_ns = application->origin_ns;
        trace.to_ns = application->origin_ns + tp_max(1, application->timeline.duration_ns);
        return trace;
    }
    trace.has_step = selection->by_step;
    trace.step = selection->step;
    trace.has_range = selection->by_time;
    trace.range_is_relative = !tp_selection_has_dates(selection);
    trace.from_ns = selection->from_ns;
    trace.to_ns = selection->to_ns;
    return trace;
}

static tp_status link_launches(const tp_application *application, tp_timeline *trace, tp_error *err)
{
    const tp_timeline *timeline = &application->timeline;
    tp_trace_launch *launches =
        calloc((size_t)tp_timeline_call_count(timeline) + 1, sizeof *launches);
    if (!launches)
        return out_of_memory(err);
    int64_t count = 0;
    for (int i = 0; i < timeline->lane_count; i++)
        for (int64_t s = 0; s < timeline->lanes[i].span_count; s++) {
            const tp_span *span = &timeline->lanes[i].spans[s];
            launches[count++] =
                (tp_trace_launch){.start_ns = application->origin_ns + span->start_ns,
                                  .duration_ns = span->end_ns - span->start_ns,
                                  .run = timeline->names[span->name].run};
        }
    const tp_status status = tp_trace_link(trace, launches, count, err);
    free(launches);
    return status;
}

tp_status tp_open_trace(const tp_opened *opened, const tp_open_options *options,
                        tp_timeline *timeline, tp_error *err)
{
    tp_capture capture;
    *timeline = (tp_timeline){0};
    TP_TRY(find_again(opened, &capture, err));
    const tp_trace_options selected = trace_options(opened, options);
    tp_status status = capture.traces.count == 0
                           ? tp_fail(err, TP_ERR_IO, "'%.300s' has gone", opened->trace.text)
                           : tp_trace_load((const char *const *)capture.traces.paths,
                                           capture.traces.count, &selected, timeline, err);
    tp_capture_free(&capture);
    TP_TRY(status);
    if (timeline->trace->warning[0])
        tp_open_warn(options, "%s", timeline->trace->warning);
    if (!opened->needs_trace && opened->profile.application)
        status = link_launches(opened->profile.application, timeline, err);
    if (status != TP_OK)
        tp_timeline_free(timeline);
    return status;
}

static tp_device *device_with_id(tp_application *application, int id)
{
    int at = 0;
    while (at < application->device_count && application->devices[at].id != id)
        at++;
    application->device_count += at == application->device_count;
    application->devices[at].id = id;
    return &application->devices[at];
}

static tp_status total_devices(const tp_profile *profile, tp_error *err)
{
    tp_application *application = profile->application;
    const tp_timeline *timeline = &application->timeline;
    application->devices = calloc((size_t)timeline->thread_count + 1, sizeof(tp_device));
    if (!application->devices)
        return out_of_memory(err);
    for (int i = 0; i < timeline->lane_count; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        tp_device *device = NULL;
        for (int64_t s = 0; lane->kind == TP_LANE_CALLS && s < lane->span_count; s++) {
            const int run = timeline->names[lane->spans[s].name].run;
            const tp_tally tally = tp_tally_of(&lane->spans[s]);
            if (run < 0)
                continue;
            device =
                device ? device : device_with_id(application, timeline->threads[lane->core].device);
            tp_tally_add(&device->work[profile->runs[run].task.work], &tally);
        }
    }
    return TP_OK;
}

/* A simulation has no launch to pay for, so the cores' idling is not judged as a device's is. */
static tp_status judge_simulated(tp_run *run, tp_error *err)
{
    const tp_figure core_busy = run->core_busy;
    if (run->bound == TP_BOUND_IMBALANCE || run->advice)
        return TP_OK;
    run->core_busy.known = false;
    const tp_status status = tp_imported_judge(run, 0, err);
    run->core_busy = core_busy;
    return status;
}

static tp_status take_runs_from_trace(tp_profile *profile, tp_error *err)
{
    tp_application *application = profile->application;
    tp_metrics instructions = {0};
    for (; profile->run_count > 0; profile->run_count--) {
        instructions = profile->runs[0].metrics;
        profile->runs[0].metrics = (tp_metrics){0};
        tp_run_free(&profile->runs[0]);
    }
    application->source = (tp_source)application->timeline.trace->source;
    application->origin_ns = application->timeline.trace->origin_ns;
    const tp_status status = tp_trace_add_runs(&application->timeline, profile, err);
    if (status != TP_OK || profile->run_count == 0 || !application->timeline.trace->simulated) {
        tp_metrics_free(&instructions);
        return status == TP_OK ? total_devices(profile, err) : status;
    }
    profile->runs[0].metrics = instructions;
    return judge_simulated(&profile->runs[0], err);
}

tp_status tp_open_adopt_trace(tp_opened *opened, tp_timeline *timeline, tp_error *err)
{
    tp_profile *profile = &opened->profile;
    const bool alone = opened->needs_trace;
    tp_timeline *place = alone ? &profile->application->timeline : &profile->trace;
    tp_timeline_free(place);
    *place = *timeline;
    *timeline = (tp_timeline){0};
    opened->trace.text[0] = '\0';
    opened->needs_trace = false;
    return alone ? take_runs_from_trace(profile, err) : TP_OK;
}

tp_status tp_open(const char *path, const tp_open_options *options, bool with_trace,
                  tp_opened *opened, tp_error *err)
{
    TP_TRY(tp_open_tables(path, options, opened, err));
    const bool needed = opened->needs_trace;
    if (!opened->trace.text[0] || !(needed || with_trace))
        return TP_OK;
    tp_timeline timeline;
    tp_error fault;
    tp_status status = tp_open_trace(opened, options, &timeline, &fault);
    if (status == TP_OK)
        status = tp_open_adopt_trace(opened, &timeline, &fault);
    if (status == TP_OK)
        return TP_OK;
    if (!needed) {
        tp_open_warn(options, "the timeline has only the tables' launches: %s", fault.message);
        opened->trace.text[0] = '\0';
        return TP_OK;
    }
    tp_profile_free(&opened->profile);
    return tp_fail(err, status, "%s", fault.message);
}

static bool lists(const tp_file_list *list, const char *file)
{
    for (int i = 0; i < list->count; i++)
        if (tp_path_same(list->paths[i], file))
            return true;
    return false;
}

bool tp_opened_is_kept_in(const tp_opened *opened, const char *file)
{
    tp_capture capture;
    if (!tp_path_is_file(file))
        return false;
    if (tp_profile_is_kept_in(&opened->path, file))
        return true;
    if (tp_folder_holds_profiles(opened->path.text) || find_again(opened, &capture, NULL) != TP_OK)
        return false;
    bool kept = lists(&capture.traces, file);
    for (tp_sheet_kind kind = 0; kind < TP_SHEET_KIND_COUNT; kind++)
        kept |= lists(&capture.tables[kind], file);
    tp_capture_free(&capture);
    return kept;
}
