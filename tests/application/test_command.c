/* `tileprof profile --application`, and TILEPROF_LOG, as a user meets them. */
#include "tests/application/programs.h"
#include "tests/cli/json_test.h"
#include "tests/reports/samples.h"

#define PROFILE(steps) "tileprof profile --application=\"'$STEPS' " steps "\" "
#define FOLDER "tileprof-out/*-application"

TEST(each_plan_of_a_case_is_replayed_checked_and_labelled)
{
    const char *out =
        tp_test_expect(
            0,
            PROFILE("tiled=512 tiled=512 tiled=1024") "--aic-metrics=PipeUtilization "
                                                      "--warm-up=1 --soc-version=cpu --output=prof")
            .out;
    assert_contains(out, "Case 2, replayed on random data:\n");
    assert_contains(out, "PipeUtilization");
    assert_contains(out, "Calls      3, in 2 distinct cases and on 1 thread");
    assert_contains(out, "tile_length=1024,");
    assert_contains(out, "Replays    2 cases passed the check\n");
    assert_contains(out, "Next       tileprof tune Add --shape 4096");
    assert_string_equal(tp_test_expect(0, "tileprof report prof").out, out);
    assert_string_equal(tp_test_expect(0, "ls -A prof | wc -l").out, "1\n");
    assert_int_equal(
        occurrences(tp_test_expect(0, "cat prof/*/op_summary.csv").out, ",random data,"), 3);
    assert_contains(tp_test_expect(0, "tileprof report prof --format trace").out,
                    "Replay on random data: Add");

    run_json(0, "tileprof report prof --format json");
    const bool twice_first = json_number("application.cases.0.count") == 2;
    assert_true(json_number("runs.0.config.tile_length") == (twice_first ? 512 : 1024));
    assert_true(json_number("application.cases.0.total_ns") >=
                json_number("application.cases.1.total_ns"));
    assert_true(json_number("application.operators.0.count") == 3);
    assert_true(json_number("runs.1.pipes.vector") >= 0);
    assert_string_equal(json_text("runs.0.replayed_on"), "random data");
    assert_string_equal(json_text("runs.0.config_origin"), "set");
}

TEST(the_recording_outlives_a_kill_during_the_replays)
{
    tp_test_write("kill.sh", "steps=$(seq -f tiled=%g 32 32 4096 | tr '\\n' ' ')\n"
                             "tileprof profile --application=\"'$STEPS' $steps\" &\n"
                             "until [ -d " FOLDER " ] || ! kill -0 $!; do sleep 0.01; done\n"
                             "kill -KILL $!\nwait $!\n");
    tp_test_expect(128 + SIGKILL, "sh kill.sh");
    run_json(0, "tileprof report --format json");
    assert_true(json_number("application.operators.0.count") == 128);
    assert_true(cJSON_IsNull(json_at("runs.0.replayed_on")));
    assert_contains(json_text("runs.0.check.detail"), "had not finished its replays");
}

TEST(an_operator_of_the_programs_own_is_not_taken_for_the_built_in)
{
    run_json(0, PROFILE("named=Add") "--json");
    assert_true(cJSON_IsNull(json_at("runs.0.replayed_on")));
    assert_true(cJSON_IsNull(json_at("runs.0.duration_us.median")));
    assert_contains(json_text("runs.0.check.detail"), "the program's own");
}

TEST(threads_forks_and_wrapper_scripts_are_all_recorded)
{
    tp_test_write("run.sh", "#!/bin/sh\nexec 3>&- 4>&- 5>&-\ncd /\n"
                            "\"$STEPS\" begin=outer own=1 fork own=10 end &\n"
                            "\"$STEPS\" threads=500\nwait\nexec \"$STEPS\" own=100\n");
    run_json(0, "chmod +x run.sh && tileprof profile --application ./run.sh --json");
    assert_true(json_number("application.operators.0.count") == 1 + 2 * 10 + 4 * 500 + 100);
    assert_int_equal(cJSON_GetArraySize(json_at("application.threads")), 2 + 4 + 1);
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 1);
    assert_true(json_number("application.ranges.0.count") +
                    json_number("application.ranges.1.count") ==
                1 + 4);
    const cJSON *cause;
    cJSON_ArrayForEach (cause, json_at("application.left_out"))
        assert_true(cause->valuedouble == 0);
    assert_string_equal(tp_test_expect(0, "grep -c ,worker$ " FOLDER "/op_summary.csv").out,
                        "2000\n");
}

TEST(a_crash_keeps_the_calls_and_names_the_one_under_way)
{
    const int signals[] = {SIGSEGV, SIGKILL};
    for (int i = 0; i < TP_COUNT(signals); i++) {
        tp_test_result result = tp_test_shell(PROFILE("begin=step own=7 die=%d"), signals[i]);
        assert_int_equal(result.status, 128 + signals[i]);
        assert_contains(result.out, "ended by signal");
        assert_contains(result.out, "Calls      7,");
        assert_contains(result.out, "Unfinished 1 call Fatal float32 64, 64, in no total");
        assert_contains(result.out, "1 range step");
        tp_test_expect(0, "tileprof report --format csv | grep ',Fatal,N/A,N/A,[0-9.]*,N/A,'");
    }
}

TEST(a_signal_for_tileprof_reaches_the_program_and_the_profile_is_saved)
{
    tp_test_result result = tp_test_shell(PROFILE("own=5 signal_parent=%d"), SIGINT);
    assert_int_equal(result.status, 128 + SIGINT);
    assert_contains(tp_test_expect(0, "tileprof report").out, "Calls      5,");
    result = tp_test_shell(PROFILE("op=Add signal_parent=%d"), SIGTERM);
    assert_int_equal(result.status, 128 + SIGTERM);
    assert_contains(result.out, "not replayed: tileprof was asked to stop");
}

TEST(the_program_keeps_its_files_and_its_exit_status)
{
    tp_test_result result =
        tp_test_expect(7, "echo typed | tileprof profile --application=\"sh -c 'cat; echo oops "
                          ">&2; \\\"\\$STEPS\\\" own=1 exit=7'\"");
    assert_memory_equal(result.out, "typed\n", 6);
    assert_memory_equal(result.err, "oops\n", 5);
    assert_contains(result.out, "exited with status 7");
    assert_contains(run_json(3, PROFILE("print=hello errno own=1 exit=3") "--json").err,
                    "[hello]\nerrno kept\n");
}

TEST(the_command_is_split_by_quotes_and_never_expanded)
{
    tp_test_write("command", "own=1  print='a  b'\"c\\\"d\\e\"\\ f print=$HOME* print='|' print=");
    assert_contains(tp_test_expect(0, PROFILE("$(cat command)")).out,
                    "[a  bc\"d\\e f]\n[$HOME*]\n[|]\n[]\n");
    tp_test_refuses("tileprof profile --application='./app > log'", "sh -c");
    tp_test_refuses("tileprof profile --application='./app \"x'", "never closed");
    tp_test_refuses("tileprof profile --application=' '", "blank");
    tp_test_refuses("tileprof profile --application=./gone", "cannot run './gone'");
    tp_test_refuses("tileprof profile --application='A=1 ./app'", "`env`");
    tp_test_refuses("tileprof profile --application=command", "put ./ before");
    tp_test_refuses("tileprof profile --application=./command", "chmod");
}

TEST(a_program_with_no_call_is_sent_to_msprof)
{
    tp_test_refuses("tileprof profile --application='true x'",
                    "  msprof --output=prof true x\n  tileprof view prof\n");
    assert_contains(tp_test_expect(1, "tileprof profile --application=false").err, "status 1");
    tp_test_refuses(PROFILE("begin=x own=3 end") "--kernel-name=Soft", "3 calls not asked for");
    assert_string_equal(tp_test_expect(0, "ls -A tileprof-out").out, "");
    assert_contains(tp_test_expect(0, PROFILE("begin=alone end")).out, "\nalone ");
}

static const char *kept_ops(const char *options)
{
    tp_test_result result = tp_test_shell(
        PROFILE("named=Abs named=MatA named=Relu named=MatB named=Abs "
                "named=SubMat") "%s >/dev/null && tileprof report --format csv | "
                                "sed 1d | "
                                "sed 's/.*64\",\\([A-Za-z]*\\),N.A,N.A,[0-9].*/\\1/' | "
                                "xargs",
        options);
    require(result.status == 0, "%s", result.err);
    return result.out;
}

TEST(calls_are_chosen_as_msprof_chooses_them)
{
    assert_string_equal(kept_ops(""), "Abs MatA Relu MatB Abs SubMat\n");
    assert_string_equal(kept_ops("--kernel-name='mat|RELU'"), "MatA Relu MatB\n");
    assert_string_equal(kept_ops("--kernel-name='*mat*b'"), "MatB\n");
    assert_string_equal(kept_ops("--kernel-name='*Mat' --launch-count=2"), "MatA MatB\n");
    assert_string_equal(kept_ops("--kernel-name=Abs,Mat --launch-skip-before-match=3"),
                        "MatB Abs\n");
    assert_contains(tp_test_expect(0, "tileprof report").out, "Left out   4 calls not asked for");
}

TEST(what_does_not_apply_is_named_before_the_program_starts)
{
#define TOUCH "tileprof profile --application='touch ran' "
    tp_test_refuses(TOUCH "--shape 8", "--shape does not go with --application");
    tp_test_refuses(TOUCH "--set block_dim=1", "--set does not go");
    tp_test_refuses(TOUCH "--store x.json", "TILEPROF_STORE");
    tp_test_refuses(TOUCH "Add", "--kernel-name");
    tp_test_refuses(TOUCH "--launch-count=0", "--launch-count '0'");
    tp_test_refuses(TOUCH "--aic-metrics=Pipes", "Pipes");
    tp_test_refuses(TOUCH "--output=/dev/null/x", "/dev/null");
    tp_test_refuses(TOUCH "--ai-core=on", "msprof's --ai-core does not apply");
    tp_test_refuses(TOUCH "--sys-hardware-mem=on", "msprof's --sys-hardware-mem does not apply");
    tp_test_refuses(TOUCH "--environment A=1", "env NAME=VALUE");
    tp_test_refuses(TOUCH "--types", "unknown option");
    assert_false(tp_test_exists("ran"));
}

TEST(names_stay_text_in_every_format)
{
    tp_test_write("steps", "'begin==cmd(),\"x\"\033[2J\377' own=1 end");
    const char *out = tp_test_expect(0, PROFILE("$(cat steps)")).out;
    assert_contains(out, "\n=cmd(),\"x\"?[2J? ");
    assert_lacks(out, "\033");
    assert_contains(tp_test_expect(0, "cat " FOLDER "/op_summary.csv").out,
                    ",\"'=cmd(),\"\"x\"\"?[2J?\"\n");
    assert_contains(run_json(0, "tileprof report --format trace").out,
                    "\"name\":\"=cmd(),\\\"x\\\"\\u001b[2J?\",\"cat\":\"range\"");
}

TEST(the_log_has_a_line_for_each_distinct_plan)
{
#define CALLS " \"$STEPS\" op=Add op=Add op=Tanh tiled=512 op=Add op=Sigmoid"
    assert_string_equal(tp_test_expect(0, CALLS).err, "");
    assert_string_equal(tp_test_expect(0, "TILEPROF_LOG=0" CALLS).err, "");
    const char *log = tp_test_expect(0, "TILEPROF_ISA=baseline TILEPROF_LOG=1" CALLS).err;
    assert_int_equal(occurrences(log, "\n"), 4);
    assert_int_equal(occurrences(log, " from the heuristic\n"), 3);
    assert_contains(log, "tileprof: Add float32 4096, 4096: baseline, 1 thread, cached stores, "
                         "8 tiles; tile_length=512,block_dim=1,");
    assert_contains(log, "staging=direct set by the caller\n");
    log = tp_test_expect(0, "TILEPROF_LOG='tanh, Sigmiod'" CALLS).err;
    assert_int_equal(occurrences(log, "\n"), 2);
    assert_contains(log, "did you mean 'Sigmoid'?\ntileprof: Tanh ");
    log = tp_test_expect(0, "TILEPROF_LOG=all \"$STEPS\" shapes=3000").err;
    assert_int_equal(occurrences(log, "\n"), 1001);
    assert_contains(log, "limit of 1,000");
}

TEST(a_stale_variable_harms_nothing)
{
    tp_test_write("file", "proftape and more of it than a greeting holds");
    const char *const paths[] = {"file", "gone", ".", "/dev/null"};
    for (int i = 0; i < TP_COUNT(paths); i++) {
        tp_test_result result =
            tp_test_shell("TILEPROF_RECORD=%s \"$STEPS\" errno own=1", paths[i]);
        assert_int_equal(result.status, 0);
        assert_string_equal(result.out, "errno kept\n");
        assert_string_equal(result.err, "");
    }
    assert_string_equal(tp_test_read("file", NULL),
                        "proftape and more of it than a greeting holds");
}

int main(int argc, char **argv)
{
    become_program_if_asked(argc, argv);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_plan_of_a_case_is_replayed_checked_and_labelled),
        FOLDER_TEST(the_recording_outlives_a_kill_during_the_replays),
        FOLDER_TEST(an_operator_of_the_programs_own_is_not_taken_for_the_built_in),
        FOLDER_TEST(threads_forks_and_wrapper_scripts_are_all_recorded),
        FOLDER_TEST(a_crash_keeps_the_calls_and_names_the_one_under_way),
        FOLDER_TEST(a_signal_for_tileprof_reaches_the_program_and_the_profile_is_saved),
        FOLDER_TEST(the_program_keeps_its_files_and_its_exit_status),
        FOLDER_TEST(the_command_is_split_by_quotes_and_never_expanded),
        FOLDER_TEST(a_program_with_no_call_is_sent_to_msprof),
        FOLDER_TEST(calls_are_chosen_as_msprof_chooses_them),
        FOLDER_TEST(what_does_not_apply_is_named_before_the_program_starts),
        FOLDER_TEST(names_stay_text_in_every_format),
        FOLDER_TEST(the_log_has_a_line_for_each_distinct_plan),
        FOLDER_TEST(a_stale_variable_harms_nothing),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(document);
    return failures;
}
