/* A family is the keys that agree but for their shapes. Each is a stretch of one array, laid out as
 * a k-d tree: the middle element splits a stretch, and holds the box that bounds all of it. */
#include "core/store_nearest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/store_key.h"

/* As base-2 logarithms. They fix m, n and k of a product, and the rows and width of a norm. */
enum { FIRST_INPUT, ROW, OTHER_INPUTS, OUTPUTS, SIZES };

typedef struct tp_indexed_shape {
    char *family; /* The inputs' shapes follow its NUL. */
    const char *key;
    size_t record;
    float size[SIZES], least[SIZES], most[SIZES];
} shape;

/* Takes the shapes out of a key, leaving its family. `inputs` may be NULL. */
static void split_key(const char *key, char *family, char *inputs, float size[SIZES])
{
    double elements[SIZES] = {0};
    int line = 0, tensor = 0;
    while (*key) {
        line += *key == '\n';
        if (*key != ' ' || line < 1 || line > 2 ||
            key[strspn(key + 1, "0123456789xscalr") + 1] != '\t') {
            *family++ = *key++;
            continue;
        }
        const char *start = ++key;
        double product = 1, length = *key == 's';
        for (; *key != '\t'; key++) {
            product *= *key == 'x' ? length : 1;
            length = *key == 'x' ? 0 : *key <= '9' ? 10 * length + (*key - '0') : length;
        }
        elements[line == 2 ? OUTPUTS : tensor ? OTHER_INPUTS : FIRST_INPUT] += product * length;
        elements[ROW] = tensor ? elements[ROW] : length;
        if (inputs && line == 1)
            inputs = mempcpy(stpcpy(inputs, tensor ? ", " : ""), start, (size_t)(key - start));
        tensor++;
    }
    *family = '\0';
    if (inputs)
        *inputs = '\0';
    for (int i = 0; i < SIZES; i++)
        size[i] = log2f((float)(elements[i] > 1 ? elements[i] : 1));
}

bool tp_shape_index_add(tp_shape_index *index, const char *key, size_t record)
{
    shape *grown = tp_array_extend(index->shapes, index->count, sizeof *grown);
    if (!grown)
        return false;
    index->shapes = grown;
    tp_store_key family, inputs;
    shape made = {.key = key, .record = record};
    split_key(key, family.text, inputs.text, made.size);
    size_t family_bytes = strlen(family.text) + 1, input_bytes = strlen(inputs.text) + 1;
    made.family = malloc(family_bytes + input_bytes);
    if (!made.family)
        return false;
    memcpy(mempcpy(made.family, family.text, family_bytes), inputs.text, input_bytes);
    index->shapes[index->count++] = made;
    return true;
}

static int by_family(const void *left, const void *right)
{
    return strcmp(((const shape *)left)->family, ((const shape *)right)->family);
}

static int by_size(const void *left, const void *right, void *which)
{
    float a = ((const shape *)left)->size[*(int *)which];
    float b = ((const shape *)right)->size[*(int *)which];
    return (a > b) - (a < b);
}

static void build_tree(shape *shapes, size_t count)
{
    if (count == 0)
        return;
    float least[SIZES], most[SIZES];
    int widest = 0;
    for (int s = 0; s < SIZES; s++) {
        least[s] = most[s] = shapes[0].size[s];
        for (size_t i = 1; i < count; i++) {
            least[s] = shapes[i].size[s] < least[s] ? shapes[i].size[s] : least[s];
            most[s] = shapes[i].size[s] > most[s] ? shapes[i].size[s] : most[s];
        }
        widest = most[s] - least[s] > most[widest] - least[widest] ? s : widest;
    }
    qsort_r(shapes, count, sizeof *shapes, by_size, &widest);
    size_t middle = count / 2;
    memcpy(shapes[middle].least, least, sizeof least);
    memcpy(shapes[middle].most, most, sizeof most);
    build_tree(shapes, middle);
    build_tree(shapes + middle + 1, count - middle - 1);
}

/* How many shapes come before the family or, with `through`, up to its end. */
static size_t family_edge(const tp_shape_index *index, const char *family, bool through)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(index->shapes[middle].family, family) < through)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tp_shape_index_build(tp_shape_index *index)
{
    if (index->count > 0)
        qsort(index->shapes, index->count, sizeof(shape), by_family);
    for (size_t first = 0, end; first < index->count; first = end) {
        end = family_edge(index, index->shapes[first].family, true);
        build_tree(index->shapes + first, end - first);
    }
}

void tp_shape_index_free(tp_shape_index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free(index->shapes[i].family);
    free(index->shapes);
}

typedef struct {
    const char *key;
    float size[SIZES], reach;
    bool elementwise;
    const shape *best;
    float best_distance;
} query;

/* Squared, to the closest place in a box; infinite when all of the box is out of reach. */
static float distance_to(const query *q, const float *least, const float *most)
{
    float sum = 0;
    for (int s = 0; s < SIZES; s++) {
        float gap = q->size[s] < least[s] ? least[s] - q->size[s] : q->size[s] - most[s];
        if (gap > 0 && !(s == ROW && q->elementwise))
            sum += gap > q->reach ? INFINITY : gap * gap;
    }
    return sum;
}

static float distance_to_tree(const query *q, const shape *shapes, size_t count)
{
    return count ? distance_to(q, shapes[count / 2].least, shapes[count / 2].most) : INFINITY;
}

static void descend(query *q, const shape *shapes, size_t count)
{
    const shape *middle = &shapes[count / 2], *sides[2] = {shapes, middle + 1};
    float own = distance_to(q, middle->size, middle->size);
    if (own < q->best_distance && (own > 0 || strcmp(middle->key, q->key) != 0)) {
        q->best = middle;
        q->best_distance = own;
    }
    size_t counts[2] = {count / 2, count - count / 2 - 1};
    float distances[2] = {distance_to_tree(q, sides[0], counts[0]),
                          distance_to_tree(q, sides[1], counts[1])};
    for (int turn = 0; turn < 2; turn++) {
        int side = turn ^ (distances[1] < distances[0]);
        if (distances[side] < q->best_distance)
            descend(q, sides[side], counts[side]);
    }
}

static float elements_of(const float size[SIZES])
{
    return exp2f(size[FIRST_INPUT]) + exp2f(size[OTHER_INPUTS]) + exp2f(size[OUTPUTS]);
}

bool tp_shape_index_nearest(const tp_shape_index *index, const char *key, float farthest,
                            bool elementwise, tp_shape_neighbour *nearest)
{
    const float rounding = 1e-4F;
    query q = {.key = key,
               .reach = log2f(farthest) + rounding,
               .elementwise = elementwise,
               .best_distance = INFINITY};
    tp_store_key family;
    split_key(key, family.text, NULL, q.size);
    size_t first = family_edge(index, family.text, false);
    size_t end = family_edge(index, family.text, true);
    if (first < end)
        descend(&q, index->shapes + first, end - first);
    if (q.best)
        *nearest = (tp_shape_neighbour){.record = q.best->record,
                                        .shapes = strchr(q.best->family, '\0') + 1,
                                        .growth = elements_of(q.size) / elements_of(q.best->size)};
    return q.best != NULL;
}
