#include "tests/support/sweep.h"

#include <math.h>

#include "tests/support/cases.h"

enum { BATCH = 1 << 16 };

double sweep_max_ulp(const char *op, tp_dtype dtype, tp_isa isa, int64_t stride)
{
    rig *r = rig_open(on_isa(isa, CASE(op, "block_dim=1", SHAPE(dtype, BATCH))));
    void *x = r->workload.of.inputs[0].data;
    double worst = 0;
    for (int64_t bits = 0; bits <= (dtype == TP_FLOAT32 ? UINT32_MAX : UINT16_MAX);) {
        for (int i = 0; i < BATCH; i++, bits += stride)
            if (dtype == TP_FLOAT32)
                ((uint32_t *)x)[i] = (uint32_t)bits;
            else
                ((uint16_t *)x)[i] = (uint16_t)bits;
        tp_check check = rig_check(r, INT64_MAX);
        worst = fmax(worst, check.outcome == TP_PASSED ? check.max_ulp_error.value : INFINITY);
    }
    rig_close(r);
    return worst;
}
