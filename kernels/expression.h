/* Expressions as people write them in C or Python: a parser that gives a tree, and an evaluator. */
#ifndef KERNELS_EXPRESSION_H
#define KERNELS_EXPRESSION_H

#include "tileprof/tensor.h"

enum { TP_EXPRESSION_LIMIT_CHARACTERS = 4096, TP_EXPRESSION_LIMIT_DEPTH = 64 };

typedef enum { TP_VALUE_INT, TP_VALUE_REAL, TP_VALUE_TEXT } tp_value_kind;

typedef struct {
    tp_value_kind kind;
    union {
        int64_t whole;
        double real;
        const char *text;
    };
} tp_value;

/* A number if all of `text` is a decimal one, else the text itself, which is not copied. */
tp_value tp_value_of_text(const char *text);

/* Negative, 0 or positive. Exact between any two numbers; numbers come before texts. */
int tp_value_compare(tp_value a, tp_value b);

typedef enum {
    TP_NODE_LITERAL,
    TP_NODE_NAME,
    TP_NODE_CALL,   /* `name`, with any number of operands. */
    TP_NODE_CHOICE, /* The condition, the value if it holds, and the value if not. */
    TP_NODE_NEGATE,
    TP_NODE_NOT,
    TP_NODE_ADD,
    TP_NODE_SUBTRACT,
    TP_NODE_MULTIPLY,
    TP_NODE_DIVIDE,
    TP_NODE_FLOOR_DIVIDE,
    TP_NODE_REMAINDER,
    TP_NODE_POWER,
    TP_NODE_SHIFT_LEFT,
    TP_NODE_SHIFT_RIGHT,
    TP_NODE_BIT_AND,
    TP_NODE_BIT_OR,
    TP_NODE_EQUAL,
    TP_NODE_UNEQUAL,
    TP_NODE_LESS,
    TP_NODE_LESS_EQUAL,
    TP_NODE_GREATER,
    TP_NODE_GREATER_EQUAL,
    TP_NODE_AND,
    TP_NODE_OR,
} tp_node_kind;

/* `a < b < c` becomes `a < b and b < c`, and `a in (b, c)` becomes `a == b or a == c`. The repeated
 * operand is one node with two users. */
typedef struct {
    tp_node_kind kind;
    int column; /* From 1. */
    int operand_count;
    const int *operands; /* Places among the nodes, all before this node's own. */
    tp_value literal;
    const char *name;
    int binding; /* After tp_expression_bind: the place of a name's value, or of a function. */
} tp_node;

typedef struct {
    const char *source;
    tp_node *nodes; /* Operands come before their users, so the root is the last. */
    int node_count;
} tp_expression;

/* Knows no names or functions: what they mean is for whoever walks the tree. */
tp_status tp_expression_parse(const char *text, tp_expression **expression, tp_error *err);
void tp_expression_free(tp_expression *expression);

/* Prepares for evaluation: looks up each name among `names`, and each call among the functions. */
tp_status tp_expression_bind(tp_expression *expression, const char *const *names, int count,
                             tp_error *err);

/* `values` go with the names that were bound. Whole numbers stay exact. Overflow and division by
 * zero fail with TP_ERR_LIMIT, and text where a number belongs with TP_ERR_INPUT. */
tp_status tp_expression_evaluate(const tp_expression *expression, const tp_value *values,
                                 tp_value *result, tp_error *err);

/* The same, for a condition: whether the result is a number other than 0. Bit i of `undecided`
 * marks value i as not yet chosen; `holds` is then false only if no choice can make it true. */
tp_status tp_expression_test(const tp_expression *expression, const tp_value *values,
                             uint64_t undecided, bool *holds, tp_error *err);

#endif
