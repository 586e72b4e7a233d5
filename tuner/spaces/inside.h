/* The parts of a space, for the code that builds, surveys or models one. */
#ifndef TUNER_SPACES_INSIDE_H
#define TUNER_SPACES_INSIDE_H

#include "tuner/spaces/axis.h"
#include "tuner/spaces/point_set.h"

enum { TP_MAX_REASONS = 2 * TP_MAX_CONSTRAINTS };

typedef struct {
    tp_expression *expression;
    uint64_t axes; /* A bit for each that it names. */
} tp_constraint;

/* Every point that the check can accept, for a space that knows them beforehand. Such a space
 * takes no further axes. */
typedef struct {
    int64_t count;
    /* Is given the check's context. False when that one is not on the space's axes. */
    bool (*point)(void *context, int64_t index, tp_point *point);
    const char *why_absent;
} tp_roster;

struct tp_space {
    int axis_count, constant_count, constraint_count;
    tp_axis axes[TP_MAX_AXES];
    char constant_names[TP_MAX_CONSTANTS][TP_MAX_AXIS_NAME_BYTES + 1];
    tp_value constants[TP_MAX_CONSTANTS];
    tp_constraint constraints[TP_MAX_CONSTRAINTS];
    tp_space_check check;
    void *check_context;
    tp_roster roster;
    /* The survey fills in the rest. */
    tp_point_set legal;
    tp_census census;
    tp_rejection reasons[TP_MAX_REASONS];
};

/* Adds or replaces. The space takes the axis over, even on failure. */
tp_status tp_space_take_axis(tp_space *space, tp_axis *axis, tp_error *err);

/* Resolves the constraints' names. */
tp_status tp_space_bind(tp_space *space, tp_error *err);

typedef struct {
    bool allowed;
    const char *reason; /* If not allowed. It may point into `text`. */
    tp_label text;
} tp_ruling;

/* Applies the constraints that name one of the `changed` axes, and the check once no axis is
 * `undecided`. Both have a bit for each axis. Fails only on a constraint that makes no sense. */
tp_status tp_space_rule(const tp_space *space, const tp_point *point, uint64_t changed,
                        uint64_t undecided, tp_ruling *ruling, tp_error *err);

#endif
