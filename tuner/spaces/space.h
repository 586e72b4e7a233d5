/* What a search may try: named parameters with their values, less what constraints rule out.
 * Create one, give it axes, constants, constraints and a check in any order, then survey it. */
#ifndef TUNER_SPACES_SPACE_H
#define TUNER_SPACES_SPACE_H

#include "kernels/expression.h"

enum {
    TP_MAX_AXES = 32,
    TP_MAX_AXIS_NAME_BYTES = 63,
    TP_MAX_VALUE_BYTES = sizeof(tp_label) - 1,
    TP_MAX_CONSTRAINTS = 64,
    TP_MAX_CONSTANTS = 32,
};

typedef struct tp_space tp_space;

/* The place of each axis's value. Places past the last axis are 0. */
typedef struct {
    uint32_t place[TP_MAX_AXES];
} tp_point;

bool tp_point_equal(const tp_point *a, const tp_point *b);

tp_status tp_space_create(tp_space **space, tp_error *err);
void tp_space_free(tp_space *space);

/* Adds an axis, or replaces the one of that name in any letter case. The texts are copied, and kept
 * as spelt and in their order; repeats are dropped. */
tp_status tp_space_set_axis(tp_space *space, const char *name, const char *const *texts,
                            int64_t count, tp_error *err);

/* The same from --param's text: "tile=256,512", "cores=1:8", "n=0:64:8", "tile=64:4096:*2",
 * "mode=fast,'a, b'". */
tp_status tp_space_parse_axis(tp_space *space, const char *text, tp_error *err);

/* A name that constraints may use, such as numel. An axis of the same name hides it. */
tp_status tp_space_define(tp_space *space, const char *name, int64_t value, tp_error *err);

/* --where. Its syntax is checked here, and its names by the survey. */
tp_status tp_space_constrain(tp_space *space, const char *expression, tp_error *err);

/* Asked about points that meet the constraints, up to some 100,000 times, so it must be quick.
 * Rejections are counted by the text in `why`: give the kind of fault, without the values. */
typedef bool (*tp_space_check)(void *context, const tp_space *space, const tp_point *point,
                               tp_label *why);
void tp_space_set_check(tp_space *space, tp_space_check check, void *context);

typedef struct {
    tp_label reason; /* A constraint's text, or the check's `why`. */
    int64_t count;
} tp_rejection;

typedef struct {
    double combinations; /* Of the axes' values, legal or not. */
    bool sampled;        /* The counts below are of a sample, since there were too many. */
    int64_t examined, legal;
    int reason_count;
    const tp_rejection *reasons; /* Each rejected candidate counts under the first that applied. */
} tp_census;

/* Finds the legal points, or a sample of them; fails, with the reasons, if there is none. The space
 * must not be changed afterwards. */
tp_status tp_space_survey(tp_space *space, uint64_t seed, tp_error *err);

/* These three need the survey. `why` may be NULL. */
tp_census tp_space_census(const tp_space *space);
bool tp_space_allows(const tp_space *space, const tp_point *point, tp_label *why);
/* The legal points that the survey kept: all of them in the grid's order, unless it sampled. */
const tp_point *tp_space_points(const tp_space *space, int64_t *count);

int tp_space_axis_count(const tp_space *space);
const char *tp_space_axis_name(const tp_space *space, int axis);
int64_t tp_space_axis_length(const tp_space *space, int axis);
/* In any letter case; -1 when there is none. */
int tp_space_axis_find(const tp_space *space, const char *name);

tp_value tp_space_value(const tp_space *space, int axis, uint32_t place);
/* As the user spelt it, without quotes: for commands, journals and stores. */
tp_label tp_space_text(const tp_space *space, int axis, uint32_t place);
/* The reverse. False when the axis has no such value. */
bool tp_space_place(const tp_space *space, int axis, const char *text, uint32_t *place);

/* "tile=256,mode=fast", for messages: it may be cut short. */
tp_label tp_space_label(const tp_space *space, const tp_point *point);

#endif
