#include <math.h>

#include "tests/search/spaces.h"
#include "tests/support/cases.h"
#include "tuner/spaces/tilings.h"

TEST(lists_and_ranges_give_their_values_as_spelt)
{
    static const char *const cases[][2] = {
        {"a=4,1,2,1,4.0", "4|1|2"},
        {" a = [ 1 , 2 ] ", "1|2"},
        {"a=1:4", "1|2|3|4"},
        {"a=-8:9:8", "-8|0|8"},
        {"a=64:600:*2", "64|128|256|512"},
        {"a=0,1:9:x3,20:21", "0|1|3|9|20|21"},
        {"a=-0.3:0.1:0.1", "-0.3|-0.2|-0.1|0|0.1"},
        {"a=0.001:0.1:x10", "0.001|0.01|0.1"},
        {"a=1,9223372036854775806:9223372036854775807",
         "1|9223372036854775806|9223372036854775807"},
        {"a=-1,9007199254740993,9007199254740992", "-1|9007199254740993|9007199254740992"},
        {"a=007,1.50,0x10,-O2,x:y,k=v", "007|1.50|0x10|-O2|x:y|k=v"},
        {"a='say \"hi\", it\\'s',it's,'1:2','','1.1','1.10'",
         "say \"hi\", it's|it's|1:2||1.1|1.10"},
    };
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_space *space = SPACE(NULL, "A=replaced", cases[i][0]);
        assert_int_equal(tp_space_axis_count(space), 1);
        assert_string_equal(values_of(space, 0).text, cases[i][1]);
        uint32_t back;
        for (uint32_t place = 0; place < tp_space_axis_length(space, 0); place++) {
            assert_true(tp_space_place(space, 0, tp_space_text(space, 0, place).text, &back));
            assert_int_equal(back, place);
        }
        assert_false(tp_space_place(space, 0, "5", &back));
        tp_space_free(space);
    }
}

TEST(bad_axis_is_refused_with_its_remedy)
{
    static const char *const cases[][2] = {
        {"tile", "NAME=VALUES"},
        {"=1", "cannot name"},
        {"my tile=1", "letters, digits"},
        {"a=", "a value is missing"},
        {"a=1,,2", "a value is missing"},
        {"a=8:1", "is empty"},
        {"a=1:8:0", "a step above 0"},
        {"a=0:8:x2", "first value above 0"},
        {"a=1:", "FIRST:LAST"},
        {"a=1..8", "FIRST:LAST"},
        {"a='x", "never closed"},
        {"a='x'y", "put a comma"},
        {"a=-9223372036854775808:9223372036854775807", "limit"},
    };
    tp_space *space = UNSURVEYED(NULL, "kept=1");
    for (int i = 0; i < TP_COUNT(cases); i++)
        assert_refused(tp_space_parse_axis(space, cases[i][0], &err), cases[i][1]);
    assert_int_equal(tp_space_axis_count(space), 1);
    tp_space_free(space);
}

static bool avoids_copies(void *context, const tp_space *space, const tp_point *point,
                          tp_label *why)
{
    (void)context;
    TP_TEXT_SET(why->text, "no room");
    return tp_space_value(space, 2, point->place[2]).text[0] != 'c';
}

static int64_t rejected_for(const tp_space *space, const char *reason)
{
    tp_census census = tp_space_census(space);
    for (int i = 0; i < census.reason_count; i++)
        if (strcmp(census.reasons[i].reason.text, reason) == 0)
            return census.reasons[i].count;
    return 0;
}

TEST(every_rejected_candidate_is_counted_with_its_reason)
{
    tp_space *space =
        UNSURVEYED("tile*buffers<=room", "tile=0,64,128,256", "buffers=1,2,4", "mode=copy,a,b");
    assert_ok(tp_space_define(space, "room", 256, &err));
    assert_ok(tp_space_constrain(space, "room%tile==0", &err));
    assert_ok(tp_space_constrain(space, "mode!=b", &err));
    tp_space_set_check(space, avoids_copies, NULL);
    tp_census census = tp_space_census(surveyed(space));
    assert_false(census.sampled);
    assert_int_equal(census.examined, 36);
    assert_int_equal(census.legal, 6);
    assert_int_equal(rejected_for(space, "room%tile==0 (column 5: division by zero)"), 9);
    assert_int_equal(rejected_for(space, "tile*buffers<=room"), 9);
    assert_int_equal(rejected_for(space, "mode!=b"), 6);
    assert_int_equal(rejected_for(space, "no room"), 6);
    tp_label why;
    assert_false(tp_space_allows(space, &(tp_point){{3, 1, 1}}, &why));
    assert_string_equal(why.text, "tile*buffers<=room");
    assert_false(tp_space_allows(space, &(tp_point){{4, 0, 1}}, NULL));
    tp_space_free(space);
}

static void assert_survey_refused(tp_space *space, const char *message_part)
{
    assert_refused(tp_space_survey(space, 1, &err), message_part);
    tp_space_free(space);
}

#define TRILLION "a=1:1000", "b=1:1000", "c=1:1000", "d=1:1000"

TEST(senseless_or_impossible_constraint_is_refused)
{
    assert_survey_refused(UNSURVEYED("8%tiel==0", "tile=1,2"), "'tiel': did you mean 'tile'");
    assert_survey_refused(UNSURVEYED("mode>1", "mode=a,b"), "'mode>1': column 5: text");
    assert_survey_refused(UNSURVEYED("a>2", "a=1,2"), "2 by 'a>2'");
    assert_survey_refused(UNSURVEYED("1>2", "a=1,2"), "2 by '1>2'");
    assert_survey_refused(UNSURVEYED("a<0", TRILLION), "1000000000000 by 'a<0'");
    assert_survey_refused(UNSURVEYED("a+b+c+d<0", TRILLION), "in a sample of the 1e+12");
}

TEST(huge_space_is_sampled_even_under_tight_constraints)
{
    static const char *const constraints[] = {"a*b*c*d <= 64", "a==b and b==c and c==d",
                                              "a*b == 720 and c+d == 1500", "a+b+c+d == 2000"};
    for (int i = 0; i < TP_COUNT(constraints); i++) {
        tp_space *space = SPACE(constraints[i], TRILLION);
        int64_t count, least = INT64_MAX, most = 0;
        const tp_point *points = tp_space_points(space, &count);
        require(count >= 100, "%s leaves %d points", constraints[i], (int)count);
        for (int64_t p = 0; p < count; p++) {
            assert_true(tp_space_allows(space, &points[p], NULL));
            least = tp_min(least, whole_at(space, &points[p], 0));
            most = tp_max(most, whole_at(space, &points[p], 0));
        }
        require(most >= 10 * least, "%s is sampled in one corner", constraints[i]);
        tp_space_free(space);
    }
}

TEST(sample_tells_what_share_is_legal)
{
    tp_space *space = SPACE("a%4==0", "a=1:4000000000", "b=1:4000000000", "c=1:4000000000");
    tp_census census = tp_space_census(space);
    assert_true(census.sampled && census.combinations > 6e28);
    assert_true(fabs((double)census.legal / (double)census.examined - 0.25) < 0.01);
    tp_space_free(space);
}

static tp_plan heuristic_for(const char *settings)
{
    tp_case c = CASE("Add", settings, SHAPE(TP_FLOAT32, 1024));
    c.config.threads = 1;
    tp_plan plan;
    assert_ok(tp_plan_init(&plan, &c, &err));
    return plan;
}

TEST(operator_supplies_the_axes_that_the_user_does_not)
{
    tp_plan plan = heuristic_for("buffer_num=3");
    tp_tiling stored = plan.tiling;
    stored.value[TP_TILE_LENGTH] = 300;
    stored.value[TP_BUFFER_NUM] = 2;
    tp_space *space = UNSURVEYED("tile_length < numel and block_dim > threads and staging==copy",
                                 "Staging=COPY,direct", "block_dim=1:2");
    assert_ok(tp_space_add_tilings(space, &plan, &stored, 1, &err));
    int64_t count;
    const tp_point *points = tp_space_points(surveyed(space), &count);
    assert_int_equal(count, 3);
    tp_tiling middle = tp_space_tiling(space, &points[1]);
    assert_string_equal(tp_tiling_label(&middle).text,
                        "tile_length=300,block_dim=2,buffer_num=3,staging=copy");
    middle.value[TP_TILE_LENGTH] = 400;
    middle.value[TP_BLOCK_DIM] = 64;
    tp_point near = tp_space_point_near(space, &middle);
    assert_true(tp_point_equal(&near, &points[2]));
    tp_space_free(space);
}

TEST(axis_that_the_operator_cannot_take_is_refused)
{
    static const char *const cases[][2] = {{"tile_lenght=1", "did you mean 'tile_length'"},
                                           {"tile_m=1", "unknown parameter"},
                                           {"block_dim=1:65536", "65536 is out of range"},
                                           {"block_dim=1,1.5", "not a whole number"},
                                           {"staging=0:1", "unknown staging"},
                                           {"buffer_num=1,2", "both fixed"}};
    tp_plan plan = heuristic_for("buffer_num=3");
    for (int i = 0; i < TP_COUNT(cases); i++) {
        tp_space *space = UNSURVEYED(NULL, cases[i][0]);
        assert_refused(tp_space_add_tilings(space, &plan, NULL, 0, &err), cases[i][1]);
        tp_space_free(space);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_ranges_give_their_values_as_spelt),
        cmocka_unit_test(bad_axis_is_refused_with_its_remedy),
        cmocka_unit_test(every_rejected_candidate_is_counted_with_its_reason),
        cmocka_unit_test(senseless_or_impossible_constraint_is_refused),
        cmocka_unit_test(huge_space_is_sampled_even_under_tight_constraints),
        cmocka_unit_test(sample_tells_what_share_is_legal),
        cmocka_unit_test(operator_supplies_the_axes_that_the_user_does_not),
        cmocka_unit_test(axis_that_the_operator_cannot_take_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
