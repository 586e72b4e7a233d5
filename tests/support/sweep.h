#ifndef TESTS_SUPPORT_SWEEP_H
#define TESTS_SUPPORT_SWEEP_H

#include "tileprof/tileprof.h"

/* The largest error in ULP of a one-input operator over every `stride`-th bit pattern of the type.
 * It is infinite if any result is out of tolerance or the wrong kind of number. */
double sweep_max_ulp(const char *op, tp_dtype dtype, tp_isa isa, int64_t stride);

#endif
