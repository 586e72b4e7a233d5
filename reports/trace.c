/* Chrome's trace format, as Perfetto opens it: a process for each run, a thread for each lane. An
 * application or an imported trace has its own processes and threads, on which spans nest. It is
 * written one event at a time. */
#include "reports/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/derived.h"
#include "reports/json_scope.h"
#include "reports/label.h"
#include "reports/msprof/trace.h"
#include "reports/report.h"
#include "reports/spans.h"

const char *const tp_trace_categories[] = {
    [TP_ACTIVITY_WORK] = "call",       [TP_ACTIVITY_COMMUNICATION] = "communication",
    [TP_ACTIVITY_WAIT] = "wait",       [TP_ACTIVITY_RUNTIME] = "runtime",
    [TP_ACTIVITY_DERIVED] = "derived",
};

const char *const tp_trace_roles[] = {
    [TP_THREAD_HOST] = "host", [TP_THREAD_STREAM] = "stream",   [TP_THREAD_PIPE] = "pipe",
    [TP_THREAD_UNIT] = "unit", [TP_THREAD_DERIVED] = "derived",
};

typedef struct {
    FILE *out;
    const char *separator, *arg_separator;
    int64_t pid;
    int64_t last_id;     /* Processes and threads share their numbers, as in a kernel. */
    const tp_span *span; /* The one whose args are being copied. */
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

static void put_text(trace *t, const char *before, const char *text)
{
    char *quoted = quote(t, text);
    fprintf(t->out, "%s%s", before, quoted ? quoted : "");
    cJSON_free(quoted);
}

static void begin_event(trace *t, char phase, int64_t tid)
{
    fprintf(t->out, "%s{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64, t->separator, phase,
            t->pid, tid);
    t->separator = ",\n";
}

/* `kind` is "process" or "thread"; `more_args` is empty or starts with a comma. */
static void put_track(trace *t, const char *kind, int64_t tid, const char *name,
                      const char *more_args)
{
    begin_event(t, 'M', tid);
    fprintf(t->out, ",\"name\":\"%s_name\"", kind);
    put_text(t, ",\"args\":{\"name\":", name);
    fprintf(t->out, "%s}}", more_args);
    begin_event(t, 'M', tid);
    fprintf(t->out, ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%" PRId64 "}}", kind,
            tid);
}

static tp_label role_args(tp_thread_role role, tp_pipe pipe)
{
    tp_label args = {""};
    if (role != TP_THREAD_HOST)
        TP_TEXT_SET(args.text, ",\"role\":\"%s\"", tp_trace_roles[role]);
    if (role == TP_THREAD_PIPE)
        tp_text_append(args.text, sizeof args.text, ",\"pipe\":\"%s\"", tp_pipe_names[pipe]);
    return args;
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

static void put_stage(trace *t, const tp_lane *lane, const tp_span *span, const char *quoted_name)
{
    begin_slice(t, t->last_id, span);
    fprintf(t->out, ",\"name\":%s,\"cat\":\"%s\",\"args\":{\"block\":%" PRId64 ",\"tile\":%" PRId64,
            quoted_name, lane->in_flight ? "in_flight" : tp_pipe_names[lane->pipe], span->block,
            span->tile);
    if (span->count > 1)
        fprintf(t->out, ",\"merged_spans\":%" PRId64 ",\"%s\":%" PRId64, span->count,
                lane->in_flight ? "in_flight_ns" : "busy_ns", span->busy_ns);
    fputs("}}", t->out);
}

static void put_stages(trace *t, const tp_lane *lane)
{
    tp_label label;
    TP_TEXT_SET(label.text, "Core %d: %s%s", lane->core, lane->name,
                lane->in_flight ? " (not busy)" : "");
    put_track(t, "thread", ++t->last_id, label.text,
              role_args(lane->in_flight ? TP_THREAD_DERIVED : TP_THREAD_PIPE, lane->pipe).text);
    TP_TEXT_SET(label.text, "%s (merged)", lane->name);
    char *single = quote(t, lane->name), *merged = quote(t, label.text);
    for (int64_t i = 0; single && merged && i < lane->span_count; i++)
        put_stage(t, lane, &lane->spans[i], lane->spans[i].count > 1 ? merged : single);
    cJSON_free(single);
    cJSON_free(merged);
}

static void put_run(trace *t, const tp_run *run, bool is_replay)
{
    char name[4 * sizeof(tp_label)];
    TP_TEXT_SET(name, "%s%s (%s; %s)", is_replay ? "Replay on " TP_REPLAY_DATA ": " : "",
                tp_run_label(run).text, tp_source_label(run).text,
                tp_settings_label(&run->config).text);
    t->pid = ++t->last_id;
    put_track(t, "process", t->pid, name, "");
    for (int i = 0; i < run->timeline.lane_count; i++)
        put_stages(t, &run->timeline.lanes[i]);
}

/* Perfetto wants the spans of a thread to nest. Each lane's others go on a thread of their own. */
typedef struct {
    bool *nests; /* For each span. */
    int64_t spare_tid;
} lane_place;

typedef struct {
    int64_t pid, tid;
    int first_lane;
} thread_place;

typedef struct {
    const tp_profile *profile;
    const tp_timeline *timeline;
    bool recorded; /* By a program of the user's: its ids are real, and all its spans nest. */
    char **quoted_names;
    lane_place *lanes;
    thread_place *threads;
} threaded;

static bool is_json_number(const char *text)
{
    static const char digits[] = "0123456789";
    text += *text == '-';
    size_t count = strspn(text, digits);
    if (count == 0 || count > 15 || (count > 1 && *text == '0')) /* Longer ids would be rounded. */
        return false;
    text += count;
    if (*text == '.' && (count = strspn(text + 1, digits)) > 0)
        text += count + 1;
    return !*text;
}

static void put_arg(void *context, const char *key, const char *text)
{
    trace *t = context;
    if (t->span->unfinished && strcmp(key, "unfinished") == 0)
        return;
    put_text(t, t->arg_separator, key);
    if (is_json_number(text))
        fprintf(t->out, ":%s", text);
    else
        put_text(t, ":", text);
    t->arg_separator = ",";
}

static const char *category_of(const threaded *all, const tp_lane *lane, const tp_span_name *name)
{
    if (lane->kind != TP_LANE_CALLS)
        return "range";
    if (all->timeline->trace || name->run < 0)
        return tp_trace_categories[name->activity];
    tp_work work = all->profile->runs[name->run].task.work;
    return tp_trace_categories[work == TP_WORK_COMPUTE ? TP_ACTIVITY_WORK
                               : work == TP_WORK_WAIT  ? TP_ACTIVITY_WAIT
                                                       : TP_ACTIVITY_COMMUNICATION];
}

static tp_status put_named_span(trace *t, const threaded *all, const tp_lane *lane,
                                const tp_span *span, int64_t tid, tp_error *err)
{
    const tp_span_name *name = &all->timeline->names[span->name];
    begin_slice(t, tid, span);
    fprintf(t->out, ",\"name\":%s,\"cat\":\"%s\",\"args\":{", all->quoted_names[span->name],
            category_of(all, lane, name));
    t->span = span;
    t->arg_separator = "";
    if (!all->timeline->trace && name->run >= 0) {
        fprintf(t->out, "\"case\":%d", name->run + 1);
        t->arg_separator = ",";
    }
    TP_TRY(tp_trace_details(all->timeline, span, put_arg, t, err));
    if (span->unfinished)
        fprintf(t->out, "%s\"unfinished\":true", t->arg_separator);
    fputs("}}", t->out);
    return TP_OK;
}

static bool nests(const threaded *all, int lane_index, const tp_span *span)
{
    const tp_lane *lane = &all->timeline->lanes[lane_index];
    if (all->recorded || lane_index == all->threads[lane->core].first_lane)
        return true;
    const tp_lane *above = lane - 1;
    int64_t outer = tp_lane_first_after(above, (double)span->start_ns);
    return !lane->waits && outer < above->span_count && all->lanes[lane_index - 1].nests[outer] &&
           above->spans[outer].start_ns <= span->start_ns &&
           above->spans[outer].end_ns >= span->end_ns;
}

static tp_status put_named_lane(trace *t, const threaded *all, int index, tp_error *err)
{
    const tp_lane *lane = &all->timeline->lanes[index];
    const thread_place *thread = &all->threads[lane->core];
    lane_place *place = &all->lanes[index];
    place->nests = calloc((size_t)lane->span_count + 1, sizeof *place->nests);
    t->out_of_memory |= !place->nests;
    for (int64_t i = 0; place->nests && i < lane->span_count; i++) {
        place->nests[i] = nests(all, index, &lane->spans[i]);
        if (!place->nests[i] && !place->spare_tid) {
            tp_label name, args;
            TP_TEXT_SET(name.text, "%s%s (%d)", all->timeline->threads[lane->core].name,
                        lane->waits ? " waits" : "", index - thread->first_lane + 1);
            TP_TEXT_SET(args.text, ",\"part_of\":%" PRId64, thread->tid);
            put_track(t, "thread", place->spare_tid = ++t->last_id, name.text, args.text);
        }
        TP_TRY(put_named_span(t, all, lane, &lane->spans[i],
                              place->nests[i] ? thread->tid : place->spare_tid, err));
    }
    return TP_OK;
}

/* Imported ids are numbered afresh, since Perfetto's have 32 bits. */
static void put_process(trace *t, const threaded *all, const tp_thread *thread)
{
    const tp_application *application = all->profile->application;
    const tp_trace *imported = all->timeline->trace;
    char title[sizeof application->command + 32];
    const char *source = tp_source_names[imported ? imported->source : (int)application->source];
    if (imported && strstr(thread->process, source))
        TP_TEXT_SET(title, "%s", thread->process);
    else
        TP_TEXT_SET(title, "%s (%s)", thread->process[0] ? thread->process : application->command,
                    source);
    t->pid = all->recorded ? thread->pid : ++t->last_id;
    put_track(t, "process", t->pid, title, "");
    if (all->recorded || thread->device < 0)
        return;
    begin_event(t, 'M', t->pid);
    fprintf(t->out, ",\"name\":\"process_labels\",\"args\":{\"labels\":\"NPU %d\"}}",
            thread->device);
}

static void put_thread(trace *t, const threaded *all, int first_lane)
{
    const tp_lane *lane = &all->timeline->lanes[first_lane];
    const tp_thread *thread = &all->timeline->threads[lane->core];
    if (first_lane == 0 || thread->pid != all->timeline->threads[lane[-1].core].pid)
        put_process(t, all, thread);
    int64_t tid = all->recorded ? thread->tid : ++t->last_id;
    all->threads[lane->core] = (thread_place){.pid = t->pid, .tid = tid, .first_lane = first_lane};
    t->last_id = tp_max(t->last_id, tp_max(t->pid, tid));
    tp_thread_role role = all->timeline->trace ? thread->role
                          : all->recorded      ? TP_THREAD_HOST
                                               : TP_THREAD_STREAM;
    put_track(t, "thread", tid, thread->name, role_args(role, lane->pipe).text);
}

/* An arrow binds to a slice on its own tid: the one that starts then, or else the innermost. */
static int64_t tid_at(const threaded *all, int thread, int64_t ns)
{
    const tp_timeline *timeline = all->timeline;
    int64_t tid = all->threads[thread].tid;
    for (int i = all->threads[thread].first_lane;
         i < timeline->lane_count && timeline->lanes[i].core == thread; i++) {
        const tp_lane *lane = &timeline->lanes[i];
        for (int64_t s = tp_lane_first_after(lane, (double)ns - 0.5);
             s < lane->span_count && lane->spans[s].start_ns <= ns; s++) {
            const lane_place *place = &all->lanes[i];
            tid =
                !place->spare_tid || place->nests[s] ? all->threads[thread].tid : place->spare_tid;
            if (lane->spans[s].start_ns == ns)
                return tid;
        }
    }
    return tid;
}

static void put_flow_end(trace *t, const threaded *all, int64_t index, bool is_start)
{
    const tp_trace *imported = all->timeline->trace;
    const tp_flow *flow = &imported->flows[index];
    int thread = is_start ? flow->from_thread : flow->to_thread;
    int64_t ns = is_start ? flow->from_ns : flow->to_ns;
    t->pid = all->threads[thread].pid;
    begin_event(t, is_start ? 's' : 'f', tid_at(all, thread, ns));
    put_time(t, "ts", ns);
    put_text(t, ",\"name\":\"flow\",\"cat\":", imported->categories[flow->category]);
    fprintf(t->out, ",\"id\":%" PRId64 "%s}", index + 1, is_start ? "" : ",\"bp\":\"e\"");
}

static void put_series(trace *t, const threaded *all, const tp_series *series)
{
    const tp_timeline *timeline = all->timeline;
    int thread = 0;
    while (thread < timeline->thread_count && timeline->threads[thread].pid != series->pid)
        thread++;
    if (thread < timeline->thread_count) {
        t->pid = all->threads[thread].pid;
    } else if (series == timeline->trace->series || series[-1].pid != series->pid) {
        t->pid = ++t->last_id;
        put_track(t, "process", t->pid, series->process, "");
    }
    for (int64_t i = 0; i < series->point_count; i++) {
        begin_event(t, 'C', t->pid);
        put_time(t, "ts", series->points[i].ns);
        put_text(t, ",\"name\":", series->name);
        fprintf(t->out, ",\"args\":{\"value\":%s}}", tp_real_label(series->points[i].value).text);
    }
}

static tp_status put_threads(trace *t, const threaded *all, tp_error *err)
{
    const tp_timeline *timeline = all->timeline;
    for (int i = 0; i < timeline->name_count; i++)
        all->quoted_names[i] = quote(t, timeline->names[i].text);
    for (int i = 0; i < timeline->lane_count && !t->out_of_memory; i++) {
        if (i == 0 || timeline->lanes[i].core != timeline->lanes[i - 1].core)
            put_thread(t, all, i);
        TP_TRY(put_named_lane(t, all, i, err));
    }
    if (!timeline->trace || t->out_of_memory)
        return TP_OK;
    for (int64_t i = 0; i < timeline->trace->flow_count; i++) {
        put_flow_end(t, all, i, true);
        put_flow_end(t, all, i, false);
    }
    for (int i = 0; i < timeline->trace->series_count; i++)
        put_series(t, all, &timeline->trace->series[i]);
    return TP_OK;
}

static tp_status put_whole(trace *t, const tp_profile *profile, const tp_timeline *timeline,
                           tp_error *err)
{
    const threaded all = {
        .profile = profile,
        .timeline = timeline,
        .recorded = !timeline->trace && profile->application->source != TP_IMPORTED,
        .quoted_names = calloc((size_t)timeline->name_count + 1, sizeof *all.quoted_names),
        .lanes = calloc((size_t)timeline->lane_count + 1, sizeof *all.lanes),
        .threads = calloc((size_t)timeline->thread_count + 1, sizeof *all.threads),
    };
    t->out_of_memory |= !all.quoted_names || !all.lanes || !all.threads;
    tp_status status = t->out_of_memory ? TP_OK : put_threads(t, &all, err);
    for (int i = 0; all.quoted_names && i < timeline->name_count; i++)
        cJSON_free(all.quoted_names[i]);
    for (int i = 0; all.lanes && i < timeline->lane_count; i++)
        free(all.lanes[i].nests);
    free(all.quoted_names);
    free(all.lanes);
    free(all.threads);
    return status;
}

static tp_status write_trace(FILE *out, const tp_report *report, tp_error *err)
{
    const tp_profile *profile = report->profile;
    const tp_timeline *whole = tp_profile_timeline(profile);
    const tp_trace *imported = whole ? whole->trace : NULL;
    if (whole && !imported && tp_timeline_lacks_spans(whole))
        return tp_fail(err, TP_ERR_INPUT, TP_NO_LAUNCHES);
    int source = imported                 ? imported->source
                 : profile->application   ? (int)profile->application->source
                 : profile->run_count > 0 ? (int)profile->runs[0].source
                                          : TP_MEASURED;
    char opening[256];
    TP_TEXT_SET(opening,
                "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"tileprof\":%d,\"source\":\"%s\"%s},"
                "\"traceEvents\":[\n",
                TP_TRACE_VERSION, tp_source_names[source],
                imported && imported->simulated ? ",\"simulated\":true" : "");
    trace t = {.out = out, .separator = opening};
    if (whole)
        TP_TRY(put_whole(&t, profile, whole, err));
    for (int64_t i = 0; i < profile->run_count; i++)
        if (profile->runs[i].timeline.lane_count > 0)
            put_run(&t, &profile->runs[i], profile->application);
    if (t.out_of_memory)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing the trace");
    if (t.separator == opening)
        return tp_fail(
            err, TP_ERR_INPUT,
            source == TP_IMPORTED
                ? "this has no timeline to trace: name the capture's folder, its "
                  "op_summary or its trace"
                : "this profile has no timeline to trace: `tileprof profile` records one");
    fputs("\n]}\n", out);
    return TP_OK;
}

const tp_format tp_trace_format = {.name = "trace", .ending = "trace.json", .write = write_trace};
