#include "profiler/sample.h"

#include <stdlib.h>

#include "core/random.h"
#include "profiler/poison.h"

static void add(tp_sample *sample, int64_t piece)
{
    sample->pieces[sample->count++] = piece;
}

static void add_rims(tp_sample *sample, tp_pieces all, int64_t count, uint64_t *random)
{
    int64_t rows = all.count / all.per_row, last_row = all.count - all.per_row;
    for (int64_t i = 0; i < count / 6; i++) {
        int64_t row = tp_random_below(random, rows) * all.per_row;
        int64_t column = tp_random_below(random, all.per_row);
        add(sample, i);
        add(sample, all.count - 1 - i);
        add(sample, row);
        add(sample, row + all.per_row - 1);
        add(sample, column);
        add(sample, last_row + column);
    }
}

static void add_tile_corners(tp_sample *sample, const tp_plan *plan, int64_t count)
{
    const tp_schedule *schedule = plan->of.config.op->schedule;
    for (int64_t pick = 0; schedule->corners && pick < tp_min(plan->tile_count, count / 4); pick++)
        sample->count += schedule->corners(plan, pick, &sample->pieces[sample->count]);
}

/* When there are too many, a fair draw from them all: an expected run of NaN at the start must not
 * hide an unexpected one later. */
static void add_suspects(tp_sample *sample, const tp_case *c, int64_t count, uint64_t *random)
{
    const tp_op *op = c->config.op;
    int64_t *kept = &sample->pieces[sample->count], seen = 0, previous = -1;
    for (int o = 0; o < c->output_count; o++) {
        const tp_tensor *output = &c->outputs[o];
        const int64_t end = tp_tensor_elements(output);
        for (int64_t i = 0; (i = tp_poison_next_suspect(output, i)) < end; i++) {
            int64_t piece = op->piece_of ? op->piece_of(c, o, i) : i;
            if (piece == previous)
                continue;
            int64_t place = seen < count ? seen : tp_random_below(random, seen + 1);
            if (place < count)
                kept[place] = piece;
            previous = piece;
            seen++;
        }
    }
    sample->count += tp_min(seen, count);
}

static int compare(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

tp_status tp_sample_choose(const tp_workload *workload, const tp_plan *plan, int64_t wanted,
                           tp_sample *sample, tp_error *err)
{
    const tp_case *c = &workload->of;
    const tp_pieces all = c->config.op->pieces(c);
    *sample = (tp_sample){.pieces = calloc((size_t)(2 * wanted), sizeof(int64_t))};
    if (!sample->pieces)
        return tp_fail(err, TP_ERR_MEMORY, "no memory to verify with: use a smaller shape");
    uint64_t random = 1;
    add_rims(sample, all, wanted / 3, &random);
    add_tile_corners(sample, plan, wanted / 3);
    while (sample->count < wanted)
        add(sample, tp_random_below(&random, all.count));
    add_suspects(sample, c, wanted, &random);

    qsort(sample->pieces, (size_t)sample->count, sizeof(int64_t), compare);
    int64_t distinct = 1;
    for (int64_t i = 1; i < sample->count; i++)
        if (sample->pieces[i] != sample->pieces[distinct - 1])
            sample->pieces[distinct++] = sample->pieces[i];
    sample->count = distinct;
    return TP_OK;
}
