/* The store: what it keys on, what it keeps, what it refuses, and writers that race or die. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/store.h"
#include "core/store_key.h"
#include "core/text.h"
#include "tests/support/program.h"

#define STORE "tuning.json"

enum { MISSING = -2 };

static const tp_schedule schedule = {.params = 1U << TP_TILE_LENGTH | 1U << TP_STAGING};

static const tp_op sample_op = {
    .name = "Sample",
    .schedule = &schedule,
    .outputs = {{.name = "y"}, {.name = "spare", .optional = true}},
    .attrs = {{.name = "keep", .type = TP_ATTR_BOOL, .initial = {.count = 1}},
              {.name = "epsilon", .type = TP_ATTR_FLOAT, .initial = {.real = 1e-5}},
              {.name = "axes", .type = TP_ATTR_INTS, .initial = {.count = 2, .ints = {0, -1}}}},
};

static const tp_store_evidence evidence = {
    .duration_us = 1.5, .heuristic_duration_us = 2, .verified = true};

static tp_plan plan_of(int64_t rows, int64_t tile_length)
{
    tp_plan plan = {
        .of = {.config = tp_config_defaults(&sample_op), .input_count = 1, .output_count = 1},
        .isa = TP_ISA_BASELINE,
        .threads = 1,
        .tiling = tp_tiling_auto()};
    plan.of.inputs[0] = plan.of.outputs[0] = TP_TENSOR(NULL, TP_FLOAT16, rows, 8);
    plan.tiling.value[TP_TILE_LENGTH] = tile_length;
    plan.tiling.value[TP_STAGING] = TP_STAGING_COPY;
    return plan;
}

static void put(tp_plan plan)
{
    assert_ok(tp_store_put(STORE, &plan, &evidence, &err));
}

static int64_t length_in(const tp_store *store, tp_plan plan)
{
    tp_tiling tiling;
    bool found;
    assert_ok(tp_store_find(store, &plan, &tiling, &found, &err));
    if (found)
        assert_int_equal(tiling.value[TP_STAGING], TP_STAGING_COPY);
    return found ? tiling.value[TP_TILE_LENGTH] : MISSING;
}

static int64_t stored_length(tp_plan plan)
{
    tp_store *store;
    assert_ok(tp_store_open(STORE, &store, &err));
    int64_t length = length_in(store, plan);
    tp_store_close(store);
    return length;
}

static const char *store_text(void)
{
    return tp_test_read(STORE, NULL);
}

static void edit(const char *old, const char *replacement)
{
    const char *text = store_text(), *place = strstr(text, old);
    require(place, "\"%s\" is not in:\n%s", old, text);
    char edited[16384];
    TP_TEXT_SET(edited, "%.*s%s%s", (int)(place - text), text, replacement, place + strlen(old));
    tp_test_write(STORE, edited);
}

/* Format version 1 as released, with its members in another order. It must open for ever. */
static void print_version_1_entry(FILE *out, const char *machine, int64_t rows, int64_t length)
{
    fprintf(out,
            "{\"config\": {\"staging\": \"copy\", \"tile_length\": %lld}, \"key\": {"
            "\"attrs\": {\"axes\": \"0,-1\", \"epsilon\": 0.00001, \"keep\": false},"
            "\"inputs\": [\"float16 ND %lldx8\"], \"isa\": \"baseline\", \"kernel\": \"builtin\","
            "\"machine\": %s, \"op\": \"Sample\", \"outputs\": [\"float16 ND %lldx8\"],"
            "\"target\": \"cpu\", \"threads\": 1}}",
            (long long)length, (long long)rows, machine, (long long)rows);
}

/* Entry i has i % shapes rows, and tile_length i + 1. */
static void write_version_1(int entries, int shapes)
{
    cJSON *json = tp_store_machine_json();
    char *machine = cJSON_PrintUnformatted(json);
    FILE *out = fopen(STORE, "w");
    require(out, "cannot write the store");
    for (int i = 0; i < entries; i++) {
        fputs(i ? ",\n" : "{\"entries\": [", out);
        print_version_1_entry(out, machine, i % shapes, i + 1);
    }
    fputs("], \"format\": \"tileprof-tuning\", \"version\": 1}", out);
    assert_int_equal(fclose(out), 0);
    cJSON_free(machine);
    cJSON_Delete(json);
}

TEST(version_1_opens_with_many_entries)
{
    enum { ENTRIES = 10000 };
    write_version_1(ENTRIES, ENTRIES);
    put(plan_of(ENTRIES, ENTRIES + 1));
    tp_store *store;
    assert_ok(tp_store_open(STORE, &store, &err));
    for (int rows = 0; rows <= ENTRIES; rows++)
        assert_int_equal(length_in(store, plan_of(rows, 1)), rows + 1);
    assert_int_equal(length_in(store, plan_of(ENTRIES + 1, 1)), MISSING);
    tp_store_close(store);
}

/* Any other member, or another name for one, would orphan every entry that users have stored. */
TEST(machine_is_described_as_in_version_1)
{
    cJSON *machine = tp_store_machine_json();
    const cJSON *member;
    tp_label names = {""};
    cJSON_ArrayForEach (member, machine)
        tp_text_append(names.text, sizeof names.text, "%s ", member->string);
    cJSON_Delete(machine);
    assert_string_equal(names.text, "cpu logical_cpus smt numa_nodes l1d_bytes l2_bytes l3_bytes ");
}

TEST(last_of_a_repeated_key_counts_until_it_is_replaced)
{
    write_version_1(3, 1);
    assert_int_equal(stored_length(plan_of(0, 1)), 3);
    put(plan_of(0, 64));
    assert_int_equal(stored_length(plan_of(0, 1)), 64);
    assert_null(strstr(strstr(store_text(), "Sample") + 1, "Sample"));
}

TEST(every_part_of_the_key_tells_entries_apart)
{
    enum { VARIANTS = 13 };
    static tp_op other_op;
    other_op = sample_op;
    other_op.name = "Other \"op\", quoted";
    static tp_plan plans[VARIANTS];
    for (int i = 0; i < VARIANTS; i++)
        plans[i] = plan_of(4, 100 + i);
    plans[1].of.config.op = &other_op;
    plans[2].of.inputs[0].dtype = TP_BFLOAT16;
    plans[3].of.outputs[0].dtype = TP_FLOAT32;
    plans[4].of.inputs[0].layout = TP_NCHW;
    plans[5].of.inputs[0] = TP_TENSOR(NULL, TP_FLOAT16, 8, 4);
    plans[6].of.inputs[0].rank = 0;
    plans[7].of.input_count = 3;
    plans[7].of.inputs[2] = plans[7].of.inputs[0];
    plans[8].of.config.attrs[0].ints[0] = 1;
    plans[9].of.config.attrs[1].real = 1.0000001e-5;
    plans[10].of.config.attrs[2].count = 1;
    plans[11].threads = 2;
    plans[12].isa = TP_ISA_AVX2;
    for (int i = 0; i < VARIANTS; i++)
        put(plans[i]);
    for (int i = 0; i < VARIANTS; i++)
        assert_int_equal(stored_length(plans[i]), 100 + i);
}

TEST(other_ways_to_give_one_case_share_its_entry)
{
    put(plan_of(4, 64));
    tp_plan plan = plan_of(4, 1);
    plan.of.input_count = 2;
    assert_ok(tp_config_set_float(&plan.of.config, "epsilon", 1e-5F, &err));
    assert_int_equal(stored_length(plan), 64);
}

TEST(numbers_beyond_a_double_load_back)
{
    const int64_t odd = INT64_C(9007199254740993), longest = INT64_C(1) << 40;
    tp_plan plan = plan_of(odd, longest);
    plan.of.config.attrs[2].ints[0] = odd;
    plan.of.config.attrs[2].ints[1] = INT64_MIN;
    put(plan);
    assert_int_equal(stored_length(plan), longest);
    assert_contains(store_text(), "9007199254740993,-9223372036854775808");
    plan.of.config.attrs[2].ints[0]--;
    assert_int_equal(stored_length(plan), MISSING);
}

TEST(file_is_the_same_in_any_order_of_writing)
{
    put(plan_of(128, 1));
    put(plan_of(9, 2));
    put(plan_of(64, 3));
    const char *first = store_text();
    assert_int_equal(remove(STORE), 0);
    put(plan_of(64, 7));
    put(plan_of(128, 1));
    put(plan_of(9, 2));
    put(plan_of(64, 3));
    assert_string_equal(store_text(), first);
    assert_true(strstr(first, " 9x8") < strstr(first, " 64x8"));
    assert_true(strstr(first, " 64x8") < strstr(first, " 128x8"));
    assert_string_equal(tp_test_expect(0, "ls -A").out, STORE "\n");
}

TEST(entries_for_something_else_are_kept_but_not_used)
{
    static const char *const edits[][2] = {
        {"\"logical_cpus\":", "\"logical_cpus\":99"},
        {"\"builtin\"", "\"sha256:12ab\""},
        {"\"target\": \"cpu\"", "\"target\": \"Ascend910B1\""},
        {"\"op\"", "\"cache\": 9007199254740993, \"op\""},
        {"float16", "float8"},
        {"\"staging\"", "\"unroll\":-1,\"staging\""},
    };
    for (int i = 0; i < TP_COUNT(edits); i++) {
        tp_test_write(STORE, "");
        put(plan_of(4, 64));
        edit(edits[i][0], edits[i][1]);
        put(plan_of(5, 32));
        assert_contains(store_text(), edits[i][1]);
        assert_int_equal(stored_length(plan_of(4, 1)), MISSING);
        assert_int_equal(stored_length(plan_of(5, 1)), 32);
    }
}

TEST(unknown_members_survive_a_new_tuning)
{
    put(plan_of(4, 64));
    edit("\"entries\"", "\"owner\": {\"id\": 5000000000000001}, \"entries\"");
    edit("\"config\"", "\"note\": \"a \\\"quote\\\", a comma }\", \"config\"");
    put(plan_of(4, 128));
    assert_int_equal(stored_length(plan_of(4, 1)), 128);
    assert_contains(store_text(), "\"owner\": {\"id\": 5000000000000001}");
    assert_contains(store_text(), "\"note\": \"a \\\"quote\\\", a comma }\"");
}

TEST(file_saved_on_windows_reads_the_same)
{
    put(plan_of(4, 64));
    put(plan_of(5, 32));
    const char *clean = store_text();
    tp_test_expect(0, "sed -i 's/$/\\r/' " STORE);
    edit("{", "\xEF\xBB\xBF{");
    assert_int_equal(stored_length(plan_of(4, 1)), 64);
    put(plan_of(5, 32));
    assert_string_equal(store_text(), clean);
}

static void assert_refused_and_untouched(const char *message_part)
{
    const char *before = store_text();
    tp_plan plan = plan_of(5, 32);
    tp_store *store;
    assert_refused(tp_store_open(STORE, &store, &err), message_part);
    assert_refused(tp_store_put(STORE, &plan, &evidence, &err), message_part);
    assert_contains(err.message, STORE);
    assert_string_equal(store_text(), before);
}

TEST(damaged_or_newer_store_is_never_overwritten)
{
    static const char *const edits[][3] = {
        {"\"version\": 1", "\"version\": 2", "format version 2"},
        {"\"entries\": [", "\"entries\": [7], \"version\": 3, \"more\": [", "format version 3"},
        {"\"version\": 1", "\"version\": \"1\"", "not a tuning store"},
        {"tileprof-tuning", "other", "not a tuning store"},
        {"\"entries\"", "\"runs\"", "not a tuning store"},
        {"  \"entries\"", "<<<<<<< HEAD\n  \"entries\"", "not valid JSON at line 4"},
        {"]\n}", "]\n}{}", "not valid JSON"},
        {"\"config\"", "\"settings\"", "entry at line 5"},
        {"\"tile_length\":64", "\"tile_length\":-1", "tile_length=-1 is out of range"},
        {"\"tile_length\":64", "\"tile_length\":6.5", "tile_length is not a whole number"},
        {"\"tile_length\":64", "\"tile_length\":1e999", "tile_length is not a whole number"},
        {"\"tile_length\":64", "\"tile_length\":null", "tile_length is not a whole number"},
        {"\"copy\"", "\"cpoy\"", "did you mean 'copy'"},
    };
    for (int i = 0; i < TP_COUNT(edits); i++) {
        tp_test_write(STORE, "");
        put(plan_of(4, 64));
        edit(edits[i][0], edits[i][1]);
        assert_refused_and_untouched(edits[i][2]);
    }
    tp_test_write_bytes(STORE, "\xFF\xFE{\0}\0", 6);
    assert_refused_and_untouched("UTF-16");
}

TEST(store_cut_anywhere_is_refused)
{
    put(plan_of(4, 64));
    const char *whole = store_text();
    for (size_t length = 1; length < strlen(whole) - 1; length++) {
        tp_store *store;
        tp_test_write_bytes(STORE, whole, length);
        assert_refused(tp_store_open(STORE, &store, &err), "not valid JSON");
    }
}

TEST(writer_learns_of_a_bad_path_before_it_works)
{
    tp_plan plan = plan_of(4, 0);
    tp_tiling tiling;
    bool found;
    assert_refused(tp_store_peek("nowhere/" STORE, &plan, &tiling, &found, &err), "No such file");
    assert_refused(tp_store_peek(".", &plan, &tiling, &found, &err), "not a regular file");
    assert_ok(tp_store_peek(STORE, &plan, &tiling, &found, &err));
    assert_false(found);
    assert_refused(tp_store_put(STORE, &plan, &evidence, &err), "tile_length=0");
    assert_false(tp_test_exists(STORE));
}

static int exit_status_of(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(concurrent_writers_lose_nothing)
{
    enum { WRITERS = 6, EACH = 8 };
    pid_t writers[WRITERS];
    for (int w = 0; w < WRITERS; w++) {
        writers[w] = fork();
        assert_true(writers[w] >= 0);
        if (writers[w] > 0)
            continue;
        for (int rows = w * EACH; rows < (w + 1) * EACH; rows++) {
            tp_plan plan = plan_of(rows, rows + 1);
            if (tp_store_put(STORE, &plan, &evidence, NULL) != TP_OK)
                _exit(1);
        }
        _exit(0);
    }
    for (int w = 0; w < WRITERS; w++)
        assert_int_equal(exit_status_of(writers[w]), 0);
    for (int rows = 0; rows < WRITERS * EACH; rows++)
        assert_int_equal(stored_length(plan_of(rows, 1)), rows + 1);
}

TEST(writer_killed_with_the_lock_blocks_nobody)
{
    put(plan_of(4, 64));
    pid_t holder = fork();
    assert_true(holder >= 0);
    if (holder == 0) {
        if (flock(open(STORE, O_RDWR), LOCK_EX) == 0)
            raise(SIGKILL);
        _exit(1);
    }
    assert_int_equal(exit_status_of(holder), -1);
    put(plan_of(5, 32));
    assert_int_equal(stored_length(plan_of(4, 1)), 64);
}

TEST(environment_names_the_store_once)
{
    put(plan_of(4, 64));
    assert_int_equal(setenv("TILEPROF_STORE", STORE, 1), 0);
    assert_int_equal(length_in(NULL, plan_of(4, 1)), 64);
    assert_int_equal(remove(STORE), 0);
    assert_int_equal(length_in(NULL, plan_of(4, 1)), 64);
    assert_int_equal(length_in(tp_store_empty(), plan_of(4, 1)), MISSING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(version_1_opens_with_many_entries),
        cmocka_unit_test(machine_is_described_as_in_version_1),
        FOLDER_TEST(last_of_a_repeated_key_counts_until_it_is_replaced),
        FOLDER_TEST(every_part_of_the_key_tells_entries_apart),
        FOLDER_TEST(other_ways_to_give_one_case_share_its_entry),
        FOLDER_TEST(numbers_beyond_a_double_load_back),
        FOLDER_TEST(file_is_the_same_in_any_order_of_writing),
        FOLDER_TEST(entries_for_something_else_are_kept_but_not_used),
        FOLDER_TEST(unknown_members_survive_a_new_tuning),
        FOLDER_TEST(file_saved_on_windows_reads_the_same),
        FOLDER_TEST(damaged_or_newer_store_is_never_overwritten),
        FOLDER_TEST(store_cut_anywhere_is_refused),
        FOLDER_TEST(writer_learns_of_a_bad_path_before_it_works),
        FOLDER_TEST(concurrent_writers_lose_nothing),
        FOLDER_TEST(writer_killed_with_the_lock_blocks_nobody),
        FOLDER_TEST(environment_names_the_store_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
