/* A table's launches as a timeline. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/msprof/cases.h"

/* Communication has no stream, and overlaps; so do tasks whose times a spreadsheet has rounded. */
enum { MOST_LANES_A_STREAM = 256 };

#define LONGEST_NS (INT64_C(1) << 53)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int64_t end_of(const tp_launch_row *launch)
{
    return launch->start_ns + tp_max(0, launch->duration_ns);
}

static int by_device_then_time(const void *left, const void *right)
{
    const tp_launch_row *a = left, *b = right;
    if (a->device != b->device)
        return COMPARE(a->device, b->device);
    return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
                                      : COMPARE(end_of(a), end_of(b));
}

/* As unsigned numbers, so that those without a stream come last. */
static int by_stream_then_time(const void *left, const void *right)
{
    const tp_launch_row *a = left, *b = right;
    if (a->device == b->device && a->stream != b->stream)
        return COMPARE((uint32_t)a->stream, (uint32_t)b->stream);
    return by_device_then_time(a, b);
}

/* The length of the union of intervals that come in order of start. */
typedef struct {
    int64_t covered_ns, end_ns;
} cover;

static void add_to(cover *c, const tp_launch_row *launch)
{
    c->covered_ns += tp_max(0, end_of(launch) - tp_max(c->end_ns, launch->start_ns));
    c->end_ns = tp_max(c->end_ns, end_of(launch));
}

static const tp_launch_row *measure_device(const tp_launch_row *first, const tp_launch_row *end,
                                           tp_device *device)
{
    cover all = {0}, working = {0}, computing = {0};
    const tp_launch_row *launch = first;
    for (; launch < end && launch->device == device->id; launch++) {
        add_to(&all, launch);
        if (launch->work != TP_WORK_WAIT)
            add_to(&working, launch);
        if (launch->work == TP_WORK_COMPUTE)
            add_to(&computing, launch);
    }
    device->elapsed_ns = all.end_ns - first->start_ns;
    device->idle_ns = device->elapsed_ns - working.covered_ns;
    device->exposed_ns = working.covered_ns - computing.covered_ns;
    return launch;
}

static void name_thread(tp_thread *thread, const tp_launch_row *launch)
{
    *thread = (tp_thread){.pid = tp_max(0, launch->device),
                          .tid = launch->stream < 0 ? TP_NO_STREAM : launch->stream,
                          .role = TP_THREAD_STREAM,
                          .device = launch->device};
    if (launch->stream >= 0)
        TP_TEXT_SET(thread->name, "Stream %" PRId32, launch->stream);
    else
        TP_TEXT_SET(thread->name, "No stream");
    if (launch->device >= 0)
        TP_TEXT_SET(thread->process, "Device %" PRId32, launch->device);
    else
        TP_TEXT_SET(thread->process, "Device");
}

/* The first lane that is free at the launch's start; MOST_LANES_A_STREAM if none is. */
static int take_lane(int64_t *ends_ns, const tp_launch_row *launch)
{
    int lane = 0;
    while (lane < MOST_LANES_A_STREAM && ends_ns[lane] > launch->start_ns)
        lane++;
    ends_ns[lane] = end_of(launch);
    return lane;
}

static tp_status add_stream(const tp_launch_row *launches, int64_t count,
                            tp_application *application)
{
    tp_timeline *timeline = &application->timeline;
    int64_t ends_ns[MOST_LANES_A_STREAM + 1] = {0}, counts[MOST_LANES_A_STREAM + 1] = {0};
    int lane_count = 0;
    for (int64_t i = 0; i < count; i++)
        lane_count += counts[take_lane(ends_ns, &launches[i])]++ == 0;
    if (lane_count > MOST_LANES_A_STREAM)
        return TP_ERR_LIMIT;
    tp_lane *lanes =
        reallocarray(timeline->lanes, (size_t)timeline->lane_count + lane_count, sizeof *lanes);
    if (!lanes)
        return TP_ERR_MEMORY;
    timeline->lanes = lanes;
    lanes += timeline->lane_count;
    for (int i = 0; i < lane_count; i++, timeline->lane_count++) {
        lanes[i] = (tp_lane){.kind = TP_LANE_CALLS,
                             .core = timeline->thread_count,
                             .name = "Launches",
                             .spans = calloc((size_t)counts[i], sizeof(tp_span))};
        ends_ns[i] = 0;
        if (!lanes[i].spans)
            return TP_ERR_MEMORY;
    }
    cover busy = {0};
    for (const tp_launch_row *launch = launches; launch < launches + count; launch++) {
        tp_lane *lane = &lanes[take_lane(ends_ns, launch)];
        const bool waits = launch->work == TP_WORK_WAIT;
        lane->spans[lane->span_count++] =
            (tp_span){.start_ns = launch->start_ns - application->origin_ns,
                      .end_ns = end_of(launch) - application->origin_ns,
                      .busy_ns = waits ? 0 : end_of(launch) - launch->start_ns,
                      .count = 1,
                      .block = launch->task_id,
                      .tile = launch->step,
                      .name = launch->run,
                      .unfinished = launch->duration_ns < 0};
        if (!waits)
            add_to(&busy, launch);
    }
    tp_thread *thread = &timeline->threads[timeline->thread_count++];
    name_thread(thread, launches);
    thread->busy_ns = busy.covered_ns;
    return TP_OK;
}

static int64_t stream_end(const tp_cases *cases, int64_t first)
{
    const tp_launch_row *launches = cases->launches;
    int64_t end = first;
    while (end < cases->launch_count && launches[end].device == launches[first].device &&
           launches[end].stream == launches[first].stream)
        end++;
    return end;
}

static tp_status add_streams(tp_cases *cases, tp_application *application)
{
    qsort(cases->launches, (size_t)cases->launch_count, sizeof *cases->launches,
          by_stream_then_time);
    size_t streams = 0;
    for (int64_t i = 0; i < cases->launch_count; i = stream_end(cases, i))
        streams++;
    application->timeline.threads = calloc(streams + 1, sizeof(tp_thread));
    if (!application->timeline.threads)
        return TP_ERR_MEMORY;
    for (int64_t i = 0, end; i < cases->launch_count; i = end) {
        end = stream_end(cases, i);
        TP_TRY(add_stream(cases->launches + i, end - i, application));
    }
    return TP_OK;
}

static void drop_lanes(tp_timeline *timeline)
{
    const tp_timeline names = {.names = timeline->names, .name_count = timeline->name_count};
    timeline->names = NULL;
    tp_timeline_free(timeline);
    *timeline = names;
}

tp_status tp_cases_lay_out(tp_cases *cases, tp_application *application, tp_error *err)
{
    if (cases->launch_count == 0)
        return TP_OK;
    const tp_launch_row *launch = cases->launches, *end = launch + cases->launch_count;
    int64_t first_ns = INT64_MAX, last_ns = 0;
    for (const tp_launch_row *l = launch; l < end; l++) {
        first_ns = tp_min(first_ns, l->start_ns);
        last_ns = tp_max(last_ns, end_of(l));
    }
    application->origin_ns = first_ns;
    application->timeline.duration_ns = last_ns - first_ns;
    const tp_status status =
        last_ns - first_ns > LONGEST_NS ? TP_ERR_LIMIT : add_streams(cases, application);
    if (status == TP_ERR_MEMORY)
        return tp_fail(err, status, "out of memory for the timeline: narrow it with --time-range");
    if (status == TP_ERR_LIMIT) {
        tp_open_warn(cases->options,
                     "the start times cannot be right, since they lie months apart or put over %d "
                     "tasks on a stream at once; so there are totals, but no timeline",
                     MOST_LANES_A_STREAM);
        drop_lanes(&application->timeline);
        return TP_OK;
    }
    qsort(cases->launches, (size_t)cases->launch_count, sizeof *launch, by_device_then_time);
    for (int i = 0; i < application->device_count; i++)
        launch = measure_device(launch, end, &application->devices[i]);
    return TP_OK;
}
