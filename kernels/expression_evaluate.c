/* Every node is worked out in order, with no recursion. A fault is a value like any other, so one
 * in a branch that `and`, `or` or a choice does not take has no effect. */
#include "kernels/expression.h"

#include <math.h>
#include <string.h>

#include "core/text.h"

typedef enum { SOUND, UNDECIDED, OVERFLOWED, DIVIDED_BY_ZERO, NOT_NUMBER, NOT_WHOLE } fault;

typedef struct {
    tp_value value;
    fault fault;
    int column;
} outcome;

enum { MIN, MAX, ABS, FLOOR, CEIL };
static const char *const functions[] = {"min", "max", "abs", "floor", "ceil"};

tp_value tp_value_of_text(const char *text)
{
    tp_value value = {.kind = TP_VALUE_INT};
    bool whole = !text[strspn(text, "+-0123456789")];
    if (whole && tp_text_to_int(text, &value.whole))
        return value;
    /* A whole number that is too long stays text, since a double would lose its digits. */
    value.kind = TP_VALUE_REAL;
    if (!whole && !text[strspn(text, "+-0123456789.eE")] && tp_text_to_real(text, &value.real))
        return value;
    return (tp_value){.kind = TP_VALUE_TEXT, .text = text};
}

/* A long double holds every 64-bit integer, on x86-64 and on aarch64. */
static long double exact(tp_value value)
{
    return value.kind == TP_VALUE_INT ? (long double)value.whole : value.real;
}

int tp_value_compare(tp_value a, tp_value b)
{
    if (a.kind == TP_VALUE_INT && b.kind == TP_VALUE_INT)
        return (a.whole > b.whole) - (a.whole < b.whole);
    if (a.kind != TP_VALUE_TEXT && b.kind != TP_VALUE_TEXT)
        return (exact(a) > exact(b)) - (exact(a) < exact(b));
    return a.kind == b.kind ? strcmp(a.text, b.text) : a.kind == TP_VALUE_TEXT ? 1 : -1;
}

static outcome whole(int64_t value)
{
    return (outcome){.value = {.kind = TP_VALUE_INT, .whole = value}};
}

static outcome failed(fault cause)
{
    return (outcome){.fault = cause};
}

static outcome real(double value)
{
    return isfinite(value) ? (outcome){.value = {.kind = TP_VALUE_REAL, .real = value}}
                           : failed(OVERFLOWED);
}

static outcome real_arithmetic(tp_node_kind kind, double a, double b)
{
    switch (kind) {
    case TP_NODE_ADD:
        return real(a + b);
    case TP_NODE_SUBTRACT:
        return real(a - b);
    case TP_NODE_MULTIPLY:
        return real(a * b);
    case TP_NODE_DIVIDE:
        return real(a / b);
    case TP_NODE_FLOOR_DIVIDE:
        return real(floor(a / b));
    case TP_NODE_REMAINDER: {
        double rest = fmod(a, b);
        return real(rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest);
    }
    case TP_NODE_POWER:
        return real(pow(a, b));
    default:
        return failed(NOT_WHOLE);
    }
}

static outcome whole_product(int64_t a, int64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? failed(OVERFLOWED) : whole(a);
}

static outcome whole_power(int64_t base, int64_t exponent)
{
    if (exponent < 0)
        return real(pow((double)base, (double)exponent));
    int64_t result = 1;
    for (; exponent > 0; exponent /= 2)
        if ((exponent % 2 && __builtin_mul_overflow(result, base, &result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return failed(OVERFLOWED);
    return whole(result);
}

static outcome whole_division(tp_node_kind kind, int64_t a, int64_t b)
{
    if (b == -1) /* The processor traps on INT64_MIN / -1. */
        return kind == TP_NODE_REMAINDER ? whole(0) : whole_product(a, -1);
    int64_t rest = a % b;
    bool rounded_up = rest != 0 && (rest < 0) != (b < 0);
    if (kind == TP_NODE_REMAINDER)
        return whole(rounded_up ? rest + b : rest);
    return kind == TP_NODE_DIVIDE && rest ? real((double)a / (double)b) : whole(a / b - rounded_up);
}

static outcome whole_arithmetic(tp_node_kind kind, int64_t a, int64_t b)
{
    switch (kind) {
    case TP_NODE_ADD:
        return __builtin_add_overflow(a, b, &a) ? failed(OVERFLOWED) : whole(a);
    case TP_NODE_SUBTRACT:
        return __builtin_sub_overflow(a, b, &a) ? failed(OVERFLOWED) : whole(a);
    case TP_NODE_MULTIPLY:
        return whole_product(a, b);
    case TP_NODE_POWER:
        return whole_power(a, b);
    case TP_NODE_SHIFT_LEFT:
        return b < 0 || b > 62 ? failed(OVERFLOWED) : whole_product(a, INT64_C(1) << b);
    case TP_NODE_SHIFT_RIGHT:
        return b < 0 ? failed(OVERFLOWED) : whole(a >> (b < 63 ? b : 63));
    case TP_NODE_BIT_AND:
        return whole(a & b);
    case TP_NODE_BIT_OR:
        return whole(a | b);
    default:
        return whole_division(kind, a, b);
    }
}

static outcome binary(tp_node_kind kind, tp_value a, tp_value b)
{
    if (kind == TP_NODE_EQUAL || kind == TP_NODE_UNEQUAL)
        return whole((tp_value_compare(a, b) == 0) == (kind == TP_NODE_EQUAL));
    if (a.kind == TP_VALUE_TEXT || b.kind == TP_VALUE_TEXT)
        return failed(NOT_NUMBER);
    switch (kind) {
    case TP_NODE_LESS:
        return whole(tp_value_compare(a, b) < 0);
    case TP_NODE_LESS_EQUAL:
        return whole(tp_value_compare(a, b) <= 0);
    case TP_NODE_GREATER:
        return whole(tp_value_compare(a, b) > 0);
    case TP_NODE_GREATER_EQUAL:
        return whole(tp_value_compare(a, b) >= 0);
    default:
        break;
    }
    if ((kind == TP_NODE_DIVIDE || kind == TP_NODE_FLOOR_DIVIDE || kind == TP_NODE_REMAINDER) &&
        exact(b) == 0)
        return failed(DIVIDED_BY_ZERO);
    return a.kind == TP_VALUE_INT && b.kind == TP_VALUE_INT
               ? whole_arithmetic(kind, a.whole, b.whole)
               : real_arithmetic(kind, (double)exact(a), (double)exact(b));
}

static outcome truth(outcome of)
{
    if (of.fault)
        return of;
    return of.value.kind == TP_VALUE_TEXT ? failed(NOT_NUMBER) : whole(exact(of.value) != 0);
}

static outcome negated(tp_value value)
{
    return binary(TP_NODE_MULTIPLY, value, whole(-1).value);
}

/* `decisive` is the truth of one side that settles the whole. */
static outcome logic(outcome left, outcome right, bool decisive)
{
    if (left.fault == UNDECIDED && !right.fault && right.value.whole == decisive)
        return right;
    return left.fault || left.value.whole == decisive ? left : right;
}

static outcome call(const tp_node *node, const outcome *known)
{
    tp_value result = known[node->operands[0]].value;
    for (int i = 0; i < node->operand_count; i++) {
        tp_value next = known[node->operands[i]].value;
        if (next.kind == TP_VALUE_TEXT)
            return failed(NOT_NUMBER);
        if ((tp_value_compare(next, result) < 0) == (node->binding == MIN))
            result = next;
    }
    if (node->binding == ABS && exact(result) < 0)
        return negated(result);
    if (node->binding < FLOOR || result.kind == TP_VALUE_INT)
        return (outcome){.value = result};
    double rounded = node->binding == FLOOR ? floor(result.real) : ceil(result.real);
    return fabs(rounded) < 0x1p63 ? whole((int64_t)rounded) : failed(OVERFLOWED);
}

static outcome operate(const tp_node *node, const outcome *known)
{
    const int *operands = node->operands;
    outcome first = known[operands[0]];
    if (node->kind == TP_NODE_AND || node->kind == TP_NODE_OR)
        return logic(truth(first), truth(known[operands[1]]), node->kind == TP_NODE_OR);
    if (node->kind == TP_NODE_CHOICE || node->kind == TP_NODE_NOT) {
        first = truth(first);
        if (first.fault)
            return first;
        return node->kind == TP_NODE_NOT ? whole(!first.value.whole)
                                         : known[operands[first.value.whole ? 1 : 2]];
    }
    for (int i = 0; i < node->operand_count; i++)
        if (known[operands[i]].fault)
            return known[operands[i]];
    if (node->kind == TP_NODE_CALL)
        return call(node, known);
    return node->kind == TP_NODE_NEGATE ? negated(first.value)
                                        : binary(node->kind, first.value, known[operands[1]].value);
}

static outcome run(const tp_expression *expression, const tp_value *values, uint64_t undecided)
{
    outcome known[expression->node_count], last = {0};
    for (int i = 0; i < expression->node_count; i++) {
        const tp_node *node = &expression->nodes[i];
        if (node->kind == TP_NODE_LITERAL)
            last = (outcome){.value = node->literal};
        else if (node->kind != TP_NODE_NAME)
            last = operate(node, known);
        else if (node->binding < 64 && undecided >> node->binding & 1)
            last = failed(UNDECIDED);
        else
            last = (outcome){.value = values[node->binding]};
        last.column = last.column ? last.column : node->column;
        known[i] = last;
    }
    return last;
}

static tp_status judge(outcome result, tp_error *err)
{
    static const char *const causes[] = {[OVERFLOWED] = "the result is out of range",
                                         [DIVIDED_BY_ZERO] = "division by zero",
                                         [NOT_NUMBER] =
                                             "text is used as a number: compare it with == or !=",
                                         [NOT_WHOLE] = "bit operations need whole numbers"};
    if (result.fault <= UNDECIDED)
        return TP_OK;
    return tp_fail(err, result.fault < NOT_NUMBER ? TP_ERR_LIMIT : TP_ERR_INPUT, "column %d: %s",
                   result.column, causes[result.fault]);
}

tp_status tp_expression_evaluate(const tp_expression *expression, const tp_value *values,
                                 tp_value *result, tp_error *err)
{
    outcome root = run(expression, values, 0);
    *result = root.value;
    return judge(root, err);
}

tp_status tp_expression_test(const tp_expression *expression, const tp_value *values,
                             uint64_t undecided, bool *holds, tp_error *err)
{
    outcome root = run(expression, values, undecided), verdict = truth(root);
    verdict.column = root.column;
    *holds = verdict.fault ? verdict.fault == UNDECIDED : verdict.value.whole != 0;
    return judge(verdict, err);
}

static tp_status bind_name(tp_node *node, const char *const *names, int count, tp_error *err)
{
    static const char *const truths[] = {"false", "true"};
    for (node->binding = 0; node->binding < count; node->binding++)
        if (strcmp(node->name, names[node->binding]) == 0)
            return TP_OK;
    node->binding = tp_name_index(node->name, names, count);
    if (node->binding >= 0)
        return TP_OK;
    int truth_index = tp_name_index(node->name, truths, TP_COUNT(truths));
    if (truth_index < 0) {
        tp_error_unknown(err, "name", node->name, names, count);
        return TP_ERR_INPUT;
    }
    node->kind = TP_NODE_LITERAL;
    node->literal = whole(truth_index).value;
    return TP_OK;
}

static tp_status bind_call(tp_node *node, tp_error *err)
{
    node->binding = tp_name_index(node->name, functions, TP_COUNT(functions));
    if (node->binding < 0) {
        tp_error_unknown(err, "function", node->name, functions, TP_COUNT(functions));
        return TP_ERR_INPUT;
    }
    bool many = node->binding <= MAX;
    if (many ? node->operand_count < 2 : node->operand_count != 1)
        return tp_fail(err, TP_ERR_INPUT, "%s takes %s, not %d", node->name,
                       many ? "two or more values" : "one value", node->operand_count);
    return TP_OK;
}

tp_status tp_expression_bind(tp_expression *expression, const char *const *names, int count,
                             tp_error *err)
{
    for (int i = 0; i < expression->node_count; i++) {
        tp_node *node = &expression->nodes[i];
        if ((node->kind == TP_NODE_NAME && bind_name(node, names, count, err) != TP_OK) ||
            (node->kind == TP_NODE_CALL && bind_call(node, err) != TP_OK)) {
            tp_error_prefix(err, "column %d", node->column);
            return TP_ERR_INPUT;
        }
    }
    return TP_OK;
}
