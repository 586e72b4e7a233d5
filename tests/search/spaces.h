/* Short ways to build spaces in tests. */
#ifndef TESTS_SEARCH_SPACES_H
#define TESTS_SEARCH_SPACES_H

#include "core/text.h"
#include "tests/support/test.h"
#include "tuner/spaces/space.h"

/* `where` may be NULL. */
#define UNSURVEYED(where, ...) space_of(where, (const char *[]){__VA_ARGS__, NULL})
#define SPACE(where, ...) surveyed(UNSURVEYED(where, __VA_ARGS__))

static inline tp_space *space_of(const char *where, const char *const *axes)
{
    tp_space *space;
    assert_ok(tp_space_create(&space, &err));
    for (; *axes; axes++)
        assert_ok(tp_space_parse_axis(space, *axes, &err));
    if (where)
        assert_ok(tp_space_constrain(space, where, &err));
    return space;
}

static inline tp_space *surveyed(tp_space *space)
{
    assert_ok(tp_space_survey(space, 1, &err));
    return space;
}

static inline int64_t whole_at(const tp_space *space, const tp_point *point, int axis)
{
    return tp_space_value(space, axis, point->place[axis]).whole;
}

/* "a|b|c" */
static inline tp_label values_of(const tp_space *space, int axis)
{
    tp_label all = {""};
    for (int64_t place = 0; place < tp_space_axis_length(space, axis); place++)
        tp_text_append(all.text, sizeof all.text, "%s%s", place ? "|" : "",
                       tp_space_text(space, axis, (uint32_t)place).text);
    return all;
}

#endif
