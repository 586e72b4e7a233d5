/* ATC single-op files, folders of them, and the files that look like them. */
#include <unistd.h>

#include "kernels/forms/document.h"
#include "tests/forms/forms_test.h"

/* JSON is written here with single quotes, which this swaps for double ones. */
static void write_json(const char *path, const char *text)
{
    char json[4096];
    TP_TEXT_SET(json, "%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    tp_test_write(path, json);
}

static tp_status read_json(const char *text)
{
    write_json("op.json", text);
    return LIST("op.json");
}

#define TENSOR(shape) "{'format': 'ND', 'type': 'float16', 'shape': " shape "}"
#define X TENSOR("[8, 16]")
#define ABSENT "{'format': 'RESERVED', 'type': 'UNDEFINED', 'shape': []}"
#define ENTRY(op, inputs, rest)                                                                    \
    "{'op': '" op "', 'input_desc': [" inputs "], 'output_desc': [" X "]" rest "}"
#define TANH_OF(input) "[" ENTRY("Tanh", input, "") "]"
#define ATTR(name, type, value) "{'name': '" name "', 'type': '" type "', 'value': " value "}"
#define WITH_ATTRS(op, inputs, attrs) "[" ENTRY(op, inputs, ", 'attr': [" attrs "]") "]"
#define SOFTMAX_WITH(attrs) WITH_ATTRS("SoftmaxV2", X, attrs)

static void assert_softmax_over_rows(void)
{
    assert_int_equal(cases.count, 1);
    assert_case(0, "SoftmaxV2 float16 8x16");
    assert_string_equal(tp_attr_label(TP_ATTR_INTS, &case_at(0)->config.attrs[0]).text, "0");
    assert_string_equal(notes, "");
}

TEST(operators_come_in_order_and_compile_flags_are_skipped)
{
    assert_ok(read_json("[{'compile_flag': 1}, " ENTRY("Add", X "," TENSOR("[16]"), "") ", " ENTRY(
        "Sigmoid", X, ", 'compile_flag': 0") "]"));
    assert_int_equal(cases.count, 2);
    assert_case(0, "Add float16 8x16, 16");
    assert_case(1, "Sigmoid float16 8x16");
}

TEST(files_as_people_save_them_give_the_same_case)
{
#define OPENING "{'op': 'SoftmaxV2', 'input_desc': [" X "], "
#define AXES "'attr': [" ATTR("axes", "list_int", "[0]") "]"
    static const char *const texts[] = {
        "[" OPENING AXES "}]",
        OPENING AXES "}",
        "\xEF\xBB\xBF[" OPENING AXES "}]",
        "[\r\n" OPENING "\r\n" AXES "\r\n}\r\n]\r\n",
        "\t[\n\t" OPENING "\n\t\t" AXES "\t}\n]\n\t\n",
        "[" OPENING AXES ",},]",
        "[ # it's a comment\n" OPENING AXES "}]",
        "// a comment\n[" OPENING "// it's another\n" AXES "}]",
        "[" OPENING "/* not part of the key */ " AXES "}] /* two\nlines */",
        "[" OPENING "'name': 'a\\'//b#c\\/d\\ud83d\\uDE00', " AXES "}]",
        "[{'OP':'softmax','Input_Desc':[{'format':'nd','type':'FP16','shape':[8.0,'16'],"
        "'param_type':'required'}],'output_desc':null," AXES "}]",
        "[" OPENING "'attr': [" ATTR("axis", "int", "0.0") "]}]",
    };
    for (int i = 0; i < TP_COUNT(texts); i++) {
        assert_ok(read_json(texts[i]));
        assert_softmax_over_rows();
    }

    const char *narrow = tp_test_read("op.json", NULL);
    char wide[1024] = "\xFF\xFE";
    size_t length = strlen(narrow);
    for (size_t i = 0; i < length; i++)
        wide[2 + 2 * i] = narrow[i];
    tp_test_write_bytes("utf16.JSON", wide, 2 + 2 * length);
    assert_ok(LIST("utf16.JSON"));
    assert_softmax_over_rows();
}

TEST(an_optional_input_may_be_absent)
{
    assert_ok(
        read_json("[" ENTRY("MatMul", X "," TENSOR("[16, 16]") "," ABSENT "," ABSENT, "") "]"));
    assert_int_equal(case_at(0)->input_count, 2);
    assert_refused(read_json("[" ENTRY("Add", ABSENT "," X, "") "]"), "x1: it is required");
    assert_refused(read_json(TANH_OF("{'format': 'ND', 'type': 'UNDEFINED', 'shape': []}")),
                   "input_desc[0].type: 'UNDEFINED' does not go with format 'ND'");
}

TEST(attributes_take_their_values_and_the_rest_keep_the_vendors_defaults)
{
    assert_ok(read_json(WITH_ATTRS("LayerNorm", X "," X "," X, ATTR("epsilon", "float", "1e-5"))));
    const tp_attr *attrs = case_at(0)->config.attrs;
    assert_false(attrs[0].given);
    assert_int_equal(attrs[0].ints[0], 0); /* Not the last axis, as it is for a bare --shape. */
    assert_true(attrs[2].given && attrs[2].real == 1e-5);

    assert_ok(read_json(
        WITH_ATTRS("MatMul", X "," TENSOR("[16, 16]"), ATTR("transpose_b", "bool", "true"))));
    assert_int_equal(case_at(0)->config.attrs[1].ints[0], 1);

    assert_ok(read_json(SOFTMAX_WITH(ATTR("_hint", "list_string", "['a']"))));
    assert_contains(notes, "ignoring \"_hint\"");
}

TEST(a_wrong_attribute_is_refused)
{
    static const char *const other_types[] = {"bool",        "float",        "string",
                                              "data_type",   "list_float",   "list_bool",
                                              "list_string", "list_list_int"};
    for (int i = 0; i < TP_COUNT(other_types); i++) {
        char text[512];
        TP_TEXT_SET(text, SOFTMAX_WITH(ATTR("axes", "%s", "[0]")), other_types[i]);
        assert_refused(read_json(text), "attr[0].type: axes cannot be a");
        assert_contains(err.message, "use \"list_int\"");
    }
    assert_refused(read_json(SOFTMAX_WITH(ATTR("axes", "listint", "[0]"))), "mean 'list_int'?");
    assert_refused(read_json(SOFTMAX_WITH(ATTR("axse", "list_int", "[0]"))), "mean 'axes'?");
    assert_refused(read_json(SOFTMAX_WITH(ATTR("axes", "list_int", "[[0]]"))),
                   "value[0]: 'a list'");
    assert_refused(read_json(SOFTMAX_WITH(ATTR("axes", "list_int", "null"))), "\"value\": [-1]");
    assert_refused(read_json(SOFTMAX_WITH(ATTR("axes", "list_int", "[2]"))), "axes=2 is no axis");
    assert_refused(read_json(SOFTMAX_WITH(ATTR("block_dim", "int", "2"))), "attribute 'block_dim'");
}

TEST(constants_become_the_inputs_values)
{
#define CONSTANT(values)                                                                           \
    "{'type': 'float16', 'shape': [2], 'is_const': true, 'const_value': " values "}"
    assert_ok(read_json("{'op': 'Tanh', 'input_desc': [" CONSTANT("[0.5, -2]") "]}"));
    uint16_t halves[2] = {0};
    tp_case c = *case_at(0);
    c.inputs[0].data = halves;
    assert_ok(tp_listed_case_load(&cases.items[0], &c, keep_note, &err));
    assert_int_equal(halves[0], 0x3800);
    assert_int_equal(halves[1], 0xC000);
    assert_refused(read_json(TANH_OF(CONSTANT("[1]"))), "shape 2 has 2 elements, not 1");
    assert_refused(read_json(TANH_OF(CONSTANT("[1, 'a']"))), "const_value[1]: 'a' is not valid");
}

TEST(errors_give_the_file_the_line_the_field_and_a_remedy)
{
    assert_refused(read_json("[" ENTRY("Tanh", X, "") ",\n{'op': 'Add',\n'input_desc': [" X ",\n"
                                                      "{'shape': [8],\n 'type': 'flaot16'}]}]"),
                   "op.json:5: [1].input_desc[1].type: unknown type 'flaot16': did you mean");
    assert_refused(read_json("[" ENTRY("AddCustom", X "," X, "") "]"),
                   "op.json:1: op: unknown operator 'AddCustom': did you mean 'Add'?");
    assert_refused(read_json(TANH_OF(TENSOR("'8x16'"))),
                   "shape: it is '8x16': write it like [8, 16]");
    assert_refused(read_json(TANH_OF(TENSOR("[8 16]"))), "shape[0]: '8 16' is not a size");
    assert_refused(read_json(TANH_OF(TENSOR("[8.5]"))), "'8.5' is not a size");
    assert_refused(read_json(TANH_OF(TENSOR("[-3]"))), "give a size of 0 or more");
    assert_refused(read_json(TANH_OF(TENSOR("[1,1,1,1,1,1,1,1,1]"))), "rank 9");
    assert_refused(read_json(TANH_OF(TENSOR("[16, 8]"))), "output y: it is declared float16 8x16");
    assert_refused(read_json(TANH_OF("{'shape': [8]}")), "input_desc[0]: \"type\" is missing");
    assert_refused(read_json(TANH_OF("7")), "input_desc[0]: it is '7'");
    assert_refused(read_json(TANH_OF("{'type': 'half', 'shape': [8], 'shape': [9]}")),
                   "shape: it is given twice");
    assert_refused(
        read_json(TANH_OF("{'type': 'half', 'shape': [8, 16], 'origin_shape': [16, 8]}")),
        "origin_shape: 16x8 is not the stored shape");
    assert_refused(read_json(TANH_OF(X "," X "," X "," X "," X "," X "," X "," X "," X)),
                   "more than 8");
}

TEST(broken_syntax_is_located)
{
    assert_refused(read_json("[{'op': 'Tanh'\n'input_desc': []}]"),
                   "op.json:2: did not find expected ','");
    assert_refused(read_json("[{'op': 'Tanh',\n'input_desc': ["), "op.json:3:");
    assert_refused(read_json("[\n{'name': '\xD6\xD0'}]"), "op.json:2: invalid trailing UTF-8");
    assert_refused(read_json(TANH_OF(X) "\n---\n" TANH_OF(X)), "op.json:3: a second document");
    assert_refused(read_json("[{'op': 'Tanh\\u0000x'}]"), "U+0000");
    assert_refused(read_json("[{[]: 1}]"), "a list stands where a key should");
}

TEST(a_misspelt_key_gets_a_note)
{
    assert_ok(read_json("[" ENTRY("SoftmaxV2", X, ",\n'attrs': [], 'comment': 'mine'") "]"));
    assert_string_equal(notes, "op.json:2: ignoring \"attrs\": did you mean \"attr\"?\n");
}

TEST(what_cannot_run_is_named)
{
    assert_refused(read_json(TANH_OF(TENSOR("[-1, 16]"))), "shape[0]: -1 makes a dynamic shape");
    assert_refused(read_json(TANH_OF(TENSOR("[-2]"))), "-2 makes a dynamic shape");
    assert_refused(read_json("[" ENTRY("Tanh", X, ", 'case_name': 'a'") "]"), "msopst");
    assert_refused(read_json("{'kernel_name': 'k', 'test_cases': []}"), "`msprof op` config");
    assert_refused(read_json("[{'op': 'Tanh', 'output_desc': [{'type': ['fp16']}]}]"), "msopgen");
    assert_refused(read_json("op_type: Tanh\n"), "\"op_type\" description");
    static const char *const empty[] = {"", "[]", "{}", "7", "[{'compile_flag': 1}]"};
    for (int i = 0; i < TP_COUNT(empty); i++)
        assert_refused(read_json(empty[i]), "describes no operator");
    write_json("op.json", TANH_OF(X));
    assert_refused(LIST("op.json", DTYPE("float32")), "--dtype does not apply to 'op.json'");
}

static tp_status read_repeated(const char *start, const char *item, int count, const char *end)
{
    FILE *out = fopen("big.json", "w");
    require(out, "cannot write big.json");
    fputs(start, out);
    for (int i = 0; i < count; i++)
        fputs(item, out);
    fputs(end, out);
    assert_int_equal(fclose(out), 0);
    return LIST("big.json");
}

TEST(limits_are_refused_by_name)
{
    assert_refused(read_repeated("", "[", 1000000, ""), "limit of 64 levels");
    char closing[TP_MAX_DOCUMENT_LEVELS + 1] = "";
    memset(closing, ']', TP_MAX_DOCUMENT_LEVELS);
    assert_refused(read_repeated("", "[", TP_MAX_DOCUMENT_LEVELS, closing),
                   "describes no operator");
    assert_refused(read_repeated("[", "{\"op\":1},", TP_MAX_CASES + 1, "]"),
                   "limit of 100,000 cases");
    assert_int_equal(truncate("big.json", TP_MAX_DOCUMENT_BYTES + 1), 0);
    assert_refused(LIST("big.json"), "limit of 16 MiB");
    assert_refused(read_json("a: &a [1, 1]\nb: &b [*a, *a]\nc: [*b, *b]\n"),
                   "op.json:2: the alias *a");
}

TEST(a_folder_gives_its_descriptions_in_order_of_name)
{
    write_json("cases/case10.json", "[" ENTRY("Sigmoid", X, "") "]");
    write_json("cases/case9.json", TANH_OF(X));
    write_json("cases/acl.json", "{}");
    write_json("cases/.draft.json", "[");
    write_json("cases/notes.txt", "[");
    write_json("cases/inner.json/op.json", "[");
    assert_ok(LIST("cases"));
    assert_int_equal(cases.count, 2);
    assert_case(0, "Tanh float16 8x16");
    assert_case(1, "Sigmoid float16 8x16");
    assert_string_equal(notes, "skipping 'cases/acl.json', which describes no operator\n");

    write_json("cases/last.json", "[");
    assert_refused(LIST("cases/"), "cases/last.json:");
    assert_int_equal(cases.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(operators_come_in_order_and_compile_flags_are_skipped),
        FOLDER_TEST(files_as_people_save_them_give_the_same_case),
        FOLDER_TEST(an_optional_input_may_be_absent),
        FOLDER_TEST(attributes_take_their_values_and_the_rest_keep_the_vendors_defaults),
        FOLDER_TEST(a_wrong_attribute_is_refused),
        FOLDER_TEST(constants_become_the_inputs_values),
        FOLDER_TEST(errors_give_the_file_the_line_the_field_and_a_remedy),
        FOLDER_TEST(broken_syntax_is_located),
        FOLDER_TEST(a_misspelt_key_gets_a_note),
        FOLDER_TEST(what_cannot_run_is_named),
        FOLDER_TEST(limits_are_refused_by_name),
        FOLDER_TEST(a_folder_gives_its_descriptions_in_order_of_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
