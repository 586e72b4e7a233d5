#include "reports/msprof/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "profiler/imported.h"
#include "profiler/timing.h"
#include "reports/label.h"
#include "reports/msprof/trace.h"

#define KEY_SEPARATOR '\x1F'

enum { MOST_DEVICES = 4096 };

static tp_status out_of_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY,
                   "out of memory for the capture: narrow it with --device, --step or "
                   "--time-range");
}

/* FNV-1a */
static uint64_t hash_of(const char *const *key, int count)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (int i = 0; i < count; i++, hash *= UINT64_C(0x100000001b3))
        for (const char *c = key[i]; c && *c; c++)
            hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

static bool is_key(const char *joined, const char *const *key, int count)
{
    for (int i = 0; i < count; i++) {
        const size_t length = key[i] ? strlen(key[i]) : 0;
        if ((length && strncmp(joined, key[i], length) != 0) || joined[length] != KEY_SEPARATOR)
            return false;
        joined += length + 1;
    }
    return !*joined;
}

static char *join_key(const char *const *key, int count)
{
    size_t length = 1;
    for (int i = 0; i < count; i++)
        length += (key[i] ? strlen(key[i]) : 0) + 1;
    char *joined = calloc(length, 1), *end = joined;
    for (int i = 0; joined && i < count; i++) {
        end = stpcpy(end, key[i] ? key[i] : "");
        *end++ = KEY_SEPARATOR;
    }
    return joined;
}

static void place(tp_cases *cases, int run)
{
    uint64_t slot = cases->sums[run].hash;
    while (cases->slots[slot % (uint64_t)cases->slot_count])
        slot++;
    cases->slots[slot % (uint64_t)cases->slot_count] = run + 1;
}

static bool make_room(tp_cases *cases)
{
    const int64_t count = cases->profile->run_count, capacity = tp_max(64, 2 * count);
    if (cases->slots && count < cases->sum_capacity)
        return true;
    tp_case_sums *sums = reallocarray(cases->sums, (size_t)capacity, sizeof *sums);
    cases->sums = sums ? sums : cases->sums;
    int32_t *slots = sums ? calloc(2 * (size_t)capacity, sizeof *slots) : NULL;
    if (!slots)
        return false;
    free(cases->slots);
    cases->slots = slots;
    cases->sum_capacity = capacity;
    cases->slot_count = 2 * capacity;
    for (int run = 0; run < count; run++)
        place(cases, run);
    return true;
}

tp_status tp_cases_find(tp_cases *cases, const char *const *key, int key_count, const char *op,
                        int *run, tp_error *err)
{
    const uint64_t hash = hash_of(key, key_count);
    *run = -1;
    for (uint64_t slot = hash; cases->slots; slot++) {
        *run = cases->slots[slot % (uint64_t)cases->slot_count] - 1;
        if (*run < 0)
            break;
        if (cases->sums[*run].hash == hash && is_key(cases->sums[*run].key, key, key_count))
            return TP_OK;
    }
    if (!op)
        return TP_OK;
    if (cases->profile->run_count == TP_MOST_CASES)
        return tp_fail(err, TP_ERR_LIMIT,
                       "the limit is %s distinct kernels: narrow the capture with --device, --step "
                       "or --time-range",
                       tp_count_label(TP_MOST_CASES).text);
    char *joined = make_room(cases) ? join_key(key, key_count) : NULL;
    tp_run added;
    tp_imported_init(&added, op, cases->target);
    if (!joined || tp_profile_add(cases->profile, &added, NULL) != TP_OK) {
        free(joined);
        return out_of_memory(err);
    }
    *run = (int)cases->profile->run_count - 1;
    cases->sums[*run] = (tp_case_sums){.key = joined, .hash = hash};
    place(cases, *run);
    return TP_OK;
}

tp_status tp_cases_add_tally(tp_cases *cases, int run, int64_t device, const tp_tally *tally,
                             tp_error *err)
{
    int at = 0;
    while (at < cases->device_count && cases->devices[at].id < device)
        at++;
    if (at == cases->device_count || cases->devices[at].id != device) {
        if (cases->device_count == MOST_DEVICES)
            return tp_fail(err, TP_ERR_LIMIT, "the limit is %d devices: choose one with --device",
                           MOST_DEVICES);
        tp_device *grown =
            reallocarray(cases->devices, (size_t)cases->device_count + 1, sizeof *grown);
        if (!grown)
            return out_of_memory(err);
        memmove(grown + at + 1, grown + at, (size_t)(cases->device_count++ - at) * sizeof *grown);
        grown[at] = (tp_device){.id = device};
        cases->devices = grown;
    }
    tp_tally_add(&cases->devices[at].work[cases->profile->runs[run].task.work], tally);
    tp_tally_add(&cases->sums[run].tally, tally);
    return TP_OK;
}

tp_status tp_cases_add_launch(tp_cases *cases, const tp_launch_row *launch, tp_error *err)
{
    if (cases->launch_count == TP_MAX_TRACE_EVENTS)
        return tp_fail(err, TP_ERR_LIMIT,
                       "the limit is %s launches: narrow the capture with --device, --step or "
                       "--time-range",
                       tp_count_label(TP_MAX_TRACE_EVENTS).text);
    if (cases->launch_count == cases->launch_capacity) {
        const int64_t capacity = tp_max(1024, 2 * cases->launch_capacity);
        tp_launch_row *grown = reallocarray(cases->launches, (size_t)capacity, sizeof *grown);
        if (!grown)
            return out_of_memory(err);
        cases->launches = grown;
        cases->launch_capacity = capacity;
    }
    cases->launches[cases->launch_count] = *launch;
    cases->launches[cases->launch_count++].work = cases->profile->runs[launch->run].task.work;
    const tp_tally tally = tp_tally_of(
        &(tp_span){.end_ns = launch->duration_ns, .unfinished = launch->duration_ns < 0});
    return tp_cases_add_tally(cases, launch->run, launch->device, &tally, err);
}

/* Running means, so that equal values give just that value. */
void tp_cases_add_use(tp_cases *cases, const tp_launch_row *launch, tp_core_kind kind,
                      const tp_core_use *use)
{
    tp_case_sums *sums = &cases->sums[launch->run];
    tp_core_use *mean = &cases->profile->runs[launch->run].task.cores[kind];
    mean->time_us += (use->time_us - mean->time_us) / ++sums->launches_counted[kind];
    if (!use->counted_pipes)
        return;
    const double weight_ns = (double)tp_max(1, launch->duration_ns);
    sums->weights_ns[kind] += weight_ns;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++) {
        const double share =
            mean->counted_pipes >> pipe & 1 ? weight_ns / sums->weights_ns[kind] : 1;
        if (use->counted_pipes >> pipe & 1)
            mean->ratios[pipe] += (use->ratios[pipe] - mean->ratios[pipe]) * share;
    }
    mean->counted_pipes |= use->counted_pipes;
}

tp_status tp_cases_time(tp_cases *cases, tp_error *err)
{
    const int64_t run_count = cases->profile->run_count;
    double *samples_us = calloc((size_t)cases->launch_count + 1, sizeof *samples_us);
    int64_t *ends = calloc((size_t)run_count + 1, sizeof *ends);
    const bool ready = samples_us && ends;
    for (int64_t run = 1; ready && cases->launch_count && run < run_count; run++)
        ends[run] = ends[run - 1] + cases->sums[run - 1].tally.count;
    for (int64_t i = 0; ready && i < cases->launch_count; i++)
        if (cases->launches[i].duration_ns >= 0)
            samples_us[ends[cases->launches[i].run]++] =
                (double)cases->launches[i].duration_ns / 1e3;
    for (int64_t i = 0; ready && i < run_count; i++) {
        const tp_tally *tally = &cases->sums[i].tally;
        tp_run *run = &cases->profile->runs[i];
        if (cases->sums[i].stated)
            continue;
        if (cases->launch_count > 0)
            run->duration = tp_duration_of(samples_us + ends[i] - tally->count, tally->count);
        else
            run->task.unlisted_launches = tally->count;
        run->duration.total_us = (double)tally->total_ns / 1e3;
    }
    free(samples_us);
    free(ends);
    return ready ? TP_OK : out_of_memory(err);
}

/* Compute first, as the totals are. */
static int by_cost(const void *left, const void *right, void *context)
{
    const tp_cases *cases = context;
    const int a = *(const int *)left, b = *(const int *)right;
    const int64_t first = cases->sums[a].tally.total_ns, second = cases->sums[b].tally.total_ns;
    const int by_work =
        (int)cases->profile->runs[a].task.work - (int)cases->profile->runs[b].task.work;
    return by_work ? by_work : first != second ? (first < second) - (first > second) : a - b;
}

/* In place, since a run is large. */
static tp_status sort_runs(tp_cases *cases, tp_error *err)
{
    const int count = (int)cases->profile->run_count;
    int *order = calloc(2 * (size_t)count + 1, sizeof *order);
    if (!order)
        return out_of_memory(err);
    int *places = order + count;
    for (int i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, (size_t)count, sizeof *order, by_cost, cases);
    for (int i = 0; i < count; i++)
        places[order[i]] = i;
    for (int64_t i = 0; i < cases->launch_count; i++)
        cases->launches[i].run = places[cases->launches[i].run];
    for (int i = 0; i < count; i++)
        while (places[i] != i) {
            const int to = places[i];
            const tp_run run = cases->profile->runs[to];
            const tp_case_sums sums = cases->sums[to];
            cases->profile->runs[to] = cases->profile->runs[i];
            cases->sums[to] = cases->sums[i];
            places[i] = places[to];
            cases->profile->runs[i] = run;
            cases->sums[i] = sums;
            places[to] = to;
        }
    free(order);
    return TP_OK;
}

static void round_means(tp_core_use *use)
{
    use->time_us = round(use->time_us * 1e6) / 1e6;
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        use->ratios[pipe] = round(use->ratios[pipe] * 1e6) / 1e6;
}

static tp_status judge_runs(tp_cases *cases, tp_error *err)
{
    static const char *const cores[] = {"AI_CORE", "AI_VECTOR_CORE", "MIX_AIC", "MIX_AIV"};
    int64_t usual_blocks[TP_COUNT(cores)] = {0};
    for (int64_t i = 0; i < cases->profile->run_count; i++) {
        tp_run *run = &cases->profile->runs[i];
        const char *core = run->task.texts[TP_TASK_CORE];
        const int kind = core ? tp_name_index(core, cores, TP_COUNT(cores)) : -1;
        if (kind >= 0 && usual_blocks[kind] == 0)
            usual_blocks[kind] = tp_imported_blocks(run);
        for (tp_core_kind k = 0; k < TP_CORE_KIND_COUNT; k++)
            round_means(&run->task.cores[k]);
        if (!cases->sums[i].stated)
            tp_imported_derive(run);
        if (run->source == TP_IMPORTED)
            TP_TRY(tp_imported_judge(run, kind < 0 ? 0 : usual_blocks[kind], err));
    }
    return TP_OK;
}

static tp_status name_runs(const tp_cases *cases, tp_timeline *timeline, tp_error *err)
{
    const int count = (int)cases->profile->run_count;
    static const tp_activity activities[TP_WORK_COUNT] = {
        [TP_WORK_COMMUNICATION] = TP_ACTIVITY_COMMUNICATION, [TP_WORK_WAIT] = TP_ACTIVITY_WAIT};
    timeline->names = calloc((size_t)count + cases->host_call_count + 1, sizeof *timeline->names);
    if (!timeline->names)
        return out_of_memory(err);
    for (int i = 0; i < count; i++) {
        const tp_run *run = &cases->profile->runs[i];
        tp_span_name *name = &timeline->names[timeline->name_count++];
        *name = (tp_span_name){
            .run = i, .activity = activities[run->task.work], .tally = cases->sums[i].tally};
        TP_TEXT_SET(name->text, "%s", tp_run_label(run).text);
    }
    for (int i = 0; i < cases->host_call_count; i++)
        timeline->names[timeline->name_count++] = cases->host_calls[i];
    return TP_OK;
}

tp_status tp_cases_finish(tp_cases *cases, const char *path, tp_error *err)
{
    tp_profile *profile = cases->profile;
    const bool has_totals = cases->device_count > 0 || cases->host_call_count > 0;
    TP_TRY(tp_cases_time(cases, err));
    if (has_totals)
        TP_TRY(sort_runs(cases, err));
    TP_TRY(judge_runs(cases, err));
    if (!has_totals)
        return TP_OK;
    tp_application *application = profile->application = calloc(1, sizeof *application);
    if (!application)
        return out_of_memory(err);
    TP_TEXT_SET(application->command, "%s", path);
    application->source = profile->run_count ? profile->runs[0].source : TP_IMPORTED;
    application->devices = cases->devices;
    application->device_count = cases->device_count;
    cases->devices = NULL;
    TP_TRY(name_runs(cases, &application->timeline, err));
    return cases->lacks_starts ? TP_OK : tp_cases_lay_out(cases, application, err);
}

void tp_cases_free(tp_cases *cases)
{
    for (int64_t i = 0; cases->sums && i < cases->profile->run_count; i++)
        free(cases->sums[i].key);
    free(cases->sums);
    free(cases->slots);
    free(cases->launches);
    free(cases->host_calls);
    free(cases->devices);
}
