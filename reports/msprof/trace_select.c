/* Narrows a draft to a device, a step and a range of time. */
#include <inttypes.h>
#include <string.h>

#include "core/text.h"
#include "reports/msprof/trace_draft.h"

typedef struct {
    int64_t from_ns, to_ns; /* The end is not part of it. */
} window;

static const window nothing = {INT64_MAX, INT64_MIN}, everything = {INT64_MIN, INT64_MAX};

static void widen(window *w, int64_t from_ns, int64_t to_ns)
{
    *w = (window){tp_min(w->from_ns, from_ns), tp_max(w->to_ns, to_ns)};
}

static bool holds(window w, int64_t ns)
{
    return ns >= w.from_ns && ns < w.to_ns;
}

static tp_thread_role role_at(const tp_draft *draft, int64_t track)
{
    return draft->tracks.items[draft->tracks.items[track].part_of].role;
}

static tp_status select_device(tp_draft *draft, int device, tp_error *err)
{
    int lowest = INT32_MAX, highest = -1;
    bool found = false;
    for (int64_t i = 0; i < draft->processes.count; i++) {
        int own = draft->processes.items[i].device;
        found |= own == device;
        lowest = own >= 0 && own < lowest ? own : lowest;
        highest = own > highest ? own : highest;
    }
    if (highest < 0) {
        tp_draft_warn(draft, "It does not number its device, so none is left out.");
        return TP_OK;
    }
    if (!found && lowest == highest)
        return tp_fail(err, TP_ERR_INPUT, "it has no device %d, only device %d", device, lowest);
    if (!found)
        return tp_fail(err, TP_ERR_INPUT, "it has no device %d; its devices go from %d to %d",
                       device, lowest, highest);
    for (int64_t i = 0; i < draft->tracks.count; i++) {
        int own = draft->processes.items[draft->tracks.items[i].process].device;
        if (own >= 0 && own != device)
            draft->tracks.items[i].spans.count = 0;
    }
    for (int64_t i = 0; i < draft->series.count; i++) {
        int own = draft->processes.items[draft->series_names.keys.items[i].scope].device;
        if (own >= 0 && own != device)
            draft->series.items[i].count = 0;
    }
    return TP_OK;
}

static bool step_of(const char *name, int64_t *step)
{
    static const char *const prefixes[] = {"ProfilerStep#", "Iteration "};
    for (int i = 0; i < TP_COUNT(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return tp_text_to_int(name + strlen(prefixes[i]), step);
    return false;
}

static tp_status find_step(const tp_draft *draft, int64_t wanted, window *found, tp_error *err)
{
    int64_t first = INT64_MAX, last = INT64_MIN, step;
    *found = nothing;
    for (int64_t t = 0; t < draft->tracks.count; t++)
        for (int64_t i = 0; i < draft->tracks.items[t].spans.count; i++) {
            const tp_draft_span *span = &draft->tracks.items[t].spans.items[i];
            if (!step_of(tp_keys_text(&draft->names, span->name), &step))
                continue;
            first = tp_min(first, step);
            last = tp_max(last, step);
            if (step == wanted)
                widen(found, span->start_ns, span->end_ns);
        }
    if (first > last)
        return tp_fail(err, TP_ERR_INPUT, "it marks no steps: select with --time-range");
    if (found->from_ns > found->to_ns)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has no step %" PRId64 "; its steps go from %" PRId64 " to %" PRId64,
                       wanted, first, last);
    return TP_OK;
}

/* A device lags its host, so its share of a step is what the host launched during the step. */
static window on_device(const tp_draft *draft, window step)
{
    window launched = nothing;
    for (int64_t i = 0; i < draft->flows.count; i++) {
        const tp_flow *flow = &draft->flows.items[i];
        if (holds(step, flow->from_ns) && role_at(draft, flow->from_thread) == TP_THREAD_HOST &&
            role_at(draft, flow->to_thread) == TP_THREAD_STREAM &&
            draft->tracks.items[flow->to_thread].spans.count > 0)
            widen(&launched, flow->to_ns, flow->to_ns + 1);
    }
    return launched.from_ns < launched.to_ns ? launched : step;
}

/* The start of the first kernel, or where there is none, of the first span. */
static int64_t first_start_ns(const tp_draft *draft, window host, window device)
{
    int64_t kernel_ns = INT64_MAX, any_ns = INT64_MAX;
    for (int64_t t = 0; t < draft->tracks.count; t++) {
        const tp_draft_track *track = &draft->tracks.items[t];
        for (int64_t i = 0; i < track->spans.count; i++) {
            const tp_draft_span *span = &track->spans.items[i];
            if (!holds(role_at(draft, t) == TP_THREAD_HOST ? host : device, span->start_ns))
                continue;
            any_ns = tp_min(any_ns, span->start_ns);
            if (role_at(draft, t) == TP_THREAD_STREAM &&
                tp_draft_activity(draft, track, span->name, false) <= TP_ACTIVITY_COMMUNICATION)
                kernel_ns = tp_min(kernel_ns, span->start_ns);
        }
    }
    return kernel_ns < INT64_MAX ? kernel_ns : any_ns;
}

static int64_t shifted(int64_t ns, int64_t by_ns)
{
    int64_t sum;
    return __builtin_add_overflow(ns, by_ns, &sum) ? (ns < 0 ? INT64_MIN : INT64_MAX) : sum;
}

static void keep_within(tp_draft *draft, window host, window device)
{
    for (int64_t t = 0; t < draft->tracks.count; t++) {
        tp_draft_track *track = &draft->tracks.items[t];
        window w = role_at(draft, t) == TP_THREAD_HOST ? host : device;
        /* A launch counts where it starts, as in the tables, so that no two ranges share one. */
        bool by_start = role_at(draft, t) == TP_THREAD_STREAM && !draft->trace->simulated;
        int64_t kept = 0;
        for (int64_t i = 0; i < track->spans.count; i++) {
            const tp_draft_span span = track->spans.items[i];
            if (holds(w, span.start_ns) ||
                (!by_start && span.start_ns < w.to_ns && span.end_ns > w.from_ns))
                track->spans.items[kept++] = span;
        }
        track->spans.count = kept;
    }
}

tp_status tp_draft_select(tp_draft *draft, const tp_trace_options *options, tp_error *err)
{
    if (options->has_device)
        TP_TRY(select_device(draft, options->device, err));
    window host = everything, device = everything;
    if (options->has_step) {
        TP_TRY(find_step(draft, options->step, &host, err));
        device = on_device(draft, host);
    }
    if (options->has_range) {
        int64_t zero_ns = options->range_is_relative ? first_start_ns(draft, host, device) : 0;
        window range = {shifted(options->from_ns, zero_ns), shifted(options->to_ns, zero_ns)};
        host = (window){tp_max(host.from_ns, range.from_ns), tp_min(host.to_ns, range.to_ns)};
        device = (window){tp_max(device.from_ns, range.from_ns), tp_min(device.to_ns, range.to_ns)};
    }
    if (options->has_step || options->has_range)
        keep_within(draft, host, device);
    if (options->has_range && draft->trace->simulated) {
        tp_draft_fit_kernel(draft);
        tp_draft_warn(draft, "The kernel's time and pipes are those of the selected instructions.");
    }
    draft->from_ns = tp_min(host.from_ns, device.from_ns);
    draft->to_ns = tp_max(host.to_ns, device.to_ns);
    return TP_OK;
}
