/* Built from libyaml's events rather than its loader, which has no limit on depth and takes
 * quadratic time in it. */
#include "kernels/forms/document.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "core/file.h"

static const char utf8_mark[] = "\xEF\xBB\xBF";

/* JSON escapes an emoji as two surrogates, which YAML refuses. Each becomes U+FFFD. */
static void replace_surrogate(char *escape)
{
    static const char replacement[] = "\\ufffd";
    enum { LENGTH = sizeof replacement - 1 };
    if (strncmp(escape, "\\u", 2) == 0 && strnlen(escape, LENGTH) == LENGTH &&
        strchr("dD", escape[2]) && strchr("89abcdefABCDEF", escape[3]))
        memcpy(escape, replacement, LENGTH);
}

/* Returns what follows the string. */
static char *adapt_string(char *quote)
{
    char *c = quote + 1;
    for (; *c && *c != *quote && *c != '\n'; c += *c == '\\' && c[1] ? 2 : 1)
        replace_surrogate(c);
    return *c ? c + 1 : c;
}

/* The end of the comment that starts at `c`, or `c` if none does. */
static char *after_comment(char *c)
{
    if (*c == '#' || strncmp(c, "//", 2) == 0)
        return c + strcspn(c, "\r\n");
    if (strncmp(c, "/*", 2) != 0)
        return c;
    char *close = strstr(c + 2, "*/");
    return close ? close + 2 : c + strlen(c);
}

/* In JSON, blanks what YAML reads otherwise: it would take a C comment for part of the next key,
 * and it refuses a tab outside the brackets. Lines stay where they are. */
static void adapt_json(char *text)
{
    char *c = text + (strncmp(text, utf8_mark, 3) == 0 ? 3 : 0);
    char first = c[strspn(c, " \t\r\n")];
    if (first != '[' && first != '{' && first != '/')
        return;
    while (*c) {
        char *end = *c == '\t' ? c + 1 : after_comment(c);
        if (end == c)
            c = *c == '"' || *c == '\'' ? adapt_string(c) : c + 1;
        for (; c < end; c++)
            if (*c != '\n')
                *c = ' ';
    }
}

typedef struct {
    tp_document *document;
    int node_count, node_capacity;
    size_t text_bytes, text_capacity;
    int open[TP_MAX_DOCUMENT_LEVELS]; /* The nodes that have not ended yet, outermost first. */
    int depth;
    const char *pending_key;
} builder;

static tp_status fail_memory(tp_error *err)
{
    return tp_fail(err, TP_ERR_MEMORY, "out of memory: split the file");
}

static tp_node *innermost(const builder *b)
{
    return b->depth > 0 ? &b->document->root[b->open[b->depth - 1]] : NULL;
}

static bool expects_key(const builder *b)
{
    return innermost(b) && innermost(b)->kind == TP_NODE_OBJECT && !b->pending_key;
}

static tp_status add_node(builder *b, tp_node_kind kind, const char *text, int line, tp_error *err)
{
    if (expects_key(b))
        return tp_fail(err, TP_ERR_INPUT, "%s stands where a key should: give it a key", text);
    if (b->depth == 0 && b->node_count > 0)
        return tp_fail(err, TP_ERR_INPUT, "a second document starts here: give it its own file");
    if (b->node_count == b->node_capacity) {
        b->node_capacity = 2 * b->node_capacity + 64;
        tp_node *grown = reallocarray(b->document->root, (size_t)b->node_capacity, sizeof *grown);
        if (!grown)
            return fail_memory(err);
        b->document->root = grown;
    }
    if (innermost(b))
        innermost(b)->child_count++;
    b->document->root[b->node_count++] =
        (tp_node){.key = b->pending_key, .text = text, .kind = kind, .line = line};
    b->pending_key = NULL;
    return TP_OK;
}

static tp_status open_node(builder *b, tp_node_kind kind, const char *text, int line, tp_error *err)
{
    if (b->depth == TP_MAX_DOCUMENT_LEVELS)
        return tp_fail(err, TP_ERR_LIMIT, "it nests past the limit of %d levels: flatten it",
                       TP_MAX_DOCUMENT_LEVELS);
    TP_TRY(add_node(b, kind, text, line, err));
    b->open[b->depth++] = b->node_count - 1;
    return TP_OK;
}

static tp_status add_scalar(builder *b, const yaml_event_t *event, int line, tp_error *err)
{
    const char *value = (const char *)event->data.scalar.value;
    size_t size = event->data.scalar.length + 1;
    if (strlen(value) + 1 != size)
        return tp_fail(err, TP_ERR_INPUT, "a string holds the character U+0000: remove it");
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!*value || strcmp(value, "null") == 0);
    if (is_null && !expects_key(b))
        return add_node(b, TP_NODE_NULL, "null", line, err);
    if (size > b->text_capacity - b->text_bytes)
        return fail_memory(err);
    const char *text = memcpy(b->document->texts + b->text_bytes, value, size);
    b->text_bytes += size;
    if (!expects_key(b))
        return add_node(b, TP_NODE_SCALAR, text, line, err);
    b->pending_key = text;
    return TP_OK;
}

static tp_status add_event(builder *b, const yaml_event_t *event, int line, tp_error *err)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(b, event, line, err);
    case YAML_SEQUENCE_START_EVENT:
        return open_node(b, TP_NODE_LIST, "a list", line, err);
    case YAML_MAPPING_START_EVENT:
        return open_node(b, TP_NODE_OBJECT, "an object", line, err);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT: {
        int index = b->open[--b->depth];
        b->document->root[index].descendant_count = b->node_count - index - 1;
        return TP_OK;
    }
    case YAML_ALIAS_EVENT: /* A few lines of these can stand for billions of nodes. */
        return tp_fail(err, TP_ERR_INPUT, "the alias *%.80s is not supported: write its value out",
                       (const char *)event->data.alias.anchor);
    case YAML_STREAM_END_EVENT:
        return b->node_count > 0 ? TP_OK : add_node(b, TP_NODE_NULL, "null", 1, err);
    default:
        return TP_OK;
    }
}

static tp_status explain_syntax(const yaml_parser_t *parser, const char *text, int *line,
                                tp_error *err)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_memory(err);
    if (parser->error == YAML_READER_ERROR) { /* These have an offset but no line. */
        *line = 1;
        for (size_t i = 0; i < parser->problem_offset; i++)
            *line += text[i] == '\n';
        return tp_fail(err, TP_ERR_INPUT, "%s: save the file as UTF-8 text", parser->problem);
    }
    *line = (int)parser->problem_mark.line + 1;
    return tp_fail(err, TP_ERR_INPUT,
                   "%s at column %zu: check the commas, quotes and brackets from line %zu on",
                   parser->problem, parser->problem_mark.column + 1,
                   (parser->context ? parser->context_mark.line : 0) + 1);
}

static tp_status parse(const char *text, size_t length, tp_document *document, int *line,
                       tp_error *err)
{
    /* Decoding grows text by half at most, and each scalar that is kept adds a NUL. */
    builder b = {.document = document, .text_capacity = 3 * length + 1};
    yaml_parser_t parser;
    document->texts = malloc(b.text_capacity);
    if (!document->texts || !yaml_parser_initialize(&parser))
        return fail_memory(err);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    tp_status status = TP_OK;
    for (bool ended = false; status == TP_OK && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = explain_syntax(&parser, text, line, err);
            break;
        }
        *line = (int)event.start_mark.line + 1;
        ended = event.type == YAML_STREAM_END_EVENT;
        status = add_event(&b, &event, *line, err);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

tp_status tp_document_read(const char *path, tp_document *document, tp_error *err)
{
    *document = (tp_document){0};
    char *text;
    size_t length;
    TP_TRY(tp_file_read(path, TP_MAX_DOCUMENT_BYTES, &text, &length, err));
    adapt_json(text);
    int line = 1;
    tp_status status = parse(text, length, document, &line, err);
    free(text);
    if (status != TP_OK) {
        tp_error_prefix(err, "%.200s:%d", path, line);
        tp_document_free(document);
    }
    return status;
}

void tp_document_free(tp_document *document)
{
    free(document->root);
    free(document->texts);
    *document = (tp_document){0};
}

const tp_node *tp_node_get(const tp_node *object, const char *key)
{
    if (!object || object->kind != TP_NODE_OBJECT)
        return NULL;
    for (TP_EACH_CHILD(child, object))
        if (strcasecmp(child->key, key) == 0)
            return child->kind == TP_NODE_NULL ? NULL : child;
    return NULL;
}
