/* What the operators' references have in common. No kernel uses any of it. */
#include <math.h>

#include "tileprof/operator.h"

tp_pieces tp_pieces_elementwise(const tp_case *c)
{
    const tp_tensor *y = &c->outputs[0];
    return (tp_pieces){.count = tp_tensor_elements(y),
                       .cost = c->input_count,
                       .per_row = y->rank > 0 ? y->shape[y->rank - 1] : 1};
}

double tp_broadcast_get(const tp_tensor *input, const tp_tensor *output, int64_t index)
{
    if (tp_tensor_same_shape(input, output))
        return tp_tensor_get(input, index);
    int64_t own_index = 0, stride = 1;
    for (int back = 1; back <= input->rank; back++) {
        int64_t own_size = input->shape[input->rank - back],
                size = output->shape[output->rank - back];
        if (own_size > 1)
            own_index += index % size * stride;
        stride *= own_size;
        index /= size;
    }
    return tp_tensor_get(input, own_index);
}

/* Rounding errors of mixed sign grow as the root of the count. Those of like terms can all go one
 * way and grow as the count; that allowance is capped, since past the cap it would pass results
 * that are plainly wrong, so a kernel must sum long rows in parts. */
double tp_sum_slack(int64_t count, double largest_partial_sum, double sum_of_magnitudes)
{
    double terms = (double)count;
    return (2 + fmin(sqrt(terms), 64)) * sum_of_magnitudes +
           fmin(terms / 2, 1024) * fabs(largest_partial_sum);
}
