#include "reports/msprof/trace_lanes.h"

#include <stdlib.h>

#include "tileprof/plan.h"

static tp_status add_lanes(tp_dealer *dealer, tp_error *err)
{
    int32_t count = dealer->leaf_count ? 2 * dealer->leaf_count : 1;
    int64_t *tree = calloc(2 * (size_t)count, sizeof *tree);
    if (!tree)
        return TP_TRACE_NO_MEMORY(err);
    for (int32_t lane = 0; lane < dealer->leaf_count; lane++)
        tree[count + lane] = dealer->free_from_ns[dealer->leaf_count + lane];
    for (int32_t node = count - 1; node >= 1; node--)
        tree[node] = tp_min(tree[2 * node], tree[2 * node + 1]);
    free(dealer->free_from_ns);
    *dealer = (tp_dealer){.free_from_ns = tree, .leaf_count = count};
    return TP_OK;
}

tp_status tp_dealer_place(tp_dealer *dealer, int64_t start_ns, int64_t end_ns, int32_t *lane,
                          tp_error *err)
{
    if (!dealer->leaf_count || dealer->free_from_ns[1] > start_ns)
        TP_TRY(add_lanes(dealer, err));
    int64_t *tree = dealer->free_from_ns;
    int32_t node = 1;
    while (node < dealer->leaf_count)
        node = 2 * node + (tree[2 * node] > start_ns);
    *lane = node - dealer->leaf_count;
    for (tree[node] = end_ns; (node /= 2) >= 1;)
        tree[node] = tp_min(tree[2 * node], tree[2 * node + 1]);
    return TP_OK;
}

void tp_dealer_free(tp_dealer *dealer)
{
    free(dealer->free_from_ns);
    *dealer = (tp_dealer){0};
}
