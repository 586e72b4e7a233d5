/* Counters as JSON and as text. */
#include "tests/counters/planted.h"

static double two_cores[] = {0.25, 5000000000000001.0}, six_cores[] = {5, 999.6, 2, 3, 4, 5};

static tp_counter items[] = {
    {.name = "cycles", .asked = TP_ASKED_BY_DEFAULT, .total = {.why_unknown = "no PMU"}},
    {.name = "PAPI_L1_DCM", .asked = TP_ASKED_BY_NAME, .total = {.why_unknown = "no PMU"}},
    {.name = "PAPI_L2_TCM", .asked = TP_ASKED_QUIETLY, .total = {.why_unknown = "unsaid"}},
    {.name = "cs",
     .event = "cs:k=1",
     .asked = TP_ASKED_BY_NAME,
     .total = {.known = true, .value = 123456},
     .read_cost = 123456,
     .replay = 1,
     .launches = 9,
     .core_count = 6,
     .per_core = six_cores},
    {.name = "r00c0",
     .event = "r00c0",
     .asked = TP_ASKED_QUIETLY,
     .total = {.known = true, .value = 0.25},
     .read_cost = 99,
     .launches = 1,
     .core_count = 2,
     .per_core = two_cores},
};
static tp_counters sample = {.papi_version = "7.2.0", .count = TP_COUNT(items), .items = items};

/* Valid until the next call. */
static const char *json_of(tp_counters *counters)
{
    static char text[4096];
    cJSON *run = cJSON_CreateObject();
    tp_json_pass pass = {.err = &err};
    tp_json_scope scope = tp_json_root(&pass, run);
    tp_json_map_counters(&scope, counters);
    tp_json_record_end(&scope);
    assert_ok(pass.status);
    assert_true(cJSON_PrintPreallocated(run, text, sizeof text, false));
    cJSON_Delete(run);
    return text;
}

/* Frees the counters after a failure. */
static tp_status load(const char *text, tp_counters *counters)
{
    cJSON *run = cJSON_Parse(text);
    assert_non_null(run);
    tp_json_pass pass = {.reading = true, .err = &err};
    tp_json_scope scope = tp_json_root(&pass, run);
    *counters = (tp_counters){0};
    tp_json_map_counters(&scope, counters);
    cJSON_Delete(run);
    if (pass.status != TP_OK)
        tp_counters_free(counters);
    return pass.status;
}

TEST(text_has_a_row_for_each_named_event_and_each_reason)
{
    assert_string_equal(text_of(&sample),
                        "Counters   123k cs per launch (by core: 2 to 1.00k)\n"
                        "           rough: up to 50% was taken off as the cost of reading\n"
                        "           no default events, PAPI_L1_DCM: no PMU\n");
}

TEST(json_reads_back_as_it_was_written)
{
    char *written = strdup(json_of(&sample));
    require(written, "out of memory");
    assert_contains(written, "{\"name\":\"cycles\",\"asked\":\"by_default\",\"total\":null,"
                             "\"unknown\":{\"total\":\"no PMU\"}}");
    tp_counters loaded;
    assert_ok(load(written, &loaded));
    assert_string_equal(json_of(&loaded), written);
    assert_near(counted(&loaded, "r00c0")->per_core[1], two_cores[1], 0);
    assert_int_equal(counted(&loaded, "cs")->launches, 9);
    assert_missed(&loaded, "PAPI_L2_TCM", "unsaid");
    tp_counters_free(&loaded);
    free(written);
}

TEST(none_collected_is_null_and_no_text)
{
    tp_counters none = {0};
    assert_string_equal(json_of(&none),
                        "{\"counters\":null,\"unknown\":{\"counters\":\"no counters "
                        "were collected\"}}");
    assert_ok(load("{\"counters\":null}", &none));
    assert_ok(load("{}", &none));
    assert_string_equal(text_of(&none), "");
    assert_missed(&none, "cycles", "no counters were collected");
}

TEST(a_damaged_document_is_refused_by_its_key)
{
    tp_counters loaded;
    assert_refused(load("{\"counters\":{\"events\":[{\"total\":1}]}}", &loaded),
                   "counters.events[0].name is missing");
    assert_refused(
        load("{\"counters\":{\"events\":[{\"name\":\"x\",\"total\":1,\"cores\":[{}]}]}}", &loaded),
        "cores[0].count is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_a_row_for_each_named_event_and_each_reason),
        cmocka_unit_test(json_reads_back_as_it_was_written),
        cmocka_unit_test(none_collected_is_null_and_no_text),
        cmocka_unit_test(a_damaged_document_is_refused_by_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
