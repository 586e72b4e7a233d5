/* op_summary and its kin: what their rows become. */
#include "profiler/imported.h"
#include "tests/msprof/captures.h"

TEST(launches_of_one_operator_shape_and_type_are_one_run)
{
    assert_int_equal(open_table(summary)->run_count, 3);
    const tp_run *add = run_of("Add");
    assert_string_equal(tp_run_label(add).text, "Add float16 8x1000, 8x1000");
    assert_int_equal(add->source, TP_IMPORTED);
    assert_int_equal(add->check.outcome, TP_UNCHECKED);
    assert_int_equal(add->duration.samples, 3);
    assert_near(add->duration.median_us, 20);
    assert_near(add->duration.total_us, 60);
    assert_near(add->pipes[TP_PIPE_MTE2].value, (10 * 0.9 + 30 * 0.5 + 20 * 0.9) / 60);
    assert_false(add->pipes[TP_PIPE_CUBE].known);
    assert_near(add->core_busy.value, 0.9);
    assert_near(add->read_gbs.value, 32000 / 20e3);
    assert_near(add->write_gbs.value, 16000 / 20e3);
    assert_int_equal(add->bound, TP_BOUND_MEMORY);
    assert_string_equal(add->advice[0].rule, "load less");

    const tp_run *product = run_of("MatMulV3");
    assert_near(product->gflops.value, 2.0 * 64 * 128 * 32 / 100e3);
    assert_near(product->pipes[TP_PIPE_MTE1].value, 0.6);
    assert_false(product->pipes[TP_PIPE_VECTOR].known);
    assert_int_equal(product->bound, TP_BOUND_COMPUTE);
    assert_string_equal(warnings, "");
}

TEST(communication_is_totalled_apart_on_each_device)
{
    const tp_application *application = open_table(summary)->application;
    const tp_device *devices = application->devices;
    assert_int_equal(application->device_count, 2);
    assert_int_equal(devices[0].work[TP_WORK_COMPUTE].total_ns, 140000);
    assert_int_equal(devices[0].work[TP_WORK_COMMUNICATION].total_ns, 150000);
    assert_int_equal(devices[0].elapsed_ns, 1030000);
    assert_int_equal(devices[0].exposed_ns, 100000);
    assert_int_equal(devices[0].idle_ns, 1030000 - 240000);
    assert_int_equal(devices[1].work[TP_WORK_COMPUTE].total_ns, 20000);
    const char *text = opened_as(&tp_text_format);
    assert_contains(text, "MatMulV3                      1   100.0 us    62%");
    assert_contains(text, "hcom_allReduce_               1   150.0 us   100%");
}

TEST(one_launchs_name_does_not_pass_for_the_others)
{
    open_table(summary);
    assert_string_equal(run_of("MatMulV3")->task.texts[TP_TASK_NAME], "mm");
    assert_contains(opened_as(&tp_csv_format), ",9,5,add_a (and others),Add,");
    open_table(opened_as(&tp_csv_format));
    assert_string_equal(run_of("Add")->task.texts[TP_TASK_NAME], "add_a (and others)");
}

TEST(start_times_keep_every_digit)
{
    const tp_application *application = open_table(SHORT_HEADER "a,A,1778059616768656.843\t,0.05\n"
                                                                "a,A,1778059616768656.944\t,0.05\n")
                                            ->application;
    assert_int_equal(application->origin_ns, 1778059616768656843);
    assert_int_equal(application->timeline.lanes[0].spans[1].start_ns, 101);
    application = open_table("OP Name,OP Type,Task Start Time,Task Duration(us)\n"
                             "a,A,1678059616768656843,1\n")
                      ->application;
    assert_int_equal(application->origin_ns, 1678059616768656843);
}

TEST(overlapping_launches_get_lanes_of_their_own)
{
    const tp_timeline *timeline =
        &open_table(SHORT_HEADER "a,A,30,5\na,A,10,15\na,A,20,5\n")->application->timeline;
    assert_int_equal(timeline->lane_count, 2);
    assert_int_equal(timeline->lanes[0].span_count, 2);
    assert_int_equal(timeline->lanes[1].spans[0].start_ns, 10000);
}

TEST(device_step_and_time_select)
{
    tp_test_write("s.csv", summary);
    assert_ok(open_part("s.csv", "1", NULL, NULL));
    assert_near(run_of("Add")->duration.total_us, 20);
    assert_ok(open_part("s.csv", NULL, "2", NULL));
    assert_near(run_of("Add")->duration.total_us, 50);
    const char *const ranges[] = {"0.1ms..150us", "100:150", " 0.1 - 0.15 MS",
                                  "1778059616768756.843..1778059616768756.844"};
    for (int i = 0; i < TP_COUNT(ranges); i++) {
        assert_ok(open_part("s.csv", NULL, NULL, ranges[i]));
        assert_int_equal(opened.profile.run_count, 1);
        assert_int_equal(run_of("MatMulV3")->duration.samples, 1);
    }
    assert_ok(open_part("s.csv", NULL, "2", "100ns.."));
    assert_near(run_of("Add")->duration.total_us, 20);
    assert_refused(open_part("s.csv", "5", NULL, NULL), "its devices are 0 to 1");
    assert_refused(open_part("s.csv", NULL, NULL, "1s.."), "launches start from 0 to 1.000 ms");
    assert_refused(open_part("s.csv", "one", NULL, NULL), "--device is 'one'");
    assert_refused(open_part("s.csv", NULL, NULL, "5"), "FROM..TO");
    assert_refused(open_part("s.csv", NULL, NULL, "5..2"), "is empty");
    tp_test_write("s.csv", SHORT_HEADER "a,A,1,1\n");
    assert_refused(open_part("s.csv", NULL, "1", NULL), "no Step Id column");
    assert_refused(open_part("s.csv", "0", NULL, NULL), "no Device_id column");
}

TEST(level_0_has_names_for_types_and_ratios_without_times)
{
    open_table("Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,"
               "Input Shapes,aiv_time(us),aiv_vec_ratio,aiv_mte2_ratio\n"
               "5,Conv2D1,N/A,N/A,10,50,0,N/A,0,0.9,0.2\n"
               "5,hcom_allReduce__4_0,N/A,N/A,60,5,0,N/A,N/A,N/A,N/A\n"
               "5,hcom_allReduce__4_1,N/A,N/A,70,5,0,N/A,N/A,N/A,N/A\n");
    const tp_run *run = run_of("Conv2D1");
    assert_int_equal(run->bound, TP_BOUND_COMPUTE);
    assert_false(run->core_busy.known || run->read_gbs.known || run->config.count);
    assert_int_equal(run_of("hcom_allReduce_")->task.work, TP_WORK_COMMUNICATION);
    assert_int_equal(run_of("hcom_allReduce_")->duration.samples, 2);
}

TEST(each_bound_follows_from_its_evidence)
{
    open_table("OP Type,Task Type,Task Duration(us),Block Dim,aicore_time(us),vec_exe_ratio,"
               "mac_exe_ratio,scalar_exe_ratio,mte2_exe_ratio\n"
               "Tiny,AI_CORE,2,8,0.5,0.9,0,0.1,0.1\nUneven,AI_CORE,900,8,300,0.9,0,0.1,0.1\n"
               "Loops,AI_CORE,90,8,89,0.1,0,0.9,0.1\nWaits,AI_CORE,90,8,89,0.1,0,0.1,0.2\n"
               "Narrow,AI_CORE,90,1,89,0.9,0,0.1,0.2\nHost,AI_CPU,90,1,N/A,N/A,N/A,N/A,N/A\n");
    static const struct {
        const char *op, *rule;
        tp_bound bound;
    } expected[] = {{"Tiny", "fewer launches", TP_BOUND_OVERHEAD},
                    {"Uneven", "even blocks", TP_BOUND_IMBALANCE},
                    {"Loops", "less scalar work", TP_BOUND_OVERHEAD},
                    {"Waits", "overlap the pipes", TP_BOUND_OVERHEAD},
                    {"Narrow", "more blocks", TP_BOUND_COMPUTE},
                    {"Host", "move to the AI Core", TP_BOUND_UNKNOWN}};
    for (int i = 0; i < TP_COUNT(expected); i++) {
        assert_int_equal(run_of(expected[i].op)->bound, expected[i].bound);
        assert_string_equal(run_of(expected[i].op)->advice[0].rule, expected[i].rule);
    }
}

TEST(a_mixed_kernels_idle_side_does_not_decide)
{
    const tp_run *run = open_table("OP Type,Task Duration(us),aicore_time(us),aic_mac_ratio,"
                                   "aic_scalar_ratio,aiv_time(us),aiv_scalar_ratio\n"
                                   "Mix,100,100,0.8,0.1,5,0.9\n")
                            ->runs;
    assert_near(run->pipes[TP_PIPE_SCALAR].value, 0.1);
    assert_int_equal(run->bound, TP_BOUND_COMPUTE);
}

TEST(tensors_that_we_cannot_hold_still_have_sizes)
{
    open_table("OP Type,Task Duration(us),Input Shapes,Input Data Types\n"
               "Many,1,\"\"\"2;2;2;2;2;2;2;2;2\"\"\",BOOL;BOOL;BOOL;BOOL;BOOL;BOOL;BOOL;BOOL;BOOL\n"
               "Odd,1,\"\"\"8,2;;;3\"\"\",INT4;DT_UNDEFINED;DOUBLE;COMPLEX64\n"
               "Dynamic,1,\"\"\"-1,2\"\"\",FLOAT\n");
    assert_near(tp_imported_bytes(run_of("Many"), false).value, 18);
    assert_int_equal(run_of("Many")->input_count, 0);
    assert_near(tp_imported_bytes(run_of("Odd"), false).value, 8 + 8 + 24);
    assert_string_equal(tp_run_label(run_of("Odd")).text, "Odd int4 8x2, complex64 3");
    assert_false(run_of("Dynamic")->read_gbs.known);
}

TEST(a_view_or_a_cache_has_only_a_bound_on_its_bandwidth)
{
    open_table("OP Type,Task Duration(us),Input Shapes,Input Data Types\n"
               "AsStrided,1,8,FLOAT\nReshapeAndCacheNdKernel,1,8,FLOAT\nAdd,1,8,FLOAT\n");
    assert_true(tp_imported_shapes_overstate(run_of("AsStrided")));
    assert_true(tp_imported_shapes_overstate(run_of("ReshapeAndCacheNdKernel")));
    assert_false(tp_imported_shapes_overstate(run_of("Add")));
}

TEST(totals_alone_claim_no_median)
{
    open_table("OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us)\n"
               "Add,AI_VECTOR_CORE,4,10.5,1,2.625,6\n");
    assert_int_equal(opened.profile.application->timeline.names[0].tally.max_ns, 6000);
    const char *json = opened_as(&tp_json_format);
    assert_contains(json, "\"median\":\tnull");
    assert_contains(json, "\"total\":\t10.5");
    open_table("Device_id,Level,API Name,Time(us),Count,Avg(us),Min(us),Max(us),Variance\n"
               "host,acl,aclrtMalloc,30,2,15,10,20,25\n");
    assert_contains(opened_as(&tp_text_format), "aclrtMalloc                   2   30.00 us");
}

TEST(spreadsheets_change_nothing)
{
    static const char *const tables[] = {
        "\xEF\xBB\xBFOP TYPE,task duration (us)\r\nAdd,1234.5\r\n",
        "sep=;\nOP Type;Task Duration(us);Model ID\n;;\nAdd;1.234,5;4,29E+09",
        "My \"run\"\n\nOP Type\tTask Duration(us)\rAdd\t1234,5\r",
        ",OP Type,Task Duration(us),,\n, Add\xC2\xA0,\"1,234.50\",,\n",
        "OP Type,Task Duration(us)\nOP Type,Task Duration(us)\nAdd,1.2345E+03\n",
    };
    for (int i = 0; i < TP_COUNT(tables); i++) {
        assert_int_equal(open_table(tables[i])->run_count, 1);
        assert_near(run_of("Add")->duration.total_us, 1234.5);
    }
    open_table("OP Type,Task Duration(us),aiv_vec_ratio\nAdd,1,52.5%\n");
    assert_near(run_of("Add")->pipes[TP_PIPE_VECTOR].value, 0.525);
    open_table(SHORT_HEADER "a,A,1.77806E+15,2\na,A,1.77806E+15,3\nTotal,,,5\n");
    assert_int_equal(opened.profile.application->timeline.lane_count, 0);
    assert_int_equal(opened.profile.application->devices[0].work[0].total_ns, 5000);
    assert_contains(warnings, "rounded the start times");
    assert_contains(warnings,
                    "left out 1 row with no name, start or duration, the first at line 4");
}

TEST(damage_is_named)
{
    assert_refused(try_table(SHORT_HEADER "a,A,1,\"1,234\"\n"), "decimals or for thousands");
    assert_refused(try_table(SHORT_HEADER "\r\na,A,1,fast\n"),
                   "line 3: Task Duration(us) is 'fast'");
    assert_refused(try_table(SHORT_HEADER "a,A,1,-2\n"), "negative");
    assert_refused(try_table(SHORT_HEADER "a,A,1e30,2\n"), "too large");
    assert_refused(try_table(SHORT_HEADER "a,A,1,2,3\n"), "it has 5 cells, and the header 4");
    assert_refused(try_table(SHORT_HEADER "\"a,A,1,2\na,A,1,2\n"), "never closed");
    assert_refused(try_table("OP Type,Task Duration(us),Task Duration(us)\nA,1,2\n"),
                   "two columns");
    assert_refused(try_table(SHORT_HEADER), "has no rows");
    assert_refused(try_table("a,b\n1,2\n"), "no header that tileprof knows");
    tp_test_write_bytes("wide.csv", "\xFF\xFEO\0P\0", 6);
    assert_refused(try_open("wide.csv"), "UTF-16");
    assert_int_equal(open_table(SHORT_HEADER "a,A,1,2\nb,B,3")->run_count, 1);
    assert_contains(warnings, "cut short: its last row, line 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(launches_of_one_operator_shape_and_type_are_one_run),
        FOLDER_TEST(communication_is_totalled_apart_on_each_device),
        FOLDER_TEST(one_launchs_name_does_not_pass_for_the_others),
        FOLDER_TEST(start_times_keep_every_digit),
        FOLDER_TEST(overlapping_launches_get_lanes_of_their_own),
        FOLDER_TEST(device_step_and_time_select),
        FOLDER_TEST(level_0_has_names_for_types_and_ratios_without_times),
        FOLDER_TEST(each_bound_follows_from_its_evidence),
        FOLDER_TEST(a_mixed_kernels_idle_side_does_not_decide),
        FOLDER_TEST(tensors_that_we_cannot_hold_still_have_sizes),
        FOLDER_TEST(a_view_or_a_cache_has_only_a_bound_on_its_bandwidth),
        FOLDER_TEST(totals_alone_claim_no_median),
        FOLDER_TEST(spreadsheets_change_nothing),
        FOLDER_TEST(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
