/* Finding a space's legal points in bounded time: all of them if that is quick, else a sample. */
#include "tuner/spaces/inside.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "core/text.h"
#include "tileprof/plan.h"

enum {
    MOST_LISTED = 1 << 17,
    SAMPLE_POINTS = 20000,
    MOST_DRAWS = 100000,
    /* Fewer than this from blind draws means constraints so tight that points must be built. */
    SCARCE_POINTS = 2000,
    /* Each stage may spend this much, counted in nodes of the constraints' trees. */
    STAGE_EFFORT = 16 << 20,
    LEAST_EFFORT = 16,
    LONGEST_SCAN = 4096,
};

typedef struct {
    tp_space *space;
    tp_point point;
    uint64_t random;
    int64_t rulings_left, stage_rulings;
    bool cut_short;
    tp_error *err;
} surveyor;

static uint64_t bit(int axis)
{
    return UINT64_C(1) << axis;
}

static void count_rejection(tp_space *space, const char *reason, int64_t count)
{
    int index = 0, *reason_count = &space->census.reason_count;
    while (index < *reason_count &&
           strncmp(space->reasons[index].reason.text, reason, TP_MAX_VALUE_BYTES) != 0)
        index++;
    if (index >= TP_MAX_REASONS - 1) {
        index = TP_MAX_REASONS - 1;
        reason = "other reasons";
    }
    if (index == *reason_count) {
        space->reasons[(*reason_count)++].count = 0;
        TP_TEXT_SET(space->reasons[index].reason.text, "%s", reason);
    }
    space->reasons[index].count += count;
    space->census.examined += count;
}

/* Rules on the point so far, which stands for `count` whole ones, and records the result. */
static tp_status examine(surveyor *s, uint64_t changed, uint64_t undecided, int64_t count,
                         bool *allowed)
{
    tp_ruling ruling;
    s->rulings_left--;
    TP_TRY(tp_space_rule(s->space, &s->point, changed, undecided, &ruling, s->err));
    *allowed = ruling.allowed;
    if (!ruling.allowed && count > 0)
        count_rejection(s->space, ruling.reason, count);
    if (!ruling.allowed || undecided)
        return TP_OK;
    s->space->census.examined += count;
    s->space->census.legal += count;
    return tp_point_set_add(&s->space->legal, &s->point, s->err);
}

/* A constraint that fails on the leading axes rules out all that could follow them at once. */
static tp_status enumerate(surveyor *s, int axis, int64_t combinations)
{
    const tp_space *space = s->space;
    uint64_t undecided = bit(space->axis_count) - bit(axis + 1);
    int64_t each = combinations / space->axes[axis].length;
    for (int64_t place = 0; place < space->axes[axis].length; place++) {
        s->cut_short |= s->rulings_left <= 0 || space->legal.count == MOST_LISTED;
        if (s->cut_short)
            break;
        bool allowed;
        s->point.place[axis] = (uint32_t)place;
        TP_TRY(examine(s, bit(axis), undecided, each, &allowed));
        if (allowed && undecided)
            TP_TRY(enumerate(s, axis + 1, each));
    }
    return TP_OK;
}

static tp_status draw_blindly(surveyor *s)
{
    const tp_space *space = s->space;
    s->rulings_left = tp_min(s->stage_rulings, MOST_DRAWS);
    while (s->rulings_left > 0 && space->legal.count < SAMPLE_POINTS) {
        bool allowed;
        for (int axis = 0; axis < space->axis_count; axis++)
            s->point.place[axis] = (uint32_t)tp_random_below(&s->random, space->axes[axis].length);
        TP_TRY(examine(s, UINT64_MAX, 0, 1, &allowed));
    }
    return TP_OK;
}

/* Tries values upwards from a random one until the constraints can still hold. Budgets such as
 * a*b*c <= 64 leave only small values, so `favour_small` draws on a log scale. */
static tp_status settle_axis(surveyor *s, int axis, uint64_t undecided, bool favour_small,
                             int64_t scan, bool *allowed)
{
    const tp_axis *of = &s->space->axes[axis];
    int64_t start = favour_small
                        ? (int64_t)pow((double)of->length, tp_random_between(&s->random, 0, 1)) - 1
                        : tp_random_below(&s->random, of->length);
    *allowed = false;
    for (int64_t i = 0; i < tp_min(of->length, scan) && !*allowed; i++) {
        s->point.place[axis] = tp_axis_ranked(of, (start + i) % of->length);
        TP_TRY(examine(s, bit(axis), undecided, 0, allowed));
    }
    return TP_OK;
}

/* Chooses one axis after another, in a random order. These points are no fair sample, so they stay
 * out of the counts. Equalities need long scans and budgets many short ones, so each way of
 * building gets the same effort. */
static tp_status build_points(surveyor *s, bool favour_small, int64_t scan, int64_t rulings)
{
    const int axis_count = s->space->axis_count;
    const int64_t enough = s->space->legal.count + SCARCE_POINTS;
    for (s->rulings_left = rulings; s->rulings_left > 0 && s->space->legal.count < enough;) {
        bool allowed = true;
        for (uint64_t undecided = bit(axis_count) - 1; undecided && allowed;) {
            int axis = (int)tp_random_below(&s->random, axis_count);
            if (!(undecided & bit(axis)))
                continue;
            undecided &= ~bit(axis);
            TP_TRY(settle_axis(s, axis, undecided, favour_small, scan, &allowed));
        }
    }
    return TP_OK;
}

static tp_status sample(surveyor *s)
{
    tp_space *space = s->space;
    tp_point_set listed = space->legal;
    space->legal = (tp_point_set){0};
    space->census = (tp_census){
        .combinations = space->census.combinations, .sampled = true, .reasons = space->reasons};
    tp_status status = draw_blindly(s);
    bool scarce = space->legal.count < SCARCE_POINTS;
    for (int way = 0; way < 4 && scarce && status == TP_OK; way++)
        status = build_points(s, way % 2, way / 2 ? LONGEST_SCAN : 2, s->stage_rulings / 4);
    /* What the enumeration found lies in one corner, so it only makes up for a poor sample. */
    for (int64_t i = 0; i < listed.count && space->legal.count < SCARCE_POINTS && !status; i++)
        status = tp_point_set_add(&space->legal, &listed.points[i], s->err);
    tp_point_set_free(&listed);
    return status;
}

static tp_status call_roster(surveyor *s)
{
    tp_space *space = s->space;
    for (int64_t i = 0; i < space->roster.count; i++) {
        bool allowed;
        if (space->roster.point(space->check_context, i, &s->point))
            TP_TRY(examine(s, UINT64_MAX, 0, 1, &allowed));
    }
    double absent = space->census.combinations - (double)space->census.examined;
    if (absent > 0 && absent < 0x1p62)
        count_rejection(space, space->roster.why_absent, (int64_t)absent);
    return TP_OK;
}

static int in_grid_order(const void *left, const void *right)
{
    const uint32_t *a = ((const tp_point *)left)->place, *b = ((const tp_point *)right)->place;
    int axis = 0;
    while (axis < TP_MAX_AXES - 1 && a[axis] == b[axis])
        axis++;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

static tp_status fail_empty(const tp_census *census, tp_error *err)
{
    char reasons[360] = "";
    for (int i = 0; i < census->reason_count; i++)
        tp_text_append(reasons, sizeof reasons, "%s%" PRId64 " by '%.100s'", i ? ", " : "",
                       census->reasons[i].count, census->reasons[i].reason.text);
    if (census->sampled)
        return tp_fail(err, TP_ERR_INPUT,
                       "no legal configuration was found in a sample of the %.3g combinations "
                       "(rejected: %s): loosen a constraint, or narrow the values",
                       census->combinations, reasons);
    return tp_fail(err, TP_ERR_INPUT,
                   "no configuration is legal (rejected: %s): loosen a constraint, or give other "
                   "values",
                   reasons);
}

static tp_status find_points(surveyor *s)
{
    const tp_space *space = s->space;
    if (space->roster.point)
        return call_roster(s);
    int64_t combinations = 1;
    for (int axis = 0; axis < space->axis_count; axis++)
        s->cut_short |=
            __builtin_mul_overflow(combinations, space->axes[axis].length, &combinations);
    if (!s->cut_short)
        TP_TRY(enumerate(s, 0, combinations));
    return s->cut_short ? sample(s) : TP_OK;
}

tp_status tp_space_survey(tp_space *space, uint64_t seed, tp_error *err)
{
    if (space->axis_count == 0)
        return tp_fail(err, TP_ERR_INPUT, "there is nothing to search: give a parameter");
    TP_TRY(tp_space_bind(space, err));
    tp_point_set_free(&space->legal);
    space->census = (tp_census){.combinations = 1, .reasons = space->reasons};
    for (int axis = 0; axis < space->axis_count; axis++)
        space->census.combinations *= (double)space->axes[axis].length;
    int64_t effort = LEAST_EFFORT;
    for (int i = 0; i < space->constraint_count; i++)
        effort += space->constraints[i].expression->node_count;
    surveyor s = {.space = space, .random = seed, .err = err};
    s.rulings_left = s.stage_rulings = STAGE_EFFORT / effort;
    TP_TRY(find_points(&s));
    if (space->legal.count == 0)
        return fail_empty(&space->census, err);
    /* This spoils the set's index, which nothing needs from here on. */
    qsort(space->legal.points, (size_t)space->legal.count, sizeof(tp_point), in_grid_order);
    return TP_OK;
}
