#include "kernels/forms/shapes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "tileprof/plan.h"

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Moves past a size and the spaces after it. */
static bool take_size(const char **cursor, int64_t *size)
{
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *end;
    errno = 0;
    *size = strtoll(*cursor, &end, 10);
    *cursor = skip_spaces(end);
    return errno == 0;
}

/* Makes the size at `cursor` the dimension's current one. */
static bool step_to(tp_sweep *sweep, int dim, const char *cursor)
{
    if (!take_size(&cursor, &sweep->sizes[dim]) || (*cursor != ',' && *cursor != '\0'))
        return false;
    sweep->next[dim] = *cursor ? skip_spaces(cursor + 1) : NULL;
    return true;
}

tp_status tp_sweep_init(tp_sweep *sweep, tp_texts texts, tp_error *err)
{
    *sweep = (tp_sweep){.combinations = 1};
    TP_TRY(tp_assignments_parse("--dim", texts, &sweep->dims, err));
    for (int dim = 0; dim < sweep->dims.count; dim++) {
        const char *name = sweep->dims.names[dim], *list = sweep->dims.values[dim];
        if (!isalpha((unsigned char)name[0]))
            return tp_fail(err, TP_ERR_INPUT, "--dim name '%.80s' must start with a letter", name);
        int64_t count = 0;
        const char *cursor = list;
        do {
            if (!step_to(sweep, dim, cursor))
                return tp_fail(err, TP_ERR_INPUT,
                               "--dim %.80s has '%.*s', which is no size: list whole numbers, "
                               "such as 1,8,64",
                               name, (int)tp_min(80, (int64_t)strcspn(cursor, ",")), cursor);
            count++;
        } while ((cursor = sweep->next[dim]));
        step_to(sweep, dim, list);
        sweep->combinations = tp_min(sweep->combinations * count, TP_MAX_CASES + 1);
    }
    return TP_OK;
}

void tp_sweep_free(tp_sweep *sweep)
{
    tp_assignments_free(&sweep->dims);
}

void tp_sweep_advance(tp_sweep *sweep)
{
    for (int dim = sweep->dims.count - 1; dim >= 0; dim--) {
        bool wraps = !sweep->next[dim];
        step_to(sweep, dim, wraps ? sweep->dims.values[dim] : sweep->next[dim]);
        if (!wraps)
            return;
    }
}

typedef struct {
    const char *text, *cursor, *end; /* `end` is before any closing bracket. */
    const char *separators;
} shape_reader;

static bool ends_dimension(const shape_reader *reader, const char *at)
{
    return at >= reader->end || strchr(reader->separators, *at);
}

/* A name may hold an x, as `ctx` does, so the longest declared one that fits is meant. */
static bool take_name(shape_reader *reader, tp_sweep *sweep, int64_t *size)
{
    int best = -1;
    size_t best_length = 0;
    for (int dim = 0; dim < sweep->dims.count; dim++) {
        size_t length = strlen(sweep->dims.names[dim]);
        if (length > best_length &&
            strncasecmp(reader->cursor, sweep->dims.names[dim], length) == 0 &&
            ends_dimension(reader, skip_spaces(reader->cursor + length))) {
            best = dim;
            best_length = length;
        }
    }
    if (best < 0)
        return false;
    reader->cursor = skip_spaces(reader->cursor + best_length);
    sweep->used[best] = true;
    *size = sweep->sizes[best];
    return true;
}

static tp_status refuse_shape(const shape_reader *reader, const tp_sweep *sweep, tp_error *err)
{
    const char *at = reader->cursor;
    if (*at == '-' || *at == '?')
        return tp_fail(err, TP_ERR_INPUT,
                       "--shape '%.80s' has a negative or unknown size: give the size, or name it "
                       "as in --shape Bx1024 --dim B=1,8",
                       reader->text);
    if (!isalpha((unsigned char)*at) || ends_dimension(reader, at))
        return tp_fail(err, TP_ERR_INPUT,
                       "--shape '%.80s' is not a shape: write it as 8x1024 or 8,1024",
                       reader->text);
    int length = 0;
    while (length < 64 && !ends_dimension(reader, at + length))
        length++;
    tp_label name;
    TP_TEXT_SET(name.text, "%.*s", length, at);
    if (sweep->dims.count > 0)
        tp_error_unknown(err, "dimension", name.text, sweep->dims.names, sweep->dims.count);
    else
        tp_error_set(err, "%s has no size: add --dim %s=1,8,64", name.text, name.text);
    tp_error_prefix(err, "--shape '%.80s'", reader->text);
    return TP_ERR_INPUT;
}

tp_status tp_shape_parse(const char *text, tp_sweep *sweep, tp_tensor *tensor, tp_error *err)
{
    shape_reader reader = {.text = text,
                           .cursor = skip_spaces(text),
                           .end = text + strlen(text),
                           .separators = strchr(text, ',') ? "," : "xX*"};
    while (reader.end > reader.cursor && isspace((unsigned char)reader.end[-1]))
        reader.end--;
    bool bracketed = (*reader.cursor == '[' && reader.end[-1] == ']') ||
                     (*reader.cursor == '(' && reader.end[-1] == ')');
    if (bracketed) {
        reader.cursor = skip_spaces(reader.cursor + 1);
        reader.end--;
    }
    tensor->rank = 0;
    if (strcasecmp(text, "scalar") == 0)
        return TP_OK;
    /* Python's "()" and "(8,)" end where a size could follow. */
    while (!bracketed || reader.cursor < reader.end) {
        int64_t size;
        if (!take_name(&reader, sweep, &size)) {
            const char *after = reader.cursor;
            if (!take_size(&after, &size) || !ends_dimension(&reader, after))
                return refuse_shape(&reader, sweep, err);
            reader.cursor = after;
        }
        if (tensor->rank == TP_MAX_RANK)
            return tp_fail(err, TP_ERR_LIMIT,
                           "--shape '%.80s' is past the limit of rank %d: merge dimensions", text,
                           TP_MAX_RANK);
        tensor->shape[tensor->rank++] = size;
        if (reader.cursor >= reader.end)
            break;
        reader.cursor = skip_spaces(reader.cursor + 1);
    }
    return TP_OK;
}
