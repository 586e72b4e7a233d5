/* The traces that tileprof writes: Perfetto's rules, and reading them back. */
#include <cJSON.h>
#include <math.h>

#include "reports/report.h"
#include "tests/traces/traces.h"

static double number_of(const cJSON *event, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(event, key));
}

static bool has_phase(const cJSON *event, const char *phases)
{
    return strstr(phases, cJSON_GetObjectItemCaseSensitive(event, "ph")->valuestring);
}

static int64_t ns_of(const cJSON *event, const char *key)
{
    return llround(1000 * number_of(event, key));
}

/* Ids have 32 bits, the slices of a thread nest, and each end of an arrow lies in a slice. */
static void assert_fit_for_perfetto(const char *path)
{
    cJSON *document = cJSON_ParseWithOpts(tp_test_read(path, NULL), NULL, true);
    const cJSON *events = cJSON_GetObjectItemCaseSensitive(document, "traceEvents"), *a, *b;
    assert_true(cJSON_GetArraySize(events) > 0);
    cJSON_ArrayForEach (a, events) {
        assert_true(number_of(a, "pid") <= INT32_MAX && number_of(a, "tid") <= INT32_MAX);
        bool enclosed = false;
        cJSON_ArrayForEach (b, events) {
            if (!has_phase(a, "Xsf") || !has_phase(b, "X") ||
                number_of(a, "tid") != number_of(b, "tid"))
                continue;
            int64_t start = ns_of(b, "ts"), end = start + ns_of(b, "dur"), at = ns_of(a, "ts");
            enclosed |= at >= start && at <= end;
            assert_false(has_phase(a, "X") && at > start && at < end && at + ns_of(a, "dur") > end);
        }
        assert_true(enclosed || !has_phase(a, "sf"));
    }
    cJSON_Delete(document);
}

/* Frees `original`. */
static tp_timeline exported_and_read_back(tp_timeline original)
{
    tp_profile profile = {.trace = original};
    assert_ok(
        tp_report_save("out.json", &tp_trace_format, &(tp_report){.profile = &profile}, &err));
    tp_profile_free(&profile);
    assert_fit_for_perfetto("out.json");
    tp_timeline timeline;
    assert_ok(load_file("out.json", (tp_trace_options){0}, &timeline));
    assert_string_equal(timeline.trace->warning, "");
    return timeline;
}

TEST(an_imported_capture_reads_back_as_it_was)
{
    tp_timeline original = timeline_of(capture),
                again = exported_and_read_back(timeline_of(capture));
    assert_int_equal(again.trace->source, TP_IMPORTED);
    assert_int_equal(again.lane_count, original.lane_count);
    for (int i = 0; i < original.lane_count; i++) {
        const tp_lane *a = &original.lanes[i], *b = &again.lanes[i];
        assert_int_equal(original.threads[a->core].role, again.threads[b->core].role);
        assert_int_equal(original.threads[a->core].device, again.threads[b->core].device);
        assert_int_equal(a->span_count, b->span_count);
        for (int64_t s = 0; s < a->span_count; s++) {
            const tp_span *x = &a->spans[s], *y = &b->spans[s];
            assert_true(x->start_ns == y->start_ns && x->end_ns == y->end_ns &&
                        x->busy_ns == y->busy_ns);
            assert_string_equal(original.names[x->name].text, again.names[y->name].text);
            assert_int_equal(original.names[x->name].activity, again.names[y->name].activity);
        }
    }
    assert_int_equal(again.trace->flow_count, 3);
    assert_string_equal(again.trace->series[0].name, "Core MHz");
    assert_contains(tp_test_read("out.json", NULL),
                    "{\"Task Type\":\"AI_VECTOR_CORE\",\"Task Id\":7}");
    assert_contains(tp_test_read("out.json", NULL), "\"Ascend Hardware (imported)\"");
    tp_timeline_free(&original);
    tp_timeline_free(&again);
}

TEST(spans_that_do_not_nest_go_to_a_thread_of_their_own_and_come_back)
{
    tp_timeline timeline = exported_and_read_back(
        timeline_of("[" SPAN("a", 1, 1, 0, 10) SPAN("in", 1, 1, 1, 2) SPAN("over", 1, 1, 5, 10)
                        SPAN("deep", 1, 1, 8, 4) FLOW("s", 1, 1, 1, 1) FLOW("f", 1, 1, 1, 14) "]"));
    assert_string_equal(lanes_of(&timeline),
                        "Process 1 (imported)/Thread 1: a 0-10000\n"
                        "Process 1 (imported)/Thread 1: in 1000-3000 over 5000-15000\n"
                        "Process 1 (imported)/Thread 1: deep 8000-12000\n");
    assert_int_equal(timeline.trace->flow_count, 1);
    tp_timeline_free(&timeline);
}

TEST(names_and_args_stay_text)
{
    tp_timeline timeline = exported_and_read_back(
        timeline_of("[{'ph':'X','name':'\\'<script>\\u001b[2J\xff算','ts':0,'dur':1,"
                    "'args':{'\\'':'1,\\'x\\':2','zeros':'007','id':18446744073709551615}}]"));
    assert_string_equal(timeline.names[0].text, "\"<script>\033[2J?算");
    assert_string_equal(details_of(&timeline, timeline.lanes[0].spans),
                        "\"=1,\"x\":2;zeros=007;id=18446744073709551615;");
    assert_null(strchr(tp_test_read("out.json", NULL), '\033'));
    tp_timeline_free(&timeline);
}

TEST(a_measured_trace_keeps_its_source_and_its_busy_time)
{
    tp_span merged = {.start_ns = 0, .end_ns = 100, .busy_ns = 30, .count = 5};
    tp_lane lanes[] = {{.pipe = TP_PIPE_MTE3, .name = "CopyOut", .spans = &merged, .span_count = 1},
                       {.in_flight = true, .name = "In flight", .spans = &merged, .span_count = 1}};
    tp_run run = {.op = "Add", .target = "cpu", .timeline = {.lanes = lanes, .lane_count = 2}};
    const tp_report report = {.profile = &(tp_profile){.runs = &run, .run_count = 1}};
    assert_ok(tp_report_save("out.json", &tp_trace_format, &report, &err));
    tp_timeline timeline;
    assert_ok(load_file("out.json", (tp_trace_options){0}, &timeline));
    assert_int_equal(timeline.trace->source, TP_MEASURED);
    assert_int_equal(timeline.lanes[0].pipe, TP_PIPE_MTE3);
    assert_int_equal(timeline.threads[0].busy_ns, 30);
    assert_int_equal(timeline.threads[1].role, TP_THREAD_DERIVED);
    timeline = exported_and_read_back(timeline);
    assert_int_equal(timeline.trace->source, TP_MEASURED);
    assert_int_equal(timeline.threads[0].busy_ns, 30);
    tp_timeline_free(&timeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_imported_capture_reads_back_as_it_was),
        FOLDER_TEST(spans_that_do_not_nest_go_to_a_thread_of_their_own_and_come_back),
        FOLDER_TEST(names_and_args_stay_text),
        FOLDER_TEST(a_measured_trace_keeps_its_source_and_its_busy_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
