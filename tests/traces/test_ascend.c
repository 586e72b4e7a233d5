/* What msprof and its simulator mean by their traces. */
#include "reports/msprof/trace_draft.h"
#include "tests/traces/traces.h"

static tp_tally tally_of(const tp_timeline *timeline, const tp_profile *profile, tp_work work)
{
    tp_tally total = {0};
    for (int i = 0; i < tp_timeline_case_count(timeline); i++)
        if (profile->runs[timeline->names[i].run].task.work == work)
            tp_tally_add(&total, &timeline->names[i].tally);
    return total;
}

TEST(threads_have_roles_devices_flows_and_counters)
{
    tp_timeline timeline = timeline_of(capture);
    assert_int_equal(thread_named(&timeline, "Thread 50")->role, TP_THREAD_HOST);
    assert_int_equal(thread_named(&timeline, "Plane 0")->role, TP_THREAD_DERIVED);
    assert_int_equal(thread_named(&timeline, "Computing")->role, TP_THREAD_DERIVED);
    assert_string_equal(thread_named(&timeline, "Computing")->process, "Overlap Analysis");
    assert_in_range(thread_named(&timeline, "Computing")->pid, 0, UINT32_MAX);
    assert_int_equal(thread_named(&timeline, "Stream 4")->device, 0);
    assert_int_equal(thread_named(&timeline, "Stream 4")->busy_ns, 4000);
    assert_int_equal(thread_named(&timeline, "Thread 50")->busy_ns, 20000);

    const tp_trace *trace = timeline.trace;
    assert_int_equal(trace->flow_count, 3);
    assert_int_equal(trace->flows[1].from_ns, 8000);
    assert_int_equal(trace->flows[1].to_ns, 12000);
    assert_string_equal(timeline.threads[trace->flows[1].to_thread].name, "Stream 3");
    assert_string_equal(trace->categories[trace->flows[1].category], "HostToDevice");
    assert_int_equal(trace->series_count, 1);
    assert_string_equal(trace->series[0].name, "Core MHz");
    assert_int_equal(trace->series[0].point_count, 2);
    assert_true(trace->series[0].points[0].ns == 0 && trace->series[0].points[0].value == 800);
    tp_timeline_free(&timeline);
}

/* Cut short, a capture has lost its metadata, and must total as it did. */
TEST(kernels_become_runs_and_no_time_counts_twice)
{
    for (int cut = 0; cut < 2; cut++) {
        char text[sizeof capture];
        TP_TEXT_SET(text, "%s", capture);
        if (cut)
            strstr(text, "process_name")[0] = '\0';
        tp_timeline timeline = timeline_of(text);
        tp_profile profile = {0};
        assert_ok(tp_trace_add_runs(&timeline, &profile, &err));
        assert_int_equal(profile.run_count, 4);
        const tp_run *add = run_named(&profile, "Add");
        assert_int_equal(add->source, TP_IMPORTED);
        assert_int_equal(add->duration.samples, 3);
        assert_true(add->duration.median_us == 4 && add->duration.total_us == 15);
        assert_false(add->pipes[TP_PIPE_VECTOR].known);
        assert_int_equal(run_named(&profile, "hcom_allReduce_")->duration.samples, 1);
        assert_int_equal(tally_of(&timeline, &profile, TP_WORK_COMPUTE).total_ns, 16000);
        assert_int_equal(tally_of(&timeline, &profile, TP_WORK_COMMUNICATION).total_ns, 5000);
        assert_int_equal(tally_of(&timeline, &profile, TP_WORK_WAIT).total_ns, 5000);
        tp_timeline_free(&timeline);
        tp_profile_free(&profile);
    }
}

TEST(an_operator_is_found_in_its_kernels_name)
{
    const char *cases[][2] = {{"trans_TransData_3", "TransData"},
                              {"trans_TransData_3_MemSet", "MemSet"},
                              {"AddCustom_1e04ee05ab491cc5ae9c3d5c9ee8950b_1", "AddCustom"},
                              {"main_kernel", "main_kernel"},
                              {"MatMulV2", "MatMulV2"}};
    for (int i = 0; i < TP_COUNT(cases); i++) {
        char text[512];
        TP_TEXT_SET(text, "[" TASK("%s", "AI_CORE", 1, 1, 0, 1) "]", cases[i][0]);
        tp_timeline timeline = timeline_of(text);
        tp_profile profile = {0};
        assert_ok(tp_trace_add_runs(&timeline, &profile, &err));
        assert_int_equal(run_named(&profile, cases[i][1])->duration.samples, 1);
        tp_timeline_free(&timeline);
        tp_profile_free(&profile);
    }
}

TEST(kernels_are_linked_to_the_runs_of_their_launches)
{
    tp_timeline timeline = timeline_of(capture);
    tp_trace_launch launches[] = {{.start_ns = 118100, .duration_ns = 9004, .run = 5},
                                  {.start_ns = 103000, .duration_ns = 2000, .run = 6},
                                  {.start_ns = 103010, .duration_ns = 2000, .run = 8},
                                  {.start_ns = 112000, .duration_ns = 3000, .run = 7}};
    assert_ok(tp_trace_link(&timeline, launches, TP_COUNT(launches), &err));
    const tp_lane *lane = timeline.lanes;
    while (lane->kind != TP_LANE_CALLS)
        lane++;
    const int runs[] = {6, -1, 5};
    for (int i = 0; i < TP_COUNT(runs); i++)
        assert_int_equal(timeline.names[lane->spans[i].name].run, runs[i]);
    assert_int_equal(tp_timeline_case_count(&timeline), 2);
    assert_string_equal(timeline.names[0].text, "aclnnAdd_AddAiCore_Add");
    assert_int_equal(timeline.names[0].tally.total_ns, 9000);
    tp_timeline_free(&timeline);
}

static void assert_selects(tp_trace_options options, const char *present, const char *absent)
{
    tp_timeline timeline;
    assert_ok(load_file("trace.json", options, &timeline));
    assert_contains(lanes_of(&timeline), present);
    require(!strstr(lanes_of(&timeline), absent), "%s is in:\n%s", absent, lanes_of(&timeline));
    tp_timeline_free(&timeline);
}

TEST(a_device_a_step_and_a_range_select)
{
    write_trace("trace.json", capture);
    assert_selects((tp_trace_options){.has_device = true, .device = 1}, "GELU", "Add");
    assert_selects((tp_trace_options){.has_device = true, .device = 0}, "ProfilerStep#1", "GELU");
    /* Add-op7 runs during the second step, but the first launched it. */
    assert_selects((tp_trace_options){.has_step = true, .step = 1}, "Add-op7", "ProfilerStep#2");
    assert_selects((tp_trace_options){.has_step = true, .step = 2}, "Add 8000-17000", "Add-op7");
    assert_selects((tp_trace_options){.has_range = true, .from_ns = 113000, .to_ns = 119000},
                   "ProfilerStep#2 0-10000", "Add-op7");
    assert_selects(
        (tp_trace_options){
            .has_range = true, .range_is_relative = true, .from_ns = 9000, .to_ns = INT64_MAX},
        "Add-op7", "GELU");
    tp_timeline timeline;
    assert_refused(
        load_file("trace.json", (tp_trace_options){.has_device = true, .device = 4}, &timeline),
        "no device 4; its devices go from 0 to 1");
    assert_refused(
        load_file("trace.json", (tp_trace_options){.has_step = true, .step = 9}, &timeline),
        "no step 9; its steps go from 1 to 2");
    assert_refused(
        load_file("trace.json", (tp_trace_options){.has_range = true, .to_ns = 5}, &timeline),
        "no spans in the selection");
}

/* clang-format off */
#define SIMULATOR "{'displayTimeUnit':'ns','profilingType':'op','schemaVersion':1,'traceEvents':["
#define FIRST "OPPROF_1_A/AddCustom/0/simulator/"

static const char all_cores[] = SIMULATOR
    SPAN("VADD", 'core10.veccore0', 'VECTOR', 1, 10)
    SPAN("MOV", 'core2.veccore0', 'MTE2', 3.0000001192, 4.9999998)
    SPAN("MOV", 'core2.veccore0', 'MTE2', 1, 4)
    SPAN("VADD", 'core2.veccore0', 'VECTOR', 8, 2)
    SPAN("BAR", 'core2.veccore0', 'VECTOR', 10, 1)
    SPAN("miss", 'core2.veccore0', 'CACHEMISS', 10, 1)
    "{'ph':'E','name':'WAIT_FLAG','pid':'core2.veccore0','tid':'VECTOR','ts':8},"
    "{'ph':'B','name':'WAIT_FLAG','pid':'core2.veccore0','tid':'VECTOR','ts':1},"
    FLOW("s", 1, 'core2.veccore0', 'MTE2', 8) FLOW("t", 1, 'core2.veccore0', 'VECTOR', 8)
    "]}";

static const char core_2[] = SIMULATOR
    PROCESS(60, "MTE2") PROCESS(30, "VECTOR") PROCESS(110, "CACHEMISS") THREAD(60, 2, "MTE2_2")
    SPAN("MOV", 60, 2, 3, 5) SPAN("MOV", 60, 1, 1, 4) SPAN("miss", 110, 1, 10, 1)
    SPAN("WAIT_FLAG", 30, 1, 1, 7) SPAN("VADD", 30, 1, 8, 2) SPAN("BAR", 30, 2, 10, 1)
    FLOW("s", 1, '60', '2', 8) FLOW("t", 1, '30', '1', 8)
    "]}";

static const char core_10[] = SIMULATOR PROCESS(30, "VECTOR") SPAN("VADD", 30, 1, 1, 10) "]}";
/* clang-format on */

TEST(the_simulators_two_forms_give_the_same_lanes_and_pipes)
{
    const char *paths[] = {FIRST "trace.json", FIRST "core10.veccore0/trace.json",
                           FIRST "core2.veccore0/trace.json"};
    write_trace(paths[0], all_cores);
    write_trace(paths[1], core_10);
    write_trace(paths[2], core_2);
    for (int form = 0; form < 2; form++) {
        tp_timeline timeline;
        assert_ok(tp_trace_load(paths + form, 1 + form, &(tp_trace_options){0}, &timeline, &err));
        assert_string_equal(lanes_of(&timeline),
                            "Simulator/Kernel: AddCustom 0-10000\n"
                            "core2.veccore0/MTE2: MOV 0-4000\n"
                            "core2.veccore0/MTE2: MOV 2000-7000\n"
                            "core2.veccore0/VECTOR: VADD 7000-9000\n"
                            "core2.veccore0/VECTOR waits: WAIT_FLAG 0-7000 BAR 9000-10000\n"
                            "core2.veccore0/CACHEMISS: miss 9000-10000\n"
                            "core10.veccore0/VECTOR: VADD 0-10000\n");
        assert_int_equal(timeline.lanes[4].spans[0].busy_ns, 0);
        assert_int_equal(thread_named(&timeline, "MTE2")->busy_ns, 7000);
        assert_int_equal(timeline.trace->flow_count, 1);

        tp_profile profile = {0};
        assert_ok(tp_trace_add_runs(&timeline, &profile, &err));
        assert_int_equal(profile.run_count, 1);
        const tp_run *run = run_named(&profile, "AddCustom");
        assert_true(run->duration.median_us == 10 && run->threads == 2);
        assert_float_equal(run->pipes[TP_PIPE_MTE2].value, 0.7, 1e-6);
        assert_float_equal(run->pipes[TP_PIPE_VECTOR].value, 0.6, 1e-6);
        assert_float_equal(run->core_busy.value, 0.95, 1e-6);
        assert_false(run->pipes[TP_PIPE_CUBE].known);
        assert_int_equal(run->bound, TP_BOUND_MEMORY);
        tp_timeline_free(&timeline);
        tp_profile_free(&profile);
    }
}

TEST(a_range_of_a_simulated_kernel_has_its_own_ratios)
{
    write_trace("trace.json", SIMULATOR SPAN("MOV", 'core0.veccore0', 'MTE2', 0, 8)
                                  SPAN("VADD", 'core0.veccore0', 'VECTOR', 8, 2) "]}");
    tp_timeline timeline;
    tp_profile profile = {0};
    const tp_trace_options range = {.has_range = true, .from_ns = 8000, .to_ns = 10000};
    assert_ok(load_file("trace.json", range, &timeline));
    assert_ok(tp_trace_add_runs(&timeline, &profile, &err));
    assert_true(run_named(&profile, "Kernel")->duration.median_us == 2);
    assert_true(run_named(&profile, "Kernel")->pipes[TP_PIPE_VECTOR].value == 1);
    assert_contains(timeline.trace->warning, "selected instructions");
    tp_timeline_free(&timeline);
    tp_profile_free(&profile);
}

TEST(the_event_past_the_limit_is_refused)
{
    tp_trace trace = {.event_count = TP_MAX_TRACE_EVENTS - 1};
    tp_draft draft = {.trace = &trace};
    cJSON *event = cJSON_Parse("{\"ph\":\"i\",\"ts\":\"1\"}");
    assert_ok(tp_draft_take_event(&draft, event, 0, 1, &err));
    assert_refused(tp_draft_take_event(&draft, event, 0, 1, &err), "50,000,000 events");
    cJSON_Delete(event);
    tp_draft_free(&draft);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(threads_have_roles_devices_flows_and_counters),
        FOLDER_TEST(kernels_become_runs_and_no_time_counts_twice),
        FOLDER_TEST(an_operator_is_found_in_its_kernels_name),
        FOLDER_TEST(kernels_are_linked_to_the_runs_of_their_launches),
        FOLDER_TEST(a_device_a_step_and_a_range_select),
        FOLDER_TEST(the_simulators_two_forms_give_the_same_lanes_and_pipes),
        FOLDER_TEST(a_range_of_a_simulated_kernel_has_its_own_ratios),
        FOLDER_TEST(the_event_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
