/* A space that was measured earlier: trials look their times up. */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "tuner/hash.h"
#include "tuner/recorded.h"
#include "tuner/subjects/foreign.h"

typedef struct {
    tp_foreign_subject foreign;
    tp_recorded *recorded;
} recording;

static void look_up(const recording *r, tp_entrant *entrant)
{
    double duration_us = tp_recorded_duration_us(r->recorded, &entrant->candidate.point);
    entrant->duration = tp_duration_of(&duration_us, 1);
    entrant->duration.converged = true;
    if (isnan(duration_us))
        tp_entrant_fail(entrant, TP_TRIAL_FAILED, "it failed when the space was recorded");
}

static tp_status check(tp_subject *subject, tp_entrant *entrant,
                       __attribute__((unused)) bool thorough, tp_check *result,
                       __attribute__((unused)) tp_error *err)
{
    *result = (tp_check){.outcome = TP_UNCHECKED, .detail = "a recorded space holds only times"};
    look_up((recording *)subject, entrant);
    return TP_OK;
}

static tp_status race(tp_subject *subject, tp_entrant *entrants, int count,
                      __attribute__((unused)) const tp_timing_budget *budget,
                      __attribute__((unused)) tp_error *err)
{
    for (int i = 0; i < count; i++)
        look_up((recording *)subject, &entrants[i]);
    return TP_OK;
}

static void describe(const tp_subject *subject, const tp_entrant *entrant, tp_run *run)
{
    const recording *r = (const recording *)subject;
    tp_foreign_describe(subject, entrant, run);
    run->tuning.recorded_best_us = tp_figure_of(tp_recorded_best_us(r->recorded));
}

static void release(tp_subject *subject)
{
    tp_recorded *recorded = ((recording *)subject)->recorded;
    if (recorded)
        tp_recorded_free(recorded);
}

tp_status tp_subject_of_recording(const char *path, const tp_subject_request *request,
                                  tp_subject **subject, tp_error *err)
{
    static const tp_subject_kind kind = {.check = check,
                                         .race = race,
                                         .describe = describe,
                                         .store = tp_foreign_store,
                                         .release = release};
    TP_TRY(tp_subject_create(&kind, sizeof(recording), request, subject, err));
    tp_subject *s = *subject;
    recording *r = (recording *)s;
    TP_TRY(tp_recorded_read(path, &r->recorded, err));
    s->space = tp_recorded_space(r->recorded);
    s->recorded = true;
    TP_TEXT_SET(r->foreign.title.text, "%s", basename(path));
    r->foreign.name = basename(path);
    r->foreign.metric = "time";
    r->foreign.identity = tp_recorded_identity(r->recorded);
    tp_hash_number(&s->name, r->foreign.identity);

    const int column_count = tp_space_axis_count(s->space);
    TP_TRY(tp_subject_shape_space(s, request, err));
    if (tp_space_axis_count(s->space) > column_count)
        return tp_foreign_refuse_name(s->space, tp_space_axis_name(s->space, column_count),
                                      column_count, err);
    TP_TRY(tp_subject_survey(s, request, err));
    return tp_foreign_add_stored(&r->foreign, request->store_path, err);
}
