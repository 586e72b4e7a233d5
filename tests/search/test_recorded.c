#include <math.h>

#include "tests/search/spaces.h"
#include "tests/support/program.h"
#include "tuner/recorded.h"

static const char clean[] = "tile,mode,time_ms\n64,a,2.5\n8,a,1.25\n8,\"b, \"\"c\"\"\",\n";

static tp_recorded *read_text(const char *text)
{
    tp_recorded *recorded;
    tp_test_write("space.csv", text);
    assert_ok(tp_recorded_read("space.csv", &recorded, &err));
    return recorded;
}

TEST(rows_are_the_legal_points_and_an_empty_time_is_a_failure)
{
    tp_recorded *recorded = read_text(clean);
    tp_space *space = surveyed(tp_recorded_space(recorded));
    assert_string_equal(values_of(space, 0).text, "8|64");
    assert_string_equal(values_of(space, 1).text, "a|b, \"c\"");
    tp_census census = tp_space_census(space);
    assert_int_equal(census.legal, 3);
    assert_int_equal(census.reasons[0].count, 1);
    assert_false(tp_space_allows(space, &(tp_point){{1, 1}}, NULL));
    assert_true(tp_recorded_duration_us(recorded, &(tp_point){{1, 0}}) == 2500);
    assert_true(isnan(tp_recorded_duration_us(recorded, &(tp_point){{0, 1}})));
    assert_true(tp_recorded_best_us(recorded) == 1250);
    tp_recorded_free(recorded);
}

TEST(axes_can_be_narrowed_but_not_added)
{
    tp_recorded *recorded = read_text(clean);
    tp_space *space = tp_recorded_space(recorded);
    assert_refused(tp_space_parse_axis(space, "tiel=8", &err), "did you mean 'tile'");
    assert_ok(tp_space_parse_axis(space, "tile=32:64:32", &err));
    assert_int_equal(tp_space_census(surveyed(space)).legal, 1);
    assert_true(tp_recorded_best_us(recorded) == 2500);
    tp_recorded_free(recorded);
}

static uint64_t identity_of(const char *text)
{
    tp_recorded *recorded = read_text(text);
    uint64_t identity = tp_recorded_identity(recorded);
    tp_recorded_free(recorded);
    return identity;
}

TEST(file_as_people_save_it_is_the_same_space)
{
    static const char *const saved[] = {
        "\xEF\xBB\xBFtile,mode,time_ms\r\n64,a,2.5\r\n\r\n8,a,1.25\r\n8,\"b, \"\"c\"\"\",NaN",
        "Runs of May\n\ntile;mode;Time (ms);\n64;a;2,5;\n;;;\n8; a ;1,25;\n8;\"b, \"\"c\"\"\";;\n",
        "\tduration_us\tmode\ttile\r0\t\t\"b, \"\"c\"\"\"\t8\r1\t1250\ta\t8\r2\t2.5e3\ta\t64\r",
        ("tile,mode,time_ms\n64,a,2.5\n# more\ntile,mode,time_ms\n64,a,2.5\n8,a,1.25\n"
         "8,\"b, \"\"c\"\"\",0\n"),
    };
    for (int i = 0; i < TP_COUNT(saved); i++)
        require(identity_of(saved[i]) == identity_of(clean), "%s", saved[i]);
    assert_true(identity_of("a,time_s\n1,2\n2,3\n") != identity_of("a,time_s\n1,3\n2,2\n"));
}

TEST(doubtful_file_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"", "no header with a time column"},
        {"a,b\n1,2\n", "time_ms"},
        {"a,time_ms\n", "no rows"},
        {"a,time\n1,2\n", "line 1: the column 'time' has no unit"},
        {"a,A,time_ms\n1,1,2\n", "mean the same"},
        {"a,time_us,time_ms\n1,1,2\n", "mean the same"},
        {"a,time_ms\n1,2\n\n2,fast\n", "line 4: the time 'fast'"},
        {"a,time_ms\n1,2,5\n", "line 2: it has 3 cells"},
        {"a;time_ms\n1;1,024\n", "decimals or thousands"},
        {"a,b,time_ms\n1,,2\n", "line 2: b has no value"},
        {"a,time_ms\n1,2\n1,3\n", "line 3: a=1 has another time"},
        {"a,time_ms\n\"1,2\n2,3\n", "never closed"},
    };
    tp_recorded *recorded;
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_test_write("space.csv", cases[i][0]);
        assert_refused(tp_recorded_read("space.csv", &recorded, &err), cases[i][1]);
        assert_contains(err.message, "space.csv");
    }
    tp_test_write_bytes("space.csv", "\xFF\xFEt\0", 4);
    assert_refused(tp_recorded_read("space.csv", &recorded, &err), "UTF-16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(rows_are_the_legal_points_and_an_empty_time_is_a_failure),
        FOLDER_TEST(axes_can_be_narrowed_but_not_added),
        FOLDER_TEST(file_as_people_save_it_is_the_same_space),
        FOLDER_TEST(doubtful_file_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
