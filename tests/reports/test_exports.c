/* What other programs read: JSON, CSV and the trace. */
#include <math.h>

#include <cJSON.h>

#include "tests/reports/samples.h"

static cJSON *parsed_report(tp_run run, const tp_format *format)
{
    cJSON *document = cJSON_ParseWithOpts(report_of(run, format), NULL, true);
    require(document, "not valid JSON");
    return document;
}

/* By a path such as "runs.0.op". */
static const cJSON *at(const cJSON *json, const char *path)
{
    char copy[128], *rest;
    TP_TEXT_SET(copy, "%s", path);
    for (char *key = strtok_r(copy, ".", &rest); key; key = strtok_r(NULL, ".", &rest)) {
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(key, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, key);
        require(json, "there is no %s", path);
    }
    return json;
}

static void assert_json(const cJSON *json, const char *path, const char *expected)
{
    char found[512];
    assert_true(cJSON_PrintPreallocated((cJSON *)at(json, path), found, sizeof found, false));
    require(strcmp(found, expected) == 0, "%s is %s, not %s", path, found, expected);
}

TEST(json_has_the_fixed_keys)
{
    cJSON *document = parsed_report(sample_profiled_run(), &tp_json_format);
    assert_json(document, "schema", "1");
    assert_json(document, "machine.roofs", "{\"dram_read_gbs\":null,\"fp32_gflops\":null}");
    const cJSON *run = at(document, "runs.0");
    assert_json(run, "op", "\"LayerNorm\"");
    assert_json(run, "target", "\"cpu\"");
    assert_json(run, "source", "\"measured\"");
    assert_json(run, "verified", "true");
    assert_json(run, "config",
                "{\"tile_length\":4096,\"block_dim\":2,\"buffer_num\":2,\"staging\":\"copy\"}");
    assert_json(run, "duration_us",
                "{\"median\":500,\"low\":499,\"high\":502,\"total\":600000,\"samples\":1200,"
                "\"batch\":4,\"converged\":true}");
    assert_json(run, "pipes",
                "{\"mte2\":0.3,\"vector\":0.75,\"cube\":null,\"mte3\":0.2,\"scalar\":0.001}");
    assert_json(run, "bandwidth_gbs", "{\"read\":20,\"write\":10.5}");
    assert_json(run, "roof_fraction", "null");
    assert_json(run, "bound", "\"compute\"");
    assert_json(run, "trials", "[]");
    assert_json(run, "timeline.lanes.2.busy_ns", "300000");
    assert_json(run, "timeline.lanes.0.in_flight_ns", "400000");
    cJSON_Delete(document);
}

TEST(json_lists_trials_in_the_order_tried)
{
    cJSON *document = parsed_report(sample_tuned_run(), &tp_json_format);
    const cJSON *run = at(document, "runs.0");
    assert_json(run, "trials.1",
                "{\"config\":{\"tile_length\":512,\"block_dim\":2,\"buffer_num\":2,\"staging\":"
                "\"copy\"},\"status\":\"ok\",\"duration_us\":450}");
    assert_json(run, "trials.7.duration_us", "null");
    assert_json(run, "trials.7.unknown", "{\"duration_us\":\"too large\"}");
    assert_json(run, "tuning.speedup", "1.5");
    cJSON_Delete(document);
}

static int count_explained_nulls(const cJSON *object, const cJSON *reasons, const char *prefix)
{
    int count = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        char path[128];
        TP_TEXT_SET(path, "%s%s%s", prefix, item->string, cJSON_IsObject(item) ? "." : "");
        if (cJSON_IsObject(item))
            count += count_explained_nulls(item, reasons, path);
        if (!cJSON_IsNull(item))
            continue;
        const char *why = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(reasons, path));
        require(why && why[0], "%s is null without a reason", path);
        count++;
    }
    return count;
}

TEST(what_is_unknown_is_null_with_a_reason)
{
    cJSON *document = parsed_report((tp_run){.op = "Bare"}, &tp_json_format);
    const cJSON *run = at(document, "runs.0");
    assert_json(run, "verified", "null");
    assert_json(run, "check.mismatches", "null");
    assert_json(run, "duration_us.median", "null");
    assert_json(run, "config",
                "{\"tile_length\":null,\"block_dim\":null,\"buffer_num\":null,\"staging\":null}");
    assert_int_equal(count_explained_nulls(run, at(run, "unknown"), ""),
                     cJSON_GetArraySize(at(run, "unknown")));
    cJSON_Delete(document);
}

TEST(json_keeps_every_digit_and_stays_valid)
{
    tp_run run = sample_profiled_run();
    run.check.outcome = TP_FAILED;
    run.check.elements = INT64_C(5000000000000001);
    run.check.checked = INT64_C(9007199254740993);
    run.duration.high_us = INFINITY;
    const char *text = report_of(run, &tp_json_format);
    assert_contains(text, "\"verified\":\tfalse");
    assert_contains(text, "\"elements\":\t5000000000000001");
    assert_contains(text, "\"checked\":\t\"9007199254740993\"");
    assert_contains(text, "\"mte2\":\t0.30000000000000004");
    assert_contains(text, "\"high\":\tnull");
}

/* Decodes the cell under `column` in the first row. */
static tp_label csv_cell(const char *csv, const char *column)
{
    tp_label cell = {""}, found = {"(no such column)"};
    int index = 0, wanted = -1, header_cells = 0;
    bool quoted = false;
    for (const char *c = csv; *c; c++) {
        if (*c == '"' && !(quoted && c[1] == '"')) {
            quoted = !quoted;
        } else if (quoted || !strchr(",\n", *c)) {
            c += *c == '"';
            tp_text_append(cell.text, sizeof cell.text, "%c", *c);
        } else {
            if (header_cells == 0 && strcmp(cell.text, column) == 0)
                wanted = index;
            if (header_cells > 0 && index == header_cells + wanted)
                found = cell;
            index++;
            if (*c == '\n' && header_cells == 0)
                header_cells = index;
            cell.text[0] = '\0';
        }
    }
    assert_int_equal(index, occurrences(csv, "\n") * header_cells);
    require(wanted >= 0, "there is no column %s", column);
    return found;
}

TEST(csv_uses_msprof_names_and_spellings)
{
    static const char *const expected[][2] = {
        {"Op Name", "LayerNorm float16 64x1024, 1024"},
        {"OP Type", "LayerNorm"},
        {"source", "measured"},
        {"Task Duration(us)", "500"},
        {"Block Num", "2"},
        {"Input Shapes", "\"64,1024;1024\""},
        {"Input Data Types", "FLOAT16;FLOAT16"},
        {"Output Formats", "ND"},
        {"mte2_ratio", "0.30000000000000004"},
        {"vec_ratio", "0.75"},
        {"mac_ratio", "N/A"},
        {"verified", "true"},
        {"attributes", "axis=-1;epsilon=0.001"},
        {"tile_length", "4096"},
        {"speedup", "N/A"},
    };
    tp_profile profile = profile_of(sample_profiled_run());
    add_run(&profile, sample_tuned_run());
    const char *csv = styled_report(&profile, &tp_csv_format, (tp_style){0});
    tp_profile_free(&profile);
    assert_int_equal(occurrences(csv, "\n"), 3);
    for (int i = 0; i < TP_COUNT(expected); i++)
        assert_string_equal(csv_cell(csv, expected[i][0]).text, expected[i][1]);
}

TEST(csv_keeps_formulas_as_text)
{
    static const char *const names[][2] = {
        {"=cmd()", "'=cmd()"},       {"+1", "'+1"},   {"-1", "'-1"},
        {"@SUM(1,2)", "'@SUM(1,2)"}, {" =1", "' =1"}, {"\t=1", "?=1"},
        {"a\"b,\nc", "a\"b,?c"},
    };
    for (int i = 0; i < TP_COUNT(names); i++) {
        tp_run run = sample_checked_run();
        TP_TEXT_SET(run.op, "%s", names[i][0]);
        assert_string_equal(csv_cell(report_of(run, &tp_csv_format), "OP Type").text, names[i][1]);
    }
}

TEST(the_trace_has_a_process_a_run_and_a_thread_a_lane)
{
    tp_profile profile = profile_of(sample_profiled_run());
    add_run(&profile, sample_checked_run());
    add_run(&profile, sample_profiled_run());
    cJSON *trace = cJSON_Parse(styled_report(&profile, &tp_trace_format, (tp_style){0}));
    tp_profile_free(&profile);
    int processes = 0, threads = 0, slices = 0;
    double pid = 0, tid = 0, free_from_us = 0;
    const cJSON *event;
    cJSON_ArrayForEach (event, at(trace, "traceEvents")) {
        const char *name = at(event, "name")->valuestring;
        if (strcmp(name, "process_name") == 0) {
            assert_contains(at(event, "args.name")->valuestring, "measured on cpu");
            assert_true(at(event, "pid")->valuedouble > pid);
            pid = at(event, "pid")->valuedouble;
            processes++;
        } else if (strcmp(name, "thread_name") == 0) {
            assert_true(at(event, "tid")->valuedouble > tid);
            tid = at(event, "tid")->valuedouble;
            free_from_us = 0;
            threads++;
        } else if (strcmp(at(event, "ph")->valuestring, "X") == 0) {
            assert_true(at(event, "pid")->valuedouble == pid &&
                        at(event, "tid")->valuedouble == tid);
            assert_true(at(event, "ts")->valuedouble >= free_from_us);
            free_from_us = at(event, "ts")->valuedouble + at(event, "dur")->valuedouble;
            slices++;
        }
    }
    assert_int_equal(processes, 2);
    assert_int_equal(threads, 16);
    assert_int_equal(slices, 16 * 500);
    cJSON_Delete(trace);
}

TEST(the_trace_is_exact_and_labels_merged_and_in_flight_spans)
{
    tp_run run = sample_checked_run();
    run.timeline = sample_timeline(1, 1);
    replace_first_span(
        &run, 2,
        (tp_span){
            .start_ns = 7000000000000001, .end_ns = 7000000000000043, .busy_ns = 30, .count = 5});
    const char *text = report_of(run, &tp_trace_format);
    assert_contains(text, "\"ts\":7000000000000.001,\"dur\":0.042,\"name\":\"Compute (merged)\"");
    assert_contains(text, "\"merged_spans\":5,\"busy_ns\":30");
    assert_contains(text, "\"Core 0: In flight, slot 0 (not busy)\"");
    assert_contains(text, "\"name\":\"In flight, slot 0\",\"cat\":\"in_flight\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(json_has_the_fixed_keys),
        FOLDER_TEST(json_lists_trials_in_the_order_tried),
        FOLDER_TEST(what_is_unknown_is_null_with_a_reason),
        FOLDER_TEST(json_keeps_every_digit_and_stays_valid),
        FOLDER_TEST(csv_uses_msprof_names_and_spellings),
        FOLDER_TEST(csv_keeps_formulas_as_text),
        FOLDER_TEST(the_trace_has_a_process_a_run_and_a_thread_a_lane),
        FOLDER_TEST(the_trace_is_exact_and_labels_merged_and_in_flight_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
