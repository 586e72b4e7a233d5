/* Several tuners on one job, or on the same cores. */
#include "tests/cli/tune_test.h"
#include "tuner/cores.h"

#define CASES "tileprof tune Tanh --shape N --dim N=64,128,256 --budget 2 --time-limit 0.2"
#define COUNT_ENTRIES "grep -c '\"op\": \"Tanh\"' "

/* Nothing leaves this machine, and a root user or a single core is no obstacle. */
#define MPIRUN                                                                                     \
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --host localhost:2 -np 2 "   \
    "--oversubscribe --bind-to none --mca plm isolated --mca btl self,vader "                      \
    "--mca oob_tcp_if_include lo "

TEST(merging_names_the_missing_shard)
{
    run_json(0, CASES " --shard 1/4 --store 'part{shard}.json' --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 1);
    tp_test_expect(0, CASES " --shard 3/4 --store part3.json");
    run_json(0, CASES " --shard 4/4 --store part4.json --json");
    assert_int_equal(cJSON_GetArraySize(json_at("runs")), 0);
    assert_contains(tp_test_expect(1, "tileprof tune --merge part*.json").err, "shard 2 of 4");
    tp_test_expect(0, CASES " --shard 2/4 --store part2.json");
    tp_test_expect(0, "tileprof tune --merge part2.json");
    assert_string_equal(tp_test_expect(0, COUNT_ENTRIES "tuning.json").out, "3\n");
    assert_no_journal();
}

TEST(ranks_of_open_mpi_share_the_cases_and_one_store)
{
    const char *log = tp_test_expect(0, MPIRUN CASES " --shard auto").err;
    assert_contains(log, "shard 1 of 2 is done: 2 cases");
    assert_contains(log, "shard 2 of 2 is done: 1 case");
    tp_test_expect(0, "tileprof tune --merge tuning.json --store all.json");
    assert_string_equal(tp_test_expect(0, COUNT_ENTRIES "all.json").out, "3\n");
}

TEST(ranks_that_share_cores_never_run_trials_at_once)
{
    write_script("run", "mkdir busy || >overlap; sleep 0.01; rmdir busy; echo cost $1");
    tp_test_expect(0, MPIRUN "tileprof tune --command './run {n}' --param n=1:6" BY_PRINTED_COST);
    assert_false(tp_test_exists("overlap"));
    assert_no_journal();
}

TEST(a_rank_comes_only_from_a_launcher)
{
#define NO_LAUNCHER "env -u OMPI_COMM_WORLD_RANK -u PMI_RANK -u SLURM_STEP_NUM_TASKS "
    assert_contains(tp_test_expect(0, NO_LAUNCHER "SLURM_PROCID=7 SLURM_STEP_NUM_TASKS=8 " CASES
                                                  " --shard auto")
                        .err,
                    "shard 8 of 8");
    tp_test_refuses(NO_LAUNCHER "SLURM_PROCID=0 SLURM_NTASKS=8 " CASES " --shard auto", "no rank");
    tp_test_refuses(CASES " --shard 0/2", "I from 1 to N");
    tp_test_refuses(CASES " --shard 3/2", "I from 1 to N");
    tp_test_refuses(CASES " --store 'p{shard}.json'", "give --shard too");
}

TEST(locks_are_by_core_and_siblings_share_one)
{
    tp_test_write("cpu0/topology/thread_siblings_list", "0,2\n");
    tp_test_write("cpu1/topology/thread_siblings_list", "1\n");
    tp_test_write("cpu2/topology/thread_siblings_list", "0,2\n");
    tp_cores on[3];
    for (int cpu = 0; cpu < TP_COUNT(on); cpu++)
        tp_cores_open(&on[cpu], ".", &cpu, 1);
    const tp_patience brief = {.timeout_seconds = 0.01};
    assert_true(tp_cores_take(&on[0], &brief) && tp_cores_take(&on[1], &brief));
    assert_false(tp_cores_take(&on[2], &brief));
    tp_cores_release(&on[0]);
    assert_true(tp_cores_take(&on[2], &brief));
    for (int cpu = 0; cpu < TP_COUNT(on); cpu++)
        tp_cores_close(&on[cpu]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(merging_names_the_missing_shard),
        FOLDER_TEST(ranks_of_open_mpi_share_the_cases_and_one_store),
        FOLDER_TEST(ranks_that_share_cores_never_run_trials_at_once),
        FOLDER_TEST(a_rank_comes_only_from_a_launcher),
        FOLDER_TEST(locks_are_by_core_and_siblings_share_one),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(document);
    return failed;
}
