/* The JSON document as a whole: printing it, and telling it from other files. */
#include "reports/json.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/text.h"
#include "reports/json_application.h"
#include "reports/json_keys.h"
#include "reports/report.h"

#define LARGEST_DOCUMENT_BYTES (INT64_C(1) << 30)

static const char what_to_open[] = "name a folder that `tileprof profile` or `tileprof tune` saved";

/* Prints the members of the scope's object with `indent` before each line, and deletes it. */
static void put_members(FILE *out, const tp_json_scope *scope, const char *indent)
{
    char *text = scope->pass->status == TP_OK ? cJSON_Print(scope->object) : NULL;
    cJSON_Delete(scope->object);
    if (!text) {
        scope->pass->status = TP_ERR_MEMORY;
        return;
    }
    /* The first and the last line are the braces. */
    for (const char *line = strchr(text, '\n') + 1, *end; (end = strchr(line, '\n'));
         line = end + 1)
        fprintf(out, "\n%s%.*s", indent, (int)(end - line), line);
    cJSON_free(text);
}

/* A run at a time, since the tree of a large capture would take gigabytes. */
static tp_status write_json(FILE *out, const tp_report *report, tp_error *err)
{
    tp_json_pass pass = {.err = err};
    tp_profile profile = *report->profile;
    tp_json_scope part = tp_json_root(&pass, cJSON_CreateObject());
    tp_json_int(&part, "schema", &(int){TP_PROFILE_SCHEMA});
    tp_json_map_host(&part, &profile.host);
    fputs("{", out);
    put_members(out, &part, "");
    fputs(",\n\t\"runs\":\t[", out);
    for (int64_t i = 0; i < profile.run_count && pass.status == TP_OK && !ferror(out); i++) {
        tp_run run = profile.runs[i];
        part = tp_json_root(&pass, cJSON_CreateObject());
        tp_json_map_listed_run(&part, &profile, &run);
        fputs(i ? ", {" : "{", out);
        put_members(out, &part, "\t\t");
        fputs("\n\t\t}", out);
    }
    fputs(profile.application ? "]," : "]", out);
    if (profile.application) {
        part = tp_json_root(&pass, cJSON_CreateObject());
        tp_json_map_application(&part, &profile);
        put_members(out, &part, "");
    }
    if (pass.status != TP_OK)
        return tp_fail(err, TP_ERR_MEMORY, "out of memory writing JSON: use fewer cases at once");
    fputs("\n}\n", out);
    return TP_OK;
}

const tp_format tp_json_format = {.name = "json", .ending = ".json", .write = write_json};

static tp_status parse(const char *text, size_t length, cJSON **document, tp_error *err)
{
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        return tp_fail(err, TP_ERR_INPUT, "it is UTF-16: save it as UTF-8");
    if (length == 0 || strlen(text) != length)
        return tp_fail(err, TP_ERR_INPUT, "it is %s: %s", length ? "not UTF-8 text" : "empty",
                       what_to_open);
    const char *end = text;
    *document = cJSON_ParseWithOpts(text, &end, true);
    if (*document)
        return TP_OK;
    long line = 1;
    for (const char *c = text; c < end; c++)
        line += *c == '\n';
    return tp_fail(err, TP_ERR_INPUT, "it is not valid JSON at line %ld: repair it, or %s", line,
                   what_to_open);
}

static tp_status check_kind(const cJSON *document, tp_error *err)
{
    const cJSON *schema = cJSON_GetObjectItemCaseSensitive(document, "schema");
    if (cJSON_GetObjectItemCaseSensitive(document, "entries") && !schema)
        return tp_fail(err, TP_ERR_INPUT,
                       "it is a tuning store, which keeps only the winners: for the trials, name "
                       "the folder that `tileprof tune` saved, by default under tileprof-out");
    if (cJSON_GetObjectItemCaseSensitive(document, "traceEvents"))
        return tp_fail(err, TP_ERR_INPUT, "it is a Chrome trace: open it in Perfetto, or %s",
                       what_to_open);
    double version = cJSON_GetNumberValue(schema);
    if (version > TP_PROFILE_SCHEMA)
        return tp_fail(err, TP_ERR_INPUT,
                       "it has schema %g, and tileprof " TP_VERSION
                       " reads schema %d: use a newer tileprof",
                       version, TP_PROFILE_SCHEMA);
    if (version != TP_PROFILE_SCHEMA ||
        !cJSON_IsArray(cJSON_GetObjectItemCaseSensitive(document, "runs")))
        return tp_fail(err, TP_ERR_INPUT,
                       "it is not a profile, which has \"schema\": %d and a list of \"runs\": %s",
                       TP_PROFILE_SCHEMA, what_to_open);
    return TP_OK;
}

static tp_status read_document(cJSON *document, tp_profile *profile, tp_error *err)
{
    TP_TRY(check_kind(document, err));
    tp_json_pass pass = {.reading = true, .err = err};
    tp_json_scope root = tp_json_root(&pass, document);
    tp_json_map_profile(&root, profile);
    if (pass.status == TP_ERR_INPUT && err)
        tp_text_append(err->message, sizeof err->message, "; repair it, or profile again");
    return pass.status;
}

tp_status tp_json_load(const char *path, tp_profile *profile, tp_error *err)
{
    char *text;
    size_t length;
    cJSON *document = NULL;
    *profile = (tp_profile){0};
    TP_TRY(tp_file_read(path, LARGEST_DOCUMENT_BYTES, &text, &length, err));
    tp_status status = parse(text, length, &document, err);
    free(text);
    if (status == TP_OK)
        status = read_document(document, profile, err);
    cJSON_Delete(document);
    if (status != TP_OK) {
        tp_profile_free(profile);
        tp_error_prefix(err, "cannot open '%.200s'", path);
    }
    return status;
}
