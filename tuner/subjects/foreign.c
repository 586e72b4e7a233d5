#include "tuner/subjects/foreign.h"

#include "core/store.h"
#include "core/text.h"
#include "tuner/hash.h"

void tp_foreign_describe(const tp_subject *subject, const tp_entrant *entrant, tp_run *run)
{
    *run = (tp_run){.source = subject->recorded ? TP_IMPORTED : TP_MEASURED,
                    .config = tp_subject_settings(subject, &entrant->candidate.point)};
    TP_TEXT_SET(run->op, "%s", ((const tp_foreign_subject *)subject)->title.text);
    if (!entrant->unitless)
        run->duration = entrant->duration;
}

static tp_store_subject key_of(const tp_foreign_subject *foreign, tp_label *kernel)
{
    *kernel = tp_hash_label(foreign->identity);
    return (tp_store_subject){.name = foreign->name,
                              .kernel = kernel->text,
                              .metric = foreign->metric,
                              .recorded = foreign->subject.recorded};
}

tp_status tp_foreign_store(const tp_subject *subject, const char *path, const tp_entrant *winner,
                           __attribute__((unused)) const tp_duration *default_duration,
                           bool verified, tp_error *err)
{
    const tp_space *space = subject->space;
    tp_label texts[TP_MAX_AXES], kernel;
    tp_store_setting settings[TP_MAX_AXES];
    for (int axis = 0; axis < tp_space_axis_count(space); axis++) {
        texts[axis] = tp_space_text(space, axis, winner->candidate.point.place[axis]);
        settings[axis] =
            (tp_store_setting){.name = tp_space_axis_name(space, axis), .text = texts[axis].text};
    }
    const tp_store_subject key = key_of((const tp_foreign_subject *)subject, &kernel);
    const tp_store_winner entry = {.settings = settings,
                                   .setting_count = tp_space_axis_count(space),
                                   .cost = winner->duration.median_us,
                                   .cost_is_us = !winner->unitless,
                                   .verified = verified};
    return tp_store_put_subject(path, &key, &entry, err);
}

typedef struct {
    tp_point_reader reader;
    tp_label label;
} stored_winner;

static void take_setting(void *context, const char *name, const char *text)
{
    stored_winner *stored = context;
    tp_point_reader_take(&stored->reader, name, text);
    tp_text_append(stored->label.text, sizeof stored->label.text, "%s%s=%s",
                   stored->label.text[0] ? "," : "", name, text);
}

tp_status tp_foreign_add_stored(tp_foreign_subject *foreign, const char *path, tp_error *err)
{
    tp_subject *subject = &foreign->subject;
    if (!path)
        return TP_OK;
    tp_label kernel;
    const tp_store_subject key = key_of(foreign, &kernel);
    stored_winner stored = {.reader.space = subject->space};
    bool found;
    TP_TRY(tp_store_peek_subject(path, &key, take_setting, &stored, &found, err));
    if (found && tp_point_reader_is_legal(&stored.reader))
        subject->rivals[subject->rival_count++] =
            (tp_rival){.name = "the stored", .candidate.point = stored.reader.point};
    else if (found)
        subject->unopposed = stored.label;
    return TP_OK;
}

tp_status tp_foreign_refuse_name(const tp_space *space, const char *name, int axis_count,
                                 tp_error *err)
{
    const char *names[TP_MAX_AXES];
    for (int axis = 0; axis < axis_count; axis++)
        names[axis] = tp_space_axis_name(space, axis);
    tp_error_unknown(err, "parameter", name, names, axis_count);
    return TP_ERR_INPUT;
}
