/* What is tuned. One loop, journal and finals serve every kind; a kind is a file in subjects/. */
#ifndef TUNER_SUBJECT_H
#define TUNER_SUBJECT_H

#include "kernels/forms/assignments.h"
#include "profiler/timing.h"
#include "profiler/worker_wait.h"
#include "tuner/spaces/space.h"

typedef struct {
    tp_point point;
    /* If not 0, it is no legal point but one of the subject's own, such as a heuristic that --where
     * rules out. Those are compared with, and cannot win. */
    int outsider;
} tp_candidate;

bool tp_candidate_equal(const tp_candidate *a, const tp_candidate *b);

/* Finds a point from the names and texts that a store or a journal kept. Starts zeroed but for its
 * space. */
typedef struct {
    const tp_space *space;
    tp_point point;
    uint64_t axes_found;
    bool strayed;
} tp_point_reader;

void tp_point_reader_take(void *reader, const char *name, const char *text);
bool tp_point_reader_is_legal(const tp_point_reader *reader);

/* The contents of the files, and the environment, that a trial depended on. */
typedef struct {
    uint64_t hash;
    uint64_t ignored; /* Tells the subject which files it left out. */
} tp_file_stamp;

/* A candidate, and what has come of running it. */
typedef struct {
    tp_candidate candidate;
    tp_trial_status status;
    char detail[sizeof(tp_figure){0}.why_unknown]; /* How it failed. */
    bool given_up;                                 /* Then nothing else holds. */
    tp_duration duration;
    bool unitless;         /* The duration is a cost in a unit of the subject's own. */
    double sample_seconds; /* Of real time, to take one more sample in a race. */
    tp_file_stamp stamp;
} tp_entrant;

void tp_entrant_fail(tp_entrant *entrant, tp_trial_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

enum { TP_MAX_ENTRANTS = 8, TP_MAX_RIVALS = 3 };

typedef struct tp_subject tp_subject;

/* What befalls a candidate goes into its entrant. An error is one that no other would escape. */
typedef struct {
    /* Makes it ready and judges its results. If that runs it as a race would, it sets a duration.
     */
    tp_status (*check)(tp_subject *subject, tp_entrant *entrant, bool thorough, tp_check *check,
                       tp_error *err);
    /* Times up to TP_MAX_ENTRANTS that have passed a check, in turns. */
    tp_status (*race)(tp_subject *subject, tp_entrant *entrants, int count,
                      const tp_timing_budget *budget, tp_error *err);
    /* Starts a run of the candidate, with its config and the entrant's duration if it has one. */
    void (*describe)(const tp_subject *subject, const tp_entrant *entrant, tp_run *run);
    /* These may be NULL. Without the first, smaller values use less. */
    bool (*uses_less)(const tp_subject *subject, const tp_candidate *a, const tp_candidate *b);
    bool (*is_current)(tp_subject *subject, const tp_point *point, tp_file_stamp stamp);
    /* `default_duration` is the last default's among the rivals, or has no samples. */
    tp_status (*store)(const tp_subject *subject, const char *path, const tp_entrant *winner,
                       const tp_duration *default_duration, bool verified, tp_error *err);
    void (*release)(tp_subject *subject);
} tp_subject_kind;

/* What would be used if the tuning stored nothing. The winner must not be slower. */
typedef struct {
    const char *name; /* "the heuristic's" */
    bool is_default;  /* The search starts from the first such, and measures its gain against it. */
    tp_candidate candidate;
} tp_rival;

struct tp_subject {
    const tp_subject_kind *kind;
    tp_space *space; /* Surveyed. */
    bool recorded;   /* Its costs are looked up: they have no noise, and need no cores. */
    tp_rival rivals[TP_MAX_RIVALS];
    int rival_count;
    /* A stored winner that cannot be run, and that a new one replaces unopposed; or empty. */
    tp_label unopposed;
    bool has_hint;
    tp_point hint; /* Worth an early trial. */
    /* Hashes of what is tuned, and of all else that decides a trial's result. */
    uint64_t name, conditions;
    /* For one trial; a time-out of 0 leaves it to the kind. The tuning sets `gives_up`. */
    tp_patience patience;
};

/* What the user asked of any subject. */
typedef struct {
    tp_texts params, constraints; /* --param and --where */
    tp_texts pins;                /* --set. An operator has these in its case instead. */
    uint64_t seed;
    double timeout_seconds;
    /* The store, whose entry becomes a rival. It need not exist, but a damaged one is refused. */
    const char *store_path;
} tp_subject_request;

/* The workload must outlive the subject. What its config.tiling sets is pinned. */
tp_status tp_subject_of_operator(const tp_workload *workload, const tp_subject_request *request,
                                 tp_subject **subject, tp_error *err);

/* Command lines with {name} for a parameter. `build` and `check` may be NULL. */
typedef struct {
    const char *build, *run, *check, *metric;
} tp_command_lines;

tp_status tp_subject_of_command(const tp_command_lines *lines, const tp_subject_request *request,
                                tp_subject **subject, tp_error *err);

tp_status tp_subject_of_recording(const char *path, const tp_subject_request *request,
                                  tp_subject **subject, tp_error *err);

/* The three above set `*subject` even when they fail, if only to NULL, and it must be freed. */
void tp_subject_free(tp_subject *subject);

/* The rest is for the kinds. */

/* Zeroed memory of `bytes`, which starts with a subject on this machine. */
tp_status tp_subject_create(const tp_subject_kind *kind, size_t bytes,
                            const tp_subject_request *request, tp_subject **subject, tp_error *err);

/* Gives the subject's space the request's parameters, pins and constraints. */
tp_status tp_subject_shape_space(tp_subject *subject, const tp_subject_request *request,
                                 tp_error *err);

/* Surveys it, after refusing parameters that a run could not hold. */
tp_status tp_subject_survey(tp_subject *subject, const tp_subject_request *request, tp_error *err);

/* When there are too many for a run, those that have only one value are left out. */
tp_settings tp_subject_settings(const tp_subject *subject, const tp_point *point);

#endif
