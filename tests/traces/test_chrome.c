/* The format itself, whoever wrote it. */
#include <stdio.h>

#include "core/random.h"
#include "reports/msprof/trace_json.h"
#include "tests/traces/traces.h"

static void assert_loads(const char *text, const char *lanes, const char *warning)
{
    tp_timeline timeline = timeline_of(text);
    assert_string_equal(lanes_of(&timeline), lanes);
    if (warning)
        assert_contains(timeline.trace->warning, warning);
    else
        assert_string_equal(timeline.trace->warning, "");
    tp_timeline_free(&timeline);
}

static const char one_span[] = "Process 1/Thread 2: a 0-1500\n";
#define A "{'ph':'X','name':'a','pid':1,'tid':2,'ts':5,'dur':1.5}"

TEST(arrays_and_objects_load_however_they_were_saved)
{
    const char *forms[] = {
        "[" A "]",
        "[" A ",]",
        "[" SPAN("a", 1.0, 2.0, 5.0, 1.50) "]",
        "\xEF\xBB\xBF [\r\n\t" A "\r\n]\r\n",
        "{'traceEvents':[" A "]}",
        "{'a':{'traceEvents':[1]},'b':'}\\\\','c':1e3,'traceEvents' : [" A "],'d':[[]],'e':null}",
        "[{'dur':'15e-1','args':null,'ts':'5','tid':'2','pid':'1','name':'\\u0061','ph':'X'}]",
        "[{'ph':'X','name':'a','pid':1,'tid':2,'ts':5,'dur':1.5,'args':{'x':NaN,'y':-Infinity}}]",
    };
    for (int i = 0; i < TP_COUNT(forms); i++) {
        assert_loads(forms[i], one_span, NULL);
        const char *saved = tp_test_read("trace.json", NULL);
        assert_true(tp_trace_recognise(saved, strlen(saved)));
    }
    const char *others[] = {"{\"schema\": 1, \"runs\": []}", "[{\"op\": \"Add\"}]", "ph,ts", ""};
    for (int i = 0; i < TP_COUNT(others); i++)
        assert_false(tp_trace_recognise(others[i], strlen(others[i])));
}

TEST(no_digit_of_a_time_is_lost)
{
    const char *apart = "Process 1/Thread 1: a 0-1 b 101-102\n";
    assert_loads("[" SPAN("a", 1, 1, 1778059616768656.843, 0.001)
                     SPAN("b", 1, 1, 1778059616768656.944, 0.001) "]",
                 apart, NULL);
    tp_timeline timeline =
        timeline_of("[" TASK("b", "AI_CORE", 1, 1, 1778059616768656.944, 0.001)
                        TASK("a", "AI_CORE", 1, 1, 1778059616768656.843, 0.001) "]");
    assert_string_equal(lanes_of(&timeline), apart);
    assert_int_equal(timeline.trace->origin_ns, 1778059616768656843);
    tp_timeline_free(&timeline);

    const struct {
        const char *text;
        int64_t ns;
    } times[] = {{"3.816999912261963", 3817},
                 {"0.0010000000474974513", 1},
                 {"-2.5", -2500},
                 {"1.778059616768656843E15", 1778059616768656843},
                 {"5e-4", 1},
                 {"4e-9", 0},
                 {"12\t", 12000},
                 {".5", 500}};
    int64_t ns;
    for (int i = 0; i < TP_COUNT(times); i++) {
        assert_true(tp_trace_time(times[i].text, &ns));
        assert_int_equal(ns, times[i].ns);
    }
    const char *wrong[] = {"", "-", "1,5", "1e", "NaN", "1e16", "1e99999999999999999999", "0x10"};
    for (int i = 0; i < TP_COUNT(wrong); i++)
        assert_false(tp_trace_time(wrong[i], &ns));
}

TEST(a_trace_cut_at_any_byte_loads_what_is_whole)
{
    const char *documents[] = {"[" A ",{'ph':'X','name':'b\\'}','pid':1,'tid':2,'ts':9,'dur':1}]",
                               "{'traceEvents':[" A ",{'ph':'i','ts':9,'args':{'a':[1]}}]}"};
    for (int d = 0; d < TP_COUNT(documents); d++) {
        const int second = (int)(strstr(documents[d], "},{") - documents[d]) + 2;
        for (int length = second + 1; length < (int)strlen(documents[d]) - 1 - d; length++) {
            char text[256], warning[64];
            TP_TEXT_SET(text, "%.*s", length, documents[d]);
            TP_TEXT_SET(warning, "breaks off at byte %d of %d", second, length);
            assert_loads(text, one_span, warning);
        }
    }
    assert_loads("[" A ",\n", one_span, "cut short");
    assert_loads("{'traceEvents':[" A "]", one_span, "cut short");
}

TEST(damage_and_unusable_events_are_counted_and_the_rest_loads)
{
    assert_loads("[{'ph' 'X'}," A "]", one_span, "not JSON in 1 place, first at byte 1;");
    assert_loads("[" A ", stray text]", one_span, "not JSON in 1 place, first at byte 57;");
    assert_loads("[{}][" A "]", one_span, NULL);
    assert_loads("[" SPAN("b", 1, 2, 'soon', 1) SPAN("c", 1, 2, 1, -3) SPAN("d", 1, 2, 1, null) A
                 "]",
                 one_span, "3 events without a usable");
    assert_loads("[{'ph':'E','ts':1},{'ph':'P','ts':1},{'ts':1}," A "]", one_span,
                 "1 end with no beginning. Left out: 2 events whose \"ph\" is not read (P?)");
}

TEST(what_is_no_trace_is_refused_with_its_cause)
{
    const char *cases[][2] = {{"", "empty"},
                              {"[]", "no spans"},
                              {"[{'ph':'X','na", "byte 1 of 14"},
                              {"{'runs':[]}", "no \"traceEvents\""},
                              {"\x1f\x8b\x08", "gunzip"},
                              {"\xff\xfe[", "UTF-8"},
                              {"Name,Type", "no JSON trace"},
                              {"{'otherData':{'tileprof':2},'traceEvents':[]}", "use a newer"}};
    tp_timeline timeline;
    for (int i = 0; i < TP_COUNT(cases); i++) {
        write_trace("bad.json", cases[i][0]);
        assert_refused(load_file("bad.json", (tp_trace_options){0}, &timeline), cases[i][1]);
        assert_contains(err.message, "'bad.json'");
    }
    assert_refused(load_file("none.json", (tp_trace_options){0}, &timeline), "No such file");
}

TEST(nested_and_overlapping_spans_get_further_lanes)
{
    assert_loads("[" SPAN("late", 1, 1, 8, 4) SPAN("inner", 1, 1, 0, 2) SPAN("next", 1, 1, 10, 1)
                     SPAN("outer", 1, 1, 0, 10) "{'ph':'i','name':'tick','pid':1,'tid':1,'ts':1}]",
                 "Process 1/Thread 1: outer 0-10000 next 10000-11000\n"
                 "Process 1/Thread 1: inner 0-2000 late 8000-12000\n"
                 "Process 1/Thread 1: tick 1000-1000\n",
                 NULL);
}

TEST(beginnings_meet_their_ends)
{
    assert_loads("[{'ph':'E','ts':9},{'ph':'B','name':'a','ts':0},{'ph':'B','name':'b','ts':1},"
                 "{'ph':'E','name':'a','ts':3},{'ph':'B','name':'open','ts':10},"
                 "{'ph':'X','name':'last','ts':11,'dur':1},"
                 "{'ph':'b','cat':'io','name':'r','id':'0x1','ts':0},"
                 "{'ph':'b','cat':'io','name':'r','id':'0x2','ts':1},"
                 "{'ph':'e','cat':'io','name':'r','id':'0x1','ts':2,'tid':4},"
                 "{'ph':'e','cat':'io','name':'r','id':'0x2','ts':5}]",
                 "Process 0/Thread 0: a 0-3000 open 10000-12000?\n"
                 "Process 0/Thread 0: b 1000-9000 last 11000-12000\n"
                 "Process 0/io (async): r 0-2000\n"
                 "Process 0/io (async): r 1000-5000\n",
                 NULL);
}

TEST(details_come_from_the_file_while_it_is_unchanged)
{
    write_trace("a.json", "[" A "]");
    write_trace("b.json",
                "[{'ph':'X','name':'b','pid':1,'tid':2,'ts':9,'dur':1,'args':{'code':"
                "'k.cpp:5\\n','id':18446744073709551615,'no':null,'dims':[[1,2],{'a':true}]}}]");
    tp_timeline timeline;
    assert_ok(tp_trace_load((const char *[]){"a.json", "b.json"}, 2, &(tp_trace_options){0},
                            &timeline, &err));
    assert_int_equal(timeline.lane_count, 1);
    const tp_span *spans = timeline.lanes[0].spans;
    assert_string_equal(details_of(&timeline, &spans[0]), "");
    assert_string_equal(details_of(&timeline, &spans[1]),
                        "code=k.cpp:5\n;id=18446744073709551615;no=null;dims=[[1, 2], {a: true}];");
    write_trace("b.json", "[]");
    assert_refused(tp_trace_details(&timeline, &spans[1], add_detail, NULL, &err), "has changed");
    tp_timeline_free(&timeline);
}

TEST(long_names_keep_both_ends_and_stay_apart)
{
    char text[2048];
    TP_TEXT_SET(text, "[" SPAN("net%0400d-op1", 1, 1, 0, 2) SPAN("net%0400d-op2", 1, 1, 2, 1) "]",
                0, 0);
    tp_timeline timeline = timeline_of(text);
    assert_int_equal(timeline.name_count, 2);
    assert_memory_equal(timeline.names[1].text, "net0", 4);
    assert_contains(timeline.names[1].text, "0...0");
    assert_contains(timeline.names[1].text, "0-op2");
    tp_timeline_free(&timeline);
}

enum { MANY = 30000 };

/* Several buffers long, with one event longer than a buffer. Returns the sum of the lengths. */
static int64_t write_many(void)
{
    FILE *out = fopen("many.json", "w");
    require(out, "cannot write many.json");
    fprintf(out, "[{\"ph\":\"i\",\"ts\":0,\"args\":{\"a\":\"%02000000d\"}}", 0);
    uint64_t seed = 1;
    int64_t total_us = 0;
    for (int i = 0; i < MANY; i++) {
        int ts = (int)(tp_random_next(&seed) % 100000), dur = (int)(tp_random_next(&seed) % 3000);
        fprintf(out, ",{\"ph\":\"X\",\"name\":\"n%d\",\"tid\":%d,\"ts\":%d,\"dur\":%d}", i % 999,
                i % 3, ts, dur);
        total_us += dur;
    }
    fputs("]", out);
    fclose(out);
    return total_us;
}

TEST(every_span_of_a_large_trace_is_in_a_lane_without_overlap)
{
    int64_t total_ns = 1000 * write_many(), count = 0;
    tp_timeline timeline;
    assert_ok(load_file("many.json", (tp_trace_options){0}, &timeline));
    for (const tp_lane *lane = timeline.lanes; lane < timeline.lanes + timeline.lane_count; lane++)
        for (int64_t i = 0; i < lane->span_count; i++, count++)
            assert_true(lane->spans[i].start_ns >= (i ? lane->spans[i - 1].end_ns : 0));
    assert_int_equal(count, MANY + 1);
    for (int i = 0; i < timeline.name_count; i++) {
        total_ns -= timeline.names[i].tally.total_ns;
        assert_true(i == 0 ||
                    timeline.names[i].tally.total_ns <= timeline.names[i - 1].tally.total_ns);
    }
    assert_int_equal(total_ns, 0);
    tp_timeline_free(&timeline);
}

static bool stop_past_half(void *context, int64_t done_bytes, int64_t total_bytes)
{
    int64_t *last_bytes = context;
    assert_in_range(done_bytes, *last_bytes, total_bytes - 1);
    *last_bytes = done_bytes;
    return done_bytes < total_bytes / 2;
}

TEST(a_load_tells_its_progress_and_can_be_cancelled)
{
    write_many();
    int64_t last_bytes = 0;
    tp_timeline timeline;
    const tp_trace_options options = {.progress = stop_past_half, .context = &last_bytes};
    assert_refused(load_file("many.json", options, &timeline), "cancelled");
    assert_null(timeline.trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(arrays_and_objects_load_however_they_were_saved),
        FOLDER_TEST(no_digit_of_a_time_is_lost),
        FOLDER_TEST(a_trace_cut_at_any_byte_loads_what_is_whole),
        FOLDER_TEST(damage_and_unusable_events_are_counted_and_the_rest_loads),
        FOLDER_TEST(what_is_no_trace_is_refused_with_its_cause),
        FOLDER_TEST(nested_and_overlapping_spans_get_further_lanes),
        FOLDER_TEST(beginnings_meet_their_ends),
        FOLDER_TEST(details_come_from_the_file_while_it_is_unchanged),
        FOLDER_TEST(long_names_keep_both_ends_and_stay_apart),
        FOLDER_TEST(every_span_of_a_large_trace_is_in_a_lane_without_overlap),
        FOLDER_TEST(a_load_tells_its_progress_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
