/* profile, verify and tune, from the command line to the files that they leave. */
#include "kernels/forms/npy.h"
#include "tests/cli/json_test.h"

#define TANH_ENTRY "{\"op\": \"Tanh\", \"input_desc\": [{\"type\": \"half\", \"shape\": [8, 16]}]}"

/* The values that end a .npy file. */
static void assert_saved(const char *path, const void *expected, size_t bytes)
{
    size_t length;
    const char *saved = tp_test_read(path, &length);
    assert_int_equal(length, 128 + bytes);
    assert_memory_equal(saved + 128, expected, bytes);
}

TEST(profile_prints_one_screen_and_saves_what_report_reads)
{
    tp_test_result result =
        tp_test_expect(0, "tileprof profile Add --shape 64x1024 --dtype float16");
    assert_contains(result.out, "Add float16 64x1024, 64x1024");
    assert_contains(result.out, "tileprof tune Add --shape 64x1024 --dtype float16\n");
    assert_contains(result.err, "saved the profile in tileprof-out/");
    int lines = 0;
    for (const char *c = result.out; *c; c++) {
        lines += *c == '\n';
        assert_true(*c == '\n' || (*c >= ' ' && *c <= '~'));
    }
    /* Notes come and go with the machine's noise. */
    for (const char *note = result.out; (note = strstr(note + 1, "\nNote "));)
        lines--;
    assert_in_range(lines, 8, 24);

    run_json(0, "tileprof report --format json");
    assert_true(cJSON_IsTrue(json_at("runs.0.verified")));
    assert_string_equal(json_text("runs.0.source"), "measured");
    assert_string_equal(json_text("runs.0.config_origin"), "heuristic");
    assert_true(json_number("runs.0.duration_us.samples") > 0);
    assert_true(cJSON_GetArraySize(json_at("runs.0.timeline.lanes")) > 0);
}

TEST(verify_runs_each_case_and_leaves_no_files)
{
    run_json(0, "tileprof verify LayerNorm --shape Bx17 --dim B=0,1,9 --dtype bf16 --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 3);
    assert_true(json_number("runs.2.inputs.0.shape.0") == 9);
    assert_true(cJSON_IsTrue(json_at("runs.2.verified")));
    assert_true(cJSON_IsNull(json_at("runs.2.duration_us.median")));
    assert_string_equal(tp_test_expect(0, "ls -A").out, "");
}

TEST(the_users_data_goes_in_and_the_results_come_out)
{
    float a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, 0, 1, 1, 1};
    const float product[] = {4, 5, 10, 11};
    assert_ok(tp_npy_save("a.npy", &TP_TENSOR(a, TP_FLOAT32, 2, 3), &err));
    assert_ok(tp_npy_save("b.npy", &TP_TENSOR(b, TP_FLOAT32, 3, 2), &err));
    tp_test_write_bytes("b.bin", b, sizeof b);

    tp_test_expect(0, "tileprof verify MatMul --shape 2x3 --shape 3x2 --input a.npy --input b.bin "
                      "--save raw/out");
    assert_saved("raw/out/output_0.npy", product, sizeof product);

    tp_test_result result = tp_test_expect(
        0, "tileprof verify MatMul --input a.npy --input b.npy --dtype bf16 --save out");
    assert_contains(result.err, "converted 'b.npy' from float32 to bfloat16");
    assert_contains(result.err, "widened to float32");
    assert_saved("out/output_0.npy", product, sizeof product);

    /* Replays overwrite the outputs, so these must have been saved before them. */
    tp_test_expect(0, "tileprof profile Add --input a.npy --input a.npy --save out");
    assert_saved("out/output_0.npy", (float[]){2, 4, 6, 8, 10, 12}, sizeof a);
}

TEST(the_seed_decides_the_random_inputs)
{
    tp_test_expect(0, "for run in 1a 1b 2a; do tileprof verify Tanh --shape N --dim N=3,64 "
                      "--seed ${run%?} --save $run || exit; done");
    tp_test_expect(0, "cmp 1a/case_2/output_0.npy 1b/case_2/output_0.npy");
    tp_test_expect(1, "cmp 1a/case_2/output_0.npy 2a/case_2/output_0.npy");
}

TEST(a_wrong_result_exits_1_and_is_not_timed)
{
    /* The products overflow float32; in float64 they cancel. */
    const float row[] = {3e38F, -3e38F}, column[] = {2, 2};
    tp_test_write_bytes("row.bin", row, sizeof row);
    tp_test_write_bytes("column.bin", column, sizeof column);
#define OVERFLOWING " MatMul --shape 1x2 --shape 2x1 --input row.bin --input column.bin"
    tp_test_expect(1, "tileprof verify" OVERFLOWING);
    run_json(1, "tileprof profile --json" OVERFLOWING);
    assert_true(cJSON_IsFalse(json_at("runs.0.verified")));
    assert_true(cJSON_IsNull(json_at("runs.0.duration_us.median")));
    assert_string_equal(json_text("runs.0.next_command"), "tileprof verify" OVERFLOWING);
    assert_contains(tp_test_expect(1, "tileprof tune" OVERFLOWING).err, "not stored");
    assert_false(tp_test_exists("tuning.json"));
}

TEST(every_command_takes_files_folders_and_pipes)
{
    tp_test_write("cases/one.json", "[" TANH_ENTRY "]");
    tp_test_write("cases/two.json", "[" TANH_ENTRY "," TANH_ENTRY "]");
    run_json(0, "tileprof verify cases --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 3);
    run_json(0, "cat cases/two.json | tileprof verify /dev/stdin --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 2);
    run_json(0, "tileprof profile cases/one.json --json");
    assert_string_equal(json_text("runs.0.next_command"), "tileprof tune cases/one.json");
    tp_test_refuses("tileprof tune cases --shape 8", "--shape does not apply to 'cases'");
}

TEST(no_case_runs_until_all_are_valid)
{
    tp_test_write(
        "ops.json",
        "[" TANH_ENTRY ", {\"op\": \"MatMul\", \"input_desc\": ["
        "{\"type\": \"half\", \"shape\": [2, 2]}, {\"type\": \"half\", \"shape\": [2, 2]}]}]");
    tp_test_refuses("tileprof profile ops.json --set tile_length=64 --save out",
                    "case 2 (MatMul float16 2x2, 2x2): MatMul: unknown parameter 'tile_length'");
    tp_test_refuses("tileprof profile Add --shape N --shape 8 --dim N=8,1,7", "do not broadcast");
    tp_test_refuses("tileprof profile Tanh --shape N --dim N=8,1000000000000000", "memory");
    tp_test_refuses("tileprof profile Tanh --shape 8 --save ops.json", "cannot create the folder");
    assert_string_equal(tp_test_expect(0, "ls -A").out, "ops.json\n");
}

TEST(results_are_printed_even_if_they_cannot_be_saved)
{
    tp_test_write("taken", "mine");
    tp_test_result result = run_json(2, "tileprof profile Tanh --shape 64 --output taken --json");
    assert_true(json_number("runs.0.duration_us.median") > 0);
    assert_contains(result.err, "the profile was not saved");
    assert_string_equal(tp_test_read("taken", NULL), "mine");

    tp_test_write("out/output_0.npy/taken", "");
    result = run_json(2, "tileprof verify Tanh --shape 64 --save out --json");
    assert_true(cJSON_IsTrue(json_at("runs.0.verified")));
    assert_contains(result.err, "out/output_0.npy");
}

static void follow_next_command(void)
{
    char line[1100];
    TP_TEXT_SET(line, "%s --json", json_text("runs.0.next_command"));
    run_json(0, line);
}

TEST(the_suggested_commands_lead_from_profile_to_tune_to_view)
{
    static float values[4 * 64];
    assert_ok(tp_npy_save("it's $x.npy", &TP_TENSOR(values, TP_FLOAT32, 4, 64), &err));
    run_json(0, "tileprof profile softmax --input \"it's \\$x.npy\" --attr 'axes=[0]' --threads 1 "
                "--set buffer_num=2 --output=-runs --json");
    assert_string_equal(json_text("runs.0.config_origin"), "set");

    follow_next_command();
    assert_string_equal(json_text("runs.0.config_origin"), "tuned");
    assert_string_equal(json_text("runs.0.attrs.axes.value"), "0");
    assert_true(cJSON_GetArraySize(json_at("runs.0.trials")) > 1);
    cJSON *winner = cJSON_Duplicate(json_at("runs.0.config"), true);

    follow_next_command();
    assert_string_equal(json_text("runs.0.config_origin"), "stored");
    assert_true(cJSON_Compare(winner, json_at("runs.0.config"), true));
    cJSON_Delete(winner);
    assert_string_equal(json_text("runs.0.next_command"), "tileprof view ./-runs");
    assert_contains(tp_test_expect(0, json_text("runs.0.next_command")).out, "tuning store");
}

TEST(a_command_that_cannot_be_shown_exactly_is_not_suggested)
{
    tp_test_write("a\033b.json", "[" TANH_ENTRY "]");
    const char *text = tp_test_expect(0, "tileprof profile a?b.json").out;
    assert_null(strstr(text, "tileprof tune"));
    assert_null(strchr(text, '\033'));
}

static void assert_origin(const char *prefix, const char *options, const char *origin)
{
    char line[256];
    TP_TEXT_SET(line, "%s tileprof verify Tanh --shape 256 --json %s", prefix, options);
    run_json(0, line);
    assert_string_equal(json_text("runs.0.config_origin"), origin);
}

TEST(the_store_is_the_named_one_then_the_local_one_then_the_variables)
{
    tp_test_result tuned = tp_test_expect(0, "tileprof tune Tanh --shape 256 --store mine.json");
    assert_contains(tuned.err, "searching");
    assert_contains(tuned.err, "stored the winner in mine.json");
    assert_null(strpbrk(tuned.err, "\r\033"));
    assert_origin("", "", "heuristic");
    assert_origin("", "--store mine.json", "stored");
    assert_origin("TILEPROF_STORE=mine.json", "", "stored");
    tp_test_write("tuning.json", "");
    assert_origin("TILEPROF_STORE=mine.json", "", "heuristic");
    assert_origin("", "--store mine.json", "stored");
    tp_test_refuses("tileprof profile Tanh --shape 256 --store gone.json", "gone.json");

    tp_test_write("tuning.json", "{broken");
    tp_test_refuses("tileprof profile Tanh --shape 256", "tuning.json");
    tp_test_refuses("tileprof tune Tanh --shape 256", "tuning.json");
    assert_string_equal(tp_test_read("tuning.json", NULL), "{broken");
}

TEST(tune_keeps_what_set_pins)
{
    run_json(0, "tileprof tune Add --shape 4096 --set staging=copy,block_dim=3 --json");
    assert_true(cJSON_GetArraySize(json_at("runs.0.trials")) > 1);
    const cJSON *trial;
    cJSON_ArrayForEach (trial, json_at("runs.0.trials")) {
        const cJSON *config = cJSON_GetObjectItem(trial, "config");
        assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(config, "staging")), "copy");
        assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(config, "block_dim")) == 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(profile_prints_one_screen_and_saves_what_report_reads),
        FOLDER_TEST(verify_runs_each_case_and_leaves_no_files),
        FOLDER_TEST(the_users_data_goes_in_and_the_results_come_out),
        FOLDER_TEST(the_seed_decides_the_random_inputs),
        FOLDER_TEST(a_wrong_result_exits_1_and_is_not_timed),
        FOLDER_TEST(every_command_takes_files_folders_and_pipes),
        FOLDER_TEST(no_case_runs_until_all_are_valid),
        FOLDER_TEST(results_are_printed_even_if_they_cannot_be_saved),
        FOLDER_TEST(the_suggested_commands_lead_from_profile_to_tune_to_view),
        FOLDER_TEST(a_command_that_cannot_be_shown_exactly_is_not_suggested),
        FOLDER_TEST(the_store_is_the_named_one_then_the_local_one_then_the_variables),
        FOLDER_TEST(tune_keeps_what_set_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
