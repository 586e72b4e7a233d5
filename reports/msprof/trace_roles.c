/* What msprof means by its processes, threads and names. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/trace_draft.h"

/* A simulated core's units, in the order of the data's way through them. */
static const struct {
    const char *name;
    tp_pipe pipe; /* TP_PIPE_COUNT for none. */
} units[] = {
    {"SCALAR", TP_PIPE_SCALAR}, {"SCALARLDST", TP_PIPE_SCALAR}, {"FLOWCTRL", TP_PIPE_COUNT},
    {"MTE2", TP_PIPE_MTE2},     {"MTE1", TP_PIPE_MTE1},         {"CUBE", TP_PIPE_CUBE},
    {"VECTOR", TP_PIPE_VECTOR}, {"FIXP", TP_PIPE_FIXPIPE},      {"MTE3", TP_PIPE_MTE3},
};

static int unit_index(const char *name)
{
    int i = 0;
    while (i < TP_COUNT(units) && strcasecmp(name, units[i].name) != 0)
        i++;
    return i;
}

static bool is_number(const char *text)
{
    int64_t number;
    return !text[0] || tp_text_to_int(text, &number);
}

/* "core0.veccore1" */
static bool is_core_name(const char *text)
{
    return strncmp(text, "core", 4) == 0 && isdigit((unsigned char)text[4]) &&
           strstr(text + 4, "core");
}

static const char *path_of(const tp_draft *draft, const tp_draft_process *process)
{
    return draft->trace->files[process->folder].path;
}

static void name_the_unnamed(tp_draft *draft)
{
    for (int32_t i = 0; i < draft->processes.count; i++) {
        tp_draft_process *process = &draft->processes.items[i];
        const char *pid = tp_keys_text(&draft->pids, i);
        if (!process->name[0])
            TP_TEXT_SET(process->name, "%s%s", is_number(pid) ? "Process " : "",
                        pid[0] ? pid : "0");
        draft->trace->simulated |= is_core_name(pid);
    }
    for (int32_t i = 0; i < draft->tracks.count; i++) {
        const char *tid = tp_keys_text(&draft->tids, i);
        tp_draft_track *track = &draft->tracks.items[i];
        if (!track->name[0])
            TP_TEXT_SET(track->name, "%s%s", is_number(tid) ? "Thread " : "", tid[0] ? tid : "0");
    }
}

static tp_status named_track(tp_draft *draft, int folder, const char *process_name,
                             const char *name, int32_t *track, tp_error *err)
{
    int32_t process;
    draft->folder = folder;
    TP_TRY(tp_draft_process_of(draft, process_name, &process, err));
    TP_TEXT_SET(draft->processes.items[process].name, "%s", process_name);
    TP_TRY(tp_draft_track_of(draft, process, name, track, err));
    TP_TEXT_SET(draft->tracks.items[*track].name, "%s", name);
    return TP_OK;
}

/* A core's own file has a process for each unit, with threads for what overlaps, and only its
 * folder names the core. This gives it the shape of the file of all cores. */
static tp_status gather_units(tp_draft *draft, tp_error *err)
{
    for (int64_t i = 0, count = draft->tracks.count; i < count; i++) {
        int32_t process = draft->tracks.items[i].process, whole;
        const tp_draft_process unit = draft->processes.items[process];
        if (!is_number(tp_keys_text(&draft->pids, process)))
            continue;
        const char *path = path_of(draft, &unit), *end = strrchr(path, '/'), *start = end;
        while (start > path && start[-1] != '/')
            start--;
        char core[64];
        TP_TEXT_SET(core, "%.*s", (int)(end - start), start);
        TP_TRY(named_track(draft, unit.folder, is_core_name(core) ? core : "Core", unit.name,
                           &whole, err));
        draft->tracks.items[i].part_of = whole;
    }
    return TP_OK;
}

/* The kernel as a whole, which the simulator gives no event. Its folder may name it:
 * OPPROF_*, the kernel, the launch, simulator. */
static tp_status add_kernel(tp_draft *draft, tp_error *err)
{
    tp_draft_span kernel = {0};
    char name[128] = "Kernel";
    const char *folder = strstr(draft->trace->files[0].path, "/OPPROF_");
    while (folder && (folder = strchr(folder + 1, '/')) &&
           strncmp(folder, "/simulator/", 11) != 0) {
        size_t length = strcspn(folder + 1, "/");
        const char *launch = folder + 1 + length;
        if (*launch && isdigit((unsigned char)launch[1]))
            TP_TEXT_SET(name, "%.*s", (int)length, folder + 1);
    }
    int32_t index;
    TP_TRY(tp_keys_index(&draft->names, TP_TAG_CALL, name, &kernel.name, err));
    TP_TRY(named_track(draft, 0, "Simulator", "Kernel", &index, err));
    tp_draft_track *track = &draft->tracks.items[index];
    track->role = TP_THREAD_STREAM;
    draft->processes.items[track->process].sort_index = -1;
    TP_APPEND(track->spans, kernel, err);
    tp_draft_fit_kernel(draft);
    return TP_OK;
}

void tp_draft_fit_kernel(tp_draft *draft)
{
    int64_t start_ns = INT64_MAX, end_ns = INT64_MIN;
    tp_draft_track *kernel = NULL;
    for (int64_t t = 0; t < draft->tracks.count; t++) {
        tp_draft_track *track = &draft->tracks.items[t];
        if (track->role == TP_THREAD_STREAM && track->spans.count > 0) {
            kernel = track;
            continue;
        }
        for (int64_t i = 0; i < track->spans.count; i++) {
            start_ns = tp_min(start_ns, track->spans.items[i].start_ns);
            end_ns = tp_max(end_ns, track->spans.items[i].end_ns);
        }
    }
    if (!kernel)
        return;
    kernel->spans.items[0].start_ns = start_ns;
    kernel->spans.items[0].end_ns = end_ns;
    kernel->spans.count = start_ns <= end_ns;
}

static tp_status identify_simulated(tp_draft *draft, tp_error *err)
{
    TP_TRY(gather_units(draft, err));
    for (int64_t i = 0; i < draft->processes.count; i++)
        draft->processes.items[i].sort_index = 0; /* Their names order them. */
    for (int64_t i = 0; i < draft->tracks.count; i++) {
        tp_draft_track *track = &draft->tracks.items[i];
        int unit = unit_index(track->name);
        bool is_pipe = unit < TP_COUNT(units) && units[unit].pipe != TP_PIPE_COUNT;
        track->role = is_pipe ? TP_THREAD_PIPE : TP_THREAD_UNIT;
        track->pipe = is_pipe ? units[unit].pipe : TP_PIPE_SCALAR;
        track->sort_index = unit;
    }
    return add_kernel(draft, err);
}

static tp_thread_role role_of(const char *process, tp_draft_track *track)
{
    bool is_hccl = strcmp(process, "HCCL") == 0 || strcmp(process, "Communication") == 0;
    bool is_hardware = strcmp(process, "Ascend Hardware") == 0;
    /* The events themselves tell streams apart, since a file cut short has lost its metadata. */
    track->has_collectives =
        is_hccl
            ? track->has_collectives || strstr(track->name, "Communication")
            : track->has_collectives && !track->has_tasks && strncmp(process, "Process ", 8) == 0;
    if (track->has_collectives || track->has_tasks ||
        (is_hardware && strncmp(track->name, "Stream", 6) == 0))
        return TP_THREAD_STREAM;
    if (is_hccl || is_hardware || strcmp(process, "Overlap Analysis") == 0)
        return TP_THREAD_DERIVED;
    return TP_THREAD_HOST;
}

/* Older captures say it only by their folder: device_3/timeline/msprof_3_2_1.json. */
static int device_of_path(const char *path)
{
    const char *folder = strstr(path, "/device_");
    char *end = NULL;
    long device = folder && isdigit((unsigned char)folder[8]) ? strtol(folder + 8, &end, 10) : -1;
    return end && *end == '/' && device <= INT32_MAX ? (int)device : -1;
}

tp_status tp_draft_identify(tp_draft *draft, tp_error *err)
{
    name_the_unnamed(draft);
    if (draft->trace->simulated && !draft->ours)
        return identify_simulated(draft, err);
    for (int64_t i = 0; i < draft->tracks.count; i++) {
        tp_draft_track *track = &draft->tracks.items[i];
        tp_draft_process *process = &draft->processes.items[track->process];
        if (draft->ours) {
            track->has_collectives = false;
            continue;
        }
        track->role = role_of(process->name, track);
        if (track->role != TP_THREAD_HOST && process->device < 0)
            process->device = device_of_path(path_of(draft, process));
    }
    return TP_OK;
}

static bool is_waiting_instruction(const char *name)
{
    return strncasecmp(name, "WAIT_", 5) == 0 || strcmp(name, "BAR") == 0 ||
           strncmp(name, "BAR.", 4) == 0 || strstr(name, "BARRIER");
}

tp_activity tp_draft_activity(const tp_draft *draft, const tp_draft_track *track, int32_t name,
                              bool device_lists_collectives)
{
    if (track->role == TP_THREAD_DERIVED)
        return TP_ACTIVITY_DERIVED;
    if (track->role == TP_THREAD_PIPE || track->role == TP_THREAD_UNIT)
        return is_waiting_instruction(tp_keys_text(&draft->names, name)) ? TP_ACTIVITY_WAIT
                                                                         : TP_ACTIVITY_WORK;
    if (track->has_collectives)
        return TP_ACTIVITY_COMMUNICATION;
    switch (draft->names.keys.items[name].scope) {
    case TP_TAG_COMMUNICATION: /* A stream's part in what HCCL's own thread has whole. */
        return device_lists_collectives ? TP_ACTIVITY_DERIVED : TP_ACTIVITY_COMMUNICATION;
    case TP_TAG_WAIT:
        return TP_ACTIVITY_WAIT;
    case TP_TAG_RUNTIME:
        return TP_ACTIVITY_RUNTIME;
    case TP_TAG_DERIVED:
        return TP_ACTIVITY_DERIVED;
    default:
        return TP_ACTIVITY_WORK;
    }
}
