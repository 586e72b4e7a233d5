/* Small traces, written with ' for ", and their timelines as text. */
#ifndef TESTS_TRACES_TRACES_H
#define TESTS_TRACES_TRACES_H

#include <inttypes.h>

#include "core/text.h"
#include "reports/msprof/trace.h"
#include "tests/support/program.h"

#define SPAN(name, pid, tid, ts, dur)                                                              \
    "{'ph':'X','name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':" #ts ",'dur':" #dur "},"
#define TASK(name, type, pid, tid, ts, dur)                                                        \
    "{'name':'" name "','pid':" #pid ",'tid':" #tid ",'ts':'" #ts "','dur':" #dur                  \
    ",'args':{'Task Type':'" type "','Task Id':7},'ph':'X'},"
#define FLOW(phase, id, pid, tid, ts)                                                              \
    "{'ph':'" phase "','name':'f','cat':'HostToDevice','id':" #id ",'pid':" #pid ",'tid':" #tid    \
    ",'ts':" #ts "},"
#define PROCESS(pid, name)                                                                         \
    "{'ph':'M','name':'process_name','pid':" #pid ",'tid':0,'args':{'name':'" name "'}},"
#define LABEL(pid, label)                                                                          \
    "{'ph':'M','name':'process_labels','pid':" #pid ",'tid':0,'args':{'labels':'" label "'}},"
#define THREAD(pid, tid, name)                                                                     \
    "{'ph':'M','name':'thread_name','pid':" #pid ",'tid':" #tid ",'args':{'name':'" name "'}},"

/* clang-format off */
/* Two devices and two steps. The devices lag the host, and the metadata comes last. */
static const char capture[] __attribute__((unused)) = "["
    SPAN("ProfilerStep#2", 50, 50, 110, 10)
    SPAN("ProfilerStep#1", 50, 50, 100, 10)
    SPAN("launch", 50, 50, 101, 1) SPAN("launch", 50, 50, 108, 1) SPAN("launch", 50, 50, 111, 1)
    TASK("aclnnAdd_AddAiCore_Add", "AI_VECTOR_CORE", 800, 3, 103, 2)
    TASK("Default/net/Add-op7", "Other", 800, 3, 112, 4)
    TASK("aclnnAdd_AddAiCore_Add", "AI_VECTOR_CORE", 800, 3, 118, 9)
    TASK("EVENT_WAIT", "EVENT_WAIT", 800, 4, 104, 5)
    TASK("MEMCPY_ASYNC", "Other", 800, 4, 109, 1)
    TASK("hcom_allReduce__1_0_1", "COMMUNICATION", 800, 4, 120, 3)
    TASK("GELU", "Other", 801, 3, 104, 1)
    SPAN("hcom_allReduce__1_0_1", 900, 0, 119, 5)
    SPAN("Notify_Wait", 900, 1, 120, 3)
    SPAN("Computing", 4376751100, 0, 103, 2)
    FLOW("s", 1704161511422904204, 50, 50, 101) FLOW("f", '1704161511422904204', 800, 3, 103)
    FLOW("f", 1704161511422904205, 800, 3, 112) FLOW("s", 1704161511422904205, 50, 50, 108)
    FLOW("s", 9, 50, 50, 111) FLOW("f", 9, 800, 3, 118)
    FLOW("f", 10, 801, 3, 104)
    "{'ph':'C','name':'Core','pid':70,'ts':'115','args':{'MHz':1800}},"
    "{'ph':'C','name':'Core','pid':70,'ts':'90','args':{'MHz':'800','note':'idle'}},"
    PROCESS(50, "Python") PROCESS(70, "AI Core Freq")
    PROCESS(800, "Ascend Hardware") LABEL(800, "NPU 0") THREAD(800, 3, "Stream 3") THREAD(800, 4, "Stream 4")
    PROCESS(801, "Ascend Hardware") LABEL(801, "NPU 1") THREAD(801, 3, "Stream 3")
    PROCESS(900, "HCCL") LABEL(900, "NPU 0") THREAD(900, 0, "Group 1 Communication") THREAD(900, 1, "Plane 0")
    PROCESS(4376751100, "Overlap Analysis") LABEL(4376751100, "NPU 0") THREAD(4376751100, 0, "Computing")
    "{}]";
/* clang-format on */

static inline void write_trace(const char *path, const char *text)
{
    char *json = strdup(text);
    require(json, "out of memory");
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    tp_test_write(path, json);
    free(json);
}

static inline tp_status load_file(const char *path, tp_trace_options options, tp_timeline *timeline)
{
    return tp_trace_load(&path, 1, &options, timeline, &err);
}

static inline tp_timeline timeline_of(const char *text)
{
    tp_timeline timeline;
    write_trace("trace.json", text);
    assert_ok(load_file("trace.json", (tp_trace_options){0}, &timeline));
    return timeline;
}

/* A line for each lane: "process/lane: name start-end ...", in nanoseconds. */
static inline const char *lanes_of(const tp_timeline *timeline)
{
    static char text[4096];
    text[0] = '\0';
    for (const tp_lane *lane = timeline->lanes; lane < timeline->lanes + timeline->lane_count;
         lane++) {
        tp_text_append(text, sizeof text, "%s/%s:", timeline->threads[lane->core].process,
                       lane->name);
        for (const tp_span *span = lane->spans; span < lane->spans + lane->span_count; span++)
            tp_text_append(text, sizeof text, " %s %" PRId64 "-%" PRId64 "%s",
                           timeline->names[span->name].text, span->start_ns, span->end_ns,
                           span->unfinished ? "?" : "");
        tp_text_append(text, sizeof text, "\n");
    }
    return text;
}

static inline const tp_thread *thread_named(const tp_timeline *timeline, const char *name)
{
    int i = 0;
    while (i < timeline->thread_count && strcmp(timeline->threads[i].name, name) != 0)
        i++;
    require(i < timeline->thread_count, "no thread is named %s", name);
    return &timeline->threads[i];
}

static inline const tp_run *run_named(const tp_profile *profile, const char *op)
{
    int64_t i = 0;
    while (i < profile->run_count && strcmp(profile->runs[i].op, op) != 0)
        i++;
    require(i < profile->run_count, "no run is of %s", op);
    return &profile->runs[i];
}

static inline void add_detail(void *context, const char *key, const char *text)
{
    tp_text_append(context, 512, "%s=%s;", key, text);
}

static inline const char *details_of(const tp_timeline *timeline, const tp_span *span)
{
    static char text[512];
    text[0] = '\0';
    assert_ok(tp_trace_details(timeline, span, add_detail, text, &err));
    return text;
}

#endif
