#include "core/text.h"
#include "kernels/expression.h"
#include "tests/support/test.h"

static const char *const names[] = {"n", "tile", "mode"};
static const tp_value values[] = {{.kind = TP_VALUE_INT, .whole = 96},
                                  {.kind = TP_VALUE_INT, .whole = 32},
                                  {.kind = TP_VALUE_TEXT, .text = "a'b, c"}};

static tp_status evaluate(const char *text, tp_value *result)
{
    tp_expression *tree;
    TP_TRY(tp_expression_parse(text, &tree, &err));
    tp_status status = tp_expression_bind(tree, names, TP_COUNT(names), &err);
    if (status == TP_OK)
        status = tp_expression_evaluate(tree, values, result, &err);
    tp_expression_free(tree);
    return status;
}

TEST(gives_what_python_gives_in_either_spelling)
{
    static const char *const cases[][2] = {
        {"1 + 2*3 - 4", "3"},
        {"10 - 3 - 2", "5"},
        {"-2**2", "-4"},
        {"2**3**2", "512"},
        {"2**-1", "0.5"},
        {"7/2", "3.5"},
        {"n/tile", "3"},
        {"-7//2", "-4"},
        {"-7%3", "2"},
        {"7.5%-2", "-0.5"},
        {"1e3+.5", "1000.5"},
        {"1<<2+1", "8"},
        {"n>>4|1", "7"},
        {"tile&(tile-1)==0", "1"},
        {"9007199254740993 - 9007199254740992", "1"},
        {"9007199254740993 > 9007199254740992.0", "1"},
        {"(-9223372036854775807-1) % -1", "0"},
        {"3**39", "4052555153018976267"},
        {"64 < tile < 128", "0"},
        {"16 <= tile < n <= 96", "1"},
        {"(3 > 2) > 1", "0"},
        {"n%tile==0 && !(tile>n) || false", "1"},
        {"not n == 1 AND True", "1"},
        {"!n == 1", "0"},
        {"1 or 0 and 0", "1"},
        {"0 and 1/0", "0"},
        {"1 || mode+1", "1"},
        {"n > 99 ? 1/0 : tile < 9 ? 2 : 3", "3"},
        {"4 if n > tile else 1/0", "4"},
        {"tile in (16, 32,)", "1"},
        {"tile+1 not in [33, 1]", "0"},
        {"mode == 'a\\'b, c' and mode == \"a'b, c\" and mode != 1", "1"},
        {"min(n, max(1, TILE, 2), 50) + abs(-3)", "35"},
        {"ceil(n/50) + floor(-0.5)", "1"},
    };
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_value result, wanted = tp_value_of_text(cases[i][1]);
        assert_ok(evaluate(cases[i][0], &result));
        require(result.kind == wanted.kind && tp_value_compare(result, wanted) == 0, "%s is not %s",
                cases[i][0], cases[i][1]);
    }
}

TEST(faults_name_their_column_and_cause)
{
    static const char *const cases[][2] = {
        {"n%tiel==0", "column 3: unknown name 'tiel': did you mean 'tile'?"},
        {"mxa(1,2)", "did you mean 'max'"},
        {"abs()", "abs takes one value, not 0"},
        {"", "column 1: expected a value"},
        {"n and or 1", "column 7: expected a value"},
        {"(n", "column 3: expected ')'"},
        {"n = 3", "write =="},
        {"2^3", "write **"},
        {"n tile", "column 3: expected an operator"},
        {"n in 3", "expected a list"},
        {"n ? 1", "expected ':'"},
        {"mode == 'a", "column 9: the quote is never closed"},
        {"4k", "'4k' is not a decimal number"},
        {"9223372036854775808", "fits in 64 bits"},
        {"1 + n//0", "column 6: division by zero"},
        {"n % 0.0", "division by zero"},
        {"9223372036854775807 + 1", "out of range"},
        {"(-9223372036854775807-1) / -1", "out of range"},
        {"2**63", "out of range"},
        {"1<<63", "out of range"},
        {"1e308*10", "out of range"},
        {"mode < 3", "text is used as a number"},
        {"1.5 & 1", "whole numbers"},
    };
    tp_value result;
    for (int i = 0; i < TP_COUNT(cases); i++)
        assert_refused(evaluate(cases[i][0], &result), cases[i][1]);
}

static const char *repeated(const char *head, const char *part, int count, const char *tail)
{
    static char text[2 * TP_EXPRESSION_LIMIT_CHARACTERS];
    TP_TEXT_SET(text, "%s", head);
    for (int i = 0; i < count; i++)
        tp_text_append(text, sizeof text, "%s", part);
    tp_text_append(text, sizeof text, "%s", tail);
    return text;
}

TEST(longest_expressions_work_and_longer_or_deeper_are_refused)
{
    tp_value result;
    assert_ok(evaluate(repeated("", "1+", 2047, "10"), &result));
    assert_int_equal(result.whole, 2057);
    assert_ok(evaluate(repeated("", "n<", 2047, "n"), &result));
    assert_int_equal(result.whole, 0);
    assert_ok(evaluate(repeated("n in(", "1,", 2044, "n)"), &result));
    assert_int_equal(result.whole, 1);
    assert_refused(evaluate(repeated("", "1+", 2048, "1"), &result), "the limit is 4096");
    static const char *const nestings[] = {"(", "-", "2**", "abs(", "1?1:"};
    for (int i = 0; i < TP_COUNT(nestings); i++)
        assert_refused(evaluate(repeated("", nestings[i], 1000, "1"), &result), "64 levels");
}

TEST(tree_keeps_calls_and_names_that_it_does_not_know)
{
    tp_expression *tree;
    assert_ok(tp_expression_parse("x * where(x > 0, 1.702, f())", &tree, &err));
    const tp_node *root = &tree->nodes[tree->node_count - 1];
    const tp_node *call = &tree->nodes[root->operands[1]];
    assert_int_equal(root->kind, TP_NODE_MULTIPLY);
    assert_string_equal(call->name, "where");
    assert_int_equal(call->column, 5);
    assert_int_equal(call->operand_count, 3);
    assert_true(tree->nodes[call->operands[1]].literal.real == 1.702);
    assert_int_equal(tree->nodes[call->operands[2]].kind, TP_NODE_CALL);
    tp_expression_free(tree);
}

TEST(undecided_name_leaves_open_only_what_it_could_change)
{
    static const struct {
        const char *text;
        bool may_hold;
    } cases[] = {{"n < 0", true},
                 {"n < 0 and tile < 0", false},
                 {"n < 0 or tile < 0", true},
                 {"n > 0 or 1/0", true},
                 {"not (n < 0 or tile > 0)", false}};
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_expression *tree;
        bool holds;
        assert_ok(tp_expression_parse(cases[i].text, &tree, &err));
        assert_ok(tp_expression_bind(tree, names, TP_COUNT(names), &err));
        assert_ok(tp_expression_test(tree, values, 1, &holds, &err));
        tp_expression_free(tree);
        require(holds == cases[i].may_hold, "%s", cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_what_python_gives_in_either_spelling),
        cmocka_unit_test(faults_name_their_column_and_cause),
        cmocka_unit_test(longest_expressions_work_and_longer_or_deeper_are_refused),
        cmocka_unit_test(tree_keeps_calls_and_names_that_it_does_not_know),
        cmocka_unit_test(undecided_name_leaves_open_only_what_it_could_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
