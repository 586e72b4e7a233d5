/* What the subjects that are no operator of the library have in common. */
#ifndef TUNER_SUBJECTS_FOREIGN_H
#define TUNER_SUBJECTS_FOREIGN_H

#include "tuner/subject.h"

typedef struct {
    tp_subject subject;
    tp_label title; /* Stands where a run has its operator's name. */
    /* Its key in a store. */
    const char *name, *metric;
    uint64_t identity;
} tp_foreign_subject;

/* For a tp_subject_kind. */
void tp_foreign_describe(const tp_subject *subject, const tp_entrant *entrant, tp_run *run);
tp_status tp_foreign_store(const tp_subject *subject, const char *path, const tp_entrant *winner,
                           const tp_duration *default_duration, bool verified, tp_error *err);

/* The store's entry becomes a rival if it is a legal point: values that the user has taken out of
 * the space may be ones that must not run. `path` may be NULL. */
tp_status tp_foreign_add_stored(tp_foreign_subject *foreign, const char *path, tp_error *err);

/* Fails, since `name` is none of the space's first `axis_count` parameters. */
tp_status tp_foreign_refuse_name(const tp_space *space, const char *name, int axis_count,
                                 tp_error *err);

#endif
