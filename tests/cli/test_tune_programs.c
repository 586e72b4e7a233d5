/* `tune --command`, on scripts that say what they cost. */
#include "tests/cli/tune_test.h"

TEST(each_kind_of_bad_trial_is_a_status)
{
    write_script("build", "[ $1 != 2 ] || { echo 'k.c:3: error: planted'; echo stop; exit 1; }");
    write_script("run", "case $1 in 3) kill -SEGV $$;; 4) sleep 100 & echo $! >pid; wait;;\n"
                        "5) echo cost 1; exit 3;; 7) exit;; 8) kill 0;; esac\n"
                        "echo cost $((20 - $1)) >&2");
    write_script("check", "[ $1 != 9 ]");
    run_json(0, "tileprof tune --build './build {n}' --command './run {n}' --check './check {n}' "
                "--param n=1:9 --timeout 1" BY_PRINTED_COST);
    assert_statuses("ok build_failed crashed timeout failed ok failed crashed wrong");
    assert_contains(json_text("runs.0.trials.1.unknown.duration_us"), "k.c:3: error: planted");
    assert_true(json_number("runs.0.config.n") == 6 && cJSON_IsTrue(json_at("runs.0.verified")));
    tp_test_expect(0, WITH_AWAIT "await 'gone $(cat pid)'");
    assert_no_journal();
}

TEST(a_step_cut_short_takes_other_groups_with_it)
{
    write_script("run", "echo $$ >pid; exec sleep 100");
#define IN_OWN_GROUP                                                                               \
    "tileprof tune --command 'timeout 100 setsid -w ./run' --param n=1 --metric wall"
    tp_test_expect(1, IN_OWN_GROUP " --timeout 1");
    tp_test_expect(0, WITH_AWAIT "[ -s pid ] && gone $(cat pid) && rm pid");
    tp_test_expect(0, WITH_AWAIT IN_OWN_GROUP " & await '[ -s pid ]'; kill -KILL $!; "
                                              "await 'gone $(cat pid)'");
}

TEST(costs_of_zero_nan_and_infinity_never_win)
{
    run_json(0, "tileprof tune --command 'echo cost {c} us' --param "
                "c=0,nan,inf,-4,1e999,x,7" BY_PRINTED_COST);
    assert_statuses("failed failed failed failed failed failed ok");
    assert_true(json_number("runs.0.duration_us.median") == 7);
    assert_true(cJSON_IsNull(json_at("runs.0.verified")));
    assert_contains(tp_test_read("tuning.json", NULL), "\"verified\":null");
}

TEST(with_no_good_trial_nothing_is_stored_and_the_cause_is_shown)
{
    tp_test_result result = tp_test_expect(
        1, "tileprof tune --command 'echo took {n}' --param n=1,2 --metric 'in (.)'");
    assert_contains(result.out, "No winner.");
    assert_contains(result.out, "--metric matches nothing in its output: 'took 1'");
    assert_false(tp_test_exists("tuning.json"));
}

TEST(a_printed_unit_is_honoured_and_none_is_invented)
{
    run_json(0, "tileprof tune --command 'echo cost 1 ms cost {c}' --metric 'cost ([0-9.]+)' "
                "--param 'c=1.2ms,900us,2s,5' --strategy grid --json");
    assert_statuses("ok ok ok failed");
    assert_true(json_number("runs.0.trials.0.duration_us") == 1200);
    assert_string_equal(json_text("runs.0.config.c"), "900us");

    run_json(0, "tileprof tune --command 'echo cost {c}' --param c=8,2" BY_PRINTED_COST);
    assert_true(cJSON_IsNull(json_at("runs.0.duration_us.median")));
    assert_true(json_number("runs.0.tuning.cost.median") == 2);
    assert_true(json_number("runs.0.tuning.speedup") == 4);
    assert_contains(tp_test_expect(0, "tileprof report").out, "4.00x cheaper");

    assert_contains(
        tp_test_expect(1,
                       "tileprof tune --command 'echo {c}' --param c=1.5e-05 --metric '^([0-9.]+)'")
            .err,
        "takes only '1.5' of '1.5e-05'");
}

TEST(part_of_a_number_is_no_cost)
{
    run_json(0, "tileprof tune --command 'echo {c} us' --metric '([0-9.]+) us' --strategy grid "
                "--param \"c=950,'1,234',1.5e-05,2e3,-1,time-960,--970\" --json");
    assert_statuses("ok failed failed failed failed ok ok");
    static const char *const cases[][2] = {
        {"'took.*([0-9.]+) ms' --param c=981", "takes only '1' of '981'"},
        {"'took ([0-9.]+)' --param \"c='1,934'\"", "takes only '1' of '1,934'"},
    };
    for (int i = 0; i < TP_COUNT(cases); i++) {
        char line[256];
        TP_TEXT_SET(line, "tileprof tune --command 'echo took {c} ms' --metric %s", cases[i][0]);
        assert_contains(tp_test_expect(1, line).err, cases[i][1]);
    }
    run_json(0, "tileprof tune --command 'echo 1,{c},3' --metric ',([0-9]+),' --param c=7 --json");
    assert_true(json_number("runs.0.tuning.cost.median") == 7);
}

TEST(noise_that_never_converges_ends_and_is_reported)
{
    write_script("run",
                 "if [ -e odd ]; then rm odd; echo cost 4 us; else >odd; echo cost 6 us; fi");
    run_json(0, "tileprof tune --command ./run --param n=1" BY_PRINTED_COST);
    assert_true(cJSON_IsFalse(json_at("runs.0.duration_us.converged")));
    assert_true(json_number("runs.0.duration_us.low") == 4);
    assert_true(json_number("runs.0.duration_us.high") == 6);
    assert_contains(tp_test_expect(0, "tileprof report").out, "too noisy");
}

TEST(no_illegal_pair_runs_under_any_strategy)
{
    write_script("run", "[ $(($1 * $2)) -le 256 ] || >illegal; echo cost $((1000 / $1 / $2))");
    static const char *const strategies[] = {"model", "random", "grid"};
    for (int i = 0; i < TP_COUNT(strategies); i++) {
        char line[512];
        TP_TEXT_SET(line,
                    "tileprof tune --command './run {tile} {buffers}' --param tile=256,128,64 "
                    "--param buffers=4,2,1 --where 'tile*buffers<=256' --metric 'cost (.*)' "
                    "--strategy %s --json",
                    strategies[i]);
        run_json(0, line);
        assert_statuses("ok ok ok ok ok ok");
        assert_true(json_number("runs.0.config.tile") == 64);
    }
    assert_false(tp_test_exists("illegal"));
    assert_true(json_number("runs.0.tuning.space.rejected.0.count") == 3);
    assert_contains(tp_test_expect(0, "tileprof report").out, "3: tile*buffers<=256");
}

TEST(values_are_arguments_and_come_back_from_the_store)
{
    write_script("run",
                 "printf '%s|' \"$@\" >seen; [ \"$3\" = plain ] && echo cost 9 || echo cost 1");
    tp_test_write("param", "s=plain,'a \"b\", $(touch hit)'");
    static const char line[] =
        "tileprof tune --command './run {a} {big} {s} {{s}} ${HOME} {}' "
        "--param a=-1 --param big=9007199254740993 --param \"$(cat param)\"" BY_PRINTED_COST;
    char again[512];
    TP_TEXT_SET(again, "%s --budget 1", line);
    const char *const lines[] = {line, again};
    for (int i = 0; i < TP_COUNT(lines); i++) {
        run_json(0, lines[i]);
        assert_true(json_number("runs.0.config.a") == -1);
        assert_string_equal(json_text("runs.0.config.big"), "9007199254740993");
        assert_string_equal(json_text("runs.0.config.s"), "a \"b\", $(touch hit)");
    }
    assert_statuses("ok");
    assert_contains(tp_test_read("seen", NULL), "|{s}|${HOME}|{}|");
    assert_false(tp_test_exists("hit"));
}

TEST(a_stored_winner_outside_the_space_is_named_when_replaced)
{
    run_json(0, "tileprof tune --command 'echo cost {n}' --param n=9,3" BY_PRINTED_COST);
    assert_contains(
        run_json(0, "tileprof tune --command 'echo cost {n}' --param n=9,8" BY_PRINTED_COST).err,
        "replacing the stored n=3,");
}

TEST(builds_are_not_repeated_for_parameters_of_the_run)
{
    write_script("build", "echo $1 >>builds; echo $1 >built");
    write_script("run", "echo cost $(($(cat built) * $1))");
    run_json(0, "tileprof tune --build './build {size}' --command './run {n}' --param size=9,2 "
                "--param n=3,2,1" BY_PRINTED_COST);
    assert_true(json_number("runs.0.tuning.cost.median") == 2);
    assert_true(json_number("runs.0.tuning.heuristic_cost.median") == 27);
    assert_string_equal(tp_test_read("built", NULL), "2\n");
    assert_int_equal(strncmp(tp_test_read("builds", NULL), "9\n2\n9\n", 6), 0);
}

TEST(wall_times_the_program_and_a_limit_ends_the_search)
{
    run_json(0, "tileprof tune --command 'sleep {s}' --param s=0.02,500,600 --metric wall "
                "--strategy grid --time-limit 1s --json");
    assert_statuses("ok");
    assert_string_equal(json_text("runs.0.tuning.ended_by"), "time_limit");
    assert_true(json_number("runs.0.duration_us.low") >= 20000);
    assert_no_journal();
}

TEST(endless_output_and_stdin_cannot_stall_a_trial)
{
    write_script("run", "cat; head -c 40000000 /dev/zero; echo; echo cost $1");
    run_json(0,
             "tileprof tune --command './run {n}' --param n=3 --time-limit 0.01" BY_PRINTED_COST);
    assert_true(json_number("runs.0.tuning.cost.median") == 3);
}

TEST(msprof_is_the_sum_in_the_folder_of_this_run)
{
    write_script(
        "msprof",
        "d=out/PROF_000001_$$/mindstudio_profiler_output; mkdir -p $d; [ $1 != 1 ] || exit 0\n"
        "printf 'Op Name,Task Duration(us)\\nold,999\\n' >$d/op_summary_20270102030405.csv\n"
        "printf 'Duration(us)\\n999\\n' >$d/kernel_details.csv\n"
        "printf '\\357\\273\\277Shapes,task duration(us)\\r\\n\"\"\"8,2\"\"\",%s.5\\t\\r\\n"
        "x,N/A\\r\\ny,10\\r\\n' $1 >$d/op_summary_20270102030406.csv");
    run_json(0, "tileprof tune --command './msprof {n}' --param n=7,1,3 --metric msprof "
                "--strategy grid --json");
    assert_statuses("ok failed ok");
    assert_true(json_number("runs.0.duration_us.median") == 13.5);

    write_script("op",
                 "d=$PWD/.far/OPPROF_$$; for k in a b; do mkdir -p $d/$k/0\n"
                 "printf 'Op Name,Task Duration(us),\\nk,%s,\\n' $1 >$d/$k/0/OpBasicInfo.csv\n"
                 "done; echo \"[INFO] Profiling results saved in $d\"");
    run_json(0, "tileprof tune --command './op {n}' --param n=4 --metric msprof --json");
    assert_true(json_number("runs.0.duration_us.median") == 8);
}

TEST(mistakes_are_refused_with_their_remedy)
{
    static const char *const cases[][2] = {
        {"--command 'echo {n}' --param n=1,2", "needs --metric"},
        {"--command 'echo {n}' --param n=1,2 --metric wal", "has no group"},
        {"--command 'echo {n}' --param n=1,2 --metric '(\\d+)'", "write [0-9]"},
        {"--command 'echo {n}' --param n=1,2 --metric '(a'", "no extended regular expression"},
        {"--command 'echo {tiel}' --param tile=1,2 --metric wall", "did you mean 'tile'"},
        {"--command 'echo {n}' --param n=1,2 --where 'n%tiel==0' --metric wall", "tiel"},
        {"--command echo --param n=1,2 --metric wall", "would change nothing"},
        {"--command echo --metric wall", "add --param"},
        {"--command 'echo {n}' --param n=1 --param N=2 --metric wall", "twice"},
        {"--command 'echo {n}' --param n=1,2 --set n=3 --metric wall", "both fixed and given"},
        {"--command 'make && ./a {n}' --param n=1,2 --metric wall", "no shell runs it"},
        {"--command './absent {n}' --param n=1,2 --metric wall", "cannot start './absent'"},
        {"--command 'A=1 echo {n}' --param n=1,2 --metric wall", "put `env` first"},
        {"--command echo --shape 8", "--shape does not go with --command"},
        {"--command ./run 5", "in quotes"},
        {"Add --shape 8 --check x", "give --command"},
        {"Add --shape 8 --time-limit 3days", "--time-limit '3days' is not valid"},
        {"Add --shape 8 --timeout 0", "above 0"},
        {"Add --shape 8 --budget 0", "from 1"},
        {"Add --shape 8 --cache hot", "warm or cold"},
        {"Add --shape 8 --strategy modle", "'model'"},
        {"", "tune needs WHAT"},
    };
    for (int i = 0; i < TP_COUNT(cases); i++) {
        char line[256];
        TP_TEXT_SET(line, "tileprof tune %s", cases[i][0]);
        tp_test_refuses(line, cases[i][1]);
    }
    assert_string_equal(tp_test_expect(0, "ls").out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_kind_of_bad_trial_is_a_status),
        FOLDER_TEST(a_step_cut_short_takes_other_groups_with_it),
        FOLDER_TEST(costs_of_zero_nan_and_infinity_never_win),
        FOLDER_TEST(with_no_good_trial_nothing_is_stored_and_the_cause_is_shown),
        FOLDER_TEST(a_printed_unit_is_honoured_and_none_is_invented),
        FOLDER_TEST(part_of_a_number_is_no_cost),
        FOLDER_TEST(noise_that_never_converges_ends_and_is_reported),
        FOLDER_TEST(no_illegal_pair_runs_under_any_strategy),
        FOLDER_TEST(values_are_arguments_and_come_back_from_the_store),
        FOLDER_TEST(a_stored_winner_outside_the_space_is_named_when_replaced),
        FOLDER_TEST(builds_are_not_repeated_for_parameters_of_the_run),
        FOLDER_TEST(wall_times_the_program_and_a_limit_ends_the_search),
        FOLDER_TEST(endless_output_and_stdin_cannot_stall_a_trial),
        FOLDER_TEST(msprof_is_the_sum_in_the_folder_of_this_run),
        FOLDER_TEST(mistakes_are_refused_with_their_remedy),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(document);
    return failed;
}
