/* `profile` and `machine` as a user runs them: roofs, metrics, cache state and advice. */
#include <cJSON.h>

#include "core/text.h"
#include "tests/support/program.h"

#define OWN_CACHE "XDG_CACHE_HOME=$PWD/cache "

static cJSON *parse(const char *text)
{
    cJSON *document = cJSON_Parse(text);
    require(document, "not JSON: %s", text);
    return document;
}

static const cJSON *at(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    require(item, "there is no %s", key);
    return item;
}

TEST(roofs_are_measured_once_and_again_on_request)
{
    tp_test_result first = tp_test_expect(0, OWN_CACHE "tileprof machine --threads 1");
    assert_contains(first.err, "measuring this machine's roofs on 1 thread");
    assert_contains(first.out, "DRAM, streaming");
    tp_test_result second = tp_test_expect(0, OWN_CACHE "tileprof machine --threads 1");
    assert_string_equal(second.err, "");
    assert_string_equal(second.out, first.out);
    tp_test_result again =
        tp_test_expect(0, OWN_CACHE "tileprof machine --threads 1 --refresh --json");
    assert_contains(again.err, "measuring");
    cJSON *document = parse(again.out);
    const cJSON *roofs = at(at(document, "machine"), "roofs"),
                *one = at(roofs, "by_threads")->child;
    assert_true(at(roofs, "fp32_gflops")->valuedouble > 0);
    assert_true(at(roofs, "dram_read_gbs")->valuedouble ==
                at(at(at(one, "bandwidth_gbs"), "DRAM"), "read")->valuedouble);
    assert_true(cJSON_IsNull(at(at(one, "peak_gops"), "float16")));
    assert_non_null(at(at(one, "unknown"), "peak_gops.float16"));
    cJSON_Delete(document);
}

TEST(a_cache_that_cannot_be_written_costs_only_time)
{
    tp_test_write("cache", "a file where the folder should be");
    assert_contains(tp_test_expect(0, OWN_CACHE "tileprof machine --threads 1").err,
                    "will be measured again next time");
}

TEST(everything_measured_comes_back_from_the_folder)
{
    const char *printed =
        tp_test_expect(0, "tileprof profile LayerNorm --shape 9x100 --threads 1 --json "
                          "--set block_dim=5 --aic-metrics=Default --cache cold "
                          "--warm-up 40 --soc-version=CPU")
            .out;
    assert_string_equal(tp_test_expect(0, "tileprof report --format json").out, printed);
    cJSON *document = parse(printed);
    const cJSON *run = at(document, "runs")->child;
    assert_string_equal(at(run, "cache")->valuestring, "cold");
    assert_string_equal(at(at(run, "roofline"), "level")->valuestring, "DRAM");
    assert_true(at(run, "roof_fraction")->valuedouble > 0);
    assert_int_equal(at(at(run, "duration_us"), "batch")->valueint, 1);
    assert_int_equal(at(at(run, "timing"), "warm_up_runs")->valueint, 40);
    assert_int_equal(cJSON_GetArraySize(at(at(run, "metrics")->child, "blocks")), 5);
    cJSON_Delete(document);
    const char *text = tp_test_expect(0, "tileprof report").out;
    static const char *const parts[] = {"Roofline", "cold cache", "MemoryUB", "block max",
                                        "aiv_mte2_ratio"};
    for (int i = 0; i < TP_COUNT(parts); i++)
        assert_contains(text, parts[i]);
}

/* Which advice a case gets depends on the machine, but whatever it suggests must run. */
TEST(suggested_commands_run)
{
    static const char *const cases[] = {
        "Add --shape 4x8 --shape 8 --dtype bfloat16",
        "LayerNorm --shape 2x3x4 --attr begin_norm_axis=0 --shape 4",
        "MatMul --shape 2x3 --shape 5x3 --shape 5 --attr transpose_x2=true",
        "SoftmaxV2 --shape 300x4 --attr axes=1 --set tile_length=4,staging=copy"};
    int suggested = 0;
    for (int i = 0; i < TP_COUNT(cases); i++) {
        cJSON *document =
            parse(tp_test_shell("tileprof profile %s --threads 1 --json", cases[i]).out);
        const cJSON *advice;
        cJSON_ArrayForEach (advice, at(at(document, "runs")->child, "advice")) {
            tp_test_expect(0, at(advice, "command")->valuestring);
            suggested++;
        }
        cJSON_Delete(document);
    }
    assert_true(suggested > 0);
}

TEST(options_that_cannot_apply_are_refused)
{
    tp_test_refuses("tileprof profile Add --shape 8 --aic-metrics MemoryL0",
                    "MemoryL0 does not apply");
    tp_test_refuses("tileprof profile Add --shape 8 --soc-version Ascend910B1",
                    "no target 'Ascend910B1'");
    tp_test_refuses("tileprof profile Add --shape 8 --launch-count 3", "give --application");
    tp_test_refuses("tileprof profile Add --shape 8 --warm-up 501", "from 0 to 500");
    tp_test_refuses("tileprof profile Add --shape 8 --cache hot", "hot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(roofs_are_measured_once_and_again_on_request),
        FOLDER_TEST(a_cache_that_cannot_be_written_costs_only_time),
        FOLDER_TEST(everything_measured_comes_back_from_the_folder),
        FOLDER_TEST(suggested_commands_run),
        FOLDER_TEST(options_that_cannot_apply_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
