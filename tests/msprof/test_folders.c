/* Which files of a capture are read. */
#include "reports/csv_figures.h"
#include "tests/msprof/captures.h"

static const char trace[] =
    "[{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":\"1778059616768756.843\",\"dur\":100,\"name\":"
    "\"mm\","
    "\"args\":{\"Task Type\":\"AI_CORE\"}},"
    "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Ascend Hardware\"}},"
    "{\"ph\":\"M\",\"pid\":1,\"tid\":2,\"name\":\"thread_name\",\"args\":{\"name\":\"Stream 2\"}}]";

TEST(a_capture_opens_from_any_of_its_paths)
{
    static const char *const paths[] = {".",
                                        OUTPUT,
                                        OUTPUT "..",
                                        OUTPUT "../device_0",
                                        OUTPUT "op_summary_20260101000001.csv",
                                        OUTPUT "README.txt"};
    tp_test_write(OUTPUT "op_summary_20260101000001.csv", summary);
    tp_test_write(OUTPUT "README.txt", "Words.\n");
    tp_test_write(OUTPUT "../device_0/info.json.0", "{\"platform_version\":\"5\"}");
    for (int i = 0; i < TP_COUNT(paths); i++) {
        assert_int_equal(open_path(paths[i])->run_count, 3);
        assert_string_equal(opened.profile.runs[0].target, "Ascend910B");
        assert_true(tp_opened_is_kept_in(&opened, OUTPUT "op_summary_20260101000001.csv"));
        assert_false(tp_opened_is_kept_in(&opened, OUTPUT "README.txt"));
    }
    tp_test_write("host_1_20260101000000000_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv",
                  "Name,Type,Start Time(us),Duration(us)\na,A,1,2\n");
    tp_test_write("host_1_20260101000000000_ascend_pt/" OUTPUT "op_summary_1.csv", summary);
    assert_int_equal(open_path("host_1_20260101000000000_ascend_pt")->run_count, 1);
    assert_int_equal(open_path(".")->run_count, 1);
    assert_contains(warnings, "holds 2 captures");
}

TEST(an_unexported_capture_gets_the_command_to_run)
{
    tp_test_write("PROF_it's/device_0/data/raw", "");
    assert_refused(try_open("PROF_it's"), "msprof --export=on --output='/");
    assert_contains(err.message, "/PROF_it'\\''s'");
    tp_test_write("OPPROF_1/dump/raw", "");
    assert_refused(try_open("OPPROF_1"), "no kernel was recorded");
}

TEST(slices_are_joined_and_older_exports_left_out)
{
    tp_test_write(OUTPUT "op_summary_20250101000000.csv", SHORT_HEADER "a,A,1,1000\n");
    tp_test_write(OUTPUT "op_summary_slice_0_20250601000000.csv", SHORT_HEADER "a,A,1,100\n");
    tp_test_write(OUTPUT "op_summary_slice_0_20260101000001.csv", SHORT_HEADER "a,A,1,1\n");
    tp_test_write(OUTPUT "op_summary_slice_1_20260101000002.csv", SHORT_HEADER "a,A,5,2\n");
    assert_near(open_path(".")->runs[0].duration.total_us, 3);
    assert_contains(warnings, "op_summary_20250101000000.csv' is left out for a later export");
    assert_near(open_path(OUTPUT "op_summary_slice_1_20260101000002.csv")->runs->duration.total_us,
                3);
    tp_test_write(OUTPUT "op_summary_slice_3_20260101000002.csv", SHORT_HEADER "a,A,9,2\n");
    open_path(".");
    assert_contains(warnings, "no slice 2");
}

TEST(the_old_layout_names_devices_by_folder)
{
    tp_test_write("PROF_1/device_0/summary/op_summary_0_1_1.csv", SHORT_HEADER "a,A,1,1\n");
    tp_test_write("PROF_1/device_3/summary/op_summary_3_1_1.csv", SHORT_HEADER "a,A,1,2\n");
    assert_int_equal(open_path("PROF_1")->application->device_count, 2);
    assert_ok(open_part("PROF_1", "3", NULL, NULL));
    assert_near(run_of("A")->duration.total_us, 2);
}

TEST(launches_told_in_two_forms_count_once)
{
    tp_test_write("both/kernel_details.csv", SHORT_HEADER "a,A,1,5\n");
    tp_test_write("both/op_summary.csv", SHORT_HEADER "a,A,1,6\n");
    assert_near(open_path("both")->runs[0].duration.total_us, 5);
    assert_contains(warnings, "op_summary.csv' is left out for the kernel_details");
    assert_near(open_path("both/op_summary.csv")->runs[0].duration.total_us, 6);
    tp_test_write("traces/trace_view.json", trace);
    tp_test_write("traces/msprof_20260101000001.json", trace);
    assert_int_equal(open_path("traces")->runs[0].duration.samples, 1);

    tp_test_write(OUTPUT "op_summary_20260101000001.csv", SHORT_HEADER "a,A,1,7\n");
    tp_test_write(OUTPUT "../device_0/summary/op_summary_0_1_1.csv", SHORT_HEADER "a,A,1,8\n");
    assert_near(open_path(OUTPUT "..")->runs[0].duration.total_us, 7);
    assert_near(open_path(OUTPUT "../device_0")->runs[0].duration.total_us, 8);
}

TEST(task_time_gives_the_waits)
{
    tp_test_write(OUTPUT "task_time_1.csv",
                  "Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),"
                  "task_start(us),task_stop(us)\n"
                  "0,N/A,PROFILING_ENABLE,0,2,0.02,1778059616768000.000\t,1778059616768000.020\t\n"
                  "0,mm,KERNEL_AICORE,2,8,100,1778059616768756.843\t,1778059616768856.843\t\n"
                  "0,N/A,EVENT_WAIT,2,9,7,1778059616768900.000\t,1778059616768907.000\t\n");
    const tp_device *device = open_path(".")->application->devices;
    assert_int_equal(device->work[TP_WORK_COMPUTE].total_ns, 100000);
    assert_int_equal(device->work[TP_WORK_WAIT].total_ns, 7020);
    tp_test_write(OUTPUT "op_summary_1.csv", summary);
    device = open_path(".")->application->devices;
    assert_int_equal(device->work[TP_WORK_COMPUTE].total_ns, 140000);
    assert_int_equal(device->work[TP_WORK_WAIT].total_ns, 7000);
}

TEST(a_traces_costliest_cases_are_its_runs)
{
#define KERNEL(name, ts, dur)                                                                      \
    "{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"" name "\",\"ts\":" #ts ",\"dur\":" #dur         \
    ",\"args\":{\"Task Type\":\"AI_CORE\"}}"
    tp_test_write("t.json", "[" KERNEL("Relu", 0, 40) "," KERNEL("trans_Cast_1", 50, 30) "," KERNEL(
                                "trans_Cast_2", 90, 30) "]");
    open_path("t.json");
    const char *text = opened_as(&tp_text_format);
    assert_contains(text, "Cast\n    60%: 2 tasks, mean 30.00 us\n");
    assert_null(strstr(text, "trans_Cast"));
    assert_true(strstr(text, "60%: 2 tasks") < strstr(text, "40%: 1 task"));
}

TEST(the_tables_come_before_the_trace)
{
    const tp_open_options options = {0};
    tp_timeline timeline;
    tp_test_write(OUTPUT "msprof_20260101000001.json", trace);
    assert_int_equal(open_path(".")->application->devices->work[TP_WORK_COMPUTE].total_ns, 100000);
    tp_profile_free(&opened.profile);

    tp_test_write(OUTPUT "op_summary_1.csv", summary);
    assert_ok(tp_open_tables(".", &options, &opened, &err));
    assert_int_equal(opened.profile.run_count, 3);
    assert_int_equal(opened.profile.trace.lane_count, 0);
    assert_ok(tp_open_trace(&opened, &options, &timeline, &err));
    assert_ok(tp_open_adopt_trace(&opened, &timeline, &err));
    assert_string_equal(opened.profile.runs[opened.profile.trace.names[0].run].op, "MatMulV3");

    tp_test_write(OUTPUT "msprof_20260101000001.json", "broken");
    assert_int_equal(open_path(".")->run_count, 3);
    assert_contains(warnings, "the timeline has only the tables' launches");
}

TEST(msprof_op_gives_a_run_with_metrics_by_block)
{
    static const char *const paths[] = {"OPPROF_1", "OPPROF_1/Memory.csv",
                                        "OPPROF_1/OpBasicInfo.csv"};
    write_kernel("OPPROF_1", "", 100);
    for (int i = 0; i < TP_COUNT(paths); i++) {
        assert_null(open_path(paths[i])->application);
        const tp_run *run = run_of("mm_mix_aic");
        assert_near(run->duration.median_us, 100);
        assert_near(run->pipes[TP_PIPE_MTE2].value, 0.8);
        assert_near(run->pipes[TP_PIPE_VECTOR].value, 0.02);
        assert_near(run->imbalance.value, 0.2);
        assert_near(run->read_gbs.value, 1000 * 1024 / 100e3);
        assert_near(tp_metrics_named(&run->metrics, "read_main_memory_datas(KB)")->blocks[0], 700);
        assert_int_equal(run->bound, TP_BOUND_MEMORY);
    }
    assert_int_equal(remove("OPPROF_1/OpBasicInfo.csv"), 0);
    assert_int_equal(open_path("OPPROF_1")->runs[0].duration.samples, 0);
    assert_contains(opened_as(&tp_text_format), "Memory-bound");
}

TEST(launches_of_msprof_op_are_samples)
{
    write_kernel("OPPROF_1/device3/mm/0", "_20260101000000001", 90);
    write_kernel("OPPROF_1/device3/mm/1", "_20260101000000002", 400);
    write_kernel("OPPROF_1/device3/mm/2", "_20260101000000003", 100);
    const tp_run *run = open_path("OPPROF_1")->runs;
    assert_int_equal(run->duration.samples, 3);
    assert_near(run->core_busy.value, 0.8);
    assert_refused(open_part("OPPROF_1", "0", NULL, NULL), "no rows of that device");
    tp_test_write("310p/PipeUtilization.csv",
                  "aic_time(us),aic_scalar_ratio,aic_mte2_ratio,aic_vec_ratio,\n5,0.1,0.2,0.9,\n");
    assert_int_equal(open_path("310p")->runs[0].bound, TP_BOUND_COMPUTE);
}

TEST(the_simulators_tables_rank_instructions_and_lines)
{
    static const char instructions[] =
        "instr,addr,pipe,call_count,cycles,running_time(us),detail\n"
        "MOV,1,MTE2,1,470,0.26,\"Src:OUT,Dst:UB\"\n"
        "VADD,2,VECTOR,32,300,0.16,\"\"\nVADD,3,VECTOR,32,300,0.16,\"\"\n";
    tp_test_write("OPPROF_1/simulator/core0.veccore0/core0.veccore0_instr_exe.csv", instructions);
    tp_test_write("OPPROF_1/simulator/core0.veccore1/core0.veccore1_instr_exe.csv", instructions);
    tp_test_write("OPPROF_1/simulator/core0.veccore0/core0.veccore0_code_exe.csv",
                  "code,call_count,cycles,running_time(us)\n/src/add.cpp:54,7,900,0.5\n");
    for (int with_trace = 0; with_trace <= 1; with_trace++) {
        const tp_run *run = open_path("OPPROF_1")->runs;
        assert_int_equal(run->duration.samples, with_trace);
        assert_string_equal(run->metrics.items[0].name, "VECTOR VADD (cycles)");
        assert_near(run->metrics.items[0].total.value, 1200);
        assert_contains(opened_as(&tp_text_format), "add.cpp:54 (cycles)");
        tp_test_write("OPPROF_1/simulator/core0.veccore0/trace.json", "not to be read");
        tp_test_write("OPPROF_1/simulator/trace.json",
                      "{\"profilingType\":\"op\",\"traceEvents\":[{\"ph\":\"X\",\"name\":\"VADD\","
                      "\"pid\":\"core0.veccore0\",\"tid\":\"VECTOR\",\"ts\":1,\"dur\":2}]}");
    }
    assert_int_equal(opened.profile.runs[0].bound, TP_BOUND_COMPUTE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_capture_opens_from_any_of_its_paths),
        FOLDER_TEST(an_unexported_capture_gets_the_command_to_run),
        FOLDER_TEST(slices_are_joined_and_older_exports_left_out),
        FOLDER_TEST(the_old_layout_names_devices_by_folder),
        FOLDER_TEST(launches_told_in_two_forms_count_once),
        FOLDER_TEST(task_time_gives_the_waits),
        FOLDER_TEST(a_traces_costliest_cases_are_its_runs),
        FOLDER_TEST(the_tables_come_before_the_trace),
        FOLDER_TEST(msprof_op_gives_a_run_with_metrics_by_block),
        FOLDER_TEST(launches_of_msprof_op_are_samples),
        FOLDER_TEST(the_simulators_tables_rank_instructions_and_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
