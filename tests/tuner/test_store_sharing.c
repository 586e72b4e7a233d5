/* What a store gives beyond its own entries: to other shapes, other stores and other programs. */
#include <math.h>
#include <stdio.h>

#include "core/random.h"
#include "core/store.h"
#include "core/store_nearest.h"
#include "core/text.h"
#include "tests/support/cases.h"
#include "tests/support/program.h"

#define STORE "tuning.json"

/* Eight threads, whatever this machine has: nothing here runs. */
static tp_plan plan_of(tp_case c)
{
    tp_plan plan;
    assert_ok(tp_plan_init(&plan, &c, &err));
    plan.threads = 8;
    return plan;
}

static tp_plan add_of(int64_t length, const char *settings)
{
    return plan_of(CASE("Add", settings, SHAPE(TP_FLOAT32, length)));
}

static void put(const char *path, tp_plan plan, double duration_us, bool verified)
{
    tp_store_evidence evidence = {.duration_us = duration_us, .verified = verified};
    assert_ok(tp_store_put(path, &plan, &evidence, &err));
}

static tp_label lender;

static tp_store_match choice_for(tp_plan plan)
{
    tp_store *store;
    tp_store_match match;
    assert_ok(tp_store_open(STORE, &store, &err));
    assert_ok(tp_store_choose(store, &plan, &match, &err));
    TP_TEXT_SET(lender.text, "%s", match.lender ? match.lender : "");
    tp_store_close(store);
    return match;
}

TEST(untuned_shape_borrows_from_the_nearest_of_its_kind)
{
    put(STORE, add_of(1000, "tile_length=111 block_dim=1"), 1, true);
    put(STORE, add_of(4000, "tile_length=444 block_dim=1"), 1, true);
    assert_int_equal(choice_for(add_of(1000, "")).fit, TP_STORE_EXACT);
    tp_store_match match = choice_for(add_of(3000, ""));
    assert_int_equal(match.fit, TP_STORE_BORROWED);
    assert_int_equal(match.tiling.value[TP_TILE_LENGTH], 444);
    assert_int_equal(match.tiling.value[TP_BLOCK_DIM], 1);
    assert_string_equal(lender.text, "4000, 4000");
    match = choice_for(plan_of(CASE("Add", "", SHAPE(TP_FLOAT32, 110, 10))));
    assert_int_equal(match.tiling.value[TP_TILE_LENGTH], 111);

    tp_plan others[] = {plan_of(CASE("Add", "", SHAPE(TP_FLOAT16, 3000))),
                        plan_of(CASE("Tanh", "", SHAPE(TP_FLOAT32, 3000))), add_of(3000, ""),
                        add_of(16100, ""), add_of(0, "")};
    others[2].threads = 4;
    for (int i = 0; i < TP_COUNT(others); i++)
        assert_int_equal(choice_for(others[i]).fit, TP_STORE_NOTHING);
}

TEST(loan_never_leaves_cores_idle)
{
    put(STORE, add_of(64, "tile_length=48 block_dim=1"), 1, true);
    assert_int_equal(choice_for(add_of(1 << 26, "")).fit, TP_STORE_NOTHING);
    tp_tiling lent = choice_for(add_of(256, "")).tiling;
    assert_int_equal(lent.value[TP_TILE_LENGTH], 48);
    assert_int_equal(lent.value[TP_BLOCK_DIM], TP_AUTO);

    const char *settings = "tile_m=512 tile_n=64 tile_k=96 block_dim=8";
    put(STORE, plan_of(CASE("MatMul", settings, SHAPE(TP_FLOAT32, 512, 512))), 1, true);
    lent = choice_for(plan_of(CASE("MatMul", "", SHAPE(TP_FLOAT32, 500, 500)))).tiling;
    assert_int_equal(lent.value[TP_TILE_N], 64);
    lent = choice_for(plan_of(CASE("MatMul", "", SHAPE(TP_FLOAT32, 300, 300)))).tiling;
    assert_int_equal(lent.value[TP_TILE_N], TP_AUTO);
    assert_int_equal(lent.value[TP_TILE_K], 96);
}

TEST(search_starts_from_another_shape_however_far)
{
    tp_plan huge = add_of(1 << 26, "tile_length=999");
    tp_tiling tiling;
    bool found;
    assert_ok(tp_store_peek_nearest(STORE, &huge, &tiling, &found, &err));
    assert_false(found);
    put(STORE, huge, 1, true);
    put(STORE, add_of(64, "tile_length=48"), 1, true);
    assert_ok(tp_store_peek_nearest(STORE, &huge, &tiling, &found, &err));
    assert_true(found);
    assert_int_equal(tiling.value[TP_TILE_LENGTH], 48);
}

TEST(index_finds_what_a_full_scan_finds)
{
    enum { STORED = 1000, ASKED = 200 };
    static tp_label keys[STORED + ASKED];
    double rows[STORED + ASKED], widths[STORED + ASKED];
    uint64_t random = 1;
    tp_shape_index index = {0};
    for (size_t i = 0; i < STORED + ASKED; i++) {
        rows[i] = floor(exp2(tp_random_between(&random, 4, 20)));
        widths[i] = floor(exp2(tp_random_between(&random, 4, 20)));
        TP_TEXT_SET(keys[i].text, "Op\nfloat32 ND %.0fx%.0f\t\n\nisa=%zu", rows[i], widths[i],
                    i % 2);
        assert_true(i >= STORED || tp_shape_index_add(&index, keys[i].text, i));
    }
    tp_shape_index_build(&index);
    for (size_t i = STORED; i < STORED + ASKED; i++) {
        double distances[STORED], least = INFINITY;
        for (size_t j = 0; j < STORED; j++) {
            double wider = log2(widths[i] / widths[j]);
            distances[j] = i % 2 == j % 2 ? hypot(wider, wider + log2(rows[i] / rows[j])) : 99;
            least = fmin(least, distances[j]);
        }
        tp_shape_neighbour nearest;
        assert_true(tp_shape_index_nearest(&index, keys[i].text, INFINITY, false, &nearest));
        assert_true(distances[nearest.record] < least + 1e-4);
    }
    tp_shape_index_free(&index);
}

static const tp_store_subject command = {
    .name = "./run \"{a}\" */ ?\?/", .kernel = "1f", .metric = "took ([0-9.]+)\\s"};
static const tp_store_setting awkward[] = {
    {"a", "-1"},  {"b", "9007199254740993"}, {"c", "say \"hi\", \\ \n\xC3\xA9"}, {"d", "007"},
    {"e", "0.5"}, {"f-g", "1.50"},           {"h", "-9223372036854775808"}};

static void put_command(double cost)
{
    tp_store_winner winner = {
        .settings = awkward, .setting_count = TP_COUNT(awkward), .cost = cost};
    assert_ok(tp_store_put_subject(STORE, &command, &winner, &err));
}

static void check_setting(void *context, const char *name, const char *text)
{
    int *count = context;
    assert_in_range(*count, 0, TP_COUNT(awkward) - 1);
    assert_string_equal(name, awkward[*count].name);
    assert_string_equal(text, awkward[(*count)++].text);
}

TEST(command_loads_back_exactly_and_is_never_served)
{
    put_command(NAN);
    assert_contains(tp_test_read(STORE, NULL), "\"verified\":null,\"cost\":null");
    put_command(3);
    assert_null(strstr(tp_test_read(STORE, NULL), "\"cost\":null"));
    int count = 0;
    bool found;
    assert_ok(tp_store_peek_subject(STORE, &command, check_setting, &count, &found, &err));
    assert_int_equal(count, TP_COUNT(awkward));
    tp_store_subject other = command;
    other.kernel = "2f";
    assert_ok(tp_store_peek_subject(STORE, &other, check_setting, &count, &found, &err));
    assert_false(found);
    other = (tp_store_subject){.name = "Add", .kernel = "builtin", .recorded = true};
    tp_store_winner winner = {.settings = &(tp_store_setting){"block_dim", "0"},
                              .setting_count = 1};
    assert_ok(tp_store_put_subject(STORE, &other, &winner, &err));
    assert_int_equal(choice_for(add_of(64, "")).fit, TP_STORE_NOTHING);
}

TEST(header_compiles_and_holds_the_values)
{
    FILE *out = fopen("winners.h", "w");
    require(out, "cannot write the header");
    tp_test_write(STORE, "");
    assert_refused(tp_store_write_header(STORE, out, &err), "no entries");
    put_command(3);
    put(STORE, add_of(64, "tile_length=48 staging=copy"), 1, true);
    assert_ok(tp_store_write_header(STORE, out, &err));
    assert_int_equal(fclose(out), 0);
    tp_test_write("use.c",
                  "#include \"winners.h\"\n#include <stdio.h>\nchar tile[TILEPROF_1_TILE_LENGTH];\n"
                  "int main(void) { const tileprof_winner *w = tileprof_winners;\n"
                  "printf(\"%s|%s|%lld|%g|%s|%s|%d\", w->op, TILEPROF_0_C, w->config[1].whole,\n"
                  "TILEPROF_0_E, w[1].inputs, TILEPROF_1_STAGING, (int)sizeof tile); }\n");
    assert_string_equal(
        tp_test_expect(0, "${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Werror use.c && ./a.out")
            .out,
        "./run \"{a}\" */ ?\?/|say \"hi\", \\ \n\xC3\xA9|9007199254740993|0.5|"
        "float32 ND 64, float32 ND 64|copy|48");
}

#define MERGE(merger, ...)                                                                         \
    tp_store_merge(STORE, (const char *[]){__VA_ARGS__},                                           \
                   TP_COUNT(((const char *[]){__VA_ARGS__})), merger, &err)

TEST(merge_keeps_the_best_of_each_key_and_every_note)
{
    put(STORE, add_of(64, "tile_length=1"), 5, true);
    put("a.json", add_of(64, "tile_length=2"), 4, true);
    put("b.json", add_of(64, "tile_length=3"), 1, false);
    put("b.json", add_of(9999, "tile_length=4"), 1, true);
    tp_test_expect(0, "sed -i 's/\"config\"/\"note\": 9007199254740993, &/; "
                      "s/\"entries\"/\"owner\": \"me\", &/; s/\"target\": \"cpu\",//; "
                      "s/\"op\"/\"target\": \"cpu\", &/' b.json");
    tp_store_merger merger;
    assert_ok(MERGE(&merger, "a.json", "b.json"));
    assert_int_equal(merger.entries, 2);
    assert_int_equal(merger.duplicates, 2);
    assert_string_equal(merger.missing, "");
    assert_int_equal(choice_for(add_of(64, "")).tiling.value[TP_TILE_LENGTH], 2);
    assert_int_equal(choice_for(add_of(9999, "")).tiling.value[TP_TILE_LENGTH], 4);
    assert_string_equal(tp_test_expect(0, "grep -c '9007199254740993\\|owner' " STORE).out, "3\n");

    const char *merged = tp_test_read(STORE, NULL);
    assert_ok(MERGE(&merger, "b.json", STORE, "a.json"));
    tp_test_write("cut.json", "{\"format\": ");
    assert_refused(MERGE(&merger, "a.json", "cut.json"), "cut.json");
    assert_refused(MERGE(&merger, "gone.json"), "gone.json");
    assert_string_equal(tp_test_read(STORE, NULL), merged);
}

TEST(merge_names_missing_shards_until_they_come)
{
    tp_store_merger merger;
    assert_ok(tp_store_put_shard("a.json", "job", 1, 7, &err));
    assert_ok(tp_store_put_shard("b.json", "job", 4, 7, &err));
    assert_ok(tp_store_put_shard("b.json", "job", 3, 7, &err));
    put("b.json", add_of(64, ""), 1, true);
    assert_ok(MERGE(&merger, "b.json", "a.json", "a.json"));
    assert_string_equal(merger.missing, "shards 2, 5-7 of 7");
    assert_int_equal(merger.missing_shards, 4);
    assert_ok(tp_store_put_shard("other.json", "other", 2, 2, &err));
    assert_ok(MERGE(&merger, "other.json"));
    assert_string_equal(merger.missing, "shard 1 of 2 (job other)");
    for (int number = 2; number <= 7; number++)
        assert_ok(tp_store_put_shard("c.json", "job", number, 7, &err));
    assert_ok(MERGE(&merger, "c.json"));
    assert_int_equal(merger.missing_shards, 0);
    assert_refused(tp_store_put_shard("c.json", "job", 0, 7, &err), "count from 1");
    tp_test_expect(0, "sed -i 's/\"of\":7/\"of\":3/' c.json");
    assert_refused(MERGE(&merger, "c.json"), "\"shards\" is not a list of labels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(untuned_shape_borrows_from_the_nearest_of_its_kind),
        FOLDER_TEST(loan_never_leaves_cores_idle),
        FOLDER_TEST(search_starts_from_another_shape_however_far),
        cmocka_unit_test(index_finds_what_a_full_scan_finds),
        FOLDER_TEST(command_loads_back_exactly_and_is_never_served),
        FOLDER_TEST(header_compiles_and_holds_the_values),
        FOLDER_TEST(merge_keeps_the_best_of_each_key_and_every_note),
        FOLDER_TEST(merge_names_missing_shards_until_they_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
