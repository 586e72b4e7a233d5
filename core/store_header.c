/* A store's winners as a header. Users' text goes only into string literals, never into comments.
 */
#include "core/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/store_file.h"
#include "core/text.h"

static const char opening[] =
    "/* Tuned configurations, written by tileprof " TP_VERSION ". */\n"
    "#ifndef TILEPROF_WINNERS_H\n"
    "#define TILEPROF_WINNERS_H\n\n"
    "typedef struct {\n"
    "    const char *name, *text; /* A null name ends the list. */\n"
    "    long long whole;         /* The value, if it is a whole number; else 0. */\n"
    "} tileprof_setting;\n\n"
    "/* What does not apply to an entry is empty, or 0. */\n"
    "typedef struct {\n"
    "    const char *op, *inputs, *outputs, *attrs, *kernel, *target, *isa, *machine;\n"
    "    int threads;\n"
    "    const tileprof_setting *config;\n"
    "} tileprof_winner;\n";

static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* Question marks are escaped because of trigraphs. */
static void print_escaped(FILE *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, *at < ' ' || *at > '~' ? "\\%03o" : strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
}

/* "a, b" for a list, and "name=a, name=b" for an object. */
static void print_flat(FILE *out, const cJSON *json)
{
    tp_label number;
    const char *text;
    if (tp_store_value_text(json, &number, &text))
        print_escaped(out, text);
    else if (cJSON_IsBool(json))
        fputs(cJSON_IsTrue(json) ? "true" : "false", out);
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        if (item->string) {
            print_escaped(out, item->string);
            fputc('=', out);
        }
        print_flat(out, item);
        fputs(item->next ? ", " : "", out);
    }
}

static void print_literal(FILE *out, const cJSON *json)
{
    fputc('"', out);
    print_flat(out, json);
    fputc('"', out);
}

/* False, with nothing printed, unless the value is a whole number. */
static bool print_whole(FILE *out, const cJSON *value)
{
    tp_label number;
    const char *text;
    int64_t whole;
    if (!tp_store_value_text(value, &number, &text) || !tp_text_to_int(text, &whole))
        return false;
    if (whole == INT64_MIN) /* Its digits alone are out of range. */
        fprintf(out, "(%" PRId64 " - 1)", whole + 1);
    else
        fprintf(out, whole < 0 ? "(%" PRId64 ")" : "%" PRId64, whole);
    return true;
}

static void print_macro(FILE *out, size_t index, const cJSON *config, const cJSON *value)
{
    static const char lower[] = "abcdefghijklmnopqrstuvwxyz";
    static const char parts[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const char *name = value->string;
    /* cJSON_GetObjectItem ignores case, as the macro's name does. */
    if (name[strspn(name, parts)] || cJSON_GetObjectItem(config, name) != value)
        return;
    fprintf(out, "#define TILEPROF_%zu_", index);
    for (; *name; name++)
        fputc(strchr(lower, *name) ? *name - 'a' + 'A' : *name, out);
    fputc(' ', out);
    tp_label number;
    const char *text;
    double real;
    if (!print_whole(out, value)) {
        if (tp_store_value_text(value, &number, &text) && strpbrk(text, ".eE") &&
            !text[strspn(text, "+-0123456789.eE")] && tp_text_to_real(text, &real))
            fprintf(out, "(%s)", text);
        else
            print_literal(out, value);
    }
    fputc('\n', out);
}

static void print_config(FILE *out, size_t index, const cJSON *entry)
{
    const cJSON *config = member(entry, "config"), *value;
    fputc('\n', out);
    cJSON_ArrayForEach (value, config)
        print_macro(out, index, config, value);
    fprintf(out, "static const tileprof_setting tileprof_config_%zu[] = {\n", index);
    cJSON_ArrayForEach (value, config) {
        fputs("    {\"", out);
        print_escaped(out, value->string);
        fputs("\", ", out);
        print_literal(out, value);
        fputs(", ", out);
        fputs(print_whole(out, value) ? "},\n" : "0},\n", out);
    }
    fputs("    {0, 0, 0}};\n", out);
}

static void print_winner(FILE *out, size_t index, const cJSON *entry)
{
    static const char *const texts[] = {"op",     "inputs", "outputs", "attrs",
                                        "kernel", "target", "isa",     "machine"};
    const cJSON *key = member(entry, "key"), *threads = member(key, "threads");
    fputs("    {", out);
    for (int i = 0; i < TP_COUNT(texts); i++) {
        print_literal(out, member(key, texts[i]));
        fputs(i % 4 == 3 ? ",\n     " : ", ", out);
    }
    fprintf(out, "%d, tileprof_config_%zu},\n", cJSON_IsNumber(threads) ? threads->valueint : 0,
            index);
}

static tp_status print_each(FILE *out, const tp_store_file *file,
                            void (*print)(FILE *out, size_t index, const cJSON *entry),
                            tp_error *err)
{
    for (size_t i = 0; i < file->entry_count; i++) {
        cJSON *entry =
            cJSON_ParseWithLength(file->entries[i].text.start, file->entries[i].text.length);
        if (!entry)
            return tp_fail(err, TP_ERR_MEMORY, "out of memory writing the header");
        print(out, i, entry);
        cJSON_Delete(entry);
    }
    return TP_OK;
}

static tp_status print_header(FILE *out, const tp_store_file *file, const char *path, tp_error *err)
{
    if (file->entry_count == 0)
        return tp_fail(err, TP_ERR_INPUT, "the store '%.300s' has no entries: tune something first",
                       path);
    fputs(opening, out);
    TP_TRY(print_each(out, file, print_config, err));
    fprintf(out,
            "\n#define TILEPROF_WINNER_COUNT %zu\n\n"
            "#ifdef __GNUC__\n__attribute__((unused))\n#endif\n"
            "static const tileprof_winner tileprof_winners[TILEPROF_WINNER_COUNT] = {\n",
            file->entry_count);
    TP_TRY(print_each(out, file, print_winner, err));
    fputs("};\n\n#endif\n", out);
    return TP_OK;
}

tp_status tp_store_write_header(const char *path, FILE *out, tp_error *err)
{
    tp_store_file file;
    tp_status status = tp_store_file_read(&file, path, false, err);
    if (status == TP_OK)
        status = print_header(out, &file, path, err);
    tp_store_file_free(&file);
    return status;
}
