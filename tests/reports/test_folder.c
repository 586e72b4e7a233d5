#include <fnmatch.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "reports/derived.h"
#include "reports/folder.h"
#include "tests/reports/samples.h"

static tp_path saved, opened;

static tp_path inside(const char *name)
{
    tp_path path;
    TP_TEXT_SET(path.text, "%s/%s", saved.text, name);
    return path;
}

static void save(tp_run run)
{
    tp_profile profile = profile_of(run);
    assert_ok(tp_profile_save(&profile, NULL, &saved, &err));
    tp_profile_free(&profile);
}

static tp_run small_run(void)
{
    tp_run run = sample_tuned_run();
    run.timeline = sample_timeline(1, 3);
    return run;
}

static void assert_opens(const char *path, const char *op)
{
    tp_profile profile;
    assert_ok(tp_profile_load(path, &profile, &opened, &err));
    assert_string_equal(profile.runs[0].op, op);
    tp_profile_free(&profile);
}

static void assert_not_opened(const char *path, const char *message_part)
{
    tp_profile profile;
    assert_refused(tp_profile_load(path, &profile, &opened, &err), message_part);
}

#define assert_same(field) assert_true(a->field == b->field)
#define assert_same_text(field) assert_string_equal(a->field, b->field)

static void assert_same_figures(const tp_figure *a, const tp_figure *b, int count)
{
    for (; count > 0; count--, a++, b++) {
        assert_same(known);
        assert_same(value);
        assert_same_text(why_unknown);
    }
}

static void assert_same_settings(const tp_settings *a, const tp_settings *b)
{
    assert_same(count);
    for (int i = 0; i < a->count; i++) {
        assert_same_text(items[i].name);
        assert_same_text(items[i].text);
        assert_same(items[i].defaulted);
    }
}

static void assert_same_duration(const tp_duration *a, const tp_duration *b)
{
    assert_memory_equal(a, b, offsetof(tp_duration, converged));
    assert_same(converged);
}

static void assert_same_tensors(const tp_tensor *a, const tp_tensor *b, int count)
{
    for (; count > 0; count--, a++, b++) {
        assert_same(dtype);
        assert_same(layout);
        assert_true(tp_tensor_same_shape(a, b));
    }
}

static void assert_same_timeline(const tp_timeline *a, const tp_timeline *b)
{
    assert_same(duration_ns);
    assert_same(lane_count);
    for (int i = 0; i < a->lane_count; i++) {
        assert_same(lanes[i].core);
        assert_same(lanes[i].pipe);
        assert_same(lanes[i].in_flight);
        assert_same_text(lanes[i].name);
        assert_same(lanes[i].span_count);
        assert_memory_equal(a->lanes[i].spans, b->lanes[i].spans,
                            (size_t)a->lanes[i].span_count * sizeof(tp_span));
    }
}

static void assert_same_tuning(const tp_tuning *a, const tp_tuning *b)
{
    assert_same_settings(&a->heuristic, &b->heuristic);
    assert_same_duration(&a->heuristic_duration, &b->heuristic_duration);
    assert_same(trial_count);
    for (int i = 0; i < a->trial_count; i++) {
        assert_same_settings(&a->trials[i].config, &b->trials[i].config);
        assert_same_text(trials[i].status);
        assert_same_figures(&a->trials[i].duration_us, &b->trials[i].duration_us, 1);
    }
}

#define assert_same_figure(field) assert_same_figures(&a->field, &b->field, 1)

static void assert_same_run(const tp_run *a, const tp_run *b)
{
    assert_same_text(op);
    assert_same_text(target);
    assert_same(source);
    assert_same(input_count);
    assert_same(output_count);
    assert_same_tensors(a->inputs, b->inputs, a->input_count);
    assert_same_tensors(a->outputs, b->outputs, a->output_count);
    assert_same_settings(&a->attrs, &b->attrs);
    assert_same_settings(&a->config, &b->config);
    assert_same_text(config_origin);
    assert_same_text(isa);
    assert_same_text(cache);
    assert_same(threads);
    assert_same(streaming_stores);
    assert_same_figure(tile_count);
    assert_same_figure(local_bytes);
    assert_same(check.outcome);
    assert_same(check.elements);
    assert_same(check.checked);
    assert_same(check.mismatches);
    assert_same_figure(check.max_abs_error);
    assert_same_figure(check.max_ulp_error);
    assert_same_figure(check.max_tolerance_used);
    assert_same_text(check.detail);
    assert_same_duration(&a->duration, &b->duration);
    assert_same(pipe_method);
    assert_same_figures(a->pipes, b->pipes, TP_PIPE_COUNT);
    assert_same_figure(core_busy);
    assert_same_figure(read_gbs);
    assert_same_figure(write_gbs);
    assert_same_figure(gflops);
    assert_same_figure(roof_fraction);
    assert_same(bound);
    assert_same_text(verdict);
    assert_same_text(next_command);
    assert_same_timeline(&a->timeline, &b->timeline);
    assert_same_tuning(&a->tuning, &b->tuning);
}

static void assert_same_host(const tp_host *a, const tp_host *b)
{
    assert_same_text(model);
    assert_same_text(isa);
    assert_same_figure(cpu_count);
    assert_same_figure(default_threads);
    assert_same_figures(a->cache_bytes, b->cache_bytes, TP_COUNT(a->cache_bytes));
    assert_same_figure(dram_read_gbs);
    assert_same_figure(fp32_gflops);
}

static tp_run awkward_run(void)
{
    static const char *const values[] = {"-1", "9007199254740993", "a \"b\", c\n", "007"};
    tp_run run = sample_profiled_run();
    for (int i = 0; i < TP_COUNT(values); i++)
        TP_TEXT_SET(run.config.items[i].text, "%s", values[i]);
    TP_TEXT_SET(run.op, "加法");
    TP_TEXT_SET(run.check.detail, "y[3] is 1\\2");
    run.source = TP_IMPORTED;
    run.streaming_stores = true;
    run.check.outcome = TP_FAILED;
    run.check.mismatches = 9;
    run.inputs[0] = TP_TENSOR(NULL, TP_INT8, 0, INT64_C(9007199254740993));
    run.inputs[0].layout = TP_NHWC;
    run.inputs[1] = (tp_tensor){0};
    run.timeline.lanes[1].spans[7].count = 300;
    run.timeline.lanes[1].spans[7].busy_ns = 1;
    run.timeline.lanes[1].spans[7].tile = -1;
    return run;
}

TEST(every_field_comes_back)
{
    tp_profile profile = profile_of(sample_profiled_run()), loaded;
    add_run(&profile, sample_checked_run());
    add_run(&profile, sample_tuned_run());
    add_run(&profile, awkward_run());
    assert_ok(tp_profile_save(&profile, "a/b", &saved, &err));
    assert_int_equal(fnmatch("a/b/2*[0-9]-[0-2]*[0-9]-LayerNorm-etc", saved.text, 0), 0);
    const tp_path document = inside("profile.json");
    const char *const paths[] = {"a/b", "a/b/", saved.text, document.text};
    for (int p = 0; p < TP_COUNT(paths); p++) {
        assert_ok(tp_profile_load(paths[p], &loaded, &opened, &err));
        assert_int_equal(loaded.run_count, profile.run_count);
        assert_same_host(&loaded.host, &profile.host);
        for (int i = 0; i < profile.run_count; i++)
            assert_same_run(&loaded.runs[i], &profile.runs[i]);
        tp_profile_free(&loaded);
    }
    tp_profile_free(&profile);
}

TEST(printed_json_opens_with_exact_lane_totals)
{
    const char *printed = report_of(awkward_run(), &tp_json_format);
    tp_profile loaded;
    assert_ok(tp_profile_load("report", &loaded, &opened, &err));
    assert_true(tp_timeline_lacks_spans(&loaded.runs[0].timeline));
    assert_string_equal(styled_report(&loaded, &tp_json_format, (tp_style){0}), printed);
    tp_profile_free(&loaded);
}

/* What is written here was saved by version 0.1.0, and has to open in every later one. */
TEST(format_version_1_opens)
{
    static const char spans[] = "tileprof spans\n\1\2\5\12\0\1\3\0\200\1\4\6\2\3\1";
    tp_test_write(
        "old/profile.json",
        "\xEF\xBB\xBF{\"schema\": 1, \"a later key\": [],\r\n\"runs\": [{\"op\": \"Add\", "
        "\"source\": \"measured\", \"timeline\": {\"duration_ns\": 160, \"lanes\": [{"
        "\"core\": 0, \"name\": \"Compute\", \"pipe\": \"vector\", \"start_ns\": 5, "
        "\"end_ns\": 153, \"busy_ns\": 14, \"spans\": 3, \"first_block\": 3, "
        "\"first_tile\": 0}]}}]}");
    tp_test_write_bytes("old/spans.bin", spans, sizeof spans - 1);
    tp_profile loaded;
    assert_ok(tp_profile_load("old", &loaded, &opened, &err));
    const tp_span expected = {
        .start_ns = 143, .end_ns = 153, .busy_ns = 4, .count = 2, .block = 3, .tile = 1};
    assert_memory_equal(&loaded.runs[0].timeline.lanes[0].spans[1], &expected, sizeof expected);
    assert_false(loaded.runs[0].gflops.known);
    tp_profile_free(&loaded);
}

TEST(the_newest_is_the_last_saved_even_within_a_second)
{
    static const char *const ops[] = {"Tanh", "Tanh", "Add", "../a b"};
    for (int i = 0; i < TP_COUNT(ops); i++) {
        const tp_path before = saved;
        tp_run run = sample_checked_run();
        TP_TEXT_SET(run.op, "%s", ops[i]);
        save(run);
        assert_true(i == 0 || strcmp(before.text, saved.text) < 0);
        assert_opens(NULL, ops[i]);
        assert_string_equal(opened.text, saved.text);
    }
    assert_contains(saved.text, "-___a_b");
    tp_test_write("tileprof-out/99999999-999999-notes.txt", "");
    tp_test_write("tileprof-out/.unfinished-1-0/profile.json", "{");
    assert_opens(NULL, "../a b");
}

TEST(a_save_that_fails_leaves_nothing)
{
    tp_profile profile = profile_of(sample_profiled_run());
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    /* Room for profile.json, but not for the spans. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 16384, .rlim_max = usual.rlim_max});
    tp_status status = tp_profile_save(&profile, "out", &saved, &err);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_refused(status, "spans.bin");
    assert_int_equal(rmdir("out"), 0);

    tp_test_write("file", "");
    assert_refused(tp_profile_save(&profile, "file/out", &saved, &err), "'file'");
    tp_profile_free(&profile);
}

TEST(a_path_with_no_profile_says_how_to_make_one)
{
    assert_not_opened(NULL, "tileprof profile Add");
    assert_not_opened(".", "tileprof profile Add");
    assert_not_opened("absent", "'absent': No such file");
}

#define RUN_WITH(members)                                                                          \
    "{\"schema\": 1, \"runs\": [{\"op\": \"Add\", \"source\": \"measured\", " members "}]}"

TEST(foreign_and_damaged_files_are_named_for_what_they_are)
{
    static const char *const files[][2] = {
        {"", "it is empty"},
        {"\xFF\xFE{", "UTF-16"},
        {"Op Name,OP Type\n", "not valid JSON at line 1"},
        {"{\"schema\": 1,\n\"runs\": []}\n{}", "not valid JSON at line 3"},
        {"[1]", "not a profile"},
        {"{\"schema\": \"1\", \"runs\": []}", "not a profile"},
        {"{\"schema\": 2, \"runs\": []}", "schema 2"},
        {"{\"traceEvents\": []}", "Chrome trace"},
        {"{\"format\": \"tileprof-tuning\", \"entries\": []}", "folder that `tileprof tune` saved"},
        {"{\"schema\": 1, \"runs\": [7]}", "runs[0] is not an object"},
        {"{\"schema\": 1, \"runs\": [{\"op\": \"Add\"}]}", "runs[0].source is missing"},
        {RUN_WITH("\"bound\": \"luck\""), "runs[0].bound is 'luck'"},
        {RUN_WITH("\"verified\": 1"), "verified is not true or false"},
        {RUN_WITH("\"gflops\": 1e999"), "gflops is not a finite number"},
        {RUN_WITH("\"threads\": 1.5"), "threads is not a whole number"},
        {RUN_WITH("\"threads\": 1e12"), "out of range"},
        {RUN_WITH("\"cache\": \"far too long a word\""), "limit of 7 bytes"},
        {RUN_WITH("\"duration_us\": {\"samples\": 5}"), "duration_us.total is missing"},
        {RUN_WITH("\"inputs\": [{\"shape\": [1,1,1,1,1,1,1,1,1]}]"), "inputs[0].shape has 9 items"},
        {RUN_WITH("\"inputs\": [{\"shape\": [-1]}]"), "shape cannot be"},
        {RUN_WITH("\"outputs\": [{}, {}, {}, {}, {}]"), "limit of 4"},
        {RUN_WITH("\"timeline\": {\"lanes\": [{\"spans\": 1, \"end_ns\": -5}]}"), "lanes[0].spans"},
        {RUN_WITH("\"trials\": [{}]"), "trials[0].status is missing"},
    };
    for (int i = 0; i < TP_COUNT(files); i++) {
        tp_test_write("file.json", files[i][0]);
        assert_not_opened("file.json", files[i][1]);
        assert_contains(err.message, "'file.json'");
    }
}

/* Whatever still opens must also export. */
static bool survives(void)
{
    tp_profile profile;
    if (tp_profile_load(saved.text, &profile, &opened, &err) != TP_OK) {
        assert_contains(err.message, saved.text);
        return false;
    }
    FILE *nowhere = fopen("/dev/null", "w");
    require(nowhere, "cannot open /dev/null");
    for (int i = 0; tp_format_at(i); i++)
        (void)tp_report_write(nowhere, tp_format_at(i), &(tp_report){.profile = &profile}, NULL);
    fclose(nowhere);
    tp_profile_free(&profile);
    return true;
}

TEST(no_cut_or_changed_byte_crashes_the_reader)
{
    save(small_run());
    static const char *const names[] = {"spans.bin", "profile.json"};
    for (int n = 0; n < TP_COUNT(names); n++) {
        size_t length;
        const tp_path path = inside(names[n]);
        char *bytes = (char *)tp_test_read(path.text, &length);
        for (size_t at = 0; at + 1 < length; at += 1 + length / 300) {
            tp_test_write_bytes(path.text, bytes, at);
            assert_false(survives());
            const char original = bytes[at];
            bytes[at] = "\xFF"
                        "9-"[at % 3];
            tp_test_write_bytes(path.text, bytes, length);
            (void)survives();
            bytes[at] = original;
        }
        tp_test_write_bytes(path.text, bytes, length);
        assert_true(survives());
    }
}

TEST(spans_of_another_profile_or_version_are_refused)
{
    save(sample_profiled_run());
    const tp_path other = inside("spans.bin");
    save(small_run());
    assert_int_equal(rename(other.text, inside("spans.bin").text), 0);
    assert_not_opened(NULL, "belongs to another profile.json");
    tp_test_write(inside("spans.bin").text, "tileprof spans\n\2");
    assert_not_opened(NULL, "format version 2");
    assert_int_equal(unlink(inside("spans.bin").text), 0);
    assert_opens(NULL, "LayerNorm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_field_comes_back),
        FOLDER_TEST(printed_json_opens_with_exact_lane_totals),
        FOLDER_TEST(format_version_1_opens),
        FOLDER_TEST(the_newest_is_the_last_saved_even_within_a_second),
        FOLDER_TEST(a_save_that_fails_leaves_nothing),
        FOLDER_TEST(a_path_with_no_profile_says_how_to_make_one),
        FOLDER_TEST(foreign_and_damaged_files_are_named_for_what_they_are),
        FOLDER_TEST(no_cut_or_changed_byte_crashes_the_reader),
        FOLDER_TEST(spans_of_another_profile_or_version_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
