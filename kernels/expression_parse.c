/* Precedence climbing, with Python's precedences; C's `!` binds as tightly as it does in C. */
#include "kernels/expression.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"

enum { LOOSEST, EITHER, BOTH, NEGATION, COMPARISON, BIT_OR, BIT_AND, SHIFT, SUM, PRODUCT, SIGN };

/* A spelling comes before those that it starts with. */
static const struct {
    const char *spelling;
    tp_node_kind kind;
    int level;
} operators[] = {
    {"||", TP_NODE_OR, EITHER},
    {"or", TP_NODE_OR, EITHER},
    {"&&", TP_NODE_AND, BOTH},
    {"and", TP_NODE_AND, BOTH},
    {"<<", TP_NODE_SHIFT_LEFT, SHIFT},
    {">>", TP_NODE_SHIFT_RIGHT, SHIFT},
    {"==", TP_NODE_EQUAL, COMPARISON},
    {"!=", TP_NODE_UNEQUAL, COMPARISON},
    {"<=", TP_NODE_LESS_EQUAL, COMPARISON},
    {">=", TP_NODE_GREATER_EQUAL, COMPARISON},
    {"<", TP_NODE_LESS, COMPARISON},
    {">", TP_NODE_GREATER, COMPARISON},
    {"|", TP_NODE_BIT_OR, BIT_OR},
    {"&", TP_NODE_BIT_AND, BIT_AND},
    {"+", TP_NODE_ADD, SUM},
    {"-", TP_NODE_SUBTRACT, SUM},
    {"**", TP_NODE_POWER, SIGN},
    {"*", TP_NODE_MULTIPLY, PRODUCT},
    {"//", TP_NODE_FLOOR_DIVIDE, PRODUCT},
    {"/", TP_NODE_DIVIDE, PRODUCT},
    {"%", TP_NODE_REMAINDER, PRODUCT},
};

/* No construct needs more than these for each of its characters, so nothing ever has to grow. */
enum { NODES_PER_CHARACTER = 2, OPERANDS_PER_CHARACTER = 4, TEXT_PER_CHARACTER = 2 };

typedef struct {
    tp_expression *tree;
    const char *at;
    int *next_operand;
    char *next_text;
    /* The arguments of the calls that are still open. */
    int pending[TP_EXPRESSION_LIMIT_CHARACTERS], pending_count;
    int depth;
    tp_error *err;
} parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_part(char c)
{
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Of the next token. */
static int column(parser *p)
{
    p->at += strspn(p->at, " \t\r\n");
    return (int)(p->at - p->tree->source) + 1;
}

static bool sees(parser *p, const char *token)
{
    size_t length = strlen(token);
    column(p);
    return strncasecmp(p->at, token, length) == 0 &&
           !(is_word_part(token[0]) && is_word_part(p->at[length]));
}

static bool take(parser *p, const char *token)
{
    bool seen = sees(p, token);
    p->at += seen ? strlen(token) : 0;
    return seen;
}

static tp_status fail_expecting(parser *p, const char *wanted)
{
    int place = column(p);
    if (!*p->at)
        return tp_fail(p->err, TP_ERR_INPUT, "column %d: expected %s, but the expression ends",
                       place, wanted);
    const char *hint = *p->at == '='   ? " (to compare, write ==, <= or >=)"
                       : *p->at == '^' ? " (for a power, write **)"
                                       : "";
    return tp_fail(p->err, TP_ERR_INPUT, "column %d: expected %s at '%.20s'%s", place, wanted,
                   p->at, hint);
}

static tp_status expect(parser *p, const char *token)
{
    tp_label quoted;
    TP_TEXT_SET(quoted.text, "'%s'", token);
    return take(p, token) ? TP_OK : fail_expecting(p, quoted.text);
}

static int add(parser *p, tp_node node, const int *operands, int count)
{
    node.operands = p->next_operand;
    node.operand_count = count;
    for (int i = 0; i < count; i++)
        *p->next_operand++ = operands[i];
    p->tree->nodes[p->tree->node_count] = node;
    return p->tree->node_count++;
}

static int add_unary(parser *p, tp_node_kind kind, int place, int operand)
{
    return add(p, (tp_node){.kind = kind, .column = place}, &operand, 1);
}

static int add_binary(parser *p, tp_node_kind kind, int place, int left, int right)
{
    return add(p, (tp_node){.kind = kind, .column = place}, (int[]){left, right}, 2);
}

static int add_literal(parser *p, int place, tp_value value)
{
    return add(p, (tp_node){.kind = TP_NODE_LITERAL, .column = place, .literal = value}, NULL, 0);
}

static char *take_text(parser *p, size_t length)
{
    char *text = memcpy(p->next_text, p->at, length);
    text[length] = '\0';
    p->next_text += length + 1;
    p->at += length;
    return text;
}

static tp_status parse_number(parser *p, int *node)
{
    int place = column(p);
    const char *end = p->at + 1;
    while (is_word_part(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && (end[-1] == 'e' || end[-1] == 'E')))
        end++;
    const char *text = take_text(p, (size_t)(end - p->at));
    tp_value value = tp_value_of_text(text);
    if (value.kind == TP_VALUE_TEXT)
        return tp_fail(p->err, TP_ERR_INPUT,
                       "column %d: '%.40s' is not a decimal number that fits in 64 bits", place,
                       text);
    *node = add_literal(p, place, value);
    return TP_OK;
}

static tp_status parse_string(parser *p, int *node)
{
    int place = column(p);
    const char quote = *p->at++, *text = p->next_text;
    for (; *p->at != quote; p->at++) {
        if (!*p->at)
            return tp_fail(p->err, TP_ERR_INPUT, "column %d: the quote is never closed", place);
        p->at += p->at[0] == '\\' && (p->at[1] == quote || p->at[1] == '\\');
        *p->next_text++ = *p->at;
    }
    p->at++;
    *p->next_text++ = '\0';
    *node = add_literal(p, place, (tp_value){.kind = TP_VALUE_TEXT, .text = text});
    return TP_OK;
}

static tp_status parse(parser *p, int level, int *node);

static tp_status parse_name(parser *p, int *node)
{
    tp_node made = {.kind = TP_NODE_NAME, .column = column(p)};
    size_t length = 0;
    while (is_word_part(p->at[length]))
        length++;
    made.name = take_text(p, length);
    int first = p->pending_count;
    if (take(p, "(")) {
        made.kind = TP_NODE_CALL;
        for (bool more = !sees(p, ")"); more; more = take(p, ",")) {
            TP_TRY(parse(p, LOOSEST, node));
            p->pending[p->pending_count++] = *node;
        }
        TP_TRY(expect(p, ")"));
    }
    *node = add(p, made, p->pending + first, p->pending_count - first);
    p->pending_count = first;
    return TP_OK;
}

static tp_status parse_prefixed(parser *p, tp_node_kind kind, int place, int level, int *node)
{
    TP_TRY(parse(p, level, node));
    *node = add_unary(p, kind, place, *node);
    return TP_OK;
}

static tp_status parse_operand(parser *p, int *node)
{
    int place = column(p);
    if (take(p, "not"))
        return parse_prefixed(p, TP_NODE_NOT, place, NEGATION, node);
    if (take(p, "!"))
        return parse_prefixed(p, TP_NODE_NOT, place, SIGN, node);
    if (take(p, "-"))
        return parse_prefixed(p, TP_NODE_NEGATE, place, SIGN, node);
    if (take(p, "+"))
        return parse(p, SIGN, node);
    if (take(p, "(")) {
        TP_TRY(parse(p, LOOSEST, node));
        return expect(p, ")");
    }
    if (is_digit(p->at[0]) || (p->at[0] == '.' && is_digit(p->at[1])))
        return parse_number(p, node);
    if (*p->at == '\'' || *p->at == '"')
        return parse_string(p, node);
    if (!is_word_part(*p->at) || sees(p, "and") || sees(p, "or"))
        return fail_expecting(p, "a value");
    return parse_name(p, node);
}

/* What follows `in`; `*node` is the value that is looked for. */
static tp_status parse_membership(parser *p, int place, int *node)
{
    const char *closer = take(p, "(") ? ")" : take(p, "[") ? "]" : take(p, "{") ? "}" : NULL;
    if (!closer)
        return fail_expecting(p, "a list such as (1, 2)");
    int sought = *node, member;
    do {
        TP_TRY(parse(p, LOOSEST, &member));
        int equal = add_binary(p, TP_NODE_EQUAL, place, sought, member);
        *node = *node == sought ? equal : add_binary(p, TP_NODE_OR, place, *node, equal);
    } while (take(p, ",") && !sees(p, closer));
    return expect(p, closer);
}

static tp_status parse_choice(parser *p, int *node)
{
    tp_node choice = {.kind = TP_NODE_CHOICE, .column = column(p)};
    int operands[3] = {*node, *node};
    bool python = take(p, "if");
    if (!python && !take(p, "?"))
        return TP_OK;
    TP_TRY(python ? parse(p, EITHER, &operands[0]) : parse(p, LOOSEST, &operands[1]));
    TP_TRY(expect(p, python ? "else" : ":"));
    TP_TRY(parse(p, LOOSEST, &operands[2]));
    *node = add(p, choice, operands, 3);
    return TP_OK;
}

static tp_status parse_operations(parser *p, int level, int *node)
{
    int compared = -1; /* The right side of the comparison just made. */
    for (;;) {
        int place = column(p), row = 0, right = 0;
        if (level <= COMPARISON && (sees(p, "in") || sees(p, "not"))) {
            bool negated = take(p, "not");
            TP_TRY(expect(p, "in"));
            TP_TRY(parse_membership(p, place, node));
            *node = negated ? add_unary(p, TP_NODE_NOT, place, *node) : *node;
            compared = -1;
            continue;
        }
        while (row < TP_COUNT(operators) && !sees(p, operators[row].spelling))
            row++;
        if (row == TP_COUNT(operators) || operators[row].level < level)
            return TP_OK;
        tp_node_kind kind = operators[row].kind;
        take(p, operators[row].spelling);
        TP_TRY(parse(p, operators[row].level + (kind != TP_NODE_POWER), &right));
        bool compares = operators[row].level == COMPARISON, chains = compares && compared >= 0;
        int made = add_binary(p, kind, place, chains ? compared : *node, right);
        *node = chains ? add_binary(p, TP_NODE_AND, place, *node, made) : made;
        compared = compares ? right : -1;
    }
}

/* Takes the operators that bind at least as tightly as `level`. */
static tp_status parse(parser *p, int level, int *node)
{
    if (++p->depth > TP_EXPRESSION_LIMIT_DEPTH)
        return tp_fail(p->err, TP_ERR_LIMIT,
                       "column %d: it nests deeper than the limit of %d levels: simplify it",
                       column(p), TP_EXPRESSION_LIMIT_DEPTH);
    TP_TRY(parse_operand(p, node));
    TP_TRY(parse_operations(p, level, node));
    if (level == LOOSEST)
        TP_TRY(parse_choice(p, node));
    p->depth--;
    return TP_OK;
}

tp_status tp_expression_parse(const char *text, tp_expression **expression, tp_error *err)
{
    *expression = NULL;
    size_t size = strlen(text) + 1;
    if (size - 1 > TP_EXPRESSION_LIMIT_CHARACTERS)
        return tp_fail(err, TP_ERR_LIMIT, "it has %zu characters, and the limit is %d: shorten it",
                       size - 1, TP_EXPRESSION_LIMIT_CHARACTERS);
    tp_expression *tree = calloc(1, sizeof *tree + size * (NODES_PER_CHARACTER * sizeof(tp_node) +
                                                           OPERANDS_PER_CHARACTER * sizeof(int) +
                                                           1 + TEXT_PER_CHARACTER));
    if (!tree)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory for an expression");
    tree->nodes = (tp_node *)(tree + 1);
    int *operands = (int *)(tree->nodes + size * NODES_PER_CHARACTER), root = 0;
    char *source = memcpy(operands + size * OPERANDS_PER_CHARACTER, text, size);
    tree->source = source;
    parser p = {.tree = tree,
                .at = source,
                .next_operand = operands,
                .next_text = source + size,
                .err = err};
    tp_status status = parse(&p, LOOSEST, &root);
    if (status == TP_OK && column(&p) < (int)size)
        status = fail_expecting(&p, "an operator");
    if (status == TP_OK)
        *expression = tree;
    else
        free(tree);
    return status;
}

void tp_expression_free(tp_expression *expression)
{
    free(expression);
}
