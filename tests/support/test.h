/* cmocka with the headers it needs first, and assertions on statuses and messages. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tileprof/status.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* cmocka leaves by longjmp without saying so; the abort tells the analyser that control ends. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_contains(text, part) require(strstr(text, part), "\"%s\" is not in:\n%s", part, text)

/* The two below expect the call to be given `&err`. */
static tp_error err __attribute__((unused));

#define assert_ok(call) require((call) == TP_OK, "%s", err.message)

#define assert_refused(call, message_part)                                                         \
    do {                                                                                           \
        require((call) != TP_OK, "%s succeeded", #call);                                           \
        assert_contains(err.message, message_part);                                                \
    } while (0)

#endif
