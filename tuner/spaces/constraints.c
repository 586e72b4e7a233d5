/* Which points of a space are legal, and why the others are not. */
#include "tuner/spaces/inside.h"

#include "core/text.h"

/* Axes first, so that a name's binding is also its axis's bit. */
enum { MAX_NAMES = TP_MAX_AXES + TP_MAX_CONSTANTS };

static tp_status blame(const char *source, tp_status status, tp_error *err)
{
    if (status != TP_OK)
        tp_error_prefix(err, "constraint '%.120s'", source);
    return status;
}

tp_status tp_space_constrain(tp_space *space, const char *expression, tp_error *err)
{
    if (space->constraint_count == TP_MAX_CONSTRAINTS)
        return tp_fail(err, TP_ERR_LIMIT, "the limit is %d constraints: join some with 'and'",
                       TP_MAX_CONSTRAINTS);
    tp_constraint *next = &space->constraints[space->constraint_count];
    TP_TRY(blame(expression, tp_expression_parse(expression, &next->expression, err), err));
    space->constraint_count++;
    return TP_OK;
}

/* Lets `staging == copy` go without quotes, which a shell makes awkward. */
static void quote_bare_word(const tp_space *space, tp_node *node)
{
    tp_value word = {.kind = TP_VALUE_TEXT, .text = node->name};
    uint32_t place;
    for (int axis = 0; axis < space->axis_count; axis++)
        if (tp_axis_place(&space->axes[axis], word, &place)) {
            node->kind = TP_NODE_LITERAL;
            node->literal = word;
        }
}

tp_status tp_space_bind(tp_space *space, tp_error *err)
{
    const char *names[MAX_NAMES];
    int count = 0;
    for (int i = 0; i < space->axis_count; i++)
        names[count++] = space->axes[i].name;
    for (int i = 0; i < space->constant_count; i++)
        names[count++] = space->constant_names[i];
    for (int c = 0; c < space->constraint_count; c++) {
        tp_constraint *constraint = &space->constraints[c];
        tp_expression *tree = constraint->expression;
        tp_node *nodes = tree->nodes;
        for (int i = 0; i < tree->node_count; i++)
            if (nodes[i].kind == TP_NODE_NAME && tp_name_index(nodes[i].name, names, count) < 0)
                quote_bare_word(space, &nodes[i]);
        TP_TRY(blame(tree->source, tp_expression_bind(tree, names, count, err), err));
        for (int i = 0; i < tree->node_count; i++)
            if (nodes[i].kind == TP_NODE_NAME && nodes[i].binding < space->axis_count)
                constraint->axes |= UINT64_C(1) << nodes[i].binding;
        if (!constraint->axes) /* It must still be applied. */
            constraint->axes = UINT64_MAX;
    }
    return TP_OK;
}

/* Arithmetic that fails rules out its point; text used as a number is the user's mistake. */
static tp_status apply(const tp_expression *tree, const tp_value *values, uint64_t undecided,
                       tp_ruling *ruling, tp_error *err)
{
    tp_error cause;
    tp_status status = tp_expression_test(tree, values, undecided, &ruling->allowed, &cause);
    ruling->reason = tree->source;
    if (status == TP_ERR_INPUT)
        return blame(tree->source, tp_fail(err, status, "%s", cause.message), err);
    if (status != TP_OK) {
        TP_TEXT_SET(ruling->text.text, "%.120s (%s)", tree->source, cause.message);
        ruling->reason = ruling->text.text;
    }
    return TP_OK;
}

tp_status tp_space_rule(const tp_space *space, const tp_point *point, uint64_t changed,
                        uint64_t undecided, tp_ruling *ruling, tp_error *err)
{
    tp_value values[MAX_NAMES];
    for (int i = 0; i < space->axis_count; i++)
        values[i] = tp_axis_value(&space->axes[i], point->place[i]);
    for (int i = 0; i < space->constant_count; i++)
        values[space->axis_count + i] = space->constants[i];
    ruling->allowed = true;
    for (int i = 0; i < space->constraint_count && ruling->allowed; i++)
        if (space->constraints[i].axes & changed)
            TP_TRY(apply(space->constraints[i].expression, values, undecided, ruling, err));
    if (ruling->allowed && !undecided && space->check) {
        ruling->text.text[0] = '\0';
        ruling->allowed = space->check(space->check_context, space, point, &ruling->text);
        ruling->reason = ruling->text.text;
    }
    return TP_OK;
}

bool tp_space_allows(const tp_space *space, const tp_point *point, tp_label *why)
{
    tp_ruling ruling = {.allowed = true, .reason = "it is not on the space's axes"};
    for (int i = 0; i < TP_MAX_AXES; i++)
        ruling.allowed &= point->place[i] < (i < space->axis_count ? space->axes[i].length : 1);
    bool allowed = ruling.allowed &&
                   tp_space_rule(space, point, UINT64_MAX, 0, &ruling, NULL) == TP_OK &&
                   ruling.allowed;
    if (!allowed && why)
        TP_TEXT_SET(why->text, "%s", ruling.reason);
    return allowed;
}
