/* Reads what a command printed with --json. */
#ifndef TESTS_CLI_JSON_TEST_H
#define TESTS_CLI_JSON_TEST_H

#include <cJSON.h>

#include "core/text.h"
#include "tests/support/program.h"

static cJSON *document;

/* Runs a line whose whole stdout must be one JSON document, and keeps that for the calls below. */
static inline tp_test_result run_json(int status, const char *line)
{
    tp_test_result result = tp_test_expect(status, line);
    cJSON_Delete(document);
    document = cJSON_ParseWithOpts(result.out, NULL, true);
    require(document, "`%s` did not print JSON:\n%s", line, result.out);
    return result;
}

/* "runs.0.config.staging" */
static inline const cJSON *json_at(const char *path)
{
    char copy[128], *rest;
    TP_TEXT_SET(copy, "%s", path);
    const cJSON *node = document;
    for (char *step = strtok_r(copy, ".", &rest); step; step = strtok_r(NULL, ".", &rest)) {
        int64_t index;
        node = tp_text_to_int(step, &index) ? cJSON_GetArrayItem(node, (int)index)
                                            : cJSON_GetObjectItemCaseSensitive(node, step);
        require(node, "the document has no %s", path);
    }
    return node;
}

static inline const char *json_text(const char *path)
{
    require(cJSON_IsString(json_at(path)), "%s is not a string", path);
    return json_at(path)->valuestring;
}

static inline double json_number(const char *path)
{
    require(cJSON_IsNumber(json_at(path)), "%s is not a number", path);
    return json_at(path)->valuedouble;
}

#endif
