/* What is exported reads back with the same figures and the same source. */
#include "reports/csv_figures.h"
#include "tests/application/sample.h"
#include "tests/msprof/captures.h"

static const char *const run_tables[] = {"set", "set/op_summary.csv", "set/OpBasicInfo.csv",
                                         "set/PipeUtilization.csv", "set/Memory.csv"};

static void assert_same_figure(const tp_figure *a, const tp_figure *b)
{
    require(a->known == b->known && a->value == b->value, "%.17g became %.17g", a->value, b->value);
}

static void assert_same_run(const tp_run *a, const tp_run *b)
{
    assert_string_equal(tp_run_label(a).text, tp_run_label(b).text);
    assert_string_equal(a->target, b->target);
    assert_string_equal(a->verdict, b->verdict);
    assert_string_equal(tp_settings_label(&a->config).text, tp_settings_label(&b->config).text);
    assert_true(a->source == b->source && a->bound == b->bound && a->task.work == b->task.work);
    assert_true(a->check.outcome == b->check.outcome && a->pipe_method == b->pipe_method);
    assert_int_equal(a->duration.samples, b->duration.samples);
    assert_true(a->duration.median_us == b->duration.median_us);
    assert_true(a->duration.low_us == b->duration.low_us);
    assert_true(a->duration.high_us == b->duration.high_us);
    assert_true(a->duration.total_us == b->duration.total_us);
    for (tp_pipe pipe = 0; pipe < TP_PIPE_COUNT; pipe++)
        assert_same_figure(&a->pipes[pipe], &b->pipes[pipe]);
    assert_same_figure(&a->read_gbs, &b->read_gbs);
    assert_same_figure(&a->gflops, &b->gflops);
    assert_same_figure(&a->core_busy, &b->core_busy);
}

/* Frees the profile. */
static void assert_reads_back(tp_profile profile)
{
    assert_ok(tp_csv_save_folder("set", &(tp_report){.profile = &profile}, &err));
    assert_ok(tp_report_save("p.json", &tp_json_format, &(tp_report){.profile = &profile}, &err));
    for (int i = 0; i <= TP_COUNT(run_tables); i++) {
        const tp_profile *back = open_path(i < TP_COUNT(run_tables) ? run_tables[i] : "p.json");
        assert_int_equal(back->run_count, profile.run_count);
        for (int64_t run = 0; run < profile.run_count; run++)
            assert_same_run(&profile.runs[run], &back->runs[run]);
    }
    assert_int_equal(open_path("set/op_statistic.csv")->runs[0].source, profile.runs[0].source);
    tp_profile_free(&profile);
}

static tp_profile take_opened(void)
{
    const tp_profile profile = opened.profile;
    opened.profile = (tp_profile){0};
    return profile;
}

TEST(measured_runs_stay_measured)
{
    tp_profile profile = {0};
    tp_run runs[] = {sample_profiled_run(), sample_checked_run()};
    TP_TEXT_SET(runs[1].op, "=cmd(\"a,b\")");
    for (int i = 0; i < TP_COUNT(runs); i++)
        assert_ok(tp_profile_add(&profile, &runs[i], &err));
    assert_reads_back(profile);
    const char *tables = tp_test_shell("cat set/*").out;
    assert_null(strstr(tables, "fixpipe"));
    assert_null(strstr(tables, "mte1"));
    assert_null(strstr(tables, ",\"=cmd"));
}

TEST(an_application_keeps_its_calls)
{
    assert_reads_back(sample_application());
    const tp_application *application = open_path("set")->application;
    assert_int_equal(application->source, TP_MEASURED);
    assert_contains(opened_as(&tp_text_format), "bounds of their replays");
    assert_int_equal(application->timeline.names[0].tally.total_ns, 600000);
    assert_null(strstr(opened_as(&tp_text_format), "exited"));
}

TEST(a_capture_keeps_its_launches_devices_and_steps)
{
    open_table(summary);
    const char *rows = opened_as(&tp_csv_format);
    assert_contains(rows, "Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,"
                          "Task Start Time(us),Task Duration(us),Task Wait Time(us),Block Num,");
    assert_contains(rows, "\n0,N/A,8,2,mm,MatMulV3,N/A,AI_CORE,1778059616768756.843,100.000,");
    assert_reads_back(take_opened());
    assert_contains(
        tp_test_read("set/op_statistic.csv", NULL),
        "0,Add,AI_VECTOR_CORE,2,40.000,10.000,20.000,30.000,28.5714,1,0,imported,Ascend\n"
        "1,Add,AI_VECTOR_CORE,1,20.000,20.000,20.000,20.000,100,1,0,imported,Ascend\n");
    open_path("set");
    assert_string_equal(opened_as(&tp_csv_format), rows);
    assert_ok(open_part("set", "0", "2", NULL));
    assert_near(run_of("Add")->duration.total_us, 30);
    assert_int_equal(open_path("p.json")->application->devices[0].exposed_ns, 100000);
}

TEST(unsplit_cores_keep_their_ratios)
{
    open_table("OP Type,Task Start Time(us),Task Duration(us),aicore_time(us),vec_ratio,mac_ratio,"
               "mte2_ratio\nAdd,5,20,18,0.5,0,0.25\n");
    assert_reads_back(take_opened());
}

TEST(totals_alone_stay_totals)
{
    open_table("OP Type,Count,Total Time(us),Min Time(us),Max Time(us)\nAdd,4,10.5,1,6\n");
    assert_ok(tp_csv_save_folder("set", &(tp_report){.profile = &opened.profile}, &err));
    tp_test_write("p.json", opened_as(&tp_json_format));
    assert_int_equal(open_path("set")->runs->task.unlisted_launches, 4);
    assert_int_equal(open_path("p.json")->runs->task.unlisted_launches, 4);
}

TEST(a_kernel_keeps_its_blocks)
{
    write_kernel("OPPROF_1", "", 100);
    open_path("OPPROF_1");
    assert_reads_back(take_opened());
    assert_near(tp_metrics_named(&open_path("set")->runs->metrics, "aic_time(us)")->blocks[1], 64);
    assert_contains(tp_test_read("set/OpBasicInfo.csv", NULL), ",\nmm_mix_aic,mix,100,2,NA,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(measured_runs_stay_measured),
        FOLDER_TEST(an_application_keeps_its_calls),
        FOLDER_TEST(a_capture_keeps_its_launches_devices_and_steps),
        FOLDER_TEST(unsplit_cores_keep_their_ratios),
        FOLDER_TEST(totals_alone_stay_totals),
        FOLDER_TEST(a_kernel_keeps_its_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
