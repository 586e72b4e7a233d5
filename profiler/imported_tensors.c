/* Tensors as msprof's tables give them: "8,2048;;1" with "FLOAT16;DT_UNDEFINED;INT64". An empty
 * shape is a scalar, or an input that was left out. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "profiler/imported.h"

typedef struct {
    const char *shapes, *types, *formats; /* What is left of each; NULL past the end. */
} slots;

typedef struct {
    tp_label shape, type, format;
    tp_tensor tensor;
    bool fits;       /* `tensor` says all that the texts do. */
    double elements; /* NaN when the shape is not one of sizes. */
    double element_bytes;
} slot;

static slots slots_of(const tp_run *run, bool of_outputs)
{
    char *const *texts =
        &run->task.texts[of_outputs ? TP_TASK_OUTPUT_SHAPES : TP_TASK_INPUT_SHAPES];
    return (slots){texts[0], texts[1], texts[2]};
}

static tp_label take(const char **list, const char *prefix)
{
    tp_label item = {""};
    if (!*list)
        return item;
    *list += strspn(*list, " ");
    *list += strncasecmp(*list, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    const size_t length = strcspn(*list, ";");
    memcpy(item.text, *list, length < sizeof item.text ? length : sizeof item.text - 1);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    return item;
}

static void read_shape(slot *s)
{
    s->elements = 1;
    for (char *at = s->shape.text, *end; *at; at = end + (*end == ',')) {
        const long long size = strtoll(at, &end, 10);
        if (end == at || size < 0 || (*end && *end != ',')) {
            s->elements = NAN;
            s->fits = false;
            return;
        }
        s->elements *= (double)size;
        s->fits &= s->tensor.rank < TP_MAX_RANK;
        if (s->fits)
            s->tensor.shape[s->tensor.rank++] = size;
    }
}

/* The names of the types that we lack give their bits: INT4, UINT16, COMPLEX64, FLOAT8_E5M2. */
static void read_type(slot *s)
{
    const char *name = s->type.text;
    if (strcasecmp(name, "UNDEFINED") == 0)
        return;
    if (tp_dtype_parse(name, &s->tensor.dtype, NULL) == TP_OK) {
        s->element_bytes = (double)tp_dtype_size(s->tensor.dtype);
        return;
    }
    const long bits = strtol(name + strcspn(name, "0123456789"), NULL, 10);
    const bool is_width = bits > 0 && bits <= 128 && (bits & (bits - 1)) == 0;
    s->element_bytes = is_width && !isdigit((unsigned char)*name) ? (double)bits / 8 : NAN;
    s->fits = false;
}

static bool next_slot(slots *left, slot *s)
{
    static const char *const row_major[] = {"", "NULL", "NCL", "NCDHW", "NDHWC"};
    if (!left->shapes)
        return false;
    *s = (slot){.shape = take(&left->shapes, ""),
                .type = take(&left->types, "DT_"),
                .format = take(&left->formats, "FORMAT_"),
                .fits = true};
    read_shape(s);
    read_type(s);
    s->fits &= tp_name_index(s->format.text, row_major, TP_COUNT(row_major)) >= 0 ||
               tp_layout_parse(s->format.text, &s->tensor.layout, NULL) == TP_OK;
    s->fits = s->fits && tp_tensor_check(&s->tensor, NULL) == TP_OK;
    return true;
}

static int fill_tensors(slots left, tp_tensor *tensors, int most)
{
    int count = 0;
    for (slot s; next_slot(&left, &s); tensors[count++] = s.tensor)
        if (!s.fits || count == most)
            return 0;
    return count;
}

void tp_imported_set_tensors(tp_run *run)
{
    run->input_count = fill_tensors(slots_of(run, false), run->inputs, TP_MAX_INPUTS);
    run->output_count = fill_tensors(slots_of(run, true), run->outputs, TP_MAX_OUTPUTS);
}

tp_figure tp_imported_bytes(const tp_run *run, bool of_outputs)
{
    slots left = slots_of(run, of_outputs);
    if (!left.shapes)
        return tp_figure_unknown("the table gives no shapes");
    double bytes = 0;
    for (slot s; next_slot(&left, &s);)
        if (s.shape.text[0] || !isnan(s.element_bytes))
            bytes += s.elements * s.element_bytes;
    return tp_figure_or(bytes, "a shape or a type in the table has no known size");
}

double tp_imported_product_operations(const tp_run *run)
{
    static const char *const products[] = {"MatMul",      "MatMulV2",      "MatMulV3",
                                           "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"};
    const tp_tensor *a = &run->inputs[0], *c = &run->outputs[0];
    if (tp_name_index(run->op, products, TP_COUNT(products)) < 0 || run->input_count < 2 ||
        run->output_count < 1 || a->rank < 2 || c->rank < 2 || a->layout >= TP_NC1HWC0 ||
        c->layout >= TP_NC1HWC0)
        return 0;
    /* The table does not say whether A is transposed; K is whichever of its sides is not M. */
    const int64_t m = c->shape[c->rank - 2], *sides = &a->shape[a->rank - 2];
    const int64_t k = sides[0] == m ? sides[1] : sides[1] == m ? sides[0] : 0;
    return 2 * (double)tp_tensor_elements(c) * (double)k;
}

tp_label tp_imported_label(const tp_run *run)
{
    tp_label label, first_type = {""};
    /* A kernel's name, standing in for its type, may have been too long for `op`. */
    const char *name = run->task.texts[TP_TASK_NAME];
    const size_t length = strlen(run->op);
    const bool was_cut =
        name && length + 4 >= sizeof run->op && strncmp(name, run->op, length) == 0;
    TP_TEXT_SET(label.text, "%s", was_cut ? name : run->op);
    slots left = slots_of(run, false);
    int shown = 0;
    for (slot s; next_slot(&left, &s);) {
        if (!s.shape.text[0])
            continue;
        for (char *c = s.shape.text; (c = strchr(c, ','));)
            *c = 'x';
        for (char *c = s.type.text; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (s.tensor.dtype != TP_UNDEFINED)
            TP_TEXT_SET(s.type.text, "%s", tp_dtype_name(s.tensor.dtype));
        const bool new_type = strcmp(s.type.text, first_type.text) != 0;
        if (shown == 0)
            first_type = s.type;
        if (strlen(label.text) + strlen(s.type.text) + strlen(s.shape.text) + 10 >
            sizeof label.text) {
            tp_text_append(label.text, sizeof label.text, ", ...");
            break;
        }
        tp_text_append(label.text, sizeof label.text, "%s %s%s%s", shown++ ? "," : "",
                       new_type ? s.type.text : "", new_type ? " " : "", s.shape.text);
    }
    return label;
}
