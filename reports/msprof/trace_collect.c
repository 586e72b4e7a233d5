/* Puts each event where it belongs in the draft. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/trace_draft.h"
#include "reports/trace.h"

typedef struct {
    const char *phase, *name, *category, *pid, *tid, *ts, *dur, *id; /* Empty when missing. */
    const cJSON *args;
    int32_t process;
    tp_draft_span span;
} event;

static event event_of(const cJSON *json)
{
    event e = {.phase = "",
               .name = "",
               .category = "",
               .pid = "",
               .tid = "",
               .ts = "",
               .dur = "",
               .id = ""};
    const struct {
        const char *key, **text;
    } fields[] = {{"ph", &e.phase}, {"name", &e.name}, {"cat", &e.category}, {"pid", &e.pid},
                  {"tid", &e.tid},  {"ts", &e.ts},     {"dur", &e.dur},      {"id", &e.id}};
    const cJSON *member;
    cJSON_ArrayForEach (member, json) {
        const char *key = member->string;
        if (member->valuestring) {
            for (int i = 0; i < TP_COUNT(fields); i++)
                if (key[0] == fields[i].key[0] && strcmp(key, fields[i].key) == 0)
                    *fields[i].text = member->valuestring;
        } else if (cJSON_IsObject(member) && strcmp(key, "args") == 0) {
            e.args = member;
        } else if (strcmp(key, "dur") == 0) {
            e.dur = "no number"; /* Unlike a missing one, which marks a span that never ended. */
        } else if (strcmp(key, "id2") == 0 && cJSON_IsString(member->child)) {
            e.id = member->child->valuestring;
        }
    }
    return e;
}

tp_status tp_draft_process_of(tp_draft *draft, const char *pid, int32_t *process, tp_error *err)
{
    TP_TRY(tp_keys_index(&draft->pids, draft->folder, pid, process, err));
    const tp_draft_process fresh = {.sort_index = 0, .device = -1, .folder = draft->folder};
    if (*process == draft->processes.count)
        TP_APPEND(draft->processes, fresh, err);
    return TP_OK;
}

tp_status tp_draft_track_of(tp_draft *draft, int32_t process, const char *tid, int32_t *track,
                            tp_error *err)
{
    TP_TRY(tp_keys_index(&draft->tids, process, tid, track, err));
    if (*track == draft->tracks.count)
        TP_APPEND(draft->tracks,
                  ((tp_draft_track){.process = process, .part_of = *track, .thread = -1}), err);
    return TP_OK;
}

static tp_status find_track(tp_draft *draft, const event *e, const char *tid,
                            tp_draft_track **track, tp_error *err)
{
    int32_t index;
    TP_TRY(tp_draft_track_of(draft, e->process, tid, &index, err));
    *track = &draft->tracks.items[index];
    return TP_OK;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Some captures give every task the type "Other", so the name has a say: the runtime's own tasks
 * are spelled like EVENT_WAIT. */
static tp_draft_tag tag_of_task(const char *name, const char *type)
{
    if (starts_with(name, "hcom_") || strstr(name, "AicpuKernel") || strcmp(type, "HCCL") == 0 ||
        strcmp(type, "COMMUNICATION") == 0)
        return TP_TAG_COMMUNICATION;
    bool on_core =
        starts_with(type, "AI") || starts_with(type, "MIX_") || starts_with(type, "KERNEL_");
    bool in_capitals = !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
    if (on_core || !in_capitals || (!strchr(name, '_') && strcmp(name, type) != 0))
        return TP_TAG_CALL;
    return strstr(name, "WAIT") ? TP_TAG_WAIT : TP_TAG_RUNTIME;
}

static tp_draft_tag tag_of_ours(const char *category)
{
    static const tp_draft_tag tags[] = {[TP_ACTIVITY_WORK] = TP_TAG_CALL,
                                        [TP_ACTIVITY_COMMUNICATION] = TP_TAG_COMMUNICATION,
                                        [TP_ACTIVITY_WAIT] = TP_TAG_WAIT,
                                        [TP_ACTIVITY_RUNTIME] = TP_TAG_RUNTIME,
                                        [TP_ACTIVITY_DERIVED] = TP_TAG_DERIVED};
    int activity = tp_name_index(category, tp_trace_categories, TP_COUNT(tags));
    return activity < 0 ? TP_TAG_NONE : tags[activity];
}

static tp_status name_span(tp_draft *draft, event *e, tp_draft_track *track, tp_error *err)
{
    const char *type = draft->ours ? NULL : tp_trace_member(e->args, "Task Type");
    tp_draft_tag tag = draft->ours ? tag_of_ours(e->category)
                       : type      ? tag_of_task(e->name, type)
                                   : TP_TAG_NONE;
    track->has_tasks |= type != NULL;
    track->has_collectives |= starts_with(e->name, "hcom_");
    return tp_keys_index(&draft->names, tag, e->name, &e->span.name, err);
}

static tp_status take_span(tp_draft *draft, event *e, tp_error *err)
{
    tp_draft_track *track;
    TP_TRY(find_track(draft, e, e->tid, &track, err));
    TP_TRY(name_span(draft, e, track, err));
    TP_APPEND(track->spans, e->span, err);
    return TP_OK;
}

static tp_status take_complete(tp_draft *draft, event *e, tp_error *err)
{
    int64_t ns = 0, busy_ns;
    e->span.unfinished = !e->dur[0] || strcmp(e->dur, "-1") == 0;
    if (!e->span.unfinished &&
        (!tp_trace_time(e->dur, &ns) || ns < 0 || e->span.start_ns > TP_TRACE_LATEST_NS - ns)) {
        draft->untimed_count++;
        return TP_OK;
    }
    e->span.end_ns += ns;
    if (draft->ours) {
        const char *busy = tp_trace_member(e->args, "busy_ns");
        if (busy && tp_text_to_int(busy, &busy_ns) && busy_ns >= 0 && busy_ns <= ns)
            e->span.idle_ns = ns - busy_ns;
        e->span.unfinished |= cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(e->args, "unfinished"));
    }
    return take_span(draft, e, err);
}

/* Ids are local to a category, and to the files that share pids. */
static uint64_t id_of(const tp_draft *draft, const event *e, const char *name)
{
    uint64_t hash = tp_short_hash((uint64_t)draft->folder << 32, e->category);
    return tp_short_hash(tp_short_hash(hash, name), e->id);
}

static tp_status take_mark(tp_draft *draft, event *e, tp_error *err)
{
    bool is_async = !strchr("BE", e->phase[0]);
    char tid[64];
    TP_TEXT_SET(tid, "%s (async)", e->category);
    tp_draft_track *track;
    TP_TRY(find_track(draft, e, is_async ? tid : e->tid, &track, err));
    TP_TRY(name_span(draft, e, track, err));
    const tp_draft_mark mark = {.span = e->span,
                                .id = is_async ? id_of(draft, e, "") : 0,
                                .is_end = strchr("EeF", e->phase[0]) != NULL};
    TP_APPEND(track->marks, mark, err);
    return TP_OK;
}

static tp_status take_flow_end(tp_draft *draft, event *e, tp_error *err)
{
    tp_draft_flow_end end = {.id = id_of(draft, e, e->name),
                             .ns = e->span.start_ns,
                             .step = (e->phase[0] != 's') + (e->phase[0] == 'f')};
    TP_TRY(tp_draft_track_of(draft, e->process, e->tid, &end.track, err));
    TP_TRY(tp_keys_index(&draft->categories, 0, e->category, &end.category, err));
    TP_APPEND(draft->flow_ends, end, err);
    return TP_OK;
}

static tp_status take_counter(tp_draft *draft, event *e, tp_error *err)
{
    const cJSON *arg;
    cJSON_ArrayForEach (arg, e->args) {
        tp_series_point point = {.ns = e->span.start_ns};
        if (!arg->valuestring || !tp_text_to_real(arg->valuestring, &point.value) ||
            !isfinite(point.value))
            continue;
        char name[256];
        bool is_plain = strcmp(arg->string, "value") == 0;
        TP_TEXT_SET(name, "%s%s%s%s%s", e->name, e->id[0] ? " " : "", e->id, is_plain ? "" : " ",
                    is_plain ? "" : arg->string);
        int32_t series;
        TP_TRY(tp_keys_index(&draft->series_names, e->process, name, &series, err));
        if (series == draft->series.count)
            TP_APPEND(draft->series, (tp_draft_series){0}, err);
        TP_APPEND(draft->series.items[series], point, err);
    }
    return TP_OK;
}

static void read_int(const event *e, const char *key, int64_t *value)
{
    const char *text = tp_trace_member(e->args, key);
    int64_t number;
    if (text && tp_text_to_int(text, &number))
        *value = number;
}

static int read_choice(const event *e, const char *key, const char *const *names, int count)
{
    const char *text = tp_trace_member(e->args, key);
    return text ? tp_name_index(text, names, count) : -1;
}

static tp_status take_thread_metadata(tp_draft *draft, const event *e, tp_error *err)
{
    const char *name = tp_trace_member(e->args, "name");
    const char *whole = draft->ours ? tp_trace_member(e->args, "part_of") : NULL;
    int32_t part_of = -1;
    if (whole)
        TP_TRY(tp_draft_track_of(draft, e->process, whole, &part_of, err));
    tp_draft_track *track;
    TP_TRY(find_track(draft, e, e->tid, &track, err));
    if (name && strcmp(e->name, "thread_name") == 0)
        TP_TEXT_SET(track->name, "%s", name);
    read_int(e, "sort_index", &track->sort_index);
    if (part_of >= 0 && &draft->tracks.items[part_of] < track)
        track->part_of = draft->tracks.items[part_of].part_of;
    int role = read_choice(e, "role", tp_trace_roles, TP_THREAD_DERIVED + 1);
    if (draft->ours && role >= 0) {
        track->role = (tp_thread_role)role;
        track->pipe = (tp_pipe)tp_max(0, read_choice(e, "pipe", tp_pipe_names, TP_PIPE_COUNT));
    }
    return TP_OK;
}

static tp_status take_metadata(tp_draft *draft, event *e, tp_error *err)
{
    if (starts_with(e->name, "thread_"))
        return take_thread_metadata(draft, e, err);
    tp_draft_process *process = &draft->processes.items[e->process];
    const char *name = tp_trace_member(e->args, "name"),
               *label = tp_trace_member(e->args, "labels");
    if (name && strcmp(e->name, "process_name") == 0)
        TP_TEXT_SET(process->name, "%s", name);
    read_int(e, "sort_index", &process->sort_index);
    int64_t device;
    if (label && starts_with(label, "NPU") && tp_text_to_int(label + 3, &device) && device >= 0 &&
        device <= INT32_MAX)
        process->device = (int)device;
    return TP_OK;
}

static const struct {
    const char *phases;
    tp_status (*take)(tp_draft *draft, event *e, tp_error *err);
} takers[] = {
    {"X", take_complete}, {"stf", take_flow_end}, {"BEbeSF", take_mark},
    {"C", take_counter},  {"iInR", take_span},    {"M", take_metadata},
};

tp_status tp_draft_take_event(tp_draft *draft, const cJSON *json, int64_t offset, int64_t bytes,
                              tp_error *err)
{
    if (!json->child) /* Writers close the array with {} to spare themselves the last comma. */
        return TP_OK;
    if (++draft->trace->event_count > TP_MAX_TRACE_EVENTS)
        return tp_fail(err, TP_ERR_LIMIT,
                       "it has over 50,000,000 events, the limit: export fewer steps or devices");
    event e = event_of(json);
    char phase = '?';
    if (isalpha((unsigned char)e.phase[0]) && !e.phase[1])
        phase = e.phase[0];
    int taker = 0;
    while (taker < TP_COUNT(takers) && !strchr(takers[taker].phases, phase))
        taker++;
    if (taker == TP_COUNT(takers)) {
        draft->unsupported_count++;
        if (!strchr(draft->unsupported_phases, phase))
            tp_text_append(draft->unsupported_phases, sizeof draft->unsupported_phases, "%c",
                           phase);
        return TP_OK;
    }
    if (phase != 'M' && !tp_trace_time(e.ts, &e.span.start_ns)) {
        draft->untimed_count++;
        return TP_OK;
    }
    e.span.end_ns = e.span.start_ns;
    e.span.offset = draft->file_start + offset;
    e.span.bytes = (uint32_t)bytes;
    TP_TRY(tp_draft_process_of(draft, e.pid, &e.process, err));
    return takers[taker].take(draft, &e, err);
}

tp_status tp_draft_take_member(tp_draft *draft, const char *key, const cJSON *value, tp_error *err)
{
    if (strcmp(key, "profilingType") == 0 && value->valuestring)
        draft->trace->simulated |= strcmp(value->valuestring, "op") == 0;
    const char *format = cJSON_IsObject(value) ? tp_trace_member(value, "tileprof") : NULL;
    if (strcmp(key, "otherData") != 0 || !format)
        return TP_OK;
    int64_t version;
    if (!tp_text_to_int(format, &version) || version > TP_TRACE_VERSION)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has tileprof's trace format %.20s, and this tileprof reads version %d: "
                       "use a newer one",
                       format, TP_TRACE_VERSION);
    const char *name = tp_trace_member(value, "source");
    int source = name ? tp_name_index(name, tp_source_names, TP_SOURCE_COUNT) : -1;
    draft->ours = true;
    draft->trace->source = source < 0 ? TP_IMPORTED : source;
    draft->trace->simulated = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(value, "simulated"));
    return TP_OK;
}
