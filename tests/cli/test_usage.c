/* Help, mistakes on the command line, and the commands that only describe. */
#include <unistd.h>

#include "core/machine.h"
#include "tests/cli/json_test.h"
#include "tui/commands/command.h"

static void assert_fits_80_columns(const char *text)
{
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        require(strcspn(line, "\n") <= 80 || strncmp(line, "  tileprof ", 11) == 0,
                "a line is too long:\n%s", line);
}

TEST(version_and_overview)
{
    assert_string_equal(tp_test_expect(0, "tileprof --version").out, "tileprof " TP_VERSION "\n");
    const char *overview = tp_test_expect(0, "tileprof --help").out;
    for (int i = 0; tp_command_at(i); i++)
        assert_contains(overview, tp_command_at(i)->summary);
    assert_fits_80_columns(overview);
    assert_string_equal(tp_test_expect(0, "tileprof help").out, overview);
    tp_test_refuses("tileprof", overview);
}

TEST(each_commands_help_has_its_options_and_examples)
{
    for (int i = 0; tp_command_at(i); i++) {
        const tp_command *command = tp_command_at(i);
        tp_test_result help = tp_test_shell("tileprof %s --nonsense --help", command->name);
        assert_int_equal(help.status, 0);
        assert_contains(help.out, command->examples[0].purpose);
        assert_fits_80_columns(help.out);
        for (tp_option option = 0; option < TP_OPTION_COUNT; option++)
            assert_int_equal(strstr(help.out, tp_options[option].help) != NULL,
                             tp_command_takes(command, option));
        assert_string_equal(tp_test_shell("tileprof help %s", command->name).out, help.out);
    }
}

TEST(every_example_is_a_valid_command_line)
{
    for (int i = 0; tp_command_at(i); i++)
        for (const tp_example *example = tp_command_at(i)->examples; example->purpose; example++) {
            char line[256], *words[32] = {0}, *rest;
            TP_TEXT_SET(line, "%s", example->arguments);
            for (int count = 0; (words[count] = strtok_r(count ? NULL : line, " ", &rest));)
                count++;
            tp_arguments arguments;
            assert_ok(tp_arguments_parse(tp_command_at(i), words, &arguments, &err));
            tp_arguments_free(&arguments);
        }
}

TEST(a_misspelling_suggests_the_nearest)
{
    tp_test_refuses("tileprof profiel Add", "unknown command 'profiel': did you mean 'profile'?");
    tp_test_refuses("tileprof --verison", "did you mean '--version'?");
    tp_test_refuses("tileprof verify Sigmiod --shape 8", "did you mean 'Sigmoid'?");
    tp_test_refuses("tileprof ops layer_norm", "did you mean 'LayerNorm'?");
    tp_test_refuses("tileprof verify Add --shpae=8", "option '--shpae': did you mean '--shape'?");
    tp_test_refuses("tileprof verify Add -shape 8", "did you mean '--shape'?");
    tp_test_refuses("tileprof verify Add --shape 8 --dtype float61", "did you mean 'float16'?");
    tp_test_refuses("tileprof verify Softmax --shape 8 --attr axse=0", "did you mean 'axes'?");
    tp_test_refuses("tileprof tune Add --shape 8 --set tile_lenght=8", "mean 'tile_length'?");
    tp_test_refuses("tileprof profile Add --shape 8 --set staging=cpoy", "did you mean 'copy'?");
}

TEST(nothing_on_the_command_line_is_ignored)
{
    tp_test_refuses("tileprof verify Add --shape 8 --output d",
                    "--output does not apply to verify");
    tp_test_refuses("tileprof tune Add --shape 8 --save d", "only to profile, verify");
    tp_test_refuses("tileprof verify Add --shape 8 16", "unexpected '16'");
    tp_test_refuses("tileprof machine Add", "unexpected 'Add'");
    tp_test_refuses("tileprof verify Add --shape 8 --dtype fp16 --dtype fp32", "given twice");
    tp_test_refuses("tileprof verify Add --shape --json", "--shape needs a value");
    tp_test_refuses("tileprof verify Add --shape=", "--shape needs a value");
    tp_test_refuses("tileprof ops --json=false", "--json takes no value");
    tp_test_refuses("tileprof --json ops", "'--json' must follow a command");
    tp_test_refuses("tileprof verify", "verify needs WHAT");
}

TEST(a_value_out_of_range_is_shown_with_the_range)
{
    tp_test_refuses("tileprof verify Add --shape 5 --set block_dim=0",
                    "block_dim=0 is out of range: use 1 to 65535");
    tp_test_refuses("tileprof verify Add --shape 5 --set block_dim=65536", "use 1 to 65535");
    tp_test_refuses("tileprof verify Add --shape 5 --threads 0", "--threads '0' is not valid");
    tp_test_refuses("tileprof verify Add --shape 5 --threads 100000", "from 1 to");
    tp_test_refuses("tileprof verify Add --shape 5 --seed -1", "--seed '-1' is not valid");
    tp_test_refuses("tileprof verify Add --shape -1x5", "'-1x5' has a negative");
}

TEST(values_follow_a_space_or_an_equals_sign)
{
    run_json(0, "tileprof verify --shape=3x5 --set=block_dim=8 --threads 1 --json -- Add");
    assert_true(json_number("runs.0.inputs.1.shape.1") == 5);
    assert_true(json_number("runs.0.config.block_dim") == 8);
    assert_true(json_number("runs.0.threads") == 1);
}

TEST(control_characters_never_reach_the_terminal)
{
    tp_test_refuses("tileprof verify 'A\033]0;x\a\r\n\xC2\x9B\x9B\xE4\xB8\xAD' --shape 8",
                    "'A?]0;x?????\xE4\xB8\xAD'");
    tp_test_write("op.json", "[{\"op\": \"\\u001b[2J\"}]");
    tp_test_refuses("tileprof verify op.json", "'?[2J'");
}

TEST(a_failed_write_to_stdout_is_an_error)
{
    static const char *const lines[] = {"--version",
                                        "ops",
                                        "ops --json",
                                        "machine --json",
                                        "verify Add --shape 8",
                                        "verify Add --shape 8 --json"};
    if (access("/dev/full", W_OK) != 0)
        skip();
    for (int i = 0; i < TP_COUNT(lines); i++) {
        tp_test_result result = tp_test_shell("tileprof %s >/dev/full", lines[i]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "cannot write");
        assert_null(strstr(strstr(result.err, "cannot write") + 1, "cannot write"));
    }
}

TEST(ops_describes_every_operator_in_the_table)
{
    const char *list = tp_test_expect(0, "tileprof ops").out;
    run_json(0, "tileprof ops --json");
    int count = 0;
    for (const tp_op *op; (op = tp_op_at(count)); count++) {
        assert_contains(list, op->name);
        char path[64];
        TP_TEXT_SET(path, "ops.%d.edges", count);
        assert_string_equal(json_text(path), op->edges);
        const char *text = tp_test_shell("tileprof ops %s", op->name).out;
        assert_fits_80_columns(text);
        assert_contains(text, op->inputs[0].name);
        for (const tp_attr_spec *spec = op->attrs; spec->name; spec++)
            assert_contains(text, spec->name);
    }
    assert_int_equal(cJSON_GetArraySize(json_at("ops")), count);

    assert_contains(tp_test_expect(0, "tileprof ops LayerNorm").out, "epsilon=1e-07 (float)");
    run_json(0, "tileprof ops softmax --json");
    assert_int_equal(cJSON_GetArraySize(json_at("ops")), 1);
    assert_true(json_number("ops.0.attrs.0.default.0") == -1);
    assert_true(cJSON_IsFalse(json_at("ops.0.attrs.1.default")));
    assert_string_equal(json_text("ops.0.params.0"), "tile_length");
}

TEST(machine_describes_the_cpu_and_its_roofs)
{
    run_json(0, "tileprof machine --json");
    assert_true(json_number("machine.cpu_count") == tp_machine_get()->cpu_count);
    assert_true(json_number("machine.roofs.fp32_gflops") > 0);
    const char *text = tp_test_expect(0, "TILEPROF_ISA=baseline tileprof machine").out;
    assert_contains(text, tp_isa_name(TP_ISA_BASELINE));
    tp_test_refuses("TILEPROF_ISA=avx3 tileprof machine", "avx3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(version_and_overview),
        FOLDER_TEST(each_commands_help_has_its_options_and_examples),
        FOLDER_TEST(every_example_is_a_valid_command_line),
        FOLDER_TEST(a_misspelling_suggests_the_nearest),
        FOLDER_TEST(nothing_on_the_command_line_is_ignored),
        FOLDER_TEST(a_value_out_of_range_is_shown_with_the_range),
        FOLDER_TEST(values_follow_a_space_or_an_equals_sign),
        FOLDER_TEST(control_characters_never_reach_the_terminal),
        FOLDER_TEST(a_failed_write_to_stdout_is_an_error),
        FOLDER_TEST(ops_describes_every_operator_in_the_table),
        FOLDER_TEST(machine_describes_the_cpu_and_its_roofs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
