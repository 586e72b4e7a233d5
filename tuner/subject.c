#include "tuner/subject.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine.h"
#include "core/text.h"
#include "tuner/hash.h"

bool tp_candidate_equal(const tp_candidate *a, const tp_candidate *b)
{
    return a->outsider == b->outsider && (a->outsider || tp_point_equal(&a->point, &b->point));
}

void tp_point_reader_take(void *reader, const char *name, const char *text)
{
    tp_point_reader *r = reader;
    int axis = tp_space_axis_find(r->space, name);
    if (axis >= 0 && text && tp_space_place(r->space, axis, text, &r->point.place[axis]))
        r->axes_found |= UINT64_C(1) << axis;
    else
        r->strayed = true;
}

bool tp_point_reader_is_legal(const tp_point_reader *reader)
{
    return !reader->strayed &&
           __builtin_popcountll(reader->axes_found) == tp_space_axis_count(reader->space) &&
           tp_space_allows(reader->space, &reader->point, NULL);
}

void tp_entrant_fail(tp_entrant *entrant, tp_trial_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(entrant->detail, sizeof entrant->detail, format, args);
    va_end(args);
    entrant->status = status;
    entrant->duration = (tp_duration){0};
}

tp_status tp_subject_create(const tp_subject_kind *kind, size_t bytes,
                            const tp_subject_request *request, tp_subject **subject, tp_error *err)
{
    tp_subject *s = *subject = calloc(1, bytes);
    if (!s)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory starting a tuning");
    s->kind = kind;
    s->patience.timeout_seconds = request->timeout_seconds;
    const tp_machine *machine = tp_machine_get();
    tp_hash_text(&s->name, machine->model);
    tp_hash_bytes(&s->name, machine->cache_bytes, sizeof machine->cache_bytes);
    tp_hash_number(&s->name, (uint64_t)machine->cpu_count);
    tp_hash_bytes(&s->conditions, &request->timeout_seconds, sizeof request->timeout_seconds);
    return TP_OK;
}

void tp_subject_free(tp_subject *subject)
{
    if (subject)
        subject->kind->release(subject);
    free(subject);
}

static tp_status pin_all(tp_space *space, const tp_assignments *pins, tp_error *err)
{
    for (int i = 0; i < pins->count; i++)
        TP_TRY(tp_space_set_axis(space, pins->names[i], &pins->values[i], 1, err));
    return TP_OK;
}

static tp_status refuse_pinned(tp_texts params, const tp_assignments *pins, tp_error *err)
{
    for (int i = 0; i < params.count; i++) {
        tp_label name;
        TP_TEXT_SET(name.text, "%.*s", (int)strcspn(params.items[i], " ="), params.items[i]);
        if (tp_name_index(name.text, (const char *const *)pins->names, pins->count) >= 0)
            return tp_fail(err, TP_ERR_INPUT,
                           "%.80s is both fixed and given values to search: choose one", name.text);
    }
    return TP_OK;
}

static tp_status refuse_repeats(tp_texts params, tp_error *err)
{
    for (int i = 0; i < params.count; i++) {
        size_t length = strcspn(params.items[i], "=");
        for (int earlier = 0; earlier < i; earlier++)
            if (strncasecmp(params.items[i], params.items[earlier], length + 1) == 0)
                return tp_fail(err, TP_ERR_INPUT,
                               "--param gives '%.*s' twice: put all its values in one list",
                               (int)tp_min((int64_t)length, 80), params.items[i]);
    }
    return TP_OK;
}

tp_status tp_subject_shape_space(tp_subject *subject, const tp_subject_request *request,
                                 tp_error *err)
{
    TP_TRY(refuse_repeats(request->params, err));
    for (int i = 0; i < request->params.count; i++)
        TP_TRY(tp_space_parse_axis(subject->space, request->params.items[i], err));
    for (int i = 0; i < request->constraints.count; i++)
        TP_TRY(tp_space_constrain(subject->space, request->constraints.items[i], err));
    tp_assignments pins;
    tp_status status = tp_assignments_parse("--set", request->pins, &pins, err);
    if (status == TP_OK)
        status = refuse_pinned(request->params, &pins, err);
    if (status == TP_OK)
        status = pin_all(subject->space, &pins, err);
    tp_assignments_free(&pins);
    return status;
}

static bool is_shown(const tp_space *space, int axis)
{
    return tp_space_axis_count(space) <= TP_MAX_SETTINGS || tp_space_axis_length(space, axis) > 1;
}

static tp_status check_fit(const tp_space *space, int axis, tp_error *err)
{
    const tp_setting *room = NULL;
    const char *name = tp_space_axis_name(space, axis);
    if (strlen(name) >= sizeof room->name)
        return tp_fail(err, TP_ERR_LIMIT,
                       "the name '%s' is past the limit of %zu bytes: shorten it", name,
                       sizeof room->name - 1);
    /* Only a range, which holds no text, has more values than this. */
    const int64_t length = tp_min(tp_space_axis_length(space, axis), 1 << 20);
    for (int64_t place = 0; place < length; place++) {
        tp_value value = tp_space_value(space, axis, (uint32_t)place);
        if (value.kind == TP_VALUE_TEXT && strlen(value.text) >= sizeof room->text)
            return tp_fail(err, TP_ERR_LIMIT,
                           "%s=%.40s... is past the limit of %zu bytes for a value: shorten it",
                           name, value.text, sizeof room->text - 1);
    }
    return TP_OK;
}

tp_status tp_subject_survey(tp_subject *subject, const tp_subject_request *request, tp_error *err)
{
    int shown = 0;
    for (int axis = 0; axis < tp_space_axis_count(subject->space); axis++) {
        if (!is_shown(subject->space, axis))
            continue;
        TP_TRY(check_fit(subject->space, axis, err));
        shown++;
    }
    if (shown > TP_MAX_SETTINGS)
        return tp_fail(err, TP_ERR_LIMIT,
                       "%d parameters vary, past the limit of %d: fix some with --set", shown,
                       TP_MAX_SETTINGS);
    return tp_space_survey(subject->space, request->seed, err);
}

tp_settings tp_subject_settings(const tp_subject *subject, const tp_point *point)
{
    const tp_space *space = subject->space;
    tp_settings settings = {0};
    for (int axis = 0; axis < tp_space_axis_count(space); axis++)
        if (is_shown(space, axis))
            tp_settings_add(&settings, tp_space_axis_name(space, axis),
                            tp_space_text(space, axis, point->place[axis]).text, false);
    return settings;
}
