/* What the tests of `tune` as a command share. */
#ifndef TESTS_CLI_TUNE_TEST_H
#define TESTS_CLI_TUNE_TEST_H

#include <sys/stat.h>

#include "tests/cli/json_test.h"

#define BY_PRINTED_COST " --metric 'cost ([^ ]+)' --strategy grid --json"

/* For a line of sh: `await TEST` waits up to a minute for a condition, and `gone PID` is one. */
#define WITH_AWAIT                                                                                 \
    "await() { n=0; until eval \"$1\"; do [ $((n += 1)) -lt 3000 ] || exit 9; sleep 0.02; done; "  \
    "}; gone() { ! grep -qs '^State:.[^Z]' /proc/$1/status; }; "

static inline void write_script(const char *path, const char *body)
{
    char text[2048];
    TP_TEXT_SET(text, "#!/bin/sh\n%s\n", body);
    tp_test_write(path, text);
    assert_int_equal(chmod(path, 0755), 0);
}

/* "ok crashed ok", for the first run of the last document. */
static inline void assert_statuses(const char *expected)
{
    tp_label list = {""};
    const cJSON *trial;
    cJSON_ArrayForEach (trial, json_at("runs.0.trials"))
        tp_text_append(list.text, sizeof list.text, "%s%s", list.text[0] ? " " : "",
                       cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(trial, "status")));
    assert_string_equal(list.text, expected);
}

static inline void assert_no_journal(void)
{
    assert_string_equal(tp_test_expect(0, "find . -name '*.journal'").out, "");
}

#endif
