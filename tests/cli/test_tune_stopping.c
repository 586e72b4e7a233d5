/* Tuners that are killed or interrupted, and what the next one makes of it. */
#include "tests/cli/tune_test.h"

/* The third trial hangs while the file `hang` exists. */
#define TUNE                                                                                       \
    "tileprof tune --build 'cp source built' --command './run {n} built' --param "                 \
    "n=9,7,3,5" BY_PRINTED_COST
#define START_AND_HANG WITH_AWAIT ">hang; " TUNE " >first & tuner=$!; await '[ -s pid ]'; "

static void write_program(void)
{
    tp_test_write("source", "1");
    write_script("run", "echo $1 >>runs\n"
                        "if [ -e hang_all ] || { [ $1 = 3 ] && [ -e hang ]; }; then\n"
                        "sleep 100 & echo $! >pid; wait; fi; echo cost $(($1 * $(cat $2)))");
}

static void kill_at_third_trial(void)
{
    write_program();
    tp_test_expect(0,
                   START_AND_HANG "kill -KILL $tuner; wait; await 'gone $(cat pid)'; rm hang runs");
}

TEST(a_killed_tuner_leaves_no_process_and_resumes)
{
    kill_at_third_trial();
    tp_test_write("built", "what a later build left");
    assert_contains(run_json(0, TUNE).err, "resuming after 2 trials");
    assert_statuses("ok ok ok ok");
    assert_int_equal(strncmp(tp_test_read("runs", NULL), "3\n5\n", 4), 0);
    assert_true(json_number("runs.0.config.n") == 3);
    assert_no_journal();
}

TEST(an_edit_to_a_named_file_voids_the_journal)
{
    kill_at_third_trial();
    tp_test_write("source", "2");
    run_json(0, TUNE);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 0);
    assert_true(json_number("runs.0.trials.0.cost") == 18);
    assert_no_journal();
}

TEST(only_variables_that_matter_void_the_journal)
{
    kill_at_third_trial();
    tp_test_expect(0, "mkdir kept && cp *.journal kept");
    run_json(0, "ASCEND_RT_VISIBLE_DEVICES=77 " TUNE);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 0);
    run_json(0, "mv kept/* . && SSH_TTY=another " TUNE);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 2);
}

TEST(an_interrupt_stores_the_best_so_far_and_can_be_resumed)
{
    write_program();
    run_json(130, START_AND_HANG "kill -INT $tuner; wait $tuner; s=$?; cat first; exit $s");
    assert_statuses("ok ok");
    assert_string_equal(json_text("runs.0.tuning.ended_by"), "interrupted");
    assert_contains(tp_test_read("tuning.json", NULL), "{\"n\":7}");
    run_json(0, "rm hang; " TUNE);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 2);
    assert_contains(tp_test_read("tuning.json", NULL), "{\"n\":3}");
}

TEST(a_second_interrupt_leaves_at_once)
{
    write_program();
    tp_test_expect(130, START_AND_HANG "rm pid; >hang_all; kill -INT $tuner; await '[ -s pid ]'; "
                                       "kill -INT $tuner; await 'gone $(cat pid)'; wait $tuner");
    assert_false(tp_test_exists("tuning.json"));
}

TEST(cases_that_were_finished_are_not_searched_again)
{
#define TUNE_TWO "tileprof tune Add --shape N --dim N=4096,65536 --budget 3 --json"
    tp_test_expect(2, ">file; " TUNE_TWO " --output file/profiles");
    run_json(0, TUNE_TWO);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 3);
    assert_true(json_number("runs.1.tuning.resumed_trials") == 3);
    assert_no_journal();
}

/* Another build of the program is another set of built-in kernels. */
TEST(another_program_measures_everything_again)
{
    tp_test_expect(2, ">file; " TUNE_TWO " --output file/profiles");
    run_json(0, "cp \"$(command -v tileprof)\" . && echo >>tileprof && ./" TUNE_TWO);
    assert_true(json_number("runs.0.tuning.resumed_trials") == 0);
    assert_no_journal();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_killed_tuner_leaves_no_process_and_resumes),
        FOLDER_TEST(an_edit_to_a_named_file_voids_the_journal),
        FOLDER_TEST(only_variables_that_matter_void_the_journal),
        FOLDER_TEST(an_interrupt_stores_the_best_so_far_and_can_be_resumed),
        FOLDER_TEST(a_second_interrupt_leaves_at_once),
        FOLDER_TEST(cases_that_were_finished_are_not_searched_again),
        FOLDER_TEST(another_program_measures_everything_again),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(document);
    return failed;
}
