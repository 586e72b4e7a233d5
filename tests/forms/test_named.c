/* An operator's name with --shape, --dim, --dtype, --layout and --attr. */
#include "kernels/forms/assignments.h"
#include "tests/forms/forms_test.h"

TEST(every_spelling_of_a_shape_is_the_same_shape)
{
    static const char *const spellings[] = {"8x16",    "8,16",    "8X16",     "8*16",   "[8, 16]",
                                            "(8, 16)", "(8,16,)", " 8 x 16 ", "08x016", "[8x16] "};
    for (int i = 0; i < TP_COUNT(spellings); i++) {
        assert_ok(LIST("Tanh", SHAPES(spellings[i])));
        assert_case(0, "Tanh float32 8x16");
    }
}

TEST(scalars_and_empty_tensors_have_shapes)
{
    assert_ok(LIST("Add", SHAPES("scalar", "[]")));
    assert_case(0, "Add float32 scalar, scalar");
    assert_ok(LIST("Tanh", SHAPES("0x10"))); /* Not sixteen. */
    assert_case(0, "Tanh float32 0x10");
}

TEST(a_bad_shape_is_refused_with_its_text)
{
    static const char *const bad[] = {
        "8x",  "x8",    "8xx16",   "8,,16", "8 16", "8.5", "1e3",
        "[8,", "8,16]", "1,024x8", "4k",    " ",    "[",   "99999999999999999999"};
    for (int i = 0; i < TP_COUNT(bad); i++) {
        assert_refused(LIST("Tanh", SHAPES(bad[i])), "is not a shape");
        assert_contains(err.message, bad[i]);
    }
    assert_refused(LIST("Tanh", SHAPES("-1x8")), "--dim B=1,8");
    assert_refused(LIST("Tanh", SHAPES("1x1x1x1x1x1x1x1x1")), "limit of rank 8");
    assert_refused(LIST("Add", SHAPES("4294967296x4294967296")), "limit of 2^56 bytes");
    assert_refused(LIST("Add"), "Add needs a shape");
    assert_refused(LIST("Tanh", SHAPES("8", "9")), "--shape '9' is one too many");
    assert_refused(LIST("Add", SHAPES("8", "9")), "do not broadcast");
}

TEST(the_operator_derives_the_shapes_left_out)
{
    assert_ok(LIST("add", SHAPES("8x16")));
    assert_case(0, "Add float32 8x16, 8x16");
    assert_ok(LIST("LayerNorm", SHAPES("2x8x16")));
    assert_case(0, "LayerNorm float32 2x8x16, 16, 16");
    assert_string_equal(tp_shape_label(&case_at(0)->outputs[0]).text, "2x8x16");
    assert_ok(LIST("LayerNorm", SHAPES("2x8x16"), ATTRS("begin_norm_axis=1")));
    assert_case(0, "LayerNorm float32 2x8x16, 8x16, 8x16");
}

TEST(type_and_layout_go_to_every_input)
{
    assert_ok(LIST("Add", SHAPES("1x2x3x4"), DTYPE("FP16"), LAYOUT("nhwc")));
    assert_case(0, "Add float16 1x2x3x4, 1x2x3x4");
    assert_int_equal(case_at(0)->inputs[1].layout, TP_NHWC);
    assert_refused(LIST("Add", SHAPES("8"), DTYPE("flaot16")), "did you mean 'float16'?");
    assert_refused(LIST("Add", SHAPES("8"), LAYOUT("NCWH")), "did you mean 'NCHW'?");
    assert_refused(LIST("Tanh", SHAPES("8"), DTYPE("int32")), "int32 is not supported");
}

TEST(named_dimensions_give_every_combination_in_order)
{
    assert_ok(LIST("MatMul", SHAPES("MxK", "Kx4"), DIMS("M=1, 8,64", "K=2,3")));
    assert_int_equal(cases.count, 6);
    assert_case(0, "MatMul float32 1x2, 2x4");
    assert_case(1, "MatMul float32 1x3, 3x4");
    assert_case(2, "MatMul float32 8x2, 2x4");
    assert_case(5, "MatMul float32 64x3, 3x4");
}

TEST(a_dimension_name_may_hold_an_x)
{
    assert_ok(LIST("Tanh", SHAPES("ctxxmax_lenxct"), DIMS("ct=2,ctx=3,max_len=5")));
    assert_case(0, "Tanh float32 3x5x2");
}

TEST(a_dimension_must_be_both_declared_and_used)
{
    assert_refused(LIST("Tanh", SHAPES("Bx8")), "B has no size: add --dim B=");
    assert_refused(LIST("Tanh", SHAPES("bacth,8"), DIMS("batch=1")), "did you mean 'batch'?");
    assert_refused(LIST("Tanh", SHAPES("8"), DIMS("B=1")), "--dim B is in no --shape");
    assert_refused(LIST("Tanh", SHAPES("B"), DIMS("B=1,two,3")), "has 'two', which is no size");
    assert_refused(LIST("Tanh", SHAPES("B"), DIMS("B=-1")), "has '-1'");
    assert_refused(LIST("Tanh", SHAPES("B"), DIMS("B=1", "B=2")), "gives 'B' twice");
    assert_refused(LIST("Tanh", SHAPES("B"), DIMS("B")), "write NAME=VALUE");
    assert_refused(LIST("Tanh", SHAPES("8"), DIMS("8=2")), "must start with a letter");
}

TEST(a_sweep_past_the_limit_is_refused)
{
#define TEN "=1,2,3,4,5,6,7,8,9,10"
    assert_refused(LIST("Tanh", SHAPES("AxBxCxDxExF"),
                        DIMS("A" TEN, "B" TEN, "C" TEN, "D" TEN, "E" TEN, "F=1,2")),
                   "limit of 100,000 cases");
    assert_ok(tp_case_list_admit(&(tp_case_list){.count = 1}, TP_MAX_CASES - 1, &err));
    assert_refused(tp_case_list_admit(&(tp_case_list){.count = 1}, TP_MAX_CASES, &err), "limit");
}

TEST(commas_part_assignments_only_before_a_name)
{
    assert_ok(
        LIST("Softmax", SHAPES("2x3x4"), DTYPE("half"), ATTRS("axes=1,-1, half_to_float=True")));
    const tp_attr *attrs = case_at(0)->config.attrs;
    assert_string_equal(tp_attr_label(TP_ATTR_INTS, &attrs[0]).text, "1,-1");
    assert_int_equal(case_at(0)->outputs[0].dtype, TP_FLOAT32);
}

TEST(attributes_and_parameters_do_not_stand_in_for_each_other)
{
    assert_refused(LIST("Softmax", SHAPES("8"), ATTRS("block_dim=2")), "give it with --set");
    assert_refused(LIST("Softmax", SHAPES("8"), ATTRS("axes=0", "axis=0")), "axes is given twice");
    assert_refused(LIST("LayerNorm", SHAPES("8"), ATTRS("eps=1")), "did you mean 'epsilon'?");
    assert_refused(LIST("LayerNorm", SHAPES("8"), ATTRS("epsilon=small")), "epsilon='small'");

    tp_config config;
    assert_ok(tp_config_init(&config, "Softmax", &err));
    assert_refused(tp_config_assign_param(&config, "axes", "0", &err), "give it with --attr");
    assert_refused(tp_config_assign_param(&config, "blockdim", "2", &err), "mean 'block_dim'?");
    assert_refused(tp_config_assign_param(&config, "tile_m", "2", &err), "parameter 'tile_m'");
    assert_ok(tp_config_assign_param(&config, "STAGING", "Copy", &err));
    assert_int_equal(config.tiling.value[TP_STAGING], TP_STAGING_COPY);
}

TEST(a_word_is_an_operator_before_it_is_a_folder)
{
    tp_test_write("Tanh/readme.txt", "");
    assert_ok(LIST("Tanh", SHAPES("8")));
    assert_refused(LIST("./Tanh"), "holds no description file");
    assert_refused(LIST("Tahn", SHAPES("8")), "did you mean 'Tanh'?");
    assert_refused(LIST("missing/cases"), "cannot read 'missing/cases'");
    assert_refused(LIST("Tanh/readme.txt"), "no kind of file that can be run");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_spelling_of_a_shape_is_the_same_shape),
        FOLDER_TEST(scalars_and_empty_tensors_have_shapes),
        FOLDER_TEST(a_bad_shape_is_refused_with_its_text),
        FOLDER_TEST(the_operator_derives_the_shapes_left_out),
        FOLDER_TEST(type_and_layout_go_to_every_input),
        FOLDER_TEST(named_dimensions_give_every_combination_in_order),
        FOLDER_TEST(a_dimension_name_may_hold_an_x),
        FOLDER_TEST(a_dimension_must_be_both_declared_and_used),
        FOLDER_TEST(a_sweep_past_the_limit_is_refused),
        FOLDER_TEST(commas_part_assignments_only_before_a_name),
        FOLDER_TEST(attributes_and_parameters_do_not_stand_in_for_each_other),
        FOLDER_TEST(a_word_is_an_operator_before_it_is_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
