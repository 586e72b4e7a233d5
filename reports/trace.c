/* Chrome's trace format, as Perfetto opens it: a process for each run, a thread for each lane. An
 * application has its own processes and threads, on which calls nest in ranges. It is written one
 * event at a time. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/json_scope.h"
#include "reports/label.h"
#include "reports/report.h"
#include "reports/spans.h"

typedef struct {
    FILE *out;
    const char *separator;
    int64_t pid, tid; /* Threads are numbered across runs, as a kernel would number them. */
    bool out_of_memory;
} trace;

/* The caller frees it with cJSON_free. */
static char *quote(trace *t, const char *text)
{
    cJSON *string = tp_json_create_text(text);
    char *quoted = cJSON_PrintUnformatted(string);
    cJSON_Delete(string);
    t->out_of_memory |= !quoted;
    return quoted;
}

static void begin_event(trace *t, char phase, int64_t tid)
{
    fprintf(t->out, "%s{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64, t->separator, phase,
            t->pid, tid);
    t->separator = ",\n";
}

/* `kind` is "process" or "thread". */
static void put_track(trace *t, const char *kind, int64_t tid, const char *name)
{
    char *quoted = quote(t, name);
    if (!quoted)
        return;
    begin_event(t, 'M', tid);
    fprintf(t->out, ",\"name\":\"%s_name\",\"args\":{\"name\":%s}}", kind, quoted);
    begin_event(t, 'M', tid);
    fprintf(t->out, ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%" PRId64 "}}", kind,
            tid);
    cJSON_free(quoted);
}

/* Microseconds, from whole nanoseconds: no rounding can make neighbours overlap. */
static void put_time(const trace *t, const char *key, int64_t ns)
{
    fprintf(t->out, ",\"%s\":%s%lld.%03lld", key, ns < 0 ? "-" : "", llabs(ns / 1000),
            llabs(ns % 1000));
}

static void begin_slice(trace *t, int64_t tid, const tp_span *span)
{
    begin_event(t, 'X', tid);
    put_time(t, "ts", span->start_ns);
    put_time(t, "dur", span->end_ns - span->start_ns);
}

static void put_span(trace *t, const tp_lane *lane, const tp_span *span, const char *quoted_name)
{
    begin_slice(t, t->tid, span);
    fprintf(t->out, ",\"name\":%s,\"cat\":\"%s\",\"args\":{\"block\":%" PRId64 ",\"tile\":%" PRId64,
            quoted_name, lane->in_flight ? "in_flight" : tp_pipe_names[lane->pipe], span->block,
            span->tile);
    if (span->count > 1)
        fprintf(t->out, ",\"merged_spans\":%" PRId64 ",\"%s\":%" PRId64, span->count,
                lane->in_flight ? "in_flight_ns" : "busy_ns", span->busy_ns);
    fputs("}}", t->out);
}

static void put_lane(trace *t, const tp_lane *lane)
{
    tp_label label;
    TP_TEXT_SET(label.text, "Core %d: %s%s", lane->core, lane->name,
                lane->in_flight ? " (not busy)" : "");
    put_track(t, "thread", ++t->tid, label.text);
    TP_TEXT_SET(label.text, "%s (merged)", lane->name);
    char *single = quote(t, lane->name), *merged = quote(t, label.text);
    for (int64_t i = 0; single && merged && i < lane->span_count; i++)
        put_span(t, lane, &lane->spans[i], lane->spans[i].count > 1 ? merged : single);
    cJSON_free(single);
    cJSON_free(merged);
}

static void put_named_lane(trace *t, const tp_timeline *timeline, const tp_lane *lane,
                           char *const *quoted_names)
{
    for (const tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++) {
        begin_slice(t, timeline->threads[lane->core].tid, span);
        fprintf(t->out, ",\"name\":%s,\"cat\":\"%s\",\"args\":{", quoted_names[span->name],
                lane->kind == TP_LANE_CALLS ? "call" : "range");
        if (lane->kind == TP_LANE_CALLS)
            fprintf(t->out, "\"case\":%d%s", timeline->names[span->name].run + 1,
                    span->unfinished ? "," : "");
        fputs(span->unfinished ? "\"unfinished\":true}}" : "}}", t->out);
    }
}

static void put_application(trace *t, const tp_application *application)
{
    const tp_timeline *timeline = &application->timeline;
    char title[sizeof application->command + 32];
    TP_TEXT_SET(title, "%s (%s)", application->command, tp_source_names[application->source]);
    char **names = calloc((size_t)timeline->name_count + 1, sizeof *names);
    t->out_of_memory |= !names;
    for (int i = 0; names && i < timeline->name_count; i++)
        names[i] = quote(t, timeline->names[i].text);
    for (int i = 0; i < timeline->lane_count && !t->out_of_memory; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        const tp_thread *thread = &timeline->threads[lane->core];
        if (i == 0 || thread->pid != t->pid) {
            t->pid = thread->pid;
            put_track(t, "process", t->pid, title);
        }
        if (i == 0 || lane->core != lane[-1].core)
            put_track(t, "thread", thread->tid, thread->name);
        put_named_lane(t, timeline, lane, names);
        t->tid = tp_max(t->tid, tp_max(thread->pid, thread->tid));
    }
    for (int i = 0; names && i < timeline->name_count; i++)
        cJSON_free(names[i]);
    free(names);
}

static void put_run(trace *t, const tp_run *run, bool is_replay)
{
    char name[4 * sizeof(tp_label)];
    TP_TEXT_SET(name, "%s%s (%s; %s)", is_replay ? "Replay on " TP_REPLAY_DATA ": " : "",
                tp_run_label(run).text, tp_source_label(run).text,
                tp_settings_label(&run->config).text);
    t->pid = ++t->tid;
    put_track(t, "process", t->pid, name);
    for (int i = 0; i < run->timeline.lane_count; i++)
        put_lane(t, &run->timeline.lanes[i]);
}

static tp_status write_trace(FILE *out, const tp_report *report, tp_error *err)
{
    trace t = {.out = out, .separator = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"};
    const tp_application *application = report->profile->application;
    if (application && tp_timeline_lacks_spans(&application->timeline))
        return tp_fail(err, TP_ERR_INPUT, TP_NO_LAUNCHES);
    if (application)
        put_application(&t, application);
    for (int64_t i = 0; i < report->profile->run_count; i++)
        if (report->profile->runs[i].timeline.lane_count > 0)
            put_run(&t, &report->profile->runs[i], application);
    if (t.out_of_memory)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing the trace");
    if (t.separator[0] != ',')
        return tp_fail(err, TP_ERR_INPUT,
                       "this profile has no timeline to trace: `tileprof profile` records one");
    fputs("\n]}\n", out);
    return TP_OK;
}

const tp_format tp_trace_format = {.name = "trace", .ending = "trace.json", .write = write_trace};
